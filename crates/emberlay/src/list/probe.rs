//! The picture at one point, worked out plainly: for hit tests, and as the reference for renderers.

use std::cell::RefCell;

use glam::{Mat2, UVec2, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{
    Blending, Combine, DrawCommand, DrawList, Extras, Finish, LayerContent, LevelMix, MIN_DIVISOR, ModelPicture,
    PicturePart, Primitives, Quad, Source, TexelAlpha, Texture, Triangle, rect_coverage,
};
use crate::{Color, ColorSpace, Sprite};

/// One primitive at one point.
struct Fragment {
    uv: Vec2,
    uv_per_pixel: Mat2,
    color: Vec4,
    frame: u32,
    depth: f32,
    custom: f32,
    edge: f32,
}

impl DrawList {
    /// The premultiplied colour, in `space`, that an 8-bit target cleared to `background` has at a pixel's centre.
    ///
    /// This visits every primitive, so it suits single points. A host's texture reads as opaque white, and a custom
    /// shader as its base texture.
    pub fn color_at(&self, point: Vec2, background: Color, space: ColorSpace) -> Vec4 {
        let probe = Probe { background: space.premultiply(background), ..Probe::new(self) };
        self.layers.len().checked_sub(1).map_or(probe.background, |output| probe.layer_at(output, point, space))
    }

    /// How much the list covers the point in target space, counting added light.
    pub fn alpha_at(&self, point: Vec2) -> f32 {
        self.color_at(point, Color::TRANSPARENT, ColorSpace::Gamma).max_element()
    }

    /// The coverage that a chain of links leaves at a pixel's centre.
    pub fn chain_coverage(&self, chain: &[u32], pixel: Vec2) -> f32 {
        Probe::new(self).chain_coverage(chain, pixel)
    }
}

/// Looks at points of one list, in one blending space.
pub(crate) struct Probe<'a> {
    list: &'a DrawList,
    /// What lies under the output.
    background: Vec4,
    /// The texels of layers so far. Shown masks read a layer twice at each depth, which would double the work.
    layer_texels: RefCell<FxHashMap<(u32, UVec2), Vec4>>,
}

impl<'a> Probe<'a> {
    pub fn new(list: &'a DrawList) -> Self {
        Self { list, background: Vec4::ZERO, layer_texels: RefCell::default() }
    }

    pub fn chain_coverage(&self, chain: &[u32], pixel: Vec2) -> f32 {
        let mut coverage = 1.0;
        let mut mask = 0.0f32;
        for link in chain.iter().filter_map(|&index| self.list.links.get(index as usize)) {
            let value = link.value(pixel, |image, uv| {
                self.sample(&self.list.textures[image.texture as usize], uv, image.levels, ColorSpace::Gamma)
                    .max_element()
            });
            mask = match link.combine {
                Combine::Add => mask.max(value),
                Combine::Subtract => mask * (1.0 - value),
            };
            match link.finish {
                Finish::Continue => {}
                Finish::Keep => coverage *= std::mem::take(&mut mask),
                Finish::Invert => coverage *= 1.0 - std::mem::take(&mut mask),
            }
        }
        coverage
    }

    /// The alpha of a draw by itself, before clips, masks and opacity.
    pub fn uncovered_alpha(&self, draw: &DrawCommand, point: Vec2) -> f32 {
        let mut color = Vec4::ZERO;
        self.shade(draw, point, ColorSpace::Gamma, |source| color = Blending::Over.apply(source, 1.0, color));
        color.max_element()
    }

    /// How much a draw by itself hides of what lies beneath it, before clips, masks and opacity.
    pub fn hiding_alpha(&self, draw: &DrawCommand, point: Vec2) -> f32 {
        let mut alpha = 0.0;
        self.shade(draw, point, ColorSpace::Gamma, |source| alpha = source.w);
        alpha
    }

