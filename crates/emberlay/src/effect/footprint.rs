//! Where an effect is to be seen over time, to frame it by.
//!
//! Each primitive leaves a mark, whose ink is its area times its opacity and the seconds that it shows. Frames that hold
//! less and less of the ink are tried, and the best shows much of it in little room.

use glam::{Affine2, Vec2};

use crate::{Geometry, Rect, Section};

/// The most marks that are taken from one list of primitives at one moment.
const MARKS_PER_LIST: usize = 32;
/// The golden ratio less 1, whose multiples spread evenly from 0 to 1.
const GOLDEN_SHARE: f64 = 0.618_034;
/// The shares of the ink, along each axis, that the tried frames hold.
const TRIED_SHARES: [f32; 13] = [1.0, 0.98, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05];
/// A frame's worth is its ink to this power, over its side: one of half the side may lose a sixth of the ink.
const INK_POWER: i32 = 4;
/// A mark that is smaller than this share of a frame, about three pixels of a preview, counts for less in proportion.
const LEGIBLE_SHARE: f32 = 1.0 / 150.0;
/// The best frame grows by this factor, so that what fades out at its edge is not cut.
const ROOM: f32 = 1.5;
/// A frame has room for this many of the usual marks side by side, since what shows well gains nothing by a closer view.
const LEAST_MARKS_ACROSS: f32 = 5.0;
/// All of an effect is framed unless it is this many times as large as that frame.
const WHOLE_WITHIN: f32 = 2.0;

/// Collects what an effect shows at many moments, and tells where most of that is.
#[derive(Clone, Debug)]
pub struct Footprint {
    bounds: Rect,
    marks: Vec<Mark>,
    /// How many geometries have left marks.
    turns: u32,
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    rect: Rect,
    ink: f32,
    /// The side of a square of the primitive's area. For a face or a strip, that of the whole of which it is a piece.
    size: f32,
}

impl Default for Footprint {
    fn default() -> Self {
        Self::new()
    }
}

impl Footprint {
    /// A footprint of nothing.
    pub fn new() -> Self {
        Self { bounds: Rect::NOTHING, marks: Vec::new(), turns: 0 }
    }

    /// Adds a geometry that shows for this many seconds. With 0 it only widens the bounds.
    pub fn add(&mut self, geometry: &Geometry, transform: Affine2, seconds: f32) {
        let bounds = geometry.tight_bounds();
        self.bounds = self.bounds.union(bounds.transform(transform));
        if seconds <= 0.0 {
            return;
        }
        let turn = self.turns;
        self.turns = turn.wrapping_add(1);
        let zoom = transform.matrix2.determinant().abs();
        let mut mark = |rect: Rect, area: f32, size: f32, alpha: u8, count: f32| {
            let ink = area * zoom * f32::from(alpha) / 255.0 * count * seconds;
            if ink.is_normal() && rect.is_finite() {
                self.marks.push(Mark { rect: rect.transform(transform), ink, size: size * zoom.sqrt() });
            }
        };
        for (sprite, count) in some_of(geometry.sprites.iter(), turn) {
            let area = 4.0 * sprite.right.perp_dot(sprite.up).abs();
            mark(sprite.bounds(), area, area.sqrt(), sprite.color[3], count);
        }
        for (pair, count) in some_of(geometry.sections.windows(2), turn) {
            let (from, to) = (&pair[0], &pair[1]);
            if !to.has(Section::STARTS) {
                let rect = Rect::from_points([
                    from.center - from.up,
                    from.center + from.up,
                    to.center - to.up,
                    to.center + to.up,
                ]);
                let width = from.up.length() + to.up.length();
                mark(rect, width * from.center.distance(to.center), width, from.color[3].midpoint(to.color[3]), count);
            }
        }
        for (corners, count) in some_of(geometry.indices.chunks_exact(3), turn) {
            let [Some(a), Some(b), Some(c)] = [0, 1, 2].map(|at| geometry.vertices.get(corners[at] as usize)) else {
                continue;
            };
            let [first, second, third] = [a, b, c].map(|vertex| vertex.position.truncate());
            let area = (second - first).perp_dot(third - first).abs() / 2.0;
            mark(Rect::from_points([first, second, third]), area, bounds.size().max_element(), a.color[3], count);
        }
        for (copy, count) in some_of(geometry.copies.iter(), turn) {
            let rect = geometry.copy_bounds(copy);
            // A mesh seldom fills its box.
            let area = rect.size().element_product() / 2.0;
            mark(rect, area, area.sqrt(), copy.color[3], count);
        }
    }

