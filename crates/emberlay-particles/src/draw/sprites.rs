//! The pass that writes one record for each live particle: a sprite, or a copy of a mesh.

use bytemuck::Pod;
use emberlay_base::Rect;
use fearless_simd::Level;
use glam::Vec3A;

use super::scratch::lengthen;
use crate::{
    compile::CompiledEmitter,
    copies::MeshSet,
    geometry::Sprite,
    lanes::{Axes, Bits, Extent, F, Mask, Simd, V3, WIDEST, dispatch, prefetch, record_room, unhoisted},
    lookahead::{SPRITE_LEAD, Stream},
    modules::{CompiledDraw, DrawUniforms, Placed, Purpose, Sample, size_limit_factor},
    parallel::{self, RUN},
    pool::{AHEAD, Pool, blocks, row},
    simulate::EmitterState,
    space::CompiledView,
};

/// The numbers in a [`Sprite`], which is how many vectors a block of them takes.
const SPRITE_FIELDS: usize = size_of::<Sprite>() / size_of::<f32>();
/// The most numbers in a record.
const MAX_FIELDS: usize = 16;
/// The numbers in a particle's custom data.
const CUSTOM_FIELDS: usize = 4;

/// One run of slots, and where its records go.
struct Job<'a> {
    emitter: &'a CompiledEmitter,
    draw: &'a CompiledDraw,
    uniforms: &'a DrawUniforms,
    particles: &'a [f32],
    records: &'a mut [f32],
    custom: &'a mut [f32],
    /// The particles that are wanted after these.
    next: Stream,
}

/// Overwrites `records`, which are sprites or copies of meshes, and gives their bounds.
#[inline]
pub fn write_records<T: Pod>(
    emitter: &CompiledEmitter,
    draw: &CompiledDraw,
    state: &EmitterState,
    uniforms: &DrawUniforms,
    records: &mut Vec<T>,
    custom: &mut Vec<[f32; 4]>,
) -> Rect {
    let pool = &state.pool;
    // Whole blocks are stored, so the last needs room beyond the last record.
    let room = pool.live + record_room(pool.width());
    lengthen(records, room);
    let has_custom = emitter.modules.custom_data.is_some();
    if has_custom {
        lengthen(custom, room);
    }
    let mut job = Job {
        emitter,
        draw,
        uniforms,
        particles: pool.data(),
        records: bytemuck::cast_slice_mut(records),
        custom: custom.as_flattened_mut(),
        next: state.lookahead.particles.next,
    };
    let bounds = match pool.len() {
        0..=RUN => job.run(pool.level),
        _ => job.run_in_parallel(state, size_of::<T>() / size_of::<f32>()),
    };
    records.truncate(pool.live);
    custom.truncate(if has_custom { pool.live } else { 0 });
    bounds
}

