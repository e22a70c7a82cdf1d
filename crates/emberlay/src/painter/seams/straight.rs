//! Gives the pixels along a piece's upright edges their exact coverage, by moving the edges of its clip.

use std::ops::Range;

use glam::Vec2;
use smallvec::SmallVec;

use super::{
    FillShape,
    contacts::MAX_CONTACTS,
    pieces::{Piece, cuts},
};
use crate::{Rect, list::rect_coverage};

/// Coverages that differ by less are the same in eight bits.
const SAME_COVERAGE: f32 = 0.004;
/// A run is halved while the coverage varies by more than this along it, up to [`MAX_HALVINGS`] times.
const EVEN_COVERAGE: f32 = 0.03;
const MAX_HALVINGS: u32 = 6;
/// The most later fills that count in one pixel.
const MAX_COVERS: usize = 12;
/// Where later fills let less than this through, the pixel is hidden and its shares are mere rounding.
const MIN_LIGHT: f32 = 1e-4;

/// Working memory.
#[derive(Debug, Default)]
pub struct EdgeScratch {
    neighbours: Vec<Neighbour>,
    ends: Vec<f32>,
    runs: Vec<Run>,
    clips: Vec<Rect>,
    next_clips: Vec<Rect>,
}

/// A column or row of pixels.
#[derive(Clone, Copy, PartialEq)]
struct Line {
    /// The axis that the line lies across.
    axis: usize,
    start: f32,
}

/// A piece of a later fill that reaches into a line.
#[derive(Debug)]
struct Neighbour {
    /// The piece's fill's place among the later ones.
    fill: usize,
    piece: Piece,
    /// The piece's clip, with the straight edges of the boxes that it keeps.
    rect: Rect,
}

/// Whole pixels along a line that get one coverage.
#[derive(Clone, Debug)]
struct Run {
    along: Range<f32>,
    coverage: f32,
}

/// Adds what a piece becomes, and gives whether it changed.
pub fn mend<'a>(
    shape: FillShape<'a>,
    piece: &Piece,
    later: impl Iterator<Item = FillShape<'a>>,
    scratch: &mut EdgeScratch,
    mended: &mut Vec<Piece>,
) -> bool {
    let EdgeScratch { neighbours, ends, runs, clips, next_clips } = scratch;
    let later: SmallVec<[FillShape; MAX_CONTACTS]> = later.collect();
    let clip = piece.clip;
    let mut is_changed = false;
    let mut corners: SmallVec<[CornerPixel; 4]> = SmallVec::new();
    clips.clear();
    clips.push(clip);
    for line in Line::partly_covered_by(clip) {
        line.find_neighbours(clip, &later, neighbours);
        let edge = Edge { line, clip, shape, later: &later, neighbours };
        edge.find_runs(ends, runs);
        let own = line.across(clip);
        if runs.iter().any(|run| (run.coverage - (own.end - own.start)).abs() > SAME_COVERAGE) {
            is_changed = true;
            clips.drain(..).for_each(|clip| line.apply(clip, runs, next_clips));
            std::mem::swap(clips, next_clips);
        }
        for row in Line::partly_covered_by(clip).filter(|row| row.axis > line.axis) {
            let center = Vec2::new(line.start, row.start) + 0.5;
            corners.push(CornerPixel { center, coverage: edge.coverage(center.y) });
        }
    }
    for corner in corners {
        is_changed |= corner.apply(clips);
    }
    mended.extend(clips.iter().filter(|clip| !clip.is_empty()).map(|&clip| piece.with_clip(clip)));
    is_changed
}

/// A pixel in two lines, whose coverage need not be the product of theirs.
struct CornerPixel {
    center: Vec2,
    coverage: f32,
}

