//! The scene's effect players: where each is, when it is updated, and which nodes show it.
//!
//! A *run* is one simulation, or the variants of a shared one. A run that the last painting passed over is put to
//! sleep. If it has no event to come it is also *parked*: it gets no updates, and catches up when it is next needed.

mod placing;
mod run;

use emberlay::{
    Color, Painter, Rect,
    effect::{EffectAsset, EffectPlayer, EffectStyle, Event},
};
use glam::Vec2;
use slotmap::SlotMap;

pub(crate) use self::run::Clock;
use self::run::Run;
use crate::{
    NodeId,
    budget::{Budget, DRAW},
    desc::{EffectDesc, MaterialChanges},
    tree::{Node, Tree},
};

/// How many updates may pass with no painting before the scene finds out by itself which effects are in view.
const UPDATES_BETWEEN_LOOKS: u32 = 15;

slotmap::new_key_type! { struct RunId; }

#[derive(Default)]
pub(crate) struct Effects {
    runs: SlotMap<RunId, Run>,
    /// The runs that are not parked. Some may have been removed.
    active: Vec<RunId>,
    shared: Vec<RunId>,
    pub seed: u64,
    /// How many runs there have been, which gives each its own seed.
    serial: u64,
    pub paintings: u64,
    /// How many updates there have been since the last painting, if there has been one since the start.
    unpainted_updates: Option<u32>,
    /// The runs that have had no update since they started. Some may have been removed.
    fresh: Vec<RunId>,
    pub events: Vec<NodeEvent>,
}

/// One effect on one node.
pub(crate) struct Attached {
    run: RunId,
    /// Chooses among a shared run's variants.
    copy: u64,
    pub style: EffectStyle,
    /// How far from the node's centre it can draw, however the node is turned.
    radius: f32,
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

    /// The corners of its box: those of its fill, or else of its clip.
    fn radius(&self) -> [f32; 4] {
        let of_clip = || self.desc.clip.as_ref().map(|clip| clip.radius);
        self.desc.fill.as_ref().map(|fill| fill.radius).or_else(of_clip).unwrap_or_default().to_array()
    }
}

impl Effects {
    pub fn begin_painting(&mut self) {
        self.paintings += 1;
        self.unpainted_updates = Some(0);
    }

    pub fn are_played(&self) -> bool {
        !self.active.is_empty()
    }

    /// Whether some runs are played, and no painting has said lately which of them are in view.
    pub fn need_a_look(&self) -> bool {
        self.are_played() && self.unpainted_updates.is_none_or(|updates| updates >= UPDATES_BETWEEN_LOOKS)
    }

    /// Starts every run again, when it is next placed.
    pub fn restart(&mut self, budget: &mut Budget) {
        self.runs.values_mut().for_each(|run| run.reset(budget));
        self.active = self.runs.keys().collect();
        self.fresh.clone_from(&self.active);
        self.events.clear();
        self.unpainted_updates = None;
    }

    pub fn are_fresh(&self) -> bool {
        !self.fresh.is_empty()
    }

    /// Has new runs take their present places as their start, so that they follow their nodes from the first frame on.
    pub fn settle(&mut self, now: Clock, budget: &mut Budget) {
        for id in self.fresh.drain(..) {
            self.runs.get_mut(id).into_iter().for_each(|run| run.advance(now, now, budget));
        }
    }

    pub fn update(&mut self, before: Clock, now: Clock, budget: &mut Budget) {
        self.events.clear();
        let judged = self.unpainted_updates == Some(0);
        self.unpainted_updates = self.unpainted_updates.map(|updates| updates.saturating_add(1));
        self.active.retain(|&id| {
            let Some(run) = self.runs.get_mut(id) else { return false };
            if judged && run.painted_in != self.paintings && run.rest(before) {
                return false;
            }
            run.update(before, now, budget);
            for event in run.events.drain(..) {
                self.events.extend(run.nodes.iter().map(|&node| NodeEvent { node, event }));
            }
            true
        });
    }

    pub fn shrink_parked(&mut self, now: Clock, budget: &mut Budget) {
        self.runs.values_mut().for_each(|run| run.shrink(now, budget));
    }

    pub fn detach(&mut self, node: NodeId, effect: Attached, budget: &mut Budget) {
        let Some(run) = self.runs.get_mut(effect.run) else { return };
        run.nodes.remove(&node);
        if run.nodes.is_empty() {
            run.reset(budget);
            self.runs.remove(effect.run);
            self.shared.retain(|&shared| shared != effect.run);
        }
    }

    pub fn all_players(&self) -> impl Iterator<Item = &EffectPlayer> {
        self.runs.values().flat_map(Run::players)
    }

