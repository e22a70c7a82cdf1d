//! Text: shaped once, broken into lines when its box changes, and drawn from shared pictures of its glyphs.

mod fonts;
mod glyphs;
mod overlap;
mod paint;

use emberlay::Rect;
use glam::Vec2;
use parley::{Alignment, AlignmentOptions, Layout, PositionedLayoutItem};

use self::glyphs::Face;
pub(crate) use self::{fonts::Fonts, glyphs::GlyphCache};
use crate::desc::{
    Align, TextDesc,
    check::{ANY, Check},
};

pub(crate) struct Text {
    layout: Layout<()>,
    /// The size of the box that `glyphs` were placed in.
    placed_in: Option<Vec2>,
    glyphs: Vec<PlacedGlyph>,
    reach: Rect,
    /// Whether any of its letters lie on each other, once that has mattered.
    overlaps: Option<bool>,
}

struct PlacedGlyph {
    face: usize,
    id: u16,
    origin: Vec2,
}

impl Text {
    /// How far a glyph may draw from its origin, in font sizes.
    const REACH: f32 = 1.5;

    pub fn new(layout: Layout<()>) -> Self {
        Self { layout, placed_in: None, glyphs: Vec::new(), reach: Rect::NOTHING, overlaps: None }
    }

    /// The size that it needs, when its lines are at most this wide.
    pub fn measure(&mut self, desc: &TextDesc, width: Option<f32>) -> Vec2 {
        // The slack keeps text that was given its own width from breaking by a rounding error.
        self.layout.break_all_lines(width.filter(|_| desc.wrap).map(|width| width.max(0.0) + 0.01));
        Vec2::new(self.layout.width(), self.layout.height())
    }

    /// All that it may draw on.
    pub fn reach(&self) -> Rect {
        self.reach
    }

    pub fn place(&mut self, desc: &TextDesc, size: Vec2, cache: &mut GlyphCache) {
        if self.placed_in.replace(size) == Some(size) {
            return;
        }
        let alignment = match desc.align {
            Align::Start => Alignment::Start,
            Align::Center | Align::SpaceAround => Alignment::Center,
            Align::End => Alignment::End,
            Align::Stretch | Align::SpaceBetween => Alignment::Justify,
        };
        self.layout.set_alignment(alignment, AlignmentOptions::default());
        let mut needed = self.measure(desc, Some(size.x));
        if desc.wrap {
            needed.x = size.x;
        } else {
            self.layout.break_all_lines(Some(needed.x + 0.01));
        }
        let share = |align| match align {
            Align::Center | Align::SpaceAround => 0.5,
            Align::End => 1.0,
            _ => 0.0,
        };
        let corner = (size - needed) * Vec2::new(share(desc.align), share(desc.vertical_align));
        self.glyphs.clear();
        for item in self.layout.lines().flat_map(|line| line.items()) {
            let PositionedLayoutItem::GlyphRun(run) = item else { continue };
            let face = cache.face_index(Face::of(run.run()));
            self.glyphs.extend(run.positioned_glyphs().map(|glyph| PlacedGlyph {
                face,
                id: glyph.id as u16,
                origin: corner + Vec2::new(glyph.x, glyph.y),
            }));
        }
        let shadow = desc.shadow.as_ref().map_or(Vec2::ZERO, |shadow| shadow.offset.abs());
        let margin = Self::REACH * desc.size + outline_width(desc) + shadow;
        self.reach = Rect::from_points(self.glyphs.iter().map(|glyph| glyph.origin)).expand(margin);
        self.overlaps = None;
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
        if text.check(ANY).is_err() {
            return Vec2::ZERO;
        }
        Text::new(self.0.shape(text).0).measure(text, width)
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
