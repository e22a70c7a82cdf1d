//! A text as glyphs: broken into lines, and placed in its box.

use glam::Vec2;
use parley::{Alignment, AlignmentOptions, Layout, PositionedLayoutItem};

use super::{
    glyphs::{Face, GlyphCache},
    overlap::letters_overlap,
};
use crate::{
    budget::Budget,
    desc::{Align, TextDesc},
};

/// Keeps a text that was given its own width from breaking by a rounding error. In logical pixels.
const SLACK: f32 = 0.01;

#[derive(Clone)]
pub(super) struct Shaped {
    layout: Layout<()>,
    /// The size of the box that `glyphs` were placed in.
    placed_in: Option<Vec2>,
    pub glyphs: Vec<PlacedGlyph>,
    /// Whether any letters lie on each other, once that has mattered.
    overlaps: Option<bool>,
}

#[derive(Clone)]
pub(super) struct PlacedGlyph {
    pub face: usize,
    pub id: u16,
    pub origin: Vec2,
}

impl Shaped {
    pub fn new(layout: Layout<()>) -> Self {
        Self { layout, placed_in: None, glyphs: Vec::new(), overlaps: None }
    }

    /// A copy to keep. It has no spare room in its lists, which is most of a short text's memory.
    pub fn boxed(&self) -> Box<Self> {
        self.clone().into()
    }

    /// The least width at which no line of a new text breaks.
    pub fn unbroken_width(&self) -> f32 {
        self.layout.full_width() - SLACK / 2.0
    }

    /// The size that the text needs when its lines are at most this wide.
    pub fn measure(&mut self, desc: &TextDesc, width: Option<f32>) -> Vec2 {
        self.layout.break_all_lines(width.filter(|_| desc.wrap).map(|width| width.max(0.0) + SLACK));
        Vec2::new(self.layout.width(), self.layout.height())
    }

    pub fn is_placed(&self) -> bool {
        self.placed_in.is_some()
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
            self.layout.break_all_lines(Some(needed.x + SLACK));
        }
        let corner = (size - needed) * Vec2::new(desc.align.share_before(), desc.vertical_align.share_before());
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
        let lines_overlap = desc.line_height < 1.0 && self.layout.len() > 1;
        self.overlaps = lines_overlap.then_some(true);
    }

    pub fn letters_overlap(&mut self, desc: &TextDesc, cache: &mut GlyphCache, budget: &mut Budget) -> bool {
        *self.overlaps.get_or_insert_with(|| letters_overlap(&self.glyphs, desc.size, cache, budget))
    }
}
