//! Draws one band of a layer: a full row of it, [`BAND`] pixels high, held as floats until it is finished.

use emberlay::{
    ColorSpace, Rect, Sprite,
    list::{Blending, DrawCommand, Primitives, Triangle},
};
use fearless_simd::prelude::*;
use glam::{Vec2, Vec3, Vec4};

use crate::{
    coverage::Coverage,
    lanes::{BAND, BLOCK, CHUNK, COLUMN, Lanes, Rgba, one_minus, saturate, splat, splat_color, to_bytes},
    layer::{Entry, Pass},
    raster::{Interpolator, Patch, scan},
    shade::{Edge, PixelShader, Surface, VertexColor},
};

pub struct Band<'a, S: Simd> {
    simd: S,
    pass: Pass<'a>,
    /// The top left in target space.
    origin: Vec2,
    /// Down each column of blocks, and then across.
    blocks: Vec<Rgba<S>>,
    patches: Vec<Patch>,
    coverage: Coverage<'a, S>,
    shader: PixelShader<'a, S>,
}

impl<'a, S: Simd> Band<'a, S> {
    pub fn new(simd: S, pass: Pass<'a>) -> Self {
        let columns = (pass.layer.bounds.size().x as usize).div_ceil(BLOCK);
        Self {
            simd,
            pass,
            origin: Vec2::ZERO,
            blocks: vec![splat_color(simd, pass.background); columns * COLUMN],
            patches: Vec::new(),
            coverage: Coverage::new(simd, pass.list, pass.pictures, columns),
            shader: PixelShader::new(simd, pass),
        }
    }

    /// Draws the band of this number into its `rows` of the layer's pixels.
    pub fn draw(&mut self, number: usize, entries: &[Entry], rows: &mut [[u8; 4]]) {
        self.origin = self.pass.layer.bounds.min + Vec2::new(0.0, (number * BAND) as f32);
        let draws = self.pass.list.draws_of(self.pass.layer);
        self.simd.vectorize(
            #[inline(always)]
            || {
                for entries in entries.chunk_by(|a, b| a.draw == b.draw) {
                    self.draw_primitives(&draws[entries[0].draw as usize], entries);
                }
                self.finish(rows);
            },
        );
    }

    #[inline(always)]
    fn draw_primitives(&mut self, draw: &'a DrawCommand, entries: &[Entry]) {
        let DrawCommand {
            ref primitives,
            bounds,
            opacity,
            blending,
            // Scanning reads these,
            geometry: _,
            transform: _,
            smooth_below: _,
            // the coverage these,
            clip: _,
            chain: _,
            // and the shader these.
            texture: _,
            frames: _,
            uv_transform: _,
            radial: _,
            tint: _,
            intensity: _,
            premultiplied: _,
            additive: _,
            extras: _,
            // A fill is drawn like anything else.
            is_fill: _,
            has_no_overlaps: _,
        } = *draw;
        let blending = blending.on_background(self.pass.background.w >= 1.0);
        // The shader has made a draw with filters additive already, since they come after that.
        let additive = draw.additive && self.pass.list.extras(draw).is_none_or(|extras| extras.ops.is_none());
        let shown = bounds.intersect(self.pass.layer.bounds);
        let mut window = Rect::new(shown.min - self.origin, shown.max - self.origin);
        window.min.y = window.min.y.max(0.0);
        window.max.y = window.max.y.min(BAND as f32);
        let is_cut = self.coverage.begin(draw, self.origin, window);
        self.shader.begin(draw, self.origin);
        for &Entry { primitive, .. } in entries {
            let found = match primitives {
                Primitives::Sprites(_) => self.scan_sprite(draw, primitive, window),
                Primitives::Triangles(_) | Primitives::Strips(_) | Primitives::Copies(..) => {
                    self.scan_triangle(draw, primitive, window)
                }
            };
            let Some((surface, columns)) = found else { continue };
            let coverage = if is_cut { Some(self.coverage.blocks(columns)) } else { None };
            for patches in self.patches.chunks(CHUNK) {
                let (colors, weights) = self.shader.shade(draw, &surface, patches);
                let shaded = ShadedPatches { patches, colors, weights, coverage };
                shaded.blend(self.simd, opacity, additive, blending, &mut self.blocks);
            }
        }
    }

    #[inline(always)]
    fn scan_sprite(
        &mut self,
        draw: &DrawCommand,
        index: u32,
        window: Rect,
    ) -> Option<(Surface, std::ops::Range<usize>)> {
        let geometry = self.pass.list.geometry(draw.geometry);
        let sprite = &geometry.sprites[index as usize];
        let quad = draw.quad(sprite);
        let in_band = |corner: Vec2| corner.as_dvec2() - self.origin.as_dvec2();
        let columns = scan(self.simd, quad.corners().map(in_band), window, &mut self.patches);
        if columns.is_empty() {
            return None;
        }
        let corner = in_band(quad.target_from_uv.translation);
        let sides = quad.target_from_uv.matrix2.as_dmat2();
        let surface = Surface {
            uv: Interpolator::new([corner, corner + sides.x_axis, corner + sides.y_axis]).weights,
            color: VertexColor::Even(decode_color(sprite.color, self.pass.space)),
            frame: sprite.frame(),
            depth: Vec3::Z * sprite.depth(),
            custom: Vec3::Z * custom(&geometry.sprite_data, index),
            edge: quad.smooth_size.map(Edge::Sprite),
        };
        Some((surface, columns))
    }

