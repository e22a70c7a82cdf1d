//! Tilts and faces, and where the pointer finds widgets under a look.

use egui::Key;
use emberlay::look::{Face, Filter};

use super::*;

const CARD: Rect = Rect::from_min_max(pos2(20.0, 60.0), pos2(180.0, 140.0));
const LEFT: Rect = Rect::from_min_max(pos2(20.0, 60.0), pos2(60.0, 140.0));
const PERSPECTIVE: f32 = 400.0;

fn turned(degrees: f32) -> Look {
    Look::new().tilt(glam::vec2(0.0, degrees)).perspective(PERSPECTIVE)
}

/// Where CSS's `perspective() rotateY()` shows a point of the card.
fn seen(point: Pos2, degrees: f32) -> Pos2 {
    let (from, (sin, cos)) = (point - CARD.center(), degrees.to_radians().sin_cos());
    CARD.center() + vec2(from.x * cos, from.y) / (1.0 + from.x * sin / PERSPECTIVE)
}

#[derive(Default)]
struct Flip {
    degrees: f32,
    clicked: Vec<Face>,
    pointer: Vec<(Face, Pos2)>,
}

/// A card with a button at the left of each face: blue on the front, and red on the back.
fn flip(ui: &mut Ui, flip: &mut Flip) {
    flip.pointer.clear();
    at(ui, CARD).with_look(turned(flip.degrees), |ui| {
        ui.allocate_rect(CARD, Sense::hover());
        for (face, color) in [(Face::Front, Color32::BLUE), (Face::Back, Color32::RED)] {
            at(ui, CARD).with_look(Look::new().face(face), |ui| {
                flip.clicked.extend(block(ui, LEFT, color).clicked().then_some(face));
                flip.pointer.extend(ui.tilted_pointer_pos().map(|pointer| (face, pointer)));
            });
        }
    });
}

#[track_caller]
fn assert_seen(found: Rect, part: Rect, degrees: f32) {
    let corners = [part.left_top(), part.right_top(), part.left_bottom(), part.right_bottom()];
    let expected = Rect::from_points(&corners.map(|corner| seen(corner, degrees)));
    // Only the pixels that are covered whole have the colour.
    assert!(
        expected.contains_rect(found.shrink(0.5)) && found.expand(2.5).contains_rect(expected),
        "{found} is not {expected}"
    );
}

#[test]
fn shapes_and_views_are_seen_in_perspective() {
    let effect = world_square(20.0);
    let picture = App::new(|ui| {
        at(ui, CARD).with_look(turned(50.0), |ui| {
            block(ui, CARD, Color32::BLUE);
            let part = widget(ui, LEFT);
            EffectView::new(&effect).over(ui, &part);
        });
    })
    .picture();
    assert_seen(picture.bounds_of(BLUE), CARD, 50.0);
    assert_seen(picture.bounds_of(RED), Rect::from_center_size(LEFT.center(), vec2(20.0, 20.0)), 50.0);
}

#[test]
fn each_face_shows_and_reacts_where_it_is_seen() {
    let mut app = App::with_state(Flip::default(), flip);
    // The back reads the right way round, so at 230 degrees it lies as the front does at 50.
    for (degrees, face, shown, hidden) in
        [(0.0, Face::Front, BLUE, RED), (50.0, Face::Front, BLUE, RED), (230.0, Face::Back, RED, BLUE)]
    {
        *app.state() = Flip { degrees, ..Flip::default() };
        let picture = app.picture();
        assert_seen(picture.bounds_of(shown), LEFT, degrees % 180.0);
        assert_eq!(picture.bounds_of(hidden), Rect::NOTHING);

        let point = pos2(52.0, 80.0);
        app.harness.hover_at(seen(point, degrees % 180.0));
        app.harness.step();
        assert!(matches!(app.state().pointer[..], [(of, found)] if of == face && found.distance(point) < 0.01));
        app.click(seen(point, degrees % 180.0));
        assert_eq!(app.state().clicked, [face]);
        app.click(pos2(22.0, 100.0));
        assert_eq!(app.state().clicked.len(), if degrees == 0.0 { 2 } else { 1 }, "{degrees} degrees");
    }
}

#[test]
fn a_hidden_back_neither_shows_nor_takes_a_click() {
    let mut app = App::with_state([0, 0], |ui, clicks| {
        clicks[0] += u32::from(widget(ui, CARD).clicked());
        clicks[1] += u32::from(card(ui, CARD, Color32::BLUE, turned(170.0).hide_back(true)).clicked());
    });
    assert_eq!(app.picture().bounds_of(BLUE), Rect::NOTHING);
    app.click(CARD.center());
    assert_eq!(*app.state(), [1, 0]);
}

#[test]
fn a_hidden_face_takes_its_space_and_no_scrolling() {
    let mut app = App::with_state((Face::Back, 0.0, 0.0), |ui, (face, offset, height)| {
        let list = |ui: &mut Ui| {
            egui::ScrollArea::vertical().max_height(100.0).show(ui, |ui| ui.allocate_space(vec2(100.0, 900.0)))
        };
        let shown = ui.with_look(Look::new().face(*face), list);
        *offset = shown.inner.state.offset.y;
        *height = shown.response.rect.height();
    });
    for face in [Face::Back, Face::Front] {
        app.state().0 = face;
        app.harness.hover_at(pos2(50.0, 50.0));
        let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
        app.harness.event(egui::Event::MouseWheel {
            unit,
            delta: vec2(0.0, -5.0),
            phase,
            modifiers: Default::default(),
        });
        app.play(0.5);
        let (_, offset, height) = *app.state();
        assert_eq!((offset > 0.0, height), (face == Face::Front, 100.0));
    }
}

#[test]
fn the_enclosing_clip_still_keeps_the_pointer_out() {
    let mut app = App::with_state([0, 0], |ui, clicks| {
        clicks[0] += u32::from(widget(ui, CARD).clicked());
        ui.set_clip_rect(xywh(100.0, 0.0, 100.0, 200.0));
        clicks[1] += u32::from(card(ui, CARD, Color32::BLUE, Filter::Blur(2.0)).clicked());
    });
    app.click(pos2(50.0, 100.0));
    assert_eq!(*app.state(), [1, 0]);
    app.click(pos2(150.0, 100.0));
    assert_eq!(*app.state(), [1, 1]);
}

#[test]
fn tab_visits_tilted_widgets_once_each() {
    let mut app = App::with_state(None, |ui, focused| {
        let mut buttons = ui.with_look(turned(30.0), |ui| vec![ui.button("a"), ui.button("b")]).inner;
        buttons.push(ui.button("c"));
        *focused = buttons.iter().position(Response::has_focus);
    });
    for expected in 0..3 {
        app.harness.key_press(Key::Tab);
        app.harness.run_steps(3);
        assert_eq!(*app.state(), Some(expected));
    }
}

#[test]
fn a_window_tilts_whole_with_its_widgets() {
    let mut app = App::with_state(0, |ui, clicks| {
        let area = egui::Area::new("card".into()).fixed_pos(CARD.min).show(ui.ctx(), |ui| {
            ui.allocate_rect(CARD, Sense::hover());
            *clicks += u32::from(block(ui, LEFT, Color32::BLUE).clicked());
        });
        UiLook::new(turned(50.0)).on_window(&area.response);
    });
    assert_seen(app.picture().bounds_of(BLUE), LEFT, 50.0);
    app.click(pos2(22.0, 100.0));
    assert_eq!(*app.state(), 0);
    app.click(seen(pos2(58.0, 100.0), 50.0));
    assert_eq!(*app.state(), 1);
}
