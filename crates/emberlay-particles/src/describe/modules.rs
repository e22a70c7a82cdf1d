//! What can happen to a particle during its life. Curves run over that life unless they say otherwise.

use emberlay_base::{
    Ease, FlightEase,
    describe::{Describe, InvalidValue, forms::Position},
};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Angles, ColorValue, Size, Space, Value, Vector};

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

/// An acceleration.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Force {
    /// Units a second squared.
    #[describe(unit = UnitsPerSecondSquared)]
    pub linear: Vector,
    /// The axes of `linear`.
    pub space: Space,
    /// Whether a random force is picked again 60 times a second, instead of once for each particle.
    pub random_each_step: bool,
}

/// A limit on a particle's total velocity.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Limit {
    /// Units a second.
    #[describe(default = Value::Constant(100.0), range = 0.., unit = UnitsPerSecond)]
    pub speed: Value,
    /// A limit along each axis, instead of `speed`.
    #[describe(range = 0.., unit = UnitsPerSecond)]
    pub axes: Option<Vector>,
    /// The axes of `axes`.
    pub space: Space,
    /// The share of the excess that is lost in each thirtieth of a second.
    #[describe(default = 1.0, range = 0..=1)]
    pub dampen: f32,
}

/// Passes on the velocity of the emitter (in world space only), or of a sub-emitter's parent particle.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct InheritVelocity {
    /// How much of it.
    #[describe(default = Value::ONE)]
    pub factor: Value,
    /// From which moment.
    pub mode: InheritMode,
}

/// Which velocity is inherited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum InheritMode {
    /// The one at the particle's birth.
    #[default]
    Initial,
    /// The emitter's present one. A sub-emitter's particles keep the one at their birth.
    Current,
}

/// Turbulence: particles drift along the curl of a smooth random field, so they swirl and do not bunch.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Noise {
    /// About how fast they drift, in units a second.
    #[describe(default = Size::Uniform(Value::Constant(40.0)), unit = UnitsPerSecond)]
    pub strength: Size,
    /// Swirls per unit.
    #[describe(default = 0.02, range = 1e-9.., unit = PerUnit)]
    pub frequency: f32,
    /// Left on, `strength` means the same at any frequency. Turned off, it is multiplied by the frequency.
    #[describe(default = true)]
    pub damping: bool,
    /// How fast the field changes, in swirls a second. A curve runs over the loop.
    #[describe(unit = PerSecond)]
    pub scroll: Value,
    /// How many layers of ever finer swirls.
    #[describe(default = 1, range = 1..=4)]
    pub octaves: u32,
    /// The strength of each layer, relative to the one before.
    #[describe(default = 0.5, range = 0..=1)]
    pub octave_strength: f32,
    /// The frequency of each layer, relative to the one before.
    #[describe(default = 2.0, range = 1..=4)]
    pub octave_frequency: f32,
    /// Reshapes the field: its values from -1 to 1 are looked up at times 0 to 1.
    pub remap: Option<Size>,
    /// How much it moves particles.
    #[describe(default = Value::ONE)]
    pub position: Value,
    /// How much it turns them, in degrees a second for each unit of strength.
    pub rotation: Value,
    /// How much it changes their size, as a share for each unit of strength.
    pub size: Value,
}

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
        if self.easing.way_left().is_some() && self.easing != Ease::Overshoot {
            return Ok(());
        }
        let allowed = "Linear, QuadIn, QuadOut, CubicIn, CubicOut or SmoothStep for a flight";
        Err(InvalidValue::new(format_args!("{:?}", self.easing), allowed).within("easing"))
    }
}

/// A colour that depends on a particle's speed.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct ColorBySpeed {
    /// The speeds at the gradient's start and end.
    #[describe(default = Vec2::new(0.0, 100.0), unit = UnitsPerSecond)]
    pub range: Vec2,
    /// Multiplies the particle's colour.
    #[describe(even_keys = Colors)]
    pub color: ColorValue,
}

/// A size that depends on a particle's speed.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct SizeBySpeed {
    /// The speeds at the curve's start and end.
    #[describe(default = Vec2::new(0.0, 100.0), unit = UnitsPerSecond)]
    pub range: Vec2,
    /// Multiplies the particle's size.
    #[describe(even_keys = Numbers)]
    pub size: Size,
}

/// A spin that depends on a particle's speed.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct SpinBySpeed {
    /// The speeds at the curve's start and end.
    #[describe(default = Vec2::new(0.0, 100.0), unit = UnitsPerSecond)]
    pub range: Vec2,
    /// Degrees a second.
    #[describe(unit = DegreesPerSecond, even_keys = Numbers)]
    pub spin: Angles,
}

/// Four numbers that each particle hands to its material.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct CustomData {
    /// The first. A dissolving material adds it to its amount.
    pub x: Value,
    /// The second.
    pub y: Value,
    /// The third.
    pub z: Value,
    /// The fourth.
    pub w: Value,
    /// Red, green, blue and alpha instead of the four numbers. They may be above 1.
    pub color: Option<ColorValue>,
}

/// Another emitter of the effect that particles set off. That emitter then emits nothing by itself.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct SubEmitter {
    /// Its name.
    pub emitter: String,
    /// What sets it off.
    pub on: Trigger,
    /// The chance that it does.
    #[describe(default = 1.0, range = 0..=1)]
    pub probability: f32,
    /// What the new particles take from their parent.
    pub inherit: Inherit,
}

impl SubEmitter {
    /// Sets off the emitter of this name.
    pub fn when(trigger: Trigger, emitter: impl Into<String>) -> Self {
        Self::new().on(trigger).emitter(emitter)
    }
}

/// What sets off a sub-emitter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Trigger {
    /// Its bursts fire where a particle dies or arrives.
    #[default]
    Death,
    /// It plays on each particle, from that particle's birth to its death.
    Birth,
    /// Its bursts fire where a particle bounces.
    Collision,
}

/// What a sub-emitter's particles take from their parent.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Inherit {
    /// Their colour is multiplied by its colour.
    pub color: bool,
    /// Their size is multiplied by its size.
    pub size: bool,
    /// Its rotation is added to theirs.
    pub rotation: bool,
    /// Their lifetime is multiplied by its remaining lifetime, or at its death by its whole one.
    pub lifetime: bool,
    /// The sub-emitter's loop is as long as the parent's life.
    pub duration: bool,
    /// Their shape takes the turn that leads from the z axis of its emitter to where it is going.
    pub direction: bool,
}
