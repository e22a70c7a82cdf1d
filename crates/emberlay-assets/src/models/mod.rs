//! Model files to models.
//!
//! All three formats are right-handed, with y up and the front towards +z. Effect space has z into the screen, so
//! each reader mirrors z. That leaves the picture from the front, and so the winding of triangles, as it was.

#[cfg(feature = "fbx")]
pub(crate) mod fbx;
mod gltf;
mod obj;
#[cfg(test)]
mod tests;
mod textures;

use std::{fmt, path::Path};

use emberlay::{Color, ColorSpace, Mesh, MeshData, Model, model::ModelData};
use glam::{Affine3A, Vec2, Vec3, Vec4};

use crate::{
    Error, ErrorKind, Level, Loader, Note,
    files::{extension, refuse_lfs_pointer},
    limits,
};

pub(crate) fn load_model(loader: &mut Loader, path: &Path) -> Result<Model, Error> {
    read(loader, path, true)
}

pub(crate) fn load_mesh(loader: &mut Loader, path: &Path) -> Result<Mesh, Error> {
    let model = read(loader, path, false)?;
    model.to_mesh().map_err(|error| Error::invalid(path, error))
}

fn read(loader: &mut Loader, path: &Path, wants_materials: bool) -> Result<Model, Error> {
    Reader { loader, path, wants_materials, size: Size::default(), textures: Default::default() }.read()
}

/// What the formats' readers share.
struct Reader<'a> {
    loader: &'a mut Loader,
    path: &'a Path,
    /// Whether more than the triangles at rest is wanted.
    wants_materials: bool,
    size: Size,
    textures: textures::Textures,
}

/// How much a model holds, counting a mesh once for each place where it is shown.
#[derive(Default)]
struct Size {
    vertices: usize,
    triangles: usize,
    parts: usize,
    keys: usize,
    morph_vertices: usize,
    pixels: u64,
}

impl Reader<'_> {
    fn read(mut self) -> Result<Model, Error> {
        let bytes = self.bytes(self.path)?;
        let data: ModelData = match &*extension(self.path) {
            "obj" => obj::read(&mut self, &bytes)?,
            "gltf" | "glb" => gltf::read(&mut self, &bytes)?,
            #[cfg(feature = "fbx")]
            "fbx" => fbx::read(&mut self, &bytes)?,
            #[cfg(not(feature = "fbx"))]
            "fbx" => return Err(self.unsupported("reading FBX needs the cargo feature `fbx`")),
            _ => return Err(self.unsupported("a model must be a .gltf, .glb, .obj or .fbx file")),
        };
        if data.parts.iter().all(|part| part.mesh.data().indices.is_empty()) {
            return Err(self.invalid("the model has no triangles"));
        }
        Model::new(data).map_err(|error| self.invalid(error))
    }

    fn bytes(&self, path: &Path) -> Result<Vec<u8>, Error> {
        let bytes = self.loader.bytes(path)?;
        refuse_lfs_pointer(path, &bytes)?;
        Ok(bytes.into_owned())
    }

    fn invalid(&self, message: impl fmt::Display) -> Error {
        Error::invalid(self.path, message)
    }

    fn unsupported(&self, message: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Unsupported, self.path, message)
    }

    fn note(&mut self, level: Level, what: impl fmt::Display) {
        self.loader.note(Note::new(level, self.path.to_string_lossy(), what.to_string()));
    }

    fn check_limit(&self, count: usize, limit: usize, what: &str) -> Result<(), Error> {
        check_limit(self.path, count, limit, what)
    }

    /// Counts vertices and triangles against the limit. Call it before taking the memory.
    fn reserve(&mut self, vertices: usize, triangles: usize) -> Result<(), Error> {
        self.size.vertices = self.size.vertices.saturating_add(vertices);
        self.size.triangles = self.size.triangles.saturating_add(triangles);
        self.check_limit(self.size.vertices, limits::MODEL_VERTICES, "vertices")?;
        self.check_limit(self.size.triangles, limits::MODEL_VERTICES, "triangles")
    }

    fn reserve_part(&mut self) -> Result<(), Error> {
        self.size.parts += 1;
        self.check_limit(self.size.parts, limits::MODEL_NODES, "parts")
    }

    fn reserve_keys(&mut self, keys: usize) -> Result<(), Error> {
        self.size.keys = self.size.keys.saturating_add(keys);
        self.check_limit(self.size.keys, limits::MODEL_KEYS, "animation keys")
    }

    fn reserve_morph_targets(&mut self, targets: usize, vertices: usize) -> Result<(), Error> {
        self.size.morph_vertices = self.size.morph_vertices.saturating_add(targets.saturating_mul(vertices.max(1)));
        self.check_limit(self.size.morph_vertices, limits::MODEL_MORPH_VERTICES, "vertices in its morph targets")
    }

    fn mesh(&self, data: MeshData) -> Result<Mesh, Error> {
        Mesh::new(data).map_err(|error| self.invalid(error))
    }

    /// Goes on without something that only affects the look.
    fn or_note<T>(&mut self, loaded: Result<T, Error>) -> Option<T> {
        loaded.map_err(|error| self.note(Level::Missing, error)).ok()
    }
}

fn check_limit(path: &Path, count: usize, limit: usize, what: &str) -> Result<(), Error> {
    if count > limit {
        return Err(Error::new(ErrorKind::TooLarge, path, format!("the model has more than {limit} {what}")));
    }
    Ok(())
}

/// From a file's space to effect space.
fn mirror([x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::new(x, y, -z)
}

fn mirror_rotation([x, y, z, w]: [f32; 4]) -> Vec4 {
    Vec4::new(-x, -y, z, w)
}

fn mirror_matrix(matrix: Affine3A) -> Affine3A {
    let flip = Affine3A::from_scale(mirror([1.0; 3]));
    flip * matrix * flip
}

/// From texture coordinates that start at the bottom left.
fn flip_v(uv: Vec2) -> Vec2 {
    Vec2::new(uv.x, 1.0 - uv.y)
}

fn to_linear(color: Color) -> Vec3 {
    ColorSpace::Linear.premultiply(color.with_alpha(1.0)).truncate()
}

fn from_linear([r, g, b, a]: [f32; 4]) -> Color {
    let encode = |channel| ColorSpace::Linear.encode(channel);
    Color::new(encode(r), encode(g), encode(b), a)
}
