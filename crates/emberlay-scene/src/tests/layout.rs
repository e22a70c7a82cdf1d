use glam::uvec2;

use super::*;

#[test]
fn anchors_hold_on_to_a_parent_that_grows() {
    let mut scene = scene(
        r#"(name: "corner", anchor: BottomRight, pos: (-5, -5), size: (20, 10)),
           (name: "inset", anchor: Fill, size: (-20, -20)),
           (name: "share", size: ("25%", "auto"), aspect: 2),
           (name: "span", anchor: Span(min: (0.5, 0), max: (1, 0), pivot: (0, 0)), size: (-10, 8))"#,
    );
    assert_eq!(scene.place_of("corner"), [175.0, 85.0, 20.0, 10.0]);
    scene.resize(uvec2(400, 100), 1.0);
    assert_eq!(scene.place_of("corner"), [375.0, 85.0, 20.0, 10.0]);
    assert_eq!(scene.place_of("inset"), [10.0, 10.0, 380.0, 80.0]);
    assert_eq!(scene.place_of("share"), [0.0, 0.0, 100.0, 50.0]);
    assert_eq!(scene.place_of("span"), [200.0, 0.0, 190.0, 8.0]);
}

#[test]
fn a_row_shares_what_is_left_and_closes_up_around_a_hidden_node() {
    let mut scene = scene(
        r#"(anchor: Fill, layout: (padding: 10, gap: (5, 0)), children: [
            (name: "fixed", size: (30, 20)), (name: "growing", item: (grow: 1)), (name: "free", anchor: Center),
        ])"#,
    );
    assert_eq!(scene.place_of("growing"), [45.0, 10.0, 145.0, 80.0]);
    assert_eq!(scene.place_of("free"), [100.0, 50.0, 0.0, 0.0]);
    scene.set_hidden(scene.id("fixed"), true);
    assert_eq!(scene.place_of("growing"), [10.0, 10.0, 180.0, 80.0]);
}

#[test]
fn a_grid_takes_as_many_cells_as_fit_and_is_as_high_as_its_rows() {
    let mut scene = scene(
        r#"(name: "grid", size: (100, "auto"), layout: (flow: Grid, cell: (30, 20), gap: (5, 2)), children: [
            (name: "cell {n}", repeat: 7),
        ])"#,
    );
    assert_eq!(scene.place_of("cell 5"), [35.0, 22.0, 30.0, 20.0]);
    assert_eq!(scene.place_of("grid"), [0.0, 0.0, 100.0, 64.0]);
}

#[test]
fn a_scroll_view_keeps_its_share_of_a_column() {
    let mut scene = scene(
        r#"(anchor: Fill, layout: (flow: Column), children: [
            (size: ("auto", 30)),
            (name: "view", item: (grow: 1, shrink: 1), scroll: (0, 0), layout: (flow: Column, padding: 5), children: [
                (repeat: 10, size: ("auto", 20)),
            ]),
        ])"#,
    );
    assert_eq!(scene.place_of("view"), [0.0, 30.0, 200.0, 70.0]);
    assert_eq!(scene.node(scene.id("view")).unwrap().scroll_range(), vec2(0.0, 140.0));
}

#[test]
fn copies_step_turn_and_vary() {
    let mut scene = scene(
        r##"(name: "copy {n}", size: (10, 10), fill: "#fff", repeat: (count: 3, step: (20, 5), each: [
            {"copy {n}": (fill: "#f00")}, {"label": "second"},
        ]), children: [(name: "label", hidden: true, text: "number {n}")])"##,
    );
    let list = scene.painted();
    assert_eq!([rgb(&list, 5, 5), rgb(&list, 25, 10), rgb(&list, 45, 15)], [[255, 0, 0], [255; 3], [255, 0, 0]]);
    let texts: Vec<_> = scene.nodes().filter_map(|node| Some(&*node.desc().text.as_ref()?.content)).collect();
    assert_eq!(texts, ["number 1", "second", "number 3"]);
}

