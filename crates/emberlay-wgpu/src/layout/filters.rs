//! The part of the layout that filters use: `wgsl/ops.wgsl` and `wgsl/step.wgsl` read it.

use emberlay::list::{self, Kernel, LUMA};
use glam::{Mat2, UVec2, Vec2, Vec3, Vec4};

use super::{Address, wgsl};

wgsl::constants! {
    // The numbers in the formulas of `emberlay::list`.
    LUMA_RED: f32 = LUMA.x;
    LUMA_GREEN: f32 = LUMA.y;
    LUMA_BLUE: f32 = LUMA.z;
    RECOLOR_SHADING: f32 = list::Recolor::SHADING;
    MAX_FOOTPRINT: f32 = Kernel::MAX_FOOTPRINT;
    FOOTPRINT_SLACK: f32 = Kernel::FOOTPRINT_SLACK;

    // The kinds of `Op`, with what its `data` leads to.
    /// A [`ColorMatrix`]. The number is the offset.
    OP_MATRIX: u32 = 0;
    /// Nothing. The number is the steps.
    OP_POSTERIZE: u32 = 1;
    /// Four factors.
    OP_SCALE: u32 = 2;
    /// A [`Silhouette`].
    OP_SILHOUETTE: u32 = 3;
    /// A [`Ramp`].
    OP_RAMP: u32 = 4;
    /// An [`ImageInk`].
    OP_IMAGE: u32 = 5;
    /// Four colours.
    OP_CORNERS: u32 = 6;
    /// The colour, and the factors of the grey. The number is the key.
    OP_RECOLOR: u32 = 7;

    MIX_REPLACE: u32 = 0;
    MIX_MULTIPLY: u32 = 1;
    MIX_ADD: u32 = 2;
    MIX_SUBTRACT: u32 = 3;
    MIX_BRIGHTEN: u32 = 4;
    MIX_COLORIZE: u32 = 5;
    MIX_MASK: u32 = 6;

    FIELD_FLAT: u32 = 0;
    FIELD_RADIAL: u32 = 1;
    FIELD_CONIC: u32 = 2;
    FIELD_LUMINANCE: u32 = 3;
    FIELD_RED: u32 = 4;
    FIELD_ALPHA: u32 = 5;

    // The kernels of a `Step`, with its `numbers` and its `data`.
    /// The taps, as `el_resample` takes them.
    KERNEL_RESAMPLE: u32 = 0;
    /// The radius, the rings and the rim; 1 if it is inward.
    KERNEL_SPREAD: u32 = 1;
    /// The origin and the size.
    KERNEL_PIXELATE: u32 = 2;
    /// The offset.
    KERNEL_SPLIT: u32 = 3;
    /// The width; 1 if it goes by alpha.
    KERNEL_EDGES: u32 = 4;
    /// The amount and the place of the second reading; an [`ImageLink`](super::ImageLink).
    KERNEL_HAZE: u32 = 5;
    /// The slide; a [`Field`].
    KERNEL_SLIDE: u32 = 6;
    /// None; three columns.
    KERNEL_PROJECT: u32 = 7;
    /// The box's size; the [`ShaderInputs`](super::ShaderInputs).
    KERNEL_CUSTOM: u32 = 8;
    /// The colour of the background under a backdrop.
    KERNEL_FILL: u32 = 9;

    JOIN_UNDER: u32 = 0;
    JOIN_OVER: u32 = 1;
    JOIN_ONTO: u32 = 2;
}

wgsl::structs! {
    /// A run of [`Op`]s.
    Ops {
        share_from_pixel: Mat2,
        translation: Vec2,
        first: Address,
        count: u32,
    }

    Op {
        kind: u32,
        mixing: u32,
        data: Address,
        number: f32,
    }

    /// By columns.
    ColorMatrix {
        red: Vec4,
        green: Vec4,
        blue: Vec4,
    }

    Silhouette {
        /// Premultiplied.
        color: Vec4,
        scale: f32,
        bias: f32,
        padding: UVec2,
    }

    Ramp {
        field: Address,
        stops: Address,
        stop_count: u32,
    }

    Stop {
        color: Vec4,
        at: f32,
        keep: f32,
        padding: UVec2,
    }

    ImageInk {
        color: Vec4,
        /// An [`ImageLink`](super::ImageLink).
        lookup: Address,
        padding: glam::UVec3,
    }

    Field {
        plane: Vec3,
        weight: f32,
        placing: Mat2,
        translation: Vec2,
        shape: u32,
        /// [`REPEATS`](super::REPEATS), [`MIRRORS`](super::MIRRORS) or 0.
        wrap: u32,
        ends: Vec2,
        /// An [`ImageLink`](super::ImageLink).
        lookup: Address,
        padding: u32,
    }

    /// Two [`StepInput`]s follow: the input and the base.
    Step {
        /// Left, top, right and bottom in the sheet.
        place: Vec4,
        numbers: Vec4,
        /// Of the layer.
        size: Vec2,
        kernel: u32,
        data: Address,
        /// The [`Ops`].
        ops: Address,
        /// [`NONE`](super::NONE) with no base.
        join: u32,
        mixing: u32,
        padding: u32,
    }

    /// Each transform is a scale and then an offset.
    StepInput {
        texel_from_pixel: Vec4,
        uv_from_texel: Vec4,
        /// In texels.
        size: Vec2,
        /// 1 if nothing lies beyond the edge, and 0 if the edge goes on.
        fading: f32,
        padding: u32,
    }
}
