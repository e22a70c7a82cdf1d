//! From a [`UiMask`] to the core's mask.

use std::sync::Arc;

use bevy::{math::Affine2, prelude::*};
use emberlay::{Clip, Mask, MaskShape, RoundedRect, Sides, Threshold, list::Combine};

use super::{MaskForm, UiMask, UiMaskShape, drawn::pixels_of, recording_of};
use crate::{
    assets::{Library, Revision},
    tree::{NodeBox, NodeBoxItem, to_rect},
};

/// What is too costly to make in every frame for every mask of a long list.
#[derive(Component, Default)]
pub(crate) struct PreparedMask {
    /// For each shape, with the form that it was made from.
    shapes: Vec<(MaskForm, ShapeData)>,
    /// The mask in its node's coordinates, unless it has no shape or follows other nodes.
    local: Option<Arc<Mask>>,
    /// The node's box when that was made.
    made_for: Option<RoundedRect>,
    has_images: bool,
    pub follows_nodes: bool,
    /// Such a mask is what the core calls the node's clip.
    pub is_own_box: bool,
}

enum ShapeData {
    Nothing,
    Image(emberlay::Image, ImageOrigin),
    Gradient(emberlay::Gradient),
    Outline(emberlay::Outline),
}

/// What a shape's image was cut from.
#[derive(Clone, Copy, PartialEq)]
struct ImageOrigin {
    revision: Revision,
    atlas_section: Option<URect>,
}

#[derive(Clone)]
pub(crate) struct PlacedMask {
    pub mask: Arc<Mask>,
    /// To the viewport's physical pixels.
    pub transform: Affine2,
}

impl PlacedMask {
    pub fn in_viewport(mask: Mask) -> Self {
        Self { mask: Arc::new(mask), transform: Affine2::IDENTITY }
    }
}

pub(crate) fn prepare_masks(
    mut masks: Query<(NameOrEntity, Ref<UiMask>, &mut PreparedMask, NodeBox)>,
    mut library: Library,
    layouts: Option<Res<Assets<TextureAtlasLayout>>>,
) {
    for (name, mask, prepared, node) in &mut masks {
        let prepared = prepared.into_inner();
        if mask.is_changed() {
            prepared.take_shapes(&mask, |error| error!("a shape in the mask of {name} is empty: {error}"));
        }
        if prepared.has_images {
            prepared.take_images(&mut library, layouts.as_deref());
        }
        if prepared.made_for.replace(node.shape()) != Some(node.shape()) {
            let local = prepared.combine(&mask, |shape, made| local_shape(shape, made, &node));
            prepared.local = local.filter(|_| !prepared.follows_nodes).map(Arc::new);
        }
    }
}

impl PreparedMask {
    fn take_shapes(&mut self, mask: &UiMask, report: impl Fn(&emberlay::OutlineError)) {
        self.shapes.truncate(mask.shapes.len());
        for (index, UiMaskShape { form, .. }) in mask.shapes.iter().enumerate() {
            if self.shapes.get(index).is_none_or(|(known, _)| known != form) {
                let made = make(form).inspect_err(&report).unwrap_or(ShapeData::Nothing);
                let end = (index + 1).min(self.shapes.len());
                self.shapes.splice(index..end, [(form.clone(), made)]);
            }
        }
        self.made_for = None;
        self.has_images = mask.shapes.iter().any(|shape| matches!(shape.form, MaskForm::Image { .. }));
        self.follows_nodes = mask.shapes.iter().any(|shape| shape.node.is_some());
        self.is_own_box = mask.is_own_box();
    }

    /// A shape is empty while its image or its atlas's layout is not there, or the atlas has no such section.
    fn take_images(&mut self, library: &mut Library, layouts: Option<&Assets<TextureAtlasLayout>>) {
        for (form, made) in &mut self.shapes {
            let MaskForm::Image { image, atlas, region, border } = form else { continue };
            let found = library.image(image.id()).ready().and_then(|(image, revision)| {
                let atlas_section = match atlas {
                    Some(atlas) => Some(atlas.texture_rect(layouts?)?),
                    None => None,
                };
                Some((image, ImageOrigin { revision, atlas_section }))
            });
            let known = if let ShapeData::Image(_, origin) = made { Some(*origin) } else { None };
            if found.map(|(_, origin)| origin) != known {
                self.made_for = None;
                *made = found.map_or(ShapeData::Nothing, |(image, origin)| {
                    let cuts = [origin.atlas_section.map(|section| section.as_rect()), *region];
                    let part = cuts.into_iter().flatten().fold(image.clone(), |image, cut| image.region(to_rect(cut)));
                    ShapeData::Image(part.with_border(sides(*border)), origin)
                });
            }
        }
    }

    pub(super) fn image(&self, shape: usize) -> Option<&emberlay::Image> {
        if let (_, ShapeData::Image(image, _)) = self.shapes.get(shape)? { Some(image) } else { None }
    }

    /// The mask's shapes, if it has any.
    pub fn place<'w, 's>(
        &self,
        mask: &UiMask,
        own: &NodeBoxItem,
        followed: impl Fn(Entity) -> Option<Followed<'w, 's>>,
    ) -> Option<PlacedMask> {
        if !self.follows_nodes {
            return Some(PlacedMask { mask: self.local.clone()?, transform: own.target_from_node() });
        }
        let placed = self.combine(mask, |shape, made| match shape.node {
            Some(entity) => followed(entity)?.place(shape, made),
            None => place_shape(shape, made, own),
        });
        placed.map(PlacedMask::in_viewport)
    }

