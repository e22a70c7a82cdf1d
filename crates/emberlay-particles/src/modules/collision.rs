//! Bouncing off planes, and resting on them.
//!
//! A particle rests once it has too little energy to stay off a plane for long. That goes by its speed and what
//! presses it down, not by the step, so it bounces as often at any frame rate. Its first touch is always a bounce,
//! however soft, so that what ends or splashes on contact does so.

use emberlay_base::describe::{Describe, InvalidValue, forms::Position};
use glam::{Affine3A, Vec3, Vec3A};

use super::{
    Purpose,
    interface::{Compiler, Module},
    reach::EmitterReach,
};
use crate::{
    lanes::{F, Mask, Simd, V3},
    numeric::{MIN_DIVISOR, MIN_SECONDS},
    pool::BlockMut,
    space::{affine, invert, scaling},
    step::{AttributeKind, ContactRows, Moving, Needs, Rows, StepContext, Substep},
    values::{CompiledValue, Value},
};

/// A fall of fewer seconds than this ends without a bounce. It is longer than a step.
const SHORTEST_FALL: f32 = 1.0 / 30.0;
/// The same in steps, for a replay's long ones.
const MIN_FALL_IN_STEPS: f32 = 1.1;
/// A resting particle slides as far as if it were dampened this often in a second.
const DAMPINGS_PER_SECOND: f32 = 60.0;
/// A particle that closes in at less than this share of its speed is moving along the plane, but for rounding.
const GRAZING: f32 = 1e-4;
/// Keeps the time of impact finite for a particle that is still.
const MIN_SPEED: f32 = 1e-12;
/// Keeps the friction finite when `dampen` takes all speed.
const MIN_KEPT: f32 = 1e-6;

/// Planes that particles bounce off.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Collision {
    /// In the effect's space, so they follow the node. Each is work for each particle in each step.
    #[describe(max_length = 64)]
    pub planes: Vec<Plane>,
    /// The share of the speed into the plane that comes back.
    #[describe(default = Value::Constant(0.5), range = 0..)]
    pub bounce: Value,
    /// The share of all speed that a bounce takes. It also slows a particle that slides along a plane.
    #[describe(range = 0..=1)]
    pub dampen: Value,
    /// The share of its lifetime that a bounce ages a particle by.
    #[describe(range = 0..=1)]
    pub lifetime_loss: Value,
    /// A particle that hits slower than this dies.
    #[describe(range = 0.., unit = UnitsPerSecond)]
    pub min_kill_speed: f32,
    /// A particle that hits faster than this dies.
    #[describe(range = 0.., unit = UnitsPerSecond)]
    pub max_kill_speed: Option<f32>,
    /// A particle touches at half its size times this.
    #[describe(default = 1.0, range = 0..)]
    pub radius_scale: f32,
}

/// An endless plane.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_normal)]
#[non_exhaustive]
pub struct Plane {
    /// Any point on it.
    #[describe(unit = Units, read_as = Position)]
    pub position: Vec3,
    /// The side that particles stay on.
    #[describe(default = Vec3::Y)]
    pub normal: Vec3,
}

impl Plane {
    fn check_normal(&self) -> Result<(), InvalidValue> {
        self.normal.try_normalize().map(drop).ok_or_else(|| InvalidValue::new("zero", "a direction").within("normal"))
    }
}

/// The compiled form of [`Collision`].
#[derive(Clone, Debug)]
pub struct CompiledCollision {
    /// In the node's space.
    planes: Vec<CompiledPlane>,
    bounce: CompiledValue,
    dampen: CompiledValue,
    lifetime_loss: CompiledValue,
    /// The least and the greatest.
    survivable_speeds: (f32, f32),
    radius_scale: f32,
}

impl Module for CompiledCollision {
    type Description = Collision;

