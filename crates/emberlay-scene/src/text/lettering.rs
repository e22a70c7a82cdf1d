//! Draws letters and their outlines, so that each point of them blends once.

use emberlay::{Color, Glyph, Gradient, Mask, Paint, Painter, Rect, RoundedRect, Threshold, Vertex};
use glam::Vec2;

use super::{PartIndex, glyphs::GlyphPicture};
use crate::desc::TextDesc;

/// A letter or a bar, in texels.
pub(crate) struct Piece {
    pub(super) letter: Shape,
    /// A glyph's outline lies half under the glyph.
    pub(super) outline: Option<Shape>,
    pub(super) gradient_box: Rect,
    pub(super) part: PartIndex,
}

pub(super) enum Shape {
    Glyph(GlyphPicture),
    Bar(RoundedRect),
}

/// The colours of one drawing of a text.
pub(super) struct Ink<'a> {
    pub desc: &'a TextDesc,
    fill: Color,
    pub gradient: Option<&'a Gradient>,
    pub outline: Color,
    /// Multiplies spans and glyphs that have colours of their own.
    tint: Color,
    is_shadow: bool,
}

/// What one letter is painted with, apart from its alpha.
#[derive(Clone, Copy, PartialEq)]
enum LetterFill {
    Plain(Color),
    /// The colour multiplies the gradient.
    Gradient(Color),
}

/// The alphas that the pieces of one group share.
#[derive(Clone, Copy, PartialEq)]
struct Fade {
    letters: f32,
    /// Of the letters and their outline together.
    opacity: f32,
    /// Whether a gradient makes the letters still less opaque in places.
    has_clear_stops: bool,
}

impl<'a> Ink<'a> {
    pub fn letters(desc: &'a TextDesc, tint: Color, gradient: Option<&'a Gradient>) -> Self {
        let outline = desc.outline.as_ref().map_or(Color::TRANSPARENT, |outline| outline.color * tint);
        Self { desc, fill: desc.color * tint, gradient, outline, tint, is_shadow: false }
    }

    pub fn shadow(desc: &'a TextDesc, color: Color) -> Self {
        Self { desc, fill: color, gradient: None, outline: color, tint: color, is_shadow: true }
    }

    /// Whether any letter is less than opaque under this opacity.
    pub fn is_translucent(&self, opacity: f32) -> bool {
        let mut fades = (0..=self.desc.spans.len()).map(|index| self.fade(PartIndex(index as u32)));
        fades.any(|fade| fade.letters * fade.opacity * opacity < 1.0)
    }

    fn span_color(&self, part: PartIndex) -> Option<Color> {
        part.span(self.desc)?.color.filter(|_| !self.is_shadow)
    }

    fn fade(&self, part: PartIndex) -> Fade {
        let own = self.span_color(part);
        let gradient = self.desc.gradient.as_ref().filter(|_| self.gradient.is_some() && own.is_none());
        Fade {
            letters: (self.fill.a * own.map_or(1.0, |color| color.a)).min(1.0),
            opacity: part.span(self.desc).map_or(1.0, |span| span.opacity),
            has_clear_stops: gradient.is_some_and(|gradient| gradient.stops.iter().any(|stop| stop.1.a < 1.0)),
        }
    }

    fn fill(&self, piece: &Piece) -> LetterFill {
        match (&piece.letter, self.span_color(piece.part)) {
            (Shape::Glyph(picture), _) if picture.is_colored => LetterFill::Plain(self.tint),
            (_, Some(own)) => LetterFill::Plain(own * self.tint),
            (_, None) if self.gradient.is_some() => LetterFill::Gradient(self.fill),
            (_, None) => LetterFill::Plain(self.fill),
        }
    }
}

/// Letters, and around them an outline in another colour.
pub(super) struct Lettering<'a> {
    pub pieces: &'a [Piece],
    pub ink: &'a Ink<'a>,
    /// Whether letters lie on each other or on their outlines. It matters only for translucent ones.
    pub overlaps: bool,
}

/// Pieces in a row that fade alike.
struct Group<'a> {
    pieces: &'a [Piece],
    ink: &'a Ink<'a>,
    fade: Fade,
    /// Whether letters and outline are flattened and faded together, which leaves no seam between them.
    is_flattened: bool,
}

impl Lettering<'_> {
    /// Each step is done for all groups before the next, so that no outline covers the opaque letters of another span.
    pub fn paint(&self, painter: &mut Painter) {
        let ink = self.ink;
        let opacity = painter.current_opacity();
        let alike =
            |first: &Piece, second: &Piece| first.part == second.part || ink.fade(first.part) == ink.fade(second.part);
        for step in [Group::paint_beneath, Group::paint_flattened, Group::paint_on_top] {
            for pieces in self.pieces.chunk_by(alike) {
                let fade = ink.fade(pieces[0].part);
                let is_flattened = self.overlaps && fade.letters * fade.opacity * opacity < 1.0;
                let group = Group { pieces, ink, fade, is_flattened };
                if fade.opacity == 1.0 {
                    step(&group, painter);
                } else if fade.opacity > 0.0 {
                    painter.scoped(|painter| {
                        painter.opacity(fade.opacity);
                        step(&group, painter);
                    });
                }
            }
        }
    }
}

