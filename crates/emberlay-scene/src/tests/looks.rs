//! Filters, backdrops, tilts and wipes on nodes. The core's tests hold the formulas.

use emberlay::{
    Look, Wipe,
    describe::Describe,
    look::{Custom, Detail, Filter, Shadow},
};
use emberlay_assets::{ErrorKind, to_ron};

use super::*;
use crate::{TreeError, desc::SceneDesc};

const HARD_SHADOW: &str = r##"Shadow(offset: (30, 0), blur: 0, color: "#f00")"##;
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];

#[test]
fn a_shadow_falls_outside_the_own_clip_and_inside_the_own_mask() {
    let card = |cover: &str| {
        let child = r##"(size: (200, 100), fill: "#fff")"##;
        scene(&format!("(pos: (20, 20), size: (40, 40), filters: [{HARD_SHADOW}], {cover}, children: [{child}])"))
    };
    let clipped = card("clip: ()").painted();
    assert_eq!([50, 80, 95].map(|x| rgb(&clipped, x, 40)), [WHITE, RED, BLACK]);
    let masked = card("clip: (), mask: (shapes: [(rect: (0, 0, 50, 40))])").painted();
    assert_eq!([50, 65, 80].map(|x| rgb(&masked, x, 40)), [WHITE, RED, BLACK]);
}

#[test]
fn a_node_out_of_view_still_casts_its_shadow_into_it() {
    let card = format!(r##"(pos: (-50, 20), size: (40, 40), fill: "#fff", clip: (), filters: [{HARD_SHADOW}])"##);
    assert_eq!(ink(&scene(&format!("(anchor: Fill, clip: (), children: [{card}])")).painted()), Some([0, 20, 20, 40]));
}

#[test]
fn a_long_list_of_filtered_and_two_faced_cards_visits_only_its_visible_rows() {
    let mut scene = scene(
        r##"(anchor: Fill, clip: (), scroll: (0, 25000), layout: (flow: Column), children: [
            (repeat: 2000, size: (100, 25), filters: [Outline(), Shadow()], children: [
                (anchor: Fill, fill: "#fff", unmasked: true), (face: Back, anchor: Fill, fill: "#f00"),
            ]),
        ])"##,
    );
    assert_eq!(alpha(&scene.painted(), 50, 60), 1.0);
    let tree = scene.tree_mut();
    let visited = tree.nodes.values().filter(|node| node.painted_in == tree.paintings).count();
    assert!(visited <= 2 + 2 * 6, "{visited}");
}

#[test]
fn a_backdrop_has_the_corners_of_the_fill_or_the_clip() {
    for corners in [r##"fill: (color: "#0000", radius: 20)"##, "clip: (radius: 20)"] {
        let glass = format!("(size: (60, 60), backdrop: [Invert(1)], {corners})");
        let list = scene(&format!(r##"(anchor: Fill, fill: "#fff"), {glass}"##)).painted();
        assert_eq!([rgb(&list, 1, 1), rgb(&list, 30, 1), rgb(&list, 70, 30)], [WHITE, BLACK, WHITE], "{corners}");
    }
}

fn two_faced(turn: f32) -> Scene {
    scene(&format!(
        r##"(name: "card", pos: (50, 20), size: (100, 60), tilt: (0, {turn}), perspective: 1e6, children: [
            (name: "front", face: Front, size: (20, 60), fill: "#f00", children: [(size: (9, 9), fill: "#f00", unmasked: true)]),
            (name: "back", face: Back, size: (20, 60), fill: "#0f0"),
        ])"##
    ))
}

#[test]
fn each_face_is_drawn_hit_and_measured_from_its_own_side() {
    for (turn, seen, hidden, color, place) in [
        (0.0, "front", "back", RED, [50.0, 20.0, 20.0, 60.0]),
        (60.0, "front", "back", RED, [75.0, 20.0, 10.0, 60.0]),
        (120.0, "back", "front", GREEN, [75.0, 20.0, 10.0, 60.0]),
        (180.0, "back", "front", GREEN, [50.0, 20.0, 20.0, 60.0]),
    ] {
        let mut scene = two_faced(turn);
        let list = scene.painted();
        assert_eq!(ink(&list), Some(place.map(|length| length as u32)), "{turn}");
        assert_eq!(rgb(&list, place[0] as u32 + 5, 50), color);
        assert_eq!(scene.name_at(place[0] + 5.0, 50.0).as_deref(), Some(seen));
        assert_eq!(scene.name_at(place[0] + place[2] + 2.0, 50.0), None);
        assert_eq!(scene.place_of(seen), place);
        assert_eq!([seen, hidden].map(|name| scene.node(scene.id(name)).unwrap().is_turned_away()), [false, true]);
    }
}

