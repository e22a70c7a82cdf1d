//! Limits on the work of one step, which keep an extreme description from hanging the host.

/// The most births in one step, and the most burst cycles that one step looks at.
pub const MAX_BIRTHS: usize = 1 << 21;

/// What one step may still do.
pub struct Budget {
    births: usize,
    /// Burst cycles that may be looked at.
    burst_cycles: usize,
    /// How many more points the trails may make room for.
    pub trail_points: usize,
    /// Whether anything was refused.
    pub exceeded: bool,
}

impl Budget {
    /// `room` is how many more particles may be alive.
    pub fn new(room: usize) -> Self {
        let births = MAX_BIRTHS.min(room);
        Self { births, burst_cycles: MAX_BIRTHS, trail_points: 0, exceeded: false }
    }

    /// Gives how many of the wanted births are allowed.
    pub fn spend_births(&mut self, wanted: usize) -> usize {
        let allowed = wanted.min(self.births);
        self.births -= allowed;
        self.exceeded |= allowed < wanted;
        allowed
    }

    pub fn spend_burst_cycle(&mut self) -> bool {
        self.exceeded |= self.burst_cycles == 0;
        self.burst_cycles = self.burst_cycles.saturating_sub(1);
        self.burst_cycles > 0
    }

    /// The work that has been allowed, in particles stepped.
    pub fn spent(&self, room: usize) -> usize {
        /// A birth costs about as much as stepping this many particles.
        const BIRTH_COST: usize = 8;
        let whole = Self::new(room);
        BIRTH_COST * ((whole.births - self.births) + (whole.burst_cycles - self.burst_cycles))
    }
}
