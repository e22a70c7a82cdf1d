//! The files that every later release must still open.

use std::collections::HashSet;

use emberlay::{
    describe::{Describe, StructSchema},
    particles::Effect,
};
use emberlay_assets::to_ron;

use super::{files::find_structs, *};
use crate::desc::SceneDesc;

const LOOKS: &[u8] = include_bytes!("../../fixtures/looks.scene.ron");
const ADDITIONS: &[u8] = include_bytes!("../../fixtures/version-1-additions.scene.ron");
const EFFECT: &[u8] = include_bytes!("../../../emberlay-assets/fixtures/version-1.effect.ron");
const EFFECT_ADDITIONS: &[u8] = include_bytes!("../../../emberlay-assets/fixtures/version-1-additions.effect.ron");
const VERSION_1: &[u8] = include_bytes!("../../fixtures/version-1.scene.ron");

fn parse(bytes: &[u8]) -> SceneDesc {
    Document::new("test.scene.ron", bytes)
        .and_then(|document| document.parse())
        .unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn the_version_1_fixture_plays_and_lists_its_files() {
    let files = files()
        .with("version-1.scene.ron", VERSION_1)
        .with("hack.ttf", epaint_default_fonts::HACK_REGULAR)
        .with("shader.wgsl", b"fn material(surface: Surface) -> vec4f { return surface.color; }");
    let mut scene = Scene::load(Loader::new(files), "version-1.scene.ron").unwrap_or_else(|error| panic!("{error}"));
    assert!(scene.play_frames(30).draws().len() > 10);
    assert_eq!(scene.loader().notes(), []);
    let read = ["hack.ttf", "shader.wgsl", "square.effect.ron", "steady.effect.ron", "version-1.scene.ron"];
    assert_eq!(scene.loader().files_read(), read.map(std::path::PathBuf::from));
}

#[test]
fn saving_and_loading_changes_nothing() {
    for desc in [VERSION_1, LOOKS, ADDITIONS].map(parse) {
        assert_eq!(parse(to_ron(&desc).unwrap().as_bytes()), desc);
    }
    let effect = parse_effect(EFFECT_ADDITIONS);
    assert_eq!(parse_effect(to_ron(&effect).unwrap().as_bytes()), effect);
}

#[test]
fn a_file_as_windows_saves_it_is_the_same_scene() {
    let saved =
        format!("\u{feff}{}", str::from_utf8(VERSION_1).unwrap().replace('\n', "\r\n").replace("#ffcc66", "#FC6"));
    assert_eq!(parse(saved.as_bytes()), parse(VERSION_1));
}

fn parse_effect(bytes: &[u8]) -> Effect {
    Document::new("test.effect.ron", bytes)
        .and_then(|document| document.parse())
        .unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn the_additions_play() {
    let files = files()
        .with("additions.scene.ron", ADDITIONS)
        .with("looks.scene.ron", LOOKS)
        .with("version-1-additions.effect.ron", EFFECT_ADDITIONS)
        .with("arm.gltf", include_bytes!("../../../../tests/fixtures/arm.gltf"))
        .with("hack.ttf", epaint_default_fonts::HACK_REGULAR)
        .with("filter.wgsl", b"fn filtered(pixel: Pixel) -> vec4f { return picture(pixel.position); }");
    let mut scene = Scene::load(Loader::new(files), "additions.scene.ron").unwrap_or_else(|error| panic!("{error}"));
    assert!(scene.play_frames(30).draws().len() > 10 && scene.particle_count() > 0);
}

/// A field of a struct or a variant. That may share its name with another, but not all its fields too.
#[derive(Debug, PartialEq, Eq, Hash)]
struct FieldId {
    holder: &'static str,
    siblings: Vec<&'static str>,
    index: usize,
}

fn fields_of(holder: &'static StructSchema) -> impl Iterator<Item = FieldId> {
    let siblings: Vec<_> = holder.fields.iter().map(|field| field.name).collect();
    (0..siblings.len()).map(move |index| FieldId { holder: holder.name, siblings: siblings.clone(), index })
}

/// Notes each field within a value that differs from its default.
fn find_set_fields(value: &dyn Describe, found: &mut HashSet<FieldId>) {
    if let Some(holder) = value.struct_schema() {
        let default = (holder.default)();
        let fields = fields_of(holder).zip(value.parts().zip(default.parts()));
        found.extend(fields.filter(|(_, (own, default))| !own.equals(*default)).map(|(field, _)| field));
    }
    value.parts().for_each(|part| find_set_fields(part, found));
}

#[test]
fn the_fixtures_set_every_field() {
    let (mut structs, mut set) = (Vec::new(), HashSet::new());
    [SceneDesc::schema(), Effect::schema()].into_iter().for_each(|schema| find_structs(schema, &mut structs));
    [VERSION_1, LOOKS, ADDITIONS].into_iter().for_each(|bytes| find_set_fields(&parse(bytes), &mut set));
    [EFFECT, EFFECT_ADDITIONS].into_iter().for_each(|bytes| find_set_fields(&parse_effect(bytes), &mut set));
    let unset = structs.into_iter().flat_map(fields_of).filter(|field| !set.contains(field));
    let unset = unset.map(|field| (field.holder, field.siblings[field.index])).filter(|(_, name)| *name != "version");
    assert_eq!(Vec::from_iter(unset), [], "add these to the fixtures of additions");
}
