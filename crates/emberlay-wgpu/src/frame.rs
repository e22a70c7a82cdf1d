//! A prepared list: the draw calls of its output, and everything that they read.

use std::{
    ops::{Range, RangeInclusive},
    sync::Arc,
};

use emberlay::Segment;

use crate::{atlas::Allocation, data::Data, encode::Pictures, quads, uniforms::Uniforms};

/// A list that is ready to paint. Keep one for each list or view, and prepare it again once it has been submitted.
///
/// The frame keeps its memory, and the models and filtered pictures that have not changed.
#[derive(Debug, Default)]
pub struct Frame {
    pub(crate) data: Data,
    pub(crate) uniforms: Uniforms,
    pub(crate) bindings: Option<wgpu::BindGroup>,
    pub(crate) quad_indices: Option<wgpu::Buffer>,
    /// The calls of every pass, the output's last.
    pub(crate) calls: Vec<Call>,
    pub(crate) first_output_call: usize,
    pub(crate) pictures: Pictures,
    pub(crate) images: Vec<Arc<Allocation>>,
}

#[derive(Debug)]
pub(crate) struct Call {
    pub pipeline: wgpu::RenderPipeline,
    pub bindings: wgpu::BindGroup,
    /// Where the call's uniform lies among the frame's.
    pub uniform: wgpu::DynamicOffset,
    /// Whether the vertices can be drawn through [`QuadIndices`](quads::QuadIndices).
    pub are_quads: bool,
    pub vertices: Range<u32>,
    pub segment: Segment,
}

impl Frame {
    /// Draws the list over the pass's viewport, which should have the list's size.
    ///
    /// Painting sets the pipeline, the index buffer and bind groups 0 and 1, and leaves the viewport and the scissor alone.
    pub fn paint(&self, pass: &mut wgpu::RenderPass) {
        self.issue(pass, &self.calls[self.first_output_call..]);
    }

    /// Like [`paint`](Self::paint), for a run of segments. Returns the number of draw calls, as neighbours may share
    /// one.
    pub fn paint_segments(&self, pass: &mut wgpu::RenderPass, segments: RangeInclusive<Segment>) -> u32 {
        let calls = &self.calls[self.first_output_call..];
        let calls = &calls[calls.partition_point(|call| call.segment < *segments.start())..];
        self.issue(pass, &calls[..calls.partition_point(|call| call.segment <= *segments.end())])
    }

    pub(crate) fn issue(&self, pass: &mut wgpu::RenderPass, calls: &[Call]) -> u32 {
        let Some(bindings) = self.bindings.as_ref().filter(|_| !calls.is_empty()) else { return 0 };
        for run in runs(calls) {
            pass.set_pipeline(&run[0].pipeline);
            pass.set_bind_group(0, bindings, &[run[0].uniform]);
            pass.set_bind_group(1, &run[0].bindings, &[]);
            let vertices = run[0].vertices.start..run[run.len() - 1].vertices.end;
            match &self.quad_indices {
                Some(indices) if run[0].are_quads && vertices.end <= quads::vertices_in(indices) => {
                    pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                    pass.draw_indexed(vertices, 0, 0..1);
                }
                _ => pass.draw(vertices, 0..1),
            }
        }
        runs(calls).count() as u32
    }
}

/// The calls of one pass, in runs that need the same state and so are drawn as one. Their vertices always adjoin.
pub(crate) fn runs(calls: &[Call]) -> impl Iterator<Item = &[Call]> {
    calls.chunk_by(|a, b| {
        a.pipeline == b.pipeline && a.bindings == b.bindings && (a.uniform, a.are_quads) == (b.uniform, b.are_quads)
    })
}
