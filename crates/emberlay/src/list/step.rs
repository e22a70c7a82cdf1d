//! Layers that are worked out from other layers: the steps of filters.

use std::{f32::consts::TAU, ops::Range};

use glam::{Affine2, IVec2, Mat3, UVec2, Vec2, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::{DrawList, DrawShader, Field, LUMA, Lookup, MIN_DIVISOR, PixelOps};
use crate::{ColorSpace, look::Mix};

/// How each pixel of a layer comes from earlier layers of the same kind. The layer's top left is at (0, 0).
///
/// [`DrawList::step_at`] is the definition.
#[derive(Clone, Debug)]
pub struct Step {
    /// What the kernel reads.
    pub input: StepInput,
    /// Gives the pixel its first colour.
    pub kernel: Kernel,
    /// Then change that colour. A kernel's fields lie over the same box.
    pub ops: PixelOps,
    /// A picture that the result is then joined with, which is read by [`Taps::LINEAR`].
    pub base: Option<(StepInput, Join)>,
}

/// A layer as a step reads it.
#[derive(Clone, Copy, Debug)]
pub struct StepInput {
    /// The layer's index.
    pub layer: u32,
    /// From the step's pixels to the layer's texels. It only scales and moves.
    pub texel_from_pixel: Affine2,
    /// What lies beyond the layer.
    pub beyond: Beyond,
}

/// What a step reads beyond a layer's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Beyond {
    /// Transparent black.
    Nothing,
    /// The nearest texel.
    Edge,
}

/// How a step's result is joined with its base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Join {
    /// The base lies over the result.
    Under,
    /// The result lies over the base.
    Over,
    /// The result is a colour that is laid on the base, in sRGB.
    Onto(Mix),
}

/// The weights of the texels around a position, along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Taps {
    /// The mean over a width of this many texels: 1, or an even number whose ends then lie between texels.
    Box(u32),
    /// A Gaussian of this deviation in texels.
    Gaussian(f32),
}

impl Taps {
    /// Linear interpolation.
    pub const LINEAR: Self = Self::Box(1);
    /// How many deviations a Gaussian reaches. The rest would add a third of an 8-bit level.
    pub const DEVIATIONS: f32 = 3.0;

    /// How many pairs of texels have a weight.
    pub fn pairs(self) -> u32 {
        match self {
            Self::Box(width) => width.div_ceil(2),
            Self::Gaussian(deviation) => (Self::DEVIATIONS * deviation).ceil() as u32,
        }
    }

    /// The texels that have a weight.
    pub fn span(self, position: f32) -> Range<i32> {
        let after = (position + 0.5).floor() as i32;
        after - self.pairs() as i32..after + self.pairs() as i32
    }

    /// The weight of a texel of the span. The weights are then divided by their sum.
    pub fn weight(self, position: f32, texel: i32) -> f32 {
        let distance = (texel as f32 + 0.5 - position).abs();
        match self {
            Self::Box(1) => 1.0 - distance,
            Self::Box(_) => 1.0,
            Self::Gaussian(deviation) => (-0.5 * (distance / deviation).powi(2)).exp(),
        }
    }
}

/// How a step reads its input. Lengths are in the step's pixels, and each reading is bilinear.
#[derive(Clone, Debug)]
pub enum Kernel {
    /// A weighted mean of texels, by these taps across and down: a copy, a smaller picture or half of a blur. At most
    /// one of them is a Gaussian.
    Resample([Taps; 2]),
    /// White with the greatest or least alpha on some rings.
    Spread(Spread),
    /// The mean of four readings in the square that the pixel lies in.
    Pixelate {
        /// A corner of one square.
        origin: Vec2,
        /// The squares' size.
        size: Vec2,
    },
    /// Red from this far before the pixel, blue from as far after it, and the mean of the three alphas.
    Split(Vec2),
    /// The pixel times the Sobel gradient.
    Edges {
        /// The distance to the neighbours.
        width: Vec2,
        /// Whether the gradient is that of alpha alone, and not of luminance.
        by_alpha: bool,
    },
    /// A reading that is moved by up to `amount`, by the red of an image at two places.
    Haze {
        /// The noise.
        noise: Lookup,
        /// The farthest move, across and down.
        amount: Vec2,
    },
    /// A reading that is moved back by `slide` times the square of a field, which is clamped to 0..1.
    Slide {
        /// How far along the slide is.
        field: Field,
        /// The farthest move.
        slide: Vec2,
    },
    /// The mean over the pixel's footprint, through this matrix from homogeneous pixels to texels.
    Project(Mat3),
    /// A WGSL function. A renderer that cannot run it copies the input.
    Custom {
        /// The function and its inputs.
        shader: DrawShader,
        /// The size of the box in the node's units.
        size: Vec2,
    },
}

