//! Lays a text's letters and shadow on the target's pixels.

use emberlay::{
    Color, Painter, Rect, Resources, RoundedRect,
    look::{Filter, LookView},
    raster_scale,
};
use glam::{Affine2, Mat2, Vec2};

use super::{
    Text, Typesetter,
    glyphs::{GlyphCache, GlyphKey, SUBPIXEL_POSITIONS},
    largest_size,
    lettering::{Ink, Lettering, Piece, Shape},
    outline_width,
    shaped::{PlacedBox, Shaped},
};
use crate::{
    budget::{Budget, DRAW, painted_look, shaped_text},
    desc::{GradientBox, TextDesc},
};

/// A font size and outline, in texels, at which every glyph still fits a shared texture.
const MAX_SIZE: f32 = 1200.0;
/// Above this font size, in texels, glyphs lie on whole pixels, so that each has one picture.
const MAX_SUBPIXEL_SIZE: f32 = 256.0;
/// Keeps the size of a texel finite under a collapsed transform.
const MIN_SCALE: f32 = 1e-3;
/// A matrix this near to the UI scale differs only by rounding, so its text still lies on the pixel grid.
const MATRIX_ROUNDING: f32 = 1e-4;
/// A little more than a half, so that a text which lies between two pixels takes the same one however it is rounded.
/// Otherwise it would jitter within a filtered picture that moves, which could then not be kept.
const HALF_PIXEL: f32 = 0.5 + 1.0 / 509.0;
/// How far a glyph's picture may reach beyond its outline, in texels: its clear border, and snapping.
const PADDING: f32 = 2.0;
/// The bytes that the budget counts for a glyph in the draw list.
const GLYPH: usize = 128;
/// The draws that the budget counts for a text with an outline, which may need a mask and a layer.
const OUTLINED_DRAWS: usize = 4;

/// How a text's texels lie on the target.
#[derive(Clone, Copy)]
struct Raster {
    texels_per_pixel: f32,
    on_grid: bool,
}

impl Raster {
    /// `extent` is the largest font size, with all that widens its letters.
    fn new(painter: &Painter, extent: f32) -> Self {
        let matrix = painter.target_from_local().matrix2;
        let ui_scale = painter.viewport().scale;
        let largest = MAX_SIZE / extent;
        let on_grid = ui_scale <= largest && matrix.abs_diff_eq(Mat2::IDENTITY * ui_scale, MATRIX_ROUNDING);
        Self {
            texels_per_pixel: if on_grid { ui_scale } else { raster_scale(matrix).max(MIN_SCALE).min(largest) },
            on_grid,
        }
    }

    fn target_from_texels(self, target_from_local: Affine2) -> Affine2 {
        match self.on_grid {
            true => Affine2::from_translation((target_from_local.translation + HALF_PIXEL).floor()),
            false => target_from_local * Affine2::from_scale(Vec2::splat(self.texels_per_pixel.recip())),
        }
    }

    /// Where a glyph's picture goes, in texels, and which of its [`SUBPIXEL_POSITIONS`] that needs.
    fn snap(self, origin: Vec2, size: f32) -> (Vec2, u8) {
        let exact = origin * self.texels_per_pixel;
        let positions = if size > MAX_SUBPIXEL_SIZE { 1.0 } else { SUBPIXEL_POSITIONS };
        let across = (exact.x * positions).round() / positions;
        match self.on_grid {
            true => (Vec2::new(across.floor(), exact.y.round()), (across.rem_euclid(1.0) * SUBPIXEL_POSITIONS) as u8),
            false => (exact, 0),
        }
    }

    fn texels(self, rect: Rect) -> Rect {
        Rect::new(rect.min * self.texels_per_pixel, rect.max * self.texels_per_pixel)
    }

    /// A bar or a highlight, in texels. On the grid it covers whole pixels, and at least one row.
    fn snap_box(self, rect: Rect) -> Rect {
        let exact = self.texels(rect);
        if !self.on_grid {
            return exact;
        }
        let corner = exact.min.round();
        Rect::new(corner, Vec2::new(exact.max.x.round(), corner.y + exact.size().y.round().max(1.0)))
    }
}

/// One drawing of a text: its shadow, or the text itself.
struct Pass<'a> {
    ink: Ink<'a>,
    offset: Vec2,
    /// How far the letters' edges are moved out, and how far the outline reaches beyond those. In logical pixels.
    dilation: f32,
    outline: f32,
}

impl Text {
    pub fn paint(
        &mut self,
        painter: &mut Painter,
        desc: &TextDesc,
        tint: Color,
        typesetter: &mut Typesetter,
        budget: &mut Budget,
    ) {
        let opacity = painter.current_opacity();
        if opacity == 0.0 || !painter.is_visible(self.reach) || !budget.allows(shaped_text(desc) - self.bytes(desc)) {
            return;
        }
        let shaped = self.shaped.get_or_insert_with(|| typesetter.shape(desc).boxed());
        let cache = &mut *typesetter.glyphs();
        shaped.place(desc, self.size, cache);
        paint_highlights(painter, desc, tint, &shaped.highlights, budget);

        if let Some(shadow) = &desc.shadow {
            let width = outline_width(desc) + shadow.spread;
            let pass = Pass {
                ink: Ink::shadow(desc, shadow.color * tint),
                offset: shadow.offset,
                dilation: desc.dilate + width.min(0.0),
                outline: width.max(0.0),
            };
            let blur = LookView { filters: &[Filter::Blur(shadow.blur * shaped.scale)], ..LookView::default() };
            if shadow.blur == 0.0 {
                pass.paint(painter, shaped, cache, budget);
            } else if shadow.color.a > 0.0 && budget.draw(painted_look(blur)) {
                painter.scoped(|painter| {
                    painter.look(blur, Rect::from_size(self.size), &Resources::default());
                    pass.paint(painter, shaped, cache, budget);
                });
            }
        }
        let ink = Ink::letters(desc, tint, self.gradient.as_ref());
        let outline = if ink.outline.a > 0.0 { outline_width(desc) } else { 0.0 };
        Pass { ink, offset: Vec2::ZERO, dilation: desc.dilate, outline }.paint(painter, shaped, cache, budget);
    }
}

