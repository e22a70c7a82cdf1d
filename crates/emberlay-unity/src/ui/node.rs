//! A game object in a canvas as a node.

use emberlay_scene::desc::{Anchor, NodeDesc, NodeSize, SortDesc};
use glam::{Mat2, Vec2};

use super::{Screen, animated::name_parts, default_with, depth::Seen, layout::RectTransform};
use crate::{
    Cause,
    effect::{sorting_order, tidy},
    source::{Field, GameObject},
};

const FLIP_Y: Vec2 = Vec2::new(1.0, -1.0);

/// A node that covers its parent.
pub(super) fn filling() -> NodeDesc {
    default_with(|node: &mut NodeDesc| node.anchor = Some(Anchor::Fill))
}

pub(super) fn ignores_parent_groups(object: &GameObject) -> bool {
    object.enabled("CanvasGroup").is_some_and(|group| group.flag("m_IgnoreParentGroups", false))
}

impl<'a> Screen<'a> {
    /// The canvas groups that act on a game object, from its own outward.
    pub(super) fn canvas_groups(&self, object: &GameObject) -> Vec<&'a Field<'a>> {
        let mut groups = Vec::new();
        for above in self.hierarchy.ancestry(object.id) {
            groups.extend(above.enabled("CanvasGroup"));
            if ignores_parent_groups(above) {
                break;
            }
        }
        groups
    }

    /// The effect that starts at a game object, if one does, and the node of its rectangle, unless that is empty.
    ///
    /// `world_unit` is the length in the canvas of one unit of the world.
    pub(super) fn nodes(&self, object: &GameObject, world_unit: f32) -> Result<Vec<NodeDesc>, Cause> {
        let mut children = Vec::new();
        for &child in &object.children {
            children.extend(self.nodes(self.object(child), world_unit)?);
        }
        let is_plain = self.is_in_effect(object) && children.is_empty() && super::graphic(object).is_none();
        let is_needed = !is_plain || object.component("UIParticleAttractor").is_some() || object.parent.is_none();
        let node = is_needed.then(|| self.own_node(object, children));
        let nodes = self.effect_node(object, world_unit)?.into_iter().chain(node).collect();
        Ok(self.with_motions(nodes, |animated| self.effect_origin(animated).unwrap_or(animated.id) == object.id))
    }

    /// The node of a game object's rectangle, around those of its children.
    pub(super) fn own_node(&self, object: &GameObject, children: Vec<NodeDesc>) -> NodeDesc {
        let rect = self.rect_now(object);
        let mut node = self.placed(object, rect).children(children);
        turn_and_scale(object, self.seen(object), &mut node, rect.pivot);
        let is_content = |view: &GameObject| {
            let content = view.enabled("ScrollRect").and_then(|view| self.target(view, "m_Content"));
            content.is_some_and(|content| self.object(content).parent == Some(object.id))
        };
        node.scroll = self.hierarchy.ancestry(object.id).any(is_content).then_some(Vec2::ZERO);
        self.add_graphic_and_coverage(object, &mut node);
        self.add_sorting(object, &mut node);
        if object.is_animated() {
            name_parts(&mut node);
        }
        node
    }

    /// A node with a game object's name, anchors and opacity.
    pub(super) fn placed(&self, object: &GameObject, mut rect: RectTransform) -> NodeDesc {
        if let Some(parent) = object.parent.filter(|_| !object.is_rect()) {
            rect.anchor_min = self.rects[parent].pivot;
            rect.anchor_max = self.rects[parent].pivot;
        }
        let down = |x: f32, y: f32| Vec2::new(x, 1.0 - y).map(tidy);
        let RectTransform { anchor_min: min, anchor_max: max, pivot, position, size_delta } = rect;
        let (min, max, pivot) = (down(min.x, max.y), down(max.x, min.y), down(pivot.x, pivot.y));
        let mut node = NodeDesc::default();
        node.name = self.names[&object.id].clone();
        node.hidden = self.is_hidden_now(object);
        node.restart_on_show = self.restarts_on_show(object);
        node.pos = position * FLIP_Y;
        node.size = size_delta.map(tidy).into();
        let is_animated = |field| object.transform.value.get(field).is_animated();
        node.anchor = Some(match point_anchor(min).filter(|_| min == max) {
            // The short forms fold the size into the position, and hold only some anchors.
            _ if ["m_AnchorMin", "m_AnchorMax", "m_Pivot", "m_SizeDelta"].into_iter().any(is_animated) => {
                Anchor::Span { min, max, pivot }
            }
            Some(anchor) => {
                node.pos += (min - pivot) * size_delta;
                anchor
            }
            None if (min, max) == (Vec2::ZERO, Vec2::ONE) => {
                node.pos += (0.5 - pivot) * size_delta;
                node.size = if size_delta == Vec2::ZERO { NodeSize::default() } else { node.size };
                Anchor::Fill
            }
            None => Anchor::Span { min, max, pivot },
        });
        node.pos = node.pos.map(|length| tidy((length * 1e3).round() / 1e3));
        let alpha = |group: &Field| group.fraction("m_Alpha", 1.0);
        node.opacity = match object.parent.is_some_and(|parent| self.above_own_fade.contains(&parent)) {
            true => self.canvas_groups(object).into_iter().map(alpha).product(),
            false => object.enabled("CanvasGroup").map_or(1.0, alpha),
        };
        node.hidden |= object.component("Canvas").is_some() && object.enabled("Canvas").is_none();
        node
    }

