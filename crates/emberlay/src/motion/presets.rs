//! Ready motions for any widget.

use std::sync::OnceLock;

use super::{MotionAsset, PropertyTrack, Timeline};
use crate::{Ease, Play};

/// A ready motion on the fields of a [`WidgetPose`](super::WidgetPose). It has one timeline, called by its [`name`](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Preset {
    /// Grows past its size and settles, as it fades in.
    PopIn,
    /// Swells, and then shrinks away.
    PopOut,
    /// From clear to opaque.
    FadeIn,
    /// From opaque to clear.
    FadeOut,
    /// Shakes from side to side, as to refuse.
    Shake,
    /// Swells once.
    Pulse,
    /// Swells gently, for ever.
    Breathe,
    /// Turns right round in depth.
    Flip,
    /// Turns in depth to show its back, and stays so.
    FlipOver,
    /// Turns from its back to its front.
    FlipBack,
}

impl Preset {
    /// Every preset.
    pub const ALL: [Self; 10] = [
        Self::PopIn,
        Self::PopOut,
        Self::FadeIn,
        Self::FadeOut,
        Self::Shake,
        Self::Pulse,
        Self::Breathe,
        Self::Flip,
        Self::FlipOver,
        Self::FlipBack,
    ];

    /// The name of its timeline, such as `"pop-in"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::PopIn => "pop-in",
            Self::PopOut => "pop-out",
            Self::FadeIn => "fade-in",
            Self::FadeOut => "fade-out",
            Self::Shake => "shake",
            Self::Pulse => "pulse",
            Self::Breathe => "breathe",
            Self::Flip => "flip",
            Self::FlipOver => "flip-over",
            Self::FlipBack => "flip-back",
        }
    }

    /// Its timeline, to change or to put among others.
    pub fn timeline(self) -> Timeline {
        let change = |property, from: f32, to: f32, seconds, ease| {
            PropertyTrack::of(property, [(0.0, from), (seconds, to)]).ease(ease)
        };
        let timeline = Timeline::named(self.name());
        match self {
            Self::PopIn => timeline.tracks([
                change("scale", 0.5, 1.0, 0.32, Ease::Bezier(0.3, 1.7, 0.6, 1.0)),
                change("opacity", 0.0, 1.0, 0.14, Ease::QuadOut),
            ]),
            Self::PopOut => timeline.tracks([
                change("scale", 1.0, 0.5, 0.22, Ease::BackIn),
                change("opacity", 1.0, 0.0, 0.22, Ease::CubicIn),
            ]),
            Self::FadeIn => timeline.tracks([change("opacity", 0.0, 1.0, 0.25, Ease::SineInOut)]),
            Self::FadeOut => timeline.tracks([change("opacity", 1.0, 0.0, 0.25, Ease::SineInOut)]),
            Self::Shake => {
                let keys = [(0.0, 0.0), (0.04, -9.0), (0.12, 8.0), (0.2, -6.0), (0.28, 4.0), (0.35, -2.0), (0.42, 0.0)];
                timeline.tracks([PropertyTrack::of("pos.x", keys).ease(Ease::SineInOut)])
            }
            Self::Pulse => {
                let keys = [(0.0, 1.0, Ease::QuadOut), (0.1, 1.15, Ease::SineInOut), (0.35, 1.0, Ease::Linear)];
                timeline.tracks([PropertyTrack::of("scale", keys)])
            }
            Self::Breathe => timeline.play(Play::PingPong).tracks([change("scale", 1.0, 1.06, 0.7, Ease::SineInOut)]),
            Self::Flip => {
                // It ends on 0, since a widget at 360 degrees would keep its layer.
                let keys = [(0.0, -360.0), (0.7, 0.0)];
                timeline.tracks([PropertyTrack::of("tilt.y", keys).ease(Ease::CubicInOut)])
            }
            Self::FlipOver => timeline.tracks([change("tilt.y", 0.0, 180.0, 0.45, Ease::CubicInOut)]),
            Self::FlipBack => timeline.tracks([change("tilt.y", 180.0, 0.0, 0.45, Ease::CubicInOut)]),
        }
    }

    /// The motion, ready to play. Each call gives a clone of the same asset.
    pub fn asset(self) -> MotionAsset {
        static ASSETS: [OnceLock<MotionAsset>; Preset::ALL.len()] = [const { OnceLock::new() }; _];
        ASSETS[self as usize].get_or_init(|| MotionAsset::new(self.timeline()).expect("a preset is valid")).clone()
    }
}

impl From<Preset> for MotionAsset {
    fn from(preset: Preset) -> Self {
        preset.asset()
    }
}