#[test]
fn a_back_face_shows_where_only_its_mirrored_place_is_in_view() {
    let mut scene = scene(
        r##"(size: (200, 60), tilt: (0, 180), clip: (padding: (150, 0, 0, 0)), children: [
            (children: [(face: Back, size: (20, 60), fill: "#0f0")]),
        ])"##,
    );
    assert_eq!(ink(&scene.painted()), Some([0, 0, 20, 60]));
}

#[test]
fn a_node_tilts_about_its_origin() {
    let mut scene = scene(
        r##"(name: "door", pos: (50, 20), size: (100, 60), fill: "#fff", origin: (0, 0.5), tilt: (0, 60), perspective: 1e6)"##,
    );
    assert_eq!(ink(&scene.painted()), Some([50, 20, 50, 60]));
    assert_eq!(scene.place_of("door"), [50.0, 20.0, 50.0, 60.0]);
}

#[test]
fn a_clip_or_a_shape_that_names_a_node_tilts_with_it() {
    for cover in [r#"clip: (node: "window")"#, r#"mask: (shapes: [(node: "window")])"#] {
        for (own, inner) in [(cover, "opacity: 1"), ("opacity: 1", cover)] {
            let mut scene = scene(&format!(
                r##"(pos: (50, 20), size: (100, 60), tilt: (0, 60), perspective: 1e6, filters: [Blur(0.01)], {own}, children: [
                    (name: "window", pos: (10, 10), size: (40, 20)), (anchor: Fill, fill: "#fff", {inner}),
                ])"##
            ));
            assert_eq!(ink(&scene.painted()), Some([80, 30, 20, 20]), "{own}, {inner}");
        }
    }
}

#[test]
fn nothing_is_sorted_or_unmasked_out_of_a_filtered_picture() {
    let scene_with = |filter: &str| {
        scene(&format!(
            r##"(size: (50, 50), clip: (), filters: [{filter}], children: [
                (size: (100, 50), fill: "#f00", unmasked: true, sort: (order: 1)),
            ]),
            (size: (20, 50), fill: "#0f0")"##
        ))
    };
    let colors = |filter| {
        let list = scene_with(filter).painted();
        [10, 30, 70].map(|x| rgb(&list, x, 25))
    };
    assert_eq!(colors("Invert(1)"), [GREEN, [0, 255, 255], BLACK]);
    assert_eq!(colors("Invert(0)"), [RED; 3]);
}

#[test]
fn a_shown_mask_keeps_its_nodes_clip_under_a_look() {
    for source in [r#"image: "builtin:white""#, r##"drawn: [(anchor: Fill, fill: "#fff")]"##] {
        let node = format!("(size: (80, 40), clip: (padding: 10), filters: [Sepia(1)], mask: ({source}, show: true))");
        assert_eq!(ink(&scene(&node).painted()), Some([10, 10, 60, 20]), "{source}");
    }
}

