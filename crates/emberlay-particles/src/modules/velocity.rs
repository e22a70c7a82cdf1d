//! Velocity on top of a particle's own: straight, in orbit, and outward.

use emberlay_base::describe::Describe;
use glam::{Mat3A, Vec3A};

use super::{
    Purpose,
    interface::{Compiler, Module, MotionModule, MotionStage},
    reach::{EmitterReach, OrbitReach},
};
use crate::{
    lanes::{F, Mask, Simd, V3},
    numeric::{MIN_DIVISOR, MIN_SECONDS, TURNS_PER_DEGREE},
    pool::BlockMut,
    space::{Space, invert_linear},
    step::{Moving, Needs, StepContext},
    values::{CompiledValue, CompiledVector, Value, Vector},
};

/// Motion that is added to a particle's own velocity, and does not build up.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Velocity {
    /// Units a second.
    #[describe(unit = UnitsPerSecond)]
    pub linear: Vector,
    /// The axes of `linear`.
    pub space: Space,
    /// Degrees a second around `center`, about each of the emitter's axes. Positive z takes +x toward +y.
    #[describe(unit = DegreesPerSecond)]
    pub orbit: Vector,
    /// What particles orbit, relative to the emitter.
    #[describe(unit = Units)]
    pub center: Vector,
    /// Units a second away from `center`. A negative one takes particles as far as `center`, and no farther.
    #[describe(unit = UnitsPerSecond)]
    pub radial: Value,
    /// Multiplies all of the particle's motion.
    #[describe(default = Value::ONE)]
    pub multiplier: Value,
}

/// The compiled form of [`Velocity`].
#[derive(Clone, Debug)]
pub struct CompiledVelocity {
    linear: Option<CompiledVector>,
    space: Space,
    orbit: Option<CompiledVector>,
    center: CompiledVector,
    radial: Option<CompiledValue>,
    multiplier: CompiledValue,
}

impl Module for CompiledVelocity {
    type Description = Velocity;

    fn compile(velocity: &Velocity, _: &mut Compiler) -> Option<Self> {
        let vector = |vector, purpose: Purpose| CompiledVector::vector(vector, |axis| purpose.axis(axis));
        Some(Self {
            linear: (!velocity.linear.is_zero()).then(|| vector(&velocity.linear, Purpose::Linear)),
            space: velocity.space,
            orbit: (!velocity.orbit.is_zero()).then(|| vector(&velocity.orbit, Purpose::Orbit)),
            center: vector(&velocity.center, Purpose::Center),
            radial: CompiledValue::unless_zero(&velocity.radial, Purpose::Radial.channel()),
            multiplier: CompiledValue::new(&velocity.multiplier, Purpose::Multiplier.channel()),
        })
    }

    fn needs(&self, needs: &mut Needs) {
        needs.adds_velocity = true;
        needs.adds_velocity_late |= self.has_center();
        needs.varies_within_step = true;
    }

    fn reach(&self, velocity: &Velocity, reach: &mut EmitterReach) {
        reach.added_speed += velocity.linear.max_length() + velocity.radial.max_abs();
        reach.multiplier *= velocity.multiplier.max_abs();
        reach.deflects_gravity |= self.orbit.is_some() || velocity.multiplier.limits().0 < 0.0;
        reach.orbit = self.orbit.is_some().then(|| OrbitReach {
            center_distance: velocity.center.max_length(),
            degrees_per_second: velocity.orbit.max_length(),
            center_moves: velocity.center.0.iter().any(Value::is_curve),
        });
    }
}

/// The module's axes in one step, where they are not those of a stored velocity.
pub struct VelocityUniforms {
    linear: Option<Mat3A>,
    orbit: Option<OrbitAxes>,
}

impl MotionModule for CompiledVelocity {
    type State = ();
    type Uniforms = VelocityUniforms;

    #[inline(always)]
    fn uniforms(&self, _: &(), context: &StepContext) -> VelocityUniforms {
        let orbit = (context.spaces.is_world() && self.has_center()).then(|| OrbitAxes::new(context));
        VelocityUniforms { linear: context.velocity_from(self.space), orbit }
    }

    #[inline(always)]
    fn step<S: Simd>(
        &self,
        stage: MotionStage,
        axes: &VelocityUniforms,
        moving: &mut Moving<S>,
        _: &mut BlockMut<S>,
        context: &StepContext,
    ) {
        match stage {
            MotionStage::Forces => {
                moving.multiplier = self.multiplier.at(moving.life, moving.id);
                if let Some(linear) = &self.linear {
                    moving.added = moving.added + linear.at(moving.life, moving.id).transform_if(axes.linear.as_ref());
                }
            }
            MotionStage::Steering if self.has_center() => self.orbit(moving, axes.orbit.as_ref(), context),
            _ => {}
        }
    }
}

