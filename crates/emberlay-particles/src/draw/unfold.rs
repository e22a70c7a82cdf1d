//! Takes the folds out of a strip that bends more tightly than it is wide.
//!
//! The inner side of such a bend runs backward and crosses itself, and what lies in that loop would blend up to three
//! times. So the loop's vertices are gathered on the crossing, and the bend becomes a fan around it.

use std::ops::RangeInclusive;

use glam::Vec2;

use crate::section::Section;

/// The most sections on each side of a fold in which its crossing is looked for.
const FARTHEST: usize = 48;

/// Works from the head, which is the last section. Each pair of segments that is compared is taken from `effort`.
pub fn unfold(sections: &mut [Section], effort: &mut usize) {
    let mut at = sections.len() - 1;
    while at > 0 && *effort > 0 {
        let [older, newer] = [&sections[at - 1], &sections[at]];
        let way = older.center - newer.center;
        let drift = (older.up - newer.up).dot(way);
        // `tracing::is_folded` is the same test in lanes.
        let is_folded = drift.abs() > way.length_squared();
        // Sharp corners are bevelled instead, and need their own sections as they are.
        at = match is_folded & !older.has(Section::CORNER) & !newer.has(Section::CORNER) {
            true => gather(sections, at, usize::from(drift < 0.0), effort),
            false => at - 1,
        };
    }
}

/// Closes the widest loop around the segment that runs backward from `fold` to the section before it. Gives the section
/// to go on from.
#[cold]
fn gather(sections: &mut [Section], fold: usize, side: usize, effort: &mut usize) -> usize {
    let width_squared = 4.0 * sections[fold].up.length_squared();
    let leads_to = |from: usize, to: usize| {
        !sections[to].has(Section::CORNER)
            && sections[from].center.distance_squared(sections[fold].center) < width_squared
    };
    let newer = (fold + 1..sections.len()).take(FARTHEST);
    let newest = newer.take_while(|&at| leads_to(at - 1, at)).last().unwrap_or(fold);
    let older = (0..fold - 1).rev().take(FARTHEST);
    let oldest = older.take_while(|&at| leads_to(at + 1, at)).last().unwrap_or(fold - 1);
    *effort = effort.saturating_sub((newest + 1 - fold) * (fold - oldest));

    let Some((new, old, point)) = widest_loop(sections, oldest..=newest, fold, side) else { return oldest };
    for section in &mut sections[old..new] {
        let mut sides = section.sides();
        sides[side] = point;
        section.center = sides[0].midpoint(sides[1]);
        section.up = (sides[1] - sides[0]) * 0.5;
    }
    old
}

/// The newest segment that crosses one beyond the fold, the oldest that it crosses, and where. A segment has the number of
/// its newer section.
fn widest_loop(
    sections: &[Section],
    within: RangeInclusive<usize>,
    fold: usize,
    side: usize,
) -> Option<(usize, usize, Vec2)> {
    let sign = if side == 0 { -1.0 } else { 1.0 };
    let place = |section: &Section| section.center + section.up * sign;
    let older = &sections[*within.start()..fold];
    for new in (fold + 1..=*within.end()).rev() {
        let segment = [place(&sections[new]), place(&sections[new - 1])];
        for (old, [end, start]) in (within.start() + 1..).zip(older.array_windows()) {
            if let Some(point) = crossing(segment, [place(start), place(end)]) {
                return Some((new, old, point));
            }
        }
    }
    None
}

#[inline(always)]
fn crossing([start, end]: [Vec2; 2], [other_start, other_end]: [Vec2; 2]) -> Option<Vec2> {
    /// Half a segment, with a margin that keeps a crossing on a vertex from being missed by both of its segments.
    const HALF: f32 = 0.501;
    let way = end - start;
    let other_way = other_end - other_start;
    let gap = other_start - start;
    let whole = way.perp_dot(other_way);
    let is_within = |part: f32| (part - 0.5 * whole).abs() < HALF * whole.abs();
    let part = gap.perp_dot(other_way);
    (is_within(gap.perp_dot(way)) && is_within(part)).then(|| start + way * (part / whole))
}
