//! Keeps an entity that is only an effect, or only a link between two nodes, out of its parent's layout.
//!
//! Bevy gives a required component to whichever member of a bundle asks first. So effects and lines ask for an
//! [`out_of_flow_node`], and an entity that turns out to be a widget too gets the default one back before its first layout.

use bevy::{
    ecs::{
        archetype::Archetype,
        component::{ComponentId, Components},
        system::SystemParam,
    },
    prelude::*,
};
use emberlay::RoundedRect;

use crate::{
    UiEffect, UiLine,
    tree::{NodeBox, NodeBoxItem},
};

/// A point at the parent's centre. With no area, it blocks no pointer and adds nothing to scroll over.
pub(crate) fn out_of_flow_node() -> Node {
    Node { position_type: PositionType::Absolute, left: percent(50), top: percent(50), ..default() }
}

type Member = (&'static Node, &'static Archetype, Option<&'static UiLine>, Option<&'static Children>);

#[derive(SystemParam)]
pub(crate) struct NewNodes<'w, 's> {
    added: Query<'w, 's, (Entity, &'static Node, Has<ChildOf>), Added<Node>>,
    members: Query<'w, 's, Member>,
    components: &'w Components,
}

impl NewNodes<'_, '_> {
    fn needs_room(&self, entity: Entity) -> bool {
        let Ok((node, archetype, line, children)) = self.members.get(entity) else { return false };
        if *node != out_of_flow_node() {
            return node.position_type != PositionType::Absolute;
        }
        // Any other point of a line counts from the node's place in the layout.
        line.is_some_and(|line| line.from.is_none() || line.to.is_none() || line.points.len() > 2)
            || archetype.components().iter().any(|&component| self.is_widget(component))
            || children.into_iter().flatten().any(|&child| self.needs_room(child))
    }

    /// Whether it is a component such as `Text` or `ImageNode`, which requires a node.
    fn is_widget(&self, component: ComponentId) -> bool {
        let ours = [self.components.component_id::<UiEffect>(), self.components.component_id::<UiLine>()];
        let node = self.components.component_id::<Node>();
        let required = self.components.get_info(component).map(|info| info.required_components());
        !ours.contains(&Some(component)) && required.is_some_and(|all| all.iter_ids().any(|id| Some(id) == node))
    }
}

/// A root is in no parent's way, and keeps the default node too.
pub(crate) fn give_widgets_room(mut nodes: ParamSet<(NewNodes, Query<&mut Node>)>, mut widgets: Local<Vec<Entity>>) {
    let new = nodes.p0();
    let without_room = new.added.iter().filter(|&(_, node, _)| *node == out_of_flow_node());
    widgets.extend(
        without_room.filter_map(|(entity, _, is_child)| (!is_child || new.needs_room(entity)).then_some(entity)),
    );
    for entity in widgets.drain(..) {
        if let Ok(mut node) = nodes.p1().get_mut(entity) {
            *node = Node::default();
        }
    }
}

/// The boxes that effects emit from.
#[derive(SystemParam)]
pub(crate) struct EffectBoxes<'w, 's> {
    pub nodes: Query<'w, 's, NodeBox>,
    children: Query<'w, 's, (&'static Node, &'static ChildOf)>,
}

impl EffectBoxes<'_, '_> {
    /// The node's box, or its parent's around an [`out_of_flow_node`], in the node's coordinates.
    pub fn of(&self, entity: Entity, node: &NodeBoxItem) -> RoundedRect {
        node.computed.is_empty().then(|| self.borrowed(entity)).flatten().unwrap_or_else(|| node.shape())
    }

    fn borrowed(&self, entity: Entity) -> Option<RoundedRect> {
        let (_, child_of) = self.children.get(entity).ok().filter(|(node, _)| **node == out_of_flow_node())?;
        let RoundedRect { rect, radius } = self.nodes.get(child_of.parent()).ok()?.shape();
        Some(RoundedRect::new(emberlay::Rect::from_center_size(Vec2::ZERO, rect.size()), radius))
    }
}
