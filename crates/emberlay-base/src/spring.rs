//! A value that follows a target which code may change at any time.

use std::f64::consts::TAU;

use crate::Animatable;

/// A spring rests once this share of its swing is left, which is a tenth of a pixel on a way of 1,000.
const REST: f64 = 1e-4;
/// With a bounce of 1, a spring would never rest.
const MAX_BOUNCE: f32 = 0.95;

/// A value on a damped spring. A new target keeps its speed, so there is no kink in mid-flight.
///
/// It is worked out in closed form, and so is the same at any frame rate.
///
/// ```
/// use emberlay_base::Spring;
///
/// let mut scale = Spring::new(1.0).duration(0.3).bounce(0.4);
/// scale.set_target(1.2); // In each frame: 1.2 while hovered, and otherwise 1.
/// assert!(scale.advance(0.2) > 1.2);
/// assert_eq!(scale.advance(2.0), 1.2);
/// assert!(scale.is_at_rest());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring<T: Animatable = f32> {
    /// The value and its velocity when the target was last set.
    start: T,
    start_velocity: T::Slope,
    target: T,
    /// Seconds since then.
    elapsed: f64,
    duration: f32,
    bounce: f32,
}

/// The motion of one channel.
#[derive(Clone, Copy)]
struct Swing {
    /// From the target.
    offset: f64,
    /// For each radian of the undamped swing, which gives it the offset's unit.
    velocity: f64,
}

impl Swing {
    fn after(self, radians: f64, damping: f64) -> Self {
        let Self { offset, velocity } = self;
        let frequency = (1.0 - damping * damping).sqrt();
        let (sin, cos) = (frequency * radians).sin_cos();
        let sin = if frequency > 0.0 { sin / frequency } else { radians };
        let decay = (-damping * radians).exp();
        Self {
            offset: decay * (offset * cos + (velocity + damping * offset) * sin),
            velocity: decay * (velocity * cos - (offset + damping * velocity) * sin),
        }
    }

    /// Damping only ever lowers this, so a spring that rests stays at rest.
    fn energy(self) -> f64 {
        self.offset * self.offset + self.velocity * self.velocity
    }
}

impl<T: Animatable> Default for Spring<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: Animatable> Spring<T> {
    /// A spring that rests at a value, with a duration of 0.4 seconds and no bounce.
    pub fn new(value: T) -> Self {
        let start_velocity = T::Slope::default();
        Self { start: value, start_velocity, target: value, elapsed: 0.0, duration: 0.4, bounce: 0.0 }
    }

    /// Sets the seconds of one undamped swing, which is about how long a move seems to take. With 0, it jumps.
    #[must_use]
    pub fn duration(self, seconds: f32) -> Self {
        Self { duration: 0.0_f32.max(seconds).min(f32::MAX), ..self.restarted() }
    }

    /// Sets how much it swings, from 0, where it does not pass its target, to 0.95. The damping ratio is 1 minus this.
    #[must_use]
    pub fn bounce(self, bounce: f32) -> Self {
        Self { bounce: 0.0_f32.max(bounce).min(MAX_BOUNCE), ..self.restarted() }
    }

    /// Where it will rest.
    pub fn target(&self) -> T {
        self.target
    }

    /// Heads for a target, from the present value and velocity. One that is not finite is ignored.
    pub fn set_target(&mut self, target: T) {
        if target != self.target && is_finite(target) {
            *self = Self { target, ..self.restarted() };
        }
    }

    /// Adds to the velocity, as a tap or a flick does. A push that is not finite is ignored.
    pub fn push(&mut self, velocity: T::Slope) {
        let now = self.restarted();
        let start_velocity =
            T::Slope::from_channels(|index| now.start_velocity.channel(index) + velocity.channel(index));
        if is_finite(start_velocity) {
            *self = Self { start_velocity, ..now };
        }
    }

    /// Rests at a value at once.
    pub fn jump_to(&mut self, value: T) {
        *self = Self { duration: self.duration, bounce: self.bounce, ..Self::new(value) };
    }

    /// Lets time pass, and gives the value.
    pub fn advance(&mut self, seconds: f32) -> T {
        self.elapsed += f64::from(0.0_f32.max(seconds).min(f32::MAX));
        self.value()
    }

    /// The value now.
    pub fn value(&self) -> T {
        if self.is_at_rest() {
            return self.target;
        }
        T::from_channels(|index| (f64::from(self.target.channel(index)) + self.swing(index).offset) as f32)
    }

    /// The change in each second.
    pub fn velocity(&self) -> T::Slope {
        if self.is_at_rest() {
            return T::Slope::default();
        }
        T::Slope::from_channels(|index| (self.swing(index).velocity * self.radians_per_second()) as f32)
    }

