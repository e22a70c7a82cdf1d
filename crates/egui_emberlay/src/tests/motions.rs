//! Timelines on egui's own widgets.

use emberlay::{
    Play,
    look::{Face, Filter},
    motion::{Action, Condition, Cue, Motion, MotionAsset, MotionEvent, PropertyTrack, Timeline, Transition},
};

use super::*;

const CARD: Rect = Rect::from_min_max(pos2(60.0, 80.0), pos2(140.0, 120.0));

fn asset(motion: impl Into<Motion>) -> MotionAsset {
    MotionAsset::new(motion).unwrap()
}

/// A motion that holds these values from the start.
fn held<const N: usize>(values: [(&str, f32); N]) -> MotionAsset {
    asset(Timeline::new().tracks(values.map(|(property, value)| PropertyTrack::of(property, [(0.0, value)]))))
}

/// Moves right by 100 points in a second.
fn slide(name: &str) -> Timeline {
    Timeline::named(name).tracks([PropertyTrack::of("pos.x", [(0.0, 0.0), (1.0, 100.0)])])
}

fn blue_card(ui: &mut Ui, motion: impl Into<UiMotion>) -> crate::MotionResponse<Response> {
    at(ui, CARD).with_motion(motion, |ui| block(ui, CARD, Color32::BLUE))
}

#[test]
fn contents_are_scaled_turned_and_moved_about_their_centre_with_no_layer() {
    let motion = held([("scale.x", 0.5), ("rotation", 90.0), ("pos.y", -50.0)]);
    let effect = square(10.0);
    let mut app = App::new(|ui| {
        at(ui, CARD).with_motion(&motion, |ui| {
            block(ui, CARD, Color32::BLUE);
            let right = widget(ui, xywh(110.0, 90.0, 20.0, 20.0));
            EffectView::new(&effect).over(ui, &right);
        });
    });
    let picture = app.picture();
    assert_eq!(picture.bounds_of(BLUE), xywh(80.0, 30.0, 40.0, 40.0));
    assert!(picture.bounds_of(RED).center().distance(pos2(100.0, 60.0)) < 0.6);
    assert_eq!(app.next_passes(), 0);
}

#[test]
fn the_enclosing_clip_stays_while_the_contents_move_through_it() {
    let motion = held([("pos.x", 60.0), ("opacity", 0.5)]);
    let picture = App::new(|ui| {
        ui.set_clip_rect(xywh(130.0, 0.0, 50.0, 200.0));
        ui.multiply_opacity(0.5);
        blue_card(ui, &motion);
    })
    .picture();
    picture.assert_near(150, 100, [0.0, 0.0, 64.0]);
    assert_eq!(picture.bounds_of(picture.at(150, 100)), xywh(130.0, 80.0, 50.0, 40.0));
}

#[test]
fn the_pointer_finds_widgets_where_they_are_seen() {
    let motion = held([("scale", 0.5), ("pos.y", -60.0)]);
    let mut app = App::with_state((0, None), |ui, (clicks, pointer)| {
        at(ui, CARD).with_motion(&motion, |ui| {
            *clicks += u32::from(block(ui, CARD, Color32::BLUE).clicked());
            *pointer = ui.tilted_pointer_pos();
        });
    });
    for (point, clicks) in [(CARD.center(), 0), (pos2(135.0, 40.0), 0), (pos2(110.0, 45.0), 1)] {
        app.click(point);
        assert_eq!(app.state().0, clicks, "{point}");
    }
    app.harness.hover_at(pos2(110.0, 45.0));
    app.harness.step();
    assert_eq!(app.state().1, Some(pos2(120.0, 110.0)));
}

#[test]
fn what_is_clear_hidden_or_without_area_takes_no_click_and_asks_for_no_repaint() {
    let hidden = asset(Timeline::new().tracks([PropertyTrack::of("hidden", [(0.0, true)])]));
    for motion in [held([("opacity", 0.0)]), held([("scale", 0.0)]), hidden] {
        let mut app = App::with_state([0, 0], |ui, clicks| {
            clicks[0] += u32::from(widget(ui, CARD).clicked());
            at(ui, CARD).with_motion(&motion, |ui| {
                let card = block(ui, CARD, Color32::BLUE);
                clicks[1] += u32::from(card.clicked());
                EffectView::new(Preset::Fire).over(ui, &card);
            });
        });
        assert!(!app.wants_repaint());
        assert_eq!(app.picture().bounds_of(BLACK), xywh(0.0, 0.0, 200.0, 200.0));
        app.click(CARD.center());
        assert_eq!(*app.state(), [1, 0]);
    }
}

