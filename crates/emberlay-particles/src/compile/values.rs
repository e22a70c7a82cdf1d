//! Values, curves and gradients in the form that lanes read.

use glam::Vec2;

use emberlay_base::CurveSegment;

use crate::{
    Angles, Color, ColorValue, Curve, Gradient, Size, Value, Vector,
    lanes::{Bits, F, Mask, Rgba, Simd, V3, WIDEST, dispatch},
    random::{Channel, Purpose},
};

/// A function of time from 0 to 1, as `N` coefficients for each stretch of it.
#[derive(Clone, Debug)]
pub struct Pieces<const N: usize> {
    first: [f32; N],
    /// Each with the time at which it takes over.
    later: Box<[(f32, [f32; N])]>,
}

impl<const N: usize> Pieces<N> {
    /// Beyond this many, a search for each lane is quicker than a blend for each piece.
    const MOST_BLENDED: usize = 24;

    /// The first piece holds from before time 0, whatever its own time.
    fn new(pieces: &[(f32, [f32; N])]) -> Self {
        let first = pieces.iter().rposition(|piece| piece.0 <= 0.0).unwrap_or(0);
        let later = pieces[first + 1..].iter().filter(|piece| piece.0 <= 1.0);
        Self { first: pieces[first].1, later: later.copied().collect() }
    }

    fn is_short(&self) -> bool {
        self.later.len() <= Self::MOST_BLENDED
    }

    fn is_gentle(&self) -> bool {
        let pieces = self.later.iter().map(|piece| &piece.1).chain([&self.first]);
        self.is_short() && pieces.flatten().all(|coefficient| coefficient.abs() < 1000.0)
    }

    /// Without `SEARCH` it makes no call, for which a kernel would have to save its registers.
    #[inline(always)]
    fn at<S: Simd, const SEARCH: bool>(&self, time: F<S>) -> [F<S>; N] {
        let mut chosen = [time; N];
        if SEARCH && !self.is_short() {
            let found = self.search(time.to_array());
            for (chosen, found) in chosen.iter_mut().zip(&found) {
                *chosen = F::load(time.simd(), found);
            }
            return chosen;
        }
        for (chosen, &first) in chosen.iter_mut().zip(&self.first) {
            *chosen = F::splat(time.simd(), first);
        }
        for (start, piece) in &self.later {
            let begun = time.ge(*start);
            for (chosen, &coefficient) in chosen.iter_mut().zip(piece) {
                *chosen = begun.select(coefficient, *chosen);
            }
        }
        chosen
    }

    #[cold]
    #[inline(never)]
    fn search(&self, times: [f32; WIDEST]) -> [[f32; WIDEST]; N] {
        let pieces = times.map(|time| {
            let begun = self.later.partition_point(|piece| piece.0 <= time);
            begun.checked_sub(1).map_or(&self.first, |last| &self.later[last].1)
        });
        std::array::from_fn(|coefficient| pieces.map(|piece| piece[coefficient]))
    }
}

/// Each piece is the time that it counts from, and a cubic's coefficients from the constant one up.
pub type Cubics = Pieces<5>;

impl Cubics {
    fn of_curve(curve: &Curve) -> Self {
        /// A weighted segment is no polynomial in time, so it becomes this many straight lines.
        const CHORDS: usize = 48;
        /// In a shorter segment the coefficients could overflow, and no step would land.
        const SHORTEST: f32 = 1e-6;
        let level = |start, value| (start, [0.0, value, 0.0, 0.0, 0.0]);
        let mut pieces = vec![level(f32::NEG_INFINITY, curve.at(f32::NEG_INFINITY))];
        let mut reached = pieces[0].1[1];
        for [from, to] in curve.keys.array_windows().filter(|[from, to]| to.time - from.time > SHORTEST) {
            let (segment, span) = (CurveSegment::between(from, to), to.time - from.time);
            let [a, b, c, d] = segment.values;
            if segment.handle_times.is_none() {
                let [first, second, third] = [3.0 * (b - a), 3.0 * ((c - b) - (b - a)), (d - a) - 3.0 * (c - b)];
                pieces.push((from.time, [from.time, a, first / span, second / span.powi(2), third / span.powi(3)]));
            } else {
                let shares = (0..CHORDS).map(|chord| [chord, chord + 1].map(|end| end as f32 / CHORDS as f32));
                pieces.extend(shares.map(|[begin, end]| {
                    let (start, slope) = (from.time + span * begin, (segment.at(end) - segment.at(begin)) / span);
                    (start, [start, segment.at(begin), slope * CHORDS as f32, 0.0, 0.0])
                }));
            }
            reached = d;
        }
        let last = curve.keys.last().filter(|last| last.time < 1.0 || last.value != reached);
        pieces.extend(last.map(|last| level(last.time, last.value)));
        Self::new(&pieces)
    }

