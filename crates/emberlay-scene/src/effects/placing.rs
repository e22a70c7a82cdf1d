//! Tells the players where their nodes are.

use emberlay::{
    RoundedRect,
    effect::{Placement, World},
};
use glam::{DAffine2, DVec2, Vec2};
use rustc_hash::FxHashMap;
use slotmap::Key;

use super::{
    Clock, RunId,
    run::{Leap, Run, Setting},
};
use crate::{
    NodeId,
    tree::{Jump, Tree},
};

/// Where a run's node is at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Station {
    run: RunId,
    node: NodeId,
    placement: Placement,
    size: DVec2,
    world_from_node: DAffine2,
}

impl Station {
    /// Whether the node is in the same place in its world, as after a whole turn or a lap of a closed line.
    fn is_like(&self, other: &Self) -> bool {
        self.size.abs_diff_eq(other.size, 1e-2)
            && self.world_from_node.translation.abs_diff_eq(other.world_from_node.translation, 1e-2)
            && self.world_from_node.matrix2.abs_diff_eq(other.world_from_node.matrix2, 1e-4)
    }
}

impl Tree {
    /// Tells the players where their nodes are, and starts those that are new.
    pub fn place_effects(&mut self, now: Clock, screen: Vec2) {
        for id in &self.resized {
            for effect in self.nodes.get(*id).iter().flat_map(|node| &node.effects) {
                self.effects.awake(effect.run, now);
            }
        }
        for index in 0..self.effects.active.len() {
            self.place_run(self.effects.active[index], now, screen);
        }
        while let Some(id) = self.resized.pop() {
            let Some(node) = self.nodes.get_mut(id) else { continue };
            node.effects.iter_mut().for_each(|effect| effect.radius = self.effects.runs[effect.run].radius);
            self.invalidate_reach(id);
        }
    }

    /// Where the runs that follow their nodes are now.
    pub fn stations(&self, screen: Vec2) -> Vec<Station> {
        let following =
            self.effects.active.iter().filter(|&&id| self.effects.runs.get(id).is_some_and(|run| run.desc.share == 0));
        following.filter_map(|&id| self.station(id, screen)).collect()
    }

    /// Has each run that `jumps` take from one station to another leap there, in the frame from one time to the next.
    pub fn plan_leaps(&mut self, jumps: &[Jump], stations: [Vec<Station>; 2], [from, to]: [f64; 2]) {
        let (by_node, [left, reached]): (FxHashMap<_, _>, _) =
            (jumps.iter().map(|jump| (jump.node, jump)).collect(), stations);
        for (left, reached) in left.iter().zip(&reached).filter(|(left, reached)| !left.is_like(reached)) {
            // A node that is moved by a neighbour or by its line has no jump of its own.
            let jump = self.ancestry(left.node).find_map(|id| by_node.get(&id).copied()).unwrap_or(&jumps[0]);
            let share = (jump.leaves - from) / (to - from);
            self.effects.runs[left.run].leap = Some(Leap { share, from: left.placement, to: reached.placement }.into());
        }
    }

    fn station(&self, id: RunId, screen: Vec2) -> Option<Station> {
        let run = self.effects.runs.get(id)?;
        // A hidden node may have no size.
        let is_shown = |id: &&NodeId| self.ancestry(**id).all(|id| !self[id].desc.hidden);
        let shown = run.nodes.iter().take_while(|_| run.nodes.len() > 1).find(is_shown);
        let leader = *shown.or(run.nodes.first())?;
        let node = &self[leader];
        let station = Station {
            run: id,
            node: leader,
            placement: Placement::new(RoundedRect::new(node.rect(), node.radius())).with_screen(screen),
            size: node.size,
            world_from_node: DAffine2::IDENTITY,
        };
        Some(if run.desc.share == 0 { self.in_world(run, station) } else { station })
    }

    fn in_world(&self, run: &Run, station: Station) -> Station {
        let (node, scene_from_node) = (&self[station.node], self.scene_from(station.node));
        let target = node.link(run.desc.attractor.as_ref().map(|attractor| &*attractor.target));
        let target = target.map(|id| self.scene_from(id).transform_point2(self[id].size / 2.0).as_vec2());
        let scrolled = || self.ancestry(station.node).skip(1).find(|&id| self[id].is_scroll_view());
        let holder = node.link(run.desc.space.as_deref()).or_else(scrolled);
        let scene_from_world = holder.map_or(DAffine2::IDENTITY, |id| self.scene_from_content(id));
        let world_from_node = scene_from_world.inverse() * scene_from_node;
        let world = holder.map_or(World::ROOT, |id| World::precise(id.data().as_ffi(), scene_from_world));
        let placement = station.placement.with_precise_transform(scene_from_node).with_target(target).in_world(world);
        Station { placement, world_from_node, ..station }
    }

    fn place_run(&mut self, id: RunId, now: Clock, screen: Vec2) {
        let Some(Station { node, placement, .. }) = self.station(id, screen) else { return };
        let (node, seed, run) = (&self.nodes[node], self.effects.seed, &mut self.effects.runs[id]);
        let model = node.content.model.as_ref().filter(|_| run.on_model);
        let scale = model.map(|model| model.pixels_per_unit(node.size.as_vec2()) * run.desc.scale.unwrap_or(1.0));
        let line = node.content.line.as_deref().filter(|_| run.emits_from_line);
        let (radius, setting) = (run.radius, Setting { placement, rect: node.rect(), scale, line });
        run.place(setting, seed, (node.start - now.scaled) as f32, &mut self.budget);
        if run.radius != radius {
            self.resized.extend(&run.nodes);
        }
    }
}
