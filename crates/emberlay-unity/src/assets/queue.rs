//! Unity's render queues. A lower one is drawn earlier.

pub(crate) const BACKGROUND: i32 = 1000;
pub(crate) const GEOMETRY: i32 = 2000;
pub(crate) const ALPHA_TEST: i32 = 2450;
/// The last queue that Unity draws before everything transparent.
pub(crate) const LAST_OPAQUE: i32 = 2500;
pub(crate) const TRANSPARENT: i32 = 3000;
pub(crate) const OVERLAY: i32 = 4000;
