//! What one tag of rich text means.

use emberlay::particles::Color;
use emberlay_scene::desc::Align;

use super::rich::{Case, Length};

/// All the tags that a `Text` knows.
const LEGACY_TAGS: [&str; 6] = ["b", "color", "i", "material", "quad", "size"];
/// The tags of TextMesh Pro that a scene's text has nothing for.
const UNSUPPORTED_TAGS: [&str; 18] = [
    "action",
    "gradient",
    "indent",
    "line-height",
    "line-indent",
    "margin",
    "margin-left",
    "margin-right",
    "material",
    "mspace",
    "page",
    "pos",
    "rotate",
    "scale",
    "space",
    "sprite",
    "style",
    "width",
];
/// The other tags of TextMesh Pro that have an end tag.
const SCOPED_TAGS: [&str; 24] = [
    "a",
    "align",
    "allcaps",
    "alpha",
    "b",
    "color",
    "cspace",
    "font",
    "font-weight",
    "i",
    "link",
    "lowercase",
    "mark",
    "nobr",
    "noparse",
    "s",
    "size",
    "smallcaps",
    "strikethrough",
    "sub",
    "sup",
    "u",
    "uppercase",
    "voffset",
];
const LEGACY_COLORS: [(&str, u32); 22] = [
    ("aqua", 0x00ffff),
    ("black", 0x000000),
    ("blue", 0x0000ff),
    ("brown", 0xa52a2a),
    ("cyan", 0x00ffff),
    ("darkblue", 0x0000a0),
    ("fuchsia", 0xff00ff),
    ("green", 0x008000),
    ("grey", 0x808080),
    ("lightblue", 0xadd8e6),
    ("lime", 0x00ff00),
    ("magenta", 0xff00ff),
    ("maroon", 0x800000),
    ("navy", 0x000080),
    ("olive", 0x808000),
    ("orange", 0xffa500),
    ("purple", 0x800080),
    ("red", 0xff0000),
    ("silver", 0xc0c0c0),
    ("teal", 0x008080),
    ("white", 0xffffff),
    ("yellow", 0xffff00),
];
/// The names that mean another colour in TextMesh Pro.
const TEXT_MESH_PRO_COLORS: [(&str, u32); 3] = [("green", 0x00ff00), ("orange", 0xff8000), ("purple", 0xa020f0)];
const DEFAULT_HIGHLIGHT: Color = Color::from_rgba8([255, 255, 0, 64]);
/// Where a superscript's and a subscript's baselines lie, in font sizes: half of a usual ascent and descent.
const SUPERSCRIPT_RISE: f32 = 0.45;
const SUBSCRIPT_RISE: f32 = -0.12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Legacy,
    TextMeshPro,
}

pub(super) enum Tag {
    /// The name that its end tag has, and what it does until then.
    Open(String, Change),
    Close(String),
    Letter(char),
    NoParse,
    Align(Align),
    Unsupported {
        name: String,
        needs_closing: bool,
    },
}

pub(super) enum Change {
    Bold,
    Italic,
    Weight(u32),
    /// `None` is the text's own.
    Font(Option<String>),
    Underline,
    Strikethrough,
    Size(Length),
    Color(Color),
    Alpha(f32),
    Highlight(Color),
    Spacing(Length),
    Rise(Length),
    /// A subscript or superscript, this many of the surrounding font sizes above the baseline.
    Script {
        rise: f32,
    },
    Case(Case),
    NoBreak,
    Nothing,
}

/// The tag that has this between its brackets, if it is one.
pub(super) fn read_tag(inside: &str, dialect: Dialect) -> Option<Tag> {
    if dialect == Dialect::TextMeshPro && inside.starts_with('#') {
        return Some(Tag::Open("color".into(), Change::Color(hex_color(inside)?)));
    }
    let (name, rest) = inside.split_at(inside.find(['=', ' ']).unwrap_or(inside.len()));
    let name = name.to_ascii_lowercase();
    if let Some(name) = name.strip_prefix('/') {
        let is_known = match dialect {
            Dialect::Legacy => LEGACY_TAGS.contains(&name),
            Dialect::TextMeshPro => SCOPED_TAGS.contains(&name) || UNSUPPORTED_TAGS.contains(&name),
        };
        return is_known.then(|| Tag::Close(name.into()));
    }
    match dialect {
        Dialect::Legacy => legacy_tag(name, rest),
        Dialect::TextMeshPro => text_mesh_pro_tag(name, value(rest)),
    }
}

