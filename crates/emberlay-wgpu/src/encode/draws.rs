//! A draw's record, apart from its clips and masks.

use std::ops::Range;

use emberlay::particles::FrameBlend;
use emberlay::{
    Color, ColorSpace,
    list::{DrawCommand, DrawDissolve, DrawShader, Extras, Frames, GeometryRef, Occluder, Primitives},
};
use glam::{Affine2, UVec2, Vec3};

use super::{Encoder, views::Reader};
use crate::{
    Target,
    data::ArrayAddresses,
    layout::{self, Address, NONE, Record, VERTICES_PER_QUAD, flag, halves},
};

/// Wider than any sprite, and small enough for the shader to multiply without overflow.
const ALWAYS_SMOOTH: f32 = 1e9;

pub(super) struct EncodedDraw {
    pub record: Record,
    /// The vertices of its geometry that it draws.
    pub vertices: Range<u32>,
    /// The flags of the views that it reads.
    pub view_flags: u32,
}

/// A draw's base texture, as its record names it.
struct BaseTexture {
    address: Address,
    /// Columns and rows.
    frames: UVec2,
    /// Whether each frame is a texture of its own.
    has_texture_frames: bool,
    view_flags: u32,
}

/// A colour without its alpha, in the blending space. Most are white, which is worth not decoding.
fn blending_color(color: Color, space: ColorSpace) -> Vec3 {
    let opaque = color.with_alpha(1.0);
    if opaque == Color::WHITE { Vec3::ONE } else { space.premultiply(opaque).truncate() }
}

