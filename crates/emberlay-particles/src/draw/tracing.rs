//! From the rows of a group of trails to their sections, with one trail in each lane.
//!
//! Three short passes go over the rows, since one long one would have more values than a processor has registers. A trail
//! repeats its tail in the rows beyond it, so the later passes need not know where it ends.

use bytemuck::{Pod, Zeroable};

use super::{
    joining::Output,
    mending::MIN_LENGTH,
    pen::{POINTED, Pen, SECTION_FIELDS, Sections, Seen, Style, mitre, pack_depth},
};
use crate::{
    lanes::{Extent, F, Mask, Simd, V2, prefetch},
    lookahead::Stream,
    section::Section,
    simulate::{Each, GROUP, PointRow},
    stroke::{Metric, Slicer},
};

/// One point of each trail, as it shows. The second pass overwrites some of what the first has left.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct TracedRow {
    center: [Each; 2],
    /// The direction of the segment from the head's side, and then the mitre.
    mitre: [Each; 2],
    depth_and_flags: Each,
    /// The length from the head, and then the texture coordinate.
    along: Each,
    /// How much perspective enlarges the point, and then the half width.
    size: Each,
    color: Each,
}

#[inline(always)]
fn load_pair<S: Simd>(simd: S, [x, y]: &[Each; 2]) -> V2<S> {
    V2::new(F::load(simd, x), F::load(simd, y))
}

#[inline(always)]
fn store_pair<S: Simd>(pair: V2<S>, [x, y]: &mut [Each; 2]) {
    pair.x.store(x);
    pair.y.store(y);
}

/// One trail in each lane.
#[derive(Clone, Copy)]
pub struct TrailLanes<S: Simd> {
    /// The number of the tail's row.
    pub last: F<S>,
    /// The share of the last segment that has run out.
    pub tail_gone: F<S>,
    /// A tiled texture repeats after this length.
    pub tile: F<S>,
    pub style: Style<S>,
}

/// Where one vector's trails lie among their sections, and what is left to do for them. Each mask has a bit for a trail.
pub struct Unfinished {
    /// Where each trail's sections start, with its caps. The entry after the last trail's is the end.
    pub starts: [usize; GROUP + 1],
    pub lengths: Each,
    /// The ends that have a place for a cap. Those at the heads are filled in, but for `short_heads`.
    pub tail_caps: u32,
    pub head_caps: u32,
    pub short_heads: u32,
    pub folded: u32,
    pub cornered: u32,
    pub sliced: u32,
}

/// A point on its way through the first pass.
#[derive(Clone, Copy)]
struct Visited<S: Simd> {
    seen: Seen<S>,
    from_head: F<S>,
    arriving: V2<S>,
}

impl<S: Simd> TrailLanes<S> {
    /// Works out where the points of the trails from `lane` on show, and gives their lengths. There are at least two rows.
    ///
    /// This and the next pass leave the memory idle, so they fetch as many rows of the `next` emitter, with its spare ones.
    #[inline(always)]
    pub fn trace(&self, pen: Pen, rows: &[PointRow], lane: usize, traced: &mut [TracedRow], next: &mut Stream) -> F<S> {
        let simd = self.last.simd();
        let zero = F::splat(simd, 0.0);
        let mut newer_position = rows[0].load(simd, lane).position;
        let mut newer = Visited { seen: pen.see(newer_position), from_head: zero, arriving: V2::new(zero, zero) };
        newer.store(pen, &mut traced[0]);
        let mut segments_left = self.last;
        for (row, to) in rows[1..].iter().zip(&mut traced[1..]) {
            next.fetch::<S, ROW_VECTORS>(simd);
            let position = row.load(simd, lane).position;
            let seen = pen.see(position);
            let goes_on = segments_left.gt(0.0);
            segments_left = segments_left - 1.0;
            let gone = segments_left.le(0.0).select(self.tail_gone, 0.0);
            let way = seen.center - newer.seen.center;
            // The whole segment has a clear direction, however little of it is left.
            newer.arriving = way.normalized().or(goes_on, newer.arriving);
            newer.seen.center = (seen.center - way.times(gone)).or(goes_on, newer.seen.center);
            newer.seen.depth = toward(seen.depth, newer.seen.depth, gone, goes_on);
            if pen.eye.is_some() {
                newer.seen.zoom = toward(seen.zoom, newer.seen.zoom, gone, goes_on);
            }
            let length = (position - newer_position).length() * (1.0 - gone);
            newer.from_head = newer.from_head + goes_on.select(length, 0.0);
            newer_position = position;
            newer.store(pen, to);
        }
        traced[0].mitre = traced[1].mitre;
        newer.from_head
    }

