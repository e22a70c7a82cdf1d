//! What decides a layer's pixels, in a form that stays the same when the layer moves by whole pixels.

use std::hash::{Hash, Hasher};

use glam::{Affine2, Vec2};
use rustc_hash::FxHasher;

use super::{
    DrawCommand, DrawDissolve, DrawList, DrawShader, Extras, Field, FieldShape, Frames, GeometryRef, Ink, Kernel,
    Layer, LayerContent, Link, LinkImage, LinkShape, Lookup, Occluder, PictureId, PixelOp, PixelOps, Primitives,
    Source, Spread, Step, StepInput, Taps, Texture, Wedge, slice_of,
};
use crate::{Color, Geometry, Rect};

/// Numbers of two signatures that differ by less than this are the same. Positions are counted in pixels.
pub(super) const TOLERANCE: f32 = 1.0 / 64.0;
/// Texture coordinates and factors are multiplied by this, so that the tolerance is as small a change of them.
const FINE: f32 = 256.0;

/// Writes a signature: a hash of what must be equal, and numbers that moving a layer rounds differently.
pub(super) struct Signer<'a> {
    list: &'a DrawList,
    /// Those of the layers so far.
    ids: &'a [Option<PictureId>],
    origin: Vec2,
    hasher: FxHasher,
    numbers: &'a mut Vec<f32>,
    /// Whether the layer reads something that may change unseen.
    is_volatile: bool,
}

impl<'a> Signer<'a> {
    /// The layer's hash, with its numbers in `numbers`; or none, if nothing says when it changes.
    #[inline(never)]
    pub fn sign(
        list: &'a DrawList,
        layer: &Layer,
        ids: &'a [Option<PictureId>],
        background: Option<Color>,
        numbers: &'a mut Vec<f32>,
    ) -> Option<u64> {
        numbers.clear();
        let mut signer =
            Self { list, ids, origin: layer.bounds.min, hasher: FxHasher::default(), numbers, is_volatile: false };
        signer.exact((layer.kind, layer.bounds.size().as_uvec2(), std::mem::discriminant(&layer.content)));
        match layer.content {
            LayerContent::Draws => {}
            LayerContent::DrawsOverBackground => signer.color(background?),
            LayerContent::Step(index) => signer.step(&list.steps[index as usize], layer.bounds.size()),
        }
        list.draws_of(layer).iter().for_each(|draw| signer.draw(draw));
        (!signer.is_volatile).then(|| signer.hasher.finish())
    }

    fn exact(&mut self, value: impl Hash) {
        value.hash(&mut self.hasher);
    }

    fn bits(&mut self, values: &[f32]) {
        self.hasher.write(bytemuck::cast_slice(values));
    }

    fn color(&mut self, color: Color) {
        self.bits(&color.to_array());
    }

    fn fine(&mut self, values: &[f32]) {
        self.numbers.extend(values.iter().map(|value| value * FINE));
    }

    fn length(&mut self, vector: Vec2) {
        self.numbers.extend(vector.to_array());
    }

    fn point(&mut self, point: Vec2) {
        self.length(point - self.origin);
    }

    fn rect(&mut self, rect: Rect) {
        self.point(rect.min);
        self.point(rect.max);
    }

    /// A transform into the layer's pixels.
    fn placing(&mut self, transform: Affine2) {
        self.fine(&transform.matrix2.to_cols_array());
        self.point(transform.translation);
    }

    fn layer(&mut self, index: u32) {
        self.is_volatile |= self.ids[index as usize].is_none();
        self.exact(self.ids[index as usize]);
    }

    fn texture(&mut self, index: u32) {
        let Texture { ref source, size: _, region, wrap, max_detail, filter, encoding } =
            self.list.textures[index as usize];
        match source {
            Source::Layer(index) => self.layer(*index),
            Source::Mips(mips) => self.exact(mips.id()),
            Source::Host(host) => {
                self.is_volatile |= host.version.is_none();
                self.exact(host);
            }
            Source::Model(picture) => {
                self.is_volatile |= picture.shows_host_texture();
                self.exact(picture.id);
            }
        }
        self.exact((region, wrap, max_detail.to_bits(), filter, encoding));
    }

    fn draw(&mut self, draw: &DrawCommand) {
        let DrawCommand {
            geometry,
            ref primitives,
            transform,
            bounds: _,
            clip,
            chain: _,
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
            blending,
            extras: _,
            is_fill: _,
            has_no_overlaps: _,
        } = *draw;
        self.exact((frames, radial, premultiplied, additive, blending, texture.is_some(), draw.chain.len()));
        self.bits(&[smooth_below, intensity, opacity]);
        self.color(tint);
        self.rect(clip);
        self.fine(&uv_transform.to_cols_array());
        match geometry {
            GeometryRef::Own => self.own_geometry(primitives, transform),
            GeometryRef::Shared(index) => {
                self.exact(primitives);
                self.placing(transform);
                match self.list.shared_ids[index as usize] {
                    Some(id) => self.exact(id),
                    None => self.particles(self.list.geometry(geometry), primitives),
                }
            }
        }
        let count = if let Frames::Textures(count) = frames { count.into() } else { 1 };
        texture.into_iter().flat_map(|first| first..first + count).for_each(|index| self.texture(index));
        let list = self.list;
        list.chain(draw).iter().for_each(|&link| self.link(&list.links[link as usize]));
        list.extras(draw).into_iter().for_each(|extras| self.extras(extras));
    }

