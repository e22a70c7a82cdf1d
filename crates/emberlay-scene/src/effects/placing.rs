//! Tells the pool where the effects' nodes are.

use std::ops::Range;

use emberlay::{
    Rect, RoundedRect,
    effect::{EffectCommand, EffectId, EffectPool, LineSource, MidFrameTeleport, Placement, TargetPlace, World},
};
use glam::{DAffine2, DVec2, Vec2};
use slotmap::Key;

use crate::{
    NodeId,
    motion::Jump,
    tree::{Node, Tree},
};

/// Places that differ by less than this many pixels are the same, rounding aside.
const SAME_PLACE_PX: f64 = 1e-2;
/// The same for the factors of a rotation and a scale.
const SAME_FACTOR: f64 = 1e-4;

/// A frame's jumps. It is kept for its memory.
#[derive(Default)]
pub(crate) struct JumpPlan {
    pub jumps: Vec<Jump>,
    /// Where the effects are just before the jumps, and just after them.
    pub places: [Vec<PlacedEffect>; 2],
}

/// Where an effect's node is at one moment.
#[derive(Clone, Copy)]
pub(crate) struct PlacedEffect {
    effect: EffectId,
    node: NodeId,
    /// The effect's place among those of its node.
    index: usize,
    placement: Placement,
    target: Option<TargetPlace>,
    size: DVec2,
    world_from_node: DAffine2,
}

impl PlacedEffect {
    /// Whether the node is in the same place in its world, as after a whole turn or a lap of a closed line.
    fn is_like(&self, other: &Self) -> bool {
        self.size.abs_diff_eq(other.size, SAME_PLACE_PX)
            && self.world_from_node.translation.abs_diff_eq(other.world_from_node.translation, SAME_PLACE_PX)
            && self.world_from_node.matrix2.abs_diff_eq(other.world_from_node.matrix2, SAME_FACTOR)
    }
}

impl Node {
    /// The node's box, with the corners of its fill, or else of its clip.
    pub fn shape(&self) -> RoundedRect {
        let of_clip = || self.desc.clip.as_ref().map(|clip| clip.radius);
        let radius = self.desc.fill.as_ref().map(|fill| fill.radius).or_else(of_clip).unwrap_or_default();
        RoundedRect::new(self.rect(), radius)
    }
}

impl Tree {
    /// Places the effects that get updates, and those whose nodes have been laid out again.
    pub fn place_effects(&mut self, screen: Vec2) {
        self.effects.screen = screen;
        let mut to_place = std::mem::take(&mut self.effects.to_place);
        let resized = self.resized.iter().filter_map(|&id| self.nodes.get(id)).flat_map(|node| &node.effects);
        to_place.extend(resized.map(|effect| effect.id));
        // The first of the nodes that share gives the shape, whichever was laid out first.
        to_place.sort_unstable();
        for effect in to_place.drain(..) {
            self.place_effect(effect, screen);
        }
        to_place.extend(self.effects.pool.active());
        for effect in to_place.drain(..) {
            let Some(PlacedEffect { node, index, .. }) = self.place_effect(effect, screen) else { continue };
            let (pool, node) = (&self.effects.pool, &self.nodes[node]);
            if radius(pool, effect, node.rect()) != node.effects[index].radius {
                self.resized.extend(pool.sharing_with(effect).filter_map(|effect| pool.node(effect)).map(NodeId::from));
            }
        }
        self.effects.to_place = to_place;

        while let Some(id) = self.resized.pop() {
            let Some(node) = self.nodes.get_mut(id) else { continue };
            let rect = node.rect();
            node.effects.iter_mut().for_each(|effect| effect.radius = radius(&self.effects.pool, effect.id, rect));
            self.invalidate_reach(id);
        }
    }

    /// Gives a node's effects a command, some seconds into the frame. The tree must still be posed for the frame's start.
    pub fn cue_effects(&mut self, id: NodeId, seconds: f32, command: &EffectCommand) {
        for index in 0..self[id].effects.len() {
            let effect = self[id].effects[index].id;
            // An effect that waits for its cue is parked, and so has not been told where its node has gone.
            self.place_effect(effect, self.effects.screen);
            self.effects.pool.command_after(effect, seconds, command.clone());
        }
    }

