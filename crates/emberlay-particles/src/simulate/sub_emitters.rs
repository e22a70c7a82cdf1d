//! Particles that set off other emitters.

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use super::{
    Budget, Pose, Step, System,
    motion::{BOUNCED, DIED},
    schedule::{Births, Span},
    system::{Timing, velocity},
};
use crate::{
    Effect, Inherit, SubEmitter, Trigger,
    compile::Plan,
    pool::{Pool, row},
    random::{Purpose, combine},
};

/// A compiled [`SubEmitter`].
#[derive(Clone, Debug)]
pub struct Link {
    pub child: usize,
    on: Trigger,
    probability: f32,
    inherit: Inherit,
}

impl Link {
    pub fn new(effect: &Effect, sub: &SubEmitter) -> Option<Self> {
        let child = effect.emitter_named(&sub.emitter)?;
        Some(Self { child, on: sub.on, probability: sub.probability, inherit: sub.inherit.clone() })
    }
}

/// What a particle passes on, in its child's space.
pub struct Parent {
    pub id: u32,
    /// Where its child's start values are read.
    pub life: f32,
    /// At the end of the step.
    position: Vec3A,
    velocity: Vec3A,
    /// The same velocity, as the child would store it.
    carried: Vec3A,
    size: f32,
    color: [u8; 4],
    lifetime: f32,
    roll: f32,
    /// The turn of its child's shape, along the child's axes.
    aim: Quat,
}

impl Parent {
    const NEUTRAL: Self = Self {
        id: 0,
        life: 0.0,
        position: Vec3A::ZERO,
        velocity: Vec3A::ZERO,
        carried: Vec3A::ZERO,
        size: 1.0,
        color: [255; 4],
        lifetime: 1.0,
        roll: 0.0,
        aim: Quat::IDENTITY,
    };

    /// For particles that the host asks a sub-emitter for.
    pub fn none(plan: &Plan, pose: &Pose) -> Self {
        Self { position: plan.spaces.simulated_from_emitter(pose).translation, ..Self::NEUTRAL }
    }

    /// Fills in a seed that is born this many of the parent's seconds before the end of the step.
    #[inline]
    pub fn bequeath(&self, plan: &Plan, pool: &mut Pool, slot: usize, since: f32) {
        pool.set_vector(slot, row::POSITION, self.position - self.velocity * since);
        pool.set_vector(slot, row::VELOCITY, self.carried);
        pool.set(slot, row::SIZE, self.size);
        pool.set_bits(slot, row::COLOR, u32::from_le_bytes(self.color));
        if let Some(legacy) = plan.rows.legacy {
            pool.set(slot, legacy, self.lifetime);
            pool.set(slot, legacy + 1, self.roll);
        }
        if let Some(aim) = plan.rows.aim {
            pool.set_vector(slot, aim, self.aim.xyz().into());
            pool.set(slot, aim + 3, self.aim.w);
        }
    }
}

/// One link at work in one step.
struct Family<'a> {
    link: &'a Link,
    plan: &'a Plan,
    child_plan: &'a Plan,
    /// From where the parents are simulated to where the children are.
    child_from_parent: Affine3A,
    /// The child's seconds for each of the parent's.
    ratio: f32,
    key: u32,
    step: &'a Step<'a>,
}

impl System {
    /// Sows what the particles of the emitter with this index set off in the step that they have just taken.
    pub fn set_off(systems: &mut [Self], plans: &[Plan], index: usize, step: &Step, budget: &mut Budget) {
        let (plan, mut owed_rows) = (&plans[index], plans[index].rows.owed.clone());
        for (link, number) in plan.links.iter().zip(0..) {
            let Ok([parent, child]) = systems.get_disjoint_mut([index, link.child]) else { continue };
            let child_plan = &plans[link.child];
            let drawn_from_parent = plan.spaces.simulated_to(child_plan.spaces.space, step.after);
            let family = Family {
                link,
                plan,
                child_plan,
                child_from_parent: *child_plan.spaces.simulated_from_drawn() * drawn_from_parent,
                ratio: child_plan.speed / plan.speed.max(1e-9),
                key: combine(child.key, number),
                step,
            };
            match link.on {
                Trigger::Birth => owed_rows.next().into_iter().for_each(|row| family.ride(parent, child, row, budget)),
                Trigger::Death if parent.died == 0 => {}
                Trigger::Death => family.fire(parent, child, DIED, budget),
                Trigger::Collision => family.fire(parent, child, BOUNCED, budget),
            }
        }
        if let Some(clock) = plan.rows.clock {
            let pool = &mut systems[index].pool;
            (0..pool.len()).for_each(|slot| pool.set(slot, clock, pool.get(slot, row::AGE)));
        }
    }
}

