//! What nodes share: files, fonts, small meshes, and the textures of gradients and soft edges.

mod effects;
mod fonts;
mod generated;
mod recent;

use std::path::PathBuf;

use emberlay::{AssetPath, Gradient, Image, Material, MaterialDesc, Mesh};
use emberlay_assets::{Error, Loader, resolve};
use emberlay_base::{AssetKind, describe::Describe};

use self::{effects::SameAsset, recent::RecentCache};
use super::{BuildError, soft::SoftBox};
use crate::{
    desc::{GradientDesc, MeshDesc},
    text::Typesetter,
};

pub(crate) struct Assets {
    pub loader: Loader,
    /// The file that paths are relative to.
    pub file: PathBuf,
    pub typesetter: Typesetter,
    font_files: Vec<AssetPath>,
    font_bytes: usize,
    /// What has been made, and not been counted yet.
    made_bytes: usize,
    gradients: RecentCache<GradientDesc, Gradient>,
    soft_boxes: RecentCache<SoftBox, Option<Image>>,
    meshes: RecentCache<MeshDesc, Result<Mesh, String>>,
    /// The copies of effects that were compiled for some node's settings, and have been counted.
    adapted_effects: RecentCache<SameAsset, ()>,
}

impl Assets {
    pub fn new(loader: Loader, file: PathBuf) -> Self {
        Self {
            loader,
            file,
            typesetter: Typesetter::default(),
            font_files: Vec::new(),
            font_bytes: 0,
            made_bytes: 0,
            gradients: RecentCache::new(),
            soft_boxes: RecentCache::new(),
            meshes: RecentCache::new(),
            adapted_effects: RecentCache::new(),
        }
    }

    pub fn file_bytes(&self) -> usize {
        self.loader.bytes_held() + self.font_bytes
    }

    /// Has the loader refuse files that need more than this many further bytes.
    pub fn allow(&mut self, bytes: usize) {
        self.loader.set_budget(self.loader.bytes_held() + bytes);
    }

    pub fn take_made_bytes(&mut self) -> usize {
        std::mem::take(&mut self.made_bytes)
    }

    /// Loads the file that the scene calls `written`.
    pub fn load<T>(
        &mut self,
        written: &AssetPath,
        load: impl FnOnce(&mut Loader, PathBuf) -> Result<T, Error>,
    ) -> Result<T, BuildError> {
        load(&mut self.loader, resolve(&self.file, written.as_str())).map_err(|cause| BuildError::File {
            field: Default::default(),
            written: written.clone(),
            cause,
        })
    }

    pub fn material(&mut self, desc: &MaterialDesc) -> Result<Material, BuildError> {
        // One at a time first, so that an error points at the name.
        for (kind, path) in desc.named_assets() {
            match kind {
                AssetKind::Shader => self.load(path, Loader::shader).map(drop)?,
                _ => self.load(path, Loader::image).map(drop)?,
            }
        }
        self.loader.material(&self.file, desc).map_err(|error| BuildError::value("material", error))
    }
}
