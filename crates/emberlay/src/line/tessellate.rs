//! From a path to geometry: picks the parts that are drawn, and strokes each.

use std::{f32::consts::PI, sync::Arc};

use emberlay_particles::{
    Geometry, Rect,
    stroke::{Metric, Slicer},
};
use glam::Vec2;

use super::{
    Cap, Join, LineDesc, Overlap, TextureMode,
    desc::{MAX_POINTS, is_whole},
    joints,
    look::{self, Look, Mapping},
    overlap::{Effort, OverlapFinder},
    path::{self, Knot, Path},
    stroke::Stroker,
};
use crate::Material;

/// A line with more dashes than this is drawn solid, and as faint as they would make it.
pub(super) const MOST_DASHES: f32 = 131_072.0;

/// The most quads that slicing adds to a textured line.
const MOST_SLICES: usize = 1 << 16;

/// What is to be stroked.
pub(super) struct Job<'a> {
    desc: &'a LineDesc,
    path: &'a Path,
    metric: &'a Metric,
    width: f32,
    /// Half the greatest width.
    pub radius: f32,
    /// The size of the material's image, in texels.
    texels: Option<Vec2>,
    /// Whether the material reads texture coordinates.
    textured: bool,
}

/// A stroked line, and the memory for stroking it again.
#[derive(Clone, Debug, Default)]
pub(super) struct Tessellation {
    pub geometry: Arc<Geometry>,
    /// Whether its triangles may overlap, and must not blend twice.
    pub needs_layer: bool,
    /// Below 1 where dashes are too fine to draw.
    pub opacity: f32,
    parts: Vec<Knot>,
    stops: Vec<f32>,
    strip_stops: Vec<f32>,
    finder: OverlapFinder,
    doubt: Option<Doubt>,
}

/// A search for an overlap that was given up.
#[derive(Clone, Copy, Debug)]
struct Doubt {
    closed: bool,
    radius: f32,
}

impl Tessellation {
    pub fn rebuild(&mut self, job: &Job) {
        let Job { desc, path, metric, width, .. } = *job;
        let dashes = Dashes::new(desc);
        let too_fine = dashes.filter(|dashes| dashes.are_too_fine(path.length(), metric));
        self.opacity = too_fine.map_or(1.0, |dashes| dashes.drawn_share());
        let dashes = dashes.filter(|_| too_fine.is_none());
        let is_cut = dashes.is_some() || !is_whole(&desc.visible);
        if is_cut {
            cut(path, desc.visible, dashes, &mut self.parts);
        }
        let (knots, closed) = if is_cut { (&self.parts, false) } else { (&path.knots, desc.closed) };

        let look = job.look();
        look.find_stops(path.length(), &mut self.stops);
        // A draw list of another frame may still hold the old one.
        if Arc::get_mut(&mut self.geometry).is_none() {
            self.geometry = Arc::default();
        }
        let geometry = Arc::make_mut(&mut self.geometry);
        geometry.clear();
        let finest_arc_cos = (PI / (MAX_POINTS / knots.len().max(1)).clamp(4, 128) as f32).cos();
        let quads = knots.len() + self.stops.len();
        let slicer = if job.textured { Slicer::new(metric, quads, MOST_SLICES) } else { Slicer::NONE };
        let (join, miter_limit, cap) = (desc.join, desc.miter_limit, desc.cap);
        let mut folded = false;
        for strip in path::strips(knots) {
            let mut look = Look { stops: &self.stops, ..look };
            let (start, end) = (strip[0].distance, strip[strip.len() - 1].distance);
            if let (TextureMode::Sliced(left, right), Some(texels)) = (desc.texture_mode, job.texels) {
                let in_pixels = [left, right].map(|end| end * width / texels.y);
                look.mapping = Mapping::sliced(start, end, in_pixels, [left, right].map(|end| end / texels.x));
                self.strip_stops.clear();
                self.strip_stops.extend(look.stops_between(start, end));
                self.strip_stops.extend(look.mapping.bends());
                self.strip_stops.sort_unstable_by(f32::total_cmp);
                look.stops = &self.strip_stops;
            }
            let mut stroker =
                Stroker { geometry, look, metric, slicer, join, miter_limit, cap, finest_arc_cos, folded, latest: 0 };
            if closed && joints::ends_differ(strip, &look, metric) {
                // No one join suits two widths, so it is an open strip whose ends are welded.
                stroker.cap = if join == Join::Round { Cap::Round } else { Cap::Butt };
                stroker.stroke(strip, false);
                stroker.weld(joints::Joint::closing(strip));
            } else {
                stroker.stroke(strip, closed);
            }
            folded = stroker.folded;
        }
        if !closed {
            let mut stroker =
                Stroker { geometry, look, metric, slicer, join, miter_limit, cap, finest_arc_cos, folded, latest: 0 };
            joints::find(&path.knots, knots, desc, |joint| stroker.weld(joint));
            folded = stroker.folded;
        }
        geometry.bounds = Rect::from_points(geometry.vertices.iter().map(|vertex| vertex.position.truncate()));

        let radius = job.radius + metric.greatest_pixel / 2.0;
        let caps_meet = desc.cap != Cap::Butt && dashes.is_some_and(|dashes| dashes.least_gap() < 2.0 * job.radius);
        (self.needs_layer, self.doubt) = (desc.overlap == Overlap::Even, None);
        if self.needs_layer && !folded && !caps_meet {
            let found = self.finder.overlaps(&path.knots, closed, radius, Effort::Quick);
            (self.needs_layer, self.doubt) =
                (found != Some(false), found.is_none().then_some(Doubt { closed, radius }));
        }
    }

