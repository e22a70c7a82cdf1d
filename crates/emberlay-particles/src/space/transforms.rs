//! Matrices from the angles and scales of descriptions.

use glam::{Affine3A, EulerRot, Mat3A, Vec3, Vec3A};

/// The least that a scale counts as along an axis: too flat to see, and still invertible in an `f32`.
pub const MIN_SCALE: f32 = 1e-5;

/// Degrees about z, then x, then y.
pub fn rotation(degrees: Vec3) -> Mat3A {
    Mat3A::from_euler(EulerRot::YXZ, degrees.y.to_radians(), degrees.x.to_radians(), degrees.z.to_radians())
}

/// A scale that can be undone: an axis that is flattened keeps a trace of its length.
pub fn scaling(scale: Vec3) -> Mat3A {
    Mat3A::from_diagonal(scale.abs().max(Vec3::splat(MIN_SCALE)).copysign(scale))
}

/// The inverse, or zero if there is none.
pub fn invert(transform: Affine3A) -> Affine3A {
    Some(transform.inverse()).filter(Affine3A::is_finite).unwrap_or(Affine3A::ZERO)
}

/// The same for a matrix.
pub fn invert_linear(matrix: Mat3A) -> Mat3A {
    invert(affine(matrix, Vec3::ZERO)).matrix3
}

pub fn affine(matrix3: Mat3A, translation: impl Into<Vec3A>) -> Affine3A {
    Affine3A { matrix3, translation: translation.into() }
}

/// A bound on the factor by which the matrix lengthens any vector.
pub fn max_scale_of(matrix: Mat3A) -> f32 {
    let squared = (matrix.transpose() * matrix).abs();
    (squared.x_axis + squared.y_axis + squared.z_axis).max_element().sqrt()
}
