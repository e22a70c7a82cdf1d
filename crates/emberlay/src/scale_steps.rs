//! Scales come in steps, so that what is made for one is not made anew in each frame of a tween.

use glam::Mat2;

/// A raster is then at most a fifth larger than it is drawn.
const RASTER_STEPS_PER_DOUBLING: f32 = 4.0;
/// A scale that rounding has taken this share of a step beyond one stays on that step.
const STEP_SLACK: f32 = 0.01;

/// The texels for each unit at which to rasterise a glyph or a path that is drawn with this matrix.
///
/// The matrix's greater scale is rounded up to one of four steps in each doubling.
pub fn raster_scale(target_from_local: Mat2) -> f32 {
    step_up(target_from_local.x_axis.length().max(target_from_local.y_axis.length()), RASTER_STEPS_PER_DOUBLING)
}

pub(crate) fn step_up(scale: f32, steps_per_doubling: f32) -> f32 {
    ((scale.log2() * steps_per_doubling - STEP_SLACK).ceil() / steps_per_doubling).exp2()
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn a_raster_scale_rounds_up_but_not_for_a_rounding_error() {
        let stepped = [0.0, 0.9, 1.0001, 1.7, 2.0].map(|scale| raster_scale(Mat2::from_diagonal(vec2(0.0, -scale))));
        assert_eq!(stepped, [0.0, 1.0, 1.0, 2.0, 2.0]);
    }
}
