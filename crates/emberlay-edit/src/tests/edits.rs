use emberlay::{
    describe::{Describe, FieldPath, Schema},
    particles::{Emitter, ShapeKind, Value},
};
use emberlay_scene::desc::NodeDesc;

use super::{MAIN, load, open, step};
use crate::{Edit, Place, Project, walk};

const EFFECT: &str = r#"Effect(version: 1, parameters: {"heat": (default: 1, drives: ["emitters[1].rate", "emitters.rocket.speed"])}, emitters: [
    (name: "rocket", sub_emitters: [(emitter: "sparks")], noise: (frequency: 3)),
    (name: "sparks"),
])"#;

const SCENE: &str = r##"Scene(version: 1, children: [
    // The card.
    Node(name: "card", fill: "#FFF", filters: [Blur(2), Grayscale(1)], children: [
        // Its title.
        Node(name: "title", text: "Gold", opacity: 0.50), // Faint.
    ]),
    Node(name: "coins", effect: (preset: "coins", attractor: "title")),
], motion: (
    timelines: [
        (name: "open", tracks: [
            (node: "card", property: "filters[1]", keys: [(0, 1), (1, 0)]),
            (node: "title", property: "text.size", keys: [(0, 9)]),
        ]),
        (name: "close", tracks_of: "open"),
    ],
    transitions: [(from: "open", to: "close")],
))"##;

fn rename(path: &str, name: &str) -> Edit {
    Edit::set(FieldPath::from(path).join("name"), name.to_owned())
}

#[test]
fn a_drag_is_one_step_and_a_value_out_of_range_is_none() {
    let mut project = open(EFFECT);
    for rate in 1..20 {
        project.apply(MAIN, Edit::set("emitters[1].rate", Value::from(rate))).unwrap();
    }
    let refusal = project.apply(MAIN, Edit::set("emitters[1].rate", Value::from(-1))).unwrap_err();
    assert_eq!(refusal.to_string(), "emitters[1].rate is -1, but must be at least 0 a second");
    project.commit().unwrap();
    assert_eq!(project.main().text(), EFFECT.replace("(name: \"sparks\")", "(name: \"sparks\", rate: 19)"));
    assert_eq!(project.undo_label(), Some("Set rate"));
    assert_eq!(project.undo(), Some(Place::new(MAIN, "emitters[1].rate")));
    assert_eq!((project.main().text(), project.undo_label()), (EFFECT, None));
}

#[test]
fn references_follow_a_name() {
    assert_eq!(step(&mut open(EFFECT), rename("emitters[1]", "stars")), EFFECT.replace("sparks", "stars"));
    assert_eq!(step(&mut open(EFFECT), rename("emitters[0]", "shell")), EFFECT.replace("rocket", "shell"));
    assert_eq!(
        step(&mut open(SCENE), rename("children[0].children[0]", "name")),
        SCENE.replace("\"title\"", "\"name\"")
    );
    assert_eq!(step(&mut open(SCENE), rename("motion.timelines[0]", "in")), SCENE.replace("\"open\"", "\"in\""));
    let refusal = open(SCENE).apply(MAIN, rename("children[0]", "")).unwrap_err();
    assert_eq!(refusal.to_string(), "\"card\" is referred to by its name, so it needs one");
}

#[test]
fn references_follow_an_index() {
    let swap = |list: &str| Edit::Move { from: FieldPath::from(list).join(1), to: FieldPath::from(list).join(0) };
    assert!(step(&mut open(EFFECT), swap("emitters")).contains("emitters[0].rate"));
    let swapped = SCENE.replace("Blur(2), Grayscale(1)", "Grayscale(1), Blur(2)").replace("filters[1]", "filters[0]");
    assert_eq!(step(&mut open(SCENE), swap("children[0].filters")), swapped);
}

#[test]
fn a_file_loads_after_anything_is_deleted() {
    let entries = [
        "children[0]",
        "children[0].children[0]",
        "children[0].filters[0]",
        "children[0].filters[1]",
        "motion.timelines[0]",
    ];
    let entries =
        entries.map(|path| (SCENE, path)).into_iter().chain([(EFFECT, "emitters[0]"), (EFFECT, "emitters[1]")]);
    let edits = entries.map(|(text, path)| (text, Edit::Remove(path.into())));
    for (text, edit) in edits.chain([(SCENE, Edit::Switch("children[0].children[0].text".into(), false))]) {
        let mut project = open(text);
        let edited = step(&mut project, edit);
        load(&project).unwrap_or_else(|error| panic!("{error}\n{edited}"));
    }
}

