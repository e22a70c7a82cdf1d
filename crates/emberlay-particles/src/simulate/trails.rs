//! Records the points of particles' trails.
//!
//! Points are in the space that the trail is drawn in.

use glam::Vec3A;

use super::{
    appearance::AppearanceCache,
    trail_points::{PointList, PointStore, TrailPoint},
};
use crate::{
    compile::CompiledEmitter,
    modules::{CompiledTrail, Purpose},
    numeric::{MIN_DIVISOR, floor},
    pool::{END, Pool, row},
    space::{Pose, Space},
    step::{BOUNCED, Budget, DIED, Path, Rows, Step, StepParabola},
};

/// How often in a second a trail may gain a point. Those moments do not depend on the steps.
const TICKS_PER_SECOND: f64 = 60.0;
/// Only a replay takes steps that have more.
const MAX_TICKS: usize = 8;
/// A point this few seconds behind the head is put on it, since the segment between them would have no clear direction.
const JUST_NOW: f32 = 2e-4;
/// The most points in one trail, and in all those of an effect.
const MAX_TRAIL_POINTS: usize = 1024;
const MAX_POINTS: usize = 1 << 22;

/// What the `trail` row holds for a particle with no trail. Otherwise it is one more than the trail's index.
const UNDECIDED: u32 = 0;
const WITHOUT: u32 = u32::MAX;

/// What a trail takes from its particle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Appearance {
    pub id: u32,
    pub size: f32,
    pub color: [u8; 4],
    pub life: f32,
}

