//! The wall clock.

use web_time::{Duration, Instant};

/// A function that says whether `budget` has not run out yet, counted from now.
pub fn within(budget: Duration) -> impl Fn() -> bool {
    let start = Instant::now();
    move || start.elapsed() < budget
}

/// Runs `work`, and says how long that took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}
