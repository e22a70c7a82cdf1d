//! Finds letters that lie on each other, as joined, thickened or tightly spaced ones do.

use emberlay::{Rect, list::Source};
use glam::Vec2;

use super::{
    glyphs::{GlyphCache, GlyphKey, GlyphPicture},
    shaped::PlacedGlyph,
};
use crate::budget::Budget;

/// The font size, in texels, at which letters are compared.
const SIZE: f32 = 48.0;
/// How many of the glyphs before it a glyph can reach, in a line that runs forward.
const NEIGHBOURS: usize = 4;

/// Whether the ink of any glyph lies on that of one shortly before it. `font_size` is the largest one's.
pub(super) fn letters_overlap(
    glyphs: &[PlacedGlyph],
    font_size: f32,
    cache: &mut GlyphCache,
    budget: &mut Budget,
) -> bool {
    let mut earlier: [Option<GlyphPicture>; NEIGHBOURS] = Default::default();
    glyphs.iter().enumerate().any(|(index, glyph)| {
        let size = (glyph.size / font_size * SIZE).round().to_bits();
        let key = GlyphKey { face: glyph.face, id: glyph.id, size, dilation: 0, outline: 0, subpixel: 0 };
        let picture = cache.picture(key, budget).map(|picture| picture.at(glyph.origin * SIZE / font_size));
        let overlaps = picture.iter().any(|own| earlier.iter().flatten().any(|other| inks_overlap(own, other)));
        earlier[index % NEIGHBOURS] = picture;
        overlaps
    })
}

fn inks_overlap(first: &GlyphPicture, second: &GlyphPicture) -> bool {
    let both = first.rect.intersect(second.rect);
    let count = if both.is_empty() { Default::default() } else { both.size().ceil().as_uvec2() };
    let mut points =
        (0..count.y).flat_map(|y| (0..count.x).map(move |x| both.min + Vec2::new(x as f32, y as f32) + 0.5));
    // Edges that only meet in a texel cover no more than all of it between them.
    points.any(|point| u16::from(alpha(first, point)) + u16::from(alpha(second, point)) > 255)
}

fn alpha(picture: &GlyphPicture, point: Vec2) -> u8 {
    let (Source::Mips(mips), Rect { min, max }) = (&picture.image.texture().source, picture.rect) else { return 0 };
    let level = &mips.levels()[0];
    let texel = ((point - min) / (max - min) * level.size.as_vec2()).as_uvec2().min(level.size - 1);
    level.texels[(texel.y * level.size.x + texel.x) as usize][3]
}
