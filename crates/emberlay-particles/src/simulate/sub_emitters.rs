//! The pass in which particles set off other emitters.

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use super::{appearance::AppearanceCache, inherited::Inherited, spawn::Timing, state::EmitterState};
use crate::{
    compile::CompiledEmitter,
    modules::{Births, CompiledSubEmitter, EmissionSpan, PlaybackRows, Purpose, Trigger},
    numeric::MIN_DIVISOR,
    pool::{Pool, row},
    random::combine,
    step::{Budget, ContactRows, DIED, Path, Step, StepParabola, Waypoint},
};

/// From where the parents are simulated to where the children are, while the node moves through a step.
struct ParentToChild {
    before: Affine3A,
    after: Affine3A,
    /// What a child's stored velocity leaves out, before and after.
    scales: [Vec3A; 2],
}

impl ParentToChild {
    /// A position, and a velocity as the child stores it, this share of the way back through the step.
    #[inline]
    fn convert(&self, point: Waypoint, back: f32) -> (Vec3A, Vec3A) {
        let Self { before, after, scales } = self;
        let position = after.transform_point3a(point.position).lerp(before.transform_point3a(point.position), back);
        let velocity = (after.matrix3 * point.velocity).lerp(before.matrix3 * point.velocity, back);
        (position, velocity / scales[1].lerp(scales[0], back))
    }
}

/// One sub-emitter of one emitter, in one step.
struct SubEmitterPass<'a> {
    sub: &'a CompiledSubEmitter,
    emitter: &'a CompiledEmitter,
    child_emitter: &'a CompiledEmitter,
    to_child: ParentToChild,
    /// The child's seconds for each of the parent's.
    ratio: f32,
    key: u32,
    step: &'a Step<'a>,
}

impl EmitterState {
    /// Spawns what the particles of the emitter with this index set off in the step that they have just taken.
    pub fn run_sub_emitters(
        states: &mut [Self],
        emitters: &[CompiledEmitter],
        index: usize,
        step: &Step,
        budget: &mut Budget,
    ) {
        let emitter = &emitters[index];
        let Some(subs) = &emitter.modules.sub_emitters else { return };
        let mut playback = subs.playback;
        for (sub, number) in subs.list.iter().zip(0..) {
            let Ok([parent, child]) = states.get_disjoint_mut([index, sub.child]) else { continue };
            let child_emitter = &emitters[sub.child];
            let [before, after] = [step.before, step.after].map(|pose| {
                *child_emitter.spaces.simulated_from_drawn()
                    * emitter.spaces.simulated_to(child_emitter.spaces.space, pose)
            });
            let scales =
                if child_emitter.spaces.is_world() { [step.before.scale, step.after.scale] } else { [Vec3A::ONE; 2] };
            let pass = SubEmitterPass {
                sub,
                emitter,
                child_emitter,
                to_child: ParentToChild { before, after, scales },
                ratio: child_emitter.simulation_speed / emitter.simulation_speed.max(MIN_DIVISOR),
                key: combine(child.key, number),
                step,
            };
            match sub.on {
                Trigger::Birth => {
                    if let Some(rows) = &mut playback {
                        pass.play_on_particles(&mut parent.pool, child, *rows, budget);
                        rows.counters += PlaybackRows::COUNTERS;
                    }
                }
                Trigger::Death if parent.died == 0 => {}
                Trigger::Death => pass.fire_at_deaths(&parent.pool, child, budget),
                Trigger::Collision => pass.fire_at_bounces(&parent.pool, child, budget),
            }
        }
        if let Some(PlaybackRows { clock, .. }) = subs.playback {
            let pool = &mut states[index].pool;
            for slot in 0..pool.len() {
                pool.set(slot, clock, pool.get(slot, clock) + Path::seconds_of(&emitter.rows, pool, slot));
            }
        }
    }
}

