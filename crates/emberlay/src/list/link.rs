use glam::{Affine2, Vec2, Vec3};

use super::{LevelMix, MIN_DIVISOR};
use crate::{Corners, Rect, Sides, Threshold};

/// One shape of a clip or mask.
///
/// A chain is read from its start with `coverage = 1` and `mask = 0`. Each link changes `mask` by its [`Combine`], and
/// the last link of a mask multiplies `coverage` by it and sets it to 0 again.
#[derive(Clone, Debug)]
pub struct Link {
    /// From target space to the link's own, whose origin is the middle of its box.
    pub local_from_target: Affine2,
    /// Half the size of the link's box, outside which its value is 0.
    pub half_size: Vec2,
    /// What fills the box.
    pub shape: LinkShape,
    /// Applies to the shape's alpha, before its edge is anti-aliased.
    pub threshold: Threshold,
    /// How the link's value joins the mask.
    pub combine: Combine,
    /// Whether the link ends the mask.
    pub finish: Finish,
}

/// What fills a [`Link`]'s box.
#[derive(Clone, Debug)]
pub enum LinkShape {
    /// The box itself.
    Box {
        /// Each at most half of the shorter side.
        radius: Corners,
        /// The distance inside each edge over which alpha rises; 0 is a hard edge.
        softness: Sides,
    },
    /// An ellipse.
    Ellipse {
        /// The distance inside the edge over which alpha rises; 0 is a hard edge.
        softness: f32,
    },
    /// The part of the box between two lines.
    Wedge(Wedge),
    /// A texture.
    Image(LinkImage),
}

/// What lies inside both of two lines, or inside either if the angle between them is more than half a turn.
#[derive(Clone, Copy, Debug)]
pub struct Wedge {
    /// Each gives the distance inside it, in local units: `side · (x, y, 1)`.
    pub sides: [Vec3; 2],
    /// Whether the angle is more than half a turn.
    pub is_reflex: bool,
    /// The width over which each side fades, if that is more than a pixel.
    pub softness: f32,
}

impl Wedge {
    /// Whether the sides face each other. Then what they leave out of a pixel adds up, and otherwise it overlaps.
    pub fn is_narrow(&self) -> bool {
        self.sides[0].truncate().dot(self.sides[1].truncate()) < 0.0
    }
}

/// A texture over a [`Link`]'s box. Its alpha is the greatest of the four unconverted channels, so that light which was
/// added to a drawn mask counts.
#[derive(Clone, Debug)]
pub struct LinkImage {
    /// The index of a texture: a shared one, or a region of a mask layer that is no larger than a shared one.
    pub texture: u32,
    /// The levels to read.
    pub levels: LevelMix,
    /// Makes the image a nine-slice.
    pub slices: Option<Slices>,
    /// From shares of the box, after slicing, to texture coordinates.
    pub uv_transform: Affine2,
    /// Whether the texture is then read at `(length(uv), 0.5)`.
    pub radial: bool,
}

/// The middle of a nine-slice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slices {
    /// As shares of the box.
    pub in_box: Rect,
    /// As shares of the image.
    pub in_image: Rect,
}

/// How a link's value joins its mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Combine {
    /// `mask = max(mask, value)`
    Add,
    /// `mask *= 1 - value`
    Subtract,
}

/// Whether a link ends its mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Finish {
    /// More links follow.
    Continue,
    /// `coverage *= mask`
    Keep,
    /// `coverage *= 1 - mask`
    Invert,
}

/// How much of the pixel with this centre lies in the rectangle.
#[inline]
pub fn rect_coverage(rect: Rect, pixel: Vec2) -> f32 {
    let overlap = (pixel + 0.5).min(rect.max) - (pixel - 0.5).max(rect.min);
    overlap.clamp(Vec2::ZERO, Vec2::ONE).element_product()
}

impl Slices {
    /// From a share of the box to a share of the image.
    pub fn apply(&self, at: Vec2) -> Vec2 {
        let rise = |from: Vec2, to: Vec2| ((at - from) / (to - from).max(Vec2::splat(MIN_DIVISOR))).saturate();
        let outer = self.in_box;
        let inner = self.in_image;
        rise(Vec2::ZERO, outer.min) * inner.min
            + rise(outer.min, outer.max) * inner.size()
            + rise(outer.max, Vec2::ONE) * (1.0 - inner.max)
    }
}

