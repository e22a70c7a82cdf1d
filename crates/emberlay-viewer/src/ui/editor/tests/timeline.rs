use egui::{Key, Modifiers, PointerButton, Pos2, pos2};
use emberlay::{motion::Timeline, particles::Burst};

use super::{Artist, EFFECT, SCENE};

const MOTION: &str = r#", motion: [
    (name: "open", tracks: [(node: "coin", property: "pos.x", keys: [(0, 0), (0.5, 100)])]),
    (name: "close"),
])"#;

fn animated() -> String {
    SCENE.trim_end().strip_suffix(')').unwrap().to_owned() + MOTION
}

impl Artist {
    /// The place of a time on the ruler or a lane, while so many seconds are in view.
    fn at_time(&self, row: &str, time: f32, seconds: f32) -> Pos2 {
        pos2(egui::lerp(self.rect("Ruler").x_range().shrink(10.0), time / seconds), self.rect(row).center().y)
    }
}

#[test]
fn recording_turns_drags_and_fields_into_keys() {
    let mut artist = Artist::editing(SCENE);
    artist.click("Record");
    artist.click_at(artist.at_time("Ruler", 0.5, 2.0));
    artist.drag(artist.on_stage(320.0, 60.0), artist.on_stage(220.0, 60.0));
    artist.enter("Opacity", "0.2");
    for track in [
        r#"property: "pos", keys: [(0, (300, 40)), (0.5, (200, 40))]"#,
        r#"property: "opacity", keys: [(0, 1), (0.5, 0.2)]"#,
    ] {
        assert!(artist.text().contains(track), "{}", artist.text());
    }
    assert!(artist.text().contains(r##"pos: (300, 40), size: (40, 40), fill: "#00f")"##));

    artist.click_at(artist.at_time("Ruler", 0.25, 2.0));
    assert!((artist.node("coin").desc().pos.x - 250.0).abs() < 0.01);
    assert_eq!(artist.color_at(270.0, 60.0), [0, 0, 153]);
    artist.click("Opacity key");
    assert!(artist.text().contains("[(0, 1), (0.25, 0.6), (0.5, 0.2)]"), "{}", artist.text());
    artist.click("Opacity key");
    assert!(artist.text().contains("[(0, 1), (0.5, 0.2)]"));
}

#[test]
fn keys_are_added_dragged_eased_and_deleted() {
    let (scene, lane) = (animated(), "coin: pos.x lane");
    let mut artist = Artist::editing(&scene);
    artist.click("open tab");
    artist.click_with(artist.at_time(lane, 0.25, 2.0), PointerButton::Primary, 2);
    assert_eq!(artist.text(), scene.replace("(0, 0), (0.5", "(0, 0), (0.25, 50), (0.5"));
    artist.drag(artist.at_time(lane, 0.25, 2.0), artist.at_time(lane, 0.45, 2.0));
    artist.enter("Key time", "0.1");
    assert_eq!(artist.text(), scene.replace("(0, 0), (0.5", "(0, 0), (0.1, 50), (0.5"));
    artist.key(Modifiers::NONE, Key::Delete);
    assert_eq!(artist.text(), scene);

    artist.click_with(artist.at_time(lane, 0.0, 2.0), PointerButton::Secondary, 1);
    artist.click("QuadIn");
    artist.click_at(artist.at_time("Ruler", 0.25, 2.0));
    assert!((artist.node("coin").desc().pos.x - 25.0).abs() < 0.01);
}

#[test]
fn a_key_outside_its_property_s_range_is_refused() {
    let scene = animated().replace("pos.x", "opacity").replace("0.5, 100", "0.5, 1");
    let mut artist = Artist::editing(&scene);
    artist.click("open tab");
    artist.click_at(artist.at_time("coin: opacity lane", 0.5, 2.0));
    artist.enter("Key value", "4");
    assert!(artist.sees("That is 4, but must be from 0 to 1.") && artist.text() == scene);
}

#[test]
fn markers_states_and_triggers_reach_the_scene() {
    let mut artist = Artist::editing(&animated());
    artist.click("close tab");
    artist.click_with(artist.at_time("Markers lane", 0.2, 2.0), PointerButton::Primary, 2);
    artist.enter("Marker 2", "closed");
    assert_eq!(artist.value::<Timeline>("motion.timelines[1]").markers, [(0.2, "closed".into())]);
    artist.click("+ Transition");
    artist.enter("Trigger", "dismiss");
    assert!(artist.text().contains(r#"transitions: [(to: "close", trigger: "dismiss")]"#), "{}", artist.text());

    artist.click("dismiss");
    artist.frames(20);
    assert_eq!(artist.panels().playback.markers().back().map(|marker| &*marker.name), Some("closed"));
}

#[test]
fn the_playhead_goes_round_in_the_loop_s_range() {
    let mut artist = Artist::editing(&animated());
    artist.click("open tab");
    artist.drag(artist.rect("Loop end").center(), artist.at_time("Loop end", 0.4, 2.0));
    artist.drag(artist.rect("Loop start").center(), artist.at_time("Loop start", 0.2, 2.0));
    artist.frames(30);
    let places = (0..40).map(|_| {
        artist.frames(1);
        artist.node("coin").desc().pos.x
    });
    let (least, most) = places.fold((f32::MAX, 0_f32), |(least, most), x| (least.min(x), most.max(x)));
    assert!((39.9..44.0).contains(&least) && (73.0..80.1).contains(&most), "{least} {most}");
}

#[test]
fn a_burst_is_added_and_dragged_on_its_emitter_s_lane() {
    let mut artist = Artist::editing(EFFECT);
    artist.click_with(artist.at_time("halo: bursts lane", 0.5, 5.0), PointerButton::Primary, 2);
    artist.drag(artist.at_time("halo: bursts lane", 0.5, 5.0), artist.at_time("halo: bursts lane", 0.8, 5.0));
    assert_eq!(artist.value::<Vec<Burst>>("emitters[1].bursts"), [Burst::at(0.8, 20)]);
}

#[test]
fn a_node_s_timeline_is_recorded_into_and_stays_open_when_the_node_moves() {
    let node = |name| format!(r#"(name: "{name}", motion: [(name: "in")])"#);
    let text = format!("Scene(version: 1, children: [{}, {}])", node("a"), node("b"));
    let mut artist = Artist::editing(&text);
    artist.click("a");
    artist.key(Modifiers::NONE, Key::K);
    assert_eq!(artist.text(), text);
    let open = |artist: &Artist| artist.panels().editor.timeline.as_ref().unwrap().to_string();
    artist.key(Modifiers::ALT, Key::ArrowDown);
    assert_eq!(open(&artist), "children[1].motion.timelines[0]");
    artist.undo();
    assert_eq!(open(&artist), "children[0].motion.timelines[0]");
}