impl SubEmitterPass<'_> {
    fn has_died(&self, pool: &Pool, slot: usize) -> bool {
        self.emitter.rows.events.is_some_and(|row| pool.get(slot, row) as u32 & DIED != 0)
    }

    fn is_chosen(&self, id: u32) -> bool {
        self.sub.probability >= 1.0 || Purpose::Emission.axis(4).of(combine(self.key, id)) < self.sub.probability
    }

    /// What a particle passes on at a point of its path. `progress` is through its life, at the end of the step.
    fn inherited(&self, pool: &Pool, slot: usize, point: Waypoint, progress: f32) -> Inherited {
        let CompiledSubEmitter { on, inherit, .. } = self.sub;
        let emitter = self.emitter;
        let inverse_lifetime = pool.get(slot, row::INVERSE_LIFETIME);
        let life = (progress - point.since * inverse_lifetime).clamp(0.0, 1.0);
        let back = (point.since / (self.step.seconds * emitter.simulation_speed).max(MIN_DIVISOR)).min(1.0);
        let (position, velocity) = self.to_child.convert(point, back);
        let mut inherited = Inherited { parent: pool.bits(slot, row::ID), position, velocity, ..Inherited::NEUTRAL };
        if *on == Trigger::Birth {
            inherited.phase = life;
        }
        if inherit.size || inherit.color {
            let scale = emitter.rows.scale.map_or(Vec3A::ONE, |row| pool.vector(slot, row).abs());
            let (size, color) = AppearanceCache::of_one(emitter, pool, slot, life, (point.velocity / scale).length());
            inherited.size = if inherit.size { size } else { inherited.size };
            inherited.color = if inherit.color { color } else { inherited.color };
        }
        if inherit.lifetime {
            inherited.lifetime = if *on == Trigger::Death { 1.0 } else { 1.0 - life } / inverse_lifetime;
        }
        if let Some(roll_rate) = emitter.rows.roll_rate.filter(|_| inherit.rotation) {
            let later = point.since - Path::end(&emitter.rows, pool, slot).since;
            inherited.roll = pool.get(slot, row::ROLL) - pool.get(slot, roll_rate) * later;
        }
        if inherit.direction {
            inherited.shape_rotation = self.shape_rotation(point.velocity, back);
        }
        inherited
    }

    /// The rotation from the parent emitter's z axis to a particle's velocity. One at rest gives none.
    fn shape_rotation(&self, mut velocity: Vec3A, back: f32) -> Quat {
        /// Nearer than this to y, rounding alone would choose the roll.
        const MIN_SINE: f32 = 1e-3;
        let spaces = &self.emitter.spaces;
        if spaces.is_world() {
            let [before, after] =
                [self.step.before, self.step.after].map(|pose| pose.inverse_rotation * (velocity / pose.scale));
            velocity = (spaces.view.node_from_effect * spaces.orientation).transpose() * after.lerp(before, back);
        }
        let z = velocity.normalize_or(Vec3A::Z);
        let x =
            Some(Vec3A::Y.cross(z)).filter(|x| x.length() > MIN_SINE).unwrap_or(Vec3A::X.reject_from(z)).normalize();
        let parent_from_child = spaces.orientation.transpose() * self.child_emitter.spaces.orientation;
        Quat::from_mat3a(&(parent_from_child.transpose() * Mat3A::from_cols(x, z.cross(x), z) * parent_from_child))
    }

    fn fire_at_deaths(&self, pool: &Pool, child: &mut EmitterState, budget: &mut Budget) {
        for slot in (0..pool.len()).filter(|&slot| self.has_died(pool, slot)) {
            self.fire(pool, slot, Path::end(&self.emitter.rows, pool, slot), 0, child, budget);
        }
    }

    fn fire_at_bounces(&self, pool: &Pool, child: &mut EmitterState, budget: &mut Budget) {
        for slot in 0..pool.len() {
            for (number, contact) in ContactRows::of(&self.emitter.rows, pool, slot) {
                self.fire(pool, slot, contact, number, child, budget);
            }
        }
    }

    /// Fires the child's bursts, for the event with this number in the parent's life.
    fn fire(
        &self,
        pool: &Pool,
        slot: usize,
        point: Waypoint,
        event: u32,
        child: &mut EmitterState,
        budget: &mut Budget,
    ) {
        let emission = &self.child_emitter.emission;
        let id = combine(pool.bits(slot, row::ID), event);
        if !self.is_chosen(id) {
            return;
        }
        let inherited = self.inherited(pool, slot, point, pool.progress(slot));
        let timing = Timing { now: point.since.into(), ratio: self.ratio, duration: emission.clock.duration };
        let key = combine(self.key, id);
        for (count, index) in emission.burst_counts(1.0, key).zip(0..) {
            if !budget.spend_burst_cycle() {
                return;
            }
            let births = Births { number: combine(!key, index), ..Births::burst(count, 0.0) };
            child.spawn(self.child_emitter, births, &timing, Some(&|_| inherited), self.step, budget);
        }
    }

    /// Plays the child on each particle, for as long as that has lived.
    fn play_on_particles(
        &self,
        pool: &mut Pool,
        child: &mut EmitterState,
        playback: PlaybackRows,
        budget: &mut Budget,
    ) {
        let emission = &self.child_emitter.emission;
        let rows = &self.emitter.rows;
        let PlaybackRows { clock, counters } = playback;
        let (Some(parabola), Some(after_death)) = (rows.parabola, rows.after_death) else { return };
        let mut bursts = std::mem::take(&mut child.bursts);
        for slot in 0..pool.len() {
            let id = pool.bits(slot, row::ID);
            let from = pool.get(slot, clock);
            let inverse_lifetime = pool.get(slot, row::INVERSE_LIFETIME);
            let to = from + Path::seconds_of(&self.emitter.rows, pool, slot);
            if to <= from || !self.is_chosen(id) {
                continue;
            }
            let path =
                || Path::of(&self.emitter.rows, pool, slot, StepParabola::of(pool.slot(slot), parabola, after_death));
            let length = if emission.per_distance.is_some() { path().length() } else { 0.0 };
            let span = EmissionSpan {
                from: f64::from(from) - child.delay,
                to: f64::from(to) - child.delay,
                duration: if self.sub.inherit.duration {
                    (1.0 / inverse_lifetime).into()
                } else {
                    emission.clock.duration
                },
                distance: length / self.emitter.rows.scale.map_or(1.0, |row| pool.get(slot, row + 2)),
                factor: 1.0,
                key: self.key ^ id,
            };
            let mut fraction = pool.get(slot, counters).into();
            let mut emitted = pool.bits(slot, counters + 1);
            emission.due(&span, &mut fraction, &mut bursts, budget, |births, budget| {
                let path = path();
                let after_death = path.end.since;
                // What killed it has also aged it, but only after these births.
                let progress =
                    if pool.is_alive(slot) { pool.progress(slot) } else { (to + after_death) * inverse_lifetime };
                let parent = |since| self.inherited(pool, slot, path.at(since), progress);
                let timing =
                    Timing { now: span.to + f64::from(after_death), ratio: self.ratio, duration: span.duration };
                let births = Births { number: combine(self.key, id).wrapping_add(emitted), ..births };
                emitted = emitted.wrapping_add(births.count);
                child.spawn(self.child_emitter, births, &timing, Some(&parent), self.step, budget);
            });
            pool.set(slot, counters, fraction as f32);
            pool.set_bits(slot, counters + 1, emitted);
        }
        child.bursts = bursts;
    }
}
