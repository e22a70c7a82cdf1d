//! The pictures that a mask with [`UiMask::show`] draws beneath its node.

use bevy::{math::Affine2, prelude::*};

use super::{Cover, PreparedMask, UiMask, drawn::pixels_of, prepared::shape_rect};
use crate::tree::NodeBoxItem;

#[derive(Clone)]
pub(crate) struct Shown {
    pub picture: ShownPicture,
    /// The pixels that it is cut to.
    pub bounds: emberlay::Rect,
    /// The masks around the node, and its own opacity.
    pub cover: Cover,
    pub camera: Entity,
    pub stack_index: u32,
}

#[derive(Clone)]
pub(crate) enum ShownPicture {
    Source(Entity),
    Image { image: emberlay::Image, rect: emberlay::Rect, target_from_node: Affine2 },
}

impl PreparedMask {
    /// Each picture with the pixels that it touches. `followed` gives another node's box, while that has one.
    pub fn pictures<'w, 's>(
        &self,
        mask: &UiMask,
        own: &NodeBoxItem<'w, 's>,
        followed: impl Fn(Entity) -> Option<NodeBoxItem<'w, 's>>,
    ) -> impl Iterator<Item = (ShownPicture, emberlay::Rect)> {
        let shapes = mask.shapes.iter().enumerate().filter(|(_, shape)| !shape.subtract);
        shapes.filter_map(move |(index, shape)| {
            let other = match shape.node {
                Some(entity) => Some(followed(entity)?),
                None => None,
            };
            let node = other.as_ref().unwrap_or(own);
            let picture = match shape.source() {
                Some(source) => ShownPicture::Source(source),
                None => ShownPicture::Image {
                    image: self.image(index)?.clone(),
                    rect: shape_rect(shape, node),
                    target_from_node: node.target_from_node(),
                },
            };
            Some((picture, pixels_of(shape, node)))
        })
    }
}