    #[inline(always)]
    pub fn value<S: Simd, const SEARCH: bool>(&self, time: F<S>) -> F<S> {
        let [origin, a, b, c, d] = self.at::<S, SEARCH>(time);
        let since = time - origin;
        (a + since * b) + since * since * (c + since * d)
    }

    #[inline(always)]
    fn mean_of_piece<S: Simd>([origin, a, b, c, d]: [F<S>; 5], stretch: Stretch<S>) -> F<S> {
        let (since, width) = (stretch.middle() - origin, stretch.to - stretch.from);
        (a + since * b) + since * since * (c + since * d) + (c + since * d * 3.0) * (width * width * (1.0 / 12.0))
    }

    /// A key within the stretch counts from its own moment, so a jump or a kink does not wait for a step's edge.
    #[inline(always)]
    fn mean<S: Simd>(&self, stretch: Stretch<S>) -> F<S> {
        let (Stretch { from, to }, simd) = (stretch, stretch.from.simd());
        let (mean, mut crosses) =
            (Self::mean_of_piece(self.at::<S, true>(stretch.middle()), stretch), Mask::none(simd));
        if self.is_short() {
            for &(start, _) in &self.later {
                crosses = crosses | (from.lt(start) & to.gt(start));
            }
        }
        if !crosses.any() {
            return mean;
        }
        let (mut sum, mut reached) = (F::splat(simd, 0.0), from);
        for index in 0..=self.later.len() {
            let piece = index.checked_sub(1).map_or(&self.first, |before| &self.later[before].1);
            let end = F::splat(simd, self.later.get(index).map_or(1.0, |next| next.0)).clamp(from, to);
            let mut lanes = [from; 5];
            for (lanes, &coefficient) in lanes.iter_mut().zip(piece) {
                *lanes = F::splat(simd, coefficient);
            }
            sum = sum + Self::mean_of_piece(lanes, Stretch { from: reached, to: end }) * (end - reached);
            reached = end;
        }
        crosses.select(sum / (to - from), mean)
    }
}

/// The times between two, from 0 to 1. A curve gives its mean over them.
#[derive(Clone, Copy)]
pub struct Stretch<S: Simd> {
    pub from: F<S>,
    pub to: F<S>,
}

impl<S: Simd> Stretch<S> {
    #[inline(always)]
    pub fn middle(self) -> F<S> {
        (self.from + self.to) * 0.5
    }
}

/// When a curve is read: at one time, or over a [`Stretch`].
pub trait When<S: Simd>: Copy {
    fn read(self, curve: &Cubics) -> F<S>;
}

impl<S: Simd> When<S> for F<S> {
    #[inline(always)]
    fn read(self, curve: &Cubics) -> Self {
        curve.value::<S, true>(self)
    }
}

impl<S: Simd> When<S> for Stretch<S> {
    #[inline(always)]
    fn read(self, curve: &Cubics) -> F<S> {
        curve.mean(self)
    }
}

/// A [`Value`].
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Number {
    Constant(f32),
    Range { from: f32, span: f32, channel: Channel },
    Curve { first: Cubics, second: Option<Box<Cubics>>, channel: Channel },
}

