//! What a scene is shown on, and how it blends: the same for every file.

use std::sync::LazyLock;

use eframe::egui::{self, Color32, Sense, Stroke, Ui, vec2};
use egui_emberlay::{Preview, ToEmberlay};
use emberlay::{Color, ColorSpace, DrawList, Filter, Image, Paint, Painter, Rect, Wrap};
use emberlay_scene::Scene;
use glam::{Affine2, UVec2};

use super::{controls, theme};

/// The side of a checkerboard's square, in pixels.
const SQUARE: f32 = 12.0;
const SQUARES: [u8; 2] = [0x48, 0x68];

#[derive(Clone, Copy, Default)]
pub struct Look {
    backdrop: Backdrop,
    /// `None` follows the scene.
    space: Option<ColorSpace>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Backdrop {
    #[default]
    Own,
    Checkerboard,
    Plain(Color32),
}

impl Look {
    pub fn space(self, scene: &Scene) -> ColorSpace {
        self.space.unwrap_or(scene.color_space())
    }

    /// The checkerboard stands for nothing at all.
    pub fn background(self, scene: &Scene) -> Color {
        match self.backdrop {
            Backdrop::Own => scene.background(),
            Backdrop::Checkerboard => Color::TRANSPARENT,
            Backdrop::Plain(color) => color.to_emberlay(),
        }
    }

    /// Paints the scene, over a checkerboard where its background lets that through.
    pub fn paint(self, scene: &mut Scene, list: &mut DrawList) {
        static BOARD: LazyLock<Image> = LazyLock::new(|| {
            let pixels = [0, 1, 1, 0].map(|square| SQUARES[square]).map(|grey| [grey, grey, grey, 255]);
            let image = Image::from_rgba8(2, 2, pixels.as_flattened()).expect("it has four pixels");
            image.with_wrap(Wrap::Repeat).with_filter(Filter::Nearest)
        });
        let (viewport, background) = (scene.viewport(), self.background(scene));
        let mut painter = Painter::new(list, viewport);
        if background.a < 1.0 {
            painter.scoped(|painter| {
                let all = Rect::from_size(viewport.size.as_vec2());
                painter.set_target_from_local(Affine2::IDENTITY);
                painter.fill(all, Paint::from(&*BOARD).tiled(all.size() / (2.0 * SQUARE)));
                painter.fill(all, background);
            });
            // Nothing that the scene sorts may go beneath it.
            painter.split();
        }
        scene.paint_with(&mut painter);
    }

    /// The picture of what [`paint`](Self::paint) painted.
    pub fn preview<'a>(self, scene: &Scene, list: &'a DrawList) -> Preview<'a> {
        Preview::new(list).background(self.background(scene)).color_space(self.space(scene))
    }

    /// Its controls, from right to left. `own` is the scene's colour space, if one scene is shown.
    pub fn controls(&mut self, ui: &mut Ui, own: Option<ColorSpace>) {
        let spaces = [
            (Some(ColorSpace::Gamma), "Gamma", "Blend as egui, browsers and Unity's gamma projects do"),
            (Some(ColorSpace::Linear), "Linear", "Blend as Bevy and Unity's linear projects do"),
        ];
        if let Some(space) = controls::segments(ui, self.space.or(own), &spaces) {
            self.space = space.filter(|_| space != own && space != self.space);
        }
        ui.add_space(6.0);
        let plain = |grey| Backdrop::Plain(Color32::from_gray(grey));
        let swatches = [
            (Backdrop::Checkerboard, "No background"),
            (plain(0xf2), "A light background"),
            (plain(0x76), "A grey background"),
            (plain(0x00), "A black background"),
            (Backdrop::Own, "The scene's own background"),
        ];
        let is_custom = swatches.iter().all(|&(backdrop, _)| backdrop != self.backdrop);
        let mut custom = match self.backdrop {
            Backdrop::Plain(color) if is_custom => color,
            _ => Color32::from_rgb(0x2c, 0x5a, 0x8c),
        };
        let picker = swatch(ui, Backdrop::Plain(custom), is_custom).on_hover_text("Any colour");
        egui::Popup::menu(&picker).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.spacing_mut().slider_width = 220.0;
            egui::color_picker::color_picker_color32(ui, &mut custom, egui::color_picker::Alpha::Opaque);
            self.backdrop = Backdrop::Plain(custom);
        });
        for (backdrop, tip) in swatches {
            if swatch(ui, backdrop, backdrop == self.backdrop).on_hover_text(tip).clicked() {
                self.backdrop = backdrop;
            }
        }
    }
}

fn swatch(ui: &mut Ui, backdrop: Backdrop, is_chosen: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(18.0, 18.0), Sense::click());
    let (painter, [dark, light]) = (ui.painter(), SQUARES.map(Color32::from_gray));
    match backdrop {
        Backdrop::Plain(color) => drop(painter.rect_filled(rect, 5, color)),
        Backdrop::Own => {
            painter.rect_filled(rect, 5, theme::CONTROL);
            painter.text(
                rect.center(),
                egui::Align2::CENTER_CENTER,
                "A",
                egui::FontId::proportional(11.0),
                theme::TEXT,
            );
        }
        Backdrop::Checkerboard => {
            painter.rect_filled(rect, 5, dark);
            for corner in [rect.min, rect.max] {
                painter.with_clip_rect(egui::Rect::from_two_pos(corner, rect.center())).rect_filled(rect, 5, light);
            }
        }
    }
    let stroke = if is_chosen { Stroke::new(2.0, theme::EMBER) } else { Stroke::new(1.0, theme::RAISED) };
    painter.rect_stroke(rect, 5, stroke, egui::StrokeKind::Outside);
    response
}

/// Gives a scene an output of `size` device-independent pixels, shown at `zoom`. Returns its place, in the area's middle.
pub fn place(ui: &Ui, scene: &mut Scene, size: glam::Vec2, zoom: f32, area: egui::Rect) -> egui::Rect {
    let pixels_per_point = ui.pixels_per_point();
    let pixels = (size * zoom * pixels_per_point).round().as_uvec2().max(UVec2::ONE);
    scene.resize(pixels, zoom * pixels_per_point);
    let shown = vec2(pixels.x as f32, pixels.y as f32) / pixels_per_point;
    let corner = ((area.center() - shown / 2.0) * pixels_per_point).round() / pixels_per_point;
    egui::Rect::from_min_size(corner, shown)
}
