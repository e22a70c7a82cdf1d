//! A label in its fonts, as a scene's text of any size.

use std::rc::Rc;

use emberlay::particles::AssetPath;
use emberlay_scene::desc::{Sides, SpanDesc, TextDesc};

use super::{
    MAX_SIZE,
    label::Label,
    rich::{Run, Style},
    rounded,
};
use crate::{
    assets::{Assets, LineMetrics, Typeface},
    source::Field,
};

/// What a scene adds between letters that it thickens, in font sizes.
const SCENE_BOLD_SPACING: f32 = 0.028;
/// Lines that differ from Unity's by less than this, in font sizes, are left as they are, to keep the file short.
const LINE_TOLERANCE: f32 = 0.02;

pub(super) struct Setting {
    pub label: Label,
    /// Whether the text is set in its own font, and so has Unity's measures.
    pub has_own_font: bool,
    face: Face,
    /// One for each run.
    run_faces: Vec<Face>,
    scene_line: LineMetrics,
}

struct Face {
    typeface: Typeface,
    /// Empty in a run that has the text's font.
    files: Vec<AssetPath>,
}

impl Setting {
    pub fn new(label: Label, fields: &Field, assets: &Assets) -> Self {
        let typeface_of = |style: &Style| {
            let named = style.font.as_ref().and_then(|name| assets.font_asset_named(name, fields));
            assets.typeface(named.as_ref().or(label.font.as_ref()), style.font_style, fields)
        };
        let typeface = typeface_of(&label.style);
        let face_of = |run: &Run| {
            let own = typeface_of(&run.style);
            let is_same = own.font.as_ref().map(Rc::as_ptr) == typeface.font.as_ref().map(Rc::as_ptr);
            let files = if is_same { Vec::new() } else { assets.font_files(own.font.as_ref(), &run.text, fields) };
            Face { typeface: own, files }
        };
        let run_faces = label.rich.runs.iter().map(face_of).collect();
        let letters: String = label.rich.runs.iter().map(|run| &*run.text).collect();
        let files = assets.font_files(typeface.font.as_ref(), &letters, fields);
        let (scene_line, has_own_font) = assets.scene_line(typeface.font.as_deref(), fields);
        let mut setting = Self { label, has_own_font, face: Face { typeface, files }, run_faces, scene_line };
        setting.drop_damaged_fonts(fields, assets);
        setting
    }

    /// A font's tables are read only for the letters that a text has, so damage may show no sooner than this.
    fn drop_damaged_fonts(&mut self, fields: &Field, assets: &Assets) {
        let has_files = self.run_faces.iter().chain([&self.face]).any(|face| !face.files.is_empty());
        if has_files && assets.measure_text(&self.at_size(self.label.size), None).is_none() {
            fields.missing("its font is damaged; the built-in font stands in");
            self.run_faces.iter_mut().chain([&mut self.face]).for_each(|face| face.files.clear());
            (self.scene_line, self.has_own_font) = assets.scene_line(None, fields);
        }
    }

    /// The size that a scene gives to letters of this size in Unity.
    pub fn scene_size(&self, size: f32) -> f32 {
        let settings = self.label.font.as_ref().and_then(|font| font.settings.as_ref());
        rounded(size * settings.map_or(1.0, |settings| settings.scale)).clamp(1.0, MAX_SIZE)
    }

    /// The text at a font size, with all that takes room but with no colour of its own.
    pub fn at_size(&self, size: f32) -> TextDesc {
        let Self { label, face, .. } = self;
        let mut text = TextDesc::default();
        text.size = self.scene_size(size);
        text.fonts.clone_from(&face.files);
        text.bold = face.typeface.thickened;
        text.italic = face.typeface.slanted;
        text.underline = label.style.underline;
        text.strikethrough = label.style.strikethrough;
        text.align = label.align;
        text.vertical_align = label.vertical_align;
        text.wrap = label.wrap;
        text.letter_spacing = self.letter_spacing(&label.style, face, size);
        self.space_lines(&mut text);
        for (index, (run, face)) in label.rich.runs.iter().zip(&self.run_faces).enumerate() {
            if index == 0 && run.style == label.style {
                text.content.clone_from(&run.text);
            } else {
                text.spans.push(self.span(run, face, &text, size));
            }
        }
        text
    }

    fn span(&self, run: &Run, face: &Face, text: &TextDesc, size: f32) -> SpanDesc {
        fn if_other<T: PartialEq>(own: T, of_text: T) -> Option<T> {
            (own != of_text).then_some(own)
        }
        let style = &run.style;
        let mut span = SpanDesc::default();
        span.content.clone_from(&run.text);
        span.size = if_other(self.scene_size(style.size.at(size)), text.size);
        span.color = style.color;
        span.opacity = rounded(style.opacity);
        span.highlight = style.highlight;
        span.fonts.clone_from(&face.files);
        span.bold = if_other(face.typeface.thickened, text.bold);
        span.italic = if_other(face.typeface.slanted, text.italic);
        span.underline = if_other(style.underline, text.underline);
        span.strikethrough = if_other(style.strikethrough, text.strikethrough);
        span.letter_spacing = if_other(self.letter_spacing(style, face, size), text.letter_spacing);
        span.rise = rounded(style.rise.at(size)).clamp(-MAX_SIZE, MAX_SIZE);
        span
    }

    fn letter_spacing(&self, style: &Style, face: &Face, size: f32) -> f32 {
        let of_font = face.typeface.font.as_ref().and_then(|font| font.settings.as_ref()).map_or(0.0, |settings| {
            settings.spacing + if face.typeface.thickened { settings.bold_spacing - SCENE_BOLD_SPACING } else { 0.0 }
        });
        rounded((self.label.letter_spacing + of_font) * size + style.spacing.at(size)).clamp(-MAX_SIZE, MAX_SIZE)
    }

    /// A scene puts half of what it adds to a line above the line and half below, and Unity only between lines. The
    /// margin takes the difference, and that between a font asset's measures and its file's.
    fn space_lines(&self, text: &mut TextDesc) {
        let Self { label, scene_line: own, .. } = self;
        let wanted = label.font.as_ref().and_then(|font| font.settings.as_ref()?.line).unwrap_or(*own);
        let if_seen = |difference: f32| if difference.abs() < LINE_TOLERANCE { 0.0 } else { difference };
        let added = if_seen(wanted.height * label.line_scale + label.line_spacing - own.height).max(-own.height);
        text.line_height = rounded(1.0 + added / own.height).clamp(0.0, 100.0);
        let Sides { left, top, right, bottom } = label.margin;
        let top = top + if_seen(wanted.ascent - own.ascent - added / 2.0) * text.size;
        let bottom = bottom + if_seen(wanted.descent - own.descent - added / 2.0) * text.size;
        let [left, top, right, bottom] = [left, top, right, bottom].map(|side| rounded(side).clamp(-1e6, 1e6));
        text.margin = Sides::new(left, top, right, bottom);
    }
}
