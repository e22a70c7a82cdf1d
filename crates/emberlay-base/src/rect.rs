use glam::{Affine2, Vec2, Vec4, Vec4Swizzles};

use crate::Sides;

/// An axis-aligned rectangle. The default is [`Rect::NOTHING`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The corner with the smallest coordinates.
    pub min: Vec2,
    /// The corner with the greatest coordinates.
    pub max: Vec2,
}

impl Default for Rect {
    fn default() -> Self {
        Self::NOTHING
    }
}

impl Rect {
    /// Holds no point, and changes nothing in a union.
    pub const NOTHING: Self = Self::new(Vec2::INFINITY, Vec2::NEG_INFINITY);
    /// Holds every point, and changes nothing in an intersection.
    pub const EVERYTHING: Self = Self::new(Vec2::NEG_INFINITY, Vec2::INFINITY);
    /// From (0, 0) to (1, 1).
    pub const UNIT: Self = Self::new(Vec2::ZERO, Vec2::ONE);

    /// A rectangle from its two corners.
    #[inline]
    pub const fn new(min: Vec2, max: Vec2) -> Self {
        Self { min, max }
    }

    /// A rectangle from its smallest corner and its size.
    #[inline]
    pub const fn xywh(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self::new(Vec2::new(x, y), Vec2::new(x + width, y + height))
    }

    /// A rectangle from the origin to `size`.
    #[inline]
    pub const fn from_size(size: Vec2) -> Self {
        Self::new(Vec2::ZERO, size)
    }

    /// A rectangle around `center`.
    #[inline]
    pub fn from_center_size(center: Vec2, size: Vec2) -> Self {
        Self::new(center - size / 2.0, center + size / 2.0)
    }

    /// The smallest rectangle around the points.
    #[inline]
    pub fn from_points(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::NOTHING, |rect, point| rect.union(Self::new(point, point)))
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// The corners, clockwise from the top left when y points down.
    #[inline]
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }

    /// Whether it has no area. A rectangle with a NaN in it has none.
    #[inline]
    pub fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    /// Whether no coordinate is infinite or NaN.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    /// Whether the point lies inside or on an edge.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    /// Whether all of `other` lies inside.
    #[inline]
    pub fn contains_rect(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    /// Whether the two share some area.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        !self.intersect(other).is_empty()
    }

    /// The part that lies in both.
    #[inline]
    pub fn intersect(self, other: Self) -> Self {
        Self::new(self.min.max(other.min), self.max.min(other.max))
    }

    /// The smallest rectangle around both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Moves each edge outward, or inward for a negative margin.
    #[inline]
    pub fn expand(self, margin: Vec2) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// Moves each edge inward by its own length, or outward for a negative one.
    #[inline]
    pub fn inset(self, padding: impl Into<Sides>) -> Self {
        let padding = padding.into();
        Self::new(self.min + padding.top_left(), self.max - padding.bottom_right())
    }

    /// Moves each edge outward to a whole number.
    #[inline]
    pub fn round_out(self) -> Self {
        // As one vector, since rounding single numbers is a library call on plain x86-64.
        let floor = Vec4::from((self.min, -self.max)).floor();
        Self::new(floor.xy(), 0.0 - floor.zw())
    }

    /// The smallest rectangle around the transformed corners. An infinite rectangle gives [`Rect::EVERYTHING`].
    #[inline]
    pub fn transform(self, transform: Affine2) -> Self {
        if !self.min.cmple(self.max).all() {
            Self::NOTHING
        } else if self.is_finite() {
            let edges = Vec4::from((self.min, self.max));
            let along = |axis: usize| {
                let Affine2 { matrix2, translation } = transform;
                edges.xzzx() * matrix2.x_axis[axis] + edges.yyww() * matrix2.y_axis[axis] + translation[axis]
            };
            let (x, y) = (along(0), along(1));
            Self::new(Vec2::new(x.min_element(), y.min_element()), Vec2::new(x.max_element(), y.max_element()))
        } else {
            Self::EVERYTHING
        }
    }
}
