//! What the schema says about the ways in which a value may be written.

use std::borrow::Cow;

use emberlay::describe::{Field, Schema, StructSchema};

use crate::document::{options, outline::Item};

/// The schema of a value whose parts each mean the same whatever the others are.
///
/// A value with forms of its own has none. In `(255, 128, 0)`, for one, no channel can be changed to `0.5` by itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Form(Option<Schema>);

impl Form {
    pub fn of(schema: Schema) -> Self {
        Self(Some(schema.when_present()))
    }

    fn of_field(field: &Field) -> Self {
        if field.even_keys.is_some() { Self(None) } else { Self::of((field.schema)()) }
    }

    pub fn struct_name(self) -> Option<&'static str> {
        if let Schema::Struct(schema) = self.0? { Some(schema.name) } else { None }
    }

    /// The fields of a struct, or of the variant that `value` is.
    fn record(self, value: &Item) -> Option<&'static StructSchema> {
        match self.0? {
            Schema::Struct(schema) => Some(schema),
            Schema::Choice(choice) => choice.variants.iter().find(|variant| variant.name == value.word),
            _ => None,
        }
    }

    /// The form of a list's entries.
    pub fn entry(self) -> Option<Self> {
        if let Schema::List(entry) = self.0? { Some(Self::of(entry())) } else { None }
    }

    /// The form of a field of `holder`, or of an entry if that is a map.
    pub fn field(self, holder: &Item, name: &str) -> Self {
        if let Some(Schema::Map(entry)) = self.0 {
            return Self::of(entry());
        }
        let field = self.record(holder).and_then(|record| record.fields.iter().find(|field| field.name == name));
        field.map(Self::of_field).unwrap_or_default()
    }

    /// The form of a member of a tuple.
    pub fn member(self, holder: &Item, index: usize) -> Self {
        self.record(holder).and_then(|record| record.fields.get(index)).map(Self::of_field).unwrap_or_default()
    }

    /// The field that stands alone, if a struct is written in its short form.
    pub fn short_field(self, value: &Item) -> Option<&'static str> {
        let Schema::Struct(schema) = self.0? else { return None };
        let is_long = value.has_fields() || (value.bracket == "(" && value.children.is_empty());
        schema.fields.iter().find(|field| field.short && !is_long).map(|field| field.name)
    }

    /// The fields of a struct or the entries of a map, by name.
    pub fn fields<'a>(self, value: &'a Item<'a>) -> Vec<(Cow<'a, str>, &'a Item<'a>)> {
        match self.short_field(value) {
            Some(name) => vec![(name.into(), value)],
            None => value.children.iter().filter_map(|child| Some((key_of(child)?, child))).collect(),
        }
    }

    /// Whether each part of the written value stands for the same part of the one that serde writes.
    pub fn reads_alike(self, written: &Item, serialized: &Item) -> bool {
        match self.0 {
            Some(Schema::List(_)) => written.children.len() == serialized.children.len() && written.bracket == "[",
            Some(Schema::Map(_)) => written.bracket == "{",
            _ if self.record(serialized).is_some() => written.word == serialized.word,
            _ => is_spelled_alike(written, serialized),
        }
    }
}

/// The name of a field, or the text of a map's key.
pub(super) fn key_of<'a>(item: &Item<'a>) -> Option<Cow<'a, str>> {
    let key = item.key()?;
    match key.contains('"') {
        true => options().from_str::<String>(key).ok().map(Cow::Owned),
        false => Some(key.trim_start_matches("r#").into()),
    }
}

fn is_spelled_alike(written: &Item, serialized: &Item) -> bool {
    let number = |item: &Item| item.number().map(|number| number as f32);
    number(written) == number(serialized)
        && written.bracket.is_empty() == serialized.bracket.is_empty()
        && written.children.len() == serialized.children.len()
        && (written.children.iter().zip(&serialized.children))
            .all(|(written, serialized)| written.key() == serialized.key() && is_spelled_alike(written, serialized))
}