    /// Whether the value is the target and stays so. A host then needs no repaint.
    pub fn is_at_rest(&self) -> bool {
        let energy = |swing: fn(&Self, usize) -> Swing| (0..T::CHANNELS).map(|index| swing(self, index).energy()).sum();
        let [now, first]: [f64; 2] = [energy(Self::swing), energy(Self::first_swing)];
        self.duration == 0.0 || !first.is_finite() || now <= REST * REST * first
    }

    fn restarted(self) -> Self {
        Self { start: self.value(), start_velocity: self.velocity(), elapsed: 0.0, ..self }
    }

    fn radians_per_second(&self) -> f64 {
        TAU / f64::from(self.duration)
    }

    fn first_swing(&self, index: usize) -> Swing {
        Swing {
            offset: f64::from(self.start.channel(index)) - f64::from(self.target.channel(index)),
            velocity: f64::from(self.start_velocity.channel(index)) / self.radians_per_second(),
        }
    }

    fn swing(&self, index: usize) -> Swing {
        self.first_swing(index).after(self.elapsed * self.radians_per_second(), 1.0 - f64::from(self.bounce))
    }
}

fn is_finite<T: Animatable>(value: T) -> bool {
    (0..T::CHANNELS).all(|index| value.channel(index).is_finite())
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{PI, TAU};

    use glam::{Vec2, vec2};

    use super::*;

    fn heading_for_1(bounce: f32) -> Spring {
        let mut spring = Spring::new(0.0).duration(0.5).bounce(bounce);
        spring.set_target(1.0);
        spring
    }

    #[test]
    fn a_spring_follows_the_closed_forms_of_a_damped_oscillator() {
        let frequency = TAU / 0.5;
        for time in [0.01, 0.1, 0.3, 0.6] {
            let critical = 1.0 - (1.0 + frequency * time) * (-frequency * time).exp();
            assert!((heading_for_1(0.0).advance(time) - critical).abs() < 1e-6);
        }
        // A damping ratio of 0.6 slows the swing to 0.8 of its frequency.
        let mut bouncy = heading_for_1(0.4);
        let peak = bouncy.advance(PI / (0.8 * frequency));
        assert!((peak - 1.0 - (-PI * 0.6 / 0.8).exp()).abs() < 1e-6 && bouncy.velocity().abs() < 1e-5);
    }

    #[test]
    fn a_spring_with_new_targets_moves_as_newtons_law_says_at_any_frame_rate() {
        let target_in = |tenth: u32| vec2((tenth % 3) as f32 * 50.0, (tenth / 4) as f32 * -20.0);
        let (mut position, mut velocity) = (Vec2::ZERO.as_dvec2(), vec2(0.0, 300.0).as_dvec2());
        let frequency = f64::from(TAU) / 0.5;
        for step in 0..1_000_000 {
            let pull = (target_in(step / 100_000).as_dvec2() - position) * frequency * frequency;
            velocity += (pull - 2.0 * 0.7 * frequency * velocity) * 1e-6;
            position += velocity * 1e-6;
        }
        for rate in [10, 30, 240] {
            let mut spring = Spring::new(Vec2::ZERO).duration(0.5).bounce(0.3);
            spring.push(vec2(0.0, 300.0));
            for frame in 0..rate {
                spring.set_target(target_in(frame * 10 / rate));
                spring.advance(1.0 / rate as f32);
            }
            assert!(spring.value().abs_diff_eq(position.as_vec2(), 0.01), "at {rate} frames a second");
        }
    }

    #[test]
    fn a_spring_comes_to_rest_exactly_and_stays() {
        for bounce in [0.0, 0.5, 7.0] {
            let mut spring = heading_for_1(bounce);
            let rests: Vec<_> = (0..1200).map(|_| (spring.advance(1.0 / 60.0), spring.is_at_rest())).collect();
            let first = rests.iter().position(|&(_, rests)| rests).unwrap();
            assert!((rests[first - 1].0 - 1.0).abs() < 2e-4);
            assert!(rests[first..].iter().all(|&frame| frame == (1.0, true)));
        }
    }

    #[test]
    fn bad_numbers_leave_a_spring_sound() {
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            let mut spring = heading_for_1(bad);
            spring.set_target(bad);
            spring.push(bad);
            assert!(spring.advance(bad).is_finite() && spring.duration(bad).advance(0.1).is_finite());
            assert_eq!(spring.advance(60.0), 1.0);
        }
        assert_eq!(heading_for_1(0.0).duration(0.0).value(), 1.0);
    }
}
