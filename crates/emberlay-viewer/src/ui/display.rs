//! Showing a scene, and the controls for its background, blending and screen.

use egui::{Align, Button, Color32, Layout, Popup, PopupCloseBehavior, Sense, Stroke, Ui, vec2};
use egui_emberlay::Preview;
use emberlay::{ColorSpace, DrawList};
use emberlay_scene::Scene;
use glam::UVec2;

use super::{controls, theme};
use crate::state::{
    appearance::{Appearance, Background, CHECKER_GREYS},
    screen::{Device, Screen},
};

/// The colour that the picker starts from.
const FIRST_CUSTOM: [u8; 3] = [0x2c, 0x5a, 0x8c];

/// The picture of what [`Appearance::paint`] painted.
pub fn preview<'a>(appearance: Appearance, scene: &Scene, list: &'a DrawList) -> Preview<'a> {
    Preview::new(list).background(appearance.background_color(scene)).color_space(appearance.color_space(scene))
}

/// Shows groups of controls from right to left, or in a narrow window as the rows of a menu.
pub fn beside_or_folded(ui: &mut Ui, groups: &mut [&mut dyn FnMut(&mut Ui)]) {
    if !theme::is_narrow(ui.ctx()) {
        return groups.iter_mut().for_each(|group| group(ui));
    }
    let button = ui.button("⚙").on_hover_text("How it is shown");
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        let row = vec2(theme::dialog_width(ui.ctx(), 420.0), theme::BAR_HEIGHT);
        groups
            .iter_mut()
            .for_each(|group| _ = ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), group));
    });
}

/// Lays the controls out from right to left. `own` is the scene's colour space, if one scene is shown.
pub fn appearance_controls(ui: &mut Ui, appearance: &mut Appearance, own: Option<ColorSpace>) {
    let spaces = [
        (Some(ColorSpace::Gamma), "Gamma", "Blend as egui, browsers and Unity's gamma projects do"),
        (Some(ColorSpace::Linear), "Linear", "Blend as Bevy and Unity's linear projects do"),
    ];
    if let Some(space) = controls::segments(ui, appearance.space.or(own), &spaces) {
        appearance.space = space.filter(|_| space != own && space != appearance.space);
    }
    ui.add_space(6.0);
    let plain = |grey| Background::Plain([grey; 3]);
    let swatches = [
        (Background::Checkerboard, "No background"),
        (plain(0xf2), "A light background"),
        (plain(0x76), "A grey background"),
        (plain(0x00), "A black background"),
        (Background::Own, "The scene's own background"),
    ];
    let is_custom = swatches.iter().all(|&(background, _)| background != appearance.background);
    let custom = match appearance.background {
        Background::Plain(color) if is_custom => color,
        _ => FIRST_CUSTOM,
    };
    let picker = swatch(ui, Background::Plain(custom), is_custom).on_hover_text("Any colour");
    Popup::menu(&picker).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.spacing_mut().slider_width = 220.0;
        let mut color = Color32::from_rgb(custom[0], custom[1], custom[2]);
        egui::color_picker::color_picker_color32(ui, &mut color, egui::color_picker::Alpha::Opaque);
        appearance.background = Background::Plain([color.r(), color.g(), color.b()]);
    });
    for (background, tip) in swatches {
        if swatch(ui, background, background == appearance.background).on_hover_text(tip).clicked() {
            appearance.background = background;
        }
    }
}

/// Lays the controls out from right to left.
pub fn screen_controls(ui: &mut Ui, screen: &mut Screen) {
    let turn = Button::selectable(screen.is_turned, "⟳");
    screen.is_turned ^=
        ui.add_enabled(screen.device != Device::Window, turn).on_hover_text("Turn it on its side").clicked();
    let devices = [
        (Device::Window, "Window", "Fill the window: resize that to see the scaling rule at work"),
        (Device::Design, "Design", "The size that the scene was designed for"),
        (Device::Phone, "Phone", "390 × 844, at 3 pixels each"),
        (Device::Tablet, "Tablet", "820 × 1180, at 2 pixels each"),
        (Device::Desktop, "Desktop", "1920 × 1080"),
    ];
    if let Some(device) = controls::segments(ui, screen.device, &devices) {
        *screen = Screen { device, is_turned: false };
    }
}

fn swatch(ui: &mut Ui, background: Background, is_chosen: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(18.0, 18.0), Sense::click());
    let painter = ui.painter();
    let [dark, light] = CHECKER_GREYS.map(Color32::from_gray);
    match background {
        Background::Plain([r, g, b]) => drop(painter.rect_filled(rect, 5, Color32::from_rgb(r, g, b))),
        Background::Own => {
            painter.rect_filled(rect, 5, theme::CONTROL);
            painter.text(
                rect.center(),
                egui::Align2::CENTER_CENTER,
                "A",
                egui::FontId::proportional(11.0),
                theme::TEXT,
            );
        }
        Background::Checkerboard => {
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

/// Gives a scene an output of `size` device-independent pixels, shown at `zoom`. Returns its place, in the area's
/// middle.
pub fn place(ui: &Ui, scene: &mut Scene, size: glam::Vec2, zoom: f32, area: egui::Rect) -> egui::Rect {
    let pixels_per_point = ui.pixels_per_point();
    let pixels = (size * zoom * pixels_per_point).round().as_uvec2().max(UVec2::ONE);
    scene.resize(pixels, zoom * pixels_per_point);
    let shown = vec2(pixels.x as f32, pixels.y as f32) / pixels_per_point;
    let corner = ((area.center() - shown / 2.0) * pixels_per_point).round() / pixels_per_point;
    egui::Rect::from_min_size(corner, shown)
}
