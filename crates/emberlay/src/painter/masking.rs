//! Turns clips and masks into links.

use std::ops::Range;

use glam::{Affine2, Mat2, UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::{Painter, layers::LayerPicture};
use crate::{
    Clip, Color, Corners, Image, Mask, MaskShape, Outline, Rect, Sides, Threshold,
    clip::{UNBOUNDED, finite_length},
    list::{Combine, Finish, LevelMix, Link, LinkImage, LinkShape, SHARED_SIDE, TexelRect, Texture},
    mask::ShapeKind,
};

/// Where a link goes, and how it joins its mask.
#[derive(Clone, Copy)]
struct Placing {
    transform: Affine2,
    threshold: Threshold,
    combine: Combine,
}

const PLAIN_BOX: LinkShape = LinkShape::Box { radius: Corners::ZERO, softness: Sides::ZERO };

impl Painter<'_> {
    /// Cuts what follows to a box. Clips and masks multiply, at any depth, and cost no draw call.
    pub fn clip(&mut self, clip: impl Into<Clip>) {
        let clip = clip.into();
        let Some(transform) = axis_aligned(self.state.transform).filter(|_| clip.radius() == Corners::ZERO) else {
            return self.mask(&Mask::new(clip));
        };
        let (rect, softness) = (clip.rect(), clip.softness());
        if softness == Sides::ZERO {
            return self.fold_clip(snapped(rect.transform(transform)));
        }
        // The hard sides of a soft clip are folded too, so that an edge which lies on one is not anti-aliased twice.
        let margin = transform.matrix2.inverse().abs() * Vec2::splat(2.0);
        let [before, after] = [softness.top_left(), softness.bottom_right()].map(|width| width.cmpgt(Vec2::ZERO));
        let grown = rect.expand(margin);
        let hard = Rect::new(Vec2::select(before, grown.min, rect.min), Vec2::select(after, grown.max, rect.max));
        let soft = Rect::new(Vec2::select(before, rect.min, grown.min), Vec2::select(after, rect.max, grown.max));
        self.fold_clip(if rect.is_empty() { Rect::NOTHING } else { snapped(hard.transform(transform)) });
        self.mask(&Mask::new(Clip::new(soft).with_softness(softness)));
    }

    /// Scales what follows by a mask, which is not itself drawn.
    ///
    /// It costs no draw call or pass, unless it has an intersection, or an image that is a host's, tiles or has a side
    /// above [`SHARED_SIDE`].
    pub fn mask(&mut self, mask: &Mask) {
        if self.visible_rect().is_empty() {
            return;
        }
        // Such shapes go through layers, whose own links must not land among this mask's.
        let layered = mask.shapes.iter().map(|(_, shape)| self.draw_shape_layer(shape));
        let layered: smallvec::SmallVec<[_; 8]> = layered.collect();
        let (first, mut reach) = (self.list.links.len(), Rect::NOTHING);
        for (&(combine, ref shape), layer) in mask.shapes.iter().zip(layered) {
            let placing =
                Placing { transform: self.state.transform * shape.transform, threshold: shape.threshold, combine };
            let outside = self.link_outside(placing);
            let inside = match layer {
                Some(layer) => self.link_layer(layer, placing),
                None => self.link_shape(&shape.kind, placing),
            };
            if combine == Combine::Add {
                reach = reach.union(inside).union(outside);
            }
        }
        self.finish_mask(first, reach, mask.inverted);
    }

    /// Scales what follows by a mask layer, which is 0 if nothing was drawn in it.
    pub(super) fn mask_by_layer(&mut self, layer: Option<LayerPicture>, threshold: Threshold, inverted: bool) {
        let (first, placing) =
            (self.list.links.len(), Placing { transform: Affine2::IDENTITY, threshold, combine: Combine::Add });
        let outside = self.link_outside(placing);
        let inside = layer.map_or(Rect::NOTHING, |layer| self.link_layer(layer, placing));
        self.finish_mask(first, inside.union(outside), inverted);
    }

    /// Adds the links of a mask that is a layer as it is.
    pub(super) fn link_baked(&mut self, layer: LayerPicture) -> Range<u32> {
        let first = self.list.links.len();
        self.link_layer(
            layer,
            Placing { transform: Affine2::IDENTITY, threshold: Threshold::NONE, combine: Combine::Add },
        );
        self.list.links[first..].last_mut().into_iter().for_each(|last| last.finish = Finish::Keep);
        first as u32..self.list.links.len() as u32
    }

    fn draw_shape_layer(&mut self, shape: &MaskShape) -> Option<LayerPicture> {
        match &shape.kind {
            ShapeKind::Image { rect, image } if !image.fits_a_link() => self.draw_mask_layer(|painter| {
                painter.transform(shape.transform);
                painter.fill(*rect, image);
            }),
            ShapeKind::Intersection(masks) => self.draw_mask_layer(|painter| {
                painter.transform(shape.transform);
                masks.iter().for_each(|mask| painter.mask(mask));
                painter.set_target_from_local(Affine2::IDENTITY);
                painter.fill(painter.visible_rect(), Color::WHITE);
            }),
            ShapeKind::Box(_) | ShapeKind::Ellipse { .. } | ShapeKind::Image { .. } | ShapeKind::Gradient { .. } | ShapeKind::Outline(_) => None,
        }
    }

    /// A shape's alpha is 0 outside its box, which a threshold may raise. An endless box then stands for that.
    fn link_outside(&mut self, placing: Placing) -> Rect {
        let threshold = Threshold { scale: placing.threshold.apply(0.0), bias: 0.0 };
        if threshold.scale <= 0.0 {
            return Rect::NOTHING;
        }
        let endless = Rect::new(Vec2::splat(-UNBOUNDED), Vec2::splat(UNBOUNDED));
        self.link(endless, PLAIN_BOX, Placing { transform: Affine2::IDENTITY, threshold, ..placing })
    }

    /// Adds a shape's link, and returns its reach in target space.
    fn link_shape(&mut self, shape: &ShapeKind, placing: Placing) -> Rect {
        match shape {
            ShapeKind::Box(clip) => {
                self.link(clip.rect(), LinkShape::Box { radius: clip.radius(), softness: clip.softness() }, placing)
            }
            ShapeKind::Ellipse { rect, softness } => {
                self.link(*rect, LinkShape::Ellipse { softness: finite_length(*softness) }, placing)
            }
            ShapeKind::Intersection(_) => Rect::NOTHING,
            ShapeKind::Image { image, .. } if !image.fits_a_link() => Rect::NOTHING,
            ShapeKind::Image { rect, image } => self.link_image(*rect, image, placing),
            ShapeKind::Gradient { rect, gradient } => {
                let plain = self.link_texture(gradient.ramp.texture().clone());
                let image = LinkImage { uv_transform: gradient.ramp_from_box, radial: gradient.radial, ..plain };
                self.link(*rect, LinkShape::Image(image), placing)
            }
            ShapeKind::Outline(outline) => match self.list.scratch.outlines.get(outline, placing.transform.matrix2) {
                Some((image, rect)) => self.link_image(rect, &image, placing),
                None => Rect::NOTHING,
            },
        }
    }

    fn link_image(&mut self, rect: Rect, image: &Image, placing: Placing) -> Rect {
        let (texture, slicing) = (image.texture(), image.slicing(rect, placing.transform.matrix2));
        let uv_per_pixel = Mat2::from_diagonal(rect.size().recip()) * placing.transform.matrix2.inverse();
        let detail = slicing.map_or_else(|| texture.detail(uv_per_pixel), |slicing| slicing.detail());
        let texture = if LevelMix::at(detail).last() > 0 { texture.clone().cut_out() } else { texture.clone() };
        let levels = texture.levels_at(detail);
        let image =
            LinkImage { levels, slices: slicing.map(|slicing| slicing.as_one_picture()), ..self.link_texture(texture) };
        self.link(rect, LinkShape::Image(image), placing)
    }

    /// Links a layer as tiles, each small enough to be shared.
    fn link_layer(&mut self, layer: LayerPicture, placing: Placing) -> Rect {
        let (texture, bounds) = (layer.texture(), layer.bounds);
        for y in (0..texture.size.y).step_by(SHARED_SIDE as usize) {
            for x in (0..texture.size.x).step_by(SHARED_SIDE as usize) {
                let origin = UVec2::new(x, y);
                let region = TexelRect { origin, size: (texture.size - origin).min(UVec2::splat(SHARED_SIDE)) };
                let corner = bounds.min + origin.as_vec2();
                let tile = LinkShape::Image(self.link_texture(Texture { region, ..texture.clone() }));
                let rect = Rect::new(corner, corner + region.size.as_vec2());
                self.link(rect, tile, Placing { transform: Affine2::IDENTITY, ..placing });
            }
        }
        bounds
    }

    fn link_texture(&mut self, texture: Texture) -> LinkImage {
        let texture = self.push_texture(texture);
        LinkImage { texture, levels: LevelMix::default(), slices: None, uv_transform: Affine2::IDENTITY, radial: false }
    }

    fn link(&mut self, rect: Rect, shape: LinkShape, Placing { transform, threshold, combine }: Placing) -> Rect {
        let local_from_target = (transform * Affine2::from_translation(rect.center())).inverse();
        if rect.is_empty() || !rect.is_finite() || !local_from_target.is_finite() {
            return Rect::NOTHING;
        }
        let half_size = rect.size() / 2.0;
        self.list.links.push(Link {
            local_from_target,
            half_size,
            shape,
            threshold,
            combine,
            finish: Finish::Continue,
        });
        // Slanted edges are anti-aliased half a pixel outward, which can reach the next pixel at a corner.
        let margin = if axis_aligned(transform).is_some() { 0.0 } else { 1.0 };
        rect.transform(transform).expand(Vec2::splat(margin))
    }
}