impl CompiledVelocity {
    /// Whether particles move around the centre, or away from it.
    pub fn has_center(&self) -> bool {
        self.orbit.is_some() || self.radial.is_some()
    }

    /// Adds the mean velocity around the centre and away from it.
    #[inline(always)]
    fn orbit<S: Simd>(&self, moving: &mut Moving<S>, axes: Option<&OrbitAxes>, context: &StepContext) {
        let Moving { life, id, .. } = *moving;
        let zero = V3::splat(moving.age.simd(), Vec3A::ZERO);
        let center = self.center.at(life, id);
        // Where the rest of their motion takes them by the middle of the step, and by its end.
        let half = moving.displacement_by_middle(context);
        let mut offset = moving.position + half;
        let mut end_offset = moving.position + half + half;
        if let Some(axes) = axes {
            let after_death = moving.remaining - moving.seconds;
            let steps = 1.0 / context.seconds.max(MIN_DIVISOR);
            offset = axes.to_emitter(offset, moving.scale, (after_death + moving.seconds * 0.5) * steps);
            end_offset = axes.to_emitter(end_offset, moving.scale, after_death * steps);
        }
        offset = offset - center;
        end_offset = end_offset - center;
        let seconds = moving.seconds * moving.multiplier;
        let seconds = seconds.abs().max(MIN_SECONDS).with_sign_of(seconds);

        let mut chord = zero;
        let mut spin = zero;
        if let Some(orbit) = &self.orbit {
            // They go along the chord of this step's turn, so an orbit does not drift outward.
            spin = orbit.at(life, id);
            let axis = spin.normalized();
            let (sin, versine) = (spin.length() * seconds * TURNS_PER_DEGREE).sin_versine();
            let tangent = axis.cross(offset);
            chord = tangent.times(sin) + axis.cross(tangent).times(versine);
            offset = offset + chord;
            end_offset = end_offset + chord;
        }
        let mut outward = zero;
        let mut at_center = Mask::none(seconds.simd());
        if let Some(radial) = &self.radial {
            let distance = radial.at(life, id) * seconds;
            // In Unity they overshoot the centre, and go to and fro through it.
            if context.exact {
                at_center = end_offset.length().le(-distance);
            }
            outward = (zero - end_offset).or(at_center, offset.normalized().times(distance));
        }
        let back = axes.map(|axes| &axes.velocity_from_emitter);
        let per_second = 1.0 / seconds;
        moving.added = moving.added + (chord + outward).times(per_second).transform_if(back);
        if context.exact {
            let tangential = spin.cross(end_offset + outward).times(1.0_f32.to_radians());
            moving.added_change = zero.or(at_center, (tangential - chord.times(per_second)).transform_if(back));
        }
    }
}

/// The place and axes of an emitter that particles in the world orbit.
struct OrbitAxes {
    /// In the world, before the step and after it.
    origins: [Vec3A; 2],
    /// From a stored velocity's axes to the emitter's, at those moments.
    emitter_from_velocity: [Mat3A; 2],
    /// The inverse, during the step.
    velocity_from_emitter: Mat3A,
}

impl OrbitAxes {
    fn new(context: &StepContext) -> Self {
        let StepContext { spaces, step, .. } = context;
        let poses = [if context.exact { step.before } else { context.pose() }, step.after];
        Self {
            origins: poses.map(|pose| spaces.simulated_from_emitter(pose).translation),
            emitter_from_velocity: poses.map(|pose| invert_linear(spaces.velocity_from(Space::Local, pose))),
            velocity_from_emitter: spaces.velocity_from(Space::Local, context.pose()),
        }
    }

    /// A position relative to the emitter, this share of the step before its end, at the scale of a particle's birth.
    #[inline(always)]
    fn to_emitter<S: Simd>(&self, position: V3<S>, scale: V3<S>, back: F<S>) -> V3<S> {
        let before = ((position - V3::splat(back.simd(), self.origins[0])) / scale)
            .transform_vector(&self.emitter_from_velocity[0]);
        let after = ((position - V3::splat(back.simd(), self.origins[1])) / scale)
            .transform_vector(&self.emitter_from_velocity[1]);
        after.lerp(before, back)
    }
}
