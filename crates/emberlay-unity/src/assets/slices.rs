//! The mesh of a `SpriteRenderer` that is sliced or tiled.

use emberlay::{MeshData, particles::AssetPath};
use glam::{Vec2, Vec3};

use super::{Assets, Sprite};

/// The most tiles along one axis. Beyond that they stretch.
const MAX_TILES: f32 = 128.0;
/// A length or share that counts as nothing, and is still safe to divide by.
const NEGLIGIBLE: f32 = 1e-6;

/// How the middle of a sprite fills the room between its borders.
#[derive(Clone, Copy)]
pub(crate) enum Slicing {
    Stretched,
    /// From the bottom left. The last tile is cut off.
    Tiled,
    /// Whole tiles, stretched to fit. Another is added when this share of one is left over.
    Adaptive(f32),
}

/// A strip of a sprite along one axis. Each pair runs from 0 to 1, left to right or bottom to top.
struct Band {
    place: [f32; 2],
    texture: [f32; 2],
}

/// `natural` is the sprite's own length, and `borders` are shares of that.
fn bands(length: f32, natural: f32, borders: [f32; 2], slicing: Slicing) -> Vec<Band> {
    let length = length.max(NEGLIGIBLE);
    // Borders that do not fit shrink together.
    let shrink = (natural / length).min(1.0 / (borders[0] + borders[1]));
    let start = borders[0] * shrink;
    let end = 1.0 - borders[1] * shrink;
    let from = borders[0];
    let to = 1.0 - borders[1];
    let fitting = (end - start) * length / ((to - from) * natural).max(NEGLIGIBLE);
    let tiles = match slicing {
        Slicing::Stretched => 1.0,
        Slicing::Tiled => fitting,
        Slicing::Adaptive(threshold) => (fitting - threshold).ceil().max(1.0),
    }
    .clamp(NEGLIGIBLE, MAX_TILES);
    let middle = (0..tiles.ceil() as u32).map(|index| {
        let first = index as f32;
        let last = tiles.min(index as f32 + 1.0);
        let place = [first, last].map(|tile| start + (end - start) * tile / tiles);
        Band { place, texture: [from, from + (to - from) * (last - first)] }
    });
    let borders = [Band { place: [0.0, start], texture: [0.0, from] }, Band { place: [end, 1.0], texture: [to, 1.0] }];
    borders.into_iter().chain(middle).filter(|band| band.place[1] - band.place[0] > NEGLIGIBLE).collect()
}

impl Assets<'_> {
    /// A square of side 1 that shows the sprite rightly once it is stretched to `size`.
    pub fn sliced_mesh(&self, sprite: &Sprite, size: Vec2, slicing: Slicing) -> AssetPath {
        let texels = sprite.size.as_vec2();
        let [left, top, right, bottom] = sprite.border.to_array();
        let along = |axis: usize, borders: [f32; 2]| {
            let borders = borders.map(|border| (border / texels[axis]).min(1.0));
            bands(size[axis].abs(), texels[axis] / sprite.pixels_per_unit, borders, slicing)
        };
        let columns = along(0, [left, right]);
        let mut mesh = MeshData::default();
        for row in along(1, [bottom, top]) {
            for column in &columns {
                mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| corner + mesh.positions.len() as u32));
                for (x, y) in [(0, 0), (1, 0), (1, 1), (0, 1)] {
                    mesh.positions.push(Vec3::new(column.place[x] - 0.5, row.place[y] - 0.5, 0.0));
                    mesh.normals.push(Vec3::NEG_Z);
                    mesh.uvs.push(Vec2::new(column.texture[x], 1.0 - row.texture[y]));
                }
            }
        }
        self.write_mesh(None, "slices", mesh)
    }
}
