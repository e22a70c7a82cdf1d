//! The pass that writes one record for each live particle: a sprite, or a mesh's instance.

use bytemuck::Pod;
use glam::Vec3A;

use super::{
    body::{Body, Placed, Setting, limiting},
    fit,
};
use crate::{
    Rect, Sprite,
    compile::{Plan, spaces::Eye, values::Tint},
    lanes::{Bits, Extent, F, Mask, Rgba, Simd, V3, WIDEST, dispatch},
    lookahead::Stream,
    parallel::{self, RUN},
    pool::{AHEAD, blocks, row},
    random::Purpose,
    simulate::System,
};

/// One run of slots, and where its records go.
struct Job<'a> {
    plan: &'a Plan,
    body: &'a Body,
    setting: &'a Setting,
    particles: &'a [f32],
    records: &'a mut [f32],
    custom: &'a mut [f32],
    /// The particles that are wanted after these.
    next: Stream,
}

/// Overwrites `records`, which are sprites unless the body has meshes, and gives the sprites' bounds.
pub fn write<T: Pod>(
    plan: &Plan,
    body: &Body,
    system: &System,
    setting: &Setting,
    records: &mut Vec<T>,
    custom: &mut Vec<[f32; 4]>,
) -> Rect {
    let (pool, numbers) = (&system.pool, size_of::<T>() / 4);
    // Whole vectors are stored, so the last block needs room beyond the last record.
    fit(records, pool.live + WIDEST);
    fit(custom, if body.custom.is_some() { pool.live + WIDEST } else { 0 });
    let mut rest = (bytemuck::cast_slice_mut::<T, f32>(records), custom.as_flattened_mut());
    // By reference: copying a job that was just written would wait for every store of the step.
    let work = |job: &mut Job| match body.plain {
        true => dispatch!(pool.level, simd => plain(simd, job)),
        false => dispatch!(pool.level, simd => full(simd, job)),
    };
    let bounds = if pool.len() <= RUN {
        work(&mut Job {
            plan,
            body,
            setting,
            particles: pool.data(),
            records: rest.0,
            custom: rest.1,
            next: system.lookahead.next,
        })
    } else {
        // From the last, which the step has left in the cache.
        let runs = pool.data().chunks(RUN * pool.rows()).zip(&system.run_counts).enumerate().rev();
        let jobs = runs.map(move |(run, (particles, &count))| {
            let count = count as usize + if run + 1 == system.run_counts.len() { WIDEST } else { 0 };
            let records = rest.0.split_off_mut(rest.0.len().saturating_sub(count * numbers)..).unwrap_or_default();
            let custom = rest.1.split_off_mut(rest.1.len().saturating_sub(count * 4)..).unwrap_or_default();
            Job {
                plan,
                body,
                setting,
                particles,
                records,
                custom,
                next: Stream::of(particles).skip(AHEAD * pool.rows()),
            }
        });
        parallel::each(jobs, |mut job| work(&mut job), Rect::union)
    };
    records.truncate(pool.live);
    custom.truncate(pool.live);
    bounds
}

/// Writes the records of the live lanes, the first of them as number `at`.
#[inline(always)]
fn put<S: Simd, const N: usize>(fields: [F<S>; N], alive: Mask<S>, records: &mut [f32], at: usize) {
    match records.get_mut(at * N..(at + F::<S>::WIDTH) * N) {
        Some(room) => F::store_chosen_records(fields, alive, room),
        None => {
            let mut spare = [[0.0; N]; WIDEST];
            F::store_chosen_records(fields, alive, spare.as_flattened_mut());
            copy_what_fits(spare.as_flattened(), &mut records[at * N..]);
        }
    }
}

#[cold]
#[inline(never)]
fn copy_what_fits(from: &[f32], to: &mut [f32]) {
    to.copy_from_slice(&from[..to.len()]);
}

/// The fields of a [`Sprite`].
#[inline(always)]
fn sprite<S: Simd>(center: V3<S>, right: [F<S>; 2], up: [F<S>; 2], color: Bits<S>, frame: F<S>) -> [F<S>; 8] {
    let packed = (center.z.to_bits() & !(Sprite::FRAMES - 1)) | (frame.low_bits() & (Sprite::FRAMES - 1));
    [center.x, center.y, right[0], right[1], up[0], up[1], color.reinterpret(), packed.reinterpret()]
}

#[inline(always)]
fn include<S: Simd>(extent: &mut Extent<S>, alive: Mask<S>, [x, y, right_x, right_y, up_x, up_y, ..]: [F<S>; 8]) {
    extent.include(alive, [x, y], [right_x.abs() + up_x.abs(), right_y.abs() + up_y.abs()]);
}