#[test]
fn tracks_change_the_look_that_the_contents_have_at_rest() {
    let motion = held([("filters[0].offset.y", 50.0), ("pos.x", 20.0)]);
    let picture = App::new(|ui| _ = blue_card(ui, UiMotion::new(&motion).look(hard_shadow(0.0, 0.0)))).picture();
    assert_eq!(picture.bounds_of(BLUE), CARD.translate(vec2(20.0, 0.0)));
    assert_eq!(picture.bounds_of(RED), CARD.translate(vec2(20.0, 50.0)));
}

#[test]
fn a_backdrop_reads_where_it_has_been_moved_to() {
    let motion = held([("pos.y", -60.0)]);
    let picture = App::new(|ui| {
        ui.painter().rect_filled(xywh(0.0, 0.0, 200.0, 70.0), 0, Color32::YELLOW);
        at(ui, CARD).with_motion(&motion, |ui| {
            ui.with_look(Look::new().backdrop([Filter::Invert(1.0)]), |ui| ui.allocate_rect(CARD, Sense::hover()))
        });
    })
    .picture();
    assert_eq!(picture.bounds_of(BLUE), CARD.translate(vec2(0.0, -60.0)));
}

#[test]
fn a_card_that_flips_over_shows_its_back_face() {
    let mut app = App::new(|ui| {
        at(ui, CARD).with_motion(MotionPreset::FlipOver, |ui| {
            ui.allocate_rect(CARD, Sense::hover());
            card(ui, CARD, Color32::BLUE, Look::new().face(Face::Front));
            card(ui, CARD, Color32::RED, Look::new().face(Face::Back));
        });
    });
    assert_eq!(app.next_picture().at(100, 100), BLUE);
    app.play(0.5);
    assert_eq!(app.next_picture().at(100, 100), RED);
}

#[test]
fn at_rest_it_asks_for_no_repaint_and_egui_draws_the_contents() {
    for preset in [MotionPreset::PopIn, MotionPreset::Shake, MotionPreset::Pulse, MotionPreset::Flip] {
        let mut app = App::new(|ui| _ = blue_card(ui, preset));
        assert!(app.wants_repaint() && app.stats().draw_calls > 0, "{preset:?}");
        app.play(1.0);
        assert!(!app.wants_repaint(), "{preset:?}");
        assert_eq!((app.next_passes(), app.stats().draw_calls), (0, 0), "{preset:?}");
    }
}

#[test]
fn a_loop_out_of_sight_asks_for_repaints_only_if_it_has_markers() {
    let looping = Timeline::new().play(Play::Loop).tracks([PropertyTrack::of("rotation", [(0.0, 0.0), (1.0, 9.0)])]);
    for (timeline, has_markers) in [(looping.clone(), false), (looping.markers([(0.9, "tick".into())]), true)] {
        let motion = asset(timeline);
        let mut app = App::with_state(Rect::EVERYTHING, |ui, clip| {
            ui.set_clip_rect(*clip);
            blue_card(ui, &motion);
        });
        assert!(app.wants_repaint());
        *app.state() = xywh(0.0, 0.0, 20.0, 20.0);
        assert_eq!(app.wants_repaint(), has_markers);
    }
}

#[test]
fn a_fade_tells_once_that_the_contents_have_gone() {
    let mut app = App::with_state((MotionPreset::PopIn, 0), |ui, (preset, ends)| {
        *ends += u32::from(blue_card(ui, *preset).finished);
    });
    app.play(1.0);
    *app.state() = (MotionPreset::FadeOut, 0);
    app.play(0.2);
    assert_eq!(app.state().1, 0);
    app.play(1.0);
    assert_eq!((app.state().1, app.picture().at(100, 100)), (1, BLACK));
}

#[test]
fn a_click_among_the_contents_starts_a_waiting_motion() {
    let motion = asset(slide("slide"));
    let mut app = App::new(|ui| {
        let card = blue_card(ui, UiMotion::new(&motion).waiting());
        if card.inner.clicked() {
            card.start();
        }
    });
    app.play(2.0);
    assert!(!app.wants_repaint());
    assert_eq!(app.picture().bounds_of(BLUE), CARD);
    app.click(CARD.center());
    app.play(2.0);
    assert_eq!(app.picture().bounds_of(BLUE).left(), 160.0);
}

