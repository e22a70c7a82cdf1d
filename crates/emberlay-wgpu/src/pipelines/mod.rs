//! Shader modules, layouts and pipelines. Those for common cases are made ahead, and the rest when first needed.

use emberlay::{Shader, list::Blending};
use glam::UVec2;
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, BindingType, BlendFactor, ShaderStages, TextureFormat, TextureSampleType};

use crate::{
    Target,
    custom::{if_device_accepts, linked_source},
    gpu::{self, Gpu},
    layout::CallUniform,
    shaders,
    variant::{Needs, Variant},
};

pub(crate) const MODEL_COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub(crate) const MODEL_DEPTH: TextureFormat = TextureFormat::R32Uint;
pub(crate) const DEPTH_BUFFER: TextureFormat = TextureFormat::Depth32Float;

/// How many frames a custom material's pipelines outlive their last use, once there are many.
const CUSTOM_KEPT_FRAMES: u64 = 600;
/// With no more custom materials than this, none is forgotten.
const MANY_CUSTOM: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ModelStage {
    Opaque,
    Translucent,
    Depth,
}

/// What tells a shader's pipelines apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct PipelineKey {
    target: Target,
    blending: Blending,
    variant: Variant,
}

#[derive(Debug)]
pub(crate) struct Pipelines {
    frame_layout: wgpu::BindGroupLayout,
    batch_layout: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    sampler: wgpu::Sampler,
    no_texture: wgpu::TextureView,
    no_occluder: wgpu::TextureView,
    /// For the batches that bind nothing.
    plain_batch: wgpu::BindGroup,
    plain: Program,
    /// By shader. One that does not compile has no program.
    custom: FxHashMap<u64, Custom>,
    models: FxHashMap<ModelStage, wgpu::RenderPipeline>,
    frames: u64,
}

#[derive(Debug)]
struct Program {
    module: wgpu::ShaderModule,
    pipelines: FxHashMap<PipelineKey, wgpu::RenderPipeline>,
}

#[derive(Debug)]
struct Custom {
    program: Option<Program>,
    last_frame: u64,
}