impl CornerPixel {
    /// Gives the pixel a clip of its own, unless it has its coverage already.
    fn apply(self, clips: &mut Vec<Rect>) -> bool {
        let pixel = Rect::from_center_size(self.center, Vec2::ONE);
        let now: f32 = clips.iter().map(|&clip| rect_coverage(clip, self.center)).sum();
        if (now - self.coverage).abs() <= SAME_COVERAGE {
            return false;
        }
        if let Some(index) = clips.iter().position(|clip| !clip.is_empty() && clip.overlaps(pixel)) {
            let Rect { min, max } = clips.swap_remove(index);
            let row = Rect::new(min.with_y(min.y.max(pixel.min.y)), max.with_y(max.y.min(pixel.max.y)));
            let rest = [
                Rect::new(min, max.with_y(pixel.min.y)),
                Rect::new(min.with_y(pixel.max.y), max),
                Rect::new(row.min, row.max.with_x(pixel.min.x)),
                Rect::new(row.min.with_x(pixel.max.x), row.max),
            ];
            clips.extend(rest.into_iter().filter(|part| !part.is_empty()));
        }
        clips.push(Rect::new(pixel.min, pixel.min + Vec2::new(self.coverage, 1.0)));
        true
    }
}

impl Line {
    fn partly_covered_by(clip: Rect) -> impl Iterator<Item = Self> {
        let places = [0, 1].into_iter().flat_map(move |axis| [clip.min, clip.max].map(|corner| (axis, corner[axis])));
        let mut last = None;
        places
            .filter(|(_, place)| *place != place.floor())
            .map(|(axis, place)| Self { axis, start: place.floor() })
            .filter(move |&line| last.replace(line) != Some(line))
    }

    /// The shares of the line's width between which a rectangle lies.
    fn across(self, rect: Rect) -> Range<f32> {
        let share = |corner: Vec2| (corner[self.axis] - self.start).clamp(0.0, 1.0);
        share(rect.min)..share(rect.max)
    }

    fn along(self, rect: Rect) -> Range<f32> {
        rect.min[1 - self.axis]..rect.max[1 - self.axis]
    }

    fn find_neighbours(self, clip: Rect, later: &[FillShape], neighbours: &mut Vec<Neighbour>) {
        let mut pixels = clip.round_out();
        pixels.min[self.axis] = self.start;
        pixels.max[self.axis] = self.start + 1.0;
        neighbours.clear();
        for (fill, shape) in later.iter().enumerate() {
            let near = shape.pieces.iter().filter(|piece| piece.clip.overlaps(pixels));
            neighbours.extend(near.map(|&piece| Neighbour { fill, piece, rect: piece.outline(shape.boxes) }));
        }
    }

    /// Adds the clips that cover the line's pixels as the runs say, and all others as `clip` does.
    fn apply(self, clip: Rect, runs: &[Run], clips: &mut Vec<Rect>) {
        let across = self.across(clip);
        let along = self.along(clip);
        let runs = runs.iter().filter(|run| run.along.start < along.end && along.start < run.along.end);
        if across.is_empty() || clip.is_empty() {
            clips.push(clip);
        } else if runs.clone().count() == 1 {
            clips.extend(runs.map(|run| self.covered(clip, run.coverage)));
        } else {
            clips.push(self.covered(clip, 0.0));
            clips.extend(runs.map(|run| {
                let mut strip = clip;
                strip.min[self.axis] = self.start;
                strip.max[self.axis] = self.start + run.coverage;
                strip.min[1 - self.axis] = along.start.max(run.along.start);
                strip.max[1 - self.axis] = along.end.min(run.along.end);
                strip
            }));
        }
    }

    /// The clip with its edge moved, so that it covers this share of the line.
    fn covered(self, mut clip: Rect, coverage: f32) -> Rect {
        if clip.max[self.axis] > self.start + 1.0 {
            clip.min[self.axis] = self.start + (1.0 - coverage);
        } else {
            clip.min[self.axis] = clip.min[self.axis].min(self.start);
            clip.max[self.axis] = self.start + coverage;
        }
        clip
    }
}

/// A piece's edge in one line.
struct Edge<'a> {
    line: Line,
    clip: Rect,
    shape: FillShape<'a>,
    later: &'a [FillShape<'a>],
    neighbours: &'a [Neighbour],
}

