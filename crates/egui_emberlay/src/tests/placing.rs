//! Order, clips, transforms and opacity.

use egui::{Frame, ScrollArea, emath::TSTransform};
use emberlay::{Mask, RoundedRect};

use super::*;

const MIDDLE: Rect = Rect::from_min_max(pos2(80.0, 80.0), pos2(120.0, 120.0));

#[test]
fn a_widget_takes_its_space_and_plays_at_its_centre() {
    let effect = square(20.0);
    let mut app = App::with_state(Rect::NOTHING, |ui, taken| {
        *taken = ui.add(EffectView::new(&effect).size([60.0, 40.0]).scale(1.5)).rect;
    });
    assert_eq!(app.picture().bounds_of(RED), xywh(15.0, 5.0, 30.0, 30.0));
    assert_eq!(*app.state(), xywh(0.0, 0.0, 60.0, 40.0));
}

#[test]
fn over_covers_the_widget_and_is_covered_by_the_next() {
    let effect = square(60.0);
    let picture = App::new(|ui| {
        let below = blue_widget(ui, MIDDLE);
        EffectView::new(&effect).over(ui, &below);
        blue_widget(ui, xywh(110.0, 110.0, 40.0, 40.0));
    })
    .picture();
    assert_eq!([picture.at(100, 100), picture.at(115, 115)], [RED, BLUE]);
}

#[test]
fn behind_goes_between_a_widget_and_its_surroundings() {
    let effect = square(100.0);
    let picture = App::new(|ui| {
        Frame::new().fill(Color32::GREEN).inner_margin(60).show(ui, |ui| {
            ui.painter().rect_filled(xywh(40.0, 40.0, 30.0, 30.0), 0, Color32::WHITE);
            let card = Frame::new().fill(Color32::BLUE).inner_margin(30).show(ui, |ui| ui.label("Hi")).response;
            EffectView::new(&effect).behind(ui, &card);
        });
    })
    .picture();
    assert_eq!([picture.at(65, 65), picture.at(55, 55), picture.at(10, 10)], [BLUE, RED, [0, 255, 0]]);
}

#[test]
fn windows_cover_effects_but_not_those_on_top() {
    let effect = square(20.0);
    let picture = App::new(|ui| {
        window(ui, "dialog", pos2(0.0, 0.0), |ui| drop(blue_widget(ui, xywh(0.0, 0.0, 200.0, 100.0))));
        let (left, right) = (widget(ui, xywh(40.0, 90.0, 20.0, 20.0)), widget(ui, xywh(140.0, 90.0, 20.0, 20.0)));
        ui.set_clip_rect(xywh(0.0, 0.0, 100.0, 200.0));
        EffectView::new(&effect).over(ui, &left);
        EffectView::new(&effect).on_top(ui, &right);
    })
    .picture();
    assert_eq!([picture.at(50, 95), picture.at(50, 105), picture.at(150, 95)], [BLUE, RED, RED]);
}

#[test]
fn a_clip_cuts_at_the_same_pixel_as_for_eguis_shapes() {
    let effect = square(300.0);
    let mut app = App::with_state(false, |ui, by_egui| {
        ui.set_clip_rect(xywh(20.3, 30.6, 50.4, 70.2));
        let middle = widget(ui, MIDDLE);
        if *by_egui {
            ui.painter().rect_filled(MIDDLE.expand(200.0), 0, Color32::RED);
        } else {
            EffectView::new(&effect).over(ui, &middle);
        }
    });
    app.harness.set_pixels_per_point(1.5);
    let ours = app.picture();
    *app.state() = true;
    assert!(ours.bounds_of(RED).is_positive() && ours == app.picture());
}

#[test]
fn a_scroll_area_clips_and_carries_the_particles_left_in_it() {
    let effect = world_square(40.0);
    let mut app = App::with_state(0.0, |ui, offset| {
        ui.add_space(50.0);
        ui.visuals_mut().clip_rect_margin = 0.0;
        ui.spacing_mut().scroll.fade.strength = 0.0;
        ScrollArea::vertical().vertical_scroll_offset(*offset).show(ui, |ui| {
            ui.add(EffectView::new(&effect));
            ui.add_space(500.0);
        });
    });
    assert_eq!(app.picture().bounds_of(RED), xywh(30.0, 80.0, 40.0, 40.0));
    *app.state() = 45.0;
    assert_eq!(app.picture().bounds_of(RED), xywh(30.0, 50.0, 40.0, 25.0));
}