impl Program {
    fn new(gpu: &Gpu, source: String) -> Self {
        let description =
            wgpu::ShaderModuleDescriptor { label: Some("emberlay"), source: wgpu::ShaderSource::Wgsl(source.into()) };
        Self { module: gpu.device.create_shader_module(description), pipelines: FxHashMap::default() }
    }
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let float = TextureSampleType::Float { filterable: true };
        let flat = wgpu::TextureViewDimension::D2;
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let frame_layout = bind_group_layout(
            gpu,
            &[
                (uniform, ShaderStages::VERTEX_FRAGMENT),
                (texture(TextureSampleType::Uint, flat), ShaderStages::VERTEX_FRAGMENT),
                (texture(float, wgpu::TextureViewDimension::D2Array), ShaderStages::FRAGMENT),
                (BindingType::Sampler(wgpu::SamplerBindingType::Filtering), ShaderStages::FRAGMENT),
            ],
        );
        let batch_layout = bind_group_layout(
            gpu,
            &[float, TextureSampleType::Uint].map(|kind| (texture(kind, flat), ShaderStages::FRAGMENT)),
        );
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("emberlay"),
            bind_group_layouts: &[Some(&frame_layout), Some(&batch_layout)],
            immediate_size: 0,
        });
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("emberlay"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let [no_texture, no_occluder] = [MODEL_COLOR, MODEL_DEPTH]
            .map(|format| gpu.texture(&gpu::describe("emberlay nothing", UVec2::ONE, format)));
        Self {
            plain_batch: gpu.bind(&batch_layout, [&no_texture, &no_occluder].map(BindingResource::TextureView)),
            plain: Program::new(gpu, shaders::plain()),
            frame_layout,
            batch_layout,
            layout,
            sampler,
            no_texture,
            no_occluder,
            custom: FxHashMap::default(),
            models: FxHashMap::default(),
            frames: 0,
        }
    }

    /// Forgets custom materials that have long gone unused, such as the earlier saves of one that is being edited.
    pub fn next_frame(&mut self) {
        self.frames += 1;
        if self.custom.len() > MANY_CUSTOM {
            self.custom.retain(|_, custom| self.frames - custom.last_frame < CUSTOM_KEPT_FRAMES);
        }
    }

    pub fn bind_frame(
        &self,
        gpu: &Gpu,
        uniforms: &wgpu::Buffer,
        data: &wgpu::TextureView,
        atlas: &wgpu::TextureView,
    ) -> wgpu::BindGroup {
        let [data, atlas] = [data, atlas].map(BindingResource::TextureView);
        let size = wgpu::BufferSize::new(size_of::<CallUniform>() as u64);
        let call = BindingResource::Buffer(wgpu::BufferBinding { buffer: uniforms, offset: 0, size });
        gpu.bind(&self.frame_layout, [call, data, atlas, BindingResource::Sampler(&self.sampler)])
    }

    pub fn bind_batch(
        &self,
        gpu: &Gpu,
        own: Option<&wgpu::TextureView>,
        occluder: Option<&wgpu::TextureView>,
    ) -> wgpu::BindGroup {
        if own.is_none() && occluder.is_none() {
            return self.plain_batch.clone();
        }
        let views = [own.unwrap_or(&self.no_texture), occluder.unwrap_or(&self.no_occluder)];
        gpu.bind(&self.batch_layout, views.map(BindingResource::TextureView))
    }

    /// Compiles what a host's target and its layers commonly need.
    pub fn warm_up(&mut self, gpu: &Gpu, output: Target) {
        let layer = output.layer();
        for variant in Variant::ALL {
            self.drawing(gpu, output, Blending::Over, variant.meets(), None);
            self.drawing(gpu, layer, Blending::Over, variant.meets(), None);
        }
        let others = [
            (output, Blending::Screen),
            (output, Blending::Multiply),
            (layer, Blending::Max),
            (Target::MASK, Blending::Over),
        ];
        for (target, blending) in others {
            self.drawing(gpu, target, blending, Needs::default(), None);
        }
        self.model(gpu, ModelStage::Opaque);
    }

    pub fn warm_up_custom(&mut self, gpu: &Gpu, output: Target, shader: &Shader) {
        for target in [output, output.layer()] {
            self.drawing(gpu, target, Blending::Over, Variant::Full.meets(), Some(shader));
        }
    }

    /// The quickest pipeline for draws that have these needs between them.
    pub fn drawing(
        &mut self,
        gpu: &Gpu,
        target: Target,
        blending: Blending,
        needs: Needs,
        shader: Option<&Shader>,
    ) -> wgpu::RenderPipeline {
        let is_common = blending == Blending::Over && !target.is_mask();
        let variant = Variant::having(needs, if is_common { &Variant::ALL } else { &Variant::GENERAL });
        let key = PipelineKey { target, blending, variant };
        let build = |module: &wgpu::ShaderModule| {
            let blend = Some(blend_state(blending));
            let recipe = PipelineRecipe {
                entry_points: ["el_vertex", "el_fragment"],
                target,
                blend,
                writes_depth: None,
                possible_flags: (variant.flags() & !Target::FLAGS) | target.flags(),
                certain_flags: target.flags(),
                draws_copies: variant.meets().copies,
            };
            recipe.build(gpu, &self.layout, module)
        };
        let custom = shader.and_then(|shader| {
            let custom = self.custom.entry(shader.id()).or_insert_with(|| {
                let source = linked_source(shader).inspect_err(|error| log::error!("{error}")).ok();
                let program =
                    source.and_then(|source| if_device_accepts(&gpu.device, shader, || Program::new(gpu, source)));
                Custom { program, last_frame: 0 }
            });
            custom.last_frame = self.frames;
            let Program { module, pipelines } = custom.program.as_mut()?;
            if let Some(known) = pipelines.get(&key) {
                return Some(known.clone());
            }
            let built = if_device_accepts(&gpu.device, shader, || build(module));
            pipelines.extend(built.clone().map(|pipeline| (key, pipeline)));
            custom.program.take_if(|_| built.is_none());
            built
        });
        custom.unwrap_or_else(|| self.plain.pipelines.entry(key).or_insert_with(|| build(&self.plain.module)).clone())
    }

    pub fn has_refused(&self, shader: &Shader) -> bool {
        self.custom.get(&shader.id()).is_some_and(|custom| custom.program.is_none())
    }

    pub fn model(&mut self, gpu: &Gpu, stage: ModelStage) -> wgpu::RenderPipeline {
        let (fragment, format) = match stage {
            ModelStage::Depth => ("el_model_depth", MODEL_DEPTH),
            ModelStage::Opaque | ModelStage::Translucent => ("el_model_color", MODEL_COLOR),
        };
        let recipe = PipelineRecipe {
            entry_points: ["el_model_vertex", fragment],
            target: Target::new(format).with_depth_stencil(DEPTH_BUFFER),
            blend: (stage == ModelStage::Translucent).then(|| blend_state(Blending::Over)),
            writes_depth: Some(stage != ModelStage::Translucent),
            possible_flags: !0,
            certain_flags: 0,
            draws_copies: false,
        };
        self.models.entry(stage).or_insert_with(|| recipe.build(gpu, &self.layout, &self.plain.module)).clone()
    }
}

struct PipelineRecipe {
    /// Of the vertex and the fragment stage.
    entry_points: [&'static str; 2],
    target: Target,
    blend: Option<wgpu::BlendState>,
    /// None if the pipeline does not test depth either.
    writes_depth: Option<bool>,
    /// See `wgsl/data.wgsl`.
    possible_flags: u32,
    certain_flags: u32,
    draws_copies: bool,
}

impl PipelineRecipe {
    fn build(self, gpu: &Gpu, layout: &wgpu::PipelineLayout, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
        let Self {
            entry_points: [vertex, fragment],
            target,
            blend,
            writes_depth,
            possible_flags,
            certain_flags,
            draws_copies,
        } = self;
        let constants = &[
            ("EL_POSSIBLE_FLAGS", possible_flags.into()),
            ("EL_CERTAIN_FLAGS", certain_flags.into()),
            ("EL_DRAWS_COPIES", u32::from(draws_copies).into()),
        ];
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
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

fn bind_group_layout(gpu: &Gpu, entries: &[(BindingType, ShaderStages)]) -> wgpu::BindGroupLayout {
    let numbered = entries.iter().zip(0..);
    let entries: Vec<_> = numbered
        .map(|(&(ty, visibility), binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("emberlay"), entries: &entries })
}

fn blend_state(blending: Blending) -> wgpu::BlendState {
    let sum =
        |src_factor, dst_factor| wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    let over = wgpu::BlendComponent::OVER;
    let keep = sum(BlendFactor::Zero, BlendFactor::One);
    let max = wgpu::BlendComponent { operation: wgpu::BlendOperation::Max, ..sum(BlendFactor::One, BlendFactor::One) };
    let (color, alpha) = match blending {
        Blending::Over => (over, over),
        Blending::Screen => (sum(BlendFactor::One, BlendFactor::OneMinusSrc), over),
        Blending::Multiply => (sum(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha), keep),
        Blending::Max => (max, max),
    };
    wgpu::BlendState { color, alpha }
}

#[cfg(all(test, feature = "offscreen"))]
mod tests;
