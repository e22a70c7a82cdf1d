//! Moves a piece's round corner out of sight, under the same corner of later fills.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use glam::Vec2;

use super::{
    FillShape,
    outline::{Corner, SAME_PLACE},
    pieces::Piece,
};
use crate::{
    Rect,
    list::{Link, LinkShape, MIN_DIVISOR},
};

/// Shifts below this, in pixels, are not worth a link.
pub const MIN_SHIFT: f32 = 0.02;

/// An arc is looked at about every two pixels, and in this many steps at most.
const MAX_STEPS: f32 = 16.0;

/// The piece with its boxes' insets.
pub fn mend<'a>(shape: FillShape<'a>, piece: &Piece, later: impl Iterator<Item = FillShape<'a>> + Clone) -> Piece {
    let mut mended = *piece;
    let shown = piece.clip.expand(Vec2::splat(SAME_PLACE));
    for (index, hard) in shape.boxes.iter().enumerate().filter(|&(index, _)| piece.keeps(index)) {
        let points = hard.corners_in(piece.clip).flat_map(|corner| points_on(corner).map(move |point| (corner, point)));
        let insets = points.filter(|&(_, point)| shown.contains(point)).map(|(corner, point)| {
            let under = later.clone().map(|other| inset_under(shape, corner, point, other));
            under.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
        });
        // One link serves the whole piece, so it moves only as far as it is hidden everywhere.
        let inset = insets.reduce(|a, b| if a * b <= 0.0 { 0.0 } else { a.abs().min(b.abs()).copysign(a) });
        mended.insets[index] = inset.filter(|inset| inset.abs() > MIN_SHIFT).unwrap_or(0.0);
    }
    mended
}

/// Points of an upright corner's arc, from end to end.
fn points_on(corner: &Corner) -> impl Iterator<Item = Vec2> {
    let radii = corner.tip - corner.center;
    let steps = (radii.abs().max_element() * FRAC_PI_2 / 2.0).ceil().clamp(1.0, MAX_STEPS);
    (0..=steps as u32).map(move |step| corner.center + radii * Vec2::from_angle(step as f32 / steps * FRAC_PI_2))
}

/// A corner moves into the later fill, whichever side of it that is on.
fn inset_under(shape: FillShape, corner: &Corner, point: Vec2, other: FillShape) -> f32 {
    let Some(same) = other.boxes.iter().find(|theirs| theirs.has(corner)) else { return 0.0 };
    let solids = other.boxes.iter().filter(|theirs| !theirs.is_hole).filter_map(|theirs| theirs.upright);
    if !solids.fold(other.draw.clip, Rect::intersect).expand(Vec2::splat(SAME_PLACE)).contains(point) {
        return 0.0;
    }
    let inward = if same.is_hole { -1.0 } else { 1.0 };
    let normal = (corner.center - point).normalize_or(corner.diagonal() * FRAC_1_SQRT_2);
    let is_other_box = |index: usize| !other.boxes[index].has(corner) && other.boxes[index].is_hole == same.is_hole;
    other.shift_under(same, other.hiding(shape, point + normal * inward / 2.0, is_other_box)) * inward
}

/// A box's link with its edges this many pixels further in, unless that is 0.
pub fn inset(link: &Link, pixels: f32) -> Option<Link> {
    let LinkShape::Box { radius, softness } = link.shape else { return None };
    let inset = Vec2::AXES.map(|normal| link.pixel_width(normal) * pixels);
    let half_size = (link.half_size - Vec2::from(inset)).max(Vec2::splat(MIN_DIVISOR));
    let radius = radius.map(|radius| if radius > 0.0 { radius - inset[0].min(inset[1]) } else { 0.0 });
    let shape = LinkShape::Box { radius: radius.map(|radius| radius.clamp(0.0, half_size.min_element())), softness };
    (pixels != 0.0).then_some(Link { half_size, shape, ..*link })
}
