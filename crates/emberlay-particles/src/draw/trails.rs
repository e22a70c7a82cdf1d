//! Trails as strips.
//!
//! Their sections are made for a vector of trails at a time. The few trails that need more than a section at each point
//! are then finished one by one.

use std::ops::Range;

use super::{
    context::{DrawContext, Request},
    joining::Joiner,
    mending::{End, Mender},
    pen::{Pen, Style},
    scratch::{Scratch, at_least},
    tracing::{TracedRow, TrailLanes, Unfinished},
};
use crate::{
    compile::CompiledEmitter,
    geometry::Geometry,
    lanes::{Bits, Extent, F, Rgba, Simd, dispatch, set_bits},
    modules::CompiledTrail,
    section::Section,
    simulate::{Each, EmitterState, GROUP, GROUPS_FETCHED, TrailGroup, Trails},
};

/// Overwrites the geometry with an emitter's trails or ribbons, and says whether every point is in it.
pub fn draw_trails(
    module: &CompiledTrail,
    emitter: &CompiledEmitter,
    state: &mut EmitterState,
    context: &DrawContext,
    Request { room, metric }: Request,
    geometry: &mut Geometry,
) -> bool {
    let eye = emitter.spaces.eye_position(module.space, context.pose);
    let pen = Pen { profile: &module.profile, eye, metric: metric.as_ref() };
    let level = state.pool.level;
    Scratch::with(|Scratch { strips, ribbons, tracer, joining, .. }| {
        let Some(trails) = state.trails.as_deref_mut() else {
            let whole = ribbons.list(module, emitter, state, context, room, strips);
            strips.finish(level, pen, joining, geometry);
            return whole;
        };
        trails.update_appearances(emitter, &state.pool);
        let points = trails.point_count();
        let mut joiner = Joiner::new(geometry, joining, pen, points.min(room / 2), state.pool.live.min(points / 2));
        let brush = Brush { module, pen, scale: emitter.spaces.width_scale() };
        let max_points = (points > room / 2).then_some(room / 2);
        dispatch!(@narrow level, simd => tracer.draw(simd, trails, brush, max_points, &mut joiner));
        joiner.finish();
        max_points.is_none()
    })
}

/// What strips take from particles with this id, size, colour and share of their life. A negative `scale` mirrors them.
#[inline(always)]
pub fn style<S: Simd>(module: &CompiledTrail, [id, size, color, life]: [F<S>; 4], scale: F<S>) -> Style<S> {
    let id = id.to_bits();
    let mut color = if module.desc.inherit_color { color.to_bits() } else { Bits::splat(scale.simd(), u32::MAX) };
    if let Some(tint) = &module.color_over_life {
        color = Rgba::unpack(color).times(tint.at(life, id)).pack();
    }
    Style { width: if module.desc.size_affects_width { size * scale } else { scale }, color, id }
}

/// What one emitter's trails are drawn with.
#[derive(Clone, Copy)]
struct Brush<'a> {
    module: &'a CompiledTrail,
    pen: Pen<'a>,
    /// Multiplies each trail's own.
    scale: f32,
}

/// Working memory.
#[derive(Clone, Debug, Default)]
pub struct Tracer {
    rows: Vec<TracedRow>,
    /// The sections of trails that are growing.
    sections: Vec<Section>,
}

