//! Batches and their draws.

use bytemuck::{Pod, Zeroable, cast_slice};
use emberlay::{
    ColorSpace, Geometry,
    list::{Batch, DrawCommand, Extras, Frames, GeometryRef, Primitives},
};
use glam::UVec2;

use super::{
    Encoder, corners, flag, halves,
    records::{self, Record},
    views::Reader,
};
use crate::{
    Target,
    data::{Address, NONE},
    frame::Call,
};

#[derive(Clone, Copy, Debug)]
pub(super) struct GeometryAddresses {
    sprites: Address,
    sprite_data: Address,
    vertices: Address,
    vertex_data: Address,
    indices: Address,
}

/// The five texels of a draw's extras.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct StoredExtras {
    cutoff: f32,
    dissolve_map: Address,
    dissolve_amount: f32,
    dissolve_softness: f32,
    edge_color: [f32; 4],
    occluder: [f32; 4],
    parameters: Address,
    parameter_count: u32,
    textures: Address,
    texture_count: u32,
    time: f32,
    /// 0 without an occluder.
    occluder_samples: f32,
    unused: [f32; 2],
}

pub(super) fn arrays(geometry: &Geometry) -> [&[u8]; 5] {
    [
        cast_slice(&geometry.sprites),
        cast_slice(&geometry.sprite_data),
        cast_slice(&geometry.vertices),
        cast_slice(&geometry.vertex_data),
        cast_slice(&geometry.indices),
    ]
}

impl Encoder<'_> {
    pub(super) fn batch(&mut self, batch: &Batch, target: Target, picture: [f32; 4]) {
        let (list, first_vertex) = (self.list, self.records.next_vertex);
        let draws = list.draws_in(batch);
        let Some(first) = draws.first() else { return };
        for draw in draws {
            self.draw(draw, target, picture);
        }
        let mut textures = draws.iter().filter_map(|draw| Some(&list.textures()[draw.texture? as usize]));
        let own = textures.find(|texture| !texture.is_shared()).and_then(|texture| self.own_texture(texture));
        let occluder = draws.iter().find_map(|draw| list.extras(draw)?.occluder.as_ref());
        let occluder =
            occluder.and_then(|occluder| self.frame.pictures.models.get(&occluder.picture.id)?.depth.as_ref());
        let shader = list.extras(first).and_then(|extras| Some(&extras.shading.as_ref()?.shader));
        self.frame.calls.push(Call {
            pipeline: self.pipelines.drawing(self.gpu, target, first.blending, self.uses, shader),
            bindings: self.pipelines.bind_batch(self.gpu, own.as_ref(), occluder),
            vertices: first_vertex..self.records.next_vertex,
            segment: batch.segment,
        });
    }

    fn draw(&mut self, draw: &DrawCommand, target: Target, picture: [f32; 4]) {
        let (list, space) = (self.list, target.space());
        let geometry = self.geometry(draw.geometry);
        let (primitives, custom_data, vertices) = match &draw.primitives {
            Primitives::Sprites(range) => {
                (geometry.sprites, geometry.sprite_data, range.start.saturating_mul(6)..range.end.saturating_mul(6))
            }
            Primitives::Triangles(range) => (geometry.indices, geometry.vertex_data, range.clone()),
            _ => return,
        };
        let (texture, frames) = match (draw.texture, draw.frames) {
            (Some(index), Frames::Grid { columns, rows, .. }) => (
                self.view(&list.textures()[index as usize], Reader::Base).address,
                UVec2::new(columns.into(), rows.into()),
            ),
            (Some(first), Frames::Textures(count)) => {
                (self.views(first..first + u32::from(count), Reader::Base), UVec2::new(count.into(), 1))
            }
            _ => (NONE, UVec2::ONE),
        };
        let chain = self.chain(draw);
        let flags = flag(matches!(draw.primitives, Primitives::Sprites(_)), records::SPRITES)
            | flag(texture != NONE && matches!(draw.frames, Frames::Textures(_)), records::TEXTURE_FRAMES)
            | flag(chain.fades, records::FADES)
            | flag(draw.radial, records::RADIAL)
            | flag(draw.additive, records::ADDITIVE)
            | flag(space == ColorSpace::Linear, records::BLENDS_LINEAR)
            | flag(target.clamps(), records::CLAMPS);
        let record = Record {
            transform: draw.transform.to_cols_array(),
            opacity: draw.opacity,
            flags,
            clip: corners(chain.clip),
            tint: (space.premultiply(draw.tint.with_alpha(1.0)) * draw.intensity).with_w(draw.tint.a).to_array(),
            primitives,
            vertices: geometry.vertices,
            vertex_count: match draw.primitives {
                Primitives::Sprites(_) => draw.smooth_below.min(1e9).to_bits(),
                _ => list.geometry(draw.geometry).vertices.len() as u32,
            },
            custom_data,
            texture,
            frames: halves(frames),
            chain: chain.address,
            chain_length: chain.length,
            uv_transform: draw.uv_transform.to_cols_array(),
            extras: list.extras(draw).map_or(NONE, |extras| self.extras(extras, space)),
            vertex_shift: 0,
            picture,
        };
        self.records.push(record, vertices);
    }

    fn geometry(&mut self, name: GeometryRef) -> GeometryAddresses {
        let index = match name {
            GeometryRef::Own => 0,
            GeometryRef::Shared(index) => 1 + index as usize,
        };
        *self.known.geometry[index].get_or_insert_with(|| {
            let geometry = self.list.geometry(name);
            let [sprites, sprite_data, vertices, vertex_data, indices] =
                arrays(geometry).map(|bytes| self.data.push(bytes));
            let if_whole = |address, data: &[[f32; 4]], count| if data.len() >= count { address } else { NONE };
            GeometryAddresses {
                sprites,
                sprite_data: if_whole(sprite_data, &geometry.sprite_data, geometry.sprites.len()),
                vertices,
                vertex_data: if_whole(vertex_data, &geometry.vertex_data, geometry.vertices.len()),
                indices,
            }
        })
    }

    fn extras(&mut self, extras: &Extras, space: ColorSpace) -> Address {
        let list = self.list;
        let mut stored = StoredExtras { cutoff: extras.cutoff, dissolve_map: NONE, ..Default::default() };
        if let Some(dissolve) = &extras.dissolve {
            let edge = dissolve.edge_color;
            stored.dissolve_map = self.view(&list.textures()[dissolve.texture as usize], Reader::Shared).address;
            (stored.dissolve_amount, stored.dissolve_softness) = (dissolve.amount, dissolve.softness);
            stored.edge_color = space.premultiply(edge.with_alpha(1.0)).with_w(edge.a).to_array();
        }
        if let Some(occluder) = &extras.occluder {
            stored.occluder = [occluder.origin.x, occluder.origin.y, occluder.depth_scale, occluder.soft_distance];
            stored.occluder_samples = self.samples_per_pixel(&occluder.picture);
        }
        if let Some(shading) = &extras.shading {
            (stored.parameters, stored.parameter_count) =
                (self.data.push(list.parameters(shading)), shading.parameters.len() as u32);
            (stored.textures, stored.texture_count) =
                (self.views(shading.textures.clone(), Reader::Shared), shading.textures.len() as u32);
            stored.time = shading.time;
        }
        self.data.push(&[stored])
    }
}