    fn layer_at(&self, index: usize, point: Vec2, space: ColorSpace) -> Vec4 {
        let layer = &self.list.layers[index];
        let space = layer.kind.color_space(space);
        let is_output = index == self.list.layers.len() - 1;
        let mut color = match layer.content {
            LayerContent::Draws if !is_output => Vec4::ZERO,
            LayerContent::Draws | LayerContent::DrawsOverBackground => self.background,
            LayerContent::Step(step) => {
                let color = self.list.step_at(&self.list.steps[step as usize], point, space, |input, at| {
                    let size = self.list.layers[input.layer as usize].bounds.size().as_uvec2();
                    input.texel(at, size).map_or(Vec4::ZERO, |at| self.layer_texel(input.layer, at, space))
                });
                return color.saturate();
            }
        };
        let is_opaque = color.w >= 1.0;
        for draw in self.list.draws_of(layer).iter().filter(|draw| draw.bounds.contains(point)) {
            let coverage =
                draw.opacity * rect_coverage(draw.clip, point) * self.chain_coverage(self.list.chain(draw), point);
            let blending = draw.blending.on_background(is_opaque);
            self.shade(draw, point, space, |source| color = blending.apply(source, coverage, color).saturate());
        }
        color
    }

    fn layer_texel(&self, layer: u32, at: UVec2, space: ColorSpace) -> Vec4 {
        let known = self.layer_texels.borrow().get(&(layer, at)).copied();
        let point = self.list.layers[layer as usize].bounds.min + at.as_vec2() + 0.5;
        let texel = known.unwrap_or_else(|| self.layer_at(layer as usize, point, space));
        self.layer_texels.borrow_mut().insert((layer, at), texel);
        texel
    }

    /// Hands `blend` the colour of each of the draw's primitives that lies at the point.
    fn shade(&self, draw: &DrawCommand, point: Vec2, space: ColorSpace, mut blend: impl FnMut(Vec4)) {
        let geometry = self.list.geometry(draw.geometry);
        let custom = |data: &[[f32; 4]], index: u32| data.get(index as usize).map_or(0.0, |custom| custom[0]);
        match draw.primitives.clone() {
            Primitives::Sprites(range) => {
                for index in range {
                    let sprite = &geometry.sprites[index as usize];
                    if let Some(fragment) = sprite_fragment(sprite, draw.quad(sprite), point, space) {
                        let fragment = Fragment { custom: custom(&geometry.sprite_data, index), ..fragment };
                        blend(self.fragment_color(draw, &fragment, point, space));
                    }
                }
            }
            Primitives::Triangles(_) | Primitives::Strips(_) | Primitives::Copies(..) => {
                for Triangle { vertices, data } in draw.triangles(geometry) {
                    let positions = vertices.map(|vertex| draw.transform.transform_point2(vertex.position.truncate()));
                    let Some(weights) = barycentric(positions, point) else { continue };
                    let fragment = Fragment {
                        uv: mix(weights, vertices.map(|vertex| vertex.uv)),
                        uv_per_pixel: slope(positions, vertices.map(|vertex| vertex.uv)),
                        color: mix(
                            weights,
                            vertices.map(|vertex| decode_color(vertex.color, draw.interpolation_space(space))),
                        ),
                        frame: vertices[0].position.z.to_bits() % Sprite::FRAMES,
                        depth: mix(weights, vertices.map(|vertex| vertex.position.z)),
                        custom: mix(weights, data.map(|custom| custom[0])),
                        edge: mix(weights, vertices.map(|vertex| vertex.edge)).min_element().clamp(0.0, 1.0),
                    };
                    blend(self.fragment_color(draw, &fragment, point, space));
                }
            }
        }
    }

    fn texel(&self, draw: &DrawCommand, fragment: &Fragment, frame: u32, space: ColorSpace) -> Vec4 {
        draw.texture_for(frame).map_or(Vec4::ONE, |index| {
            let texture = &self.list.textures[index as usize];
            let mapping = draw.texture_uv(frame);
            let uv = mapping.transform_point2(fragment.uv);
            let uv = if draw.radial { Vec2::new(uv.length(), 0.5) } else { uv };
            let value = self.sample(texture, uv, texture.levels_for(mapping.matrix2 * fragment.uv_per_pixel), space);
            if matches!(texture.source, Source::Layer(_)) { value } else { texture.encoding.convert(value, space) }
        })
    }

