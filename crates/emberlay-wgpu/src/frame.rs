//! A prepared list: the draw calls of its output, and everything that they read.

use std::{
    ops::{Range, RangeInclusive},
    sync::Arc,
};

use emberlay::Segment;

use crate::{atlas::Allocation, encode::Pictures};

/// A list that is ready to paint. Keep one for each list or view, and prepare it again once it has been submitted.
///
/// The frame keeps its memory, and the pictures of models that have not changed.
#[derive(Debug, Default)]
pub struct Frame {
    pub(crate) data: Option<wgpu::TextureView>,
    pub(crate) tables: Option<wgpu::Buffer>,
    pub(crate) bindings: Option<wgpu::BindGroup>,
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
    pub vertices: Range<u32>,
    pub segment: Segment,
}

impl Frame {
    /// Draws the list over the pass's viewport, which should have the list's size.
    ///
    /// Painting sets the pipeline and bind groups 0 and 1, and leaves the viewport and the scissor alone.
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
        pass.set_bind_group(0, bindings, &[]);
        for run in runs(calls) {
            pass.set_pipeline(&run[0].pipeline);
            pass.set_bind_group(1, &run[0].bindings, &[]);
            pass.draw(run[0].vertices.start..run[run.len() - 1].vertices.end, 0..1);
        }
        runs(calls).count() as u32
    }
}

/// The calls of one pass, in runs that need the same state and so are drawn as one. Their vertices always adjoin.
pub(crate) fn runs(calls: &[Call]) -> impl Iterator<Item = &[Call]> {
    calls.chunk_by(|a, b| a.pipeline == b.pipeline && a.bindings == b.bindings)
}
