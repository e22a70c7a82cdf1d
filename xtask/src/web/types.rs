//! TypeScript's types for effects as plain objects, from the schema.

use std::collections::BTreeMap;

use emberlay::{
    describe::{ChoiceSchema, Describe, Field, Schema, StructSchema},
    effect::Preset,
    particles::Effect,
};
use emberlay_scene::ScenePreset;

/// The values with several forms, which the schema knows only by name.
const FORMS: &str = r##"type List<T> = readonly T[];
/** `"#fc6"`, or sRGB channels from 0 to 1. */
export type Color = string | List<number>;
/** `[time, value]`, with one or two slopes after that, or named fields. */
export type Key = List<number> | { time: number; value: number; in_slope?: number; out_slope?: number; in_weight?: number; out_weight?: number };
export type Curve = List<Key> | List<number>;
/** A constant, `[least, most]`, a curve, or two curves. In a field that changes along something, plain numbers are keys at even times. */
export type Value = number | Curve | readonly [Curve, Curve];
export interface Axes { x?: Value; y?: Value; z?: Value }
export type Size = Value | Axes;
export type Angles = Value | Axes;
export type Vector = readonly [Value, Value, Value] | Axes;
type ColorKeys = List<readonly [number, Color]> | List<Color>;
export type Gradient = ColorKeys | { colors?: ColorKeys; alphas?: Curve; stepped?: boolean };
export type ColorValue = Color | Gradient | readonly [Gradient, Gradient] | { random: Gradient } | { pick: List<Color> };
export type Region = readonly [left: number, top: number, width: number, height: number];
export type Pair = number | readonly [number, number];
export type FieldPath = string;
"##;

pub fn declarations() -> String {
    let mut types = Types::default();
    types.of(Effect::schema());
    let effects = union(Preset::ALL.iter().map(|preset| format!("{:?}", preset.name())));
    let scenes = union(ScenePreset::ALL.iter().map(|preset| format!("{:?}", preset.name())));
    let presets = format!("export type EffectPreset = {effects};\nexport type ScenePreset = {scenes};\n");
    format!("// Written by `cargo xtask web`.\n{FORMS}{presets}{}", types.declared.into_values().collect::<String>())
}

#[derive(Default)]
struct Types {
    declared: BTreeMap<&'static str, String>,
}

impl Types {
    fn of(&mut self, schema: Schema) -> String {
        match schema {
            Schema::Flag => "boolean".into(),
            Schema::Number | Schema::Integer => "number".into(),
            Schema::Text | Schema::Path => "string".into(),
            Schema::Vector { name: "Color", .. } => "Color".into(),
            Schema::Vector { .. } => "number | List<number>".into(),
            Schema::Optional(inner) => format!("{} | null", self.of(inner())),
            Schema::List(item) | Schema::Array(item, _) => format!("List<{}>", self.of(item())),
            Schema::Pair([first, second]) => format!("readonly [{}, {}]", self.of(first()), self.of(second())),
            Schema::Map(entry) => format!("Readonly<Record<string, {}>>", self.of(entry())),
            Schema::Struct(record) => self.declare(record.name, record.doc, |types| types.record(record)),
            // Its variants are told apart by their forms, and have no names in files.
            Schema::Choice(ChoiceSchema { name: "ParameterValue", .. }) => "number | Color".into(),
            Schema::Choice(choice) => self.declare(choice.name, choice.doc, |types| types.choice(choice)),
            // A name that `FORMS` lacks fails the type check.
            other => other.name().into(),
        }
    }

    fn declare(&mut self, name: &'static str, doc: &str, body: impl FnOnce(&mut Self) -> String) -> String {
        if !self.declared.contains_key(name) {
            self.declared.insert(name, String::new());
            let declaration = format!("{}\nexport type {name} = {};\n", comment(doc), body(self));
            self.declared.insert(name, declaration);
        }
        name.into()
    }

    fn record(&mut self, record: &StructSchema) -> String {
        let short = record.fields.iter().filter(|field| field.short).map(|field| self.of((field.schema)()));
        union(short.collect::<Vec<_>>().into_iter().chain([self.fields(record.fields)]))
    }

    fn fields(&mut self, fields: &[Field]) -> String {
        let field = |field: &Field| {
            // An object is written for the package that plays it, which fills its version in.
            let mark = if field.required && field.name != "version" { "" } else { "?" };
            format!("  {}\n  {}{mark}: {};\n", comment(field.doc), field.name, self.of((field.schema)()))
        };
        format!("{{\n{}}}", fields.iter().map(field).collect::<String>())
    }

    fn choice(&mut self, choice: &ChoiceSchema) -> String {
        union(choice.variants.iter().map(|StructSchema { name, fields, .. }| match fields {
            [] => format!("{name:?}"),
            [only] if only.name.is_empty() => format!("{{ {name}: {} }}", self.of((only.schema)())),
            [first, ..] if first.name.is_empty() => {
                let parts: Vec<_> = fields.iter().map(|field| self.of((field.schema)())).collect();
                format!("{{ {name}: readonly [{}] }}", parts.join(", "))
            }
            named => format!("{{ {name}: {} }}", self.fields(named)),
        }))
    }
}

fn union(members: impl Iterator<Item = String>) -> String {
    members.collect::<Vec<_>>().join(" | ")
}

/// The first paragraph. The rest speaks of Rust.
fn comment(doc: &str) -> String {
    format!("/** {} */", doc.split("\n\n").next().unwrap_or_default().replace('\n', " ").replace("*/", "*\\/"))
}
