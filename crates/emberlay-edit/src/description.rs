//! What a file holds: an effect or a scene.

use std::path::Path;

use emberlay::{
    describe::{Describe, FieldPath, InvalidValue},
    particles::Effect,
};
use emberlay_assets::{Document, Error, Format, rewrite, to_ron};
use emberlay_scene::desc::SceneDesc;

/// The contents of an effect file or a scene file.
#[derive(Clone, Debug, PartialEq)]
pub enum Description {
    /// Of an `.effect.ron` file.
    Effect(Box<Effect>),
    /// Of a `.scene.ron` file.
    Scene(Box<SceneDesc>),
}

impl Description {
    /// Reads a file. Values that a loader would refuse are let through, so that they can be mended.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let document = Document::new(path, bytes)?;
        match document.is_effect() {
            true => document.parse_as::<Effect>(Format { name: "Effect", version: Effect::VERSION }).map(Self::from),
            false => document.parse_as::<SceneDesc>(Format { name: "Scene", version: 1 }).map(Self::from),
        }
    }

    /// The end of the name of such a file.
    pub fn extension(&self) -> &'static str {
        match self {
            Self::Effect(_) => "effect.ron",
            Self::Scene(_) => "scene.ron",
        }
    }

    /// The effect, if it is one.
    pub fn as_effect(&self) -> Option<&Effect> {
        if let Self::Effect(effect) = self { Some(effect) } else { None }
    }

    /// The scene, if it is one.
    pub fn as_scene(&self) -> Option<&SceneDesc> {
        if let Self::Scene(scene) = self { Some(scene) } else { None }
    }

    /// The outermost struct.
    pub fn root(&self) -> &dyn Describe {
        match self {
            Self::Effect(effect) => &**effect,
            Self::Scene(scene) => &**scene,
        }
    }

    pub(crate) fn root_mut(&mut self) -> &mut dyn Describe {
        match self {
            Self::Effect(effect) => &mut **effect,
            Self::Scene(scene) => &mut **scene,
        }
    }

    /// The value at a path, if there is one of this type.
    pub fn get<T: Describe>(&self, path: &FieldPath) -> Option<&T> {
        self.root().at(path).ok()?.present()?.downcast_ref()
    }

    pub(crate) fn get_mut<T: Describe>(&mut self, path: &FieldPath) -> Option<&mut T> {
        self.get::<T>(path)?;
        self.root_mut().at_mut(path).ok()?.filled_in().downcast_mut()
    }

    /// The first field that holds something that it may not.
    pub fn fault(&self) -> Option<InvalidValue> {
        self.root().validate().err()
    }

    /// The text of a new file.
    pub fn to_ron(&self) -> Result<String, Error> {
        match self {
            Self::Effect(effect) => to_ron(effect),
            Self::Scene(scene) => to_ron(scene),
        }
    }

    /// The text of a file that held `old`, changed to hold this.
    pub(crate) fn rewrite(&self, text: &str, old: &Self) -> Result<String, Error> {
        match (old, self) {
            (Self::Effect(old), Self::Effect(new)) => rewrite(text, &**old, new),
            (Self::Scene(old), Self::Scene(new)) => rewrite(text, &**old, new),
            _ => self.to_ron(),
        }
    }
}

impl From<Effect> for Description {
    fn from(effect: Effect) -> Self {
        Self::Effect(effect.into())
    }
}

impl From<SceneDesc> for Description {
    fn from(scene: SceneDesc) -> Self {
        Self::Scene(scene.into())
    }
}