    fn fragment_color(&self, draw: &DrawCommand, fragment: &Fragment, point: Vec2, space: ColorSpace) -> Vec4 {
        let mut texel = self.texel(draw, fragment, fragment.frame, space);
        if let Some(blend) = self.list.extras(draw).and_then(|extras| extras.frame_blend) {
            let (next, share) = blend.next(fragment.frame);
            texel = texel.lerp(self.texel(draw, fragment, next, space), share);
        }
        let mut color = if draw.premultiplied {
            DrawCommand::decoded_product(texel, fragment.color, space)
        } else {
            draw.tinted(texel, fragment.color, space)
        };
        let mut coverage = fragment.edge;
        // Only a GPU can run a custom shader.
        if let Some(Extras { frame_blend: _, cutoff, dissolve, occluder, shader: _, ops: _ }) = self.list.extras(draw) {
            if let Some(dissolve) = dissolve {
                let map = &self.list.textures[dissolve.texture as usize];
                let red = self.sample(map, fragment.uv, map.levels_for(fragment.uv_per_pixel), space).x;
                color = dissolve.apply(color, red, fragment.custom, space);
            }
            if color.w < *cutoff {
                return Vec4::ZERO;
            }
            if let Some(occluder) = occluder {
                let samples = samples_of((point - occluder.origin).floor());
                let depths = samples.map(|sample| self.model_sample(&occluder.picture, sample).depth);
                coverage *= depths.map(|depth| occluder.visibility(fragment.depth, depth)).iter().sum::<f32>() / 4.0;
            }
        }
        if draw.additive {
            color.w = 0.0;
        }
        if let Some(ops) = self.list.extras(draw).and_then(|extras| extras.ops.as_ref()) {
            color = space.from_srgb(self.list.apply_ops(ops, space.to_srgb(color.saturate()), point));
        }
        color.saturate() * coverage
    }

    fn sample(&self, texture: &Texture, uv: Vec2, levels: LevelMix, space: ColorSpace) -> Vec4 {
        texture.sample(uv, levels, |level, at: UVec2| match &texture.source {
            Source::Mips(mips) => {
                let level = &mips.levels()[level as usize];
                decode_color(level.texels[(at.y * level.size.x + at.x) as usize], ColorSpace::Gamma)
            }
            Source::Host(_) => Vec4::ONE,
            Source::Layer(index) => self.layer_texel(*index, at, space),
            Source::Model(picture) => {
                samples_of(at.as_vec2()).map(|sample| self.model_sample(picture, sample).color).iter().sum::<Vec4>()
                    / 4.0
            }
        })
    }

    fn model_sample(&self, picture: &ModelPicture, point: Vec2) -> ModelSample {
        let mut sample = ModelSample { color: Vec4::ZERO, depth: f32::INFINITY };
        if point.min_element() < 0.0 || point.cmpgt(picture.size.as_vec2()).any() {
            return sample;
        }
        for part in &picture.parts {
            for corners in super::slice_of(&picture.indices, &part.indices).as_chunks::<3>().0 {
                match self.model_fragment(picture, part, corners, point) {
                    Some(front) if front.depth <= sample.depth && part.translucent => {
                        sample.color = Blending::Over.apply(front.color, 1.0, sample.color);
                    }
                    Some(front) if front.depth <= sample.depth => sample = front,
                    _ => {}
                }
            }
        }
        sample
    }

