//! `Text` and TextMesh Pro: read as a label, set in its fonts, fitted to its box and coloured.

mod label;
mod look;
mod rich;
mod setting;
mod tags;

use emberlay::particles::Color;
use emberlay_scene::desc::{NodeDesc, TextDesc};
use glam::Vec2;

use self::{
    label::{Label, Overflow},
    setting::Setting,
    tags::Dialect,
};
use super::{Screen, graphic};
use crate::source::{Field, GameObject};

/// The largest text that a scene allows, in pixels.
const MAX_SIZE: f32 = 2000.0;
/// A text that sticks out of its box by no more than this fits, in pixels.
const FIT_TOLERANCE: f32 = 0.5;
const ELLIPSIS: &str = "…";

impl Screen<'_> {
    fn setting(&self, kind: &str, fields: &Field) -> Setting {
        let read = if kind == "Text" { Label::of_text } else { Label::of_text_mesh_pro };
        Setting::new(read(fields, self.assets), fields, self.assets)
    }

    pub(super) fn add_text(&self, object: &GameObject, color: Color, node: &mut NodeDesc) {
        let Some((kind, fields)) = graphic(object) else { return };
        let setting = self.setting(kind, fields);
        let room = self.size(object.id);
        let mut text = self.fitted(&setting, room);
        if setting.label.overflow != Overflow::Show && self.truncate(&mut text, &setting, room) {
            object.transform.approximated("what does not fit of its text is left out of the scene");
        }
        match setting.label.dialect {
            Dialect::Legacy => self.color_text(object, color, &mut text),
            Dialect::TextMeshPro => self.color_text_mesh_pro(object, fields, &setting, color, &mut text),
        }
        node.text = Some(text.into());
    }

    fn needed(&self, text: &TextDesc, width: Option<f32>) -> Vec2 {
        self.assets.measure_text(text, width).unwrap_or_default()
    }

    /// The text at its own size, or at the largest of its range that fits. Then it also shrinks for a longer string.
    fn fitted(&self, setting: &Setting, room: Vec2) -> TextDesc {
        let Some((least, most)) = setting.label.fitted else { return setting.at_size(setting.label.size) };
        let fits = |size| self.needed(&setting.at_size(size), Some(room.x)).cmple(room + FIT_TOLERANCE).all();
        let step = if setting.label.dialect == Dialect::Legacy { 1.0 } else { 0.25 };
        let most = most.clamp(1.0, MAX_SIZE);
        let mut size = least.clamp(1.0, most);
        let mut too_large = most;
        if fits(most) {
            size = most;
        }
        while too_large - size > step {
            let middle = size + ((too_large - size) / step / 2.0).floor().max(1.0) * step;
            *if fits(middle) { &mut size } else { &mut too_large } = middle;
        }
        setting.at_size(size).shrink(fits(size))
    }

    /// Drops what lies outside the box, and says whether there was anything. The first line always stays. A font that
    /// stands in has other measures than Unity's, so then a line that sticks out stays too.
    fn truncate(&self, text: &mut TextDesc, setting: &Setting, room: Vec2) -> bool {
        let whole = text.shown().into_owned();
        let first_letter = whole.chars().next().map_or(0, char::len_utf8);
        let first_line = self.needed(&beginning(text, first_letter, ""), None).y;
        let height = if setting.has_own_font { room.y.max(first_line) } else { room.y.max(0.0) + first_line };
        let cuts_lines = setting.has_own_font && setting.label.dialect == Dialect::TextMeshPro && !text.wrap;
        let most = Vec2::new(if cuts_lines { room.x } else { f32::INFINITY }, height) + FIT_TOLERANCE;
        let fits = |text: &TextDesc| self.needed(text, Some(room.x)).cmple(most).all();
        if whole.is_empty() || fits(text) {
            return false;
        }
        let ending = if setting.label.overflow == Overflow::Ellipsis { ELLIPSIS } else { "" };
        let cut = |end: usize| beginning(text, whole[..end].trim_end().len(), ending);
        let ends: Vec<_> = whole.char_indices().map(|(end, _)| end).collect();
        let mut kept = ends[ends.partition_point(|&end| fits(&cut(end))).saturating_sub(1)];
        // Unity breaks lines first, so no beginning of a word is left on the last one.
        if text.wrap && ending.is_empty() && whole[kept..].starts_with(|next: char| next.is_ascii_graphic()) {
            let word = whole[..kept].trim_end_matches(|letter: char| letter.is_ascii_graphic()).len();
            kept = if word > 0 { word } else { kept };
        }
        *text = cut(kept);
        whole[kept..].contains(|letter: char| !letter.is_whitespace())
    }

    /// Its width on one line, or its height at the width that it has.
    pub(super) fn natural_text_length(&self, object: &GameObject, axis: usize) -> f32 {
        let Some((kind, fields)) = graphic(object) else { return 0.0 };
        let setting = self.setting(kind, fields);
        // TextMesh Pro asks for the room that its greatest size needs.
        let greatest = setting.label.fitted.filter(|_| setting.label.dialect == Dialect::TextMeshPro);
        let text = setting.at_size(greatest.map_or(setting.label.size, |(_, most)| most));
        self.needed(&text, (axis == 1).then(|| self.size(object.id).x))[axis].ceil()
    }
}

/// The first `length` bytes of a text, and then `ending` in the style of the last of them.
fn beginning(text: &TextDesc, length: usize, ending: &str) -> TextDesc {
    let mut text = text.clone();
    let mut left = length;
    for part in [&mut text.content].into_iter().chain(text.spans.iter_mut().map(|span| &mut span.content)) {
        part.truncate(left.min(part.len()));
        left -= part.len();
    }
    text.spans.retain(|span| !span.content.is_empty());
    text.spans.last_mut().map_or(&mut text.content, |span| &mut span.content).push_str(ending);
    text
}

/// To a thousandth, which keeps a file's numbers short.
fn rounded(number: f32) -> f32 {
    (number * 1e3).round() / 1e3 + 0.0
}
