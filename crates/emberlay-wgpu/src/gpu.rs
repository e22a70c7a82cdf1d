//! The device, with shorthands for the few things that we ask of it.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{UVec2, UVec3};
use wgpu::{TextureFormat, TextureUsages};

use crate::layout;

/// Shaders unpack sizes from 16 bits, and a link's address from 25, which is this many rows of the data texture.
const MAX_SIDE: u32 = (layout::LINK_ADDRESS + 1) / layout::DATA_WIDTH;

#[derive(Debug)]
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The longest side of a texture.
    pub max_side: u32,
    pub max_buffer_size: u64,
    /// What the offset of a uniform is a multiple of.
    pub uniform_alignment: usize,
    uploaded_bytes: AtomicU64,
}

pub(crate) fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

pub(crate) fn size_of_texture(view: &wgpu::TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}

/// A place in a texture, whose `z` is the array layer.
pub(crate) fn place(view: &wgpu::TextureView, at: UVec3) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo {
        origin: wgpu::Origin3d { x: at.x, y: at.y, z: at.z },
        ..view.texture().as_image_copy()
    }
}

/// A sampled texture with one layer and one level.
pub(crate) fn describe(label: &'static str, size: UVec2, format: TextureFormat) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        view_formats: &[],
    }
}

impl Gpu {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let limits = device.limits();
        Self {
            device: device.clone(),
            queue: queue.clone(),
            max_side: limits.max_texture_dimension_2d.min(MAX_SIDE),
            max_buffer_size: limits.max_buffer_size,
            uniform_alignment: limits.min_uniform_buffer_offset_alignment as usize,
            uploaded_bytes: AtomicU64::new(0),
        }
    }

    pub fn texture(&self, description: &wgpu::TextureDescriptor) -> wgpu::TextureView {
        self.device.create_texture(description).create_view(&Default::default())
    }

    /// Writes whole rows of `size`.
    pub fn write(&self, to: wgpu::TexelCopyTextureInfo, size: UVec2, bytes: &[u8]) {
        let bytes_per_row = Some((bytes.len() / size.y as usize) as u32);
        self.queue.write_texture(
            to,
            bytes,
            wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
            extent(size),
        );
        self.uploaded_bytes.fetch_add(bytes.len() as u64, Ordering::Relaxed);
    }

    /// A buffer that can be written to.
    pub fn buffer(&self, label: &'static str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Memory that goes to the start of a buffer.
    pub fn write_buffer_with(&self, to: &wgpu::Buffer, size: wgpu::BufferSize) -> Option<wgpu::QueueWriteBufferView> {
        self.uploaded_bytes.fetch_add(size.get(), Ordering::Relaxed);
        self.queue.write_buffer_with(to, 0, size)
    }

    /// The bytes written since the last call.
    pub fn take_uploaded_bytes(&self) -> u64 {
        self.uploaded_bytes.swap(0, Ordering::Relaxed)
    }

    /// Entries numbered from 0.
    pub fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource; N],
    ) -> wgpu::BindGroup {
        let mut bindings = 0..;
        let entries =
            resources.map(|resource| wgpu::BindGroupEntry { binding: bindings.next().unwrap_or(0), resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("emberlay"), layout, entries: &entries })
    }
}
