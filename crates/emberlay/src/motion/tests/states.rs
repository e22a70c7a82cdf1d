use super::*;

const POPUP: &str = r#"(
    timelines: [
        (name: "open", tracks: [(property: "x", keys: [(0, 0), (1, 10)]), (property: "pos.x", keys: [(0, 8)])]),
        (name: "idle", play: Loop, tracks: [(property: "x", keys: [(0, 20), (4, 60)])]),
        (name: "close", tracks_of: "open", reverse: true),
        (name: "hot", tracks: [(property: "x", keys: [(0, 100)]), (property: "hidden", keys: [(0, true)])]),
    ],
    transitions: [
        (from: "open", to: "idle", exit_time: 0.5, fade: 1),
        (from: "idle", to: "close", trigger: "close", exit_time: 1),
        (to: "hot", when: [Is("hover"), Above("level", 2)], fade: 2, ease: QuadIn),
        (from: "hot", to: "idle", when: [Not("hover")], fade: 1, offset: 0.25),
        (to: "open", trigger: "again"),
    ],
    flags: {"hover": false}, values: {"level": 3},
)"#;

fn lerp(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share.clamp(0.0, 1.0)
}

/// `x` while nothing is triggered.
fn opening(t: f64) -> f64 {
    lerp(10.0 * t.min(1.0), 20.0 + 10.0 * ((t - 0.5) % 4.0), t - 0.5)
}

#[test]
fn a_cross_fade_mixes_two_playing_timelines_and_seeking_gives_the_same() {
    for time in [0.3, 0.75, 1.2, 1.5, 5.0] {
        for rate in RATES {
            let mut stage = stage(POPUP);
            let played = stage.play_to(time, rate).clone();
            assert_near(played.x, opening(time));
            assert_near(played.pos.x, lerp(8.0, 0.0, time - 0.5));
            stage.player.seek(time);
            assert_near(stage.show().x, opening(time));
        }
    }
}

#[test]
fn a_fade_that_is_interrupted_goes_on_beneath_the_new_one() {
    for rate in RATES {
        let mut stage = stage(POPUP);
        stage.play_to(0.8, rate);
        stage.player.set_flag("hover", true).unwrap();
        for time in [0.8, 1.0, 1.9, 3.0] {
            assert_near(stage.play_to(time, rate).x, lerp(opening(time), 100.0, ((time - 0.8) / 2.0).powi(2)));
            assert!(stage.show().hidden, "a flag is the new timeline's from the start");
        }
        assert!(stage.player.is_at_rest());

        stage.player.set_flag("hover", false).unwrap();
        assert_near(stage.play_to(3.5, rate).x, lerp(100.0, 35.0, 0.5));
        assert!(stage.show().hidden, "and stays to the end of a fade to rest");
        assert!(!stage.play_to(4.1, rate).hidden);
    }
}

#[test]
fn all_conditions_must_hold() {
    let mut stage = stage(POPUP);
    stage.player.set_value("level", 2.0).unwrap();
    stage.player.set_flag("hover", true).unwrap();
    stage.advance(0.1);
    assert!(stage.player.timelines().eq(["open"]));
}

#[test]
fn a_trigger_waits_for_an_exit_time_but_not_for_another_timeline() {
    for rate in RATES {
        let mut stage = stage(POPUP);
        stage.player.trigger("close").unwrap();
        stage.play_to(5.0, rate);
        assert!(stage.player.timelines().eq(["idle"]));

        stage.player.trigger("close").unwrap();
        assert_near(stage.play_to(8.75, rate).x, 7.5);
        assert_eq!(stage.heard, ["+open", "+idle", "+close"]);
    }
}

#[test]
fn a_trigger_restarts_a_timeline_at_once_and_that_is_a_jump() {
    let mut stage = stage(POPUP);
    stage.advance(0.4);
    stage.player.trigger("again").unwrap();
    assert_eq!(stage.show().x, 0.0);
    let jumps = [0; 2].map(|_| {
        stage.advance(0.1);
        let mut count = 0;
        stage.player.jumps(|_| count += 1);
        count
    });
    assert!(jumps[0] > 0 && jumps[1] == 0, "{jumps:?}");
    assert_eq!(stage.heard, ["+open", "+open"]);
}

#[test]
fn a_higher_layer_wins_and_fades_in_over_the_lower() {
    let mut stage = stage(
        r#"[
            (name: "flash", layer: 5, autoplay: false, tracks: [(property: "pos.x", keys: [(0, 100)])]),
            (name: "drift", tracks: [(property: "pos", keys: [(0, 0), (10, 10)])]),
        ]"#,
    );
    assert_eq!(stage.advance(1.0).pos, Vec2::ONE);
    stage.player.cross_fade("flash", 2.0).unwrap();
    assert_eq!(stage.advance(1.0).pos, Vec2::new(51.0, 2.0));
    assert_eq!(stage.advance(2.0).pos, Vec2::new(100.0, 4.0));
}

#[test]
fn a_timeline_that_keeps_leaves_what_those_before_it_did() {
    let mut stage = stage(
        r#"(timelines: [
            (name: "a", tracks: [(property: "x", keys: [(0, 0), (2, 8)])]),
            (name: "b", keep: true, tracks: [(property: "pos.x", keys: [(0, 0), (1, 3)])]),
            (name: "c", keep: true),
            (name: "d"),
        ], transitions: [(from: "a", to: "b", exit_time: 0.5), (from: "b", to: "c")])"#,
    );
    let actor = stage.play_to(9.0, 7.0);
    assert_eq!((actor.x, actor.pos.x), (4.0, 3.0));
    stage.player.play("d").unwrap();
    assert_eq!(*stage.show(), Actor::new().name("root"));
}

#[test]
fn a_new_version_of_a_motion_plays_on() {
    let mut old = stage(POPUP);
    old.player.set_value("level", 0.0).unwrap();
    old.player.set_flag("hover", true).unwrap();
    old.play_to(2.5, 60.0);
    let mut new =
        stage(&POPUP.replace("(4, 60)", "(4, 100)").replace(r#"timelines: ["#, r#"timelines: [(name: "new"),"#));
    new.player.play_on_from(&old.player);
    assert_near(new.advance(1.0).x, 80.0);
    assert!(new.heard.is_empty(), "{:?}", new.heard);
}

#[test]
fn flags_that_make_a_loop_in_no_time_do_not_hang() {
    let mut stage = stage(
        r#"(timelines: [(name: "a"), (name: "b")], flags: {"f": true, "g": true},
            transitions: [(from: "a", to: "b", when: [Is("f")]), (from: "b", to: "a", when: [Is("g")])])"#,
    );
    stage.advance(1.0);
    assert!(stage.heard.len() < 10);
}
