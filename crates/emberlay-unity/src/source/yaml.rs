//! Unity's dialect of YAML. A file is not valid YAML as a whole, so it is cut at its `---` lines first.

use std::{borrow::Cow, rc::Rc};

use saphyr_parser::{Event, Parser};

use super::{FileId, Guid, Reference, Value};
use crate::Cause;

/// Values are copied and dropped by recursion.
const MAX_DEPTH: usize = 100;

/// One serialized object.
#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub id: FileId,
    /// Its class, such as `ParticleSystem`.
    pub class: Rc<str>,
    /// It only stands for an object of a nested prefab.
    pub stripped: bool,
    pub body: Value,
}

/// The objects of a prefab, scene, material or other asset.
pub(crate) fn parse_objects(bytes: &[u8]) -> Result<Vec<Object>, Cause> {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    if !text.starts_with("%YAML") {
        // The binary form opens with big-endian sizes, whose high bytes are zero.
        return Err(if bytes.starts_with(&[0]) { Cause::Binary } else { Cause::NotUnity });
    }
    let mut parts = text.split("\n--- ");
    let mut line = parts.next().map_or(0, count_lines) + 1;
    let mut objects = Vec::new();
    for part in parts {
        objects.push(parse_object(part, line)?);
        line += count_lines(part);
    }
    Ok(objects)
}

fn count_lines(text: &str) -> usize {
    text.matches('\n').count() + 1
}

fn parse_object(text: &str, line: usize) -> Result<Object, Cause> {
    let syntax = |message: &str| Cause::Syntax { line, message: message.into() };
    let (header, body) = text.split_once('\n').unwrap_or((text, ""));
    let mut words = header.split_whitespace().skip(1);
    let id = words.next().and_then(|word| word.strip_prefix('&')?.parse().ok());
    let id = id.ok_or_else(|| syntax("an object must start with `--- !u!CLASS &ID`"))?;
    let document = parse_at(body, line)?;
    let [(class, body)] = document.entries() else { return Err(syntax("an object must have exactly one class name")) };
    Ok(Object { id, class: Rc::from(&**class), stripped: words.next() == Some("stripped"), body: body.clone() })
}

/// A plain document, such as a `.meta` file.
pub(crate) fn parse_yaml(bytes: &[u8]) -> Result<Value, Cause> {
    parse_at(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}'), 0)
}

fn parse_at(text: &str, lines_before: usize) -> Result<Value, Cause> {
    if let Some(start) = text.find("<<<<<<< ").filter(|&start| start == 0 || text[..start].ends_with('\n')) {
        let line = lines_before + count_lines(&text[..start]);
        return Err(Cause::Syntax { line, message: "a merge conflict is not resolved".into() });
    }
    let text = make_standard(text);
    let mut open: Vec<Vec<Value>> = Vec::new();
    for event in Parser::new_from_str(&text) {
        let (event, _) = event.map_err(|error| Cause::Syntax {
            line: lines_before + error.marker().line(),
            message: error.info().into(),
        })?;
        let value = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                return Err(Cause::Limit { limit: MAX_DEPTH, what: "levels of nested fields" });
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => Value::List(Rc::new(open.pop().unwrap_or_default())),
            Event::MappingEnd => mapping(open.pop().unwrap_or_default()),
            Event::Scalar(text, ..) => Value::from(&*text),
            Event::Alias(_) => Value::Absent,
            _ => continue,
        };
        match open.last_mut() {
            Some(parent) => parent.push(value),
            None => return Ok(value),
        }
    }
    Ok(Value::Absent)
}

fn mapping(keys_and_values: Vec<Value>) -> Value {
    let mut items = keys_and_values.into_iter();
    let entries = std::iter::from_fn(|| Some((items.next()?.text().into(), items.next()?)));
    let map = Value::Map(Rc::new(entries.collect()));
    match map.entries().first() {
        Some((key, id)) if &**key == "fileID" => {
            Value::Reference(Reference { id: id.integer().unwrap_or(0), guid: Guid::parse(map.get("guid").text()) })
        }
        _ => map,
    }
}

/// Mends the two things that Unity writes and YAML forbids: a closing quote at the start of a line, and a character
/// escaped as two UTF-16 halves.
fn make_standard(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains("\n'") {
        text = text.replace("\n'", &format!("\n{:1$}'", "", 2 * MAX_DEPTH)).into();
    }
    if text.contains("\\uD") {
        let (mut joined, mut rest) = (String::new(), &*text);
        while let Some(start) = rest.find("\\uD") {
            joined.push_str(&rest[..start]);
            let half = |at: usize| u16::from_str_radix(rest.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
            let pair = half(start).zip(half(start + 6)).and_then(|pair| char::decode_utf16([pair.0, pair.1]).next());
            let whole = pair.and_then(Result::ok).filter(|character| character.len_utf16() == 2);
            joined.push(whole.unwrap_or('\\'));
            rest = &rest[start + if whole.is_some() { 12 } else { 1 }..];
        }
        text = (joined + rest).into();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

    fn body(fields: &str) -> Value {
        parse_objects(format!("{HEADER}--- !u!1 &1\nThing:\n{fields}").as_bytes()).unwrap().remove(0).body
    }

    #[test]
    fn headers_give_signed_ids_and_stripped_objects_whatever_the_line_ends() {
        let text =
            format!("\u{feff}{HEADER}--- !u!4 &-8679921383154817045 stripped\nA:\n  x: 1\n--- !u!1 &2\nB:\n  x: 2\n");
        for text in [text.replace('\n', "\r\n"), text] {
            let objects = parse_objects(text.as_bytes()).unwrap();
            let found: Vec<_> = objects.iter().map(|o| (o.id, &*o.class, o.stripped, o.body.get("x").text())).collect();
            assert_eq!(found, [(-8679921383154817045, "A", true, "1"), (2, "B", false, "2")]);
        }
    }

    #[test]
    fn text_that_looks_numeric_stays_text() {
        let body = body(
            "  streams: 00010304\n  mesh: {fileID: 10210, guid: 0000000000000000e000000000000000,\n    type: 0}\n",
        );
        assert_eq!(body.get("streams").text(), "00010304");
        assert!(body.get("mesh").reference().unwrap().guid.unwrap().is_built_in());
    }

    #[test]
    fn text_survives_unitys_quoting() {
        let body = body("  a: 'one\n\n    two\n\n'\n  b: \"\\u706B \\uD83D\\uDD25\\xE9 \\uD55C\"\n  c: \n  d: 1\n");
        assert_eq!(body.get("a").text(), "one\ntwo\n");
        assert_eq!(body.get("b").text(), "火 🔥é 한");
        assert_eq!(body.get("c").text(), "");
    }

    #[test]
    fn damage_is_reported_with_its_line() {
        let first = "--- !u!1 &1\nA:\n  x: 1\n--- !u!1 &2\nB:\n";
        for (rest, message) in [("<<<<<<< HEAD\n", "line 8: a merge conflict"), ("  x: ]\n", "line 8: ")] {
            let error = parse_objects(format!("{HEADER}{first}{rest}").as_bytes()).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
