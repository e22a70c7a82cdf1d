use emberlay_base::{
    MaterialDesc,
    describe::{
        Describe, FieldPath, InvalidValue,
        forms::{Factors, Position},
    },
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    Angles, Attraction, Collision, ColorBySpeed, ColorValue, CustomData, Draw, Force, InheritVelocity, Limit, Noise,
    Shape, Sheet, Size, SizeBySpeed, SpinBySpeed, SpriteMask, SubEmitter, Trail, Value, Velocity,
};

/// A source of particles, and all that happens to them. Lengths are effect units, times seconds, angles degrees.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Emitter {
    /// What sub-emitters and messages call it.
    pub name: String,
    /// Where it is in the effect.
    #[describe(unit = Units, read_as = Position)]
    pub position: Vec3,
    /// Turns the whole emitter: degrees about z, then x, then y. Positive z takes +x toward +y.
    #[describe(unit = Degrees)]
    pub orientation: Vec3,
    /// Stretches the emitter along its own axes.
    #[describe(default = Vec3::ONE, read_as = Factors)]
    pub scale: Vec3,
    /// What `scale` and the effect's scale act on.
    pub scaling: Scaling,
    /// Whether live particles move with the node, or stay behind.
    pub space: Space,

    /// The length of one loop.
    #[describe(default = 1.0, range = 1e-3.., unit = Seconds)]
    pub duration: f32,
    /// Whether it starts again after each loop.
    #[describe(default = true)]
    pub looping: bool,
    /// The wait before the first loop. A prewarmed emitter does not wait.
    #[describe(range = 0.., unit = Seconds)]
    pub delay: Value,
    /// Whether a looping emitter starts as if it had been running already.
    pub prewarm: bool,
    /// How fast its time passes.
    #[describe(default = 1.0, range = 0..=100)]
    pub simulation_speed: f32,
    /// Left out, each playing copy differs. With a seed they are all the same.
    pub seed: Option<u64>,
    /// A birth is lost while this many are alive. Memory grows with the particles, not with this number.
    #[describe(default = 1000)]
    pub max_particles: u32,

    /// Particles a second. Fractions carry over: 0.5 emits one every two seconds.
    #[describe(default = Value::Constant(10.0), range = 0.., unit = PerSecond)]
    pub rate: Value,
    /// Particles for each unit that the emitter moves through the world.
    #[describe(range = 0.., unit = PerUnit)]
    pub rate_over_distance: Value,
    /// Many at once, in each loop.
    #[describe(max_length = 256)]
    pub bursts: Vec<Burst>,
    /// Where particles are born, and which way they start. By default: from the origin, up the screen.
    pub shape: Shape,

    /// How long a particle lives.
    #[describe(default = Value::ONE, positive, unit = Seconds)]
    pub lifetime: Value,
    /// How fast it starts.
    #[describe(default = Value::Constant(100.0), unit = UnitsPerSecond)]
    pub speed: Value,
    /// Its full width at birth.
    #[describe(default = Size::Uniform(Value::Constant(16.0)), unit = Units)]
    pub size: Size,
    /// Its angle at birth, clockwise.
    #[describe(unit = Degrees)]
    pub rotation: Angles,
    /// The share of particles whose rotation and spin go the other way.
    #[describe(range = 0..=1)]
    pub reverse_spin: f32,
    /// Its colour at birth.
    pub color: ColorValue,

    /// Acceleration down the world, in units a second squared. A curve runs over the loop. No scale changes it.
    #[describe(unit = UnitsPerSecondSquared)]
    pub gravity: Value,
    /// Slows particles down, by `drag_law`.
    #[describe(range = 0..)]
    pub drag: Value,
    /// How drag depends on speed.
    pub drag_law: DragLaw,
    /// Whether drag is multiplied by the area of a disc as wide as the particle.
    pub drag_by_size: bool,
    /// Motion on top of the particle's own: straight, in orbit, or outward.
    pub velocity: Option<Velocity>,
    /// Acceleration over life.
    pub force: Option<Force>,
    /// A speed limit.
    pub limit: Option<Limit>,
    /// Passes on the velocity of the emitter, or of a sub-emitter's parent particle.
    pub inherit_velocity: Option<InheritVelocity>,
    /// Turbulence.
    pub noise: Option<Noise>,
    /// Planes to bounce off.
    pub collision: Option<Collision>,
    /// How particles fly to the target, if the playing copy has one.
    pub attraction: Option<Attraction>,

    /// Multiplies the colour.
    #[describe(even_keys = Colors)]
    pub color_over_life: Option<ColorValue>,
    /// Multiplies the size.
    #[describe(even_keys = Numbers)]
    pub size_over_life: Option<Size>,
    /// Degrees a second, clockwise.
    #[describe(unit = DegreesPerSecond)]
    pub spin: Angles,
    /// Multiplies the colour.
    pub color_by_speed: Option<ColorBySpeed>,
    /// Multiplies the size.
    pub size_by_speed: Option<SizeBySpeed>,
    /// Adds to the spin.
    pub spin_by_speed: Option<SpinBySpeed>,
    /// Four numbers for the material.
    pub custom_data: Option<CustomData>,

    /// Other emitters that particles set off.
    #[describe(max_length = 32)]
    pub sub_emitters: Vec<SubEmitter>,
    /// Streaks behind particles, or ribbons through them.
    pub trail: Option<Trail>,
    /// Shows one frame of the texture at a time.
    pub sheet: Option<Sheet>,
    /// What a particle is drawn as.
    pub draw: Draw,
    /// How a particle looks.
    pub material: MaterialDesc,
    /// Shows the particles and trails only inside, or only outside, an image.
    pub mask: Option<SpriteMask>,
    /// A greater order is drawn later, so in front. Equal orders are drawn as listed.
    pub order: i32,
    /// Added to its depth when the effect has `sort_by_depth`.
    #[describe(unit = Units)]
    pub depth_bias: f32,
    /// Modules that are switched off, such as `"noise"` or `"material.dissolve"`. They keep their values, and play
    /// as if they were left out.
    #[describe(max_length = 64)]
    pub off: Vec<FieldPath>,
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

    /// The emitter as it plays: with the fields that are [`off`](Self::off) at their defaults.
    pub(super) fn without_off_modules(&self) -> Result<Self, InvalidValue> {
        let mut emitter = self.clone();
        for (index, path) in self.off.iter().enumerate() {
            let unknown = |error| InvalidValue::at(index, format_args!("names no module: {error}")).within("off");
            emitter.reset_at(path).map_err(unknown)?;
        }
        emitter.off.clear();
        Ok(emitter)
    }
}

