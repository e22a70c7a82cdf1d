//! Work in the background.

use std::sync::mpsc::{self, Receiver, TryRecvError};

use anyhow::{Result, anyhow};
use egui::Context;

/// Work on a thread of its own, which wakes the window when it is done.
pub struct Job<T>(Receiver<Result<T>>);

/// As large as the main thread's, for which the loaders' limits on nesting are set.
pub const STACK_BYTES: usize = 8 << 20;

impl<T: Send + 'static> Job<T> {
    pub fn start(ctx: &Context, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let ctx = ctx.clone();
        // If the thread does not start or does not finish, the sender is dropped, which `finish` reports.
        let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let _ = sender.send(work());
            ctx.request_repaint();
        });
        Self(receiver)
    }

    /// Takes the outcome, and the job with it, once there is one.
    pub fn finish(job: &mut Option<Self>) -> Option<Result<T>> {
        let outcome = match job.as_ref()?.0.try_recv() {
            Err(TryRecvError::Empty) => return None,
            received => received.unwrap_or_else(|_| Err(anyhow!("the work stopped short; the terminal may say why"))),
        };
        *job = None;
        Some(outcome)
    }
}
