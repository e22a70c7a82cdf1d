use emberlay_base::Span;
use glam::{Quat, Vec4};

/// A clip that moves a model's nodes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AnimationClip {
    /// What the artist called the clip.
    pub name: String,
    /// What the clip moves.
    pub channels: Vec<Channel>,
}

impl AnimationClip {
    /// The time of the clip's last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }
}

/// The keys of one property of one node.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Channel {
    /// The node's index.
    pub node: usize,
    /// What the keys set.
    pub property: Property,
    /// What lies between keys.
    pub interpolation: Interpolation,
    /// Seconds, in order; at least one.
    pub times: Vec<f32>,
    /// A quaternion, or a vector with an unused fourth number, for each time. `Cubic` has three for each.
    pub values: Vec<Vec4>,
}

/// What a [`Channel`] sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Property {
    /// [`Node::translation`](super::Node::translation)
    #[default]
    Translation,
    /// [`Node::rotation`](super::Node::rotation)
    Rotation,
    /// [`Node::scale`](super::Node::scale)
    Scale,
    /// The weight of the [`MorphTarget`](super::MorphTarget) of this index in each of the node's parts: a key's `x`.
    MorphWeight(usize),
}

/// What lies between two keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// The earlier one.
    Step,
    /// A straight line, or the shorter arc for rotations.
    #[default]
    Linear,
    /// A Hermite curve. Each key is its slope in, its value and its slope out, with slopes per second.
    Cubic,
}

impl Channel {
    pub(super) fn is_well_formed(&self) -> bool {
        let per_key = if self.interpolation == Interpolation::Cubic { 3 } else { 1 };
        !self.times.is_empty()
            && self.times.iter().all(|time| time.is_finite())
            && self.times.is_sorted()
            && self.values.len() == self.times.len() * per_key
    }

    pub(super) fn value_at(&self, time: f32) -> Vec4 {
        let [from, to] = Span::indices_around(&self.times, time).unwrap_or_default();
        let t = Span { from: &self.times[from], to: &self.times[to] }.progress(time);
        match self.interpolation {
            Interpolation::Step => self.values[from],
            Interpolation::Linear if self.property == Property::Rotation => {
                rotation(self.values[from]).slerp(rotation(self.values[to]), t).into()
            }
            Interpolation::Linear => self.values[from].lerp(self.values[to], t),
            Interpolation::Cubic => {
                let span = self.times[to] - self.times[from];
                let start = self.values[3 * from + 1];
                let end = self.values[3 * to + 1];
                let leaving = self.values[3 * from + 2] * span;
                let arriving = self.values[3 * to] * span;
                start.lerp(end, t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t)
            }
        }
    }

    /// A bound on how far from `origin` a value gets at any time, by the measure `length`.
    pub(super) fn farthest_from(&self, origin: Vec4, length: impl Fn(Vec4) -> f32) -> f32 {
        /// The greatest weight that the two slopes have together in a cubic: t (1 - t) at its peak.
        const MAX_SLOPE_WEIGHT: f32 = 0.25;
        if self.interpolation != Interpolation::Cubic {
            return self.values.iter().map(|&value| length(value - origin)).fold(0.0, f32::max);
        }
        let longest_span = self.times.array_windows().map(|[from, to]| to - from).fold(0.0, f32::max);
        let keys = self.values.as_chunks().0;
        let farthest_key = keys.iter().map(|&[_, value, _]| length(value - origin)).fold(0.0, f32::max);
        let slopes = keys.iter().flat_map(|&[arriving, _, leaving]| [arriving, leaving]);
        farthest_key + MAX_SLOPE_WEIGHT * longest_span * slopes.map(length).fold(0.0, f32::max)
    }
}

pub(super) fn rotation(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn channel(interpolation: Interpolation, values: &[f32]) -> Channel {
        let values = values.iter().map(|&value| Vec4::splat(value)).collect();
        Channel { interpolation, times: vec![1.0, 3.0], values, ..Default::default() }
    }

    #[test]
    fn keys_hold_beyond_the_ends_and_mix_between() {
        let at = |channel: &Channel| [0.0, 1.5, 9.0].map(|time| channel.value_at(time).x);
        assert_eq!(at(&channel(Interpolation::Step, &[2.0, 6.0])), [2.0, 2.0, 6.0]);
        assert_eq!(at(&channel(Interpolation::Linear, &[2.0, 6.0])), [2.0, 3.0, 6.0]);
        // The keys and slopes of t³.
        assert_eq!(at(&channel(Interpolation::Cubic, &[3.0, 1.0, 3.0, 27.0, 27.0, 27.0])), [1.0, 3.375, 27.0]);
    }
}
