//! What can happen to a particle during its life. Curves run over that life unless they say otherwise.

use glam::{Vec2, Vec3};

use super::{Angles, ColorValue, Rule, Size, Space, Value, Vector};

description! {
    /// Motion that is added to a particle's own velocity, and does not build up.
    pub struct Velocity {
        /// Units a second.
        linear: Vector = Vector::default(),
        /// The axes of `linear`.
        space: Space = Space::Local,
        /// Degrees a second around `center`, about each of the emitter's axes. Positive z takes +x toward +y.
        orbit: Vector = Vector::default(),
        /// What particles orbit, relative to the emitter.
        center: Vector = Vector::default(),
        /// Units a second away from `center`. A negative one takes particles as far as `center`, and no farther.
        radial: Value = Value::ZERO,
        /// Multiplies all of the particle's motion.
        multiplier: Value = Value::ONE,
    }
}

description! {
    /// An acceleration.
    pub struct Force {
        /// Units a second squared.
        linear: Vector = Vector::default(),
        /// The axes of `linear`.
        space: Space = Space::Local,
        /// Whether a random force is picked again 60 times a second, instead of once for each particle.
        random_each_step: bool = false,
    }
}

description! {
    /// A limit on a particle's total velocity.
    pub struct Limit {
        /// Units a second.
        speed: Value = Value::Constant(100.0) => Rule::AT_LEAST_0,
        /// A limit along each axis, instead of `speed`.
        axes: Option<Vector> = None => Rule::AT_LEAST_0,
        /// The axes of `axes`.
        space: Space = Space::Local,
        /// The share of the excess that is lost in each thirtieth of a second.
        dampen: f32 = 1.0 => Rule::SHARE,
    }
}

description! {
    /// Passes on the velocity of the emitter (in world space only), or of a sub-emitter's parent particle.
    pub struct InheritVelocity {
        /// How much of it.
        factor: Value = Value::ONE,
        /// From which moment.
        mode: InheritMode = InheritMode::Initial,
    }
}

choice! {
    /// Which velocity is inherited.
    pub enum InheritMode {
        /// The one at the particle's birth.
        Initial,
        /// The emitter's present one. A sub-emitter's particles keep the one at their birth.
        Current,
    }
}

description! {
    /// Turbulence: particles drift along the curl of a smooth random field, so they swirl and do not bunch.
    pub struct Noise {
        /// About how fast they drift, in units a second.
        strength: Size = Size::Uniform(Value::Constant(40.0)),
        /// Swirls per unit.
        frequency: f32 = 0.02 => Rule::ABOVE_0,
        /// Left on, `strength` means the same at any frequency. Turned off, it is multiplied by the frequency.
        damping: bool = true,
        /// How fast the field changes, in swirls a second. A curve runs over the loop.
        scroll: Value = Value::ZERO,
        /// How many layers of ever finer swirls.
        octaves: u32 = 1 => Rule::new(1.0, 4.0, "from 1 to 4"),
        /// The strength of each layer, relative to the one before.
        octave_strength: f32 = 0.5 => Rule::SHARE,
        /// The frequency of each layer, relative to the one before.
        octave_frequency: f32 = 2.0 => Rule::new(1.0, 4.0, "from 1 to 4"),
        /// Reshapes the field: its values from -1 to 1 are looked up at times 0 to 1.
        remap: Option<Size> = None,
        /// How much it moves particles.
        position: Value = Value::ONE,
        /// How much it turns them, in degrees a second for each unit of strength.
        rotation: Value = Value::ZERO,
        /// How much it changes their size, as a share for each unit of strength.
        size: Value = Value::ZERO,
    }
}

description! {
    /// Planes that particles bounce off.
    pub struct Collision {
        /// In the effect's space, so they follow the node.
        planes: Vec<Plane> = Vec::new(),
        /// The share of the speed into the plane that comes back.
        bounce: Value = Value::Constant(0.5) => Rule::AT_LEAST_0,
        /// The share of all speed that a bounce takes. It also slows a particle that slides along a plane.
        dampen: Value = Value::ZERO => Rule::SHARE,
        /// The share of its lifetime that a bounce ages a particle by.
        lifetime_loss: Value = Value::ZERO => Rule::SHARE,
        /// A particle that hits slower than this dies.
        min_kill_speed: f32 = 0.0 => Rule::AT_LEAST_0,
        /// A particle that hits faster than this dies.
        max_kill_speed: Option<f32> = None => Rule::AT_LEAST_0,
        /// A particle touches at half its size times this.
        radius_scale: f32 = 1.0 => Rule::AT_LEAST_0,
    }
}