impl Edge<'_> {
    /// The runs are those of the pixels that the piece covers from end to end. The first and last take in its corners.
    fn find_runs(&self, ends: &mut Vec<f32>, runs: &mut Vec<Run>) {
        let Range { start, end } = self.line.along(self.clip);
        let partly =
            self.neighbours.iter().map(|other| other.rect).filter(|&clip| self.line.across(clip) != (0.0..1.0));
        runs.clear();
        ends.clear();
        ends.extend(
            partly
                .map(|clip| self.line.along(clip))
                .flat_map(|span| [span.start, span.end])
                .flat_map(|at| [at.floor(), at.ceil()]),
        );
        if ends.is_empty() || start.ceil() >= end.floor() {
            return;
        }
        ends.retain(|&at| start.ceil() < at && at < end.floor());
        ends.extend([start.ceil(), end.floor()]);
        ends.sort_unstable_by(f32::total_cmp);
        ends.dedup();
        ends.windows(2).for_each(|span| self.add_runs(span[0]..span[1], MAX_HALVINGS, runs));
        runs.first_mut().into_iter().for_each(|first| first.along.start = start.floor());
        runs.last_mut().into_iter().for_each(|last| last.along.end = end.ceil());
    }

    /// An image or a soft mask may hide more at one end than at the other.
    fn add_runs(&self, along: Range<f32>, halvings: u32, runs: &mut Vec<Run>) {
        let middle = ((along.start + along.end) / 2.0).floor();
        let coverage = self.coverage(middle + 0.5);
        let is_even = |end: f32| (self.coverage(end) - coverage).abs() < EVEN_COVERAGE;
        if halvings > 0 && middle > along.start && !(is_even(along.start + 0.5) && is_even(along.end - 0.5)) {
            self.add_runs(along.start..middle, halvings - 1, runs);
            self.add_runs(middle..along.end, halvings - 1, runs);
        } else if let Some(last) = runs.last_mut().filter(|last| (last.coverage - coverage).abs() < SAME_COVERAGE) {
            last.along.end = along.end;
        } else {
            runs.push(Run { along, coverage });
        }
    }

    /// Of the light that the later fills let through one pixel, the share that comes from the piece.
    fn coverage(&self, along: f32) -> f32 {
        let mut center = Vec2::splat(along);
        center[self.line.axis] = self.line.start + 0.5;
        let pixel = Rect::from_center_size(center, Vec2::ONE);
        let is_uneven = |other: &&Neighbour| other.rect.overlaps(pixel) && !other.rect.contains_rect(pixel);
        let covers =
            self.neighbours.iter().filter(is_uneven).take(MAX_COVERS).map(|&Neighbour { fill, piece, rect }| {
                // A kept box has counted its straight edges already.
                let counted = rect_coverage(rect, center) / rect_coverage(piece.clip, center);
                let hiding = self.later[fill].hiding(self.shape, center, |index| piece.keeps(index));
                Cover { rect, hiding: (hiding / counted).min(1.0) }
            });
        let covers: SmallVec<[Cover; MAX_COVERS]> = covers.collect();
        let [columns, rows] =
            [0, 1].map(|axis| cuts(pixel, axis, covers.iter().map(|cover| cover.rect).chain([self.clip])));
        let mut own = 0.0;
        let mut all = 0.0;
        for (column, row) in rows.windows(2).flat_map(|row| columns.windows(2).map(move |column| (column, row))) {
            let part = Rect::new(Vec2::new(column[0], row[0]), Vec2::new(column[1], row[1]));
            let over = covers.iter().filter(|cover| cover.rect.overlaps(part));
            let light = part.size().element_product() * over.map(|cover| 1.0 - cover.hiding).product::<f32>();
            all += light;
            own += if self.clip.overlaps(part) { light } else { 0.0 };
        }
        if all > MIN_LIGHT { (own / all).min(1.0) } else { rect_coverage(self.clip, center) }
    }
}

/// What lies over a part of a pixel.
struct Cover {
    rect: Rect,
    hiding: f32,
}