#[test]
fn a_trigger_after_minutes_starts_at_the_beginning_and_markers_come_once_in_frames_of_two_passes() {
    let go = slide("go").markers([(0.0, "off".into()), (0.25, "quarter".into())]);
    for idle in [Timeline::named("idle"), Timeline::named("idle").play(Play::Loop).duration(1.0)] {
        let motion =
            asset(Motion::new().timelines([idle, go.clone()]).transitions([Transition::new().to("go").trigger("go")]));
        let mut app = App::with_state((false, Vec::new()), |ui, (now, events)| {
            events.extend(blue_card(ui, UiMotion::new(&motion).trigger_if("go", *now)).events);
            ui.ctx().request_discard("a second pass");
        });
        app.picture();
        *app.state() = (true, Vec::new());
        assert_eq!(app.picture_at(600.0).bounds_of(BLUE), CARD);
        app.state().0 = false;
        assert_eq!(app.picture_at(600.3).bounds_of(BLUE).left(), 90.0);
        (1..9).for_each(|step| app.step_to(600.3 + 0.2 * f64::from(step)));
        let expected = [
            MotionEvent::Started("go".into()),
            MotionEvent::Marker("off".into()),
            MotionEvent::Marker("quarter".into()),
            MotionEvent::Ended("go".into()),
        ];
        assert_eq!(app.state().1, expected);
    }
}

#[test]
fn a_flag_changes_the_state_through_a_cross_fade() {
    let raised = Timeline::named("raised").tracks([PropertyTrack::of("pos.y", [(0.0, -40.0)])]);
    let raise = Transition::new().to("raised").when([Condition::Is("hover".into())]).fade(0.4);
    let motion = Motion::new().timelines([Timeline::named("low"), raised]).transitions([raise]);
    let motion = asset(motion.flags(std::collections::BTreeMap::from([("hover".into(), false)])));
    let mut app = App::with_state(false, |ui, on| _ = blue_card(ui, UiMotion::new(&motion).flag("hover", *on)));
    assert!(!app.wants_repaint());
    *app.state() = true;
    app.step_to(100.0);
    assert_eq!(app.picture_at(100.1).bounds_of(BLUE).top(), 70.0);
}

/// Rows of 20 points, each a part.
fn rows(ui: &mut Ui, motion: &MotionAsset, names: &[&str]) -> Vec<MotionEvent> {
    let shown = ui.with_motion(motion, |ui| {
        for (index, name) in names.iter().enumerate() {
            let rect = xywh(0.0, 20.0 * index as f32, 10.0, 20.0);
            at(ui, rect).motion_part(name, |ui| ui.motion_part("icon", |ui| block(ui, rect, Color32::BLUE)));
        }
    });
    shown.events
}

fn left_of_row(picture: &Picture, row: u32) -> Option<u32> {
    (0..200).find(|&x| picture.at(x, 20 * row + 10) == BLUE)
}

#[test]
fn one_timeline_staggers_parts_from_the_first_frame() {
    let track = PropertyTrack::of("pos.x", [(0.0, 100.0), (0.2, 0.0)]).node("row */icon").stagger(0.1);
    let motion = asset(Timeline::named("enter").tracks([track]));
    let mut app = App::with_state((false, Vec::new()), |ui, (is_shown, events)| {
        if *is_shown {
            events.extend(rows(ui, &motion, &["row 1", "title", "row 2", "row 3"]));
        }
    });
    app.state().0 = true;
    for (time, lefts) in [(10.0, [100, 0, 100, 100]), (10.16, [20, 0, 70, 100]), (10.36, [0, 0, 0, 20])] {
        let picture = app.picture_at(time);
        assert_eq!([0, 1, 2, 3].map(|row| left_of_row(&picture, row)), lefts.map(Some), "at {time}");
        assert_eq!(app.state().1, [MotionEvent::Started("enter".into())]);
    }
    app.step_to(10.41);
    assert!(app.state().1[1].is_end_of("enter"));
}