/// Particles that are born together.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Burst {
    /// Seconds into the loop.
    #[describe(range = 0.., unit = Seconds)]
    pub time: f32,
    /// How many.
    #[describe(default = Value::Constant(10.0), range = 0..)]
    pub count: Value,
    /// How often it fires in one loop. 0 repeats until the loop ends.
    #[describe(default = 1)]
    pub cycles: u32,
    /// Seconds between cycles.
    #[describe(default = 0.1, range = 1e-4.., unit = Seconds)]
    pub interval: f32,
    /// The chance that a cycle fires.
    #[describe(default = 1.0, range = 0..=1)]
    pub probability: f32,
}

impl Burst {
    /// `count` particles, `time` seconds into each loop.
    pub fn at(time: f32, count: impl Into<Value>) -> Self {
        Self::new().time(time).count(count)
    }
}

/// What positions or directions are relative to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Space {
    /// The emitter, which moves with its node.
    #[default]
    Local,
    /// The world: an ancestor of the node, by default the nearest scrolled content.
    World,
}

/// What an emitter's scale acts on. The node's scale and the UI's always act on everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Scaling {
    /// The emitter's scale and the effect's act on shape, motion and size.
    #[default]
    Hierarchy,
    /// The emitter's scale does, and the effect's is ignored.
    Local,
    /// Both act only on where particles are born.
    Shape,
}

/// How much speed a drag of 1 takes away in a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum DragLaw {
    /// As much as the speed, so that particles coast to a halt after `speed / drag` units.
    #[default]
    Linear,
    /// 1, like friction.
    Constant,
    /// The square of the speed, like air.
    Quadratic,
}