/// The transform without its rounding errors, if it keeps boxes upright.
pub(super) fn axis_aligned(transform: Affine2) -> Option<Affine2> {
    let tidy =
        |axis: Vec2| Vec2::select(axis.abs().cmplt(Vec2::splat(axis.abs().max_element() * 1e-6)), Vec2::ZERO, axis);
    let (x, y) = (tidy(transform.matrix2.x_axis), tidy(transform.matrix2.y_axis));
    let upright = (x.y == 0.0 && y.x == 0.0) || (x.x == 0.0 && y.y == 0.0);
    (upright && transform.is_finite()).then(|| Affine2::from_cols(x, y, transform.translation))
}

/// Moves edges that miss a pixel's edge only by rounding onto it, so that they touch no further pixel.
pub(super) fn snapped(rect: Rect) -> Rect {
    let snap =
        |corner: Vec2| Vec2::select((corner - corner.round()).abs().cmplt(Vec2::splat(1e-3)), corner.round(), corner);
    Rect::new(snap(rect.min), snap(rect.max))
}

/// The outlines that the last frame rasterised, by outline and scale.
#[derive(Debug, Default)]
pub(super) struct OutlineCache {
    rasters: FxHashMap<(u64, i32), Raster>,
    texels: usize,
}

#[derive(Debug)]
struct Raster {
    image: Option<(Image, Rect)>,
    used: bool,
}

