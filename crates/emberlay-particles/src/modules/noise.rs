//! Curl noise.
//!
//! The field is a sum of plane waves, each displacing at right angles to its direction. That makes it the curl of a
//! smooth potential, like the curl of Perlin noise, and it needs no lattice and no table look-up.
//!
//! Paths through such a field are chaotic: any error that depends on the step soon grows into another path. So particles
//! read it at ticks that do not depend on the steps, each time for the next tick, and blend the readings in between.

use emberlay_base::describe::Describe;
use glam::{DVec2, Vec3A};

use super::{
    Purpose,
    interface::{Compiler, Module, ModuleState, MotionModule, MotionStage},
    reach::EmitterReach,
};
use crate::{
    lanes::{F, Simd, V3},
    numeric::{MIN_DIVISOR, MIN_SECONDS, floor},
    pool::BlockMut,
    random::combine,
    space::Pose,
    step::{AttributeKind, Moving, Needs, StepContext},
    values::{CompiledValue, CompiledVector, Size, Value},
};

/// In each octave.
const WAVES: usize = 6;
/// As [`Noise::octaves`] allows.
const MAX_OCTAVES: usize = 4;

/// Seconds between a particle's readings of the field.
const TICK: f32 = 1.0 / 60.0;
/// Keeps ticks off the round times of bursts, where rounding would decide which comes first.
const TICK_OFFSET: f64 = 0.381_966;
/// In one step. Only a replay or a great speed takes steps whose ticks must be farther apart for this.
const MAX_TICKS: usize = 4;

/// Directions, and cycles in a unit. The directions are the six axes of an icosahedron, the most even spread there is.
/// No two frequencies are in a simple ratio.
const WAVE_VECTORS: [([f32; 3], f32); WAVES] = [
    ([0.0, 0.526, 0.851], 0.83),
    ([0.0, -0.526, 0.851], 0.71),
    ([0.526, 0.851, 0.0], 0.53),
    ([-0.526, 0.851, 0.0], 0.79),
    ([0.851, 0.0, 0.526], 0.61),
    ([0.851, 0.0, -0.526], 0.47),
];

/// Cycles that a wave moves for each swirl of scrolling. Every other wave goes backward, so the field churns in place.
const SCROLL_RATE: f32 = 0.6;

/// Turbulence: particles drift along the curl of a smooth random field, so they swirl and do not bunch.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Noise {
    /// About how fast particles drift, in units a second.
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
    /// How much the noise moves particles.
    #[describe(default = Value::ONE)]
    pub position: Value,
    /// How much the noise turns particles, in degrees a second for each unit of strength.
    pub rotation: Value,
    /// How much the noise changes their size, as a share for each unit of strength.
    pub size: Value,
}

/// The compiled form of [`Noise`].
#[derive(Clone, Debug)]
pub struct CompiledNoise {
    waves: Vec<Wave>,
    strength: CompiledVector,
    gain: f32,
    remap: Option<CompiledVector>,
    position: CompiledValue,
    rotation: Option<CompiledValue>,
    size: Option<CompiledValue>,
    scroll: Value,
    /// The first of the rows that keep a particle's [`Readings`].
    readings_row: usize,
}

#[derive(Clone, Debug)]
struct Wave {
    /// Cycles for each unit along each axis.
    frequency: Vec3A,
    amplitude: Vec3A,
    /// Cycles for each unit of scrolling.
    scroll_rate: f32,
}

impl Module for CompiledNoise {
    type Description = Noise;

