//! The shape of RON text: which value lies where. It accepts anything, since its first use is to place errors.

use std::{fmt::Write, iter::Peekable, ops::Range};

/// A word, number, string or punctuation mark.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn opens(self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }
}

/// The tokens of `text`, without its comments.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let start = text.len() - rest.len();
            let (token, after) = rest.split_at(token_length(rest)?);
            rest = after;
            if !token.starts_with("//") && !token.starts_with("/*") {
                return Some(Token { text: token, start });
            }
        }
    })
}

pub(super) fn token_length(text: &str) -> Option<usize> {
    let length = match text.as_bytes() {
        [] => return None,
        [b'/', b'/', ..] => text.find(['\n', '\r']),
        [b'/', b'*', ..] => block_comment_length(text.as_bytes()),
        [b'"' | b'\'', ..] => quoted_length(text.as_bytes()),
        [b'r', b'"' | b'#', ..] if text[1..].trim_start_matches('#').starts_with('"') => {
            let quote = text.find('"')?;
            text[quote + 1..].find(&format!("\"{}", &text[1..quote])).map(|length| length + 2 * quote + 1)
        }
        _ => text.find(|c: char| c.is_whitespace() || "()[]{},:\"/".contains(c)).map(|length| length.max(1)),
    };
    Some(length.unwrap_or(text.len()))
}

fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *text.get(at)? != text[0] {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

fn block_comment_length(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        (at, depth) = match text.get(at..at + 2)? {
            b"/*" => (at + 2, depth + 1),
            b"*/" => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    Some(at)
}

/// A value with the key that it stands under: `key: word(children)`, where each of the three may be absent.
#[derive(Clone, Debug, Default)]
pub(super) struct Item<'a> {
    pub key: Option<Token<'a>>,
    /// A plain value, or the name before a bracket.
    pub word: &'a str,
    /// The opening bracket, or nothing.
    pub bracket: &'a str,
    pub children: Vec<Item<'a>>,
    /// The value's place, without the key.
    pub span: Range<usize>,
}

impl<'a> Item<'a> {
    /// The outermost value of `text`. This recurses, so check the depth first.
    pub fn parse(text: &'a str) -> Self {
        let mut tokens = tokens(text).peekable();
        loop {
            let item = Self::next(&mut tokens);
            if item.word != "#!" {
                return item;
            }
        }
    }

    fn next(tokens: &mut Peekable<impl Iterator<Item = Token<'a>>>) -> Self {
        let is_word = |token: &Token| !token.opens() && !token.closes() && token.text != ",";
        let mut item = Self::default();
        let mut word = tokens.next_if(is_word);
        let mut end = 0;
        if let Some(colon) = tokens.next_if(|token| token.text == ":") {
            item.key = word;
            word = tokens.next_if(is_word);
            end = colon.start + 1;
        }
        let open = tokens.next_if(|token| token.opens());
        item.word = word.map_or("", |word| word.text);
        item.span = word.or(open).map_or(end..end, Token::span);
        if let Some(open) = open {
            item.bracket = open.text;
            item.span.end = open.span().end;
            while let Some(&token) = tokens.peek() {
                if token.closes() || token.text == "," {
                    tokens.next();
                    item.span.end = token.span().end;
                    if token.closes() {
                        break;
                    }
                } else {
                    let child = Self::next(tokens);
                    item.span.end = child.span.end;
                    item.children.push(child);
                }
            }
        }
        item
    }

    pub fn key(&self) -> Option<&'a str> {
        self.key.map(|key| key.text)
    }

    /// Its value, if it is a plain number.
    pub fn number(&self) -> Option<f64> {
        self.word.parse().ok().filter(|_| self.bracket.is_empty())
    }

    /// Its members, if it is a tuple or list of plain numbers.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        let numbers = self.children.iter().map(|child| child.number().filter(|_| child.key.is_none()));
        (!self.children.is_empty()).then(|| numbers.collect()).flatten()
    }

    /// Shows `visit` this value and all in it, each with the names of the fields that lead there.
    pub fn visit(&self, visit: &mut dyn FnMut(&[&str], &Self)) {
        self.visit_below(&mut Vec::new(), visit);
    }

    fn visit_below(&self, path: &mut Vec<&'a str>, visit: &mut dyn FnMut(&[&str], &Self)) {
        let depth = path.len();
        path.extend(self.key());
        visit(path, self);
        self.children.iter().for_each(|child| child.visit_below(path, visit));
        path.truncate(depth);
    }

    /// Whether it is a struct with at least one field.
    pub fn has_fields(&self) -> bool {
        self.bracket == "(" && self.children.first().is_some_and(|child| child.key.is_some())
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        match &self.children[..] {
            // `Some((..))` and `Cone((..))` add nothing to a path.
            [inner] if self.bracket == "(" && inner.key.is_none() => inner.field(name),
            children => children.iter().find(|child| child.key().is_some_and(|key| key.trim_matches('"') == name)),
        }
    }

    fn element(&self, index: usize) -> Option<&Self> {
        match &self.children[..] {
            [inner] if self.bracket == "(" && inner.bracket == "[" => inner.element(index),
            children => children.get(index),
        }
    }

    /// The value at a path such as `emitters[0].lifetime`, or the nearest around it that is written out.
    pub fn find(&self, path: &str) -> &Self {
        let mut item = self;
        for step in path.split(['.', '[', ']']).filter(|step| !step.is_empty()) {
            match step.parse().map_or_else(|_| item.field(step.trim_matches('"')), |index| item.element(index)) {
                Some(child) => item = child,
                // A list is the short form of the struct with this field.
                None if item.bracket == "[" && step.parse::<usize>().is_err() => {}
                None => break,
            }
        }
        item
    }

    /// The innermost value around a byte, and its path.
    pub fn around(&self, offset: usize) -> (&Self, String) {
        let holds = |item: &Self| (item.key.map_or(item.span.start, |key| key.start)..item.span.end).contains(&offset);
        let (mut item, mut path) = (self, String::new());
        while let Some(index) = item.children.iter().position(holds) {
            let _ = match item.children[index].key() {
                Some(key) if path.is_empty() => write!(path, "{key}"),
                Some(key) => write!(path, ".{key}"),
                None if item.bracket == "[" => write!(path, "[{index}]"),
                // A tuple's members have no names, and are judged together.
                None if item.children[index].bracket.is_empty() => break,
                None => Ok(()),
            };
            item = &item.children[index];
        }
        (item, path)
    }
}
