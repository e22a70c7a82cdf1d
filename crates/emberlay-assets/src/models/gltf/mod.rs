//! glTF 2.0 and GLB.

mod animation;
mod extensions;
mod file;
mod json;
mod material;
mod primitive;

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use emberlay::{
    Image,
    model::{Joint, ModelData, Node},
};
use glam::{Affine3A, Mat4, Quat, Vec3, Vec3A, Vec4};

use self::{
    file::File,
    json::{Attributes, Integer},
    primitive::MeshInstance,
};
use super::{Reader, mirror, mirror_matrix, mirror_rotation};
use crate::{Error, limits};

pub(super) fn read(reader: &mut Reader, bytes: &[u8]) -> Result<ModelData, Error> {
    let file = File::open(reader, bytes)?;
    reader.check_limit(file.root.nodes.len(), limits::MODEL_NODES, "nodes")?;
    let places = vec![None; file.root.nodes.len()];
    Gltf { reader, file: &file, places, images: HashMap::new(), model: ModelData::default() }.read()
}

struct Gltf<'a, 'b> {
    reader: &'a mut Reader<'b>,
    file: &'a File<'b>,
    /// For each of the file's nodes, its index in the model, if it is in the scene.
    places: Vec<Option<usize>>,
    /// By their index in the file. Those that failed are there too.
    images: HashMap<Integer, Option<Image>>,
    model: ModelData,
}

impl<'a> Gltf<'a, '_> {
    fn read(mut self) -> Result<ModelData, Error> {
        let file = self.file;
        for (place, node) in self.add_nodes()? {
            let Some(mesh) = node.mesh else { continue };
            let mesh: &json::Mesh = file.get(mesh)?;
            let joints = node.skin.map(|skin| self.joints(file.get(skin)?)).transpose()?;
            let places = match &node.extensions.instancing {
                Some(instancing) => self.add_instances(place, &instancing.attributes)?,
                None => place..place + 1,
            };
            for place in places {
                let morph_weights = node.weights.as_ref().unwrap_or(&mesh.weights);
                let instance = MeshInstance { place, joints: joints.as_deref(), morph_weights };
                mesh.primitives.iter().try_for_each(|primitive| self.add_part(primitive, &instance))?;
            }
        }
        file.root.animations.iter().try_for_each(|animation| self.add_animation(animation))?;
        Ok(self.model)
    }

    /// Adds the scene's nodes, parents first, and returns the visible ones with their places.
    fn add_nodes(&mut self) -> Result<Vec<(usize, &'a json::Node)>, Error> {
        let file = self.file;
        let root = &self.file.root;
        let roots = match root.scene.map(|scene| file.get(scene)).transpose()?.or(root.scenes.first()) {
            Some(scene) => scene.nodes.clone(),
            None => {
                let have_parents: HashSet<_> = root.nodes.iter().flat_map(|node| &node.children).collect();
                (0..root.nodes.len()).map(Integer).filter(|node| !have_parents.contains(node)).collect()
            }
        };
        let mut waiting: Vec<_> = roots.into_iter().rev().map(|index| (index, None, true)).collect();
        let mut visible = Vec::new();
        while let Some((index, parent, parent_is_visible)) = waiting.pop() {
            let (node, place): (&json::Node, _) = (file.get(index)?, self.model.nodes.len());
            if self.places[index.0].replace(place).is_some() {
                return Err(self.reader.invalid(format_args!("node {index} has two parents, or is its own ancestor")));
            }
            let is_visible =
                parent_is_visible && node.extensions.visibility.as_ref().and_then(|own| own.visible) != Some(false);
            waiting.extend(node.children.iter().rev().map(|&child| (child, Some(place), is_visible)));
            self.model.nodes.push(placement(node, parent));
            visible.extend(is_visible.then_some((place, node)));
        }
        Ok(visible)
    }

    /// Adds a child node for each instance of a node's mesh, and returns their places.
    fn add_instances(&mut self, parent: usize, attributes: &Attributes) -> Result<Range<usize>, Error> {
        let [translation, rotation, scale] =
            ["TRANSLATION", "ROTATION", "SCALE"].map(|name| attributes.get(name).copied());
        let count = translation.or(rotation).or(scale).map_or(Ok(1), |accessor| self.file.count(accessor))?;
        let first = self.model.nodes.len();
        self.reader.check_limit(first.saturating_add(count), limits::MODEL_NODES, "nodes")?;
        let translations = self.attribute(translation, count, |xyz| xyz)?;
        let rotations = self.attribute(rotation, count, |xyzw| xyzw)?;
        let scales = self.attribute(scale, count, |xyz| xyz)?;
        self.model.nodes.extend((0..count).map(|index| {
            let instance = json::Node {
                translation: translations.get(index).copied(),
                rotation: rotations.get(index).copied(),
                scale: scales.get(index).copied(),
                ..Default::default()
            };
            placement(&instance, Some(parent))
        }));
        Ok(first..first + count)
    }

    fn place(&self, node: Integer) -> Option<usize> {
        *self.places.get(node.0)?
    }

    fn joints(&mut self, skin: &json::Skin) -> Result<Vec<Joint>, Error> {
        self.reader.reserve(skin.joints.len(), 0)?;
        let mut matrices = Vec::new();
        if let Some(accessor) = skin.inverse_bind_matrices {
            self.reader.reserve(self.file.count(accessor)?, 0)?;
            matrices = self.file.floats(accessor)?;
        }
        let joint = |(index, &node): (usize, &Integer)| {
            let outside = || self.reader.invalid(format_args!("a skin's joint, node {node}, is not in the scene"));
            let matrix = matrices.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            let inverse_bind = mirror_matrix(Affine3A::from_mat4(matrix));
            Ok(Joint { node: self.place(node).ok_or_else(outside)?, inverse_bind })
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }
}

fn placement(source: &json::Node, parent: Option<usize>) -> Node {
    let mut node = Node::default();
    node.name = source.name.clone().unwrap_or_default();
    node.parent = parent;
    (node.scale, node.rotation, node.translation) = match &source.matrix {
        Some(matrix) => decomposed(mirror_matrix(Affine3A::from_mat4(Mat4::from_cols_array(matrix)))),
        None => (
            source.scale.map_or(Vec3::ONE, Vec3::from),
            Quat::from_vec4(source.rotation.map_or(Vec4::W, mirror_rotation).normalize_or(Vec4::W)),
            source.translation.map_or(Vec3::ZERO, mirror),
        ),
    };
    node
}

/// The scale, rotation and translation of a matrix, also of one that flattens its node.
fn decomposed(mut matrix: Affine3A) -> (Vec3, Quat, Vec3) {
    let flat_axis = (0..3).find(|&axis| matrix.matrix3.col(axis) == Vec3A::ZERO);
    if let Some(axis) = flat_axis {
        let [next, last] = [1, 2].map(|step| matrix.matrix3.col((axis + step) % 3));
        *matrix.matrix3.col_mut(axis) = next.cross(last);
    }
    let (mut scale, rotation, translation) = matrix.to_scale_rotation_translation();
    if let Some(axis) = flat_axis {
        scale[axis] = 0.0;
    }
    // What is flat on two axes has no rotation to find, and no area to show.
    (scale, if rotation.is_finite() { rotation } else { Quat::IDENTITY }, translation)
}
