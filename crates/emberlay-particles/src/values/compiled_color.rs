//! [`ColorValue`]s in the form that kernels read.

use emberlay_base::{Color, Gradient};

use super::{color_value::ColorValue, piecewise::Piecewise};
use crate::{
    lanes::{Bits, F, Rgba, Simd},
    random::Channel,
};

/// The compiled form of [`Gradient`]. Each piece holds its channels' values at time 0, and then their slopes.
#[derive(Clone, Debug)]
pub struct CompiledGradient {
    /// Red, green and blue. `None` if they are white throughout, as in a fade.
    colors: Option<Piecewise<6>>,
    /// The alpha of the colour keys, and the alpha keys. They multiply, and each is `None` if it is 1 throughout.
    alphas: [Option<Piecewise<2>>; 2],
    /// Whether there are few keys, and the values need no clamping: all are from 0 to 1, and no slope is so steep that
    /// rounding could take one far beyond.
    is_simple: bool,
}

impl CompiledGradient {
    fn new(gradient: &Gradient) -> Self {
        Self::through(&gradient.colors, &gradient.alphas, gradient.stepped)
    }

    fn through(colors: &[(f32, Color)], alphas: &[(f32, f32)], stepped: bool) -> Self {
        let mut channels = colors.iter().flat_map(|key| key.1.to_array()).chain(alphas.iter().map(|key| key.1));
        let in_range = channels.all(|channel| channel <= 1.0);
        let alphas = [Self::lines(colors, |color| [color.a], stepped), Self::lines(alphas, |alpha| [alpha], stepped)];
        let colors = Self::lines(colors, |Color { r, g, b, .. }| [r, g, b], stepped);
        let is_gentle = colors.iter().all(Piecewise::is_gentle) && alphas.iter().flatten().all(Piecewise::is_gentle);
        Self { is_simple: in_range && is_gentle, colors, alphas }
    }

    /// `None` if the `channels` of every key are 1.
    fn lines<T: Copy, const C: usize, const N: usize>(
        keys: &[(f32, T)],
        channels: impl Fn(T) -> [f32; C],
        stepped: bool,
    ) -> Option<Piecewise<N>> {
        /// Keys that are closer make a jump: the slope between them would lose too many digits.
        const MIN_KEY_GAP: f32 = 1e-4;
        if keys.iter().all(|key| channels(key.1) == [1.0; C]) {
            return None;
        }
        let read = |(time, value): (f32, T)| (time, channels(value));
        let line = |(start, from): (f32, [f32; C]), slopes: [f32; C]| -> [f32; N] {
            std::array::from_fn(|index| if index < C { from[index] - slopes[index] * start } else { slopes[index - C] })
        };
        let before = (f32::NEG_INFINITY, line(read(keys[0]), [0.0; C]));
        let between = keys.array_windows().map(|pair: &[_; 2]| {
            let [from, to] = pair.map(read);
            let slopes = std::array::from_fn(|channel| (to.1[channel] - from.1[channel]) / (to.0 - from.0));
            (from.0, if stepped || to.0 - from.0 < MIN_KEY_GAP { line(to, [0.0; C]) } else { line(from, slopes) })
        });
        let after = keys.last().filter(|last| last.0 < 1.0).map(|&last| (last.0, line(read(last), [0.0; C])));
        let mut previous = None;
        let pieces = [before].into_iter().chain(between).chain(after);
        Some(Piecewise::new(pieces.filter(|piece| previous.replace(piece.1) != Some(piece.1))))
    }

    #[inline(always)]
    fn at<S: Simd>(&self, time: F<S>) -> Rgba<S> {
        let [r, g, b] = match &self.colors {
            Some(colors) => rgb_at::<S, true>(colors, time),
            None => [F::splat(time.simd(), 1.0); 3],
        };
        Rgba([r, g, b, self.alpha_at::<S, true>(time)])
    }

    #[inline(always)]
    fn alpha_at<S: Simd, const SEARCH: bool>(&self, time: F<S>) -> F<S> {
        match &self.alphas {
            [None, None] => F::splat(time.simd(), 1.0),
            [Some(only), None] | [None, Some(only)] => line_at::<S, SEARCH>(only, time),
            [Some(first), Some(second)] => line_at::<S, SEARCH>(first, time) * line_at::<S, SEARCH>(second, time),
        }
    }

    /// Multiplies colours of four bytes by a [simple](CompiledColor::simple_gradient) gradient.
    #[inline(always)]
    pub fn tint<S: Simd>(&self, color: Bits<S>, time: F<S>) -> Bits<S> {
        let alpha = self.alpha_at::<S, false>(time);
        let Some(colors) = &self.colors else { return Rgba::fade(color, alpha) };
        let [r, g, b] = rgb_at::<S, false>(colors, time);
        Rgba::unpack(color).times(Rgba([r, g, b, alpha])).pack_unclamped()
    }
}

#[inline(always)]
fn line_at<S: Simd, const SEARCH: bool>(line: &Piecewise<2>, time: F<S>) -> F<S> {
    let [base, slope] = line.at::<S, SEARCH>(time);
    base + slope * time
}

#[inline(always)]
fn rgb_at<S: Simd, const SEARCH: bool>(colors: &Piecewise<6>, time: F<S>) -> [F<S>; 3] {
    let [r, g, b, red, green, blue] = colors.at::<S, SEARCH>(time);
    [r + red * time, g + green * time, b + blue * time]
}

/// The compiled form of [`ColorValue`].
#[derive(Clone, Debug)]
pub struct CompiledColor {
    first: CompiledGradient,
    second: Option<Box<CompiledGradient>>,
    /// Whether the particle's random number stands in for time.
    random_time: bool,
    channel: Channel,
}

impl CompiledColor {
    pub fn new(value: &ColorValue, channel: Channel) -> Self {
        let (first, second, random_time) = match value {
            ColorValue::Constant(color) => (CompiledGradient::through(&[(0.0, *color)], &[], false), None, false),
            ColorValue::Range(first, second) => {
                (CompiledGradient::through(&[(0.0, *first), (1.0, *second)], &[], false), None, true)
            }
            ColorValue::Gradient(gradient) => (CompiledGradient::new(gradient), None, false),
            ColorValue::Gradients(first, second) => (CompiledGradient::new(first), Some(second), false),
            ColorValue::Random { random } => (CompiledGradient::new(random), None, true),
            ColorValue::Pick { pick } => {
                let keys = pick.iter().zip(1..).map(|(&color, number)| (number as f32 / pick.len() as f32, color));
                (CompiledGradient::new(&Gradient::new(keys).stepped(true)), None, true)
            }
        };
        Self { first, second: second.map(CompiledGradient::new).map(Box::new), random_time, channel }
    }

    pub fn unless_white(value: &ColorValue, channel: Channel) -> Option<Self> {
        (*value != ColorValue::WHITE).then(|| Self::new(value, channel))
    }

    /// The gradient, if this is one gradient over time that needs neither a search nor clamping.
    pub fn simple_gradient(&self) -> Option<&CompiledGradient> {
        Some(&self.first).filter(|gradient| gradient.is_simple && self.second.is_none() && !self.random_time)
    }

    /// Channels are 1 for white.
    #[inline(always)]
    pub fn at<S: Simd>(&self, time: F<S>, id: Bits<S>) -> Rgba<S> {
        let color = self.first.at(if self.random_time { self.channel.lanes(id) } else { time });
        let Some(second) = &self.second else { return color };
        color.lerp(second.at(time), self.channel.lanes(id))
    }
}