impl Kernel {
    /// The input as it is.
    pub const COPY: Self = Self::Resample([Taps::LINEAR; 2]);
    /// Where [`Kernel::Haze`] reads the move down, in shares of the box from where it reads the move across.
    pub const HAZE_SECOND: Vec2 = Vec2::new(0.37, 0.61);
    /// The most readings along each side of a footprint of [`Kernel::Project`].
    pub const MAX_FOOTPRINT: f32 = 6.0;
    /// A footprint takes another reading once it is this much more than a whole number of texels long.
    pub const FOOTPRINT_SLACK: f32 = 0.05;

    /// About how many copied pixels one of the kernel's takes as long as.
    pub(crate) fn work(&self) -> u64 {
        /// A spread reads alpha alone, and a whole row at once.
        const READINGS_PER_COPY: u64 = 16;
        match self {
            Self::Spread(spread) => 1 + spread.offsets().count() as u64 / READINGS_PER_COPY,
            Self::Project(_) | Self::Edges { .. } | Self::Pixelate { .. } => 8,
            Self::Split(_) | Self::Haze { .. } | Self::Slide { .. } | Self::Custom { .. } => 4,
            Self::Resample(_) => 1,
        }
    }
}

/// Rings of readings that fill an ellipse. Ring `n` has `6 n` of them, but for the outermost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    /// Half the ellipse's size.
    pub radius: Vec2,
    /// How many rings there are, at even distances; at least 1.
    pub rings: u32,
    /// How many readings the outermost ring has; an even number.
    pub rim: u32,
    /// Whether the least alpha counts, so that the shape shrinks.
    pub inward: bool,
}

impl Spread {
    /// Where the readings lie, from the pixel.
    pub fn offsets(self) -> impl Iterator<Item = Vec2> {
        let ring = move |ring: u32| {
            let count = if ring == self.rings { self.rim } else { 6 * ring };
            let radius = self.radius * ring as f32 / self.rings as f32;
            (0..count).map(move |index| radius * Vec2::from_angle(TAU * index as f32 / count as f32))
        };
        std::iter::once(Vec2::ZERO).chain((1..=self.rings).flat_map(ring))
    }
}

impl StepInput {
    /// This many texels lie beyond any layer, and well within an `i32`.
    pub(crate) const FAR: f32 = 1e6;

    /// The texel that stands at a position, in a layer of this size.
    #[inline]
    pub fn texel(&self, at: IVec2, size: UVec2) -> Option<UVec2> {
        let inside = at.clamp(IVec2::ZERO, size.as_ivec2() - 1);
        (inside == at || self.beyond == Beyond::Edge).then(|| inside.as_uvec2())
    }

    /// The weighted mean around one of the step's pixels. `texel` gives the value at any position.
    pub fn resample(&self, pixel: Vec2, [across, down]: [Taps; 2], texel: impl Fn(IVec2) -> Vec4) -> Vec4 {
        let position = self.texel_from_pixel.transform_point2(pixel);
        let mut sum = Vec4::ZERO;
        let mut total = 0.0;
        for y in down.span(position.y) {
            for x in across.span(position.x) {
                let weight = across.weight(position.x, x) * down.weight(position.y, y);
                sum += texel(IVec2::new(x, y)) * weight;
                total += weight;
            }
        }
        sum / total
    }

    /// [`resample`](Self::resample) by [`Taps::LINEAR`], for a pixel that may be anywhere.
    #[inline]
    pub fn bilinear(&self, pixel: Vec2, texel: impl Fn(IVec2) -> Vec4) -> Vec4 {
        let far = Vec2::splat(Self::FAR);
        let position = (self.texel_from_pixel.transform_point2(pixel) - 0.5).min(far).max(-far);
        let corner = position.floor();
        let share = position - corner;
        let read = |x, y| texel(corner.as_ivec2() + IVec2::new(x, y));
        read(0, 0).lerp(read(1, 0), share.x).lerp(read(0, 1).lerp(read(1, 1), share.x), share.y)
    }
}

impl DrawList {
    /// The steps that layers name by index.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The premultiplied colour, in `space`, that a step gives at a pixel's centre. `texel` reads an input at any position.
    pub fn step_at(
        &self,
        step: &Step,
        pixel: Vec2,
        space: ColorSpace,
        texel: impl Fn(&StepInput, IVec2) -> Vec4,
    ) -> Vec4 {
        let color = self.kernel_at(step, pixel, space, |at| texel(&step.input, at));
        let base = step.base.map_or(Vec4::ZERO, |(base, _)| base.bilinear(pixel, |at| texel(&base, at)));
        self.finish_step(step, pixel, space, color, base)
    }

