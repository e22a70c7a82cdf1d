//! Measures texts and fonts outside any scene.

use std::sync::Arc;

use emberlay::{AssetPath, guard};
use emberlay_base::describe::Describe;
use glam::Vec2;
use swash::{FontRef, StringId, Style, Weight};

use super::{fonts::Fonts, shaped::Shaped, with_margin};
use crate::{content::FontRole, desc::TextDesc};

/// Measures text, for a program that lays a scene out by itself.
pub struct TextMeasurer(Fonts);

/// The first font in a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FontFace {
    /// The name that the regular, bold and italic faces of one design share.
    pub family: String,
    /// Whether the face is bold by itself.
    pub bold: bool,
    /// Whether the face is italic by itself.
    pub italic: bool,
    file: Arc<[u8]>,
}

impl FontFace {
    /// Reads a TrueType or OpenType file. Any other file gives `None`.
    pub fn new(file: impl Into<Arc<[u8]>>) -> Option<Self> {
        let file = file.into();
        let read = || {
            let font = FontRef::from_index(&file, 0)?;
            let family = font.localized_strings().find_by_id(StringId::Family, None);
            Some(Self {
                family: family.map(|name| name.to_string()).unwrap_or_default(),
                bold: font.attributes().weight() >= Weight::SEMI_BOLD,
                italic: font.attributes().style() != Style::Normal,
                file: file.clone(),
            })
        };
        guard::decoding(read).ok()?
    }

    /// The file's bytes.
    pub fn file(&self) -> &[u8] {
        &self.file
    }

    /// Whether the font has a glyph for a letter.
    pub fn has_letter(&self, letter: char) -> bool {
        let has = || FontRef::from_index(&self.file, 0).is_some_and(|font| font.charmap().map(letter) != 0);
        guard::decoding(has).unwrap_or(false)
    }
}

impl TextMeasurer {
    /// Loads the built-in fonts.
    pub fn new() -> Self {
        Self(Fonts::new())
    }

    /// Makes a font the one that `path` means in a text's `fonts`, and says whether a scene could load it.
    pub fn add_font(&mut self, path: &AssetPath, face: &FontFace) -> bool {
        matches!(guard::decoding(|| self.0.add(path, face.file.clone(), FontRole::Listed)), Ok(Some(_)))
    }

    /// The size that the text and its margin need, in logical pixels, in a box that is at most `width` wide.
    ///
    /// A text that a scene would refuse, for a value out of range or a damaged font, gives `None`.
    pub fn measure(&mut self, text: &TextDesc, width: Option<f32>) -> Option<Vec2> {
        text.validate().ok()?;
        let measure = |width| Shaped::new(self.0.shape(text).0).measure(text, width);
        guard::decoding(|| with_margin(text, width, measure)).ok().filter(|size| size.is_finite())
    }

    /// How far the first baseline lies below the top of the text's lines, in logical pixels.
    pub fn baseline(&mut self, text: &TextDesc) -> Option<f32> {
        text.validate().ok()?;
        guard::decoding(|| self.0.shape(text).0.first_baseline()).ok()?
    }
}

impl Default for TextMeasurer {
    fn default() -> Self {
        Self::new()
    }
}
