//! The text between a pair of brackets, taken apart into entries with their comments and put together again.

use crate::document::{
    outline::{Item, token_length, tokens},
    write::{LINE_WIDTH, SHORT_ENTRY_WIDTH},
};

const INDENT: &str = "    ";
/// A line is broken for a longer value, and not for a further one, only when it grows past this width.
const FAR_TOO_WIDE: usize = LINE_WIDTH + 30;

/// A struct, a list or a map as it is written.
pub(super) struct Brackets {
    /// The name and the bracket.
    open: String,
    /// A comment on the rest of the bracket's line.
    after_open: String,
    pub entries: Vec<Entry>,
    /// What came before the first entry, which is about the place and not about that entry.
    first_space: String,
    has_final_comma: bool,
    /// Space and comments after the last entry, and the bracket.
    close: String,
    /// Of the line that the opening bracket is on.
    indent: String,
    /// Of the first line as it was written, with the indent.
    old_width: usize,
}

/// In the order of the text.
#[derive(Clone, Default)]
pub(super) struct Entry {
    /// `None` for an entry that is new in this place.
    space: Option<String>,
    /// Each with the space after it.
    comments: String,
    /// The key and its colon.
    head: String,
    pub value: String,
    before_comma: String,
    /// A comment on the rest of the line.
    remark: String,
    /// Of the line that the entry starts on. The further lines of the value are indented to match.
    indent: String,
    was_first: bool,
    /// Whether the value was written on several lines.
    was_tall: bool,
}

impl Entry {
    pub fn new(head: String, value: String, indent: String) -> Self {
        Self { head, value, indent, ..Self::default() }
    }

    /// A copy for another list.
    pub fn unplaced(&self) -> Self {
        Self { space: None, was_first: false, ..self.clone() }
    }

    pub fn add_comments<'a>(&mut self, comments: impl Iterator<Item = &'a str>, newline: &str) {
        for comment in comments {
            self.comments.extend([comment, newline, &self.indent]);
        }
    }

    fn needs_own_line(&self) -> bool {
        has_newline(&self.comments) || has_newline(&self.value) || !self.remark.is_empty()
    }

    fn starts_line(&self) -> bool {
        self.space.as_deref().is_some_and(has_newline)
    }
}

impl Brackets {
    pub fn read(text: &str, item: &Item) -> Self {
        let written = &text[item.span.clone()];
        let inside = item.span.start + tokens(written).find(|token| token.opens()).map_or(0, |token| token.span().end);
        let start_of = |child: &Item| child.key.map_or(child.span.start, |key| key.start);
        let mut ends = item.children.iter().map(start_of).chain([item.span.end]);
        let (after_open, mut lead) = split_remark(&text[inside..ends.next().unwrap_or(inside)]);
        let mut entries = Vec::new();
        let mut has_final_comma = false;
        for (child, end) in item.children.iter().zip(ends) {
            let gap = &text[child.span.end..end];
            let comma = tokens(gap).next().filter(|token| token.text == ",");
            let (remark, next_lead) = split_remark(comma.map_or(gap, |comma| &gap[comma.span().end..]));
            let (space, comments) = lead.split_at(lead.len() - lead.trim_start().len());
            entries.push(Entry {
                space: Some(space.into()),
                comments: comments.into(),
                head: text[start_of(child)..child.span.start].into(),
                value: text[child.span.clone()].into(),
                before_comma: comma.map_or("", |comma| &gap[..comma.start]).into(),
                remark: remark.into(),
                indent: indent_at(text, child.span.start).into(),
                was_first: entries.is_empty(),
                was_tall: has_newline(&text[child.span.clone()]),
            });
            has_final_comma = comma.is_some();
            lead = next_lead;
        }
        let indent = indent_at(text, item.span.start);
        Self {
            open: text[item.span.start..inside].into(),
            after_open: after_open.into(),
            first_space: entries.first().and_then(|first| first.space.clone()).unwrap_or_default(),
            entries,
            has_final_comma,
            close: lead.into(),
            indent: indent.into(),
            old_width: indent.len() + first_line_width(written),
        }
    }

    pub fn empty_list(indent: &str) -> Self {
        Self::empty("[", "]", indent)
    }