impl Job<'_> {
    /// By reference: copying a job that was just written would wait for every store of the step.
    #[inline]
    fn run(&mut self, level: Level) -> Rect {
        match self.draw.fits_fast_draw {
            true => dispatch!(level, simd => fast_kernel(simd, self)),
            false => dispatch!(level, simd => full_kernel(simd, self)),
        }
    }

    /// Makes a job of each run of slots. A record has this many `fields`.
    #[inline(never)]
    fn run_in_parallel(&mut self, EmitterState { pool, run_counts, .. }: &EmitterState, fields: usize) -> Rect {
        let Self { emitter, draw, uniforms, .. } = *self;
        let custom_fields = if emitter.modules.custom_data.is_some() { CUSTOM_FIELDS } else { 0 };
        let mut records = &mut self.records[..pool.live * fields];
        let mut custom = &mut self.custom[..pool.live * custom_fields];
        // From the last, which the step has left in the cache.
        let runs = self.particles.chunks(RUN * pool.rows()).zip(run_counts).enumerate().rev();
        let jobs = runs.map(move |(run, (particles, &count))| {
            let records = split_off_last(&mut records, count as usize * fields);
            let custom = split_off_last(&mut custom, count as usize * custom_fields);
            let next = Stream::of(particles).skip(AHEAD * pool.rows());
            (run * RUN, Job { emitter, draw, uniforms, particles, records, custom, next })
        });
        let work = |(first_slot, job): (usize, Job)| job.run_without_room(pool, first_slot, fields, custom_fields);
        parallel::each(jobs, work, Rect::union)
    }

    /// The next run's records follow this one's, so its last few blocks are drawn aside and copied.
    fn run_without_room(mut self, pool: &Pool, first_slot: usize, fields: usize, custom_fields: usize) -> Rect {
        /// The last blocks have up to a block more records than the room that they leave, and need room themselves.
        const MAX_ASIDE: usize = 3 * WIDEST;
        let slots = first_slot..pool.len().min(first_slot + RUN);
        let leaves_room = slots.clone().rev().filter(|&slot| pool.is_alive(slot)).nth(record_room(pool.width()) - 1);
        let split = leaves_room.map_or(first_slot, |slot| pool.block_start(slot));
        let count = (split..slots.end).filter(|&slot| pool.is_alive(slot)).count();
        let (first_blocks, last_blocks) = self.particles.split_at((split - first_slot) * pool.rows());

        self.particles = first_blocks;
        let bounds = self.run(pool.level);
        let (records, custom) = (&mut [0.0; MAX_ASIDE * MAX_FIELDS], &mut [0.0; MAX_ASIDE * CUSTOM_FIELDS]);
        let Self { emitter, draw, uniforms, next, .. } = self;
        let last_bounds =
            Job { emitter, draw, uniforms, particles: last_blocks, records, custom, next }.run(pool.level);
        split_off_last(&mut self.records, count * fields).copy_from_slice(&records[..count * fields]);
        split_off_last(&mut self.custom, count * custom_fields).copy_from_slice(&custom[..count * custom_fields]);
        bounds.union(last_bounds)
    }
}

fn split_off_last<'a>(numbers: &mut &'a mut [f32], count: usize) -> &'a mut [f32] {
    numbers.split_off_mut(numbers.len().saturating_sub(count)..).unwrap_or_default()
}

#[inline(always)]
fn prefetch_records<S: Simd>(simd: S, records: &[f32], written: usize) {
    prefetch::<S, SPRITE_FIELDS>(simd, records.as_ptr().wrapping_add((written + SPRITE_LEAD) * SPRITE_FIELDS));
}

/// Writes the records of the live lanes, the first of them as number `at`.
#[inline(always)]
fn put<S: Simd, const N: usize>(fields: [F<S>; N], alive: Mask<S>, records: &mut [f32], at: usize) {
    F::store_chosen_records(fields, alive, &mut records[at * N..]);
}

/// The fields of a [`Sprite`].
#[inline(always)]
fn sprite<S: Simd>(
    center: V3<S>,
    right: [F<S>; 2],
    up: [F<S>; 2],
    color: Bits<S>,
    frame: F<S>,
) -> [F<S>; SPRITE_FIELDS] {
    let packed = (center.z.to_bits() & !(Sprite::FRAMES - 1)) | (frame.low_bits() & (Sprite::FRAMES - 1));
    [center.x, center.y, right[0], right[1], up[0], up[1], color.reinterpret(), packed.reinterpret()]
}

#[inline(always)]
fn include<S: Simd>(
    extent: &mut Extent<S>,
    alive: Mask<S>,
    [x, y, right_x, right_y, up_x, up_y, ..]: [F<S>; SPRITE_FIELDS],
) {
    extent.include(alive, [x, y], [right_x.abs() + up_x.abs(), right_y.abs() + up_y.abs()]);
}

/// The fields of a [`MeshCopy`](crate::MeshCopy).
#[inline(always)]
fn mesh_copy<S: Simd>(set: &MeshSet, at: V3<S>, axes: Axes<S>, color: Bits<S>, frame: F<S>, id: Bits<S>) -> [F<S>; 16] {
    /// The bits of `low_bits` that hold the number.
    const WHOLE: u32 = (1 << 22) - 1;
    let Axes { x, y, z } = axes;
    let zero = F::splat(frame.simd(), 0.0);
    let mut mesh = zero;
    if let count @ 2.. = set.meshes.len() {
        let pick = (const { Purpose::Mesh.channel() }.lanes(id) * count as f32).floor().min((count - 1) as f32);
        mesh = (pick.low_bits() & WHOLE).reinterpret();
    }
    let frame = (frame.low_bits() & (Sprite::FRAMES - 1)).reinterpret();
    [x.x, x.y, x.z, color.reinterpret(), y.x, y.y, y.z, frame, z.x, z.y, z.z, mesh, at.x, at.y, at.z, zero]
}

