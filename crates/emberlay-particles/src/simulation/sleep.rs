//! Sleep, for an effect that cannot be seen.

use emberlay_base::Rect;

use super::Simulation;

impl Simulation {
    /// A box that nothing of the effect can ever leave, placed as its local parts are.
    ///
    /// `None` if there is no such box, and for an effect in world space or with a target. Those never sleep.
    pub fn reach(&self) -> Option<Rect> {
        let reach = self.program.0.bounds.reach.as_ref().filter(|_| self.target.is_none())?;
        Some(reach.rect(&self.pose, &self.outline, self.viewport_width))
    }

    /// While the simulation sleeps, advancing costs next to nothing: its clock runs on and its events fire on time.
    ///
    /// On waking it replays at most its longest lifetime. Drawing wakes it. Without a [`reach`](Self::reach) it stays awake.
    pub fn set_asleep(&mut self, asleep: bool) {
        if self.asleep && !asleep {
            self.catch_up();
        }
        self.asleep = asleep && self.program.0.bounds.reach.is_some() && self.target.is_none();
        if self.asleep {
            self.rest();
        }
    }

    /// Brings its particles up to date after sleep, or prewarms them, as drawing does first.
    #[inline]
    pub fn wake(&mut self) {
        self.asleep = false;
        self.catch_up();
    }

    /// Whether the simulation sleeps. Its particles are then out of date.
    pub fn is_asleep(&self) -> bool {
        self.asleep
    }
}
