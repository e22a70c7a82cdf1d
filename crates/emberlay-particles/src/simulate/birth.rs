//! Turns pending births into particles.
//!
//! Emission leaves each birth in a new slot, in the rows that the particle will have:
//!
//! | Row | What a pending birth keeps there | When |
//! |---|---|---|
//! | age | minus the seconds from the start of the step to the birth | always |
//! | inverse lifetime | how far through its loop the emitter is then | if start values are curves |
//! | roll | the share of the way along the shape | if the shape has a sweep |
//! | position, velocity, size, colour, id, `inherited`, `shape_rotation` | what its parent passes on | in a sub-emitter |

use glam::{Affine3A, Mat3A, Vec3A};

use crate::{
    compile::CompiledEmitter,
    lanes::{Bits, F, Mask, Rgba, Simd, V3, WIDEST, dispatch, unhoisted},
    modules::{Axis, Newborn, ShapeSamples, StartValues},
    numeric::{MIN_DIVISOR, MIN_SECONDS},
    pool::{BlockMut, Pool, blocks, row},
    random::hash_lanes,
    space::{Pose, Space},
    step::{AttributeKind, Rows, Step},
};

/// The last slots of a pool, whose particles have no start values yet.
pub struct PendingBirths {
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

pub fn initialize_particles(emitter: &CompiledEmitter, pool: &mut Pool, pending: &PendingBirths, step: &Step) {
    let into_world = |pose: &Pose| IntoWorld {
        position: emitter.spaces.simulated_from_emitter(pose),
        velocity: match emitter.start.scales_speed {
            true => emitter.spaces.velocity_from(Space::Local, pose),
            false => pose.rotation * emitter.spaces.view.node_from_effect * emitter.spaces.orientation,
        },
    };
    let world = emitter.spaces.is_world().then(|| [step.before, step.after].map(into_world));
    dispatch!(pool.level, simd => kernel(simd, emitter, pool, pending, step, world.as_ref()));
}

#[inline(always)]
fn kernel<S: Simd>(
    simd: S,
    emitter: &CompiledEmitter,
    pool: &mut Pool,
    pending: &PendingBirths,
    step: &Step,
    world: Option<&[IntoWorld; 2]>,
) {
    let rows = emitter.rows.count();
    let width = F::<S>::WIDTH;
    let zero = F::splat(simd, 0.0);
    let end = pool.len();
    let first = pool.len() - pending.count;
    let first_block = pool.block_start(first);
    let data = &mut pool.data_mut()[first_block * rows..];
    for (mut block, slot) in blocks(simd, data, rows).zip((first_block..).step_by(width)) {
        let (emitter, step) = (unhoisted(emitter), unhoisted(step));
        let rows = &emitter.rows;
        let lanes = first.saturating_sub(slot)..(end - slot).min(width);
        let fresh = F::counting(simd).ge(lanes.start as f32) & F::counting(simd).lt(lanes.end as f32);
        let index = F::counting(simd).low_bits() & (WIDEST as u32 - 1);
        let number = index + pending.first_id.wrapping_add(slot.wrapping_sub(first) as u32);
        let id = hash_lanes(if emitter.is_sub { block.bits(row::ID) } else { number });
        // Unity reads the speed at the moment of birth, and the other start values at the end of the step.
        let at_birth = if emitter.start.needs_phase { block.get(row::INVERSE_LIFETIME) } else { zero };
        let phase = if emitter.is_sub || emitter.is_exact() { at_birth } else { zero + pending.phase };
        let share = block.get(row::AGE) * (-1.0 / (step.seconds * emitter.simulation_speed).max(MIN_DIVISOR));

        let sampled = emitter.shape.sample(id, block.get(row::ROLL), lanes, step.outline);
        let mut values = BirthValues::new(&emitter.start, sampled, phase, id);
        if let Some(row) = rows.shape_rotation {
            values.position = values.position.rotated(block.vector(row), block.get(row + 3));
            values.direction = values.direction.rotated(block.vector(row), block.get(row + 3));
        }
        if emitter.shape.desc.align_to_direction {
            values.rotation = values.rotation + aligned(emitter, values.direction, step, share);
        }
        if let Some(world) = world {
            values.move_into_world(emitter, unhoisted(world), step, share);
        }
        if emitter.is_sub {
            values.inherit(rows, &block);
        }
        values.store(rows, fresh, id, &mut block);

        let velocity = values.direction.times(emitter.start.speed.at(at_birth, id));
        let mut newborn = Newborn { lanes: fresh, id, velocity, source_velocity: values.source_velocity };
        emitter.modules.birth(&mut newborn, &mut block);
        block.merge_vector(fresh, row::VELOCITY, newborn.velocity);
    }
}

/// What one block of particles starts with.
struct BirthValues<S: Simd> {
    position: V3<S>,
    direction: V3<S>,
    /// How far along the shape, from 0 to 1.
    along: F<S>,
    lifetime: F<S>,
    size: V3<S>,
    rotation: V3<S>,
    /// Channels are from 0 to 255.
    color: Rgba<S>,
    /// The node's, in world space.
    scale: V3<S>,
    /// The velocity of the emitter, or of the parent particle.
    source_velocity: V3<S>,
}

impl<S: Simd> BirthValues<S> {
    /// In the emitter's space, with start values read this far through the loop.
    #[inline(always)]
    fn new(start: &StartValues, sampled: ShapeSamples<S>, phase: F<S>, id: Bits<S>) -> Self {
        let simd = phase.simd();
        let zero = V3::splat(simd, Vec3A::ZERO);
        let shape_color = match sampled.color {
            Some(color) => Rgba::unpack(color),
            None => Rgba::splat(simd, [255.0; 4]),
        };
        Self {
            position: sampled.position,
            direction: sampled.direction,
            along: sampled.along,
            lifetime: start.lifetime.at(phase, id),
            size: start.size.at(phase, id),
            rotation: start.rotation.add_to(zero, start.spin_direction.sign(id), phase, id),
            color: shape_color.times(start.color.at(phase, id)),
            scale: V3::splat(simd, Vec3A::ONE),
            source_velocity: zero,
        }
    }

