//! How lengths in a node turn into device pixels.

use glam::{Mat2, Vec2, Vec3};

use crate::lanes::{F, Simd, V2};

/// The part of a transform that a stroke depends on: it leaves out translation, rotation and mirroring.
#[derive(Clone, Copy, Debug)]
pub struct Metric {
    /// The squared device length of `(x, y)` is the dot product of this and `(x², xy, y²)`.
    form: Vec3,
    /// Device pixels in one unit of area.
    area: f32,
    /// Device pixels in one unit of length, in the direction that has the most.
    pub greatest_scale: f32,
    /// The size of a device pixel, if it is the same in every direction.
    even_pixel: Option<f32>,
    /// The size of a device pixel, in the direction in which it is greatest.
    pub greatest_pixel: f32,
}

/// Scales that differ by less than this share give the same picture.
const SAME: f32 = 1e-3;

impl Metric {
    pub const IDENTITY: Self = Self {
        form: Vec3::new(1.0, 0.0, 1.0),
        area: 1.0,
        greatest_scale: 1.0,
        even_pixel: Some(1.0),
        greatest_pixel: 1.0,
    };

    /// `None` when the transform flattens everything or is not finite.
    pub fn new(device_from_local: Mat2) -> Option<Self> {
        let x = device_from_local.x_axis;
        let y = device_from_local.y_axis;
        let form = Vec3::new(x.length_squared(), 2.0 * x.dot(y), y.length_squared());
        let area = device_from_local.determinant().abs();
        let spread = (form.x - form.z).hypot(form.y);
        let greatest_scale = ((form.x + form.z + spread) / 2.0).sqrt();
        let greatest_pixel = greatest_scale / area;
        let even_pixel = (spread <= SAME * form.x).then_some(greatest_pixel);
        greatest_pixel.is_normal().then_some(Self { form, area, greatest_scale, even_pixel, greatest_pixel })
    }

    /// Whether a circle stays a circle.
    #[inline]
    pub fn is_even(&self) -> bool {
        self.even_pixel.is_some()
    }

    /// Whether a stroke made for one also serves for the other.
    pub fn is_like(&self, other: &Self) -> bool {
        self.form.abs_diff_eq(other.form, SAME * self.form.x.min(self.form.z))
    }

    /// About the share by which two scales differ, in the direction in which they differ most.
    pub(crate) fn gap(&self, other: &Self) -> f32 {
        let least = self.form.min(other.form);
        let unit = Vec3::new(least.x, (least.x * least.z).sqrt(), least.z);
        ((self.form - other.form).abs() / unit).max_element() / 2.0
    }

    /// [`pixel_across`](Self::pixel_across) and one over it, for a direction of any length in each lane.
    #[inline(always)]
    pub(crate) fn pixel_across_lanes<S: Simd>(&self, direction: V2<S>) -> (F<S>, F<S>) {
        if let Some(pixel) = self.even_pixel {
            return (F::splat(direction.x.simd(), pixel), F::splat(direction.x.simd(), self.greatest_scale));
        }
        let V2 { x, y } = direction.normalized();
        let squared = x * x * self.form.x + x * y * self.form.y + y * y * self.form.z;
        let pixel = (squared.max(0.0).sqrt() / self.area).max(self.greatest_scale.recip());
        (pixel, 1.0 / pixel)
    }

    /// How far an edge that runs along the unit vector must be moved sideways to move by one device pixel.
    #[inline]
    pub fn pixel_across(&self, tangent: Vec2) -> f32 {
        self.even_pixel.unwrap_or_else(|| {
            let squares = Vec3::new(tangent.x * tangent.x, tangent.x * tangent.y, tangent.y * tangent.y);
            (self.form.dot(squares).max(0.0).sqrt() / self.area).max(self.greatest_scale.recip())
        })
    }
}