#[test]
fn layer_transforms_move_and_scale_it() {
    let (local, world) = (square(20.0), world_square(20.0));
    for effect in [&local, &world] {
        let mut app = App::with_state(TSTransform::IDENTITY, |ui, transform| {
            window(ui, "map", pos2(0.0, 0.0), |ui| {
                ui.ctx().set_transform_layer(ui.layer_id(), *transform);
                ui.add(EffectView::new(effect).size([40.0, 40.0]));
            });
        });
        assert_eq!(app.picture().bounds_of(RED), xywh(10.0, 10.0, 20.0, 20.0));
        *app.state() = TSTransform::new(vec2(30.0, 50.0), 2.0);
        assert_eq!(app.picture().bounds_of(RED), xywh(50.0, 70.0, 40.0, 40.0));
    }
}

#[test]
fn a_visual_transform_moves_and_scales_it() {
    let effect = square(20.0);
    let mut app = App::new(|ui| {
        let transform = TSTransform::new(vec2(10.0, 0.0), 3.0);
        ui.with_visual_transform(transform, |ui| ui.add(EffectView::new(&effect).size([40.0, 40.0])));
    });
    assert_eq!(app.picture().bounds_of(RED), xywh(40.0, 30.0, 60.0, 60.0));
}

#[test]
fn zoom_and_pixels_per_point_scale_it() {
    let effect = square(20.0);
    let mut app = App::new(|ui| drop(ui.add(EffectView::new(&effect).size([40.0, 40.0]))));
    app.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(2.0);
    assert_eq!(app.picture().bounds_of(RED), xywh(20.0, 20.0, 40.0, 40.0));
    app.harness.ctx.set_zoom_factor(1.5);
    assert_eq!(app.picture().bounds_of(RED), xywh(30.0, 30.0, 60.0, 60.0));
}

#[test]
fn opacity_fades_it_as_it_does_eguis_shapes() {
    let effect = square(20.0);
    let picture = App::new(|ui| {
        ui.multiply_opacity(0.4);
        ui.add(EffectView::new(&effect));
        ui.painter().rect_filled(MIDDLE, 0, Color32::RED);
    })
    .picture();
    picture.assert_near(50, 50, [102.0, 0.0, 0.0]);
    picture.assert_near(100, 100, [102.0, 0.0, 0.0]);
}

#[test]
fn masks_nest_and_end_with_their_scope() {
    let (effect, small) = (square(400.0), square(10.0));
    let half = Image::from_alpha8(1, 1, &[128]).unwrap();
    let picture = App::new(|ui| {
        ui.masked(
            |rect| Mask::new(RoundedRect::new(rect, 30.0)),
            |ui| ui.masked(|rect| Mask::image(rect, &half), |ui| ui.add(EffectView::new(&effect))),
        );
        ui.add(EffectView::new(&small));
    })
    .picture();
    picture.assert_near(50, 50, [128.0, 0.0, 0.0]);
    assert_eq!([picture.at(3, 3), picture.at(110, 50), picture.at(50, 153)], [BLACK, BLACK, RED]);
}

#[test]
fn a_view_that_is_a_mask_shows_the_contents_where_it_draws() {
    let (contents, stencil) = (square(400.0), compile(square_emitter(30.0).color(Color::hex(0x0000ff))));
    let mut app = App::with_state(false, |ui, inverted| {
        let mask = DrawnMask::new(EffectView::new(&stencil));
        ui.masked_by(if *inverted { mask.inverted() } else { mask }, |ui| ui.add(EffectView::new(&contents)));
    });
    assert_eq!(app.picture().bounds_of(RED), xywh(35.0, 35.0, 30.0, 30.0));
    *app.state() = true;
    let picture = app.picture();
    assert_eq!([picture.at(50, 50), picture.at(20, 50)], [BLACK, RED]);
}

#[test]
fn a_mask_that_shows_is_drawn_beneath_the_contents() {
    let (contents, stencil) = (square(10.0), compile(square_emitter(30.0).color(Color::hex(0x0000ff))));
    let mut app = App::with_state(false, |ui, show| {
        let mask = DrawnMask::new(EffectView::new(&stencil)).show(*show);
        ui.masked_by(mask, |ui| ui.add(EffectView::new(&contents)));
    });
    for (show, around) in [(false, BLACK), (true, BLUE)] {
        *app.state() = show;
        let picture = app.picture();
        assert_eq!([50, 38, 20].map(|x| picture.at(x, 50)), [RED, around, BLACK]);
    }
}