    fn compile(collision: &Collision, compiler: &mut Compiler) -> Option<Self> {
        let node_from_effect =
            affine(compiler.spaces.view.node_from_effect * scaling(compiler.effect_scale), Vec3::ZERO);
        let planes = collision.planes.iter().map(|plane| {
            let normal = plane.normal.normalize_or_zero();
            CompiledPlane { normal: normal.into(), offset: normal.dot(plane.position), speed: 0.0 }
                .transformed(node_from_effect)
        });
        compiler.rows.bounces = compiler.rows.add_if(!collision.planes.is_empty(), "bounces", 1, AttributeKind::Zeroed);
        Some(Self {
            planes: planes.collect(),
            bounce: CompiledValue::new(&collision.bounce, Purpose::Collision.axis(0)),
            dampen: CompiledValue::new(&collision.dampen, Purpose::Collision.axis(1)),
            lifetime_loss: CompiledValue::new(&collision.lifetime_loss, Purpose::Collision.axis(2)),
            survivable_speeds: (collision.min_kill_speed, collision.max_kill_speed.unwrap_or(f32::INFINITY)),
            radius_scale: collision.radius_scale,
        })
    }

    fn needs(&self, needs: &mut Needs) {
        needs.full_step = true;
        needs.reads_size = true;
        needs.reacts_to_velocity = true;
        needs.kills |= self.survivable_speeds != (0.0, f32::INFINITY)
            || !matches!(self.lifetime_loss, CompiledValue::Constant(0.0));
        // A particle cannot bounce off one plane twice in a step.
        needs.max_contacts = if self.planes.len() > 1 { ContactRows::MAX } else { self.planes.len() };
    }

    fn reach(&self, _: &Collision, reach: &mut EmitterReach) {
        // A bounce can add speed, and a plane can push a particle any distance.
        reach.unbounded = true;
    }
}

impl CompiledCollision {
    /// The planes in this step, where the particles are simulated.
    pub fn planes(&self, context: &StepContext) -> impl Iterator<Item = CompiledPlane> {
        let StepContext { spaces, step, .. } = context;
        let [before, after] = [step.before, step.after].map(|pose| spaces.simulated_from_node(pose));
        let seconds = context.seconds.max(MIN_DIVISOR);
        self.planes.iter().map(move |plane| {
            let placed = plane.transformed(after);
            let point = plane.normal * plane.offset;
            let moved = placed.normal.dot(after.transform_point3a(point) - before.transform_point3a(point));
            CompiledPlane { speed: moved / seconds, ..placed }
        })
    }
}

/// The compiled form of [`Plane`]: the points whose distance along `normal` is `offset`, at the end of the step.
#[derive(Clone, Copy, Debug)]
pub struct CompiledPlane {
    normal: Vec3A,
    offset: f32,
    /// How fast the offset grows.
    speed: f32,
}

impl CompiledPlane {
    fn transformed(self, transform: Affine3A) -> Self {
        let normal = (invert(transform).matrix3.transpose() * self.normal).normalize_or_zero();
        Self { normal, offset: normal.dot(transform.transform_point3a(self.normal * self.offset)), speed: 0.0 }
    }
}

/// One block of particles among the planes, in one step.
pub struct Collider<'a, S: Simd> {
    collision: &'a CompiledCollision,
    planes: &'a [CompiledPlane],
    radius: F<S>,
    /// Turns a stored velocity into the displacement in a second.
    velocity_scale: V3<S>,
    /// Their acceleration, multiplied by that.
    acceleration: V3<S>,
    /// The acceleration that the changes of their added velocity amount to.
    added_acceleration: F<S>,
    shortest_fall: f32,
    /// Whether the speed of a hit can kill.
    can_kill: bool,
}

