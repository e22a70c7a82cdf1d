//! An emitter as a file or a builder describes it: its settings, and a field for each module.

use emberlay_base::{
    MaterialDesc,
    describe::{
        Describe, FieldPath, InvalidValue,
        forms::{Factors, Position},
    },
};
use glam::Vec3;

use super::{
    attraction::Attraction, collision::Collision, color::ColorBySpeed, custom_data::CustomData, drag::DragLaw,
    draw::Draw, emission::Burst, force::Force, inherit_velocity::InheritVelocity, limit::Limit, mask::SpriteMask,
    noise::Noise, shape::Shape, sheet::Sheet, size::SizeBySpeed, spin::SpinBySpeed, sub_emitter::SubEmitter,
    trail::Trail, velocity::Velocity,
};
use crate::{
    space::{Scaling, Space},
    values::{Angles, ColorValue, Size, Value},
};

/// A source of particles, and all that happens to them. Lengths are effect units, times seconds, angles degrees.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Emitter {
    /// What sub-emitters and messages call the emitter.
    pub name: String,
    /// The emitter's position in the effect.
    #[describe(unit = Units, read_as = Position, section = "Placement")]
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
    #[describe(default = 1.0, range = 1e-3.., unit = Seconds, section = "Timing")]
    pub duration: f32,
    /// Whether the emitter starts again after each loop.
    #[describe(default = true)]
    pub looping: bool,
    /// The wait before the first loop. A prewarmed emitter does not wait.
    #[describe(range = 0.., unit = Seconds)]
    pub delay: Value,
    /// Whether a looping emitter starts as if it had been running already.
    pub prewarm: bool,
    /// How fast the emitter's time passes.
    #[describe(default = 1.0, range = 0..=100)]
    pub simulation_speed: f32,
    /// Left out, each playing copy differs. With a seed they are all the same.
    pub seed: Option<u64>,
    /// A birth is lost while this many are alive. Memory grows with the particles, not with this number.
    #[describe(default = 1000)]
    pub max_particles: u32,

    /// Particles a second. Fractions carry over: 0.5 emits one every two seconds.
    #[describe(default = Value::Constant(10.0), range = 0.., unit = PerSecond, section = "Emission")]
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
    #[describe(default = Value::ONE, positive, unit = Seconds, section = "At birth")]
    pub lifetime: Value,
    /// A particle's speed at birth.
    #[describe(default = Value::Constant(100.0), unit = UnitsPerSecond)]
    pub speed: Value,
    /// A particle's full width at birth.
    #[describe(default = Size::Uniform(Value::Constant(16.0)), unit = Units)]
    pub size: Size,
    /// A particle's angle at birth, clockwise.
    #[describe(unit = Degrees)]
    pub rotation: Angles,
    /// The share of particles whose rotation and spin go the other way.
    #[describe(range = 0..=1)]
    pub reverse_spin: f32,
    /// A particle's colour at birth.
    pub color: ColorValue,

    /// Acceleration down the world, in units a second squared. A curve runs over the loop. No scale changes it.
    #[describe(unit = UnitsPerSecondSquared, section = "Motion")]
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
    #[describe(even_keys = Colors, section = "Over life")]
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
    #[describe(max_length = 32, section = "Drawing")]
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
    /// Added to the emitter's depth when the effect has `sort_by_depth`.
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

    /// Makes the emitter emit `count` particles at the start, and no more.
    #[must_use]
    pub fn once(self, count: impl Into<Value>) -> Self {
        self.looping(false).rate(0).bursts([Burst::at(0.0, count)])
    }

    /// The emitter as it plays: with the fields that are [`off`](Self::off) at their defaults.
    #[inline(never)]
    pub(crate) fn without_off_modules(&self) -> Result<Self, InvalidValue> {
        let mut emitter = self.clone();
        for (index, path) in self.off.iter().enumerate() {
            let unknown = |error| InvalidValue::at(index, format_args!("names no module: {error}")).within("off");
            emitter.reset_at(path).map_err(unknown)?;
        }
        emitter.off.clear();
        Ok(emitter)
    }
}
