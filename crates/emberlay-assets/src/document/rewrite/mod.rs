//! Carries an edit of a description into its file, and leaves the rest of the text as its author wrote it.
//!
//! Three outlines are walked together: the *written* text, and the *old* and *new* descriptions as serde writes them.
//! Where old and new agree, the written text stays.

mod brackets;
mod form;
mod pairing;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use emberlay::describe::Describe;
use serde::Serialize;

use self::{
    brackets::{Brackets, Entry, comments_in, indent_at},
    form::{Form, key_of},
};
use super::{
    outline::{Item, Token},
    write::{Serialized, lay_out},
};
use crate::Error;

/// The text of a file that held `old`, changed to hold `new`.
///
/// Comments, the order of fields and the spelling of values stay. An entry of a list that moves takes its comments along.
///
/// ```
/// use emberlay::MaterialDesc;
///
/// let text = "(\n    cutoff: 0.50, // Hard edges.\n    intensity: 2.0,\n)";
/// let old = MaterialDesc::new().cutoff(0.5).intensity(2.0);
/// let edited = emberlay_assets::rewrite(text, &old, &old.clone().intensity(3.0))?;
/// assert_eq!(edited, "(\n    cutoff: 0.50, // Hard edges.\n    intensity: 3,\n)");
/// # Ok::<(), emberlay_assets::Error>(())
/// ```
pub fn rewrite<T: Describe + Serialize>(text: &str, old: &T, new: &T) -> Result<String, Error> {
    let (byte_order_mark, text) = text.split_at(text.len() - text.trim_start_matches('\u{feff}').len());
    let [old, new] = [Serialized::of(old)?, Serialized::of(new)?];
    let (written, old_outline, new_outline) = (Item::parse(text), old.outline(), new.outline());
    let mut rewriter = Rewriter {
        text,
        newline: ["\r\n", "\n", "\r"].into_iter().find(|newline| text.contains(newline)).unwrap_or("\n"),
        old: &old.unnamed,
        new: &new.unnamed,
        known: HashMap::new(),
        lasting: HashSet::new(),
    };
    let form = Form::of(T::schema());
    rewriter.remember(&written, &old_outline, form);
    new_outline.visit(&mut |_, item| _ = rewriter.lasting.insert(&rewriter.new[item.span.clone()]));
    let value = (rewriter.patch(&written, &old_outline, &new_outline, form))
        .unwrap_or_else(|| rewriter.fresh("", &new_outline, form, ""));
    Ok([byte_order_mark, &text[..written.span.start], &value, &text[written.span.end..]].concat())
}

struct Rewriter<'a> {
    text: &'a str,
    newline: &'static str,
    /// The descriptions on one line. Two values are equal if their spans there are.
    old: &'a str,
    new: &'a str,
    /// How the file has each struct that is an entry of a list, for when it turns up elsewhere.
    known: HashMap<Identity<'a>, Entry>,
    /// Every value of the new description.
    lasting: HashSet<&'a str>,
}

#[derive(PartialEq, Eq, Hash)]
struct Identity<'a> {
    type_name: &'static str,
    value: &'a str,
}

