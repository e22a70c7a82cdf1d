//! Particles that set off other emitters.

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use super::{
    Budget, Pose, Step, System,
    motion::DIED,
    path::{Contacts, Path, Waypoint},
    schedule::{Births, Span},
    system::Timing,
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

/// From where the parents are simulated to where the children are, while the node moves through a step.
#[derive(Clone, Copy)]
struct Passage {
    before: Affine3A,
    after: Affine3A,
    /// The step, in the parent's seconds.
    seconds: f32,
    /// What a child's stored velocity leaves out.
    scale: Vec3A,
}

impl Passage {
    const NONE: Self = Self { before: Affine3A::IDENTITY, after: Affine3A::IDENTITY, seconds: 1.0, scale: Vec3A::ONE };

    /// A position, and a velocity as the child stores it.
    #[inline]
    fn pass(&self, point: Waypoint) -> (Vec3A, Vec3A) {
        let (Self { before, after, .. }, back) = (self, (point.since / self.seconds).min(1.0));
        let position = after.transform_point3a(point.position).lerp(before.transform_point3a(point.position), back);
        (position, (after.matrix3 * point.velocity).lerp(before.matrix3 * point.velocity, back) / self.scale)
    }
}

/// What a particle passes on to the children that are born some of its seconds before the end of the step.
pub struct Parent<'a> {
    pub id: u32,
    path: Path,
    passage: &'a Passage,
    /// Whether its children's start values run over its life.
    is_ridden: bool,
    /// How far through its life it is at the end of the step, or would be.
    progress: f32,
    pace: f32,
    size: f32,
    color: [u8; 4],
    lifetime: Lifetime,
    roll: f32,
    /// The turn of its child's shape, along the child's axes.
    aim: Quat,
}

/// What multiplies a child's lifetime.
#[derive(Clone, Copy)]
enum Lifetime {
    Nothing,
    Whole,
    Remaining,
}

impl<'a> Parent<'a> {
    fn neutral(path: Path, passage: &'a Passage) -> Self {
        let (color, lifetime) = ([255; 4], Lifetime::Nothing);
        Self {
            id: 0,
            path,
            passage,
            is_ridden: false,
            progress: 0.0,
            pace: 1.0,
            size: 1.0,
            color,
            lifetime,
            roll: 0.0,
            aim: Quat::IDENTITY,
        }
    }

    /// For particles that the host asks a sub-emitter for.
    pub fn none(plan: &Plan, pose: &Pose) -> Self {
        let position = plan.spaces.simulated_from_emitter(pose).translation;
        Self::neutral(Path::point(Waypoint { position, ..Waypoint::default() }), &Passage::NONE)
    }

    fn life(&self, since: f32) -> f32 {
        (self.progress - since * self.pace).clamp(0.0, 1.0)
    }

    /// Where a child's start values are read.
    pub fn phase(&self, since: f32) -> f32 {
        if self.is_ridden { self.life(since) } else { 0.0 }
    }

