//! A limit on what a pool's simulations hold, for hosts that play files from anywhere.

use super::{EffectPool, group::Group};
use crate::effect::{EffectAsset, EffectPlayer};

/// A member, its group and a player, rounded up from a measurement.
const PLAYER_BYTES: usize = 2304;
/// What each emitter adds to a player that has no particle.
const EMITTER_STATE_BYTES: usize = 704;
/// A particle with most of the modules, and its sprite.
const PARTICLE_BYTES: usize = 192;

/// Without a limit nothing is counted.
#[derive(Debug, Default)]
pub(super) struct Memory {
    limit: Option<usize>,
    held: usize,
    /// Once memory has run out nothing more grows, even if stopping an effect has made room.
    has_run_out: bool,
}

impl Memory {
    pub fn is_limited(&self) -> bool {
        self.limit.is_some()
    }

    /// Whether this many more bytes fit. If not, the caller leaves something out.
    pub fn allows(&mut self, bytes: usize) -> bool {
        self.has_run_out |= self.limit.is_some_and(|limit| self.held.saturating_add(bytes) >= limit);
        !self.has_run_out
    }

    pub fn run_out(&mut self) {
        self.has_run_out = true;
    }

    /// Changes what one group holds to `bytes`. Returns whether the pool still fits.
    pub fn hold(&mut self, held: &mut usize, bytes: usize) -> bool {
        let before = std::mem::replace(held, bytes);
        self.held = self.held - before + bytes;
        bytes <= before || self.allows(0)
    }

    /// The count of particles at which a player would not fit.
    pub fn max_particles(&self, player: &EffectPlayer) -> usize {
        let Some(limit) = self.limit else { return usize::MAX };
        player.particle_count() + limit.saturating_sub(self.held) / PARTICLE_BYTES + 1
    }
}

impl EffectAsset {
    /// About how many bytes one node's effect takes in an [`EffectPool`] before it has any particle.
    pub fn idle_bytes(&self) -> usize {
        PLAYER_BYTES + EMITTER_STATE_BYTES * self.effect().emitters.len()
    }
}

impl Group {
    /// Counts what the players hold. If that does not fit, the effect is stopped.
    pub(super) fn count(&mut self, memory: &mut Memory) {
        if memory.is_limited() && !self.recount(memory) {
            self.stop_for_memory();
            self.recount(memory);
        }
    }

    fn recount(&mut self, memory: &mut Memory) -> bool {
        let idle = self.request.asset.idle_bytes();
        let all: usize = self.players().map(|player| idle + player.simulation().bytes()).sum();
        let counted_by_host = if self.request.settings.shared == 0 { idle } else { 0 };
        memory.hold(&mut self.bytes, all.saturating_sub(counted_by_host))
    }
}

impl EffectPool {
    /// Limits [`bytes`](Self::bytes). An effect that grows past the limit is stopped and cleared.
    ///
    /// From then on no effect starts or goes on, until the limit is set again. There is no limit at first.
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.memory.limit = Some(bytes);
        self.memory.has_run_out = false;
    }

    /// Whether an effect has met the limit since that was last set.
    pub fn is_out_of_memory(&self) -> bool {
        self.memory.has_run_out
    }

    /// About how many bytes the simulations hold. Only a pool with a [limit](Self::set_memory_limit) counts them.
    ///
    /// The count leaves out [`EffectAsset::idle_bytes`] for each effect whose `shared` is 0, since a host knows those
    /// before it inserts the effect.
    pub fn bytes(&self) -> usize {
        self.memory.held
    }

    /// Frees what the effects that are out of view will not need when they return.
    pub fn shrink(&mut self) {
        for group in self.groups.values_mut() {
            let is_empty = self.memory.is_limited() && group.bytes == 0;
            if !is_empty && group.unpark(self.clock) {
                group.players_mut().for_each(EffectPlayer::shrink);
                group.is_parked = true;
                group.count(&mut self.memory);
            }
        }
    }
}
