//! Masks over a node and all below it.

mod cover;
mod drawn;
mod prepared;
mod shape;
mod shown;
mod stack;

use bevy::prelude::*;
use emberlay::Wipe;

pub use self::shape::{MaskForm, UiMaskShape, WipeStyle};
pub(crate) use self::{
    cover::{Cover, CoverId, Covers, NodeCover, ShapesId},
    drawn::{Sources, recording_of},
    prepared::{Followed, PlacedMask, PreparedMask, prepare_masks},
    shown::{Shown, ShownPicture},
    stack::{CoverStack, Purpose},
};

/// Cuts and fades a node and all below it: Bevy's own text, images, borders and materials, and effects, lines and models.
///
/// A mask gives each pixel a coverage from 0 to 1, which scales each draw by itself. Nested masks multiply. With
/// [`isolate`](Self::isolate) the subtree is flattened first, and covered once. Descendants keep their masks under
/// `GlobalZIndex`, and `OverrideClip` lifts the shapes but not the opacity. Pointers pass where shapes leave less than half.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_emberlay::prelude::*;
/// # let button = Entity::PLACEHOLDER;
/// let card = UiMask::rounded();
/// let list = UiMask::soft(vec2(0.0, 24.0));
/// let dialog = UiMask::opacity(0.5).isolated();
/// let dimmer = UiMask::default().without(UiMaskShape::rounded().of(button).with_padding(-8.0));
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone, PartialEq)]
#[require(Node, PreparedMask)]
#[non_exhaustive]
pub struct UiMask {
    /// Added and subtracted in order. With none, or a hole first, the mask starts from full coverage everywhere.
    #[entities]
    pub shapes: Vec<UiMaskShape>,
    /// Whether the shapes show what they would hide, and hide what they would show.
    pub inverted: bool,
    /// Multiplies the coverage.
    pub opacity: f32,
    /// Whether the subtree is flattened first, so that lower draws do not show through upper ones where it fades.
    ///
    /// A descendant with a `GlobalZIndex` is not in that picture, and is covered by itself.
    pub isolate: bool,
    /// Whether the images and the sources of drawn shapes are drawn too, beneath the node. Holes are not.
    pub show: bool,
    /// Whether pointers pass through what the shapes hide, as they do by default.
    pub affects_picking: bool,
}

impl Default for UiMask {
    /// Hides nothing.
    fn default() -> Self {
        Self { shapes: Vec::new(), inverted: false, opacity: 1.0, isolate: false, show: false, affects_picking: true }
    }
}

impl UiMask {
    /// Shows what lies in the shape.
    pub fn new(shape: UiMaskShape) -> Self {
        Self::default().with(shape)
    }

    /// Cuts to the node's box and its border radius.
    pub fn rounded() -> Self {
        Self::new(UiMaskShape::rounded())
    }

    /// Fades over `x` logical pixels inside the left and right edges, and `y` inside the top and bottom ones.
    pub fn soft(softness: Vec2) -> Self {
        Self::new(UiMaskShape::soft(softness))
    }

    /// Shows as much as the image's alpha does, stretched over the node's box.
    pub fn image(image: Handle<Image>) -> Self {
        Self::new(UiMaskShape::image(image))
    }

    /// Shows the part of the node's box that a hand or an edge has swept, as for a cooldown.
    pub fn wipe(wipe: Wipe) -> Self {
        Self::new(UiMaskShape::wipe(wipe))
    }

    /// Shows as much as another node and its descendants draw, which are then not shown themselves.
    ///
    /// See [`MaskForm::Drawn`].
    pub fn drawn(source: Entity) -> Self {
        Self::new(UiMaskShape::drawn(source))
    }

    /// Shows what lies in a shape that follows another node.
    pub fn over(node: Entity, shape: UiMaskShape) -> Self {
        Self::new(shape.of(node))
    }

    /// Shows everything but a shape that follows another node.
    pub fn hole(node: Entity, shape: UiMaskShape) -> Self {
        Self::default().without(shape.of(node))
    }

    /// Fades everything alike.
    pub fn opacity(opacity: f32) -> Self {
        Self::default().with_opacity(opacity)
    }

    /// Also shows what lies in another shape. Where shapes overlap, the greater coverage counts.
    pub fn with(mut self, shape: UiMaskShape) -> Self {
        self.shapes.push(shape);
        self
    }

    /// Cuts a hole in the shapes so far.
    pub fn without(self, shape: UiMaskShape) -> Self {
        self.with(UiMaskShape { subtract: true, ..shape })
    }

    /// Toggles [`inverted`](#structfield.inverted).
    pub fn inverted(self) -> Self {
        Self { inverted: !self.inverted, ..self }
    }

    /// Sets [`opacity`](#structfield.opacity).
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// Sets [`isolate`](Self::isolate).
    pub fn isolated(self) -> Self {
        Self { isolate: true, ..self }
    }

    /// Sets [`show`](Self::show).
    pub fn shown(self) -> Self {
        Self { show: true, ..self }
    }

    /// Clears [`affects_picking`](Self::affects_picking).
    pub fn ignored_by_picking(self) -> Self {
        Self { affects_picking: false, ..self }
    }

    /// Whether the shapes do no more than Bevy does to the node's own background.
    fn is_own_box(&self) -> bool {
        self.shapes == [UiMaskShape::rounded()] && !self.inverted
    }
}
