//! Where a blend of clips puts a model's nodes, and the weights that it gives the morph targets.

use glam::{Affine3A, Quat, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::{
    Channel, ModelData, Node, Property,
    animation::rotation,
    playback::{BlendLayer, Playback},
};

/// A node's transform within its parent.
#[derive(Clone, Copy, Debug)]
struct NodePose {
    translation: Vec3,
    rotation: Quat,
    scale: Vec3,
}

impl NodePose {
    fn at_rest(&Node { translation, rotation, scale, .. }: &Node) -> Self {
        Self { translation, rotation, scale }
    }

    fn apply(&mut self, channel: &Channel, time: f32) {
        match channel.property {
            Property::Translation => self.translation = channel.value_at(time).truncate(),
            Property::Rotation => self.rotation = rotation(channel.value_at(time)),
            Property::Scale => self.scale = channel.value_at(time).truncate(),
            Property::MorphWeight(_) => {}
        }
    }

    /// Joints are blended within their parents, and along the shorter arc, so that limbs keep their lengths.
    fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: self.rotation.slerp(other.rotation, share),
            scale: self.scale.lerp(other.scale, share),
        }
    }

    fn transform(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// The channels of a layer's clip, each with the time to read it at.
fn channels(model: &ModelData, playback: Option<Playback>) -> impl Iterator<Item = (&Channel, f32)> {
    let of_clip =
        move |Playback { animation, time, .. }| model.animations[animation].channels.iter().map(move |it| (it, time));
    playback.into_iter().flat_map(of_clip)
}

/// One node's transform in the model's space, found from its ancestors alone.
pub(super) fn model_from_node(model: &ModelData, layers: &[BlendLayer], node: usize) -> Affine3A {
    let blended = |node: usize| {
        let rest = NodePose::at_rest(&model.nodes[node]);
        let poses = layers.iter().map(|layer| {
            let mut pose = rest;
            let own = channels(model, layer.playback).filter(|(channel, _)| channel.node == node);
            own.for_each(|(channel, time)| pose.apply(channel, time));
            (pose, layer.weight)
        });
        poses.reduce(|(below, _), (pose, weight)| (below.lerp(pose, weight), 1.0)).map_or(rest, |(pose, _)| pose)
    };
    let ancestry = std::iter::successors(Some(node), |&node| model.nodes[node].parent);
    ancestry.fold(Affine3A::IDENTITY, |below, node| blended(node).transform() * below)
}

/// All of a model's nodes in one pose.
#[derive(Clone, Debug, Default)]
pub(super) struct Skeleton {
    pub model_from_node: Vec<Affine3A>,
    blended: ClipPose,
    /// Working memory for the layer that is being blended in.
    layer: ClipPose,
}

#[derive(Clone, Debug, Default)]
struct ClipPose {
    nodes: Vec<NodePose>,
    /// By node and morph target: the weight that clips give, in x, and in y the share that is left to the target's own.
    morph_weights: FxHashMap<(usize, usize), Vec2>,
}

/// The entry of a morph target that no clip moves.
const OWN_WEIGHT: Vec2 = Vec2::Y;

impl ClipPose {
    fn sample(&mut self, model: &ModelData, playback: Option<Playback>) {
        self.nodes.clear();
        self.nodes.extend(model.nodes.iter().map(NodePose::at_rest));
        self.morph_weights.clear();
        for (channel, time) in channels(model, playback) {
            self.nodes[channel.node].apply(channel, time);
            if let Property::MorphWeight(target) = channel.property {
                self.morph_weights.insert((channel.node, target), Vec2::new(channel.value_at(time).x, 0.0));
            }
        }
    }

    fn blend_in(&mut self, other: &Self, share: f32) {
        self.nodes.iter_mut().zip(&other.nodes).for_each(|(own, &other)| *own = own.lerp(other, share));
        other.morph_weights.keys().for_each(|&key| _ = self.morph_weights.entry(key).or_insert(OWN_WEIGHT));
        for (key, own) in &mut self.morph_weights {
            *own = own.lerp(other.morph_weights.get(key).copied().unwrap_or(OWN_WEIGHT), share);
        }
    }
}

impl Skeleton {
    pub fn update(&mut self, model: &ModelData, layers: &[BlendLayer]) {
        self.blended.sample(model, layers.first().and_then(|layer| layer.playback));
        for layer in layers.iter().skip(1) {
            self.layer.sample(model, layer.playback);
            self.blended.blend_in(&self.layer, layer.weight);
        }
        self.model_from_node.clear();
        for (node, pose) in model.nodes.iter().zip(&self.blended.nodes) {
            let local = pose.transform();
            self.model_from_node.push(node.parent.map_or(local, |parent| self.model_from_node[parent] * local));
        }
    }

    /// The weight of a node's morph target, whose weight at rest is `own`.
    pub fn morph_weight(&self, node: usize, target: usize, own: f32) -> f32 {
        self.blended.morph_weights.get(&(node, target)).map_or(own, |entry| entry.x + entry.y * own)
    }
}