#[test]
fn keyframes_loop_lag_and_lay_neighbours_out_again() {
    let mut scene = scene(
        r#"(layout: (), children: [(animate: (size: (keys: [(0, (0, 10)), (2, (80, 10))]))), (name: "next", size: (5, 5))]),
           (name: "dot {n}", repeat: (count: 2, stagger: 0.25), animate: (pos: (keys: [(0, (0, 0)), (1, (100, 0))])))"#,
    );
    scene.fast_forward(1.5);
    assert_eq!(["next", "dot 1", "dot 2"].map(|name| scene.place_of(name)[0]), [60.0, 50.0, 25.0]);
}

#[test]
fn text_wraps_to_its_box_and_gives_a_column_its_height() {
    let height = |width: u32| {
        let column = format!(
            r#"(name: "column", size: ({width}, "auto"), layout: (flow: Column), children: [(text: "one two three")])"#
        );
        scene(&column).place_of("column")[3]
    };
    assert!((height(45) - 3.0 * height(200)).abs() < 0.1, "{} {}", height(45), height(200));
}

#[test]
fn text_is_aligned_with_or_without_wrapping() {
    for wrap in [true, false] {
        let text = format!(
            r#"(anchor: Fill, text: (content: "HH", size: 40, wrap: {wrap}, align: Center, vertical_align: Center))"#
        );
        let [x, y, width, height] = ink(&scene(&text).painted()).unwrap();
        assert!((2 * x + width).abs_diff(200) <= 2 && (2 * y + height).abs_diff(100) <= 6, "{x} {y} {width} {height}");
    }
}

#[test]
fn text_is_as_sharp_when_enlarged_as_when_written_large() {
    let grey = |list: &DrawList| alphas(list).into_iter().filter(|alpha| (0.05..0.95).contains(alpha)).count();
    let large = scene(r#"(text: (content: "OO", size: 80))"#).painted();
    let mut by_ratio =
        try_load(r#"(version: 1, size: (25, 12.5), children: [(text: (content: "OO", size: 10))])"#).unwrap();
    by_ratio.resize(uvec2(200, 100), 1.0);
    let by_node = scene(r#"(origin: (0, 0), scale: (8, 8), text: (content: "OO", size: 10))"#).painted();
    assert!(grey(&large) > 100);
    assert_eq!(ink(&by_ratio.painted()), ink(&large));
    assert!(grey(&by_ratio.painted()) < grey(&large) * 11 / 10);
    assert!(grey(&by_node) < grey(&large) * 2, "{} {}", grey(&by_node), grey(&large));
}

#[test]
fn a_line_joins_its_nodes_and_carries_a_rider() {
    let mut scene = scene(
        r#"(name: "rider", size: (10, 10), ride: (line: "link", along: 0.25)),
           (name: "link", pos: (7, 7), line: (from: "a", to: "b", width: 4)),
           (name: "a", pos: (10, 40), size: (20, 20)),
           (scroll: (20, 0), children: [(name: "b", pos: (120, 50))])"#,
    );
    assert_eq!(ink(&scene.painted()), Some([20, 48, 80, 4]));
    scene.set_pos(scene.id("b"), vec2(200.0, 50.0));
    assert_eq!(ink(&scene.painted()), Some([20, 48, 160, 4]));
    assert_eq!(scene.place_of("rider"), [55.0, 45.0, 10.0, 10.0]);
}

#[test]
fn images_contain_tile_and_leave_their_middle_out() {
    let draw = |fields: &str| scene(&format!(r#"(anchor: Fill, image: (path: "builtin:{fields}))"#)).painted();
    assert_eq!(ink(&draw(r#"white", fit: Contain"#)), Some([50, 0, 100, 100]));
    for fit in ["Stretch", "Tile"] {
        let frame = draw(&format!(r#"white", fit: {fit}, border: 1, texel_size: 10, hollow: true"#));
        let alphas = glam::vec3(alpha(&frame, 100, 9), alpha(&frame, 100, 10), alpha(&frame, 190, 50));
        assert!(alphas.abs_diff_eq(glam::vec3(1.0, 0.0, 1.0), 1e-5), "{alphas}");
    }
    let dots = draw(r#"circle", fit: Tile, texel_size: 0.390625"#);
    let alphas = glam::vec3(alpha(&dots, 25, 25), alpha(&dots, 100, 50), alpha(&dots, 175, 75));
    assert!(alphas.abs_diff_eq(glam::vec3(1.0, 0.0, 1.0), 1e-5), "{alphas}");
}
