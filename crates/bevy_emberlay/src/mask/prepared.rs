//! From a [`UiMask`] to the core's mask.

use bevy::{math::Affine2, prelude::*};
use emberlay::{Clip, Mask, MaskShape, RoundedRect, Sides, Threshold, list::Combine};

use super::{MaskForm, Source, UiMask, UiMaskShape};
use crate::{
    assets::Library,
    tree::{NodeBoxItem, to_rect},
};

/// For each shape, what is too costly to make in every frame, and the form that it was made from.
#[derive(Component, Default)]
pub(crate) struct PreparedMask(Vec<(MaskForm, ShapeData)>);

enum ShapeData {
    Nothing,
    Image(emberlay::Image),
    Gradient(emberlay::Gradient),
    Outline(emberlay::Outline),
}

pub(crate) fn prepare_masks(
    mut masks: Query<(NameOrEntity, Ref<UiMask>, &mut PreparedMask)>,
    mut library: Library,
    layouts: Option<Res<Assets<TextureAtlasLayout>>>,
) {
    for (name, mask, mut prepared) in &mut masks {
        if mask.is_changed() {
            prepared.0.truncate(mask.shapes.len());
            for (index, UiMaskShape { form, .. }) in mask.shapes.iter().enumerate() {
                if prepared.0.get(index).is_none_or(|(known, _)| known != form) {
                    let made =
                        make(form).inspect_err(|error| error!("a shape in the mask of {name} is empty: {error}"));
                    let end = (index + 1).min(prepared.0.len());
                    prepared.0.splice(index..end, [(form.clone(), made.unwrap_or(ShapeData::Nothing))]);
                }
            }
        }
        for (form, made) in &mut prepared.0 {
            if let MaskForm::Image { image, atlas, region, border } = form {
                let image = library.image(image.id()).ready();
                let part = image.and_then(|(image, _)| part_of(image, atlas.as_ref(), *region, layouts.as_deref()));
                *made = part.map_or(ShapeData::Nothing, |part| ShapeData::Image(part.with_border(sides(*border))));
            }
        }
    }
}

/// `None` while the atlas's layout is not there, or has no such section.
fn part_of(
    image: &emberlay::Image,
    atlas: Option<&TextureAtlas>,
    region: Option<Rect>,
    layouts: Option<&Assets<TextureAtlasLayout>>,
) -> Option<emberlay::Image> {
    let section = match atlas {
        Some(atlas) => Some(atlas.texture_rect(layouts?)?.as_rect()),
        None => None,
    };
    Some([section, region].into_iter().flatten().fold(image.clone(), |image, texels| image.region(to_rect(texels))))
}

fn make(form: &MaskForm) -> Result<ShapeData, emberlay::OutlineError> {
    let colors = |stops: &[(f32, f32)]| -> Vec<_> {
        stops.iter().map(|&(position, coverage)| (position, emberlay::Color::WHITE.with_alpha(coverage))).collect()
    };
    Ok(match form {
        MaskForm::Box { .. } | MaskForm::Ellipse { .. } | MaskForm::Image { .. } | MaskForm::Drawn => {
            ShapeData::Nothing
        }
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
    /// Where the node is drawn, if it is the source of a drawn shape.
    pub source: Option<Source>,
}

impl Followed<'_, '_> {
    fn place(self, shape: &UiMaskShape, made: &ShapeData) -> Option<MaskShape> {
        let Self { node, clip, mut masks, source } = self;
        let placed = match shape.form {
            MaskForm::Drawn => source?.shape(shape, &node)?.with_threshold(threshold(shape)),
            _ => place_shape(shape, made, &node)?,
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

impl PreparedMask {
    /// The mask's shapes in the viewport's physical pixels, if it has any.
    pub fn place<'w, 's>(
        &self,
        mask: &UiMask,
        own: &NodeBoxItem,
        followed: impl Fn(Entity) -> Option<Followed<'w, 's>>,
    ) -> Option<Mask> {
        if (mask.shapes.is_empty() || self.0.is_empty()) && !mask.inverted {
            return None;
        }
        let placed = Mask::from_shapes(mask.shapes.iter().zip(&self.0).map(|(shape, (_, made))| {
            let part = match shape.node {
                Some(entity) => followed(entity).and_then(|other| other.place(shape, made)),
                None => place_shape(shape, made, own),
            };
            let combine = if shape.subtract { Combine::Subtract } else { Combine::Add };
            (combine, part.unwrap_or_else(|| emberlay::Rect::NOTHING.into()))
        }));
        Some(if mask.inverted { placed.inverted() } else { placed })
    }
}

fn place_shape(shape: &UiMaskShape, made: &ShapeData, node: &NodeBoxItem) -> Option<MaskShape> {
    let (rect, corners) = (shape_rect(shape, node), node.shape().radius);
    let local = match (&shape.form, made) {
        (MaskForm::Box { radius, softness }, _) => {
            // A padded corner stays concentric with the node's, and a sharp one stays sharp.
            let concentric = corners.to_array().map(|radius| if radius > 0.0 { radius - shape.padding } else { 0.0 });
            let radius = radius.unwrap_or(concentric);
            Clip::new(RoundedRect::new(rect, radius)).with_softness(sides(*softness)).into()
        }
        (MaskForm::Ellipse { softness }, _) => MaskShape::ellipse(rect, *softness),
        (_, ShapeData::Image(image)) => MaskShape::image(rect, image),
        (_, ShapeData::Gradient(gradient)) => MaskShape::gradient(rect, gradient),
        (_, ShapeData::Outline(outline)) => {
            MaskShape::outline(outline).transformed(Affine2::from_translation(rect.min))
        }
        (_, ShapeData::Nothing) => return None,
    };
    Some(local.with_threshold(threshold(shape)).transformed(node.target_from_node()))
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
