//! Models' pictures, each drawn in a pass of its own and kept until it changes. `wgsl/model.wgsl` draws them.

use emberlay::{
    ColorSpace, Segment,
    list::{ModelPicture, PicturePart, TexelRect},
};
use glam::{Mat2, UVec2, Vec2};

use super::{Encoder, Pass, PassPart, pictures::Lifetime, views::Reader};
use crate::{
    frame::Call,
    gpu,
    layout::{self, CallUniform, ModelMaterial, NONE, Record, flag},
    pipelines::{DEPTH_BUFFER, MODEL_COLOR, MODEL_DEPTH, ModelStage},
};

/// Keeps a flat model, whose depths have no range, from dividing by zero. In pixels.
const MIN_DEPTH_RANGE: f32 = 1e-3;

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
        let seen = list.shown_models().map(|picture| (picture, Aspect::Color));
        let hiding = list.occluding_models().map(|picture| (picture, Aspect::Depth));
        let needed = seen.chain(hiding);

        let pictures = &mut self.frame.pictures;
        // A host's texture may have changed unseen, so a picture that shows one is never kept.
        for (picture, _) in needed.clone().filter(|(picture, _)| !picture.shows_host_texture()) {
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
        let room = self.gpu.max_side as f32 / picture.size.max_element() as f32;
        if room >= 1.0 { room.floor().min(ModelPicture::SAMPLES as f32) } else { room }
    }

    pub(super) fn size_in_samples(&self, picture: &ModelPicture) -> UVec2 {
        (picture.size.as_vec2() * self.samples_per_pixel(picture)).as_uvec2().max(UVec2::ONE)
    }

    #[inline(never)]
    fn model(&mut self, picture: &ModelPicture, aspect: Aspect) -> wgpu::TextureView {
        let size = self.size_in_samples(picture);
        let format = if aspect == Aspect::Color { MODEL_COLOR } else { MODEL_DEPTH };
        let texture = self.frame.pictures.pool.take(self.gpu, size, format);
        let texture_size = gpu::size_of_texture(&texture);
        let depth_buffer = self.frame.pictures.exact(self.gpu, size, DEPTH_BUFFER, Lifetime::ONE_MODEL);
        self.frame.pictures.has_new_pictures = true;

        let depths = picture.indices.iter().map(|&index| picture.vertices[index as usize].depth);
        let (near, far) = depths.fold((f32::MAX, f32::MIN), |(near, far), depth| (near.min(depth), far.max(depth)));
        let common = Record {
            transform: Mat2::from_diagonal(Vec2::splat(self.samples_per_pixel(picture))),
            primitives: self.frame.data.push(&picture.indices),
            vertices: self.frame.data.push(&picture.vertices),
            ..Default::default()
        };
        let material = ModelMaterial {
            emission_uvs: self.frame.data.push(&picture.emission_uvs),
            near,
            inverse_depth_range: (far - near).max(MIN_DEPTH_RANGE).recip(),
            ..Default::default()
        };
        let mut uniform = CallUniform::default();
        uniform.header.picture = (Vec2::ZERO, texture_size.as_vec2()).into();
        let uniform = self.frame.uniforms.push(self.gpu, uniform);
        let first_call = self.frame.calls.len();
        for part in picture.parts.iter().filter(|part| aspect == Aspect::Color || !part.translucent) {
            self.model_part(part, aspect, common, material, uniform);
        }
        let calls = first_call..self.frame.calls.len();
        self.passes.push(Pass {
            texture: texture.clone(),
            depth_buffer: Some(depth_buffer),
            parts: vec![PassPart { scissor: TexelRect { origin: UVec2::ZERO, size }, calls }],
            tiles: Vec::new(),
        });
        texture
    }

    /// `record` and `material` hold what all parts of the picture have in common.
    fn model_part(
        &mut self,
        part: &PicturePart,
        aspect: Aspect,
        record: Record,
        material: ModelMaterial,
        uniform: wgpu::DynamicOffset,
    ) {
        let PicturePart { ref indices, ref texture, space, emission, ref emission_texture, cutoff, translucent } =
            *part;
        let stage = match aspect {
            Aspect::Depth => ModelStage::Depth,
            Aspect::Color if translucent => ModelStage::Translucent,
            Aspect::Color => ModelStage::Opaque,
        };
        let view = texture.as_ref().map_or(NONE, |texture| self.view(texture, Reader::Base).address);
        let own = texture.as_ref().and_then(|texture| self.bound_texture(texture));
        let emission_view =
            emission_texture.as_ref().map_or(NONE, |texture| self.view(texture, Reader::Shared).address);
        let extras = self.frame.data.push(&[ModelMaterial { emission, cutoff, emission_view, ..material }]);
        let flags = flag(translucent, layout::TRANSLUCENT) | flag(space == ColorSpace::Linear, layout::BLENDS_LINEAR);
        let first_vertex = self.records.next_vertex;
        self.records.push(Record { texture: view, extras, flags, ..record }, indices.clone());
        self.frame.calls.push(Call {
            pipeline: self.pipelines.model(self.gpu, stage),
            bindings: self.pipelines.bind_batch(self.gpu, own.as_ref(), None, None),
            uniform,
            are_quads: false,
            vertices: first_vertex..self.records.next_vertex,
            segment: Segment::default(),
        });
    }
}
