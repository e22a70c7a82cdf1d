//! Moves a piece's round corner out of sight, under the same corner of a later fill.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Vec2;

use super::{
    Shape,
    outline::{Corner, HardBox, SAME_PLACE},
    pieces::Piece,
};
use crate::{
    Rect,
    list::{Link, LinkShape},
};

/// Shifts below this, in pixels, are not worth a link.
pub const LEAST_SHIFT: f32 = 0.02;

/// The piece with its boxes' insets.
pub fn mend<'a>(shape: Shape<'a>, piece: &Piece, later: impl Iterator<Item = Shape<'a>> + Clone) -> Piece {
    let mut mended = *piece;
    for (index, hard) in shape.boxes.iter().enumerate().filter(|&(index, _)| piece.keeps(index)) {
        let insets = hard.corners_in(piece.clip).map(|corner| {
            let under = later.clone().map(|other| inset_under(shape, hard, corner, piece.clip, other));
            under.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
        });
        // One link serves all the corners of a narrow piece.
        let inset = insets.reduce(|a, b| if a * b <= 0.0 { 0.0 } else { a.abs().min(b.abs()).copysign(a) });
        mended.insets[index] = inset.filter(|inset| inset.abs() > LEAST_SHIFT).unwrap_or(0.0);
    }
    mended
}

/// A corner moves into the later fill, whichever side of it that is on.
fn inset_under(shape: Shape, hard: &HardBox, corner: &Corner, clip: Rect, other: Shape) -> f32 {
    let (Some(rect), Some(same)) = (hard.upright, other.boxes.iter().find(|theirs| theirs.has(corner))) else {
        return 0.0;
    };
    let solids = other.boxes.iter().filter(|theirs| !theirs.is_hole).filter_map(|theirs| theirs.upright);
    let reach = solids.fold(other.draw.clip, Rect::intersect).expand(Vec2::splat(SAME_PLACE));
    if !reach.contains_rect(clip.intersect(rect)) {
        return 0.0;
    }
    let inward = if same.is_hole { -1.0 } else { 1.0 };
    let is_other_box = |index: usize| !other.boxes[index].has(corner) && other.boxes[index].is_hole == same.is_hole;
    let on_arc = corner.center + (corner.tip - corner.center) * FRAC_1_SQRT_2;
    let hiding = other.hiding(shape, on_arc + corner.diagonal() * 0.35 * inward, is_other_box);
    other.shift_under(same, hiding) * inward
}

/// A box's link with its edges this many pixels further in, unless that is 0.
pub fn inset(link: &Link, pixels: f32) -> Option<Link> {
    let LinkShape::Box { radius, softness } = link.shape else { return None };
    let inset = Vec2::AXES.map(|normal| link.pixel_width(normal) * pixels);
    let half_size = (link.half_size - Vec2::from(inset)).max(Vec2::splat(1e-6));
    let radius = radius.map(|radius| if radius > 0.0 { radius - inset[0].min(inset[1]) } else { 0.0 });
    let shape = LinkShape::Box { radius: radius.map(|radius| radius.clamp(0.0, half_size.min_element())), softness };
    (pixels != 0.0).then_some(Link { half_size, shape, ..*link })
}
