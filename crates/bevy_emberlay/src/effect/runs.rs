//! The runs of one node's effect. Each insertion of the component starts one, and the earlier ones play on.

use bevy::prelude::*;
use emberlay::effect::{EffectPlayer, Payload};

/// The most runs of one node that play at once. The oldest gives way.
const MAX_RUNS: usize = 256;

#[derive(Debug)]
pub(crate) struct Run {
    pub player: EffectPlayer,
    pub payload: Option<Payload>,
    pub target: Option<Entity>,
    /// Where the target's centre was when it was last displayed.
    pub target_center: Option<Vec2>,
}

impl Run {
    pub fn new(player: EffectPlayer, payload: Option<Payload>, target: Option<Entity>) -> Self {
        Self { player, payload, target, target_center: None }
    }
}

#[derive(Debug)]
pub(crate) struct Runs {
    pub earlier: Vec<Run>,
    pub latest: Run,
}

impl Runs {
    pub fn new(first: Run) -> Self {
        Self { earlier: Vec::new(), latest: first }
    }

    pub fn start(&mut self, run: Run) {
        let mut before = std::mem::replace(&mut self.latest, run);
        if before.player.asset().duration().is_none() {
            before.player.stop();
        }
        if self.earlier.len() + 1 == MAX_RUNS {
            self.earlier.remove(0);
        }
        self.earlier.push(before);
    }

    /// From the oldest to the latest.
    pub fn iter(&self) -> impl Iterator<Item = &Run> {
        self.earlier.iter().chain([&self.latest])
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Run> {
        self.earlier.iter_mut().chain([&mut self.latest])
    }

    pub fn players_mut(&mut self) -> impl Iterator<Item = &mut EffectPlayer> {
        self.iter_mut().map(|run| &mut run.player)
    }

    pub fn is_finished(&self) -> bool {
        self.iter().all(|run| run.player.is_finished())
    }
}
