//! Wavefront OBJ, with its MTL files.
//!
//! The format has no strict standard, and no crate reads what exporters write. `tobj` 4, the most used, panics on
//! `Kd 0.3`, refuses `vt u` and a bare `usemtl`, and drops a whole library for one empty map.

mod geometry;
mod mtl;

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    path::Path,
};

use emberlay::{
    Color, Image, MeshData,
    model::{Emission, ModelData, Part},
};
use glam::Vec2;

use self::{
    geometry::{Face, Faces, Vertices},
    mtl::{Map, Material},
};
use super::{Reader, flip_v, to_linear};
use crate::{
    Error, Level, Location,
    files::{text, with_line_feeds},
    limits,
};

pub(super) fn read(reader: &mut Reader, bytes: &[u8]) -> Result<ModelData, Error> {
    let text = lenient_text(reader, reader.path, bytes)?;
    let mut file = File { groups: vec![("", Faces::default())], ..Default::default() };
    let (path, mut start) = (reader.path, 0);
    for line in text.split_inclusive('\n') {
        let expected = |what: &str| {
            Error::invalid(path, format_args!("expected {what}")).at(Location::new(&text, start..start), "")
        };
        file.add(reader, line, expected)?;
        start += line.len();
    }
    file.check_indices(reader)?;
    let materials = file.materials(reader);

    let mut model = ModelData::default();
    let colors = file.vertices.colors();
    // From here on the count is of the meshes' vertices, which the file's make up.
    reader.size.vertices = 0;
    for (name, faces) in file.groups.iter().filter(|(_, faces)| !faces.faces.is_empty()) {
        let data = faces.mesh(&file.vertices, &colors);
        reader.reserve(data.positions.len(), 0)?;
        let material = materials.as_ref().and_then(|materials| materials.get(*name));
        if material.is_none() && materials.is_some() && !matches!(*name, "" | "(null)") {
            reader.note(Level::Missing, format_args!("no MTL file has the material {name:?}"));
        }
        model.parts.push(part(reader, data, material.unwrap_or(&Material::default()))?);
    }
    Ok(model)
}

/// What the statements so far have said.
#[derive(Default)]
struct File<'a> {
    vertices: Vertices,
    /// By the name of their material, in the order of first use.
    groups: Vec<(&'a str, Faces)>,
    group_of_name: HashMap<&'a str, usize>,
    /// The group that faces go to.
    group: usize,
    smoothing_group: Option<u32>,
    libraries: Vec<&'a str>,
}

impl<'a> File<'a> {
    fn add(&mut self, reader: &mut Reader, line: &'a str, expected: impl Fn(&str) -> Error) -> Result<(), Error> {
        let (keyword, values) = first_word(line);
        match keyword {
            "v" => {
                reader.reserve(1, 0)?;
                self.vertices.add_position(values).ok_or_else(|| expected("three numbers such as `1.5`"))?;
            }
            "vt" => self.vertices.add_uv(values),
            "vn" => self.vertices.add_normal(values),
            "f" => {
                let corner_count = words(values).count();
                reader.check_limit(corner_count, limits::FACE_CORNERS, "corners in one face")?;
                if corner_count >= 3 {
                    reader.reserve(0, corner_count - 2)?;
                    self.add_face(values, corner_count)
                        .ok_or_else(|| expected("corners such as `1`, `1/2` or `1/2/3`"))?;
                }
            }
            "l" | "p" => reader.note(Level::Dropped, "points and lines are not drawn"),
            "s" if values == "on" => self.smoothing_group = Some(1),
            "s" => self.smoothing_group = first_word(values).0.parse().ok().filter(|&group| group != 0),
            "usemtl" if reader.wants_materials => {
                let name = unquoted(values);
                self.group = *self.group_of_name.entry(name).or_insert(self.groups.len());
                if self.group == self.groups.len() {
                    reader.reserve_part()?;
                    self.groups.push((name, Faces::default()));
                }
            }
            "mtllib" if reader.wants_materials => self.libraries.extend(library_names(values)),
            _ => {}
        }
        // Each corner of each triangle may have its own.
        let attributes = self.vertices.uvs.len().max(self.vertices.normals.len());
        reader.check_limit(attributes, 3 * limits::MODEL_VERTICES, "normals or texture coordinates")?;
        reader.check_limit(self.libraries.len(), limits::MODEL_NODES, "MTL files")
    }

    fn add_face(&mut self, values: &str, corner_count: usize) -> Option<()> {
        let faces = &mut self.groups[self.group].1;
        for word in words(values) {
            faces.corners.push(self.vertices.corner(word)?);
        }
        faces.faces.push(Face { corner_count, smoothing_group: self.smoothing_group });
        Some(())
    }

