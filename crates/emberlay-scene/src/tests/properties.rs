//! A track on any property draws what a description with that value does.

use emberlay::{
    describe::{Describe, FieldPath, PathStep, Schema},
    motion::{KeyValue, Motion, PropertyTrack, Timeline},
};

use super::*;

const NODES: [&str; 8] = [
    r##"pos: (4, 4), size: (24, 16), scroll: (0, 0), clip: (radius: 3), fill: (color: "#46a8", radius: 2, border: (width: 1)),
        layout: (padding: 1), item: (), children: [(size: (6, 6), fill: "#f00"), (size: (6, 6), fill: "#0f0")]"##,
    r##"size: (24, 16), fill: (softness: 2, gradient: (shape: Linear(from: (0, 0), to: (1, 1)), stops: [(0, "#f00"), (0.5, "#00f")]))"##,
    r#"size: ("auto", 20), image: (path: "builtin:noise", sheet: (2, 2), region: (0, 0, 30, 30), material: (dissolve: (map: "builtin:noise")))"#,
    r#"size: (30, 20), mesh: (ring: 0.3, material: (texture: "builtin:star"))"#,
    r#"size: (30, 20), line: (points: [(2, 2), (20, 5), (9, 18)], dashes: [9, 2], visible: (0.1, 0.6))"#,
    r#"text: (content: "a{}", size: 12, number: (value: 7, progress: 0.5), outline: (width: 1), shadow: ())"#,
    r##"size: (24, 16), fill: "#fc6", filters: [Grayscale(0.5), Fill(color: "#f008")],
        mask: (shapes: [(shape: Wipe()), (shape: Polygon([(0, 0), (0.5, 0), (0, 0.5)])), (rect: (0, 9, 9, 9), radius: 2)])"##,
    r##"size: (24, 16), fill: "#fc6", mask: (gradient: (stops: [(0, "#fff"), (0.5, "#fff0")]), threshold: (0.1, 0.6))"##,
];

/// Each number and flag in a value, with its path and another value for it.
fn leaves(value: &dyn Describe, path: &FieldPath, found: &mut Vec<(FieldPath, KeyValue)>) {
    if let Some(&flag) = value.downcast_ref::<bool>() {
        found.push((path.clone(), (!flag).into()));
    } else if let Some(number) = value.to_number() {
        let is_integer = matches!(value.value_schema(), Schema::Integer);
        let other = if is_integer || number > 1.0 { number + 2.0 } else { (number - 0.375).abs() };
        found.push((path.clone(), other.into()));
    }
    for (index, part) in value.parts().enumerate() {
        let name = match (value.value_schema(), value.struct_schema()) {
            (Schema::Vector { parts, .. }, _) => parts[index],
            (_, holder) => holder.map_or("", |holder| holder.fields[index].name),
        };
        match (value.value_schema(), name) {
            (_, "children") => {}
            (Schema::Optional(_), _) => leaves(part, path, found),
            (_, "") => leaves(part, &path.clone().join(index), found),
            _ => leaves(part, &path.clone().join(PathStep::Field(name.into())), found),
        }
    }
}

fn picture(scene: &mut Scene) -> Vec<[u8; 3]> {
    let list = scene.painted();
    (0..12).flat_map(|y| (0..18).map(move |x| (2 * x, 2 * y))).map(|(x, y)| rgb(&list, x, y)).collect()
}

#[test]
fn each_number_and_flag_of_a_node_can_be_animated_and_goes_back_to_rest() {
    let mut changing = 0;
    for fields in NODES {
        let text = format!(r#"(layout: (), children: [(name: "it", {fields}), (size: (3, 9), fill: "{}")])"#, "#fff");
        let mut animated = scene(&text);
        let rest = picture(&mut animated);
        let mut properties = Vec::new();
        leaves(animated.node(animated.id("it")).unwrap().desc(), &FieldPath::default(), &mut properties);
        for (path, value) in properties {
            let mut edited = scene(&text);
            if edited.set("it", &path.to_string(), value.clone()).is_err() {
                continue;
            }
            let moved = Timeline::named("moved").tracks([PropertyTrack::of(path.clone(), [(0.0, value)]).node("it")]);
            let motion = Motion::new().timelines([Timeline::named("rest"), moved]);
            animated.edit(animated.root(), |root| root.motion = Some(motion.into())).unwrap();
            animated.play("moved").unwrap();
            let wanted = picture(&mut edited);
            assert!(picture(&mut animated) == wanted, "{path} of {fields}");
            animated.play("rest").unwrap();
            assert!(picture(&mut animated) == rest, "{path} of {fields}, at rest");
            changing += usize::from(wanted != rest);
        }
    }
    assert!(changing > 200, "only {changing} properties changed the picture");
}

#[test]
fn a_text_counts_with_separators_and_decimals() {
    for (fields, wanted) in [
        (r#"content: "+{} gold", number: 250"#, "+250 gold"),
        (r#"number: (value: 123456789012, separator: ",")"#, "123,456,789,012"),
        (r#"number: (value: 2000, from: -5000, progress: 0.5, decimals: 1, separator: ".", point: ",")"#, "-1.500,0"),
        ("number: -0.2", "0"),
        (r#"content: "{}""#, "{}"),
    ] {
        assert_eq!(node(&format!("(text: ({fields}))")).text.unwrap().shown(), wanted);
    }
}

#[test]
fn a_sheet_shows_one_frame_as_its_region_would() {
    let framed =
        |image: &str| picture(&mut scene(&format!(r#"(size: (30, 20), image: (path: "builtin:noise", {image}))"#)));
    let sheet = "region: (2, 4, 30, 20), sheet: (3, 2)";
    assert_eq!(framed(&format!("{sheet}, frame: 4")), framed("region: (12, 14, 10, 10)"));
    assert_eq!(framed(&format!("{sheet}, frame: 99")), framed("region: (22, 14, 10, 10)"));
    assert!(framed(&format!("{sheet}, frame: 4")) != framed(sheet));
}