    /// Gives each point its mitre, width, colour, texture coordinate and flags. Says which trails have sharp corners.
    #[inline(always)]
    pub fn shade(&self, pen: Pen, length: F<S>, traced: &mut [TracedRow], next: &mut Stream) -> Mask<S> {
        let simd = length.simd();
        let zero = F::splat(simd, 0.0);
        let per_length = 1.0 / length;
        let (u_per_length, u_per_point) =
            pen.profile.texture_mode.rates(length, self.tile, self.last, [zero, zero + 1.0]);
        let flags = pen.flags(self.style);
        let mut has_corners = Mask::none(simd);
        let mut leaving = load_pair(simd, &traced[traced.len() - 1].mitre);
        let mut number = F::splat(simd, traced.len() as i32 as f32);
        for row in traced.iter_mut().rev() {
            next.fetch::<S, { ROW_VECTORS / 2 }>(simd);
            number = number - 1.0;
            let is_tail = number.ge(self.last);
            let arriving = load_pair(simd, &row.mitre);
            let (mitre, are_corners) = mitre(arriving, leaving);
            store_pair(mitre, &mut row.mitre);
            has_corners = has_corners | are_corners;
            leaving = arriving;
            let depth = pack_depth(F::load(simd, &row.depth_and_flags), are_corners);
            (depth | flags | is_tail.flag(Section::STARTS)).reinterpret().store(&mut row.depth_and_flags);

            let from_head = F::load(simd, &row.along);
            let along = is_tail.select(1.0, from_head * per_length);
            (from_head * u_per_length + number.min(self.last) * u_per_point).store(&mut row.along);
            let half = pen.half_width(along, self.style);
            (if pen.eye.is_some() { half * F::load(simd, &row.size) } else { half }).store(&mut row.size);
            pen.color(along, self.style).reinterpret().store(&mut row.color);
        }
        has_corners
    }

    /// Writes a section for each point into the output's room, each trail's from its tail.
    #[inline(always)]
    pub fn widen(
        &self,
        (pen, slicer): (Pen, Slicer),
        (length, has_corners): (F<S>, Mask<S>),
        traced: &[TracedRow],
        extent: &mut Extent<S>,
        output: &mut Output,
    ) -> Unfinished {
        let simd = length.simd();
        let shows = length.gt(0.0);
        let tails = traced[traced.len() - 1].sections(simd, pen);
        let mut heads = traced[0].sections(simd, pen);
        let has_caps = if pen.metric.is_some() { shows } else { Mask::none(simd) };
        let tail_caps = has_caps & is_blunt(tails);
        let head_caps = has_caps & is_blunt(heads);
        let places = Places::new(shows, self.last, tail_caps, head_caps);
        let room: &mut [[f32; SECTION_FIELDS]] = bytemuck::cast_slice_mut(output.room(places.total + 1));

        let mut found = Findings { extent: Extent::nothing(simd), folded: Mask::none(simd), sliced: Mask::none(simd) };
        let mut older = tails;
        let mut place = places.head - (traced.len() - 1) as f32;
        // The next vector's trails will take about as much room, and write to it in no order that a processor foresees.
        let mut ahead = room.as_flattened().as_ptr_range().end;
        for row in traced[1..].iter().rev() {
            prefetch::<S, VECTORS_AHEAD>(simd, ahead);
            ahead = ahead.wrapping_add(VECTORS_AHEAD * F::<S>::WIDTH);
            let sections = row.sections(simd, pen);
            found.note(slicer, older, sections);
            if pen.metric.is_some() {
                // A fold in the first or the last segment has no loop to close.
                found.folded = found.folded | (is_folded(older, sections) & (place - 1.0).gt(places.tail));
            }
            F::scatter_records(sections.fields(), place.max(places.tail).to_int(), room);
            place = place + 1.0;
            older = sections;
        }
        found.note(slicer, older, heads);
        let mut softened = Mask::none(simd);
        if let Some(metric) = pen.metric
            && head_caps.any()
        {
            let caps;
            (caps, softened) = soften_heads(metric, &mut heads, &traced[..2], length, head_caps);
            found.extent.include(softened, [caps.center.x, caps.center.y], [caps.up.x.abs(), caps.up.y.abs()]);
            F::scatter_records(caps.fields(), softened.select(places.head + 1.0, places.total as f32).to_int(), room);
        }
        F::scatter_records(heads.fields(), places.head.to_int(), room);

        extent.merge(shows, found.extent);
        let mut lengths = Each::default();
        length.store(&mut lengths);
        Unfinished {
            starts: places.starts,
            lengths,
            tail_caps: tail_caps.bits(),
            head_caps: head_caps.bits(),
            short_heads: (head_caps & !softened).bits(),
            folded: (shows & found.folded).bits(),
            cornered: (shows & has_corners).bits(),
            sliced: (shows & found.sliced).bits(),
        }
    }
}

/// The vectors of output that are asked for with each row. A row writes eight at the most.
const VECTORS_AHEAD: usize = 6;
/// The vectors in a [`PointRow`].
const ROW_VECTORS: usize = size_of::<PointRow>() / size_of::<Each>();

