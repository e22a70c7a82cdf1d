//! The objects that Unity makes of a model file, and the ids by which other files refer to them.

#[cfg(feature = "fbx")]
mod import;

use std::rc::Rc;

use emberlay::MeshData;
use glam::{Quat, Vec3};

use super::built_in;
use crate::{
    Cause,
    source::{Asset, FileId, Guid, Object, Objects, Project, Reference, Value, name_table},
};

const MESH: Class = Class { name: "Mesh", number: 43 };
const MATERIAL: Class = Class { name: "Material", number: 21 };
/// A listed id is its class number times this, plus a count.
const IDS_PER_CLASS: FileId = 100_000;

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

struct Node {
    name: String,
    /// The names from the root down, as Unity hashes them.
    path: String,
    parent: Option<usize>,
    position: Vec3,
    rotation: Quat,
    scale: Vec3,
    parts: Vec<SubMesh>,
}

/// A node's triangles of one material.
struct SubMesh {
    material: String,
    mesh: MeshData,
}

impl Model {
    #[cfg(feature = "fbx")]
    pub fn read(project: &Project, asset: &Asset) -> Result<Self, Cause> {
        import::read(project, asset)
    }

    #[cfg(not(feature = "fbx"))]
    pub fn read(_: &Project, _: &Asset) -> Result<Self, Cause> {
        Err(Cause::FeatureOff { what: "reading a model", feature: "fbx" })
    }

    /// The id of an object: as the import settings list it, or else the hash of its path that newer editors use.
    fn id_of(&self, name: &str, path: &str, class: Class) -> FileId {
        let listed = name_table(&self.settings)
            .into_iter()
            .find(|entry| entry.0 / IDS_PER_CLASS == class.number && entry.1 == name);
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
        Some((node.name.clone(), node.parts.iter().map(|part| part.mesh.clone()).collect()))
    }

    /// A reference to the file's material of this name, or to what the import settings put in its place.
    fn material(&self, name: &str, guid: Guid) -> Value {
        let mut replaced = self.settings.get("externalObjects").items().iter();
        let mode = self.settings.get("materials").any(&["materialImportMode", "importMaterials"]);
        match replaced.find(|entry| entry.get("first").get("name").text() == name) {
            Some(entry) => entry.get("second").clone(),
            None if name.is_empty() || mode.integer() == Some(0) => built_in::reference(built_in::DEFAULT_MATERIAL),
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
        Some(Value::map([
            ("m_Shader", built_in::reference(built_in::STANDARD_SHADER)),
            ("m_SavedProperties", properties),
        ]))
    }
}

/// The objects of the prefab that Unity makes of a model file.
pub(crate) fn model_as_prefab(project: &Project, asset: &Asset, guid: Guid) -> Result<Objects, Cause> {
    let [game_object, transform, filter, renderer] =
        [("GameObject", 1), ("Transform", 4), ("MeshFilter", 33), ("MeshRenderer", 23)]
            .map(|(name, number)| Class { name, number });
    let numbers = |numbers: &[f32]| {
        let entries = ["x", "y", "z", "w"].into_iter().zip(numbers);
        Value::Map(Rc::new(entries.map(|(key, number)| (key.into(), Value::number(*number))).collect()))
    };
    let model = Model::read(project, asset)?;
    let mut objects = Objects::new();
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
            let materials = node.parts.iter().map(|part| model.material(&part.material, guid)).collect();
            add(renderer, Value::map([owner(), ("m_Materials", Value::List(Rc::new(materials)))]));
        }
    }
    Ok(objects)
}
