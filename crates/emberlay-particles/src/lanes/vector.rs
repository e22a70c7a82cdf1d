//! Points, axes, colours and boxes, one in each lane.

use std::ops::{Add, Div, Mul, Sub};

use glam::{Affine3A, Mat3A, Vec2, Vec3A};

use super::{Bits, F, Mask, Operand, Simd};
use crate::Rect;

/// About the shortest length whose square an `f32` still holds.
const MIN_LENGTH: f32 = 1e-18;

#[derive(Clone, Copy)]
pub struct V3<S: Simd> {
    pub x: F<S>,
    pub y: F<S>,
    pub z: F<S>,
}

macro_rules! by_axis {
    ($($trait:ident $method:ident),+) => {$(
        impl<S: Simd> $trait for V3<S> {
            type Output = Self;

            #[cfg_attr(not(unoptimized), inline(always))]
            fn $method(self, other: Self) -> Self {
                Self::new(self.x.$method(other.x), self.y.$method(other.y), self.z.$method(other.z))
            }
        }
    )+};
}

by_axis!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd> V3<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(x: F<S>, y: F<S>, z: F<S>) -> Self {
        Self { x, y, z }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn all(value: F<S>) -> Self {
        Self::new(value, value, value)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn splat(simd: S, vector: Vec3A) -> Self {
        Self::new(F::splat(simd, vector.x), F::splat(simd, vector.y), F::splat(simd, vector.z))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn times(self, factor: impl Operand<S>) -> Self {
        self * Self::all(factor.lanes(self.x.simd()))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn dot(self, other: Self) -> F<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// Turned by the unit quaternion with these parts.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn rotated(self, axis: Self, real: F<S>) -> Self {
        self + axis.cross(axis.cross(self) + self.times(real)).times(2.0)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn length(self) -> F<S> {
        self.dot(self).sqrt()
    }

    /// Of length 1, or zero if it is zero.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn normalized(self) -> Self {
        self.times(1.0 / self.length().max(MIN_LENGTH))
    }

    /// Of length 1, or `fallback` if it has no direction.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn normalized_or(self, fallback: Vec3A) -> Self {
        /// The direction of anything shorter is only rounding.
        const MIN_LENGTH_SQUARED: f32 = 1e-20;
        self.normalized().or(self.dot(self).gt(MIN_LENGTH_SQUARED), Self::splat(self.x.simd(), fallback))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// -1 or 1 along each axis.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn signs(self) -> Self {
        let one = F::splat(self.x.simd(), 1.0);
        Self::new(one.with_sign_of(self.x), one.with_sign_of(self.y), one.with_sign_of(self.z))
    }

    /// Projected onto the screen.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn flat(self) -> Self {
        Self::new(self.x, self.y, F::splat(self.x.simd(), 0.0))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn lerp(self, other: Self, share: impl Operand<S>) -> Self {
        self + (other - self).times(share)
    }

    /// Itself where `kept`, and `other` elsewhere.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn or(self, kept: Mask<S>, other: Self) -> Self {
        Self::new(kept.select(self.x, other.x), kept.select(self.y, other.y), kept.select(self.z, other.z))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn transform_vector(self, matrix: &Mat3A) -> Self {
        Axes::splat(self.x.simd(), matrix).apply(self)
    }

    /// With `None` for the identity, which then costs nothing.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn transform_if(self, matrix: Option<&Mat3A>) -> Self {
        match matrix {
            Some(matrix) => self.transform_vector(matrix),
            None => self,
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn transform_point(self, transform: &Affine3A) -> Self {
        self.transform_vector(&transform.matrix3) + Self::splat(self.x.simd(), transform.translation)
    }
}

/// A point or a direction on the screen.
#[derive(Clone, Copy)]
pub struct V2<S: Simd> {
    pub x: F<S>,
    pub y: F<S>,
}

impl<S: Simd> Add for V2<S> {
    type Output = Self;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<S: Simd> Sub for V2<S> {
    type Output = Self;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<S: Simd> V2<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(x: F<S>, y: F<S>) -> Self {
        Self { x, y }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn times(self, factor: impl Operand<S>) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn dot(self, other: Self) -> F<S> {
        self.x * other.x + self.y * other.y
    }

    /// Turned by a quarter, from x toward y.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Of length 1, or zero if it is zero.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn normalized(self) -> Self {
        self.times(1.0 / self.dot(self).sqrt().max(MIN_LENGTH))
    }

    /// Itself where `kept`, and `other` elsewhere.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn or(self, kept: Mask<S>, other: Self) -> Self {
        Self::new(kept.select(self.x, other.x), kept.select(self.y, other.y))
    }
}

/// The columns of a matrix.
#[derive(Clone, Copy)]
pub struct Axes<S: Simd> {
    pub x: V3<S>,
    pub y: V3<S>,
    pub z: V3<S>,
}

impl<S: Simd> Axes<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn splat(simd: S, matrix: &Mat3A) -> Self {
        Self { x: V3::splat(simd, matrix.x_axis), y: V3::splat(simd, matrix.y_axis), z: V3::splat(simd, matrix.z_axis) }
    }

    /// With z along `forward`, which has length 1, and y as near to straight up as that allows.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn looking(forward: V3<S>) -> Self {
        let x = V3::splat(forward.x.simd(), Vec3A::Y).cross(forward).normalized_or(Vec3A::X);
        Self { x, y: forward.cross(x), z: forward }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn apply(self, vector: V3<S>) -> V3<S> {
        self.x.times(vector.x) + self.y.times(vector.y) + self.z.times(vector.z)
    }

    /// Turns them about their own z, by degrees from x toward y.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn rolled(self, degrees: F<S>) -> Self {
        let (sin, cos) = degrees.sin_cos_to_draw();
        Self { x: self.x.times(cos) + self.y.times(sin), y: self.y.times(cos) - self.x.times(sin), z: self.z }
    }

    /// Turns them about their own y, and then about their own x.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn tumbled(self, about_x: F<S>, about_y: F<S>) -> Self {
        let yawed = Self { x: self.z, y: self.x, z: self.y }.rolled(about_y);
        let pitched = Self { x: yawed.z, y: yawed.x, z: yawed.y }.rolled(about_x);
        Self { x: pitched.z, y: pitched.x, z: pitched.y }
    }

    /// Stretches each along the space's axes.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn stretched(self, scale: V3<S>) -> Self {
        Self { x: self.x * scale, y: self.y * scale, z: self.z * scale }
    }
}

