//! The steps of filters, and the backgrounds of backdrops. All those in a sheet that read the same textures are one call.

use emberlay::{
    Segment, Shader,
    list::{Beyond, Join, Kernel, Layer, LayerContent, PixelOps, Step, StepInput, Taps},
};
use glam::{Affine2, Vec2, Vec4, Vec4Swizzles};

use super::{Encoder, ops::mixing, sheets::Placed};
use crate::{
    Background, Target,
    frame::Call,
    gpu,
    layout::{CallUniform, NONE, VERTICES_PER_QUAD, filters as layout},
};

/// A step as the data texture holds it.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct StoredStep {
    own: layout::Step,
    input: layout::StepInput,
    base: layout::StepInput,
}

/// Steps that can be one call.
struct StepCall<'a> {
    input: Option<wgpu::TextureView>,
    base: Option<wgpu::TextureView>,
    shader: Option<&'a Shader>,
    only_resamples: bool,
    steps: Vec<StoredStep>,
}

impl StepCall<'_> {
    fn agrees_with(&self, other: &Self) -> bool {
        let state = |call: &Self| (call.shader.map(Shader::id), call.only_resamples);
        self.input == other.input && self.base == other.base && state(self) == state(other)
    }
}

fn stored_input(placed: &Placed, texel_from_pixel: Affine2, beyond: Beyond) -> layout::StepInput {
    let texture_size = gpu::size_of_texture(&placed.texture).as_vec2();
    let scale = Vec2::new(texel_from_pixel.matrix2.x_axis.x, texel_from_pixel.matrix2.y_axis.y);
    layout::StepInput {
        texel_from_pixel: (scale * placed.density, texel_from_pixel.translation * placed.density).into(),
        uv_from_texel: (texture_size.recip(), placed.region.origin.as_vec2() / texture_size).into(),
        size: placed.region.size.as_vec2(),
        fading: match beyond {
            Beyond::Nothing => 1.0,
            Beyond::Edge => 0.0,
        },
        padding: 0,
    }
}

/// As `el_resample` takes them, in a picture with this many texels for each of its layer's.
fn stored_taps(taps: [Taps; 2], density: Vec2) -> Vec4 {
    /// Below this, the weights of a pair could both round to 0.
    const MIN_DEVIATION: f32 = 0.25;
    let axis = usize::from(taps[0] == Taps::LINEAR || matches!(taps[1], Taps::Gaussian(_)));
    let (pairs, falloff) = match taps[axis] {
        Taps::Box(1) => (0, 0.0),
        Taps::Box(_) => (taps[axis].pairs(), 0.0),
        Taps::Gaussian(deviation) => {
            let deviation = (deviation * density[axis]).max(MIN_DEVIATION);
            (Taps::Gaussian(deviation).pairs(), -0.5 / (deviation * deviation))
        }
    };
    Vec4::new(pairs as f32, falloff, taps[1 - axis].pairs() as f32, axis as f32)
}

