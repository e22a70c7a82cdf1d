//! Keeps a look's shapes the same while they scroll.
//!
//! egui moves scrolled content and windows by whole pixels, but then rounds that to 1/32 of a point. At a fractional
//! scale the remainder tips text and frames that lie between two pixels one way or the other, so the picture would be
//! filtered again at every step. While a look moves, that remainder is taken out. At rest it is drawn as egui would.

use egui::{Id, IdMap, Pos2, Shape, Vec2, emath::GUI_ROUNDING};

/// In pixels: breaks a tie as egui does at rest, whatever the rounding errors of a move.
const TIE_BREAK: f32 = 1.0 / 1024.0;

#[derive(Default)]
pub(super) struct Phases(IdMap<Phase>);

struct Phase {
    /// Where the look last rested.
    anchor: Pos2,
    origin: Pos2,
    is_of_this_pass: bool,
}

impl Phases {
    /// How far to move the shapes of a look that begins at `origin`, in the viewport's coordinates.
    pub fn nudge(&mut self, id: Id, origin: Pos2, pixels_per_point: f32) -> Vec2 {
        let moving = self.0.get(&id).filter(|last| last.origin != origin).and_then(|last| {
            let pixels = (last.anchor - origin) * pixels_per_point;
            let remainder = (pixels - pixels.round()) / pixels_per_point;
            let nudge = remainder + Vec2::splat(TIE_BREAK / pixels_per_point);
            (remainder.abs().max_elem() <= GUI_ROUNDING).then_some((last.anchor, nudge))
        });
        let (anchor, nudge) = moving.unwrap_or((origin, Vec2::ZERO));
        self.0.insert(id, Phase { anchor, origin, is_of_this_pass: true });
        nudge
    }

    pub fn end_pass(&mut self) {
        self.0.retain(|_, phase| std::mem::take(&mut phase.is_of_this_pass));
    }
}

/// `Shape::translate`, without its copy of a text's whole layout.
pub(super) fn translate(shape: &mut Shape, offset: Vec2) {
    match shape {
        Shape::Text(text) => text.pos += offset,
        Shape::Vec(parts) => parts.iter_mut().for_each(|part| translate(part, offset)),
        shape => shape.translate(offset),
    }
}
