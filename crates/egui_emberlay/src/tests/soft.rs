//! Soft edges, over a checkerboard: what shows through them cannot be faked by painting a colour.

use egui::{RichText, ScrollArea};

use super::*;

const SOFTNESS: f32 = 40.0;
const VIEW: Rect = Rect::from_min_max(pos2(20.0, 20.0), pos2(180.0, 180.0));

fn checker_at(x: u32, y: u32) -> [f32; 3] {
    if (x / 10 + y / 10).is_multiple_of(2) { [0.0, 200.0, 40.0] } else { [30.0, 30.0, 30.0] }
}

/// Shows 1000 by 1000 points of content, scrolled by `offset`.
fn scrolled(ui: &mut Ui, offset: egui::Vec2, softness: f32, content: impl FnOnce(&mut Ui, &Response)) {
    for (x, y) in (0..400).map(|cell| (cell % 20 * 10, cell / 20 * 10)) {
        let [r, g, b] = checker_at(x, y).map(|channel| channel as u8);
        ui.painter().rect_filled(xywh(x as f32, y as f32, 10.0, 10.0), 0, Color32::from_rgb(r, g, b));
    }
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(VIEW));
    ui.visuals_mut().clip_rect_margin = 0.0;
    let hidden = egui::scroll_area::ScrollBarVisibility::AlwaysHidden;
    ui.soft_scroll(ScrollArea::both().scroll_offset(offset).scroll_bar_visibility(hidden), softness, |ui| {
        let all = ui.allocate_response(vec2(1000.0, 1000.0), Sense::hover());
        content(ui, &all);
    });
}

/// Checks each pixel against `color`, covered as the distances inside the left, top, right and bottom edges say.
#[track_caller]
fn assert_faded(picture: &Picture, color: [u8; 3], coverage: impl Fn([f32; 4]) -> f32) {
    for (x, y, _) in picture.0.enumerate_pixels() {
        let point = pos2(x as f32 + 0.5, y as f32 + 0.5);
        let (before, after) = (point - VIEW.min, VIEW.max - point);
        let inside = [before.x, before.y, after.x, after.y].map(|distance| distance / SOFTNESS);
        let share = if VIEW.contains(point) { coverage(inside).min(1.0) } else { 0.0 };
        let beneath = checker_at(x, y);
        picture.assert_near(x, y, [0, 1, 2].map(|at| egui::lerp(beneath[at]..=f32::from(color[at]), share)));
    }
}

fn nearest(inside: [f32; 4]) -> f32 {
    inside.into_iter().fold(1.0, f32::min)
}

fn fill(ui: &mut Ui, all: &Response) {
    ui.painter().rect_filled(all.rect, 0, Color32::BLUE);
}

#[test]
fn eguis_shapes_fade_to_what_lies_beneath() {
    let picture = App::new(|ui| scrolled(ui, vec2(300.0, 300.0), SOFTNESS, fill)).picture();
    assert_faded(&picture, BLUE, nearest);
}

#[test]
fn effects_fade_alike() {
    let effect = square(1000.0);
    let content = |ui: &mut Ui, all: &Response| _ = EffectView::new(&effect).over(ui, all);
    let picture = App::new(|ui| scrolled(ui, vec2(300.0, 300.0), SOFTNESS, content)).picture();
    assert_faded(&picture, RED, nearest);
}

#[test]
fn an_edge_fades_only_as_far_as_there_is_more_beyond_it() {
    let picture = App::new(|ui| scrolled(ui, vec2(0.0, SOFTNESS / 2.0), SOFTNESS, fill)).picture();
    assert_faded(&picture, BLUE, |[_, top, right, bottom]| nearest([1.0, 2.0 * top, right, bottom]));
}

#[test]
fn text_keeps_its_letters_while_the_font_atlas_grows() {
    let mut app = App::with_state((0.0, 0), |ui, (softness, pass)| {
        scrolled(ui, vec2(0.0, 300.0), *softness, |ui, _| {
            let font = egui::FontId::proportional(60.0);
            ui.painter().text(pos2(30.0, 5.0), egui::Align2::LEFT_TOP, "HE", font, Color32::WHITE);
        });
        *pass += 1;
        if *softness > 0.0 {
            let letters = RichText::new("ABCDEFGHKMNOPQRSUVWXYZ").size(90.0 + *pass as f32);
            ui.new_child(UiBuilder::new().invisible()).label(letters);
        }
    });
    let hard = app.picture();
    app.state().0 = SOFTNESS;
    let atlas = |app: &App<_>| app.harness.ctx.fonts(|fonts| fonts.font_image_size());
    let before = atlas(&app);
    app.harness.step();
    assert_ne!(atlas(&app), before);
    let soft = Picture(app.harness.render().unwrap());

    let letters: Vec<_> = hard.0.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 == [255; 4]).collect();
    assert!(letters.len() > 200);
    for (x, y, _) in letters {
        let share = ((y as f32 + 0.5 - VIEW.top()) / SOFTNESS).min(1.0);
        soft.assert_near(x, y, checker_at(x, y).map(|beneath| egui::lerp(beneath..=255.0, share)));
    }
}

#[test]
fn a_long_list_adds_and_fades_only_the_rows_in_view() {
    let effect = square(20.0);
    let mut app = App::new(|ui| {
        ui.visuals_mut().clip_rect_margin = 0.0;
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.soft_scroll_rows(ScrollArea::vertical().vertical_scroll_offset(2000.0), SOFTNESS, 20.0, 1000, |ui, rows| {
            rows.for_each(|_| drop(ui.add(EffectView::new(&effect).size([20.0, 20.0]))));
        });
    });
    let picture = app.picture();
    picture.assert_near(10, 9, [255.0 * 9.5 / SOFTNESS, 0.0, 0.0]);
    assert_eq!(picture.at(10, 100), RED);
    assert!((10..=12).contains(&app.stats().views), "{:?}", app.stats());
    assert_eq!(app.stats().draw_calls, 1);
}

#[test]
fn only_the_shapes_in_a_soft_edge_are_taken_from_egui() {
    let mut app = App::new(|ui| {
        ui.soft_scroll(ScrollArea::vertical().vertical_scroll_offset(500.0), SOFTNESS, |ui| {
            (0..100).for_each(|row| _ = ui.label(format!("Row {row}")));
        });
    });
    assert_eq!((app.next_passes(), app.stats().draw_calls), (0, 2));
    let texts = app.harness.output().shapes.iter().filter(|at| matches!(at.shape, egui::Shape::Text(_)));
    let left_to_egui = texts.fold(Rect::NOTHING, |bounds, at| bounds.union(at.shape.visual_bounding_rect()));
    assert!(left_to_egui.height() > 60.0 && left_to_egui.height() < 200.0 - SOFTNESS, "{left_to_egui}");
}
