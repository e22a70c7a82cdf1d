//! A scene that is loaded once and played many times.

use std::{
    fmt,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use emberlay::{Image, Shader};
use emberlay_assets::{Error, ErrorKind, Loader, resolve};
use glam::Vec2;

use crate::{
    Scene,
    content::Assets,
    desc::SceneDesc,
    file::{Origin, SceneFile},
};

/// A checked scene with everything that it names, for any number of [widgets](crate::SceneWidget) to play.
///
/// Clones are cheap. All copies of the scene share its images, effects, models, fonts, glyphs and gradients.
#[derive(Clone)]
pub struct SceneAsset(Arc<Loaded>);

struct Loaded {
    file: SceneFile,
    /// As building the first copy left them, so no other copy reads a file.
    assets: Mutex<Assets>,
}

impl SceneAsset {
    /// Loads what [`Scene::load`] does, with the same errors. The notes and the files read stay in `loader`.
    pub fn load(loader: &mut Loader, path: impl AsRef<Path>) -> Result<Self, Error> {
        let file = SceneFile::read(loader, path.as_ref())?;
        Self::of_file(loader, file)
    }

    /// A scene that is described in code. Its paths are those that the loader takes.
    pub fn new(loader: &mut Loader, desc: SceneDesc) -> Result<Self, Error> {
        Self::of_file(loader, SceneFile::new(desc, Origin::Code(Scene::PATH_IN_CODE.into()))?)
    }

    /// Building one copy finds every error and every file.
    pub(crate) fn of_file(loader: &mut Loader, file: SceneFile) -> Result<Self, Error> {
        let assets = Assets::new(loader.clone(), file.origin.path().into());
        let (first, built) = Scene::build(file.desc.clone(), &file.origin, assets);
        let assets = first.into_assets();
        // A load that has paused goes on from what the loader has completed.
        let budget = loader.budget();
        loader.clone_from(&assets.loader);
        loader.set_budget(budget);
        built.map(|()| Self(Arc::new(Loaded { file, assets: Mutex::new(assets) })))
    }

    /// The size that the scene was designed for.
    pub fn design_size(&self) -> Vec2 {
        self.0.file.desc.size
    }

    /// Whether the two are clones of one asset.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The shaders that the scene's loader has read, to check before they are drawn.
    pub fn shaders(&self) -> Vec<Shader> {
        self.assets().loader.shaders()
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.file.origin.path()
    }

    /// A further copy, at time 0.
    pub(crate) fn copy(&self) -> Result<Scene, Error> {
        let SceneFile { desc, origin } = &self.0.file;
        let assets = self.assets().clone();
        let (scene, built) = Scene::build(desc.clone(), origin, assets);
        built.map(|()| scene)
    }

    /// Loads an image once for all copies. The path is relative to the scene's file.
    pub(crate) fn image(&self, written: &str) -> Result<Image, Error> {
        self.assets().loader.image(resolve(self.path(), written)).map_err(|error| match error.kind() {
            ErrorKind::Pending => {
                let problem = "the scene does not name this file, and no more can be read: give the image itself";
                Error::new(ErrorKind::Unreadable, error.path(), problem)
            }
            _ => error,
        })
    }

    fn assets(&self) -> MutexGuard<'_, Assets> {
        self.0.assets.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for SceneAsset {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("SceneAsset").field("file", &self.path()).finish_non_exhaustive()
    }
}