impl Raster {
    fn texels(&self) -> usize {
        self.image.as_ref().map_or(0, |(image, _)| image.size().element_product() as usize)
    }
}

impl OutlineCache {
    /// Beyond this many texels, further outlines get [`Self::COARSE_SIDE`] at most.
    const MOST_TEXELS: usize = 32 << 20;
    const COARSE_SIDE: f32 = 64.0;
    /// Scales come in steps, so that an outline that grows is not rasterised in every frame.
    const STEPS_PER_DOUBLING: f32 = 4.0;

    fn get(&mut self, outline: &Outline, scale: Mat2) -> Option<(Image, Rect)> {
        let scale = scale.x_axis.length().max(scale.y_axis.length());
        let step = (scale.log2() * Self::STEPS_PER_DOUBLING - 0.01).ceil();
        let raster = self.rasters.entry((outline.id(), step as i32)).or_insert_with(|| {
            let mut scale = (step / Self::STEPS_PER_DOUBLING).exp2();
            if self.texels > Self::MOST_TEXELS {
                scale = scale.min(Self::COARSE_SIDE / outline.bounds().size().max_element());
            }
            let raster = Raster { image: outline.rasterize(scale), used: true };
            self.texels += raster.texels();
            raster
        });
        raster.used = true;
        raster.image.clone()
    }

    pub fn forget_unused(&mut self) {
        self.rasters.retain(|_, raster| std::mem::take(&mut raster.used));
        self.texels = self.rasters.values().map(Raster::texels).sum();
    }
}
