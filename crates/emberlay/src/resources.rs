use std::collections::BTreeMap;

use crate::{AssetPath, Image, Mesh, Shader, builtin};

/// The images, meshes and shaders that a description names, by those names.
///
/// The [`builtin`] images and meshes are always there.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    images: BTreeMap<AssetPath, Image>,
    meshes: BTreeMap<AssetPath, Mesh>,
    shaders: BTreeMap<AssetPath, Shader>,
}

/// A description names something that its [`Resources`] lack.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {kind} named {:?}{}", .path.as_str(), self.hint())]
pub struct MissingResource {
    kind: &'static str,
    path: AssetPath,
}

impl MissingResource {
    /// The name that was not found.
    pub fn path(&self) -> &AssetPath {
        &self.path
    }

    fn hint(&self) -> String {
        let names: Vec<_> = match self.kind {
            "image" if self.path.is_builtin() => builtin::image_names().collect(),
            "mesh" if self.path.is_builtin() => builtin::mesh_names().collect(),
            _ => return String::new(),
        };
        format!(": choose from {}", names.join(", "))
    }
}

impl Resources {
    /// Adds or replaces an image.
    pub fn insert_image(&mut self, name: impl Into<AssetPath>, image: Image) {
        self.images.insert(name.into(), image);
    }

    /// Adds or replaces a mesh.
    pub fn insert_mesh(&mut self, name: impl Into<AssetPath>, mesh: Mesh) {
        self.meshes.insert(name.into(), mesh);
    }

    /// Adds or replaces a shader.
    pub fn insert_shader(&mut self, name: impl Into<AssetPath>, shader: Shader) {
        self.shaders.insert(name.into(), shader);
    }

    /// The image of this name.
    pub fn image(&self, name: &AssetPath) -> Result<Image, MissingResource> {
        find(&self.images, "image", name).or_else(|missing| builtin::image(name.as_str()).ok_or(missing))
    }

    /// The mesh of this name.
    pub fn mesh(&self, name: &AssetPath) -> Result<Mesh, MissingResource> {
        find(&self.meshes, "mesh", name).or_else(|missing| builtin::mesh(name.as_str()).ok_or(missing))
    }

    /// The shader of this name.
    pub fn shader(&self, name: &AssetPath) -> Result<Shader, MissingResource> {
        find(&self.shaders, "shader", name)
    }

    /// Every shader, for checking them before they are drawn.
    pub fn shaders(&self) -> impl Iterator<Item = &Shader> {
        self.shaders.values()
    }
}

fn find<T: Clone>(all: &BTreeMap<AssetPath, T>, kind: &'static str, path: &AssetPath) -> Result<T, MissingResource> {
    all.get(path).cloned().ok_or_else(|| MissingResource { kind, path: path.clone() })
}