    /// Where the effects that follow their nodes are now.
    pub fn placed_effects(&self, screen: Vec2) -> impl Iterator<Item = PlacedEffect> {
        let pool = &self.effects.pool;
        pool.active().filter(|&effect| !pool.is_shared(effect)).filter_map(move |effect| self.locate(effect, screen))
    }

    /// Has each effect jump that the plan's jumps take from one place to another, in the frame of these times.
    pub fn teleport_effects(&mut self, JumpPlan { jumps, places: [left, reached] }: &mut JumpPlan, frame: Range<f64>) {
        let first = jumps[0];
        jumps.sort_unstable_by_key(|jump| jump.node);
        let jump_of = |id| Some(jumps[jumps.binary_search_by_key(&id, |jump| jump.node).ok()?]);
        for (left, reached) in left.iter().zip(&*reached).filter(|(left, reached)| !left.is_like(reached)) {
            // A node that is moved by a neighbour or by its line has no jump of its own.
            let jump = self.ancestry(left.node).find_map(jump_of).unwrap_or(first);
            let share = ((jump.leaves - frame.start) / (frame.end - frame.start)).clamp(0.0, 1.0);
            let teleport = MidFrameTeleport { share, from: left.placement, to: reached.placement };
            self.effects.pool.teleport_mid_frame(left.effect, teleport);
        }
    }

    fn locate(&self, effect: EffectId, screen: Vec2) -> Option<PlacedEffect> {
        let id = NodeId::from(self.effects.pool.node(effect)?);
        let node = &self[id];
        let index = node.effects.iter().position(|attached| attached.id == effect)?;
        let desc = node.desc.effects().nth(index)?;
        let target = node.link(desc.attractor.as_ref().map(|attractor| &*attractor.target));
        let target = target.map(|id| TargetPlace {
            center: self.scene_from(id).transform_point2(self[id].size / 2.0).as_vec2(),
            is_hidden: self.is_hidden(id),
        });
        let scrolled = || self.ancestry(id).skip(1).find(|&id| self[id].is_scroll_view());
        let holder = node.link(desc.space.as_deref()).or_else(scrolled);
        let scene_from_node = self.scene_from(id);
        let scene_from_world = holder.map_or(DAffine2::IDENTITY, |id| self.scene_from_content(id));
        let placement = Placement::new(node.shape())
            .with_precise_transform(scene_from_node)
            .in_world(holder.map_or(World::ROOT, |id| World::precise(id.data().as_ffi(), scene_from_world)))
            .with_target(target.map(|target| target.center))
            .with_screen(screen);
        let world_from_node = scene_from_world.inverse() * scene_from_node;
        Some(PlacedEffect { effect, node: id, index, placement, target, size: node.size, world_from_node })
    }

    fn place_effect(&mut self, effect: EffectId, screen: Vec2) -> Option<PlacedEffect> {
        let placed = self.locate(effect, screen)?;
        let node = &self.nodes[placed.node];
        let is_hidden = self.is_hidden(placed.node);
        self.effects.within(&mut self.budget, |pool| {
            pool.set_hidden(effect, is_hidden);
            node.content.model.iter().for_each(|model| pool.set_model(effect, &model.instance, node.size.as_vec2()));
            pool.place_with_targets(effect, placed.placement, |_| placed.target);
            pool.set_line(effect, node.content.line.as_deref().map_or(LineSource::None, LineSource::Ready));
        });
        Some(placed)
    }
}

/// How far an effect can draw from the centre of its box.
fn radius(pool: &EffectPool, effect: EffectId, rect: Rect) -> f32 {
    match pool.reach(effect) {
        None if pool.is_finished(effect) => 0.0,
        None => f32::INFINITY,
        Some(reach) if reach.is_empty() => 0.0,
        Some(reach) => (reach.min - rect.center()).abs().max((reach.max - rect.center()).abs()).length(),
    }
}