impl Number {
    pub fn new(value: &Value, channel: Channel) -> Self {
        let curve = |first, second: Option<_>| Self::Curve {
            first: Cubics::of_curve(first),
            second: second.map(Cubics::of_curve).map(Box::new),
            channel,
        };
        match (value, value.limits()) {
            (_, (least, most)) if least == most => Self::Constant(least),
            (Value::Constant(value), _) => Self::Constant(*value),
            (Value::Range(from, to), _) => Self::Range { from: *from, span: to - from, channel },
            (Value::Curve(only), _) => curve(only, None),
            (Value::Curves(first, second), _) => curve(first, Some(second)),
        }
    }

    pub fn unless_zero(value: &Value, channel: Channel) -> Option<Self> {
        (!value.is_zero()).then(|| Self::new(value, channel))
    }

    pub fn changes_with_time(&self) -> bool {
        matches!(self, Self::Curve { .. })
    }

    /// Its curve, if it is one curve with few keys.
    pub fn short_curve(&self) -> Option<&Cubics> {
        match self {
            Self::Curve { first, second: None, .. } => Some(first).filter(|curve| curve.is_short()),
            _ => None,
        }
    }

    /// `time` is from 0 to 1. A curve costs a call, which keeps the long kernels small.
    #[inline(always)]
    pub fn at<S: Simd>(&self, time: impl When<S>, id: Bits<S>) -> F<S> {
        match self {
            Self::Curve { first, second, channel } => between_curves(first, second.as_deref(), *channel, time, id),
            _ => self.fixed(id),
        }
    }

    /// The value of one that does not change with time.
    #[inline(always)]
    pub fn fixed<S: Simd>(&self, id: Bits<S>) -> F<S> {
        let simd = id.reinterpret().simd();
        match self {
            Self::Constant(value) => F::splat(simd, *value),
            Self::Range { from, span, channel } => channel.lanes(id) * *span + *from,
            Self::Curve { .. } => F::splat(simd, 0.0),
        }
    }
}

#[inline(never)]
fn between_curves<S: Simd>(
    first: &Cubics,
    second: Option<&Cubics>,
    mix: Channel,
    time: impl When<S>,
    id: Bits<S>,
) -> F<S> {
    let simd = id.reinterpret().simd();
    dispatch!(@on simd => {
        let value = time.read(first);
        let Some(second) = second else { return value };
        value + (time.read(second) - value) * mix.lanes(id)
    })
}

/// A number for each axis, or one for them all.
#[derive(Clone, Debug)]
pub struct Triple {
    pub x: Number,
    others: Option<Box<[Number; 2]>>,
}

impl Triple {
    fn new([x, y, z]: &[Value; 3], channel: impl Fn(usize) -> Channel) -> Self {
        let others = Box::new([Number::new(y, channel(1)), Number::new(z, channel(2))]);
        Self { x: Number::new(x, channel(0)), others: Some(others) }
    }

    pub fn size(size: &Size, channel: Channel) -> Self {
        match size {
            Size::Uniform(value) => Self { x: Number::new(value, channel), others: None },
            Size::Axes(values) => Self::new(values, |_| channel),
        }
    }

    pub fn vector(vector: &Vector, purpose: Purpose) -> Self {
        Self::new(&vector.0, |axis| purpose.axis(axis))
    }

    pub fn is_uniform(&self) -> bool {
        self.others.is_none()
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, time: impl When<S>, id: Bits<S>) -> V3<S> {
        self.each_at([time; 3], id)
    }

    /// With a time of its own for each axis. One number for them all is read at the first.
    #[inline(always)]
    pub fn each_at<S: Simd>(&self, time: [impl When<S>; 3], id: Bits<S>) -> V3<S> {
        let x = self.x.at(time[0], id);
        match self.others.as_deref() {
            Some([y, z]) => V3::new(x, y.at(time[1], id), z.at(time[2], id)),
            None => V3::all(x),
        }
    }
}

