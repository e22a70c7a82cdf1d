//! An index buffer for calls that draw nothing but quads, so that each quad's vertex stage runs four times and not six.

use wgpu::util::DeviceExt;

use crate::{gpu::Gpu, layout::VERTICES_PER_QUAD};

/// Enough for most UIs, so that the buffer is seldom replaced.
const MIN_QUADS: u32 = 1 << 13;
/// 24 MiB. Quads beyond these are drawn without indices.
const MAX_QUADS: u32 = 1 << 20;

/// A triangle takes its flat values from its first vertex, or in OpenGL from its last. That vertex is the one that the
/// quad's other triangle does not have, so that each triangle has its own mip level.
const FLAT_FROM_FIRST: [u32; 6] = [0, 1, 2, 5, 2, 1];
const FLAT_FROM_LAST: [u32; 6] = [1, 2, 0, 2, 1, 5];

/// Its contents are the same for every frame, since a frame's vertices are numbered in one row.
#[derive(Debug, Default)]
pub(crate) struct QuadIndices(Option<wgpu::Buffer>);

impl QuadIndices {
    /// A buffer for this many vertices, or for as many as it may have.
    pub fn covering(&mut self, gpu: &Gpu, vertices: u32) -> wgpu::Buffer {
        let quads = vertices.div_ceil(VERTICES_PER_QUAD).clamp(MIN_QUADS, MAX_QUADS).next_power_of_two();
        self.0.take_if(|buffer| vertices_in(buffer) < quads * VERTICES_PER_QUAD);
        let buffer = self.0.get_or_insert_with(|| {
            let is_gl = gpu.device.adapter_info().backend == wgpu::Backend::Gl;
            let pattern = if is_gl { FLAT_FROM_LAST } else { FLAT_FROM_FIRST };
            let indices: Vec<_> =
                (0..quads).map(|quad| pattern.map(|vertex| quad * VERTICES_PER_QUAD + vertex)).collect();
            gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("emberlay quads"),
                contents: bytemuck::cast_slice(&indices),
                usage: wgpu::BufferUsages::INDEX,
            })
        });
        buffer.clone()
    }
}

/// How many of a frame's vertices such a buffer covers.
pub(crate) fn vertices_in(buffer: &wgpu::Buffer) -> u32 {
    (buffer.size() / size_of::<u32>() as u64) as u32
}
