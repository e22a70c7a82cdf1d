//! The floor: a list's primitives in one plain draw call, with its last draw's texture.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use emberlay::{
    Color, ColorSpace, DrawList, Sprite, Vertex,
    glam::{Vec3, Vec4},
    list::{DrawCommand, Primitives, Source, Texture},
};
use emberlay_wgpu::wgpu::{self, util::DeviceExt};

use super::{
    scenes::{CORNER_RADIUS, Cover},
    timer::{FORMAT, Timer, describe_texture},
};

pub struct Floor {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    vertices: wgpu::Buffer,
    /// None for sprites, which are instanced.
    indices: Option<wgpu::Buffer>,
}

/// What differs between the floor for sprites and that for triangles.
struct Recipe<'a> {
    entry_points: [&'static str; 2],
    layout: wgpu::VertexBufferLayout<'a>,
    vertices: &'a [u8],
    indices: Option<&'a [u32]>,
    mask: Option<&'a Texture>,
}

impl Floor {
    /// Instanced quads.
    pub fn of_sprites(timer: &Timer, list: &DrawList, cover: &Cover) -> Result<Self> {
        let mut sprites = Vec::new();
        for draw in list.draws() {
            let Primitives::Sprites(range) = &draw.primitives else { bail!("the scene has more than sprites") };
            let own = &list.geometry(draw.geometry).sprites[range.start as usize..range.end as usize];
            sprites.extend(own.iter().map(|sprite| Sprite {
                center: draw.transform.transform_point2(sprite.center),
                right: draw.transform.matrix2 * sprite.right,
                up: draw.transform.matrix2 * sprite.up,
                color: ready_color(draw, sprite.color),
                depth_and_frame: 0,
            }));
        }
        let (fragment, mask) = match cover {
            Cover::Nothing => ("plain", None),
            Cover::Rounded => ("rounded", None),
            Cover::Image(image) => ("masked", Some(image.texture())),
        };
        let layout = wgpu::VertexBufferLayout {
            array_stride: size_of::<Sprite>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Unorm8x4],
        };
        let vertices = bytemuck::cast_slice(&sprites);
        Self::new(timer, list, Recipe { entry_points: ["sprite", fragment], layout, vertices, indices: None, mask })
    }

    /// Indexed vertex buffers, for a list of one draw.
    pub fn of_triangles(timer: &Timer, list: &DrawList) -> Result<Self> {
        let [draw] = list.draws() else { bail!("the scene has {} draws", list.draws().len()) };
        let mut vertices = Vec::new();
        let mut known = HashMap::new();
        let mut index_of = |vertex: Vertex| {
            *known.entry(bytemuck::cast::<_, [u32; 8]>(vertex)).or_insert_with(|| {
                let position = draw.transform.transform_point2(vertex.position.truncate()).extend(0.0);
                vertices.push(Vertex { position, color: ready_color(draw, vertex.color), ..vertex });
                vertices.len() as u32 - 1
            })
        };
        let triangles = draw.triangles(list.geometry(draw.geometry));
        let indices: Vec<_> = triangles.flat_map(|triangle| triangle.vertices.map(&mut index_of)).collect();
        let layout = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4, 2 => Float32x2, 3 => Float32x2],
        };
        let vertices = bytemuck::cast_slice(&vertices);
        let indices = Some(&indices[..]);
        Self::new(timer, list, Recipe { entry_points: ["corner", "edged"], layout, vertices, indices, mask: None })
    }

    fn new(timer: &Timer, list: &DrawList, recipe: Recipe) -> Result<Self> {
        let device = &timer.device;
        let pipeline = recipe.pipeline(device, list);
        let last = list.draws().last().and_then(|draw| draw.texture).context("the scene has no texture")?;
        let base = upload(timer, &list.textures()[last as usize])?;
        let mask = recipe.mask.map(|mask| upload(timer, mask)).transpose()?;
        // The nearest level, since that is the least that the hardware can do.
        let linear = wgpu::FilterMode::Linear;
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        let resources = [wgpu::BindingResource::TextureView(&base), wgpu::BindingResource::Sampler(&sampler)];
        let resources = resources.into_iter().chain(mask.as_ref().map(wgpu::BindingResource::TextureView));
        let entries: Vec<_> =
            resources.zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
        let layout = &pipeline.get_bind_group_layout(0);
        let buffer = |contents, usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        Ok(Self {
            bindings: device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries }),
            vertices: buffer(recipe.vertices, wgpu::BufferUsages::VERTEX),
            indices: recipe.indices.map(|indices| buffer(bytemuck::cast_slice(indices), wgpu::BufferUsages::INDEX)),
            pipeline,
        })
    }

    pub fn paint(&self, pass: &mut wgpu::RenderPass) {
        let count = |buffer: &wgpu::Buffer, bytes_each: usize| (buffer.size() / bytes_each as u64) as u32;
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        match &self.indices {
            Some(indices) => {
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..count(indices, size_of::<u32>()), 0, 0..1);
            }
            None => pass.draw(0..4, 0..count(&self.vertices, size_of::<Sprite>())),
        }
    }
}

