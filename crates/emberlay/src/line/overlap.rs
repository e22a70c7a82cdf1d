//! Whether distant parts of a stroke touch. The stroker itself notices a fold at a corner.
//!
//! The segments are halved again and again into a tree of boxes. A pair of boxes is passed over when they lie apart,
//! or when they are one run that never turns back in x or never in y: with no fold at a corner, such a run cannot
//! meet itself. So most charts and curves are settled at the root. A doubtful case counts as touching, which costs a
//! layer and gives the same picture.

use std::{f32::consts::PI, ops::Range};

use emberlay_particles::Rect;
use glam::Vec2;

use super::path::Knot;

const LEAF_KNOTS: usize = 8;
/// The search gives up after this many steps for each knot.
const STEPS_PER_KNOT: usize = 64;

/// The tree's memory, kept between strokes.
#[derive(Clone, Debug, Default)]
pub(super) struct OverlapFinder {
    nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
struct Node {
    knots: Range<usize>,
    bounds: Rect,
    headings: Headings,
    children: Option<[usize; 2]>,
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
    /// Whether a stroke that reaches `radius` from these strips may lie over itself.
    pub fn overlaps(&mut self, knots: &[Knot], closed: bool, radius: f32) -> bool {
        let [first, .., last] = knots else { return false };
        if first.strip == last.strip && !Headings::of(knots).turn_back_both_ways() {
            return false;
        }
        self.nodes.clear();
        let root = self.grow(knots, 0..knots.len());
        let steps_left = STEPS_PER_KNOT * knots.len();
        Search { nodes: &self.nodes, knots, closed, width: 2.0 * radius, steps_left }.within(root)
    }

    fn grow(&mut self, knots: &[Knot], range: Range<usize>) -> usize {
        let node = if range.len() <= LEAF_KNOTS {
            let own = &knots[range.clone()];
            let bounds = Rect::from_points(own.iter().map(|knot| knot.position).chain([own[own.len() - 1].end()]));
            Node { knots: range, bounds, headings: Headings::of(own), children: None }
        } else {
            let middle = range.start.midpoint(range.end);
            let children = [self.grow(knots, range.start..middle), self.grow(knots, middle..range.end)];
            let [a, b] = children.map(|child| &self.nodes[child]);
            let (bounds, headings) = (a.bounds.union(b.bounds), a.headings.and(b.headings));
            Node { knots: range, bounds, headings, children: Some(children) }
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
        let (early, late) = (&self.nodes[a], &self.nodes[b]);
        let headings = (early.knots.end == late.knots.start).then(|| early.headings.and(late.headings));
        if !early.bounds.expand(Vec2::splat(self.width)).overlaps(late.bounds.expand(Vec2::splat(1e-3)))
            || self.is_harmless_run(early.knots.start..late.knots.end, headings)
        {
            return false;
        }
        let Some(steps_left) = self.steps_left.checked_sub(LEAF_KNOTS) else { return true };
        self.steps_left = steps_left;
        match (early.children, late.children) {
            (None, None) => early.knots.clone().any(|a| late.knots.clone().any(|b| self.touch(a, b))),
            (Some(halves), _) if early.knots.len() >= late.knots.len() => halves.iter().any(|&a| self.between(a, b)),
            (_, halves) => halves.into_iter().flatten().any(|b| self.between(a, b)),
        }
    }

    /// Whether the knots are part of one strip, and too short or too straight to meet themselves.
    fn is_harmless_run(&self, range: Range<usize>, headings: Option<Headings>) -> bool {
        let (first, last) = (&self.knots[range.start], &self.knots[range.end - 1]);
        let is_short = last.distance + last.length - first.distance < self.half_turn();
        first.strip == last.strip && (is_short || headings.is_some_and(|all| !all.turn_back_both_ways()))
    }

    /// The length of the tightest half circle that the stroke can follow without folding.
    fn half_turn(&self) -> f32 {
        PI * self.width / 2.0
    }

    /// Whether the segments that leave two knots come too close.
    fn touch(&self, a: usize, b: usize) -> bool {
        let (early, late) = (&self.knots[a], &self.knots[b]);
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
        let is_near = |a: &Knot, b: &Knot| [b.position, b.end()].iter().any(|&end| a.nearest(end).1 < self.width);
        let straddles = |a: &Knot, b: &Knot| {
            a.tangent.perp_dot(b.position - a.position) * a.tangent.perp_dot(b.end() - a.position) < 0.0
        };
        is_near(early, late) || is_near(late, early) || (straddles(early, late) && straddles(late, early))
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
    let (first, second) = (from.tangent.perp_dot(chord), chord.perp_dot(to.tangent));
    let is_joined = chord.length_squared() < 1e-4;
    !is_joined && first * second > 0.0 && first * from.tangent.perp_dot(to.tangent) < 0.0
}
