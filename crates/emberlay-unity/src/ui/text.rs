//! `Text` and TextMesh Pro, as plain text in the scene's font.

use emberlay::particles::Color;
use emberlay_scene::desc::{Align, NodeDesc, Shadow, Stroke, TextDesc};
use glam::{Vec2, Vec4};

use super::{Screen, default_with, graphic, shadows::GraphicCopy};
use crate::source::{Field, GameObject};

const ALIGNS: [Align; 3] = [Align::Start, Align::Center, Align::End];
/// The largest text that a scene allows, in pixels.
const MAX_SIZE: f32 = 2000.0;

// The bits of a font style. Only TextMesh Pro has the last three.
const BOLD: i64 = 1;
const ITALIC: i64 = 2;
const LOWER_CASE: i64 = 8;
const UPPER_CASE: i64 = 16;
const SMALL_CAPS: i64 = 32;
/// TextMesh Pro's wrapping modes Normal and Preserve Whitespace.
const WRAPPING_MODES: [i64; 2] = [1, 2];
/// TextMesh Pro's overflow modes Ellipsis and Truncate.
const TRUNCATING_MODES: [i64; 2] = [1, 3];

/// The tags of rich text. Anything else in angle brackets is shown as it is.
const TAGS: [&str; 33] = [
    "a",
    "align",
    "allcaps",
    "alpha",
    "b",
    "color",
    "cspace",
    "font",
    "gradient",
    "i",
    "indent",
    "line-height",
    "link",
    "lowercase",
    "margin",
    "mark",
    "material",
    "mspace",
    "nobr",
    "pos",
    "quad",
    "rotate",
    "s",
    "size",
    "smallcaps",
    "space",
    "sprite",
    "style",
    "sub",
    "sup",
    "u",
    "uppercase",
    "voffset",
];

/// A text, and the sizes that it may take to fit its box.
struct Label {
    text: TextDesc,
    fitted: Option<(f32, f32)>,
    /// Whether lines that do not fit are left out.
    truncates: bool,
}

impl Screen<'_> {
    pub(super) fn add_text(&self, object: &GameObject, color: Color, node: &mut NodeDesc) {
        let Some(Label { mut text, fitted, truncates }) = label(object) else { return };
        let margin = graphic(object).map_or(Vec4::ZERO, |(_, fields)| fields.vec4("m_margin", Vec4::ZERO));
        let before = Vec2::new(margin.x, margin.y);
        let after = Vec2::new(margin.z, margin.w);
        if margin != Vec4::ZERO {
            node.pos = (before - after) / 2.0;
            node.size = (-before - after).into();
        }
        let room = self.size(object.id) - before - after;
        if let Some((mut fits, mut too_large)) = fitted.map(|(min, max)| (min, max + 1.0)) {
            while too_large - fits >= 2.0 {
                text.size = ((fits + too_large) / 2.0).floor();
                let needed = self.measurer.borrow_mut().measure(&text, Some(room.x));
                *if needed.cmple(room + 0.5).all() { &mut fits } else { &mut too_large } = text.size;
            }
            text.size = fits;
        }
        if truncates && self.truncate(&mut text, room) {
            object.transform.approximated("the lines of its text that do not fit are left out");
        }
        let cast = |kind| {
            let mut effects =
                object.components.iter().filter(|it| it.kind == kind && it.fields.flag("m_Enabled", true));
            let copy = GraphicCopy { offset: Vec2::ZERO, color }.cast(&effects.next()?.fields);
            effects.for_each(|further| further.fields.dropped("text has one outline and one shadow"));
            Some((copy.offset, self.tinted(object, copy.color)))
        };
        text.outline = cast("Outline").map(|(offset, color)| {
            default_with(|line: &mut Stroke| {
                line.width = offset.abs().max_element();
                line.color = color;
            })
        });
        text.shadow =
            cast("Shadow").map(|cast| default_with(|shadow: &mut Shadow| (shadow.offset, shadow.color) = cast));
        text.color = self.tinted(object, color);
        node.text = Some(text.into());
    }

    /// Drops the lines that lie below the box, and says whether there were any. Our font has other measures than
    /// Unity's, so the first line stays, and so does one that sticks out.
    fn truncate(&self, text: &mut TextDesc, room: Vec2) -> bool {
        let whole = std::mem::take(&mut text.content);
        let mut height = |content: &str| {
            text.content = content.into();
            self.measurer.borrow_mut().measure(text, Some(room.x)).y
        };
        let most = room.y.max(0.0) + height("x") + 0.01;
        let kept = if height(&whole) <= most {
            whole.len()
        } else {
            let ends: Vec<_> = whole.char_indices().map(|(end, _)| end).collect();
            ends[ends.partition_point(|&end| height(&whole[..end]) <= most).saturating_sub(1)]
        };
        text.content = whole[..kept].into();
        kept < whole.len()
    }

    /// Its width on one line, or its height at the width that it has.
    pub(super) fn natural_text_length(&self, object: &GameObject, axis: usize) -> f32 {
        let width = (axis == 1).then(|| self.size(object.id).x);
        label(object).map_or(0.0, |label| self.measurer.borrow_mut().measure(&label.text, width)[axis].ceil())
    }
}

