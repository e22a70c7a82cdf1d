//! Backgrounds, borders, outlines, images and shadows.
//!
//! Bevy's edges are the painter's while a box is only moved and lies on the pixel grid. Such a box is a quad under a
//! clip, which shares a draw call with effects. Any other takes a material with Bevy's formula.

use bevy::{
    math::Affine2,
    prelude::*,
    ui::ResolvedBorderRadius,
    ui_render::{ExtractedUiItem, ExtractedUiNode, NodeType, box_shadow::ExtractedBoxShadow, shader_flags},
};
use emberlay::{Clip, CustomShading, Mask, Material, Paint, Painter, Rect, RoundedRect, Shader};

use super::{
    ItemPainter,
    quad::{Quad, stretch},
};
use crate::color::to_emberlay;

/// An edge this near to a pixel's edge misses it only by rounding.
const GRID_ROUNDING_PX: f32 = 1e-3;

/// Their parameters are written again for each draw.
#[derive(Resource)]
pub(in crate::render) struct Materials {
    plain_box: Material,
    pub(super) gradient: Material,
    shadow: Material,
}

impl Default for Materials {
    fn default() -> Self {
        let material = |name: &str, own: &str| {
            let mut material = Material::new();
            material.custom = Some(CustomShading::new(Shader::new(name, [include_str!("shape.wgsl"), own].concat())));
            material
        };
        Self {
            plain_box: material("Bevy's boxes", include_str!("box.wgsl")),
            gradient: material("Bevy's gradients", &super::gradients::shader_source()),
            shadow: material("Bevy's shadows", include_str!("shadow.wgsl")),
        }
    }
}

impl Materials {
    pub fn shaders(&self) -> impl Iterator<Item = &Shader> {
        let Self { plain_box, gradient, shadow } = self;
        [plain_box, gradient, shadow].into_iter().filter_map(|material| Some(&material.custom.as_ref()?.shader))
    }
}

pub(super) fn set_parameters(material: &mut Material, parameters: impl IntoIterator<Item = [f32; 4]>) {
    if let Some(custom) = &mut material.custom {
        custom.parameters.clear();
        custom.parameters.extend(parameters);
    }
}

/// A part of a rounded box, in a node's physical pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoxShape {
    pub size: Vec2,
    pub radius: ResolvedBorderRadius,
    pub border: BorderRect,
    pub part: NodeType,
}

impl BoxShape {
    pub fn of(node: &ExtractedUiNode) -> Option<Self> {
        let ExtractedUiItem::Node { rect, border_radius, border, node_type, .. } = node.item else { return None };
        Some(Self { size: rect.size(), radius: border_radius, border, part: node_type })
    }

    fn outer(self) -> RoundedRect {
        RoundedRect::new(Rect::from_center_size(Vec2::ZERO, self.size), <[f32; 4]>::from(self.radius))
    }

    /// What the border surrounds.
    fn inner(self) -> RoundedRect {
        let BorderRect { min_inset: before, max_inset: after } = self.border;
        let rect = Rect::new(before - self.size / 2.0, self.size / 2.0 - after);
        let beside_corners = [before, vec2(after.x, before.y), after, vec2(before.x, after.y)];
        let radius = Vec4::from_array(self.radius.into()) - Vec4::from_array(beside_corners.map(Vec2::max_element));
        RoundedRect::new(rect, radius.max(Vec4::ZERO).min(Vec4::splat(rect.size().min_element() / 2.0)).to_array())
    }

    /// What `shape.wgsl` reads.
    pub fn parameters(self, anti_alias: UiAntiAlias) -> [[f32; 4]; 5] {
        use shader_flags::{BORDER_BOTTOM, BORDER_LEFT, BORDER_RIGHT, BORDER_TOP};

        let BorderRect { min_inset, max_inset } = self.border;
        let sides = if let NodeType::Border(sides) = self.part { sides } else { 0 };
        let outward = if self.part == NodeType::Inverted { -1.0 } else { 1.0 };
        [
            [self.size.x, self.size.y, outward, f32::from(anti_alias == UiAntiAlias::On)],
            self.radius.into(),
            self.inner().radius.to_array(),
            [min_inset.x, min_inset.y, max_inset.x, max_inset.y],
            [BORDER_LEFT, BORDER_TOP, BORDER_RIGHT, BORDER_BOTTOM].map(|side| f32::from(sides & side != 0)),
        ]
    }

