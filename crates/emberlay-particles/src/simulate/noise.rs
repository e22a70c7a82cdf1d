//! Turbulence.
//!
//! The field is a sum of plane waves, each swaying at right angles to the way it travels. That makes it the curl of a
//! smooth potential, like the curl of Perlin noise, and it needs no lattice and no table look-up.
//!
//! Ways through such a field are chaotic: any error that depends on the step soon grows into another way. So particles
//! read it at ticks that do not depend on the steps, each time for the next tick, and blend the readings in between.

use glam::Vec3A;

use super::{motion::Moving, schedule::floor, weather::Weather};
use crate::{
    Noise, Size,
    compile::values::{Number, Triple},
    lanes::{F, Simd, V3},
    random::{Purpose, combine},
};

const WAVES: usize = 6;
const MOST_OCTAVES: usize = 4;

/// Seconds between a particle's readings of the field.
const TICK: f32 = 1.0 / 60.0;
/// Keeps ticks off the round times of bursts, where rounding would decide which comes first.
const TICK_OFFSET: f64 = 0.381_966;
/// In one step. Only a replay or a great speed takes steps whose ticks must be farther apart for this.
const MOST_TICKS: usize = 4;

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

/// The part of a step that lies between two ticks. Its times are seconds before the end of the step.
#[derive(Clone, Copy, Default)]
struct Beat {
    /// The tick that it follows, which may be in an earlier step.
    tick: f32,
    from: f32,
    to: f32,
}

/// The field and its ticks in one step.
pub struct Gusts {
    /// Each wave's, at the end of the step.
    phases: [f32; WAVES * MOST_OCTAVES],
    /// How far it scrolls in a second.
    scrolling: f32,
    /// Seconds between ticks.
    interval: f32,
    /// Each but the first starts with its tick.
    beats: [Beat; MOST_TICKS + 2],
    beat_count: usize,
}

/// Two readings of the field, which a particle goes from one to the other of between two ticks.
#[derive(Clone, Copy)]
pub struct Readings<S: Simd> {
    pub last: V3<S>,
    pub next: V3<S>,
}

