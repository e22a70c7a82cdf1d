//! Turns seeds into particles.
//!
//! Emission leaves a seed in each new slot, in the rows that the particle will have:
//!
//! | Row | What a seed keeps there | When |
//! |---|---|---|
//! | age | minus the seconds from the start of the step to the birth | always |
//! | pace | how far through its loop the emitter is then | if start values are curves |
//! | roll | the share of the way along the shape | if the shape has a sweep |
//! | position, velocity, size, colour, id, `legacy`, `aim` | what its parent passes on | in a sub-emitter |

use glam::{Affine3A, Mat3A, Vec3A};

use super::{Pose, Step, shape::Source};
use crate::{
    Axis, ColorValue, DrawMode, Emitter, InheritMode, ShapeKind, Space, Value,
    compile::{
        Plan,
        values::{Number, Tint, Triple, Turns},
    },
    lanes::{Bits, F, Rgba, Simd, V3, dispatch},
    pool::{Pool, blocks, row},
    random::{Purpose, hash_lanes},
};

/// An emitter's start values.
#[derive(Clone, Debug)]
pub struct Start {
    pub source: Source,
    lifetime: Number,
    speed: Number,
    size: Triple,
    rotation: Turns,
    color: Tint,
    /// The share of the emitter's or parent's velocity that becomes the particle's own.
    inherit: Option<Number>,
    /// Whether seeds must hold their phase.
    pub needs_phase: bool,
    /// Unity leaves the emitter's scale out of the start speed when there is no shape.
    scales_speed: bool,
    /// 1 if the roll is clockwise, as a billboard's is, and otherwise -1.
    pub clockwise: f32,
}

impl Start {
    pub fn new(emitter: &Emitter, source: Source, is_sub: bool, exact: bool) -> Self {
        let speed = Number::new(&emitter.speed, Purpose::Speed.channel());
        let inherit =
            emitter.inherit_velocity.as_ref().filter(|inherit| is_sub || inherit.mode == InheritMode::Initial);
        let inherit = inherit.map(|inherit| Number::new(&inherit.factor, Purpose::Inherit.channel()));
        let mut others = [&emitter.lifetime].into_iter().chain(emitter.size.values()).chain(&emitter.rotation.0);
        let others_change = others.any(|value| matches!(value, Value::Curve(_) | Value::Curves(..)))
            || matches!(emitter.color, ColorValue::Gradient(_) | ColorValue::Gradients(..));
        Self {
            source,
            lifetime: Number::new(&emitter.lifetime, Purpose::Lifetime.channel()),
            needs_phase: is_sub || speed.changes_with_time() || (exact && others_change),
            speed,
            size: Triple::size(&emitter.size, Purpose::Size.channel()),
            rotation: Turns::new(&emitter.rotation, Purpose::Rotation.channel()),
            color: Tint::new(&emitter.color, Purpose::Color.channel()),
            inherit: inherit.filter(|factor| !factor.changes_with_time()),
            scales_speed: emitter.shape.kind != ShapeKind::Point || emitter.shape.axis != Axis::Z,
            clockwise: if emitter.draw.mode == DrawMode::Mesh { -1.0 } else { 1.0 },
        }
    }
}

/// The last seeds of a pool.
pub struct Seeds {
    pub count: usize,
    /// The emitter's key plus the first one's birth index.
    pub first_id: u32,
    /// How far through its loop the emitter is at the end of the step.
    pub phase: f32,
}

/// How an emitter's births get into the world, with the node in one pose.
struct IntoWorld {
    position: Affine3A,
    velocity: Mat3A,
}

pub fn sprout(plan: &Plan, pool: &mut Pool, seeds: &Seeds, step: &Step) {
    let into_world = |pose: &Pose| IntoWorld {
        position: plan.spaces.simulated_from_emitter(pose),
        velocity: match plan.start.scales_speed {
            true => plan.spaces.velocity_from(Space::Local, pose),
            false => pose.turn * plan.spaces.eye.node_from_effect * plan.spaces.orientation,
        },
    };
    let world = plan.spaces.is_world().then(|| [step.before, step.after].map(into_world));
    dispatch!(pool.level, simd => sprout_lanes(simd, plan, pool, seeds, step, world.as_ref()));
}

