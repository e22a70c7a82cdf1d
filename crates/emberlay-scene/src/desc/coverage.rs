//! Clips and masks.

use emberlay::{Clip, Rect};
use emberlay_base::describe::{Describe, InvalidValue, require};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Corners, GradientDesc, ImageDesc, NodeDesc, Sides, Wipe};

/// Cuts a node and its subtree to a box.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct ClipDesc {
    /// Rounds the corners.
    #[describe(range = 0.., unit = Pixels)]
    pub radius: Corners,
    /// The distance inside each edge over which things fade out. 0 is a hard edge.
    #[describe(range = 0.., unit = Pixels)]
    pub softness: Sides,
    /// Moves the edges inward, or outward if negative.
    #[describe(unit = Pixels)]
    pub padding: Sides,
    /// The edges that cut.
    pub axes: Axes,
    /// The name of the node whose box clips, anywhere in the tree. Left out: the node's own.
    pub node: Option<String>,
}

impl ClipDesc {
    pub(crate) fn in_box(&self, rect: Rect) -> Clip {
        let clip = Clip::new(rect).with_padding(self.padding).with_radius(self.radius).with_softness(self.softness);
        match self.axes {
            Axes::Both => clip,
            Axes::X => clip.only_x(),
            Axes::Y => clip.only_y(),
        }
    }
}

/// The edges of a clip that cut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Describe)]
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

/// Masks a node and its subtree by one of four sources: `image`, `gradient`, `shapes` or `drawn`.
///
/// In files an image's path alone will do.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(short_if = Self::is_a_path, check = Self::check_source)]
#[non_exhaustive]
pub struct MaskDesc {
    /// An image's alpha, over the box.
    #[describe(short)]
    pub image: Option<ImageDesc>,
    /// A gradient's alpha, over the box.
    pub gradient: Option<GradientDesc>,
    /// Shapes, added and subtracted in order.
    pub shapes: Vec<ShapeDesc>,
    /// The alpha of what these nodes draw. They are placed by their anchors, and do not scroll.
    pub drawn: Vec<NodeDesc>,
    /// The name of the node whose box an image, a gradient or shapes lie in. Left out: the node's own.
    pub node: Option<String>,
    /// Makes the mask hard: 1 at or above this alpha, and 0 below.
    #[describe(range = 0..=1)]
    pub cutoff: Option<f32>,
    /// The alphas that give 0 and 1, with a ramp between them.
    #[describe(default = Vec2::Y, range = 0..=1)]
    pub threshold: Vec2,
    /// Swaps what shows and what does not.
    pub invert: bool,
    /// Whether the image or the drawn nodes also show, behind the node's content.
    pub show: bool,
}

impl MaskDesc {
    /// An image's other fields would be read as the mask's.
    fn is_a_path(&self) -> bool {
        self.image.as_ref().is_some_and(|image| *image == ImageDesc { path: image.path.clone(), ..Default::default() })
    }

    fn check_source(&self) -> Result<(), InvalidValue> {
        let sources = [self.image.is_some(), self.gradient.is_some(), !self.shapes.is_empty(), !self.drawn.is_empty()];
        let one = sources.iter().filter(|given| **given).count() == 1;
        require(one, "image", "or gradient or shapes or drawn must be given: just one")?;
        require(self.threshold.x <= self.threshold.y, "threshold", "must be (low, high)")
    }
}

/// One shape of a mask. A mask that starts by subtracting shows everything else, beyond the box too.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct ShapeDesc {
    /// The kind of shape.
    pub shape: ShapeOutline,
    /// The name of the node whose box the shape lies in. Left out: the mask's.
    pub node: Option<String>,
    /// The shape's place in that box: x, y, width and height. Left out: the whole box.
    #[describe(unit = Pixels)]
    pub rect: Option<[f32; 4]>,
    /// Moves the shape's edges inward, or outward if negative.
    #[describe(unit = Pixels)]
    pub padding: Sides,
    /// Rounds a rectangle's corners. `padding` does not change the radius.
    #[describe(range = 0.., unit = Pixels)]
    pub radius: Corners,
    /// The distance inside a rectangle's or an ellipse's edge over which the shape fades.
    #[describe(range = 0.., unit = Pixels)]
    pub softness: f32,
    /// Whether the shape cuts a hole.
    pub subtract: bool,
}

/// The outline of a shape.
#[derive(Clone, Debug, Default, PartialEq, Describe)]
#[describe(check = Self::check_corners)]
#[non_exhaustive]
pub enum ShapeOutline {
    /// The shape's rectangle.
    #[default]
    Rect,
    /// The ellipse that touches the rectangle's edges.
    Ellipse,
    /// Corners in shares of the rectangle, from (0, 0) at the top left to (1, 1) at the bottom right.
    Polygon(#[describe(default = vec![Vec2::ZERO, Vec2::X, Vec2::Y])] Vec<Vec2>),
    /// SVG path data, in logical pixels from the rectangle's top left.
    Path(String),
    /// The part of the rectangle that a hand or an edge has swept, as for a cooldown.
    #[describe(flat)]
    Wipe(Wipe),
}

impl ShapeOutline {
    fn check_corners(&self) -> Result<(), InvalidValue> {
        require(!matches!(self, Self::Polygon(corners) if corners.len() < 3), "", "needs three corners")
    }
}