impl Group<'_> {
    fn outlines(&self) -> impl Iterator<Item = &Shape> + Clone {
        self.pieces.iter().flat_map(|piece| &piece.outline)
    }

    /// The alpha up to which the outline may lie under the letters, which hide that much of it.
    fn hidden_alpha(&self) -> f32 {
        if self.fade.has_clear_stops { 0.0 } else { self.fade.letters }
    }

    /// An outline that is more opaque than its letters gets the rest beneath them, with the letters cut out.
    fn paint_beneath(&self, painter: &mut Painter) {
        let opacity = painter.current_opacity();
        let inner = self.hidden_alpha();
        let outer = self.ink.outline.a.min(1.0);
        if outer > inner && self.outlines().next().is_some() {
            painter.scoped(|painter| {
                painter.drawn_mask_inverted(Threshold::range(0.0, 1.0), |painter| {
                    draw(painter, self.pieces.iter().map(|piece| &piece.letter), Color::WHITE)
                });
                self.paint_outlines(painter, (outer - inner) / (1.0 - inner * opacity));
            });
        }
        if !self.is_flattened && !self.fade.has_clear_stops {
            self.paint_outlines(painter, outer);
        }
    }

    fn paint_flattened(&self, painter: &mut Painter) {
        if self.is_flattened && self.fade.letters > 0.0 {
            flattened(painter, self.fade.letters, |painter| {
                if !self.fade.has_clear_stops {
                    self.paint_outlines(painter, self.ink.outline.a.min(1.0) / self.fade.letters);
                }
                self.paint_letters(painter, 1.0);
            });
        }
    }

    fn paint_on_top(&self, painter: &mut Painter) {
        if !self.is_flattened {
            self.paint_letters(painter, self.fade.letters);
        }
    }

    fn paint_letters(&self, painter: &mut Painter, alpha: f32) {
        for alike in self.pieces.chunk_by(|first, second| self.ink.fill(first) == self.ink.fill(second)) {
            match (self.ink.fill(&alike[0]), self.ink.gradient) {
                (LetterFill::Gradient(color), Some(gradient)) => {
                    let paint = Paint::from(gradient).tinted(color.with_alpha(alpha));
                    alike.iter().for_each(|piece| draw_with_gradient(painter, piece, paint));
                }
                (LetterFill::Plain(color) | LetterFill::Gradient(color), _) => {
                    draw(painter, alike.iter().map(|piece| &piece.letter), color.with_alpha(alpha));
                }
            }
        }
    }

    fn paint_outlines(&self, painter: &mut Painter, alpha: f32) {
        if self.outlines().nth(1).is_some() && alpha * painter.current_opacity() < 1.0 {
            flattened(painter, alpha, |painter| draw(painter, self.outlines(), self.ink.outline.with_alpha(1.0)));
        } else {
            draw(painter, self.outlines(), self.ink.outline.with_alpha(alpha.min(1.0)));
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

fn draw<'a>(painter: &mut Painter, shapes: impl Iterator<Item = &'a Shape> + Clone, color: Color) {
    let glyphs = shapes.clone().filter_map(|shape| match shape {
        Shape::Glyph(picture) => Some(Glyph::new(&picture.image, picture.rect)),
        Shape::Bar(_) => None,
    });
    painter.glyphs(glyphs, color);
    for shape in shapes {
        if let Shape::Bar(bar) = shape {
            painter.fill(*bar, color);
        }
    }
}

/// The letter masks a quad of the gradient. That needs no layer, and no draw call of its own.
fn draw_with_gradient(painter: &mut Painter, piece: &Piece, paint: Paint) {
    painter.scoped(|painter| {
        let covered = match &piece.letter {
            Shape::Glyph(picture) => {
                painter.mask(&Mask::image(picture.rect, &picture.image));
                picture.rect
            }
            Shape::Bar(bar) => {
                painter.clip(bar.rect);
                bar.rect.expand(Vec2::ONE)
            }
        };
        let share = |corner: Vec2| (corner - piece.gradient_box.min) / piece.gradient_box.size();
        let corners = covered.corners().map(|corner| Vertex::new(corner.extend(0.0), share(corner), [u8::MAX; 4]));
        painter.flat_triangles(&corners, &[0, 1, 2, 0, 2, 3], paint);
    });
}
