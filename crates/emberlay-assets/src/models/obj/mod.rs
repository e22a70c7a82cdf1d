//! Wavefront OBJ, with its MTL files.

use std::{
    borrow::Cow,
    cell::RefCell,
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use emberlay::{
    Color, MeshData,
    model::{AlphaMode, ModelData, Part},
};
use glam::{Vec2, Vec3};
use tobj::LoadError;

use super::{Reader, mirror};
use crate::{
    Error, Level, Location,
    files::{text, with_line_feeds},
    limits, resolve,
};

pub(super) fn read(reader: &mut Reader, bytes: &[u8]) -> Result<ModelData, Error> {
    let path = reader.path;
    let text = &*lenient_text(reader, path, bytes)?;
    let statements = |keyword| text.lines().filter(move |line| line.split_whitespace().next() == Some(keyword));
    let faces = statements("f").map(|face| face.split_whitespace().count() - 1);
    let (triangles, most) =
        faces.fold((0, 0), |(sum, most), corners| (sum + corners.saturating_sub(2), corners.max(most)));
    reader.check_limit(most, limits::FACE_CORNERS, "corners in one face")?;
    reader.reserve(statements("v").count(), triangles)?;

    // The parser wants a `Fn`, and does not say which file a material came from.
    let libraries = RefCell::new(Libraries { reader, file_of_material: Vec::new(), has_read_one: false });
    let mut unread = text.as_bytes();
    let options = tobj::LoadOptions { triangulate: false, ..tobj::GPU_LOAD_OPTIONS };
    let parsed = tobj::load_obj_buf(&mut unread, &options, |name| Ok(libraries.borrow_mut().load(name)));
    let (objects, materials) = parsed.map_err(|error| explain(path, text, unread.len(), error))?;
    let Libraries { reader, file_of_material, has_read_one } = libraries.into_inner();
    let materials = materials.unwrap_or_default();
    let known: HashSet<_> = materials.iter().map(|material| &*material.name).collect();
    let mut used = statements("usemtl").map(|line| line.trim().trim_start_matches("usemtl").trim_start());
    if let Some(name) = used.find(|name| has_read_one && !known.contains(name)) {
        reader.note(Level::Missing, format_args!("no MTL file has the material {name:?}"));
    }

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
    has_read_one: bool,
}

type Library = (Vec<tobj::Material>, HashMap<String, usize>);

impl Libraries<'_, '_> {
    fn load(&mut self, name: &Path) -> Library {
        let path = resolve(self.reader.path, &name.to_string_lossy());
        if !self.reader.wants_materials || self.file_of_material.contains(&path) {
            return Library::default();
        }
        let loaded = self.reader.bytes(&path).and_then(|bytes| {
            let text = &*lenient_text(self.reader, &path, &bytes)?;
            let mut unread = text.as_bytes();
            tobj::load_mtl_buf(&mut unread).map_err(|error| explain(&path, text, unread.len(), error))
        });
        self.has_read_one |= loaded.is_ok();
        let library = self.reader.or_note(loaded).unwrap_or_default();
        self.file_of_material.extend(library.0.iter().map(|_| path.clone()));
        library
    }
}

fn mesh_data(mesh: &tobj::Mesh) -> MeshData {
    let mut data = MeshData::default();
    data.positions = mesh.positions.as_chunks().0.iter().copied().map(mirror).collect();
    let mut corners = &mesh.indices[..];
    for &count in &mesh.face_arities {
        triangulate(corners.split_off(..count as usize).unwrap_or_default(), &data.positions, &mut data.indices);
    }
    // A mesh of triangles alone lists no faces.
    data.indices.extend(corners);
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

/// Adds a face's triangles, wound as it is. The parser's own would fill in the bays of a concave face.
fn triangulate(face: &[u32], positions: &[Vec3], indices: &mut Vec<u32>) {
    let at = |corner: u32| positions[corner as usize];
    let normal_of = |[a, b, c]: [u32; 3]| (at(b) - at(a)).cross(at(c) - at(a));
    let fan = face.array_windows().skip(1).map(|&[b, c]| [face[0], b, c]);
    let normal: Vec3 = fan.clone().map(normal_of).sum();
    match normal.try_normalize().filter(|&normal| fan.clone().any(|part| normal_of(part).dot(normal) < 0.0)) {
        None => indices.extend(fan.flatten()),
        Some(normal) => {
            let ((across, up), mut cut) = (normal.any_orthonormal_pair(), Vec::<usize>::new());
            let flat = face.iter().map(|&corner| [across, up].map(|axis| f64::from(at(corner).dot(axis))));
            earcut::Earcut::new().earcut(flat, &[], &mut cut);
            for [a, b, c] in cut.as_chunks().0.iter().map(|part| part.map(|corner| face[corner])) {
                indices.extend(if normal_of([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] });
            }
        }
    }
}

/// Exporters write comments and names in the system's code page, and the numbers are readable all the same.
fn lenient_text(reader: &mut Reader, path: &Path, bytes: &[u8]) -> Result<String, Error> {
    let text = text(path, bytes).map(Cow::Borrowed).or_else(|error| {
        if bytes.contains(&0) {
            return Err(error);
        }
        reader
            .note(Level::Approximated, format_args!("{} is not UTF-8, so names in it may be misread", path.display()));
        Ok(String::from_utf8_lossy(bytes))
    })?;
    let joined = with_line_feeds(&text).replace("\\\n", " ");
    Ok(joined.lines().flat_map(|line| [without_comment(line), "\n"]).collect())
}

/// The parser takes a comment after numbers for more of them. In a name, `#` is a letter.
fn without_comment(line: &str) -> &str {
    let has_numbers = matches!(line.split_whitespace().next(), Some("v" | "vt" | "vn" | "f"));
    line.split_once('#').filter(|_| has_numbers).map_or(line, |(numbers, _)| numbers)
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
        LoadError::MaterialParseError => "expected a name or numbers after the keyword".into(),
        other => other.to_string(),
    };
    let read = text[..text.len() - unread].trim_end();
    let start = read.rfind('\n').map_or(0, |newline| newline + 1);
    Error::invalid(path, message).at(Location::new(text, start..read.len()), "")
}