    /// Fills in a seed.
    #[inline]
    pub fn bequeath(&self, plan: &Plan, pool: &mut Pool, slot: usize, since: f32) {
        let (position, carried) = self.passage.pass(self.path.at(since));
        pool.set_vector(slot, row::POSITION, position);
        pool.set_vector(slot, row::VELOCITY, carried);
        pool.set(slot, row::SIZE, self.size);
        pool.set_bits(slot, row::COLOR, u32::from_le_bytes(self.color));
        if let Some(legacy) = plan.rows.legacy {
            let lifetime = match self.lifetime {
                Lifetime::Nothing => 1.0,
                Lifetime::Whole => 1.0 / self.pace,
                Lifetime::Remaining => (1.0 - self.life(since)) / self.pace,
            };
            pool.set(slot, legacy, lifetime);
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
            let scale = if child_plan.spaces.is_world() { step.after.scale } else { Vec3A::ONE };
            let family = Family {
                link,
                plan,
                child_plan,
                passage: Passage { before, after, seconds: (step.seconds * plan.speed).max(1e-9), scale },
                ratio: child_plan.speed / plan.speed.max(1e-9),
                key: combine(child.key, number),
                step,
            };
            match link.on {
                Trigger::Birth => owed_rows.next().into_iter().for_each(|row| family.ride(parent, child, row, budget)),
                Trigger::Death if parent.died == 0 => {}
                Trigger::Death => family.fire_at_deaths(parent, child, budget),
                Trigger::Collision => family.fire_at_bounces(parent, child, budget),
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

    /// Works out the parents' looks, if their children take them.
    fn prepare(&self, parents: &mut System) {
        if self.link.inherit.size || self.link.inherit.color {
            parents.looks.refresh(self.plan, &parents.pool);
        }
    }

    fn parent(&self, System { pool, looks, .. }: &System, slot: usize, path: Path) -> Parent<'_> {
        let Link { on, inherit, .. } = self.link;
        Parent {
            id: pool.bits(slot, row::ID),
            is_ridden: *on == Trigger::Birth,
            progress: pool.progress(slot),
            pace: pool.get(slot, row::PACE),
            size: if inherit.size { looks.size(slot).x } else { 1.0 },
            color: if inherit.color { looks.color(slot) } else { [255; 4] },
            lifetime: match (inherit.lifetime, on) {
                (false, _) => Lifetime::Nothing,
                (true, Trigger::Death) => Lifetime::Whole,
                (true, _) => Lifetime::Remaining,
            },
            roll: if inherit.rotation { pool.get(slot, row::ROLL) } else { 0.0 },
            aim: if inherit.direction { self.aim(pool, slot) } else { Quat::IDENTITY },
            ..Parent::neutral(path, &self.passage)
        }
    }

    fn fire_at_deaths(&self, parents: &mut System, child: &mut System, budget: &mut Budget) {
        self.prepare(parents);
        for slot in (0..parents.pool.len()).filter(|&slot| self.has_died(&parents.pool, slot)) {
            let end = Path::end(self.plan, &parents.pool, slot);
            self.fire(&self.parent(parents, slot, Path::point(end)), 0, child, budget);
        }
    }

    /// The turn from the parent emitter's z axis to where a particle is going. One at rest gives none.
    fn aim(&self, pool: &Pool, slot: usize) -> Quat {
        let (spaces, mut going) = (&self.plan.spaces, Path::end(self.plan, pool, slot).velocity);
        if spaces.is_world() {
            going = (spaces.eye.node_from_effect * spaces.orientation).transpose() * (self.step.after.unturn * going);
        }
        let z = going.normalize_or(Vec3A::Z);
        // Along y, rounding alone would choose the roll.
        let x = Some(Vec3A::Y.cross(z)).filter(|x| x.length() > 1e-3).unwrap_or(Vec3A::X.reject_from(z)).normalize();
        let parent_from_child = spaces.orientation.transpose() * self.child_plan.spaces.orientation;
        Quat::from_mat3a(&(parent_from_child.transpose() * Mat3A::from_cols(x, z.cross(x), z) * parent_from_child))
    }

    fn fire_at_bounces(&self, parents: &mut System, child: &mut System, budget: &mut Budget) {
        self.prepare(parents);
        for slot in 0..parents.pool.len() {
            for (number, contact) in Contacts::of(self.plan, &parents.pool, slot) {
                self.fire(&self.parent(parents, slot, Path::point(contact)), number, child, budget);
            }
        }
    }

    /// Fires the child's bursts, for the event with this number in the parent's life.
    fn fire(&self, parent: &Parent, event: u32, child: &mut System, budget: &mut Budget) {
        let (schedule, id) = (&self.child_plan.schedule, combine(parent.id, event));
        if !self.is_chosen(id) {
            return;
        }
        let timing = Timing { now: parent.path.end.since.into(), ratio: self.ratio, duration: schedule.duration };
        let key = combine(self.key, id);
        for (count, index) in schedule.burst_counts(1.0, key).zip(0..) {
            if !budget.spend_effort() {
                return;
            }
            let births = Births { number: combine(!key, index), ..Births::burst(count, 0.0) };
            child.sow(self.child_plan, births, &timing, Some(parent), self.step, budget);
        }
    }

    /// Plays the child on each particle, for as long as that has lived.
    fn ride(&self, parents: &mut System, child: &mut System, owed_row: usize, budget: &mut Budget) {
        let (schedule, Some(clock)) = (&self.child_plan.schedule, self.plan.rows.clock) else { return };
        let mut bursts = std::mem::take(&mut child.bursts);
        self.prepare(parents);
        for slot in 0..parents.pool.len() {
            let pool = &parents.pool;
            let (id, from, pace) = (pool.bits(slot, row::ID), pool.get(slot, clock), pool.get(slot, row::PACE));
            let to = from + Path::seconds_of(self.plan, pool, slot);
            if to <= from || !self.is_chosen(id) {
                continue;
            }
            let path = || Path::of(self.plan, pool, slot);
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
                let mut parent = self.parent(parents, slot, path());
                let overtime = parent.path.end.since;
                if !pool.is_alive(slot) {
                    // What killed it has also aged it, but only after these births.
                    parent.progress = (to + overtime) * pace;
                }
                let timing = Timing { now: span.to + f64::from(overtime), ratio: self.ratio, duration: span.duration };
                let births = Births { number: combine(self.key, id).wrapping_add(emitted), ..births };
                emitted = emitted.wrapping_add(births.count);
                child.sow(self.child_plan, births, &timing, Some(&parent), self.step, budget);
            });
            parents.pool.set(slot, owed_row, owed as f32);
            parents.pool.set_bits(slot, owed_row + 1, emitted);
        }
        child.bursts = bursts;
    }
}
