//! Bouncing off planes, and resting on them.
//!
//! A particle rests once it has too little energy to stay off a plane for long. That goes by its speed and what
//! presses it down, not by the step, so it bounces as often at any frame rate. Its first touch is always a bounce,
//! however soft, so that what ends or splashes on contact does so.

use glam::{Affine3A, Vec3, Vec3A};

use super::{Step, motion::Moving, slowing::Leg, weather::Weather};
use crate::{
    Collision, Effect,
    compile::{
        Plan,
        spaces::{Eye, affine, invert, scaling},
        values::Number,
    },
    lanes::{F, Mask, Simd, V3},
    random::Purpose,
};

/// A fall of fewer seconds than this ends without a bounce. It is longer than a step.
const SHORTEST_FALL: f32 = 1.0 / 30.0;
/// A resting particle slides as far as if it were dampened this often in a second.
const RUBS: f32 = 60.0;

/// The points whose distance along `normal` is `offset`, at the end of the step.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    normal: Vec3A,
    offset: f32,
    /// How fast the offset grows.
    speed: f32,
}

impl Wall {
    fn placed(self, transform: Affine3A) -> Self {
        let normal = (invert(transform).matrix3.transpose() * self.normal).normalize_or_zero();
        Self { normal, offset: normal.dot(transform.transform_point3a(self.normal * self.offset)), speed: 0.0 }
    }
}

/// A [`Collision`].
#[derive(Clone, Debug)]
pub struct Bounce {
    /// In the node's space.
    walls: Vec<Wall>,
    bounce: Number,
    dampen: Number,
    lifetime_loss: Number,
    /// The speeds that a particle survives.
    safe: (f32, f32),
    radius_scale: f32,
}

impl Bounce {
    pub fn new(effect: &Effect, collision: &Collision) -> Self {
        let node_from_effect = affine(Eye::new(&effect.view).node_from_effect * scaling(effect.scale), Vec3::ZERO);
        let walls = collision.planes.iter().map(|plane| {
            let normal = plane.normal.normalize_or_zero();
            Wall { normal: normal.into(), offset: normal.dot(plane.position), speed: 0.0 }.placed(node_from_effect)
        });
        Self {
            walls: walls.collect(),
            bounce: Number::new(&collision.bounce, Purpose::Bounce.axis(0)),
            dampen: Number::new(&collision.dampen, Purpose::Bounce.axis(1)),
            lifetime_loss: Number::new(&collision.lifetime_loss, Purpose::Bounce.axis(2)),
            safe: (collision.min_kill_speed, collision.max_kill_speed.unwrap_or(f32::INFINITY)),
            radius_scale: collision.radius_scale,
        }
    }

    /// Whether a bounce can shorten a life.
    pub fn kills(&self) -> bool {
        self.safe != (0.0, f32::INFINITY) || !matches!(self.lifetime_loss, Number::Constant(0.0))
    }

    /// The planes, where the particles are simulated.
    pub fn walls(&self, plan: &Plan, step: &Step) -> impl Iterator<Item = Wall> {
        let [before, after] = [step.before, step.after].map(|pose| plan.spaces.simulated_from_node(pose));
        let seconds = (step.seconds * plan.speed).max(1e-9);
        self.walls.iter().map(move |wall| {
            let (placed, point) = (wall.placed(after), wall.normal * wall.offset);
            let moved = placed.normal.dot(after.transform_point3a(point) - before.transform_point3a(point));
            Wall { speed: moved / seconds, ..placed }
        })
    }
}

/// Some particles among the walls, in one step.
pub struct Collider<'a, S: Simd> {
    bounce: &'a Bounce,
    walls: &'a [Wall],
    radius: F<S>,
    /// Takes a velocity to the way that it goes in a second.
    gear: V3<S>,
    /// Their acceleration, so geared.
    pull: V3<S>,
    /// The acceleration that the changes of their added velocity amount to.
    stir: F<S>,
    shortest_fall: f32,
    lethal: bool,
}

impl<'a, S: Simd> Collider<'a, S> {
    /// `added_before` is the added velocity of the last step.
    #[inline(always)]
    pub fn new(
        bounce: &'a Bounce,
        plan: &Plan,
        weather: &Weather<'a>,
        moving: &Moving<S>,
        size: F<S>,
        added_before: V3<S>,
    ) -> Self {
        let size_scale = if plan.spaces.is_world() { plan.spaces.width_scale() } else { 1.0 };
        let gear = moving.scale.times(moving.multiplier);
        // Unity's velocity holds for a whole step, so nothing presses a particle down, and it never rests.
        let pressing = f32::from(weather.exact);
        Self {
            bounce,
            walls: weather.walls,
            radius: size * moving.scale.z * (0.5 * bounce.radius_scale * size_scale),
            gear,
            pull: (moving.acceleration * gear).times(pressing),
            stir: ((moving.added - added_before) * gear).length() * (2.0 * pressing / weather.seconds.max(1e-6)),
            shortest_fall: SHORTEST_FALL.max(1.1 * weather.seconds),
            lethal: weather.step.target.is_none() || plan.motion.flight.is_none(),
        }
    }

    #[inline(always)]
    fn gap(&self, wall: &Wall, moving: &Moving<S>) -> F<S> {
        let normal = V3::splat(self.radius.simd(), wall.normal);
        moving.position.dot(normal) - self.radius - (wall.offset - moving.remaining * wall.speed)
    }

