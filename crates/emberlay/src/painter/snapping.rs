//! Takes the rounding errors out of transforms and edges that are meant to lie on the pixel grid.

use glam::{Affine2, Vec2};

use crate::Rect;

/// A part of an axis below this share of the whole is a rounding error, as a quarter turn leaves.
const AXIS_ROUNDING: f32 = 1e-6;
/// An edge this near to a pixel's edge, in pixels, misses it only by rounding.
pub(crate) const EDGE_ROUNDING: f32 = 1e-3;

/// The transform without its rounding errors, if it keeps boxes upright.
pub(super) fn axis_aligned(transform: Affine2) -> Option<Affine2> {
    let cleaned = |axis: Vec2| {
        Vec2::select(axis.abs().cmplt(Vec2::splat(axis.abs().max_element() * AXIS_ROUNDING)), Vec2::ZERO, axis)
    };
    let x = cleaned(transform.matrix2.x_axis);
    let y = cleaned(transform.matrix2.y_axis);
    let upright = (x.y == 0.0 && y.x == 0.0) || (x.x == 0.0 && y.y == 0.0);
    (upright && transform.is_finite()).then(|| Affine2::from_cols(x, y, transform.translation))
}

/// Moves edges that miss a pixel's edge only by rounding onto it, so that they touch no further pixel.
pub(super) fn snapped(rect: Rect) -> Rect {
    let snap = |corner: Vec2| {
        Vec2::select((corner - corner.round()).abs().cmplt(Vec2::splat(EDGE_ROUNDING)), corner.round(), corner)
    };
    Rect::new(snap(rect.min), snap(rect.max))
}