    #[inline(always)]
    fn scan_triangle(
        &mut self,
        draw: &DrawCommand,
        number: u32,
        window: Rect,
    ) -> Option<(Surface, std::ops::Range<usize>)> {
        let geometry = self.pass.list.geometry(draw.geometry);
        let Triangle { vertices, data } = draw.triangle(geometry, number)?;
        let [a, b, c] = &vertices;
        let on_target = vertices.map(|vertex| draw.transform.transform_point2(vertex.position.truncate()));
        let corners = on_target.map(|corner| corner.as_dvec2() - self.origin.as_dvec2());
        let columns = scan(self.simd, corners, window, &mut self.patches);
        if columns.is_empty() {
            return None;
        }
        let interpolator = Interpolator::new(corners);
        let space = draw.interpolation_space(self.pass.space);
        let color = if a.color == b.color && a.color == c.color {
            VertexColor::Even(decode_color(a.color, space))
        } else {
            let colors = vertices.map(|vertex| decode_color(vertex.color, space));
            VertexColor::Planes([0, 1, 2, 3].map(|channel| interpolator.plane(colors.map(|color| color[channel]))))
        };
        let edges = vertices.map(|vertex| vertex.edge);
        let edge = edges.iter().any(|edge| edge.min_element() < 1.0).then(|| Edge::Triangle(interpolator.pairs(edges)));
        let surface = Surface {
            uv: interpolator.pairs([a.uv, b.uv, c.uv]),
            color,
            frame: a.position.z.to_bits() % Sprite::FRAMES,
            depth: interpolator.plane([a.position.z, b.position.z, c.position.z]),
            custom: interpolator.plane(data.map(|custom| custom[0])),
            edge,
        };
        Some((surface, columns))
    }

    /// Writes the band's pixels, and clears it for the next.
    #[inline(always)]
    fn finish(&mut self, rows: &mut [[u8; 4]]) {
        let width = self.pass.layer.bounds.size().x as usize;
        let background = splat_color(self.simd, self.pass.background);
        for (row, pixels) in rows.chunks_mut(BLOCK * width).enumerate() {
            for (column, blocks) in self.blocks.as_chunks_mut::<COLUMN>().0.iter_mut().enumerate() {
                let bytes = to_bytes(self.simd, std::mem::replace(&mut blocks[row], background), self.pass.space);
                let mut start = column * BLOCK;
                let across = BLOCK.min(width - start);
                for line in bytes.as_chunks::<BLOCK>().0 {
                    match pixels.get_mut(start..start + across) {
                        Some(whole @ &mut [_, _, _, _]) => whole.copy_from_slice(line),
                        Some(part) => part.copy_from_slice(&line[..across]),
                        None => {}
                    }
                    start += width;
                }
            }
        }
    }
}

/// Shaded patches on their way into the band.
struct ShadedPatches<'a, S: Simd> {
    patches: &'a [Patch],
    colors: &'a [Rgba<S>],
    /// For each patch, the coverage that the primitive itself gives, unless it is 1.
    weights: Option<&'a [Lanes<S>]>,
    /// For each of the band's blocks, unless it is 1.
    coverage: Option<&'a [Lanes<S>]>,
}

impl<S: Simd> ShadedPatches<'_, S> {
    #[inline(always)]
    fn blend(&self, simd: S, opacity: f32, additive: bool, blending: Blending, blocks: &mut [Rgba<S>]) {
        let zero = splat(simd, 0.0);
        let opacity = splat(simd, opacity);
        for (index, (patch, &(mut source))) in self.patches.iter().zip(self.colors).enumerate() {
            let mut weight = patch.covered(simd).select(opacity, zero);
            if let Some(weights) = self.weights {
                weight *= weights[index];
            }
            if let Some(coverage) = self.coverage {
                weight *= coverage[patch.block()];
            }
            for channel in &mut source {
                *channel = saturate(*channel) * weight;
            }
            if additive {
                source[3] = zero;
            }
            let block = &mut blocks[patch.block()];
            let uncovered = one_minus(source[3]);
            for (layer, source) in block.iter_mut().zip(source) {
                let blended = match blending {
                    Blending::Over => layer.mul_add(uncovered, source),
                    Blending::Screen => layer.mul_add(one_minus(source), source),
                    Blending::Multiply => *layer * (source + uncovered),
                    Blending::Max => layer.max(source),
                    Blending::Replace => layer.mul_add(one_minus(weight), source),
                };
                *layer = blended.min(1.0);
            }
        }
    }
}

/// An sRGB colour in the blending space, with straight alpha.
#[inline(always)]
pub fn decode_color(color: [u8; 4], space: ColorSpace) -> Vec4 {
    static LIGHT: std::sync::LazyLock<[f32; 256]> =
        std::sync::LazyLock::new(|| std::array::from_fn(|byte| ColorSpace::Linear.decode(byte as f32 / 255.0)));
    let [r, g, b, a] = color.map(usize::from);
    match space {
        ColorSpace::Gamma => Vec4::from(color.map(f32::from)) / 255.0,
        ColorSpace::Linear => Vec4::new(LIGHT[r], LIGHT[g], LIGHT[b], a as f32 / 255.0),
    }
}

#[inline(always)]
fn custom(data: &[[f32; 4]], index: u32) -> f32 {
    data.get(index as usize).map_or(0.0, |numbers| numbers[0])
}
