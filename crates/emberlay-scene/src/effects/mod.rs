//! The scene's effects: descriptions become settings of an [`EffectPool`], which plays them within the scene's budget.

mod parameters;
mod placing;

use std::hash::BuildHasher;

use emberlay::{
    Painter, Rect,
    effect::{EffectEventKind, EffectId, EffectPool, EffectSettings, Event, FrameTime},
};
use glam::Vec2;
use rustc_hash::FxBuildHasher;

use crate::{
    NodeId,
    budget::{Budget, DRAW},
    desc::{EffectDesc, Length, NodeDesc},
    tree::{Node, Tree},
};

/// How many updates may pass with no painting before the scene finds out by itself which effects are in view.
const MAX_UNPAINTED_UPDATES: u32 = 15;

#[derive(Default)]
pub(crate) struct Effects {
    pub pool: EffectPool,
    pub seed: u64,
    /// What the budget counts for the pool.
    bytes: usize,
    /// How many updates there have been since the last painting, if there has been one since the start.
    unpainted_updates: Option<u32>,
    /// Whether effects have been added or restarted since the last update.
    pub are_new: bool,
    pub events: Vec<NodeEvent>,
    /// The size of the screen when the effects were last placed.
    screen: Vec2,
    /// Memory for the list of effects that a frame places.
    to_place: Vec<EffectId>,
    pub jump_plan: placing::JumpPlan,
}

/// One effect on one node.
pub(crate) struct NodeEffect {
    pub id: EffectId,
    /// How far from the node's centre the effect can draw, however the node is turned.
    radius: f32,
}

/// Something that a node's effect did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeEvent {
    /// The node.
    pub node: NodeId,
    /// What happened.
    pub event: Event,
}

impl Node {
    pub fn effect_bounds(&self) -> Rect {
        match self.effects.iter().map(|effect| effect.radius).reduce(f32::max) {
            Some(radius) if radius.is_finite() => {
                Rect::from_center_size(self.rect().center(), Vec2::splat(2.0 * radius))
            }
            Some(_) => Rect::EVERYTHING,
            None => Rect::NOTHING,
        }
    }

    /// The settings of the node's effect at `index`.
    fn effect_settings(&self, index: usize, desc: &EffectDesc) -> EffectSettings {
        let in_model_units = index >= usize::from(self.desc.effect.is_some());
        EffectSettings { shape_key: (desc.share > 0).then(|| self.shape_key()), in_model_units, ..desc.settings() }
    }

    /// In a file, `share` goes by the `size` and the corners that a node describes, whatever the layout makes of them.
    fn shape_key(&self) -> u64 {
        let size = [self.desc.size.width, self.desc.size.height].map(|length| match length {
            Length::Px(pixels) => (Some(pixels.to_bits()), None),
            Length::Percent(hundredths) => (None, Some(hundredths.to_bits())),
            Length::Auto => (None, None),
        });
        let radii = self.shape().radius.to_array().map(f32::to_bits);
        FxBuildHasher.hash_one((size, radii))
    }

    /// Whether the node's effects are those of another version of the node, edits aside.
    pub fn has_effects_of(&self, other: &Self) -> bool {
        let mut pairs = self.desc.effects().zip(other.desc.effects());
        (self.effects.len(), self.start) == (other.effects.len(), other.start)
            && pairs.all(|(own, other)| is_same_effect(own, other))
    }
}

impl Effects {
    /// Lets the pool grow by the room that the budget has, and counts what the pool then holds.
    pub fn within<R>(&mut self, budget: &mut Budget, action: impl FnOnce(&mut EffectPool) -> R) -> R {
        self.pool.set_memory_limit(self.bytes + budget.room_to_grow());
        let result = action(&mut self.pool);
        if self.pool.is_out_of_memory() {
            budget.run_out();
        }
        budget.hold(&mut self.bytes, self.pool.bytes());
        result
    }

    /// Replaces these effects by those of another scene, and moves what the budgets count for them.
    pub fn take_from(&mut self, budget: &mut Budget, other: &mut Self, other_budget: &mut Budget) {
        budget.hold(&mut self.bytes, 0);
        other_budget.hold(&mut other.bytes, 0);
        *self = std::mem::take(other);
        budget.hold(&mut self.bytes, self.pool.bytes());
    }

    pub fn begin_painting(&mut self) {
        self.pool.begin_view();
        self.unpainted_updates = Some(0);
    }

    /// Whether any effect gets updates.
    pub fn are_played(&self) -> bool {
        self.pool.active().next().is_some()
    }

    /// Whether some effects are played, and no painting has said lately which of them are in view.
    pub fn is_view_stale(&self) -> bool {
        self.unpainted_updates.is_none_or(|updates| updates >= MAX_UNPAINTED_UPDATES) && self.are_played()
    }

