//! The parser's errors, in the words of someone who edits files.

use std::ops::Range;

use emberlay::describe::nearest_name;
use ron::Error as Ron;

use super::{
    brackets::unpaired,
    outline::{Item, Token, tokens},
};
use crate::error::shorten;

// How much a message quotes of a number, of other text, and of the parser's own description of a value.
const NUMBER_CHARS: usize = 20;
const QUOTE_CHARS: usize = 40;
const DESCRIPTION_CHARS: usize = 60;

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
    // After a missing quote, what was meant as text looks like any habit. So the earlier fault is the cause.
    let causes = [foreign_syntax(text, outline, &error.code, read, next), unpaired(text)];
    if let Some(fault) = causes.into_iter().flatten().min_by_key(|fault| fault.span.start) {
        return fault;
    }
    // The parser stops before a token that it cannot read, but after a value that it cannot use.
    let field = outline.around(if error.code == Ron::ExpectedComma { read.start } else { next.start }).1;
    if let Some(expected) = expected(&error.code, read, next, &field) {
        let found = if next.text.is_empty() { "the end of the file".into() } else { quote(next.text) };
        return Fault { span: next.span(), field, message: format!("expected {expected}, found {found}") };
    }
    let (item, field) =
        outline.around(if matches!(error.code, Ron::MissingStructField { .. }) { next } else { read }.start);
    let is_name = item.key.is_some_and(|key| key.start == read.start) || item.span.start == read.start;
    let span = if is_name { read.span() } else { item.span.clone() };
    let message = describe_error(&error.code, &text[item.span.clone()], &field);
    Fault { span, field, message }
}

/// What is right in another language or on paper, if that is where the parser stopped.
fn foreign_syntax(text: &str, outline: &Item, error: &Ron, read: Token, next: Token) -> Option<Fault> {
    let fault = |span: Range<usize>, field_at: Token, message: String| {
        Some(Fault { span, field: outline.around(field_at.start).1, message })
    };
    let starts_as_number =
        |token: Token| token.text.trim_start_matches(['-', '.']).starts_with(|c: char| c.is_numeric());
    let before = || tokens(text).take_while(|token| token.start < next.start).filter(|token| token.text != ",").last();
    if matches!(error, Ron::SuggestRawIdentifier(_))
        && starts_as_number(next)
        && let Some(first) = before().filter(|token| starts_as_number(*token))
    {
        let (span, (a, b)) =
            (first.start..next.span().end, (shorten(first.text, NUMBER_CHARS), shorten(next.text, NUMBER_CHARS)));
        let advice = match b.len() {
            _ if text[span.clone()].contains(char::is_whitespace) => format!("a pair goes in brackets, as ({a}, {b})"),
            3 if a != "0" => format!("write {a}{b} with no comma, or {a}.{b} with a decimal point"),
            _ => format!("write {a}.{b} with a decimal point, or ({a}, {b}) for a pair"),
        };
        return fault(span, first, format!("a comma ends the value: {advice}"));
    }
    let is_at = |token: &Token| {
        token.start == next.start
            || matches!(error, Ron::InvalidValueForType { .. } | Ron::NoSuchStructField { .. } | Ron::ExpectedChar)
    };
    [read, next].into_iter().filter(is_at).find_map(|token| {
        let unit = token.text.trim_start_matches(|c: char| c.is_ascii_digit() || "-+.".contains(c));
        let advice = match token.text {
            word if word.starts_with('\'') => "text goes in double quotes",
            word if word.starts_with('#') => "a colour goes in double quotes, and a comment starts with `//`",
            word if starts_as_number(token) && word.contains("..") => "write a range as (1, 2)",
            _ if starts_as_number(token) && unit == "%" => "write a share from 0 to 1, or a length as \"50%\"",
            _ if starts_as_number(token) && ["px", "s", "ms", "f", "deg"].contains(&unit) => {
                "a number has no unit or suffix: lengths are pixels, times seconds and angles degrees"
            }
            word if is_file_name(word) => "a path goes in double quotes",
            word if word.contains('=') && !word.contains('"') => "a field is written `name: value`",
            _ => return None,
        };
        fault(token.span(), token, format!("found {}, but {advice}", quote(token.text)))
    })
}

fn is_file_name(word: &str) -> bool {
    let is_extension = |end: &str| end.len() > 2 && end.bytes().all(|letter| letter.is_ascii_lowercase());
    word.starts_with(char::is_alphabetic) && word.rsplit_once('.').is_some_and(|(_, end)| is_extension(end))
}

