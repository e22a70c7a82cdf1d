//! Curves and gradients that are written as their values alone, such as `size_over_life: [1, 0]`.
//!
//! Serde cannot tell that list from the range `(1, 0)`, so the times are put into the text before it is parsed.

use emberlay::describe::{EvenKeys, Schema};

use super::outline::Item;

/// What to put into a text, and at which bytes, in order.
pub(super) struct KeyTimes(Vec<(usize, String)>);

impl KeyTimes {
    pub fn of(outline: &Item, schema: Schema) -> Self {
        let mut insertions = Vec::new();
        outline.visit(&mut |path, item| {
            let (Some(_), [_, _, ..]) = (item.key, &item.children[..]) else { return };
            let is_color =
                |value: &Item| value.word.starts_with('"') || value.numbers().is_some_and(|all| all.len() > 2);
            let is_plain_list = item.bracket == "["
                && match even_keys(schema, path) {
                    Some(EvenKeys::Numbers) => item.numbers().is_some(),
                    Some(EvenKeys::Colors) => item.children.iter().all(is_color),
                    None => false,
                };
            for (index, value) in item.children.iter().enumerate().filter(|_| is_plain_list) {
                let time = index as f32 / (item.children.len() - 1) as f32;
                insertions.extend([(value.span.start, format!("({time},")), (value.span.end, ")".into())]);
            }
        });
        insertions.sort_by_key(|(at, _)| *at);
        Self(insertions)
    }

    /// The text with a time beside each value.
    pub fn apply(&self, text: &str) -> String {
        let mut keyed = String::with_capacity(text.len());
        let mut done = 0;
        for (at, insertion) in &self.0 {
            keyed.extend([&text[done..*at], insertion]);
            done = *at;
        }
        keyed + &text[done..]
    }

    /// Where a byte of that text lies in the one that was written.
    pub fn written_offset(&self, mut offset: usize) -> usize {
        for (at, insertion) in &self.0 {
            if offset > *at {
                offset = offset.saturating_sub(insertion.len()).max(*at);
            }
        }
        offset
    }
}

/// What a plain list means at the end of a path of names, which has no steps for the entries of lists.
fn even_keys(schema: Schema, path: &[&str]) -> Option<EvenKeys> {
    match (schema, path) {
        (Schema::Optional(inner) | Schema::List(inner), _) => even_keys(inner(), path),
        (Schema::Map(inner), [_, rest @ ..]) => even_keys(inner(), rest),
        (Schema::Struct(holder), [name, rest @ ..]) => {
            let field = holder.fields.iter().find(|field| field.name == *name)?;
            if matches!(rest, [] | ["x" | "y" | "z"]) { field.even_keys } else { even_keys((field.schema)(), rest) }
        }
        // The named parts of a gradient, wherever it stands.
        (Schema::Whole(_), [.., "alphas"]) => Some(EvenKeys::Numbers),
        (Schema::Whole(_), [.., "colors" | "random"]) => Some(EvenKeys::Colors),
        _ => None,
    }
}