/// [`Angles`], without the parts that are zero.
#[derive(Clone, Debug)]
pub struct Turns {
    pub roll: Option<Number>,
    /// About x, and about y.
    pub tumble: Option<Box<[Number; 2]>>,
}

impl Turns {
    pub fn new(Angles([x, y, z]): &Angles, channel: Channel) -> Self {
        let tumble = (!x.is_zero() || !y.is_zero()).then(|| Box::new([x, y].map(|value| Number::new(value, channel))));
        Self { roll: Number::unless_zero(z, channel), tumble }
    }

    /// `base` plus the angles times `factor`.
    #[inline(always)]
    pub fn add_to<S: Simd>(&self, mut base: V3<S>, factor: F<S>, time: impl When<S>, id: Bits<S>) -> V3<S> {
        if let Some(roll) = &self.roll {
            base.z = base.z + roll.at(time, id) * factor;
        }
        if let Some([x, y]) = self.tumble.as_deref() {
            base.x = base.x + x.at(time, id) * factor;
            base.y = base.y + y.at(time, id) * factor;
        }
        base
    }
}

/// Maps a range of speeds to times from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct SpeedRange {
    slowest: f32,
    per_speed: f32,
}

impl SpeedRange {
    pub fn new(range: Vec2) -> Self {
        Self { slowest: range.x, per_speed: (1.0 / (range.y - range.x)).clamp(-1e9, 1e9) }
    }

    #[inline(always)]
    pub fn time<S: Simd>(self, speed: F<S>) -> F<S> {
        ((speed - self.slowest) * self.per_speed).share()
    }
}

/// A [`Gradient`]. Each piece holds its channels' values at time 0, and then their slopes.
#[derive(Clone, Debug)]
pub struct Ramp {
    colors: Pieces<8>,
    alphas: Option<Pieces<2>>,
    /// Whether it has few keys, and its values need no clamping: all are from 0 to 1, and no slope is so steep that
    /// rounding could take one far beyond.
    tame: bool,
}

impl Ramp {
    fn new(gradient: &Gradient) -> Self {
        let mut colors: Vec<_> = gradient.colors.iter().map(|&(time, color)| (time, color.to_array())).collect();
        let alphas: Vec<_> = gradient.alphas.iter().map(|&(time, alpha)| (time, [alpha])).collect();
        if colors.is_empty() {
            colors.push((0.0, [1.0; 4]));
        }
        let in_range = colors.iter().flat_map(|key| key.1).chain(alphas.iter().map(|key| key.1[0])).all(|it| it <= 1.0);
        let colors: Pieces<8> = Self::lines(&colors, gradient.stepped);
        let alphas: Option<Pieces<2>> = (!alphas.is_empty()).then(|| Self::lines(&alphas, gradient.stepped));
        Self { tame: in_range && colors.is_gentle() && alphas.as_ref().is_none_or(Pieces::is_gentle), colors, alphas }
    }