impl Encoder<'_> {
    pub(super) fn draw(&mut self, draw: &DrawCommand, target: Target) -> EncodedDraw {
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
            premultiplied,
            additive,
            // These go into the coverage, the extras and the call's pipeline.
            clip: _,
            chain: _,
            extras: _,
            blending: _,
            // The clip lies within the bounds, and a fill is drawn like anything else.
            bounds: _,
            is_fill: _,
            has_no_overlaps: _,
        } = *draw;
        let space = target.space();
        let addresses = self.geometry(geometry);
        let base = self.base_texture(texture, frames);
        let tint = (blending_color(tint, space) * intensity).extend(tint.a);
        let needs_limiting = tint != tint.saturate();
        let mut record = Record {
            transform: transform.matrix2,
            translation: transform.translation,
            opacity,
            flags: target.flags()
                | flag(base.has_texture_frames, layout::TEXTURE_FRAMES)
                | flag(needs_limiting, layout::NEEDS_LIMITING)
                | flag(radial, layout::RADIAL)
                | flag(premultiplied, layout::PREMULTIPLIED)
                | flag(additive, layout::ADDITIVE)
                | flag(draw.extras.is_some(), layout::HAS_EXTRAS),
            tint,
            vertices: addresses.vertices,
            texture: base.address,
            frames: halves(base.frames),
            uv_transform: uv_transform.matrix2,
            uv_translation: uv_transform.translation,
            ..Default::default()
        };
        record.extras = self.list.extras(draw).map_or(NONE, |extras| self.extras(extras, &record, space));
        let vertices = match primitives {
            Primitives::Sprites(range) => {
                let has_own_uv =
                    uv_transform == Affine2::IDENTITY && (base.has_texture_frames || base.frames == UVec2::ONE);
                let needs_edge = smooth_below > 0.0 && !has_own_uv;
                // A colour is limited before it is faded.
                let needs_opacity = needs_limiting && opacity < 1.0;
                record.flags |= layout::SPRITES | flag(needs_edge || needs_opacity, layout::DETAILED);
                record.primitives = addresses.sprites;
                record.custom_data = addresses.sprite_data;
                record.vertex_count_or_smooth_below = smooth_below.min(ALWAYS_SMOOTH).to_bits();
                range.start.saturating_mul(VERTICES_PER_QUAD)..range.end.saturating_mul(VERTICES_PER_QUAD)
            }
            Primitives::Triangles(range) => {
                record.flags |= layout::TRIANGLES | layout::DETAILED;
                record.primitives = addresses.indices;
                record.custom_data = NONE;
                record.vertex_count_or_smooth_below = self.list.geometry(geometry).vertices.len() as u32;
                range.clone()
            }
            Primitives::Strips(range) => {
                record.flags |= layout::STRIPS | layout::DETAILED;
                record.primitives = addresses.sections;
                record.custom_data = NONE;
                let last = range.end.saturating_sub(1);
                range.start.saturating_mul(VERTICES_PER_QUAD)..last.saturating_mul(VERTICES_PER_QUAD)
            }
            &Primitives::Copies(ref range, sides) => {
                let (header, each) = self.copies(self.list.geometry(geometry), sides);
                record.flags |= layout::COPIES | layout::DETAILED;
                record.primitives = addresses.copies;
                record.vertices = header;
                record.custom_data = addresses.copy_data;
                record.vertex_count_or_smooth_below = each;
                range.start.saturating_mul(each)..range.end.saturating_mul(each)
            }
        };
        EncodedDraw { record, vertices, view_flags: base.view_flags }
    }

    fn base_texture(&mut self, texture: Option<u32>, frames: Frames) -> BaseTexture {
        let white = BaseTexture { address: NONE, frames: UVec2::ONE, has_texture_frames: false, view_flags: 0 };
        let Some(first) = texture else { return white };
        match frames {
            Frames::Grid { columns, rows } => {
                let view = self.base_view(first);
                let frames = UVec2::new(columns.into(), rows.into());
                BaseTexture { address: view.address, frames, has_texture_frames: false, view_flags: view.flags }
            }
            Frames::Textures(count) => {
                let views = self.views(first..first + u32::from(count), Reader::Base);
                let frames = UVec2::new(count.into(), 1);
                BaseTexture { address: views.address, frames, has_texture_frames: true, view_flags: views.flags }
            }
        }
    }

    /// Custom data that is not there for every primitive has no address.
    fn geometry(&self, name: GeometryRef) -> ArrayAddresses {
        let address = match name {
            GeometryRef::Own => self.written.own_geometry,
            GeometryRef::Shared(index) => self.written.shared_geometry[index as usize],
        };
        let geometry = self.list.geometry(name);
        let addresses = ArrayAddresses::of(geometry, address);
        let if_whole = |address, data: &[[f32; 4]], count| if data.len() >= count { address } else { NONE };
        ArrayAddresses {
            sprite_data: if_whole(addresses.sprite_data, &geometry.sprite_data, geometry.sprites.len()),
            copy_data: if_whole(addresses.copy_data, &geometry.copy_data, geometry.copies.len()),
            ..addresses
        }
    }

    fn extras(&mut self, extras: &Extras, record: &Record, space: ColorSpace) -> Address {
        let Extras { frame_blend, cutoff, dissolve, occluder, shader, ops } = extras;
        let stored = layout::Extras {
            cutoff: *cutoff,
            dissolve: dissolve.as_ref().map_or(NONE, |dissolve| self.dissolve(dissolve, space)),
            occluder: occluder.as_ref().map_or(NONE, |occluder| self.occluder(occluder)),
            shader_inputs: shader.as_ref().map_or(NONE, |shader| self.shader_inputs(shader)),
            ops: ops.as_ref().map_or(NONE, |ops| self.ops(ops)),
            frame_blend: frame_blend.map_or(NONE, |blend| self.frame_blend(blend, record)),
        };
        self.frame.data.push(&[stored])
    }

    fn frame_blend(&mut self, blend: FrameBlend, record: &Record) -> Address {
        self.frame.data.push(&[layout::FrameBlend {
            uv_transform: record.uv_transform,
            uv_translation: record.uv_translation,
            texture: record.texture,
            frames: record.frames,
            flags: record.flags,
            frame_count: blend.frames(),
            run: blend.run(),
            steps: blend.steps(),
        }])
    }

    fn dissolve(&mut self, dissolve: &DrawDissolve, space: ColorSpace) -> Address {
        let DrawDissolve { texture, amount, softness, edge_color } = *dissolve;
        let map = self.view(&self.list.textures()[texture as usize], Reader::Shared).address;
        let opaque_edge = blending_color(edge_color, space);
        self.frame.data.push(&[layout::Dissolve {
            edge_color: opaque_edge,
            edge_alpha: edge_color.a,
            map,
            amount,
            softness,
        }])
    }

    fn occluder(&mut self, occluder: &Occluder) -> Address {
        let Occluder { ref picture, origin, depth_scale, depth_offset, soft_distance } = *occluder;
        let samples_per_pixel = self.samples_per_pixel(picture);
        self.frame.data.push(&[layout::Occluder {
            origin,
            depth_scale,
            depth_offset,
            soft_distance,
            samples_per_pixel,
        }])
    }

    pub(super) fn shader_inputs(&mut self, shader: &DrawShader) -> Address {
        let DrawShader { shader: _, parameters, textures, time } = shader;
        let inputs = layout::ShaderInputs {
            parameters: self.frame.data.push(self.list.parameters(shader)),
            parameter_count: parameters.len() as u32,
            textures: self.views(textures.clone(), Reader::Shared).address,
            texture_count: textures.len() as u32,
            time: *time,
        };
        self.frame.data.push(&[inputs])
    }
}
