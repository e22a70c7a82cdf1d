//! Widens the points of strips into sections, a vector of them at a time.
//!
//! Given the size of a pixel, strips are anti-aliased as [`stroke`](crate::stroke) describes. Otherwise they have their
//! true outline. Directions run from a strip's head to its tail.

use glam::Vec3A;

use crate::{
    lanes::{Bits, F, Mask, Rgba, Simd, V2, V3},
    modules::StripProfile,
    section::Section,
    space::CompiledView,
    stroke::Metric,
};

/// The numbers in a [`Section`].
pub const SECTION_FIELDS: usize = size_of::<Section>() / size_of::<f32>();
/// The cosine of the sharpest turn that is mitred. Its mitre is one and a half times as wide as the strip.
const SHARP: f32 = -1.0 / 9.0;
/// An end whose [`Section::edge`] is less than this is a point.
pub const POINTED: f32 = 0.1;

/// What points are widened by.
#[derive(Clone, Copy)]
pub struct Pen<'a> {
    pub profile: &'a StripProfile,
    pub eye: Option<Vec3A>,
    pub metric: Option<&'a Metric>,
}

/// Where points show.
#[derive(Clone, Copy)]
pub struct Seen<S: Simd> {
    pub center: V2<S>,
    pub depth: F<S>,
    /// How much perspective enlarges them.
    pub zoom: F<S>,
}

/// What points take from their particles.
#[derive(Clone, Copy)]
pub struct Style<S: Simd> {
    /// Multiplies the profile's. A negative one mirrors the texture across the strip.
    pub width: F<S>,
    pub color: Bits<S>,
    /// Picks the profile's random mix.
    pub id: Bits<S>,
}

/// A [`Section`] in each lane.
#[derive(Clone, Copy)]
pub struct Sections<S: Simd> {
    pub center: V2<S>,
    pub up: V2<S>,
    pub color: Bits<S>,
    pub u: F<S>,
    pub edge: F<S>,
    pub depth_and_flags: Bits<S>,
}

impl<S: Simd> Sections<S> {
    #[inline(always)]
    pub fn fields(self) -> [F<S>; SECTION_FIELDS] {
        let Self { center, up, color, u, edge, depth_and_flags } = self;
        [center.x, center.y, up.x, up.y, color.reinterpret(), u, edge, depth_and_flags.reinterpret()]
    }
}

impl Pen<'_> {
    #[inline(always)]
    pub fn see<S: Simd>(&self, V3 { x, y, z }: V3<S>) -> Seen<S> {
        let Some(eye) = self.eye else {
            return Seen { center: V2::new(x, y), depth: z, zoom: F::splat(x.simd(), 1.0) };
        };
        let zoom = CompiledView::zoom_lanes(eye, z);
        Seen { center: V2::new((x - eye.x) * zoom + eye.x, (y - eye.y) * zoom + eye.y), depth: z, zoom }
    }

    /// `along` is 0 at the head, and 1 at the tail.
    #[inline(always)]
    pub fn half_width<S: Simd>(&self, along: F<S>, style: Style<S>) -> F<S> {
        let width = match self.profile.width.short_curve() {
            Some(curve) => curve.value::<S, false>(along),
            None => self.profile.width.at(along, style.id),
        };
        (width * (style.width * 0.5)).abs()
    }

    #[inline(always)]
    pub fn color<S: Simd>(&self, along: F<S>, style: Style<S>) -> Bits<S> {
        match &self.profile.color {
            Some(tint) => Rgba::unpack(style.color).times(tint.at(along, style.id)).pack(),
            None => style.color,
        }
    }

    /// The flags that hold all along a strip.
    #[inline(always)]
    pub fn flags<S: Simd>(&self, style: Style<S>) -> Bits<S> {
        style.width.lt(0.0).flag(Section::MIRRORED) + if self.metric.is_some() { 0 } else { Section::HARD }
    }

    /// [`Section::up`] and [`Section::edge`], for points with this [`mitre`] and this true half width.
    #[inline(always)]
    pub fn outline<S: Simd>(&self, mitre: V2<S>, half: F<S>) -> (V2<S>, F<S>) {
        let Some(metric) = self.metric else { return (mitre.times(half), F::splat(half.simd(), 1.0)) };
        let (pixel, per_pixel) = metric.pixel_across_lanes(mitre.perp());
        let width = (half + half) * per_pixel;
        // A hairline is drawn one pixel wide, and fainter.
        (mitre.times(half.max(pixel * 0.5) + pixel * 0.5), width + width.min(1.0))
    }
}

/// [`Section::up`] for a half width of 1, between segments with these directions, and which points are sharp corners.
/// Those are square to the arriving segment.
#[inline(always)]
pub fn mitre<S: Simd>(arriving: V2<S>, leaving: V2<S>) -> (V2<S>, Mask<S>) {
    let cosine = arriving.dot(leaving);
    let are_corners = cosine.le(SHARP);
    (arriving.or(are_corners, (arriving + leaving).times(1.0 / (1.0 + cosine))).perp(), are_corners)
}

/// The depth's part of [`Section::depth_and_flags`], and the flag of sharp corners.
#[inline(always)]
pub fn pack_depth<S: Simd>(depth: F<S>, are_corners: Mask<S>) -> Bits<S> {
    (depth.to_bits() & !Section::FLAGS) | are_corners.flag(Section::CORNER)
}