/// The common case, with few enough values to stay in registers.
#[inline(always)]
fn plain<S: Simd>(simd: S, job: &mut Job) -> Rect {
    let Job { plan, body, setting, particles, ref mut records, mut next, .. } = *job;
    let records = &mut **records;
    let (zero, drawn) = (F::splat(simd, 0.0), plan.spaces.drawn_from_simulated());
    let size_curve = plan.look.size.as_ref().and_then(|size| size.x.short_curve());
    let ramp = plan.look.color.as_ref().and_then(Tint::tame_ramp);
    let half_scale = V3::splat(simd, plan.spaces.size_scale.with_z(plan.spaces.width_scale()) / 2.0);
    let (scale_row, limits, upright, rolls) = (plan.rows.scale, setting.limits, body.upright, body.rolls);
    let (mut extent, mut written, mut ahead) = (Extent::nothing(simd), 0, Stream::of(records));
    ahead.fetch::<S, 16>(simd);
    for block in blocks(simd, particles, plan.rows.count.max(row::FIXED)) {
        ahead.fetch::<S, 8>(simd);
        next.fetch::<S, { row::FIXED }>(simd);
        let (sin, cos) = if rolls { (block.get(row::ROLL) * (1.0 / 360.0)).sin_cos() } else { (zero, zero + 1.0) };
        let (alive, life) = (block.alive(), block.progress().share());
        let mut size = block.get(row::SIZE);
        if let Some(curve) = size_curve {
            size = size * curve.value::<S, false>(life);
        }
        let mut color = block.bits(row::COLOR);
        if let Some(ramp) = ramp {
            color = Rgba::unpack(color).times(ramp.at::<S, false>(life)).pack_unclamped();
        }
        let mut center = block.vector(row::POSITION);
        center = if upright { center + V3::splat(simd, drawn.translation) } else { center.placed(drawn) };
        let mut half = half_scale;
        if let Some(row) = scale_row {
            half = half * block.vector(row);
        }
        if let Some(limits) = limits {
            size = size * limiting(size.abs() * half.z * 2.0, limits);
        }
        let half = half.times(size);
        let fields = sprite(center, [cos * half.x, -sin * half.y], [sin * half.x, cos * half.y], color, zero);
        include(&mut extent, alive, fields);
        put(fields, alive, records, written);
        written += alive.count();
    }
    extent.to_rect()
}

#[inline(always)]
fn full<S: Simd>(simd: S, job: &mut Job) -> Rect {
    let Job { plan, body, setting, particles, ref mut records, ref mut custom, mut next } = *job;
    let (zero, drawn, rows) = (F::splat(simd, 0.0), plan.spaces.drawn_from_simulated(), &plan.rows);
    let (mut extent, mut written, mut ahead) = (Extent::nothing(simd), 0, Stream::of(records));
    ahead.fetch::<S, 16>(simd);
    for block in blocks(simd, particles, rows.count) {
        let (id, alive, life) = (block.bits(row::ID), block.alive(), block.progress().share());
        ahead.fetch::<S, 8>(simd);
        next.fetch::<S, { row::FIXED }>(simd);
        let (mut center, mut velocity) = (block.vector(row::POSITION), rows.velocity_of(&block));
        let speed = if body.needs_speed { velocity.length() } else { zero };
        if !body.upright {
            (center, velocity) = (center.turned(&drawn.matrix3), velocity.turned(&drawn.matrix3));
        }
        let mirror = rows.mirror_of(&block);
        let placed = Placed {
            center: center + V3::splat(simd, drawn.translation),
            velocity: velocity * mirror,
            rotation: rows.rotation_of(&block),
            size: plan.look.size(rows, &block, life, id, speed),
            scale: rows.scale_of(&block) * mirror,
            id,
        };
        let (center, axes) = body.shape(plan, setting, placed);
        let color = plan.look.color(block.bits(row::COLOR), life, id, Some(speed));
        let frame = match &body.frames {
            Some(frames) => frames.at(block.get(row::AGE), life, id, speed),
            None => zero,
        };
        if body.meshes.is_empty() {
            let (mut center, mut right, mut up) = (center, axes.x.times(0.5), axes.y.times(0.5));
            if let Some(eye) = setting.eye {
                (center, right, up) = in_perspective(eye, center, right, up);
            }
            let fields = sprite(center, [right.x, right.y], [up.x, up.y], color, frame);
            include(&mut extent, alive, fields);
            put(fields, alive, records, written);
        } else {
            let (at, x, y, z, pick) = (center, axes.x, axes.y, axes.z, const { Purpose::Mesh.channel() }.lanes(id));
            let color = color.reinterpret();
            let fields = [x.x, x.y, x.z, color, y.x, y.y, y.z, frame, z.x, z.y, z.z, pick, at.x, at.y, at.z, zero];
            put(fields, alive, records, written);
        }
        if let Some(data) = &body.custom {
            put(data.at(life, id), alive, custom, written);
        }
        written += alive.count();
    }
    extent.to_rect()
}

/// The parallelogram that a quad looks like around its middle. One that is at the eye, or behind it, gets no area.
#[inline(always)]
fn in_perspective<S: Simd>(eye: Vec3A, center: V3<S>, right: V3<S>, up: V3<S>) -> (V3<S>, V3<S>, V3<S>) {
    let (zoom, from_eye) = (Eye::zoom_lanes(eye, center.z), center - V3::splat(center.z.simd(), eye));
    let (slant, shown) = (from_eye.times(zoom / -eye.z), zoom.lt(0.999 * Eye::MOST_ZOOM).select(zoom, 0.0));
    let seen = V3::splat(zoom.simd(), eye) + from_eye.times(zoom);
    (V3 { z: center.z, ..seen }, (right - slant.times(right.z)).times(shown), (up - slant.times(up.z)).times(shown))
}
