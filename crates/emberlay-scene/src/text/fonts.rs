//! Fonts, and the shaping of text with them.

use std::{borrow::Cow, sync::Arc};

use parley::{
    FontContext, FontFamily, FontFamilyName, FontStyle, FontWeight, GenericFamily, Layout, LayoutContext, LineHeight,
    PositionedLayoutItem, StyleProperty,
    fontique::{Blob, Collection, CollectionOptions, FamilyId},
};

use super::glyphs::EMBOLDENING;
use crate::{content::FontRole, desc::TextDesc};

/// The scene's own fonts, then the built-in ones, then those of nested scenes, then the system's.
///
/// The system's are looked at only when a text needs them: that takes time, and they differ between machines.
pub(crate) struct Fonts {
    context: FontContext,
    scratch: LayoutContext<()>,
    families: Vec<FamilyId>,
    /// How many of `families` are the scene's own.
    own: usize,
    has_system_fonts: bool,
}

impl Fonts {
    pub fn new() -> Self {
        let collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        let context = FontContext { collection, source_cache: Default::default() };
        let mut fonts =
            Self { context, scratch: LayoutContext::new(), families: Vec::new(), own: 0, has_system_fonts: false };
        for bytes in [epaint_default_fonts::UBUNTU_LIGHT, epaint_default_fonts::NOTO_EMOJI_REGULAR] {
            fonts.add(bytes, FontRole::Named);
        }
        fonts
    }

    /// Adds the fonts of a file after the others of their role, and gives the name of the first family if it held any.
    pub fn add(&mut self, bytes: impl AsRef<[u8]> + Send + Sync + 'static, role: FontRole) -> Option<String> {
        let added = self.context.collection.register_fonts(Blob::new(Arc::new(bytes)), None);
        let families = added.iter().map(|(family, _)| *family);
        match role {
            FontRole::Default => {
                self.families.splice(self.own..self.own, families);
                self.own += added.len();
            }
            FontRole::Named => self.families.extend(families),
        }
        self.context.collection.set_generic_families(GenericFamily::SansSerif, self.families.iter().copied());
        self.context.collection.family_name(added.first()?.0).map(str::to_owned)
    }

    pub fn has_family(&mut self, name: &str) -> bool {
        self.context.collection.family_id(name).is_some() || (self.add_system_fonts() && self.has_family(name))
    }

    /// The text in unbroken lines, and whether some font had each of its letters.
    pub fn shape(&mut self, text: &TextDesc) -> (Layout<()>, bool) {
        let mut layout = self.shape_spaced(text, text.letter_spacing);
        let complete = layout.lines().flat_map(|line| line.items()).all(|item| match item {
            PositionedLayoutItem::GlyphRun(run) => run.glyphs().all(|glyph| glyph.id != 0),
            PositionedLayoutItem::InlineBox(_) => true,
        });
        if !complete && self.add_system_fonts() {
            return self.shape(text);
        }
        // Thickened letters are wider than their font knows.
        if layout.lines().flat_map(|line| line.runs()).any(|run| run.synthesis().embolden()) {
            layout = self.shape_spaced(text, text.letter_spacing + EMBOLDENING * text.size);
        }
        (layout, complete)
    }

    fn shape_spaced(&mut self, text: &TextDesc, letter_spacing: f32) -> Layout<()> {
        let named = text.font.iter().map(|name| FontFamilyName::Named(Cow::Borrowed(name)));
        let families: Vec<_> = named.chain([FontFamilyName::Generic(GenericFamily::SansSerif)]).collect();
        let shown = text.shown();
        let mut builder = self.scratch.ranged_builder(&mut self.context, &shown, 1.0, false);
        for property in [
            StyleProperty::FontFamily(FontFamily::List(families.into())),
            StyleProperty::FontSize(text.size),
            StyleProperty::FontWeight(if text.bold { FontWeight::BOLD } else { FontWeight::NORMAL }),
            StyleProperty::FontStyle(if text.italic { FontStyle::Italic } else { FontStyle::Normal }),
            StyleProperty::LineHeight(LineHeight::MetricsRelative(text.line_height)),
            StyleProperty::LetterSpacing(letter_spacing),
        ] {
            builder.push_default(property);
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

/// Whether the file's first font paints glyphs with version 1 of the `COLR` table, which the rasteriser cannot read.
pub(crate) fn has_gradient_glyphs(file: &[u8]) -> bool {
    let table = swash::FontRef::from_index(file, 0).and_then(|font| font.table(swash::tag_from_bytes(b"COLR")));
    table.is_some_and(|table| !table.starts_with(&[0, 0]))
}