    /// Finishes the search for an overlap, now that the line has stayed for a frame.
    pub fn settle(&mut self, path: &Path) {
        if let Some(Doubt { closed, radius }) = self.doubt.take() {
            self.needs_layer = self.finder.overlaps(&path.knots, closed, radius, Effort::Thorough) != Some(false);
        }
    }
}

impl<'a> Job<'a> {
    pub fn new(desc: &'a LineDesc, material: &Material, path: &'a Path, metric: &'a Metric) -> Self {
        let texels = material.image.as_ref().map(|image| image.size().as_vec2());
        let width = texels.filter(|_| desc.native_width).map_or(desc.width, |texels| texels.y);
        let radius = width / 2.0 * desc.taper.as_ref().map_or(1.0, look::greatest);
        let textured = texels.is_some() || material.has_maps();
        Self { desc, path, metric, width, radius, texels, textured }
    }

    pub fn look(&self) -> Look<'a> {
        let (taper, gradient) = (self.desc.taper.as_ref(), self.desc.gradient.as_ref());
        let per_length = self.path.length().max(1e-6).recip();
        let mapping = Mapping::Even(match (self.desc.texture_mode, self.texels) {
            (TextureMode::Tile, Some(texels)) => texels.y / (texels.x * self.width.max(1e-6)),
            (TextureMode::TileEvery(length), _) => length.recip(),
            _ => per_length,
        });
        let varies = self.textured || taper.is_some() || gradient.is_some();
        Look { half_width: self.width / 2.0, taper, gradient, per_length, mapping, varies, stops: &[] }
    }
}

/// Replaces `parts` by the visible range of the path, or the dashes in that range, each as a strip.
fn cut(path: &Path, (from, to): (f32, f32), dashes: Option<Dashes>, parts: &mut Vec<Knot>) {
    parts.clear();
    for strip in path::strips(&path.knots).filter(|_| from < to) {
        let start = strip[0].distance.max(from * path.length());
        let end = strip[strip.len() - 1].distance.min(to * path.length());
        match dashes {
            _ if start > end || (start == end && strip.len() > 1) => {}
            Some(dashes) => dashes.within(start, end, |start, end| path::append_part(strip, start, end, parts)),
            None => path::append_part(strip, start, end, parts),
        }
    }
}

#[derive(Clone, Copy)]
struct Dashes<'a> {
    lengths: &'a [f32],
    offset: f64,
    period: f64,
}

impl<'a> Dashes<'a> {
    fn new(desc: &'a LineDesc) -> Option<Self> {
        let dashes = Self { lengths: &desc.dashes, offset: desc.dash_offset.into(), period: 0.0 };
        let period = dashes.pairs().map(|[dash, gap]| f64::from(dash) + f64::from(gap)).sum();
        (period > 0.0).then_some(Self { period, ..dashes })
    }

    /// Each dash of a period with its gap. An odd list runs through twice, as in SVG.
    fn pairs(&self) -> impl Iterator<Item = [f32; 2]> {
        let count = self.lengths.len();
        (0..if count.is_multiple_of(2) { count / 2 } else { count })
            .map(move |pair| [0, 1].map(|half| self.lengths[(2 * pair + half) % count]))
    }

    fn are_too_fine(&self, length: f32, metric: &Metric) -> bool {
        let spacing = self.period as f32 / self.pairs().count() as f32;
        spacing * metric.greatest_scale < 1.0 || length / spacing > MOST_DASHES
    }

    fn drawn_share(&self) -> f32 {
        self.pairs().map(|[dash, _]| dash).sum::<f32>() / self.period as f32
    }

    fn least_gap(&self) -> f32 {
        self.pairs().map(|[_, gap]| gap).fold(f32::INFINITY, f32::min)
    }

    /// Calls `draw` with the part of each dash between two distances. A dash of no length is a dot.
    fn within(&self, start: f32, end: f32, mut draw: impl FnMut(f32, f32)) {
        let (start, end) = (f64::from(start), f64::from(end));
        let first = start - (start - self.offset % self.period).rem_euclid(self.period);
        for period in 0..=((end - first) / self.period) as u32 {
            let mut at = first + f64::from(period) * self.period;
            for [dash, gap] in self.pairs().map(|pair| pair.map(f64::from)) {
                let (from, to) = (at.max(start), (at + dash).min(end));
                if from < to || (dash == 0.0 && from == to) {
                    draw(from as f32, to as f32);
                }
                at += dash + gap;
            }
        }
    }
}
