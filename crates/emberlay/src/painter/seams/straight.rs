//! Gives the pixels along a piece's upright edges their exact coverage, by moving the edges of its clip.

use std::ops::Range;

use glam::Vec2;
use smallvec::{SmallVec, smallvec};

use super::{Shape, pieces::Piece};
use crate::Rect;

/// Coverages that differ by less are the same in eight bits.
const SAME_COVERAGE: f32 = 0.004;
/// A run is halved while the coverage varies by more than this along it, up to [`MOST_HALVINGS`] times.
const EVEN_COVERAGE: f32 = 0.03;
const MOST_HALVINGS: u32 = 6;

/// Working memory.
#[derive(Debug, Default)]
pub struct Parts {
    neighbours: Vec<Neighbour>,
    ends: Vec<f32>,
    runs: Vec<Run>,
    clips: Vec<Rect>,
    next_clips: Vec<Rect>,
}

/// A column or row of pixels.
#[derive(Clone, Copy, PartialEq)]
struct Line {
    /// The axis that it lies across.
    axis: usize,
    start: f32,
}

/// A piece of a later fill that covers a part of the line's width.
#[derive(Debug)]
struct Neighbour {
    /// Its fill's place among the later ones.
    fill: usize,
    piece: Piece,
    /// Shares of the line's width.
    across: Range<f32>,
    /// Whole pixels.
    along: Range<f32>,
}

/// Whole pixels along a line that get one coverage.
#[derive(Clone, Debug)]
struct Run {
    along: Range<f32>,
    coverage: f32,
}

/// Adds what a piece becomes, and gives whether it changed.
pub fn mend<'a>(
    shape: Shape<'a>,
    piece: &Piece,
    later: impl Iterator<Item = Shape<'a>>,
    parts: &mut Parts,
    mended: &mut Vec<Piece>,
) -> bool {
    let Parts { neighbours, ends, runs, clips, next_clips } = parts;
    let (later, clip): (SmallVec<[Shape; 256]>, _) = (later.collect(), piece.clip);
    let mut is_changed = false;
    clips.clear();
    clips.push(clip);
    for line in Line::partly_covered_by(clip) {
        line.find_neighbours(clip, &later, neighbours);
        let edge = Edge { line, across: line.across(clip), shape, later: &later, neighbours };
        runs.clear();
        edge.find_runs(clip, ends, runs);
        let own = edge.across.end - edge.across.start;
        if runs.iter().any(|run| (run.coverage - own).abs() > SAME_COVERAGE) {
            is_changed = true;
            clips.drain(..).for_each(|clip| line.apply(clip, runs, next_clips));
            std::mem::swap(clips, next_clips);
        }
    }
    for &clip in clips.iter().filter(|clip| !clip.is_empty()) {
        mended.push(piece.with_clip(clip));
    }
    is_changed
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

    /// The shares of its width between which a rectangle lies.
    fn across(self, rect: Rect) -> Range<f32> {
        let share = |corner: Vec2| (corner[self.axis] - self.start).clamp(0.0, 1.0);
        share(rect.min)..share(rect.max)
    }

    fn along(self, rect: Rect) -> Range<f32> {
        rect.min[1 - self.axis]..rect.max[1 - self.axis]
    }

    fn find_neighbours(self, clip: Rect, later: &[Shape], neighbours: &mut Vec<Neighbour>) {
        let own = self.along(clip.round_out());
        neighbours.clear();
        for (fill, shape) in later.iter().enumerate() {
            for &piece in shape.pieces {
                let (across, Range { start, end }) = (self.across(piece.clip), self.along(piece.clip));
                // One that ends in the piece's last pixel counts for that pixel, so that the edge stays one run.
                let start = if start < own.start + 1.0 && start <= self.along(clip).start + 0.5 {
                    own.start
                } else {
                    start.round()
                };
                let end = if end > own.end - 1.0 && end >= self.along(clip).end - 0.5 { own.end } else { end.round() };
                let shared = self.along(piece.clip.intersect(clip.expand(Vec2::AXES[self.axis])));
                if across.start < across.end && across != (0.0..1.0) && start < end && shared.end - shared.start > 0.01
                {
                    neighbours.push(Neighbour { fill, piece, across, along: start..end });
                }
            }
        }
    }

    /// Adds the clips that cover its pixels as the runs say, and all others as `clip` does.
    fn apply(self, clip: Rect, runs: &[Run], clips: &mut Vec<Rect>) {
        let (across, along) = (self.across(clip), self.along(clip));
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
    across: Range<f32>,
    shape: Shape<'a>,
    later: &'a [Shape<'a>],
    neighbours: &'a [Neighbour],
}

impl Edge<'_> {
    fn find_runs(&self, clip: Rect, ends: &mut Vec<f32>, runs: &mut Vec<Run>) {
        if self.neighbours.is_empty() {
            return;
        }
        let whole = self.line.along(clip.round_out());
        let spans = self.neighbours.iter().map(|neighbour| &neighbour.along).chain([&whole]);
        ends.clear();
        ends.extend(spans.flat_map(|span| [span.start, span.end]).map(|end| end.clamp(whole.start, whole.end)));
        ends.sort_unstable_by(f32::total_cmp);
        ends.dedup();
        ends.windows(2).for_each(|span| self.add_runs(span[0]..span[1], MOST_HALVINGS, runs));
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
        let mut covers: SmallVec<[(&Range<f32>, f32); 16]> = SmallVec::new();
        let mut cuts: SmallVec<[f32; 36]> = smallvec![0.0, self.across.start, self.across.end, 1.0];
        for Neighbour { fill, piece, across, .. } in self.neighbours.iter().filter(|other| other.along.contains(&along))
        {
            let mut point = Vec2::splat(along);
            point[self.line.axis] = self.line.start + 0.5;
            covers.push((across, self.later[*fill].hiding(self.shape, point, |index| piece.keeps(index))));
            cuts.extend([across.start, across.end]);
        }
        cuts.sort_unstable_by(f32::total_cmp);
        let (mut own, mut all) = (0.0, 0.0);
        for part in cuts.windows(2) {
            let middle = (part[0] + part[1]) / 2.0;
            let over = covers.iter().filter(|(across, _)| across.contains(&middle));
            let light = (part[1] - part[0]) * over.map(|(_, hiding)| 1.0 - hiding).product::<f32>();
            all += light;
            own += if self.across.contains(&middle) { light } else { 0.0 };
        }
        if all > 1e-4 { (own / all).min(1.0) } else { self.across.end - self.across.start }
    }
}