impl Appearance {
    pub fn of(pool: &Pool, appearance: &AppearanceCache, slot: usize) -> Self {
        let life = pool.progress(slot).clamp(0.0, 1.0);
        Self { id: pool.bits(slot, row::ID), size: appearance.size(slot).x.abs(), color: appearance.color(slot), life }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Owner {
    #[default]
    Free,
    /// The particle in this slot.
    Particle(u32),
    /// The particle has died, and the trail is running out.
    Detached,
}

#[derive(Clone, Debug, Default)]
pub struct RecordedTrail {
    owner: Owner,
    points: PointList,
    head: TrailPoint,
    age: f32,
    /// How long a point lasts.
    lifetime: f32,
    /// The node's scale, for a trail in the world.
    pub scale: f32,
    /// -1 for a trail in the world that a mirrored node has left, and otherwise 1.
    pub handedness: f32,
    /// How its particle looked when it died.
    last_appearance: Appearance,
}

impl RecordedTrail {
    /// The trail of the particle in `slot`, which was born at `birthplace` under a node with the pose `node`.
    fn newborn(module: &CompiledTrail, pool: &Pool, slot: usize, birthplace: Vec3A, age: f32, node: &Pose) -> Self {
        let random = Purpose::Trail.axis(1).of(pool.bits(slot, row::ID));
        let size = if module.desc.size_affects_lifetime { pool.get(slot, row::SIZE).abs() } else { 1.0 };
        let in_world = module.space == Space::World;
        Self {
            head: TrailPoint { position: birthplace.into(), time: 0.0, distance: 0.0 },
            age,
            lifetime: module.desc.lifetime.at(0.0, random) * size / pool.get(slot, row::INVERSE_LIFETIME),
            scale: if in_world { node.scale.z } else { 1.0 },
            handedness: if in_world { node.handedness() } else { 1.0 },
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Trails {
    trails: Vec<RecordedTrail>,
    free: Vec<u32>,
    points: PointStore,
}

impl Trails {
    /// How many more points the trails of an effect may make room for.
    pub fn room<'a>(all: impl Iterator<Item = &'a Self>) -> usize {
        MAX_POINTS.saturating_sub(all.map(|trails| trails.points.places()).sum())
    }

    pub fn clear(&mut self) {
        self.trails.clear();
        self.free.clear();
        self.points.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.free.len() == self.trails.len()
    }

    pub fn bytes(&self) -> usize {
        self.trails.capacity() * size_of::<RecordedTrail>()
            + self.free.capacity() * size_of::<u32>()
            + self.points.bytes()
    }

    /// At least as many as all trails have to draw.
    pub fn point_count(&self) -> usize {
        self.trails.iter().map(|trail| trail.points.len() + 1).sum()
    }

    fn open(&mut self, mut trail: RecordedTrail, budget: &mut Budget) -> Option<usize> {
        if !self.points.push(&mut trail.points, trail.head, &mut budget.trail_points) {
            budget.exceeded = true;
            return None;
        }
        let index = self.free.pop().map_or(self.trails.len(), |index| index as usize);
        if index == self.trails.len() {
            self.trails.push(trail);
            self.free.reserve(self.trails.capacity());
        } else {
            self.trails[index] = trail;
        }
        Some(index)
    }

    fn close(&mut self, index: usize) {
        self.points.release(std::mem::take(&mut self.trails[index]).points);
        self.free.push(index as u32);
    }

    /// Puts the head where its particle is this far into the step. Gives its distance from the newest point.
    #[inline(always)]
    fn move_head(&mut self, index: usize, position: Vec3A, seconds: f32) -> f32 {
        let trail = &mut self.trails[index];
        let newest = self.points.newest(&trail.points);
        let distance = position.distance(newest.position.into());
        trail.head =
            TrailPoint { position: position.into(), time: trail.age + seconds, distance: newest.distance + distance };
        distance
    }

    /// Adds the head to the trail's points.
    #[inline]
    fn keep_head(&mut self, index: usize, budget: &mut Budget) {
        let trail = &mut self.trails[index];
        if trail.points.len() == MAX_TRAIL_POINTS {
            self.points.drop_oldest(&mut trail.points);
        }
        budget.exceeded |= !self.points.push(&mut trail.points, trail.head, &mut budget.trail_points);
    }

    /// Moves each trail's head along its particle's path in this step, and leaves points behind.
    pub fn step(
        &mut self,
        emitter: &CompiledEmitter,
        module: &CompiledTrail,
        pool: &mut Pool,
        appearance: &mut AppearanceCache,
        step: &Step,
        budget: &mut Budget,
    ) {
        let Rows {
            trail: Some(trail_row),
            events: Some(events),
            parabola: Some(parabola),
            after_death: Some(after_death),
            ..
        } = emitter.rows
        else {
            return;
        };
        let space = module.space;
        let seconds = step.seconds * emitter.simulation_speed;
        let desc = &module.desc;
        let [drawn_before, drawn] = [step.before, step.after].map(|pose| emitter.spaces.simulated_to(space, pose));
        let stands_still = drawn == drawn_before;
        let per_step = 1.0 / seconds.max(MIN_DIVISOR);
        let place = |position, since: f32| match stands_still {
            true => drawn.transform_point3a(position),
            false => drawn.transform_point3a(position).lerp(drawn_before.transform_point3a(position), since * per_step),
        };
        let (ticks, tick_count) = ticks(emitter, step);
        let min_distance =
            desc.min_distance * if emitter.spaces.is_world() { 1.0 } else { emitter.spaces.width_scale() };
        for slot in 0..pool.len() {
            let particle = pool.slot(slot);
            let alive = particle.get(row::AGE) * particle.get(row::INVERSE_LIFETIME) < END;
            let events = particle.get(events) as u32;
            if !alive && events & DIED == 0 {
                continue;
            }
            let parabola = StepParabola::of(particle, parabola, after_death);
            let mut handle = particle.get(trail_row).to_bits();
            if handle == UNDECIDED {
                let birthplace = place(parabola.start, parabola.from);
                let trail = RecordedTrail::newborn(module, pool, slot, birthplace, parabola.from - seconds, step.after);
                let opened = if module.is_chosen(pool.bits(slot, row::ID)) { self.open(trail, budget) } else { None };
                handle = opened.map_or(WITHOUT, |index| index as u32 + 1);
                pool.set_bits(slot, trail_row, handle);
            }
            let index = handle as usize - 1;
            if index >= self.trails.len() {
                continue;
            }
            for &since in ticks[..tick_count].iter().filter(|since| (parabola.to..=parabola.from).contains(since)) {
                let position = match events < BOUNCED {
                    true => parabola.position(since),
                    false => Path::of(&emitter.rows, pool, slot, parabola).at(since).position,
                };
                if self.move_head(index, place(position, since), seconds - since)
                    > min_distance * self.trails[index].scale
                {
                    self.keep_head(index, budget);
                }
            }
            self.move_head(index, place(parabola.end, parabola.to), seconds - parabola.to);
            let trail = &mut self.trails[index];
            trail.owner = Owner::Particle(slot as u32);
            if !alive && desc.die_with_particle {
                self.close(index);
            } else if !alive {
                appearance.refresh(emitter, pool);
                trail.owner = Owner::Detached;
                trail.last_appearance = Appearance::of(pool, appearance, slot);
            }
        }
        self.age_by(seconds);
    }

    /// Drops the points that have run out, but for the last of them, which the tail is on its way from.
    fn age_by(&mut self, seconds: f32) {
        for index in 0..self.trails.len() {
            let trail = &mut self.trails[index];
            trail.age += seconds;
            let expired = trail.age - trail.lifetime;
            while self.points.second_oldest(&trail.points).is_some_and(|point| point.time <= expired) {
                self.points.drop_oldest(&mut trail.points);
            }
            if trail.owner == Owner::Detached && trail.head.time <= expired {
                self.close(index);
            }
        }
    }

    pub fn rebase(&mut self, change: &Pose) {
        let new_from_old = change.world_from_node();
        for point in self.points.points_mut().chain(self.trails.iter_mut().map(|trail| &mut trail.head)) {
            point.position = new_from_old.transform_point3(point.position);
            point.distance *= change.scale.z;
        }
        for trail in &mut self.trails {
            trail.scale *= change.scale.z;
            trail.handedness *= change.handedness();
        }
    }

    /// Lets each trail run out where it is. Its particle starts another in the next step.
    pub fn detach_all(&mut self, trail_row: usize, pool: &mut Pool, appearance: &AppearanceCache) {
        for trail in &mut self.trails {
            if let Owner::Particle(slot) = trail.owner {
                trail.owner = Owner::Detached;
                trail.last_appearance = Appearance::of(pool, appearance, slot as usize);
                pool.set_bits(slot as usize, trail_row, UNDECIDED);
            }
        }
    }

    /// Removes the trail that a particle's `trail` row refers to, if there is one.
    pub fn remove(&mut self, handle: u32) {
        let index = (handle as usize).wrapping_sub(1);
        if index < self.trails.len() {
            self.close(index);
        }
    }

    /// Moves the trail that a particle's `trail` row refers to, if there is one.
    pub fn shift(&mut self, handle: u32, offset: Vec3A) {
        if let Some(trail) = self.trails.get_mut((handle as usize).wrapping_sub(1)) {
            trail.head.position += offset.to_vec3();
            self.points.edit(&trail.points, |point| point.position += offset.to_vec3());
        }
    }

    /// Each trail with its appearance and its index. The cache must be fresh.
    pub fn iter<'a>(
        &'a self,
        pool: &'a Pool,
        appearance: &'a AppearanceCache,
    ) -> impl Iterator<Item = (usize, &'a RecordedTrail, Appearance)> {
        self.trails.iter().enumerate().filter_map(|(index, trail)| match trail.owner {
            Owner::Free => None,
            Owner::Particle(slot) => Some((index, trail, Appearance::of(pool, appearance, slot as usize))),
            Owner::Detached => Some((index, trail, trail.last_appearance)),
        })
    }

    /// The points of a trail, from its head to its tail.
    #[inline]
    pub fn trace(&self, index: usize, mut visit: impl FnMut(&TrailPoint)) {
        let trail = &self.trails[index];
        let mut newer = &trail.head;
        let expired = trail.age - trail.lifetime;
        visit(newer);
        for point in self.points.newest_first(&trail.points) {
            if point.distance == newer.distance {
                newer = point;
            } else if point.time >= expired {
                newer = point;
                visit(point);
            } else {
                let share = ((newer.time - expired) / (newer.time - point.time).max(MIN_DIVISOR)).clamp(0.0, 1.0);
                let position = Vec3A::from(newer.position).lerp(point.position.into(), share).into();
                let distance = newer.distance + (point.distance - newer.distance) * share;
                if distance < newer.distance {
                    visit(&TrailPoint { position, time: expired, distance });
                }
                break;
            }
        }
    }
}

/// The moments of a step at which trails may gain a point, in seconds before its end, and how many there are.
fn ticks(emitter: &CompiledEmitter, step: &Step) -> ([f32; MAX_TICKS], usize) {
    let [from, to] = [0.0, step.seconds]
        .map(|part| (step.from + f64::from(part)) * f64::from(emitter.simulation_speed) * TICKS_PER_SECOND);
    let passed = floor(from.max(to - MAX_TICKS as f64));
    let count = ((floor(to) - passed) as usize).min(MAX_TICKS);
    let since = |index: usize| ((to - (passed + 1.0 + index as f64)) / TICKS_PER_SECOND) as f32;
    (std::array::from_fn(since).map(|since| if since < JUST_NOW { 0.0 } else { since }), count)
}