    /// The long form of a struct that is written as its one field alone.
    pub fn around(text: &str, field: &str, value: &Item) -> Self {
        let indent = indent_at(text, value.span.start);
        let entry = Entry::new(format!("{field}: "), text[value.span.clone()].into(), indent.into());
        let entries =
            vec![Entry { space: Some(String::new()), was_first: true, was_tall: has_newline(&entry.value), ..entry }];
        Self { entries, ..Self::empty("(", ")", indent) }
    }

    fn empty(open: &str, close: &str, indent: &str) -> Self {
        Self {
            open: open.into(),
            after_open: String::new(),
            entries: Vec::new(),
            first_space: String::new(),
            has_final_comma: false,
            close: close.into(),
            indent: indent.into(),
            old_width: 0,
        }
    }

    /// The indent of an entry on a line of its own.
    pub fn inner_indent(&self) -> String {
        match self.entries.iter().find(|entry| entry.starts_line()) {
            Some(entry) => entry.indent.clone(),
            None if self.indent.ends_with('\t') => format!("{}\t", self.indent),
            None => format!("{}{INDENT}", self.indent),
        }
    }

    /// Takes an entry out. The comments beside it stay, since they may be about its neighbours too.
    pub fn remove_keeping_comments(&mut self, index: usize, newline: &str) {
        let gone = self.entries.remove(index);
        let comments =
            [&gone.comments, &gone.before_comma, &gone.remark].into_iter().flat_map(|text| comments_in(text));
        let line_start = [newline, &gone.indent].concat();
        match self.entries.get_mut(index) {
            Some(next) => {
                let own = std::mem::take(&mut next.comments);
                next.add_comments(comments, newline);
                next.comments += &own;
                if gone.starts_line() && !next.starts_line() {
                    next.space = gone.space;
                }
            }
            None => {
                let mut kept: String = comments.flat_map(|comment| [&line_start, comment]).collect();
                if !kept.is_empty() && !self.close.trim_start_matches([' ', '\t']).starts_with(['\n', '\r']) {
                    kept += &line_start;
                }
                self.close.insert_str(0, &kept);
            }
        }
    }

    pub fn write(mut self, newline: &str) -> String {
        if self.entries.is_empty() && self.after_open.is_empty() {
            return self.open + if self.close.trim().len() == 1 { self.close.trim() } else { &self.close };
        }
        let text = self.join(newline);
        let has_grown_past = |limit| self.old_width <= limit && self.indent.len() + first_line_width(&text) > limit;
        let has_newcomer = self.entries.iter().any(|entry| entry.space.is_none());
        let is_too_wide = has_grown_past(FAR_TOO_WIDE) || (has_newcomer && has_grown_past(LINE_WIDTH));
        let needs_room = |entry: &Entry| match entry.space {
            Some(_) => has_newline(&entry.value) && !entry.was_tall,
            None => entry.needs_own_line(),
        };
        if self.is_tall() || !(is_too_wide || self.entries.iter().any(needs_room)) {
            return text;
        }
        // Short entries of a list are left to fill their lines.
        let fills_lines = self.open == "[" && self.entries.iter().all(|entry| entry.value.len() < SHORT_ENTRY_WIDTH);
        self.first_space = [newline, &self.inner_indent()].concat();
        let space = (!fills_lines).then(|| self.first_space.clone());
        self.entries.iter_mut().for_each(|entry| *entry = Entry { space: space.clone(), ..entry.unplaced() });
        self.has_final_comma = true;
        self.close = [newline, &self.indent, self.close.trim_start()].concat();
        self.join_tall(newline, &self.first_space[newline.len()..], fills_lines)
    }

    /// Whether any entry starts a line.
    fn is_tall(&self) -> bool {
        has_newline(&self.first_space) || self.entries.iter().any(Entry::starts_line)
    }

    fn join(&self, newline: &str) -> String {
        let shares_a_line = |entry: &Entry| !entry.was_first && entry.space.is_some() && !entry.starts_line();
        let inner_indent = match self.first_space.rfind(['\n', '\r']) {
            Some(end) => self.first_space[end + 1..].into(),
            None => self.inner_indent(),
        };
        self.join_tall(newline, &inner_indent, self.entries.iter().any(shares_a_line))
    }

