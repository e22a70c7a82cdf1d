//! From a path to geometry: picks the parts that are drawn, and strokes each.

use std::{f32::consts::PI, sync::Arc};

use emberlay_particles::{
    Geometry, Rect,
    stroke::{Metric, Slicer},
};
use glam::Vec2;

use super::{
    Cap, Join, LineDesc, Overlap, TextureMode,
    dashes::Dashes,
    desc::{MAX_POINTS, is_whole},
    joints,
    overlap::{Effort, OverlapFinder},
    path::{self, Knot, Path},
    stroke::Stroker,
    style::{self, Style, TextureMapping},
};
use crate::{Material, list::MIN_DIVISOR};

/// The most quads that slicing adds to a textured line.
const MAX_SLICES: usize = 1 << 16;

/// A half circle has at least and at most so many steps. Between the two, a line of many points gets fewer.
const MIN_ARC_STEPS: usize = 4;
const MAX_ARC_STEPS: usize = 128;

/// What is to be stroked.
pub(super) struct StrokeInput<'a> {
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
    /// Changes when the geometry does.
    pub id: u64,
    /// Whether the line's triangles may overlap, and must not blend twice.
    pub needs_layer: bool,
    /// Below 1 where dashes are too fine to draw.
    pub opacity: f32,
    parts: Vec<Knot>,
    stops: Vec<f32>,
    strip_stops: Vec<f32>,
    finder: OverlapFinder,
    deferred_search: Option<DeferredSearch>,
}

/// A search for an overlap that was given up.
#[derive(Clone, Copy, Debug)]
struct DeferredSearch {
    closed: bool,
    radius: f32,
}

impl Tessellation {
    pub fn rebuild(&mut self, input: &StrokeInput) {
        let StrokeInput { desc, path, metric, width, .. } = *input;
        let dashes = Dashes::new(desc);
        let too_fine = dashes.filter(|dashes| dashes.are_too_fine(path.length(), metric));
        self.opacity = too_fine.map_or(1.0, |dashes| dashes.drawn_share());
        let dashes = dashes.filter(|_| too_fine.is_none());
        let is_cut = dashes.is_some() || !is_whole(&desc.visible);
        if is_cut {
            cut(path, desc.visible, dashes, &mut self.parts);
        }
        let (knots, closed) = if is_cut { (&self.parts, false) } else { (&path.knots, desc.closed) };

        let style = input.style();
        style.find_stops(path.length(), &mut self.stops);
        // A draw list of another frame may still hold the old one.
        if Arc::get_mut(&mut self.geometry).is_none() {
            self.geometry = Arc::default();
        }
        let geometry = Arc::make_mut(&mut self.geometry);
        geometry.clear();
        self.id = crate::unique_id();
        let finest_arc_cos = (PI / (MAX_POINTS / knots.len().max(1)).clamp(MIN_ARC_STEPS, MAX_ARC_STEPS) as f32).cos();
        let quads = knots.len() + self.stops.len();
        let slicer = if input.textured { Slicer::new(metric, quads, MAX_SLICES) } else { Slicer::NONE };
        let join = desc.join;
        let miter_limit = desc.miter_limit;
        let cap = desc.cap;
        let mut folded = false;
        for strip in path::strips(knots) {
            let mut style = Style { stops: &self.stops, ..style };
            let start = strip[0].distance;
            let end = strip[strip.len() - 1].distance;
            if let (TextureMode::Sliced(left, right), Some(texels)) = (desc.texture_mode, input.texels) {
                let in_pixels = [left, right].map(|end| end * width / texels.y);
                style.mapping = TextureMapping::sliced(start, end, in_pixels, [left, right].map(|end| end / texels.x));
                self.strip_stops.clear();
                self.strip_stops.extend(style.stops_between(start, end));
                self.strip_stops.extend(style.mapping.bends());
                self.strip_stops.sort_unstable_by(f32::total_cmp);
                style.stops = &self.strip_stops;
            }
            let mut stroker =
                Stroker { geometry, style, metric, slicer, join, miter_limit, cap, finest_arc_cos, folded, latest: 0 };
            if closed && joints::ends_differ(strip, &style, metric) {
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
                Stroker { geometry, style, metric, slicer, join, miter_limit, cap, finest_arc_cos, folded, latest: 0 };
            joints::find(&path.knots, knots, desc, |joint| stroker.weld(joint));
            folded = stroker.folded;
        }
        geometry.bounds = Rect::from_points(geometry.vertices.iter().map(|vertex| vertex.position.truncate()));

        let radius = input.radius + metric.greatest_pixel / 2.0;
        let caps_meet = desc.cap != Cap::Butt && dashes.is_some_and(|dashes| dashes.least_gap() < 2.0 * input.radius);
        self.needs_layer = desc.overlap == Overlap::Even;
        self.deferred_search = None;
        if self.needs_layer && !folded && !caps_meet {
            let found = self.finder.overlaps(&path.knots, closed, radius, Effort::Quick);
            self.needs_layer = found != Some(false);
            self.deferred_search = found.is_none().then_some(DeferredSearch { closed, radius });
        }
    }

    /// Finishes the search for an overlap, now that the line has stayed for a frame.
    pub fn finish_overlap_search(&mut self, path: &Path) {
        if let Some(DeferredSearch { closed, radius }) = self.deferred_search.take() {
            self.needs_layer = self.finder.overlaps(&path.knots, closed, radius, Effort::Thorough) != Some(false);
        }
    }
}

impl<'a> StrokeInput<'a> {
    pub fn new(desc: &'a LineDesc, material: &Material, path: &'a Path, metric: &'a Metric) -> Self {
        let texels = material.image.as_ref().map(|image| image.size().as_vec2());
        let width = texels.filter(|_| desc.native_width).map_or(desc.width, |texels| texels.y);
        let radius = width / 2.0 * desc.taper.as_ref().map_or(1.0, style::greatest);
        let textured = texels.is_some() || material.has_maps();
        Self { desc, path, metric, width, radius, texels, textured }
    }

    pub fn style(&self) -> Style<'a> {
        let taper = self.desc.taper.as_ref();
        let gradient = self.desc.gradient.as_ref();
        let per_length = self.path.length().max(MIN_DIVISOR).recip();
        let mapping = TextureMapping::Even(match (self.desc.texture_mode, self.texels) {
            (TextureMode::Tile, Some(texels)) => texels.y / (texels.x * self.width.max(MIN_DIVISOR)),
            (TextureMode::TileEvery(length), _) => length.recip(),
            _ => per_length,
        });
        let varies = self.textured || taper.is_some() || gradient.is_some();
        Style { half_width: self.width / 2.0, taper, gradient, per_length, mapping, varies, stops: &[] }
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
