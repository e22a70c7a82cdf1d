//! FBX and OBJ files as Unity imports them: mirrored in x, scaled by their settings, and cut into named meshes.

use std::{collections::HashMap, rc::Rc};

use emberlay::MeshData;
use emberlay_assets::limits::MODEL_VERTICES;
use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::{
    Cause,
    source::{Asset, FileId, Guid, Object, Objects, Project, Reference, Value, name_table},
};

const MAX_DEPTH: u32 = 50;
const MAX_MEMORY: usize = 1 << 30;
const MESH: Class = Class { name: "Mesh", number: 43 };
const MATERIAL: Class = Class { name: "Material", number: 21 };
/// The ids of two things that come with the editor.
const DEFAULT_MATERIAL: FileId = 10303;
const STANDARD_SHADER: FileId = 46;
const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

#[derive(Clone, Copy)]
struct Class {
    name: &'static str,
    number: i64,
}

/// A model's nodes, each after its parent.
pub(super) struct Model {
    nodes: Vec<Node>,
    materials: Vec<OwnMaterial>,
    settings: Value,
}

/// A material that the file itself holds.
struct OwnMaterial {
    name: String,
    color: Vec3,
    /// The name of its texture's file, without the folder.
    texture: Option<String>,
}

impl OwnMaterial {
    fn read(material: &ufbx::Material) -> Self {
        let diffuse = &material.fbx.diffuse_color;
        let ufbx::Vec4 { x, y, z, .. } = diffuse.value_vec4;
        let texture = diffuse.texture.as_ref().and_then(|texture| texture.filename.rsplit(['/', '\\']).next());
        Self {
            name: material.element.name.to_string(),
            // A texture takes the colour's place.
            color: if diffuse.has_value && texture.is_none() { vec3(ufbx::Vec3 { x, y, z }) } else { Vec3::ONE },
            texture: texture.map(Into::into),
        }
    }
}

fn built_in(id: FileId) -> Value {
    Value::Reference(Reference { id, guid: Some(Guid(0xf << 60)) })
}

struct Node {
    name: String,
    /// The names from the root down, as Unity hashes them.
    path: String,
    parent: Option<usize>,
    position: Vec3,
    rotation: Quat,
    scale: Vec3,
    /// Its triangles for each of its materials, with that material's name.
    parts: Vec<(String, MeshData)>,
}

fn vec3(vector: ufbx::Vec3) -> Vec3 {
    Vec3::new(vector.x as f32, vector.y as f32, vector.z as f32)
}

fn quat(turn: ufbx::Quat) -> Quat {
    Quat::from_xyzw(turn.x as f32, turn.y as f32, turn.z as f32, turn.w as f32)
}

impl Model {
    pub fn read(asset: &Asset) -> Result<Self, Cause> {
        let file_format = match &*asset.extension() {
            "fbx" => ufbx::FileFormat::Fbx,
            "obj" => ufbx::FileFormat::Obj,
            _ => return Err(Cause::invalid("only FBX and OBJ models are read")),
        };
        let limited = || ufbx::AllocatorOpts { memory_limit: MAX_MEMORY, ..Default::default() };
        let options = ufbx::LoadOpts {
            file_format,
            temp_allocator: limited(),
            result_allocator: limited(),
            node_depth_limit: MAX_DEPTH,
            ignore_animation: true,
            ignore_embedded: true,
            generate_missing_normals: true,
            pivot_handling: ufbx::PivotHandling::AdjustToPivot,
            space_conversion: ufbx::SpaceConversion::AdjustTransforms,
            target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
            ..Default::default()
        };
        let scene = ufbx::load_memory(&asset.read()?, options)
            .map_err(|error| Cause::invalid(format!("the model is damaged: {}", &*error.description)))?;
        let triangles: usize = scene.nodes.iter().filter_map(|node| Some(node.mesh.as_ref()?.num_triangles)).sum();
        if triangles > MODEL_VERTICES {
            return Err(Cause::Limit { limit: MODEL_VERTICES, what: "triangles" });
        }
        let settings = asset.settings("ModelImporter")?;
        let setting =
            |key| settings.get("meshes").get(key).text().parse::<f32>().ok().filter(|number| number.is_finite());
        let in_file_units = file_format == ufbx::FileFormat::Fbx && setting("useFileScale") != Some(0.0);
        let unit =
            setting("globalScale").unwrap_or(1.0) * if in_file_units { scene.settings.unit_meters as f32 } else { 1.0 };
        let uv_set = usize::from(setting("swapUVChannels") == Some(1.0));
        let bakes_axes = setting("bakeAxisConversion") == Some(1.0);

        // A lone node becomes the root. Meshes of an OBJ file always lie below it.
        let keeps_root = file_format == ufbx::FileFormat::Obj || setting("preserveHierarchy") == Some(1.0);
        let root: &ufbx::Node = if scene.root_node.children.len() == 1 && !keeps_root {
            &scene.root_node.children[0]
        } else {
            &scene.root_node
        };
        let mut nodes: Vec<Node> = Vec::new();
        let mut pending = vec![(root, None)];
        while let Some((node, parent)) = pending.pop() {
            let name = Some(&*node.element.name).filter(|name| !name.is_empty()).unwrap_or("default");
            let (own, geometry) = (&node.local_transform, &node.geometry_transform);
            let baked = if bakes_axes && node.node_depth == 1 && node.children.is_empty() {
                quat(own.rotation)
            } else {
                Quat::IDENTITY
            };
            let node_from_mesh = Affine3A::from_scale(MIRROR * unit)
                * Affine3A::from_quat(baked)
                * Affine3A::from_scale_rotation_translation(
                    vec3(geometry.scale),
                    quat(geometry.rotation),
                    vec3(geometry.translation),
                );
            let turn = quat(own.rotation) * baked.inverse();
            pending.extend((0..node.children.len()).rev().map(|index| (&node.children[index], Some(nodes.len()))));
            nodes.push(Node {
                name: name.into(),
                path: parent.map_or("//RootNode/root".into(), |parent: usize| format!("{}/{name}", nodes[parent].path)),
                parent,
                position: vec3(own.translation) * MIRROR * unit,
                rotation: Quat::from_xyzw(turn.x, -turn.y, -turn.z, turn.w),
                scale: vec3(own.scale),
                parts: node.mesh.as_ref().map(|mesh| parts(mesh, node_from_mesh, uv_set)).unwrap_or_default(),
            });
        }
        let materials = scene.materials.iter().map(|material| OwnMaterial::read(material)).collect();
        Ok(Self { nodes, materials, settings })
    }