    /// A canvas that overrides the sorting also escapes the masks above it.
    fn add_sorting(&self, object: &GameObject, node: &mut NodeDesc) {
        let overrides = |object: &GameObject| {
            object.enabled("Canvas").is_some_and(|canvas| canvas.flag("m_OverrideSorting", false))
        };
        let Some(canvas) = object.enabled("Canvas").filter(|_| overrides(object)) else { return };
        let within_group =
            self.hierarchy.ancestry(object.id).take_while(|above| above.id == object.id || !overrides(above));
        let is_nested = |above: &&GameObject| above.parent.is_some_and(|parent| self.object(parent).is_rect());
        let z = within_group.filter(is_nested).map(|above| above.position().z).sum();
        node.sort = Some(default_with(|sort: &mut SortDesc| {
            sort.order = Some(sorting_order(canvas, &self.assets.settings));
            sort.z = z;
        }));
        node.unmasked = true;
    }
}

fn point_anchor(point: Vec2) -> Option<Anchor> {
    use Anchor::*;
    let index = |share: f32| [0.0, 0.5, 1.0].iter().position(|&known| known == share);
    Some(
        [[TopLeft, Top, TopRight], [Left, Center, Right], [BottomLeft, Bottom, BottomRight]][index(point.y)?]
            [index(point.x)?],
    )
}

/// The game object's rotation, scale and depth as its canvas's camera sees them.
fn turn_and_scale(object: &GameObject, seen: Seen, node: &mut NodeDesc, pivot: Vec2) {
    seen.shift_and_tilt(node);
    let is_animated = object.transform.value.is_animated();
    set_turn_and_scale(node, seen.matrix, is_animated.then(|| object.euler_angles().z));
    if is_animated || seen.tilt.is_some() || (node.rotation, node.scale, node.skew) != (0.0, Vec2::ONE, Vec2::ZERO) {
        node.origin = Vec2::new(pivot.x, 1.0 - pivot.y);
    }
}

/// Has a node turn, scale and lean as a matrix does.
///
/// Where the game object's own angle about z will do, that is the rotation. It holds through whole turns and a scale of 0.
pub(super) fn set_turn_and_scale(node: &mut NodeDesc, matrix: Mat2, own_angle: impl Into<Option<f32>>) {
    /// How far from 0 a factor may be by rounding, as a share of the greatest.
    const ROUNDING: f32 = 1e-4;
    let round = |number: f32| (number * 1e4).round() / 1e4 + 0.0;
    for angle in own_angle.into().into_iter().flat_map(|angle| [-angle, angle, 0.0]) {
        let [x, lean_x, lean_y, y] = (Mat2::from_angle(-angle.to_radians()) * matrix).to_cols_array();
        if lean_x.abs().max(lean_y.abs()) <= ROUNDING * x.abs().max(y.abs()) {
            node.rotation = tidy(round(angle));
            node.scale = Vec2::new(x, y).map(round);
            return;
        }
    }
    let (mut right, down) = (matrix.x_axis, matrix.y_axis);
    let mirror = if right.perp_dot(down) < 0.0 && right.x < 0.0 { -1.0 } else { 1.0 };
    right *= mirror;
    let along = right.normalize_or(Vec2::X);
    node.rotation = tidy(round(along.to_angle().to_degrees()));
    node.scale = Vec2::new(right.length() * mirror, along.perp_dot(down)).map(round);
    if node.scale.y != 0.0 {
        node.skew.x = round((along.dot(down) / node.scale.y).atan().to_degrees()).clamp(-89.0, 89.0);
    }
}
