//! Where the space that is left over goes.

use glam::{DVec2, Vec2};

use crate::{
    decimal::decimals,
    desc::{Align, Sides},
};

/// Padding or a margin.
#[derive(Clone, Copy)]
pub(super) struct Insets {
    pub before: DVec2,
    pub total: DVec2,
}

impl From<Sides> for Insets {
    fn from(sides: Sides) -> Self {
        let before = decimals(Vec2::new(sides.left, sides.top));
        Self { before, total: before + decimals(Vec2::new(sides.right, sides.bottom)) }
    }
}

/// The length of things that follow each other.
pub(super) fn total(lengths: impl IntoIterator<Item = f64>, gap: f64) -> f64 {
    lengths.into_iter().map(|length| length + gap).sum::<f64>() - gap
}

/// How things that follow each other lie in a space.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    /// The space before the first.
    pub lead: f64,
    pub gap: f64,
}

impl Spacing {
    /// As in CSS. `reverse` says that they start at the far end, and they are then counted from the near one.
    pub fn new(align: Align, free: f64, count: usize, gap: f64, reverse: bool) -> Self {
        let (lead, added) = match align {
            Align::SpaceBetween | Align::SpaceAround if free <= 0.0 => (0.0, 0.0),
            Align::SpaceBetween if count > 1 => (0.0, free / (count - 1) as f64),
            Align::SpaceAround => (free / count as f64 / 2.0, free / count as f64),
            Align::Stretch if count > 1 && free > 0.0 => (0.0, 0.0),
            _ if reverse => (free * (1.0 - f64::from(align.share_before())), 0.0),
            _ => (free * f64::from(align.share_before()), 0.0),
        };
        Self { lead, gap: gap + added }
    }

    /// Where each of them starts.
    pub fn starts(self, lengths: impl IntoIterator<Item = f64>) -> impl Iterator<Item = f64> {
        lengths
            .into_iter()
            .scan(self.lead, move |next, length| Some(std::mem::replace(next, *next + length + self.gap)))
    }
}