#[test]
fn parts_come_and_go_while_the_others_keep_their_poses() {
    let hold = |node: &str, x: f32| PropertyTrack::of("pos.x", [(0.0, x)]).node(node);
    let motion = asset(Timeline::new().tracks([hold("a", 10.0), hold("b", 20.0), hold("c", 30.0)]));
    let mut app = App::with_state(vec!["a", "c"], |ui, names| drop(rows(ui, &motion, names)));
    for (names, lefts) in
        [(&["a", "b", "c"][..], &[10, 20, 30][..]), (&["c"], &[30]), (&["b", "c", "a"], &[20, 30, 10])]
    {
        *app.state() = names.into();
        let picture = app.next_picture();
        assert_eq!((0..4).filter_map(|row| left_of_row(&picture, row)).collect::<Vec<_>>(), lefts);
    }
    assert!(!app.wants_repaint());
}

#[test]
fn cues_reach_the_effects_and_motions_in_a_part() {
    let cue = |time: f32, node: &str, action| Cue::new().time(time).node(node).action(action);
    let cues = [
        cue(0.0, "first", Action::Burst),
        cue(0.5, "second", Action::Play),
        cue(0.5, "second", Action::Timeline("slide".into())),
    ];
    let (motion, inner, effect) = (asset(Timeline::new().cues(cues)), asset(slide("slide")), square(10.0));
    let mut app = App::new(|ui| {
        ui.with_motion(&motion, |ui| {
            for (name, x) in [("first", 0.0), ("second", 20.0), ("third", 40.0)] {
                ui.motion_part(name, |ui| {
                    let place = widget(ui, xywh(x, 0.0, 10.0, 10.0));
                    EffectView::new(&effect).play_if(false).over(ui, &place);
                    if name == "second" {
                        blue_card(ui, UiMotion::new(&inner).waiting());
                    }
                });
            }
        });
    });
    let picture = app.picture();
    assert_eq!([picture.bounds_of(RED), picture.bounds_of(BLUE)], [xywh(0.0, 0.0, 10.0, 10.0), CARD]);
    app.play(2.0);
    let picture = app.picture();
    assert_eq!((picture.bounds_of(RED), picture.bounds_of(BLUE).left()), (xywh(0.0, 0.0, 30.0, 10.0), 160.0));
    assert_eq!(app.stats().particles, 2);
}

#[test]
fn a_cue_starts_its_effect_at_its_own_time_within_a_slow_frame() {
    let motion = asset(Timeline::new().cues([Cue::new().time(0.3).action(Action::Play)]));
    let rising = compile(square_emitter(10.0).speed(100));
    let mut app = App::with_state(false, |ui, is_shown| {
        if *is_shown {
            ui.with_motion(&motion, |ui| ui.add(EffectView::new(&rising).play_if(false).size([200.0, 200.0])));
        }
    });
    *app.state() = true;
    [9.0, 9.25].into_iter().for_each(|time| app.step_to(time));
    assert!(app.picture_at(9.5).bounds_of(RED).center().distance(pos2(100.0, 80.0)) < 0.6);
}

#[test]
fn a_window_moves_whole_with_its_widgets() {
    let motion = held([("pos.y", -60.0), ("scale", 0.5)]);
    let mut app = App::with_state(0, |ui, clicks| {
        let area = egui::Area::new("card".into()).fixed_pos(CARD.min).fade_in(false).show(ui.ctx(), |ui| {
            *clicks += u32::from(block(ui, CARD, Color32::BLUE).clicked());
        });
        UiMotion::new(&motion).on_window(&area.response);
    });
    assert_eq!(app.picture().bounds_of(BLUE), xywh(80.0, 30.0, 40.0, 20.0));
    app.click(CARD.center());
    assert_eq!(*app.state(), 0);
    app.click(pos2(100.0, 40.0));
    assert_eq!(*app.state(), 1);
}

#[test]
fn unknown_names_leave_the_rest_playing() {
    let tracks = [PropertyTrack::of("pos.y", [(0.0, 9.0)]).node("nobody"), PropertyTrack::of("pos.x", [(0.0, 20.0)])];
    let motion = asset(Timeline::new().tracks(tracks));
    let wrong = UiMotion::new(&motion).flag("no", true).value("no", 1.0).trigger_if("no", true).play_if("no", true);
    let mut app = App::new(|ui| _ = blue_card(ui, wrong.clone()));
    assert_eq!(app.picture().bounds_of(BLUE), CARD.translate(vec2(20.0, 0.0)));
    assert!(!app.wants_repaint());
}