/// Adding 2²³ to a channel leaves the rounded number in the lowest byte, with zeros in the two above it.
const BYTE_ROUNDER: f32 = 8_388_608.0;

/// Red, green, blue and alpha.
#[derive(Clone, Copy)]
pub struct Rgba<S: Simd>(pub [F<S>; 4]);

impl<S: Simd> Rgba<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn splat(simd: S, [r, g, b, a]: [f32; 4]) -> Self {
        Self([F::splat(simd, r), F::splat(simd, g), F::splat(simd, b), F::splat(simd, a)])
    }

    /// Four bytes, as channels from 0 to 255.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn unpack(bytes: Bits<S>) -> Self {
        let [r, g, b, a] = [bytes & 255, (bytes >> 8) & 255, (bytes >> 16) & 255, bytes >> 24];
        Self([r.to_float(), g.to_float(), b.to_float(), a.to_float()])
    }

    /// Channels, clamped to 0..255, as four bytes.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn pack(mut self) -> Bits<S> {
        for channel in &mut self.0 {
            *channel = channel.clamp(0.0, 255.0);
        }
        self.pack_unclamped()
    }

    /// The same for channels that stray from that range by less than 0.25.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn pack_unclamped(mut self) -> Bits<S> {
        for channel in &mut self.0 {
            *channel = *channel + BYTE_ROUNDER;
        }
        let [r, g, b, a] = self.0;
        (r.to_bits() & 255) | (g.to_bits() << 8) | (b.to_bits() << 16) | (a.to_bits() << 24)
    }

    /// Multiplies the alpha of four bytes by a factor from 0 to 1.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn fade(bytes: Bits<S>, factor: F<S>) -> Bits<S> {
        (bytes & 0x00ff_ffff) | (((bytes >> 24).to_float() * factor + BYTE_ROUNDER).to_bits() << 24)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn times(mut self, other: Self) -> Self {
        for (channel, other) in self.0.iter_mut().zip(other.0) {
            *channel = *channel * other;
        }
        self
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn lerp(mut self, other: Self, share: F<S>) -> Self {
        for (channel, other) in self.0.iter_mut().zip(other.0) {
            *channel = *channel + (other - *channel) * share;
        }
        self
    }
}

/// A growing box around what has been drawn.
#[derive(Clone, Copy)]
pub struct Extent<S: Simd> {
    min: [F<S>; 2],
    max: [F<S>; 2],
}

impl<S: Simd> Extent<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn nothing(simd: S) -> Self {
        Self { min: [F::splat(simd, f32::INFINITY); 2], max: [F::splat(simd, f32::NEG_INFINITY); 2] }
    }

    /// Takes in a box, in the lanes that count.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn include(&mut self, counts: Mask<S>, center: [F<S>; 2], reach: [F<S>; 2]) {
        for axis in 0..2 {
            self.min[axis] = counts.select((center[axis] - reach[axis]).min(self.min[axis]), self.min[axis]);
            self.max[axis] = counts.select((center[axis] + reach[axis]).max(self.max[axis]), self.max[axis]);
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn include_all(&mut self, center: [F<S>; 2], reach: [F<S>; 2]) {
        for axis in 0..2 {
            self.min[axis] = (center[axis] - reach[axis]).min(self.min[axis]);
            self.max[axis] = (center[axis] + reach[axis]).max(self.max[axis]);
        }
    }

    /// Takes in another, in the lanes that count.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn merge(&mut self, counts: Mask<S>, other: Self) {
        for axis in 0..2 {
            self.min[axis] = counts.select(other.min[axis].min(self.min[axis]), self.min[axis]);
            self.max[axis] = counts.select(other.max[axis].max(self.max[axis]), self.max[axis]);
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn to_rect(self) -> Rect {
        let Self { min, max } = self;
        Rect::new(Vec2::new(min[0].least(), min[1].least()), Vec2::new(max[0].greatest(), max[1].greatest()))
    }
}
