//! Shader modules, layouts and pipelines. Those for common cases are made ahead, and the rest when first needed.

mod recipe;

use emberlay::{Shader, list::Blending};
use glam::UVec2;
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, BindingType, ShaderStages, TextureFormat, TextureSampleType};

pub(crate) use self::recipe::BlendMode;
use self::recipe::{PipelineKey, PipelineRecipe, Work};
use crate::{
    Target,
    custom::{if_device_accepts, kind_of, linked_source},
    gpu::{self, Gpu},
    layout::CallUniform,
    shaders::{self, CustomKind},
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
    custom: FxHashMap<(u64, CustomKind), Custom>,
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
            &[float, TextureSampleType::Uint, float].map(|kind| (texture(kind, flat), ShaderStages::FRAGMENT)),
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
            plain_batch: gpu
                .bind(&batch_layout, [&no_texture, &no_occluder, &no_texture].map(BindingResource::TextureView)),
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
        base: Option<&wgpu::TextureView>,
    ) -> wgpu::BindGroup {
        if own.is_none() && occluder.is_none() {
            return self.plain_batch.clone();
        }
        let views =
            [own.unwrap_or(&self.no_texture), occluder.unwrap_or(&self.no_occluder), base.unwrap_or(&self.no_texture)];
        gpu.bind(&self.batch_layout, views.map(BindingResource::TextureView))
    }

    /// Compiles what a host's target and its layers commonly need.
    pub fn warm_up(&mut self, gpu: &Gpu, output: Target) {
        let layer = output.layer();
        for variant in Variant::ALL {
            self.drawing(gpu, output, BlendMode::OVER, variant.meets(), None);
            self.drawing(gpu, layer, BlendMode::OVER, variant.meets(), None);
        }
        let others = [
            (output, Blending::Screen),
            (output, Blending::Multiply),
            (layer, Blending::Max),
            (Target::MASK, Blending::Over),
        ];
        for (target, blending) in others {
            self.drawing(gpu, target, BlendMode::Whole(blending), Needs::default(), None);
        }
        self.drawing(gpu, output, BlendMode::Overwrite, Needs::default(), None);
        self.step(gpu, layer, true, None);
        self.step(gpu, layer, false, None);
        self.model(gpu, ModelStage::Opaque);
    }

    pub fn warm_up_custom(&mut self, gpu: &Gpu, output: Target, shader: &Shader) {
        if kind_of(shader) == CustomKind::Filter {
            self.step(gpu, output.layer(), false, Some(shader));
            return;
        }
        for target in [output, output.layer()] {
            self.drawing(gpu, target, BlendMode::OVER, Variant::Full.meets(), Some(shader));
        }
    }

    /// The quickest pipeline for draws that have these needs between them.
    pub fn drawing(
        &mut self,
        gpu: &Gpu,
        target: Target,
        mode: BlendMode,
        needs: Needs,
        shader: Option<&Shader>,
    ) -> wgpu::RenderPipeline {
        let choices: &[Variant] = match mode {
            BlendMode::OVER if !target.is_mask() => &Variant::ALL,
            BlendMode::Overwrite => &[Variant::Panels],
            BlendMode::Whole(_) | BlendMode::Erase => &Variant::GENERAL,
        };
        let variant = Variant::having(needs, choices);
        self.pipeline(gpu, PipelineKey { target, work: Work::Draws(mode, variant) }, shader)
    }

    /// The pipeline for the steps of filters.
    pub fn step(
        &mut self,
        gpu: &Gpu,
        target: Target,
        only_resamples: bool,
        shader: Option<&Shader>,
    ) -> wgpu::RenderPipeline {
        self.pipeline(gpu, PipelineKey { target, work: Work::Steps { only_resamples } }, shader)
    }

    /// Where a user's shader does not compile, the plain one stands in.
    fn pipeline(&mut self, gpu: &Gpu, key: PipelineKey, shader: Option<&Shader>) -> wgpu::RenderPipeline {
        let build = |module: &wgpu::ShaderModule| key.recipe().build(gpu, &self.layout, module);
        let custom = shader.and_then(|shader| {
            let custom = self.custom.entry((shader.id(), key.kind())).or_insert_with(|| {
                let source = linked_source(shader, key.kind()).inspect_err(|error| log::error!("{error}")).ok();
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
        let uses = [CustomKind::Material, CustomKind::Filter].map(|kind| self.custom.get(&(shader.id(), kind)));
        uses.into_iter().flatten().any(|custom| custom.program.is_none())
    }

    pub fn model(&mut self, gpu: &Gpu, stage: ModelStage) -> wgpu::RenderPipeline {
        let (fragment, format) = match stage {
            ModelStage::Depth => ("el_model_depth", MODEL_DEPTH),
            ModelStage::Opaque | ModelStage::Translucent => ("el_model_color", MODEL_COLOR),
        };
        let recipe = PipelineRecipe {
            entry_points: ["el_model_vertex", fragment],
            target: Target::new(format).with_depth_stencil(DEPTH_BUFFER),
            blend: (stage == ModelStage::Translucent).then(|| BlendMode::OVER.state()).flatten(),
            writes_depth: Some(stage != ModelStage::Translucent),
            possible_flags: !0,
            certain_flags: 0,
            switch: None,
        };
        self.models.entry(stage).or_insert_with(|| recipe.build(gpu, &self.layout, &self.plain.module)).clone()
    }
}

fn bind_group_layout(gpu: &Gpu, entries: &[(BindingType, ShaderStages)]) -> wgpu::BindGroupLayout {
    let numbered = entries.iter().zip(0..);
    let entries: Vec<_> = numbered
        .map(|(&(ty, visibility), binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("emberlay"), entries: &entries })
}

#[cfg(all(test, feature = "offscreen"))]
mod tests;
