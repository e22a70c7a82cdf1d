//! Draws a [`ModelPicture`]: triangles with a depth test, in bands of samples.

use emberlay::{
    ColorSpace, Rect,
    list::{MIN_DIVISOR, ModelPicture, ModelVertex, PicturePart, TexelAlpha, Texture},
};
use fearless_simd::{dispatch, prelude::*};
use glam::{IVec2, UVec2, Vec2, Vec3, Vec4};

use crate::{
    band::decode_color,
    lanes::{
        BAND, BLOCK, CHUNK, COLUMN, Lanes, Rgba, decode, encode, on_plane, one_minus, saturate, splat, splat_color,
        transform,
    },
    pictures::Pictures,
    raster::{Interpolator, Patch, bands_between, scan},
    sample::Sampler,
    workers::Workers,
};

const SAMPLES: usize = ModelPicture::SAMPLES as usize;
const _: () = assert!(SAMPLES == 2, "a pixel is resolved from two samples by two");

/// A model's picture, kept until it changes.
#[derive(Debug)]
pub struct DrawnModel {
    size: UVec2,
    /// Premultiplied, in gamma space.
    pub colors: Vec<[u8; 4]>,
    /// Of each pixel's samples.
    depths: Vec<[f32; 4]>,
}

impl DrawnModel {
    pub fn new(picture: &ModelPicture, workers: Workers) -> Self {
        let width = picture.size.x as usize;
        let count = picture.size.x as usize * picture.size.y as usize;
        let mut colors = vec![[0; 4]; count];
        let mut depths = vec![[0.0; 4]; count];
        let bins = bins(picture);
        let per_band = (width * BAND / SAMPLES).max(1);
        // A model's textures are all in memory.
        let no_pictures = Pictures::default();
        dispatch!(workers.level, simd => workers.each_band(
            count * SAMPLES * SAMPLES,
            colors.chunks_mut(per_band).zip(depths.chunks_mut(per_band)),
            || SampleBand::new(simd, picture, &no_pictures),
            |band, number, (colors, depths)| {
                band.draw(number, &bins[number]);
                band.resolve(colors, depths);
            },
        ));
        Self { size: picture.size, colors, depths }
    }

    /// For each of a pixel's samples, its depth at each pixel of the block with this top left corner.
    #[inline]
    pub fn depths_in_block(&self, corner: IVec2) -> [[f32; 16]; 4] {
        let mut depths = [[f32::INFINITY; 16]; 4];
        for lane in 0..16 {
            let at = (corner + IVec2::new(lane % 4, lane / 4)).as_uvec2();
            if at.cmplt(self.size).all() {
                for (lanes, depth) in depths.iter_mut().zip(self.depths[(at.y * self.size.x + at.x) as usize]) {
                    lanes[lane as usize] = depth;
                }
            }
        }
        depths
    }
}

#[derive(Clone, Copy)]
struct Triangle<'a> {
    part: &'a PicturePart,
    corners: &'a [u32; 3],
}

/// The triangles that may touch each band.
fn bins(picture: &ModelPicture) -> Vec<Vec<Triangle<'_>>> {
    let whole = Rect::from_size(picture.size.as_vec2());
    let bands = |rect: Rect| bands_between(rect.min.y * SAMPLES as f32, rect.max.y * SAMPLES as f32);
    let mut bins = vec![Vec::new(); bands(whole).end];
    for part in &picture.parts {
        for corners in picture.indices[part.indices.start as usize..part.indices.end as usize].as_chunks().0 {
            let around = Rect::from_points(corners.map(|corner| picture.vertices[corner as usize].position));
            for bin in &mut bins[bands(around.intersect(whole))] {
                bin.push(Triangle { part, corners });
            }
        }
    }
    bins
}

#[derive(Clone, Copy)]
struct SampleBlock<S: Simd> {
    color: Rgba<S>,
    depth: Lanes<S>,
}

