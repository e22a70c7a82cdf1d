//! A short way to write a timeline.

use emberlay::{
    Color, Track,
    motion::{Motion, PropertyTrack, Timeline},
};
use emberlay_base::{
    Animatable,
    describe::{Describe, forms::PairTrack},
};
use glam::{Vec2, Vec3};

use super::{NodeDesc, ShapeOutline};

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

impl Animation {
    /// The timeline that the keyframes stand for on a node. A track for a part that the node lacks is left out.
    pub fn to_timeline(&self, node: &NodeDesc) -> Timeline {
        fn on<T: Animatable>(property: &str, track: &Option<Track<T>>) -> Option<PropertyTrack> {
            let track = track.as_ref()?;
            Some(PropertyTrack::of(property, track.keys.iter().copied()).ease(track.ease).play(track.play))
        }
        let Self {
            delay,
            pos,
            size,
            rotation,
            scale,
            tilt,
            scroll,
            opacity,
            tint,
            threshold,
            wipe,
            dissolve,
            pose,
            range,
            along,
        } = self;
        let tracks = [
            on("pos", pos),
            on("size", size),
            on("rotation", rotation),
            on("scale", scale),
            on("tilt", tilt),
            on("scroll", scroll),
            on("opacity", opacity),
            on("tint", tint),
            on("dissolve", dissolve),
            on("mask.threshold", threshold).filter(|_| node.mask.is_some()),
            on("model.rotation", pose).filter(|_| node.model.is_some()),
            on("line.visible", range).filter(|_| node.line.is_some()),
            on("ride.along", along).filter(|_| node.ride.is_some()),
        ];
        let shapes = node.mask.iter().flat_map(|mask| mask.shapes.iter().enumerate());
        let wipes = shapes.filter(|(_, shape)| matches!(shape.shape, ShapeOutline::Wipe(_)));
        let wipes = wipes.map(|(index, _)| on(&format!("mask.shapes[{index}].shape.amount"), wipe));
        Timeline::new().tracks(tracks.into_iter().chain(wipes).flatten().map(|track| track.delay(*delay)))
    }
}

impl NodeDesc {
    /// The node's `motion`, with its `animate` as a last timeline on a layer of its own beneath the others.
    pub(crate) fn whole_motion(&self) -> Option<Motion> {
        let mut motion = self.motion.as_deref().cloned();
        if let Some(keyframes) = &self.animate {
            let timelines = &mut motion.get_or_insert_default().timelines;
            timelines.iter_mut().for_each(|timeline| timeline.layer = timeline.layer.saturating_add(1));
            timelines.push(keyframes.to_timeline(self));
        }
        motion
    }
}
