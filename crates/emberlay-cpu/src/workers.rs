//! Shares out bands. Each is drawn by itself, so the picture is the same on any number of threads.

use fearless_simd::Level;

/// What the drawing runs on.
#[derive(Clone, Copy, Debug)]
pub struct Workers {
    pub level: Level,
    pub use_threads: bool,
}

impl Workers {
    /// Below this many pixels, waking other threads costs more than it saves.
    const MIN_THREADED_PIXELS: usize = 128 * 128;

    /// Does `work` on each band of a picture, with its number and with scratch memory from `scratch`.
    pub fn each_band<B: Send, M>(
        self,
        pixels: usize,
        bands: impl Iterator<Item = B> + Send,
        scratch: impl Fn() -> M + Sync,
        work: impl Fn(&mut M, usize, B) + Sync,
    ) {
        let bands = std::sync::Mutex::new(bands.enumerate());
        let next = || bands.lock().ok()?.next();
        let take_bands = || {
            let mut memory = None;
            while let Some((number, band)) = next() {
                work(memory.get_or_insert_with(&scratch), number, band);
            }
        };
        if self.use_threads && pixels >= Self::MIN_THREADED_PIXELS { on_all_threads(&take_bands) } else { take_bands() }
    }
}

#[cfg(feature = "threads")]
fn on_all_threads(work: &(dyn Fn() + Sync)) {
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| work()));
        work();
    });
}

#[cfg(not(feature = "threads"))]
fn on_all_threads(work: &(dyn Fn() + Sync)) {
    work();
}