impl<'a> Encoder<'a> {
    /// Adds the calls that give a sheet's layers all that is not a draw.
    pub(super) fn steps(
        &mut self,
        layers: impl Iterator<Item = (&'a Layer, Placed)>,
        target: Target,
        sheet_size: Vec2,
    ) {
        let mut calls = Vec::<StepCall>::new();
        for (layer, placed) in layers {
            let Some(mut call) = self.step_call(layer, target) else { continue };
            let corner = placed.region.origin.as_vec2();
            call.steps[0].own.place = (corner, corner + placed.region.size.as_vec2()).into();
            call.steps[0].own.size = layer.bounds.size();
            match calls.iter_mut().rfind(|known| known.agrees_with(&call)) {
                Some(known) => known.steps.append(&mut call.steps),
                None => calls.push(call),
            }
        }
        for StepCall { input, base, shader, only_resamples, steps } in calls {
            let mut uniform = CallUniform::default();
            uniform.header.picture = (Vec2::ZERO, sheet_size).into();
            uniform.header.steps = self.frame.data.push(&steps);
            let call = Call {
                pipeline: self.pipelines.step(self.gpu, target, only_resamples, shader),
                bindings: self.pipelines.bind_batch(self.gpu, input.as_ref(), None, base.as_ref()),
                uniform: self.frame.uniforms.push(self.gpu, uniform),
                are_quads: false,
                vertices: 0..steps.len() as u32 * VERTICES_PER_QUAD,
                segment: Segment::default(),
            };
            self.frame.calls.push(call);
        }
    }

    /// A call of the layer's one step, which has no place yet.
    fn step_call(&mut self, layer: &'a Layer, target: Target) -> Option<StepCall<'a>> {
        match layer.content {
            LayerContent::Draws => None,
            LayerContent::DrawsOverBackground => self.background_call(layer, target),
            LayerContent::Step(index) => self.filter_call(&self.list.steps()[index as usize]),
        }
    }

    fn background_call(&mut self, layer: &Layer, target: Target) -> Option<StepCall<'a>> {
        let mut step = StoredStep::default();
        step.own.join = NONE;
        let behind = self.background_of(layer);
        if let Some(behind) = &behind {
            step.own.kernel = layout::KERNEL_RESAMPLE;
            step.input = stored_input(behind, Affine2::IDENTITY, Beyond::Edge);
        } else if let Background::Color(color) = *self.background {
            step.own.kernel = layout::KERNEL_FILL;
            step.own.numbers = target.space().premultiply(color);
            step.own.ops = self.ops(&PixelOps { ops: 0..0, share_from_pixel: Affine2::IDENTITY });
        } else {
            return None;
        }
        let only_resamples = behind.is_some();
        Some(StepCall {
            input: behind.map(|it| it.texture),
            base: None,
            shader: None,
            only_resamples,
            steps: vec![step],
        })
    }

    fn filter_call(&mut self, step: &'a Step) -> Option<StepCall<'a>> {
        let Step { input, ref kernel, ref ops, base } = *step;
        let read = |StepInput { layer, texel_from_pixel, beyond }| {
            let placed = self.written.layers[layer as usize].clone()?;
            Some((stored_input(&placed, texel_from_pixel, beyond), placed))
        };
        let (stored_input, source) = read(input)?;
        let (stored_base, base_source) = base.and_then(|(base, _)| read(base)).unzip();
        let only_resamples = matches!(kernel, Kernel::Resample(_)) && ops.ops.is_empty() && base.is_none();
        let (join, mixing) = match base.map(|(_, join)| join) {
            None => (NONE, 0),
            Some(Join::Under) => (layout::JOIN_UNDER, 0),
            Some(Join::Over) => (layout::JOIN_OVER, 0),
            Some(Join::Onto(mix)) => (layout::JOIN_ONTO, mixing(mix)),
        };
        let ops = if only_resamples { NONE } else { self.ops(ops) };
        let own = layout::Step { ops, join, mixing, ..self.kernel(kernel, source.density) };
        Some(StepCall {
            input: Some(source.texture),
            base: base_source.map(|placed| placed.texture),
            shader: if let Kernel::Custom { shader, .. } = kernel { Some(&shader.shader) } else { None },
            only_resamples,
            steps: vec![StoredStep { own, input: stored_input, base: stored_base.unwrap_or_default() }],
        })
    }

    fn kernel(&mut self, kernel: &Kernel, density: Vec2) -> layout::Step {
        let stored = |kernel, first: Vec2, second: Vec2, data| layout::Step {
            kernel,
            numbers: Vec4::from((first, second)),
            data,
            ..Default::default()
        };
        match *kernel {
            Kernel::Resample(taps) => {
                let numbers = stored_taps(taps, density);
                stored(layout::KERNEL_RESAMPLE, numbers.xy(), numbers.zw(), NONE)
            }
            Kernel::Spread(spread) => {
                let counts = Vec2::new(spread.rings as f32, spread.rim as f32);
                stored(layout::KERNEL_SPREAD, spread.radius, counts, spread.inward.into())
            }
            Kernel::Pixelate { origin, size } => stored(layout::KERNEL_PIXELATE, origin, size, NONE),
            Kernel::Split(offset) => stored(layout::KERNEL_SPLIT, offset, Vec2::ZERO, NONE),
            Kernel::Edges { width, by_alpha } => stored(layout::KERNEL_EDGES, width, Vec2::ZERO, by_alpha.into()),
            Kernel::Haze { ref noise, amount } => {
                stored(layout::KERNEL_HAZE, amount, Kernel::HAZE_SECOND, self.lookup(noise))
            }
            Kernel::Slide { ref field, slide } => stored(layout::KERNEL_SLIDE, slide, Vec2::ZERO, self.field(field)),
            Kernel::Project(matrix) => {
                let columns = [0, 1, 2].map(|column| matrix.col(column).extend(0.0));
                stored(layout::KERNEL_PROJECT, Vec2::ZERO, Vec2::ZERO, self.frame.data.push(&columns))
            }
            Kernel::Custom { ref shader, size } => {
                stored(layout::KERNEL_CUSTOM, size, Vec2::ZERO, self.shader_inputs(shader))
            }
        }
    }
}
