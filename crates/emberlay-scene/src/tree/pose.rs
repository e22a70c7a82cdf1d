//! The properties that keyframes can change.

use emberlay::{Color, look::LookView};
use glam::{DAffine2, DMat2, DVec2, Vec2, Vec3};

use super::{Node, NodeId, Tree};
use crate::{
    decimal::decimals,
    desc::{Animation, NodeDesc, NodeSize, Track},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub pos: DVec2,
    pub size: Option<Vec2>,
    pub rotation: f32,
    pub scale: Vec2,
    pub tilt: Vec2,
    pub scroll: DVec2,
    pub opacity: f32,
    pub tint: Color,
    pub threshold: Vec2,
    pub wipe: Option<f32>,
    pub dissolve: Option<f32>,
    pub model_rotation: Vec3,
    pub range: Option<Vec2>,
    pub along: f32,
    /// Where the node's centre lies on the line that it rides, and the line's angle there, in radians.
    pub ride: Option<(DVec2, f64)>,
}

impl Pose {
    pub fn at_rest(desc: &NodeDesc) -> Self {
        Self {
            pos: decimals(desc.pos),
            size: None,
            rotation: desc.rotation,
            scale: desc.scale,
            tilt: desc.tilt,
            scroll: decimals(desc.scroll.unwrap_or_default()),
            opacity: desc.opacity,
            tint: Color::WHITE,
            threshold: desc.mask.as_ref().map_or(Vec2::Y, |mask| mask.threshold),
            wipe: None,
            dissolve: None,
            model_rotation: desc.model.as_ref().map_or(Vec3::ZERO, |model| model.rotation),
            range: None,
            along: desc.ride.as_ref().map_or(0.0, |ride| ride.along),
            ride: None,
        }
    }

    fn animated(self, tracks: &Animation, time: f64) -> Self {
        let time = time - f64::from(tracks.delay);
        let number = |track: &Option<Track<f32>>| track.as_ref().map(|track| track.at(time));
        let pair = |track: &Option<Track<Vec2>>| track.as_ref().map(|track| track.at(time));
        let offset = |track: &Option<Track<Vec2>>| {
            let track = track.as_ref()?;
            let (indices, progress) = track.keys_at(time)?;
            let [from, to] = indices.map(|index| &track.keys[index].key);
            let span = emberlay_base::Span { from, to };
            // Far down a long list, an `f32` would be off by a part of a pixel.
            Some(match span.is_straight() {
                true => decimals(span.from.value).lerp(decimals(span.to.value), progress),
                false => span.value(progress as f32).as_dvec2(),
            })
        };
        Self {
            pos: offset(&tracks.pos).unwrap_or(self.pos),
            size: pair(&tracks.size),
            rotation: number(&tracks.rotation).unwrap_or(self.rotation),
            scale: pair(&tracks.scale).unwrap_or(self.scale),
            tilt: pair(&tracks.tilt).unwrap_or(self.tilt),
            scroll: offset(&tracks.scroll).unwrap_or(self.scroll),
            opacity: number(&tracks.opacity).unwrap_or(self.opacity),
            tint: tracks.tint.as_ref().map_or(self.tint, |track| track.at(time)),
            threshold: pair(&tracks.threshold).unwrap_or(self.threshold),
            wipe: number(&tracks.wipe),
            dissolve: number(&tracks.dissolve),
            model_rotation: tracks.pose.as_ref().map_or(self.model_rotation, |track| track.at(time)),
            range: pair(&tracks.range),
            along: number(&tracks.along).unwrap_or(self.along),
            ride: self.ride,
        }
    }
}

impl Node {
    pub fn wanted_size(&self) -> NodeSize {
        self.pose.size.map_or(self.desc.size, NodeSize::from)
    }

    /// The node's look now.
    pub fn look(&self) -> LookView<'_> {
        self.desc.look_at(self.pose.tilt)
    }

    /// From the node's own coordinates to those in which it is placed, as if it were not tilted.
    pub fn transform(&self) -> DAffine2 {
        let Pose { pos, rotation, scale, ride, .. } = self.pose;
        let (corner, turn) = ride.map_or((self.corner, 0.0), |(center, turn)| (center - self.size / 2.0, turn));
        let angle = f64::from(rotation).to_radians() + turn;
        if angle == 0.0 && scale == Vec2::ONE && self.desc.skew == Vec2::ZERO {
            return DAffine2::from_translation(corner + pos);
        }
        let lean = self.desc.skew.as_dvec2().map(|degrees| degrees.to_radians().tan());
        let matrix = DMat2::from_angle(angle) * DMat2::from_cols_array(&[1.0, lean.y, lean.x, 1.0]);
        let matrix = matrix * DMat2::from_diagonal(decimals(scale));
        let origin = decimals(self.desc.origin) * self.size;
        DAffine2::from_mat2_translation(matrix, corner + pos + origin - matrix * origin)
    }
}

impl Tree {
    /// Poses each node that has keyframes.
    pub fn animate(&mut self, time: f64) {
        for index in 0..self.animated.len() {
            self.animate_node(self.animated[index], time);
        }
    }

    pub fn animate_node(&mut self, id: NodeId, time: f64) {
        let node = &mut self[id];
        let Some(tracks) = &node.desc.animate else { return };
        let before = node.pose;
        node.pose = before.animated(tracks, time - node.start);
        if let (Some(line), Some(range)) = (&mut node.content.line, node.pose.range) {
            line.set_visible(range.x, range.y);
        }
        let after = node.pose;
        if after.size != before.size {
            self.invalidate_layout(id);
        }
        if after != before {
            self.invalidate_reach(id);
        }
    }
}
