//! Rich text: a string with tags, as runs of one style each.

use emberlay::particles::Color;
use emberlay_scene::desc::Align;

use super::tags::{Change, Dialect, Tag, read_tag};
use crate::assets::FontStyle;

/// The most characters between a tag's brackets.
const MAX_TAG_CHARS: usize = 128;
/// How many open tags count. Older ones, which a text never closed, are forgotten.
const MAX_OPEN_TAGS: usize = 64;
/// The size of small capitals, and of subscripts and superscripts, as shares of the size around them.
const SMALL_CAPS_SCALE: f32 = 0.8;
const SCRIPT_SCALE: f32 = 0.5;
/// A scene has no tab stops.
const TAB: &str = "    ";
const NO_BREAK_SPACE: char = '\u{a0}';

/// A length that depends on the text's font size, which fitting the text may change.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Length {
    pub ems: f32,
    pub pixels: f32,
}

impl Length {
    pub const FONT_SIZE: Self = Self { ems: 1.0, pixels: 0.0 };

    pub fn at(self, font_size: f32) -> f32 {
        self.ems * font_size + self.pixels
    }

    fn times(self, factor: f32) -> Self {
        Self { ems: self.ems * factor, pixels: self.pixels * factor }
    }

    fn plus(self, other: Self) -> Self {
        Self { ems: self.ems + other.ems, pixels: self.pixels + other.pixels }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Case {
    Lower,
    Upper,
    SmallCaps,
}

#[derive(Clone, PartialEq)]
pub(super) struct Style {
    pub font_style: FontStyle,
    /// The name of another font asset.
    pub font: Option<String>,
    pub underline: bool,
    pub strikethrough: bool,
    pub size: Length,
    /// Opaque: a tag's alpha goes to `opacity`.
    pub color: Option<Color>,
    pub opacity: f32,
    pub highlight: Option<Color>,
    pub spacing: Length,
    pub rise: Length,
}

impl Style {
    pub fn new(font_style: FontStyle) -> Self {
        Self {
            font_style,
            font: None,
            underline: false,
            strikethrough: false,
            size: Length::FONT_SIZE,
            color: None,
            opacity: 1.0,
            highlight: None,
            spacing: Length::default(),
            rise: Length::default(),
        }
    }
}

pub(super) struct Run {
    pub text: String,
    pub style: Style,
}

#[derive(Default)]
pub(super) struct RichText {
    pub runs: Vec<Run>,
    /// The alignment of a text that starts with an `<align>` tag.
    pub align: Option<Align>,
    /// The names of the tags that were removed with no effect.
    pub dropped: Vec<String>,
}

/// The state that the open tags give to letters.
#[derive(Clone)]
pub(super) struct Pen {
    pub style: Style,
    pub case: Option<Case>,
    pub breaks: bool,
}

impl Pen {
    fn apply(&mut self, change: &Change) {
        let style = &mut self.style;
        match change {
            Change::Bold => style.font_style.bold = true,
            Change::Italic => style.font_style.italic = true,
            Change::Weight(weight) => style.font_style.weight = *weight,
            Change::Font(name) => style.font.clone_from(name),
            Change::Underline => style.underline = true,
            Change::Strikethrough => style.strikethrough = true,
            Change::Size(size) => style.size = *size,
            Change::Color(color) => {
                style.color = Some(color.with_alpha(1.0));
                style.opacity = color.a;
            }
            Change::Alpha(alpha) => style.opacity = *alpha,
            Change::Highlight(color) => style.highlight = Some(*color),
            Change::Spacing(spacing) => style.spacing = *spacing,
            Change::Rise(rise) => style.rise = *rise,
            Change::Script { rise } => {
                style.rise = style.rise.plus(style.size.times(*rise));
                style.size = style.size.times(SCRIPT_SCALE);
            }
            Change::Case(case) => self.case = Some(*case),
            Change::NoBreak => self.breaks = false,
            Change::Nothing => {}
        }
    }
}

impl RichText {
    pub fn plain(text: &str, pen: &Pen) -> Self {
        let mut plain = Self::default();
        plain.write(text, pen);
        plain
    }

    /// Reads the tags of a text. What only looks like a tag stays text.
    pub fn parse(text: &str, dialect: Dialect, base: &Pen) -> Self {
        let mut rich = Self::default();
        let mut open: Vec<(String, Change)> = Vec::new();
        let mut pen = base.clone();
        let mut is_nested = true;
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('<') {
            rich.write(before, &pen);
            let Some((tag, after)) = split_tag(after, dialect) else {
                rich.write("<", &pen);
                rest = after;
                continue;
            };
            rest = after;
            match tag {
                Tag::Open(name, change) => {
                    open.drain(..open.len().saturating_sub(MAX_OPEN_TAGS - 1));
                    open.push((name, change));
                }
                Tag::Close(name) => is_nested &= close(&mut open, &name),
                Tag::Letter(letter) => rich.write(letter.encode_utf8(&mut [0; 4]), &Pen { breaks: true, ..pen }),
                Tag::NoParse => {
                    let (verbatim, after) = split_verbatim(rest);
                    rich.write(verbatim, &pen);
                    rest = after;
                }
                Tag::Align(align) if rich.runs.is_empty() => rich.align = Some(align),
                Tag::Align(_) => rich.dropped.push("align".into()),
                Tag::Unsupported { name, needs_closing } => {
                    open.extend(needs_closing.then(|| (name.clone(), Change::Nothing)));
                    rich.dropped.push(name);
                }
            }
            pen = base.clone();
            open.iter().for_each(|(_, change)| pen.apply(change));
        }
        rich.write(rest, &pen);
        // One slip makes a `Text` show all its tags.
        let is_valid = dialect == Dialect::TextMeshPro || (is_nested && open.is_empty());
        if is_valid { rich } else { Self::plain(text, base) }
    }

    fn write(&mut self, text: &str, pen: &Pen) {
        let small = Style { size: pen.style.size.times(SMALL_CAPS_SCALE), ..pen.style.clone() };
        // Fonts show control characters as boxes.
        let text = text.replace('\t', TAB).replace('\u{b}', "\n");
        for letter in text.chars().filter(|&letter| letter == '\n' || !letter.is_control()) {
            let style = if pen.case == Some(Case::SmallCaps) && letter.is_lowercase() { &small } else { &pen.style };
            let mut run = (self.runs.pop_if(|run| run.style == *style))
                .unwrap_or_else(|| Run { text: String::new(), style: style.clone() });
            match pen.case {
                _ if letter == ' ' && !pen.breaks => run.text.push(NO_BREAK_SPACE),
                Some(Case::Lower) => run.text.extend(letter.to_lowercase()),
                Some(Case::Upper | Case::SmallCaps) => run.text.extend(letter.to_uppercase()),
                None => run.text.push(letter),
            }
            self.runs.push(run);
        }
    }
}

/// The tag that a text after a `<` starts with, and what follows the tag.
fn split_tag(text: &str, dialect: Dialect) -> Option<(Tag, &str)> {
    let (end, _) = text.char_indices().take(MAX_TAG_CHARS + 1).find(|(_, letter)| matches!(letter, '<' | '>'))?;
    let after = text[end..].strip_prefix('>')?;
    Some((read_tag(&text[..end], dialect)?, after))
}

/// What lies before and after the tag that ends a `<noparse>`.
fn split_verbatim(text: &str) -> (&str, &str) {
    const END: &str = "</noparse>";
    let is_end = |&start: &usize| text.get(start..start + END.len()).is_some_and(|tag| tag.eq_ignore_ascii_case(END));
    let end = text.match_indices('<').map(|(start, _)| start).find(is_end);
    end.map_or((text, ""), |end| (&text[..end], &text[end + END.len()..]))
}

/// Ends the last open tag of this name, and says whether that was the innermost.
fn close(open: &mut Vec<(String, Change)>, name: &str) -> bool {
    let Some(index) = open.iter().rposition(|(own, _)| own == name) else { return false };
    let was_innermost = index + 1 == open.len();
    open.remove(index);
    // An `<alpha>` changes the colour that is in use, and ends with it.
    if name == "color" {
        open.retain(|(_, change)| !matches!(change, Change::Alpha(_)));
    }
    was_innermost
}

/// Replaces the escapes that TextMesh Pro reads in a text: `\n`, `\t`, `\r`, `\v`, `\uXXXX` and `\UXXXXXXXX`.
pub(super) fn unescape(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        let code = |digits: usize| {
            let hex = after.get(1..=digits).filter(|hex| hex.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
            Some((char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, 1 + digits))
        };
        let escaped = match after.bytes().next() {
            Some(b'n' | b'v') => Some(('\n', 1)),
            Some(b't') => Some(('\t', 1)),
            Some(b'r') => Some(('\r', 1)),
            Some(b'\\') => Some(('\\', 1)),
            Some(b'u') => code(4),
            Some(b'U') => code(8),
            _ => None,
        };
        let (letter, length) = escaped.unwrap_or(('\\', 0));
        plain.push_str(before);
        plain.push(letter);
        rest = &after[length..];
    }
    plain + rest
}
