//! States, transitions, layers and overrides, and the legacy component.

use super::*;

const X: &str = "m_AnchoredPosition.x";
const Y: &str = "m_AnchoredPosition.y";

fn transition(id: i64, to: &str, conditions: &[(&str, i64, f32)], fields: &str) -> String {
    let condition = |(name, mode, number): &(&str, i64, f32)| {
        format!("{{m_ConditionEvent: {name}, m_ConditionMode: {mode}, m_EventTreshold: {number}}}")
    };
    let conditions = conditions.iter().map(condition).collect::<Vec<_>>().join(", ");
    document("AnimatorStateTransition", id, &format!("{to}, m_Conditions: [{conditions}], {fields}"))
}

fn to(state: i64) -> String {
    format!("m_DstState: {{fileID: {state}}}")
}

fn leaving(transitions: &[i64]) -> String {
    format!("m_Transitions: {}", locals(transitions))
}

/// A project with the clips Slide, which takes x from 0 to 100, and Drop, which takes y from 0 to -100.
fn project() -> TestProject {
    let project = TestProject::new();
    project.clip("Slide", &[line("", "224", X, [0.0, 100.0])], "");
    project.clip("Drop", &[line("", "224", Y, [0.0, -100.0])], "");
    project
}

fn boxed(project: &TestProject, kind: &str, fields: &str) -> (Scene, Conversion) {
    project.played([widget(20, "Box", CANVAS, [9, 9]).with(kind, fields)])
}

fn place_after(scene: &mut Scene, seconds: f64) -> [f32; 2] {
    node_at(scene, scene.time() + seconds, "Box").pos.to_array().map(|length| (length * 10.0).round() / 10.0)
}

fn playing(scene: &mut Scene) -> Vec<String> {
    scene.update(0.0);
    scene.motion(scene.find("Box").unwrap()).unwrap().timelines().map(String::from).collect()
}

#[test]
fn parameters_lead_from_state_to_state() {
    let project = project();
    let parameters = "{m_Name: Go, m_Type: 9}, {m_Name: Low, m_Type: 4}, {m_Name: Level, m_Type: 3, m_DefaultInt: 1}";
    let objects = [
        machine(1, &[2, 3, 4], &format!("m_AnyStateTransitions: {}", locals(&[12]))),
        state(2, "Wait", "", &leaving(&[13, 14, 11])),
        state(3, "Back", "Slide", "m_Speed: -2"),
        state(4, "Drop", "Drop", ""),
        transition(11, &to(3), &[("Go", 1, 0.0)], ""),
        transition(
            12,
            &to(4),
            &[("Low", 1, 0.0), ("Level", 3, 2.0)],
            "m_TransitionDuration: 0.5, m_HasFixedDuration: 1",
        ),
        transition(13, &to(4), &[("Go", 1, 0.0)], "m_Mute: 1"),
        transition(14, &to(4), &[], ""),
    ];
    let (mut scene, _) = boxed(&project, "Animator", &project.controller("A", parameters, "", &objects));
    assert_eq!(place_after(&mut scene, 3.0), [0.0, 0.0]);
    scene.trigger("Go").unwrap();
    scene.set_flag("Low", true).unwrap();
    assert_eq!(place_after(&mut scene, 0.125), [75.0, 0.0]);
    scene.set_value("Level", 3.0).unwrap();
    assert_eq!(place_after(&mut scene, 0.25), [12.5, 12.5]);
}

#[test]
fn a_fade_counts_in_lengths_of_its_source_and_a_state_may_keep_what_others_left() {
    for (writes_defaults, x) in [(1, 50.0), (0, 100.0)] {
        let project = project();
        let objects = [
            machine(1, &[2, 3], ""),
            state(2, "Slide", "Slide", &format!("m_Speed: 0.5, {}", leaving(&[11]))),
            state(3, "Drop", "Drop", &format!("m_WriteDefaultValues: {writes_defaults}")),
            transition(
                11,
                &to(3),
                &[],
                "m_HasExitTime: 1, m_ExitTime: 1, m_TransitionDuration: 0.25, m_TransitionOffset: 0.25",
            ),
        ];
        let (mut scene, _) = boxed(&project, "Animator", &project.controller("A", "", "", &objects));
        assert_eq!(place_after(&mut scene, 2.25), [x, 25.0]);
    }
}

