use glam::Vec3;

use super::{
    Angles, Attraction, Collision, ColorBySpeed, ColorValue, CustomData, Draw, Force, InheritVelocity, Limit,
    MaterialDesc, Noise, Rule, Shape, Sheet, Size, SizeBySpeed, SpinBySpeed, SpriteMask, SubEmitter, Trail, Value,
    Velocity,
};

description! {
    /// A source of particles, and all that happens to them. Lengths are effect units, times seconds, angles degrees.
    pub struct Emitter {
        /// What sub-emitters and messages call it.
        name: String = String::new(),
        /// Where it is in the effect.
        #[serde(deserialize_with = "super::loose::position")]
        position: Vec3 = Vec3::ZERO,
        /// Turns the whole emitter: degrees about z, then x, then y. Positive z takes +x toward +y.
        orientation: Vec3 = Vec3::ZERO,
        /// Stretches the emitter along its own axes.
        #[serde(deserialize_with = "super::loose::scale")]
        scale: Vec3 = Vec3::ONE,
        /// What `scale` and the effect's scale act on.
        scaling: Scaling = Scaling::Hierarchy,
        /// Whether live particles move with the node, or stay behind.
        space: Space = Space::Local,

        /// The length of one loop.
        duration: f32 = 1.0 => Rule::new(1e-3, 1e9, "at least 0.001 seconds"),
        /// Whether it starts again after each loop.
        looping: bool = true,
        /// The wait before the first loop. A prewarmed emitter does not wait.
        delay: Value = Value::ZERO => Rule::AT_LEAST_0,
        /// Whether a looping emitter starts as if it had been running already.
        prewarm: bool = false,
        /// How fast its time passes.
        simulation_speed: f32 = 1.0 => Rule::new(0.0, 100.0, "from 0 to 100"),
        /// Left out, each playing copy differs. With a seed they are all the same.
        seed: Option<u64> = None,
        /// A birth is lost while this many are alive. Memory grows with the particles, not with this number.
        max_particles: u32 = 1000,

        /// Particles a second. Fractions carry over: 0.5 emits one every two seconds.
        rate: Value = Value::Constant(10.0) => Rule::AT_LEAST_0,
        /// Particles for each unit that the emitter moves through the world.
        rate_over_distance: Value = Value::ZERO => Rule::AT_LEAST_0,
        /// Many at once, in each loop.
        bursts: Vec<Burst> = Vec::new(),
        /// Where particles are born, and which way they start. By default: from the origin, up the screen.
        shape: Shape = Shape::default(),

        /// How long a particle lives.
        lifetime: Value = Value::ONE => Rule::SECONDS,
        /// How fast it starts.
        speed: Value = Value::Constant(100.0),
        /// Its full width at birth.
        size: Size = Size::Uniform(Value::Constant(16.0)),
        /// Its angle at birth, clockwise.
        rotation: Angles = Angles::default(),
        /// The share of particles whose rotation and spin go the other way.
        reverse_spin: f32 = 0.0 => Rule::SHARE,
        /// Its colour at birth.
        color: ColorValue = ColorValue::WHITE,

        /// Acceleration down the world, in units a second squared. A curve runs over the loop. No scale changes it.
        gravity: Value = Value::ZERO,
        /// Slows particles down, by `drag_law`.
        drag: Value = Value::ZERO => Rule::AT_LEAST_0,
        /// How drag depends on speed.
        drag_law: DragLaw = DragLaw::Linear,
        /// Whether drag is multiplied by the area of a disc as wide as the particle.
        drag_by_size: bool = false,
        /// Motion on top of the particle's own: straight, in orbit, or outward.
        velocity: Option<Velocity> = None,
        /// Acceleration over life.
        force: Option<Force> = None,
        /// A speed limit.
        limit: Option<Limit> = None,
        /// Passes on the velocity of the emitter, or of a sub-emitter's parent particle.
        inherit_velocity: Option<InheritVelocity> = None,
        /// Turbulence.
        noise: Option<Noise> = None,
        /// Planes to bounce off.
        collision: Option<Collision> = None,
        /// How particles fly to the target, if the playing copy has one.
        attraction: Option<Attraction> = None,

        /// Multiplies the colour.
        color_over_life: Option<ColorValue> = None,
        /// Multiplies the size.
        size_over_life: Option<Size> = None,
        /// Degrees a second, clockwise.
        spin: Angles = Angles::default(),
        /// Multiplies the colour.
        color_by_speed: Option<ColorBySpeed> = None,
        /// Multiplies the size.
        size_by_speed: Option<SizeBySpeed> = None,
        /// Adds to the spin.
        spin_by_speed: Option<SpinBySpeed> = None,
        /// Four numbers for the material.
        custom_data: Option<CustomData> = None,

        /// Other emitters that particles set off.
        sub_emitters: Vec<SubEmitter> = Vec::new(),
        /// Streaks behind particles, or ribbons through them.
        trail: Option<Trail> = None,
        /// Shows one frame of the texture at a time.
        sheet: Option<Sheet> = None,
        /// What a particle is drawn as.
        draw: Draw = Draw::default(),
        /// How a particle looks.
        material: MaterialDesc = MaterialDesc::default(),
        /// Shows the particles and trails only inside, or only outside, an image.
        mask: Option<SpriteMask> = None,
        /// A greater order is drawn later, so in front. Equal orders are drawn as listed.
        order: i32 = 0,
        /// Added to its depth when the effect has `sort_by_depth`.
        depth_bias: f32 = 0.0,
    }
}

impl Emitter {
    /// The default emitter, with a name.
    pub fn named(name: impl Into<String>) -> Self {
        Self::new().name(name)
    }

    /// Makes it emit `count` particles at the start, and no more.
    #[must_use]
    pub fn once(self, count: impl Into<Value>) -> Self {
        self.looping(false).rate(0).bursts([Burst::at(0.0, count)])
    }
}

description! {
    /// Particles that are born together.
    pub struct Burst {
        /// Seconds into the loop.
        time: f32 = 0.0 => Rule::AT_LEAST_0,
        /// How many.
        count: Value = Value::Constant(10.0) => Rule::AT_LEAST_0,
        /// How often it fires in one loop. 0 repeats until the loop ends.
        cycles: u32 = 1,
        /// Seconds between cycles.
        interval: f32 = 0.1 => Rule::new(1e-4, 1e9, "at least 0.0001 seconds"),
        /// The chance that a cycle fires.
        probability: f32 = 1.0 => Rule::SHARE,
    }
}

impl Burst {
    /// `count` particles, `time` seconds into each loop.
    pub fn at(time: f32, count: impl Into<Value>) -> Self {
        Self::new().time(time).count(count)
    }
}

choice! {
    /// What positions or directions are relative to.
    pub enum Space {
        /// The emitter, which moves with its node.
        Local,
        /// The world: an ancestor of the node, by default the nearest scrolled content.
        World,
    }
}

choice! {
    /// What an emitter's scale acts on. The node's scale and the UI's always act on everything.
    pub enum Scaling {
        /// The emitter's scale and the effect's act on shape, motion and size.
        Hierarchy,
        /// The emitter's scale does, and the effect's is ignored.
        Local,
        /// Both act only on where particles are born.
        Shape,
    }
}

choice! {
    /// How much speed a drag of 1 takes away in a second.
    pub enum DragLaw {
        /// As much as the speed, so that particles coast to a halt after `speed / drag` units.
        Linear,
        /// 1, like friction.
        Constant,
        /// The square of the speed, like air.
        Quadratic,
    }
}