    fn lines<const C: usize, const N: usize>(keys: &[(f32, [f32; C])], stepped: bool) -> Pieces<N> {
        let line = |(start, from): (f32, [f32; C]), slopes: [f32; C]| {
            std::array::from_fn(|index| if index < C { from[index] - slopes[index] * start } else { slopes[index - C] })
        };
        let mut pieces = vec![(f32::NEG_INFINITY, line(keys[0], [0.0; C]))];
        for &[from, to] in keys.array_windows() {
            let slopes = std::array::from_fn(|channel| (to.1[channel] - from.1[channel]) / (to.0 - from.0));
            pieces
                .push((from.0, if stepped || to.0 - from.0 < 1e-4 { line(to, [0.0; C]) } else { line(from, slopes) }));
        }
        pieces.extend(keys.last().filter(|last| last.0 < 1.0).map(|&last| (last.0, line(last, [0.0; C]))));
        pieces.dedup_by(|later, earlier| later.1 == earlier.1);
        Pieces::new(&pieces)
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

/// A [`ColorValue`].
#[derive(Clone, Debug)]
pub struct Tint {
    first: Ramp,
    second: Option<Box<Ramp>>,
    /// Whether the particle's random number stands in for time.
    random_time: bool,
    channel: Channel,
}

impl Tint {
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
        Self { first: Ramp::new(first), second: second.map(Ramp::new).map(Box::new), random_time, channel }
    }

    pub fn unless_white(value: &ColorValue, channel: Channel) -> Option<Self> {
        (*value != ColorValue::WHITE).then(|| Self::new(value, channel))
    }

    /// Its gradient, if it is one gradient over time that needs neither a search nor clamping.
    pub fn tame_ramp(&self) -> Option<&Ramp> {
        Some(&self.first).filter(|ramp| ramp.tame && self.second.is_none() && !self.random_time)
    }

    /// Channels are 1 for white.
    #[inline(always)]
    pub fn at<S: Simd>(&self, time: F<S>, id: Bits<S>) -> Rgba<S> {
        let color = self.first.at::<S, true>(if self.random_time { self.channel.lanes(id) } else { time });
        let Some(second) = &self.second else { return color };
        color.lerp(second.at::<S, true>(time), self.channel.lanes(id))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::Key;

    const CHANNEL: Channel = Purpose::Size.channel();

    fn samples() -> impl Iterator<Item = (f32, u32)> {
        (0..=200).map(|index| (index as f32 / 200.0, crate::random::hash(index)))
    }

    #[test]
    fn compiled_curves_equal_their_descriptions() {
        let mut weighted = Curve::new([(0.0, 0.0, 0.0), (1.0, 1.0, 0.0)]);
        weighted.keys[0].out_weight = Some(0.7);
        let values = [
            Value::Range(3.0, -2.0),
            [(0.2, 1.0, 0.0), (0.5, 3.0, -2.0), (0.8, 0.0, 1.0)].into(),
            [(-1.0, 0.0), (0.5, 3.0), (0.5, 1.0), (2.0, 0.0)].into(),
            [Key::new(0.0, 3.0).slopes(0.0, f32::INFINITY), Key::new(1.0, 7.0)].into(),
            Curve::new((0..100).map(|key| (key as f32 / 99.0, (key % 3) as f32))).into(),
            (Curve::line(0.0, 1.0), weighted).into(),
        ];
        for value in values {
            let number = Number::new(&value, CHANNEL);
            for (time, id) in samples() {
                let got = dispatch!(Level::new(), simd => {
                    number.at(F::splat(simd, time), F::splat(simd, f32::from_bits(id)).to_bits()).least()
                });
                assert!((got - value.at(time, CHANNEL.of(id))).abs() < 2e-3, "{value:?} at {time}: {got}");
            }
        }
    }

    #[test]
    fn compiled_colours_equal_their_descriptions() {
        let (red, blue) = (Color::hex(0xff0000), Color::hex(0x0000ff).with_alpha(0.5));
        let gradient = Gradient::new([(0.2, red), (0.5, blue), (0.9, Color::WHITE)]).alphas([(0.0, 0.0), (0.7, 1.0)]);
        let values = [
            ColorValue::from(blue),
            (red..blue).into(),
            gradient.clone().into(),
            gradient.clone().stepped(true).into(),
            ColorValue::Gradients(gradient.clone(), Gradient::fade([(0.0, 1.0), (1.0, 0.0)])),
            ColorValue::Random { random: gradient },
            ColorValue::pick([red, blue, Color::BLACK]),
        ];
        for value in values {
            let tint = Tint::new(&value, CHANNEL);
            for (time, id) in samples() {
                let got = dispatch!(Level::new(), simd => {
                    tint.at(F::splat(simd, time), F::splat(simd, f32::from_bits(id)).to_bits()).0.map(F::least)
                });
                let wanted = value.at(time, CHANNEL.of(id)).to_array();
                assert!(glam::Vec4::from(got).abs_diff_eq(wanted.into(), 1e-4), "{value:?} at {time}: {got:?}");
            }
        }
    }
}
