use glam::{BVec2, Vec2};

use crate::{Corners, Rect, Sides};

pub(crate) fn finite_length(length: f32) -> f32 {
    if length > 0.0 { length.min(UNBOUNDED) } else { 0.0 }
}

/// Half the size of a box that stands for an unbounded one: beyond any screen, and still safe in `f32`.
pub(crate) const UNBOUNDED: f32 = 1e7;

/// A box with rounded corners. A radius counts up to half of the shorter side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoundedRect {
    /// The box.
    pub rect: Rect,
    /// Its corners.
    pub radius: Corners,
}

impl RoundedRect {
    /// A box and its corners.
    pub fn new(rect: Rect, radius: impl Into<Corners>) -> Self {
        Self { rect, radius: radius.into() }
    }
}

impl From<Rect> for RoundedRect {
    fn from(rect: Rect) -> Self {
        Self { rect, radius: Corners::ZERO }
    }
}

/// A box that cuts what is drawn in it. It follows the painter's transform, so it can be rotated, skewed and mirrored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clip {
    shape: RoundedRect,
    softness: Sides,
    axes: BVec2,
}

impl Clip {
    /// Cuts at the edges of a [`Rect`] or a [`RoundedRect`].
    pub fn new(shape: impl Into<RoundedRect>) -> Self {
        Self { shape: shape.into(), softness: Sides::ZERO, axes: BVec2::TRUE }
    }

    /// Rounds the corners.
    pub fn with_radius(mut self, radius: impl Into<Corners>) -> Self {
        self.shape.radius = radius.into();
        self
    }

    /// Fades what is drawn over this distance inside each edge; 0 is a hard edge. Near two edges, the lower value counts.
    pub fn with_softness(self, softness: impl Into<Sides>) -> Self {
        Self { softness: softness.into().map(finite_length), ..self }
    }

    /// Moves the edges inward, or outward for negative lengths.
    pub fn with_padding(mut self, padding: impl Into<Sides>) -> Self {
        self.shape.rect = self.shape.rect.inset(padding);
        self
    }

    /// Cuts only on the left and right.
    pub fn only_x(self) -> Self {
        Self { axes: BVec2::new(true, false), ..self }
    }

    /// Cuts only at the top and bottom.
    pub fn only_y(self) -> Self {
        Self { axes: BVec2::new(false, true), ..self }
    }

    /// The padded box and its corners, whichever axes are cut.
    pub fn shape(&self) -> RoundedRect {
        self.shape
    }

    /// The padded box, with an axis that is not cut made as good as endless.
    pub fn rect(&self) -> Rect {
        let (endless, rect) = (Vec2::splat(UNBOUNDED), self.shape.rect);
        if rect.min.is_nan() || rect.max.is_nan() {
            return Rect::NOTHING;
        }
        Rect::new(
            Vec2::select(self.axes, rect.min.max(-endless), -endless),
            Vec2::select(self.axes, rect.max.min(endless), endless),
        )
    }

    pub(crate) fn radius(&self) -> Corners {
        let most = if self.axes.all() { self.rect().size().min_element() / 2.0 } else { 0.0 };
        self.shape.radius.map(|radius| finite_length(radius.min(most)))
    }

    pub(crate) fn softness(&self) -> Sides {
        let on_cut_axes = |lengths| Vec2::select(self.axes, lengths, Vec2::ZERO);
        Sides::from_corners(on_cut_axes(self.softness.top_left()), on_cut_axes(self.softness.bottom_right()))
    }
}

impl From<Rect> for Clip {
    fn from(rect: Rect) -> Self {
        Self::new(rect)
    }
}

impl From<RoundedRect> for Clip {
    fn from(shape: RoundedRect) -> Self {
        Self::new(shape)
    }
}
