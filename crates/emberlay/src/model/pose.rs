use glam::{Affine3A, Mat3A, Vec3};

use super::{Animation, Influence, ModelData, Node, Part};

/// The vertices of all of a model's parts, one part after another, in the model's space.
#[derive(Clone, Debug, Default)]
pub(super) struct Posed {
    pub positions: Vec<Vec3>,
    /// Not of unit length, and zero where the mesh has none.
    pub normals: Vec<Vec3>,
    /// For each part, whether its node turns it inside out.
    pub mirrored: Vec<bool>,
    nodes: Vec<Node>,
    model_from_node: Vec<Affine3A>,
    joints: Vec<Affine3A>,
}

impl Posed {
    pub fn update(&mut self, model: &ModelData, animation: Option<(&Animation, f32)>) {
        self.nodes.clone_from(&model.nodes);
        if let Some((animation, time)) = animation {
            for channel in &animation.channels {
                channel.apply(time, &mut self.nodes[channel.node]);
            }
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

    fn add_part(&mut self, part: &Part) {
        let node = part.node.filter(|_| part.skin.is_none());
        let rigid = node.map_or(Affine3A::IDENTITY, |node| self.model_from_node[node]);
        self.mirrored.push(rigid.matrix3.determinant() < 0.0);
        self.joints.clear();
        let joints = part.skin.iter().flat_map(|skin| &skin.joints);
        self.joints.extend(joints.map(|joint| self.model_from_node[joint.node] * joint.inverse_bind));
        let mesh = part.mesh.data();
        for (index, &position) in mesh.positions.iter().enumerate() {
            let transform = part.skin.as_ref().map_or(rigid, |skin| blend(&self.joints, &skin.influences[index]));
            self.positions.push(transform.transform_point3(position));
            self.normals
                .push(mesh.normals.get(index).map_or(Vec3::ZERO, |&normal| turn_normal(transform.matrix3, normal)));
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
