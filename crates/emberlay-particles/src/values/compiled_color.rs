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
    colors: Piecewise<8>,
    alphas: Option<Piecewise<2>>,
    /// Whether there are few keys, and the values need no clamping: all are from 0 to 1, and no slope is so steep that
    /// rounding could take one far beyond.
    is_simple: bool,
}

impl CompiledGradient {
    fn new(gradient: &Gradient) -> Self {
        let mut colors: Vec<_> = gradient.colors.iter().map(|&(time, color)| (time, color.to_array())).collect();
        let alphas: Vec<_> = gradient.alphas.iter().map(|&(time, alpha)| (time, [alpha])).collect();
        if colors.is_empty() {
            colors.push((0.0, [1.0; 4]));
        }
        let in_range = colors.iter().flat_map(|key| key.1).chain(alphas.iter().map(|key| key.1[0])).all(|it| it <= 1.0);
        let colors: Piecewise<8> = Self::lines(&colors, gradient.stepped);
        let alphas: Option<Piecewise<2>> = (!alphas.is_empty()).then(|| Self::lines(&alphas, gradient.stepped));
        Self {
            is_simple: in_range && colors.is_gentle() && alphas.as_ref().is_none_or(Piecewise::is_gentle),
            colors,
            alphas,
        }
    }

    fn lines<const C: usize, const N: usize>(keys: &[(f32, [f32; C])], stepped: bool) -> Piecewise<N> {
        /// Keys that are closer make a jump: the slope between them would lose too many digits.
        const MIN_KEY_GAP: f32 = 1e-4;
        let line = |(start, from): (f32, [f32; C]), slopes: [f32; C]| {
            std::array::from_fn(|index| if index < C { from[index] - slopes[index] * start } else { slopes[index - C] })
        };
        let mut pieces = vec![(f32::NEG_INFINITY, line(keys[0], [0.0; C]))];
        for &[from, to] in keys.array_windows() {
            let slopes = std::array::from_fn(|channel| (to.1[channel] - from.1[channel]) / (to.0 - from.0));
            pieces.push((
                from.0,
                if stepped || to.0 - from.0 < MIN_KEY_GAP { line(to, [0.0; C]) } else { line(from, slopes) },
            ));
        }
        pieces.extend(keys.last().filter(|last| last.0 < 1.0).map(|&last| (last.0, line(last, [0.0; C]))));
        pieces.dedup_by(|later, earlier| later.1 == earlier.1);
        Piecewise::new(&pieces)
    }

    #[inline(always)]
    pub fn at<S: Simd, const SEARCH: bool>(&self, time: F<S>) -> Rgba<S> {
        let [r, g, b, a, red, green, blue, alpha] = self.colors.at::<S, SEARCH>(time);
        let mut color = Rgba([r + red * time, g + green * time, b + blue * time, a + alpha * time]);
        if let Some(alphas) = &self.alphas {
            let [base, slope] = alphas.at::<S, SEARCH>(time);
            color.0[3] = color.0[3] * (base + slope * time);
        }
        color
    }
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
        let through = |colors: &[Color], stepped| {
            let time =
                |index: usize| (index + usize::from(stepped)) as f32 / if stepped { colors.len() } else { 1 } as f32;
            Gradient::new(colors.iter().enumerate().map(|(index, &color)| (time(index), color))).stepped(stepped)
        };
        let (first, second, random_time) = match value {
            ColorValue::Constant(color) => (&through(&[*color], false), None, false),
            ColorValue::Range(first, second) => (&through(&[*first, *second], false), None, true),
            ColorValue::Gradient(gradient) => (gradient, None, false),
            ColorValue::Gradients(first, second) => (first, Some(second), false),
            ColorValue::Random { random } => (random, None, true),
            ColorValue::Pick { pick } => (&through(pick, true), None, true),
        };
        Self {
            first: CompiledGradient::new(first),
            second: second.map(CompiledGradient::new).map(Box::new),
            random_time,
            channel,
        }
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
        let color = self.first.at::<S, true>(if self.random_time { self.channel.lanes(id) } else { time });
        let Some(second) = &self.second else { return color };
        color.lerp(second.at::<S, true>(time), self.channel.lanes(id))
    }
}
