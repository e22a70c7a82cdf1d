//! Lines, models, canvases and previews.

use emberlay::{
    ColorSpace, DrawList, Model, Painter, Viewport,
    line::LineDesc,
    model::{AnimationClip, Channel, ModelData, Part},
};

use super::*;
use crate::{Canvas, Preview};

#[test]
fn a_line_follows_its_description_and_rests() {
    let mut app = App::with_state(1.0, |ui, shown| {
        let mut desc = LineDesc::new([(10.0, 20.0), (90.0, 20.0)]).with_width(10.0).with_color(Color::hex(0xff0000));
        desc.visible.1 = *shown;
        ui.add_space(30.0);
        ui.add(LineView::new(desc));
    });
    assert_eq!(app.picture().bounds_of(RED), xywh(10.0, 45.0, 80.0, 10.0));
    assert!(!app.wants_repaint());
    *app.state() = 0.5;
    assert_eq!(app.picture().bounds_of(RED), xywh(10.0, 45.0, 40.0, 10.0));
    *app.state() = f32::NAN;
    assert_eq!(app.picture().bounds_of(RED), Rect::NOTHING);
}

#[test]
fn a_line_joins_two_widgets() {
    let picture = App::new(|ui| {
        let (from, to) = (blue_widget(ui, xywh(20.0, 90.0, 20.0, 20.0)), widget(ui, xywh(160.0, 90.0, 20.0, 20.0)));
        let desc = LineDesc::default().with_width(4.0).with_color(Color::hex(0xff0000));
        LineView::new(desc).between(&from, &to).behind(ui, &from);
    })
    .picture();
    assert_eq!(picture.bounds_of(RED), xywh(40.0, 98.0, 130.0, 4.0));
}

#[test]
fn a_model_fits_its_box_and_repaints_only_while_it_turns() {
    let cube = Model::from(emberlay::builtin::mesh("builtin:cube").unwrap());
    let mut app = App::with_state(0.0, |ui, spin| {
        ui.add(ModelView::new(&cube).unlit().tint(Color32::RED).spin(*spin));
    });
    let front = app.picture().bounds_of(RED);
    assert!(front.center() == pos2(50.0, 50.0) && (50.0..=100.0).contains(&front.width()), "{front}");
    assert!(!app.wants_repaint());
    *app.state() = 90.0;
    app.play(0.45);
    let turned = app.picture().bounds_of(RED);
    assert!((turned.width() / front.width() - 2f32.sqrt()).abs() < 0.08, "{turned}");
    assert!(app.wants_repaint());
}

/// A quad that slides 2 of its widths to the right in half a second, and stays there for a long time.
fn sliding_quad() -> Model {
    let mut part = Part::new(emberlay::builtin::mesh("builtin:quad").unwrap());
    part.node = Some(0);
    let mut channel = Channel::default();
    channel.times = vec![0.0, 0.5, 100.0];
    channel.values = [0.0, 2.0, 2.0].map(|x| x * glam::Vec4::X).into();
    let mut clip = AnimationClip::default();
    clip.name = "slide".into();
    clip.channels.push(channel);
    let mut data = ModelData::default();
    data.nodes.push(Default::default());
    data.nodes[0].name = "quad".into();
    data.parts.push(part);
    data.animations.push(clip);
    Model::new(data).unwrap()
}

#[test]
fn an_animation_reaches_in_from_a_box_that_is_out_of_view_and_rests_when_it_cannot() {
    let quad = sliding_quad();
    let mut app = App::with_state(-100.0, |ui, x| {
        let slot = widget(ui, xywh(*x, 50.0, 50.0, 50.0));
        ModelView::new(&quad).unlit().tint(Color32::RED).animation("slide").over(ui, &slot);
    });
    app.play(0.6);
    assert_eq!(app.picture().bounds_of(RED), xywh(0.0, 50.0, 50.0, 50.0));
    assert!(app.wants_repaint());
    *app.state() = -300.0;
    assert!(!app.wants_repaint());
}

#[test]
fn a_clip_that_plays_once_ends_in_one_pass_and_then_asks_for_no_repaint() {
    let quad = sliding_quad();
    let mut app = App::with_state((false, 0), |ui, (restarts, ends)| {
        let slot = widget(ui, xywh(-500.0, 0.0, 50.0, 50.0));
        let view = ModelView::new(&quad).animation("slide").once().speed(200.0).restart_if(std::mem::take(restarts));
        *ends += u32::from(view.over(ui, &slot).animation_ended);
    });
    for expected in [1, 2] {
        assert!(app.wants_repaint());
        app.play(1.0);
        assert_eq!((app.state().1, app.wants_repaint()), (expected, false));
        app.state().0 = true;
    }
}

#[test]
fn an_effect_follows_a_models_bone_in_its_depth() {
    let (quad, square) = (sliding_quad(), square(2.0));
    let mut app = App::with_state(1.0, |ui, depth| {
        let slot = widget(ui, xywh(0.0, 50.0, 50.0, 50.0));
        let bone = emberlay::model::Bone::named("quad").offset(glam::Vec3::Z * *depth);
        let view = ModelView::new(&quad).unlit().tint(Color32::BLUE).animation("slide");
        view.effect(EffectView::new(&square).bone(bone)).over(ui, &slot);
    });
    app.play(0.6);
    let picture = app.picture();
    assert_eq!(
        [RED, BLUE].map(|color| picture.bounds_of(color)),
        [xywh(75.0, 25.0, 100.0, 100.0), xywh(100.0, 50.0, 50.0, 50.0)]
    );
    *app.state() = -1.0;
    assert_eq!(app.picture().at(125, 75), RED);
}

#[test]
fn a_parameter_changes_an_effect_while_it_plays() {
    let growing = compile(square_emitter(10.0).size_over_life(1));
    let mut app = App::with_state(2.0, |ui, size| {
        ui.add(EffectView::new(&growing).parameter("emitters.square.size_over_life", *size));
    });
    assert_eq!(app.picture().bounds_of(RED), xywh(40.0, 40.0, 20.0, 20.0));
    *app.state() = 4.0;
    assert_eq!(app.picture().bounds_of(RED), xywh(30.0, 30.0, 40.0, 40.0));
}

#[test]
fn a_canvas_paints_in_the_uis_coordinates() {
    let mut app = App::new(|ui| {
        ui.add_space(30.0);
        ui.add(Canvas::new(|painter, rect| painter.fill(rect, Color::hex(0xff0000))).size([50.0, 20.0]));
    });
    assert_eq!(app.picture().bounds_of(RED), xywh(0.0, 30.0, 50.0, 20.0));
    assert!(!app.wants_repaint());
}

#[test]
fn a_preview_blends_in_either_space() {
    let mut list = DrawList::default();
    Painter::new(&mut list, Viewport::new(8, 8))
        .fill(emberlay::Rect::xywh(0.0, 0.0, 8.0, 8.0), Color::WHITE.with_alpha(0.5));
    let mut app = App::with_state(ColorSpace::Gamma, |ui, space| {
        let screen = widget(ui, xywh(0.0, 0.0, 100.0, 100.0));
        // The first passes come before `install`.
        let _ = Preview::new(&list).background(Color::BLACK).color_space(*space).over(ui, &screen);
    });
    app.picture().assert_near(50, 50, [128.0; 3]);
    *app.state() = ColorSpace::Linear;
    app.picture().assert_near(50, 50, [188.0; 3]);
}
