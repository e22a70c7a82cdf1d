//! Work in pieces: on every core with the `threads` feature, and in turn without it. The results are the same.

/// The slots of an emitter that make one piece of work.
pub const RUN: usize = 8192;

/// Does every job, and merges their results in an order that may vary.
#[inline]
pub fn each<T: Send, R: Send + Default>(
    jobs: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync + Send,
    merge: impl Fn(R, R) -> R + Sync + Send,
) -> R {
    #[cfg(feature = "threads")]
    if jobs.len() > 1 && rayon::current_num_threads() > 1 {
        let helpers = jobs.len().min(rayon::current_num_threads());
        let jobs = std::sync::Mutex::new(jobs);
        let take = || jobs.lock().ok()?.next();
        let drain = |_| std::iter::from_fn(take).map(&work).fold(R::default(), &merge);
        use rayon::iter::{IntoParallelIterator, ParallelIterator};
        return (0..helpers).into_par_iter().map(drain).reduce(R::default, &merge);
    }
    jobs.map(work).fold(R::default(), merge)
}
