//! The particles, sprites and meshes outside every canvas, as the camera sees them.
//!
//! All that is drawn between two canvases is one effect, whose view is the camera's.

use std::collections::{BTreeMap, BTreeSet};

use emberlay::particles::Effect;
use emberlay_scene::desc::{Anchor, EffectDesc, NodeDesc, NodeSize, SortDesc};
use glam::Vec2;

use super::{
    Screen,
    camera::{Camera, may_show},
    rig::Rig,
};
use crate::{
    Cause,
    effect::{EffectBuilder, is_part, outer_sorting_order, report_not_drawn, tidy},
    source::{GameObject, NodeId},
};

/// The most parts in one effect. A mesh takes a prop for each of its materials, so this leaves room.
const MAX_PARTS: usize = Effect::MAX_EMITTERS / 4;

/// When something is drawn among all that a camera sees.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub order: i32,
    pub depth: f32,
}

impl Turn {
    fn compare(self, other: Self) -> std::cmp::Ordering {
        self.order.cmp(&other.order).then(other.depth.total_cmp(&self.depth))
    }

    pub fn sort(self) -> SortDesc {
        SortDesc::new().order(self.order).z(tidy(self.depth))
    }
}

/// A part with those that must stay in its effect: the sub-emitters of a particle system, or all that a clip moves.
struct Branch<'a> {
    parts: Vec<&'a GameObject<'a>>,
    turn: Turn,
    /// The depth of its nearest origin.
    nearest: f32,
}

fn moves(object: &GameObject) -> bool {
    object.component("Animator").or(object.component("Animation")).is_some()
}

impl<'a> Screen<'a> {
    fn is_in_world(&self, object: &GameObject) -> bool {
        !self.hierarchy.ancestry(object.id).any(GameObject::is_rect)
    }

    /// The effects of the world. `canvases` are the turns of those that the camera draws among them.
    pub(super) fn world_nodes(
        &self,
        camera: Option<Camera>,
        canvases: &[Turn],
        screen: Vec2,
    ) -> Result<Vec<NodeDesc>, Cause> {
        let mut branches = self.branches(camera, screen);
        let Some(camera) = camera else { return Ok(Vec::new()) };
        if !branches.is_empty() {
            camera.report();
        }
        branches.sort_by(|first, second| first.turn.compare(second.turn));
        let canvases_before = |branch: &Branch| canvases.iter().filter(|it| it.compare(branch.turn).is_le()).count();
        let mut nodes = Vec::new();
        for between in branches.chunk_by(|first, second| canvases_before(first) == canvases_before(second)) {
            let mut rest = between;
            while !rest.is_empty() {
                let mut parts = 0;
                let fitting = rest.iter().take_while(|branch| {
                    parts += branch.parts.len();
                    parts <= MAX_PARTS
                });
                let (group, later) = rest.split_at(fitting.count().max(1));
                let mut node = self.world_node(camera, group, screen, nodes.len())?;
                // The orders of a rig's nodes hold among themselves, and must not be compared with a canvas's.
                node.isolate = !node.children.is_empty() && (!canvases.is_empty() || group.len() < branches.len());
                nodes.push(node);
                rest = later;
            }
        }
        Ok(nodes)
    }

