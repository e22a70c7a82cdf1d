//! One playing of an effect.

use std::sync::Arc;

use emberlay_particles::Simulation;
use glam::Vec2;

use super::TargetPlace;
use crate::effect::{EffectPlayer, EffectSettings, FrameTime, NodeKey, Payload};

/// For how many seconds an effect that loops emits in a burst.
const BURST_SECONDS: f64 = 1.0;

#[derive(Clone, Debug)]
pub(super) struct Run {
    pub player: EffectPlayer,
    /// The settings that the run last had as the main one. They give its shapes and its target.
    pub settings: Arc<EffectSettings>,
    pub payload: Option<Payload>,
    pub shown_target: Option<ShownTarget>,
    pub is_burst: bool,
    /// Whether the run has had no update yet.
    pub is_new: bool,
}

/// Where a target was when it last showed.
#[derive(Clone, Copy, Debug)]
pub(super) struct ShownTarget {
    node: NodeKey,
    center: Vec2,
}

/// How the time since a group's last update passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum UpdateMode {
    /// The time is one frame, for all runs.
    Frame,
    /// The host draws on demand. New runs start now, and the time may be long if the effect was out of view.
    OnDemand { was_in_view: bool },
}

impl Run {
    pub fn new(player: EffectPlayer, settings: Arc<EffectSettings>) -> Self {
        Self { player, settings, payload: None, shown_target: None, is_burst: false, is_new: true }
    }

    /// Where the run's particles fly, given where its target is now.
    pub fn aim(&mut self, find: impl FnOnce(NodeKey) -> Option<TargetPlace>) -> Option<TargetPlace> {
        let node = self.settings.target?;
        let place = find(node)?;
        if !place.is_hidden {
            self.shown_target = Some(ShownTarget { node, center: place.center });
        }
        let shown = self.shown_target.filter(|shown| shown.node == node);
        Some(shown.map_or(place, |shown| TargetPlace { center: shown.center, ..place }))
    }

    pub fn is_finished(&self) -> bool {
        self.player.is_finished()
    }

    pub fn loops(&self) -> bool {
        self.player.asset().duration().is_none()
    }

    pub fn is_in_flight(&self) -> bool {
        self.settings.target.is_some() && (self.is_burst || !self.loops()) && !self.is_finished()
    }

    /// Whether the run can go without updates while it is out of view.
    pub fn can_park(&self) -> bool {
        let must_stop_on_time = self.is_burst && !self.is_finished();
        self.payload.is_none() && !must_stop_on_time && self.player.can_skip()
    }

    pub fn advance(&mut self, time: FrameTime, mode: UpdateMode) {
        let stops_by_itself = !self.loops();
        let player = &mut self.player;
        player.stop_time = (self.is_burst && !stops_by_itself).then_some(BURST_SECONDS);
        match mode {
            UpdateMode::OnDemand { .. } if self.is_new => player.update(0.0),
            // No frame is asked for while an effect is out of view, so one that ends has to catch up.
            UpdateMode::OnDemand { was_in_view: false } if stops_by_itself && time.unscaled > Simulation::MAX_FRAME => {
                player.skip(time);
            }
            _ => player.update(time),
        }
        self.payload.iter().for_each(|payload| payload.deliver(player));
        self.payload.take_if(|payload| payload.is_spent());
        self.is_new = false;
    }
}
