use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::*;
use crate::{Color, DissolveDesc, MaterialDesc, Track};

/// A card.
#[derive(Clone, Debug, PartialEq, Describe)]
struct CardDesc {
    /// What the card says.
    #[describe(short)]
    title: String,
    /// How large it is.
    #[describe(default = vec2(60.0, 90.0), positive, unit = Pixels)]
    size: Vec2,
    edge: Edge,
    material: Option<Box<MaterialDesc>>,
    #[describe(range = 0..=1)]
    opacity: Option<Track<f32>>,
    #[describe(max_length = 2)]
    cards: Vec<CardDesc>,
    inks: BTreeMap<String, Color>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Describe)]
enum Edge {
    #[default]
    Sharp,
    Round(#[describe(default = 4.0, range = 0..=20)] f32),
    Torn {
        #[describe(asset = Image)]
        map: AssetPath,
    },
}

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
}

fn card(text: &str) -> CardDesc {
    options().from_str(text).unwrap()
}

#[test]
fn a_description_is_written_without_its_defaults_and_in_its_short_form() {
    for text in ["()", r#""ace""#, r#"(size:(1.0,2.0),material:(cutoff:0.5),cards:["two",(edge:Round(2.0))])"#] {
        assert_eq!(options().to_string(&card(text)).unwrap(), text);
    }
    let built = CardDesc::new().title("ace").material(MaterialDesc::new()).cards([CardDesc::new()]);
    assert_eq!(built, card(r#"Card(title: "ace", size: (60, 90), material: (), cards: [()])"#));
}

#[test]
fn an_invalid_value_is_named_by_its_path() {
    for (text, message) in [
        ("(cards: [(), (size: (0, 1))])", "cards[1].size is 0, but must be above 0 pixels"),
        ("(size: (1e-7, 1))", "size is 1e-7, but must be at least 1e-6"),
        ("(size: (1e12, 1))", "size is 1e12, but must be above 0 pixels, within ±1e9"),
        ("(cards: [(), (), ()])", "cards is 3 long, but must be at most 2 long"),
        ("(edge: Round(30))", "edge is 30, but must be from 0 to 20"),
        (r#"(edge: Torn(map: ""))"#, "edge.map is empty, but must be a file's path"),
        ("(opacity: (keys: [(0, 0), (1, 2)]))", "opacity.keys[1] is 2, but must be from 0 to 1"),
        (r#"(inks: {"a.b": (1, 2e9, 1)})"#, r#"inks["a.b"] is 2e9, but must be at least 0, within ±1e9"#),
    ] {
        let error = card(text).validate().unwrap_err();
        assert_eq!(error.to_string(), message);
        assert_eq!(FieldPath::from(&*error.path.to_string()), error.path);
    }
}

#[test]
fn the_schema_tells_of_a_field_at_any_depth() {
    let size = CardDesc::schema().field(&"cards[0].cards[7].size.x".into()).unwrap();
    assert_eq!((size.name, size.doc), ("size", "How large it is."));
    assert_eq!(size.allowed.to_string(), "above 0 pixels");

    let Schema::Struct(schema) = CardDesc::schema() else { panic!("a struct") };
    assert_eq!((schema.name, schema.doc), ("Card", "A card."));
    assert_eq!((schema.default)().part(1).unwrap().downcast_ref(), Some(&vec2(60.0, 90.0)));
}

#[test]
fn values_are_got_and_set_by_path() {
    let mut edited = card(r##"(cards: [(edge: Round(1))], inks: {"a": "#000", "b": "#000"})"##);
    edited.set_at(&"cards[0].size.y".into(), 5.0_f32).unwrap();
    edited.set_at(&"cards[0].edge[0]".into(), 2.0_f32).unwrap();
    edited.set_at(&"material.dissolve.amount".into(), 0.5_f32).unwrap();
    edited.set_at(&r#"inks["b"].r"#.into(), 1.0_f32).unwrap();
    let fields = r##"material: (dissolve: (amount: 0.5)), inks: {"a": "#000", "b": "#f00"}"##;
    assert_eq!(edited, card(&format!("(cards: [(size: (60, 5), edge: Round(2))], {fields})")));

    let dissolve = FieldPath::from("material.dissolve");
    assert_eq!(edited.get_at::<DissolveDesc>(&dissolve).unwrap().amount, 0.5);
    edited.set_at(&dissolve, None::<DissolveDesc>).unwrap();
    assert_eq!(edited.get_at::<Option<DissolveDesc>>(&dissolve), Ok(&None));
    assert_eq!(edited.get_at::<DissolveDesc>(&dissolve).unwrap_err().to_string(), "material.dissolve is left out");
    edited.reset_at(&"cards[0].size".into()).unwrap();
    assert_eq!(edited.cards[0], card("(edge: Round(2))"));
}

#[test]
fn a_refused_change_names_its_cause_and_changes_nothing() {
    let mut unchanged = CardDesc::new();
    for (path, message) in [
        ("material.cutoff", "material.cutoff is -2, but must be from 0 to 1"),
        ("material.tint.a", "material.tint.a is -2, but must be at least 0"),
        ("size.x", "size.x is -2, but must be above 0 pixels"),
        ("material.cutof", "material.cutof is no part of the Material: did you mean `cutoff`?"),
        ("material.blend", "material.blend has the type Blend, not f32"),
        ("cards[0].size", "cards[0] is no part of the list"),
        ("size..[é", "size.. is no part of the Vec2"),
    ] {
        assert_eq!(unchanged.set_at(&path.into(), -2.0_f32).unwrap_err().to_string(), message);
        assert_eq!(unchanged, CardDesc::new());
    }
}

#[test]
fn setting_a_number_by_a_kept_path_allocates_nothing() {
    let mut edited = card("(cards: [(material: ())])");
    let path = FieldPath::from("cards[0].material.tint.a");
    let allocations = allocation_counter::measure(|| edited.set_at(&path, 0.5_f32).unwrap());
    assert_eq!((allocations.count_total, edited.get_at(&path)), (0, Ok(&0.5_f32)));
}

#[test]
fn parts_are_added_removed_and_chosen_without_knowing_the_type() {
    let mut edited = card(r#"(cards: ["first"])"#);
    let value: &mut dyn Describe = &mut edited;
    let Schema::Choice(edges) = Edge::schema() else { panic!("a choice") };
    assert!(value.part_mut(2).unwrap().assign(&*(edges.variants[1].default)()));
    assert!(value.part_mut(3).unwrap().insert_part(0));
    let cards = value.part_mut(5).unwrap();
    assert!(cards.insert_part(1) && cards.remove_part(0) && !cards.remove_part(1));
    assert_eq!(edited, card("(edge: Round(4), material: (), cards: [()])"));
}

#[test]
fn every_named_file_is_found_and_can_be_renamed() {
    let mut named = card(r#"(edge: Torn(map: "a"), cards: [(material: (shader: (path: "b", textures: ["c"])))])"#);
    named.rename_assets(|path| *path = format!("art/{path}").into());
    let found: Vec<_> = named.named_assets().into_iter().map(|(kind, path)| format!("{kind:?} {path}")).collect();
    assert_eq!(found, ["Image art/a", "Shader art/b", "Image art/c"]);
}
