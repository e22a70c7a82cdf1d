//! How a timeline has moved and faded a part of a `Ui`.

use egui::Rect;
use emberlay::motion::WidgetPose;
use glam::Affine2;

use crate::{ToEmberlay, convert::to_egui};

/// The fields of a [`WidgetPose`] that a [`Look`](emberlay::Look) lacks. They act on the look's result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    /// With the contents' centre as the origin.
    about_center: Affine2,
    pub opacity: f32,
    pub hidden: bool,
}

impl Pose {
    pub const NEUTRAL: Self = Self { about_center: Affine2::IDENTITY, opacity: 1.0, hidden: false };
    pub const CLEAR: Self = Self { opacity: 0.0, ..Self::NEUTRAL };

    pub fn of(&WidgetPose { pos, rotation, scale, opacity, hidden, .. }: &WidgetPose) -> Self {
        let about_center = Affine2::from_scale_angle_translation(scale, (rotation % 360.0).to_radians(), pos);
        // Contents without an area have no way back from the pointer or from a pixel.
        if about_center.inverse().is_finite() && opacity > 0.0 && !hidden {
            Self { about_center, opacity: opacity.min(1.0), hidden }
        } else {
            Self { hidden, ..Self::CLEAR }
        }
    }

    pub fn is_seen(self) -> bool {
        self.opacity > 0.0
    }

    /// From where contents with this box are laid out to where they are seen.
    pub fn transform(self, whole: Rect) -> Affine2 {
        let center = whole.center().to_emberlay();
        if self.about_center == Affine2::IDENTITY || !center.is_finite() {
            return Affine2::IDENTITY;
        }
        Affine2::from_translation(center) * self.about_center * Affine2::from_translation(-center)
    }

    /// The upright box around where a part of the contents is seen.
    pub fn seen_at(self, whole: Rect, part: Rect) -> Rect {
        match self.transform(whole) {
            _ if !self.is_seen() || part.is_negative() => Rect::NOTHING,
            transform if transform == Affine2::IDENTITY => part,
            transform => to_egui(part.to_emberlay().transform(transform)),
        }
    }
}
