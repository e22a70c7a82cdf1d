//! One property of one node, as all of a player's tracks on it drive it.

use std::ops::Range;

use glam::DVec4;

use super::{Property, property::Kind};
use crate::{describe::Describe, effect::NodeKey};

/// What tracks make of a property: its numbers, or in `x` the index of one of its choices. NaN stands for "at rest".
pub(super) type Sample = DVec4;

pub(super) const AT_REST: Sample = DVec4::NAN;

#[derive(Debug)]
pub(super) struct Channel {
    pub node: NodeKey,
    pub property: Property,
    /// The value where no track drives it.
    pub rest: Box<dyn Describe>,
    rest_numbers: DVec4,
    /// The values that keys give to a property that has no numbers.
    pub choices: Vec<Box<dyn Describe>>,
    /// What the host was last told, unless that is out of date.
    pub shown: Option<Sample>,
}

impl Channel {
    pub fn new(node: NodeKey, property: Property, rest: &dyn Describe) -> Self {
        let rest_numbers = property.read_numbers(rest);
        Self { node, property, rest: rest.clone_boxed(), rest_numbers, choices: Vec::new(), shown: Some(AT_REST) }
    }

    pub fn set_rest(&mut self, rest: &dyn Describe) {
        self.rest.assign(rest);
        self.rest_numbers = self.property.read_numbers(rest);
        self.shown = None;
    }

    /// The sample at a share of a cross-fade.
    ///
    /// What cannot be mixed is the new timeline's from the start, or the old one's to the end if the new has no track.
    pub fn mix(&self, from: Sample, to: Sample, share: f64) -> Sample {
        let unmixed = over(to, from);
        if !self.property.is_numeric() || matches!(self.property.kind, Kind::Integer | Kind::Integers(_)) {
            return unmixed;
        }
        let mixed = over(from, self.rest_numbers).lerp(over(to, self.rest_numbers), share);
        DVec4::select(unmixed.is_nan_mask(), AT_REST, over(mixed, unmixed))
    }

    pub fn shows(&self, sample: Sample) -> bool {
        self.shown.is_some_and(|shown| shown.cmpeq(sample).bitmask() | both_at_rest(shown, sample) == 0b1111)
    }
}

fn both_at_rest(a: Sample, b: Sample) -> u32 {
    (a.is_nan_mask() & b.is_nan_mask()).bitmask()
}

/// `above`, with the numbers of `below` where it is at rest.
pub(super) fn over(above: Sample, below: Sample) -> Sample {
    DVec4::select(above.is_nan_mask(), below, above)
}

/// A new value for a property of a node.
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    pub(super) channel: &'a Channel,
    pub(super) sample: Sample,
    /// Which of the player's [`properties`](super::MotionPlayer::properties) it is.
    pub index: usize,
}

impl<'a> Change<'a> {
    /// The node.
    pub fn node(&self) -> NodeKey {
        self.channel.node
    }

    /// The property.
    pub fn property(&self) -> &'a Property {
        &self.channel.property
    }

    /// The property's numbers in double precision. Those that no track drives are NaN.
    pub fn numbers(&self) -> DVec4 {
        if self.property().is_numeric() { self.sample } else { AT_REST }
    }

    /// Sets the property in the node's description.
    pub fn write(&self, description: &mut dyn Describe) {
        let Channel { property, rest, choices, .. } = self.channel;
        let Some(value) = property.get_mut(description) else { return };
        if self.sample.is_nan_mask().all() {
            value.assign(&**rest);
        } else if !property.is_numeric() {
            value.assign(&*choices[self.sample.x as usize]);
        } else {
            value.assign(&**rest);
            property.write_numbers(value, self.sample);
        }
    }
}

/// A property that has changed in no time.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Jump<'a> {
    /// The node.
    pub node: NodeKey,
    /// The property.
    pub property: &'a Property,
    /// The player's times just before the jump and just after it.
    pub times: Range<f64>,
}
