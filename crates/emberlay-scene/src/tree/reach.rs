//! Boxes around whole subtrees, so that painting can pass over what is scrolled out of view.

use emberlay::Rect;
use glam::{DAffine2, Vec2};

use super::{Node, NodeId, Tree};
use crate::{
    decimal::SUM_ERROR,
    desc::{Axes, Face},
};

#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    bounds: Rect,
    /// Whether something in the subtree ignores clips.
    escapes: bool,
    /// Whether something in the subtree is a back face, which is drawn mirrored and so beyond `bounds`.
    has_back_face: bool,
}

impl Reach {
    const NOTHING: Self = Self { bounds: Rect::NOTHING, escapes: false, has_back_face: false };

    fn union(self, other: Self) -> Self {
        Self {
            bounds: self.bounds.union(other.bounds),
            escapes: self.escapes || other.escapes,
            has_back_face: self.has_back_face || other.has_back_face,
        }
    }

    fn transform(self, transform: DAffine2) -> Self {
        let bounds = match self.bounds {
            bounds if bounds.is_finite() => transform_outward(bounds, transform),
            Rect::NOTHING => Rect::NOTHING,
            _ => Rect::EVERYTHING,
        };
        Self { bounds, ..self }
    }
}

/// A box around the transformed one, with room for all that single precision loses far from the origin.
pub(crate) fn transform_outward(bounds: Rect, transform: DAffine2) -> Rect {
    let transform = transform.as_affine2();
    let farthest = transform.matrix2.abs() * bounds.min.abs().max(bounds.max.abs()) + transform.translation.abs();
    bounds.transform(transform).expand(farthest * SUM_ERROR as f32)
}

impl Node {
    /// Whether anything of the subtree may show. `visible` is in the coordinates in which the node is placed.
    pub fn may_show_in(&self, visible: Rect, is_back_seen: bool) -> bool {
        self.reach.is_none_or(|reach| {
            reach.escapes || (is_back_seen && reach.has_back_face) || reach.bounds.overlaps(visible)
        })
    }

    /// Whether something below the node would escape the node's clip and mask, unless the node were isolated.
    pub fn has_unmasked_children(&self) -> bool {
        self.children_reach.is_some_and(|reach| reach.escapes)
    }

    fn clip_bounds(&self) -> Option<Rect> {
        let clip = self.desc.clip.as_ref().filter(|clip| clip.node.is_none() && clip.axes == Axes::Both)?;
        let outward = -clip.padding.to_array().into_iter().fold(0.0, f32::min);
        Some(self.rect().expand(Vec2::splat(outward)))
    }
}

impl Tree {
    /// Says that the node has moved, or draws elsewhere.
    pub fn invalidate_reach(&mut self, mut id: NodeId) {
        self[id].reach = None;
        while let Some(parent) = self[id].parent {
            self[parent].children_reach = None;
            if self[parent].reach.take().is_none() {
                break;
            }
            id = parent;
        }
    }

    /// Gives a box around all that may be drawn.
    pub fn measure_reaches(&mut self) -> Rect {
        let reach = self.reach(self.root);
        if reach.escapes { Rect::EVERYTHING } else { reach.bounds }
    }

    fn reach(&mut self, id: NodeId) -> Reach {
        if let Some(known) = self[id].reach {
            return known;
        }
        let children = self[id].children_reach.unwrap_or_else(|| {
            (0..self[id].children.len()).fold(Reach::NOTHING, |all, index| {
                let child = self[id].children[index];
                let reach = self.reach(child);
                if self[child].in_mask { all } else { all.union(reach) }
            })
        });
        let node = &mut self[id];
        let own = Reach {
            bounds: node.rect().union(node.content_bounds()).union(node.effect_bounds()),
            escapes: node.desc.unmasked,
            has_back_face: node.desc.face == Face::Back,
        };
        let mut reach = own.union(children.transform(DAffine2::from_translation(-node.pose.scroll)));
        if let Some(clip) = node.clip_bounds() {
            reach.bounds = clip;
        }
        let look = node.look();
        if look.flattens() {
            reach.bounds = look.bounds(node.rect(), reach.bounds);
            reach.escapes = node.desc.unmasked;
        }
        let reach = if node.desc.hidden { Reach::NOTHING } else { reach.transform(node.transform()) };
        node.reach = Some(reach);
        node.children_reach = Some(children);
        reach
    }
}