    /// The box around all that was added.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The box to frame by: the bounds, or if a small part strays far from the rest, where most is to be seen.
    pub fn focus(&self) -> Rect {
        let [across, down] = [0, 1].map(|axis| self.ink_along(axis));
        let frames = TRIED_SHARES.iter().filter_map(|&share| {
            let ((left, right), (top, bottom)) = (shortest_span(&across, share)?, shortest_span(&down, share)?);
            let held = Rect::new(Vec2::new(left, top), Vec2::new(right, bottom));
            let side = held.size().max_element();
            let frame = Rect::from_center_size(held.center(), Vec2::splat(side));
            (side > 0.0).then(|| (frame, self.legible_ink(frame).powi(INK_POWER) / f64::from(side)))
        });
        let Some((best, _)) = frames.max_by(|first, second| first.1.total_cmp(&second.1)) else { return self.bounds };
        let side = (best.size().x * ROOM).max(self.usual_size() * LEAST_MARKS_ACROSS);
        if side * WHOLE_WITHIN >= self.bounds.size().max_element() {
            return self.bounds;
        }
        let size = self.bounds.size().min(Vec2::splat(side));
        Rect::from_center_size(best.center().max(self.bounds.min + size / 2.0).min(self.bounds.max - size / 2.0), size)
    }

    /// The mean size of the marks, by their ink.
    fn usual_size(&self) -> f32 {
        let sum = |factor: fn(&Mark) -> f32| {
            self.marks.iter().map(|it| f64::from(it.ink) * f64::from(factor(it))).sum::<f64>()
        };
        (sum(|mark| mark.size) / sum(|_| 1.0)) as f32
    }

    /// Both edges of every mark in order, each with the ink up to there.
    fn ink_along(&self, axis: usize) -> Vec<(f32, f64)> {
        let edges = |mark: &Mark| [mark.rect.min, mark.rect.max].map(|corner| (corner[axis], f64::from(mark.ink)));
        let mut edges: Vec<_> = self.marks.iter().flat_map(edges).collect();
        edges.sort_by(|first, second| first.0.total_cmp(&second.0));
        let mut sum = 0.0;
        for (_, ink) in &mut edges {
            sum += *ink;
            *ink = sum;
        }
        edges
    }

    fn legible_ink(&self, frame: Rect) -> f64 {
        let ink = |mark: &Mark| {
            let inside = mark.rect.intersect(frame).size().max(Vec2::ZERO)
                / mark.rect.size().max(Vec2::splat(f32::MIN_POSITIVE));
            f64::from(mark.ink * inside.element_product() * (mark.size / (LEGIBLE_SHARE * frame.size().x)).min(1.0))
        };
        self.marks.iter().map(ink).sum()
    }
}

/// An even choice of the items, each with the number of items that it stands for. Each turn chooses others.
fn some_of<T>(items: impl ExactSizeIterator<Item = T>, turn: u32) -> impl Iterator<Item = (T, f32)> {
    let stride = items.len().div_ceil(MARKS_PER_LIST).max(1);
    let first = (f64::from(turn) * GOLDEN_SHARE).fract() * stride as f64;
    items.skip(first as usize).step_by(stride).map(move |item| (item, stride as f32))
}

/// The nearest two edges that have this share of the ink from one to the other.
fn shortest_span(edges: &[(f32, f64)], share: f32) -> Option<(f32, f32)> {
    let wanted = edges.last()?.1 * f64::from(share);
    let (mut end, mut before) = (0, 0.0);
    let spans = edges.iter().map_while(|&(start, ink)| {
        while edges.get(end)?.1 - before < wanted {
            end += 1;
        }
        before = ink;
        Some((start, edges[end].0))
    });
    spans.min_by(|first, second| (first.1 - first.0).total_cmp(&(second.1 - second.0)))
}