/// The value after a tag's name, without its quotes or the attributes that follow it.
fn value(rest: &str) -> &str {
    let Some(value) = rest.strip_prefix('=') else { return "" };
    let (value, end) =
        value.strip_prefix(['"', '\'']).map_or((value, ' '), |inner| (inner, value.as_bytes()[0].into()));
    value.split(end).next().unwrap_or(value)
}

fn legacy_tag(name: String, rest: &str) -> Option<Tag> {
    let change = match &*name {
        "b" if rest.is_empty() => Change::Bold,
        "i" if rest.is_empty() => Change::Italic,
        "color" => Change::Color(color(value(rest), &[]).unwrap_or(Color::WHITE)),
        "size" => number(value(rest)).map_or(Change::Nothing, |pixels| Change::Size(Length { ems: 0.0, pixels })),
        "material" | "quad" => return Some(Tag::Unsupported { needs_closing: name == "material", name }),
        _ => return None,
    };
    Some(Tag::Open(name, change))
}

fn text_mesh_pro_tag(name: String, value: &str) -> Option<Tag> {
    let change = match &*name {
        "b" => Change::Bold,
        "i" => Change::Italic,
        "u" => Change::Underline,
        "s" | "strikethrough" => Change::Strikethrough,
        "font-weight" => Change::Weight(value.parse().ok()?),
        "font" => Change::Font(Some(value.to_owned()).filter(|name| !name.eq_ignore_ascii_case("default"))),
        "color" => Change::Color(color(value, &TEXT_MESH_PRO_COLORS)?),
        "alpha" => Change::Alpha(f32::from(u8::from_str_radix(value.strip_prefix('#')?, 16).ok()?) / 255.0),
        "mark" => Change::Highlight(hex_color(value).unwrap_or(DEFAULT_HIGHLIGHT)),
        "size" => Change::Size(size(value)?),
        "cspace" => Change::Spacing(length(value)?),
        "voffset" => Change::Rise(length(value)?),
        "sup" => Change::Script { rise: SUPERSCRIPT_RISE },
        "sub" => Change::Script { rise: SUBSCRIPT_RISE },
        "lowercase" => Change::Case(Case::Lower),
        "uppercase" | "allcaps" => Change::Case(Case::Upper),
        "smallcaps" => Change::Case(Case::SmallCaps),
        "nobr" => Change::NoBreak,
        "a" | "link" => Change::Nothing,
        "br" => return Some(Tag::Letter('\n')),
        "cr" => return Some(Tag::Letter('\r')),
        "nbsp" => return Some(Tag::Letter('\u{a0}')),
        "shy" => return Some(Tag::Letter('\u{ad}')),
        "zwsp" => return Some(Tag::Letter('\u{200b}')),
        "zwj" => return Some(Tag::Letter('\u{200d}')),
        "noparse" => return Some(Tag::NoParse),
        "align" => return align(value).map(Tag::Align),
        known if UNSUPPORTED_TAGS.contains(&known) => return Some(Tag::Unsupported { name, needs_closing: false }),
        _ => return None,
    };
    Some(Tag::Open(name, change))
}

fn align(value: &str) -> Option<Align> {
    match &*value.to_ascii_lowercase() {
        "left" => Some(Align::Start),
        "center" => Some(Align::Center),
        "right" => Some(Align::End),
        "justified" | "flush" => Some(Align::Stretch),
        _ => None,
    }
}

fn number(value: &str) -> Option<f32> {
    /// TextMesh Pro takes no larger number.
    const LARGEST: f32 = 32767.0;
    value.parse().ok().filter(|number: &f32| number.abs() <= LARGEST)
}

fn length(value: &str) -> Option<Length> {
    match (value.strip_suffix("em"), value.strip_suffix('%')) {
        (Some(ems), _) => Some(Length { ems: number(ems)?, pixels: 0.0 }),
        (_, Some(percent)) => Some(Length { ems: number(percent)? / 100.0, pixels: 0.0 }),
        _ => Some(Length { ems: 0.0, pixels: number(value.strip_suffix("px").unwrap_or(value))? }),
    }
}

/// Pixels with a sign are added to the text's size.
fn size(value: &str) -> Option<Length> {
    let length = length(value)?;
    Some(if value.starts_with(['+', '-']) && length.ems == 0.0 { Length { ems: 1.0, ..length } } else { length })
}

fn color(value: &str, own_names: &[(&str, u32)]) -> Option<Color> {
    let named = own_names.iter().chain(&LEGACY_COLORS).find(|(name, _)| name.eq_ignore_ascii_case(value));
    named.map(|&(_, rgb)| Color::hex(rgb)).or_else(|| hex_color(value))
}

fn hex_color(value: &str) -> Option<Color> {
    value.starts_with('#').then(|| value.parse().ok())?
}
