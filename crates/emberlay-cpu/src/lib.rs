//! Draws Emberlay's draw lists with no GPU.

use emberlay::{Color, ColorSpace, DrawList, Pixmap};
use glam::Vec2;

/// Turns a [`DrawList`] into pixels.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Renderer {}

/// What a frame cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The list's batches, each of which is one draw call on a GPU.
    pub draw_calls: u32,
    /// The pictures that were drawn: the output and the other layers.
    pub passes: u32,
}

impl Renderer {
    /// A renderer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Clears `pixmap` to `background` at the list's size, and draws the list, blending in `space`.
    pub fn render(&mut self, list: &DrawList, background: Color, space: ColorSpace, pixmap: &mut Pixmap) -> Stats {
        let width = list.size().x as usize;
        for (index, pixel) in pixmap.reset(list.size(), space).iter_mut().enumerate() {
            let color =
                list.color_at(Vec2::new((index % width) as f32, (index / width) as f32) + 0.5, background, space);
            let rgb = color.truncate().map(|channel| space.encode(channel));
            *pixel = Color::new(rgb.x, rgb.y, rgb.z, color.w).to_rgba8();
        }
        Stats { draw_calls: list.batches().len() as u32, passes: list.layers().len() as u32 }
    }
}
