//! The parser's errors, in the words of someone who edits files.

use std::ops::Range;

use ron::Error as Ron;

use super::outline::{Item, Token, tokens};
use crate::error::shorten;

/// A fault in RON text.
pub(super) struct Fault {
    pub span: Range<usize>,
    pub field: String,
    pub message: String,
}

pub(super) fn explain(text: &str, outline: &Item, error: &ron::error::SpannedError) -> Fault {
    let stop = error.span.end;
    let line_start: usize = text.split_inclusive('\n').take(stop.line - 1).map(str::len).sum();
    let offset = line_start + text[line_start..].chars().take(stop.col - 1).map(char::len_utf8).sum::<usize>();
    let end = Token { text: "", start: text.trim_end().len() };
    let read = tokens(text).take_while(|token| token.start < offset).last().unwrap_or(end);
    let next = tokens(text).find(|token| token.span().end > offset).unwrap_or(end);

    // These come from pasting and from input methods, and look like what was meant.
    let is_lookalike = |letter: &char| !letter.is_ascii() && !letter.is_alphanumeric();
    if let Some(letter) = text[offset..]
        .chars()
        .next()
        .filter(is_lookalike)
        .filter(|_| !next.text.starts_with('"') || next.start > offset)
    {
        let message =
            format!("found `{letter}` (U+{:04X}), but spaces and punctuation must be ASCII", u32::from(letter));
        return Fault { span: offset..offset + letter.len_utf8(), field: outline.around(read.start).1, message };
    }
    // The parser stops before a token that it cannot read, but after a value that it cannot use.
    if let Some(expected) = expected(&error.code, read, next) {
        let found = if next.text.is_empty() { "the end of the file".into() } else { quote(next.text) };
        let field = outline.around(if error.code == Ron::ExpectedComma { read.start } else { next.start }).1;
        return Fault { span: next.span(), field, message: format!("expected {expected}, found {found}") };
    }
    let (item, field) =
        outline.around(if matches!(error.code, Ron::MissingStructField { .. }) { next } else { read }.start);
    let is_name = item.key.is_some_and(|key| key.start == read.start) || item.span.start == read.start;
    let span = if is_name { read.span() } else { item.span.clone() };
    Fault { span, field, message: unusable(&error.code) }
}

fn expected(error: &Ron, read: Token, next: Token) -> Option<&'static str> {
    Some(match error {
        // It stopped inside a number, at the decimal point.
        Ron::ExpectedComma if read.start == next.start && next.text.parse::<f64>().is_ok() => "a whole number",
        Ron::ExpectedComma => "a comma or a closing bracket",
        Ron::ExpectedFloat => "a number",
        Ron::ExpectedInteger | Ron::InvalidIntegerDigit { .. } => "a whole number",
        Ron::ExpectedBoolean => "`true` or `false`",
        Ron::ExpectedString => "text in double quotes",
        Ron::ExpectedArray => "a list in `[` and `]`",
        Ron::ExpectedArrayEnd => "`]`",
        Ron::ExpectedStructLike | Ron::ExpectedNamedStructLike(_) => "brackets, as in `(2, 2)`",
        Ron::ExpectedStructLikeEnd | Ron::ExpectedOptionEnd => "`)`",
        Ron::ExpectedMapColon => "`:`",
        Ron::ExpectedIdentifier => "a name without quotes",
        Ron::Eof | Ron::UnexpectedChar(_) => "a value",
        Ron::TrailingCharacters => "the end of the file",
        _ => return None,
    })
}

fn unusable(error: &Ron) -> String {
    match error {
        Ron::NoSuchStructField { expected, found, .. } => unknown("field", found, expected),
        Ron::NoSuchEnumVariant { expected, found, .. } => unknown("choice", found, expected),
        Ron::MissingStructField { field, .. } => format!("the field `{field}` is missing"),
        Ron::DuplicateStructField { field, .. } => format!("the field `{field}` is given twice"),
        Ron::ExpectedDifferentStructName { expected, found } => {
            format!("expected the fields of `{expected}` in brackets, found {}", quote(found))
        }
        Ron::InvalidValueForType { expected, found } => format!("expected {expected}, found {}", shorten(found, 60)),
        Ron::IntegerOutOfBounds => "the number is out of range".into(),
        Ron::ExpectedChar => "text goes in double quotes".into(),
        Ron::ExpectedStringEnd => "the text has no closing quote".into(),
        Ron::InvalidEscape(_) => r"a backslash in text starts an escape: in a path, write `/` or `\\`".into(),
        Ron::Message(message) => message.clone(),
        other => {
            let mut message = other.to_string();
            message.get_mut(..1).map(str::make_ascii_lowercase);
            message
        }
    }
}

fn unknown(what: &str, found: &str, allowed: &[&str]) -> String {
    let lower = shorten(found, 64).to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&lower, &name.to_lowercase());
    let nearest = allowed.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest.filter(|name| likeness(name) > 0.75) {
        Some(name) => format!("unknown {what} {}: did you mean `{name}`?", quote(found)),
        None => format!("unknown {what} {}: the {what}s are {}", quote(found), allowed.join(", ")),
    }
}

fn quote(text: &str) -> String {
    format!("`{}`", shorten(text, 40))
}