fn paint_highlights(painter: &mut Painter, desc: &TextDesc, tint: Color, boxes: &[PlacedBox], budget: &mut Budget) {
    for PlacedBox { rect, part, .. } in boxes {
        if let Some(span) = part.span(desc).filter(|_| budget.draw(DRAW)) {
            let color = span.highlight.unwrap_or(Color::TRANSPARENT) * tint;
            painter.fill(*rect, color.with_alpha(color.a * desc.color.a * span.opacity));
        }
    }
}

impl Pass<'_> {
    fn paint(&self, painter: &mut Painter, shaped: &mut Shaped, cache: &mut GlyphCache, budget: &mut Budget) {
        let desc = self.ink.desc;
        let transform = painter.target_from_local();
        let widening = self.outline + self.dilation.max(0.0);
        let raster = Raster::new(painter, (largest_size(desc) + 2.0 * widening) * shaped.scale);
        let moved = transform * Affine2::from_translation(self.offset * shaped.scale);
        painter.set_target_from_local(raster.target_from_texels(moved));

        let has_outline = self.outline > 0.0;
        let overlaps = has_outline
            || (self.ink.is_translucent(painter.current_opacity()) && shaped.letters_overlap(desc, cache, budget));
        let mut pieces = std::mem::take(&mut cache.scratch);
        self.add_glyphs(&mut pieces, painter, raster, shaped, cache, budget);
        self.add_bars(&mut pieces, raster, shaped);
        let mut draws = (1 + desc.spans.len() + shaped.bars.len()) * if has_outline { OUTLINED_DRAWS } else { 1 };
        if self.ink.gradient.is_some() {
            draws += pieces.len();
        }
        if budget.draw(draws * DRAW) {
            Lettering { pieces: &pieces, ink: &self.ink, overlaps }.paint(painter);
        }
        pieces.clear();
        cache.scratch = pieces;
        painter.set_target_from_local(transform);
    }

    /// Adds the glyphs that may be in view. The painter's coordinates are texels.
    fn add_glyphs(
        &self,
        pieces: &mut Vec<Piece>,
        painter: &Painter,
        raster: Raster,
        shaped: &Shaped,
        cache: &mut GlyphCache,
        budget: &mut Budget,
    ) {
        let [dilation, outline] = self.widths(raster, shaped);
        let visible = painter.visible_rect().transform(painter.target_from_local().inverse());
        for glyph in &shaped.glyphs {
            let size = glyph.size * raster.texels_per_pixel;
            let (origin, subpixel) = raster.snap(glyph.origin, size);
            let near = visible.expand(Vec2::splat(Text::REACH * size + dilation.max(0.0) + outline + PADDING));
            if !near.overlaps(Rect::new(origin, origin + 1.0)) {
                continue;
            }
            let [size, dilation] = [size, dilation].map(f32::to_bits);
            let mut picture = |outline: f32| {
                let outline = outline.to_bits();
                let key = GlyphKey { face: glyph.face, id: glyph.id, size, dilation, outline, subpixel };
                budget.draw(GLYPH).then(|| Some(cache.picture(key, budget)?.at(origin)))?
            };
            let Some(letter) = picture(0.0) else { continue };
            pieces.push(Piece {
                // A picture has a clear texel all around.
                gradient_box: self.gradient_box(letter.rect.inset(1.0), glyph.line, raster, shaped),
                letter: Shape::Glyph(letter),
                outline: (outline > 0.0).then(|| picture(outline).map(Shape::Glyph)).flatten(),
                part: glyph.part,
            });
        }
    }

    fn add_bars(&self, pieces: &mut Vec<Piece>, raster: Raster, shaped: &Shaped) {
        let [dilation, outline] = self.widths(raster, shaped);
        for bar in &shaped.bars {
            let rect = raster.snap_box(bar.rect).expand(Vec2::splat(dilation.max(0.0)));
            pieces.push(Piece {
                letter: Shape::Bar(rect.into()),
                outline: (outline > 0.0)
                    .then(|| Shape::Bar(RoundedRect::new(rect.expand(Vec2::splat(outline)), outline))),
                gradient_box: self.gradient_box(rect, bar.line, raster, shaped),
                part: bar.part,
            });
        }
        // A bar fades together with the letters of its span.
        if !shaped.bars.is_empty() && !self.ink.desc.spans.is_empty() {
            pieces.sort_unstable_by_key(|piece| piece.part);
        }
    }

    /// The dilation and the outline, in texels.
    fn widths(&self, raster: Raster, shaped: &Shaped) -> [f32; 2] {
        [self.dilation, self.outline].map(|width| width * shaped.scale * raster.texels_per_pixel)
    }

    /// In texels, for a letter whose own box is `ink`.
    fn gradient_box(&self, ink: Rect, line: u32, raster: Raster, shaped: &Shaped) -> Rect {
        let of_line = shaped.gradient_boxes.get(line as usize).filter(|rect| !rect.is_empty());
        of_line.filter(|_| self.ink.desc.gradient_box != GradientBox::Letter).map_or(ink, |&rect| raster.texels(rect))
    }
}
