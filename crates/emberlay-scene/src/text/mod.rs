//! Text: measured for the layout, shaped while it shows, and drawn from shared pictures of its glyphs.
//!
//! A shaped text takes kilobytes. So in a long list most texts keep only their measures, and are shaped again when they
//! come into view or have to break their lines at a new width.

mod fonts;
mod glyphs;
mod lettering;
mod measurer;
mod outline;
mod overlap;
mod paint;
mod shaped;
mod typesetter;

use emberlay::{Gradient, Rect};
use glam::Vec2;

pub use self::measurer::{FontFace, TextMeasurer};
use self::shaped::Shaped;
pub(crate) use self::typesetter::Typesetter;
use crate::{
    budget::shaped_text,
    desc::{SpanDesc, TextDesc},
};

/// The standard deviations beyond which a blur shows nothing.
const BLUR_REACH: f32 = 3.0;

/// A text's content, which is 0, or one of its spans, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PartIndex(u32);

impl PartIndex {
    fn span(self, desc: &TextDesc) -> Option<&SpanDesc> {
        desc.spans.get(self.0.checked_sub(1)? as usize)
    }
}

#[derive(Clone)]
pub(crate) struct Text {
    /// The width from which no line breaks, and the size that it then needs.
    unbroken_from: f32,
    widest: Vec2,
    /// The size that the text needs when its lines break wherever they can.
    narrowest: Vec2,
    /// The last other widths at which the text was measured, each with the size found.
    broken: [Option<(f32, Vec2)>; 2],
    /// The size of the node's box.
    size: Vec2,
    reach: Rect,
    gradient: Option<Gradient>,
    shaped: Option<Box<Shaped>>,
}

impl Text {
    /// How far a glyph may draw from its origin, in font sizes.
    const REACH: f32 = 1.5;

    /// The size that the text and its margin need in a box that is at most this wide.
    pub fn measure(&mut self, desc: &TextDesc, width: Option<f32>, typesetter: &mut Typesetter) -> Vec2 {
        with_margin(desc, width, |width| self.measure_lines(desc, width, typesetter))
    }

    fn measure_lines(&mut self, desc: &TextDesc, width: Option<f32>, typesetter: &mut Typesetter) -> Vec2 {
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
        let inner = inner_box(desc, size);
        let lacking = (self.measure_lines(desc, Some(inner.size().x), typesetter) - inner.size()).max(Vec2::ZERO);
        let spacings = desc.spans.iter().filter_map(|span| span.letter_spacing);
        let backward = -spacings.fold(desc.letter_spacing, f32::min).min(0.0) * desc.shown_length() as f32;
        let rise = desc.spans.iter().map(|span| span.rise.abs()).fold(0.0, f32::max);
        let above = lacking.y * desc.vertical_align.share_before();
        let lines = Rect::new(inner.min - Vec2::new(lacking.x, above), inner.max + lacking - Vec2::Y * above);
        let shadow = (desc.shadow.as_ref())
            .map_or(Vec2::ZERO, |shadow| shadow.offset.abs() + shadow.spread.max(0.0) + BLUR_REACH * shadow.blur);
        let letters = Self::REACH * largest_size(desc) + desc.dilate.max(0.0) + outline_width(desc);
        self.reach = lines.expand(letters + shadow + Vec2::new(backward, rise));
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

/// Where the lines go in a node of this size.
fn inner_box(desc: &TextDesc, size: Vec2) -> Rect {
    Rect::new(desc.margin.top_left(), size - desc.margin.bottom_right())
}

/// Measures a text's lines inside its margin, and adds that.
fn with_margin(desc: &TextDesc, width: Option<f32>, measure_lines: impl FnOnce(Option<f32>) -> Vec2) -> Vec2 {
    let margin = desc.margin.top_left() + desc.margin.bottom_right();
    (measure_lines(width.map(|width| width - margin.x)) + margin).max(Vec2::ZERO)
}

fn largest_size(desc: &TextDesc) -> f32 {
    desc.spans.iter().filter_map(|span| span.size).fold(desc.size, f32::max)
}

fn outline_width(desc: &TextDesc) -> f32 {
    desc.outline.as_ref().map_or(0.0, |outline| outline.width)
}
