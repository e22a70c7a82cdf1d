//! Frosted glass over what egui has drawn.

use emberlay::look::Filter;

use super::*;

const WHITE: [u8; 3] = [255; 3];
const YELLOW: [u8; 3] = [255, 255, 0];
const CYAN: [u8; 3] = [0, 255, 255];

fn behind(filter: Filter) -> UiLook {
    UiLook::new(Look::new().backdrop([filter]))
}

fn pane(ui: &mut Ui, rect: Rect, look: UiLook) {
    at(ui, rect).with_look(look, |ui| ui.allocate_rect(rect, Sense::hover()));
}

#[test]
fn a_backdrop_blurs_an_earlier_layer_also_from_beyond_its_box() {
    let picture = App::new(|ui| {
        window(ui, "pane", pos2(0.0, 0.0), |ui| pane(ui, xywh(104.0, 50.0, 60.0, 100.0), behind(Filter::Blur(8.0))));
        block(ui, xywh(0.0, 0.0, 100.0, 200.0), Color32::WHITE);
    })
    .picture();
    for x in 104..164 {
        let expected = 255.0 * gaussian_tail((x as f32 + 0.5 - 100.0) / 8.0);
        assert!(
            (f32::from(picture.at(x, 100)[0]) - expected).abs() <= 5.0,
            "{x}: {:?}, not {expected}",
            picture.at(x, 100)
        );
    }
    assert_eq!([picture.at(99, 100), picture.at(102, 100), picture.at(105, 45)], [WHITE, BLACK, BLACK]);
}

#[test]
fn a_backdrop_sees_shapes_views_and_backdrops_once_each_and_nothing_in_front() {
    let effect = square(20.0);
    let picture = App::new(|ui| {
        block(ui, xywh(0.0, 60.0, 200.0, 10.0), Color32::from_white_alpha(100));
        let button = block(ui, xywh(20.0, 20.0, 40.0, 20.0), Color32::BLUE);
        EffectView::new(&effect).over(ui, &button);
        pane(ui, xywh(10.0, 10.0, 100.0, 100.0), behind(Filter::Invert(1.0)).corner_radius(12));
        pane(ui, xywh(50.0, 25.0, 20.0, 10.0), behind(Filter::Invert(1.0)));
        block(ui, xywh(80.0, 80.0, 10.0, 10.0), Color32::RED);
    })
    .picture();
    assert_eq!([25, 40, 55, 80].map(|x| picture.at(x, 30)), [YELLOW, CYAN, BLUE, WHITE]);
    assert_eq!([picture.at(11, 11), picture.at(85, 85)], [BLACK, RED]);
    picture.assert_near(50, 65, [155.0; 3]);
    picture.assert_near(113, 65, [100.0; 3]);
}

#[test]
fn a_window_is_frosted_with_its_title_bar() {
    let mut app = App::with_state(Rect::NOTHING, |ui, rect| {
        block(ui, xywh(0.0, 0.0, 200.0, 200.0), Color32::BLUE);
        ui.ctx().global_style_mut(|style| style.visuals.widgets.open.weak_bg_fill = Color32::TRANSPARENT);
        let frame = egui::Frame::NONE.inner_margin(8);
        let window = egui::Window::new("Bag").frame(frame).fixed_pos([20.0, 20.0]).fixed_size([120.0, 100.0]);
        let shown =
            window.show(ui.ctx(), |ui| ui.colored_label(Color32::RED, egui::RichText::new("H").size(50.0))).unwrap();
        behind(Filter::Invert(1.0)).on_window(&shown.response);
        *rect = shown.response.rect;
    });
    let picture = app.picture();
    let (found, rect) = (picture.bounds_of(YELLOW), *app.state());
    assert!(found.min.distance(rect.min) <= 1.0 && found.max.distance(rect.max) <= 1.0, "{found} is not {rect}");
    assert!(picture.bounds_of(RED).is_positive());
}

#[test]
fn a_backdrop_fades_with_its_ui() {
    let picture = App::new(|ui| {
        ui.set_opacity(0.25);
        card(ui, xywh(20.0, 20.0, 40.0, 40.0), Color32::TRANSPARENT, behind(Filter::Invert(1.0)));
    })
    .picture();
    picture.assert_near(40, 40, [255.0 / 4.0; 3]);
}

#[test]
fn a_modal_frosts_the_dimmed_panel() {
    let picture = App::new(|ui| {
        block(ui, xywh(0.0, 0.0, 200.0, 200.0), Color32::BLUE);
        let modal = egui::Modal::new("modal".into()).frame(egui::Frame::NONE);
        modal.backdrop_color(Color32::from_black_alpha(100)).show(ui.ctx(), |ui| {
            ui.with_look(behind(Filter::Invert(1.0)), |ui| ui.allocate_space(vec2(60.0, 60.0)));
        });
    })
    .picture();
    picture.assert_near(100, 100, [255.0, 255.0, 100.0]);
    picture.assert_near(60, 100, [0.0, 0.0, 155.0]);
}