    /// The parts that the camera draws. The others get a note.
    fn branches(&self, camera: Option<Camera>, screen: Vec2) -> Vec<Branch<'a>> {
        let mut branches: BTreeMap<NodeId, Branch> = BTreeMap::new();
        for object in &self.hierarchy.nodes {
            if may_show(self.hierarchy, object) {
                report_not_drawn(object);
            }
            if !(is_part(object) && self.is_in_world(object)) {
                continue;
            }
            let systems =
                self.hierarchy.ancestry(object.id).filter(|above| above.component("ParticleSystem").is_some());
            let system = systems.last().unwrap_or(object);
            let top = self.hierarchy.ancestry(system.id).filter(|above| moves(above)).last().unwrap_or(system);
            match camera.map(|camera| (camera, camera.place_of(system).z)) {
                _ if !may_show(self.hierarchy, object) => object.transform.dropped("it is saved as inactive"),
                None => object.transform.dropped("it lies outside every canvas, and the file has no camera to show it"),
                Some((camera, _)) if !camera.draws_layer_of(object) => {
                    object.transform.dropped("the main camera does not draw its layer")
                }
                Some((camera, depth)) if camera.scale_at(depth, screen).is_none() => {
                    object.transform.dropped("it lies behind the camera")
                }
                Some((camera, _)) if self.is_out_of_view(camera, object) => {
                    object.transform.dropped("it lies out of the camera's view")
                }
                Some((_, depth)) => {
                    // With no depth buffer, a mesh covers a canvas only if all of it is nearer, as a floor seldom is.
                    let reach = object.enabled("MeshRenderer").and_then(|_| self.radius(object)).unwrap_or(0.0);
                    let turn = Turn { order: i32::MIN, depth: depth + reach };
                    let branch = branches.entry(top.id).or_insert(Branch { parts: Vec::new(), turn, nearest: depth });
                    branch.nearest = branch.nearest.min(depth);
                    let order = outer_sorting_order(self.hierarchy, object, &self.assets.settings);
                    branch.turn.order = branch.turn.order.max(order.unwrap_or(0));
                    branch.parts.push(object);
                }
            }
        }
        branches.into_values().collect()
    }

    fn radius(&self, object: &GameObject) -> Option<f32> {
        EffectBuilder::new(self.hierarchy, self.assets, None, Vec::new()).radius(object)
    }

    /// Whether a sprite or a mesh can never show, so that an import need not hold a whole level.
    fn is_out_of_view(&self, camera: Camera, object: &GameObject) -> bool {
        camera.misses(object, 0.0)
            && !self.hierarchy.ancestry(object.id).any(moves)
            && self.radius(object).is_some_and(|radius| camera.misses(object, radius))
    }

    /// One effect of these branches, which are in the order of their turns. `earlier` effects have been made before it.
    fn world_node(
        &self,
        camera: Camera,
        group: &[Branch<'a>],
        screen: Vec2,
        earlier: usize,
    ) -> Result<NodeDesc, Cause> {
        // An effect limits how much nearer than its origin a thing can be, and not how much farther.
        let depth = group.iter().map(|branch| branch.nearest).fold(f32::INFINITY, f32::min);
        let (view, roll) = camera.view(depth);

        let parts: Vec<_> = group.iter().flat_map(|branch| &branch.parts).map(|part| part.id).collect();
        let above = parts.iter().flat_map(|&part| self.hierarchy.ancestry(part)).filter(|above| !is_part(above));
        let ids: BTreeSet<_> = above.map(|above| above.id).chain(parts.iter().copied()).collect();
        let mut builder =
            EffectBuilder::new(self.hierarchy, self.assets, None, ids.into_iter().map(|id| self.object(id)).collect());
        builder.center = camera.point_at(depth);
        builder.view = view;
        // With no canvas the effects are the scene's subject, as a prefab's are.
        let effect = if self.hierarchy.nodes.iter().any(GameObject::is_rect) {
            builder.build()
        } else {
            builder.build_started()
        };
        let effect = effect.pixels_per_unit(tidy(camera.scale_at(depth, screen).unwrap_or(1.0)));

        let name = match group {
            [only] => self.names[&only.parts[0].id].clone(),
            _ => format!("the world{}", if earlier == 0 { String::new() } else { format!(" {}", earlier + 1) }),
        };
        let mut node = NodeDesc::new().anchor(Anchor::Center).size(NodeSize::px(0.0, 0.0)).rotation(roll);
        node.sort = Some(group[0].turn.sort());
        Ok(match self.needs_rig(&builder) {
            // A joint has its game object's name.
            true => node.children(self.rig_nodes(Rig::new(&builder, &effect, EffectDesc::new()))?),
            false => node.effect(self.playing_members(&name, &builder.members, &effect)?).name(name),
        })
    }
}
