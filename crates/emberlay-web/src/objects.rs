//! Writes a plain object as RON, so that it is read and checked exactly as a file is.

use emberlay::describe::{Field, Schema, StructSchema};
use js_sys::{Array, Object};
use wasm_bindgen::prelude::*;

/// Far deeper than any effect. An object that holds itself would never end.
const MAX_DEPTH: usize = 32;
/// For a value whose forms the schema does not tell, or that has no place in it and is left for the loader to refuse.
const ANY: Schema = Schema::Whole("");

pub fn to_ron(value: &JsValue, schema: Schema) -> Result<String, JsError> {
    Writer { depth: 0 }.value(value, schema, false)
}

#[derive(Clone, Copy)]
struct Writer {
    depth: usize,
}

impl Writer {
    fn value(self, value: &JsValue, schema: Schema, is_in_list: bool) -> Result<String, JsError> {
        if self.depth > MAX_DEPTH {
            return Err(JsError::new("the object is nested too deeply, or holds itself"));
        }
        let inner = Self { depth: self.depth + 1 };
        let has_fields = value.is_object() && !Array::is_array(value);
        let schema = schema.when_present();
        if let Schema::Struct(record) = schema
            && let Some(short) = record.fields.iter().find(|field| field.short && !has_fields)
        {
            return inner.value(value, (short.schema)(), is_in_list);
        }
        Ok(if let Some(number) = value.as_f64() {
            number.to_string()
        } else if let Some(flag) = value.as_bool() {
            flag.to_string()
        } else if let Some(text) = value.as_string() {
            if matches!(schema, Schema::Choice(_)) { name(&text)?.into() } else { format!("{text:?}") }
        } else if has_fields {
            inner.object(value, schema)?
        } else if let Some(items) = value.dyn_ref::<Array>() {
            inner.list(items, schema, is_in_list)?
        } else {
            "None".into()
        })
    }

    /// Plain values in square brackets may be read as keys at even times, which a key or a colour within a list is not.
    fn list(self, items: &Array, schema: Schema, is_in_list: bool) -> Result<String, JsError> {
        let of_item = |index: usize| match schema {
            Schema::List(item) | Schema::Array(item, _) => item(),
            Schema::Pair(items) => items[index.min(1)](),
            _ => ANY,
        };
        let written = join(items.iter().enumerate().map(|(index, item)| self.value(&item, of_item(index), true)))?;
        let is_tuple = match schema {
            Schema::List(_) => false,
            Schema::Whole(_) => is_in_list && items.iter().all(|item| !item.is_object()),
            _ => true,
        };
        Ok(if is_tuple { format!("({written})") } else { format!("[{written}]") })
    }

    fn object(self, object: &JsValue, schema: Schema) -> Result<String, JsError> {
        Ok(match (schema, &entries(object)[..]) {
            (Schema::Map(entry), all) => {
                let entry = |(key, value): &(String, _)| Ok(format!("{key:?}: {}", self.value(value, entry(), false)?));
                format!("{{{}}}", join(all.iter().map(entry))?)
            }
            (Schema::Choice(choice), [(variant, value)]) => {
                let record = choice.variants.iter().find(|known| known.name == variant);
                format!("{}{}", name(variant)?, self.variant(value, record)?)
            }
            (Schema::Struct(record), _) => self.fields(object, record.fields)?,
            _ => self.fields(object, &[])?,
        })
    }

    fn variant(self, value: &JsValue, record: Option<&StructSchema>) -> Result<String, JsError> {
        match record.map_or(&[][..], |record| record.fields) {
            [only] if only.name.is_empty() => Ok(format!("({})", self.value(value, (only.schema)(), false)?)),
            [first, ..] if first.name.is_empty() => self.value(value, ANY, true),
            named => self.fields(value, named),
        }
    }

    fn fields(self, object: &JsValue, known: &[Field]) -> Result<String, JsError> {
        let field = |(key, value): (String, JsValue)| {
            let schema = known.iter().find(|field| field.name == key).map_or(ANY, |field| (field.schema)());
            Ok(format!("{}: {}", name(&key)?, self.value(&value, schema, false)?))
        };
        Ok(format!("({})", join(entries(object).into_iter().map(field))?))
    }
}

/// Those that are not `undefined`.
fn entries(object: &JsValue) -> Vec<(String, JsValue)> {
    let pairs = Object::try_from(object).map(Object::entries).unwrap_or_default();
    let entry = |pair: Array| (pair.get(0).as_string().unwrap_or_default(), pair.get(1));
    pairs.iter().map(|pair| entry(pair.unchecked_into())).filter(|(_, value)| !value.is_undefined()).collect()
}

fn name(text: &str) -> Result<&str, JsError> {
    match text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
        true => Ok(text),
        false => Err(JsError::new(&format!("{text:?} is no name of a field or a variant"))),
    }
}

fn join(parts: impl Iterator<Item = Result<String, JsError>>) -> Result<String, JsError> {
    Ok(parts.collect::<Result<Vec<_>, _>>()?.join(", "))
}