impl<'a, S: Simd> Collider<'a, S> {
    /// `added_before` is the added velocity of the last step.
    #[inline(always)]
    pub fn new(
        collision: &'a CompiledCollision,
        planes: &'a [CompiledPlane],
        context: &StepContext,
        moving: &Moving<S>,
        size: F<S>,
        added_before: V3<S>,
        can_kill: bool,
    ) -> Self {
        let size_scale = if context.spaces.is_world() { context.spaces.width_scale() } else { 1.0 };
        let velocity_scale = moving.scale.times(moving.multiplier);
        // Unity's velocity holds for a whole step, so nothing presses a particle down, and it never rests.
        let pressing = f32::from(context.exact);
        Self {
            collision,
            planes,
            radius: size * moving.scale.z * (0.5 * collision.radius_scale * size_scale),
            velocity_scale,
            acceleration: (moving.acceleration * velocity_scale).times(pressing),
            added_acceleration: ((moving.added - added_before) * velocity_scale).length()
                * (2.0 * pressing / context.seconds.max(MIN_SECONDS)),
            shortest_fall: SHORTEST_FALL.max(MIN_FALL_IN_STEPS * context.seconds),
            can_kill,
        }
    }

    #[inline(always)]
    fn gap(&self, plane: &CompiledPlane, moving: &Moving<S>) -> F<S> {
        let normal = V3::splat(self.radius.simd(), plane.normal);
        moving.position.dot(normal) - self.radius - (plane.offset - moving.remaining * plane.speed)
    }

    /// Which of them could touch a plane in this step.
    #[inline(always)]
    pub fn is_near(&self, moving: &Moving<S>) -> Mask<S> {
        let fall = (self.acceleration.length() + self.added_acceleration) * (self.shortest_fall * self.shortest_fall);
        let speed = (moving.total_velocity() * self.velocity_scale).length();
        let mut near = Mask::none(fall.simd());
        for plane in self.planes {
            near = near | self.gap(plane, moving).le((speed + plane.speed.abs()) * moving.left + fall);
        }
        near
    }

    /// Moves the particles that are `going` through a substep, or as far as its first bounce, which is recorded.
    #[inline(always)]
    pub fn advance(
        &self,
        moving: &mut Moving<S>,
        substep: &mut Substep<S>,
        seconds: F<S>,
        going: Mask<S>,
        block: &mut BlockMut<S>,
        rows: &Rows,
    ) {
        let Some(bounces) = rows.bounces else { return };
        let hit = self.sweep(moving, substep, seconds, going, block.get(bounces).le(0.0));
        block.merge(hit, bounces, block.get(bounces) + 1.0);
        if let Some(contacts) = rows.contacts
            && hit.any()
        {
            contacts.record(block, moving, substep.end, hit);
        }
        moving.bounces = moving.bounces + hit.select(1.0, 0.0);
    }