/// The shortest way to write the struct that belongs in a field.
fn example(field: &str) -> &'static str {
    let mut names = field.rsplit('.').map(|step| step.split('[').next().unwrap_or_default());
    match names.next().unwrap_or_default() {
        _ if names.next() == Some("animate") => "(keys: [(0, 0), (1, 1)])",
        "bursts" => "(time: 0, count: 10)",
        "gradient" => "(stops: [\"#f00\", \"#00f\"])",
        "line" => "(points: [..])",
        "shape" => "(kind: Circle, radius: 10)",
        "material" => "(texture: \"spark.png\", blend: Additive)",
        "shader" => "(path: \"glow.wgsl\")",
        "mask" => "(image: \"mask.png\")",
        "draw" => "(mode: Stretched)",
        "sheet" => "(grid: (4, 4))",
        "layout" => "(flow: Column)",
        "velocity" | "force" => "(linear: (y: 50))",
        "clip" | "trail" | "noise" => "()",
        _ => "(name: value)",
    }
}

fn expected(error: &Ron, read: Token, next: Token, field: &str) -> Option<String> {
    let is_number = next.text.parse::<f64>().is_ok();
    let expected = match error {
        // It stopped inside a number, at the decimal point.
        Ron::ExpectedComma if read.start == next.start && is_number => "a whole number",
        Ron::ExpectedComma => "a comma or a closing bracket",
        Ron::ExpectedFloat => "a number",
        Ron::ExpectedInteger | Ron::InvalidIntegerDigit { .. } => "a whole number",
        Ron::ExpectedBoolean => "`true` or `false`",
        Ron::ExpectedString => "text in double quotes",
        Ron::ExpectedArray => "a list in `[` and `]`",
        Ron::ExpectedArrayEnd => "`]`",
        Ron::ExpectedStructLike => "a tuple such as `(2, 2)`",
        Ron::ExpectedNamedStructLike("Vec2" | "UVec2") => "two numbers in round brackets, as in `(2, 2)`",
        Ron::ExpectedNamedStructLike("Vec3") => "three numbers in round brackets, as in `(2, 2, 0)`",
        Ron::ExpectedNamedStructLike("Region") => "four numbers in round brackets, as in `(0, 0, 1, 1)`",
        Ron::ExpectedNamedStructLike(_) => {
            return Some(format!("fields in round brackets, as in `{}`", example(field)));
        }
        Ron::SuggestRawIdentifier(_) if is_number && read.opens() => {
            return Some(format!("named fields, as in `{}`", example(field)));
        }
        Ron::ExpectedStructLikeEnd if is_number => "fewer numbers (a comma is no decimal point)",
        Ron::SuggestRawIdentifier(_) => "a name of letters, digits and `_`",
        Ron::ExpectedIdentifier if next.opens() => "a name",
        Ron::ExpectedStructLikeEnd | Ron::ExpectedOptionEnd => "`)`",
        Ron::ExpectedMapColon => "`:`",
        Ron::ExpectedIdentifier => "a name without quotes",
        Ron::Eof | Ron::UnexpectedChar(_) => "a value",
        Ron::TrailingCharacters => "the end of the file",
        _ => return None,
    };
    Some(expected.into())
}

fn describe_error(error: &Ron, written: &str, field: &str) -> String {
    match error {
        Ron::NoSuchStructField { expected, found, .. } => unknown("field", found, expected),
        Ron::NoSuchEnumVariant { expected, found, .. } => unknown("choice", found, expected),
        Ron::MissingStructField { field, .. } => format!("the field `{field}` is missing"),
        Ron::DuplicateStructField { field, .. } => format!("the field `{field}` is given twice"),
        Ron::ExpectedDifferentStructName { expected, found } => {
            let example = if expected.contains("Vec") { "(2, 2)" } else { example(field) };
            format!("expected `{expected}` or just its brackets, as in `{example}`, found {}", quote(found))
        }
        // Serde's words for a bare name.
        Ron::InvalidValueForType { expected, found } if found.contains("unit") => {
            format!("expected {expected}, found {}", quote(written))
        }
        Ron::ExpectedDifferentLength { expected, found } => format!("expected {expected}, found {found} values"),
        Ron::InvalidValueForType { expected, found } => {
            format!("expected {expected}, found {}", shorten(found, DESCRIPTION_CHARS))
        }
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
    match nearest_name(found, allowed.iter().copied()) {
        Some(name) => format!("unknown {what} {}: did you mean `{name}`?", quote(found)),
        None => format!("unknown {what} {}: the {what}s are {}", quote(found), allowed.join(", ")),
    }
}

fn quote(text: &str) -> String {
    format!("`{}`", shorten(text, QUOTE_CHARS))
}
