//! How far a model's animations can take it, found from their keys without playing them.
//!
//! A node that turns may point any way, so whatever hangs on it stays within a ball. The bound is never too small.

use glam::{Affine3A, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{ModelData, Node, Part, Property};

/// A bound on the distance of any vertex from `center`, at any time in any animation.
pub(super) fn animated_radius(model: &ModelData, center: Vec3) -> f32 {
    let motions = Motion::of_nodes(model);
    let mut ranges = Vec::<NodeRange>::with_capacity(model.nodes.len());
    for (node, motion) in model.nodes.iter().zip(&motions) {
        ranges.push(node.parent.map_or(NodeRange::ROOT, |parent| ranges[parent]).child(node, motion));
    }
    let radius =
        |part: &Part| part_radius(part, &ranges, morph_shift(part, part.node.map(|node| &motions[node])), center);
    model.parts.iter().map(radius).fold(0.0, f32::max)
}

/// The most that any channel does to one node, within its parent.
#[derive(Clone, Default)]
struct Motion {
    is_animated: bool,
    /// From the place at rest.
    shift: f32,
    scale: f32,
    /// By morph target.
    morph_weights: FxHashMap<usize, f32>,
}

impl Motion {
    fn of_nodes(model: &ModelData) -> Vec<Self> {
        let mut motions = vec![Self::default(); model.nodes.len()];
        for channel in model.animations.iter().flat_map(|clip| &clip.channels) {
            let motion = &mut motions[channel.node];
            motion.is_animated = true;
            match channel.property {
                Property::Translation => {
                    let rest = model.nodes[channel.node].translation.extend(0.0);
                    motion.shift = motion.shift.max(channel.farthest_from(rest, |value| value.truncate().length()));
                }
                Property::Rotation => {}
                Property::Scale => {
                    let greatest = channel.farthest_from(Vec4::ZERO, |value| value.truncate().abs().max_element());
                    motion.scale = motion.scale.max(greatest);
                }
                Property::MorphWeight(target) => {
                    let weight = motion.morph_weights.entry(target).or_default();
                    *weight = weight.max(channel.farthest_from(Vec4::ZERO, |value| value.x.abs()));
                }
            }
        }
        motions
    }
}

/// Where a node can be, in the model's space.
#[derive(Clone, Copy)]
struct NodeRange {
    /// The node's transform, if no animation moves the node or an ancestor.
    fixed: Option<Affine3A>,
    /// Holds the node's origin.
    origin: Ball,
    /// The most that the node stretches a length.
    scale: f32,
}

impl NodeRange {
    const ROOT: Self = Self { fixed: Some(Affine3A::IDENTITY), origin: Ball::around(Vec3::ZERO, 0.0), scale: 1.0 };

    fn child(self, node: &Node, motion: &Motion) -> Self {
        let local = Affine3A::from_scale_rotation_translation(node.scale, node.rotation, node.translation);
        Self {
            fixed: self.fixed.filter(|_| !motion.is_animated).map(|parent| parent * local),
            origin: self.carry(Ball::around(node.translation, motion.shift)),
            scale: self.scale * node.scale.abs().max_element().max(motion.scale),
        }
    }

    /// Holds every place to which the node can take a ball of its own space.
    fn carry(self, ball: Ball) -> Ball {
        match self.fixed {
            Some(transform) => Ball::around(transform.transform_point3(ball.center), self.scale * ball.radius),
            None => Ball::around(self.origin.center, self.origin.radius + self.scale * ball.farthest_from(Vec3::ZERO)),
        }
    }
}

#[derive(Clone, Copy)]
struct Ball {
    center: Vec3,
    radius: f32,
}

impl Ball {
    const fn around(center: Vec3, radius: f32) -> Self {
        Self { center, radius }
    }

    fn farthest_from(self, point: Vec3) -> f32 {
        self.center.distance(point) + self.radius
    }

    fn transformed(self, transform: Affine3A) -> Self {
        // The Frobenius norm, which no stretch exceeds.
        let stretch = Vec3::from([0, 1, 2].map(|axis| transform.matrix3.col(axis).length())).length();
        Self::around(transform.transform_point3(self.center), stretch * self.radius)
    }
}

/// The farthest that the morph targets together can move one of the part's vertices.
fn morph_shift(part: &Part, motion: Option<&Motion>) -> f32 {
    let shifts = part.morph_targets.iter().enumerate().map(|(index, target)| {
        let animated = motion.and_then(|motion| motion.morph_weights.get(&index)).copied().unwrap_or(0.0);
        let longest = target.offsets.iter().map(|offset| offset.position.length()).fold(0.0, f32::max);
        target.weight.abs().max(animated) * longest
    });
    shifts.sum()
}

fn part_radius(part: &Part, ranges: &[NodeRange], morph_shift: f32, center: Vec3) -> f32 {
    let vertices = part.mesh.data().positions.iter().map(|&position| Ball::around(position, morph_shift));
    let Some(skin) = &part.skin else {
        let range = part.node.map_or(NodeRange::ROOT, |node| ranges[node]);
        return vertices.map(|vertex| range.carry(vertex).farthest_from(center)).fold(0.0, f32::max);
    };
    let distances = vertices.zip(&skin.influences).map(|(vertex, influence)| {
        let total: f32 = influence.weights.iter().sum();
        if total <= 0.0 {
            return vertex.farthest_from(center);
        }
        let shares = influence.joints.into_iter().zip(influence.weights).filter(|&(_, weight)| weight != 0.0);
        let weighted = shares.map(|(joint, weight)| {
            let joint = skin.joints[usize::from(joint)];
            weight.abs() / total
                * ranges[joint.node].carry(vertex.transformed(joint.inverse_bind)).farthest_from(center)
        });
        weighted.sum()
    });
    distances.fold(0.0, f32::max)
}
