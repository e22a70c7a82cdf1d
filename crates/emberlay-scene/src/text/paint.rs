//! Draws a text's shadow, outline and letters, so that each point of them blends once.

use emberlay::{Color, Glyph, Painter, Rect, Threshold, raster_scale};
use glam::{Affine2, Mat2, Vec2};

use super::{
    Text, Typesetter,
    glyphs::{GlyphKey, GlyphPicture, SUBPIXEL_POSITIONS},
    outline_width,
    shaped::PlacedGlyph,
};
use crate::{
    budget::{Budget, DRAW, shaped_text},
    desc::TextDesc,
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
    fn new(painter: &Painter, desc: &TextDesc) -> Self {
        let matrix = painter.target_from_local().matrix2;
        let ui_scale = painter.viewport().scale;
        let largest = MAX_SIZE / (desc.size + 2.0 * outline_width(desc));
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

    /// The glyphs that may be in view, each with its place. The painter's coordinates are texels.
    fn keys<'a>(
        self,
        painter: &Painter,
        glyphs: &'a [PlacedGlyph],
        font_size: f32,
        outline: f32,
    ) -> impl Iterator<Item = (GlyphKey, Vec2)> + use<'a> {
        let [size, outline] = [font_size, outline].map(|length| length * self.texels_per_pixel);
        let near = painter.visible_rect().transform(painter.target_from_local().inverse());
        let near = near.expand(Vec2::splat(Text::REACH * size + outline + PADDING));
        glyphs.iter().filter_map(move |glyph| {
            let (origin, subpixel) = self.snap(glyph.origin, size);
            let key =
                GlyphKey { face: glyph.face, id: glyph.id, size: size.to_bits(), outline: outline.to_bits(), subpixel };
            near.overlaps(Rect::new(origin, origin + 1.0)).then_some((key, origin))
        })
    }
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

        let transform = painter.target_from_local();
        let raster = Raster::new(painter, desc);
        let shadow = desc.shadow.as_ref().map(|shadow| (shadow.offset, TextColors::all(shadow.color * tint)));
        let own = TextColors {
            fill: desc.color * tint,
            outline: desc.outline.as_ref().map_or(Color::TRANSPARENT, |outline| outline.color * tint),
            colored: tint,
        };
        for (offset, colors) in shadow.into_iter().chain([(Vec2::ZERO, own)]) {
            painter.set_target_from_local(raster.target_from_texels(transform * Affine2::from_translation(offset)));
            let has_outline = outline_width(desc) > 0.0 && colors.outline.a > 0.0;
            let overlaps =
                colors.fill.a * opacity < 1.0 && (has_outline || shaped.letters_overlap(desc, cache, budget));
            let mut pictures = std::mem::take(&mut cache.scratch);
            let mut add = |outline: f32| {
                let keys = raster.keys(painter, &shaped.glyphs, desc.size, outline);
                pictures.extend(keys.filter_map(|(key, origin)| {
                    budget.draw(GLYPH).then(|| Some(cache.picture(key, budget)?.at(origin)))?
                }));
                pictures.len()
            };
            let letters = add(0.0);
            if has_outline {
                add(outline_width(desc));
            }
            if budget.draw(if has_outline { OUTLINED_DRAWS * DRAW } else { DRAW }) {
                let (letters, outlines) = pictures.split_at(letters);
                Lettering { letters, outlines, colors, overlaps }.paint(painter);
            }
            pictures.clear();
            cache.scratch = pictures;
        }
        painter.set_target_from_local(transform);
    }
}

#[derive(Clone, Copy)]
struct TextColors {
    fill: Color,
    outline: Color,
    /// Multiplies the letters that have colours of their own. They take the fill's alpha.
    colored: Color,
}

impl TextColors {
    fn all(color: Color) -> Self {
        Self { fill: color, outline: color, colored: color }
    }
}

/// Letters in one colour, and around them an outline in another. Half of each outline lies under its letter.
struct Lettering<'a> {
    letters: &'a [GlyphPicture],
    outlines: &'a [GlyphPicture],
    colors: TextColors,
    /// Whether the letters are translucent, and lie on each other or on their outlines.
    overlaps: bool,
}

impl Lettering<'_> {
    /// Letters and outline are flattened and faded together, by the letters' alpha, which leaves no seam between them.
    /// An outline that is more opaque than that gets the rest beneath them, with the letters cut out.
    fn paint(&self, painter: &mut Painter) {
        let opacity = painter.current_opacity();
        let [inner, outer] = [self.colors.fill, self.colors.outline].map(|color| color.a.min(1.0));
        if outer > inner && !self.outlines.is_empty() {
            painter.scoped(|painter| {
                painter.drawn_mask_inverted(Threshold::range(0.0, 1.0), |painter| {
                    draw(painter, self.letters, Color::WHITE)
                });
                self.paint_outlines(painter, (outer - inner) / (1.0 - inner * opacity));
            });
        }
        if !self.overlaps {
            self.paint_outlines(painter, outer);
            self.paint_letters(painter, inner);
        } else if inner > 0.0 {
            flattened(painter, inner, |painter| {
                self.paint_outlines(painter, outer / inner);
                self.paint_letters(painter, 1.0);
            });
        }
    }

    fn paint_letters(&self, painter: &mut Painter, alpha: f32) {
        for alike in self.letters.chunk_by(|first, second| first.is_colored == second.is_colored) {
            let color = if alike[0].is_colored { self.colors.colored } else { self.colors.fill };
            draw(painter, alike, color.with_alpha(alpha));
        }
    }

    fn paint_outlines(&self, painter: &mut Painter, alpha: f32) {
        if self.outlines.len() > 1 && alpha * painter.current_opacity() < 1.0 {
            flattened(painter, alpha, |painter| draw(painter, self.outlines, self.colors.outline.with_alpha(1.0)));
        } else {
            draw(painter, self.outlines, self.colors.outline.with_alpha(alpha.min(1.0)));
        }
    }
}

fn flattened(painter: &mut Painter, alpha: f32, paint: impl FnOnce(&mut Painter)) {
    painter.scoped(|painter| {
        painter.opacity(alpha);
        painter.isolate();
        paint(painter);
    });
}

fn draw(painter: &mut Painter, pictures: &[GlyphPicture], color: Color) {
    painter.glyphs(pictures.iter().map(|picture| Glyph::new(&picture.image, picture.rect)), color);
}
