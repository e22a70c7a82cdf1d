//! Lines as files describe them.

use emberlay_base::{Color, Curve, Gradient, MaterialDesc, Wrap, describe::Describe};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// The most points that curves and resampling may turn one line into.
pub(super) const MAX_POINTS: usize = 1 << 22;

/// Where a line runs and how it looks. Lengths are in the node's pixels.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(own_new, setter_prefix = "with_", check = Self::check_together)]
#[non_exhaustive]
pub struct LineDesc {
    /// The first strip, from the node's top left, with y down.
    pub points: Vec<Vec2>,
    /// Further strips, drawn in the same style and not joined to each other.
    pub strips: Vec<Vec<Vec2>>,
    /// What the points are measured in.
    pub units: Units,
    /// Which points are joined.
    pub topology: Topology,
    /// Whether each strip returns to its first point.
    pub closed: bool,
    /// The name of a node that the first point follows. The host passes its place to [`Line::set_ends`](super::Line::set_ends).
    pub from: Option<String>,
    /// The name of a node that the last of `points` follows.
    pub to: Option<String>,
    /// How the line gets from point to point.
    pub path: PathKind,
    /// How finely curves are cut into segments.
    pub detail: Detail,
    /// Adds points along the segments.
    pub resample: Option<Resample>,
    /// The full width: 2 by default. Below one device pixel the line grows fainter, not thinner.
    #[describe(default = 2.0, range = 0.., unit = Pixels)]
    pub width: f32,
    /// Takes the height of the texture as the width, when there is a texture.
    pub native_width: bool,
    /// Multiplies the width, from 0 at the start of the line to 1 at its end.
    #[describe(even_keys = Numbers)]
    pub taper: Option<Curve>,
    /// The colour: white by default.
    pub color: Color,
    /// Multiplies the colour, from 0 at the start of the line to 1 at its end.
    #[describe(even_keys = Colors)]
    pub gradient: Option<Gradient>,
    /// The shape of corners.
    pub join: Join,
    /// A miter that is longer than this many widths becomes a bevel. At least 1; 4 by default.
    #[describe(default = 4.0, range = 1..=f32::MAX)]
    pub miter_limit: f32,
    /// The shape of ends, those of dashes included.
    pub cap: Cap,
    /// Lengths that are drawn and left out in turn, caps not counted. Empty for a solid line.
    #[describe(range = 0.., unit = Pixels)]
    pub dashes: Vec<f32>,
    /// How far the dashes are moved towards the end of the line.
    #[describe(range = f32::MIN..=f32::MAX, unit = Pixels)]
    pub dash_offset: f32,
    /// The part that is drawn, as shares of the length: `(0, 1)` by default.
    #[describe(default = WHOLE, range = 0..=1)]
    pub visible: (f32, f32),
    /// How the texture is laid along the line. Its height always spans the width.
    pub texture_mode: TextureMode,
    /// What happens where the line lies over itself.
    pub overlap: Overlap,
    /// Texture, blending and the rest.
    pub material: MaterialDesc,
}

const WHOLE: (f32, f32) = (0.0, 1.0);

pub(super) fn is_whole(visible: &(f32, f32)) -> bool {
    *visible == WHOLE
}

/// What a line's points are measured in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Units {
    /// The node's pixels.
    #[default]
    Pixels,
    /// Shares of the node's box: (1, 1) is its bottom right.
    Relative,
}

/// Which of a line's points are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Topology {
    /// Each to the next.
    #[default]
    Strip,
    /// The first to the second, the third to the fourth, and so on. A Bezier curve takes four points, not two.
    Pairs,
}

/// How a line gets from point to point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum PathKind {
    /// In straight segments.
    #[default]
    Straight,
    /// As a chain of cubic curves: a point, then two handles and a point for each curve.
    Bezier,
    /// In a smooth curve through every point (a centripetal Catmull-Rom spline).
    Smooth,
    /// Hanging down between the points. The number is the slack: at 0.2 the cable is a fifth longer than the gap.
    Cable(#[describe(default = 0.2, range = 0..=1000)] f32),
}

/// How finely curves are cut into straight segments.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Detail {
    /// As needed to stay within this many device pixels of the curve. The default is 0.1.
    Tolerance(#[describe(default = 0.1, range = 0.001..=f32::MAX)] f32),
    /// Into this many segments for each curve.
    Segments(#[describe(default = 16, range = 1..)] u32),
}

impl Default for Detail {
    fn default() -> Self {
        Self::Tolerance(0.1)
    }
}

/// Extra points along a line. The points that it has are kept, and so is its shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Resample {
    /// No segment is longer than the line's length divided by this.
    PerLine(#[describe(default = 16, range = 1..)] u32),
    /// Each segment is cut into this many.
    PerSegment(#[describe(default = 4, range = 1..)] u32),
}

impl Default for Resample {
    fn default() -> Self {
        Self::PerSegment(1)
    }
}

/// The shape of a line's corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Join {
    /// Pointed, up to [`LineDesc::miter_limit`].
    Miter,
    /// Cut off straight.
    Bevel,
    /// An arc.
    #[default]
    Round,
}

/// The shape of a line's ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Cap {
    /// Cut off at the point.
    #[default]
    Butt,
    /// Cut off half a width beyond the point.
    Square,
    /// Half a circle.
    Round,
}

/// How a texture is laid along a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum TextureMode {
    /// Once over the whole length.
    #[default]
    Stretch,
    /// Again and again, in its own proportions.
    Tile,
    /// Again every so many pixels.
    TileEvery(#[describe(default = 32.0, range = 0.001..=f32::MAX, unit = Pixels)] f32),
    /// So many texels at its left and right are the ends of each drawn strip; the middle stretches.
    Sliced(#[describe(range = 0.., unit = Texels)] f32, #[describe(range = 0.., unit = Texels)] f32),
}

/// What happens where a line lies over itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Overlap {
    /// It is as opaque there as elsewhere. A line that does overlap is drawn through a layer.
    #[default]
    Even,
    /// It blends twice there, and never needs a layer. An opaque line looks the same either way.
    Blend,
}

impl LineDesc {
    /// A white line through the points.
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::default().with_points(points)
    }

    /// The material to load: [`material`](#structfield.material), with the wraps that tiling needs where it names none.
    pub fn material_with_wraps(&self) -> MaterialDesc {
        let mut material = self.material.clone();
        if matches!(self.texture_mode, TextureMode::Tile | TextureMode::TileEvery(_)) {
            // The smoothed outline reaches beyond the texture, and must not show its other side there.
            let moves_down = material.tiling.y != 1.0 || material.offset.y != 0.0 || material.scroll.y != 0.0;
            if material.wrap.is_none() && !moves_down {
                material.wrap_down.get_or_insert(Wrap::Clamp);
            }
            material.wrap.get_or_insert(Wrap::Repeat);
        }
        material
    }
}