#[inline(always)]
fn sprout_lanes<S: Simd>(
    simd: S,
    plan: &Plan,
    pool: &mut Pool,
    seeds: &Seeds,
    step: &Step,
    world: Option<&[IntoWorld; 2]>,
) {
    let (start, rows, width) = (&plan.start, &plan.rows, F::<S>::WIDTH);
    let (zero, end, first) = (F::splat(simd, 0.0), pool.len(), pool.len() - seeds.count);
    let first_block = pool.block_start(first);
    let data = &mut pool.data_mut()[first_block * rows.count..];
    for (mut block, slot) in blocks(simd, data, rows.count).zip((first_block..).step_by(width)) {
        let lanes = first.saturating_sub(slot)..(end - slot).min(width);
        let fresh = F::counting(simd).ge(lanes.start as f32) & F::counting(simd).lt(lanes.end as f32);
        let index = F::counting(simd).low_bits() & 15;
        let number = index + seeds.first_id.wrapping_add(slot.wrapping_sub(first) as u32);
        let id = hash_lanes(if plan.is_sub { block.bits(row::ID) } else { number });
        // Unity reads the speed at the moment of birth, and the other start values at the end of the step.
        let at_birth = if start.needs_phase { block.get(row::PACE) } else { zero };
        let phase = if plan.is_sub || plan.is_exact() { at_birth } else { zero + seeds.phase };

        let starts = start.source.starts(id, block.get(row::ROLL), lanes, step.outline);
        let (mut position, mut direction) = (starts.position, starts.direction);
        if let Some(aim) = rows.aim {
            let (axis, real) = (block.vector(aim), block.get(aim + 3));
            (position, direction) = (position.rotated(axis, real), direction.rotated(axis, real));
        }
        let (mut lifetime, mut size) = (start.lifetime.at(phase, id), start.size.at(phase, id));
        let mut rotation = start.rotation.add_to(V3::all(zero), plan.motion.spin_sign(id), phase, id);
        let mut color = Rgba::splat(simd, [255.0; 4]);
        if let Some(taken) = starts.color {
            color = Rgba::unpack(taken);
        }
        color = color.times(start.color.at(phase, id));

        let (mut carried, mut scale, own_direction) = (V3::all(zero), V3::splat(simd, Vec3A::ONE), direction);
        let share = block.get(row::AGE) * (-1.0 / (step.seconds * plan.speed).max(1e-9));
        if let Some([before, after]) = world {
            direction = direction.turned(&before.velocity).lerp(direction.turned(&after.velocity), share);
            scale = V3::splat(simd, step.before.scale).lerp(V3::splat(simd, step.after.scale), share);
            scale =
                V3::new(scale.x.max(1e-9), scale.y.max(1e-9), scale.z.max(1e-9)) * V3::splat(simd, step.after.mirror);
            position = if plan.is_sub {
                position.turned(&before.position.matrix3).lerp(position.turned(&after.position.matrix3), share)
            } else {
                carried = V3::splat(simd, step.velocity_of(&plan.spaces) / plan.speed.max(1e-9));
                position.placed(&before.position).lerp(position.placed(&after.position), share)
            };
        }
        if start.source.shape.align_to_direction {
            rotation = rotation + aligned(plan, own_direction, step, share);
        }
        if plan.is_sub {
            position = position + block.vector(row::POSITION);
            carried = block.vector(row::VELOCITY);
            size = size.times(block.get(row::SIZE));
            color = color.times(Rgba::unpack(block.bits(row::COLOR))).times(Rgba::splat(simd, [1.0 / 255.0; 4]));
        }
        if let Some(legacy) = rows.legacy {
            lifetime = lifetime * block.get(legacy);
            rotation.z = rotation.z + block.get(legacy + 1);
        }
        let mut velocity = direction.times(start.speed.at(at_birth, id));
        if let Some(factor) = &start.inherit {
            velocity = velocity + carried.times(factor.at(zero, id));
        }

        block.merge_vector(fresh, row::POSITION, position);
        block.merge_vector(fresh, row::VELOCITY, velocity);
        block.merge(fresh, row::PACE, 1.0 / lifetime.max(1e-6));
        block.merge(fresh, row::SIZE, size.x);
        block.merge(fresh, row::ROLL, rotation.z);
        block.merge(fresh, row::COLOR, color.pack().reinterpret());
        block.merge(fresh, row::ID, id.reinterpret());
        if rows.count > row::FIXED {
            let optional = [
                (rows.size, &[size.y, size.z][..]),
                (rows.tumble, &[rotation.x, rotation.y]),
                (rows.scale, &[scale.x, scale.y, scale.z]),
                (rows.carried, &[carried.x, carried.y, carried.z]),
                (rows.departure, &[departure(plan, zero, id)]),
                (rows.trail, &[zero]),
                (rows.cut, &[zero]),
                (rows.clock, &[zero]),
                (rows.bounces, &[zero]),
                (rows.anchor, &[starts.along]),
            ];
            for (first, values) in optional {
                for (offset, &value) in values.iter().enumerate() {
                    if let Some(first) = first {
                        block.merge(fresh, first + offset, value);
                    }
                }
            }
            for owed in rows.owed.clone() {
                block.merge(fresh, owed, zero);
            }
        }
    }
}

#[inline(always)]
fn departure<S: Simd>(plan: &Plan, zero: F<S>, id: Bits<S>) -> F<S> {
    match &plan.motion.flight {
        Some(flight) => flight.delay.at(zero, id),
        None => zero,
    }
}

/// The angles that turn a particle to its direction, this share of the way through the step.
#[inline(always)]
fn aligned<S: Simd>(plan: &Plan, direction: V3<S>, step: &Step, share: F<S>) -> V3<S> {
    let zero = V3::splat(direction.x.simd(), Vec3A::ZERO);
    if plan.start.source.shape.axis == Axis::Z {
        let level = (direction.x * direction.x + direction.z * direction.z).sqrt();
        return V3 { x: -direction.y.atan2_degrees(level), y: direction.x.atan2_degrees(direction.z), ..zero };
    }
    let [before, after] = [step.before, step.after].map(|pose| {
        let mirror = Mat3A::from_diagonal(if plan.spaces.is_world() { pose.mirror } else { Vec3A::ONE }.into());
        mirror * plan.spaces.drawn_from_simulated().matrix3 * plan.spaces.velocity_from(Space::Local, pose)
    });
    let seen = direction.turned(&before).lerp(direction.turned(&after), share);
    V3 { z: seen.x.atan2_degrees(seen.y) * plan.start.clockwise, ..zero }
}
