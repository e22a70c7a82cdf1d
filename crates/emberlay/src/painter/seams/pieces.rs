//! Cuts a fill at whole pixels, so that its straight edges are a plain clip's and only its corners need their boxes.

use glam::Vec2;
use smallvec::{SmallVec, smallvec};

use super::outline::{Corner, HardBox, MAX_BOXES, SAME_PLACE};
use crate::{Rect, list::DrawCommand, painter::snapping::snapped};

#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub clip: Rect,
    /// For each of the fill's boxes, whether it still cuts the piece.
    kept: [bool; MAX_BOXES],
    /// How far each box's edge has moved inward, in pixels.
    pub insets: [f32; MAX_BOXES],
}

impl Piece {
    pub fn whole(draw: &DrawCommand, boxes: &[HardBox]) -> Self {
        let kept = std::array::from_fn(|index| boxes.get(index).is_some_and(|hard| !hard.is_repeat));
        Self { clip: draw.clip, kept, insets: [0.0; MAX_BOXES] }
    }

    pub fn with_clip(self, clip: Rect) -> Self {
        Self { clip, ..self }
    }

    /// What the piece's clip and its upright boxes leave, apart from their corners.
    pub fn outline(&self, boxes: &[HardBox]) -> Rect {
        let kept = boxes.iter().zip(self.kept).filter(|(hard, kept)| *kept && !hard.is_hole);
        kept.filter_map(|(hard, _)| hard.upright).fold(self.clip, Rect::intersect)
    }

    pub fn keeps(&self, index: usize) -> bool {
        self.kept[index]
    }

    pub fn is_moved(&self) -> bool {
        self.insets != [0.0; MAX_BOXES]
    }
}

impl HardBox {
    /// The corners that a plain clip cannot stand for and that lie in these pixels.
    pub fn corners_in(&self, pixels: Rect) -> impl Iterator<Item = &Corner> {
        self.corners.iter().filter(move |corner| self.zone(corner).is_some_and(|zone| zone.overlaps(pixels)))
    }

    /// The whole pixels in which an upright box's corner is no plain clip's.
    fn zone(&self, corner: &Corner) -> Option<Rect> {
        let inside = corner.tip + corner.diagonal() * SAME_PLACE;
        (self.upright.is_some() && !self.is_repeat && (self.is_hole || corner.is_round()))
            .then(|| snapped(Rect::from_points([corner.tip, corner.center, inside])).round_out())
    }
}

/// Adds the pieces of a fill with this clip and these boxes.
pub fn cut(clip: Rect, boxes: &[HardBox], pieces: &mut Vec<Piece>) {
    let solid = boxes.iter().filter(|hard| !hard.is_hole).filter_map(|hard| hard.upright).fold(clip, Rect::intersect);
    if solid.is_empty() {
        return;
    }
    let bounds = solid.round_out();
    let zones =
        || boxes.iter().flat_map(|hard| hard.corners.iter().filter_map(move |corner| Some((hard, hard.zone(corner)?))));
    let rows = cuts(bounds, 1, zones().map(|(_, zone)| zone));
    for row in rows.windows(2) {
        let band = Rect::new(bounds.min.with_y(row[0]), bounds.max.with_y(row[1]));
        // A hole parts every row that it crosses.
        let parts = |hard: &HardBox, zone: Rect| {
            zone.overlaps(band) || (hard.is_hole && hard.upright.is_some_and(|hole| hole.overlaps(band)))
        };
        let columns = cuts(band, 0, zones().filter(|&(hard, zone)| parts(hard, zone)).map(|(_, zone)| zone));
        let cells = columns.windows(2).map(|column| Rect::new(band.min.with_x(column[0]), band.max.with_x(column[1])));
        pieces.extend(cells.filter_map(|cell| piece(cell, solid, boxes)));
    }
}

/// Where the bounds and the zones in them start and end along an axis, in order.
pub fn cuts(bounds: Rect, axis: usize, zones: impl Iterator<Item = Rect>) -> SmallVec<[f32; 64]> {
    let low = bounds.min[axis];
    let high = bounds.max[axis];
    let mut cuts: SmallVec<[f32; 64]> = smallvec![low, high];
    cuts.extend(zones.flat_map(|zone| [zone.min[axis], zone.max[axis]]).filter(|&cut| low < cut && cut < high));
    cuts.sort_unstable_by(f32::total_cmp);
    cuts.dedup();
    cuts
}

fn piece(cell: Rect, solid: Rect, boxes: &[HardBox]) -> Option<Piece> {
    let mut piece = Piece { clip: cell.intersect(solid), kept: [false; MAX_BOXES], insets: [0.0; MAX_BOXES] };
    for (index, hard) in boxes.iter().enumerate().filter(|(_, hard)| !hard.is_repeat) {
        let Some(rect) = hard.upright else {
            piece.kept[index] = true;
            continue;
        };
        let kept = || boxes.iter().zip(piece.kept).filter(|(other, kept)| *kept && other.is_hole == hard.is_hole);
        if hard.corners_in(cell).next().is_some() {
            piece.kept[index] = !hard.corners_in(cell).all(|corner| kept().any(|(other, _)| other.has(corner)));
        } else if hard.is_hole {
            match without(piece.clip, rect) {
                Some(rest) => piece.clip = rest,
                None => piece.kept[index] = true,
            }
        }
    }
    if piece.clip.is_empty() {
        return None;
    }
    // A box that is kept gives the piece its edges, which the clip must not cut again.
    let kept = boxes.iter().zip(piece.kept).filter(|(hard, kept)| *kept && !hard.is_hole);
    for rect in kept.filter_map(|(hard, _)| hard.upright) {
        let repeats = |own: Vec2, edge: Vec2| (own - edge).abs().cmplt(Vec2::splat(SAME_PLACE));
        let Rect { min, max } = piece.clip;
        piece.clip.min = Vec2::select(repeats(min, rect.min), min.floor(), min);
        piece.clip.max = Vec2::select(repeats(max, rect.max), max.ceil(), max);
    }
    Some(piece)
}

/// What a hole leaves of a rectangle, if that is one rectangle.
fn without(mut rect: Rect, hole: Rect) -> Option<Rect> {
    if !rect.overlaps(hole) {
        return Some(rect);
    }
    let covers_min = hole.min.cmple(rect.min);
    let covers_max = hole.max.cmpge(rect.max);
    let axis = (0..2).find(|&axis| covers_min.test(1 - axis) && covers_max.test(1 - axis))?;
    match (covers_min.test(axis), covers_max.test(axis)) {
        (true, _) => rect.min[axis] = hole.max[axis],
        (false, true) => rect.max[axis] = hole.min[axis],
        (false, false) => return None,
    }
    Some(rect)
}
