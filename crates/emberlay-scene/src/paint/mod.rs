//! Walks the tree with a [`Painter`].

mod coverage;
mod look;

use emberlay::{HitId, Mask, Overrides, Paint, Painter, Rect, Resources, RoundedRect, Sort};
use glam::{DAffine2, Vec2};
use slotmap::Key;

use self::coverage::{MAX_EXACT_LENGTH, OwnClip, PlacedBox};
use crate::{
    NodeId,
    budget::DRAW,
    text::Typesetter,
    tree::{Node, Tree, transform_outward},
};

/// How far beyond its geometry a smoothed edge, or text or a model that snaps to the grid, can draw.
const BLEED_PX: f32 = 2.0;

pub(crate) struct PaintWalk<'a> {
    pub tree: &'a mut Tree,
    pub typesetter: &'a mut Typesetter,
    pub filter_resources: &'a Resources,
    /// Inside a look that has pixels of its own, the target is those pixels.
    pub target_from_scene: DAffine2,
    /// Whether the nearest tilted node is seen from behind.
    pub is_back_seen: bool,
    pub purpose: WalkPurpose,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WalkPurpose {
    Draw,
    /// Draws only what can be hit.
    FindHits,
    /// Clips and masks as drawing does, but only notes which effects are in view.
    FindEffects,
}

