//! Views that show one simulation.

use emberlay::effect::NodePart;

use super::*;

#[test]
fn like_views_show_one_simulation_in_their_own_places_and_tints() {
    let effect = compile(square_emitter(20.0).color(Color::WHITE));
    let mut app = App::new(|ui| {
        for (x, tint) in [(0.0, Color32::RED), (100.0, Color32::BLUE)] {
            let view = EffectView::new(&effect).shared(1).tint(tint);
            view.over(ui, &ui.interact(xywh(x, 50.0, 20.0, 20.0), ui.id().with(tint), Sense::hover()));
        }
    });
    let picture = app.picture();
    assert_eq!(picture.bounds_of(RED), xywh(0.0, 50.0, 20.0, 20.0));
    assert_eq!(picture.bounds_of(BLUE), xywh(100.0, 50.0, 20.0, 20.0));
    assert_eq!((app.stats().views, app.stats().particles), (2, 1));
}

#[test]
fn views_in_other_colors_share_and_a_controlled_view_takes_its_color_too() {
    let effect = compile(square_emitter(20.0).color(Color::hex(0x00ff00)));
    let mut app = App::new(|ui| {
        let node = |x: f32, y: f32| ui.interact(xywh(x, y, 20.0, 20.0), ui.id().with(x as u32), Sense::hover());
        EffectView::new(&effect).shared(1).color(Color32::RED).over(ui, &node(0.0, 50.0));
        EffectView::new(&effect).shared(1).color(Color32::BLUE).over(ui, &node(100.0, 50.0));
        EffectView::new(&effect).color(Color32::BLUE).control(|_| {}).over(ui, &node(120.0, 50.0));
    });
    let picture = app.picture();
    assert_eq!(picture.bounds_of(RED), xywh(0.0, 50.0, 20.0, 20.0));
    assert_eq!(picture.bounds_of(BLUE), xywh(100.0, 50.0, 40.0, 20.0));
    assert_eq!((app.stats().views, app.stats().particles), (3, 2));
}

#[test]
fn views_with_other_corners_do_not_share_a_border() {
    let effect = compile(square_emitter(4.0).once(900)).emitting_from(NodePart::Border).unwrap();
    let mut app = App::new(|ui| {
        for (x, radius) in [(10.0, 0), (70.0, 25), (130.0, 0)] {
            let button = widget(ui, xywh(x, 10.0, 50.0, 50.0));
            EffectView::new(&effect).shared(1).corner_radius(radius).over(ui, &button);
        }
    });
    let picture = app.picture();
    assert_eq!([10, 70, 95, 130].map(|x| picture.at(x, 10)), [RED, BLACK, RED, RED]);
    assert_eq!(app.stats().particles, 1800);
}

#[test]
fn every_view_that_shares_hears_of_the_end_once() {
    let effect = compile(square_emitter(20.0).duration(0.1).lifetime(0.2));
    let mut app = App::with_state([0; 4], |ui, ends| {
        for (index, ends) in ends.iter_mut().enumerate() {
            let button = ui.button("Go");
            let view = EffectView::new(&effect).shared(1);
            let view = if index < 2 { view } else { view.control(|_| {}) };
            *ends += u32::from(view.over(ui, &button).finished);
        }
    });
    app.play(1.0);
    assert_eq!(*app.state(), [1; 4]);
    assert!(!app.wants_repaint());
}
