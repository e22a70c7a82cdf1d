//! Batches and their draws.

use bytemuck::cast_slice;
use emberlay::{
    ColorSpace, Geometry,
    list::{Batch, DrawCommand, DrawDissolve, DrawShader, Extras, Frames, GeometryRef, Occluder, Primitives},
};
use glam::{UVec2, Vec4};

use super::{Encoder, edges, flag, views::Reader};
use crate::{
    Target,
    frame::Call,
    layout::{self, Address, NONE, Record, VERTICES_PER_SEGMENT, VERTICES_PER_SPRITE, halves},
};

/// Wider than any sprite, and small enough for the shader to multiply without overflow.
const ALWAYS_SMOOTH: f32 = 1e9;

#[derive(Clone, Copy, Debug)]
pub(super) struct GeometryAddresses {
    sprites: Address,
    sprite_data: Address,
    vertices: Address,
    vertex_data: Address,
    indices: Address,
    sections: Address,
}

pub(super) fn arrays(geometry: &Geometry) -> [&[u8]; 6] {
    [
        cast_slice(&geometry.sprites),
        cast_slice(&geometry.sprite_data),
        cast_slice(&geometry.vertices),
        cast_slice(&geometry.vertex_data),
        cast_slice(&geometry.indices),
        cast_slice(&geometry.sections),
    ]
}

