use glam::{Affine3A, Mat3A, Vec3};
use rustc_hash::FxHashMap;

use super::{AnimationClip, Channel, Influence, ModelData, Node, Part, Property, animation::rotation};

/// The vertices of all of a model's parts, one part after another, in the model's space.
#[derive(Clone, Debug, Default)]
pub(super) struct Posed {
    pub positions: Vec<Vec3>,
    /// Not of unit length, and meaningless where the mesh has none.
    pub normals: Vec<Vec3>,
    /// For each vertex, whether its node or its joints mirror it.
    mirrored: Vec<bool>,
    nodes: Vec<Node>,
    /// The weights that the clip sets, by node and morph target.
    morph_weights: FxHashMap<(usize, usize), f32>,
    model_from_node: Vec<Affine3A>,
    joints: Vec<Affine3A>,
}

impl Posed {
    pub fn update(&mut self, model: &ModelData, animation: Option<(&AnimationClip, f32)>) {
        self.nodes.clone_from(&model.nodes);
        self.morph_weights.clear();
        if let Some((animation, time)) = animation {
            animation.channels.iter().for_each(|channel| self.apply(channel, time));
        }
        self.model_from_node.clear();
        for node in &self.nodes {
            let local = Affine3A::from_scale_rotation_translation(node.scale, node.rotation, node.translation);
            self.model_from_node.push(node.parent.map_or(local, |parent| self.model_from_node[parent] * local));
        }
        self.positions.clear();
        self.normals.clear();
        self.mirrored.clear();
        model.parts.iter().for_each(|part| self.add_part(part));
    }

    /// Whether the triangle with these corners is turned inside out, going by most of them.
    pub fn is_mirrored(&self, corners: [u32; 3]) -> bool {
        corners.into_iter().filter(|&corner| self.mirrored[corner as usize]).count() >= 2
    }

    fn apply(&mut self, channel: &Channel, time: f32) {
        let node = &mut self.nodes[channel.node];
        let value = channel.value_at(time);
        match channel.property {
            Property::Translation => node.translation = value.truncate(),
            Property::Rotation => node.rotation = rotation(value),
            Property::Scale => node.scale = value.truncate(),
            Property::MorphWeight(target) => {
                self.morph_weights.insert((channel.node, target), value.x);
            }
        }
    }

    fn add_part(&mut self, part: &Part) {
        let first = self.positions.len();
        self.add_morphed(part);
        let node = part.node.filter(|_| part.skin.is_none());
        let rigid = node.map_or(Affine3A::IDENTITY, |node| self.model_from_node[node]);
        self.joints.clear();
        let joints = part.skin.iter().flat_map(|skin| &skin.joints);
        self.joints.extend(joints.map(|joint| self.model_from_node[joint.node] * joint.inverse_bind));
        for (index, (position, normal)) in
            self.positions[first..].iter_mut().zip(&mut self.normals[first..]).enumerate()
        {
            let transform = part.skin.as_ref().map_or(rigid, |skin| blend(&self.joints, &skin.influences[index]));
            *position = transform.transform_point3(*position);
            *normal = turn_normal(transform.matrix3, *normal);
            self.mirrored.push(transform.matrix3.determinant() < 0.0);
        }
    }

    /// Adds the part's vertices in the space of its mesh.
    fn add_morphed(&mut self, part: &Part) {
        let first = self.positions.len();
        let mesh = part.mesh.data();
        self.positions.extend(&mesh.positions);
        self.normals.extend(&mesh.normals);
        self.normals.resize(self.positions.len(), Vec3::ZERO);
        for (index, target) in part.morph_targets.iter().enumerate() {
            let animated = part.node.and_then(|node| self.morph_weights.get(&(node, index)));
            let weight = animated.copied().unwrap_or(target.weight);
            if weight != 0.0 {
                for offset in &target.offsets {
                    self.positions[first + offset.vertex as usize] += offset.position * weight;
                    self.normals[first + offset.vertex as usize] += offset.normal * weight;
                }
            }
        }
    }
}

fn blend(joints: &[Affine3A], influence: &Influence) -> Affine3A {
    let total: f32 = influence.weights.iter().sum();
    if total <= 0.0 {
        return Affine3A::IDENTITY;
    }
    let mut sum = Affine3A::ZERO;
    for (&joint, weight) in influence.joints.iter().zip(influence.weights).filter(|&(_, weight)| weight != 0.0) {
        let joint = joints[usize::from(joint)];
        sum.matrix3 += joint.matrix3 * (weight / total);
        sum.translation += joint.translation * (weight / total);
    }
    sum
}

/// By the matrix of cofactors, which keeps a normal upright under uneven scale and needs no inverse.
fn turn_normal(matrix: Mat3A, normal: Vec3) -> Vec3 {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix;
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * normal * matrix.determinant().signum()
}
