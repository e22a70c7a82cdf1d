//! Attraction to a target.
//!
//! A particle's distance from the target is the one it would have had, times one minus its eased progress. Progress
//! follows from age alone, so it arrives at the same time at any frame rate.

use std::f32::consts::TAU;

use emberlay_base::{
    Ease, FlightEase,
    describe::{Describe, InvalidValue},
};
use glam::{Vec2, Vec3A};

use super::{
    Purpose,
    interface::{Compiler, Module, MotionModule, MotionStage, Newborn},
    reach::EmitterReach,
};
use crate::{
    lanes::{Bits, F, Mask, Simd, V3},
    numeric::{MIN_DIVISOR, MIN_SECONDS, TURNS_PER_DEGREE},
    pool::{BlockMut, row},
    space::{Pose, Spaces},
    step::{AttributeKind, Moving, Needs, StepContext},
    values::{CompiledValue, Value},
};

/// In this last share of their way, particles are carried along by a target that moves. Chasing it to the very end
/// would take a speed that grows without limit as steps get shorter.
const CARRIED_SHARE: f32 = 0.1;
/// Keeps the division by the share that is left finite for a particle that has arrived.
const MIN_LEFT: f32 = 1e-12;

/// A flight to the playing copy's target. Each particle lives until it arrives, and ends there with an event.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_easing)]
#[non_exhaustive]
pub struct Attraction {
    /// The age at which a particle sets off. Curves run over nothing here: use a number or a range.
    #[describe(default = Value::Range(0.4, 0.7), range = 0.., unit = Seconds)]
    pub delay: Value,
    /// How long the flight takes.
    #[describe(default = Value::Constant(0.6), positive, unit = Seconds)]
    pub duration: Value,
    /// How the flight speeds up and slows down.
    #[describe(default = Ease::QuadIn, read_as = FlightEase)]
    pub easing: Ease,
    /// Degrees that a particle swings around the target on its way, clockwise. 0 is a straight flight.
    #[describe(unit = Degrees)]
    pub arc: Value,
    /// A flying particle has arrived once it is this near.
    #[describe(range = 0.., unit = Units)]
    pub radius: f32,
}

impl Attraction {
    /// A flight covers a share of the way that is left in each step, so some must be left until it ends.
    fn check_easing(&self) -> Result<(), InvalidValue> {
        if self.easing.way_left().is_some() {
            return Ok(());
        }
        let allowed = "Linear, QuadIn, QuadOut, CubicIn, CubicOut or SmoothStep for a flight";
        Err(InvalidValue::new(format_args!("{:?}", self.easing), allowed).within("easing"))
    }
}

/// The compiled form of [`Attraction`].
#[derive(Clone, Debug)]
pub struct CompiledAttraction {
    delay: CompiledValue,
    duration: CompiledValue,
    /// The ease, as [`Ease::way_left`](crate::Ease::way_left) gives it.
    way_left: [f32; 3],
    arc: Option<CompiledValue>,
    radius: f32,
    /// The row that keeps the age at which a particle sets off.
    departure_row: usize,
}

impl Module for CompiledAttraction {
    type Description = Attraction;

    fn compile(attraction: &Attraction, compiler: &mut Compiler) -> Option<Self> {
        // Particles that an edit gives the module to set off at once.
        let departure_row = compiler.rows.add("departure", 1, AttributeKind::CopyOf(row::AGE));
        Some(Self {
            delay: CompiledValue::new(&attraction.delay, Purpose::Attraction.axis(0)),
            duration: CompiledValue::new(&attraction.duration, Purpose::Attraction.axis(1)),
            way_left: attraction.easing.way_left().expect("a valid flight has a cubic ease").map(|term| term as f32),
            arc: CompiledValue::unless_zero(&attraction.arc, Purpose::Attraction.axis(2)),
            radius: attraction.radius,
            departure_row,
        })
    }