impl<'a> Rewriter<'a> {
    fn old_value(&self, item: &Item) -> &'a str {
        &self.old[item.span.clone()]
    }

    fn new_value(&self, item: &Item) -> &'a str {
        &self.new[item.span.clone()]
    }

    fn remember(&mut self, written: &Item, old: &Item, form: Form) {
        let written = inside_some(written).unwrap_or(written);
        if let Some(entry_form) = form.entry().filter(|_| written.children.len() == old.children.len()) {
            let Some(type_name) = entry_form.struct_name() else { return };
            let entries = Brackets::read(self.text, written).entries;
            for ((entry, written), old) in entries.into_iter().zip(&written.children).zip(&old.children) {
                self.known.entry(Identity { type_name, value: self.old_value(old) }).or_insert(entry);
                self.remember(written, old, entry_form);
            }
        } else if form.struct_name().is_some() {
            let old_fields = form.fields(old);
            for (name, written) in form.fields(written) {
                if let Some((_, old)) = old_fields.iter().find(|(other, _)| *other == name) {
                    self.remember(written, old, form.field(old, &name));
                }
            }
        }
    }

    /// The written value with the changes in it. `None` where the new value is of another make.
    fn patch(&self, written: &Item, old: &Item, new: &Item, form: Form) -> Option<String> {
        if self.old_value(old) == self.new_value(new) {
            return Some(self.text[written.span.clone()].into());
        }
        if let Some(inner) = inside_some(written).filter(|_| new.word != "None") {
            let before = &self.text[written.span.start..inner.span.start];
            return Some(
                [before, &self.patch(inner, old, new, form)?, &self.text[inner.span.end..written.span.end]].concat(),
            );
        }
        if form.struct_name().is_some() && [written, old, new].iter().all(|item| item.word != "None") {
            return self.patch_struct(written, old, new, form);
        }
        let is_same_make = (old.word, old.bracket) == (new.word, new.bracket) && !new.bracket.is_empty();
        if !is_same_make || !form.reads_alike(written, old) {
            return None;
        }
        let brackets = Brackets::read(self.text, written);
        let is_keyed = |item: &Item| item.children.iter().all(|child| child.key.is_some());
        match new.bracket {
            "[" => Some(self.patch_list(brackets, &written.children, &old.children, new, form)),
            _ if [written, old, new].into_iter().all(is_keyed) => {
                Some(self.patch_fields(brackets, written, old, new, form))
            }
            _ => self.patch_tuple(brackets, written, old, new, form),
        }
    }

    fn patch_struct(&self, written: &Item, old: &Item, new: &Item, form: Form) -> Option<String> {
        let Some(short) = form.short_field(written) else {
            return Some(self.patch_fields(Brackets::read(self.text, written), written, old, new, form));
        };
        if form.short_field(new).is_some() {
            form.short_field(old)?;
            return self.patch(written, old, new, form.field(new, short));
        }
        Some(self.patch_fields(Brackets::around(self.text, short, written), written, old, new, form))
    }

    fn patch_fields(&self, mut brackets: Brackets, written: &Item, old: &Item, new: &Item, form: Form) -> String {
        let [old_fields, new_fields] = [old, new].map(|item| form.fields(item));
        let mut names = Vec::new();
        for (name, written) in form.fields(written) {
            let [old_value, new_value] = [&old_fields, &new_fields]
                .map(|fields| fields.iter().find(|(other, _)| *other == name).map(|field| field.1));
            let index = names.len();
            match (old_value, new_value) {
                (Some(_), None) => {
                    brackets.remove_keeping_comments(index, self.newline);
                    continue;
                }
                (_, Some(value)) => {
                    self.update(&mut brackets.entries[index], written, old_value, value, form.field(new, &name))
                }
                (None, None) => {}
            }
            names.push(name);
        }
        let mut place = 0;
        for (name, value) in &new_fields {
            if let Some(index) = names.iter().position(|known| known == name) {
                place = place.max(index + 1);
            } else if !old_fields
                .iter()
                .any(|(other, old)| other == name && self.old_value(old) == self.new_value(value))
            {
                let key = if new.bracket == "{" { value.key().unwrap_or(name) } else { name };
                let indent = brackets.inner_indent();
                let text = self.fresh(key, value, form.field(new, name), &indent);
                brackets.entries.insert(place, Entry::new(format!("{key}: "), text, indent));
                names.insert(place, name.clone());
                place += 1;
            }
        }
        brackets.write(self.newline)
    }

    fn patch_tuple(
        &self,
        mut brackets: Brackets,
        written: &Item,
        old: &Item,
        new: &Item,
        form: Form,
    ) -> Option<String> {
        let is_alike = |item: &Item| {
            item.children.len() == new.children.len() && item.children.iter().all(|child| key_of(child).is_none())
        };
        if ![written, old, new].into_iter().all(is_alike) {
            return None;
        }
        for (index, entry) in brackets.entries.iter_mut().enumerate() {
            let [written, old, value] = [written, old, new].map(|item| &item.children[index]);
            self.update(entry, written, Some(old), value, form.member(new, index));
        }
        Some(brackets.write(self.newline))
    }

    fn patch_list(&self, mut brackets: Brackets, written: &[Item], old: &[Item], new: &Item, form: Form) -> String {
        let form = form.entry().unwrap_or_default();
        let sources = self.pair_entries(old, &new.children, form);
        let indent = brackets.inner_indent();
        // A struct is written with its name if its neighbours are.
        let name =
            written.last().filter(|last| form.struct_name().is_some() && last.has_fields()).map(|last| last.word);
        let fresh = |value: &Item| {
            let word = name.filter(|_| value.has_fields()).unwrap_or(value.word);
            Entry::new(String::new(), self.fresh("", &Item { word, ..value.clone() }, form, &indent), indent.clone())
        };
        let entry = |(value, source): (&Item, &Option<usize>)| match *source {
            Some(index) => {
                let mut entry = brackets.entries[index].clone();
                self.update(&mut entry, &written[index], Some(&old[index]), value, form);
                entry
            }
            None => self.moved_in(value, form).map_or_else(|| fresh(value), Entry::unplaced),
        };
        brackets.entries = new.children.iter().zip(&sources).map(entry).collect();
        brackets.write(self.newline)
    }

    /// How the file has an entry of the new description in some list.
    fn moved_in(&self, new: &Item, form: Form) -> Option<&Entry> {
        self.known.get(&Identity { type_name: form.struct_name()?, value: self.new_value(new) })
    }

    /// Gives an entry its new value. The comments in a value that is written anew move in front of the entry.
    fn update(&self, entry: &mut Entry, written: &Item, old: Option<&Item>, new: &Item, form: Form) {
        entry.value = old.and_then(|old| self.patch(written, old, new, form)).unwrap_or_else(|| {
            entry.add_comments(comments_in(&self.text[written.span.clone()]), self.newline);
            self.fresh(written.key().unwrap_or_default(), new, form, indent_at(self.text, written.span.start))
        });
    }

    /// A value that the file does not have, for a line of this indent on which it follows `key`.
    fn fresh(&self, key: &str, new: &Item, form: Form, indent: &str) -> String {
        let has_moved_in = |entry_form| new.children.iter().any(|entry| self.moved_in(entry, entry_form).is_some());
        if form.entry().is_some_and(has_moved_in) {
            return self.patch_list(Brackets::empty_list(indent), &[], &[], new, form);
        }
        // The key takes room on the first line.
        let keyed = Item { key: Some(Token { text: key, start: 0 }), ..new.clone() };
        let mut text = String::new();
        lay_out(&keyed, indent.len(), &mut text);
        let line_start = format!("\n{:1$}", "", indent.len());
        text[key.len() + ": ".len()..].replace(&line_start, &[self.newline, indent].concat())
    }
}

fn inside_some<'a>(item: &'a Item<'a>) -> Option<&'a Item<'a>> {
    item.children.first().filter(|_| item.word == "Some")
}
