//! A line of news that goes by itself.

use std::time::Duration;

use egui::{Color32, Context, RichText, Ui};

use super::controls;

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

    pub fn is_shown(&self) -> bool {
        self.text.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let left = Duration::try_from_secs_f64(self.until - ui.input(|input| input.time)).ok();
        self.text.take_if(|_| left.is_none());
        if let Some((text, left)) = self.text.clone().zip(left) {
            controls::one_line(ui, text);
            ui.ctx().request_repaint_after(left);
        }
    }
}