impl PaintWalk<'_> {
    /// Transforms are joined here in double precision, so that a scroll and a far place cancel before they are rounded.
    pub fn node(&mut self, painter: &mut Painter, id: NodeId, target_from_parent: DAffine2) {
        if self.tree[id].is_turned_away(self.is_back_seen) || !self.tree.budget.draw(DRAW) {
            return;
        }
        let target_from_local = target_from_parent * self.tree[id].transform();
        self.tree[id].painted_in = self.tree.paintings;
        painter.save();
        painter.set_target_from_local(target_from_local.as_affine2());
        self.enter(painter, id);
        if self.tree[id].look().is_neutral() {
            self.cover(painter, id, target_from_local);
            self.inside(painter, id, target_from_local);
        } else {
            self.with_look(painter, id, target_from_local);
        }
        painter.restore();
    }

    /// The node's content and children.
    fn inside(&mut self, painter: &mut Painter, id: NodeId, target_from_local: DAffine2) {
        match self.purpose {
            WalkPurpose::Draw | WalkPurpose::FindHits => self.content(painter, id, target_from_local),
            WalkPurpose::FindEffects => self.tree.look_for_effects(painter, id),
        }
        if !self.tree[id].children.is_empty() {
            let scrolled = target_from_local * DAffine2::from_translation(-self.tree[id].pose.scroll);
            self.children(painter, id, scrolled, false);
        }
    }

    fn children(&mut self, painter: &mut Painter, id: NodeId, target_from_parent: DAffine2, in_mask: bool) {
        let visible = match painter.visible_rect() {
            none if none.is_empty() => Rect::NOTHING,
            some => transform_outward(some.expand(Vec2::splat(BLEED_PX)), target_from_parent.inverse()),
        };
        for index in 0..self.tree[id].children.len() {
            let child = self.tree[id].children[index];
            let node = &self.tree[child];
            if node.may_show_in(visible, self.is_back_seen) && node.in_mask == in_mask && !node.is_muted {
                match node.is_nested_root() {
                    true => painter.enclosed(|painter| self.node(painter, child, target_from_parent)),
                    false => self.node(painter, child, target_from_parent),
                }
            }
        }
    }

    /// Sets the state that acts on all of the node, its look included.
    fn enter(&mut self, painter: &mut Painter, id: NodeId) {
        let node = &self.tree[id];
        if node.desc.unmasked {
            painter.unmask();
        }
        if let Some(desc) = &node.desc.sort {
            let mut sort = Sort::default().with_z(desc.z);
            sort.queue = desc.queue;
            sort.order = desc.order;
            painter.sort(sort);
        }
        painter.opacity(node.desc.opacity);
    }

    fn cover(&mut self, painter: &mut Painter, id: NodeId, target_from_local: DAffine2) {
        self.clip(painter, id, target_from_local);
        self.mask(painter, id, target_from_local, OwnClip::Applied);
        if self.tree[id].desc.isolate {
            painter.isolate();
        }
    }

    fn content(&mut self, painter: &mut Painter, id: NodeId, target_from_local: DAffine2) {
        let Tree { nodes, effects, budget, .. } = self.tree;
        let node = &mut nodes[id];
        let rect = node.rect();
        let tint = node.desc.tint;
        let hit = (node.desc.hit != Some(false)).then(|| HitId(id.data().as_ffi()));
        let mut overrides = Overrides::default();
        overrides.dissolve = node.desc.dissolve;

        let frame = PlacedBox::new(node.size, target_from_local);
        frame.within(painter, |painter| {
            let shape =
                RoundedRect::new(frame.rect, node.desc.fill.as_ref().map(|fill| fill.radius).unwrap_or_default());
            let is_solid = node.desc.fill.is_some() || node.desc.text.is_some() || node.is_scroll_view();
            if let Some(hit) = hit.filter(|_| is_solid || node.desc.hit == Some(true)) {
                painter.hit_region(hit, shape);
            }
            fill(painter, node, shape);
            if let (Some(image), Some(desc)) = (&node.content.image, &node.desc.image) {
                hit_by_alpha(painter, hit, |painter| image.paint(painter, desc, frame.rect, tint, &overrides));
            }
        });
        if let (Some(mesh), Some(desc)) = (&node.content.mesh, &node.desc.mesh) {
            mesh.paint(painter, desc, rect, tint, &overrides);
        }
        if let (Some(line), Some(desc)) = (&mut node.content.line, &node.desc.line) {
            line.set_color(desc.color * tint);
            line.overrides_mut().dissolve = overrides.dissolve;
            if budget.allows(node.content.stroked_bytes.saturating_sub(line.bytes())) {
                hit_by_alpha(painter, hit, |painter| line.paint(painter));
            }
        }
        if self.purpose == WalkPurpose::FindHits {
            return node.count_made(budget);
        }
        if let (Some(model), Some(desc)) = (&mut node.content.model, &node.desc.model) {
            model.instance.color = desc.color * tint;
            painter.model(&mut model.instance, rect);
        }
        let own_effects = usize::from(node.desc.effect.is_some());
        for index in own_effects..node.effects.len() {
            painter.scoped(|painter| {
                node.content.model.iter_mut().for_each(|model| painter.share_depth(&mut model.instance, rect));
                effects.paint(painter, node, index, budget);
            });
        }
        if let (Some(text), Some(desc)) = (&mut node.content.text, &node.desc.text) {
            text.paint(painter, desc, tint, self.typesetter, budget);
        }
        node.count_made(budget);
        if own_effects > 0 {
            effects.paint(painter, node, 0, budget);
        }
    }
}

fn hit_by_alpha(painter: &mut Painter, hit: Option<HitId>, draw: impl FnOnce(&mut Painter)) {
    painter.scoped(|painter| {
        hit.into_iter().for_each(|hit| painter.hit_drawn(hit));
        draw(painter);
    });
}

fn fill(painter: &mut Painter, node: &Node, shape: RoundedRect) {
    let (Some(fill), Some(desc)) = (&node.content.fill, &node.desc.fill) else { return };
    let color = desc.color * node.desc.tint;
    if color.a > 0.0 {
        let paint = fill.gradient.as_ref().map_or(color.into(), |gradient| Paint::from(gradient).tinted(color));
        match &fill.soft_edges {
            Some(edges) => painter.scoped(|painter| {
                painter.mask(&Mask::image(shape.rect, edges));
                painter.fill(shape.rect, paint);
            }),
            None => painter.fill(shape, paint),
        }
    }
    if let Some(border) = &desc.border {
        painter.border(shape, border.width, border.color * node.desc.tint);
    }
}
