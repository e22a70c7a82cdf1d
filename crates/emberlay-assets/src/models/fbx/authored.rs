//! A model's hierarchy as its author saved it, for importers that name and place meshes by another engine's rules.

use std::path::Path;

use emberlay::MeshData;
use glam::{Quat, Vec3};

use super::{color, corners::Corners, floats, load};
use crate::{Error, limits, models::check_limit};

/// The deepest hierarchy that is read. Importers walk one by recursion.
const MAX_NODE_DEPTH: u32 = 50;

/// The formats that an [`AuthoredModel`] is read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AuthoredFormat {
    /// Binary or text.
    Fbx,
    /// Without its material library.
    Obj,
}

/// Named nodes at rest, right-handed with y up, in the file's own units. Each node's origin is its pivot.
#[derive(Debug)]
pub struct AuthoredModel {
    /// The file's implicit root, which has no name.
    pub root: AuthoredNode,
    /// All that the file holds, used or not.
    pub materials: Vec<AuthoredMaterial>,
    /// The length of the unit that the file states.
    pub meters_per_unit: f32,
}

/// A node of an [`AuthoredModel`].
#[derive(Debug)]
pub struct AuthoredNode {
    /// May be empty, and need not be unique.
    pub name: String,
    /// Where the node is in its parent.
    pub parent_from_node: AuthoredTransform,
    /// FBX's geometric transform, which children do not inherit.
    pub node_from_mesh: AuthoredTransform,
    /// One for each material, in the order in which the faces first use them.
    pub parts: Vec<AuthoredPart>,
    /// In the file's order.
    pub children: Vec<AuthoredNode>,
}

/// Scale, then rotation, then translation.
#[derive(Clone, Copy, Debug)]
pub struct AuthoredTransform {
    /// In the file's units.
    pub translation: Vec3,
    /// Pre- and post-rotation included.
    pub rotation: Quat,
    /// A factor for each axis.
    pub scale: Vec3,
}

/// The triangles of one material.
#[derive(Debug)]
pub struct AuthoredPart {
    /// The material's name, or empty.
    pub material: String,
    /// Has normals, but is not validated.
    pub mesh: MeshData,
}

/// The diffuse part of a material.
#[derive(Debug)]
pub struct AuthoredMaterial {
    /// As [`AuthoredPart::material`] has it.
    pub name: String,
    /// Red, green and blue from 0 to 1, if the file states them.
    pub color: Option<Vec3>,
    /// The texture's file name. Its folder, which is one on the artist's machine, is left out.
    pub texture: Option<String>,
}

impl AuthoredModel {
    /// Reads no other file. `path` names this one in errors, and `uv_set` picks the meshes' texture coordinates.
    pub fn read(path: &Path, bytes: &[u8], format: AuthoredFormat, uv_set: usize) -> Result<Self, Error> {
        let options = ufbx::LoadOpts {
            file_format: match format {
                AuthoredFormat::Fbx => ufbx::FileFormat::Fbx,
                AuthoredFormat::Obj => ufbx::FileFormat::Obj,
            },
            node_depth_limit: MAX_NODE_DEPTH,
            ignore_animation: true,
            ignore_embedded: true,
            generate_missing_normals: true,
            pivot_handling: ufbx::PivotHandling::AdjustToPivot,
            space_conversion: ufbx::SpaceConversion::AdjustTransforms,
            ..Default::default()
        };
        let scene = load(path, bytes, options)?;
        let triangles = scene.nodes.iter().filter_map(|node| Some(node.mesh.as_ref()?.num_triangles)).sum();
        check_limit(path, triangles, limits::MODEL_VERTICES, "triangles")?;
        Ok(Self {
            root: node(&scene.root_node, uv_set),
            materials: scene.materials.iter().map(|each| material(each)).collect(),
            meters_per_unit: scene.settings.unit_meters as f32,
        })
    }
}

fn node(source: &ufbx::Node, uv_set: usize) -> AuthoredNode {
    AuthoredNode {
        name: source.element.name.to_string(),
        parent_from_node: transform(&source.local_transform),
        node_from_mesh: transform(&source.geometry_transform),
        parts: source.mesh.as_ref().map(|mesh| parts(mesh, uv_set)).unwrap_or_default(),
        children: source.children.iter().map(|child| node(child, uv_set)).collect(),
    }
}

fn transform(source: &ufbx::Transform) -> AuthoredTransform {
    let ufbx::Quat { x, y, z, w } = source.rotation;
    AuthoredTransform {
        translation: floats(source.translation).into(),
        rotation: Quat::from_array([x, y, z, w].map(|number| number as f32)),
        scale: floats(source.scale).into(),
    }
}

fn parts(mesh: &ufbx::Mesh, uv_set: usize) -> Vec<AuthoredPart> {
    let part = |&index: &u32| {
        let (corners, mut data) = Corners::triangulate(mesh, mesh.material_parts.get(index as usize)?);
        data.uvs = corners.uvs(uv_set, None);
        let material = mesh.materials.get(index as usize).map(|material| material.element.name.to_string());
        Some(AuthoredPart { material: material.unwrap_or_default(), mesh: data })
    };
    mesh.material_part_usage_order.iter().filter_map(part).collect()
}

fn material(source: &ufbx::Material) -> AuthoredMaterial {
    let diffuse = &source.fbx.diffuse_color;
    let texture = diffuse.texture.as_ref().and_then(|texture| texture.filename.rsplit(['/', '\\']).next());
    AuthoredMaterial {
        name: source.element.name.to_string(),
        color: diffuse.has_value.then(|| Vec3::from_slice(&color(diffuse.value_vec4).to_array())),
        texture: texture.map(Into::into),
    }
}