description! {
    /// An endless plane.
    pub struct Plane {
        /// Any point on it.
        #[serde(deserialize_with = "super::loose::position")]
        position: Vec3 = Vec3::ZERO,
        /// The side that particles stay on.
        normal: Vec3 = Vec3::Y,
    }
}

description! {
    /// A flight to the playing copy's target. Each particle lives until it arrives, and ends there with an event.
    pub struct Attraction {
        /// The age at which a particle sets off. Curves run over nothing here: use a number or a range.
        delay: Value = Value::Range(0.4, 0.7) => Rule::AT_LEAST_0,
        /// How long the flight takes.
        duration: Value = Value::Constant(0.6) => Rule::SECONDS,
        /// How the flight speeds up and slows down.
        easing: Easing = Easing::In,
        /// Degrees that a particle swings around the target on its way, clockwise. 0 is a straight flight.
        arc: Value = Value::ZERO,
        /// A flying particle has arrived once it is this near.
        radius: f32 = 0.0 => Rule::AT_LEAST_0,
    }
}

choice! {
    /// How a flight speeds up and slows down.
    pub enum Easing {
        /// Starts slowly and arrives fast.
        In,
        /// Keeps its speed.
        Linear,
        /// Starts fast and arrives slowly.
        Out,
        /// Starts and arrives slowly.
        InOut,
    }
}

description! {
    /// A colour that depends on a particle's speed.
    pub struct ColorBySpeed {
        /// The speeds at the gradient's start and end.
        range: Vec2 = Vec2::new(0.0, 100.0),
        /// Multiplies the particle's colour.
        color: ColorValue = ColorValue::WHITE,
    }
}

description! {
    /// A size that depends on a particle's speed.
    pub struct SizeBySpeed {
        /// The speeds at the curve's start and end.
        range: Vec2 = Vec2::new(0.0, 100.0),
        /// Multiplies the particle's size.
        size: Size = Size::Uniform(Value::ONE),
    }
}

description! {
    /// A spin that depends on a particle's speed.
    pub struct SpinBySpeed {
        /// The speeds at the curve's start and end.
        range: Vec2 = Vec2::new(0.0, 100.0),
        /// Degrees a second.
        spin: Angles = Angles::default(),
    }
}

description! {
    /// Four numbers that each particle hands to its material.
    pub struct CustomData {
        /// The first. A dissolving material adds it to its amount.
        x: Value = Value::ZERO,
        /// The second.
        y: Value = Value::ZERO,
        /// The third.
        z: Value = Value::ZERO,
        /// The fourth.
        w: Value = Value::ZERO,
        /// Red, green, blue and alpha instead of the four numbers. They may be above 1.
        color: Option<ColorValue> = None,
    }
}

description! {
    /// Another emitter of the effect that particles set off. That emitter then emits nothing by itself.
    pub struct SubEmitter {
        /// Its name.
        emitter: String = String::new(),
        /// What sets it off.
        on: Trigger = Trigger::Death,
        /// The chance that it does.
        probability: f32 = 1.0 => Rule::SHARE,
        /// What the new particles take from their parent.
        inherit: Inherit = Inherit::default(),
    }
}

impl SubEmitter {
    /// Sets off the emitter of this name.
    pub fn when(trigger: Trigger, emitter: impl Into<String>) -> Self {
        Self::new().on(trigger).emitter(emitter)
    }
}

choice! {
    /// What sets off a sub-emitter.
    pub enum Trigger {
        /// Its bursts fire where a particle dies or arrives.
        Death,
        /// It plays on each particle, from that particle's birth to its death.
        Birth,
        /// Its bursts fire where a particle bounces.
        Collision,
    }
}

description! {
    /// What a sub-emitter's particles take from their parent.
    pub struct Inherit {
        /// Their colour is multiplied by its colour.
        color: bool = false,
        /// Their size is multiplied by its size.
        size: bool = false,
        /// Its rotation is added to theirs.
        rotation: bool = false,
        /// Their lifetime is multiplied by its remaining lifetime, or at its death by its whole one.
        lifetime: bool = false,
        /// The sub-emitter's loop is as long as the parent's life.
        duration: bool = false,
        /// Their shape takes the turn that leads from the z axis of its emitter to where it is going.
        direction: bool = false,
    }
}
