//! A Gaussian blur in two steps, across and down.
//!
//! The first step also makes the picture smaller, by about half the deviation. So each texel is read equally often at
//! any deviation, and the result is smooth enough to be enlarged bilinearly. Whatever a box or an enlargement blurs by
//! itself is taken off the Gaussian's variance.

use glam::{UVec2, Vec2};

use super::steps::{Chain, Ending, Grid, Picture};
use crate::{
    list::{Kernel, Taps},
    painter::Painter,
};

/// A smaller deviation, in texels, gives the neighbours no weight that shows.
const MIN_DEVIATION: f32 = 0.3;
/// From this many texels of deviation on, a picture is made smaller. An edge is then off by up to 4 levels of 255.
const MIN_DEVIATION_TO_HALVE: f32 = 2.5;
/// A step that only makes a picture smaller takes the mean of at most this many texels along each side.
const MAX_SHRINK: u32 = 4;
/// Such a step is worth its pass for a picture of this many texels. Its result may then be as coarse as the deviation, and
/// an edge is off by up to 8 levels.
const LARGE_PICTURE: u64 = 512 * 512;
/// It is worth it for any picture from this deviation on, at which few pixels would have very many taps each;
const LARGE_DEVIATION: f32 = 32.0;
/// and from this one on, if the picture has been made smaller already.
const LARGE_SHRUNK_DEVIATION: f32 = 12.0;

/// The variance of the mean of so many texels.
fn box_variance(width: UVec2) -> Vec2 {
    ((width * width).as_vec2() - 1.0) / 12.0
}

/// How many texels become one.
fn stride(deviation: f32) -> u32 {
    if deviation < MIN_DEVIATION_TO_HALVE { 1 } else { 2 * (deviation / 4.0).round() as u32 }
}

fn gaussian(variance: f32) -> Taps {
    if variance < MIN_DEVIATION * MIN_DEVIATION { Taps::LINEAR } else { Taps::Gaussian(variance.sqrt()) }
}

impl Painter<'_> {
    /// Blurs by a deviation and moves by an offset, both in pixels.
    pub(super) fn blur(
        &mut self,
        chain: &Chain,
        mut source: Picture,
        deviation: Vec2,
        offset: Vec2,
        ending: &Ending,
    ) -> Option<Picture> {
        if deviation.max_element() < MIN_DEVIATION {
            return self.copy(chain, source.moved(offset), ending);
        }
        let reach = Taps::DEVIATIONS * deviation;
        let blurred = source.moved(offset).bounds().expand(reach);
        // In pixels, as the texels change.
        let mut variance = deviation * deviation;
        let deviation_in =
            |picture: Picture, variance: Vec2| variance.max(Vec2::ZERO).map(f32::sqrt) / picture.grid.texel;
        while let Some(factor) = shrinking(source.grid, deviation_in(source, variance)) {
            let Grid { origin, texel, .. } = source.grid;
            variance -= box_variance(factor) * texel * texel;
            let grid = Grid::covering(source.bounds(), origin, texel * factor.as_vec2())?;
            source =
                self.push_step(chain, source, Kernel::Resample(factor.to_array().map(Taps::Box)), grid, &Ending::NONE);
        }

        let strides = UVec2::from(deviation_in(source, variance).to_array().map(stride));
        let Grid { origin, texel: fine, .. } = source.grid;
        let coarse = fine * strides.as_vec2();
        // An ending needs every pixel, and then the second step finds each of them itself.
        let is_enlarged = coarse.cmpgt(Vec2::ONE) & glam::BVec2::new(true, ending.is_none());
        variance -= Vec2::select(is_enlarged, coarse * coarse / 6.0, Vec2::ZERO);
        variance.y -= box_variance(strides).y * fine.y * fine.y;

        let area = source.bounds().expand(reach * Vec2::X).intersect(chain.room);
        let taps = [gaussian(variance.x / (fine.x * fine.x)), Taps::Box(strides.y)];
        let across =
            self.push_step(chain, source, Kernel::Resample(taps), Grid::covering(area, origin, coarse)?, &Ending::NONE);
        let grid = if ending.is_none() && offset == Vec2::ZERO {
            Grid::covering(blurred.intersect(chain.room), origin, coarse)?
        } else {
            chain.last_grid(blurred, ending)?
        };
        let taps = [Taps::LINEAR, gaussian(variance.y / (coarse.y * coarse.y))];
        Some(self.push_step(chain, across.moved(offset), Kernel::Resample(taps), grid, ending))
    }
}

/// By how much to make a picture smaller first, if that is worth a pass.
fn shrinking(grid: Grid, deviation: Vec2) -> Option<UVec2> {
    let factor = |deviation: f32| [MAX_SHRINK, 2].into_iter().find(|&factor| deviation >= factor as f32).unwrap_or(1);
    let factors = UVec2::from(deviation.to_array().map(factor));
    let large_deviation = if grid.texel == Vec2::ONE { LARGE_DEVIATION } else { LARGE_SHRUNK_DEVIATION };
    let is_worth_it =
        grid.size.as_u64vec2().element_product() >= LARGE_PICTURE || deviation.max_element() > large_deviation;
    (is_worth_it && factors != UVec2::ONE).then_some(factors)
}
