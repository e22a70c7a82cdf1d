//! What a scene is shown on, and how it blends: the same for every file.

use std::sync::LazyLock;

use emberlay::{Color, ColorSpace, DrawList, Filter, Image, Paint, Painter, Rect, Viewport, Wrap};
use emberlay_scene::Scene;
use glam::Affine2;

/// The side of a checkerboard's square, in pixels.
const CHECKER_SIDE: f32 = 12.0;
pub const CHECKER_GREYS: [u8; 2] = [0x48, 0x68];

#[derive(Clone, Copy, Default)]
pub struct Appearance {
    pub background: Background,
    /// `None` follows the scene.
    pub space: Option<ColorSpace>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Background {
    /// The scene's own.
    #[default]
    Own,
    /// Transparent, and shown as a checkerboard.
    Checkerboard,
    /// An opaque sRGB colour.
    Plain([u8; 3]),
}

impl Appearance {
    pub fn color_space(self, scene: &Scene) -> ColorSpace {
        self.space.unwrap_or(scene.color_space())
    }

    pub fn background_color(self, scene: &Scene) -> Color {
        match self.background {
            Background::Own => scene.background(),
            Background::Checkerboard => Color::TRANSPARENT,
            Background::Plain([r, g, b]) => Color::from_rgba8([r, g, b, 255]),
        }
    }

    /// Paints the scene, over a checkerboard where the background is not opaque.
    pub fn paint(self, scene: &mut Scene, list: &mut DrawList, crop: Option<Rect>) {
        static BOARD: LazyLock<Image> = LazyLock::new(|| {
            let pixels = [0, 1, 1, 0].map(|square| CHECKER_GREYS[square]).map(|grey| [grey, grey, grey, 255]);
            let image = Image::from_rgba8(2, 2, pixels.as_flattened()).expect("it has four pixels");
            image.with_wrap(Wrap::Repeat).with_filter(Filter::Nearest)
        });
        let background = self.background_color(scene);
        let mut painter = painter(scene, list, crop);
        if background.a < 1.0 {
            painter.scoped(|painter| {
                let all = Rect::from_size(crop.map_or(scene.viewport().size.as_vec2(), |crop| crop.size()));
                painter.set_target_from_local(Affine2::IDENTITY);
                painter.fill(all, Paint::from(&*BOARD).tiled(all.size() / (2.0 * CHECKER_SIDE)));
                painter.fill(all, background);
            });
            // Nothing that the scene sorts may go beneath the checkerboard.
            painter.split();
        }
        scene.paint_with(&mut painter);
    }
}

/// A painter of a scene's output, or of a part of that in whole pixels. A scene that is zoomed in on is too large to paint whole.
pub fn painter<'a>(scene: &Scene, list: &'a mut DrawList, crop: Option<Rect>) -> Painter<'a> {
    let whole = scene.viewport();
    let Some(crop) = crop else { return Painter::new(list, whole) };
    let size = crop.size().as_uvec2();
    let mut painter = Painter::new(list, Viewport::new(size.x, size.y).with_scale(whole.scale).with_time(whole.time));
    painter.set_target_from_local(Affine2::from_translation(-crop.min) * painter.target_from_local());
    painter
}
