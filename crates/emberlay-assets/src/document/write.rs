//! RON as a person would write it.

use ron::ser::PrettyConfig;
use serde::Serialize;

use super::{options, outline::Item};
use crate::Error;

pub(super) const LINE_WIDTH: usize = 120;
/// A list whose entries are all narrower than this fills its lines. Any other gives each entry a line.
pub(super) const SHORT_ENTRY_WIDTH: usize = 32;

/// Writes a value as tidy RON, in which what fits on a line stays on one. A description leaves out its defaults.
///
/// It fails only if the type's `Serialize` does, or the value is nested past the limit.
///
/// ```
/// use emberlay::{Blend, MaterialDesc};
///
/// let material = MaterialDesc::new().blend(Blend::Additive);
/// assert_eq!(emberlay_assets::to_ron(&material).unwrap(), "Material(blend: Additive)\n");
/// ```
pub fn to_ron<T: Serialize>(value: &T) -> Result<String, Error> {
    let mut text = String::new();
    lay_out(&Serialized::of(value)?.outline(), 0, &mut text);
    Ok(text + "\n")
}

/// A value as serde writes it on one line, with the names of its structs and without.
pub(super) struct Serialized {
    named: String,
    pub unnamed: String,
}

impl Serialized {
    pub fn of<T: Serialize>(value: &T) -> Result<Self, Error> {
        let serialize = |struct_names| {
            let config = PrettyConfig::new().struct_names(struct_names).depth_limit(0);
            options().to_string_pretty(value, config).map_err(|error| Error::invalid("RON".as_ref(), error))
        };
        Ok(Self { named: serialize(true)?, unnamed: serialize(false)? })
    }

    /// The value with the names that are worth writing. Its spans are those of `unnamed`.
    pub fn outline(&self) -> Item<'_> {
        let named = Item::parse(&self.named);
        let mut outline = Item::parse(&self.unnamed);
        name_large_entries(&mut outline, &named);
        outline.word = named.word;
        outline
    }
}

/// Struct names help where they head the large entries of a list, and are noise elsewhere. `named` has them all.
fn name_large_entries<'a>(item: &mut Item<'a>, named: &Item<'a>) {
    for (child, named_child) in item.children.iter_mut().zip(&named.children) {
        name_large_entries(child, named_child);
        if item.bracket == "[" && child.has_fields() && one_line(child).len() > LINE_WIDTH / 3 {
            child.word = named_child.word;
        }
    }
}

fn one_line(item: &Item) -> String {
    let mut text = String::new();
    write_line(item, &mut text);
    text
}

fn write_line(item: &Item, text: &mut String) {
    write_head(item, text);
    for (index, child) in item.children.iter().enumerate() {
        *text += if index == 0 { "" } else { ", " };
        write_line(child, text);
    }
    *text += closing(item);
}

fn write_head(item: &Item, text: &mut String) {
    text.extend(item.key().into_iter().flat_map(|key| [key, ": "]));
    let whole_number = item.word.strip_suffix(".0").filter(|digits| digits.parse::<i32>().is_ok());
    text.extend([whole_number.unwrap_or(item.word), item.bracket]);
}

fn closing(item: &Item) -> &'static str {
    match item.bracket {
        "(" => ")",
        "[" => "]",
        "{" => "}",
        _ => "",
    }
}

pub(super) fn lay_out(item: &Item, indent: usize, text: &mut String) {
    let line = one_line(item);
    if item.children.is_empty() || indent + line.chars().count() < LINE_WIDTH {
        return *text += &line;
    }
    write_head(item, text);
    match &item.children[..] {
        // `Curve([` and `])` hug their content.
        [only] if item.bracket == "(" && only.key.is_none() => lay_out(only, indent, text),
        children => {
            let fills_lines =
                item.bracket == "[" && children.iter().all(|child| one_line(child).len() < SHORT_ENTRY_WIDTH);
            let mut column = LINE_WIDTH;
            for child in children {
                let width = one_line(child).len() + 2;
                if fills_lines && column + width <= LINE_WIDTH {
                    text.push(' ');
                } else {
                    *text += &format!("\n{:1$}", "", indent + 4);
                    column = indent + 4;
                }
                column += width;
                lay_out(child, indent + 4, text);
                text.push(',');
            }
            *text += &format!("\n{:indent$}", "");
        }
    }
    *text += closing(item);
}
