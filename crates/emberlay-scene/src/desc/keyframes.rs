//! Node properties that change with time.

use emberlay::{Color, Track};
use emberlay_base::describe::{Describe, forms::PairTrack};
use glam::{Vec2, Vec3};

/// Keyframes for a node. Each track replaces the property of the same name, unless the track's own text says otherwise.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Animation {
    /// Seconds by which all tracks lag.
    #[describe(unit = Seconds)]
    pub delay: f32,
    /// The node's offset.
    #[describe(unit = Pixels)]
    pub pos: Option<Track<Vec2>>,
    /// The node's size, in logical pixels. Each change lays the neighbours and children out again.
    #[describe(unit = Pixels)]
    pub size: Option<Track<Vec2>>,
    /// The node's rotation.
    #[describe(unit = Degrees)]
    pub rotation: Option<Track<f32>>,
    /// The node's scale.
    #[describe(read_as = PairTrack)]
    pub scale: Option<Track<Vec2>>,
    /// The node's tilt.
    #[describe(unit = Degrees)]
    pub tilt: Option<Track<Vec2>>,
    /// How far the children are scrolled.
    #[describe(unit = Pixels)]
    pub scroll: Option<Track<Vec2>>,
    /// The node's opacity.
    #[describe(range = 0..=1)]
    pub opacity: Option<Track<f32>>,
    /// Multiplies the colour of all that the node itself draws.
    pub tint: Option<Track<Color>>,
    /// The `threshold` of the node's mask.
    #[describe(range = 0..=1)]
    pub threshold: Option<Track<Vec2>>,
    /// The amount of each wipe in the node's mask.
    #[describe(range = 0..=1)]
    pub wipe: Option<Track<f32>>,
    /// The dissolve amount of the node's image, mesh, line or effect.
    #[describe(range = 0..=1)]
    pub dissolve: Option<Track<f32>>,
    /// The `rotation` of the node's model.
    #[describe(unit = Degrees)]
    pub pose: Option<Track<Vec3>>,
    /// The visible range of the node's line, from 0 to 1.
    #[describe(range = 0..=1)]
    pub range: Option<Track<Vec2>>,
    /// How far along its line the node rides, from 0 to 1.
    #[describe(range = 0..=1)]
    pub along: Option<Track<f32>>,
}
