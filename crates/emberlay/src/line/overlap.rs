//! Whether distant parts of a stroke touch. The stroker itself notices a fold at a corner.
//!
//! The segments are halved again and again into a tree of runs. A pair of runs is passed over when they lie apart,
//! or when they are one run that never turns back in x or never in y: with no fold at a corner, such a run cannot
//! meet itself. So most charts and curves are settled at the root. A doubtful case counts as touching, which costs a
//! layer and gives the same picture.

use std::{f32::consts::PI, ops::Range};

use emberlay_particles::Rect;
use glam::Vec2;

use super::path::Knot;

/// A run of at most this many knots is not halved further.
const LEAF_KNOTS: usize = 8;
/// Every search may take this many steps, which settles any short line.
const BASE_STEPS: usize = 2048;
/// A quick search may take one more step for so many knots, and a thorough one so many for each knot.
const EFFORT_RATIO: usize = 16;
/// Gives the box of a level or upright run an area, in pixels.
const HAIRLINE: f32 = 1e-3;
/// The squared distance, in pixels, within which one segment starts where another ends.
const JOINED_SQUARED: f32 = 1e-4;
/// Stands in for the squared length of a run that ends where it starts.
const MIN_CHORD_SQUARED: f32 = 1e-12;

/// How long a search goes on before it gives up.
#[derive(Clone, Copy, Debug)]
pub(super) enum Effort {
    /// For a line that may change again in the next frame: a small share of what stroking it costs.
    Quick,
    /// For a line that stays.
    Thorough,
}

impl Effort {
    fn steps(self, knots: usize) -> usize {
        BASE_STEPS
            + match self {
                Self::Quick => knots / EFFORT_RATIO,
                Self::Thorough => knots * EFFORT_RATIO,
            }
    }
}

/// The tree's memory, kept between strokes.
#[derive(Clone, Debug, Default)]
pub(super) struct OverlapFinder {
    nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
struct Node {
    knots: Range<usize>,
    bounds: Rect,
    capsule: Capsule,
    headings: Headings,
    children: Option<[usize; 2]>,
}

/// All within a radius of a segment. It fits a slanted or gently bent run far more tightly than a box does.
#[derive(Clone, Copy, Debug)]
struct Capsule {
    start: Vec2,
    chord: Vec2,
    per_chord_squared: f32,
    radius: f32,
}

impl Capsule {
    fn segment(start: Vec2, end: Vec2) -> Self {
        let chord = end - start;
        Self { start, chord, per_chord_squared: chord.length_squared().max(MIN_CHORD_SQUARED).recip(), radius: 0.0 }
    }

    fn ends(&self) -> [Vec2; 2] {
        [self.start, self.start + self.chord]
    }

    /// The squared distance from the capsule's segment to a point.
    #[inline]
    fn gap_squared(&self, point: Vec2) -> f32 {
        let offset = point - self.start;
        (offset - self.chord * (offset.dot(self.chord) * self.per_chord_squared).clamp(0.0, 1.0)).length_squared()
    }

    /// Widens the capsule to hold what lies within `radius` of the points.
    fn around(self, points: impl Iterator<Item = Vec2>, radius: f32) -> Self {
        let farthest = points.map(|point| self.gap_squared(point)).fold(0.0, |a, b| if b > a { b } else { a });
        Self { radius: self.radius.max(farthest.sqrt() + radius), ..self }
    }

    #[inline]
    fn is_within(&self, distance: f32, other: &Self) -> bool {
        let reach = distance + self.radius + other.radius;
        let is_near = |a: &Self, b: &Self| b.ends().iter().any(|&end| a.gap_squared(end) < reach * reach);
        let straddles = |a: &Self, b: &Self| {
            let [first, second] = b.ends().map(|end| a.chord.perp_dot(end - a.start));
            first * second < 0.0
        };
        is_near(self, other) || is_near(other, self) || (straddles(self, other) && straddles(other, self))
    }
}

/// One bit for each of right, down, left and up that some segment heads for.
#[derive(Clone, Copy, Debug)]
struct Headings(u32);

impl Headings {
    fn of(knots: &[Knot]) -> Self {
        let bits = |tangent: Vec2| tangent.cmpgt(Vec2::ZERO).bitmask() | tangent.cmplt(Vec2::ZERO).bitmask() << 2;
        Self(knots.iter().fold(0, |all, knot| all | bits(knot.tangent)))
    }

    fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn turn_back_both_ways(self) -> bool {
        self.0 == 0b1111
    }
}

impl OverlapFinder {
    /// Whether a stroke that reaches `radius` from these strips may lie over itself. `None` if the search gave up.
    pub fn overlaps(&mut self, knots: &[Knot], closed: bool, radius: f32, effort: Effort) -> Option<bool> {
        let [first, .., last] = knots else { return Some(false) };
        if first.strip == last.strip && !Headings::of(knots).turn_back_both_ways() {
            return Some(false);
        }
        self.nodes.clear();
        let root = self.build_tree(knots, 0..knots.len());
        let steps_left = effort.steps(knots.len());
        let mut search = Search { nodes: &self.nodes, knots, closed, width: 2.0 * radius, steps_left };
        let found = search.within(root);
        (search.steps_left > 0).then_some(found)
    }

