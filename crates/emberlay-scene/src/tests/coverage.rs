use glam::uvec2;

use super::*;

const WHITE: &str = r##"fill: "#fff""##;

#[test]
fn each_copy_is_clipped_by_its_own_named_node() {
    let list = scene(&format!(
        r#"(repeat: (count: 2, step: (100, 0)), children: [
            (size: (100, 100), {WHITE}, clip: (node: "window")),
            (name: "window", pos: (20, 30), size: (10, 10)),
        ])"#
    ))
    .painted();
    assert_eq!(ink(&list), Some([20, 30, 110, 10]));
    assert_eq!(alpha(&list, 70, 35), 0.0);
}

#[test]
fn an_unmasked_effect_is_unclipped_from_its_first_frame_even_far_outside_the_clip() {
    let mut scene = scene(
        r#"(name: "view", pos: (-500, 0), size: (10, 10), clip: (), children: [
            (children: [(name: "free", pos: (600, 50), unmasked: true, effect: "square.effect.ron")]),
        ])"#,
    );
    assert_eq!(ink(&scene.play_frames(1)), Some([90, 40, 20, 20]));
    assert_eq!(scene.node(scene.id("free")).unwrap().clip_chain().count(), 0);
}

#[test]
fn what_reaches_in_from_a_node_that_is_out_of_view_is_drawn() {
    for content in [
        r#"line: (points: [(0, 50), (150, 50)], width: 10)"#,
        r#"mesh: (path: "builtin:quad", scale: 300)"#,
        r#"model: (path: "builtin:cube", scale: 300)"#,
        r#"effect: (path: "square.effect.ron", scale: 15)"#,
        r#"text: (content: "MMMMMMMMMMMM", size: 50, bold: true)"#,
    ] {
        let list = scene(&format!("(pos: (-60, 0), size: (10, 10), children: [({content})])")).play_frames(1);
        assert!(ink(&list).is_some(), "{content}");
    }
}

#[test]
fn a_click_in_a_hole_reaches_the_control_beneath() {
    let mut scene = scene(&format!(
        r#"(name: "button", pos: (20, 20), size: (40, 40), {WHITE}),
           (name: "other", pos: (120, 20), size: (40, 40), {WHITE}),
           (name: "dimmer", anchor: Fill, {WHITE}, mask: (shapes: [(node: "button", shape: Ellipse, subtract: true)]))"#
    ));
    assert_eq!(scene.name_at(40.0, 40.0).unwrap(), "button");
    assert_eq!(scene.name_at(22.0, 22.0).unwrap(), "dimmer");
    assert_eq!(scene.name_at(140.0, 40.0).unwrap(), "dimmer");
}

#[test]
fn hits_follow_order_clips_and_an_images_alpha() {
    let mut scene = scene(&format!(
        r#"(name: "sorted", size: (20, 20), {WHITE}, sort: (order: 1)),
           (name: "ground", anchor: Fill, {WHITE}),
           (name: "disc", pos: (100, 0), size: (100, 100), image: "builtin:circle", clip: (padding: (0, 0, 0, 20))),
           (anchor: Fill, {WHITE}, hit: false)"#
    ));
    let names = [(10.0, 10.0), (150.0, 50.0), (103.0, 3.0), (150.0, 90.0)].map(|(x, y)| scene.name_at(x, y).unwrap());
    assert_eq!(names, ["sorted", "disc", "ground", "ground"]);
}

#[test]
fn a_masks_edge_has_the_same_logical_place_at_any_pixel_ratio() {
    let mask = r##"mask: (gradient: (shape: Across, stops: [(0, "#fff"), (1, "#fff0")]), cutoff: 0.75)"##;
    let mut scene =
        try_load(&format!("(version: 1, scaling: Constant, children: [(size: (200, 10), {WHITE}, {mask})])")).unwrap();
    for ratio in [0.8, 1.0, 2.0] {
        scene.resize(uvec2(200, 4), ratio);
        assert!((ink(&scene.painted()).unwrap()[2] as f32 - 50.0 * ratio).abs() <= 1.0, "{ratio}");
    }
}

#[test]
fn a_masks_own_picture_shows_only_on_request() {
    for source in [r#"image: "builtin:white""#.into(), format!("drawn: [(anchor: Fill, {WHITE})]")] {
        let draw = |show: bool| ink(&scene(&format!("(size: (30, 20), mask: ({source}, show: {show}))")).painted());
        assert_eq!([draw(false), draw(true)], [None, Some([0, 0, 30, 20])]);
    }
}

