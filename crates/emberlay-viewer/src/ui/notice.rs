//! A line of news that goes by itself.

use std::time::Duration;

use egui::{Color32, Context, RichText};

/// How long news stays in view.
const SECONDS: f64 = 8.0;

#[derive(Default)]
pub struct Notice {
    text: Option<RichText>,
    /// On egui's clock.
    until: f64,
}

impl Notice {
    pub fn set(&mut self, ctx: &Context, text: String, color: Color32) {
        *self = Self { text: Some(RichText::new(text).color(color)), until: ctx.input(|input| input.time) + SECONDS };
        ctx.request_repaint();
    }

    /// The news, while it lasts.
    pub fn text(&self, ctx: &Context) -> Option<RichText> {
        let left = Duration::try_from_secs_f64(self.until - ctx.input(|input| input.time)).ok()?;
        self.text.clone().inspect(|_| ctx.request_repaint_after(left))
    }
}