    /// Places them by the node's pose at their birth, this share of the way through the step.
    #[inline(always)]
    fn move_into_world(
        &mut self,
        emitter: &CompiledEmitter,
        [before, after]: &[IntoWorld; 2],
        step: &Step,
        share: F<S>,
    ) {
        let Self { position, direction, .. } = *self;
        let simd = share.simd();
        self.direction =
            direction.transform_vector(&before.velocity).lerp(direction.transform_vector(&after.velocity), share);
        let V3 { x, y, z } = V3::splat(simd, step.before.scale).lerp(V3::splat(simd, step.after.scale), share);
        self.scale =
            V3::new(x.max(MIN_DIVISOR), y.max(MIN_DIVISOR), z.max(MIN_DIVISOR)) * V3::splat(simd, step.after.mirror);
        if emitter.is_sub {
            // The parent's position is added later.
            let offset_before = position.transform_vector(&before.position.matrix3);
            self.position = offset_before.lerp(position.transform_vector(&after.position.matrix3), share);
        } else {
            self.position =
                position.transform_point(&before.position).lerp(position.transform_point(&after.position), share);
            let velocity = step.velocity_of(&emitter.spaces) / emitter.simulation_speed.max(MIN_DIVISOR);
            self.source_velocity = V3::splat(simd, velocity);
        }
    }

    /// Takes what the parent particles have left in the block.
    #[inline(always)]
    fn inherit(&mut self, rows: &Rows, block: &BlockMut<S>) {
        self.position = self.position + block.vector(row::POSITION);
        self.source_velocity = block.vector(row::VELOCITY);
        self.size = self.size.times(block.get(row::SIZE));
        let parent_color = Rgba::unpack(block.bits(row::COLOR));
        self.color = self.color.times(parent_color).times(Rgba::splat(block.simd, [1.0 / 255.0; 4]));
        if let Some(row) = rows.inherited {
            self.lifetime = self.lifetime * block.get(row);
            self.rotation.z = self.rotation.z + block.get(row + 1);
        }
    }

    /// Writes all but the velocity to the `fresh` lanes.
    #[inline(always)]
    fn store(&self, rows: &Rows, fresh: Mask<S>, id: Bits<S>, block: &mut BlockMut<S>) {
        block.merge_vector(fresh, row::POSITION, self.position);
        block.merge(fresh, row::INVERSE_LIFETIME, 1.0 / self.lifetime.max(MIN_SECONDS));
        block.merge(fresh, row::SIZE, self.size.x);
        block.merge(fresh, row::ROLL, self.rotation.z);
        block.merge(fresh, row::COLOR, self.color.pack().reinterpret());
        block.merge(fresh, row::ID, id.reinterpret());
        if let Some(row) = rows.size {
            block.merge(fresh, row, self.size.y);
            block.merge(fresh, row + 1, self.size.z);
        }
        if let Some(row) = rows.tumble {
            block.merge(fresh, row, self.rotation.x);
            block.merge(fresh, row + 1, self.rotation.y);
        }
        if let Some(row) = rows.scale {
            block.merge_vector(fresh, row, self.scale);
        }
        if let Some(row) = rows.anchor {
            block.merge(fresh, row, self.along);
        }
        for attribute in rows.attributes().iter().filter(|attribute| attribute.kind == AttributeKind::Zeroed) {
            for row in attribute.rows.clone() {
                block.merge(fresh, row, F::splat(block.simd, 0.0));
            }
        }
    }
}

/// The angles that turn a particle to its direction, this share of the way through the step.
#[inline(always)]
fn aligned<S: Simd>(emitter: &CompiledEmitter, direction: V3<S>, step: &Step, share: F<S>) -> V3<S> {
    let zero = V3::splat(direction.x.simd(), Vec3A::ZERO);
    if emitter.shape.desc.axis == Axis::Z {
        let level = (direction.x * direction.x + direction.z * direction.z).sqrt();
        return V3 { x: -direction.y.atan2_degrees(level), y: direction.x.atan2_degrees(direction.z), ..zero };
    }
    let [before, after] = [step.before, step.after].map(|pose| {
        let mirror = Mat3A::from_diagonal(if emitter.spaces.is_world() { pose.mirror } else { Vec3A::ONE }.into());
        mirror * emitter.spaces.drawn_from_simulated().matrix3 * emitter.spaces.velocity_from(Space::Local, pose)
    });
    let seen = direction.transform_vector(&before).lerp(direction.transform_vector(&after), share);
    V3 { z: seen.x.atan2_degrees(seen.y) * emitter.start.clockwise, ..zero }
}
