//! Where the node that plays an effect is.

use std::f32::consts::SQRT_2;

use glam::{Affine2, Affine3A, Mat2, Mat3A, Vec2, Vec3, Vec3A};

use super::transforms::affine;
use crate::numeric::MIN_DIVISOR;

/// Where the node is in its world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub transform: Affine2,
    /// The node's scale along the world's axes.
    pub scale: Vec3A,
    /// What the transform does to directions, without that scale.
    pub rotation: Mat3A,
    pub inverse_rotation: Mat3A,
    /// -1 along each of the world's axes that `rotation` mirrors, and otherwise 1.
    pub mirror: Vec3A,
    /// Whether `rotation` changes nothing.
    pub is_upright: bool,
}

impl Pose {
    pub const IDENTITY: Self = Self {
        transform: Affine2::IDENTITY,
        scale: Vec3A::ONE,
        rotation: Mat3A::IDENTITY,
        inverse_rotation: Mat3A::IDENTITY,
        mirror: Vec3A::ONE,
        is_upright: true,
    };

    pub fn new(transform: Affine2) -> Self {
        /// Below this the axes are all but parallel, and directions are left as they are.
        const MIN_DETERMINANT: f32 = 1e-4;
        let x_axis = transform.matrix2.x_axis;
        let y_axis = transform.matrix2.y_axis;
        let scale = (x_axis * x_axis + y_axis * y_axis).map(f32::sqrt).max(Vec2::splat(MIN_DIVISOR));
        let rotation = Mat2::from_cols(x_axis / scale, y_axis / scale);
        let rotation = if rotation.determinant().abs() > MIN_DETERMINANT { rotation } else { Mat2::IDENTITY };
        Self {
            transform,
            scale: scale.extend((scale.x * scale.y).sqrt()).into(),
            rotation: Mat3A::from_mat2(rotation),
            inverse_rotation: Mat3A::from_mat2(rotation.inverse()),
            mirror: Self::mirror_of(rotation).extend(1.0).into(),
            is_upright: rotation == Mat2::IDENTITY,
        }
    }

    /// The same as [`new`](Self::new), but with no roots or divisions for a node that has only moved.
    #[inline]
    pub fn with_transform(&self, transform: Affine2) -> Self {
        if transform.matrix2 == self.transform.matrix2 { Self { transform, ..*self } } else { Self::new(transform) }
    }

    /// Any mirroring is one of x and a rotation. It counts as one of y only where that leaves less than an eighth of a circle.
    fn mirror_of(rotation: Mat2) -> Vec2 {
        let diagonal = Vec2::new(rotation.x_axis.x, rotation.y_axis.y);
        if rotation == Mat2::from_diagonal(diagonal) {
            diagonal.signum()
        } else if rotation.determinant() > 0.0 {
            Vec2::ONE
        } else if diagonal.x - diagonal.y > SQRT_2 {
            Vec2::new(1.0, -1.0)
        } else {
            Vec2::new(-1.0, 1.0)
        }
    }

    /// -1 if the pose makes a mirror image, and otherwise 1.
    pub fn handedness(&self) -> f32 {
        self.mirror.x * self.mirror.y
    }

    /// `rotation` without its mirroring.
    pub fn unmirrored_rotation(&self) -> Mat3A {
        Mat3A::from_diagonal(self.mirror.into()) * self.rotation
    }

    pub fn world_from_node(&self) -> Affine3A {
        let matrix = Mat3A::from_diagonal(Vec3::from(self.scale)) * self.rotation;
        affine(matrix, self.transform.translation.extend(0.0))
    }

    /// This share of the way to `other`.
    #[inline]
    pub fn toward(&self, other: &Self, share: f32) -> Self {
        let from = self.transform.to_cols_array();
        let to = other.transform.to_cols_array();
        self.with_transform(Affine2::from_cols_array(&std::array::from_fn(|i| from[i] + (to[i] - from[i]) * share)))
    }
}
