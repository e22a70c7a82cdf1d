//! What nodes share: files, fonts, small meshes, and the textures of gradients and soft edges.

mod effects;
mod fonts;
mod generated;
mod nested;
mod recent;

use std::{path::PathBuf, sync::Arc};

use emberlay::{
    AssetPath, Gradient, Image, Material, MaterialDesc, Mesh, Resources,
    look::LookView,
    motion::{Motion, MotionAsset},
};
use emberlay_assets::{Error, Loader, resolve};
use emberlay_base::{AssetKind, describe::Describe};
use rustc_hash::FxHashMap;

use self::{
    effects::SameAsset,
    fonts::FontFile,
    nested::NestedKey,
    recent::{FileCache, RecentCache},
};
pub(crate) use self::{
    fonts::FontRole,
    nested::{NestedScene, from_outermost},
};
use super::{BuildError, soft::SoftBox};
use crate::{
    desc::{GradientDesc, InvalidValue, MeshDesc, TextDesc},
    text::{Text, Typesetter},
};

/// A clone is for another copy of the scene, and shares all that has been loaded and made for its file.
#[derive(Clone)]
pub(crate) struct Assets {
    pub loader: Loader,
    /// The file that paths are relative to.
    pub file: PathBuf,
    pub typesetter: Typesetter,
    /// What the filters of any node have named, by the paths as they are written.
    pub filter_resources: Resources,
    /// The images that code has given, by paths that name no file.
    pub given_images: FxHashMap<AssetPath, Image>,
    font_files: Vec<FontFile>,
    font_bytes: usize,
    nested: FxHashMap<NestedKey, Arc<NestedScene>>,
    /// What the descriptions of the nested scenes take.
    nested_bytes: usize,
    /// What has been made, and not been counted yet.
    made_bytes: usize,
    texts: FileCache<TextDesc, Text>,
    gradients: RecentCache<GradientDesc, Gradient>,
    soft_boxes: RecentCache<SoftBox, Option<Image>>,
    motions: RecentCache<Motion, Result<MotionAsset, InvalidValue>>,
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
            given_images: FxHashMap::default(),
            font_files: Vec::new(),
            font_bytes: 0,
            nested: FxHashMap::default(),
            nested_bytes: 0,
            made_bytes: 0,
            texts: FileCache::new(),
            gradients: RecentCache::new(),
            soft_boxes: RecentCache::new(),
            motions: RecentCache::new(),
            meshes: RecentCache::new(),
            adapted_effects: RecentCache::new(),
        }
    }

    /// Says that the nodes of the scene's file have been built. What is made from now on is this copy's alone.
    pub fn finish_file(&mut self) {
        self.texts.finish();
        self.gradients.of_file.finish();
        self.soft_boxes.of_file.finish();
        self.motions.of_file.finish();
        self.meshes.of_file.finish();
        self.adapted_effects.of_file.finish();
    }

    pub fn file_bytes(&self) -> usize {
        self.loader.bytes_held() + self.font_bytes + self.nested_bytes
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
        let mut resources = Resources::default();
        for (kind, path) in desc.named_assets() {
            match (kind, self.given_images.get(path)) {
                (AssetKind::Shader, _) => {
                    resources.insert_shader(path.clone(), self.load(path, Loader::material_shader)?)
                }
                (_, Some(given)) => resources.insert_image(path.clone(), given.clone()),
                (_, None) => resources.insert_image(path.clone(), self.load(path, Loader::image)?),
            }
        }
        Material::from_desc(desc, &resources).map_err(|error| BuildError::value("material", error))
    }
}
