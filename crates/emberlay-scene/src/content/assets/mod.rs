//! What nodes share: files, fonts, small meshes, and the textures of gradients and soft edges.

mod effects;
mod fonts;
mod generated;
mod recent;

use std::path::PathBuf;

use emberlay::{AssetPath, Gradient, Image, Material, MaterialDesc, Mesh, Resources, look::LookView};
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
    /// What the filters of any node have named, by the paths as they are written.
    pub filter_resources: Resources,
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
            filter_resources: Resources::default(),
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

    /// Adds the images and shaders that a look names to the [`filter_resources`](Self::filter_resources).
    pub fn load_filters(&mut self, look: LookView) -> Result<(), BuildError> {
        for (field, filters) in [("filters", look.filters), ("backdrop", look.backdrop)] {
            for (index, filter) in filters.iter().enumerate() {
                let loaded = filter.named_assets().into_iter().try_for_each(|(kind, path)| self.load_named(kind, path));
                loaded.map_err(|error| error.within(&format!("{field}[{index}]")))?;
            }
        }
        Ok(())
    }

    /// Loads a file that a track will give to a node, so that it is there when the key comes.
    pub fn load_for_key(&mut self, kind: AssetKind, path: &AssetPath) -> Result<(), BuildError> {
        match kind {
            AssetKind::Mesh => self.load(path, Loader::mesh).map(drop),
            AssetKind::Model => self.load(path, Loader::model).map(drop),
            AssetKind::Shader => self.load(path, Loader::shader).map(drop),
            _ => self.load(path, Loader::image).map(drop),
        }
    }

    fn load_named(&mut self, kind: AssetKind, path: &AssetPath) -> Result<(), BuildError> {
        if kind == AssetKind::Shader {
            let shader = self.load(path, Loader::filter_shader)?;
            self.filter_resources.insert_shader(path.clone(), shader);
        } else {
            let image = self.load(path, Loader::image)?;
            self.filter_resources.insert_image(path.clone(), image);
        }
        Ok(())
    }

    pub fn material(&mut self, desc: &MaterialDesc) -> Result<Material, BuildError> {
        // One at a time first, so that an error points at the name.
        for (kind, path) in desc.named_assets() {
            match kind {
                AssetKind::Shader => self.load(path, Loader::material_shader).map(drop)?,
                _ => self.load(path, Loader::image).map(drop)?,
            }
        }
        self.loader.material(&self.file, desc).map_err(|error| BuildError::value("material", error))
    }
}
