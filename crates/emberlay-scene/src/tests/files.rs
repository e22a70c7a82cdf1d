use emberlay::{
    describe::{Describe, Schema, StructSchema},
    particles::Effect,
};
use emberlay_assets::to_ron;

use super::*;
use crate::desc::SceneDesc;

/// Every struct and variant that a schema can hold, once.
pub(super) fn find_structs(schema: Schema, found: &mut Vec<&'static StructSchema>) {
    let structs = match schema {
        Schema::Optional(inner) | Schema::List(inner) | Schema::Map(inner) => return find_structs(inner(), found),
        Schema::Struct(only) => std::slice::from_ref(only),
        Schema::Choice(choice) => choice.variants,
        _ => &[],
    };
    for holder in structs {
        if !found.iter().any(|known| (known.name, known.doc) == (holder.name, holder.doc)) {
            found.push(holder);
            holder.fields.iter().for_each(|field| find_structs((field.schema)(), found));
        }
    }
}

#[test]
fn every_field_of_scenes_and_effects_has_a_doc_and_a_default_in_its_range() {
    let mut structs = Vec::new();
    [SceneDesc::schema(), Effect::schema()].into_iter().for_each(|schema| find_structs(schema, &mut structs));
    assert!(["Noise", "Line", "Track", "Cable"].iter().all(|name| structs.iter().any(|holder| holder.name == *name)));
    for holder in structs {
        for (field, default) in holder.fields.iter().zip((holder.default)().parts()) {
            assert!(field.name.is_empty() || !field.doc.is_empty(), "{}.{}", holder.name, field.name);
            // A path has no default that names a file.
            let is_valid = default.check(field.allowed).is_ok() || matches!(default.value_schema(), Schema::Path);
            assert!(is_valid, "{}.{}", holder.name, field.name);
        }
    }
}

#[test]
fn the_scenes_first_font_is_its_default() {
    let widths = |fonts: &str| {
        let text = format!(
            r#"(version: 1, fonts: [{fonts}], children: [(name: "i", text: "iii"), (name: "m", text: "mmm")])"#
        );
        let files =
            MemoryFiles::new().with("a.ron", text.into_bytes()).with("mono.ttf", epaint_default_fonts::HACK_REGULAR);
        let mut scene = Scene::load(Loader::new(files), "a.ron").unwrap();
        ["i", "m"].map(|name| scene.place_of(name)[2])
    };
    let ([mono_i, mono_m], [i, m]) = (widths("\"mono.ttf\""), widths(""));
    assert!(mono_i == mono_m && 2.0 * i < m);
}

#[test]
fn short_forms_mean_what_people_expect() {
    for (typed, meant) in [
        ("scale: 2, layout: (gap: 8)", "scale: (2, 2), layout: (gap: (8, 8))"),
        (r#"mask: "a.png""#, r#"mask: Mask(image: (path: "a.png"))"#),
        ("animate: (scale: (keys: [(0, 1), (1, (2, 3))]))", "animate: (scale: (keys: [(0, (1, 1)), (1, (2, 3))]))"),
    ] {
        assert_eq!(node(&format!("({typed})")), node(&format!("({meant})")), "{typed}");
    }
    for text in [r#"(mask: "a.png")"#, r#"(mask: (image: (path: "a.png", border: 2)))"#] {
        assert_eq!(node(&to_ron(&node(text)).unwrap()), node(text));
    }
}

#[test]
fn a_value_that_was_surely_meant_otherwise_has_a_note() {
    for (fields, words) in [
        ("fill: Red", "2:8: children[0].fill: a name is no colour"),
        ("text: Hello", "children[0].text: text goes in double quotes"),
        ("fill: (color: (20, 20, 30))", "children[0].fill.color: channels run from 0 to 1"),
        ("fill: hsl(0.3, 1, 0.5)", "red, green and blue"),
        ("rotation: 3.1416", "not radians"),
    ] {
        let notes: Vec<_> = scene(&format!("({fields})")).loader().notes().iter().map(ToString::to_string).collect();
        assert!(matches!(&notes[..], [note] if note.contains(words)), "{fields}: {notes:?}");
    }
}

#[test]
fn a_damaged_font_loads_or_is_named() {
    let (font, mut random) = (epaint_default_fonts::HACK_REGULAR, fastrand::Rng::with_seed(1));
    let text = br#"(version: 1, fonts: ["a.ttf"], children: [(text: "Hamburg 12")])"#;
    // The table directory, and the start of each table.
    let starts = font[12..].chunks(16).take(font[5].into()).map(|entry| u32::from_be_bytes(entry.as_chunks().0[2]));
    for start in starts.chain([0]).flat_map(|start| [start as usize; 4]) {
        let mut damaged = font.to_vec();
        (0..8).for_each(|_| damaged[(start + random.usize(..64)).min(font.len() - 1)] = random.u8(..));
        match Scene::load(Loader::new(MemoryFiles::new().with("a.ron", text).with("a.ttf", damaged)), "a.ron") {
            Ok(mut scene) => drop(scene.painted()),
            Err(error) => assert!(error.field() == Some("fonts[0]") || error.message().contains("a.ttf"), "{error}"),
        }
    }
}

#[test]
fn a_paused_scene_asks_for_all_its_files_at_once() {
    use emberlay_assets::{Attempt, FetchedFiles, Files, Request};

    let one_grey_texel = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 8, 0, 9];
    let scene = br#"Scene(version: 1, children: [
        (image: "a.tga", children: [(effect: "b.effect.ron")]),
        (effect: "c.effect.ron"),
    ])"#;
    let effect =
        |texture: &str| format!("Effect(version: 1, emitters: [(material: (texture: {texture:?}))])").into_bytes();
    let server = MemoryFiles::from_iter(["a.tga", "b.tga", "c.tga"].map(|name| (name, one_grey_texel.to_vec())))
        .with("a.scene.ron", scene)
        .with("b.effect.ron", effect("b.tga"))
        .with("c.effect.ron", effect("c.tga"));

    let files = FetchedFiles::new();
    let load =
        || files.attempt(|| Scene::load(Loader::new(files.clone()), "a.scene.ron").map(|scene| scene.emitter_count()));
    for wanted in [&["a.scene.ron"][..], &["a.tga", "b.effect.ron", "c.effect.ron"], &["b.tga", "c.tga"]] {
        assert_eq!(load(), Attempt::Paused(wanted.iter().map(|path| Request::File(path.into())).collect()));
        for path in wanted {
            files.supply_file(path, server.read(path.as_ref()).map(Into::into));
        }
    }
    assert_eq!(load(), Attempt::Done(Ok(2)));
}

