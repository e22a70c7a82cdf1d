//! Turns clips and masks into links.

use std::ops::Range;

use glam::{Affine2, Mat2, UVec2, Vec2};

use super::{
    Painter,
    layers::LayerPicture,
    snapping::{axis_aligned, snapped},
};
use crate::{
    Clip, Color, Corners, DrawnCoverage, Image, Mask, MaskShape, Rect, Sides, Threshold,
    clip::{UNBOUNDED, finite_length},
    list::{Combine, Finish, LevelMix, Link, LinkImage, LinkShape, SHARED_SIDE, TexelRect, Texture},
    mask::ShapeKind,
    wipe::Wiped,
};

/// Where a link goes, and how it joins its mask.
#[derive(Clone, Copy)]
struct LinkPlacement {
    transform: Affine2,
    threshold: Threshold,
    combine: Combine,
}

/// How far a box is moved out, in pixels, for its edge to cut nothing.
const CLEARANCE: f32 = 2.0;

const PLAIN_BOX: LinkShape = LinkShape::Box { radius: Corners::ZERO, softness: Sides::ZERO };

impl Painter<'_> {
    /// Cuts what follows to a box. Clips and masks multiply, at any depth, and cost no draw call.
    pub fn clip(&mut self, clip: impl Into<Clip>) {
        let clip = clip.into();
        let Some(transform) = axis_aligned(self.state.transform).filter(|_| clip.radius() == Corners::ZERO) else {
            return self.mask(&Mask::new(clip));
        };
        let rect = clip.rect();
        let softness = clip.softness();
        if softness == Sides::ZERO {
            return self.fold_clip(snapped(rect.transform(transform)));
        }
        // The hard sides of a soft clip are folded too, so that an edge which lies on one is not anti-aliased twice.
        let margin = transform.matrix2.inverse().abs() * Vec2::splat(CLEARANCE);
        let [before, after] = [softness.top_left(), softness.bottom_right()].map(|width| width.cmpgt(Vec2::ZERO));
        let grown = rect.expand(margin);
        let hard = Rect::new(Vec2::select(before, grown.min, rect.min), Vec2::select(after, grown.max, rect.max));
        let soft = Rect::new(Vec2::select(before, rect.min, grown.min), Vec2::select(after, rect.max, grown.max));
        self.fold_clip(if rect.is_empty() { Rect::NOTHING } else { snapped(hard.transform(transform)) });
        self.mask(&Mask::new(Clip::new(soft).with_softness(softness)));
    }

    /// Scales what follows by a mask, which is not itself drawn.
    ///
    /// The mask costs no draw call or pass, unless it has an intersection, or an image that is a host's, tiles or has a
    /// side above [`SHARED_SIDE`].
    #[inline(never)]
    pub fn mask(&mut self, mask: &Mask) {
        if self.visible_rect().is_empty() {
            return;
        }
        // Such shapes go through layers, whose own links must not land among this mask's.
        let layered = mask.shapes.iter().map(|(_, shape)| self.draw_shape_layer(shape));
        let layered: smallvec::SmallVec<[_; 8]> = layered.collect();
        let first = self.list.links.len();
        let mut reach = Rect::NOTHING;
        for (&(combine, ref shape), layer) in mask.shapes.iter().zip(layered) {
            let placement = LinkPlacement {
                transform: self.state.transform * shape.transform,
                threshold: shape.threshold,
                combine,
            };
            let outside = self.link_outside(placement);
            let inside = match layer {
                Some(layer) => self.link_layer(layer, layer.bounds, placement),
                None => self.link_shape(&shape.kind, placement),
            };
            if combine == Combine::Add {
                reach = reach.union(inside).union(outside);
            }
        }
        self.finish_mask(first, reach, mask.inverted);
    }

    /// Scales what follows by a mask layer, which is 0 if nothing was drawn in it.
    pub(super) fn mask_by_layer(&mut self, layer: Option<LayerPicture>, coverage: DrawnCoverage) {
        let DrawnCoverage { threshold, inverted } = coverage;
        let first = self.list.links.len();
        let placement = LinkPlacement { transform: Affine2::IDENTITY, threshold, combine: Combine::Add };
        let outside = self.link_outside(placement);
        let inside = layer.map_or(Rect::NOTHING, |layer| self.link_layer(layer, layer.bounds, placement));
        self.finish_mask(first, inside.union(outside), inverted);
    }

    /// Adds the links of a mask that is a layer as it is.
    pub(super) fn link_baked(&mut self, layer: LayerPicture) -> Range<u32> {
        let first = self.list.links.len();
        self.link_layer(
            layer,
            layer.bounds,
            LinkPlacement { transform: Affine2::IDENTITY, threshold: Threshold::NONE, combine: Combine::Add },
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
            ShapeKind::Box(_)
            | ShapeKind::Ellipse { .. }
            | ShapeKind::Wipe { .. }
            | ShapeKind::Image { .. }
            | ShapeKind::Gradient { .. }
            | ShapeKind::Outline(_)
            | ShapeKind::Recorded { .. } => None,
        }
    }

    /// A shape's alpha is 0 outside its box, which a threshold may raise. An endless box then stands for that.
    fn link_outside(&mut self, placement: LinkPlacement) -> Rect {
        let threshold = Threshold { scale: placement.threshold.apply(0.0), bias: 0.0 };
        if threshold.scale <= 0.0 {
            return Rect::NOTHING;
        }
        let endless = Rect::new(Vec2::splat(-UNBOUNDED), Vec2::splat(UNBOUNDED));
        self.link(endless, PLAIN_BOX, LinkPlacement { transform: Affine2::IDENTITY, threshold, ..placement })
    }

    /// Adds a shape's link, and returns its reach in target space.
    fn link_shape(&mut self, shape: &ShapeKind, placement: LinkPlacement) -> Rect {
        match shape {
            ShapeKind::Box(clip) => {
                self.link(clip.rect(), LinkShape::Box { radius: clip.radius(), softness: clip.softness() }, placement)
            }
            ShapeKind::Ellipse { rect, softness } => {
                self.link(*rect, LinkShape::Ellipse { softness: finite_length(*softness) }, placement)
            }
            ShapeKind::Wipe { rect, wipe } => match wipe.in_box(rect.size()) {
                Wiped::Nothing => Rect::NOTHING,
                Wiped::Part(wedge) => self.link(*rect, LinkShape::Wedge(wedge), placement),
                Wiped::Whole => self.link(*rect, PLAIN_BOX, placement),
            },
            ShapeKind::Intersection(_) => Rect::NOTHING,
            &ShapeKind::Recorded { rect, id } if !self.is_recorded(id) => self.link(rect, PLAIN_BOX, placement),
            &ShapeKind::Recorded { rect, id } => match self.recording(id) {
                Some(layer) => {
                    self.link_layer(layer, snapped(rect.transform(placement.transform)).round_out(), placement)
                }
                None => Rect::NOTHING,
            },
            ShapeKind::Image { image, .. } if !image.fits_a_link() => Rect::NOTHING,
            ShapeKind::Image { rect, image } => self.link_image(*rect, image, placement),
            ShapeKind::Gradient { rect, gradient } => {
                let plain = self.link_texture(gradient.ramp.texture().clone());
                let image = LinkImage { uv_transform: gradient.ramp_from_box, radial: gradient.radial, ..plain };
                self.link(*rect, LinkShape::Image(image), placement)
            }
            ShapeKind::Outline(outline) => match self.list.scratch.outlines.get(outline, placement.transform.matrix2) {
                Some((image, rect)) => self.link_image(rect, &image, placement),
                None => Rect::NOTHING,
            },
        }
    }

    fn link_image(&mut self, rect: Rect, image: &Image, placement: LinkPlacement) -> Rect {
        let texture = image.texture();
        let slicing = image.slicing(rect, placement.transform.matrix2);
        let uv_per_pixel = Mat2::from_diagonal(rect.size().recip()) * placement.transform.matrix2.inverse();
        let detail = slicing.map_or_else(|| texture.detail(uv_per_pixel), |slicing| slicing.detail());
        let texture = if LevelMix::at(detail).last() > 0 { texture.clone().cut_out() } else { texture.clone() };
        let levels = texture.levels_at(detail);
        let image =
            LinkImage { levels, slices: slicing.map(|slicing| slicing.as_one_picture()), ..self.link_texture(texture) };
        self.link(rect, LinkShape::Image(image), placement)
    }

    /// Links these pixels of a layer as tiles, each small enough to be shared.
    fn link_layer(&mut self, layer: LayerPicture, pixels: Rect, placement: LinkPlacement) -> Rect {
        if !pixels.overlaps(layer.bounds) {
            return Rect::NOTHING;
        }
        let texture = layer.texture();
        let part = pixels.intersect(layer.bounds);
        let [first, end] = [part.min, part.max].map(|corner| (corner - layer.bounds.min).as_uvec2());
        for y in (first.y..end.y).step_by(SHARED_SIDE as usize) {
            for x in (first.x..end.x).step_by(SHARED_SIDE as usize) {
                let origin = UVec2::new(x, y);
                let region = TexelRect { origin, size: (end - origin).min(UVec2::splat(SHARED_SIDE)) };
                let corner = layer.bounds.min + origin.as_vec2();
                let tile = LinkShape::Image(self.link_texture(Texture { region, ..texture.clone() }));
                let rect = Rect::new(corner, corner + region.size.as_vec2());
                self.link(rect, tile, LinkPlacement { transform: Affine2::IDENTITY, ..placement });
            }
        }
        part
    }

    fn link_texture(&mut self, texture: Texture) -> LinkImage {
        let texture = self.push_texture(texture);
        LinkImage { texture, levels: LevelMix::default(), slices: None, uv_transform: Affine2::IDENTITY, radial: false }
    }

    fn link(
        &mut self,
        rect: Rect,
        shape: LinkShape,
        LinkPlacement { transform, threshold, combine }: LinkPlacement,
    ) -> Rect {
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