    /// Puts the text together. Entries that are new in their place share a line if `fills_lines` and there is room.
    fn join_tall(&self, newline: &str, inner_indent: &str, fills_lines: bool) -> String {
        let line_start = [newline, inner_indent].concat();
        let is_tall = self.is_tall();
        let mut text = [&*self.open, &self.after_open].concat();
        let mut indent = &*self.indent;
        let mut remark = &*self.after_open;
        for (index, entry) in self.entries.iter().enumerate() {
            let has_room = || {
                let line = text.rsplit(['\n', '\r']).next().unwrap_or_default();
                let width = line.chars().count() + entry.head.len() + first_line_width(&entry.value) + ", ".len();
                width <= LINE_WIDTH && !has_newline(&self.entries[index - 1].value)
            };
            let space = match &entry.space {
                _ if index == 0 => &self.first_space,
                Some(space) if !entry.was_first => space,
                _ if !is_tall || (fills_lines && !entry.needs_own_line() && has_room()) => " ",
                _ => &line_start,
            };
            // A comment to the end of the line would swallow the entry.
            let space = if remark.is_empty() || has_newline(space) { space } else { &line_start };
            if let Some(end) = space.rfind(['\n', '\r']) {
                indent = &space[end + 1..];
            }
            let body = [&*entry.comments, &entry.head, &entry.value, &entry.before_comma].concat();
            // Comments may have brought the entry to a later line, with an indent of its own.
            let stays = entry.space.is_some() && has_newline(&entry.comments) && !has_newline(space);
            let body = if stays { body } else { reindent(body, &entry.indent, indent) };
            let comma = if self.has_final_comma || index + 1 < self.entries.len() { "," } else { "" };
            text.extend([space, &body, comma, &entry.remark]);
            remark = &entry.remark;
        }
        if !remark.is_empty() && !self.close.starts_with(['\n', '\r']) {
            text.extend([newline, &self.indent]);
        }
        text + &self.close
    }
}

/// The space at the start of the line that a byte is on.
pub(super) fn indent_at(text: &str, offset: usize) -> &str {
    // A file that a program wrote may be one long line, which is not searched to its start for each value.
    const MAX_SEARCH: usize = 1024;
    let near = offset.saturating_sub(MAX_SEARCH);
    let start = text.as_bytes()[near..offset].iter().rposition(|byte| matches!(byte, b'\n' | b'\r'));
    let line = &text[start.map_or(0, |start| near + start + 1)..offset];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The tokens and comments of a text, and the spaces between them.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let space = text.len() - text.trim_start().len();
        let (piece, rest) = text.split_at(if space > 0 { space } else { token_length(text)? });
        text = rest;
        Some(piece)
    })
}

pub(super) fn comments_in(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).filter(|piece| piece.starts_with("//") || piece.starts_with("/*"))
}

/// Moves each line but the first from one indent to another. The lines of a string or a block comment stay.
fn reindent(text: String, from: &str, to: &str) -> String {
    if from == to {
        return text;
    }
    let mut moved = String::new();
    for piece in pieces(&text) {
        match piece.rfind(['\n', '\r']).filter(|_| piece.trim().is_empty()).map(|end| piece.split_at(end + 1)) {
            Some((lines, indent)) => moved.extend([lines, to, indent.strip_prefix(from).unwrap_or_default()]),
            None => moved += piece,
        }
    }
    moved
}

/// Splits off the comments that end the first line, if the text has a further line.
fn split_remark(gap: &str) -> (&str, &str) {
    let (mut length, mut remark_length) = (0, 0);
    for piece in pieces(gap) {
        match piece.find(['\n', '\r']) {
            Some(end) if piece.trim().is_empty() => {
                return gap.split_at(if remark_length > 0 { length + end } else { 0 });
            }
            _ => length += piece.len(),
        }
        if piece.starts_with('/') {
            remark_length = length;
        }
    }
    ("", gap)
}

fn has_newline(text: &str) -> bool {
    text.contains(['\n', '\r'])
}

fn first_line_width(text: &str) -> usize {
    text.chars().take_while(|letter| !matches!(letter, '\n' | '\r')).take(2 * LINE_WIDTH).count()
}
