//! What a pipeline is made from.

use emberlay::list::Blending;
use wgpu::BlendFactor;

use crate::{Target, gpu::Gpu, shaders::CustomKind, variant::Variant};

/// What tells a shader's pipelines apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PipelineKey {
    pub target: Target,
    pub work: Work,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Work {
    Draws(BlendMode, Variant),
    Steps { only_resamples: bool },
}

/// A [`Blending`], or a half of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BlendMode {
    /// For [`Blending::Replace`] this adds the source.
    Whole(Blending),
    /// Takes the source's alpha away, which [`Blending::Replace`] needs first. Blending cannot see the coverage itself.
    Erase,
    /// Writes the source as it is, which halves the work for a large backdrop.
    Overwrite,
}

impl BlendMode {
    pub const OVER: Self = Self::Whole(Blending::Over);

    pub(super) fn state(self) -> Option<wgpu::BlendState> {
        let sum = |src_factor, dst_factor| wgpu::BlendComponent {
            src_factor,
            dst_factor,
            operation: wgpu::BlendOperation::Add,
        };
        let over = wgpu::BlendComponent::OVER;
        let keep = sum(BlendFactor::Zero, BlendFactor::One);
        let add = sum(BlendFactor::One, BlendFactor::One);
        let erase = sum(BlendFactor::Zero, BlendFactor::OneMinusSrcAlpha);
        let max = wgpu::BlendComponent { operation: wgpu::BlendOperation::Max, ..add };
        let (color, alpha) = match self {
            Self::Whole(Blending::Over) => (over, over),
            Self::Whole(Blending::Screen) => (sum(BlendFactor::One, BlendFactor::OneMinusSrc), over),
            Self::Whole(Blending::Multiply) => (sum(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha), keep),
            Self::Whole(Blending::Max) => (max, max),
            Self::Whole(Blending::Replace) => (add, add),
            Self::Erase => (erase, erase),
            Self::Overwrite => return None,
        };
        Some(wgpu::BlendState { color, alpha })
    }
}

impl PipelineKey {
    /// What a user's shader in the pipeline is.
    pub fn kind(self) -> CustomKind {
        match self.work {
            Work::Draws(..) => CustomKind::Material,
            Work::Steps { .. } => CustomKind::Filter,
        }
    }

    pub fn recipe(self) -> PipelineRecipe {
        let Self { target, work } = self;
        let (blend, variant, switch) = match work {
            Work::Draws(mode, variant) => (mode.state(), variant, ("EL_DRAWS_COPIES", variant.meets().copies)),
            Work::Steps { only_resamples } => (None, Variant::Full, ("EL_ONLY_RESAMPLES", only_resamples)),
        };
        PipelineRecipe {
            entry_points: self.kind().entry_points(),
            target,
            blend,
            writes_depth: None,
            possible_flags: (variant.flags() & !Target::FLAGS) | target.flags(),
            certain_flags: target.flags(),
            switch: Some(switch),
        }
    }
}

pub(super) struct PipelineRecipe {
    /// Of the vertex and the fragment stage.
    pub entry_points: [&'static str; 2],
    pub target: Target,
    pub blend: Option<wgpu::BlendState>,
    /// None if the pipeline does not test depth either.
    pub writes_depth: Option<bool>,
    /// See `wgsl/data.wgsl`.
    pub possible_flags: u32,
    pub certain_flags: u32,
    /// The stage's own `override`, and its value.
    pub switch: Option<(&'static str, bool)>,
}

impl PipelineRecipe {
    pub fn build(self, gpu: &Gpu, layout: &wgpu::PipelineLayout, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
        let Self {
            entry_points: [vertex, fragment],
            target,
            blend,
            writes_depth,
            possible_flags,
            certain_flags,
            switch,
        } = self;
        let mut constants =
            vec![("EL_POSSIBLE_FLAGS", possible_flags.into()), ("EL_CERTAIN_FLAGS", certain_flags.into())];
        constants.extend(switch.map(|(name, is_on)| (name, f64::from(is_on))));
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let compare = writes_depth.map_or(wgpu::CompareFunction::Always, |_| wgpu::CompareFunction::LessEqual);
        let color = wgpu::ColorTargetState { format: target.format, blend, write_mask: wgpu::ColorWrites::ALL };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("emberlay"),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: target.depth_stencil.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(writes_depth.unwrap_or(false)),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: options,
                targets: &[Some(color)],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
