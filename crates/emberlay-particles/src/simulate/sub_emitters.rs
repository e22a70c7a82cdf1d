//! Particles that set off other emitters.

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use super::{
    Budget, Step, System,
    heritage::Heritage,
    motion::DIED,
    path::{Contacts, Path, Stride, Waypoint},
    schedule::{Births, Span},
    system::Timing,
};
use crate::{
    Effect, Inherit, SubEmitter, Trigger,
    compile::Plan,
    draw::Looks,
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

/// From where the parents are simulated to where the children are, while the node moves through a step.
struct Passage {
    before: Affine3A,
    after: Affine3A,
    /// What a child's stored velocity leaves out, before and after.
    scales: [Vec3A; 2],
}

impl Passage {
    /// A position, and a velocity as the child stores it, this share of the way back through the step.
    #[inline]
    fn pass(&self, point: Waypoint, back: f32) -> (Vec3A, Vec3A) {
        let Self { before, after, scales } = self;
        let position = after.transform_point3a(point.position).lerp(before.transform_point3a(point.position), back);
        let velocity = (after.matrix3 * point.velocity).lerp(before.matrix3 * point.velocity, back);
        (position, velocity / scales[1].lerp(scales[0], back))
    }
}

/// One link at work in one step.
struct Family<'a> {
    link: &'a Link,
    plan: &'a Plan,
    child_plan: &'a Plan,
    passage: Passage,
    /// The child's seconds for each of the parent's.
    ratio: f32,
    key: u32,
    step: &'a Step<'a>,
}

impl System {
    /// Sows what the particles of the emitter with this index set off in the step that they have just taken.
    pub fn set_off(systems: &mut [Self], plans: &[Plan], index: usize, step: &Step, budget: &mut Budget) {
        let (plan, mut owed_rows) = (&plans[index], plans[index].rows.owed.clone().step_by(2));
        for (link, number) in plan.links.iter().zip(0..) {
            let Ok([parent, child]) = systems.get_disjoint_mut([index, link.child]) else { continue };
            let child_plan = &plans[link.child];
            let [before, after] = [step.before, step.after].map(|pose| {
                *child_plan.spaces.simulated_from_drawn() * plan.spaces.simulated_to(child_plan.spaces.space, pose)
            });
            let scales =
                if child_plan.spaces.is_world() { [step.before.scale, step.after.scale] } else { [Vec3A::ONE; 2] };
            let family = Family {
                link,
                plan,
                child_plan,
                passage: Passage { before, after, scales },
                ratio: child_plan.speed / plan.speed.max(1e-9),
                key: combine(child.key, number),
                step,
            };
            match link.on {
                Trigger::Birth => {
                    owed_rows.next().into_iter().for_each(|row| family.ride(&mut parent.pool, child, row, budget))
                }
                Trigger::Death if parent.died == 0 => {}
                Trigger::Death => family.fire_at_deaths(&parent.pool, child, budget),
                Trigger::Collision => family.fire_at_bounces(&parent.pool, child, budget),
            }
        }
        if let Some(clock) = plan.rows.clock {
            let pool = &mut systems[index].pool;
            for slot in 0..pool.len() {
                pool.set(slot, clock, pool.get(slot, clock) + Path::seconds_of(plan, pool, slot));
            }
        }
    }
}

