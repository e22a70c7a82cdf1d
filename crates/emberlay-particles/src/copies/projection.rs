//! From a mesh's space to pixels, for one copy.

use glam::{Mat2, Mat3A, Vec2, Vec3, Vec3A};

use super::MeshCopy;

/// Pixels are counted from the anchor, so that a copy far from the origin keeps its precision.
#[derive(Debug)]
pub struct Projection {
    /// In the geometry's space: the eye's place on screen, or with no perspective the copy's.
    pub anchor: Vec2,
    /// The sign of the area, in pixels, of a face that is seen from its front.
    pub front_winding: f32,
    /// Both give pixels in x and y, and depth in z.
    axes: Mat3A,
    origin: Vec3A,
    eye_distance: Option<f32>,
}

impl Projection {
    #[inline]
    pub fn new(copy: &MeshCopy, eye: Option<Vec3>, pixels: Mat2) -> Self {
        let anchor = eye.unwrap_or(copy.origin).truncate();
        let in_pixels = |vector: Vec3| Vec3A::from((pixels * vector.truncate(), vector.z));
        let is_mirrored = (copy.x.cross(copy.y).dot(copy.z) < 0.0) != (pixels.determinant() < 0.0);
        Self {
            anchor,
            front_winding: if is_mirrored { -1.0 } else { 1.0 },
            axes: Mat3A::from_cols(in_pixels(copy.x), in_pixels(copy.y), in_pixels(copy.z)),
            origin: in_pixels(copy.origin - anchor.extend(0.0)),
            eye_distance: eye.map(|eye| -eye.z),
        }
    }

    /// A point's place in pixels, and its depth.
    #[inline]
    pub fn project(&self, point: Vec3) -> Vec3A {
        let place = self.axes * Vec3A::from(point) + self.origin;
        let Some(distance) = self.eye_distance else { return place };
        (place * (distance / (place.z + distance).max(distance / MeshCopy::MAX_ZOOM))).with_z(place.z)
    }
}
