//! Places on a model's skeleton: where an effect hangs, and what a view is framed on.

use glam::{Vec2, Vec3};

use super::Model;
use crate::{
    Rect,
    describe::{Describe, forms::Position},
    motion::UnknownName,
};

/// A point that moves with one of a model's bones. In files the bone's name alone will do.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Bone {
    /// The name of a joint, or of any other node in the model's file.
    #[describe(required, short)]
    pub name: String,
    /// From the bone's origin, along its own axes, such as to the tip of a sword. z is the opposite of the file's.
    #[describe(unit = Units, read_as = Position)]
    pub offset: Vec3,
}

impl Bone {
    /// The origin of the bone with this name.
    pub fn named(name: impl Into<String>) -> Self {
        Self::new().name(name)
    }
}

/// Where a point of a model is seen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BonePlace {
    /// Logical pixels right and down from the centre of the model's box.
    pub offset: Vec2,
    /// Logical pixels into the screen, for [`Painter::offset_depth`](crate::Painter::offset_depth).
    pub depth: f32,
}

impl BonePlace {
    /// The model's box, moved so that its centre is at this place.
    pub fn center_box(&self, rect: Rect) -> Rect {
        Rect::new(rect.min + self.offset, rect.max + self.offset)
    }
}

/// The part of a model that fills the height of its box, as for a bust. In files the `height` alone will do.
///
/// The rest of the model is still drawn, so clip the box.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct ModelFraming {
    /// The share of the model's height at rest that the box shows. A model with a `scale` keeps that instead.
    #[describe(short, default = 1.0, range = 1e-3..)]
    pub height: f32,
    /// The share of the model's height, from its feet, that lies at the top of the box. Above 1 leaves room over its head.
    #[describe(default = 1.0)]
    pub top: f32,
    /// What lies at the centre of the box, in place of `top`.
    pub bone: Option<Bone>,
    /// Whether the view follows the bone as it moves. Otherwise it stays where the bone is at rest.
    pub follow: bool,
}

impl ModelFraming {
    /// The upper part of the model: about 0.4 of a figure's height for a bust, and 0.2 for a portrait.
    pub fn upper(height: f32) -> Self {
        Self::new().height(height)
    }

    /// This share of the model's height, around a bone.
    pub fn around(bone: impl Into<Bone>, height: f32) -> Self {
        Self::upper(height).bone(bone)
    }
}

impl Model {
    /// The index of the first node with this name.
    pub fn find_bone(&self, name: &str) -> Result<usize, UnknownName> {
        let names = || self.data().nodes.iter().map(|node| node.name.as_str());
        names()
            .position(|known| known == name && !name.is_empty())
            .ok_or_else(|| UnknownName::new("bone", name, names()))
    }
}

impl From<&str> for Bone {
    fn from(name: &str) -> Self {
        Self::named(name)
    }
}