#[test]
fn an_effect_in_a_look_sleeps_unless_it_can_show() {
    for (fields, is_awake) in [
        ("pos: (600, 50), filters: [Blur(2)]", false),
        ("pos: (600, 50), filters: [Shadow(offset: (-500, 0))]", true),
        ("pos: (100, 50), tilt: (0, 170)", true),
        ("pos: (100, 50), tilt: (0, 170), hide_back: true", false),
    ] {
        let text = format!(r#"({fields}, size: (10, 10), children: [(effect: "steady.effect.ron")])"#);
        let [mut painted, mut unpainted] = [scene(&text), scene(&text)];
        painted.play_frames(60);
        unpainted.fast_forward(1.0);
        assert_eq!([painted, unpainted].map(|scene| scene.particle_count() > 0), [is_awake; 2], "{fields}");
    }
}

#[test]
fn a_model_that_is_larger_than_the_screen_is_blurred_up_to_its_edges() {
    let list = scene(r#"(anchor: Fill, model: (path: "builtin:cube", scale: 900), filters: [Blur(4)])"#).painted();
    assert!([(0, 0), (199, 99)].iter().all(|&(x, y)| alpha(&list, x, y) > 0.99));
}

#[test]
fn a_transition_takes_a_picture_away_steadily_and_with_what_sticks_out() {
    let left = |fields: &str, amount: f32| {
        let child = r##"(pos: (-50, -25), size: (200, 100), fill: "#fff")"##;
        let filter = format!("Transition({fields}, amount: {amount})");
        let list =
            scene(&format!("(pos: (50, 25), size: (100, 50), filters: [{filter}], children: [{child}])")).painted();
        alphas(&list).iter().sum::<f32>() / 20_000.0
    };
    for amount in [0.25, 0.5, 0.75] {
        assert!((left("style: Cutoff", amount) - (1.0 - amount)).abs() < 0.1, "{amount}");
    }
    assert_eq!([1e-6, 1.0].map(|amount| left("by: Angle(0)", amount) > 0.999), [true, false]);
    assert!(left("by: Angle(0)", 1.0) < 1e-3);
}

#[test]
fn filters_that_would_take_minutes_are_refused() {
    let filled = r##"anchor: Fill, fill: "#f808""##;
    for children in [
        format!("({filled}, filters: [{}])", "Outline(width: 250), ".repeat(32)),
        format!("(repeat: 300, {filled}, backdrop: [Blur(1000)])"),
        r##"(repeat: 999, anchor: Center, size: (4000, 4000), fill: "#f00", tilt: (80, 0), perspective: 100)"##.into(),
    ] {
        let error = scene(&children).painted().check_budget().unwrap_err();
        assert!(error.to_string().contains("but the most is"), "{error}");
    }
    assert_eq!(scene(&format!("({filled}, filters: [Outline(width: 250)])")).painted().check_budget(), Ok(()));
}

#[test]
fn keyframes_and_variations_tilt_and_wipe() {
    let bar = r##"name: "bar", size: (100, 20), fill: "#fff", perspective: 1e6, mask: (shapes: [(shape: Wipe(kind: Linear))])"##;
    let mut animated = scene(&format!(
        "({bar}, animate: (wipe: (keys: [(0, 0), (2, 0.4)]), tilt: (keys: [(0, (0, 0)), (2, (0, 120))])))"
    ));
    animated.fast_forward(1.0);
    let mut varied = scene(&format!(r#"({bar}, repeat: (each: [{{"bar": (wipe: 0.2, tilt: (0, 60))}}]))"#));
    assert_eq!([ink(&animated.painted()), ink(&varied.painted())], [Some([25, 0, 10, 20]); 2]);
}

#[test]
fn code_changes_a_look_and_a_wipe_with_no_layout() {
    let mut scene = scene(
        r##"(name: "card", pos: (-50, 0), size: (40, 40), fill: "#fff"),
        (name: "bar", pos: (0, 60), size: (100, 20), fill: "#fff", mask: (shapes: [(shape: Wipe(amount: 0))]))"##,
    );
    let [card, bar] = ["card", "bar"].map(|name| scene.id(name));
    assert_eq!(ink(&scene.painted()), None);
    let look = Look::from(Shadow::new().offset(vec2(30.0, 0.0)).blur(0.0).color(Color::WHITE));
    scene.set_look(card, &look).unwrap();
    scene.set_wipe(bar, 0, Wipe::linear(0.7)).unwrap();
    assert!(!scene.tree_mut().is_restructured() && scene.tree_mut().layout_roots.is_empty());
    assert_eq!(ink(&scene.painted()), Some([0, 0, 70, 80]));

    let refused = [
        scene.set_look(card, &Filter::Blur(-1.0).into()),
        scene.set_look(card, &Detail::new().path("gone.png").into()),
        scene.set_wipe(bar, 0, Wipe::linear(f32::NAN)),
        scene.set_wipe(bar, 1, Wipe::linear(0.1)),
    ];
    assert!(refused.iter().all(|result| matches!(result, Err(TreeError::Description(_)))), "{refused:?}");
    assert_eq!(scene.node(card).unwrap().desc().to_look(), look);
    assert_eq!(ink(&scene.painted()), Some([0, 0, 70, 80]));
}

#[test]
fn the_files_that_filters_name_are_read_and_a_shader_must_be_of_its_kind() {
    let load = |children: &str| {
        let files = MemoryFiles::new()
            .with("ui/a.scene.ron", format!("(version: 1, children: [\n{children}])").into_bytes())
            .with("ui/a.effect.ron", br#"(version: 1, emitters: [(material: (shader: (path: "f.wgsl")))])"#)
            .with("ui/f.wgsl", b"fn filtered(pixel: Pixel) -> vec4f { return vec4f(1.0); }")
            .with("ui/m.wgsl", b"fn material(surface: Surface) -> vec4f { return vec4f(1.0); }");
        Scene::load(Loader::new(files), "ui/a.scene.ron")
    };
    let mut scene = load(r#"(name: "a", backdrop: [Custom(path: "f.wgsl")])"#).unwrap();
    assert_eq!(scene.loader().files_read(), ["ui/a.scene.ron", "ui/f.wgsl"].map(std::path::PathBuf::from));
    assert!(scene.set_look(scene.id("a"), &Custom::new().path("m.wgsl").into()).is_err());
    for (node, words) in [
        (r#"(filters: [Custom(path: "m.wgsl")])"#, "is a material"),
        (r#"(mesh: (ring: 0, material: (shader: (path: "f.wgsl"))))"#, "is a filter"),
        (r#"(effect: "a.effect.ron")"#, "is a filter"),
    ] {
        let error = load(node).unwrap_err();
        assert!(error.location().is_some() && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn an_error_in_a_look_points_at_the_fault() {
    let many = format!("(filters: ^[{}])", "Blur(1), ".repeat(33));
    for (marked, words) in [
        ("(filters: [Sepia(1), ^Blur(-1)])", "from 0 to 1000 pixels"),
        ("(backdrop: [^Blur(inf)])", "from 0 to 1000 pixels"),
        ("(filters: [Shadow(offset: (0, 1), blur: ^1001)])", "from 0 to 1000 pixels"),
        ("(filters: [Outline(width: ^NaN)])", "from 0 to 250 pixels"),
        ("(filters: [Transition(by: Noise(size: ^0))])", "from 1 to 1000 pixels"),
        ("(filters: [Transition(by: Image(path: ^\"gone.png\"))])", "no such file"),
        ("(filters: [^Shadwo(blur: 1)])", "`Shadow`"),
        ("(filters: [^Greyscale(1)])", "`Grayscale`"),
        ("(filters: [Outline(^widht: 1)])", "`width`"),
        ("(perspective: ^0)", "from 1 to 1000000 pixels"),
        ("(perspective: ^-600)", "from 1 to 1000000 pixels"),
        ("(mask: (shapes: [(shape: Wipe(amount: ^2))]))", "from 0 to 1"),
        ("(repeat: (each: [{\"a\": (filters: [^Blur(-1)])}]))", "from 0 to 1000 pixels"),
        (&many, "32"),
    ] {
        let error = try_scene(&marked.replace('^', "")).unwrap_err();
        let place = error.location().map(|place| (place.line, place.column));
        assert_eq!(place, marked.find('^').map(|index| (2, index + 1)), "{error}");
        assert!(error.message().contains(words), "{error}");
    }
}

#[test]
fn every_filter_is_written_as_it_is_read_and_reached_by_a_path() {
    let emberlay::describe::Schema::Choice(choice) = Filter::schema() else { panic!("a filter is a choice") };
    let filters = choice.variants.iter().map(|variant| (variant.default)().downcast_ref::<Filter>().unwrap().clone());
    let mut desc = node(
        r##"(backdrop: [Shadow(blur: 1), Transition(by: Noise(size: 9), gradient: [(0, "#f00")]), Blur(2)],
            tilt: (1, 2), face: Back, blend: Multiply, mask: (shapes: [(shape: Wipe(kind: Linear)), (shape: Wipe())]))"##,
    )
    .filters(filters);
    assert_eq!(node(&to_ron(&desc).unwrap()), desc);

    for path in ["backdrop[0].blur", "backdrop[1].by.size.y", "backdrop[2][0]", "mask.shapes[1].shape.softness"] {
        desc.set_at(&path.into(), 7.0_f32).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(desc.get_at::<f32>(&path.into()), Ok(&7.0));
        assert!(desc.set_at(&path.into(), -7.0_f32).is_err(), "{path}");
    }
    assert_eq!(desc.backdrop[0], Shadow::new().blur(7.0).into());
}

#[test]
fn the_fixture_of_looks_plays_and_is_saved_as_it_was_read() {
    let text = include_str!("../../fixtures/looks.scene.ron");
    let mut scene = try_load(text).unwrap_or_else(|error| panic!("{error}"));
    let list = scene.play_frames(3);
    assert!(list.steps().len() > 10 && list.check_budget().is_ok());
    let read = |text: &str| Document::new("a", text.as_bytes()).and_then(|file| file.parse::<SceneDesc>()).unwrap();
    assert_eq!(read(&to_ron(&read(text)).unwrap()), read(text));
}

#[test]
fn masks_that_backdrops_would_paint_without_end_are_refused() {
    let nested = "(backdrop: [Blur(1)], mask: (drawn: [".repeat(30) + "()" + &"]))".repeat(30);
    assert_eq!(try_scene(&nested).unwrap_err().kind(), ErrorKind::TooLarge);
}
