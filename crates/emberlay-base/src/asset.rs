//! The names of the files that descriptions need.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::describe::{Allowed, Describe, InvalidValue, Schema};

/// The name of a texture, mesh or shader. In a file it is a path, relative to that file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AssetPath(Arc<str>);

impl AssetPath {
    /// The name as it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it starts with `builtin:`, and so names something that the library makes and no file.
    pub fn is_builtin(&self) -> bool {
        self.0.starts_with("builtin:")
    }
}

impl From<&str> for AssetPath {
    fn from(path: &str) -> Self {
        Self(path.into())
    }
}

impl From<String> for AssetPath {
    fn from(path: String) -> Self {
        Self(path.into())
    }
}

impl fmt::Display for AssetPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Describe for AssetPath {
    fn schema() -> Schema {
        Schema::Path
    }

    fn check(&self, _: Allowed) -> Result<(), InvalidValue> {
        if self.0.is_empty() { Err(InvalidValue::new("empty", "a file's path")) } else { Ok(()) }
    }
}

/// What an [`AssetPath`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AssetKind {
    /// An image that is drawn, or that masks.
    Image,
    /// An image that particles are born on. The simulation needs its pixels.
    ShapeImage,
    /// A mesh. The simulation needs its triangles.
    Mesh,
    /// A WGSL file.
    Shader,
    /// A 3D model with its materials.
    Model,
    /// A font.
    Font,
    /// An effect file, or a Unity prefab.
    Effect,
    /// A scene file.
    Scene,
}
