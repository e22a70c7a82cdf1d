//! What a simulation needs from files: triangles, and the pixels that particles are born on.

mod fans;
mod instanced;
mod welded;

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use emberlay_base::{AssetKind, AssetPath, describe::InvalidValue};
use glam::{UVec2, Vec2, Vec3};

pub use self::{
    fans::{Fan, Spoke},
    instanced::{InstancedFace, InstancedMesh, InstancedVertex},
};

/// Toward an effect's limit on vertices, so many indices count as a vertex, if that gives more.
pub(crate) const INDICES_PER_VERTEX: usize = 6;

/// The meshes and shape images that an effect names, by those names. Built-in names must be among them too.
///
/// [`Effect::assets`](crate::Effect::assets) lists them, as [`AssetKind::Mesh`] and
/// [`AssetKind::ShapeImage`].
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    meshes: BTreeMap<AssetPath, Arc<Triangles>>,
    images: BTreeMap<AssetPath, Arc<Texels>>,
}

/// Triangles in effect space. A normal, texture coordinate or colour that is left out gets a neutral value.
#[derive(Clone, Debug, Default)]
pub struct Triangles {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) indices: Vec<u32>,
    pub(crate) normals: Vec<Vec3>,
    pub(crate) uvs: Vec<Vec2>,
    pub(crate) colors: Vec<[u8; 4]>,
    instanced: OnceLock<Arc<InstancedMesh>>,
}

impl Triangles {
    /// Corners, and three indices for each triangle.
    pub fn new(positions: impl Into<Vec<Vec3>>, indices: impl Into<Vec<u32>>) -> Self {
        Self { positions: positions.into(), indices: indices.into(), ..Self::default() }
    }

    /// A normal for each corner. Without them, particles leave along their triangle's.
    #[must_use]
    pub fn normals(self, normals: impl Into<Vec<Vec3>>) -> Self {
        Self { normals: normals.into(), ..self }
    }

    /// Texture coordinates for each corner. (0, 0) is the top left.
    #[must_use]
    pub fn uvs(self, uvs: impl Into<Vec<Vec2>>) -> Self {
        Self { uvs: uvs.into(), ..self }
    }

    /// An sRGB colour with straight alpha for each corner.
    #[must_use]
    pub fn colors(self, colors: impl Into<Vec<[u8; 4]>>) -> Self {
        Self { colors: colors.into(), ..self }
    }

    /// How far its farthest corner is from the origin.
    pub(crate) fn radius(&self) -> f32 {
        self.positions.iter().map(|position| position.length()).fold(0.0, f32::max)
    }

    /// What a copy counts for toward an effect's limit on vertices.
    pub(crate) fn weight(&self) -> usize {
        self.positions.len().max(self.indices.len().div_ceil(INDICES_PER_VERTEX))
    }

    /// The form that renderers copy. All that draws the mesh shares it.
    pub(crate) fn instanced(&self) -> &Arc<InstancedMesh> {
        self.instanced.get_or_init(|| InstancedMesh::new(self).into())
    }

    fn is_sound(&self) -> bool {
        self.indices.len().is_multiple_of(3)
            && self.indices.iter().all(|&index| (index as usize) < self.positions.len())
            && self.positions.iter().chain(&self.normals).all(|vector| vector.is_finite())
    }
}

#[derive(Debug)]
pub(crate) struct Texels {
    pub size: UVec2,
    pub colors: Vec<[u8; 4]>,
}

impl Inputs {
    /// Adds or replaces a mesh.
    pub fn insert_mesh(&mut self, name: impl Into<AssetPath>, mut mesh: Triangles) {
        mesh.uvs.resize(mesh.positions.len(), Vec2::ZERO);
        mesh.colors.resize(mesh.positions.len(), [255; 4]);
        self.meshes.insert(name.into(), Arc::new(mesh));
    }

    /// Adds or replaces an image: sRGB with straight alpha, in rows from the top.
    pub fn insert_image(&mut self, name: impl Into<AssetPath>, size: UVec2, pixels: impl Into<Vec<[u8; 4]>>) {
        self.images.insert(name.into(), Arc::new(Texels { size, colors: pixels.into() }));
    }

    /// Refuses an effect that names so much, so often, that compiling it would take gigabytes.
    pub(crate) fn check_total<'a>(
        &self,
        named: impl Iterator<Item = (AssetKind, &'a AssetPath)>,
    ) -> Result<(), InvalidValue> {
        /// Each takes 8 bytes or more once it is compiled.
        const MAX_TOTAL: usize = 1 << 25;
        let size = |(kind, name)| match kind {
            AssetKind::Mesh => self.meshes.get::<AssetPath>(name).map(|mesh| mesh.positions.len() + mesh.indices.len()),
            AssetKind::ShapeImage => self.images.get(name).map(|image| image.colors.len()),
            _ => None,
        };
        let total = named.filter_map(size).fold(0, usize::saturating_add);
        if total > MAX_TOTAL {
            let found = format!("made of {total} vertices, indices and shape pixels");
            return Err(InvalidValue::new(found, format!("made of at most {MAX_TOTAL}")).within("emitters"));
        }
        Ok(())
    }

    pub(crate) fn mesh(&self, name: &AssetPath) -> Result<&Arc<Triangles>, InvalidValue> {
        let error = |allowed| InvalidValue::new(format_args!("{:?}", name.as_str()), allowed);
        let mesh = self.meshes.get(name).ok_or_else(|| error("a mesh that has been loaded"))?;
        if mesh.is_sound() { Ok(mesh) } else { Err(error("a mesh of whole triangles with finite corners")) }
    }

    pub(crate) fn image(&self, name: &AssetPath) -> Result<&Arc<Texels>, InvalidValue> {
        let error = |allowed| InvalidValue::new(format_args!("{:?}", name.as_str()), allowed);
        let image = self.images.get(name).ok_or_else(|| error("an image that has been loaded"))?;
        let whole = image.colors.len() as u64 == u64::from(image.size.x) * u64::from(image.size.y);
        if whole { Ok(image) } else { Err(error("an image with as many pixels as its size says")) }
    }
}
