//! The images and shaders that a description names: those that the program gives, and asset files for the rest.

use bevy::{asset::ParseAssetPathError, prelude::*};
use emberlay::{AssetPath, Resources, particles::AssetKind};

use super::{Library, Lookup, Revision, UiResources, replace};

pub(crate) struct NamedFiles {
    /// What was given, and the image files.
    resources: UiResources,
    shader_files: Vec<(String, Handle<Shader>)>,
}

impl NamedFiles {
    /// Starts to load each name that is neither given nor built in.
    pub fn load(
        names: &[(AssetKind, AssetPath)],
        given: &UiResources,
        library: &Library,
    ) -> Result<Self, ParseAssetPathError> {
        let mut files = Self { resources: given.clone(), shader_files: Vec::new() };
        for (kind, name) in names.iter().filter(|(_, name)| !name.is_builtin()) {
            let name = name.as_str();
            let path = || bevy::asset::AssetPath::try_parse(name).map(bevy::asset::AssetPath::into_owned);
            if *kind == AssetKind::Shader {
                if given.shaders.iter().all(|(known, _)| known != name) {
                    replace(&mut files.shader_files, name.into(), library.server.load(path()?));
                }
            } else if given.images.iter().all(|(known, _)| known != name) {
                replace(&mut files.resources.images, name.into(), library.server.load(path()?));
            }
        }
        Ok(files)
    }

    /// The latest revision of them all, once they are all there.
    pub fn revision(&self, library: &mut Library) -> Lookup<Revision> {
        self.shader_files.iter().fold(library.revision(&self.resources), |all, (_, file)| {
            all.and_then(|all| library.shader(file.id()).and_then(|(_, own)| Lookup::Ready(all.max(own))))
        })
    }

    /// Call it once [`revision`](Self::revision) is ready.
    pub fn resources(&self, library: &mut Library) -> Result<Resources, emberlay_wgpu::ShaderError> {
        let mut resources = library.resources(&self.resources)?;
        for (name, file) in &self.shader_files {
            if let Lookup::Ready((shader, _)) = library.shader(file.id()) {
                resources.insert_shader(name.as_str(), shader.clone());
            }
        }
        Ok(resources)
    }
}
