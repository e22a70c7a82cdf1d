//! Where a node lies.

use emberlay::look::LookView;
use glam::{DAffine2, DMat2, DVec2, Vec2};

use super::Node;
use crate::{decimal::decimals, desc::NodeDesc};

/// What a description cannot hold of a node's place: lengths in double precision, and what other nodes decide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub pos: DVec2,
    pub scroll: DVec2,
    /// Where the node's centre lies on the line that it rides, and the line's angle there, in radians.
    pub ride: Option<(DVec2, f64)>,
}

impl Pose {
    pub fn of(desc: &NodeDesc) -> Self {
        Self { pos: decimals(desc.pos), scroll: decimals(desc.scroll.unwrap_or_default()), ride: None }
    }
}

impl Node {
    /// The node's look now.
    pub fn look(&self) -> LookView<'_> {
        self.desc.look_view()
    }

    /// The node's [`transform`](Self::transform), without the scale that fits a nested scene to its holder.
    pub(super) fn posed_transform(&self) -> DAffine2 {
        let Pose { pos, ride, .. } = self.pose;
        let NodeDesc { rotation, scale, skew, origin, .. } = *self.desc;
        let (corner, turn) = ride.map_or((self.corner, 0.0), |(center, turn)| (center - self.size / 2.0, turn));
        let angle = f64::from(rotation).to_radians() + turn;
        if angle == 0.0 && scale == Vec2::ONE && skew == Vec2::ZERO {
            return DAffine2::from_translation(corner + pos);
        }
        let lean = skew.as_dvec2().map(|degrees| degrees.to_radians().tan());
        let matrix = DMat2::from_angle(angle) * DMat2::from_cols_array(&[1.0, lean.y, lean.x, 1.0]);
        let matrix = matrix * DMat2::from_diagonal(decimals(scale));
        let origin = decimals(origin) * self.size;
        DAffine2::from_mat2_translation(matrix, corner + pos + origin - matrix * origin)
    }
}
