//! The meshes that renderers and shapes refer to, as files of the output.

use std::rc::Rc;

use emberlay::{MeshData, Resources, particles::AssetPath};
use glam::{Mat3A, Vec3};
use xxhash_rust::xxh64::xxh64;

use super::{Assets, built_in, glb, material::SolidShading, model::Model, or_missing, stand_in};
use crate::source::{Field, Guid, Reference};

/// Toward the light on lit props, and the share of their colour that they have without it.
const LIGHT: Vec3 = Vec3::new(-0.36, 0.6, -0.71);
const AMBIENT: f32 = 0.45;

/// A mesh of the project, or a built-in one.
pub(crate) struct Mesh {
    name: String,
    /// One for each material, and at least one.
    parts: Vec<MeshData>,
    built_in: Option<AssetPath>,
}

#[cfg(feature = "screens")]
impl Mesh {
    /// How far it reaches from its origin.
    pub fn radius(&self) -> f32 {
        self.parts.iter().flat_map(|part| &part.positions).map(|position| position.length()).fold(0.0, f32::max)
    }
}

impl Assets<'_> {
    /// The mesh that a field points at. If it is not to be had, the note says what is shown `instead`.
    pub fn mesh(&self, field: &Field, instead: &str) -> Option<Mesh> {
        or_missing(self.find_mesh(field.value.reference()?), field, instead)
    }

    fn find_mesh(&self, reference: Reference) -> Result<Mesh, String> {
        if let Some(id) = built_in::id(reference) {
            let name = stand_in::mesh(id).ok_or_else(|| format!("built-in mesh {id} is unknown"))?;
            let path = AssetPath::from(format!("builtin:{name}"));
            let data = Resources::default().mesh(&path).map_err(|error| error.to_string())?.data().clone();
            return Ok(Mesh { name: name.into(), parts: vec![data], built_in: Some(path) });
        }
        let guid = reference.guid.ok_or("a mesh that is saved inside a scene is not read")?;
        let model = self.model(guid)?;
        let (name, parts) =
            model.mesh(reference.id).ok_or_else(|| format!("its model has no mesh with the id {}", reference.id))?;
        Ok(Mesh { name, parts, built_in: None })
    }

    pub(super) fn model(&self, guid: Guid) -> Result<Rc<Model>, String> {
        self.models.get(guid, || self.load(guid, "model", |asset| Model::read(self.project, asset).map(Rc::new)))
    }

    /// All parts of a mesh as one file.
    pub fn mesh_path(&self, mesh: &Mesh) -> AssetPath {
        let mut whole = MeshData::default();
        for part in &mesh.parts {
            whole.indices.extend(part.indices.iter().map(|index| index + whole.positions.len() as u32));
            whole.positions.extend(&part.positions);
            whole.normals.extend(&part.normals);
            whole.uvs.extend(&part.uvs);
            whole.colors.extend(&part.colors);
        }
        self.write_mesh(mesh.built_in.clone(), &mesh.name, whole)
    }

    /// The part for a renderer's material number `index`. Unity draws the last part again for each material too many.
    pub fn part_path(
        &self,
        mesh: &Mesh,
        index: usize,
        solid: Option<SolidShading>,
        effect_from_mesh: Mat3A,
    ) -> AssetPath {
        let mut part = mesh.parts[index.min(mesh.parts.len() - 1)].clone();
        if let Some(solid) = solid {
            make_solid(&mut part, solid, effect_from_mesh);
        }
        self.write_mesh(mesh.built_in.clone().filter(|_| solid.is_none()), &mesh.name, part)
    }

    pub(super) fn write_mesh(&self, built_in: Option<AssetPath>, name: &str, mesh: MeshData) -> AssetPath {
        let path = built_in.unwrap_or_else(|| {
            let bytes = glb::write(&mesh);
            self.add_once(xxh64(&bytes, 0).to_string(), || self.add_file("meshes/", name, "glb", bytes))
        });
        self.meshes.borrow_mut().insert(path.clone(), mesh);
        path
    }
}

/// An effect has no depth buffer and no lights. A prop stands still, so both can be worked into its mesh.
fn make_solid(
    mesh: &mut MeshData,
    SolidShading { is_lit, takes_vertex_colors, .. }: SolidShading,
    effect_from_mesh: Mat3A,
) {
    let normal_matrix = effect_from_mesh.inverse().transpose();
    let color = |(index, normal): (usize, &Vec3)| {
        let [r, g, b, _] = mesh.colors.get(index).copied().filter(|_| takes_vertex_colors).unwrap_or([255; 4]);
        let facing = (normal_matrix * *normal).normalize_or(LIGHT).dot(LIGHT).max(0.0);
        let light = if is_lit { AMBIENT + (1.0 - AMBIENT) * facing } else { 1.0 };
        let [r, g, b] = [r, g, b].map(|channel| (f32::from(channel) * light).round() as u8);
        [r, g, b, 255]
    };
    mesh.colors = mesh.normals.iter().enumerate().map(color).collect();
    let depth = |triangle: &[u32; 3]| {
        (effect_from_mesh * triangle.iter().map(|&corner| mesh.positions[corner as usize]).sum::<Vec3>()).z
    };
    mesh.indices.as_chunks_mut().0.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
}
