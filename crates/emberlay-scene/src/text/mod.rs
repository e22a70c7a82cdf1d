//! Text: measured for the layout, shaped while it shows, and drawn from shared pictures of its glyphs.
//!
//! A shaped text takes kilobytes. So in a long list most texts keep only their measures, and are shaped again when they
//! come into view or have to break their lines at a new width.

mod fonts;
mod glyphs;
mod outline;
mod overlap;
mod paint;
mod shaped;
mod typesetter;

use emberlay::Rect;
use emberlay_base::describe::Describe;
use glam::Vec2;

pub(crate) use self::typesetter::Typesetter;
use self::{fonts::Fonts, shaped::Shaped};
use crate::{budget::shaped_text, desc::TextDesc};

#[derive(Clone)]
pub(crate) struct Text {
    /// The width from which no line breaks, and the size that it then needs.
    unbroken_from: f32,
    widest: Vec2,
    /// The size that the text needs when its lines break wherever they can.
    narrowest: Vec2,
    /// The last other widths at which the text was measured, each with the size found.
    broken: [Option<(f32, Vec2)>; 2],
    /// The size of the text's box.
    size: Vec2,
    reach: Rect,
    shaped: Option<Box<Shaped>>,
}

impl Text {
    /// How far a glyph may draw from its origin, in font sizes.
    const REACH: f32 = 1.5;

    /// The size that the text needs when its lines are at most this wide.
    pub fn measure(&mut self, desc: &TextDesc, width: Option<f32>, typesetter: &mut Typesetter) -> Vec2 {
        let Some(width) = width.filter(|&width| desc.wrap && width < self.unbroken_from) else { return self.widest };
        if width <= 0.0 {
            return self.narrowest;
        }
        if let Some((_, known)) = self.broken.iter().flatten().find(|known| known.0 == width) {
            return *known;
        }
        let needed = match &mut self.shaped {
            Some(shaped) => shaped.measure(desc, Some(width)),
            None => typesetter.shape(desc).measure(desc, Some(width)),
        };
        self.broken = [Some((width, needed)), self.broken[0]];
        needed
    }

    /// All that the text may draw on.
    pub fn reach(&self) -> Rect {
        self.reach
    }

    pub fn set_size(&mut self, desc: &TextDesc, size: Vec2, typesetter: &mut Typesetter) {
        // Its lines lie in its box, or hang out on either side by what they lack.
        let lacking = (self.measure(desc, Some(size.x), typesetter) - size).max(Vec2::ZERO);
        let backward = Vec2::X * (-desc.letter_spacing).max(0.0) * desc.shown_length() as f32;
        let above = lacking.y * desc.vertical_align.share_before();
        let lines = Rect::new(-Vec2::new(lacking.x, above), size + Vec2::new(lacking.x, lacking.y - above));
        let shadow = desc.shadow.as_ref().map_or(Vec2::ZERO, |shadow| shadow.offset.abs());
        self.reach = lines.expand(Self::REACH * desc.size + outline_width(desc) + shadow + backward);
        self.size = size;
    }

    /// The bytes that the text takes beyond its measures.
    pub fn bytes(&self, desc: &TextDesc) -> usize {
        if self.shaped.as_ref().is_some_and(|shaped| shaped.is_placed()) { shaped_text(desc) } else { 0 }
    }

    /// Frees what the next painting makes again.
    pub fn shrink(&mut self) {
        self.shaped = None;
    }
}

/// Measures text in the built-in fonts, for a program that lays a scene out by itself.
pub struct TextMeasurer(Fonts);

impl TextMeasurer {
    /// Loads the fonts.
    pub fn new() -> Self {
        Self(Fonts::new())
    }

    /// The size that the text needs, in logical pixels, when its lines are at most `width` wide.
    pub fn measure(&mut self, text: &TextDesc, width: Option<f32>) -> Vec2 {
        if text.validate().is_err() {
            return Vec2::ZERO;
        }
        Shaped::new(self.0.shape(text).0).measure(text, width)
    }
}

impl Default for TextMeasurer {
    fn default() -> Self {
        Self::new()
    }
}

fn outline_width(desc: &TextDesc) -> f32 {
    desc.outline.as_ref().map_or(0.0, |outline| outline.width)
}