    fn check_indices(&self, reader: &mut Reader) -> Result<(), Error> {
        let corners = || self.groups.iter().flat_map(|(_, faces)| &faces.corners);
        let Vertices { positions, uvs, normals, .. } = &self.vertices;
        if corners().any(|corner| corner.position as usize >= positions.len()) {
            return Err(reader.invalid("a face names a vertex that does not exist"));
        }
        let is_past = |index: Option<u32>, count| index.is_some_and(|index| index as usize >= count);
        if corners().any(|corner| is_past(corner.uv, uvs.len()) || is_past(corner.normal, normals.len())) {
            reader.note(Level::Missing, "a face names a `vt` or `vn` that does not exist");
        }
        Ok(())
    }

    /// By name, if any library could be read.
    fn materials(&self, reader: &mut Reader) -> Option<HashMap<String, Material>> {
        let mut materials = HashMap::new();
        let mut tried = HashSet::new();
        let mut has_read_one = false;
        for name in &self.libraries {
            let path = reader.find(reader.path, name);
            if tried.insert(path.clone()) {
                let read = mtl::read(reader, path, &mut materials);
                has_read_one |= reader.or_note(read).is_some();
            }
        }
        has_read_one.then_some(materials)
    }
}

fn part(reader: &mut Reader, mut data: MeshData, material: &Material) -> Result<Part, Error> {
    let written = std::mem::take(&mut data.uvs);
    let uvs_for = |map: Option<&Map>| -> Vec<Vec2> {
        let transform = map.map(|map| map.uv_transform).unwrap_or_default();
        written.iter().map(|&uv| flip_v(transform.transform_point2(uv))).collect()
    };
    let diffuse = material.diffuse_map.as_ref();
    let opacity = material.opacity_map.as_ref();
    data.uvs = uvs_for(diffuse.or(opacity));

    let mut part = Part::new(reader.mesh(data)?);
    part.image = texture(reader, material, diffuse, opacity)?;
    // Exporters write a grey or black `Kd` beside a map, which they mean to replace it.
    let is_replaced = diffuse.is_some() && part.image.is_some();
    part.color = material.diffuse.filter(|_| !is_replaced).unwrap_or(Color::WHITE).with_alpha(material.opacity());

    let mut emission = Emission::default();
    emission.image = texture(reader, material, material.emission_map.as_ref(), None)?;
    emission.light =
        to_linear(if emission.image.is_some() { Color::WHITE } else { material.emission.unwrap_or(Color::BLACK) });
    if emission.image.is_some() {
        emission.uvs = uvs_for(material.emission_map.as_ref());
    }
    part.emission = (emission.light.max_element() > 0.0).then_some(emission);
    Ok(part)
}

fn texture(
    reader: &mut Reader,
    material: &Material,
    color: Option<&Map>,
    opacity: Option<&Map>,
) -> Result<Option<Image>, Error> {
    let [color_file, opacity_file] = [color, opacity].map(|map| Some(reader.texture_file(&material.file, &map?.name)));
    let image = reader.texture(color_file.as_ref(), opacity_file.as_ref())?;
    Ok(image.zip(color.or(opacity)).map(|(image, map)| image.with_wrap(map.wrap)))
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
    // A backslash continues a statement on the next line, but in a comment it is the end of a folder's path.
    let line_end = |line: &str| line.ends_with('\\') && !line.trim_start().starts_with('#');
    let text = with_line_feeds(&text);
    Ok(text
        .lines()
        .flat_map(|line| if line_end(line) { [&line[..line.len() - 1], " "] } else { [line, "\n"] })
        .collect())
}

/// The first word and the rest, both trimmed.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The words before a comment. In a name, `#` is a letter, so names are not read with this.
fn words(values: &str) -> impl Iterator<Item = &str> {
    // Windows prints what is no number as `-1.#IND` or `1.#QNAN`.
    let comment = values.match_indices('#').map(|(at, _)| at).find(|&at| !values[..at].ends_with('.'));
    values[..comment.unwrap_or(values.len())].split_whitespace()
}

/// The words, each as a number if it is one.
fn numbers(values: &str) -> impl Iterator<Item = Option<f32>> {
    words(values).map(|word| word.parse().ok())
}

fn unquoted(name: &str) -> &str {
    name.trim().trim_matches('"')
}

/// A name may have spaces in it, and spaces also part names. The extension tells them apart.
fn library_names(values: &str) -> Vec<&str> {
    let (mut names, mut start, mut end) = (Vec::new(), 0, 0);
    for word in values.split_inclusive(char::is_whitespace) {
        end += word.len();
        if end == values.len() || unquoted(word).to_ascii_lowercase().ends_with(".mtl") {
            names.push(unquoted(&values[start..end]));
            start = end;
        }
    }
    names.retain(|name| !name.is_empty() && !name.starts_with("# "));
    names
}

/// The value that stands for a full channel among these: 1, or 255 where the file has bytes.
fn full_channel(channels: impl IntoIterator<Item = f32>) -> f32 {
    if channels.into_iter().any(|channel| channel >= 2.0) { 255.0 } else { 1.0 }
}
