//! Bevy's own UI items, painted as Bevy draws them, so that they take masks as effects do.
//!
//! This module mirrors `bevy_ui_render`: its quads, its way of clipping them, and the formulas of its shaders. The
//! tests in `tests/ui/likeness.rs` compare the two.

mod boxes;
mod gradients;
mod images;
mod quad;
mod slices;

use bevy::{
    ecs::system::SystemParam,
    math::Affine2,
    prelude::*,
    render::render_phase::PhaseItem,
    ui::ResolvedBorderRadius,
    ui_render::{
        ExtractedGlyph, ExtractedUiItem, ExtractedUiNode, ExtractedUiNodes, NodeType, TransparentUi,
        box_shadow::{ExtractedBoxShadow, ExtractedBoxShadows},
        ui_texture_slice_pipeline::{ExtractedUiTextureSlice, ExtractedUiTextureSlices},
    },
};
use emberlay::{Paint, Painter, Rect};

use self::{
    boxes::BoxShape,
    gradients::ResolvedGradient,
    quad::{Quad, Triangles, stretch},
};
pub(super) use self::{
    boxes::Materials,
    gradients::{Gradients, extract_gradients},
    images::{BevyImages, ImageTable, extract_samplers},
};
use crate::{
    color::to_emberlay,
    tree::{TreeNode, to_rect},
};

/// An item whose size is this near to its node's differs only by rounding.
const SIZE_ROUNDING_PX: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) enum Item<'a> {
    /// A background, border, outline, image or text decoration.
    Box(&'a ExtractedUiNode),
    Glyphs(&'a ExtractedUiNode, &'a [ExtractedGlyph]),
    Sliced(&'a ExtractedUiTextureSlice),
    Shadow(&'a ExtractedBoxShadow),
    Gradient(&'a ResolvedGradient),
}

#[derive(SystemParam)]
pub(super) struct ExtractedItems<'w> {
    nodes: Res<'w, ExtractedUiNodes>,
    slices: Res<'w, ExtractedUiTextureSlices>,
    shadows: Res<'w, ExtractedBoxShadows>,
    gradients: Res<'w, Gradients>,
}

impl ExtractedItems<'_> {
    /// What an entry of Bevy's phase draws, unless that is a material or another plugin's.
    ///
    /// `previous` is the answer for the entry before it.
    pub fn find(&self, entry: &TransparentUi, previous: Option<Item>) -> Option<Item<'_>> {
        let entity = entry.entity();
        if let Some(node) = self.nodes.uinodes.get(entry.index).filter(|node| node.render_entity == entity) {
            return Some(match &node.item {
                ExtractedUiItem::Node { .. } => Item::Box(node),
                ExtractedUiItem::Glyphs { range } => Item::Glyphs(node, self.nodes.glyphs.get(range.clone())?),
            });
        }
        let sliced = self.slices.slices.get(entry.index).filter(|sliced| sliced.render_entity == entity);
        let shadow = self.shadows.box_shadows.get(entry.index).filter(|shadow| shadow.render_entity == entity);
        let previous = if let Some(Item::Gradient(gradient)) = previous { Some(gradient) } else { None };
        (sliced.map(Item::Sliced))
            .or(shadow.map(Item::Shadow))
            .or_else(|| self.gradients.find(entry, previous).map(Item::Gradient))
    }
}

