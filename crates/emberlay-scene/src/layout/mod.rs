//! Gives each node its box.
//!
//! A node is *in flow* if its parent has a `layout` and it has no `anchor`. Any other node is placed by its anchor,
//! and nothing inside it can move what is outside it. So a change is laid out again only from the nearest such node,
//! and one flow is worked out at a time.

mod flex;
mod flow;
mod grid;
mod spacing;
mod style;
#[cfg(all(test, feature = "text"))]
mod tests;
mod tracks;

use glam::{DVec2, Vec2};

use self::{flow::FlowSolver, spacing::Insets};
use crate::{
    NodeId,
    decimal::{decimal, decimals},
    desc::Length,
    text::Typesetter,
    tree::{Node, Tree},
};

/// The bytes that a node takes while its flow is laid out: its own, and those of taffy's record of a flex item.
pub(crate) const WORKING_BYTES: usize = size_of::<flow::Member>() + TAFFY_ITEM_BYTES;
const TAFFY_ITEM_BYTES: usize = 256;

/// The width and the height, where they are decided already.
type KnownSize = [Option<f64>; 2];

impl Tree {
    /// Lays out what has changed.
    pub fn lay_out(&mut self, screen: Vec2, typesetter: &mut Typesetter) {
        while let Some(id) = self.layout_roots.pop() {
            if self.nodes.get(id).is_some_and(|node| node.needs_layout) {
                let around = self[id].parent.map_or(screen.as_dvec2(), |parent| self[parent].size);
                self.place_by_anchor(id, around, typesetter);
            }
        }
    }

    /// Says that the node's size or content has changed.
    pub fn invalidate_layout(&mut self, id: NodeId) {
        let start = self.ancestry(id).find(|&id| !self.is_in_flow(id)).unwrap_or(id);
        if !std::mem::replace(&mut self[start].needs_layout, true) {
            self.layout_roots.push(start);
        }
    }

    pub fn is_in_flow(&self, id: NodeId) -> bool {
        let node = &self[id];
        !node.in_mask && node.desc.anchor.is_none() && node.parent.is_some_and(|id| self[id].desc.layout.is_some())
    }

    fn place_by_anchor(&mut self, id: NodeId, around: DVec2, typesetter: &mut Typesetter) {
        let node = &mut self[id];
        let around = node.nested_root.as_mut().map_or(around, |root| root.fit(around));
        let [min, max, pivot] = node.desc.anchor.unwrap_or_default().span().map(decimals);
        let span = (max - min) * around;
        let wanted = node.desc.size;
        let known = [0, 1].map(|axis| match [wanted.width, wanted.height][axis] {
            Length::Px(pixels) => Some(span[axis] + decimal(pixels)),
            Length::Percent(hundredths) => Some(around[axis] * decimal(hundredths) / 100.0),
            Length::Auto => (min[axis] != max[axis]).then_some(span[axis]),
        });
        let known = with_aspect(known.map(|length| length.map(|length| length.max(0.0))), node.desc.aspect);
        if node.desc.layout.is_some() {
            self.lay_out_flow(id, known, typesetter);
        } else {
            node.size = node.measure(known, None, typesetter);
            self.finish(id, typesetter);
        }
        self[id].corner = min * around + (span - self[id].size) * pivot;
    }

    fn lay_out_flow(&mut self, id: NodeId, known: KnownSize, typesetter: &mut Typesetter) {
        for member in FlowSolver::new(self, typesetter, id, known).lay_out() {
            self[member.id].corner = member.corner;
            self[member.id].size = member.size;
            self.finish(member.id, typesetter);
        }
    }

    /// Does all that waited for the node's size.
    fn finish(&mut self, id: NodeId, typesetter: &mut Typesetter) {
        let node = &mut self.nodes[id];
        let size = node.size;
        node.needs_layout = false;
        if let (Some(text), Some(desc)) = (&mut node.content.text, &node.desc.text) {
            text.set_size(desc, size.as_vec2(), typesetter);
        }
        if let Some(line) = node.content.line.as_mut().filter(|_| self.budget.allows(0)) {
            line.set_size(size.as_vec2());
            node.count_made(&mut self.budget);
        }
        if !node.effects.is_empty() {
            self.resized.push(id);
        }
        for index in 0..self[id].children.len() {
            let child = self[id].children[index];
            if !self.is_in_flow(child) {
                self.place_by_anchor(child, size, typesetter);
            }
        }
        self.invalidate_reach(id);
    }

    /// How far a scroll view's children reach beyond its box.
    pub fn scroll_range(&self, id: NodeId) -> DVec2 {
        let node = &self[id];
        let children = node.children.iter().map(|&child| &self[child]);
        let shown = children.filter(|child| !child.desc.hidden && !child.in_mask);
        let end = shown.map(|child| child.corner + child.pose.pos + child.size).fold(DVec2::MIN, DVec2::max);
        let padding = Insets::from(node.desc.layout.as_ref().map(|layout| layout.padding).unwrap_or_default());
        (end + padding.total - padding.before - node.size).max(DVec2::ZERO)
    }
}

impl Node {
    /// The size that the node's text, image or scene needs, with lines no wider than `room`.
    fn measure(&mut self, known: KnownSize, room: Option<f32>, typesetter: &mut Typesetter) -> DVec2 {
        let mut needed = DVec2::ZERO;
        if known.contains(&None) {
            let image = self.content.image.as_ref().zip(self.desc.image.as_ref());
            if let Some(natural) = self.nested_size.or(image.map(|(image, desc)| image.texels() * desc.texel_size)) {
                let natural = decimals(natural);
                let [width, height] = with_aspect(known, Some((natural.x / natural.y) as f32));
                needed = DVec2::new(width.unwrap_or(natural.x), height.unwrap_or(natural.y));
            }
            if let (Some(text), Some(desc)) = (&mut self.content.text, &self.desc.text) {
                needed =
                    needed.max(text.measure(desc, known[0].map(|width| width as f32).or(room), typesetter).as_dvec2());
            }
        }
        DVec2::new(known[0].unwrap_or(needed.x), known[1].unwrap_or(needed.y))
    }
}

fn with_aspect(known: KnownSize, aspect: Option<f32>) -> KnownSize {
    match (known, aspect.map(f64::from)) {
        ([Some(width), None], Some(aspect)) => [Some(width), Some(width / aspect)],
        ([None, Some(height)], Some(aspect)) => [Some(height * aspect), Some(height)],
        _ => known,
    }
}
