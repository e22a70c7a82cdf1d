use super::*;

fn error(text: &str) -> String {
    try_stage(text).err().expect("the motion is at fault").to_string()
}

#[test]
fn a_bad_track_names_its_field_and_what_was_most_likely_meant() {
    for (track, wanted) in [
        (
            r#"node: "stra 1", property: "x", keys: [(0, 1)]"#,
            r#"node names "stra 1", but no node has that name: did you mean "star 1"?"#,
        ),
        (r#"property: "opactiy", keys: [(0, 1)]"#, "`opactiy` is no part of the Actor: did you mean `opacity`?"),
        (r#"property: "padding.lft", keys: [(0, 1)]"#, "did you mean `left`?"),
        (r#"property: "filters[2]", keys: [(0, 1)]"#, "`filters[2]` is no part of the list"),
        (r#"property: "filters", keys: [(0, 1)]"#, "go on to an entry"),
        (r#"property: "", keys: [(0, 1)]"#, "go on to one of name, x, pos"),
        (r#"property: "x.y", keys: [(0, 1)]"#, "`x.y` is no part of the f32"),
        (r#"property: "x", keys: [(0, 1), (1, (1, 2))]"#, "keys[1] has the wrong type: `x` takes a number"),
        (r#"property: "pos", keys: [(0, (1, 2, 3))]"#, "keys[0] has the wrong type: `pos` takes 2 numbers"),
        (r#"property: "hidden", keys: [(0, 1)]"#, "takes true or false"),
        (r#"property: "color", keys: [(0, "red")]"#, "keys[0] is no colour"),
        (r#"property: "blend", keys: [(0, "Aditive")]"#, r#"did you mean "Additive"?"#),
        (r#"property: "opacity", keys: [(0, 2)]"#, "keys[0] is 2, but must be from 0 to 1"),
        (r#"property: "x", keys: [(0, NaN)]"#, "keys[0] is NaN"),
        (r#"property: "x", keys: [(1, 0), (0.5, 1)]"#, "keys[1] is at 0.5 seconds, after a key at 1"),
        (r#"property: "x", keys: []"#, "keys must hold at least one"),
    ] {
        let error = error(&format!("[(tracks: [({track})])]"));
        assert!(error.starts_with("timelines[0].tracks[0]") && error.contains(wanted), "{track}: {error}");
    }
}

#[test]
fn bad_names_and_loops_in_no_time_are_refused() {
    let two = r#"timelines: [(name: "open"), (name: "idle", duration: 1)], flags: {"hover": true}"#;
    for (transitions, wanted) in [
        (
            r#"(from: "open", to: "idel")"#,
            r#"transitions[0].to names "idel", but no timeline has that name: did you mean "idle"?"#,
        ),
        (r#"(to: "idle", when: [Is("hovr")])"#, r#"transitions[0].when[0] names "hovr", but no flag"#),
        (r#"(to: "idle")"#, "transitions[0].from or trigger or when must be given"),
        (r#"(from: "open", to: "open")"#, r#"transitions[0] closes a loop that takes no time: "open" to "open""#),
        (
            r#"(from: "open", to: "idle"), (from: "idle", to: "open", exit_time: 0, fade: 1)"#,
            r#""open" to "idle" to "open""#,
        ),
        (r#"(from: "open", to: "idle"), (to: "open", when: [Is("hover")])"#, "transitions[1] closes a loop"),
    ] {
        let error = error(&format!("({two}, transitions: [{transitions}])"));
        assert!(error.contains(wanted), "{transitions}: {error}");
    }
    stage(&format!(r#"({two}, transitions: [(from: "open", to: "idle"), (from: "idle", to: "open")])"#));
    assert!(error(r#"[(name: "a"), (name: "a")]"#).starts_with("timelines[1].name"));
    assert!(error(r#"[(play: Loop, markers: [(0, "m")])]"#).contains("in no time"));
    assert!(error(r#"[(duration: 1, markers: [(2, "m")])]"#).starts_with("timelines[0].markers[0] comes after"));
}

#[test]
fn code_that_names_nothing_is_told_the_nearest_name() {
    let mut stage = stage(r#"(timelines: [(name: "open")], transitions: [(to: "open", trigger: "again")])"#);
    assert_eq!(
        stage.player.trigger("agian").unwrap_err().to_string(),
        r#"no trigger has the name "agian": did you mean "again"?"#
    );
    assert_eq!(stage.player.play("opne").unwrap_err().nearest.as_deref(), Some("open"));
}
