//! RON as a person would write it.

use std::collections::HashMap;

use ron::ser::PrettyConfig;
use serde::{Serialize, de::DeserializeOwned};

use super::{options, outline::Item};
use crate::Error;

const LINE_WIDTH: usize = 120;

/// Writes a value as short, tidy RON that reads back equal: fields at their defaults are left out, and what fits on a
/// line stays on one.
///
/// It fails only if the type's `Serialize` does, or the value is nested past the limit.
///
/// ```
/// use emberlay_particles::{Blend, MaterialDesc};
///
/// let mut material = MaterialDesc::default();
/// material.blend = Blend::Additive;
/// assert_eq!(emberlay_assets::to_ron(&material).unwrap(), "Material(blend: Additive)\n");
/// ```
pub fn to_ron<T: Serialize + DeserializeOwned + PartialEq>(value: &T) -> Result<String, Error> {
    let failed = |error| Error::invalid("RON".as_ref(), error);
    let named = serialize(value, true).map_err(failed)?;
    let unnamed = serialize(value, false).map_err(failed)?;
    let (named, unnamed) = (Item::parse(&named), Item::parse(&unnamed));

    let reread = |item: &Item| serialize(&options().from_str::<T>(&one_line(item)).ok()?, false).ok();
    let mut defaults = Defaults { whole: &unnamed, reread: &reread, by_struct: HashMap::new() };
    let mut short = defaults.leave_out(&named, &unnamed, &mut Vec::new());
    if !options().from_str::<T>(&one_line(&short)).is_ok_and(|read| read == *value) {
        short = unnamed.clone();
    }
    short.word = named.word;
    let mut text = String::new();
    lay_out(&short, 0, &mut text);
    Ok(text + "\n")
}

fn serialize<T: Serialize>(value: &T, struct_names: bool) -> ron::Result<String> {
    options().to_string_pretty(value, PrettyConfig::new().struct_names(struct_names).depth_limit(0))
}

/// Serde does not tell a type's defaults, so they are found by trial: empty one struct of each type, read the file,
/// and see what comes back.
struct Defaults<'a> {
    whole: &'a Item<'a>,
    /// Reads an outline as the value's type and writes it again.
    reread: &'a dyn Fn(&Item) -> Option<String>,
    /// The fields at their defaults, as text, by the struct's name and the key that it stands under.
    by_struct: HashMap<(&'a str, Option<&'a str>), Vec<String>>,
}

impl<'a> Defaults<'a> {
    /// `item` without its default fields. `named` is the same with struct names, and `path` leads to it.
    fn leave_out(&mut self, named: &Item<'a>, item: &Item<'a>, path: &mut Vec<usize>) -> Item<'a> {
        let kind = (named.word, item.key());
        if item.has_fields() && !self.by_struct.contains_key(&kind) {
            let one_by_one = || {
                let fields = (0..item.children.len()).map(|index| self.filled_in(path, index..index + 1));
                fields.flatten().flatten().collect()
            };
            // A struct with a required field cannot be emptied at once.
            let fields = self.filled_in(path, 0..item.children.len()).unwrap_or_else(one_by_one);
            self.by_struct.insert(kind, fields);
        }
        let mut children = Vec::new();
        for (index, (named_child, child)) in named.children.iter().zip(&item.children).enumerate() {
            if item.has_fields() && self.by_struct[&kind].contains(&one_line(child)) {
                continue;
            }
            path.push(index);
            let mut child = self.leave_out(named_child, child, path);
            path.pop();
            // Names help where they head the large entries of a list, and are noise elsewhere.
            if item.bracket == "[" && child.has_fields() && one_line(&child).len() > LINE_WIDTH / 3 {
                child.word = named_child.word;
            }
            children.push(child);
        }
        Item { children, span: item.span.clone(), ..*item }
    }

    /// What some fields of the struct at `path` become when they are not written.
    fn filled_in(&self, path: &[usize], fields: std::ops::Range<usize>) -> Option<Vec<String>> {
        let mut trial = self.whole.clone();
        let emptied = path.iter().fold(&mut trial, |item, &index| &mut item.children[index]);
        let removed: Vec<_> = emptied.children.drain(fields).map(|field| field.key()).collect();
        let text = (self.reread)(&trial)?;
        let outline = Item::parse(&text);
        let filled = path.iter().try_fold(&outline, |item, &index| item.children.get(index))?;
        Some(filled.children.iter().filter(|field| removed.contains(&field.key())).map(one_line).collect())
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

fn lay_out(item: &Item, indent: usize, text: &mut String) {
    let line = one_line(item);
    if item.children.is_empty() || indent + line.chars().count() < LINE_WIDTH {
        return *text += &line;
    }
    write_head(item, text);
    match &item.children[..] {
        // `Curve([` and `])` hug their content.
        [only] if item.bracket == "(" && only.key.is_none() => lay_out(only, indent, text),
        children => {
            let fills_lines = item.bracket == "[" && children.iter().all(|child| one_line(child).len() < 32);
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
