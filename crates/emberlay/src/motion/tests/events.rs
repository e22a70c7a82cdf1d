use super::*;

fn heard_until(text: &str, time: f64) -> Vec<String> {
    let [first, others @ ..] = RATES.map(|rate| {
        let mut stage = stage(text);
        stage.play_to(time, rate);
        stage.heard
    });
    for (heard, rate) in others.iter().zip(&RATES[1..]) {
        assert_eq!(*heard, first, "at {rate} frames a second");
    }
    first
}

#[test]
fn each_marker_comes_once_and_in_order_at_any_frame_rate() {
    for (fields, wanted) in [
        ("", "+t a b c -t"),
        ("reverse: true", "+t c b a -t"),
        ("play: Loop", "+t a b c a b c a b c a"),
        ("play: PingPong", "+t a b c b a b c"),
        ("play: PingPong, reverse: true", "+t c b a b c b a"),
        ("play: Loop, speed: 2, delay: 0.7", "+t a b c a b"),
        ("speed: 0", "+t a"),
    ] {
        let text = format!(r#"[(name: "t", markers: [(0.1, "b"), (0, "a"), (0.3, "c")], {fields})]"#);
        assert_eq!(heard_until(&text, 0.95).join(" "), wanted, "{fields}");
    }
}

#[test]
fn a_loop_of_many_laps_in_a_frame_reports_each() {
    let heard = heard_until(r#"[(play: Loop, duration: 0.01, markers: [(0.005, "tick")])]"#, 20.0);
    assert_eq!(heard.len(), 1 + 2000);
}

#[test]
fn a_marker_at_the_end_comes_before_the_transition_and_none_of_the_next_lap_does() {
    let text = r#"(timelines: [
        (name: "a", play: Loop, markers: [(0, "start"), (0.3, "end")]),
        (name: "b", markers: [(0, "first"), (0.1, "half")], duration: 0.2),
        (name: "c", markers: [(0.7, "never")]),
    ], transitions: [(from: "a", to: "b"), (from: "b", to: "c", exit_time: 0.5), (from: "c", to: "a", exit_time: 0.5)])"#;
    assert_eq!(heard_until(text, 0.8).join(" "), "+a start end +b first half +c +a start");
}

#[test]
fn cues_tell_their_nodes_and_their_exact_times() {
    let text = r#"[(name: "t", speed: 2, cues: [(time: 0.2, node: "star *", action: Burst, stagger: 0.1)])]"#;
    for rate in RATES {
        let mut stage = stage(text);
        stage.play_to(1.0, rate);
        stage.heard.retain(|heard| heard.starts_with("Burst"));
        assert_eq!(stage.heard, ["Burst 1 at 0.100", "Burst 2 at 0.150", "Burst 3 at 0.200"]);
    }
}

#[test]
fn seeking_reports_nothing_and_what_follows_comes_once() {
    let mut stage = stage(r#"[(name: "t", markers: [(1, "early"), (3, "late")])]"#);
    stage.player.seek(2.0);
    assert_eq!(stage.player.events().count(), 0);
    stage.play_to(4.0, 60.0);
    assert_eq!(stage.heard, ["late", "-t"]);
}

#[test]
fn a_player_knows_whether_it_has_more_to_tell() {
    for (fields, wanted) in
        [("", true), ("speed: 3", false), ("play: Loop", false), (r#"play: Loop, markers: [(0, "m")]"#, true)]
    {
        let mut stage = stage(&format!("[(duration: 2, {fields})]"));
        stage.advance(1.0);
        assert_eq!(stage.player.has_events_to_come(), wanted, "{fields}");
    }
}