#[test]
fn a_live_effect_masks_a_fill() {
    let mask = r#"mask: (drawn: [(anchor: Center, effect: "blink.effect.ron")])"#;
    let mut scene = scene(&format!("(anchor: Fill, {WHITE}, {mask})"));
    assert_eq!(ink(&scene.play_frames(1)), Some([90, 40, 20, 20]));
    assert_eq!(ink(&scene.play_frames(40)), None);
}

#[test]
fn polygons_and_paths_lie_in_their_rectangles() {
    for shape in ["Polygon([(0, 0), (0.5, 0), (0.5, 1), (0, 1)])", r#"Path("M0 0 H20 V30 H0 Z")"#] {
        let list =
            scene(&format!("(anchor: Fill, {WHITE}, mask: (shapes: [(shape: {shape}, rect: (50, 10, 40, 30))]))"))
                .painted();
        assert_eq!(ink(&list), Some([50, 10, 20, 30]), "{shape}");
    }
}

#[test]
fn a_mask_that_starts_with_a_hole_shows_the_rest_and_padding_leaves_the_radius() {
    let hole = "(rect: (70, 20, 60, 60), padding: -10, radius: 10, subtract: true)";
    let list = scene(&format!("(anchor: Fill, {WHITE}, mask: (shapes: [{hole}]))")).painted();
    // With the radius grown by the padding to 20, (64, 14) would lie outside the hole.
    assert_eq!([(10, 50), (60, 10), (64, 14), (100, 50)].map(|(x, y)| alpha(&list, x, y)), [1.0, 1.0, 0.0, 0.0]);
}

#[test]
fn an_inverted_drawn_mask_hides_what_lies_under_its_nodes_whether_or_not_they_show() {
    for (show, under) in [(false, [0; 3]), (true, [255, 0, 0])] {
        let mask = format!(r##"(drawn: [(size: (30, 20), fill: "#f00")], invert: true, show: {show})"##);
        let list = scene(&format!("(anchor: Fill, {WHITE}, mask: {mask})")).painted();
        assert_eq!([rgb(&list, 10, 10), rgb(&list, 50, 10)], [under, [255; 3]]);
    }
}

#[test]
fn a_tiled_lines_edge_does_not_show_the_other_side_of_its_texture() {
    let line = |wrap: &str| {
        let material = format!(r#"(texture: "halves", {wrap})"#);
        let line =
            format!("(line: (points: [(0, 50), (200, 50)], width: 20, texture_mode: Tile, material: {material}))");
        let mut scene = scene("");
        let red_over_blue = emberlay::Image::from_rgba8(1, 2, &[255, 0, 0, 255, 0, 0, 255, 255]).unwrap();
        scene.loader_mut().insert_image("halves", red_over_blue);
        scene.add(scene.root(), node(&line)).unwrap();
        let list = scene.painted();
        [41, 58].map(|y| rgb(&list, 100, y))
    };
    assert_eq!(line(""), [[255, 0, 0], [0, 0, 255]]);
    assert_ne!(line("wrap: Repeat"), line(""));
}

#[test]
fn a_node_tells_its_clip_in_the_box_that_it_names() {
    let mut scene = scene(
        r#"(name: "list", clip: (node: "window", padding: 2, axes: Y)), (name: "window", pos: (20, 30), size: (10, 10))"#,
    );
    scene.lay_out();
    let crate::NodeClip { frame, clip } = scene.node(scene.id("list")).unwrap().clip().unwrap();
    assert_eq!((frame.id(), clip.shape().rect), (scene.id("window"), Rect::xywh(2.0, 2.0, 6.0, 6.0)));
    assert_eq!([vec2(5000.0, 5.0), vec2(5.0, 9.0)].map(|point| clip.rect().contains(point)), [true, false]);
}

#[test]
fn a_soft_fill_is_half_way_at_half_its_softness() {
    let list = scene(r##"(pos: (0.5, 0), size: (199, 100), fill: (color: "#fff", softness: 20))"##).painted();
    assert!((alpha(&list, 10, 50) - 0.5).abs() < 0.03, "{}", alpha(&list, 10, 50));
    assert_eq!([rgb(&list, 100, 50), rgb(&list, 3, 3)], [[255; 3], [0; 3]]);
}

#[test]
fn a_thousand_clipped_items_are_one_draw_call_and_only_those_in_view_are_drawn() {
    let list = scene(&format!(
        r#"(anchor: Fill, scroll: (0, 5000), clip: (softness: (0, 8)), layout: (flow: Column), children: [
            (repeat: 1000, size: ("auto", 25), {WHITE}, clip: (radius: 6), text: "Item {{n}}", effect: "steady.effect.ron"),
        ])"#
    ))
    .play_frames(10);
    assert_eq!((list.batches().len(), list.layers().len()), (1, 1));
    assert_eq!(list.draws().len(), 3 * 4);
}