    /// How many emitters are simulated, each variant of a shared effect counting once.
    pub fn emitter_count(&self) -> usize {
        self.runs.values().map(|run| run.asset.effect().emitters.len() * run.desc.share.max(1) as usize).sum()
    }

    pub fn player(&self, effect: &Attached) -> Option<&EffectPlayer> {
        self.runs.get(effect.run)?.player(effect.copy)
    }

    pub fn player_mut(&mut self, effect: &Attached, now: Clock) -> Option<&mut EffectPlayer> {
        self.awake(effect.run, now)?.player_mut(effect.copy)
    }

    fn awake(&mut self, id: RunId, now: Clock) -> Option<&mut Run> {
        let run = self.runs.get_mut(id)?;
        if run.catch_up(now) {
            self.active.push(id);
        }
        Some(run)
    }

    pub fn paint(&mut self, painter: &mut Painter, node: &mut Node, index: usize, now: Clock, budget: &mut Budget) {
        let (rect, paintings) = (node.rect(), self.paintings);
        let Some((effect, desc)) = node.effects.get_mut(index).zip(node.desc.effects().nth(index)) else { return };
        let Some(run) = self.awake(effect.run, now) else { return };
        effect.style.tint = desc.tint * node.pose.tint;
        effect.style.overrides.dissolve = node.pose.dissolve.or(desc.material.dissolve);
        run.painted_in = paintings;
        if budget.draw(DRAW * run.asset.effect().emitters.len() * run.play_count()) {
            run.paint(painter, effect.copy, rect, &effect.style, budget);
        }
    }

    /// Keeps a node's effects from being put to sleep if they are in view, as painting them would.
    pub fn look_for(&mut self, painter: &Painter, node: &Node) {
        for effect in &node.effects {
            let run = &mut self.runs[effect.run];
            if run.is_in_view(painter, node.rect()) {
                run.painted_in = self.paintings;
            }
        }
    }

    fn join(&mut self, id: NodeId, node: &Node, desc: EffectDesc, asset: &EffectAsset, on_model: bool) -> RunId {
        let shared_by = (desc.share > 0 && !on_model).then(|| (node.desc.size, node.radius()));
        let fits = |run: &RunId| self.runs[*run].shared_by == shared_by && self.runs[*run].desc == desc;
        let known = shared_by.and_then(|_| self.shared.iter().copied().find(fits));
        let run = known.unwrap_or_else(|| {
            self.serial += 1;
            let run = self.runs.insert(Run::new(desc, asset.clone(), self.serial, on_model));
            self.runs[run].shared_by = shared_by;
            self.active.push(run);
            self.fresh.push(run);
            self.shared.extend(shared_by.map(|_| run));
            run
        });
        self.runs[run].nodes.insert(id);
        run
    }
}

impl Tree {
    /// Gives a node the effects that it describes. One that differs only in looks from before plays on.
    pub fn attach_effects(&mut self, id: NodeId) {
        let (node, effects) = (&mut self.nodes[id], &mut self.effects);
        let before = std::mem::take(&mut node.effects);
        let mut attached = Vec::with_capacity(node.content.effects.len());
        for (index, (desc, asset)) in node.desc.effects().zip(&node.content.effects).enumerate() {
            let on_model = index > 0 || node.desc.effect.is_none();
            let simulated = EffectDesc { tint: Color::WHITE, material: MaterialChanges::default(), ..desc.clone() };
            let frame = (node.desc.size, node.radius());
            let is_same = |run: &Run| {
                run.desc == simulated && run.on_model == on_model && run.shared_by.is_none_or(|theirs| theirs == frame)
            };
            let (run, copy) = match before.get(index).filter(|effect| is_same(&effects.runs[effect.run])) {
                Some(effect) => (effect.run, effect.copy),
                None => {
                    let run = effects.join(id, node, simulated, asset, on_model);
                    (run, effects.runs[run].nodes.len() as u64 - 1)
                }
            };
            attached.push(Attached { run, copy, style: style(&desc.material), radius: f32::INFINITY });
        }
        for effect in before.into_iter().filter(|old| attached.iter().all(|new| new.run != old.run)) {
            effects.detach(id, effect, &mut self.budget);
        }
        node.effects = attached;
    }
}

fn style(changes: &MaterialChanges) -> EffectStyle {
    let mut style = EffectStyle::default();
    style.blend = changes.blend;
    let overrides = &mut style.overrides;
    (overrides.intensity, overrides.cutoff, overrides.offset) = (changes.intensity, changes.cutoff, changes.offset);
    overrides.parameters = changes.parameters.iter().copied().map(Some).collect();
    style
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