impl Family<'_> {
    fn has_died(&self, pool: &Pool, slot: usize) -> bool {
        self.plan.rows.happened.is_some_and(|row| pool.get(slot, row) as u32 & DIED != 0)
    }

    fn is_chosen(&self, id: u32) -> bool {
        self.link.probability >= 1.0 || Purpose::Emission.axis(4).of(combine(self.key, id)) < self.link.probability
    }

    /// What a particle passes on at a point of its way. `progress` is through its life, at the end of the step.
    fn heritage(&self, pool: &Pool, slot: usize, point: Waypoint, progress: f32) -> Heritage {
        let (Link { on, inherit, .. }, plan) = (self.link, self.plan);
        let pace = pool.get(slot, row::PACE);
        let life = (progress - point.since * pace).clamp(0.0, 1.0);
        let back = (point.since / (self.step.seconds * plan.speed).max(1e-9)).min(1.0);
        let (position, velocity) = self.passage.pass(point, back);
        let mut heritage = Heritage { parent: pool.bits(slot, row::ID), position, velocity, ..Heritage::NEUTRAL };
        if *on == Trigger::Birth {
            heritage.phase = life;
        }
        if inherit.size || inherit.color {
            let scale = plan.rows.scale.map_or(Vec3A::ONE, |row| pool.vector(slot, row).abs());
            let (size, color) = Looks::of_one(plan, pool, slot, life, (point.velocity / scale).length());
            heritage.size = if inherit.size { size } else { heritage.size };
            heritage.color = if inherit.color { color } else { heritage.color };
        }
        if inherit.lifetime {
            heritage.lifetime = if *on == Trigger::Death { 1.0 } else { 1.0 - life } / pace;
        }
        if let Some(roll_rate) = plan.rows.roll_rate.filter(|_| inherit.rotation) {
            let later = point.since - Path::end(plan, pool, slot).since;
            heritage.roll = pool.get(slot, row::ROLL) - pool.get(slot, roll_rate) * later;
        }
        if inherit.direction {
            heritage.aim = self.aim(point.velocity, back);
        }
        heritage
    }

    /// The turn from the parent emitter's z axis to a particle's velocity. One at rest gives none.
    fn aim(&self, mut going: Vec3A, back: f32) -> Quat {
        let spaces = &self.plan.spaces;
        if spaces.is_world() {
            let [before, after] = [self.step.before, self.step.after].map(|pose| pose.unturn * (going / pose.scale));
            going = (spaces.eye.node_from_effect * spaces.orientation).transpose() * after.lerp(before, back);
        }
        let z = going.normalize_or(Vec3A::Z);
        // Along y, rounding alone would choose the roll.
        let x = Some(Vec3A::Y.cross(z)).filter(|x| x.length() > 1e-3).unwrap_or(Vec3A::X.reject_from(z)).normalize();
        let parent_from_child = spaces.orientation.transpose() * self.child_plan.spaces.orientation;
        Quat::from_mat3a(&(parent_from_child.transpose() * Mat3A::from_cols(x, z.cross(x), z) * parent_from_child))
    }

    fn fire_at_deaths(&self, pool: &Pool, child: &mut System, budget: &mut Budget) {
        for slot in (0..pool.len()).filter(|&slot| self.has_died(pool, slot)) {
            self.fire(pool, slot, Path::end(self.plan, pool, slot), 0, child, budget);
        }
    }

    fn fire_at_bounces(&self, pool: &Pool, child: &mut System, budget: &mut Budget) {
        for slot in 0..pool.len() {
            for (number, contact) in Contacts::of(self.plan, pool, slot) {
                self.fire(pool, slot, contact, number, child, budget);
            }
        }
    }

    /// Fires the child's bursts, for the event with this number in the parent's life.
    fn fire(&self, pool: &Pool, slot: usize, point: Waypoint, event: u32, child: &mut System, budget: &mut Budget) {
        let (schedule, id) = (&self.child_plan.schedule, combine(pool.bits(slot, row::ID), event));
        if !self.is_chosen(id) {
            return;
        }
        let heritage = self.heritage(pool, slot, point, pool.progress(slot));
        let timing = Timing { now: point.since.into(), ratio: self.ratio, duration: schedule.duration };
        let key = combine(self.key, id);
        for (count, index) in schedule.burst_counts(1.0, key).zip(0..) {
            if !budget.spend_effort() {
                return;
            }
            let births = Births { number: combine(!key, index), ..Births::burst(count, 0.0) };
            child.sow(self.child_plan, births, &timing, Some(&|_| heritage), self.step, budget);
        }
    }

    /// Plays the child on each particle, for as long as that has lived.
    fn ride(&self, pool: &mut Pool, child: &mut System, owed_row: usize, budget: &mut Budget) {
        let (schedule, rows) = (&self.child_plan.schedule, &self.plan.rows);
        let (Some(clock), Some(stride), Some(overtime)) = (rows.clock, rows.stride, rows.overtime) else { return };
        let mut bursts = std::mem::take(&mut child.bursts);
        for slot in 0..pool.len() {
            let (id, from, pace) = (pool.bits(slot, row::ID), pool.get(slot, clock), pool.get(slot, row::PACE));
            let to = from + Path::seconds_of(self.plan, pool, slot);
            if to <= from || !self.is_chosen(id) {
                continue;
            }
            let path = || Path::of(self.plan, pool, slot, Stride::of(pool.slot(slot), stride, overtime));
            let length = if schedule.per_distance.is_some() { path().length() } else { 0.0 };
            let span = Span {
                from: f64::from(from) - child.delay,
                to: f64::from(to) - child.delay,
                duration: if self.link.inherit.duration { (1.0 / pace).into() } else { schedule.duration },
                distance: length / self.plan.rows.scale.map_or(1.0, |row| pool.get(slot, row + 2)),
                factor: 1.0,
                key: self.key ^ id,
            };
            let (mut owed, mut emitted) = (pool.get(slot, owed_row).into(), pool.bits(slot, owed_row + 1));
            schedule.due(&span, &mut owed, &mut bursts, budget, |births, budget| {
                let path = path();
                let overtime = path.end.since;
                // What killed it has also aged it, but only after these births.
                let progress = if pool.is_alive(slot) { pool.progress(slot) } else { (to + overtime) * pace };
                let parent = |since| self.heritage(pool, slot, path.at(since), progress);
                let timing = Timing { now: span.to + f64::from(overtime), ratio: self.ratio, duration: span.duration };
                let births = Births { number: combine(self.key, id).wrapping_add(emitted), ..births };
                emitted = emitted.wrapping_add(births.count);
                child.sow(self.child_plan, births, &timing, Some(&parent), self.step, budget);
            });
            pool.set(slot, owed_row, owed as f32);
            pool.set_bits(slot, owed_row + 1, emitted);
        }
        child.bursts = bursts;
    }
}
