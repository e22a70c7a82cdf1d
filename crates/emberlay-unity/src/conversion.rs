//! What a conversion gives, and the two ways to use it: played from memory, or written out as files.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use emberlay::particles::Effect;
use emberlay_assets::{Converted, Converter, ErrorKind, Files, Loader, MemoryFiles, to_ron};
#[cfg(feature = "screens")]
use emberlay_scene::{Scene, desc::SceneDesc};

use crate::{Cause, ImportError, Note};

/// A Unity file as Emberlay's own descriptions.
///
/// Each description, texture, mesh and font has the path that its file would have in an import, and is named by that.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Conversion {
    /// The effect or scene to show. The path ends in `.effect.ron` or `.scene.ron`.
    pub main: PathBuf,
    /// The effects. Those inside a scene are under `effects/`.
    pub effects: BTreeMap<PathBuf, Arc<Effect>>,
    /// The scenes. Needs the `screens` feature.
    #[cfg(feature = "screens")]
    pub scenes: BTreeMap<PathBuf, SceneDesc>,
    /// The textures, meshes and fonts that the descriptions name.
    pub resources: MemoryFiles,
    /// All that is approximated, dropped or missing, [in groups](Note::summarize) and the weightiest first.
    pub notes: Vec<Note>,
    /// The emitters in all the effects, counting an effect once for each place where it plays.
    pub emitters: usize,
    /// The files that were read, or looked for in vain: the ones to watch for changes.
    pub sources: Vec<PathBuf>,
}

impl Conversion {
    /// A loader of the effects, textures and meshes. It starts with the conversion's notes and sources.
    pub fn loader(&self) -> Loader {
        let mut loader = Loader::new(self.resources.clone()).with_converter(ReadyEffects(self.effects.clone()));
        self.notes.iter().for_each(|note| loader.note(note.clone()));
        self.sources.iter().for_each(|source| loader.depend_on(source));
        loader
    }

    /// The main scene, or the main effect framed to fit, ready to play. Needs the `screens` feature.
    #[cfg(feature = "screens")]
    pub fn scene(&self) -> Result<Scene, emberlay_assets::Error> {
        match self.scenes.get(&self.main) {
            Some(desc) => Scene::at_path(self.loader(), &self.main, desc.clone()),
            None => Scene::load(self.loader(), &self.main),
        }
    }

    /// Every file of an import: the descriptions as RON, and the textures, meshes and fonts.
    pub fn to_files(&self) -> Result<MemoryFiles, ImportError> {
        let texts = self.effects.iter().map(|(path, effect)| (path, to_ron(&**effect)));
        #[cfg(feature = "screens")]
        let texts = texts.chain(self.scenes.iter().map(|(path, scene)| (path, to_ron(scene))));
        let mut files = self.resources.clone();
        for (path, text) in texts {
            files.insert(path, text.map_err(|error| Cause::from(error).at(path))?.into_bytes());
        }
        Ok(files)
    }
}

/// Hands a loader each effect when it is first asked for, so that its textures count against a scene's budget.
struct ReadyEffects(BTreeMap<PathBuf, Arc<Effect>>);

impl Converter for ReadyEffects {
    fn accepts(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    fn convert(&self, path: &Path, _: &dyn Files) -> Result<Converted, emberlay_assets::Error> {
        let absent = || emberlay_assets::Error::new(ErrorKind::NotFound, path, "the conversion has no such effect");
        Ok(Converted::new(Effect::clone(self.0.get(path).ok_or_else(absent)?)))
    }
}
