//! The nodes of game objects that clips change, and the motions that change them.

use std::collections::HashSet;

use emberlay_scene::desc::NodeDesc;
use glam::Vec2;

use super::{Screen, effects::restarts_tween, layout::RectTransform, node::filling};
use crate::{
    animation::Snapshot,
    source::{GameObject, NodeId},
};

impl Screen<'_> {
    /// A game object's rectangle as it was laid out, and then moved by whatever a clip has set.
    pub(super) fn rect_now(&self, object: &GameObject) -> RectTransform {
        let mut rect = self.rects[object.id];
        if !object.transform.value.is_animated() {
            return rect;
        }
        let now = |field: &str, axis: usize| object.transform.value.get(field).get(["x", "y"][axis]);
        for axis in 0..2 {
            let RectTransform { anchor_min, anchor_max, pivot, position, size_delta } = &mut rect;
            let vectors = [anchor_min, anchor_max, pivot, size_delta, position];
            for (field, vector) in
                ["m_AnchorMin", "m_AnchorMax", "m_Pivot", "m_SizeDelta", "m_AnchoredPosition"].into_iter().zip(vectors)
            {
                let saved = now(field, axis).saved().text().parse().unwrap_or(vector[axis]);
                vector[axis] += now(field, axis).live_number().map_or(0.0, |number| number - saved);
            }
            if let Some(local) = now("m_LocalPosition", axis).live_number() {
                rect.position[axis] = local - self.anchor_offset(object, rect)[axis];
            }
        }
        rect
    }

    /// From the parent's pivot to the point that a rectangle's position is measured from.
    pub(super) fn anchor_offset(&self, object: &GameObject, rect: RectTransform) -> Vec2 {
        let Some(parent) = object.parent.filter(|_| object.is_rect()) else { return Vec2::ZERO };
        let anchor = rect.anchor_min + (rect.anchor_max - rect.anchor_min) * rect.pivot;
        (anchor - self.rects[parent].pivot) * self.size(parent)
    }

    /// Whether a game object's node is hidden now.
    pub(super) fn is_hidden_now(&self, object: &GameObject) -> bool {
        object.activity.live_number().map_or(self.is_hidden[object.id], |_| !object.is_active_now())
    }

    /// Whether a clip can switch on a game object with particles, animators or tweens in it, which then start again.
    pub(super) fn restarts_on_show(&self, object: &GameObject) -> bool {
        let plays = |below: &GameObject| {
            ["ParticleSystem", "Animator", "Animation"].iter().any(|it| below.component(it).is_some())
                || restarts_tween(below)
        };
        object.activity.is_animated() && self.hierarchy.subtree(object.id).iter().any(plays)
    }

    /// Gives the nodes of a game object the motions of the animators that `is_theirs` picks.
    pub(super) fn with_motions(
        &self,
        mut nodes: Vec<NodeDesc>,
        is_theirs: impl Fn(&GameObject) -> bool,
    ) -> Vec<NodeDesc> {
        for animator in self.animations.animators.iter().filter(|animator| is_theirs(self.object(animator.object))) {
            let mut motion = animator.motion(self.hierarchy, &|object| self.snapshot(object));
            let names = names_in(&nodes);
            motion.timelines.iter_mut().for_each(|it| it.tracks.retain(|track| names.contains(&*track.node)));
            if motion.timelines.iter().all(|timeline| timeline.tracks.is_empty() && timeline.markers.is_empty()) {
                continue;
            }
            if !matches!(&nodes[..], [node] if node.motion.is_none()) {
                nodes = vec![filling().name(format!("{} animator", self.names[&animator.object])).children(nodes)];
            }
            for track in motion.timelines.iter_mut().flat_map(|timeline| &mut timeline.tracks) {
                if track.node == nodes[0].name {
                    track.node.clear();
                }
            }
            nodes[0].motion = Some(motion.into());
        }
        nodes
    }

    fn snapshot(&self, id: NodeId) -> Snapshot {
        let object = self.object(id);
        let mut snapshot = self.joint_snapshot(object);
        if self.hierarchy.ancestry(id).any(GameObject::is_rect) {
            // Whether it has children decides which of its parts get nodes of their own.
            let child = object.children.iter().take(1).map(|child| filling().name(&self.names[child]));
            snapshot.nodes.extend([self.own_node(object, child.collect()), self.effect_point(object)]);
        }
        snapshot
    }
}

/// Gives the nodes that a game object's own has been split into names, by which tracks find them.
pub(super) fn name_parts(node: &mut NodeDesc) {
    fn name_below(node: &mut NodeDesc, stem: &str, count: &mut usize) {
        let drawn = node.mask.iter_mut().flat_map(|mask| &mut mask.drawn);
        for part in drawn.chain(&mut node.children).filter(|part| part.name.is_empty()) {
            *count += 1;
            part.name = format!("{stem} part {count}");
            name_below(part, stem, count);
        }
    }
    name_below(node, &node.name.clone(), &mut 0);
}

fn names_in(nodes: &[NodeDesc]) -> HashSet<String> {
    let (mut names, mut waiting) = (HashSet::new(), Vec::from_iter(nodes));
    while let Some(node) = waiting.pop() {
        names.insert(node.name.clone());
        waiting.extend(node.mask.iter().flat_map(|mask| &mask.drawn).chain(&node.children));
    }
    names
}