    /// Moves the particles that are `going` through a substep, or as far as its first bounce. Gives those that bounce.
    ///
    /// The substep is left with the velocity that they go on with. The `untouched` have never bounced.
    #[inline(always)]
    fn sweep(
        &self,
        moving: &mut Moving<S>,
        substep: &mut Substep<S>,
        whole: F<S>,
        going: Mask<S>,
        untouched: Mask<S>,
    ) -> Mask<S> {
        let simd = whole.simd();
        let start = substep.start();
        let first = start * self.velocity_scale;
        let last = substep.end * self.velocity_scale;
        let change = (last - first).times(1.0 / whole.max(MIN_DIVISOR));
        let none = Mask::none(simd);
        let mut hit = none;
        let mut sunk = none;
        let mut resting = none;
        let mut seconds = whole;
        let mut hit_normal = start;
        let mut hit_depth = whole;
        for plane in self.planes {
            let normal = V3::splat(simd, plane.normal);
            let gap = self.gap(plane, moving);
            let closing = -first.dot(normal);
            let gain = -change.dot(normal);
            let height = gap.max(0.0);
            // Drag and limits can hold a particle up, but what they slow down they do not press.
            let pressure = gain.min(-self.acceleration.dot(normal)).max(0.0) + self.added_acceleration;
            let softest = pressure * self.shortest_fall;
            resting = resting | (going & (closing * closing + pressure * height * 2.0).lt(softest * softest));
            let approach = closing + plane.speed;
            let half_gain = gain * whole * 0.5;
            let through = going & gap.lt((approach + half_gain) * whole) & (closing + gain * whole).gt(0.0);
            if !through.any() {
                continue;
            }
            let impact = (approach * approach + gain * height * 2.0).max(0.0).sqrt();
            let time = (height * 2.0 / (approach + impact).max(MIN_SPEED)).min(whole);
            // One that is wedged between planes is nearly still, though only one of them may bear its weight.
            let speed = (first + change.times(time)).length();
            let weight = change.length().min(self.acceleration.length());
            let hard = (closing + gain * time).gt(softest + speed * GRAZING) & speed.gt(weight * self.shortest_fall);
            let is_first = untouched & (closing + gain * whole).gt(speed * GRAZING);
            let sooner = through & (hard | is_first) & (time.lt(seconds) | !hit);
            seconds = sooner.select(time, seconds);
            hit_normal = normal.or(sooner, hit_normal);
            hit = hit | sooner;
            sunk = sunk | through;
            hit_depth = sooner.select(height - gap, hit_depth);
        }

        if hit.any() {
            let end = start.lerp(substep.end, seconds / whole.max(MIN_DIVISOR));
            *substep = Substep { end: end.or(hit, substep.end), mean: (start + end).times(0.5).or(hit, substep.mean) };
        }
        let arrival = substep.end;
        resting = resting & !untouched;
        if resting.any() {
            let dampen = self.collision.dampen.at(moving.life, moving.id).saturate();
            let loss = seconds * DAMPINGS_PER_SECOND * dampen / (1.0 - dampen).max(MIN_KEPT);
            let sliding = Substep::decaying(start, substep.end - start, loss);
            *substep =
                Substep { end: sliding.end.or(resting, substep.end), mean: sliding.mean.or(resting, substep.mean) };
        }
        moving.advance(substep.mean, seconds, going);
        if sunk.any() {
            self.keep_on_planes(moving, substep, sunk & !hit);
        }
        if hit.any() {
            moving.position = (moving.position + hit_normal.times(hit_depth)).or(hit, moving.position);
            self.rebound(moving, substep, hit_normal, hit);
        }
        if self.can_kill && sunk.any() {
            let speed = arrival.length();
            let (min, max) = self.collision.survivable_speeds;
            moving.kill(sunk & (speed.lt(min) | speed.gt(max)));
        }
        hit
    }

    /// Keeps particles that sink into a plane on it.
    #[inline(always)]
    fn keep_on_planes(&self, moving: &mut Moving<S>, substep: &mut Substep<S>, chosen: Mask<S>) {
        for plane in self.planes {
            let normal = V3::splat(self.radius.simd(), plane.normal);
            let gap = self.gap(plane, moving);
            let closing = -(substep.end * moving.scale).dot(normal);
            let held = chosen & gap.le(0.0) & (closing * moving.multiplier).gt(0.0);
            moving.position = (moving.position - normal.times(gap)).or(held, moving.position);
            substep.end = (substep.end + normal.times(closing) / moving.scale).or(held, substep.end);
        }
    }

    #[inline(always)]
    fn rebound(&self, moving: &mut Moving<S>, substep: &mut Substep<S>, normal: V3<S>, hit: Mask<S>) {
        let Moving { life, id, scale, inverse_lifetime, .. } = *moving;
        let collision = self.collision;
        let back = -(substep.end * scale).dot(normal) * (1.0 + collision.bounce.at(life, id).max(0.0));
        let reflected = substep.end + normal.times(back) / scale;
        substep.end = reflected.times(1.0 - collision.dampen.at(life, id).saturate()).or(hit, substep.end);
        moving.age =
            hit.select(moving.age + collision.lifetime_loss.at(life, id).saturate() / inverse_lifetime, moving.age);
        let to_live = 1.0 / inverse_lifetime - (moving.age - moving.remaining);
        moving.left = hit.select(moving.left.min(to_live), moving.left);
        moving.kill(hit & to_live.le(0.0));
    }
}