    fn needs(&self, needs: &mut Needs) {
        needs.adds_velocity = true;
        needs.adds_velocity_late = true;
        needs.kills = true;
    }

    fn reach(&self, attraction: &Attraction, reach: &mut EmitterReach) {
        // While there is a target the effect stays awake, so only the time needs a bound.
        reach.lifetime = reach.lifetime.max(attraction.delay.max_abs() + attraction.duration.max_abs());
    }
}

impl MotionModule for CompiledAttraction {
    type State = ();
    type Uniforms = Option<Target>;

    fn uniforms(&self, _: &(), context: &StepContext) -> Option<Target> {
        Target::new(context)
    }

    #[inline(always)]
    fn step<S: Simd>(
        &self,
        stage: MotionStage,
        target: &Option<Target>,
        moving: &mut Moving<S>,
        block: &mut BlockMut<S>,
        context: &StepContext,
    ) {
        if stage != MotionStage::Moved {
            return;
        }
        let departure = block.get(self.departure_row);
        match target {
            Some(target) => {
                self.fly(moving, context.spaces, target, departure);
                let flown = ((moving.position - moving.start) / moving.scale).length();
                moving.distance = moving.age.gt(departure).select(flown, moving.distance);
            }
            // They wait for a target, and then make a whole flight.
            None => block.set(self.departure_row, departure.max(moving.age)),
        }
    }

    #[inline(always)]
    fn birth<S: Simd>(&self, newborn: &mut Newborn<S>, block: &mut BlockMut<S>) {
        block.merge(newborn.lanes, self.departure_row, self.delay.at(F::splat(block.simd, 0.0), newborn.id));
    }

    #[inline(always)]
    fn set_lifetimes<S: Simd>(&self, target: &Option<Target>, alive: Mask<S>, block: &mut BlockMut<S>) {
        if target.is_some() {
            block.merge(
                alive,
                row::INVERSE_LIFETIME,
                1.0 / self.arrival(block.get(self.departure_row), block.bits(row::ID)),
            );
        }
    }
}

impl CompiledAttraction {
    /// Whether particles set off at speed, which puts a corner in their path.
    pub fn starts_abruptly(&self) -> bool {
        let [a, b, c] = self.way_left;
        a + 2.0 * b + 3.0 * c > 0.0
    }

    /// Which particles had set off before this step.
    #[inline(always)]
    pub fn has_departed<S: Simd>(&self, block: &BlockMut<S>) -> Mask<S> {
        block.get(row::AGE).gt(block.get(self.departure_row))
    }

    /// The share of the way that is left.
    #[inline(always)]
    fn left<S: Simd>(&self, progress: F<S>) -> F<S> {
        let rest = 1.0 - progress;
        let [a, b, c] = self.way_left;
        rest * (rest * (rest * c + b) + a)
    }

    /// How fast that share falls with progress.
    #[inline(always)]
    fn left_slope<S: Simd>(&self, progress: F<S>) -> F<S> {
        let rest = 1.0 - progress;
        let [a, b, c] = self.way_left;
        rest * (rest * (3.0 * c) + 2.0 * b) + a
    }

    /// The age at which particles arrive that set off at the age `departure`.
    #[inline(always)]
    fn arrival<S: Simd>(&self, departure: F<S>, id: Bits<S>) -> F<S> {
        departure.max(0.0) + self.duration.at(F::splat(departure.simd(), 0.0), id).max(MIN_SECONDS)
    }

