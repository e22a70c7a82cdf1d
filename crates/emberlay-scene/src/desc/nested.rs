//! Scenes inside scenes.

use std::collections::BTreeMap;

use emberlay::AssetPath;
use emberlay_base::describe::{Describe, InvalidValue, require};

use super::{Anchor, NodeDesc, SceneDesc, Variation};
use crate::ScenePreset;

/// Another scene, fitted to the node's box by its own `scaling`. In files the path alone will do.
///
/// From outside, a node in it is named `"holder/inner"`.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_source)]
#[non_exhaustive]
pub struct NestedDesc {
    /// A scene file.
    #[describe(short, asset = Scene)]
    pub path: Option<AssetPath>,
    /// The name of a ready scene, in place of `path`.
    pub preset: Option<String>,
    /// Changes to the scene's nodes, by their names.
    pub with: BTreeMap<String, Variation>,
}

impl NestedDesc {
    fn check_source(&self) -> Result<(), InvalidValue> {
        require(self.path.is_some() != self.preset.is_some(), "path", "or preset must be given, but not both")?;
        let preset = self.preset.as_deref().map(str::parse::<ScenePreset>).transpose();
        preset.map(drop).map_err(|unknown| InvalidValue::at("preset", unknown))
    }

    /// Puts the number of a copy in the place of `{n}`, in the texts that are put into the scene.
    pub(super) fn number_texts(&mut self, number: u32) {
        self.with.values_mut().for_each(|change| change.number_texts(number));
    }

    /// Visits this scene, and those that its changes put into it.
    fn for_each_nested<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.with.values().flat_map(|change| &change.scene).for_each(|scene| scene.for_each_nested(visit));
    }
}

impl Variation {
    pub(crate) fn number_texts(&mut self, number: u32) {
        self.text.iter_mut().for_each(|text| *text = text.replace("{n}", &number.to_string()));
        self.scene.iter_mut().for_each(|scene| scene.number_texts(number));
    }
}

impl NodeDesc {
    /// Visits each scene that this node or one below it names.
    pub(crate) fn for_each_nested<'a>(&'a self, visit: &mut impl FnMut(&'a NestedDesc)) {
        let changes = self.repeat.iter().flat_map(|repeat| &repeat.each).flat_map(BTreeMap::values);
        let varied = changes.flat_map(|change| &change.scene);
        self.scene.as_deref().into_iter().chain(varied).for_each(|scene| scene.for_each_nested(visit));
        self.children.iter().chain(self.drawn_mask()).for_each(|child| child.for_each_nested(visit));
    }
}

impl SceneDesc {
    /// The node that fills the scene's box and holds all others, without them.
    pub(crate) fn root(&self) -> NodeDesc {
        NodeDesc {
            anchor: Some(Anchor::Fill),
            layout: self.layout.clone().map(Box::new),
            motion: self.motion.clone().map(Box::new),
            ..Default::default()
        }
    }
}
