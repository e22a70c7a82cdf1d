//! Models' pictures, each drawn in a pass of its own and kept until it changes. `wgsl/model.wgsl` draws them.

use emberlay::{
    ColorSpace, Segment,
    list::{ModelPicture, Source},
};
use glam::{Affine2, UVec2, Vec2};

use super::{
    Encoder, Pass, flag,
    pictures::Span,
    records::{self, Record},
    views::Reader,
};
use crate::{
    data::NONE,
    frame::Call,
    gpu,
    pipelines::{DEPTH_BUFFER, MODEL_COLOR, MODEL_DEPTH, ModelStage},
};

/// The depth is drawn only for a model that hides something. WebGL2 cannot draw both at once, as only one is blended.
#[derive(Debug, Default)]
pub(super) struct ModelTextures {
    pub color: Option<wgpu::TextureView>,
    pub depth: Option<wgpu::TextureView>,
    in_use: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Aspect {
    Color,
    Depth,
}

impl ModelTextures {
    fn aspect(&mut self, aspect: Aspect) -> &mut Option<wgpu::TextureView> {
        match aspect {
            Aspect::Color => &mut self.color,
            Aspect::Depth => &mut self.depth,
        }
    }
}

impl Encoder<'_> {
    pub(super) fn models(&mut self) {
        let list = self.list;
        let seen = list.textures().iter().filter_map(|texture| match &texture.source {
            Source::Model(picture) => Some((picture, Aspect::Color)),
            _ => None,
        });
        let hiding = list
            .draws()
            .iter()
            .filter_map(|draw| Some((&list.extras(draw)?.occluder.as_ref()?.picture, Aspect::Depth)));
        let needed = seen.chain(hiding);

        let pictures = &mut self.frame.pictures;
        // A host's texture may have changed unseen, so a picture that shows one is never kept.
        for (picture, _) in needed.clone().filter(|(picture, _)| !shows_host_texture(picture)) {
            pictures.models.entry(picture.id).or_default().in_use = true;
        }
        for (_, gone) in pictures.models.extract_if(|_, textures| !std::mem::take(&mut textures.in_use)) {
            pictures.pool.give_back([gone.color, gone.depth].into_iter().flatten());
        }
        for (picture, aspect) in needed {
            if self.frame.pictures.models.entry(picture.id).or_default().aspect(aspect).is_none() {
                let texture = self.model(picture, aspect);
                *self.frame.pictures.models.entry(picture.id).or_default().aspect(aspect) = Some(texture);
            }
        }
    }

    /// Along each side of a pixel: fewer than a picture should have only where the device's textures are too small.
    pub(super) fn samples_per_pixel(&self, picture: &ModelPicture) -> f32 {
        let room = self.gpu.most_side as f32 / picture.size.max_element() as f32;
        if room >= 1.0 { room.floor().min(ModelPicture::SAMPLES as f32) } else { room }
    }

    pub(super) fn size_in_samples(&self, picture: &ModelPicture) -> UVec2 {
        (picture.size.as_vec2() * self.samples_per_pixel(picture)).as_uvec2().max(UVec2::ONE)
    }

    fn model(&mut self, picture: &ModelPicture, aspect: Aspect) -> wgpu::TextureView {
        let (size, format) =
            (self.size_in_samples(picture), if aspect == Aspect::Color { MODEL_COLOR } else { MODEL_DEPTH });
        let texture = self.frame.pictures.pool.take(self.gpu, size, format);
        let texture_size = gpu::size_of_texture(&texture);
        let depth_buffer = self.frame.pictures.exact(self.gpu, size, DEPTH_BUFFER, Span::ONE_MODEL);
        self.frame.pictures.has_new_models = true;

        let depths = picture.indices.iter().map(|&index| picture.vertices[index as usize].depth);
        let (near, far) = depths.fold((f32::MAX, f32::MIN), |(near, far), depth| (near.min(depth), far.max(depth)));
        let common = Record {
            transform: Affine2::from_scale(Vec2::splat(self.samples_per_pixel(picture))).to_cols_array(),
            clip: [near, (far - near).max(1e-3).recip(), 0.0, 0.0],
            primitives: self.data.push(&picture.indices),
            vertices: self.data.push(&picture.vertices),
            custom_data: self.data.push(&picture.emission_uvs),
            picture: [0.0, 0.0, texture_size.x as f32, texture_size.y as f32],
            ..Default::default()
        };
        let first_call = self.frame.calls.len();
        for part in picture.parts.iter().filter(|part| aspect == Aspect::Color || !part.translucent) {
            let stage = match (aspect, part.translucent) {
                (Aspect::Depth, _) => ModelStage::Depth,
                (Aspect::Color, false) => ModelStage::Opaque,
                (Aspect::Color, true) => ModelStage::Translucent,
            };
            let view = part.texture.as_ref().map_or(NONE, |texture| self.view(texture, Reader::Base).address);
            let own = part.texture.as_ref().and_then(|texture| self.own_texture(texture));
            let flags = flag(part.translucent, records::TRANSLUCENT)
                | flag(part.space == ColorSpace::Linear, records::BLENDS_LINEAR);
            let emission_view =
                part.emission_texture.as_ref().map(|texture| self.view(texture, Reader::Shared).address);
            let record = Record {
                texture: view,
                extras: emission_view.unwrap_or(NONE),
                tint: part.emission.extend(0.0).to_array(),
                opacity: part.cutoff,
                flags,
                ..common
            };
            let first_vertex = self.records.next_vertex;
            self.records.push(record, part.indices.clone());
            let call = Call {
                pipeline: self.pipelines.model(self.gpu, stage),
                bindings: self.pipelines.bind_batch(self.gpu, own.as_ref(), None),
                vertices: first_vertex..self.records.next_vertex,
                segment: Segment::default(),
            };
            self.frame.calls.push(call);
        }
        let calls = first_call..self.frame.calls.len();
        self.passes.push(Pass {
            texture: texture.clone(),
            depth_buffer: Some(depth_buffer),
            size,
            calls,
            tiles: Vec::new(),
        });
        texture
    }
}

fn shows_host_texture(picture: &ModelPicture) -> bool {
    let mut textures = picture.parts.iter().flat_map(|part| part.texture.iter().chain(&part.emission_texture));
    textures.any(|texture| matches!(texture.source, Source::Host(_)))
}