    /// Hosts give fills and text in coordinates that scroll, so these count where they land.
    fn own_geometry(&mut self, primitives: &Primitives, transform: Affine2) {
        let own = &self.list.own;
        match primitives {
            Primitives::Sprites(range) => {
                for sprite in slice_of(&own.sprites, range) {
                    self.exact((sprite.color, sprite.depth_and_frame));
                    self.point(transform.transform_point2(sprite.center));
                    self.length(transform.matrix2 * sprite.right);
                    self.length(transform.matrix2 * sprite.up);
                }
            }
            Primitives::Triangles(range) => {
                for vertex in slice_of(&own.indices, range).iter().map(|&index| &own.vertices[index as usize]) {
                    self.exact((vertex.color, vertex.position.z.to_bits()));
                    self.point(transform.transform_point2(vertex.position.truncate()));
                    self.fine(&vertex.uv.to_array());
                    self.length(vertex.edge);
                }
            }
            Primitives::Strips(_) | Primitives::Copies(..) => self.is_volatile = true,
        }
    }

    fn particles(&mut self, geometry: &Geometry, primitives: &Primitives) {
        use bytemuck::cast_slice;
        let [items, data]: [&[u8]; 2] = match primitives {
            Primitives::Sprites(_) => [cast_slice(&geometry.sprites), cast_slice(&geometry.sprite_data)],
            Primitives::Triangles(_) => [cast_slice(&geometry.vertices), cast_slice(&geometry.indices)],
            Primitives::Strips(_) => [cast_slice(&geometry.sections), &[]],
            Primitives::Copies(..) => [cast_slice(&geometry.copies), cast_slice(&geometry.copy_data)],
        };
        self.exact((items, data, geometry.meshes.as_ref().map(|meshes| meshes.id)));
        self.bits([geometry.bounds.min, geometry.bounds.max].map(<[f32; 2]>::from).as_flattened());
        self.bits(&geometry.eye.unwrap_or_default().to_array());
    }

    fn link(&mut self, link: &Link) {
        let Link { local_from_target, half_size, ref shape, threshold, combine, finish } = *link;
        self.exact((combine, finish, std::mem::discriminant(shape)));
        self.bits(&[threshold.scale, threshold.bias]);
        self.placing(local_from_target.inverse());
        let first_length = self.numbers.len();
        self.length(half_size);
        match *shape {
            LinkShape::Box { radius, softness } => {
                self.numbers.extend(radius.to_array());
                self.length(softness.top_left());
                self.length(softness.bottom_right());
            }
            LinkShape::Ellipse { softness } => self.numbers.push(softness),
            LinkShape::Wedge(wedge) => self.numbers.extend(wedge.sides.map(|side| side.z)),
            LinkShape::Image(_) => {}
        }
        // Those lengths are in the link's own units.
        let scale = link.pixel_width(Vec2::X).min(link.pixel_width(Vec2::Y)).recip();
        self.numbers[first_length..].iter_mut().for_each(|length| *length *= scale);
        match *shape {
            LinkShape::Box { .. } | LinkShape::Ellipse { .. } => {}
            LinkShape::Wedge(Wedge { sides, is_reflex, softness }) => {
                self.exact((is_reflex, softness.to_bits()));
                sides.iter().for_each(|side| self.fine(&[side.x, side.y]));
            }
            LinkShape::Image(LinkImage { texture, levels, slices, uv_transform, radial }) => {
                self.texture(texture);
                self.exact((levels.level, radial));
                self.fine(&[levels.next]);
                self.fine(&uv_transform.to_cols_array());
                for rect in slices.iter().flat_map(|slices| [slices.in_box, slices.in_image]) {
                    self.fine(&[rect.min.x, rect.min.y, rect.max.x, rect.max.y]);
                }
            }
        }
    }

    fn extras(&mut self, extras: &Extras) {
        let Extras { frame_blend, cutoff, dissolve, occluder, shader, ops } = extras;
        self.exact(frame_blend);
        self.bits(&[*cutoff]);
        if let Some(DrawDissolve { texture, amount, softness, edge_color }) = *dissolve {
            self.texture(texture);
            self.bits(&[amount, softness]);
            self.color(edge_color);
        }
        if let Some(Occluder { ref picture, origin, depth_scale, depth_offset, soft_distance }) = *occluder {
            self.exact(picture.id);
            self.point(origin);
            self.fine(&[depth_scale, depth_offset, soft_distance]);
        }
        if let Some(material) = shader {
            self.shader(material);
            self.exact(material.shader.reads_position().then_some(self.origin.as_ivec2()));
        }
        ops.iter().for_each(|ops| self.ops(ops));
    }

