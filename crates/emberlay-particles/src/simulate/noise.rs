//! Turbulence.
//!
//! The field is a sum of plane waves, each swaying at right angles to the way it travels. That makes it the curl of a
//! smooth potential, like the curl of Perlin noise, and it needs no lattice and no table look-up.

use glam::Vec3A;

use super::{
    motion::{Moving, Weather},
    schedule::floor,
};
use crate::{
    Noise, Size,
    compile::values::{Number, Triple},
    lanes::{F, Simd, V3},
    random::{Purpose, combine},
};

const WAVES: usize = 6;
const MOST_OCTAVES: usize = 4;

/// The six axes of an icosahedron, the most even spread there is. No two have lengths in a simple ratio.
const TRAVEL: [([f32; 3], f32); WAVES] = [
    ([0.0, 0.526, 0.851], 0.83),
    ([0.0, -0.526, 0.851], 0.71),
    ([0.526, 0.851, 0.0], 0.53),
    ([-0.526, 0.851, 0.0], 0.79),
    ([0.851, 0.0, 0.526], 0.61),
    ([0.851, 0.0, -0.526], 0.47),
];

#[derive(Clone, Debug)]
struct Wave {
    /// Cycles for each unit along each axis.
    travel: Vec3A,
    sway: Vec3A,
    /// Cycles for each unit of scrolling.
    drift: f32,
}

/// A [`Noise`].
#[derive(Clone, Debug)]
pub struct Turbulence {
    waves: Vec<Wave>,
    strength: Triple,
    gain: f32,
    remap: Option<Triple>,
    position: Number,
    rotation: Option<Number>,
    size: Option<Number>,
}

/// The noise where some particles are.
pub struct Field<S: Simd> {
    /// As they would have it unmirrored.
    own: V3<S>,
    drift: V3<S>,
}

/// Each wave's phase in one step.
pub type Phases = [f32; WAVES * MOST_OCTAVES];

impl Turbulence {
    pub fn new(noise: &Noise) -> Self {
        let weight = |octave| noise.octave_strength.powi(octave as i32);
        // Six waves of this height have a root mean square of 1.
        let height = (1.0 / 3.0 / (0..noise.octaves).map(|octave| weight(octave).powi(2)).sum::<f32>()).sqrt();
        let waves = (0..noise.octaves).flat_map(|octave| {
            let frequency = noise.octave_frequency.powi(octave as i32);
            (0..WAVES).map(move |index| {
                let (mut axis, cycles) = TRAVEL[index];
                let mut other = TRAVEL[(index + 3) % WAVES].0;
                axis.rotate_left(octave as usize % 3);
                other.rotate_left(octave as usize % 3);
                Wave {
                    travel: Vec3A::from(axis) * (cycles * frequency * noise.frequency),
                    sway: Vec3A::from(axis).cross(other.into()).normalize() * (height * weight(octave)),
                    drift: cycles * frequency * if index % 2 == 0 { 0.6 } else { -0.6 },
                }
            })
        });
        let each_axis =
            |size: &Size| Size::Axes([0, 1, 2].map(|axis| size.values()[axis % size.values().len()].clone()));
        Self {
            waves: waves.collect(),
            strength: Triple::size(&noise.strength, Purpose::Noise.axis(0)),
            gain: if noise.damping { 1.0 } else { noise.frequency },
            remap: noise.remap.as_ref().map(|remap| Triple::size(&each_axis(remap), Purpose::Noise.axis(1))),
            position: Number::new(&noise.position, Purpose::NoiseAmount.axis(0)),
            rotation: Number::unless_zero(&noise.rotation, Purpose::NoiseAmount.axis(1)),
            size: Number::unless_zero(&noise.size, Purpose::NoiseAmount.axis(2)),
        }
    }

    /// No axis of the field, before its strength and any remapping, is ever longer than this.
    pub fn peak(&self) -> f32 {
        1.01 * self.waves.iter().map(|wave| wave.sway.abs()).sum::<Vec3A>().max_element()
    }

    pub fn phases(&self, weather: &Weather) -> Phases {
        let mut phases = [0.0; _];
        for ((phase, wave), index) in phases.iter_mut().zip(&self.waves).zip(0..) {
            let start = Purpose::Noise.axis(2).of(combine(weather.key, index));
            let shift = weather.noise_origin.dot(wave.travel.truncate().as_dvec2());
            let cycles = f64::from(start) + shift + weather.scroll * f64::from(wave.drift);
            *phase = (cycles - floor(cycles)) as f32;
        }
        phases
    }

    /// The field at a place, at its full strength. Mirrored particles have a mirrored field.
    #[inline(always)]
    pub fn field<S: Simd>(&self, moving: &Moving<S>, place: V3<S>, mirror: V3<S>, phases: &Phases) -> Field<S> {
        let Moving { life, id, .. } = *moving;
        let (simd, place) = (place.x.simd(), (place * mirror).times(1.0 / moving.scale.z));
        let mut field = V3::splat(simd, Vec3A::ZERO);
        for (wave, &phase) in self.waves.iter().zip(phases) {
            let cycle = (place.dot(V3::splat(simd, wave.travel)) + phase).off_whole();
            let square = cycle * cycle;
            let sine = cycle * (0.25 - square) * (24.7 - 54.0 * square);
            field = field + V3::splat(simd, wave.sway).times(sine);
        }
        if let Some(remap) = &self.remap {
            let time = field.times(0.5) + V3::splat(simd, Vec3A::splat(0.5));
            field = remap.each_at([time.x.share(), time.y.share(), time.z.share()], id);
        }
        field = (field * self.strength.at(life, id)).times(self.gain);
        Field { own: field, drift: field * mirror }
    }

    /// Moves and turns the particles, and gives the factor on their size.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, moving: &mut Moving<S>, field: Field<S>, rotation: &mut V3<S>, tumbles: bool) -> F<S> {
        let Moving { life, id, seconds, .. } = *moving;
        let Field { own: field, drift } = field;
        moving.added = moving.added + drift.times(self.position.at(life, id));
        if let Some(amount) = &self.rotation {
            let turned = *rotation + field.times(amount.at(life, id) * seconds);
            *rotation = if tumbles { turned } else { V3 { z: turned.z, ..*rotation } };
        }
        match &self.size {
            Some(amount) => (1.0 + field.x * amount.at(life, id)).max(0.0),
            None => F::splat(seconds.simd(), 1.0),
        }
    }
}
