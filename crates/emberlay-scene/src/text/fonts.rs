//! Fonts, and the shaping of text with them.

use std::{borrow::Cow, sync::Arc};

use emberlay::AssetPath;
use parley::{
    FontContext, FontFamily, FontFamilyName, FontStyle, FontWeight, GenericFamily, GlyphRun, Layout, LayoutContext,
    Line, LineHeight, PositionedLayoutItem, StyleProperty,
    fontique::{Blob, Collection, CollectionOptions, FamilyId, FontInfoOverride},
};
use rustc_hash::FxHashMap;

use super::{PartIndex, glyphs::EMBOLDENING};
use crate::{
    content::FontRole,
    desc::{SpanDesc, TextDesc},
};

/// The scene's own fonts, then the built-in ones, then those of nested scenes, then the system's.
///
/// The system's are looked at only when a text needs them: that takes time, and they differ between machines.
pub(crate) struct Fonts {
    context: FontContext,
    scratch: LayoutContext<PartIndex>,
    families: Vec<FamilyId>,
    /// How many of `families` are the scene's own.
    own: usize,
    /// For each file that a text lists, a family that holds nothing else.
    listed: FxHashMap<AssetPath, String>,
    has_system_fonts: bool,
}

impl Fonts {
    pub fn new() -> Self {
        let collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        let context = FontContext { collection, source_cache: Default::default() };
        let mut fonts = Self {
            context,
            scratch: LayoutContext::new(),
            families: Vec::new(),
            own: 0,
            listed: FxHashMap::default(),
            has_system_fonts: false,
        };
        for bytes in [epaint_default_fonts::UBUNTU_LIGHT, epaint_default_fonts::NOTO_EMOJI_REGULAR] {
            fonts.add_families(Blob::new(Arc::new(bytes)), FontRole::Named);
        }
        fonts
    }

    /// Adds the fonts of a file after the others of their role, and gives the name of the first family if it held any.
    pub fn add(
        &mut self,
        path: &AssetPath,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
        role: FontRole,
    ) -> Option<String> {
        let file = Blob::new(Arc::new(bytes));
        match role {
            FontRole::Default | FontRole::Named => self.add_families(file, role),
            FontRole::Listed => self.listed.get(path).cloned().or_else(|| self.add_listed(path, file)),
        }
    }

    fn add_listed(&mut self, path: &AssetPath, file: Blob<u8>) -> Option<String> {
        // No real family has such a name.
        let family = format!("\0{}", file.id());
        let renaming = FontInfoOverride { family_name: Some(&family), ..Default::default() };
        self.context.collection.register_fonts(file, Some(renaming)).first()?;
        self.listed.insert(path.clone(), family.clone());
        Some(family)
    }

    fn add_families(&mut self, file: Blob<u8>, role: FontRole) -> Option<String> {
        let added = self.context.collection.register_fonts(file, None);
        let families = added.iter().map(|(family, _)| *family);
        if role == FontRole::Default {
            self.families.splice(self.own..self.own, families);
            self.own += added.len();
        } else {
            self.families.extend(families);
        }
        self.context.collection.set_generic_families(GenericFamily::SansSerif, self.families.iter().copied());
        self.context.collection.family_name(added.first()?.0).map(str::to_owned)
    }

    pub fn has_family(&mut self, name: &str) -> bool {
        self.context.collection.family_id(name).is_some() || (self.add_system_fonts() && self.has_family(name))
    }

    /// The text in unbroken lines, and whether some font had each of its letters.
    pub fn shape(&mut self, text: &TextDesc) -> (Layout<PartIndex>, bool) {
        let mut layout = self.shape_parts(text, &[]);
        let complete = layout.lines().flat_map(glyph_runs).all(|run| run.glyphs().all(|glyph| glyph.id != 0));
        if !complete && self.add_system_fonts() {
            return self.shape(text);
        }
        // Thickened letters are wider than their font knows.
        let thickened = layout.lines().flat_map(glyph_runs).filter(|run| run.run().synthesis().embolden());
        let mut thickened: Vec<_> = thickened.map(|run| run.style().brush).collect();
        if !thickened.is_empty() {
            thickened.sort_unstable();
            layout = self.shape_parts(text, &thickened);
        }
        (layout, complete)
    }

    /// `thickened` is in order.
    fn shape_parts(&mut self, text: &TextDesc, thickened: &[PartIndex]) -> Layout<PartIndex> {
        let shown = text.shown();
        let mut builder = self.scratch.ranged_builder(&mut self.context, &shown, 1.0, false);
        builder.push_default(StyleProperty::LineHeight(LineHeight::MetricsRelative(text.line_height)));
        let plain = SpanDesc::default();
        let mut start = 0;
        for (index, shown) in text.shown_parts().enumerate() {
            let part = PartIndex(index as u32);
            let span = part.span(text).unwrap_or(&plain);
            let size = span.size.unwrap_or(text.size);
            let widening = if thickened.binary_search(&part).is_ok() { EMBOLDENING * size } else { 0.0 };
            let bold = span.bold.unwrap_or(text.bold);
            let italic = span.italic.unwrap_or(text.italic);
            for property in [
                StyleProperty::Brush(part),
                StyleProperty::FontFamily(families(&self.listed, text, span)),
                StyleProperty::FontSize(size),
                StyleProperty::FontWeight(if bold { FontWeight::BOLD } else { FontWeight::NORMAL }),
                StyleProperty::FontStyle(if italic { FontStyle::Italic } else { FontStyle::Normal }),
                StyleProperty::LetterSpacing(span.letter_spacing.unwrap_or(text.letter_spacing) + widening),
            ] {
                match index {
                    0 => builder.push_default(property),
                    _ => builder.push(property, start..start + shown.len()),
                }
            }
            start += shown.len();
        }
        let mut layout = builder.build(&shown);
        layout.break_all_lines(None);
        layout
    }

    /// Says whether there may now be more fonts than before.
    fn add_system_fonts(&mut self) -> bool {
        let adds = cfg!(feature = "system-fonts") && !std::mem::replace(&mut self.has_system_fonts, true);
        if adds {
            self.context.collection.load_system_fonts();
        }
        adds
    }
}

/// The families that a span's letters come from, in order.
fn families<'a>(listed: &'a FxHashMap<AssetPath, String>, text: &'a TextDesc, span: &'a SpanDesc) -> FontFamily<'a> {
    let of_files = |paths: &'a [AssetPath]| paths.iter().filter_map(|path| listed.get(path));
    let names = of_files(&span.fonts).chain(&span.font).chain(of_files(&text.fonts)).chain(&text.font);
    let named = names.map(|name| FontFamilyName::Named(Cow::Borrowed(name)));
    FontFamily::List(named.chain([FontFamilyName::Generic(GenericFamily::SansSerif)]).collect())
}

pub(super) fn glyph_runs(line: Line<'_, PartIndex>) -> impl Iterator<Item = GlyphRun<'_, PartIndex>> {
    line.items().filter_map(|item| match item {
        PositionedLayoutItem::GlyphRun(run) => Some(run),
        PositionedLayoutItem::InlineBox(_) => None,
    })
}

/// Whether the file's first font paints glyphs with version 1 of the `COLR` table, which the rasteriser cannot read.
pub(crate) fn has_gradient_glyphs(file: &[u8]) -> bool {
    let table = swash::FontRef::from_index(file, 0).and_then(|font| font.table(swash::tag_from_bytes(b"COLR")));
    table.is_some_and(|table| !table.starts_with(&[0, 0]))
}
