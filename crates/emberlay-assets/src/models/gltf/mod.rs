//! glTF 2.0 and GLB.

mod file;
mod material;

use std::collections::HashMap;

use emberlay::{
    Image, MeshData,
    model::{Animation, Channel, Influence, Interpolation, Joint, ModelData, Node, Part, Property, Skin},
};
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4};
use gltf::json::{
    self, Accessor, Index,
    animation::{Interpolation as Between, Property as Target},
    mesh::{Mode, Primitive, Semantic},
    validation::Checked::{Invalid, Valid},
};

use self::file::File;
use super::{Reader, from_linear, mirror, mirror_matrix, mirror_rotation};
use crate::{Error, Level, limits};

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
    images: HashMap<usize, Option<Image>>,
    model: ModelData,
}

impl<'a> Gltf<'a, '_> {
    fn read(mut self) -> Result<ModelData, Error> {
        let file = self.file;
        for (place, node) in self.add_nodes()?.into_iter().enumerate() {
            let Some(mesh) = node.mesh else { continue };
            let joints = node.skin.map(|skin| self.joints(file.get(skin)?)).transpose()?;
            for primitive in &file.get(mesh)?.primitives {
                self.add_part(primitive, place, joints.as_deref())?;
            }
        }
        file.root.animations.iter().try_for_each(|animation| self.add_animation(animation))?;
        Ok(self.model)
    }

    /// Adds the scene's nodes, parents first, and returns them in that order.
    fn add_nodes(&mut self) -> Result<Vec<&'a json::Node>, Error> {
        let (file, root) = (self.file, &self.file.root);
        let children = |node: &'a json::Node| node.children.iter().flatten().copied();
        let roots = match root.scene.map(|scene| file.get(scene)).transpose()?.or(root.scenes.first()) {
            Some(scene) => scene.nodes.clone(),
            None => {
                let have_parents: std::collections::HashSet<_> = root.nodes.iter().flat_map(children).collect();
                (0..root.nodes.len() as u32).map(Index::new).filter(|node| !have_parents.contains(node)).collect()
            }
        };
        let mut waiting: Vec<_> = roots.into_iter().rev().map(|index| (index, None)).collect();
        let mut nodes = Vec::new();
        while let Some((index, parent)) = waiting.pop() {
            let (node, place) = (file.get(index)?, nodes.len());
            if self.places[index.value()].replace(place).is_some() {
                return Err(self.reader.invalid(format_args!("node {index} has two parents, or is its own ancestor")));
            }
            waiting.extend(children(node).rev().map(|child| (child, Some(place))));
            self.model.nodes.push(placement(node, parent));
            nodes.push(node);
        }
        Ok(nodes)
    }

    fn place(&self, node: Index<json::Node>) -> Option<usize> {
        *self.places.get(node.value())?
    }

    fn joints(&mut self, skin: &json::Skin) -> Result<Vec<Joint>, Error> {
        self.reader.reserve(skin.joints.len(), 0)?;
        let mut matrices = Vec::new();
        if let Some(accessor) = skin.inverse_bind_matrices {
            self.reader.reserve(self.file.count(accessor)?, 0)?;
            matrices = self.file.floats(accessor)?;
        }
        let joint = |(index, &node): (usize, &Index<json::Node>)| {
            let outside = || self.reader.invalid(format_args!("a skin's joint, node {node}, is not in the scene"));
            let matrix = matrices.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            let inverse_bind = mirror_matrix(Affine3A::from_mat4(matrix));
            Ok(Joint { node: self.place(node).ok_or_else(outside)?, inverse_bind })
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }

    fn add_part(&mut self, primitive: &Primitive, place: usize, joints: Option<&[Joint]>) -> Result<(), Error> {
        let file = self.file;
        self.reader.reserve_part()?;
        let find = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let (Some(positions), Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan))) =
            (find(Semantic::Positions), primitive.mode)
        else {
            self.reader.note(Level::Dropped, "points and lines are not drawn");
            return Ok(());
        };
        if primitive.targets.is_some() {
            self.reader.note(Level::Dropped, "morph targets are not applied");
        }
        let (vertices, corners) = (file.count(positions)?, file.count(primitive.indices.unwrap_or(positions))?);
        self.reader.reserve(vertices, if mode == Mode::Triangles { corners / 3 } else { corners })?;
        self.reader.reserve(joints.map_or(0, <[_]>::len), 0)?;

        let look = self.look(primitive.material)?;
        let mut data = MeshData::default();
        data.positions = file.floats(positions)?.into_iter().map(mirror).collect();
        data.normals = self.attribute(find(Semantic::Normals), vertices, mirror)?;
        let to_uv = |uv| look.uv_transform.transform_point2(Vec2::from(uv));
        data.uvs = self.attribute(find(Semantic::TexCoords(look.uv_set)), vertices, to_uv)?;
        data.colors = self.attribute(find(Semantic::Colors(0)), vertices, |color| from_linear(color).to_rgba8())?;
        let corners = primitive.indices.map_or_else(|| Ok((0..vertices as u32).collect()), |all| file.indices(all))?;
        data.indices = triangles(mode, corners);

        let mut part = Part::new(self.reader.mesh(data)?);
        look.apply(&mut part);
        part.node = Some(place);
        if let (Some(joints), Some(weights)) = (joints, find(Semantic::Weights(0))) {
            let named = self.attribute(find(Semantic::Joints(0)), vertices, |four| four.map(|joint| joint as u16))?;
            let shares = named.into_iter().zip(self.attribute(Some(weights), vertices, |four| four)?);
            let skin = part.skin.insert(Skin::default());
            skin.joints = joints.to_vec();
            skin.influences = shares.map(|(joints, weights)| Influence { joints, weights }).collect();
            if find(Semantic::Weights(1)).is_some() {
                self.reader.note(Level::Approximated, "only the first four joints move a vertex");
            }
        }
        self.model.parts.push(part);
        Ok(())
    }

    /// One value for each vertex, or none.
    fn attribute<T, const N: usize>(
        &self,
        accessor: Option<Index<Accessor>>,
        vertices: usize,
        convert: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>, Error> {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        if self.file.count(accessor)? != vertices {
            return Err(self.reader.invalid(format_args!("accessor {accessor} must have one element for each vertex")));
        }
        Ok(self.file.floats(accessor)?.into_iter().map(convert).collect())
    }

    fn add_animation(&mut self, source: &json::Animation) -> Result<(), Error> {
        let file = self.file;
        let mut animation = Animation::default();
        animation.name = source.name.clone().unwrap_or_else(|| self.model.animations.len().to_string());
        for json::animation::Channel { sampler, target, .. } in &source.channels {
            let no_sampler = || self.reader.invalid(format_args!("there is no animation sampler {sampler}"));
            let sampler = source.samplers.get(sampler.value()).ok_or_else(no_sampler)?;
            let Some(node) = self.place(target.node) else { continue };
            self.reader.reserve_keys(file.count(sampler.input)?.max(file.count(sampler.output)?))?;

            let mut channel = Channel::default();
            let vectors = |convert: fn([f32; 3]) -> Vec3| -> Result<Vec<Vec4>, Error> {
                Ok(file.floats(sampler.output)?.into_iter().map(|key| convert(key).extend(0.0)).collect())
            };
            (channel.property, channel.values) = match target.path {
                Valid(Target::Translation) => (Property::Translation, vectors(mirror)?),
                Valid(Target::Scale) => (Property::Scale, vectors(Vec3::from)?),
                Valid(Target::Rotation) => {
                    (Property::Rotation, file.floats(sampler.output)?.into_iter().map(mirror_rotation).collect())
                }
                Valid(Target::MorphTargetWeights) | Invalid => continue,
            };
            channel.interpolation = match sampler.interpolation {
                Valid(Between::Step) => Interpolation::Step,
                Valid(Between::CubicSpline) => Interpolation::Cubic,
                Valid(Between::Linear) | Invalid => Interpolation::Linear,
            };
            channel.node = node;
            channel.times = file.floats::<1>(sampler.input)?.into_flattened();
            animation.channels.push(channel);
        }
        self.model.animations.push(animation);
        Ok(())
    }
}

fn placement(source: &json::Node, parent: Option<usize>) -> Node {
    let mut node = Node::default();
    node.parent = parent;
    (node.scale, node.rotation, node.translation) = match &source.matrix {
        Some(matrix) => {
            mirror_matrix(Affine3A::from_mat4(Mat4::from_cols_array(matrix))).to_scale_rotation_translation()
        }
        None => (
            source.scale.map_or(Vec3::ONE, Vec3::from),
            Quat::from_vec4(mirror_rotation(source.rotation.unwrap_or_default().0).normalize_or(Vec4::W)),
            source.translation.map_or(Vec3::ZERO, mirror),
        ),
    };
    // A matrix that flattens its node has no rotation to find.
    if !node.rotation.is_finite() {
        node.rotation = Quat::IDENTITY;
    }
    node
}

fn triangles(mode: Mode, corners: Vec<u32>) -> Vec<u32> {
    let threes = corners.array_windows();
    match mode {
        Mode::TriangleStrip => {
            threes.enumerate().flat_map(|(n, &[a, b, c])| if n % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
        }
        Mode::TriangleFan => threes.flat_map(|&[_, b, c]| [corners[0], b, c]).collect(),
        _ => corners,
    }
}
