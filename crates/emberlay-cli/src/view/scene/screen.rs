//! The screen that a scene is tried on.

use eframe::egui::{Button, Ui};
use emberlay_scene::Scene;
use glam::{Vec2, Vec2Swizzles};

use crate::view::controls;

#[derive(Clone, Copy, Default)]
pub struct Screen {
    pub device: Device,
    pub is_turned: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Device {
    #[default]
    Window,
    Design,
    Phone,
    Tablet,
    Desktop,
}

impl Screen {
    /// Its size in device-independent pixels, and its own pixels for each. The window has no size of its own.
    pub fn measures(self, scene: &Scene) -> Option<(Vec2, f32)> {
        let (size, pixel_ratio) = match self.device {
            Device::Window => return None,
            Device::Design => (scene.design_size(), 1.0),
            Device::Phone => (Vec2::new(390.0, 844.0), 3.0),
            Device::Tablet => (Vec2::new(820.0, 1180.0), 2.0),
            Device::Desktop => (Vec2::new(1920.0, 1080.0), 1.0),
        };
        Some((if self.is_turned { size.yx() } else { size }, pixel_ratio))
    }

    /// From right to left.
    pub fn controls(&mut self, ui: &mut Ui) {
        let turn = Button::selectable(self.is_turned, "⟳");
        self.is_turned ^=
            ui.add_enabled(self.device != Device::Window, turn).on_hover_text("Turn it on its side").clicked();
        let devices = [
            (Device::Window, "Window", "Fill the window: resize that to see the scaling rule at work"),
            (Device::Design, "Design", "The size that the scene was designed for"),
            (Device::Phone, "Phone", "390 × 844, at 3 pixels each"),
            (Device::Tablet, "Tablet", "820 × 1180, at 2 pixels each"),
            (Device::Desktop, "Desktop", "1920 × 1080"),
        ];
        if let Some(device) = controls::segments(ui, self.device, &devices) {
            *self = Self { device, is_turned: false };
        }
    }
}
