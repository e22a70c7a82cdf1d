//! Frames and clocks, in the game's seconds and in real ones.

use glam::FloatExt;

/// How long a frame took. A number of seconds converts to a frame time.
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

    /// The seconds that passed in the game.
    pub fn scaled(self) -> f32 {
        self.scaled
    }

    /// The seconds that really passed.
    pub fn unscaled(self) -> f32 {
        self.unscaled
    }
}

impl From<f32> for FrameTime {
    fn from(seconds: f32) -> Self {
        Self::new(seconds, seconds)
    }
}

/// The seconds that a pool has played.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Clock {
    pub scaled: f64,
    pub unscaled: f64,
}

/// The time from one reading of a [`Clock`] to a later one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub from: Clock,
    pub to: Clock,
}

impl Span {
    /// No time at all.
    pub fn instant(now: Clock) -> Self {
        Self { from: now, to: now }
    }

    /// The first `share` of the span, and the rest.
    pub fn split(self, share: f64) -> [Self; 2] {
        let Self { from, to } = self;
        let between =
            Clock { scaled: from.scaled.lerp(to.scaled, share), unscaled: from.unscaled.lerp(to.unscaled, share) };
        [Self { from, to: between }, Self { from: between, to }]
    }

    /// How much of the span, from 0 to 1, passes until the game's clock reads `scaled`.
    pub fn share_until(self, scaled: f64) -> f64 {
        let passed = scaled - self.from.scaled;
        if passed > 0.0 { (passed / self.seconds(false)).min(1.0) } else { 0.0 }
    }

    pub fn seconds(self, unscaled: bool) -> f64 {
        if unscaled { self.to.unscaled - self.from.unscaled } else { self.to.scaled - self.from.scaled }
    }

    /// A share of the span's length.
    pub fn frame_time(self, share: f64) -> FrameTime {
        FrameTime::new((self.seconds(false) * share) as f32, (self.seconds(true) * share) as f32)
    }
}