    /// The id of an object: as the import settings list it, or else the hash of its path that newer editors use.
    fn id_of(&self, name: &str, path: &str, class: Class) -> FileId {
        let listed =
            name_table(&self.settings).into_iter().find(|entry| entry.0 / 100_000 == class.number && entry.1 == name);
        let hash = || xxhash_rust::xxh64::xxh64(format!("Type:{}->{path}0", class.name).as_bytes(), 0) as FileId;
        listed.map_or_else(hash, |entry| entry.0)
    }

    /// The id of a node's object.
    fn id(&self, node: &Node, class: Class) -> FileId {
        let name = if node.parent.is_none() { "//RootNode" } else { &node.name };
        match class.name {
            "Mesh" => self.id_of(&node.name, &node.name, class),
            "GameObject" => self.id_of(name, &node.path, class),
            component => self.id_of(name, &format!("{}/{component}", node.path), class),
        }
    }

    /// The name of a mesh, and its triangles for each material.
    pub fn mesh(&self, id: FileId) -> Option<(String, Vec<MeshData>)> {
        let mut meshes = self.nodes.iter().filter(|node| !node.parts.is_empty());
        let only = meshes.clone().next().filter(|_| meshes.clone().count() == 1);
        let node = meshes.find(|node| self.id(node, MESH) == id).or(only)?;
        Some((node.name.clone(), node.parts.iter().map(|part| part.1.clone()).collect()))
    }

    /// A reference to the file's material of this name, or to what the import settings put in its place.
    fn material(&self, name: &str, guid: Guid) -> Value {
        let mut replaced = self.settings.get("externalObjects").items().iter();
        let mode = self.settings.get("materials").any(&["materialImportMode", "importMaterials"]);
        match replaced.find(|entry| entry.get("first").get("name").text() == name) {
            Some(entry) => entry.get("second").clone(),
            None if name.is_empty() || mode.integer() == Some(0) => built_in(DEFAULT_MATERIAL),
            None => Value::Reference(Reference { id: self.id_of(name, name, MATERIAL), guid: Some(guid) }),
        }
    }

    /// One of the file's materials, as a `.mat` file would hold it. Its texture is found in the project by name.
    pub fn own_material(&self, id: FileId, project: &Project) -> Option<Value> {
        let only = self.materials.first().filter(|_| self.materials.len() == 1);
        let material = self.materials.iter().find(|own| self.id_of(&own.name, &own.name, MATERIAL) == id).or(only)?;
        let texture = material.texture.as_ref().and_then(|name| {
            let named = project.assets().iter().filter(|(_, asset)| asset.name().eq_ignore_ascii_case(name));
            let (&guid, _) = named.min_by_key(|(_, asset)| &asset.path)?;
            Some(Value::map([("m_Texture", Value::Reference(Reference { id: 1, guid: Some(guid) }))]))
        });
        let [r, g, b] = material.color.to_array().map(Value::number);
        let one = |name, value| Value::List(Rc::new(vec![Value::map([(name, value)])]));
        let properties = Value::map([
            ("m_Colors", one("_Color", Value::map([("r", r), ("g", g), ("b", b)]))),
            ("m_TexEnvs", one("_MainTex", texture.unwrap_or_default())),
        ]);
        Some(Value::map([("m_Shader", built_in(STANDARD_SHADER)), ("m_SavedProperties", properties)]))
    }
}