    /// The box to draw in and the hole in it, in the viewport's pixels, if clips give them the edges that Bevy does.
    fn as_clips(self, transform: Affine2) -> Option<(RoundedRect, Option<RoundedRect>)> {
        let [outer, inner] =
            [self.outer(), self.inner()].map(|shape| RoundedRect { rect: shape.rect.transform(transform), ..shape });
        // In a corner's pixel a clip takes the product of two edges, and Bevy the lesser. They agree if one is whole.
        let is_sharp = |rect: Rect| {
            let miss = (rect.min - rect.min.round()).abs().max((rect.max - rect.max.round()).abs());
            miss.min_element() < GRID_ROUNDING_PX
        };
        let width = self.border.min_inset.x;
        let clips = match self.part {
            NodeType::Rect => (inner, None),
            NodeType::Border(shader_flags::BORDER_ALL) if self.border == BorderRect::all(width) && width >= 1.0 => {
                (outer, Some(inner))
            }
            NodeType::Border(_) | NodeType::Inverted => return None,
        };
        let inner_size = self.size - self.border.min_inset - self.border.max_inset;
        let fits = transform.matrix2 == Mat2::IDENTITY && inner_size.min_element() >= 1.0;
        (fits && is_sharp(clips.0.rect) && is_sharp(inner.rect)).then_some(clips)
    }
}

impl ItemPainter<'_> {
    pub(super) fn plain_box(&mut self, node: &ExtractedUiNode, quad: Quad, painter: &mut Painter) {
        let (ExtractedUiItem::Node { color, rect, atlas_scaling, flip_x, flip_y, .. }, Some(shape)) =
            (&node.item, BoxShape::of(node))
        else {
            return;
        };
        let mut uv_from_share = Affine2::IDENTITY;
        let mut image = None;
        if node.image != AssetId::default() {
            let Some(found) = self.images.get(node.image) else { return };
            let extent = atlas_scaling.map_or(rect.max, |scaling| found.size() * scaling);
            let flips = BVec2::new(*flip_x, *flip_y);
            let [from, to] = [(rect.max, rect.min), (rect.min, rect.max)].map(|(a, b)| Vec2::select(flips, a, b));
            uv_from_share = stretch(from / extent, to / extent);
            image = Some(found.drawn_at(node.transform, extent / found.size()));
        }
        let tint = if image.is_some() { to_emberlay((*color).into()) } else { self.quality.clamped(*color) };
        match shape.as_clips(node.transform).filter(|_| self.quality.anti_alias == UiAntiAlias::On) {
            Some((outline, hole)) => painter.scoped(|painter| {
                painter.clip(outline);
                hole.into_iter().for_each(|hole| painter.mask(&Mask::new(Clip::new(hole)).inverted()));
                self.triangles.push_quad(quad, uv_from_share);
                self.triangles
                    .draw(painter, image.as_ref().map_or(tint.into(), |image| Paint::from(image).tinted(tint)));
            }),
            None => {
                let material = &mut self.materials.plain_box;
                set_parameters(material, shape.parameters(self.quality.anti_alias));
                material.image = image;
                material.tiling = uv_from_share.matrix2 * Vec2::ONE;
                material.offset = uv_from_share.translation;
                self.triangles.push_quad(quad, Affine2::IDENTITY);
                self.triangles.draw(painter, Paint::new(material).tinted(tint));
            }
        }
    }

    pub(super) fn shadow(&mut self, shadow: &ExtractedBoxShadow, quad: Quad, painter: &mut Painter) {
        /// Bevy's least, by which its formula can still divide.
        const MIN_BLUR_PX: f32 = 0.01;

        let ExtractedBoxShadow { size, bounds, radius, blur_radius, color, .. } = *shadow;
        let blur = [blur_radius.max(MIN_BLUR_PX), self.quality.shadow_samples.0 as f32, 0.0, 0.0];
        set_parameters(&mut self.materials.shadow, [[size.x, size.y, bounds.x, bounds.y], radius.into(), blur]);
        self.triangles.push_quad(quad, Affine2::IDENTITY);
        self.triangles.draw(painter, Paint::new(&self.materials.shadow).tinted(self.quality.clamped(color)));
    }
}
