//! Wipes: the part of a box that a hand or an edge has swept, as for a cooldown.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    describe::Describe,
    list::Wedge,
    look::{MAX_LENGTH, limited},
};

/// A share of a box, for [`MaskShape::wipe`](crate::MaskShape::wipe). It is a few numbers, so changing it costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Describe)]
pub struct Wipe {
    /// What sweeps over the box.
    pub kind: WipeKind,
    /// The share that shows.
    #[describe(default = 0.5, range = 0..=1)]
    pub amount: f32,
    /// Turns the wipe clockwise. At 0 a radial one starts at the top, and a linear one at the left.
    #[describe(unit = Degrees)]
    pub angle: f32,
    /// Whether the wipe runs the other way: anticlockwise, or from the opposite side.
    pub reverse: bool,
    /// The width over which the moving edge fades.
    #[describe(range = 0..=MAX_LENGTH, unit = Pixels)]
    pub softness: f32,
    /// What a radial wipe turns about, in shares of the box.
    #[describe(default = Vec2::splat(0.5))]
    pub center: Vec2,
}

/// What sweeps over the box of a [`Wipe`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
pub enum WipeKind {
    /// A clock's hand.
    #[default]
    Radial,
    /// A straight edge.
    Linear,
}

/// What a wipe leaves of its box.
pub(crate) enum Wiped {
    Nothing,
    Part(Wedge),
    Whole,
}

impl Wipe {
    /// Shows this share of a turn, clockwise from the top.
    pub fn radial(amount: f32) -> Self {
        Self::new().amount(amount)
    }

    /// Shows this share of the box, from the left.
    pub fn linear(amount: f32) -> Self {
        Self::new().kind(WipeKind::Linear).amount(amount)
    }

    /// The shape in a box of this size, whose middle is the origin.
    pub(crate) fn in_box(&self, size: Vec2) -> Wiped {
        let Self { kind, amount, angle, reverse, softness, center } = *self;
        let amount = limited(amount, 0.0, 1.0);
        if amount == 0.0 || !angle.is_finite() || !center.is_finite() {
            return Wiped::Nothing;
        } else if amount == 1.0 {
            return Wiped::Whole;
        }
        let softness = limited(softness, 0.0, MAX_LENGTH);
        let angle = angle.to_radians();
        let through = |normal: Vec2, point: Vec2| -> Vec3 { normal.extend(-normal.dot(point)) };
        Wiped::Part(match kind {
            WipeKind::Linear => {
                let way = Vec2::from_angle(if reverse { angle + PI } else { angle });
                let length = way.abs().dot(size) + softness;
                Wedge { sides: [through(-way, way * (amount - 0.5) * length); 2], is_reflex: false, softness }
            }
            WipeKind::Radial => {
                let sweep = amount * TAU;
                let start = if reverse { angle - sweep } else { angle };
                // At an angle of 0 the hand points up, and the normal ahead of it to the right.
                let normals = [Vec2::from_angle(start), -Vec2::from_angle(start + sweep)];
                let sides = normals.map(|normal| through(normal, (center - 0.5) * size));
                Wedge { sides, is_reflex: sweep > PI, softness }
            }
        })
    }
}
