//! The nodes that drawn masks take their coverage from.
//!
//! Such a *source* and all below it is a group that is hidden in its own place. The render world draws the group to a
//! layer. That layer has a name from the start, so to the core a drawn shape is an image like any other.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use emberlay::{Filter, MaskShape, list::HostTexture};

use super::{MaskForm, UiMask, UiMaskShape, prepared::shape_rect};
use crate::{
    render::{layer_image, layer_size},
    tree::NodeBoxItem,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    /// The whole pixels of the viewport that masks read.
    pub bounds: emberlay::Rect,
    /// The layer, whose top left lies at that of the bounds.
    pub texture: HostTexture,
}

#[derive(Clone, Default)]
pub(crate) struct Sources(EntityHashMap<Source>);

impl Sources {
    /// Finds this frame's sources, and how much of each the masks read.
    pub fn find<'a, 'w, 's>(
        &mut self,
        masks: impl Iterator<Item = &'a UiMask>,
        node_box: impl Fn(Entity) -> Option<NodeBoxItem<'w, 's>>,
    ) {
        self.0.clear();
        for shape in masks.flat_map(|mask| &mask.shapes) {
            let Some((entity, node)) = shape.source().and_then(|entity| Some((entity, node_box(entity)?))) else {
                continue;
            };
            let so_far = self.get(entity).map_or(emberlay::Rect::NOTHING, |source| source.bounds);
            let bounds = so_far.union(bounds_of(shape, &node));
            let size = if bounds.is_empty() { UVec2::ONE } else { bounds.size().as_uvec2() };
            self.0.insert(entity, Source { bounds, texture: HostTexture::new(layer_size(size), 1) });
        }
    }

    pub fn get(&self, node: Entity) -> Option<Source> {
        self.0.get(&node).copied()
    }
}

impl Source {
    /// What the source draws within a shape's box, in the viewport's physical pixels.
    pub fn shape(self, shape: &UiMaskShape, node: &NodeBoxItem) -> Option<MaskShape> {
        let bounds = Some(bounds_of(shape, node)).filter(|bounds| !bounds.is_empty())?;
        let texels = emberlay::Rect::new(bounds.min - self.bounds.min, bounds.max - self.bounds.min);
        Some(MaskShape::image(bounds, &layer_image(self.texture).with_filter(Filter::Nearest).region(texels)))
    }
}

/// The whole pixels of the viewport that a shape's box touches.
fn bounds_of(shape: &UiMaskShape, node: &NodeBoxItem) -> emberlay::Rect {
    let bounds = shape_rect(shape, node).transform(node.target_from_node()).intersect(node.viewport());
    if bounds.is_finite() && !bounds.is_empty() { bounds.round_out() } else { emberlay::Rect::NOTHING }
}

impl UiMaskShape {
    /// The node that a drawn shape takes its coverage from.
    pub(super) fn source(&self) -> Option<Entity> {
        self.node.filter(|_| self.form == MaskForm::Drawn)
    }
}
