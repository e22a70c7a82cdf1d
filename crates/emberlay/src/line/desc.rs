//! Lines as files describe them.

use emberlay_particles::{Color, Curve, Gradient, MaterialDesc};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// The most points that curves and resampling may turn one line into.
pub(super) const MAX_POINTS: usize = 1 << 22;

/// Where a line runs and how it looks. Lengths are in the node's pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Line", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LineDesc {
    /// The first strip, from the node's top left, with y down.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<Vec2>,
    /// Further strips, drawn in the same style and not joined to each other.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub strips: Vec<Vec<Vec2>>,
    /// What the points are measured in.
    #[serde(skip_serializing_if = "is_default")]
    pub units: Units,
    /// Which points are joined.
    #[serde(skip_serializing_if = "is_default")]
    pub topology: Topology,
    /// Whether each strip returns to its first point.
    #[serde(skip_serializing_if = "is_default")]
    pub closed: bool,
    /// The name of a node that the first point follows. The host passes its place to [`Line::set_ends`](super::Line::set_ends).
    #[serde(skip_serializing_if = "is_default")]
    pub from: Option<String>,
    /// The name of a node that the last of `points` follows.
    #[serde(skip_serializing_if = "is_default")]
    pub to: Option<String>,
    /// How the line gets from point to point.
    #[serde(skip_serializing_if = "is_default")]
    pub path: PathKind,
    /// How finely curves are cut into segments.
    #[serde(skip_serializing_if = "is_default")]
    pub detail: Detail,
    /// Adds points along the segments.
    #[serde(skip_serializing_if = "is_default")]
    pub resample: Option<Resample>,
    /// The full width: 2 by default. Below one device pixel the line grows fainter, not thinner.
    #[serde(skip_serializing_if = "is_default_width")]
    pub width: f32,
    /// Takes the height of the texture as the width, when there is a texture.
    #[serde(skip_serializing_if = "is_default")]
    pub native_width: bool,
    /// Multiplies the width, from 0 at the start of the line to 1 at its end.
    #[serde(skip_serializing_if = "is_default")]
    pub taper: Option<Curve>,
    /// The colour: white by default.
    #[serde(skip_serializing_if = "is_default")]
    pub color: Color,
    /// Multiplies the colour, from 0 at the start of the line to 1 at its end.
    #[serde(skip_serializing_if = "is_default")]
    pub gradient: Option<Gradient>,
    /// The shape of corners.
    #[serde(skip_serializing_if = "is_default")]
    pub join: Join,
    /// A miter that is longer than this many widths becomes a bevel. At least 1; 4 by default.
    #[serde(skip_serializing_if = "is_default_miter_limit")]
    pub miter_limit: f32,
    /// The shape of ends, those of dashes included.
    #[serde(skip_serializing_if = "is_default")]
    pub cap: Cap,
    /// Lengths that are drawn and left out in turn, caps not counted. Empty for a solid line.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dashes: Vec<f32>,
    /// How far the dashes are moved towards the end of the line.
    #[serde(skip_serializing_if = "is_default")]
    pub dash_offset: f32,
    /// The part that is drawn, as shares of the length: `(0, 1)` by default.
    #[serde(skip_serializing_if = "is_whole")]
    pub visible: (f32, f32),
    /// How the texture is laid along the line. Its height always spans the width.
    #[serde(skip_serializing_if = "is_default")]
    pub texture_mode: TextureMode,
    /// What happens where the line lies over itself.
    #[serde(skip_serializing_if = "is_default")]
    pub overlap: Overlap,
    /// Texture, blending and the rest.
    #[serde(skip_serializing_if = "is_default")]
    pub material: MaterialDesc,
}

const WIDTH: f32 = 2.0;
const MITER_LIMIT: f32 = 4.0;
const WHOLE: (f32, f32) = (0.0, 1.0);

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn is_default_width(width: &f32) -> bool {
    *width == WIDTH
}

fn is_default_miter_limit(limit: &f32) -> bool {
    *limit == MITER_LIMIT
}

pub(super) fn is_whole(visible: &(f32, f32)) -> bool {
    *visible == WHOLE
}

