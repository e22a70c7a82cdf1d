//! 3D models: their data, as loaders fill it in, and the instances that a painter draws.

mod animation;
mod instance;
pub(crate) mod picture;
mod pose;

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

pub use self::{
    animation::{Animation, Channel, Interpolation, Property},
    instance::{ModelInstance, Playback},
};
use crate::{Color, Image, Mesh, MeshData, MeshError, Rect};

/// A model in effect space, with its front facing the viewer, as a loader or a program fills it in.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelData {
    /// The hierarchy, with each parent before its children.
    pub nodes: Vec<Node>,
    /// What is drawn.
    pub parts: Vec<Part>,
    /// Clips that move the nodes.
    pub animations: Vec<Animation>,
}

/// A place in a model's hierarchy: scaled, then rotated, then moved within its parent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// The index of an earlier node.
    pub parent: Option<usize>,
    /// Where it is.
    pub translation: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// How it is stretched.
    pub scale: Vec3,
}

impl Default for Node {
    fn default() -> Self {
        Self { parent: None, translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

/// A mesh with one material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// Its triangles.
    pub mesh: Mesh,
    /// The index of the node that places it, unless it has a skin.
    pub node: Option<usize>,
    /// Joints that bend it.
    pub skin: Option<Skin>,
    /// The base colour, which multiplies the vertex colours and the image.
    pub color: Color,
    /// The base-colour texture.
    pub image: Option<Image>,
    /// What its alpha does.
    pub alpha: AlphaMode,
    /// Whether the backs of its triangles are drawn too.
    pub double_sided: bool,
    /// Whether it ignores the light.
    pub unlit: bool,
}

impl Part {
    /// White, opaque, double-sided, lit, and at the model's origin.
    pub fn new(mesh: Mesh) -> Self {
        let (color, alpha) = (Color::WHITE, AlphaMode::Opaque);
        Self { mesh, node: None, skin: None, color, image: None, alpha, double_sided: true, unlit: false }
    }
}

/// What a part's alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// Below this value there is a hole.
    Cutoff(f32),
    /// The part is translucent, and hides no effect behind it.
    Blend,
}

/// Binds a part's vertices to nodes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Skin {
    /// The nodes that bend the mesh.
    pub joints: Vec<Joint>,
    /// One for each of the mesh's positions.
    pub influences: Vec<Influence>,
}

/// A node that bends a mesh.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    /// Its index.
    pub node: usize,
    /// From the mesh's space to the node's, in the pose in which they were bound.
    pub inverse_bind: Affine3A,
}

/// The joints that move one vertex.
#[derive(Clone, Copy, Debug, Default)]
pub struct Influence {
    /// Indices into [`Skin::joints`]. Those with weight 0 are not read.
    pub joints: [u16; 4],
    /// Their shares, which need not add up to 1.
    pub weights: [f32; 4],
}

/// Why a [`Model`] could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The node of this index does not come after its parent.
    #[error("node {0} of the model does not come after its parent")]
    Parent(usize),
    /// Something names a node of this index, which does not exist.
    #[error("the model has no node {0}")]
    Node(usize),
    /// The skin of the part of this index does not fit its mesh or its joints.
    #[error("the skin of part {0} must have an influence for each vertex, and name only its own joints")]
    Skin(usize),
    /// A channel of the animation of this name is malformed.
    #[error("each channel of the animation {0:?} must have finite times in order, and the values for each")]
    Animation(String),
}

/// A checked model that never changes. Clones share it.
#[derive(Clone, Debug)]
pub struct Model(Arc<Checked>);

#[derive(Debug)]
struct Checked {
    data: ModelData,
    /// The middle of the box around the model at rest.
    center: Vec3,
    /// Around that middle: how far it reaches sideways when it turns, and up.
    half_extent: glam::Vec2,
}

impl Model {
    /// Checks the data.
    pub fn new(data: ModelData) -> Result<Self, ModelError> {
        check(&data)?;
        Ok(Self::measured(data))
    }

    fn measured(data: ModelData) -> Self {
        let mut posed = pose::Posed::default();
        posed.update(&data, None);
        let finite = || posed.positions.iter().copied().filter(|position| position.is_finite());
        let (min, max) = finite().fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
        let center = min / 2.0 + max / 2.0;
        let reach = finite().map(|at| at - center).map(|at| glam::Vec2::new(at.x.hypot(at.z), at.y.abs()));
        let half_extent = Rect::from_points(reach).max.max(glam::Vec2::ZERO);
        Self(Arc::new(Checked { data, center, half_extent }))
    }

    /// Its nodes, parts and animations.
    pub fn data(&self) -> &ModelData {
        &self.0.data
    }

    /// The index of the animation of this name.
    pub fn find_animation(&self, name: &str) -> Option<usize> {
        self.data().animations.iter().position(|animation| animation.name == name)
    }

    /// All its triangles at rest, with their vertex colours and without their materials.
    pub fn to_mesh(&self) -> Result<Mesh, MeshError> {
        let mut posed = pose::Posed::default();
        posed.update(self.data(), None);
        let mut all = MeshData { positions: posed.positions, ..Default::default() };
        let meshes = || self.data().parts.iter().map(|part| part.mesh.data());
        if meshes().all(|mesh| !mesh.normals.is_empty()) {
            all.normals = posed.normals.into_iter().map(Vec3::normalize_or_zero).collect();
        }
        for (mesh, mirrored) in meshes().zip(posed.mirrored) {
            let first = all.uvs.len() as u32;
            let triangles = mesh.indices.as_chunks().0.iter();
            let corners = triangles.flat_map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
            all.indices.extend(corners.map(|corner| first + corner));
            all.uvs.extend((0..mesh.positions.len()).map(|vertex| mesh.uv(vertex)));
            all.colors.extend((0..mesh.positions.len()).map(|vertex| mesh.color(vertex)));
        }
        Mesh::new(all)
    }
}

/// A model of one white part.
impl From<Mesh> for Model {
    fn from(mesh: Mesh) -> Self {
        Self::measured(ModelData { parts: vec![Part::new(mesh)], ..Default::default() })
    }
}

fn check(data: &ModelData) -> Result<(), ModelError> {
    if let Some(index) = (0..data.nodes.len()).find(|&index| data.nodes[index].parent.is_some_and(|p| p >= index)) {
        return Err(ModelError::Parent(index));
    }
    let exists = |node: usize| if node < data.nodes.len() { Ok(()) } else { Err(ModelError::Node(node)) };
    for (index, part) in data.parts.iter().enumerate() {
        part.node.map_or(Ok(()), exists)?;
        let Some(skin) = &part.skin else { continue };
        skin.joints.iter().try_for_each(|joint| exists(joint.node))?;
        let mut shares =
            skin.influences.iter().flat_map(|influence| influence.joints.into_iter().zip(influence.weights));
        let names_a_stranger = shares.any(|(joint, weight)| weight != 0.0 && usize::from(joint) >= skin.joints.len());
        if names_a_stranger || skin.influences.len() != part.mesh.data().positions.len() {
            return Err(ModelError::Skin(index));
        }
    }
    for animation in &data.animations {
        animation.channels.iter().try_for_each(|channel| exists(channel.node))?;
        if !animation.channels.iter().all(Channel::is_well_formed) {
            return Err(ModelError::Animation(animation.name.clone()));
        }
    }
    Ok(())
}