impl LinkImage {
    /// The texture coordinates at a share of the box.
    pub fn uv(&self, share: Vec2) -> Vec2 {
        let uv = self.uv_transform.transform_point2(self.slices.map_or(share, |slices| slices.apply(share)));
        if self.radial { Vec2::new(uv.length(), 0.5) } else { uv }
    }
}

impl Link {
    /// The link's value at a pixel's centre. `alpha` reads an image at the given texture coordinates.
    pub fn value(&self, pixel: Vec2, alpha: impl FnOnce(&LinkImage, Vec2) -> f32) -> f32 {
        let local = self.local_from_target.transform_point2(pixel);
        let (alpha, edge) = match &self.shape {
            LinkShape::Box { radius, softness } => {
                (self.ramps(local, *softness), self.straight_edges(local).min(self.corner(local, *radius)))
            }
            LinkShape::Ellipse { softness } => self.ellipse(local, *softness),
            LinkShape::Wedge(wedge) => (self.wedge(local, wedge), self.straight_edges(local)),
            LinkShape::Image(image) => {
                (alpha(image, image.uv(local / (2.0 * self.half_size) + 0.5)), self.straight_edges(local))
            }
        };
        self.threshold.apply(alpha) * edge
    }

    /// How far one pixel reaches, in local units, across an edge with this unit normal.
    #[inline]
    pub fn pixel_width(&self, normal: Vec2) -> f32 {
        (self.local_from_target.matrix2.transpose() * normal).length()
    }

    fn straight_edges(&self, local: Vec2) -> f32 {
        let pixel = Vec2::new(self.pixel_width(Vec2::X), self.pixel_width(Vec2::Y));
        let across = (self.half_size - local.abs()) / pixel + 0.5;
        across.min(2.0 * self.half_size / pixel).saturate().element_product()
    }

    fn corner(&self, local: Vec2, radius: Corners) -> f32 {
        let radius = match (local.x < 0.0, local.y < 0.0) {
            (true, true) => radius.top_left,
            (false, true) => radius.top_right,
            (false, false) => radius.bottom_right,
            (true, false) => radius.bottom_left,
        };
        let beyond = local.abs() - (self.half_size - radius);
        if radius <= 0.0 || beyond.min_element() <= 0.0 {
            return 1.0;
        }
        let distance = beyond.length().max(MIN_DIVISOR);
        ((radius - distance) / self.pixel_width(beyond.copysign(local) / distance) + 0.5).clamp(0.0, 1.0)
    }

    fn ramps(&self, local: Vec2, softness: Sides) -> f32 {
        let ramp = |inside: Vec2, width: Vec2| Vec2::select(width.cmpgt(Vec2::ZERO), inside / width, Vec2::ONE);
        let before = ramp(self.half_size + local, softness.top_left());
        let after = ramp(self.half_size - local, softness.bottom_right());
        before.min(after).min_element().clamp(0.0, 1.0)
    }

    /// The sides of a wedge, scaled so that each gives the share of a pixel that is inside it, less a half.
    pub fn wedge_ramps(&self, wedge: &Wedge) -> [Vec3; 2] {
        wedge.sides.map(|side| side / self.pixel_width(side.truncate()).max(wedge.softness))
    }

    fn wedge(&self, local: Vec2, wedge: &Wedge) -> f32 {
        let [first, second] = self.wedge_ramps(wedge).map(|ramp| (ramp.dot(local.extend(1.0)) + 0.5).clamp(0.0, 1.0));
        match (wedge.is_narrow(), wedge.is_reflex) {
            (true, false) => (first + second - 1.0).max(0.0),
            (true, true) => (first + second).min(1.0),
            (false, false) => first.min(second),
            (false, true) => first.max(second),
        }
    }

    fn ellipse(&self, local: Vec2, softness: f32) -> (f32, f32) {
        // The nudge gives the centre a direction.
        let unit = local / self.half_size + Vec2::new(MIN_DIVISOR, 0.0);
        let slope = unit / self.half_size / unit.length();
        let inside = (1.0 - unit.length()) / slope.length();
        let edge = (inside / self.pixel_width(slope.normalize()) + 0.5).clamp(0.0, 1.0);
        (if softness > 0.0 { (inside / softness).clamp(0.0, 1.0) } else { 1.0 }, edge)
    }
}