impl Default for LineDesc {
    fn default() -> Self {
        Self {
            points: Vec::new(),
            strips: Vec::new(),
            units: Units::default(),
            topology: Topology::default(),
            closed: false,
            from: None,
            to: None,
            path: PathKind::default(),
            detail: Detail::default(),
            resample: None,
            width: WIDTH,
            native_width: false,
            taper: None,
            color: Color::WHITE,
            gradient: None,
            join: Join::default(),
            miter_limit: MITER_LIMIT,
            cap: Cap::default(),
            dashes: Vec::new(),
            dash_offset: 0.0,
            visible: WHOLE,
            texture_mode: TextureMode::default(),
            overlap: Overlap::default(),
            material: MaterialDesc::default(),
        }
    }
}

/// What a line's points are measured in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Units {
    /// The node's pixels.
    #[default]
    Pixels,
    /// Shares of the node's box: (1, 1) is its bottom right.
    Relative,
}

/// Which of a line's points are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Topology {
    /// Each to the next.
    #[default]
    Strip,
    /// The first to the second, the third to the fourth, and so on. A Bezier curve takes four points, not two.
    Pairs,
}

/// How a line gets from point to point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    Cable(f32),
}

/// How finely curves are cut into straight segments.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Detail {
    /// As needed to stay within this many device pixels of the curve. The default is 0.1.
    Tolerance(f32),
    /// Into this many segments for each curve.
    Segments(u32),
}

impl Default for Detail {
    fn default() -> Self {
        Self::Tolerance(0.1)
    }
}

/// Extra points along a line. The points that it has are kept, and so is its shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Resample {
    /// No segment is longer than the line's length divided by this.
    PerLine(u32),
    /// Each segment is cut into this many.
    PerSegment(u32),
}

/// The shape of a line's corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TextureMode {
    /// Once over the whole length.
    #[default]
    Stretch,
    /// Again and again, in its own proportions.
    Tile,
    /// Again every so many pixels.
    TileEvery(f32),
    /// So many texels at its left and right are the ends of each drawn strip; the middle stretches.
    Sliced(f32, f32),
}

/// What happens where a line lies over itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
        Self { points: points.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Sets [`LineDesc::width`].
    pub fn with_width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Sets [`LineDesc::color`].
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`LineDesc::path`].
    pub fn with_path(self, path: PathKind) -> Self {
        Self { path, ..self }
    }

    /// Sets [`LineDesc::join`].
    pub fn with_join(self, join: Join) -> Self {
        Self { join, ..self }
    }

    /// Sets [`LineDesc::cap`].
    pub fn with_cap(self, cap: Cap) -> Self {
        Self { cap, ..self }
    }

    /// Sets [`LineDesc::dashes`].
    pub fn with_dashes(self, dashes: impl Into<Vec<f32>>) -> Self {
        Self { dashes: dashes.into(), ..self }
    }

    /// Sets [`LineDesc::units`].
    pub fn with_units(self, units: Units) -> Self {
        Self { units, ..self }
    }

    /// Sets [`LineDesc::topology`].
    pub fn with_topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// Sets [`LineDesc::detail`].
    pub fn with_detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// Sets [`LineDesc::resample`].
    pub fn with_resample(self, resample: Resample) -> Self {
        Self { resample: Some(resample), ..self }
    }

    /// Sets [`LineDesc::taper`].
    pub fn with_taper(self, taper: Curve) -> Self {
        Self { taper: Some(taper), ..self }
    }

    /// Sets [`LineDesc::gradient`].
    pub fn with_gradient(self, gradient: Gradient) -> Self {
        Self { gradient: Some(gradient), ..self }
    }

    /// Sets [`LineDesc::miter_limit`].
    pub fn with_miter_limit(self, miter_limit: f32) -> Self {
        Self { miter_limit, ..self }
    }

    /// Sets [`LineDesc::texture_mode`].
    pub fn with_texture_mode(self, texture_mode: TextureMode) -> Self {
        Self { texture_mode, ..self }
    }

    /// Sets [`LineDesc::overlap`].
    pub fn with_overlap(self, overlap: Overlap) -> Self {
        Self { overlap, ..self }
    }

    /// Sets [`LineDesc::material`].
    pub fn with_material(self, material: impl Into<MaterialDesc>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// Sets [`LineDesc::closed`].
    pub fn closed(self) -> Self {
        Self { closed: true, ..self }
    }
}