#[test]
fn materials_that_the_first_release_did_not_check_draw_as_it_drew_them() {
    let dissolve = |fields: &str| format!(r#"dissolve: (map: "builtin:noise", {fields})"#);
    let cases = [
        ("soft_distance: -3".into(), "soft_distance: 0".into()),
        ("soft_distance: NaN".into(), "soft_distance: 0".into()),
        ("tint: (1e20, 0, 0)".into(), "tint: (1, 0, 0)".into()),
        (dissolve("amount: 0.5, softness: -1"), dissolve("amount: 0.5, softness: 0")),
        (dissolve("amount: NaN"), dissolve("amount: 0")),
        (dissolve("amount: inf"), dissolve("amount: 1")),
        (dissolve("edge_color: (1e20, 0, 0, 0)"), dissolve("amount: 0")),
    ];
    let holders = [
        r#"image: (path: "builtin:white", material: (MATERIAL))"#,
        r#"mesh: (ring: 0.2, material: (MATERIAL))"#,
        r#"mask: (image: (path: "builtin:white", material: (MATERIAL)), show: true)"#,
        r#"mask: (show: true, drawn: [(children: [(size: (20, 20), mesh: (ring: 0.2, material: (MATERIAL)))])])"#,
    ];
    for (holder, (written, meant)) in holders.iter().flat_map(|holder| cases.iter().map(move |case| (holder, case))) {
        let [migrated, expected] = [written, meant].map(|material: &String| {
            let list = scene(&format!("(size: (20, 20), {})", holder.replace("MATERIAL", material))).painted();
            (0..400).map(|index| rgb(&list, index % 20, index / 20)).collect::<Vec<_>>()
        });
        assert!(migrated == expected, "{written} in {holder}");
        assert_eq!(expected.iter().all(|pixel| *pixel == [0; 3]), written.contains("inf"), "{written} in {holder}");
    }
}

#[test]
fn what_else_the_first_release_let_through_still_opens() {
    let flight = r#"(preset: "coins", attractor: (target: "a", flight: (duration: -1)))"#;
    for fields in [
        r#"line: (points: [(0, 0), (9, 9)], color: (1e20, 0, 0))"#,
        r#"image: (path: "builtin:white", material: (texture: ""))"#,
        r#"mesh: (ring: 0.5, material: (shader: (path: "plain.wgsl", parameters: [(1e20, -inf, NaN, 0)])))"#,
        r#"repeat: 0, image: (path: "a.png", region: (0, 0, 1000000000, 1), material: (dissolve: (), shader: ()))"#,
        &format!("repeat: 0, children: [(effect: {flight})]"),
        &format!(r#"repeat: (count: 1, each: [{{}}, {{"a": (effect: {flight})}}])"#),
    ] {
        let text = format!(r#"Scene(version: 1, children: [(name: "a", {fields})])"#);
        let files = files()
            .with("a.scene.ron", text.into_bytes())
            .with("plain.wgsl", b"fn material(surface: Surface) -> vec4f { return surface.color; }");
        Scene::load(Loader::new(files), "a.scene.ron").unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn what_the_first_release_refused_is_not_migrated() {
    for (fields, field) in [
        ("line: (points: [(0, 0), (9, 9)], material: (soft_distance: -1))", "soft_distance"),
        ("mesh: (ring: 0.5, material: (intensity: -1))", "intensity"),
        ("mesh: (ring: 0.5, material: (dissolve: ()))", "map"),
        (r#"effect: (preset: "coins", attractor: (target: "a", flight: (duration: -1)))"#, "duration"),
    ] {
        let error = try_scene(&format!(r#"(name: "a", {fields})"#)).err().unwrap().to_string();
        assert!(error.contains(field), "{error}");
    }
    let effect = b"Effect(version: 1, emitters: [(material: (soft_distance: -1))])";
    assert!(Loader::new(files().with("a.effect.ron", effect)).effect("a.effect.ron").is_err());
}
