//! What all the texts of a scene share, and those of its other copies too.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use emberlay::{AssetPath, Gradient, Rect};
use glam::Vec2;

use super::{
    Text,
    fonts::{Fonts, has_gradient_glyphs},
    glyphs::GlyphCache,
    shaped::Shaped,
};
use crate::{
    budget::{Budget, shaped_text},
    content::FontRole,
    desc::TextDesc,
};

/// How many bytes of shaped texts are kept before they show, so that an ordinary scene shapes each text once.
const SPARE_BYTES: usize = 32 << 20;

#[derive(Default)]
pub(crate) struct Typesetter {
    /// Loaded for the first text.
    fonts: Arc<Mutex<Option<Fonts>>>,
    glyphs: Arc<Mutex<GlyphCache>>,
    /// How much of [`SPARE_BYTES`] has been used.
    spared_bytes: usize,
    /// The glyph cache's frame in which this scene was last painted.
    painted_in: Option<u64>,
}

/// A clone is for another copy of the scene, which has no texts yet.
impl Clone for Typesetter {
    fn clone(&self) -> Self {
        Self { fonts: self.fonts.clone(), glyphs: self.glyphs.clone(), ..Self::default() }
    }
}

impl Typesetter {
    /// Adds the fonts of a file, and gives the name of the first family if it held any.
    pub fn add_font(
        &mut self,
        path: &AssetPath,
        file: Vec<u8>,
        role: FontRole,
        mut dropped: impl FnMut(&str),
    ) -> Option<String> {
        if has_gradient_glyphs(&file) {
            dropped("its COLRv1 glyphs are left out: use the font's COLRv0 or bitmap version");
        }
        self.with_fonts(|fonts| fonts.add(path, file, role))
    }

    /// A new text. `missing` is told what the fonts lack for it.
    pub fn text(&mut self, desc: &TextDesc, gradient: Option<Gradient>, mut missing: impl FnMut(&str)) -> Text {
        let families = desc.font.iter().chain(desc.spans.iter().flat_map(|span| &span.font));
        for family in families.filter(|family| !self.with_fonts(|fonts| fonts.has_family(family))) {
            missing(&format!("there is no font family {family:?}, so the default font stands in"));
        }
        let (layout, is_complete) = self.with_fonts(|fonts| fonts.shape(desc));
        if !is_complete {
            missing("no font has some of the letters in its texts: add one that does to `fonts`");
        }
        let mut shaped = Shaped::new(layout);
        Text {
            unbroken_from: shaped.unbroken_width(),
            widest: shaped.measure(desc, None),
            narrowest: shaped.measure(desc, Some(0.0)),
            broken: [None; 2],
            size: Vec2::ZERO,
            reach: Rect::NOTHING,
            gradient,
            shaped: self.spare(desc).then(|| shaped.boxed()),
        }
    }

    /// Takes over the clone of a new text.
    pub fn copy(&mut self, desc: &TextDesc, text: Text) -> Text {
        Text { shaped: text.shaped.filter(|_| self.spare(desc)), ..text }
    }

    /// A frame ends when a scene is painted again, so the glyphs of all copies count as shown together.
    pub fn begin_painting(&mut self, budget: &mut Budget) {
        let frame = self.glyphs().begin_painting(self.painted_in, budget);
        self.painted_in = Some(frame);
    }

    pub(super) fn shape(&self, desc: &TextDesc) -> Shaped {
        Shaped::new(self.with_fonts(|fonts| fonts.shape(desc).0))
    }

    pub(super) fn glyphs(&self) -> MutexGuard<'_, GlyphCache> {
        self.glyphs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A damaged font can panic while the lock is held, which leaves the other fonts whole.
    fn with_fonts<R>(&self, action: impl FnOnce(&mut Fonts) -> R) -> R {
        action(self.fonts.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(Fonts::new))
    }

    /// Whether there is memory to spare for keeping a text shaped, which is then taken.
    fn spare(&mut self, desc: &TextDesc) -> bool {
        let spared = self.spared_bytes + shaped_text(desc);
        let fits = spared <= SPARE_BYTES;
        if fits {
            self.spared_bytes = spared;
        }
        fits
    }
}