/// The noise that some particles have in a step, at its full strength and as they would have it unmirrored.
pub struct Field<S: Simd> {
    mean: V3<S>,
    at_end: V3<S>,
    /// Takes it to the velocity that it adds.
    gear: V3<S>,
}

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

    pub fn gusts(&self, weather: &Weather) -> Gusts {
        let mut phases = [0.0; _];
        for ((phase, wave), index) in phases.iter_mut().zip(&self.waves).zip(0..) {
            let start = Purpose::Noise.axis(2).of(combine(weather.key, index));
            let shift = weather.noise_origin.dot(wave.travel.truncate().as_dvec2());
            let cycles = f64::from(start) + shift + weather.scroll[1] * f64::from(wave.drift);
            *phase = (cycles - floor(cycles)) as f32;
        }
        let interval = TICK.max(weather.seconds / MOST_TICKS as f32);
        let [from, to] = weather.clock.map(|time| time / f64::from(interval) + TICK_OFFSET);
        let (mut beats, mut beat_count) = ([Beat::default(); _], 0);
        for (beat, number) in beats.iter_mut().zip(floor(from) as i64..=floor(to) as i64) {
            let tick = (to - number as f64) as f32 * interval;
            *beat = Beat { tick, from: tick.min(weather.seconds), to: (tick - interval).max(0.0) };
            beat_count += 1;
        }
        let scrolling = (weather.scroll[1] - weather.scroll[0]) as f32 / weather.seconds.max(1e-9);
        Gusts { phases, scrolling, interval, beats, beat_count }
    }

    /// The field at a place, this many seconds before the end of the step. Mirrored particles have a mirrored field.
    #[inline(always)]
    fn read<S: Simd>(&self, moving: &Moving<S>, place: V3<S>, mirror: V3<S>, gusts: &Gusts, since: F<S>) -> V3<S> {
        let (simd, place) = (place.x.simd(), (place * mirror).times(1.0 / moving.scale.z));
        let (mut field, to_scroll) = (V3::splat(simd, Vec3A::ZERO), since * gusts.scrolling);
        for (wave, &phase) in self.waves.iter().zip(&gusts.phases) {
            let cycle = (place.dot(V3::splat(simd, wave.travel)) + (phase - to_scroll * wave.drift)).off_whole();
            let square = cycle * cycle;
            let sine = cycle * (0.25 - square) * (24.7 - 54.0 * square);
            field = field + V3::splat(simd, wave.sway).times(sine);
        }
        let Some(remap) = &self.remap else { return field };
        let time = field.times(0.5) + V3::splat(simd, Vec3A::splat(0.5));
        remap.each_at([time.x.share(), time.y.share(), time.z.share()], moving.id)
    }

    /// Follows the field through the step, and brings the readings up to date.
    ///
    /// `added_before` is all that was added to their velocity in the last step, if later modules add to it.
    #[inline(always)]
    pub fn field<S: Simd>(
        &self,
        moving: &Moving<S>,
        readings: &mut Readings<S>,
        added_before: Option<V3<S>>,
        mirror: V3<S>,
        gusts: &Gusts,
    ) -> Field<S> {
        let Moving { life, id, seconds, remaining, position, acceleration, .. } = *moving;
        let (zero, newborn) = (F::splat(seconds.simd(), 0.0), moving.age.le(remaining));
        if newborn.any() {
            let first = self.read(moving, position, mirror, gusts, remaining);
            *readings = Readings { last: first.or(newborn, readings.last), next: first.or(newborn, readings.next) };
        }
        let strength = self.strength.at(life, id).times(self.gain);
        let gear = mirror.times(self.position.at(life, id));
        let (per_tick, mut velocity) = (1.0 / gusts.interval, moving.total());
        let mut now = readings.last.lerp(readings.next, (gusts.beats[0].tick - gusts.beats[0].from) * per_tick);
        if let Some(added) = added_before {
            velocity = velocity.or(newborn, moving.velocity + added - now * strength * gear);
        }
        let mut sum = V3::all(zero);
        for (number, beat) in gusts.beats[..gusts.beat_count].iter().enumerate() {
            let (from, to) = ((remaining - beat.from).clamp(0.0, seconds), (remaining - beat.to).clamp(0.0, seconds));
            if number > 0 {
                // Where they will be at the next tick, if the noise stays as it is.
                let lead = from + gusts.interval;
                let blown = (sum + readings.next.times(gusts.interval)) * strength * gear;
                let way = (velocity + acceleration.times(lead * 0.5)).times(lead) + blown;
                let place = position + (way * moving.scale).times(moving.multiplier);
                let next = self.read(moving, place, mirror, gusts, zero + (beat.tick - gusts.interval));
                *readings = Readings { last: readings.next, next: next.or(remaining.ge(beat.from), readings.next) };
            }
            let (start, change) = (beat.tick - remaining, readings.next - readings.last);
            sum =
                sum + (readings.last + change.times(((start + (from + to) * 0.5) * per_tick).share())).times(to - from);
            now = readings.last + change.times((beat.tick - beat.to) * per_tick);
        }
        let mean = sum.times(1.0 / seconds).or(seconds.gt(1e-6), now);
        Field { mean: mean * strength, at_end: now * strength, gear }
    }

    /// Moves and turns the particles, and gives the factor on their size.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, moving: &mut Moving<S>, field: Field<S>, rotation: &mut V3<S>, tumbles: bool) -> F<S> {
        let Moving { life, id, seconds, .. } = *moving;
        moving.added = moving.added + field.mean * field.gear;
        if let Some(amount) = &self.rotation {
            let turned = *rotation + field.mean.times(amount.at(life, id) * seconds);
            *rotation = if tumbles { turned } else { V3 { z: turned.z, ..*rotation } };
        }
        match &self.size {
            Some(amount) => (1.0 + field.at_end.x * amount.at(life, id)).max(0.0),
            None => F::splat(seconds.simd(), 1.0),
        }
    }
}