#[test]
fn transitions_pass_through_the_entries_and_exits_of_machines() {
    let project = project();
    let inner = "m_ChildStateMachines: [{m_StateMachine: {fileID: 5}}], m_StateMachineTransitions: [{first: {fileID: 5}, second: [{fileID: 14}]}]";
    let objects = [
        machine(1, &[2, 3], inner),
        state(2, "Wait", "", &leaving(&[11])),
        state(3, "Done", "Drop", &leaving(&[13])),
        machine(5, &[6, 7], &format!("m_EntryTransitions: {}", locals(&[12]))),
        state(6, "Plain", "Slide", &leaving(&[13])),
        state(7, "Rare", "Slide", &leaving(&[13])),
        transition(11, "m_DstStateMachine: {fileID: 5}", &[("Go", 1, 0.0)], ""),
        transition(12, &to(7), &[("Rare", 1, 0.0)], ""),
        transition(13, "m_IsExit: 1", &[], "m_HasExitTime: 1, m_ExitTime: 1"),
        transition(14, &to(3), &[], ""),
    ];
    let parameters = "{m_Name: Go, m_Type: 9}, {m_Name: Rare, m_Type: 4}";
    let (mut scene, _) = boxed(&project, "Animator", &project.controller("A", parameters, "", &objects));
    for (is_rare, first) in [(false, "Plain"), (true, "Rare")] {
        scene.set_flag("Rare", is_rare).unwrap();
        scene.trigger("Go").unwrap();
        for wanted in [first, "Done", "Wait"] {
            assert_eq!(playing(&mut scene), [wanted]);
            scene.fast_forward(1.1);
        }
    }
}

#[test]
fn layers_play_together_and_a_higher_one_wins_even_with_the_saved_value() {
    let project = project();
    project.clip("Hold", &[line("", "224", X, [0.0, 0.0])], "");
    for (clip, weight, wanted) in [("Drop", 1, [50.0, 50.0]), ("Hold", 1, [0.0, 0.0]), ("Drop", 0, [50.0, 0.0])] {
        let objects = [machine(1, &[2], ""), state(2, "A", "Slide", ""), machine(3, &[4], ""), state(4, "A", clip, "")];
        let layer = format!("{{m_StateMachine: {{fileID: 3}}, m_DefaultWeight: {weight}}}");
        let (mut scene, _) = boxed(&project, "Animator", &project.controller("A", "", &layer, &objects));
        assert_eq!(place_after(&mut scene, 0.5), wanted, "{clip}");
    }
}

#[test]
fn an_override_controller_replaces_clips() {
    let project = project();
    let base = project.controller("A", "", "", &[machine(1, &[2], ""), state(2, "Main", "Slide", "")]);
    let pair = format!("m_OriginalClip: {}, m_OverrideClip: {}", link("Slide.anim", CLIP), link("Drop.anim", CLIP));
    let fields = format!("{base}, m_Clips: [{{{pair}}}]");
    project.add("B.overrideController", HEADER.to_owned() + &document("AnimatorOverrideController", 22100000, &fields));
    let (mut scene, _) =
        boxed(&project, "Animator", &format!("m_Controller: {}", link("B.overrideController", 22100000)));
    assert_eq!(place_after(&mut scene, 0.5), [0.0, 50.0]);
}

#[test]
fn a_missing_clip_and_a_cycle_of_states_are_notes() {
    let project = project();
    let at_once = "m_HasExitTime: 1, m_ExitTime: 0";
    let objects = [
        machine(1, &[2, 3], "m_ChildStateMachines: [{m_StateMachine: {fileID: 1}}]"),
        state(2, "Lost", "Gone", &leaving(&[11])),
        state(3, "Slide", "Slide", &leaving(&[12])),
        transition(11, &to(3), &[], at_once),
        transition(12, &to(2), &[], at_once),
    ];
    let (mut scene, conversion) = boxed(&project, "Animator", &project.controller("A", "", "", &objects));
    assert_eq!(place_after(&mut scene, 0.5), [50.0, 0.0]);
    assert_noted(&conversion, Level::Missing, "m_Motion", "its state changes nothing");
    assert_noted(&conversion, Level::Dropped, "Box: Animator", "takes no time");
}

#[test]
fn the_legacy_component_plays_its_default_clip_and_lists_the_rest() {
    let project = project();
    let [slide, drop] = ["Slide.anim", "Drop.anim"].map(|name| link(name, CLIP));
    for (fields, wanted) in
        [("m_WrapMode: 4", 75.0), ("m_WrapMode: 2", 25.0), ("", 100.0), ("m_PlayAutomatically: 0", 0.0)]
    {
        let (mut scene, _) =
            boxed(&project, "Animation", &format!("m_Animation: {slide}, m_Animations: [{drop}, {slide}], {fields}"));
        assert_eq!(place_after(&mut scene, 1.25), [wanted, 0.0], "{fields}");
        scene.play("Drop").unwrap();
        assert_eq!(place_after(&mut scene, 0.5), [wanted, 50.0], "{fields}");
    }
}