impl Item<'_> {
    /// In the viewport's pixels. They are empty for an item that its clip hides.
    pub fn bounds(self) -> Rect {
        match self {
            Self::Glyphs(node, glyphs) if !quad::is_upright(node.transform) => {
                let quads = glyphs.iter().filter_map(|glyph| glyph_quad(node, glyph));
                quads.fold(Rect::NOTHING, |bounds, quad| bounds.union(quad.bounds()))
            }
            _ => self.quad().map_or(Rect::NOTHING, |quad| quad.bounds()),
        }
    }

    /// For glyphs, it is one quad around them all.
    fn quad(self) -> Option<Quad> {
        let (transform, size, clip) = match self {
            Self::Box(node) => (node.transform, BoxShape::of(node)?.size, node.clip),
            Self::Glyphs(node, glyphs) => {
                let rects = glyphs.iter().map(|glyph| Rect::from_center_size(glyph.translation, glyph.rect.size()));
                let all = rects.reduce(Rect::union)?;
                (node.transform * Affine2::from_translation(all.center()), all.size(), node.clip)
            }
            Self::Sliced(sliced) => (sliced.transform, sliced.rect.size(), sliced.clip),
            Self::Shadow(shadow) => (shadow.transform, shadow.bounds, shadow.clip),
            Self::Gradient(gradient) => (gradient.transform, gradient.shape.size, gradient.clip),
        };
        Quad::new(transform, size, clip.map(to_rect))
    }

    /// Whether the item keeps within its node's rounded corners by itself.
    pub fn is_rounded_as(self, node: &TreeNode) -> bool {
        match self {
            Self::Box(own) => BoxShape::of(own).is_some_and(|shape| {
                own.transform == node.transform
                    && shape.size.abs_diff_eq(node.size, SIZE_ROUNDING_PX)
                    && shape.radius != ResolvedBorderRadius::ZERO
                    && shape.part != NodeType::Inverted
            }),
            Self::Gradient(_) => true,
            Self::Glyphs(..) | Self::Sliced(_) | Self::Shadow(_) => false,
        }
    }
}

/// The pixels that a node's box takes, as Bevy draws a material in it.
pub(super) fn box_bounds(node: &TreeNode) -> Rect {
    Quad::new(node.transform, node.size, node.overflow_clip).map_or(Rect::NOTHING, |quad| quad.bounds())
}

fn glyph_quad(node: &ExtractedUiNode, glyph: &ExtractedGlyph) -> Option<Quad> {
    Quad::new(node.transform * Affine2::from_translation(glyph.translation), glyph.rect.size(), node.clip.map(to_rect))
}

/// What a camera's components say of how its items look.
#[derive(Clone, Copy)]
pub(super) struct Quality {
    pub anti_alias: UiAntiAlias,
    pub shadow_samples: BoxShadowSamples,
    pub is_hdr: bool,
}

impl Quality {
    /// Bevy's colours have straight alpha, so an 8-bit target clamps them before an edge fades them.
    fn brightest(self) -> f32 {
        if self.is_hdr { f32::MAX } else { 1.0 }
    }

    fn clamped(self, color: LinearRgba) -> emberlay::Color {
        let light = color.to_vec3().min(Vec3::splat(self.brightest()));
        to_emberlay(LinearRgba::from_vec3(light).with_alpha(color.alpha).into())
    }
}

pub(super) struct ItemPainter<'a> {
    images: BevyImages<'a>,
    materials: &'a mut Materials,
    quality: Quality,
    triangles: Triangles,
}

impl<'a> ItemPainter<'a> {
    pub fn new(images: BevyImages<'a>, materials: &'a mut Materials, quality: Quality) -> Self {
        Self { images, materials, quality, triangles: Triangles::default() }
    }

    /// The painter must be in flat pixels. As in Bevy, an item whose image has not loaded draws nothing.
    pub fn paint(&mut self, item: Item, painter: &mut Painter) {
        match (item, item.quad()) {
            (Item::Glyphs(node, glyphs), _) => self.glyphs(node, glyphs, painter),
            (_, None) => {}
            (Item::Box(node), Some(quad)) => self.plain_box(node, quad, painter),
            (Item::Sliced(sliced), Some(quad)) => self.sliced(sliced, quad, painter),
            (Item::Shadow(shadow), Some(quad)) => self.shadow(shadow, quad, painter),
            (Item::Gradient(gradient), Some(quad)) => self.gradient(gradient, quad, painter),
        }
    }

    fn glyphs(&mut self, node: &ExtractedUiNode, glyphs: &[ExtractedGlyph], painter: &mut Painter) {
        let Some(atlas) = self.images.get(node.image) else { return };
        let atlas_size = atlas.size();
        let atlas = atlas.drawn_at(node.transform, Vec2::ONE);
        for run in glyphs.chunk_by(|a, b| a.color == b.color) {
            for glyph in run {
                let Some(quad) = glyph_quad(node, glyph) else { continue };
                self.triangles.push_quad(quad, stretch(glyph.rect.min / atlas_size, glyph.rect.max / atlas_size));
            }
            self.triangles.draw(painter, Paint::from(&atlas).tinted(self.quality.clamped(run[0].color)));
        }
    }
}
