/// What drawing a [`DrawList`](super::DrawList) cost a renderer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RenderStats {
    /// In all passes, if the output is painted whole. The CPU renderer counts the list's batches.
    pub draw_calls: u32,
    /// One for the output, each set of layers that are drawn together, and each model that changed.
    pub passes: u32,
    /// The geometry, draws, clips and new images that were sent to a GPU.
    pub uploaded_bytes: u64,
}