    fn combine(&self, mask: &UiMask, place: impl Fn(&UiMaskShape, &ShapeData) -> Option<MaskShape>) -> Option<Mask> {
        if (mask.shapes.is_empty() || self.shapes.is_empty()) && !mask.inverted {
            return None;
        }
        let placed = Mask::from_shapes(mask.shapes.iter().zip(&self.shapes).map(|(shape, (_, made))| {
            let combine = if shape.subtract { Combine::Subtract } else { Combine::Add };
            (combine, place(shape, made).unwrap_or_else(|| emberlay::Rect::NOTHING.into()))
        }));
        Some(if mask.inverted { placed.inverted() } else { placed })
    }
}

fn make(form: &MaskForm) -> Result<ShapeData, emberlay::OutlineError> {
    let colors = |stops: &[(f32, f32)]| -> Vec<_> {
        stops.iter().map(|&(position, coverage)| (position, emberlay::Color::WHITE.with_alpha(coverage))).collect()
    };
    Ok(match form {
        MaskForm::Box { .. }
        | MaskForm::Ellipse { .. }
        | MaskForm::Wipe(_)
        | MaskForm::Image { .. }
        | MaskForm::Drawn => ShapeData::Nothing,
        MaskForm::LinearGradient { from, to, stops } => {
            ShapeData::Gradient(emberlay::Gradient::linear(*from, *to, &colors(stops)))
        }
        MaskForm::RadialGradient { center, radius, stops } => {
            ShapeData::Gradient(emberlay::Gradient::radial(*center, *radius, &colors(stops)))
        }
        MaskForm::Polygon(points) => ShapeData::Outline(emberlay::Outline::polygon(points)?),
        MaskForm::Path(data) => ShapeData::Outline(emberlay::Outline::from_svg(data)?),
    })
}

/// A node that a shape follows, and what its ancestors leave of it, in physical pixels.
pub(crate) struct Followed<'w, 's> {
    pub node: NodeBoxItem<'w, 's>,
    pub clip: Option<emberlay::Rect>,
    pub masks: Vec<Mask>,
}

impl Followed<'_, '_> {
    fn place(self, shape: &UiMaskShape, made: &ShapeData) -> Option<MaskShape> {
        let Self { node, clip, mut masks } = self;
        let placed = match shape.source() {
            Some(source) => {
                MaskShape::recorded(pixels_of(shape, &node), recording_of(source)).with_threshold(threshold(shape))
            }
            None => place_shape(shape, made, &node)?,
        };
        if let Some(clip) = clip {
            // Padding must not linger at a list's edge once the node has left.
            let unpadded = shape.rect.map_or(node.rect(), to_rect);
            if !unpadded.transform(node.target_from_node()).overlaps(clip) {
                return None;
            }
            // A path may leave its box.
            let is_whole = !matches!(made, ShapeData::Outline(_))
                && clip.contains_rect(shape_rect(shape, &node).transform(node.target_from_node()));
            masks.extend((!is_whole).then(|| Mask::new(clip)));
        }
        if masks.is_empty() {
            return Some(placed);
        }
        Some(MaskShape::intersection([Mask::new(placed)].into_iter().chain(masks)))
    }
}

fn place_shape(shape: &UiMaskShape, made: &ShapeData, node: &NodeBoxItem) -> Option<MaskShape> {
    Some(local_shape(shape, made, node)?.transformed(node.target_from_node()))
}

fn local_shape(shape: &UiMaskShape, made: &ShapeData, node: &NodeBoxItem) -> Option<MaskShape> {
    let (rect, corners) = (shape_rect(shape, node), node.shape().radius);
    let local = match (&shape.form, made) {
        (MaskForm::Box { radius, softness }, _) => {
            // A padded corner stays concentric with the node's, and a sharp one stays sharp.
            let concentric = corners.to_array().map(|radius| if radius > 0.0 { radius - shape.padding } else { 0.0 });
            let radius = radius.unwrap_or(concentric);
            Clip::new(RoundedRect::new(rect, radius)).with_softness(sides(*softness)).into()
        }
        (MaskForm::Ellipse { softness }, _) => MaskShape::ellipse(rect, *softness),
        (MaskForm::Wipe(wipe), _) => MaskShape::wipe(rect, wipe.0),
        (_, ShapeData::Image(image, _)) => MaskShape::image(rect, image),
        (_, ShapeData::Gradient(gradient)) => MaskShape::gradient(rect, gradient),
        (_, ShapeData::Outline(outline)) => {
            MaskShape::outline(outline).transformed(Affine2::from_translation(rect.min))
        }
        (_, ShapeData::Nothing) => return None,
    };
    Some(local.with_threshold(threshold(shape)))
}

fn threshold(shape: &UiMaskShape) -> Threshold {
    shape.threshold.map_or(Threshold::NONE, |(low, high)| Threshold::range(low, high))
}

pub(super) fn shape_rect(shape: &UiMaskShape, node: &NodeBoxItem) -> emberlay::Rect {
    shape.rect.map_or(node.rect(), to_rect).inset(shape.padding)
}

fn sides(BorderRect { min_inset, max_inset }: BorderRect) -> Sides {
    Sides { left: min_inset.x, top: min_inset.y, right: max_inset.x, bottom: max_inset.y }
}