impl Encoder<'_> {
    pub(super) fn batch(&mut self, batch: &Batch, target: Target, picture: Vec4) {
        let list = self.list;
        let first_vertex = self.records.next_vertex;
        let draws = list.draws_in(batch);
        let Some(first) = draws.first() else { return };
        for draw in draws {
            self.draw(draw, target, picture);
        }
        let mut textures = draws.iter().filter_map(|draw| Some(&list.textures()[draw.texture? as usize]));
        let own = textures.find(|texture| !texture.is_shared()).and_then(|texture| self.bound_texture(texture));
        let occluder = draws.iter().find_map(|draw| list.extras(draw)?.occluder.as_ref());
        let occluder =
            occluder.and_then(|occluder| self.frame.pictures.models.get(&occluder.picture.id)?.depth.as_ref());
        let shader = list.extras(first).and_then(|extras| Some(&extras.shader.as_ref()?.shader));
        self.frame.calls.push(Call {
            pipeline: self.pipelines.drawing(self.gpu, target, first.blending, self.features, shader),
            bindings: self.pipelines.bind_batch(self.gpu, own.as_ref(), occluder),
            vertices: first_vertex..self.records.next_vertex,
            segment: batch.segment,
        });
    }

    fn draw(&mut self, draw: &DrawCommand, target: Target, picture: Vec4) {
        let DrawCommand {
            geometry,
            ref primitives,
            transform,
            texture,
            frames,
            uv_transform,
            radial,
            smooth_below,
            tint,
            intensity,
            opacity,
            additive,
            // These go into the chain, the extras and the batch's pipeline.
            clip: _,
            chain: _,
            extras: _,
            blending: _,
            // The clip lies within the bounds, and a fill is drawn like anything else.
            bounds: _,
            is_fill: _,
        } = *draw;
        let space = target.space();
        let addresses = self.geometry(geometry);
        let (texture, frames, frame_flags) = self.frames(texture, frames);
        let chain = self.chain(draw);
        let mut record = Record {
            transform: transform.matrix2,
            translation: transform.translation,
            opacity,
            flags: frame_flags
                | flag(chain.has_fades, layout::FADES)
                | flag(radial, layout::RADIAL)
                | flag(additive, layout::ADDITIVE)
                | flag(space == ColorSpace::Linear, layout::BLENDS_LINEAR)
                | flag(target.clamps(), layout::CLAMPS),
            clip: edges(chain.clip),
            tint: (space.premultiply(tint.with_alpha(1.0)) * intensity).with_w(tint.a),
            vertices: addresses.vertices,
            texture,
            frames: halves(frames),
            chain: chain.address,
            chain_length: chain.length,
            uv_transform: uv_transform.matrix2,
            uv_translation: uv_transform.translation,
            extras: self.list.extras(draw).map_or(NONE, |extras| self.extras(extras, space)),
            picture,
            ..Default::default()
        };
        let vertices = match primitives {
            Primitives::Sprites(range) => {
                record.flags |= layout::SPRITES;
                record.primitives = addresses.sprites;
                record.custom_data = addresses.sprite_data;
                record.vertex_count_or_smooth_below = smooth_below.min(ALWAYS_SMOOTH).to_bits();
                range.start.saturating_mul(VERTICES_PER_SPRITE)..range.end.saturating_mul(VERTICES_PER_SPRITE)
            }
            Primitives::Triangles(range) => {
                record.primitives = addresses.indices;
                record.custom_data = addresses.vertex_data;
                record.vertex_count_or_smooth_below = self.list.geometry(geometry).vertices.len() as u32;
                range.clone()
            }
            Primitives::Strips(range) => {
                record.flags |= layout::STRIPS;
                record.primitives = addresses.sections;
                record.custom_data = NONE;
                let last = range.end.saturating_sub(1);
                range.start.saturating_mul(VERTICES_PER_SEGMENT)..last.saturating_mul(VERTICES_PER_SEGMENT)
            }
        };
        self.records.push(record, vertices);
    }

    /// A record's texture, its columns and rows, and the flag that says how they are meant.
    fn frames(&mut self, texture: Option<u32>, frames: Frames) -> (Address, UVec2, u32) {
        let Some(first) = texture else { return (NONE, UVec2::ONE, 0) };
        match frames {
            Frames::Grid { columns, rows } => {
                let view = self.view(&self.list.textures()[first as usize], Reader::Base);
                (view.address, UVec2::new(columns.into(), rows.into()), 0)
            }
            Frames::Textures(count) => {
                let views = self.views(first..first + u32::from(count), Reader::Base);
                (views, UVec2::new(count.into(), 1), layout::TEXTURE_FRAMES)
            }
        }
    }

    fn geometry(&mut self, name: GeometryRef) -> GeometryAddresses {
        let index = match name {
            GeometryRef::Own => 0,
            GeometryRef::Shared(index) => 1 + index as usize,
        };
        *self.written.geometry[index].get_or_insert_with(|| {
            let geometry = self.list.geometry(name);
            let [sprites, sprite_data, vertices, vertex_data, indices, sections] =
                arrays(geometry).map(|bytes| self.data.push(bytes));
            let if_whole = |address, data: &[[f32; 4]], count| if data.len() >= count { address } else { NONE };
            GeometryAddresses {
                sprites,
                sprite_data: if_whole(sprite_data, &geometry.sprite_data, geometry.sprites.len()),
                vertices,
                vertex_data: if_whole(vertex_data, &geometry.vertex_data, geometry.vertices.len()),
                indices,
                sections,
            }
        })
    }

    fn extras(&mut self, extras: &Extras, space: ColorSpace) -> Address {
        let Extras { cutoff, dissolve, occluder, shader } = extras;
        let stored = layout::Extras {
            cutoff: *cutoff,
            dissolve: dissolve.as_ref().map_or(NONE, |dissolve| self.dissolve(dissolve, space)),
            occluder: occluder.as_ref().map_or(NONE, |occluder| self.occluder(occluder)),
            shader_inputs: shader.as_ref().map_or(NONE, |shader| self.shader_inputs(shader)),
        };
        self.data.push(&[stored])
    }

    fn dissolve(&mut self, dissolve: &DrawDissolve, space: ColorSpace) -> Address {
        let DrawDissolve { texture, amount, softness, edge_color } = *dissolve;
        let map = self.view(&self.list.textures()[texture as usize], Reader::Shared).address;
        let opaque_edge = space.premultiply(edge_color.with_alpha(1.0)).truncate();
        self.data.push(&[layout::Dissolve { edge_color: opaque_edge, edge_alpha: edge_color.a, map, amount, softness }])
    }

    fn occluder(&mut self, occluder: &Occluder) -> Address {
        let Occluder { ref picture, origin, depth_scale, soft_distance } = *occluder;
        let samples_per_pixel = self.samples_per_pixel(picture);
        self.data.push(&[layout::Occluder { origin, depth_scale, soft_distance, samples_per_pixel }])
    }

    fn shader_inputs(&mut self, shader: &DrawShader) -> Address {
        let DrawShader { shader: _, parameters, textures, time } = shader;
        let inputs = layout::ShaderInputs {
            parameters: self.data.push(self.list.parameters(shader)),
            parameter_count: parameters.len() as u32,
            textures: self.views(textures.clone(), Reader::Shared),
            texture_count: textures.len() as u32,
            time: *time,
        };
        self.data.push(&[inputs])
    }
}