#[test]
fn a_node_takes_its_text_to_another_parent() {
    let mut project = open(SCENE);
    let text =
        step(&mut project, Edit::Move { from: "children[0].children[0]".into(), to: "children[1].children[0]".into() });
    let moved =
        "            // Its title.\n            Node(name: \"title\", text: \"Gold\", opacity: 0.50), // Faint.\n";
    assert!(text.contains(moved) && text.matches("Its title").count() == 1 && text.contains("// The card."), "{text}");
    let into_itself = Edit::Move { from: "children[1]".into(), to: "children[1].children[0]".into() };
    assert_eq!(project.apply(MAIN, into_itself).unwrap_err().to_string(), "a node cannot be put inside itself");
    let into_later = Edit::Move { from: "children[0]".into(), to: "children[1].children[1]".into() };
    assert_eq!(project.apply(MAIN, into_later).unwrap(), "children[0].children[1]".into());
}

#[test]
fn a_module_that_is_switched_off_keeps_its_values() {
    let mut project = open(EFFECT);
    let off = step(&mut project, Edit::Switch("emitters[0].noise".into(), false));
    assert_eq!(off, EFFECT.replace("3))", "3), off: [\"noise\"])"));
    assert_eq!(step(&mut project, Edit::Switch("emitters[0].noise".into(), true)), EFFECT);
}

#[test]
fn a_choice_brings_what_it_needs() {
    let mut project = open(EFFECT);
    let text = step(&mut project, Edit::set("emitters[1].shape.kind", ShapeKind::Image));
    assert!(text.contains("shape: (kind: Image, image: \"builtin:star\", scale: (80, 80, 80))"), "{text}");
    let text = step(&mut open(SCENE), Edit::set("children[1].effect.path", emberlay::AssetPath::from("a.effect.ron")));
    assert_eq!(text, SCENE.replace("preset: \"coins\"", "path: \"a.effect.ron\""));
}

/// Switches on, or adds to, each part below a path in turn. Returns those after which the file does not load.
fn parts_that_start_broken(project: &mut Project, path: &FieldPath, broken: &mut Vec<String>) {
    let description = project.main().description().clone();
    let holder = description.root().at(path).unwrap().present().unwrap();
    let is_nested = holder.downcast_ref::<NodeDesc>().is_some() && path.steps().len() > 2;
    for (index, part) in holder.parts().enumerate().filter(|_| holder.struct_schema().is_some() && !is_nested) {
        let path = path.clone().join(walk::step_to(holder, index));
        let edit = match part.value_schema() {
            Schema::Optional(_) => Some(Edit::Switch(path.clone(), true)),
            Schema::List(_) => Some(Edit::Insert(path.clone().join(0), None)),
            _ => None,
        };
        let mut edited = project.clone();
        let inner = edit.map_or(path, |edit| edited.apply(MAIN, edit).unwrap());
        edited.commit().unwrap_or_else(|error| panic!("{inner}: {error}"));
        match load(&edited) {
            Ok(_) => parts_that_start_broken(&mut edited, &inner, broken),
            Err(_) => broken.push(inner.to_string()),
        }
    }
}

#[test]
fn every_part_starts_with_values_that_load_unless_only_the_artist_can_know_them() {
    let mut broken = Vec::new();
    let effect = r#"Effect(version: 1, emitters: [(name: "a"), (name: "b")])"#;
    parts_that_start_broken(&mut open(effect), &"emitters[0]".into(), &mut broken);
    let scene = r#"Scene(version: 1, children: [(), (name: "path", line: (points: [(0, 0), (9, 9)]))])"#;
    parts_that_start_broken(&mut open(scene), &"children[0]".into(), &mut broken);
    let files = ["shader", "fonts[0]", "effect.path", "scene.path", "effects[0].path"];
    let names = ["off[0]", "triangles[0]", "bone", "tracks_of", "cues[0]", "transitions[0]"];
    broken.retain(|path| !files.iter().chain(&names).any(|field| path.ends_with(field)));
    assert_eq!(broken, [""; 0]);
}

