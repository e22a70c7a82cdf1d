//! The greatest alpha within a distance, in one step or a few.
//!
//! Spreading by two radii in turn spreads by their sum. After the first step every detail is a disc, so the next needs
//! only as many readings as it takes for those discs to overlap.

use std::f32::consts::TAU;

use glam::Vec2;

use super::steps::{Chain, Ending, Grid, Picture};
use crate::{
    list::{Kernel, Spread},
    painter::Painter,
};

/// Up to this many pixels, one step is enough.
const MAX_ONLY_RADIUS: f32 = 3.0;
/// The radius of the first of several steps.
const FIRST_RADIUS: f32 = 2.25;
/// The distance between the first step's readings, in pixels, at which none misses a thin line.
const DENSE_SPACING: f32 = 0.75;
/// A later step adds at most this many times the radius so far.
const MAX_GROWTH: f32 = 12.0;
/// Discs on rings that are this many of their radii apart leave no hole.
const RING_SPACING: f32 = 1.4;
/// The depth of the dents between the discs on the outermost ring: in pixels, or as a share of a wide outline's width.
const MAX_DENT: f32 = 0.1;
const MAX_DENT_SHARE: f32 = 0.002;

impl Painter<'_> {
    pub(super) fn spread(
        &mut self,
        chain: &Chain,
        mut source: Picture,
        radius: Vec2,
        inward: bool,
        ending: &Ending,
    ) -> Option<Picture> {
        let whole = radius.max_element();
        let dent = MAX_DENT.max(MAX_DENT_SHARE * whole);
        let mut done = 0.0;
        loop {
            let (added, rings, rim_spacing) = if done == 0.0 {
                let added = if whole <= MAX_ONLY_RADIUS { whole } else { FIRST_RADIUS };
                (added, added / DENSE_SPACING, DENSE_SPACING)
            } else {
                let added = (whole - done).min(MAX_GROWTH * done);
                (added, added / (RING_SPACING * done), (8.0 * dent * done * added / (done + added)).sqrt())
            };
            let spread = Spread {
                radius: radius * (added / whole.max(f32::MIN_POSITIVE)),
                rings: (rings.ceil() as u32).max(1),
                // With a reading on each axis, straight edges move by exactly the radius.
                rim: ((TAU * added / rim_spacing).ceil() as u32).max(8).next_multiple_of(4),
                inward,
            };
            let area = if inward { source.bounds() } else { source.bounds().expand(spread.radius) };
            done += added;
            if done >= whole * (1.0 - 1e-4) {
                return Some(self.push_step(
                    chain,
                    source,
                    Kernel::Spread(spread),
                    chain.last_grid(area, ending)?,
                    ending,
                ));
            }
            let grid = Grid::covering(area.intersect(chain.room), Vec2::ZERO, Vec2::ONE)?;
            source = self.push_step(chain, source, Kernel::Spread(spread), grid, &Ending::NONE);
        }
    }
}
