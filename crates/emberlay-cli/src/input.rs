//! From a path on the command line to a scene.

use std::path::Path;

use anyhow::Result;
use emberlay_assets::{DiskFiles, Loader};
use emberlay_scene::Scene;

/// Loads a scene or an effect.
pub fn open(path: &Path) -> Result<Scene> {
    Ok(Scene::load(Loader::new(DiskFiles), path)?)
}