#[test]
fn what_is_copied_can_be_pasted_into_another_file() {
    let source = open(r#"Effect(version: 1, emitters: [(name: "sparks", material: (texture: "../art/spark.png"))])"#);
    let text = source.copy(&Place::new(MAIN, "emitters[0]")).unwrap();
    let mut target = Project::open("/game/b.effect.ron", EFFECT.as_bytes()).unwrap();
    assert_eq!(target.paste(&Place::new(MAIN, "emitters[0]"), &text).unwrap().path, "emitters[1]".into());
    let pasted: &Emitter = target.description(MAIN).get(&"emitters[1]".into()).unwrap();
    assert_eq!((&*pasted.name, pasted.material.texture.as_ref().unwrap().as_str()), ("sparks 2", "art/spark.png"));
    assert!(pasted.validate().is_ok());

    let mut scene = open(SCENE);
    let blur = scene.copy(&Place::new(MAIN, "children[0].filters[0]")).unwrap();
    let mut paste = |at: &str, text: &str| {
        scene.paste(&Place::new(MAIN, at), text).map(|place| place.path.to_string()).map_err(|error| error.to_string())
    };
    assert_eq!(paste("children[1]", &blur).unwrap(), "children[1].filters[0]");
    assert_eq!(paste("children[1]", "Mask(image: \"builtin:star\")").unwrap(), "children[1].mask");
    assert_eq!(paste("", "(name: \"a\"),\n(name: \"b\"), // Two.").unwrap(), "children[3]");
    assert_eq!(paste("", &text).unwrap_err(), "what is selected has no place for the emitter");
    assert_eq!(
        paste("", "Dear Sir").unwrap_err(),
        "the clipboard holds no node, emitter, prop, filter, mask or timeline"
    );
    assert!(paste("", "Node(sise: 3)").unwrap_err().contains("size"));
}

#[test]
fn a_name_that_is_referred_to_cannot_become_another_s() {
    for (text, path, name) in
        [(SCENE, "children[0]", "title"), (SCENE, "motion.timelines[0]", "close"), (EFFECT, "emitters[1]", "rocket")]
    {
        let refusal = open(text).apply(MAIN, rename(path, name)).unwrap_err();
        assert!(refusal.to_string().ends_with("so it needs one that no other has"), "{refusal}");
    }
    assert!(step(&mut open(SCENE), rename("children[1]", "card")).contains(r#"name: "card", effect"#));
}

const NESTED: &str = r#"Scene(version: 1, children: [
    (name: "a", children: [(name: "b", effect: (preset: "coins")), (name: "toast", scene: (preset: "toast"))], motion: (
        flags: {"on": true}, values: {"on": 1},
        timelines: [(name: "in", cues: [(node: "b")], tracks: [
            (node: "a/b", property: "opacity", keys: [(0, 1)]),
            (node: "toast/b", property: "opacity", keys: [(0, 1)]),
        ])],
        transitions: [(to: "in", when: [Is("on"), Above("on", 2)])],
    )),
])"#;

#[test]
fn references_follow_flags_and_each_step_that_is_in_the_file() {
    let flag = FieldPath::from("children[0].motion.flags").join(emberlay::describe::PathStep::Key("on".into()));
    assert!(step(&mut open(NESTED), Edit::RenameKey(flag, "lit".into())).contains(r#"[Is("lit"), Above("on", 2)]"#));
    let renamed = NESTED.replace(r#""b""#, r#""c""#).replace("a/b", "a/c");
    assert_eq!(step(&mut open(NESTED), rename("children[0].children[0]", "c")), renamed);
    let without = step(&mut open(NESTED), Edit::Remove("children[0].children[0]".into()));
    assert!(without.contains("toast/b") && !without.contains("a/b"), "{without}");
}

#[test]
fn no_edit_leaves_a_timeline_without_its_node() {
    let outward = Edit::Move { from: "children[0].children[0]".into(), to: "children[1]".into() };
    assert!(open(NESTED).apply(MAIN, outward).unwrap_err().to_string().starts_with("a timeline drives that node"));
    let without = step(&mut open(NESTED), Edit::Switch("children[0].children[0].effect".into(), false));
    assert!(!without.contains(r#"(node: "b")"#) && without.contains("a/b"), "{without}");
}

#[test]
fn a_copy_s_nodes_have_their_own_names_and_tracks() {
    let text = step(&mut open(NESTED), Edit::Duplicate("children[0]".into()));
    assert!(["\"a 2/b 2\"", "\"toast 2/b\"", "name: \"b 2\""].iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn cutting_and_pasting_moves_with_tracks_and_comments() {
    let mut project = open(SCENE);
    let text = project.cut(&Place::new(MAIN, "children[0]")).unwrap();
    assert!(!project.main().text().contains("filters[1]"));
    assert_eq!(project.paste(&Place::new(MAIN, "children[0]"), &text).unwrap(), Place::new(MAIN, "children[1]"));
    let moved = Edit::Move { from: "children[0]".into(), to: "children[2]".into() };
    assert_eq!(project.main().text(), step(&mut open(SCENE), moved));
    assert_eq!(project.paste(&Place::new(MAIN, "children[1]"), &text).unwrap(), Place::new(MAIN, "children[2]"));
    (0..3).for_each(|_| _ = project.undo());
    assert_eq!(project.main().text(), SCENE);
}
