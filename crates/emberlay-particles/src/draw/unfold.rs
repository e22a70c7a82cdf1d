//! Takes the folds out of a strip that bends more tightly than it is wide.
//!
//! The inner side of such a bend runs backward and crosses itself, and what lies in that loop would blend up to three
//! times. So the loop's vertices are gathered on the crossing, and the bend becomes a fan around it.
//! Where the strip ends before the loop closes, the crossing is that of its side drawn on straight.

use std::ops::{Range, RangeInclusive};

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

    // The side's points from `oldest` on, with one more before and after them.
    let mut points = [Vec2::ZERO; 2 * FARTHEST + 4];
    let count = newest + 1 - oldest;
    points[1..].iter_mut().zip(&sections[oldest..=newest]).for_each(|(point, section)| *point = section.sides()[side]);
    let beyond = |end: usize, before: usize| {
        let outward = (sections[end].center - sections[before].center).normalize_or_zero();
        sections[end].sides()[side] + outward * width_squared.sqrt()
    };
    points[0] = beyond(oldest, oldest + 1);
    points[count + 1] = beyond(newest, newest - 1);

    // One of the two segments is always real, so the crossing lies on the strip.
    let search = |among: RangeInclusive<usize>| widest_loop(&points, among, fold + 1 - oldest);
    let found = search(1..=count)
        .or_else(|| (newest == sections.len() - 1).then(|| search(1..=count + 1))?)
        .or_else(|| (oldest == 0).then(|| search(0..=count))?);
    let Some(Loop { inside, crossing }) = found else { return oldest };
    let inside = oldest + inside.start - 1..oldest + inside.end - 1;
    for section in &mut sections[inside.clone()] {
        let mut sides = section.sides();
        sides[side] = crossing;
        section.center = sides[0].midpoint(sides[1]);
        section.up = (sides[1] - sides[0]) * 0.5;
    }
    inside.start
}

/// Where a side crosses itself.
struct Loop {
    /// The points between the two segments that cross.
    inside: Range<usize>,
    crossing: Vec2,
}

/// Finds the newest segment that crosses one beyond the fold, and the oldest that it crosses. A segment has the number of
/// its newer point.
fn widest_loop(points: &[Vec2], among: RangeInclusive<usize>, fold: usize) -> Option<Loop> {
    let older = &points[*among.start()..fold];
    for new in (fold + 1..=*among.end()).rev() {
        for (old, &[end, start]) in (among.start() + 1..).zip(older.array_windows()) {
            if let Some(crossing) = crossing([points[new], points[new - 1]], [start, end]) {
                return Some(Loop { inside: old..new, crossing });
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