    fn compile(noise: &Noise, compiler: &mut Compiler) -> Option<Self> {
        let weight = |octave| noise.octave_strength.powi(octave as i32);
        // Six waves of this amplitude have a root mean square of 1.
        let amplitude = (1.0 / 3.0 / (0..noise.octaves).map(|octave| weight(octave).powi(2)).sum::<f32>()).sqrt();
        let waves = (0..noise.octaves).flat_map(|octave| {
            let frequency = noise.octave_frequency.powi(octave as i32);
            (0..WAVES).map(move |index| {
                let (mut axis, cycles) = WAVE_VECTORS[index];
                let mut other = WAVE_VECTORS[(index + 3) % WAVES].0;
                axis.rotate_left(octave as usize % 3);
                other.rotate_left(octave as usize % 3);
                Wave {
                    frequency: Vec3A::from(axis) * (cycles * frequency * noise.frequency),
                    amplitude: Vec3A::from(axis).cross(other.into()).normalize() * (amplitude * weight(octave)),
                    scroll_rate: cycles * frequency * if index % 2 == 0 { SCROLL_RATE } else { -SCROLL_RATE },
                }
            })
        });
        let each_axis =
            |size: &Size| Size::Axes([0, 1, 2].map(|axis| size.values()[axis % size.values().len()].clone()));
        compiler.rows.size_factor =
            compiler.rows.add_if(!noise.size.is_zero(), "size factor", 1, AttributeKind::Factor);
        Some(Self {
            waves: waves.collect(),
            strength: CompiledVector::size(&noise.strength, Purpose::Noise.axis(0)),
            gain: if noise.damping { 1.0 } else { noise.frequency },
            remap: noise.remap.as_ref().map(|remap| CompiledVector::size(&each_axis(remap), Purpose::Noise.axis(1))),
            position: CompiledValue::new(&noise.position, Purpose::NoiseAmount.axis(0)),
            rotation: CompiledValue::unless_zero(&noise.rotation, Purpose::NoiseAmount.axis(1)),
            size: CompiledValue::unless_zero(&noise.size, Purpose::NoiseAmount.axis(2)),
            scroll: noise.scroll.clone(),
            readings_row: compiler.rows.add("noise readings", 6, AttributeKind::Written),
        })
    }

    fn needs(&self, needs: &mut Needs) {
        needs.adds_velocity = true;
        needs.varies_within_step = true;
        needs.rolls |= self.rotation.is_some();
    }

    fn reach(&self, noise: &Noise, reach: &mut EmitterReach) {
        /// √3, rounded up: the length of a vector whose three axes are 1.
        const CUBE_DIAGONAL: f32 = 1.74;
        /// The polynomial that stands in for a sine peaks a little above 1.
        const SINE_PEAK: f32 = 1.01;
        let field = SINE_PEAK * self.waves.iter().map(|wave| wave.amplitude.abs()).sum::<Vec3A>().max_element();
        let peak = noise.remap.as_ref().map_or(field, Size::max_abs) * noise.strength.max_abs() * self.gain;
        reach.added_speed += CUBE_DIAGONAL * peak * noise.position.max_abs();
        reach.size_factor *= 1.0 + peak * noise.size.max_abs();
    }
}

/// Where one emitter's field is.
#[derive(Clone, Debug, Default)]
pub struct NoiseState {
    /// How far the field has scrolled, before the present step and after it.
    scroll: [f64; 2],
    /// Where the world's origin lies in the field, which stays with the particles when the origin moves.
    origin: DVec2,
}

impl ModuleState for NoiseState {
    fn rebase(&mut self, change: &Pose, node: &Pose) {
        self.origin -= (change.transform.translation * node.mirror.truncate() / node.scale.z).as_dvec2();
    }
}

/// The field and its ticks in one step.
pub struct NoiseUniforms {
    /// The phase of each wave at the end of the step.
    phases: [f32; WAVES * MAX_OCTAVES],
    /// How far the field scrolls in a second.
    scrolling: f32,
    /// Seconds between ticks.
    interval: f32,
    /// Each but the first starts with its tick.
    spans: [TickSpan; MAX_TICKS + 2],
    span_count: usize,
}

/// The part of a step that lies between two ticks. Its times are seconds before the end of the step.
#[derive(Clone, Copy, Default)]
struct TickSpan {
    /// The tick that the part follows, which may be in an earlier step.
    tick: f32,
    from: f32,
    to: f32,
}

