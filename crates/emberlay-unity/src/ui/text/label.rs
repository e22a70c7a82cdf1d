//! What a `Text` or a TextMesh Pro component says, in the terms that both share.

use std::rc::Rc;

use emberlay_scene::desc::{Align, Sides};
use glam::Vec4;

use super::{
    rich::{Case, Pen, RichText, Style, unescape},
    tags::Dialect,
};
use crate::{
    assets::{Assets, Font, FontStyle, REGULAR_WEIGHT},
    source::Field,
};

const ALIGNS: [Align; 3] = [Align::Start, Align::Center, Align::End];

// The bits of a font style. A `Text` has only the first two.
const BOLD: i64 = 1;
const ITALIC: i64 = 2;
const UNDERLINE: i64 = 4;
const CASES: [(i64, Case); 3] = [(8, Case::Lower), (16, Case::Upper), (32, Case::SmallCaps)];
const STRIKETHROUGH: i64 = 64;
/// TextMesh Pro's wrapping modes Normal and Preserve Whitespace.
const WRAPPING_MODES: [i64; 2] = [1, 2];
// TextMesh Pro's overflow modes.
const ELLIPSIS: i64 = 1;
const TRUNCATE: i64 = 3;
const PAGE: i64 = 5;
const LINKED: i64 = 6;

/// What becomes of the lines that do not fit the box.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overflow {
    Show,
    Truncate,
    Ellipsis,
}

pub(super) struct Label {
    pub dialect: Dialect,
    pub rich: RichText,
    /// The style outside any tag.
    pub style: Style,
    pub font: Option<Rc<Font>>,
    pub size: f32,
    /// The least and the greatest size that the text may take to fit its box.
    pub fitted: Option<(f32, f32)>,
    pub align: Align,
    pub vertical_align: Align,
    pub margin: Sides,
    pub wrap: bool,
    pub overflow: Overflow,
    /// Multiplies the distance between lines.
    pub line_scale: f32,
    /// Added between lines and between letters, in font sizes.
    pub line_spacing: f32,
    pub letter_spacing: f32,
}

impl Label {
    pub fn of_text(fields: &Field, assets: &Assets) -> Self {
        let font = fields.get("m_FontData");
        let pen = pen(font.integer("m_FontStyle", 0) & (BOLD | ITALIC), REGULAR_WEIGHT);
        let place = font.count("m_Alignment", 0).min(8) as usize;
        let dialect = Dialect::Legacy;
        let content = fields.get("m_Text");
        Self {
            dialect,
            rich: read(&content, content.value.text(), font.flag("m_RichText", true).then_some(dialect), &pen),
            style: pen.style,
            font: assets.font(&font.get("m_Font")),
            size: font.number("m_FontSize", 14.0),
            fitted: (font.flag("m_BestFit", false))
                .then(|| (font.number("m_MinSize", 10.0), font.number("m_MaxSize", 40.0))),
            align: ALIGNS[place % 3],
            vertical_align: ALIGNS[place / 3],
            margin: Sides::ZERO,
            wrap: !font.flag("m_HorizontalOverflow", false),
            overflow: if font.integer("m_VerticalOverflow", 1) == 0 { Overflow::Truncate } else { Overflow::Show },
            line_scale: font.number("m_LineSpacing", 1.0),
            line_spacing: 0.0,
            letter_spacing: 0.0,
        }
    }

    pub fn of_text_mesh_pro(fields: &Field, assets: &Assets) -> Self {
        let pen = pen(fields.integer("m_fontStyle", 0), fields.count("m_fontWeight", REGULAR_WEIGHT));
        let dialect = Dialect::TextMeshPro;
        let content = fields.get("m_text");
        let saved = content.value.text();
        let text = if fields.flag("m_parseCtrlCharacters", true) { unescape(saved) } else { saved.into() };
        let rich = read(&content, &text, fields.flag("m_isRichText", true).then_some(dialect), &pen);
        let [align, vertical_align] = alignment(fields);
        let [left, top, right, bottom] = fields.vec4("m_margin", Vec4::ZERO).into();
        let wrapping = fields.integer("m_TextWrappingMode", fields.integer("m_enableWordWrapping", 1));
        fields.dropped_if_set("m_wordSpacing", "words have the font's own spacing");
        fields.dropped_if_set("m_paragraphSpacing", "paragraphs are as far apart as lines");
        fields.dropped_if_set("m_isRightToLeft", "letters run as their script does");
        Self {
            dialect,
            align: rich.align.unwrap_or(align),
            vertical_align,
            rich,
            style: pen.style,
            font: match fields.reference("m_fontAsset") {
                Some(_) => assets.font(&fields.get("m_fontAsset")),
                None => assets.default_font_asset(fields),
            },
            size: fields.number("m_fontSize", 36.0),
            fitted: (fields.flag("m_enableAutoSizing", false))
                .then(|| (fields.number("m_fontSizeMin", 18.0), fields.number("m_fontSizeMax", 72.0))),
            margin: Sides::new(left, top, right, bottom),
            wrap: WRAPPING_MODES.contains(&wrapping),
            overflow: match fields.integer("m_overflowMode", 0) {
                ELLIPSIS => Overflow::Ellipsis,
                TRUNCATE | PAGE | LINKED => Overflow::Truncate,
                _ => Overflow::Show,
            },
            line_scale: 1.0,
            line_spacing: fields.number("m_lineSpacing", 0.0) / 100.0,
            letter_spacing: fields.number("m_characterSpacing", 0.0) / 100.0,
        }
    }
}

fn pen(bits: i64, weight: u32) -> Pen {
    let has = |bit| bits & bit != 0;
    let plain = Style::new(FontStyle { bold: has(BOLD), italic: has(ITALIC), weight });
    Pen {
        style: Style { underline: has(UNDERLINE), strikethrough: has(STRIKETHROUGH), ..plain },
        case: CASES.into_iter().find(|&(bit, _)| has(bit)).map(|(_, case)| case),
        breaks: true,
    }
}

/// With no dialect, the text has no tags.
fn read(place: &Field, text: &str, dialect: Option<Dialect>, pen: &Pen) -> RichText {
    let rich = dialect.map_or_else(|| RichText::plain(text, pen), |dialect| RichText::parse(text, dialect, pen));
    rich.dropped.iter().for_each(|tag| place.dropped(format!("the rich-text tag {tag:?} is left out")));
    rich
}

/// Across and down. There is one bit for each choice, and older versions keep both sets in one field.
fn alignment(fields: &Field) -> [Align; 2] {
    const ACROSS: [Align; 6] = [Align::Start, Align::Center, Align::End, Align::Stretch, Align::Stretch, Align::Center];
    const DOWN: [Align; 6] = [Align::Start, Align::Center, Align::End, Align::Center, Align::Center, Align::Center];
    let both = fields.integer("m_textAlignment", 0);
    [("m_HorizontalAlignment", 0, ACROSS), ("m_VerticalAlignment", 8, DOWN)].map(|(key, shift, choices)| {
        let bit = (fields.integer(key, both) >> shift).trailing_zeros() as usize;
        choices.get(bit).copied().unwrap_or_default()
    })
}
