use glam::{Affine3A, Mat3A, Vec3};

use super::{Influence, ModelData, Part, playback::BlendLayer, skeleton::Skeleton};

/// The vertices of all of a model's parts, one part after another, in the model's space.
#[derive(Clone, Debug, Default)]
pub(super) struct Posed {
    pub positions: Vec<Vec3>,
    /// Not of unit length, and meaningless where the mesh has none.
    pub normals: Vec<Vec3>,
    /// For each vertex, whether its node or its joints mirror it.
    mirrored: Vec<bool>,
    skeleton: Skeleton,
    joints: Vec<Affine3A>,
}

impl Posed {
    pub fn update(&mut self, model: &ModelData, layers: &[BlendLayer]) {
        self.skeleton.update(model, layers);
        self.positions.clear();
        self.normals.clear();
        self.mirrored.clear();
        model.parts.iter().for_each(|part| self.add_part(part));
    }

    /// Whether the triangle with these corners is turned inside out, going by most of them.
    pub fn is_mirrored(&self, corners: [u32; 3]) -> bool {
        corners.into_iter().filter(|&corner| self.mirrored[corner as usize]).count() >= 2
    }

    fn add_part(&mut self, part: &Part) {
        let first = self.positions.len();
        self.add_morphed(part);
        let node = part.node.filter(|_| part.skin.is_none());
        let rigid = node.map_or(Affine3A::IDENTITY, |node| self.skeleton.model_from_node[node]);
        self.joints.clear();
        let joints = part.skin.iter().flat_map(|skin| &skin.joints);
        self.joints.extend(joints.map(|joint| self.skeleton.model_from_node[joint.node] * joint.inverse_bind));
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
            let weight = part.node.map_or(target.weight, |node| self.skeleton.morph_weight(node, index, target.weight));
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
