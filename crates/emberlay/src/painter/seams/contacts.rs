//! Finds the fills whose edges run through the same pixels.

use glam::Vec2;

use super::{
    outline::{Fill, HardBox},
    turned,
};
use crate::{DrawList, Rect};

/// An edge is compared with this many that lie on it, which keeps a tall stack of equal fills linear.
const DEEPEST_STACK: usize = 12;
/// The most later fills that one fill is mended against.
pub const MAX_CONTACTS: usize = 256;
/// Turned edges are matched by their angle in these steps.
const STEPS_PER_RADIAN: f32 = 1000.0;
/// Of an edge's two directions, the one nearer to this is taken. This and [`ROUNDING_BIAS`] are arbitrary: they keep
/// the round angles and places that people choose away from where rounding decides.
const FORWARD: Vec2 = Vec2::new(0.83, 0.557);
const ROUNDING_BIAS: f32 = 0.37;

#[derive(Debug, Default)]
pub struct Contacts {
    edges: Vec<Edge>,
    /// The edges that the sweep is inside of.
    open: Vec<Edge>,
    /// Sorted.
    pairs: Vec<Pair>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    earlier: u32,
    later: u32,
}

/// A side of a fill, in whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    line: Line,
    start: i32,
    fill: u32,
    end: i32,
}

/// A column or row of pixels, or a turned band that is a pixel wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Line {
    direction: Direction,
    offset: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Direction {
    /// Across this axis.
    Upright(u8),
    /// Between pixels, where only the round corners at its ends can be shared.
    OnGrid(u8),
    /// In thousandths of a radian.
    Turned(i16),
}

impl Contacts {
    pub fn find(&mut self, list: &DrawList, fills: &mut [Fill], boxes: &[HardBox]) {
        self.edges.clear();
        self.pairs.clear();
        for (fill, index) in fills.iter().zip(0..) {
            let draw = &list.scratch.draws[fill.draw as usize];
            self.add_upright(index, draw.clip, draw.bounds, false);
            for hard in boxes[fill.boxes.clone()].iter().filter(|hard| !hard.is_repeat) {
                match hard.upright {
                    Some(rect) => self.add_upright(index, rect, draw.bounds, true),
                    None => self.add_turned(index, hard),
                }
            }
        }
        self.edges.sort_unstable();
        self.open.clear();
        for &edge in &self.edges {
            self.open.retain(|open| open.line == edge.line && open.end > edge.start);
            for open in &self.open {
                fills[open.fill as usize].has_contacts = true;
                fills[edge.fill as usize].has_contacts = true;
                if open.fill != edge.fill {
                    self.pairs.push(Pair { earlier: open.fill.min(edge.fill), later: open.fill.max(edge.fill) });
                } else if !matches!(edge.line.direction, Direction::Turned(_)) {
                    fills[edge.fill as usize].is_doubled = true;
                }
            }
            if self.open.len() == DEEPEST_STACK {
                self.open.remove(0);
            }
            self.open.push(edge);
        }
        self.pairs.sort_unstable();
        self.pairs.dedup();
    }

    /// The indices of the later fills that share an edge with this one.
    pub fn later(&self, fill: usize) -> impl Iterator<Item = usize> + Clone {
        let pairs = &self.pairs[self.pairs.partition_point(|pair| (pair.earlier as usize) < fill)..];
        pairs
            .iter()
            .take_while(move |pair| pair.earlier as usize == fill)
            .take(MAX_CONTACTS)
            .map(|pair| pair.later as usize)
    }

    fn add_upright(&mut self, fill: u32, rect: Rect, bounds: Rect, has_corners: bool) {
        let shown = rect.intersect(bounds);
        for (axis, along) in [(0, 1), (1, 0)] {
            let start = shown.min[along].floor() as i32;
            let end = shown.max[along].ceil() as i32;
            let mut last = None;
            for place in [rect.min[axis], rect.max[axis]] {
                let is_on_grid = place == place.floor();
                let direction = if is_on_grid { Direction::OnGrid(axis as u8) } else { Direction::Upright(axis as u8) };
                let line = Line { direction, offset: place.floor() as i32 };
                let is_inside = (bounds.min[axis]..=bounds.max[axis]).contains(&place);
                if is_inside && start < end && (has_corners || !is_on_grid) && last.replace(line) != Some(line) {
                    self.edges.push(Edge { line, start, fill, end });
                }
            }
        }
    }

    fn add_turned(&mut self, fill: u32, hard: &HardBox) {
        for side in turned::sides(hard) {
            let along = side.along * side.along.dot(FORWARD).signum();
            let direction = Direction::Turned((along.to_angle() * STEPS_PER_RADIAN + ROUNDING_BIAS).floor() as i16);
            let line = Line { direction, offset: (side.start.dot(along.perp()) + ROUNDING_BIAS).floor() as i32 };
            let [from, to] = [side.start, side.end].map(|point| point.dot(along).round() as i32);
            self.edges.push(Edge { line, start: from.min(to), fill, end: from.max(to) });
        }
    }
}
