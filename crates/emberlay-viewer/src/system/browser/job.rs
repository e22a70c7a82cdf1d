//! Work that waits for a later frame, so that the page shows first what it is busy with.

use anyhow::Result;
use egui::Context;

pub struct Job<T> {
    ctx: Context,
    /// The first frame that may do the work.
    due: u64,
    work: Box<dyn FnOnce() -> Result<T>>,
}

impl<T> Job<T> {
    pub fn start(ctx: &Context, work: impl FnOnce() -> Result<T> + 'static) -> Self {
        ctx.request_repaint();
        Self { ctx: ctx.clone(), due: ctx.cumulative_frame_nr() + 2, work: Box::new(work) }
    }

    /// Does the work once it is due, and takes the job.
    pub fn finish(job: &mut Option<Self>) -> Option<Result<T>> {
        job.as_ref()?.ctx.request_repaint();
        job.take_if(|job| job.ctx.cumulative_frame_nr() >= job.due).map(|job| (job.work)())
    }
}
