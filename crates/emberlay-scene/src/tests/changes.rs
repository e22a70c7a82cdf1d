use super::*;
use crate::{TreeError, desc::MAX_DEPTH};

const TWO_VIEWS: &str = r##"(name: "left", size: (50, 50), clip: (), children: [(name: "big", size: (500, 500), fill: "#fff")]),
                            (name: "right", pos: (120, 10), size: (30, 20), clip: ())"##;

#[test]
fn clips_follow_each_change_in_the_same_frame() {
    let mut scene = scene(TWO_VIEWS);
    let [left, right, big] = ["left", "right", "big"].map(|name| scene.id(name));
    assert_eq!(ink(&scene.painted()), Some([0, 0, 50, 50]));
    scene.reparent(big, right, 0).unwrap();
    assert_eq!(ink(&scene.painted()), Some([120, 10, 30, 20]));
    scene.set_hidden(right, true);
    assert_eq!(ink(&scene.painted()), None);
    let added = scene.add(left, node(r##"(anchor: Center, size: (10, 90), fill: "#fff")"##)).unwrap();
    assert_eq!(ink(&scene.painted()), Some([20, 0, 10, 50]));
    scene.edit(left, |left| left.clip = None).unwrap();
    assert_eq!(ink(&scene.painted()), Some([20, 0, 10, 70]));
    assert!(scene.remove(added));
    scene.set_pos(big, vec2(10.0, 0.0));
    scene.set_hidden(right, false);
    assert_eq!(ink(&scene.painted()), Some([130, 10, 20, 20]));
}

#[test]
fn a_stale_handle_does_no_harm_even_once_its_place_is_taken() {
    let mut scene = scene(TWO_VIEWS);
    let (stale, root) = (scene.id("big"), scene.root());
    scene.remove(scene.id("left"));
    for _ in 0..3 {
        scene.add(root, node(r##"(size: (10, 10), fill: "#fff")"##)).unwrap();
    }
    scene.set_hidden(stale, true);
    scene.set_pos(stale, Vec2::ONE);
    scene.set_scroll(stale, Vec2::ONE);
    assert_eq!(scene.add(stale, NodeDesc::default()), Err(TreeError::Removed));
    assert_eq!(scene.edit(stale, |_| ()), Err(TreeError::Removed));
    assert_eq!(scene.reparent(stale, root, 0), Err(TreeError::Removed));
    assert!(!scene.remove(stale) && !scene.remove(root) && scene.node(stale).is_none());
    assert!(scene.player_mut(stale).is_none() && scene.scroll_by(stale, Vec2::ONE).is_none());
    assert_eq!(ink(&scene.painted()), Some([0, 0, 10, 10]));
}

#[test]
fn a_refused_change_leaves_the_scene_as_it_was() {
    let mut scene = scene(TWO_VIEWS);
    let [left, big] = ["left", "big"].map(|name| scene.id(name));
    assert_eq!(scene.reparent(left, big, 0), Err(TreeError::InsideItself));
    let error =
        scene.add(left, node(r#"(children: [(effect: "steady.effect.ron"), (image: "gone.png")])"#)).unwrap_err();
    assert_eq!(error.to_string(), "gone.png: there is no such file");
    assert!(scene.edit(big, |big| big.opacity = f32::NAN).is_err());
    assert!(scene.edit(big, |big| *big = node(r#"(mask: (drawn: [()]), mesh: "gone.obj")"#)).is_err());
    scene.set_pos(big, Vec2::NAN);
    assert_eq!((scene.nodes().count(), scene.emitter_count()), (4, 0));
    assert_eq!(ink(&scene.painted()), Some([0, 0, 50, 50]));
}

#[test]
fn the_deepest_tree_lays_out_and_paints_and_can_grow_no_deeper() {
    let level = r#"(name: "level", item: (grow: 1), layout: (), clip: (radius: 1), children: ["#;
    let leaf = r##"(name: "leaf", size: (30, 20), fill: "#fff")"##;
    let nested = format!("{}{leaf}{}", level.repeat(MAX_DEPTH - 1), "])".repeat(MAX_DEPTH - 1));
    // Unoptimised, the RON parser needs more stack for this than a test's thread has.
    let loading = std::thread::Builder::new().stack_size(4 << 20).spawn(move || scene(&nested));
    let mut scene = loading.unwrap().join().unwrap();
    assert_eq!(alpha(&scene.painted(), 15, 10), 1.0);
    let (leaf, other) = (scene.id("leaf"), scene.add(scene.root(), NodeDesc::default()).unwrap());
    assert_eq!(scene.reparent(other, leaf, 0), Err(TreeError::TooDeep));
    assert!(scene.add(leaf, NodeDesc::default()).unwrap_err().to_string().contains("128 levels"));
}

#[test]
fn a_name_finds_a_node_that_comes_later_and_survives_its_removal() {
    let mut scene = scene("");
    scene.add(scene.root(), node(r##"(size: (40, 40), fill: "#fff", clip: (node: "window"))"##)).unwrap();
    let window = scene.add(scene.root(), node(r#"(name: "window", size: (10, 10))"#)).unwrap();
    assert_eq!(ink(&scene.painted()), Some([0, 0, 10, 10]));
    scene.remove(window);
    assert_eq!(ink(&scene.painted()), Some([0, 0, 40, 40]));
}

#[test]
fn the_wheel_moves_the_nearest_view_that_can_go_that_way() {
    let mut scene = scene(
        r#"(name: "down", anchor: Fill, layout: (flow: Column), animate: (scroll: (keys: [(0, (0, 0))])), children: [
            (name: "across", size: (200, 150), scroll: (0, 0), children: [(name: "card", size: (230, 50))]),
        ])"#,
    );
    scene.resize(glam::uvec2(400, 200), 1.0);
    let [down, across, card] = ["down", "across", "card"].map(|name| scene.id(name));
    assert_eq!(scene.scroll_by(card, vec2(2.0, 40.0)), Some(down));
    assert_eq!(scene.scroll_by(card, vec2(500.0, 0.0)), Some(across));
    assert_eq!(scene.scroll_by(card, vec2(500.0, 0.0)), None);
    scene.play_frames(2);
    assert_eq!([down, across].map(|id| scene.node(id).unwrap().scroll()), [vec2(0.0, 20.0), vec2(30.0, 0.0)]);
}

/// Builds the tree that `scene` has now afresh.
fn rebuilt(scene: &Scene) -> Scene {
    fn describe(node: crate::NodeRef) -> NodeDesc {
        NodeDesc {
            children: node.children().filter(|child| !child.is_in_mask()).map(describe).collect(),
            ..node.desc().clone()
        }
    }
    let mut fresh = self::scene("");
    for child in scene.node(scene.root()).unwrap().children() {
        fresh.add(fresh.root(), describe(child)).unwrap();
    }
    fresh
}

#[test]
fn any_run_of_changes_ends_as_the_same_tree_built_afresh() {
    let kinds = [
        r##"(size: (40, 30), pos: (9, 4), fill: "#fff8")"##,
        r##"(layout: (padding: 3, gap: (2, 2)), fill: "#fff4")"##,
        r##"(layout: (flow: Column), size: (90, 60), clip: (), scroll: (0, 7), fill: "#fff2")"##,
        r##"(anchor: Center, size: ("50%", "50%"), rotation: 20, fill: "#fff6")"##,
        r##"(size: (60, 60), fill: "#fff9", mask: (drawn: [(anchor: Fill, size: (-9, -9), fill: "#fff")]))"##,
        r#"(pos: (300, 0), unmasked: true, line: (points: [(-250, 5), (0, 50)], width: 9))"#,
    ]
    .map(node);
    for seed in 0..20 {
        let (mut random, mut scene) = (fastrand::Rng::with_seed(seed), scene(""));
        let mut ids = vec![scene.root()];
        for _ in 0..80 {
            let (id, other) = (ids[random.usize(..ids.len())], ids[random.usize(..ids.len())]);
            let kind = kinds[random.usize(..kinds.len())].clone();
            match random.u8(..10) {
                0..4 => ids.extend(scene.add(id, kind)),
                _ if id == scene.root() => {}
                4 => drop(scene.remove(id)),
                5 => drop(scene.reparent(id, other, random.usize(..3))),
                6 => scene.set_hidden(id, random.bool()),
                7 => scene.set_pos(id, vec2(random.f32() * 500.0 - 200.0, 0.0)),
                _ => drop(scene.edit(id, |desc| *desc = kind)),
            }
            if random.bool() {
                scene.play_frames(1);
            }
        }
        let picture = |scene: &mut Scene| {
            Vec::from_iter(scene.painted().draws().iter().map(|draw| (draw.bounds, draw.transform)))
        };
        assert_eq!(picture(&mut rebuilt(&scene)), picture(&mut scene), "seed {seed}");
    }
}
