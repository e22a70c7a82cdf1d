//! The screen that a scene is tried on.

use emberlay_scene::Scene;
use glam::{Vec2, Vec2Swizzles};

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
    /// The screen's size in device-independent pixels, and its pixel ratio. The window has neither of its own.
    pub fn size_and_ratio(self, scene: &Scene) -> Option<(Vec2, f32)> {
        let (size, pixel_ratio) = match self.device {
            Device::Window => return None,
            Device::Design => (scene.design_size(), 1.0),
            Device::Phone => (Vec2::new(390.0, 844.0), 3.0),
            Device::Tablet => (Vec2::new(820.0, 1180.0), 2.0),
            Device::Desktop => (Vec2::new(1920.0, 1080.0), 1.0),
        };
        Some((if self.is_turned { size.yx() } else { size }, pixel_ratio))
    }
}
