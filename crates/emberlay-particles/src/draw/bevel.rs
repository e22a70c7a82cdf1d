//! Bevels at the sharp corners of strips.
//!
//! Both segments end where their inner sides meet. If they are too short for that they end square, and overlap. A *wedge*,
//! which is a strip of one triangle, fills the gap from the apex to their outer corners.

use std::ops::Range;

use emberlay_base::Rect;
use glam::{BVec4A, Vec2, Vec4, Vec4Swizzles};

use super::slices::fill_between;
use crate::section::Section;

/// Writes the `drawn` sections of a strip to `room`, with its first `bevels` corners bevelled, and says how many that makes.
///
/// Only a closed strip can end on a corner. It has half of that wedge at each end.
pub fn bevel_corners(
    strip: &[Section],
    drawn: Range<usize>,
    mut bevels: usize,
    room: &mut [Section],
    bounds: &mut Rect,
) -> usize {
    let mut len = 0;
    let mut least = Vec4::INFINITY;
    let mut most = Vec4::NEG_INFINITY;
    for at in drawn.clone() {
        let own = &strip[at];
        if !own.has(Section::CORNER) || bevels == 0 {
            room[len] = *own;
            len += 1;
            continue;
        }
        bevels -= 1;
        let bevel = Bevel::new(strip[at - 1].center, own, strip[at + 1].center);
        least = least.min(bevel.ends.centers - bevel.ends.ups.abs());
        most = most.max(bevel.ends.centers + bevel.ends.ups.abs());
        let written = &mut room[len..len + 4];
        bevel.write(own, written);
        len += if at == drawn.start || at + 1 == drawn.end { keep_half(written, at == drawn.start) } else { 4 };
    }
    *bounds = bounds.union(Rect::new(least.xy().min(least.zw()), most.xy().max(most.zw())));
    len
}

/// Leaves the half of a bevel's four sections that belongs to a strip's start, or to its end. Gives how many remain.
#[cold]
fn keep_half(bevel: &mut [Section], starts_strip: bool) -> usize {
    let mut middle = [Section::default()];
    fill_between(&bevel[1], &bevel[2], &mut middle);
    if starts_strip {
        bevel[1] = middle[0];
        bevel.copy_within(1.., 0);
    } else {
        bevel[2] = middle[0];
    }
    bevel.len() - 1
}

/// The middles and the [`Section::up`] of two sections. The one toward the tail comes first in each vector.
struct Pair {
    centers: Vec4,
    ups: Vec4,
}

impl Pair {
    fn between(first_sides: Vec4, second_sides: Vec4) -> Self {
        Self { centers: (first_sides + second_sides) * 0.5, ups: (second_sides - first_sides) * 0.5 }
    }
}

struct Bevel {
    /// Where the two segments end.
    ends: Pair,
    wedge: Pair,
    /// The flags in which the wedge differs from the strip.
    wedge_flags: u32,
}

impl Bevel {
    /// The corner's `own` section is square to the segment on the side of the head.
    #[inline(always)]
    fn new(older: Vec2, own: &Section, newer: Vec2) -> Self {
        let twice = |point: Vec2| Vec4::new(point.x, point.y, point.x, point.y);
        let center = twice(own.center);
        let ways = Vec4::new(older.x, older.y, own.center.x, own.center.y)
            - Vec4::new(own.center.x, own.center.y, newer.x, newer.y);
        let lengths = (ways * ways + (ways * ways).yxwz()).map(f32::sqrt);
        let ways = ways / lengths;
        let (leaving, arriving) = (ways.xy(), ways.zw());
        let sine = arriving.perp_dot(leaving);
        // 1 if `up` points to the inner side.
        let side = 1.0_f32.copysign(sine);
        let extent = own.up.length();
        let inward = ways.yxwz() * Vec4::new(-1.0, 1.0, -1.0, 1.0) * (side * extent);
        let outer = center - inward;
        let cut = extent * sine.abs() / (1.0 + arriving.dot(leaving));
        let fits = (cut > 0.0) & (2.0 * cut <= lengths.x) & (2.0 * cut <= lengths.z);
        let meeting = center + inward.zwzw() - ways.zwzw() * cut;
        let apex = Vec4::select(BVec4A::splat(fits), meeting, center);
        let ends = Pair::between(outer, Vec4::select(BVec4A::splat(fits), meeting, center + inward));

        // The apex is not as far from the wedge's base as the strip is wide.
        let height = (apex - (outer + outer.zwxy()) * 0.5).xy().length();
        let steps = Section::APEX_STEPS as f32 * height / (height + 2.0 * extent);
        let apex_flags = u32::from((steps + 0.5) as u8).clamp(1, Section::APEX_STEPS - 1) << Section::APEX_SHIFT;
        Self {
            ends: Pair { ups: ends.ups * side, ..ends },
            wedge: Pair::between(apex, outer),
            wedge_flags: apex_flags
                | (u32::from(!fits) * Section::FROM_MIDDLE)
                | (u32::from(sine.is_sign_positive()) * Section::MIRRORED),
        }
    }

    /// The end of the older segment, the wedge, and the start of the newer segment.
    #[inline(always)]
    fn write(&self, own: &Section, room: &mut [Section]) {
        let Self { ends, wedge, wedge_flags } = self;
        let plain = own.depth_and_flags & !Section::CORNER;
        let section = |center, up, depth_and_flags| Section { center, up, depth_and_flags, ..*own };
        room[0] = section(ends.centers.xy(), ends.ups.xy(), plain);
        room[1] = section(wedge.centers.xy(), wedge.ups.xy(), plain ^ wedge_flags | Section::STARTS);
        room[2] = section(wedge.centers.zw(), wedge.ups.zw(), plain ^ wedge_flags);
        room[3] = section(ends.centers.zw(), ends.ups.zw(), plain | Section::STARTS);
    }
}