/// Two readings of the field, which a particle blends between from one tick to the next.
#[derive(Clone, Copy)]
pub struct Readings<S: Simd> {
    pub last: V3<S>,
    pub next: V3<S>,
}

/// The noise that some particles have in a step, at its full strength and as they would have it unmirrored.
pub struct NoiseSample<S: Simd> {
    mean: V3<S>,
    at_end: V3<S>,
    /// Turns the noise into the velocity to add.
    to_velocity: V3<S>,
}

impl MotionModule for CompiledNoise {
    type State = NoiseState;
    type Uniforms = NoiseUniforms;

    fn uniforms(&self, state: &NoiseState, context: &StepContext) -> NoiseUniforms {
        let mut phases = [0.0; _];
        for ((phase, wave), index) in phases.iter_mut().zip(&self.waves).zip(0..) {
            let start = Purpose::Noise.axis(2).of(combine(context.key, index));
            let shift = state.origin.dot(wave.frequency.truncate().as_dvec2());
            let cycles = f64::from(start) + shift + state.scroll[1] * f64::from(wave.scroll_rate);
            *phase = (cycles - floor(cycles)) as f32;
        }
        let interval = TICK.max(context.seconds / MAX_TICKS as f32);
        let [from, to] = context.clock.map(|time| time / f64::from(interval) + TICK_OFFSET);
        let (mut spans, mut span_count) = ([TickSpan::default(); _], 0);
        for (span, number) in spans.iter_mut().zip(floor(from) as i64..=floor(to) as i64) {
            let tick = (to - number as f64) as f32 * interval;
            *span = TickSpan { tick, from: tick.min(context.seconds), to: (tick - interval).max(0.0) };
            span_count += 1;
        }
        let scrolling = (state.scroll[1] - state.scroll[0]) as f32 / context.seconds.max(MIN_DIVISOR);
        NoiseUniforms { phases, scrolling, interval, spans, span_count }
    }

    #[inline(always)]
    fn step<S: Simd>(
        &self,
        stage: MotionStage,
        uniforms: &NoiseUniforms,
        moving: &mut Moving<S>,
        block: &mut BlockMut<S>,
        context: &StepContext,
    ) {
        if stage != MotionStage::Forces {
            return;
        }
        let rows = context.rows;
        let row = self.readings_row;
        let mut readings = Readings { last: block.vector(row), next: block.vector(row + 3) };
        let added_before = if context.needs.adds_velocity_late { Some(moving.added_before(block, rows)) } else { None };
        let field = self.field(moving, &mut readings, added_before, rows.mirror_of(block), uniforms);
        block.set_vector(row, readings.last);
        block.set_vector(row + 3, readings.next);

        let Moving { life, id, seconds, rotation, .. } = *moving;
        moving.added = moving.added + field.mean * field.to_velocity;
        if let Some(amount) = &self.rotation {
            let turned = rotation + field.mean.times(amount.at(life, id) * seconds);
            moving.rotation = if rows.tumble.is_some() { turned } else { V3 { z: turned.z, ..rotation } };
        }
        if let (Some(amount), Some(row)) = (&self.size, rows.size_factor) {
            block.set(row, (1.0 + field.at_end.x * amount.at(life, id)).max(0.0));
        }
    }

    fn update(&self, state: &mut NoiseState, context: &StepContext) {
        let [_, reached] = state.scroll;
        state.scroll = [reached, reached + f64::from(context.over_loop(&self.scroll, 0.5) * context.seconds)];
    }
}

