//! Meshes that show a native texture: one that the app has registered with egui-wgpu.
//!
//! egui-wgpu keeps only a bind group for such a texture, so neither its view nor its size is known. The mesh is drawn
//! with that bind group, and so with the app's own sampler, into a picture that the list can read.

use egui::Mesh;
use emberlay::list::HostTexture;
use glam::{Affine2, UVec2, Vec2};
use wgpu::{TextureUsages, util::DeviceExt};

use super::{Gpu, gpu::create_texture};
use crate::ToEmberlay;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// A picture's sides are multiples of this, so that it lasts while the part of the mesh that is seen changes.
const SIZE_STEP: u32 = 64;

/// A position in clip space, texture coordinates and a colour.
type Corner = [f32; 8];

#[derive(Default)]
pub(super) struct NativeCopies {
    /// One for each of the jobs, and those of the last pass after them.
    pictures: Vec<(HostTexture, wgpu::TextureView)>,
    jobs: Vec<Job>,
}

struct Job {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    corners: wgpu::Buffer,
    count: u32,
}

impl NativeCopies {
    pub fn begin_pass(&mut self) {
        self.pictures.truncate(self.jobs.len());
        self.jobs.clear();
    }

    pub fn add(
        &mut self,
        gpu: &Gpu,
        mesh: &Mesh,
        bindings: wgpu::BindGroup,
        picture_from_mesh: Affine2,
        size: UVec2,
    ) -> (HostTexture, wgpu::TextureView) {
        let device = gpu.device();
        let size = size.map(|side| side.next_multiple_of(SIZE_STEP).min(device.limits().max_texture_dimension_2d));
        let index = self.jobs.len();
        match self.pictures[index..].iter().position(|(name, _)| name.size == size) {
            Some(spare) => self.pictures.swap(index, index + spare),
            None => {
                let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
                let view = create_texture(device, "emberlay native mesh", size, FORMAT, usage);
                self.pictures.insert(index, (HostTexture::new(size, 1), view));
            }
        }
        let corner = |&index: &u32| -> Corner {
            let vertex = mesh.vertices[index as usize];
            let share = picture_from_mesh.transform_point2(vertex.pos.to_emberlay()) / size.as_vec2();
            let Vec2 { x, y } = 2.0 * share - 1.0;
            let [r, g, b, a] = vertex.color.to_normalized_gamma_f32();
            [x, -y, vertex.uv.x, vertex.uv.y, r, g, b, a]
        };
        let corners: Vec<_> = mesh.indices.iter().map(corner).collect();
        let buffer = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("emberlay native mesh"),
            contents: bytemuck::cast_slice(&corners),
            usage: wgpu::BufferUsages::VERTEX,
        });
        self.jobs.push(Job { pipeline: gpu.native_pipeline(), bindings, corners: buffer, count: corners.len() as u32 });
        self.pictures[index].clone()
    }

    /// Records a pass for each mesh, and returns their number.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder) -> u32 {
        for (job, (_, view)) in self.jobs.iter().zip(&self.pictures) {
            let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), ..Default::default() };
            let attachment = wgpu::RenderPassColorAttachment { view, ops, depth_slice: None, resolve_target: None };
            let attachments = [Some(attachment)];
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &attachments,
                ..Default::default()
            });
            pass.set_pipeline(&job.pipeline);
            pass.set_bind_group(0, &job.bindings, &[]);
            pass.set_vertex_buffer(0, job.corners.slice(..));
            pass.draw(0..job.count, 0..1);
        }
        self.jobs.len() as u32
    }
}

pub(super) fn create_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    // wgpu takes a bind group for any layout with the same entries, so these are egui-wgpu's.
    let entry =
        |binding, ty| wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::FRAGMENT, ty, count: None };
    let texture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let entries = [entry(0, texture), entry(1, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering))];
    let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&bindings)], ..Default::default() };
    let module = &device.create_shader_module(wgpu::include_wgsl!("native.wgsl"));
    let buffers = &[wgpu::VertexBufferLayout {
        array_stride: size_of::<Corner>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x4],
    }];
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let targets = &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("emberlay native mesh"),
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState { module, entry_point: None, buffers, compilation_options: Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            targets,
            compilation_options: Default::default(),
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
