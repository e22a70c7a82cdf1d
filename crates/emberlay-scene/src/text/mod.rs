//! Text: shaped once, broken into lines when its box changes, and rasterised when its scale does.

mod fonts;
mod glyphs;

use emberlay::{Color, Glyph, Image, Painter, Rect};
use glam::{Affine2, Mat2, Vec2};
use parley::{Alignment, AlignmentOptions, Layout, PositionedLayoutItem};
use rustc_hash::FxHashSet;

use self::glyphs::{Face, GlyphKey, PHASES};
pub(crate) use self::{fonts::Fonts, glyphs::GlyphCache};
use crate::desc::{
    Align, TextDesc,
    check::{ANY, Check},
};

/// A font size and outline, in texels, at which every glyph still fits a shared texture.
const LARGEST: f32 = 1200.0;
/// A text with many different, huge letters is rasterised smaller, to stay within about this many texels.
const MOST_TEXELS: f32 = 16e6;
/// Text that a node scales is rasterised in steps, so that it is not done anew in each frame of a tween.
const STEPS_PER_DOUBLING: f32 = 4.0;

pub(crate) struct Text {
    layout: Layout<()>,
    /// The size of the box that `glyphs` were placed in.
    placed_in: Option<Vec2>,
    glyphs: Vec<PlacedGlyph>,
    different_glyphs: usize,
    reach: Rect,
    pictures: Pictures,
}

struct PlacedGlyph {
    face: usize,
    id: u16,
    origin: Vec2,
}

/// The glyphs at one scale. Their boxes are in texels from the node's top left.
#[derive(Default)]
struct Pictures {
    texels_per_pixel: f32,
    on_grid: bool,
    letters: Vec<(Image, Rect)>,
    outlines: Vec<(Image, Rect)>,
}

impl Text {
    pub fn new(layout: Layout<()>) -> Self {
        Self {
            layout,
            placed_in: None,
            glyphs: Vec::new(),
            different_glyphs: 0,
            reach: Rect::NOTHING,
            pictures: Pictures::default(),
        }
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
        self.different_glyphs = self.glyphs.iter().map(|glyph| (glyph.face, glyph.id)).collect::<FxHashSet<_>>().len();
        let shadow = desc.shadow.as_ref().map_or(Vec2::ZERO, |shadow| shadow.offset.abs());
        let margin = 1.5 * desc.size + outline_width(desc) + shadow;
        self.reach = Rect::from_points(self.glyphs.iter().map(|glyph| glyph.origin)).expand(margin);
        self.pictures.texels_per_pixel = 0.0;
    }

    pub fn paint(&mut self, painter: &mut Painter, desc: &TextDesc, tint: Color, cache: &mut GlyphCache) {
        if !painter.is_visible(self.reach) {
            return;
        }
        let (transform, ui_scale) = (painter.target_from_local(), painter.viewport().scale);
        let largest =
            LARGEST.min((MOST_TEXELS / self.different_glyphs as f32).sqrt()) / (desc.size + 2.0 * outline_width(desc));
        let on_grid = ui_scale <= largest && transform.matrix2.abs_diff_eq(Mat2::IDENTITY * ui_scale, 1e-4);
        let scale = if on_grid { ui_scale } else { stepped_scale(transform.matrix2).min(largest) };
        if (self.pictures.texels_per_pixel, self.pictures.on_grid) != (scale, on_grid) {
            self.rasterize(desc, scale, on_grid, cache);
        }
        let mut draw = |pictures: &[(Image, Rect)], offset: Vec2, color: Color| {
            let moved = transform * Affine2::from_translation(offset);
            painter.set_target_from_local(match on_grid {
                true => Affine2::from_translation(moved.translation.round()),
                false => moved * Affine2::from_scale(Vec2::splat(scale.recip())),
            });
            painter.glyphs(pictures.iter().map(|(image, rect)| Glyph::new(image, *rect)), color * tint);
        };
        let Pictures { letters, outlines, .. } = &self.pictures;
        if let Some(shadow) = &desc.shadow {
            draw(outlines, shadow.offset, shadow.color);
            draw(letters, shadow.offset, shadow.color);
        }
        if let Some(outline) = &desc.outline {
            draw(outlines, Vec2::ZERO, outline.color);
        }
        draw(letters, Vec2::ZERO, desc.color);
        painter.set_target_from_local(transform);
    }

    fn rasterize(&mut self, desc: &TextDesc, scale: f32, on_grid: bool, cache: &mut GlyphCache) {
        let mut pictures = |outline: f32| {
            let pictures = self.glyphs.iter().filter_map(|glyph| {
                let exact = glyph.origin * scale;
                let across = (exact.x * PHASES).round() / PHASES;
                let (origin, phase) = match on_grid {
                    true => (Vec2::new(across.floor(), exact.y.round()), (across.rem_euclid(1.0) * PHASES) as u8),
                    false => (exact, 0),
                };
                let (size, outline) = ((desc.size * scale).to_bits(), (outline * scale).to_bits());
                let (image, rect) = cache.picture(GlyphKey { face: glyph.face, id: glyph.id, size, outline, phase })?;
                Some((image, Rect::new(rect.min + origin, rect.max + origin)))
            });
            pictures.collect()
        };
        let outlines = if outline_width(desc) > 0.0 { pictures(outline_width(desc)) } else { Vec::new() };
        self.pictures = Pictures { texels_per_pixel: scale, on_grid, letters: pictures(0.0), outlines };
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

fn stepped_scale(matrix: Mat2) -> f32 {
    let scale = matrix.x_axis.length().max(matrix.y_axis.length()).max(1e-3);
    ((scale.log2() * STEPS_PER_DOUBLING - 0.01).ceil() / STEPS_PER_DOUBLING).exp2()
}
