//! A node that is turned in depth.

use glam::{Affine2, Mat3, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::limited;
use crate::{Rect, describe::Describe};

/// Which side of a tilted node a part of it is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
pub enum Face {
    /// The part shows from both sides, mirrored from behind.
    #[default]
    Both,
    /// The part shows only from the front.
    Front,
    /// The part shows only from behind, and reads the right way round there.
    Back,
}

/// The tilt of a [`Look`](super::Look).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tilt {
    /// Degrees about the x and the y axis.
    pub angles: Vec2,
    /// The distance of the eye.
    pub perspective: f32,
    /// Whether the node is hidden while its back is seen.
    pub hide_back: bool,
    /// The point that the node turns about, in shares of its box.
    pub origin: Vec2,
}

impl Default for Tilt {
    fn default() -> Self {
        Self { angles: Vec2::ZERO, perspective: Self::DEFAULT_PERSPECTIVE, hide_back: false, origin: Vec2::splat(0.5) }
    }
}

impl Tilt {
    /// Suits a card or a dialog.
    pub const DEFAULT_PERSPECTIVE: f32 = 800.0;
    /// The nearest eye.
    pub const MIN_PERSPECTIVE: f32 = 1.0;
    /// The farthest eye, which is as good as no perspective.
    pub const MAX_PERSPECTIVE: f32 = 1e6;
    /// A point that is nearer to the eye than this share of the perspective counts as behind it.
    pub(crate) const NEAR: f32 = 1e-3;

    /// Whether the node faces the eye squarely, as it does with no tilt.
    pub fn is_flat(&self) -> bool {
        !self.angles.is_finite() || self.angles % 360.0 == Vec2::ZERO
    }

    /// Whether the node's back is seen.
    pub fn shows_back(&self) -> bool {
        !self.is_flat() && self.cosines().element_product() < 0.0
    }

    /// Mirrors a [`Face::Back`] about the node's centre, along the axis that leaves it upright.
    pub fn back_mirror(&self, center: Vec2) -> Affine2 {
        let factors = if self.cosines().y < 0.0 { Vec2::new(-1.0, 1.0) } else { Vec2::new(1.0, -1.0) };
        Affine2::from_scale_angle_translation(factors, 0.0, center - center * factors)
    }

    fn cosines(&self) -> Vec2 {
        self.angles.map(|angle| angle.to_radians().cos())
    }

    /// The [`origin`](Self::origin) of a node with this box.
    pub fn pivot(&self, node: Rect) -> Vec2 {
        Some(node.min + self.origin * node.size()).filter(|pivot| pivot.is_finite()).unwrap_or(node.center())
    }

    /// From a point of the node to where it is seen, in homogeneous coordinates.
    pub fn seen_from_node(&self, pivot: Vec2) -> Mat3 {
        if self.is_flat() {
            return Mat3::IDENTITY;
        }
        let cos = self.cosines();
        let sin = self.angles.map(|angle| angle.to_radians().sin());
        let distance = match self.perspective {
            given if given > 0.0 => limited(given, Self::MIN_PERSPECTIVE, Self::MAX_PERSPECTIVE),
            _ => Self::MAX_PERSPECTIVE,
        };
        let across = Vec3::new(cos.y, sin.x * sin.y, cos.x * sin.y / distance);
        let down = Vec3::new(0.0, cos.x, -sin.x / distance);
        Mat3::from_translation(pivot) * Mat3::from_cols(across, down, Vec3::Z) * Mat3::from_translation(-pivot)
    }

    /// The point of the node that is seen at a point, if any is. Both are in the node's units.
    pub fn point_seen_at(&self, pivot: Vec2, seen: Vec2) -> Option<Vec2> {
        let point = self.seen_from_node(pivot).inverse() * seen.extend(1.0);
        let is_shown = !(self.hide_back && self.shows_back());
        Some(point.xy() / point.z).filter(|found| is_shown && point.z > 0.0 && found.is_finite())
    }

    /// Where a part of the node is seen.
    pub fn bounds(&self, pivot: Vec2, part: Rect) -> Rect {
        if self.is_flat() { part } else { projected(part, self.seen_from_node(pivot)) }
    }
}

/// The bounds of a rectangle's image, which has none if it reaches the eye.
pub(crate) fn projected(rect: Rect, projection: Mat3) -> Rect {
    if rect.is_empty() {
        return Rect::NOTHING;
    }
    let corners = rect.corners().map(|corner| projection * corner.extend(1.0));
    if corners.iter().all(|corner| corner.is_finite() && corner.z > Tilt::NEAR) {
        Rect::from_points(corners.map(|corner| corner.xy() / corner.z))
    } else {
        Rect::EVERYTHING
    }
}