struct SampleBand<'a, S: Simd> {
    simd: S,
    picture: &'a ModelPicture,
    blocks: Vec<SampleBlock<S>>,
    patches: Vec<Patch>,
    sampler: Sampler<'a, S>,
    texels: Vec<Rgba<S>>,
    emission_texels: Vec<Rgba<S>>,
}

impl<'a, S: Simd> SampleBand<'a, S> {
    fn new(simd: S, picture: &'a ModelPicture, pictures: &'a Pictures) -> Self {
        let sampler = Sampler::new(simd, pictures);
        let texels = vec![splat_color(simd, Vec4::ZERO); CHUNK];
        Self {
            simd,
            picture,
            blocks: Vec::new(),
            patches: Vec::new(),
            sampler,
            emission_texels: texels.clone(),
            texels,
        }
    }

    fn draw(&mut self, number: usize, triangles: &[Triangle]) {
        let simd = self.simd;
        let width = self.picture.size.x as usize * SAMPLES;
        let empty = SampleBlock { color: splat_color(simd, Vec4::ZERO), depth: splat(simd, f32::INFINITY) };
        self.blocks.clear();
        self.blocks.resize(width.div_ceil(BLOCK) * COLUMN, empty);
        let window = Rect::from_size(Vec2::new(width as f32, BAND as f32));
        let origin = glam::DVec2::new(0.0, (number * BAND) as f64);
        simd.vectorize(
            #[inline(always)]
            || {
                for triangle in triangles {
                    let vertices = triangle.corners.map(|corner| &self.picture.vertices[corner as usize]);
                    let corners = vertices.map(|vertex| vertex.position.as_dvec2() * SAMPLES as f64 - origin);
                    if !scan(simd, corners, window, &mut self.patches).is_empty() {
                        self.shade(triangle, vertices, Interpolator::new(corners));
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn shade(&mut self, triangle: &Triangle, vertices: [&ModelVertex; 3], interpolator: Interpolator) {
        let PicturePart { indices: _, ref texture, space, emission, ref emission_texture, cutoff, translucent } =
            *triangle.part;
        // Values divided by w change evenly on the screen.
        let per_w = vertices.map(|vertex| vertex.inverse_w);
        let plane = |[a, b, c]: [f32; 3]| interpolator.plane([a * per_w[0], b * per_w[1], c * per_w[2]]);
        let colors = vertices.map(|vertex| decode_color(vertex.color, space));
        let tints: [Vec3; 4] = [0, 1, 2, 3].map(|channel| plane(colors.map(|color| color[channel])));
        let simd = self.simd;
        let inverse_w = plane([1.0; 3]);
        let depth = plane(vertices.map(|vertex| vertex.depth));
        let triangle_sampler = TriangleSampler { interpolator: &interpolator, per_w, inverse_w, space };
        let white = splat_color(simd, Vec4::ONE);

        for patches in self.patches.chunks(CHUNK) {
            if let Some(texture) = texture {
                let uvs = vertices.map(|vertex| vertex.uv);
                triangle_sampler.read(simd, &mut self.sampler, texture, uvs, patches, &mut self.texels);
            }
            if let Some(texture) = emission_texture {
                let uvs = triangle.corners.map(|corner| self.picture.emission_uvs[corner as usize]);
                triangle_sampler.read(simd, &mut self.sampler, texture, uvs, patches, &mut self.emission_texels);
            }
            for ((patch, texel), emission_texel) in patches.iter().zip(&self.texels).zip(&self.emission_texels) {
                let at = patch.centers(simd);
                let w = on_plane(inverse_w, at).recip();
                let mut color = if texture.is_some() { *texel } else { white };
                for (channel, tint) in color.iter_mut().zip(tints) {
                    *channel *= saturate(on_plane(tint, at) * w);
                }
                if space == ColorSpace::Linear {
                    let emitted = if emission_texture.is_some() { emission_texel } else { &white };
                    for ((channel, emitted), light) in color.iter_mut().zip(emitted).zip(emission.to_array()) {
                        *channel = encode(saturate(emitted.mul_add(light, *channel)));
                    }
                }
                self.blocks[patch.block()].blend(patch, cutoff, translucent, color, on_plane(depth, at) * w);
            }
        }
    }

    /// Gives each pixel the mean colour and the depths of its samples.
    fn resolve(&self, colors: &mut [[u8; 4]], depths: &mut [[f32; 4]]) {
        const ACROSS: usize = BLOCK / SAMPLES;
        let width = self.picture.size.x as usize;
        for (y, (colors, depths)) in colors.chunks_mut(width).zip(depths.chunks_mut(width)).enumerate() {
            for (x, (color, depth)) in colors.iter_mut().zip(depths).enumerate() {
                let block = &self.blocks[x / ACROSS * COLUMN + y / ACROSS];
                let first = (y % ACROSS * BLOCK + x % ACROSS) * SAMPLES;
                let samples = |lanes: &Lanes<S>| [0, 1, BLOCK, BLOCK + 1].map(|offset| lanes[first + offset]);
                *depth = samples(&block.depth);
                *color = block
                    .color
                    .each_ref()
                    .map(|lanes| (samples(lanes).iter().sum::<f32>() * (255.0 / 4.0) + 0.5) as u8);
            }
        }
    }
}

/// How one triangle reads its textures.
struct TriangleSampler<'a> {
    interpolator: &'a Interpolator,
    /// One over w at each corner.
    per_w: [f32; 3],
    /// The plane of those values.
    inverse_w: Vec3,
    space: ColorSpace,
}

impl TriangleSampler<'_> {
    /// Gives each patch its texels, with straight alpha and in the part's space.
    #[inline(always)]
    fn read<S: Simd>(
        &self,
        simd: S,
        sampler: &mut Sampler<S>,
        texture: &Texture,
        uvs: [Vec2; 3],
        patches: &[Patch],
        texels: &mut [Rgba<S>],
    ) {
        let mapping = self.interpolator.pairs([0, 1, 2].map(|corner| uvs[corner] * self.per_w[corner]));
        for (patch, uv) in patches.iter().zip(&mut sampler.uvs) {
            let at = patch.centers(simd);
            let w = on_plane(self.inverse_w, at).recip();
            let [u, v] = transform(&mapping, at);
            *uv = [u * w, v * w];
        }
        let texels = &mut texels[..patches.len()];
        sampler.sample(texture, texture.levels_for(self.interpolator.pairs(uvs).matrix2), texels);
        let is_premultiplied = match texture.encoding.alpha {
            TexelAlpha::Premultiplied => true,
            TexelAlpha::Straight | TexelAlpha::Independent => false,
        };
        if is_premultiplied {
            for [r, g, b, a] in &mut *texels {
                let per_alpha = a.max(MIN_DIVISOR).recip();
                for channel in [r, g, b] {
                    *channel = saturate(*channel * per_alpha);
                }
            }
        }
        if self.space == ColorSpace::Linear {
            for channel in texels.iter_mut().flat_map(|texel| &mut texel[..3]) {
                *channel = decode(*channel);
            }
        }
    }
}

impl<S: Simd> SampleBlock<S> {
    /// Takes a colour with straight alpha, where it passes the depth test and the cutoff.
    #[inline(always)]
    fn blend(&mut self, patch: &Patch, cutoff: f32, translucent: bool, [r, g, b, a]: Rgba<S>, depth: Lanes<S>) {
        let simd = depth.simd;
        let one = splat(depth.simd, 1.0);
        let shows = patch.covered(simd) & depth.simd_le(self.depth) & a.simd_ge(cutoff);
        let alpha = shows.select(if translucent { a } else { one }, splat(simd, 0.0));
        for (behind, channel) in self.color.iter_mut().zip([r, g, b, one]) {
            *behind = behind.mul_add(one_minus(alpha), channel * alpha);
        }
        if !translucent {
            self.depth = shows.select(depth, self.depth);
        }
    }
}
