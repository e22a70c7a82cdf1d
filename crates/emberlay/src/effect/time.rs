/// How long a frame took. A number of seconds converts to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameTime {
    pub(super) scaled: f32,
    pub(super) unscaled: f32,
}

impl FrameTime {
    /// The seconds that passed in the game, which may be slowed or paused, and those that really passed.
    ///
    /// A negative number or NaN counts as 0.
    pub fn new(scaled: f32, unscaled: f32) -> Self {
        Self { scaled: scaled.max(0.0), unscaled: unscaled.max(0.0) }
    }
}

impl From<f32> for FrameTime {
    fn from(seconds: f32) -> Self {
        Self::new(seconds, seconds)
    }
}