/// In the order in which the faces first use the materials, as Unity's sub-meshes are.
fn parts(mesh: &ufbx::Mesh, node_from_mesh: Affine3A, uv_set: usize) -> Vec<(String, MeshData)> {
    let uvs = mesh.uv_sets.get(uv_set).map_or(&mesh.vertex_uv, |set| &set.vertex_uv);
    let part = |&index: &u32| {
        let (mut data, mut corners, mut known) = (MeshData::default(), Vec::new(), HashMap::new());
        for &face in mesh.material_parts.get(index as usize)?.face_indices.iter() {
            ufbx::triangulate_face_vec(&mut corners, mesh, mesh.faces[face as usize]);
            for corner in corners.iter().map(|&corner| corner as usize) {
                let position = node_from_mesh.transform_point3(vec3(mesh.vertex_position[corner]));
                let normal = if mesh.vertex_normal.exists { vec3(mesh.vertex_normal[corner]) } else { Vec3::ZERO };
                let normal = node_from_mesh.transform_vector3(normal).normalize_or(Vec3::Y);
                let uv =
                    uvs.exists.then(|| uvs[corner]).map_or(Vec2::ZERO, |uv| Vec2::new(uv.x as f32, 1.0 - uv.y as f32));
                let color = mesh.vertex_color.exists.then(|| mesh.vertex_color[corner]);
                let color = color
                    .map(|color| [color.x, color.y, color.z, color.w].map(|channel| (channel * 255.0).round() as u8));
                let key = ([position, normal, uv.extend(0.0)].map(|vector| vector.to_array().map(f32::to_bits)), color);
                data.indices.push(*known.entry(key).or_insert_with(|| {
                    data.positions.push(position);
                    data.normals.push(normal);
                    data.uvs.push(uv);
                    data.colors.extend(color);
                    data.positions.len() as u32 - 1
                }));
            }
        }
        let name = mesh.materials.get(index as usize).map(|material| material.element.name.to_string());
        let is_sound = !data.indices.is_empty() && emberlay::Mesh::new(data.clone()).is_ok();
        is_sound.then(|| (name.unwrap_or_default(), data))
    };
    mesh.material_part_usage_order.iter().filter_map(part).collect()
}

/// The objects of the prefab that Unity makes of a model file.
pub(crate) fn model_as_prefab(asset: &Asset, guid: Guid) -> Result<Objects, Cause> {
    let [game_object, transform, filter, renderer] =
        [("GameObject", 1), ("Transform", 4), ("MeshFilter", 33), ("MeshRenderer", 23)]
            .map(|(name, number)| Class { name, number });
    let numbers = |numbers: &[f32]| {
        let entries = ["x", "y", "z", "w"].into_iter().zip(numbers);
        Value::Map(Rc::new(entries.map(|(key, number)| (key.into(), Value::number(*number))).collect()))
    };
    let (model, mut objects) = (Model::read(asset)?, Objects::new());
    for node in &model.nodes {
        let mut add = |class: Class, body| {
            let id = model.id(node, class);
            objects.insert(id, Object { id, class: class.name.into(), stripped: false, body });
        };
        let owner = || ("m_GameObject", Value::local(model.id(node, game_object)));
        let name = if node.parent.is_some() { node.name.as_str().into() } else { asset.stem() };
        add(game_object, Value::map([("m_Name", Value::from(&*name))]));
        let place = [
            owner(),
            ("m_Father", Value::local(node.parent.map_or(0, |parent| model.id(&model.nodes[parent], transform)))),
            ("m_LocalPosition", numbers(&node.position.to_array())),
            ("m_LocalRotation", numbers(&node.rotation.to_array())),
            ("m_LocalScale", numbers(&node.scale.to_array())),
        ];
        add(transform, Value::map(place));
        if !node.parts.is_empty() {
            let mesh = Value::Reference(Reference { id: model.id(node, MESH), guid: Some(guid) });
            add(filter, Value::map([owner(), ("m_Mesh", mesh)]));
            let materials = node.parts.iter().map(|part| model.material(&part.0, guid)).collect();
            add(renderer, Value::map([owner(), ("m_Materials", Value::List(Rc::new(materials)))]));
        }
    }
    Ok(objects)
}