    /// Which of them could touch a wall in this step.
    #[inline(always)]
    pub fn is_near(&self, moving: &Moving<S>) -> Mask<S> {
        let fall = (self.pull.length() + self.stir) * (self.shortest_fall * self.shortest_fall);
        let (speed, mut near) = ((moving.total() * self.gear).length(), Mask::none(fall.simd()));
        for wall in self.walls {
            near = near | self.gap(wall, moving).le((speed + wall.speed.abs()) * moving.left + fall);
        }
        near
    }

    /// Moves the particles that are `going` along a leg, or as far as its first bounce. Gives those that bounce.
    ///
    /// The leg is left with the velocity that they go on with. The `untouched` have never bounced.
    #[inline(always)]
    pub fn go(
        &self,
        moving: &mut Moving<S>,
        leg: &mut Leg<S>,
        whole: F<S>,
        going: Mask<S>,
        untouched: Mask<S>,
    ) -> Mask<S> {
        let (simd, start) = (whole.simd(), leg.start());
        let (first, last) = (start * self.gear, leg.end * self.gear);
        let change = (last - first).times(1.0 / whole.max(1e-9));
        let none = Mask::none(simd);
        let (mut hit, mut sunk, mut resting) = (none, none, none);
        let (mut seconds, mut hit_normal, mut hit_depth) = (whole, start, whole);
        for wall in self.walls {
            let (normal, gap) = (V3::splat(simd, wall.normal), self.gap(wall, moving));
            let (closing, gain, height) = (-first.dot(normal), -change.dot(normal), gap.max(0.0));
            // Drag and limits can hold a particle up, but what they slow down they do not press.
            let pressure = gain.min(-self.pull.dot(normal)).max(0.0) + self.stir;
            let softest = pressure * self.shortest_fall;
            resting = resting | (going & (closing * closing + pressure * height * 2.0).lt(softest * softest));
            let (approach, half_gain) = (closing + wall.speed, gain * whole * 0.5);
            let through = going & gap.lt((approach + half_gain) * whole) & (closing + gain * whole).gt(0.0);
            if !through.any() {
                continue;
            }
            let impact = (approach * approach + gain * height * 2.0).max(0.0).sqrt();
            let time = (height * 2.0 / (approach + impact).max(1e-12)).min(whole);
            // One that is wedged between walls is nearly still, though only one of them may bear its weight.
            let (speed, weight) = ((first + change.times(time)).length(), change.length().min(self.pull.length()));
            let hard = (closing + gain * time).gt(softest + speed * 1e-4) & speed.gt(weight * self.shortest_fall);
            let is_first = untouched & (closing + gain * whole).gt(speed * 1e-4);
            let sooner = through & (hard | is_first) & (time.lt(seconds) | !hit);
            (seconds, hit_normal) = (sooner.select(time, seconds), normal.or(sooner, hit_normal));
            (hit, sunk, hit_depth) = (hit | sooner, sunk | through, sooner.select(height - gap, hit_depth));
        }

        if hit.any() {
            let end = start.lerp(leg.end, seconds / whole.max(1e-9));
            *leg = Leg { end: end.or(hit, leg.end), mean: (start + end).times(0.5).or(hit, leg.mean) };
        }
        let arrival = leg.end;
        resting = resting & !untouched;
        if resting.any() {
            let dampen = self.bounce.dampen.at(moving.life, moving.id).share();
            let loss = seconds * RUBS * dampen / (1.0 - dampen).max(1e-6);
            let rubbed = Leg::decaying(start, leg.end - start, loss);
            *leg = Leg { end: rubbed.end.or(resting, leg.end), mean: rubbed.mean.or(resting, leg.mean) };
        }
        moving.go(leg.mean, seconds, going);
        if sunk.any() {
            self.hold(moving, leg, sunk & !hit);
        }
        if hit.any() {
            moving.position = (moving.position + hit_normal.times(hit_depth)).or(hit, moving.position);
            self.rebound(moving, leg, hit_normal, hit);
        }
        if self.lethal && sunk.any() {
            let (speed, (least, most)) = (arrival.length(), self.bounce.safe);
            moving.kill(sunk & (speed.lt(least) | speed.gt(most)));
        }
        hit
    }

    /// Keeps particles that sink into a wall on it.
    #[inline(always)]
    fn hold(&self, moving: &mut Moving<S>, leg: &mut Leg<S>, chosen: Mask<S>) {
        for wall in self.walls {
            let (normal, gap) = (V3::splat(self.radius.simd(), wall.normal), self.gap(wall, moving));
            let closing = -(leg.end * moving.scale).dot(normal);
            let held = chosen & gap.le(0.0) & (closing * moving.multiplier).gt(0.0);
            moving.position = (moving.position - normal.times(gap)).or(held, moving.position);
            leg.end = (leg.end + normal.times(closing) / moving.scale).or(held, leg.end);
        }
    }

    #[inline(always)]
    fn rebound(&self, moving: &mut Moving<S>, leg: &mut Leg<S>, normal: V3<S>, hit: Mask<S>) {
        let Moving { life, id, scale, pace, .. } = *moving;
        let bounce = self.bounce;
        let back = -(leg.end * scale).dot(normal) * (1.0 + bounce.bounce.at(life, id).max(0.0));
        let reflected = leg.end + normal.times(back) / scale;
        leg.end = reflected.times(1.0 - bounce.dampen.at(life, id).share()).or(hit, leg.end);
        moving.age = hit.select(moving.age + bounce.lifetime_loss.at(life, id).share() / pace, moving.age);
        let to_live = 1.0 / pace - (moving.age - moving.remaining);
        moving.left = hit.select(moving.left.min(to_live), moving.left);
        moving.kill(hit & to_live.le(0.0));
    }
}
