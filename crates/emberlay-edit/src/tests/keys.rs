use emberlay::{Color, describe::Describe};
use glam::vec2;

use super::{MAIN, load, open, step};
use crate::{Edit, keys::Pose};

const SCENE: &str = r##"Scene(version: 1, children: [(name: "card", pos: (5, 7), fill: "#fff", filters: [Blur(2)]), (text: "Hi")], motion: [
    (name: "open", tracks: [(node: "card", property: "pos.x", keys: [(0, 0), (time: 1, value: 9, ease: BackOut)])]),
])"##;

fn pose(node: &str, property: &str, value: impl Describe, time: f32, adds_track: bool) -> Edit {
    let (timeline, value) = ("motion.timelines[0]".into(), Box::new(value));
    Edit::Pose(Pose { timeline, time, node: node.into(), property: property.into(), value, adds_track })
}

#[test]
fn a_change_goes_to_the_track_that_drives_it_and_else_to_the_node() {
    let edited = |edit| step(&mut open(SCENE), edit);
    assert_eq!(edited(pose("children[0]", "pos.x", 4_f32, 1.0, false)), SCENE.replace("value: 9", "value: 4"));
    assert_eq!(edited(pose("children[0]", "pos.y", 4_f32, 1.0, false)), SCENE.replace("(5, 7)", "(5, 4)"));
    let both = SCENE.replace("(5, 7)", "(5, 8)").replace("(0, 0), ", "(0, 0), (0.5, 3), ");
    assert_eq!(edited(pose("children[0]", "pos", vec2(3.0, 8.0), 0.5, false)), both);
}

#[test]
fn recording_adds_tracks_that_start_at_rest() {
    let mut project = open(SCENE);
    step(&mut project, pose("children[0]", "fill.color", Color::hex(0xff0000), 0.5, true));
    step(&mut project, pose("children[0]", "filters[0][0]", 6_f32, 0.0, true));
    step(&mut project, pose("children[0]", "filters[0][0]", 0_f32, 1.0, true));
    step(&mut project, pose("children[1]", "scale", vec2(2.0, 2.0), 0.25, true));
    let text = step(&mut project, pose("children[1]", "name", "hello".to_owned(), 0.25, true));
    for track in [
        r##"(node: "card", property: "fill.color", keys: [(0, "#ffffff"), (0.5, "#ff0000")])"##,
        r#"(node: "card", property: "filters[0]", keys: [(0, 6), (1, 0)])"#,
        r#"(node: "hello", property: "scale", keys: [(0, (1, 1)), (0.25, (2, 2))])"#,
    ] {
        assert!(text.contains(track), "{track}\n{text}");
    }
    load(&project).unwrap();
}

#[test]
fn a_key_is_dragged_past_its_neighbour() {
    let mut project = open(SCENE);
    let moved = project.apply(MAIN, Edit::MoveKey("motion.timelines[0].tracks[0].keys[0]".into(), 2.0)).unwrap();
    assert_eq!(moved, "motion.timelines[0].tracks[0].keys[1]".into());
    assert!(project.apply(MAIN, Edit::MoveKey(moved, -1.0)).is_err());
    project.commit().unwrap();
    assert!(
        project.main().text().contains("[(time: 1, value: 9, ease: BackOut), (2, 0)]"),
        "{}",
        project.main().text()
    );
}
