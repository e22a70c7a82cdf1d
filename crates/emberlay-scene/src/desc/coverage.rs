//! Clips and masks.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    Corners, GradientDesc, ImageDesc, NodeDesc, Sides,
    check::{ANY, Allowed, Check, Checked, FRACTION, NOT_NEGATIVE, always_valid, require},
    macros::description,
};

description! {
    /// Cuts a node and all below it to a box.
    pub struct ClipDesc as "Clip" {
        /// Rounds the corners.
        radius: Corners => NOT_NEGATIVE,
        /// The distance inside each edge over which things fade out. 0 is a hard edge.
        softness: Sides => NOT_NEGATIVE,
        /// Moves the edges inward, or outward if negative.
        padding: Sides,
        /// The edges that cut.
        axes: Axes,
        /// The name of the node whose box it is, anywhere in the tree. Left out: the node's own.
        node: Option<String>,
    }
}

/// The edges of a clip that cut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Axes {
    /// All four.
    #[default]
    Both,
    /// The left and the right.
    X,
    /// The top and the bottom.
    Y,
}

always_valid!(Axes);

description! {
    /// Covers a node and all below it by one of four sources: `image`, `gradient`, `shapes` or `drawn`.
    ///
    /// In files an image's path alone will do.
    pub struct MaskDesc as "Mask", short image if is_a_path, checks check_source {
        /// An image's alpha, over the box.
        image: Option<ImageDesc>,
        /// A gradient's alpha, over the box.
        gradient: Option<GradientDesc>,
        /// Shapes, added and subtracted in order.
        shapes: Vec<ShapeDesc>,
        /// The alpha of what these nodes draw. They are placed by their anchors, and do not scroll.
        drawn: Vec<NodeDesc>,
        /// The name of the node whose box an image, a gradient or shapes lie in. Left out: the node's own.
        node: Option<String>,
        /// Makes the mask hard: 1 at or above this alpha, and 0 below.
        cutoff: Option<f32> => FRACTION,
        /// The alphas that give 0 and 1, with a ramp between them.
        threshold: Vec2 = Vec2::Y => FRACTION,
        /// Swaps what shows and what does not.
        invert: bool,
        /// Whether the image or the drawn nodes also show, behind the node's content.
        show: bool,
    }
}

impl MaskDesc {
    /// An image's other fields would be read as the mask's.
    fn is_a_path(&self) -> bool {
        self.image.as_ref().is_some_and(|image| *image == ImageDesc { path: image.path.clone(), ..Default::default() })
    }

    fn check_source(&self) -> Checked {
        let sources = [self.image.is_some(), self.gradient.is_some(), !self.shapes.is_empty(), !self.drawn.is_empty()];
        let one = sources.iter().filter(|given| **given).count() == 1;
        require(one, "image", "or gradient or shapes or drawn must be given: just one")?;
        require(self.threshold.x <= self.threshold.y, "threshold", "must be (low, high)")
    }
}

description! {
    /// One shape of a mask. A mask that starts by subtracting shows everything else, beyond the box too.
    pub struct ShapeDesc as "Shape" {
        /// Its outline.
        shape: Outline,
        /// The name of the node whose box it lies in. Left out: the mask's.
        node: Option<String>,
        /// Its place in that box: x, y, width and height. Left out: all of it.
        rect: Option<[f32; 4]>,
        /// Moves its edges inward, or outward if negative.
        padding: Sides,
        /// Rounds a rectangle's corners.
        radius: Corners => NOT_NEGATIVE,
        /// The distance inside a rectangle's or an ellipse's edge over which it fades.
        softness: f32 => NOT_NEGATIVE,
        /// Whether it cuts a hole.
        subtract: bool,
    }
}

/// The outline of a shape.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outline {
    /// The shape's rectangle.
    #[default]
    Rect,
    /// The ellipse that touches the rectangle's edges.
    Ellipse,
    /// Corners, from (0, 0) at the rectangle's top left to (1, 1) at its bottom right.
    Polygon(Vec<Vec2>),
    /// SVG path data, in logical pixels from the rectangle's top left.
    Path(String),
}

impl Check for Outline {
    fn check(&self, _: Allowed) -> Checked {
        match self {
            Self::Polygon(corners) => corners.check(ANY).and(require(corners.len() >= 3, "", "needs three corners")),
            _ => Ok(()),
        }
    }
}