impl CompiledNoise {
    /// The field at a place, this many seconds before the end of the step. Mirrored particles have a mirrored field.
    #[inline(always)]
    fn read<S: Simd>(
        &self,
        moving: &Moving<S>,
        place: V3<S>,
        mirror: V3<S>,
        uniforms: &NoiseUniforms,
        since: F<S>,
    ) -> V3<S> {
        let simd = place.x.simd();
        let place = (place * mirror).times(1.0 / moving.scale.z);
        let mut field = V3::splat(simd, Vec3A::ZERO);
        let to_scroll = since * uniforms.scrolling;
        for (wave, &phase) in self.waves.iter().zip(&uniforms.phases) {
            let cycle =
                (place.dot(V3::splat(simd, wave.frequency)) + (phase - to_scroll * wave.scroll_rate)).off_whole();
            field = field + V3::splat(simd, wave.amplitude).times(rough_sine(cycle));
        }
        let Some(remap) = &self.remap else { return field };
        let time = field.times(0.5) + V3::splat(simd, Vec3A::splat(0.5));
        remap.each_at([time.x.saturate(), time.y.saturate(), time.z.saturate()], moving.id)
    }

    /// Follows the field through the step, and brings the readings up to date.
    ///
    /// `added_before` is all that was added to their velocity in the last step, if later modules add to it.
    #[inline(always)]
    fn field<S: Simd>(
        &self,
        moving: &Moving<S>,
        readings: &mut Readings<S>,
        added_before: Option<V3<S>>,
        mirror: V3<S>,
        uniforms: &NoiseUniforms,
    ) -> NoiseSample<S> {
        let Moving { life, id, seconds, remaining, position, acceleration, .. } = *moving;
        let zero = F::splat(seconds.simd(), 0.0);
        let newborn = moving.age.le(remaining);
        if newborn.any() {
            let first = self.read(moving, position, mirror, uniforms, remaining);
            *readings = Readings { last: first.or(newborn, readings.last), next: first.or(newborn, readings.next) };
        }
        let strength = self.strength.at(life, id).times(self.gain);
        let to_velocity = mirror.times(self.position.at(life, id));
        let per_tick = 1.0 / uniforms.interval;
        let mut velocity = moving.total_velocity();
        let mut now = readings.last.lerp(readings.next, (uniforms.spans[0].tick - uniforms.spans[0].from) * per_tick);
        if let Some(added) = added_before {
            velocity = velocity.or(newborn, moving.velocity + added - now * strength * to_velocity);
        }
        let mut sum = V3::all(zero);
        for (number, span) in uniforms.spans[..uniforms.span_count].iter().enumerate() {
            let from = (remaining - span.from).clamp(0.0, seconds);
            let to = (remaining - span.to).clamp(0.0, seconds);
            if number > 0 {
                // Where they will be at the next tick, if the noise stays as it is.
                let lead = from + uniforms.interval;
                let by_noise = (sum + readings.next.times(uniforms.interval)) * strength * to_velocity;
                let displacement = (velocity + acceleration.times(lead * 0.5)).times(lead) + by_noise;
                let place = position + (displacement * moving.scale).times(moving.multiplier);
                let next = self.read(moving, place, mirror, uniforms, zero + (span.tick - uniforms.interval));
                *readings = Readings { last: readings.next, next: next.or(remaining.ge(span.from), readings.next) };
            }
            let start = span.tick - remaining;
            let change = readings.next - readings.last;
            sum = sum
                + (readings.last + change.times(((start + (from + to) * 0.5) * per_tick).saturate())).times(to - from);
            now = readings.last + change.times((span.tick - span.to) * per_tick);
        }
        let mean = sum.times(1.0 / seconds).or(seconds.gt(MIN_SECONDS), now);
        NoiseSample { mean: mean * strength, at_end: now * strength, to_velocity }
    }
}

/// The sine of -0.5 to 0.5 turns, to about one percent. The zeros are exact, so waves have no seam.
#[inline(always)]
fn rough_sine<S: Simd>(turns: F<S>) -> F<S> {
    /// A line in the square of the angle, fitted to what is left of the sine without those zeros.
    const FIT: [f32; 2] = [24.7, 54.0];
    let square = turns * turns;
    turns * (0.25 - square) * (FIT[0] - FIT[1] * square)
}