    fn build_tree(&mut self, knots: &[Knot], range: Range<usize>) -> usize {
        let chord = Capsule::segment(knots[range.start].position, knots[range.end - 1].end());
        let node = if range.len() <= LEAF_KNOTS {
            let own = &knots[range.clone()];
            let bounds = Rect::from_points(own.iter().map(|knot| knot.position).chain([own[own.len() - 1].end()]));
            let capsule = chord.around(own.iter().map(|knot| knot.position), 0.0);
            Node { knots: range, bounds, capsule, headings: Headings::of(own), children: None }
        } else {
            let middle = range.start.midpoint(range.end);
            let children = [self.build_tree(knots, range.start..middle), self.build_tree(knots, middle..range.end)];
            let [a, b] = children.map(|child| &self.nodes[child]);
            let bounds = a.bounds.union(b.bounds);
            let headings = a.headings.and(b.headings);
            let capsule =
                [a.capsule, b.capsule].iter().fold(chord, |all, half| all.around(half.ends().into_iter(), half.radius));
            Node { knots: range, bounds, capsule, headings, children: Some(children) }
        };
        self.nodes.push(node);
        self.nodes.len() - 1
    }
}

struct Search<'a> {
    nodes: &'a [Node],
    knots: &'a [Knot],
    closed: bool,
    width: f32,
    steps_left: usize,
}

impl Search<'_> {
    fn within(&mut self, index: usize) -> bool {
        let node = &self.nodes[index];
        if self.is_harmless_run(node.knots.clone(), Some(node.headings)) {
            return false;
        }
        match node.children {
            Some([a, b]) => self.within(a) || self.within(b) || self.between(a, b),
            None => node.knots.clone().any(|a| (a + 1..node.knots.end).any(|b| self.touch(a, b))),
        }
    }

    /// Node `a` comes before node `b` along the line.
    fn between(&mut self, a: usize, b: usize) -> bool {
        let early = &self.nodes[a];
        let late = &self.nodes[b];
        let headings = (early.knots.end == late.knots.start).then(|| early.headings.and(late.headings));
        if !early.bounds.expand(Vec2::splat(self.width)).overlaps(late.bounds.expand(Vec2::splat(HAIRLINE)))
            || self.is_harmless_run(early.knots.start..late.knots.end, headings)
            || !early.capsule.is_within(self.width, &late.capsule)
        {
            return false;
        }
        self.steps_left = self.steps_left.saturating_sub(1);
        if self.steps_left == 0 {
            return true;
        }
        match (early.children, late.children) {
            (None, None) => early.knots.clone().any(|a| {
                self.segment(a).is_within(self.width, &late.capsule) && late.knots.clone().any(|b| self.touch(a, b))
            }),
            (Some(halves), _) if early.knots.len() >= late.knots.len() => halves.iter().any(|&a| self.between(a, b)),
            (_, halves) => halves.into_iter().flatten().any(|b| self.between(a, b)),
        }
    }

    /// Whether the knots are part of one strip, and too short or too straight to meet themselves.
    fn is_harmless_run(&self, range: Range<usize>, headings: Option<Headings>) -> bool {
        let first = &self.knots[range.start];
        let last = &self.knots[range.end - 1];
        let is_short = last.distance + last.length - first.distance < self.half_turn();
        first.strip == last.strip && (is_short || headings.is_some_and(|all| !all.turn_back_both_ways()))
    }

    /// The length of the tightest half circle that the stroke can follow without folding.
    fn half_turn(&self) -> f32 {
        PI * self.width / 2.0
    }

    /// Whether the segments that leave two knots come too close.
    fn touch(&self, a: usize, b: usize) -> bool {
        let early = &self.knots[a];
        let late = &self.knots[b];
        let is_strip_end =
            |index: usize| self.knots[index].length == 0.0 && index > 0 && self.knots[index - 1].length > 0.0;
        let reach = early.length + late.length + self.width;
        if early.position.distance_squared(late.position) > reach * reach || is_strip_end(a) || is_strip_end(b) {
            return false;
        }
        if early.strip == late.strip {
            let gap = late.distance - early.distance - early.length;
            if b == a + 1 || (gap < self.half_turn() && !turn_beyond_half(early, late)) {
                return false;
            }
            if self.closed {
                let gap_over_seam = self.strip_length(early.strip) - (late.distance + late.length - early.distance);
                if gap_over_seam < self.half_turn() && !turn_beyond_half(late, early) {
                    return false;
                }
            }
        }
        self.segment(a).is_within(self.width, &self.segment(b))
    }

    fn segment(&self, knot: usize) -> Capsule {
        Capsule::segment(self.knots[knot].position, self.knots[knot].end())
    }

    fn strip_length(&self, strip: u32) -> f32 {
        let first = self.knots.partition_point(|knot| knot.strip < strip);
        let end = self.knots.partition_point(|knot| knot.strip <= strip);
        self.knots[end - 1].distance - self.knots[first].distance
    }
}

/// Whether the line turns by more than half a circle from one segment to the other, so that they close in again.
fn turn_beyond_half(from: &Knot, to: &Knot) -> bool {
    let chord = to.position - from.end();
    let first = from.tangent.perp_dot(chord);
    let second = chord.perp_dot(to.tangent);
    let is_joined = chord.length_squared() < JOINED_SQUARED;
    !is_joined && first * second > 0.0 && first * from.tangent.perp_dot(to.tangent) < 0.0
}
