//! Unity's rules for FBX and OBJ files: mirrored in x, scaled by the import settings, and welded by value.

use std::collections::HashMap;

use emberlay::MeshData;
use emberlay_assets::authored::{AuthoredFormat, AuthoredMaterial, AuthoredModel, AuthoredNode, AuthoredPart};
use glam::{Affine3A, Quat, Vec3};

use super::{Model, Node, OwnMaterial, SubMesh};
use crate::{
    Cause,
    source::{Asset, Project},
};

/// From the files' right-handed space to Unity's left-handed one.
const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

pub(super) fn read(project: &Project, asset: &Asset) -> Result<Model, Cause> {
    let format = match &*asset.extension() {
        "fbx" => AuthoredFormat::Fbx,
        "obj" => AuthoredFormat::Obj,
        _ => return Err(Cause::invalid("only FBX and OBJ models are read")),
    };
    let bytes = project.read(asset)?;
    let settings = project.import_settings(asset, "ModelImporter")?;
    let setting = |key| settings.get("meshes").get(key).text().parse::<f32>().ok().filter(|number| number.is_finite());
    let is_on = |key| setting(key) == Some(1.0);
    let file = AuthoredModel::read(&asset.path, &bytes, format, is_on("swapUVChannels").into())?;

    let in_file_units = format == AuthoredFormat::Fbx && setting("useFileScale") != Some(0.0);
    let unit = setting("globalScale").unwrap_or(1.0) * if in_file_units { file.meters_per_unit } else { 1.0 };
    let mut hierarchy = NodeList { nodes: Vec::new(), unit, bakes_axes: is_on("bakeAxisConversion") };
    // A lone node becomes the root. Meshes of an OBJ file always lie below the root.
    match &file.root.children[..] {
        [lone] if format == AuthoredFormat::Fbx && !is_on("preserveHierarchy") => hierarchy.add(lone, None, 1),
        _ => hierarchy.add(&file.root, None, 0),
    }
    let materials = file.materials.into_iter().map(own_material).collect();
    Ok(Model { nodes: hierarchy.nodes, materials, settings })
}

struct NodeList {
    nodes: Vec<Node>,
    /// Unity's units in one of the file's.
    unit: f32,
    /// Whether a top-level leaf has its rotation worked into its mesh.
    bakes_axes: bool,
}

impl NodeList {
    /// Adds a node and all below it. `depth` counts from the file's implicit root.
    fn add(&mut self, node: &AuthoredNode, parent: Option<usize>, depth: usize) {
        let name = if node.name.is_empty() { "default" } else { &node.name };
        let own = node.parent_from_node;
        let geometry = node.node_from_mesh;
        let is_baked = self.bakes_axes && depth == 1 && node.children.is_empty();
        let baked = if is_baked { own.rotation } else { Quat::IDENTITY };
        let node_from_mesh = Affine3A::from_scale(MIRROR * self.unit)
            * Affine3A::from_quat(baked)
            * Affine3A::from_scale_rotation_translation(geometry.scale, geometry.rotation, geometry.translation);
        let turn = own.rotation * baked.inverse();
        let index = self.nodes.len();
        self.nodes.push(Node {
            name: name.into(),
            path: parent.map_or("//RootNode/root".into(), |parent| format!("{}/{name}", self.nodes[parent].path)),
            parent,
            position: own.translation * MIRROR * self.unit,
            rotation: Quat::from_xyzw(turn.x, -turn.y, -turn.z, turn.w),
            scale: own.scale,
            parts: node.parts.iter().filter_map(|part| sub_mesh(part, node_from_mesh)).collect(),
        });
        node.children.iter().for_each(|child| self.add(child, Some(index), depth + 1));
    }
}

/// The part in its node's space, with equal vertices joined. `None` if it is empty or not valid.
fn sub_mesh(part: &AuthoredPart, node_from_mesh: Affine3A) -> Option<SubMesh> {
    let source = &part.mesh;
    let mut mesh = MeshData::default();
    let mut vertex_by_value = HashMap::new();
    for vertex in source.indices.iter().map(|&index| index as usize) {
        let position = node_from_mesh.transform_point3(*source.positions.get(vertex)?);
        let normal = source.normals.get(vertex).copied().unwrap_or_default();
        let normal = node_from_mesh.transform_vector3(normal).normalize_or(Vec3::Y);
        let uv = source.uvs.get(vertex).copied().unwrap_or_default();
        let color = source.colors.get(vertex).copied();
        let key = ([position, normal, uv.extend(0.0)].map(|vector| vector.to_array().map(f32::to_bits)), color);
        mesh.indices.push(*vertex_by_value.entry(key).or_insert_with(|| {
            mesh.positions.push(position);
            mesh.normals.push(normal);
            mesh.uvs.push(uv);
            mesh.colors.extend(color);
            mesh.positions.len() as u32 - 1
        }));
    }
    let is_valid = !mesh.indices.is_empty() && emberlay::Mesh::new(mesh.clone()).is_ok();
    is_valid.then(|| SubMesh { material: part.material.clone(), mesh })
}

fn own_material(AuthoredMaterial { name, color, texture }: AuthoredMaterial) -> OwnMaterial {
    // A texture takes the colour's place.
    OwnMaterial { name, color: color.filter(|_| texture.is_none()).unwrap_or(Vec3::ONE), texture }
}