/// `point`, drawn back to `newer` by the share `gone`. Where the trail has ended it is `newer`.
#[inline(always)]
fn toward<S: Simd>(point: F<S>, newer: F<S>, gone: F<S>, goes_on: Mask<S>) -> F<S> {
    goes_on.select(point + (newer - point) * gone, newer)
}

impl<S: Simd> Visited<S> {
    #[inline(always)]
    fn store(self, pen: Pen, to: &mut TracedRow) {
        store_pair(self.seen.center, &mut to.center);
        store_pair(self.arriving, &mut to.mitre);
        self.seen.depth.store(&mut to.depth_and_flags);
        self.from_head.store(&mut to.along);
        if pen.eye.is_some() {
            self.seen.zoom.store(&mut to.size);
        }
    }
}

impl TracedRow {
    #[inline(always)]
    fn sections<S: Simd>(&self, simd: S, pen: Pen) -> Sections<S> {
        let (up, edge) = pen.outline(load_pair(simd, &self.mitre), F::load(simd, &self.size));
        Sections {
            center: load_pair(simd, &self.center),
            up,
            color: F::load(simd, &self.color).to_bits(),
            u: F::load(simd, &self.along),
            edge,
            depth_and_flags: F::load(simd, &self.depth_and_flags).to_bits(),
        }
    }
}

/// Where the trails' sections go. Those of trails that do not show all go to one more place, after the others.
struct Places<S: Simd> {
    starts: [usize; GROUP + 1],
    total: usize,
    tail: F<S>,
    head: F<S>,
}

impl<S: Simd> Places<S> {
    #[inline(always)]
    fn new(shows: Mask<S>, last: F<S>, tail_caps: Mask<S>, head_caps: Mask<S>) -> Self {
        let before_tail = tail_caps.select(1.0, 0.0);
        let counts = shows.select(last + 1.0, 0.0) + before_tail + head_caps.select(1.0, 0.0);
        let (starts, firsts) = counts.to_int().running_sums();
        let total = starts[F::<S>::WIDTH];
        let tail = shows.select(firsts.to_float() + before_tail, total as f32);
        Self { starts, total, tail, head: tail + shows.select(last, 0.0) }
    }
}

/// What the last pass learns of each trail.
struct Findings<S: Simd> {
    extent: Extent<S>,
    folded: Mask<S>,
    sliced: Mask<S>,
}

impl<S: Simd> Findings<S> {
    #[inline(always)]
    fn note(&mut self, slicer: Slicer, older: Sections<S>, own: Sections<S>) {
        self.extent.include_all([own.center.x, own.center.y], [own.up.x.abs(), own.up.y.abs()]);
        if let Some(limit) = slicer.whole_below() {
            let way = older.center - own.center;
            let change = older.up - own.up;
            // The kink of `Slicer::slices`, in lanes.
            let kink = (way.dot(change) * (2.0 / limit.x)).abs().max((way.perp().dot(change) * (2.0 / limit.y)).abs());
            self.sliced = self.sliced | (kink * kink).gt(way.dot(way));
        }
    }
}

/// Whether one side of the quad between them runs backward: the test of `unfold`, in lanes.
#[inline(always)]
fn is_folded<S: Simd>(older: Sections<S>, own: Sections<S>) -> Mask<S> {
    let way = older.center - own.center;
    (older.up - own.up).dot(way).abs().gt(way.dot(way))
}

/// An end that is clear or pointed needs no cap: the test of `strips::join`, in lanes.
#[inline(always)]
fn is_blunt<S: Simd>(end: Sections<S>) -> Mask<S> {
    end.edge.ge(POINTED) & (end.color >> 24).to_float().gt(0.0)
}

/// [`Mender::soften`](super::mending::Mender::soften) for the `chosen` heads that pass no point as they are drawn back.
/// Gives their caps, and says which they are.
#[inline(always)]
fn soften_heads<S: Simd>(
    metric: &Metric,
    heads: &mut Sections<S>,
    first_rows: &[TracedRow],
    length: F<S>,
    chosen: Mask<S>,
) -> (Sections<S>, Mask<S>) {
    let simd = length.simd();
    let mitre = load_pair(simd, &first_rows[0].mitre);
    let reach = metric.pixel_across_lanes(mitre).0.min(length) * 0.5;
    let way = load_pair(simd, &first_rows[1].center) - heads.center;
    let share = reach / way.dot(way).sqrt().max(MIN_LENGTH);
    let softened = chosen & share.le(1.0);
    let caps =
        Sections { center: heads.center + mitre.perp().times(reach), color: heads.color & (u32::MAX >> 8), ..*heads };
    heads.center = (heads.center + way.times(share)).or(softened, heads.center);
    heads.u = softened.select(heads.u + (F::load(simd, &first_rows[1].along) - heads.u) * share, heads.u);
    (caps, softened)
}
