//! 3D models: their data, as loaders fill it in, and the instances that a painter draws.

mod animation;
mod bone;
mod instance;
mod light;
mod part;
pub(crate) mod picture;
mod playback;
mod pose;
mod reach;
mod skeleton;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

pub use self::{
    animation::{AnimationClip, Channel, Interpolation, Property},
    bone::{Bone, BonePlace, ModelFraming},
    instance::ModelInstance,
    light::Light,
    part::{AlphaMode, Emission, Influence, Joint, MorphOffset, MorphTarget, Part, Skin},
    playback::{ClipOptions, Playback, UnknownAnimation},
};
use crate::{Image, Mesh, MeshData, MeshError, Rect, list::Source};

/// A model in effect space, with its front facing the viewer, as a loader or a program fills it in.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelData {
    /// The hierarchy, with each parent before its children.
    pub nodes: Vec<Node>,
    /// What is drawn.
    pub parts: Vec<Part>,
    /// Clips that move the nodes.
    pub animations: Vec<AnimationClip>,
}

/// A place in a model's hierarchy: scaled, then rotated, then moved within its parent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// What a [`Bone`] calls the node. It may be empty.
    pub name: String,
    /// The index of an earlier node.
    pub parent: Option<usize>,
    /// Where the node is.
    pub translation: Vec3,
    /// How the node is turned.
    pub rotation: Quat,
    /// How the node is stretched.
    pub scale: Vec3,
}

impl Default for Node {
    fn default() -> Self {
        Self { name: String::new(), parent: None, translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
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
    /// A morph target of the part of this index moves a vertex that its mesh does not have.
    #[error("a morph target of part {0} moves a vertex that its mesh does not have")]
    MorphTarget(usize),
    /// The emission of the part of this index has a number that is not finite, or too few or too many coordinates.
    #[error("the emission of part {0} must be finite, with coordinates for each vertex or for none")]
    Emission(usize),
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
    /// Around that middle: how far the model reaches sideways when it turns, and up.
    half_extent: glam::Vec2,
    /// Around that middle: a bound on how far any animation takes the model.
    animated_radius: f32,
}

impl Model {
    /// Checks the data.
    pub fn new(data: ModelData) -> Result<Self, ModelError> {
        check(&data)?;
        Ok(Self::measured(data))
    }

    fn measured(mut data: ModelData) -> Self {
        mark_opaque_parts(&mut data.parts);
        let mut posed = pose::Posed::default();
        posed.update(&data, &[]);
        let finite = || posed.positions.iter().copied().filter(|position| position.is_finite());
        let (min, max) = finite().fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
        let center = min / 2.0 + max / 2.0;
        let reach = finite().map(|at| at - center).map(|at| glam::Vec2::new(at.x.hypot(at.z), at.y.abs()));
        let half_extent = Rect::from_points(reach).max.max(glam::Vec2::ZERO);
        let animated_radius =
            if data.animations.is_empty() { half_extent.length() } else { reach::animated_radius(&data, center) };
        Self(Arc::new(Checked { data, center, half_extent, animated_radius }))
    }

    /// The model's nodes, parts and animations.
    pub fn data(&self) -> &ModelData {
        &self.0.data
    }

    /// The index of the animation of this name.
    pub fn find_animation(&self, name: &str) -> Option<usize> {
        self.data().animations.iter().position(|animation| animation.name == name)
    }

    /// Checks that the model has an animation of this name.
    pub fn check_animation(&self, name: &str) -> Result<(), UnknownAnimation> {
        let available = || self.data().animations.iter().map(|clip| clip.name.clone()).collect();
        self.find_animation(name)
            .map(drop)
            .ok_or_else(|| UnknownAnimation { name: name.into(), available: available() })
    }

    /// All the model's triangles at rest, with their vertex colours and without their materials.
    pub fn to_mesh(&self) -> Result<Mesh, MeshError> {
        let mut posed = pose::Posed::default();
        posed.update(self.data(), &[]);
        let mut all = MeshData { positions: std::mem::take(&mut posed.positions), ..Default::default() };
        let meshes = || self.data().parts.iter().map(|part| part.mesh.data());
        if meshes().all(|mesh| !mesh.normals.is_empty()) {
            all.normals = posed.normals.iter().map(|normal| normal.normalize_or_zero()).collect();
        }
        for mesh in meshes() {
            let first = all.uvs.len() as u32;
            for [a, b, c] in mesh.indices.as_chunks().0.iter().map(|corners| corners.map(|corner| first + corner)) {
                all.indices.extend(if posed.is_mirrored([a, b, c]) { [a, c, b] } else { [a, b, c] });
            }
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

/// Spares the parts that have nothing translucent from being sorted and drawn twice.
fn mark_opaque_parts(parts: &mut [Part]) {
    let mut scanned = FxHashMap::default();
    let mut is_opaque = |image: &Image| match &image.texture().source {
        Source::Mips(mips) => {
            *scanned.entry(mips.id()).or_insert_with(|| mips.levels()[0].texels.iter().all(|texel| texel[3] == 255))
        }
        Source::Host(_) | Source::Layer(_) | Source::Model(_) => false,
    };
    for part in parts.iter_mut().filter(|part| part.alpha == AlphaMode::Auto && part.color.a >= 1.0) {
        if part.mesh.data().colors.iter().all(|color| color[3] == 255) && part.image.as_ref().is_none_or(&mut is_opaque)
        {
            part.alpha = AlphaMode::Opaque;
        }
    }
}

fn check(data: &ModelData) -> Result<(), ModelError> {
    if let Some(index) = (0..data.nodes.len()).find(|&index| data.nodes[index].parent.is_some_and(|p| p >= index)) {
        return Err(ModelError::Parent(index));
    }
    let exists = |node: usize| if node < data.nodes.len() { Ok(()) } else { Err(ModelError::Node(node)) };
    for (index, part) in data.parts.iter().enumerate() {
        part.node.map_or(Ok(()), exists)?;
        let vertices = part.mesh.data().positions.len();
        if part.morph_targets.iter().flat_map(|target| &target.offsets).any(|offset| offset.vertex as usize >= vertices)
        {
            return Err(ModelError::MorphTarget(index));
        }
        if let Some(Emission { light, uvs, .. }) = &part.emission
            && !(light.is_finite() && [0, vertices].contains(&uvs.len()) && uvs.iter().all(|uv| uv.is_finite()))
        {
            return Err(ModelError::Emission(index));
        }
        let Some(skin) = &part.skin else { continue };
        skin.joints.iter().try_for_each(|joint| exists(joint.node))?;
        let mut shares =
            skin.influences.iter().flat_map(|influence| influence.joints.into_iter().zip(influence.weights));
        let names_unknown_joint =
            shares.any(|(joint, weight)| weight != 0.0 && usize::from(joint) >= skin.joints.len());
        if names_unknown_joint || skin.influences.len() != vertices {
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