/// Takes in the box around the meshes, as each copy turns it.
#[inline(always)]
fn include_copies<S: Simd>(
    extent: &mut Extent<S>,
    alive: Mask<S>,
    set: &MeshSet,
    eye: Option<Vec3A>,
    origin: V3<S>,
    axes: Axes<S>,
) {
    let simd = origin.x.simd();
    let middle = origin + axes.apply(V3::splat(simd, set.center.into()));
    let reach = Axes { x: axes.x.abs(), y: axes.y.abs(), z: axes.z.abs() }.apply(V3::splat(simd, set.half_size.into()));
    let Some(eye) = eye else { return extent.include(alive, [middle.x, middle.y], [reach.x, reach.y]) };
    let from_eye = middle - V3::splat(simd, eye);
    for depth in [middle.z - reach.z, middle.z + reach.z] {
        let zoom = CompiledView::zoom_lanes(eye, depth);
        extent.include(alive, [from_eye.x * zoom + eye.x, from_eye.y * zoom + eye.y], [reach.x * zoom, reach.y * zoom]);
    }
}

/// The common case, with few enough values to stay in registers.
#[inline(always)]
fn fast_kernel<S: Simd>(simd: S, job: &mut Job) -> Rect {
    let Job { emitter, draw, uniforms, particles, ref mut records, mut next, .. } = *job;
    let records = &mut **records;
    let zero = F::splat(simd, 0.0);
    let drawn = emitter.spaces.drawn_from_simulated();
    let size_curve = emitter.modules.size_over_life.as_ref().and_then(|size| size.fast_curve());
    let gradient = emitter.modules.color_over_life.as_ref().and_then(|color| color.fast_gradient());
    let half_scale = V3::splat(simd, emitter.spaces.size_scale.with_z(emitter.spaces.width_scale()) / 2.0);
    let scale_row = emitter.rows.scale;
    let limits = uniforms.limits;
    let upright = draw.upright;
    let rolls = draw.rolls;
    let mut extent = Extent::nothing(simd);
    let mut written = 0;
    for block in blocks(simd, particles, emitter.rows.count()) {
        prefetch_records(simd, records, written);
        next.fetch::<S, { row::FIXED }>(simd);
        let (sin, cos) = if rolls { block.get(row::ROLL).sin_cos_to_draw() } else { (zero, zero + 1.0) };
        let alive = block.alive();
        let life = block.progress().saturate();
        let mut size = block.get(row::SIZE);
        if let Some(curve) = size_curve {
            size = size * curve.value::<S, false>(life);
        }
        let mut color = block.bits(row::COLOR);
        if let Some(gradient) = gradient {
            color = gradient.tint(color, life);
        }
        let mut center = block.vector(row::POSITION);
        center = if upright { center + V3::splat(simd, drawn.translation) } else { center.transform_point(drawn) };
        let mut half = half_scale;
        if let Some(row) = scale_row {
            half = half * block.vector(row);
        }
        if let Some(limits) = limits {
            size = size * size_limit_factor(size.abs() * half.z * 2.0, limits);
        }
        let half = half.times(size);
        let mut right = [cos * half.x, -sin * half.y];
        let mut up = [sin * half.x, cos * half.y];
        if let Some(quad) = &draw.quad {
            // A mesh rolls the other way, and its axes are a whole size long.
            (center, right, up) = quad.place(center, [right[0] * 2.0, right[1] * -2.0], [up[0] * -2.0, up[1] * 2.0]);
        }
        let fields = sprite(center, right, up, color, zero);
        include(&mut extent, alive, fields);
        put(fields, alive, records, written);
        written += alive.count();
    }
    extent.to_rect()
}

