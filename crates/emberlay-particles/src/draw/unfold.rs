//! Takes the folds out of a strip that bends more tightly than it is wide.
//!
//! The inner side of such a bend runs backward and crosses itself, and what lies in that loop would blend up to three
//! times. So the loop's vertices are gathered on the crossing, and the bend becomes a fan around it.

use glam::Vec2;

use super::joining::SHARP;
use crate::geometry::Vertex;

/// The most sections on each side of a fold in which its crossing is looked for.
const FARTHEST: usize = 48;

/// `turns` has the cosine of the turn at each section. Each pair of segments that is compared is taken from `effort`.
pub fn unfold(sections: &mut [[Vertex; 2]], turns: &[f32], effort: &mut usize) {
    let mut at = 0;
    while at + 1 < sections.len() && *effort > 0 {
        let steps = [0, 1].map(|side| place(sections, at + 1, side) - place(sections, at, side));
        at = match steps.iter().position(|step| step.dot(steps[0] + steps[1]) < 0.0) {
            Some(side) if turns[at].min(turns[at + 1]) > SHARP => gather(sections, turns, at, side, effort),
            _ => at + 1,
        };
    }
}

/// Closes the widest loop around the segment that runs backward from `fold`. Gives the section to go on from.
#[cold]
fn gather(sections: &mut [[Vertex; 2]], turns: &[f32], fold: usize, side: usize, effort: &mut usize) -> usize {
    let middle = |at: usize| place(sections, at, 0).midpoint(place(sections, at, 1));
    let width = place(sections, fold, 0).distance(place(sections, fold, 1));
    // Sharp corners are bevelled instead, and need their own sections as they are.
    let leads_to = |from: usize, to: usize| turns[to] > SHARP && middle(from).distance(middle(fold)) < width;
    let first = (0..fold).rev().take(FARTHEST).take_while(|&at| leads_to(at + 1, at)).last().unwrap_or(fold);
    let later = (fold + 2..sections.len()).take(FARTHEST);
    let last = later.take_while(|&at| leads_to(at - 1, at)).last().unwrap_or(fold + 1);
    *effort = effort.saturating_sub((fold + 1 - first) * (last - fold));

    let segment = |at: usize| [place(sections, at, side), place(sections, at + 1, side)];
    let mut pairs = (first..fold).flat_map(|early| (fold + 1..last).rev().map(move |late| (early, late)));
    let found = pairs.find_map(|(early, late)| Some((early, late, crossing(segment(early), segment(late))?)));
    let Some((early, late, point)) = found else { return last };
    for section in &mut sections[early + 1..=late] {
        section[side].position = point.extend(section[side].position.z);
    }
    late
}

#[inline]
fn place(sections: &[[Vertex; 2]], at: usize, side: usize) -> Vec2 {
    sections[at][side].position.truncate()
}

fn crossing([start, end]: [Vec2; 2], [other_start, other_end]: [Vec2; 2]) -> Option<Vec2> {
    let way = end - start;
    let other_way = other_end - other_start;
    let gap = other_start - start;
    let shares = Vec2::new(gap.perp_dot(other_way), gap.perp_dot(way)) / way.perp_dot(other_way);
    /// Half a segment, with a margin that keeps a crossing on a vertex from being missed by both of its segments.
    const HALF: f32 = 0.501;
    (shares - 0.5).abs().cmple(Vec2::splat(HALF)).all().then(|| start + way * shares.x)
}
