//! A text as glyphs: broken into lines, and placed in its box.

use emberlay::Rect;
use glam::Vec2;
use parley::{Alignment, AlignmentOptions, GlyphRun, Layout};

use super::{
    PartIndex,
    fonts::glyph_runs,
    glyphs::{Face, GlyphCache},
    inner_box, largest_size,
    overlap::letters_overlap,
};
use crate::{
    budget::Budget,
    desc::{Align, GradientBox, TextDesc},
};

/// Keeps a text that was given its own width from breaking by a rounding error. In logical pixels.
const SLACK: f32 = 0.01;
/// A text that sticks out by no more than this is not shrunk. In logical pixels.
const FIT_TOLERANCE: f32 = 0.5;
const LEAST_SCALE: f32 = 0.1;
/// Halvings in the search for a text's scale, which leave it within a thousandth.
const SHRINK_STEPS: usize = 10;
/// The height of capitals in a font that does not state it, as a share of its size.
const USUAL_CAP_HEIGHT: f32 = 0.7;
/// The least thickness of an underline, as a share of the font's size. Some fonts state none.
const THINNEST_BAR: f32 = 0.04;
/// Fonts put an underline at heights that differ by less than this, and a strikethrough farther off. In font sizes.
const SAME_BAR: f32 = 0.2;

#[derive(Clone)]
pub(super) struct Shaped {
    layout: Layout<PartIndex>,
    /// The size of the node that `glyphs` were placed in.
    placed_in: Option<Vec2>,
    /// How far the text was shrunk to fit. All that is placed has been scaled by it.
    pub scale: f32,
    pub glyphs: Vec<PlacedGlyph>,
    /// Underlines and strikethroughs.
    pub bars: Vec<PlacedBox>,
    pub highlights: Vec<PlacedBox>,
    /// For each line of a text with a gradient, the box that the gradient is stretched over.
    pub gradient_boxes: Vec<Rect>,
    /// Whether any letters lie on each other, once that has mattered.
    overlaps: Option<bool>,
}

#[derive(Clone)]
pub(super) struct PlacedGlyph {
    pub face: usize,
    pub id: u16,
    pub origin: Vec2,
    /// The font's size.
    pub size: f32,
    pub part: PartIndex,
    pub line: u32,
}

#[derive(Clone)]
pub(super) struct PlacedBox {
    pub rect: Rect,
    pub part: PartIndex,
    pub line: u32,
}

/// A line, and the way from the layout's coordinates to the node's.
struct LinePlace {
    index: u32,
    /// From the line's start to its end, without the spaces that hang beyond.
    across: [f32; 2],
    corner: Vec2,
}

impl Shaped {
    pub fn new(layout: Layout<PartIndex>) -> Self {
        Self {
            layout,
            placed_in: None,
            scale: 1.0,
            glyphs: Vec::new(),
            bars: Vec::new(),
            highlights: Vec::new(),
            gradient_boxes: Vec::new(),
            overlaps: None,
        }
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
        let inner = inner_box(desc, size);
        self.scale = if desc.shrink { self.fitting_scale(desc, inner.size()) } else { 1.0 };
        let room = inner.size() / self.scale;
        let mut needed = self.measure(desc, Some(room.x));
        if desc.wrap {
            needed.x = room.x;
        } else {
            self.layout.break_all_lines(Some(needed.x + SLACK));
        }
        let shares = Vec2::new(desc.align.share_before(), desc.vertical_align.share_before());
        self.place_lines(desc, inner.min + (room - needed) * shares * self.scale, cache);
        if desc.gradient_box == GradientBox::Text {
            let all = self.gradient_boxes.iter().copied().fold(Rect::NOTHING, Rect::union);
            self.gradient_boxes.fill(all);
        }
        let lines_overlap = desc.line_height < 1.0 && self.layout.len() > 1;
        self.overlaps = (lines_overlap || !self.bars.is_empty() || desc.dilate > 0.0).then_some(true);
    }

    /// The greatest scale, up to 1, at which the text fits.
    fn fitting_scale(&mut self, desc: &TextDesc, room: Vec2) -> f32 {
        let mut fits =
            |scale: f32| (self.measure(desc, Some(room.x / scale)) * scale).cmple(room + FIT_TOLERANCE).all();
        if fits(1.0) {
            return 1.0;
        }
        let mut small = LEAST_SCALE;
        let mut large = 1.0;
        for _ in 0..SHRINK_STEPS {
            let middle = small.midpoint(large);
            *if fits(middle) { &mut small } else { &mut large } = middle;
        }
        small
    }