    fn shader(&mut self, custom: &DrawShader) {
        let DrawShader { shader, parameters: _, textures, time } = custom;
        self.exact((shader.id(), shader.reads_time().then_some(time.to_bits())));
        self.fine(self.list.parameters(custom).as_flattened());
        textures.clone().for_each(|index| self.texture(index));
    }

    fn ops(&mut self, ops: &PixelOps) {
        let pixel_from_share = ops.share_from_pixel.inverse();
        self.point(pixel_from_share.translation);
        self.numbers.extend(pixel_from_share.matrix2.to_cols_array());
        let list = self.list;
        for op in list.ops(ops) {
            self.exact(std::mem::discriminant(op));
            match *op {
                PixelOp::Matrix { matrix, offset } => {
                    self.bits(&matrix.to_cols_array());
                    self.bits(&[offset]);
                }
                PixelOp::Posterize(steps) => self.bits(&[steps]),
                PixelOp::Scale(factors) => self.bits(&factors.to_array()),
                PixelOp::Recolor(super::Recolor { color, key, grey }) => {
                    self.bits(&color.extend(key).to_array());
                    self.bits(&grey.to_array());
                }
                PixelOp::Silhouette { color, scale, bias } => {
                    self.color(color);
                    self.bits(&[scale, bias]);
                }
                PixelOp::Overlay(ref ink, mix) => {
                    self.exact((mix, std::mem::discriminant(ink)));
                    self.ink(ink);
                }
            }
        }
    }

    fn ink(&mut self, ink: &Ink) {
        match ink {
            Ink::Ramp(field, stops) => {
                self.field(field);
                for stop in self.list.stops(stops) {
                    self.fine(&[stop.at, stop.keep]);
                    self.fine(&stop.color.to_array());
                }
            }
            Ink::Image(lookup, color) => {
                self.lookup(lookup);
                self.color(*color);
            }
            Ink::Corners(colors) => colors.iter().for_each(|&color| self.color(color)),
        }
    }

    fn field(&mut self, field: &Field) {
        let Field { shape, weight, plane, wrap, ends } = *field;
        self.fine(&ends.to_array());
        self.exact((wrap, std::mem::discriminant(&shape)));
        self.fine(&plane.extend(weight).to_array());
        match shape {
            FieldShape::None | FieldShape::Luminance => {}
            FieldShape::Radial(placing) | FieldShape::Conic(placing) => self.fine(&placing.to_cols_array()),
            FieldShape::Image(ref lookup, channel) => {
                self.exact(channel);
                self.lookup(lookup);
            }
        }
    }

    fn lookup(&mut self, lookup: &Lookup) {
        let Lookup { texture, levels, uv_from_share } = *lookup;
        self.texture(texture);
        self.exact(levels.level);
        self.fine(&[levels.next]);
        self.fine(&uv_from_share.to_cols_array());
    }

    fn step(&mut self, step: &Step, size: Vec2) {
        let Step { input, kernel, ops, base } = step;
        self.exact((base.map(|(_, join)| join), std::mem::discriminant(kernel)));
        for &StepInput { layer, texel_from_pixel, beyond } in std::iter::once(input).chain(base.iter().map(|it| &it.0))
        {
            self.layer(layer);
            self.exact(beyond);
            self.length(texel_from_pixel.translation);
            self.length(texel_from_pixel.matrix2 * size);
        }
        self.ops(ops);
        match *kernel {
            Kernel::Resample(taps) => taps.into_iter().for_each(|taps| match taps {
                Taps::Box(width) => self.exact(width),
                Taps::Gaussian(deviation) => self.numbers.push(Taps::DEVIATIONS * deviation),
            }),
            Kernel::Spread(Spread { radius, rings, rim, inward }) => {
                self.exact((rings, rim, inward));
                self.length(radius);
            }
            Kernel::Pixelate { origin, size } => {
                self.length(origin);
                self.fine(&size.to_array());
            }
            Kernel::Split(offset) => self.length(offset),
            Kernel::Edges { width, by_alpha } => {
                self.exact(by_alpha);
                self.length(width);
            }
            Kernel::Haze { ref noise, amount } => {
                self.lookup(noise);
                self.length(amount);
            }
            Kernel::Slide { ref field, slide } => {
                self.field(field);
                self.length(slide);
            }
            Kernel::Project(matrix) => {
                for corner in Rect::from_size(size).corners().map(|corner| matrix * corner.extend(1.0)) {
                    self.length(corner.truncate());
                    self.fine(&[corner.z]);
                }
            }
            Kernel::Custom { ref shader, size } => {
                self.shader(shader);
                self.length(size);
            }
        }
    }
}