impl Family<'_> {
    fn happened(&self, pool: &Pool, slot: usize) -> u32 {
        self.plan.rows.happened.map_or(0, |row| pool.get(slot, row) as u32)
    }

    fn is_chosen(&self, id: u32) -> bool {
        self.link.probability >= 1.0 || Purpose::Emission.axis(4).of(combine(self.key, id)) < self.link.probability
    }

    fn parent(&self, system: &mut System, slot: usize) -> Parent {
        let (pool, inherit) = (&system.pool, &self.link.inherit);
        let velocity = self.child_from_parent.matrix3 * velocity(self.plan, pool, slot);
        let scale = if self.child_plan.spaces.is_world() { self.step.after.scale } else { Vec3A::ONE };
        let mut parent = Parent {
            id: pool.bits(slot, row::ID),
            life: if self.link.on == Trigger::Birth { pool.progress(slot).clamp(0.0, 1.0) } else { 0.0 },
            position: self.child_from_parent.transform_point3a(pool.vector(slot, row::POSITION)),
            velocity,
            carried: velocity / scale,
            ..Parent::NEUTRAL
        };
        if inherit.size || inherit.color {
            system.looks.refresh(self.plan, pool);
            parent.size = if inherit.size { system.looks.size(slot).x } else { 1.0 };
            parent.color = if inherit.color { system.looks.color(slot) } else { [255; 4] };
        }
        if inherit.lifetime {
            let left = if self.link.on == Trigger::Death { 1.0 } else { 1.0 - pool.progress(slot) };
            parent.lifetime = left / pool.get(slot, row::PACE);
        }
        if inherit.rotation {
            parent.roll = pool.get(slot, row::ROLL);
        }
        if inherit.direction {
            parent.aim = self.aim(pool, slot);
        }
        parent
    }

    /// The turn from the parent emitter's z axis to where a particle is going. One at rest gives none.
    fn aim(&self, pool: &Pool, slot: usize) -> Quat {
        let (spaces, mut going) = (&self.plan.spaces, velocity(self.plan, pool, slot));
        if spaces.is_world() {
            going = (spaces.eye.node_from_effect * spaces.orientation).transpose() * (self.step.after.unturn * going);
        }
        let z = going.normalize_or(Vec3A::Z);
        // Along y, rounding alone would choose the roll.
        let x = Some(Vec3A::Y.cross(z)).filter(|x| x.length() > 1e-3).unwrap_or(Vec3A::X.reject_from(z)).normalize();
        let parent_from_child = spaces.orientation.transpose() * self.child_plan.spaces.orientation;
        Quat::from_mat3a(&(parent_from_child.transpose() * Mat3A::from_cols(x, z.cross(x), z) * parent_from_child))
    }

    /// Fires the child's bursts at each particle that this has happened to.
    fn fire(&self, parents: &mut System, child: &mut System, event: u32, budget: &mut Budget) {
        let schedule = &self.child_plan.schedule;
        for slot in 0..parents.pool.len() {
            let (pool, happened) = (&parents.pool, self.happened(&parents.pool, slot));
            if happened & event == 0 {
                continue;
            }
            let id = combine(pool.bits(slot, row::ID), pool.bits(slot, row::AGE));
            if !self.is_chosen(id) {
                continue;
            }
            // A particle that bounced or arrived is already where it ended.
            let outlived = (pool.progress(slot) - 1.0) / pool.get(slot, row::PACE);
            let overshoots = happened == DIED && self.plan.motion.flight.is_none();
            let since = if overshoots { outlived.max(0.0).min(self.step.seconds * self.plan.speed) } else { 0.0 };
            let timing = Timing { now: since.into(), ratio: self.ratio, duration: schedule.duration };
            let parent = self.parent(parents, slot);
            for count in schedule.burst_counts(1.0, combine(self.key, id)) {
                if !budget.spend_effort() {
                    return;
                }
                child.sow(self.child_plan, Births::burst(count, 0.0), &timing, Some(&parent), self.step, budget);
            }
        }
    }

    /// Plays the child on each particle, with that particle's age as its clock.
    fn ride(&self, parents: &mut System, child: &mut System, owed_row: usize, budget: &mut Budget) {
        let (schedule, Some(clock)) = (&self.child_plan.schedule, self.plan.rows.clock) else { return };
        for slot in 0..parents.pool.len() {
            let pool = &parents.pool;
            let (id, age, pace) = (pool.bits(slot, row::ID), pool.get(slot, row::AGE), pool.get(slot, row::PACE));
            let (from, lifetime) = (pool.get(slot, clock), 1.0 / pace);
            let to = age.min(lifetime);
            let present = pool.is_alive(slot) || self.happened(pool, slot) & DIED != 0;
            if !present || to <= from || !self.is_chosen(id) {
                continue;
            }
            let speed = if schedule.per_distance.is_some() { velocity(self.plan, pool, slot).length() } else { 0.0 };
            let span = Span {
                from: f64::from(from) - child.delay,
                to: f64::from(to) - child.delay,
                duration: if self.link.inherit.duration { lifetime.into() } else { schedule.duration },
                distance: speed * (to - from) / self.plan.rows.scale.map_or(1.0, |row| pool.get(slot, row + 2)),
                factor: 1.0,
                key: self.key ^ id,
            };
            // A bounce can age a particle by more than the step.
            let now = f64::from(age.min(from + self.step.seconds * self.plan.speed)) - child.delay;
            let (timing, mut owed) =
                (Timing { now, ratio: self.ratio, duration: span.duration }, pool.get(slot, owed_row));
            schedule.due(&span, &mut owed, budget, |births, budget| {
                let parent = self.parent(parents, slot);
                child.sow(self.child_plan, births, &timing, Some(&parent), self.step, budget);
            });
            parents.pool.set(slot, owed_row, owed);
        }
    }
}