    fn place_lines(&mut self, desc: &TextDesc, corner: Vec2, cache: &mut GlyphCache) {
        self.glyphs.clear();
        self.bars.clear();
        self.highlights.clear();
        self.gradient_boxes.clear();
        let layout = std::mem::take(&mut self.layout);
        for (index, line) in layout.lines().enumerate() {
            // The line's own advance leaves out what justifying it has added.
            let start = line.metrics().offset;
            let end = glyph_runs(line).map(|run| run.offset() + run.advance()).fold(start, f32::max);
            let hanging = line.metrics().hanging_advance;
            let across = if layout.is_rtl() { [start + hanging, end] } else { [start, end - hanging] };
            let place = LinePlace { index: index as u32, across, corner };
            let runs = glyph_runs(line).map(|run| self.place_run(desc, &run, &place, cache));
            let capitals = runs.fold(Rect::NOTHING, Rect::union);
            self.gradient_boxes.extend(desc.gradient.is_some().then_some(capitals));
        }
        self.layout = layout;
    }

    /// Adds a run's glyphs, bars and highlight, and gives its box from the top of its capitals to its baseline.
    fn place_run(
        &mut self,
        desc: &TextDesc,
        run: &GlyphRun<PartIndex>,
        place: &LinePlace,
        cache: &mut GlyphCache,
    ) -> Rect {
        let part = run.style().brush;
        let span = part.span(desc);
        let line = place.index;
        let scale = self.scale;
        let rise = span.map_or(0.0, |span| span.rise);
        let in_node = |x: f32, y: f32| place.corner + Vec2::new(x, y - rise) * scale;
        let face = cache.face_index(Face::of(run.run()));
        let size = run.run().font_size();
        self.glyphs.extend(run.positioned_glyphs().map(|glyph| PlacedGlyph {
            face,
            id: glyph.id as u16,
            origin: in_node(glyph.x, glyph.y),
            size: size * scale,
            part,
            line,
        }));

        let left = run.offset().max(place.across[0]);
        let right = (run.offset() + run.advance()).min(place.across[1]);
        if right <= left {
            return Rect::NOTHING;
        }
        // A font's heights run up from the baseline.
        let band = |top: f32, height: f32| {
            Rect::new(in_node(left, run.baseline() - top), in_node(right, run.baseline() - top + height))
        };
        let font = run.run().font_metrics();
        let bar = |top, thickness: f32| PlacedBox { rect: band(top, thickness.max(THINNEST_BAR * size)), part, line };
        if span.and_then(|span| span.underline).unwrap_or(desc.underline) {
            join(&mut self.bars, bar(font.underline_offset, font.underline_size), size * scale);
        }
        if span.and_then(|span| span.strikethrough).unwrap_or(desc.strikethrough) {
            join(&mut self.bars, bar(font.strikethrough_offset, font.strikethrough_size), size * scale);
        }
        if span.is_some_and(|span| span.highlight.is_some()) {
            let rect = band(font.ascent, font.ascent + font.descent);
            join(&mut self.highlights, PlacedBox { rect, part, line }, size * scale);
        }
        let cap_height = font.cap_height.filter(|&height| height > 0.0).unwrap_or(USUAL_CAP_HEIGHT * size);
        band(cap_height, cap_height)
    }

    pub fn letters_overlap(&mut self, desc: &TextDesc, cache: &mut GlyphCache, budget: &mut Budget) -> bool {
        let size = largest_size(desc) * self.scale;
        *self.overlaps.get_or_insert_with(|| letters_overlap(&self.glyphs, size, cache, budget))
    }
}

/// Adds a box, or lengthens the one that it continues. So a span's line stays straight across the letters of two fonts.
fn join(boxes: &mut Vec<PlacedBox>, next: PlacedBox, font_size: f32) {
    let is_continued = |earlier: &&mut PlacedBox| {
        (earlier.part, earlier.line) == (next.part, next.line)
            && (earlier.rect.max.x - next.rect.min.x).abs() < SLACK
            && (earlier.rect.center().y - next.rect.center().y).abs() < SAME_BAR * font_size
    };
    // A run has at most an underline and a strikethrough.
    match boxes.iter_mut().rev().take(2).find(is_continued) {
        Some(earlier) => earlier.rect.max.x = next.rect.max.x,
        None => boxes.push(next),
    }
}
