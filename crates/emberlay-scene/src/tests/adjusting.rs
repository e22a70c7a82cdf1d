//! A scene that is adjusted to an edited description is the scene that the description builds.

use emberlay::{Color, describe::Describe};
use emberlay_assets::{Document, Loader};
use glam::vec2;

use super::files;
use crate::{
    NodeRef, Scene,
    desc::{NodeDesc, SceneDesc},
};

const SCENE: &str = r##"Scene(version: 1, size: (200, 100), children: [
    (name: "list", size: (200, 100), scroll: (0, 0), layout: (flow: Column), children: [
        (name: "row {n}", size: (200, 40), repeat: (count: 4, step: (3, 0), each: [{"label": "Odd {n}"}, {}]), children: [
            (name: "label", text: "Row {n}"),
            (name: "sparks", effect: "steady.effect.ron"),
        ]),
    ]),
    (name: "badge", size: (9, 9), fill: "#f00", mask: (drawn: [(size: (5, 5), fill: "#fff")])),
])"##;

fn described() -> SceneDesc {
    Document::new("a.scene.ron", SCENE.as_bytes()).unwrap().parse().unwrap()
}

fn built(desc: &SceneDesc) -> Scene {
    Scene::new(Loader::new(files()), desc.clone()).unwrap()
}

fn edited(edit: impl FnOnce(&mut SceneDesc)) -> SceneDesc {
    let mut desc = described();
    edit(&mut desc);
    desc
}

fn set(path: &str, value: impl Describe) -> SceneDesc {
    edited(|desc| desc.set_at(&path.into(), value).unwrap())
}

#[test]
fn each_copy_takes_an_edit_and_effects_play_on() {
    let row = "children[0].children[0]";
    for new in [
        set(&format!("{row}.size.height"), crate::desc::Length::Px(30.0)),
        set(&format!("{row}.repeat.step"), vec2(7.0, 1.0)),
        set(&format!("{row}.repeat.each[0].label.text"), "First {n}".to_owned()),
        set(&format!("{row}.children[0].text.content"), "Line {n}".to_owned()),
        set(&format!("{row}.children[1].effect.tint"), Color::BLACK),
        set("children[1].mask.drawn[0].pos", vec2(2.0, 2.0)),
        set("size", vec2(100.0, 100.0)),
    ] {
        let (mut scene, mut expected) = (built(&described()), built(&new));
        scene.fast_forward(0.5);
        let particles = scene.particle_count();
        assert!(scene.adjust(&described(), &new));
        for scene in [&mut scene, &mut expected] {
            scene.resize(glam::uvec2(200, 100), 1.0);
            scene.lay_out();
        }
        let state = |node: NodeRef| (node.desc().clone(), node.bounds(), node.description_path());
        assert_eq!(scene.nodes().map(state).collect::<Vec<_>>(), expected.nodes().map(state).collect::<Vec<_>>());
        assert!(particles > 20 && scene.particle_count() == particles);
    }
}

#[test]
fn what_code_has_set_stays() {
    let mut scene = built(&described());
    let list = scene.find("list").unwrap();
    scene.set_scroll(list, vec2(0.0, 30.0));
    assert!(scene.adjust(&described(), &set("children[0].opacity", 0.5_f32)));
    assert_eq!(scene.node(list).map(|list| (list.scroll().y, list.opacity())), Some((30.0, 0.5)));
}

#[test]
fn other_nodes_and_faults_are_left_to_a_build() {
    for new in [
        edited(|desc| desc.children.push(NodeDesc::new())),
        edited(|desc| desc.children.reverse()),
        edited(|desc| desc.children[1].opacity = 7.0),
        set("children[0].children[0].repeat.count", 5_u32),
        set("children[1].image.path", emberlay::AssetPath::from("none.png")),
    ] {
        assert!(!built(&described()).adjust(&described(), &new));
    }
}

#[test]
fn nodes_are_found_by_their_place_in_the_description() {
    let scene = built(&described());
    for (path, copies) in
        [("children[0].children[0].children[1]", 4), ("children[1].mask.drawn[0]", 1), ("children[2]", 0)]
    {
        let found = scene.described_at(&path.into());
        assert_eq!(found.len(), copies);
        assert!(found.iter().all(|&id| scene.node(id).unwrap().description_path() == Some(path.into())));
    }
}
