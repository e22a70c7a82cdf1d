//! The wall clock.

use std::time::{Duration, Instant};

/// A function that says whether `budget` has not run out yet, counted from now.
pub fn within(budget: Duration) -> impl Fn() -> bool {
    let start = Instant::now();
    move || start.elapsed() < budget
}