    /// Pulls particles, which have just moved by themselves, toward the target.
    #[inline(always)]
    fn fly<S: Simd>(&self, moving: &mut Moving<S>, spaces: &Spaces, target: &Target, departure: F<S>) {
        let Moving { start, duration: since, .. } = *moving;
        let zero = F::splat(departure.simd(), 0.0);
        let arrival = self.arrival(departure, moving.id);
        let departure = departure.max(0.0);
        let duration = (arrival - departure).max(MIN_SECONDS);
        let arrived = moving.age.ge(arrival);
        let flown = moving.age - moving.remaining - departure;
        let seconds = since - moving.remaining;
        let progress = arrived.select(1.0, (flown / duration).saturate());
        let left = self.left(progress);
        let left_before = self.left(((flown - seconds) / duration).saturate());
        let left_halfway = self.left(((flown - seconds * 0.5) / duration).saturate());

        let drawn = spaces.drawn_from_simulated();
        let target_before = target.at(since);
        let target = target.at(moving.remaining);
        let offset_before = start.transform_point(drawn) - target_before;
        // As it would be with no flight, from where the flight has brought them.
        let mut whole = offset_before.times(1.0 / left_before.max(MIN_LEFT));
        let displacement = (moving.position - start).transform_vector(&drawn.matrix3)
            - (target - target_before).times(1.0 / left_halfway.max(CARRIED_SHARE));
        let mut swing = zero;
        if let Some(arc) = &self.arc {
            // The displacement is spread over the step, so it takes half of the step's swing.
            swing = arc.at(zero, moving.id) * TURNS_PER_DEGREE;
            let half = (swing * (left_before - left) * 0.5).sin_cos();
            whole = rotated_clockwise(rotated_clockwise(whole, half) + displacement, half);
        } else {
            whole = whole + displacement;
        }
        let offset = whole.times(left);
        let flying = (flown.gt(0.0) | arrived) & since.gt(0.0);
        let position = (target + offset).transform_point(spaces.simulated_from_drawn()).or(flying, moving.position);
        let pull =
            (V3::new(offset.y, -offset.x, zero).times(swing * TAU) - whole).times(self.left_slope(progress) / duration);
        let added = pull.transform_vector(&spaces.simulated_from_drawn().matrix3) / moving.scale
            - moving.total_velocity().times(1.0 - left);
        moving.position = position;
        moving.added = (moving.added + added).or(flying, moving.added);

        let radius = moving.scale.z * self.radius;
        let distance = offset.flat().length();
        let near = flying & distance.lt(radius);
        if near.any() {
            // They end where they crossed the radius, or where they set off within it.
            let beyond = ((radius - distance) / (offset_before.flat().length() - distance).max(MIN_DIVISOR)).saturate();
            let beyond = beyond.min(flown / seconds.max(MIN_DIVISOR));
            moving.position = position.lerp(start, beyond).or(near, position);
            moving.remaining = near.select(moving.remaining + seconds * beyond, moving.remaining);
        }
        moving.kill(arrived | near);
    }
}

/// The target, where the particles are drawn.
#[derive(Clone, Copy)]
pub struct Target {
    /// At the end of the step.
    position: Vec3A,
    velocity: Vec3A,
}

impl Target {
    fn new(context: &StepContext) -> Option<Self> {
        let StepContext { spaces, step, .. } = context;
        let drawn = |pose: &Pose, target: Vec2| {
            let point = if spaces.is_world() { pose.transform.transform_point2(target) } else { target };
            Vec3A::from(point.extend(0.0))
        };
        let [before, after] = step.target?;
        let position = drawn(step.after, after);
        let seconds = context.seconds.max(MIN_DIVISOR);
        Some(Self { position, velocity: (position - drawn(step.before, before)) / seconds })
    }

    /// This many seconds before the end of the step.
    #[inline(always)]
    fn at<S: Simd>(&self, since: F<S>) -> V3<S> {
        V3::splat(since.simd(), self.position) - V3::splat(since.simd(), self.velocity).times(since)
    }
}

#[inline(always)]
fn rotated_clockwise<S: Simd>(vector: V3<S>, (sin, cos): (F<S>, F<S>)) -> V3<S> {
    V3::new(vector.x * cos + vector.y * sin, vector.y * cos - vector.x * sin, vector.z)
}