    /// Whether there are effects, and no painting since the last update has said which of them are in view.
    pub fn have_missed_a_view(&self) -> bool {
        self.unpainted_updates != Some(0) && self.pool.all_players().next().is_some()
    }

    pub fn restart(&mut self, budget: &mut Budget) {
        let seed = self.seed;
        self.within(budget, |pool| pool.restart(seed));
        self.are_new = true;
        self.events.clear();
        self.unpainted_updates = None;
    }

    pub fn update(&mut self, time: FrameTime, budget: &mut Budget) {
        self.within(budget, |pool| pool.update(time));
        self.are_new = false;
        self.unpainted_updates = self.unpainted_updates.map(|updates| updates.saturating_add(1));
        self.events.clear();
        self.events.extend(self.pool.events().iter().filter_map(|reported| match reported.kind {
            EffectEventKind::Run { event, .. } => Some(NodeEvent { node: reported.node.into(), event }),
            _ => None,
        }));
    }

    pub fn paint(&mut self, painter: &mut Painter, node: &Node, index: usize, budget: &mut Budget) {
        let Some((effect, desc)) = node.effects.get(index).zip(node.desc.effects().nth(index)) else { return };
        if let Some(style) = self.pool.style_mut(effect.id) {
            style.color = desc.color;
            style.tint = desc.tint * node.desc.tint;
            style.overrides.dissolve = node.desc.dissolve.or(desc.material.dissolve);
        }
        let emitters: usize = self.pool.players(effect.id).map(|player| player.asset().effect().emitters.len()).sum();
        if budget.draw(DRAW * emitters) {
            self.within(budget, |pool| pool.paint(effect.id, painter));
        }
    }
}

impl Tree {
    /// Keeps a node's effects awake if they are in view, and wakes those that a motion may have brought there.
    pub fn look_for_effects(&mut self, painter: &Painter, id: NodeId) {
        for effect in &self.nodes[id].effects {
            let pool = &mut self.effects.pool;
            let is_found = pool.look_for(effect.id, |reach| painter.is_visible(reach));
            if is_found && pool.players(effect.id).any(|player| player.is_asleep()) && self.plays_a_motion() {
                // Asking for the bounds wakes the effect, as painting would.
                self.effects.pool.bounds(effect.id);
            }
        }
    }

    /// Has a node's effects take the settings and the style that it describes now.
    pub fn follow_effect_settings(&mut self, id: NodeId) {
        let node = &self.nodes[id];
        self.effects.within(&mut self.budget, |pool| {
            for (index, (desc, effect)) in node.desc.effects().zip(&node.effects).enumerate() {
                pool.set_settings(effect.id, &node.effect_settings(index, desc));
                pool.set_parameters(effect.id, &desc.parameters);
                pool.style_mut(effect.id).into_iter().for_each(|own| *own = desc.material.style());
            }
        });
        self.resized.push(id);
        self.rename_links(id);
    }

    /// Gives a node the effects that it describes. Those that it had under the description `before` play on.
    pub fn attach_effects(&mut self, id: NodeId, before: &NodeDesc) {
        let node = &mut self.nodes[id];
        let mut old = std::mem::take(&mut node.effects).into_iter().zip(before.effects());
        self.effects.are_new |= !node.content.effects.is_empty();
        self.effects.within(&mut self.budget, |pool| {
            node.effects.reserve_exact(node.content.effects.len());
            for (index, (desc, asset)) in node.desc.effects().zip(&node.content.effects).enumerate() {
                let settings = node.effect_settings(index, desc);
                let effect = match old.next() {
                    Some((effect, was)) if is_same_effect(was, desc) => {
                        pool.set_source(effect.id, asset.clone());
                        pool.set_settings(effect.id, &settings);
                        pool.set_parameters(effect.id, &desc.parameters);
                        effect.id
                    }
                    other => {
                        other.into_iter().for_each(|(effect, _)| pool.remove(effect.id));
                        let effect = pool.insert(id.into(), asset.clone(), &settings);
                        // The parameters decide which effects the start time is shared with.
                        pool.set_parameters(effect, &desc.parameters);
                        pool.set_start_time(effect, node.start);
                        effect
                    }
                };
                pool.style_mut(effect).into_iter().for_each(|own| *own = desc.material.style());
                node.effects.push(NodeEffect { id: effect, radius: f32::INFINITY });
            }
            old.for_each(|(effect, _)| pool.remove(effect.id));
        });
        self.note_model(id);
    }
}

/// Whether two descriptions name the same effect with the same start, so that one is an edit of the other.
fn is_same_effect(a: &EffectDesc, b: &EffectDesc) -> bool {
    (&a.path, &a.preset) == (&b.path, &b.preset) && a.settings().has_start_of(&b.settings())
}
