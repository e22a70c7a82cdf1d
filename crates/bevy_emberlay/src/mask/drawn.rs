//! The nodes that drawn masks take their coverage from.
//!
//! Such a *source* and all below it is a group that is hidden in its own place. The render world records the group as a
//! mask, under a name that the shapes have from the start.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use emberlay::RecordingId;

use super::{MaskForm, UiMaskShape, prepared::shape_rect};
use crate::tree::NodeBoxItem;

/// For each source, the whole flat pixels that masks read.
#[derive(Clone, Default)]
pub(crate) struct Sources(EntityHashMap<emberlay::Rect>);

impl Sources {
    /// Finds this frame's sources.
    pub fn find<'a, 'w, 's>(
        &mut self,
        shapes: impl Iterator<Item = &'a UiMaskShape>,
        node_box: impl Fn(Entity) -> Option<NodeBoxItem<'w, 's>>,
    ) {
        self.0.clear();
        for shape in shapes {
            if let Some((entity, node)) = shape.source().and_then(|entity| Some((entity, node_box(entity)?))) {
                let bounds = self.0.entry(entity).or_insert(emberlay::Rect::NOTHING);
                *bounds = bounds.union(pixels_of(shape, &node));
            }
        }
    }

    pub fn bounds(&self, node: Entity) -> Option<emberlay::Rect> {
        self.0.get(&node).copied()
    }
}

pub(crate) fn recording_of(source: Entity) -> RecordingId {
    RecordingId(source.to_bits())
}

/// The whole flat pixels that a shape's box touches.
pub(super) fn pixels_of(shape: &UiMaskShape, node: &NodeBoxItem) -> emberlay::Rect {
    let bounds = shape_rect(shape, node).transform(node.target_from_node());
    if bounds.is_finite() && !bounds.is_empty() { bounds.round_out() } else { emberlay::Rect::NOTHING }
}

impl UiMaskShape {
    /// The node that a drawn shape takes its coverage from.
    pub(super) fn source(&self) -> Option<Entity> {
        self.node.filter(|_| self.form == MaskForm::Drawn)
    }
}
