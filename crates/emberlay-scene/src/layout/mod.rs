//! Gives each node its box.
//!
//! A node is *in flow* if its parent has a `layout` and it has no `anchor`. Any other node is placed by its anchor,
//! and nothing inside it can move what is outside it. So a change is laid out again only from the nearest such node,
//! and taffy sees one flow at a time.

mod style;

use emberlay::Rect;
use glam::Vec2;
use taffy::{AvailableSpace, Dimension, TaffyTree};

use crate::{
    NodeId,
    desc::Length,
    text::GlyphCache,
    tree::{Node, Tree},
};

/// The width and the height, where they are decided already.
type Known = [Option<f32>; 2];

impl Tree {
    /// Lays out what has changed.
    pub fn lay_out(&mut self, screen: Vec2, glyphs: &mut GlyphCache) {
        while let Some(id) = self.unplaced.pop() {
            if self.nodes.get(id).is_some_and(|node| node.needs_layout) {
                let around = self[id].parent.map_or(screen, |parent| self[parent].size);
                self.place_by_anchor(id, around, glyphs);
            }
        }
    }

    /// Says that the node's size or content has changed.
    pub fn invalidate_layout(&mut self, id: NodeId) {
        let start = self.ancestry(id).find(|&id| !self.is_in_flow(id)).unwrap_or(id);
        if !std::mem::replace(&mut self[start].needs_layout, true) {
            self.unplaced.push(start);
        }
    }

    pub fn is_in_flow(&self, id: NodeId) -> bool {
        let node = &self[id];
        !node.in_mask && node.desc.anchor.is_none() && node.parent.is_some_and(|id| self[id].desc.layout.is_some())
    }

    fn place_by_anchor(&mut self, id: NodeId, around: Vec2, glyphs: &mut GlyphCache) {
        let node = &mut self[id];
        let [min, max, pivot] = node.desc.anchor.unwrap_or_default().span();
        let (span, wanted) = ((max - min) * around, node.wanted_size());
        let known = [0, 1].map(|axis| match [wanted.width, wanted.height][axis] {
            Length::Px(pixels) => Some(span[axis] + pixels),
            Length::Percent(hundredths) => Some(around[axis] * hundredths / 100.0),
            Length::Auto => (min[axis] != max[axis]).then_some(span[axis]),
        });
        let known = with_aspect(known.map(|length| length.map(|length| length.max(0.0))), node.desc.aspect);
        if node.desc.layout.is_some() {
            self.lay_out_flow(id, known, glyphs);
        } else {
            node.size = node.measure(known, None);
            self.finish(id, glyphs);
        }
        self[id].corner = min * around + (span - self[id].size) * pivot;
    }

    fn lay_out_flow(&mut self, id: NodeId, known: Known, glyphs: &mut GlyphCache) {
        let mut flow = TaffyTree::new();
        flow.disable_rounding();
        let mut members = Vec::new();
        let Ok(root) = self.add_to_flow(id, Some(known), &mut flow, &mut members) else { return };
        let unlimited = taffy::Size { width: AvailableSpace::MaxContent, height: AvailableSpace::MaxContent };
        let computed = flow.compute_layout_with_measure(root, unlimited, |inputs, _, id, style| {
            let measure = |known: taffy::Size<Option<f32>>, room: taffy::Size<AvailableSpace>| {
                let room = if room.width == AvailableSpace::MinContent { Some(0.0) } else { room.width.into_option() };
                let size = id.map_or(Vec2::ZERO, |id| self.nodes[*id].measure([known.width, known.height], room));
                taffy::Size { width: size.x, height: size.y }
            };
            taffy::compute_leaf_layout(inputs, style, |_, _| 0.0, measure)
        });
        debug_assert!(computed.is_ok(), "taffy fails only on nodes of another tree");
        for (id, member) in members {
            let Ok(layout) = flow.layout(member) else { continue };
            self[id].corner = Vec2::new(layout.location.x, layout.location.y);
            self[id].size = Vec2::new(layout.size.width, layout.size.height);
            self.finish(id, glyphs);
        }
    }

    fn add_to_flow(
        &self,
        id: NodeId,
        decided: Option<Known>,
        flow: &mut TaffyTree<NodeId>,
        members: &mut Vec<(NodeId, taffy::NodeId)>,
    ) -> taffy::TaffyResult<taffy::NodeId> {
        let mut style = style::style(&self[id].desc, self[id].wanted_size());
        if let Some([width, height]) = decided {
            style.size = taffy::Size { width, height }.map(|side| side.map_or(Dimension::auto(), Dimension::length));
        }
        let member = flow.new_leaf_with_context(style, id)?;
        members.push((id, member));
        for &child in self[id].children.iter().filter(|&&child| self.is_in_flow(child) && !self[child].desc.hidden) {
            let child = self.add_to_flow(child, None, flow, members)?;
            flow.add_child(member, child)?;
        }
        Ok(member)
    }

    /// Does all that waited for the node's size.
    fn finish(&mut self, id: NodeId, glyphs: &mut GlyphCache) {
        let node = &mut self[id];
        let size = node.size;
        node.needs_layout = false;
        if let (Some(text), Some(desc)) = (&mut node.content.text, &node.desc.text) {
            text.place(desc, size, glyphs);
        }
        if let Some(line) = &mut node.content.line {
            line.set_size(size);
        }
        if !node.effects.is_empty() {
            self.resized.push(id);
        }
        for index in 0..self[id].children.len() {
            let child = self[id].children[index];
            if !self.is_in_flow(child) {
                self.place_by_anchor(child, size, glyphs);
            }
        }
        self.invalidate_reach(id);
    }

    /// How far a scroll view's children reach beyond its box.
    pub fn scroll_range(&self, id: NodeId) -> Vec2 {
        let node = &self[id];
        let children = node.children.iter().map(|&child| &self[child]);
        let boxes = children.filter(|child| !child.desc.hidden && !child.in_mask).map(|child| {
            let corner = child.corner + child.pose.pos;
            Rect::new(corner, corner + child.size)
        });
        let padding = node.desc.layout.as_ref().map(|layout| layout.padding).unwrap_or_default();
        let end = boxes.fold(Rect::NOTHING, Rect::union).max + Vec2::new(padding.right, padding.bottom);
        (end - node.size).max(Vec2::ZERO)
    }
}

impl Node {
    /// The size that its text or image needs, with lines no wider than `room`.
    fn measure(&mut self, known: Known, room: Option<f32>) -> Vec2 {
        let mut needed = Vec2::ZERO;
        if known.contains(&None) {
            if let (Some(image), Some(desc)) = (&self.content.image, &self.desc.image) {
                let natural = image.texels() * desc.texel_size;
                let [width, height] = with_aspect(known, Some(natural.x / natural.y));
                needed = Vec2::new(width.unwrap_or(natural.x), height.unwrap_or(natural.y));
            }
            if let (Some(text), Some(desc)) = (&mut self.content.text, &self.desc.text) {
                needed = needed.max(text.measure(desc, known[0].or(room)));
            }
        }
        Vec2::new(known[0].unwrap_or(needed.x), known[1].unwrap_or(needed.y))
    }
}

fn with_aspect(known: Known, aspect: Option<f32>) -> Known {
    match (known, aspect) {
        ([Some(width), None], Some(aspect)) => [Some(width), Some(width / aspect)],
        ([None, Some(height)], Some(aspect)) => [Some(height * aspect), Some(height)],
        _ => known,
    }
}
