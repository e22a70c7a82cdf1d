//! The buffer that holds a uniform for each of a frame's draw calls.

use crate::{
    Error,
    gpu::Gpu,
    layout::{CallHeader, CallUniform},
};

#[derive(Debug, Default)]
pub(crate) struct Uniforms {
    calls: Vec<CallUniform>,
    /// What the buffer holds.
    uploaded: Vec<CallUniform>,
    buffer: Option<wgpu::Buffer>,
}

impl Uniforms {
    pub fn clear(&mut self) {
        self.calls.clear();
    }

    /// Adds a call's uniform, unless it is the same as the last call's, and returns its offset.
    pub fn push(&mut self, gpu: &Gpu, uniform: CallUniform) -> wgpu::DynamicOffset {
        if self.calls.last().map(bytemuck::bytes_of) != Some(bytemuck::bytes_of(&uniform)) {
            self.calls.push(uniform);
        }
        ((self.calls.len() - 1) * stride(gpu)) as u32
    }

    pub fn headers_mut(&mut self) -> impl Iterator<Item = &mut CallHeader> {
        self.calls.iter_mut().map(|call| &mut call.header)
    }

    /// Brings the buffer up to date.
    pub fn upload(&mut self, gpu: &Gpu) -> Result<&wgpu::Buffer, Error> {
        /// The buffer is replaced once it is this many times as large as it need be.
        const MAX_OVERSIZE: u64 = 256;
        let size = (self.calls.len() * stride(gpu)) as u64;
        let room = size.max(stride(gpu) as u64).next_power_of_two();
        if room > gpu.max_buffer_size {
            return Err(Error::TooMuchGeometry);
        }
        self.buffer.take_if(|buffer| !(room..=room * MAX_OVERSIZE).contains(&buffer.size()));
        let buffer = self.buffer.get_or_insert_with(|| {
            self.uploaded.clear();
            gpu.buffer("emberlay calls", room, wgpu::BufferUsages::UNIFORM)
        });
        if bytemuck::cast_slice::<_, u8>(&self.calls) != bytemuck::cast_slice::<_, u8>(&self.uploaded)
            && let Some(mut memory) = wgpu::BufferSize::new(size).and_then(|size| gpu.write_buffer_with(buffer, size))
        {
            for (call, first) in self.calls.iter().zip((0..).step_by(stride(gpu))) {
                memory.slice(first..first + size_of::<CallUniform>()).copy_from_slice(bytemuck::bytes_of(call));
            }
            std::mem::swap(&mut self.calls, &mut self.uploaded);
        }
        Ok(buffer)
    }
}

fn stride(gpu: &Gpu) -> usize {
    size_of::<CallUniform>().next_multiple_of(gpu.uniform_alignment)
}