impl Recipe<'_> {
    fn pipeline(&self, device: &wgpu::Device, list: &DrawList) -> wgpu::RenderPipeline {
        let module = &device.create_shader_module(wgpu::include_wgsl!("floor.wgsl"));
        let size = list.size().as_dvec2();
        let constants = &[("WIDTH", size.x), ("HEIGHT", size.y), ("CORNER_RADIUS", CORNER_RADIUS.into())];
        let options = || wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let [vertex, fragment] = self.entry_points.map(Some);
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let topology = match self.indices {
            Some(_) => wgpu::PrimitiveTopology::TriangleList,
            None => wgpu::PrimitiveTopology::TriangleStrip,
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: vertex,
                compilation_options: options(),
                buffers: std::slice::from_ref(&self.layout),
            },
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: fragment,
                compilation_options: options(),
                targets: &[Some(wgpu::ColorTargetState { format: FORMAT, blend, write_mask: wgpu::ColorWrites::ALL })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn to_bytes(color: Vec4) -> [u8; 4] {
    Color::new(color.x, color.y, color.z, color.w).to_rgba8()
}

fn from_bytes(bytes: [u8; 4]) -> Vec4 {
    Vec4::from(bytes.map(f32::from)) / 255.0
}

/// A primitive's colour, tinted, premultiplied and linear.
fn ready_color(draw: &DrawCommand, color: [u8; 4]) -> [u8; 4] {
    let color = from_bytes(color);
    let linear = color.truncate().map(|channel| ColorSpace::Linear.decode(channel)).extend(color.w);
    let tinted = draw.tinted(Vec4::ONE, linear, ColorSpace::Linear);
    to_bytes(tinted * Vec3::ONE.extend(if draw.additive { 0.0 } else { 1.0 }))
}

/// An sRGB texture with mips, which the hardware decodes to premultiplied light.
fn upload(timer: &Timer, texture: &Texture) -> Result<wgpu::TextureView> {
    let Source::Mips(mips) = &texture.source else { bail!("the texture is not in memory") };
    let encoded = |&texel: &[u8; 4]| {
        let light = texture.encoding.convert(from_bytes(texel), ColorSpace::Linear);
        to_bytes(light.truncate().map(|channel| ColorSpace::Linear.encode(channel)).extend(light.w))
    };
    let bytes: Vec<_> = mips.levels().iter().flat_map(|level| level.texels.iter().flat_map(encoded)).collect();
    let description = wgpu::TextureDescriptor {
        mip_level_count: mips.levels().len() as u32,
        ..describe_texture(texture.size, wgpu::TextureUsages::TEXTURE_BINDING)
    };
    let uploaded = timer.device.create_texture_with_data(&timer.queue, &description, Default::default(), &bytes);
    Ok(uploaded.create_view(&Default::default()))
}