fn label(object: &GameObject) -> Option<Label> {
    let (kind, fields) = graphic(object)?;
    let mut label = if kind == "Text" { legacy_text(fields) } else { text_mesh_pro(fields) };
    label.text.size = label.text.size.clamp(1.0, MAX_SIZE);
    label.fitted = label.fitted.map(|(min, max)| (min.clamp(1.0, MAX_SIZE).floor(), max.clamp(1.0, MAX_SIZE)));
    Some(label)
}

fn legacy_text(fields: &Field) -> Label {
    let font = fields.get("m_FontData");
    let mut text = TextDesc::default();
    let style = font.integer("m_FontStyle", 0);
    let place = font.count("m_Alignment", 0).min(8) as usize;
    if font.reference("m_Font").and_then(|font| font.guid).is_some_and(|guid| !guid.is_built_in()) {
        font.get("m_Font").approximated("the scene's font stands in");
    }
    text.content = content(&fields.get("m_Text"), font.flag("m_RichText", true));
    text.size = font.number("m_FontSize", 14.0);
    text.bold = style & BOLD != 0;
    text.italic = style & ITALIC != 0;
    text.align = ALIGNS[place % 3];
    text.vertical_align = ALIGNS[place / 3];
    text.wrap = !font.flag("m_HorizontalOverflow", false);
    text.line_height = font.number("m_LineSpacing", 1.0).clamp(0.0, 100.0);
    Label {
        text,
        truncates: font.integer("m_VerticalOverflow", 1) == 0,
        fitted: font.flag("m_BestFit", false).then(|| (font.number("m_MinSize", 10.0), font.number("m_MaxSize", 40.0))),
    }
}

fn text_mesh_pro(fields: &Field) -> Label {
    let mut text = TextDesc::default();
    fields.get("m_fontAsset").approximated("it is plain text in the scene's font");
    // One bit for each choice. Older versions keep both sets in one field.
    let both = fields.integer("m_textAlignment", 0);
    let bit = |key, shift: u32| (fields.integer(key, both) >> shift).trailing_zeros() as usize;
    text.align = [Align::Start, Align::Center, Align::End, Align::Stretch, Align::Stretch, Align::Center]
        .get(bit("m_HorizontalAlignment", 0))
        .copied()
        .unwrap_or_default();
    text.vertical_align = match bit("m_VerticalAlignment", 8) {
        place @ 0..3 => ALIGNS[place],
        3..6 => Align::Center,
        _ => Align::Start,
    };
    let style = fields.integer("m_fontStyle", 0);
    let plain = content(&fields.get("m_text"), fields.flag("m_isRichText", true));
    text.content = if style & LOWER_CASE != 0 {
        plain.to_lowercase()
    } else if style & (UPPER_CASE | SMALL_CAPS) != 0 {
        plain.to_uppercase()
    } else {
        plain
    };
    text.size = fields.number("m_fontSize", 36.0);
    text.bold = style & BOLD != 0;
    text.italic = style & ITALIC != 0;
    text.wrap =
        WRAPPING_MODES.contains(&fields.integer("m_TextWrappingMode", fields.integer("m_enableWordWrapping", 1)));
    text.letter_spacing = (fields.number("m_characterSpacing", 0.0) * text.size / 100.0).clamp(-MAX_SIZE, MAX_SIZE);
    let fitted = fields
        .flag("m_enableAutoSizing", false)
        .then(|| (fields.number("m_fontSizeMin", 18.0), fields.number("m_fontSizeMax", 72.0)));
    Label { text, fitted, truncates: TRUNCATING_MODES.contains(&fields.integer("m_overflowMode", 0)) }
}

fn content(field: &Field, is_rich: bool) -> String {
    let saved = field.value.text();
    if !is_rich {
        return saved.into();
    }
    let mut pieces = saved.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = |tag: &str| tag.trim_start_matches('/').split(['=', ' ']).next().unwrap_or_default().to_lowercase();
        match piece.split_once('>').map(|(tag, rest)| (name(tag), rest)) {
            Some((name, rest)) if name == "br" => plain.extend(["\n", rest]),
            Some((name, rest)) if TAGS.contains(&&*name) || name.starts_with('#') => {
                field.approximated("its rich text is shown plain");
                plain.push_str(rest);
            }
            _ => plain.extend(["<", piece]),
        }
    }
    plain
}
