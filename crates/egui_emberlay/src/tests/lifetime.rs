//! State, time, events and repaints.

use egui::ScrollArea;

use super::*;

#[test]
fn state_is_freed_when_the_widget_goes() {
    let mut app = App::with_state(true, |ui, shown| {
        if *shown {
            ui.add(EffectView::new(Preset::Fire));
        }
    });
    app.play(0.5);
    assert!(app.stats().views == 1 && app.stats().particles > 0 && app.wants_repaint());
    *app.state() = false;
    assert!(!app.wants_repaint());
    assert_eq!(app.stats(), crate::Stats::default());
}

#[test]
fn one_view_comes_and_goes_without_restarting_another_on_the_same_widget() {
    let mut app = App::with_state((false, 0.0), |ui, (both, time)| {
        let button = ui.button("Go");
        if *both {
            EffectView::new(Preset::Sparkle).over(ui, &button);
        }
        EffectView::new(Preset::Fire).control(|player| *time = player.time()).over(ui, &button);
    });
    app.play(1.0);
    app.state().0 = true;
    app.play(0.1);
    assert!(app.stats().views == 2 && app.state().1 > 1.0);
}

#[test]
fn nothing_repaints_for_what_is_scrolled_away_or_hidden_or_still() {
    for preset in [Preset::Fire, Preset::TouchTrail] {
        let mut app = App::with_state((0.0, 1.0, 1.0), |ui, &mut (offset, opacity, speed)| {
            ui.multiply_opacity(opacity);
            ScrollArea::vertical().vertical_scroll_offset(offset).show(ui, |ui| {
                ui.add(EffectView::new(preset).speed(speed));
                ui.add_space(5000.0);
            });
        });
        for idle in [(3000.0, 1.0, 1.0), (0.0, 0.0, 1.0), (0.0, 1.0, 0.0)] {
            *app.state() = (0.0, 1.0, 1.0);
            assert!(app.wants_repaint(), "{preset}");
            *app.state() = idle;
            assert!(!app.wants_repaint(), "{preset} {idle:?}");
        }
    }
}

#[test]
fn a_view_with_an_id_plays_on_with_an_edited_asset() {
    let mut app = App::with_state((square(20.0), 0.0), |ui, (effect, time)| {
        ui.add(EffectView::new(&*effect).id_salt("glow").control(|player| *time = player.time()));
    });
    app.play(1.0);
    app.state().0 = compile(square_emitter(20.0).size_over_life(2));
    assert_eq!(app.picture().bounds_of(RED), xywh(30.0, 30.0, 40.0, 40.0));
    assert!(app.state().1 > 1.0);
}

#[test]
fn a_second_pass_takes_no_time() {
    let mut app = App::with_state(0.0, |ui, time| {
        ui.add(EffectView::new(Preset::Fire).control(|player| *time = player.time()));
        if ui.ctx().current_pass_index() == 0 {
            ui.ctx().request_discard("test");
        }
    });
    let mut time_at = |now: f64| {
        app.harness.input_mut().time = Some(now);
        app.harness.step();
        *app.state()
    };
    let start = time_at(10.0);
    assert!((time_at(10.25) - start - 0.25).abs() < 1e-4);
}

#[test]
fn it_emits_only_while_asked_to() {
    let mut app = App::with_state(false, |ui, on| drop(ui.add(EffectView::new(Preset::Sparkle).emitting(*on))));
    for _ in 0..2 {
        assert!(!app.wants_repaint() && app.stats().particles == 0);
        *app.state() = true;
        app.play(1.0);
        *app.state() = false;
        app.play(0.1);
        assert!(app.stats().particles > 0);
        app.play(4.0);
    }
}

#[test]
fn every_coin_of_every_click_arrives_once() {
    let mut app = App::with_state(0, |ui, gold| {
        let (wallet, button) = (widget(ui, xywh(170.0, 0.0, 30.0, 30.0)), ui.button("Claim"));
        let coins = EffectView::new(Preset::Coins).play_if(button.clicked()).fly_to(&wallet);
        *gold += coins.on_top(ui, &button).arrivals;
    });
    assert!(!app.wants_repaint());
    for _ in 0..2 {
        egui_kittest::kittest::Queryable::get_by_label(&app.harness, "Claim").click();
        app.play(0.2);
    }
    app.play(4.0);
    assert_eq!(*app.state(), 24);
    assert!(!app.wants_repaint());
}