#[inline(always)]
fn full_kernel<S: Simd>(simd: S, job: &mut Job) -> Rect {
    let Job { emitter, draw, uniforms, particles, ref mut records, ref mut custom, mut next } = *job;
    let zero = F::splat(simd, 0.0);
    let mut extent = Extent::nothing(simd);
    let mut written = 0;
    for block in blocks(simd, particles, emitter.rows.count()) {
        let (emitter, draw, uniforms) = (unhoisted(emitter), unhoisted(draw), unhoisted(uniforms));
        let drawn = emitter.spaces.drawn_from_simulated();
        let rows = &emitter.rows;
        let id = block.bits(row::ID);
        let alive = block.alive();
        let life = block.progress().saturate();
        if draw.instanced.is_some() {
            // A copy of a mesh takes the room of two sprites.
            prefetch_records(simd, records, 2 * written);
            prefetch_records(simd, records, 2 * written + F::<S>::WIDTH);
        } else {
            prefetch_records(simd, records, written);
        }
        next.fetch::<S, { row::FIXED }>(simd);
        let mut center = block.vector(row::POSITION);
        let mut velocity = rows.velocity_of(&block);
        let speed = if emitter.needs.reads_speed { velocity.length() } else { zero };
        let sample = Sample { id, life, speed };
        if !draw.upright {
            center = center.transform_vector(&drawn.matrix3);
            velocity = velocity.transform_vector(&drawn.matrix3);
        }
        let mirror = rows.mirror_of(&block);
        let placed = Placed {
            center: center + V3::splat(simd, drawn.translation),
            velocity: velocity * mirror,
            rotation: rows.rotation_of(&block),
            size: emitter.size(&block, sample),
            scale: rows.scale_of(&block) * mirror,
            id,
        };
        let (center, axes) = draw.place(&emitter.spaces, uniforms, placed);
        let color = emitter.modules.color(block.bits(row::COLOR), sample);
        let frame = match &emitter.modules.sheet {
            Some(sheet) => sheet.at(block.get(row::AGE), sample),
            None => zero,
        };
        if draw.meshes.is_empty() {
            let mut center = center;
            let mut right = axes.x.times(0.5);
            let mut up = axes.y.times(0.5);
            if let Some(eye) = uniforms.eye {
                (center, right, up) = in_perspective(eye, center, right, up);
            }
            let fields = sprite(center, [right.x, right.y], [up.x, up.y], color, frame);
            include(&mut extent, alive, fields);
            put(fields, alive, records, written);
        } else if let Some(quad) = &draw.quad {
            let axes = quad.culled(axes);
            let (center, right, up) = quad.place(center, [axes.x.x, axes.x.y], [axes.y.x, axes.y.y]);
            let fields = sprite(center, right, up, quad.tinted(simd, color), frame);
            include(&mut extent, alive, fields);
            put(fields, alive, records, written);
        } else if let Some(set) = &draw.instanced {
            include_copies(&mut extent, alive, set, uniforms.eye, center, axes);
            let fields = mesh_copy(set, center, axes, color, frame, id);
            put(fields, alive, records, written);
        }
        if let Some(data) = &emitter.modules.custom_data {
            put(data.at(life, id), alive, custom, written);
        }
        written += alive.count();
    }
    extent.to_rect()
}

/// The parallelogram that a quad looks like around its middle. One that is at the eye, or behind it, gets no area.
#[inline(always)]
fn in_perspective<S: Simd>(eye: Vec3A, center: V3<S>, right: V3<S>, up: V3<S>) -> (V3<S>, V3<S>, V3<S>) {
    /// Just short of the zoom that is held for all that is nearer, however that was rounded.
    const HIDDEN_FROM: f32 = 0.999 * CompiledView::MAX_ZOOM;
    let zoom = CompiledView::zoom_lanes(eye, center.z);
    let from_eye = center - V3::splat(center.z.simd(), eye);
    let slant = from_eye.times(zoom / -eye.z);
    let shown = zoom.lt(HIDDEN_FROM).select(zoom, 0.0);
    let seen = V3::splat(zoom.simd(), eye) + from_eye.times(zoom);
    (V3 { z: center.z, ..seen }, (right - slant.times(right.z)).times(shown), (up - slant.times(up.z)).times(shown))
}
