//! Wavefront OBJ, with its MTL files.

use std::{
    cell::RefCell,
    collections::HashMap,
    path::{Path, PathBuf},
};

use emberlay::{
    Color, MeshData,
    model::{AlphaMode, ModelData, Part},
};
use glam::Vec2;
use tobj::LoadError;

use super::{Reader, mirror};
use crate::{Error, Location, files::text, resolve};

pub(super) fn read(reader: &mut Reader, bytes: &[u8]) -> Result<ModelData, Error> {
    let path = reader.path;
    let text = text(path, bytes)?;
    let statements = |keyword| text.lines().filter(move |line| line.split_whitespace().next() == Some(keyword));
    let triangles = statements("f").map(|face| face.split_whitespace().count().saturating_sub(3)).sum();
    reader.reserve(statements("v").count(), triangles)?;

    // The parser wants a `Fn`, and does not say which file a material came from.
    let libraries = RefCell::new(Libraries { reader, file_of_material: Vec::new() });
    let mut unread = text.as_bytes();
    let parsed = tobj::load_obj_buf(&mut unread, &tobj::GPU_LOAD_OPTIONS, |name| Ok(libraries.borrow_mut().load(name)));
    let (objects, materials) = parsed.map_err(|error| explain(path, text, unread.len(), error))?;
    let Libraries { reader, file_of_material } = libraries.into_inner();
    let materials = materials.unwrap_or_default();

    let mut model = ModelData::default();
    for tobj::Model { mesh, .. } in objects.iter().filter(|object| !object.mesh.indices.is_empty()) {
        reader.reserve_part()?;
        let mut part = Part::new(reader.mesh(mesh_data(mesh))?);
        if let Some((material, file)) = mesh.material_id.and_then(|id| materials.get(id).zip(file_of_material.get(id)))
        {
            part.image = material.diffuse_texture.as_ref().and_then(|map| reader.texture(file, without_options(map)));
            // Exporters write a grey or black `Kd` beside a map, which they mean to replace it.
            let [r, g, b] = material.diffuse.filter(|_| part.image.is_none()).unwrap_or([1.0; 3]);
            part.color = Color::new(r, g, b, material.dissolve.unwrap_or(1.0));
            part.alpha = match material.dissolve_texture {
                _ if part.color.a < 1.0 => AlphaMode::Blend,
                Some(_) => AlphaMode::Cutoff(0.5),
                None => AlphaMode::Opaque,
            };
        }
        model.parts.push(part);
    }
    Ok(model)
}

struct Libraries<'a, 'b> {
    reader: &'a mut Reader<'b>,
    file_of_material: Vec<PathBuf>,
}

type Library = (Vec<tobj::Material>, HashMap<String, usize>);

impl Libraries<'_, '_> {
    fn load(&mut self, name: &Path) -> Library {
        let path = resolve(self.reader.path, &name.to_string_lossy());
        if !self.reader.wants_materials || self.file_of_material.contains(&path) {
            return Library::default();
        }
        let loaded = self.reader.loader.bytes(&path).and_then(|bytes| {
            let text = text(&path, &bytes)?;
            let mut unread = text.as_bytes();
            tobj::load_mtl_buf(&mut unread).map_err(|error| explain(&path, text, unread.len(), error))
        });
        let library = self.reader.or_note(loaded).unwrap_or_default();
        self.file_of_material.extend(library.0.iter().map(|_| path.clone()));
        library
    }
}

fn mesh_data(mesh: &tobj::Mesh) -> MeshData {
    let mut data = MeshData::default();
    data.positions = mesh.positions.as_chunks().0.iter().copied().map(mirror).collect();
    data.indices.clone_from(&mesh.indices);
    // Where only some faces give an attribute, nothing says which vertices have it.
    let count = data.positions.len();
    if mesh.normals.len() == 3 * count {
        data.normals = mesh.normals.as_chunks().0.iter().copied().map(mirror).collect();
    }
    if mesh.texcoords.len() == 2 * count {
        data.uvs = mesh.texcoords.as_chunks().0.iter().map(|&[u, v]| Vec2::new(u, 1.0 - v)).collect();
    }
    let colors = mesh.vertex_color.as_chunks().0.iter();
    data.colors = colors.map(|&[r, g, b]| Color::new(r, g, b, 1.0).to_rgba8()).collect();
    data
}

/// The file's name in a statement such as `-s 1 1 1 -clamp on my wood.png`.
fn without_options(mut map: &str) -> &str {
    let mut has_options = false;
    while let Some((word, rest)) = map.split_once(char::is_whitespace) {
        has_options |= word.starts_with('-');
        if !(word.starts_with('-') || has_options && (matches!(word, "on" | "off") || word.parse::<f32>().is_ok())) {
            break;
        }
        map = rest.trim_start();
    }
    map
}

/// The parser stops after the line at fault, but finds a face's bad index only at the end of its object.
fn explain(path: &Path, text: &str, unread: usize, error: LoadError) -> Error {
    let message = match error {
        LoadError::FaceVertexOutOfBounds => return Error::invalid(path, "a face names a vertex that does not exist"),
        LoadError::FaceTexCoordOutOfBounds => return Error::invalid(path, "a face names a `vt` that does not exist"),
        LoadError::FaceNormalOutOfBounds => return Error::invalid(path, "a face names a `vn` that does not exist"),
        LoadError::FaceColorOutOfBounds => return Error::invalid(path, "only some of the vertices have a colour"),
        LoadError::PositionParseError | LoadError::NormalParseError => "expected three numbers".into(),
        LoadError::TexcoordParseError => "expected two numbers".into(),
        LoadError::FaceParseError => "expected corners such as `1`, `1/2` or `1/2/3`".into(),
        other => other.to_string(),
    };
    let read = text[..text.len() - unread].trim_end();
    let start = read.rfind('\n').map_or(0, |newline| newline + 1);
    Error::invalid(path, message).at(Location::new(text, start..read.len()), "")
}
