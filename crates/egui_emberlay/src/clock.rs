use egui::Context;

/// A view's own time. egui may run several passes for one frame, and none at all for a long while.
#[derive(Default)]
pub(crate) struct Clock(Option<f64>);

impl Clock {
    /// The seconds since the last call, or 0 at the first.
    pub fn tick(&mut self, ctx: &Context) -> f32 {
        let now = ctx.input(|input| input.time);
        self.0.replace(now).map_or(0.0, |before| (now - before).max(0.0) as f32)
    }
}