impl Tracer {
    #[inline(always)]
    fn draw<S: Simd>(
        &mut self,
        simd: S,
        trails: &Trails,
        brush: Brush,
        mut max_points: Option<usize>,
        joiner: &mut Joiner,
    ) {
        let Brush { module, pen, scale } = brush;
        let mut extent = Extent::nothing(simd);
        let (mut next_groups, mut next_points) = trails.next_memory();
        for (number, (group, rows, appearances)) in trails.groups().enumerate() {
            // More would push each other out of the cache before their turn.
            if number == GROUPS_FETCHED {
                (next_groups, next_points) = Default::default();
            }
            if let Some(left) = &mut max_points {
                let Some(rest) = left.checked_sub(group.point_count()) else { break };
                *left = rest;
            }
            if rows.len() < 2 {
                continue;
            }
            for lane in (0..GROUP).step_by(F::<S>::WIDTH) {
                next_groups.fetch::<S, { size_of::<TrailGroup>() / size_of::<Each>() }>(simd);
                let scale = F::load(simd, &group.scale[lane..]) * scale;
                let lanes = TrailLanes {
                    last: F::load(simd, &group.count[lane..]) - 1.0,
                    tail_gone: F::load(simd, &group.tail_gone[lane..]),
                    tile: scale.abs(),
                    style: style(module, F::load_records(simd, bytemuck::cast_slice(&appearances[lane..])), scale),
                };
                let traced_rows = at_least(&mut self.rows, rows.len());
                let length = lanes.trace(pen, rows, lane, traced_rows, &mut next_points);
                let has_corners = lanes.shade(pen, length, traced_rows, &mut next_points);
                let unfinished = lanes.widen(
                    (pen, joiner.slicer),
                    (length, has_corners),
                    traced_rows,
                    &mut extent,
                    &mut joiner.output,
                );
                let Unfinished { starts, tail_caps, short_heads, folded, cornered, sliced, .. } = unfinished;
                if tail_caps | short_heads | folded | cornered | sliced == 0 {
                    joiner.output.len += starts[F::<S>::WIDTH];
                } else {
                    self.finish(&unfinished, F::<S>::WIDTH, joiner);
                }
            }
        }
        joiner.mender.include(extent.to_rect());
    }

    /// Finishes the sections of this many trails, which lie in the output's room, and counts them as written.
    #[inline(never)]
    fn finish(&mut self, unfinished: &Unfinished, trails: usize, joiner: &mut Joiner) {
        let Unfinished { starts, tail_caps, head_caps, short_heads, folded, cornered, sliced, .. } = unfinished;
        let room = joiner.output.room(starts[trails]);
        for trail in set_bits((tail_caps | short_heads | folded) & !cornered) {
            mend(unfinished, trail, &mut room[starts[trail]..starts[trail + 1]], &mut joiner.mender);
        }
        // From the first trail that grows, all must make way. Unfolding changes the slices that a trail needs.
        let unfolded = if joiner.slicer.whole_below().is_some() { *folded } else { 0 };
        let growing = cornered | sliced | unfolded;
        let first = starts[trails.min(growing.trailing_zeros() as usize)];
        joiner.output.len += first;
        if growing == 0 {
            return;
        }
        let sections = at_least(&mut self.sections, starts[trails] - first);
        sections.copy_from_slice(joiner.output.room(starts[trails] - first));
        let mut done = 0;
        for trail in set_bits(*cornered) {
            joiner.add(&sections[done..starts[trail] - first]);
            done = starts[trail + 1] - first;
            let strip = &mut sections[starts[trail] - first..done];
            let drawn = mend(unfinished, trail, strip, &mut joiner.mender);
            let caps =
                [has(*tail_caps, trail).then(|| strip[0]), has(*head_caps, trail).then(|| strip[strip.len() - 1])];
            joiner.add_with_corners(strip, drawn, caps);
        }
        joiner.add(&sections[done..]);
    }
}

fn has(mask: u32, trail: usize) -> bool {
    mask >> trail & 1 == 1
}

/// Softens a trail's ends and unfolds it. Gives its sections without the caps.
#[inline]
fn mend(unfinished: &Unfinished, trail: usize, strip: &mut [Section], mender: &mut Mender) -> Range<usize> {
    let Unfinished { lengths, tail_caps, head_caps, short_heads, folded, .. } = unfinished;
    let mut drawn = usize::from(has(*tail_caps, trail))..strip.len() - usize::from(has(*head_caps, trail));
    // A cap also takes the places of the sections that its end has passed, with nothing between the copies.
    if has(*short_heads, trail)
        && let Some(cap) = mender.soften(strip, &mut drawn, End::Head, lengths[trail])
    {
        strip[drawn.end..].fill(cap);
    }
    if has(*tail_caps, trail)
        && let Some(cap) = mender.soften(strip, &mut drawn, End::Tail, lengths[trail])
    {
        strip[..drawn.start].fill(cap);
    }
    if has(*folded, trail) {
        let (rest, head_caps) = strip.split_at_mut(drawn.end);
        let (tail_caps, sections) = rest.split_at_mut(drawn.start);
        mender.unfold(sections, [tail_caps, head_caps]);
    }
    drawn
}
