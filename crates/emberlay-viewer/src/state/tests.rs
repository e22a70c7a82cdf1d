use emberlay::{Color, ColorSpace, DrawList, Pixmap};
use emberlay_assets::{Loader, MemoryFiles};
use emberlay_headless::motion::Order;
use emberlay_scene::{NodeId, Scene};
use glam::{Vec2, vec2};

use super::{
    appearance::Appearance,
    diagnosis,
    orders::offers,
    overlay::{self, Overlay},
    playback::Playback,
    session::Session,
};

const EFFECT: &str = r##"Effect(version: 1, emitters: [
    Emitter(name: "red", color: "#f00", rate: 0, bursts: [(time: 0, count: 1)], lifetime: 50, speed: 0, size: 40),
    Emitter(name: "blue", color: "#00f", rate: 0, bursts: [(time: 0, count: 1)], lifetime: 50, speed: 0, size: 40),
])"##;

pub fn open(children: &str) -> Session {
    open_with(children, EFFECT)
}

fn open_with(children: &str, effect: &str) -> Session {
    let text = format!(r##"Scene(version: 1, size: (200, 200), background: "#000", children: [{children}])"##);
    let files =
        MemoryFiles::new().with("a.scene.ron", text.into_bytes()).with("a.effect.ron", effect.as_bytes().to_vec());
    let mut session = Session::new(Scene::load(Loader::new(files), "a.scene.ron").unwrap());
    session.scene.fast_forward(0.1);
    session.scene.paint(&mut session.list);
    session
}

fn id(session: &Session, name: &str) -> NodeId {
    session.scene.find(name).unwrap()
}

fn color_at(list: &DrawList, point: Vec2) -> [u8; 3] {
    (list.color_at(point + 0.5, Color::BLACK, ColorSpace::Gamma).truncate() * 255.0).round().as_u8vec3().into()
}

fn pixels(scene: &mut Scene) -> Pixmap {
    let (mut list, mut pixmap) = (DrawList::default(), Pixmap::default());
    scene.paint(&mut list);
    emberlay_cpu::Renderer::new().render(&list, Color::BLACK, ColorSpace::Gamma, &mut pixmap).unwrap();
    pixmap
}

#[test]
fn each_cause_of_not_showing_is_named() {
    const IT: &str = r##"name: "it", size: (50, 50), fill: "#fff""##;
    let cases = [
        (format!("Node({IT})"), ""),
        (format!("Node({IT}, hidden: true)"), "It is hidden."),
        (format!(r#"Node(name: "card", opacity: 0, children: [Node({IT})])"#), "Its ancestor card has no opacity."),
        (format!("Node({IT}, scale: (0, 1))"), "It is scaled to nothing."),
        (format!("Node({IT}, pos: (300, 0))"), "It lies outside the screen."),
        (
            format!(r#"Node(name: "list", size: (80, 80), clip: (), children: [Node({IT}, pos: (0, 90))])"#),
            "It lies outside the clip of list.",
        ),
        (format!("Node(size: (80, 80), clip: (axes: X), children: [Node({IT}, pos: (0, 90))])"), ""),
        (format!(r##"Node({IT}), Node(name: "dialog", size: (99, 99), fill: "#111")"##), "It is covered by dialog."),
        (format!(r##"Node(size: (99, 99), fill: "#111"), Node({IT})"##), ""),
        (r##"Node(name: "it", size: (0, 9), pos: (9, 9), fill: "#fff")"##.into(), "Its box has no size."),
        (r#"Node(name: "it", anchor: Fill, effect: "a.effect.ron")"#.into(), ""),
        (
            r##"Node(name: "it", anchor: Fill, effect: "a.effect.ron"), Node(name: "dialog", anchor: Fill, fill: "#111")"##.into(),
            "It is covered by dialog.",
        ),
        (
            r#"Node(name: "it", anchor: Fill, effect: (path: "a.effect.ron", scale: 0.01))"#.into(),
            "Its particles are smaller than a pixel: raise `scale`.",
        ),
        (
            r#"Node(name: "it", anchor: Fill, effect: (path: "a.effect.ron", autoplay: false))"#.into(),
            "Its effect has not been started.",
        ),
        (format!("Node(tilt: (0, 170), children: [Node(face: Front, {IT})])"), "It is on a side that is turned away."),
    ];
    for (children, reason) in cases {
        let mut session = open(&children);
        let it = id(&session, "it");
        assert_eq!(diagnosis::reasons(&mut session, it).join(" "), reason, "{children}");
    }
}

#[test]
fn a_reload_keeps_what_the_artist_did_though_nodes_and_emitters_were_inserted() {
    const NODES: &str = r#"
        Node(size: (50, 50), scroll: (0, 0), children: [Node(name: "long", size: (50, 500))]),
        Node(name: "fx", anchor: Fill, effect: "a.effect.ron"), Node(name: "extra")"#;
    let mut old = open(NODES);
    old.scroll_by(id(&old, "long"), vec2(0.0, 70.0));
    old.hide_emitters(id(&old, "fx"), vec![1]);
    old.set_hidden(id(&old, "extra"), true);
    old.select(Some(id(&old, "long")));

    let effect = EFFECT.replace("emitters: [", r#"emitters: [Emitter(name: "new", rate: 0),"#);
    let mut new = open_with(&format!(r#"Node(name: "first"), {NODES}"#), &effect);
    new.restore_from(&old);
    new.scene.paint(&mut new.list);
    assert_eq!(new.selected, Some(id(&new, "long")));
    assert_eq!(new.scene.node(id(&new, "long")).unwrap().bounds().min.y, -70.0);
    assert!(!new.scene.node(id(&new, "extra")).unwrap().is_shown());
    let [red, _, blue] = color_at(&new.list, vec2(100.0, 100.0));
    assert!(red > 200 && blue == 0, "{red} {blue}");
}

#[test]
fn a_save_plays_on_unless_the_edit_would_not_show() {
    let effect = |color: &str, lifetime: f32| {
        let square = r#"speed: 0, size: 40, material: (texture: "builtin:white")"#;
        format!(r#"Effect(version: 1, emitters: [({square}, rate: 30, lifetime: {lifetime}, color: "{color}")])"#)
    };
    for (playing, lifetime, color) in [(true, 1.0, [255, 0, 0]), (false, 1.0, [0, 0, 255]), (true, 50.0, [0, 0, 255])] {
        let open = |color| open_with(r#"Node(anchor: Fill, effect: "a.effect.ron")"#, &effect(color, lifetime)).scene;
        let (mut old, mut new, mut playback) = (open("#f00"), open("#00f"), Playback::default());
        old.fast_forward(0.4);
        playback.playing = playing;
        playback.play_on(&mut new, &mut old);
        playback.advance(&mut new, None, || true);
        let mut list = DrawList::default();
        new.paint(&mut list);
        assert!((new.time() - 0.5).abs() < 0.01);
        assert_eq!(color_at(&list, vec2(100.0, 100.0)), color, "{playing} {lifetime}");
    }
}

#[test]
fn a_dragged_node_ends_under_the_pointer_whatever_its_parent_does() {
    let mut session =
        open(r#"Node(size: (99, 99), rotation: 30, scale: (2, 2), children: [Node(name: "it", anchor: BottomRight)])"#);
    let it = id(&session, "it");
    session.move_to(it, vec2(20.0, 150.0));
    assert!(session.scene.node(it).unwrap().bounds().center().distance(vec2(20.0, 150.0)) < 0.01);
}

#[test]
fn a_moment_looks_the_same_from_wherever_it_is_reached() {
    let mut playback = Playback::default();
    let scene = &mut open(r#"Node(anchor: Fill, effect: (preset: "fire"))"#).scene;
    let mut at = |scene: &mut Scene, time| {
        playback.seek(scene, time);
        while (scene.time() - time).abs() > 0.01 {
            playback.advance(scene, None, || true);
        }
        pixels(scene)
    };
    scene.update(0.007);
    let (first, later) = (at(scene, 1.0), at(scene, 2.0));
    assert!(first != later && first == at(scene, 1.0) && later == at(scene, 2.0));
}

#[test]
fn seeking_and_reloading_replay_what_was_pressed() {
    const CARD: &str = r#"Node(name: "card", anchor: Fill, scene: (preset: "card-reveal"))"#;
    let (mut playback, scene) = (Playback::default(), &mut open(CARD).scene);
    playback.begin(scene, None);
    let play = |playback: &mut Playback, scene: &mut Scene, frames| {
        playback.advance(scene, None, || true);
        (0..frames).for_each(|_| playback.step_forward(scene));
        let markers: Vec<_> = playback.markers().iter().map(|marker| marker.name.clone()).collect();
        (pixels(scene), markers.join(" "))
    };
    playback.give(scene, Order::Flag("card/auto".into(), false));
    // This is past the end of the ruler.
    let face_down = play(&mut playback, scene, 400);
    playback.give(scene, Order::Value("card/rarity".into(), 1.0));
    playback.give(scene, Order::Trigger("card/reveal".into()));
    let revealed = play(&mut playback, scene, 45);
    assert_eq!([&face_down.1, &revealed.1], ["card/opened", "card/opened card/revealed"]);
    let offer = &offers(scene, playback.script())[0];
    assert!(offer.playing.contains("card/rare") && offer.orders.contains(&Order::Value("card/rarity".into(), 1.0)));

    playback.seek(scene, 4.0);
    assert!(play(&mut playback, scene, 0) == face_down);
    assert!(offers(scene, playback.script())[0].orders.contains(&Order::Value("card/rarity".into(), 0.0)));
    playback.seek(scene, 5.75);
    assert!(play(&mut playback, scene, 0) == revealed);
    let reloaded = &mut open(CARD).scene;
    playback.play_on(reloaded, scene);
    assert!(play(&mut playback, reloaded, 0) == revealed);

    playback.forget_orders(reloaded);
    assert_eq!(play(&mut playback, reloaded, 60).1, revealed.1, "it turns over by itself again");
}

#[test]
fn coverage_shows_the_clip_chain_and_leaves_the_scene_as_it_was() {
    let mut session = open(
        r#"Node(size: (100, 200), clip: (softness: (40, 0)), children: [Node(name: "it", size: (200, 100), clip: ())])"#,
    );
    session.selected = Some(id(&session, "it"));
    overlay::paint(Overlay::Coverage, &mut session, Appearance::default(), Color::WHITE);
    let red_at = |x, y| f32::from(color_at(&session.list, vec2(x, y))[0]);
    assert!(red_at(50.0, 50.0) > 100.0 && (red_at(19.5, 50.0) / red_at(50.0, 50.0) - 0.5).abs() < 0.02);
    assert_eq!((red_at(150.0, 50.0), red_at(50.0, 150.0), session.scene.nodes().count()), (0.0, 0.0, 3));
}

#[test]
fn overdraw_counts_layers_whatever_their_colour() {
    let session =
        open(r##"Node(size: (100, 100), fill: "#0001"), Node(pos: (50, 50), size: (100, 100), fill: "#fff")"##);
    let mut heat = DrawList::default();
    overlay::overdraw(&session.list, &mut heat);
    let red = [20.0, 70.0, 120.0, 180.0].map(|at| color_at(&heat, Vec2::splat(at))[0]);
    assert_eq!(red, [36, 72, 36, 0]);
}

#[test]
fn overdraw_shows_a_tilted_node_where_it_is_seen() {
    let session = open(r##"Node(pos: (120, 120), size: (40, 40), fill: "#fff", tilt: (0, 30))"##);
    let mut heat = DrawList::default();
    overlay::overdraw(&session.list, &mut heat);
    assert_eq!([20.0, 140.0].map(|at| color_at(&heat, Vec2::splat(at))[0]), [0, 36]);
}