    /// The first part of [`step_at`](Self::step_at): what the kernel gives.
    #[inline]
    pub fn kernel_at(&self, step: &Step, pixel: Vec2, space: ColorSpace, texel: impl Fn(IVec2) -> Vec4) -> Vec4 {
        let read = |pixel: Vec2| step.input.bilinear(pixel, &texel);
        let share = step.ops.share_from_pixel.transform_point2(pixel);
        match step.kernel {
            Kernel::Resample(taps) => step.input.resample(pixel, taps, &texel),
            Kernel::Spread(spread) => {
                let alphas = spread.offsets().map(|offset| read(pixel + offset).w);
                Vec4::splat(if spread.inward { alphas.fold(1.0, f32::min) } else { alphas.fold(0.0, f32::max) })
            }
            Kernel::Pixelate { origin, size } => {
                let corner = ((pixel - origin) / size).floor() * size + origin;
                let places = [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]].map(Vec2::from);
                places.map(|place| read(corner + place * size)).iter().sum::<Vec4>() / 4.0
            }
            Kernel::Split(offset) => {
                let [red, green, blue] = [-offset, Vec2::ZERO, offset].map(|offset| read(pixel + offset));
                Vec4::new(red.x, green.y, blue.z, (red.w + green.w + blue.w) / 3.0)
            }
            Kernel::Edges { width, by_alpha } => {
                let level = |x: f32, y: f32| {
                    let color = read(pixel + width * Vec2::new(x, y));
                    if by_alpha { color.w } else { space.encode(color.xyz().dot(LUMA)) }
                };
                let rising = level(1.0, 1.0) - level(-1.0, -1.0);
                let falling = level(1.0, -1.0) - level(-1.0, 1.0);
                let across = rising + falling + 2.0 * (level(1.0, 0.0) - level(-1.0, 0.0));
                let down = rising - falling + 2.0 * (level(0.0, 1.0) - level(0.0, -1.0));
                read(pixel) * across.hypot(down).min(1.0)
            }
            Kernel::Haze { ref noise, amount } => {
                let noise = [share, share + Kernel::HAZE_SECOND].map(|share| self.look_up(noise, share).x);
                read(pixel + amount * (2.0 * Vec2::from(noise) - 1.0))
            }
            Kernel::Slide { ref field, slide } => {
                let along = self.field_at(field, share, space.to_srgb(read(pixel))).clamp(0.0, 1.0);
                read(pixel - slide * along * along)
            }
            Kernel::Project(matrix) => project(matrix, pixel, read),
            Kernel::Custom { .. } => read(pixel),
        }
    }

    /// The rest of [`step_at`](Self::step_at), given what the kernel gave and what the base has.
    #[inline]
    pub fn finish_step(&self, step: &Step, pixel: Vec2, space: ColorSpace, color: Vec4, base: Vec4) -> Vec4 {
        let changed = || self.apply_ops(&step.ops, space.to_srgb(color), pixel);
        let result = || if step.ops.ops.is_empty() { color } else { space.from_srgb(changed()) };
        match step.base.map(|(_, join)| join) {
            None => result(),
            Some(Join::Under) => base + result() * (1.0 - base.w),
            Some(Join::Over) => {
                let result = result();
                result + base * (1.0 - result.w)
            }
            Some(Join::Onto(mix)) => {
                let ink = changed();
                let straight = (ink.xyz() / ink.w.max(MIN_DIVISOR)).extend(ink.w);
                space.from_srgb(mix.apply(space.to_srgb(base), straight))
            }
        }
    }
}

fn project(matrix: Mat3, pixel: Vec2, read: impl Fn(Vec2) -> Vec4) -> Vec4 {
    let point = matrix * pixel.extend(1.0);
    if point.z <= MIN_DIVISOR {
        return Vec4::ZERO;
    }
    let center = point.xy() / point.z;
    // A bilinear reading is a texel wide itself, so the readings cover only the rest of each side.
    let [(across, columns), (down, rows)] = [matrix.x_axis, matrix.y_axis].map(|axis| {
        let side = (axis.xy() - center * axis.z) / point.z;
        let length = side.length().max(1.0);
        let count = (length - Kernel::FOOTPRINT_SLACK).ceil().min(Kernel::MAX_FOOTPRINT);
        (side * (1.0 - 1.0 / length) / (count - 1.0).max(1.0), count)
    });
    let first = center - (across * (columns - 1.0) + down * (rows - 1.0)) / 2.0;
    let mut sum = Vec4::ZERO;
    for row in 0..rows as u32 {
        for column in 0..columns as u32 {
            sum += read(first + across * column as f32 + down * row as f32);
        }
    }
    sum / (columns * rows)
}