#[test]
fn any_effect_flies_to_a_widget_in_a_transformed_layer() {
    let effect = square(6.0);
    let mut app = App::with_state((false, 0), |ui, (now, arrivals)| {
        window(ui, "map", pos2(0.0, 0.0), |map| {
            map.ctx().set_transform_layer(map.layer_id(), egui::emath::TSTransform::new(vec2(100.0, 0.0), 2.0));
            let target = widget(map, xywh(20.0, 70.0, 10.0, 10.0));
            let source = ui.interact(xywh(0.0, 140.0, 20.0, 20.0), ui.id().with("source"), Sense::hover());
            let flight = EffectView::new(&effect).play_if(std::mem::take(now)).fly_to(&target);
            *arrivals += flight.over(ui, &source).arrivals;
        });
    });
    app.state().0 = true;
    let mut last = Rect::NOTHING;
    while app.state().1 == 0 && app.harness.ctx.cumulative_frame_nr() < 200 {
        app.harness.step();
        last = Some(Picture(app.harness.render().unwrap()).bounds_of(RED)).filter(Rect::is_positive).unwrap_or(last);
    }
    assert_eq!(app.state().1, 1);
    assert!(last.center().distance(pos2(150.0, 150.0)) < 15.0, "{last}");
}

#[test]
fn a_burst_plays_on_top_by_itself_and_is_then_freed() {
    let effect = compile(square_emitter(20.0).duration(0.1).lifetime(0.5));
    let mut app = App::with_state(false, |ui, now| {
        window(ui, "dialog", pos2(0.0, 0.0), |ui| drop(blue_widget(ui, xywh(0.0, 0.0, 200.0, 200.0))));
        if std::mem::take(now) {
            EffectView::new(&effect).burst(ui.ctx(), pos2(60.0, 70.0));
            EffectView::new(Preset::Sparkle).size([4.0, 4.0]).burst(ui.ctx(), pos2(170.0, 170.0));
        }
    });
    *app.state() = true;
    assert_eq!(app.picture().bounds_of(RED), xywh(50.0, 60.0, 20.0, 20.0));
    app.play(5.0);
    assert!(!app.wants_repaint());
    assert_eq!(app.stats().views, 0);
}

#[test]
fn numbers_that_make_no_sense_spoil_no_other_view() {
    let effect = square(20.0);
    let mut app = App::new(|ui| {
        ui.add(EffectView::new(&effect));
        for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0] {
            let view = || EffectView::new(Preset::Coins).size([bad, bad]).scale(bad).speed(bad).rate(bad);
            let ui = &mut ui.new_child(UiBuilder::new());
            ui.set_clip_rect(xywh(100.0, 100.0, 100.0, 100.0));
            ui.soft_scroll(ScrollArea::vertical(), bad, |ui| ui.add(view().fly_to_point(pos2(bad, bad))));
            view().tint(Color32::TRANSPARENT).burst(ui.ctx(), pos2(bad, bad));
        }
    });
    assert_eq!(app.picture().bounds_of(RED), xywh(40.0, 40.0, 20.0, 20.0));
}

#[test]
fn a_speed_from_a_control_lasts_one_pass_and_a_style_outlasts_a_change_of_tint() {
    let effect = square(20.0);
    let mut app = App::with_state((true, 0.0, false), |ui, (is_hovered, time, is_unmasked)| {
        let tint = if *is_hovered { Color32::RED } else { Color32::WHITE };
        ui.add(EffectView::new(&effect).tint(tint).control(|player| {
            if *is_hovered {
                player.set_time_scale(3.0);
                player.style_mut().unmasked = true;
            }
            *time = player.time();
            *is_unmasked = player.style().unmasked;
        }));
    });
    app.play(0.5);
    app.state().0 = false;
    app.play(0.1);
    let before = app.state().1;
    app.play(1.0);
    let (_, after, is_unmasked) = *app.state();
    assert!((after - before - 1.0).abs() < 0.01 && is_unmasked, "{before} {after} {is_unmasked}");
}

#[test]
fn a_view_that_flies_does_not_take_the_state_of_one_that_does_not() {
    let effect = square(20.0);
    let mut app = App::with_state((false, 0.0), |ui, (flies, time)| {
        let button = ui.button("Go");
        if *flies {
            EffectView::new(&effect).fly_to_point(pos2(100.0, 100.0)).over(ui, &button);
        }
        EffectView::new(&effect).control(|player| *time = player.time()).over(ui, &button);
    });
    app.play(1.0);
    app.state().0 = true;
    app.play(0.1);
    assert!(app.state().1 > 1.0, "{:?}", app.state());
}