    fn model_fragment(
        &self,
        picture: &ModelPicture,
        part: &PicturePart,
        corners: &[u32; 3],
        point: Vec2,
    ) -> Option<ModelSample> {
        let PicturePart { indices: _, ref texture, space, emission, ref emission_texture, cutoff, translucent } = *part;
        let vertices = corners.map(|index| picture.vertices[index as usize]);
        let positions = vertices.map(|vertex| vertex.position);
        let uvs = vertices.map(|vertex| vertex.uv);
        let weights = barycentric(positions, point)? * Vec3::from(vertices.map(|vertex| vertex.inverse_w));
        let weights = weights / weights.element_sum();
        let read = |texture: &Texture, uvs: [Vec2; 3]| {
            let levels = texture.levels_for(slope(positions, uvs) / ModelPicture::SAMPLES as f32);
            let texel = self.sample(texture, mix(weights, uvs), levels, ColorSpace::Gamma);
            let weight = match texture.encoding.alpha {
                TexelAlpha::Premultiplied => texel.w.max(MIN_DIVISOR),
                TexelAlpha::Straight | TexelAlpha::Independent => 1.0,
            };
            (texel.truncate() / weight).map(|channel| space.decode(channel.min(1.0))).extend(texel.w)
        };
        let texel = texture.as_ref().map_or(Vec4::ONE, |texture| read(texture, uvs));
        let emission_texel = emission_texture
            .as_ref()
            .map_or(Vec4::ONE, |texture| read(texture, corners.map(|index| picture.emission_uvs[index as usize])));
        let base = texel * mix(weights, vertices.map(|vertex| decode_color(vertex.color, space)));
        let light = base.truncate() + emission * emission_texel.truncate();
        let color = light.map(|channel| space.encode(channel.min(1.0))).extend(base.w);
        let alpha = if translucent { color.w } else { 1.0 };
        let depth = mix(weights, vertices.map(|vertex| vertex.depth));
        (color.w >= cutoff).then(|| ModelSample { color: (color.truncate() * alpha).extend(alpha), depth })
    }
}

struct ModelSample {
    color: Vec4,
    depth: f32,
}

fn samples_of(pixel_corner: Vec2) -> [Vec2; 4] {
    [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]].map(|offset| pixel_corner + Vec2::from(offset))
}

/// An sRGB colour in `space`, with straight alpha.
fn decode_color(color: [u8; 4], space: ColorSpace) -> Vec4 {
    let Color { r, g, b, a } = Color::from_rgba8(color);
    Vec4::new(space.decode(r), space.decode(g), space.decode(b), a)
}

fn sprite_fragment(sprite: &Sprite, quad: Quad, point: Vec2, space: ColorSpace) -> Option<Fragment> {
    let to_uv = quad.target_from_uv.inverse();
    let uv = to_uv.transform_point2(point);
    (uv.cmpge(-quad.margin()) & uv.cmplt(1.0 + quad.margin())).all().then(|| Fragment {
        uv,
        uv_per_pixel: to_uv.matrix2,
        color: decode_color(sprite.color, space),
        frame: sprite.frame(),
        depth: sprite.depth(),
        custom: 0.0,
        edge: quad.coverage(uv),
    })
}

/// The corners' weights at a point in the triangle. A point on a shared edge is in only one of the two triangles.
fn barycentric(corners: [Vec2; 3], point: Vec2) -> Option<Vec3> {
    let [a, b, c] = corners.map(|corner| corner.as_dvec2() - point.as_dvec2());
    let area = (b - a).perp_dot(c - a);
    let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| {
        let weight = from.perp_dot(to) / area;
        let along = (to - from) * area.signum();
        let owns_edge = along.y < 0.0 || (along.y == 0.0 && along.x > 0.0);
        (weight.is_finite() && (weight > 0.0 || (weight == 0.0 && owns_edge))).then_some(weight as f32)
    });
    Some(Vec3::new(weights[0]?, weights[1]?, weights[2]?))
}

fn mix<T: std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>>(weights: Vec3, [a, b, c]: [T; 3]) -> T {
    a * weights.x + b * weights.y + c * weights.z
}

/// The change of `values` for a pixel to the right and a pixel down.
fn slope(positions: [Vec2; 3], values: [Vec2; 3]) -> Mat2 {
    let edges = |[a, b, c]: [Vec2; 3]| Mat2::from_cols(b - a, c - a);
    edges(values) * edges(positions).inverse()
}
