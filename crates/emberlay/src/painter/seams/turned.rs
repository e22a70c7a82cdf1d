//! Moves the sides of a turned box out of sight, under later fills that share them from end to end.

use glam::{Affine2, Vec2};
use smallvec::SmallVec;

use super::{
    FillShape, MovedLink,
    corners::MIN_SHIFT,
    outline::{CORNER_SIGNS, HardBox, SAME_PLACE},
};
use crate::list::{Link, LinkShape, MIN_DIVISOR};

/// Sides whose angle has a smaller sine are parallel.
const PARALLEL: f32 = 1e-3;

/// The straight part of a box's side, in target space.
pub struct Side {
    pub start: Vec2,
    pub end: Vec2,
    /// From the side's start to its end; a pixel long.
    pub along: Vec2,
    /// At a right angle to the side, into the box; a pixel long.
    inward: Vec2,
}

/// The top, right, bottom and left.
pub fn sides(hard: &HardBox) -> [Side; 4] {
    std::array::from_fn(|index| {
        let from = &hard.corners[index];
        let to = &hard.corners[(index + 1) % 4];
        let along = from.inward[index % 2];
        let across = from.inward[1 - index % 2];
        let inward = along.perp() * along.perp_dot(across).signum();
        // The way from a tip to its arc's centre, without the part that runs across.
        let on_side = |tip: Vec2, center: Vec2| tip + along * (center - tip).perp_dot(across) / along.perp_dot(across);
        Side { start: on_side(from.tip, from.center), end: on_side(to.tip, to.center), along, inward }
    })
}

pub fn mend<'a>(
    shape: FillShape<'a>,
    later: impl Iterator<Item = FillShape<'a>> + Clone,
) -> impl Iterator<Item = MovedLink> {
    shape.boxes.iter().filter(|hard| hard.upright.is_none() && !hard.is_repeat).filter_map(move |hard| {
        let insets = sides(hard).map(|side| inset_of(shape, &side, later.clone()));
        let link = insets.iter().any(|inset| inset.abs() > MIN_SHIFT).then(|| &shape.list.links[hard.link as usize])?;
        Some(MovedLink { replaces: hard.link, link: with_insets(link, insets) })
    })
}

/// A length of a side that a later fill shares.
struct SharedLength {
    from: f32,
    to: f32,
    inset: f32,
}

fn inset_of<'a>(shape: FillShape<'a>, side: &Side, later: impl Iterator<Item = FillShape<'a>>) -> f32 {
    let length = (side.end - side.start).dot(side.along);
    let mut all: SmallVec<[SharedLength; 32]> = SmallVec::new();
    for other in later {
        for hard in other.boxes.iter().filter(|hard| hard.upright.is_none() && !hard.is_repeat) {
            all.extend(sides(hard).iter().filter_map(|theirs| share(shape, side, length, other, hard, theirs)));
        }
    }
    all.sort_unstable_by(|a, b| a.from.total_cmp(&b.from));
    // Fills beside it count before those on it: with both, whatever it covers is hidden.
    let least = |sign: f32| {
        let mut reached = 0.0f32;
        let mut least = f32::INFINITY;
        for shared in all.iter().filter(|shared| shared.inset * sign > MIN_SHIFT) {
            if shared.from <= reached + 0.5 && shared.to > reached {
                reached = shared.to;
                least = least.min(shared.inset.abs());
            }
        }
        (least.is_finite() && reached >= length - 0.5).then_some(least * sign)
    };
    least(-1.0).or_else(|| least(1.0)).unwrap_or(0.0)
}

fn share(
    shape: FillShape,
    side: &Side,
    length: f32,
    other: FillShape,
    hard: &HardBox,
    theirs: &Side,
) -> Option<SharedLength> {
    let ends = [theirs.start, theirs.end].map(|end| end - side.start);
    let [a, b] = ends.map(|end| end.dot(side.along).clamp(0.0, length.max(0.0)));
    if ends.iter().any(|end| end.dot(side.inward).abs() > SAME_PLACE) || (a - b).abs() < 1.0 {
        return None;
    }
    let from = a.min(b);
    let to = a.max(b);
    let into_theirs = theirs.inward * if hard.is_hole { -1.0 } else { 1.0 };
    let is_other_box = |index: usize| {
        let own = &other.boxes[index];
        own.is_hole == hard.is_hole
            && !sides(own).iter().any(|its| {
                (its.start - side.start).dot(side.inward).abs() < SAME_PLACE
                    && its.along.perp_dot(side.along).abs() < PARALLEL
            })
    };
    let points = [from + 0.5, (from + to) / 2.0, to - 0.5].map(|at| side.start + side.along * at + into_theirs * 0.5);
    let hiding = points.map(|point| other.hiding(shape, point, is_other_box)).into_iter().fold(1.0, f32::min);
    Some(SharedLength { from, to, inset: other.shift_under(hard, hiding) * into_theirs.dot(side.inward).signum() })
}

fn with_insets(link: &Link, [top, right, bottom, left]: [f32; 4]) -> Link {
    let pixel = Vec2::from(Vec2::AXES.map(|normal| link.pixel_width(normal)));
    let before = Vec2::new(left, top) * pixel;
    let after = Vec2::new(right, bottom) * pixel;
    let mut moved = link.clone();
    moved.half_size = (link.half_size - (before + after) / 2.0).max(Vec2::splat(MIN_DIVISOR));
    moved.local_from_target = Affine2::from_translation((after - before) / 2.0) * link.local_from_target;
    if let LinkShape::Box { radius, .. } = &mut moved.shape {
        let radii = [&mut radius.top_left, &mut radius.top_right, &mut radius.bottom_right, &mut radius.bottom_left];
        for (radius, signs) in radii.into_iter().zip(CORNER_SIGNS).filter(|(radius, _)| **radius > 0.0) {
            let inset = Vec2::select(signs.cmplt(Vec2::ZERO), before, after);
            *radius = (*radius - (inset.x + inset.y) / 2.0).clamp(0.0, moved.half_size.min_element());
        }
    }
    moved
}
