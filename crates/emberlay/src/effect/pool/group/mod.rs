//! The runs that one or more members show: how they start, and how they take edits.

mod advancing;
mod commands;

use std::{collections::BTreeSet, sync::Arc};

use super::{
    EffectId, binding::Request, memory::Memory, placing::PlannedTeleport, run::Run, updating::EffectEventKind,
};
use crate::{
    RoundedRect,
    effect::{
        EffectAsset, EffectCommand, EffectPlayer, EffectSettings, EffectStyle, Placement, SharedEffect,
        shared::GOLDEN_STEP, time::Clock,
    },
};

/// The most runs of one effect that play at once. The oldest gives way.
const MAX_RUNS: usize = 256;
/// Variants take the seeds that follow their group's, so the seeds of groups lie this many bits apart.
const VARIANT_SEED_BITS: u32 = 16;
/// The number of a run goes into the bits of the seed that no group's number reaches.
const RUN_SEED_SHIFT: u32 = 48;

#[derive(Clone, Debug)]
pub(super) struct Group {
    /// The asset as the host gave it.
    source: EffectAsset,
    /// The asset adapted to the settings, which the latest run plays.
    pub asset: EffectAsset,
    pub settings: Arc<EffectSettings>,
    pub is_shared: bool,
    pub emits_from_box: bool,

    pub members: BTreeSet<EffectId>,
    pub members_joined: u64,
    /// The member of a shared group whose box the players follow exactly.
    pub leader: Option<EffectId>,
    /// That box, from its top left.
    pub shape: Option<RoundedRect>,

    /// The latest run comes last. There is none until the group has [begun](Self::begin).
    pub runs: Vec<Run>,
    pub commands: Vec<EffectCommand>,
    pub teleport: Option<Box<PlannedTeleport>>,
    /// Where the node has gone while the group was parked.
    pub moved_to: Option<Box<Placement>>,
    /// What has happened since the pool last asked.
    pub events: Vec<VariantEvent>,

    number: u64,
    pool_seed: u64,
    runs_started: u64,
    /// When the group was made.
    pub started: Clock,
    /// The pool's time from which the delay counts.
    pub start_time: f64,
    /// The seconds until the next replay.
    until_replay: Option<f64>,
    pub updated_at: Clock,
    pub updates: u64,
    /// The last view that the group was in.
    pub seen_in: u64,
    pub is_parked: bool,
    pub is_moving: bool,
    /// Whether the players have been changed since the last update, and so may have an event to tell of.
    pub needs_update: bool,
    /// Whether the member's style has changed since the players took it.
    pub needs_style: bool,
    has_warned: bool,
    /// What [`Memory`] counts for the group.
    pub bytes: usize,
}

/// An event for the members that show one variant.
#[derive(Clone, Copy, Debug)]
pub(super) struct VariantEvent {
    pub variant: usize,
    pub kind: EffectEventKind,
}

impl Group {
    pub fn new(Request { source, asset, settings, is_shared }: Request, number: u64, now: Clock) -> Self {
        Self {
            emits_from_box: asset.emits_from_box(),
            source,
            asset,
            settings,
            is_shared,
            members: BTreeSet::new(),
            members_joined: 0,
            leader: None,
            shape: None,
            runs: Vec::new(),
            commands: Vec::new(),
            teleport: None,
            moved_to: None,
            events: Vec::new(),
            number,
            pool_seed: 0,
            runs_started: 0,
            started: now,
            start_time: 0.0,
            until_replay: None,
            updated_at: now,
            updates: 0,
            seen_in: 0,
            is_parked: false,
            is_moving: false,
            needs_update: true,
            needs_style: true,
            has_warned: false,
            bytes: 0,
        }
    }

    /// A group with no members that plays on from where this one is, if there is memory for that.
    pub fn copy(&mut self, memory: &mut Memory) -> Self {
        // The members of a long list must not be copied.
        let members = std::mem::take(&mut self.members);
        let runs = std::mem::take(&mut self.runs);
        let mut copy = Self { leader: None, shape: None, bytes: 0, ..self.clone() };
        if memory.allows(self.bytes) {
            copy.runs.clone_from(&runs);
        }
        self.members = members;
        self.runs = runs;
        copy
    }

    /// Drops the runs, so that the group begins again.
    pub fn reset(&mut self, memory: &mut Memory) {
        self.runs = Vec::new();
        self.events.clear();
        self.teleport = None;
        self.moved_to = None;
        self.runs_started = 0;
        self.updates = 0;
        self.is_parked = false;
        self.needs_update = true;
        memory.hold(&mut self.bytes, 0);
    }

    pub fn players(&self) -> impl Iterator<Item = &EffectPlayer> {
        self.runs.iter().flat_map(|run| run.variants.players())
    }

    pub fn players_mut(&mut self) -> impl Iterator<Item = &mut EffectPlayer> {
        self.runs.iter_mut().flat_map(|run| run.variants.players_mut())
    }

    pub fn variant_count(&self) -> usize {
        if self.is_shared { (self.settings.shared as usize).min(SharedEffect::MAX_VARIANTS) } else { 1 }
    }

    pub fn is_finished_for(&self, serial: u64) -> bool {
        match self.runs.last() {
            Some(latest) => self.is_variant_finished(latest.variants.variant_for(serial)),
            None => !self.settings.autoplay,
        }
    }

    fn is_variant_finished(&self, variant: usize) -> bool {
        // A run that was stopped for memory has only one variant left.
        let is_finished = |run: &Run| run.variants.players().get(variant).is_none_or(EffectPlayer::is_finished);
        self.until_replay.is_none() && self.runs.iter().all(is_finished)
    }

    pub fn plays(&self, request: &Request) -> bool {
        self.source.is_same(&request.source)
            && (Arc::ptr_eq(&self.settings, &request.settings) || self.settings == request.settings)
    }

    /// Starts the first run, unless that has been done or memory has run out.
    pub fn begin(&mut self, placement: Option<Placement>, now: Clock, pool_seed: u64, memory: &mut Memory) {
        if !self.runs.is_empty() || !memory.allows(0) {
            return;
        }
        self.pool_seed = pool_seed;
        self.updated_at = now;
        self.needs_style = true;
        let mut player = self.new_player();
        if let Some(placement) = placement.or(self.shape.map(Placement::shared)) {
            player.place(placement);
        }
        let wait = ((self.start_time - now.scaled) as f32).max(0.0) + self.settings.delay.max(0.0);
        self.autoplay(player, wait, memory);
    }

    /// Whether [`EffectPool::start`](super::EffectPool::start) has to add a run.
    pub fn needs_new_run(&self, request: &Request, has_payload: bool) -> bool {
        let Some(latest) = self.runs.last() else { return false };
        let is_unused = latest.is_new && latest.payload.is_none() && !latest.is_finished();
        let is_looping = latest.loops() && latest.first().is_emitting();
        !is_unused && (has_payload || (request.settings.autoplay && !is_looping))
    }

    /// Adds a run with its own settings and style. Earlier runs keep theirs, and those that loop run out.
    pub fn start_run(&mut self, request: Request, style: &EffectStyle, memory: &mut Memory) {
        self.adopt(request);
        self.runs.iter_mut().filter(|run| run.loops()).for_each(|run| run.for_each(EffectPlayer::stop));
        let mut player = self.next_player();
        player.style.clone_from(style);
        self.needs_style = false;
        self.autoplay(player, self.settings.delay.max(0.0), memory);
    }

    /// Has all runs play on with an edited asset or other settings.
    pub fn take_request(&mut self, request: Request) {
        if self.plays(&request) {
            return;
        }
        let before = self.settings.clone();
        self.adopt(request);
        let (settings, seed) = (self.settings.clone(), self.seed());
        self.players_mut().for_each(|player| player.take_settings(&settings));
        if settings.replay != before.replay {
            self.until_replay = settings.replay_period();
        }
        let Some(latest) = self.runs.last_mut() else { return };
        latest.for_each(|player| {
            player.set_asset(&self.asset);
            player.take_settings(&settings);
        });
        if settings.seed != before.seed {
            latest.variants.set_seed(seed);
        }
        latest.settings = settings;
    }

    /// Takes the request for runs to come. An edited asset also reaches the runs so far, each under its own settings.
    fn adopt(&mut self, Request { source, asset, settings, .. }: Request) {
        if !self.source.is_same(&source) {
            for run in &mut self.runs {
                if let Ok(adapted) = source.adapted_to(&run.settings) {
                    run.for_each(|player| player.set_asset(&adapted));
                }
            }
        }
        self.emits_from_box = asset.emits_from_box();
        self.source = source;
        self.asset = asset;
        self.settings = settings;
        self.needs_update = true;
    }

    /// Keeps only the variant of the member with this serial number, which is to follow that member's node from now on.
    pub fn stop_sharing(&mut self, serial: u64) {
        for run in &mut self.runs {
            run.variants = SharedEffect::of_one(run.player(serial).clone());
        }
        self.events.clear();
        self.is_shared = false;
        self.needs_style = true;
    }

    /// Gives the players of a group that is not shared their member's style.
    pub fn take_style(&mut self, style: &EffectStyle) {
        if !self.is_shared && std::mem::take(&mut self.needs_style) {
            self.players_mut().filter(|player| player.style != *style).for_each(|player| player.style = style.clone());
        }
    }

    /// The seed of the latest run's first variant.
    fn seed(&self) -> u64 {
        let by_number = (self.number << VARIANT_SEED_BITS) ^ self.runs_started.rotate_left(RUN_SEED_SHIFT);
        self.settings.seed.unwrap_or(by_number).wrapping_add(self.pool_seed.wrapping_mul(GOLDEN_STEP))
    }

    fn new_player(&self) -> EffectPlayer {
        let mut player = EffectPlayer::new(&self.asset);
        player.take_settings(&self.settings);
        player
    }

    /// A player for one more run, in the place and the style of the latest.
    fn next_player(&mut self) -> EffectPlayer {
        self.runs_started += 1;
        let mut player = self.new_player();
        if let Some(latest) = self.runs.last() {
            player.follow(latest.first());
        }
        player
    }

    /// Adds a run that starts as the settings say, after `wait` seconds.
    fn autoplay(&mut self, player: EffectPlayer, wait: f32, memory: &mut Memory) {
        let (count, seed) = (self.variant_count(), self.seed());
        // Only variants that start at once and for good are spread over their loop.
        let is_held = !self.settings.autoplay || wait > 0.0 || self.settings.replay.is_some();
        if count > 1 && !is_held && memory.is_limited() {
            // Spreading the variants plays them all, so one is tried first.
            let trial = SharedEffect::new(player.clone(), 2, seed);
            if !memory.allows(count * trial.players()[1].simulation().bytes()) {
                return self.stop_for_memory();
            }
        }
        let variants = SharedEffect::new(if is_held { player.stopped() } else { player }, count, seed);
        let mut run = Run::new(variants, self.settings.clone());
        if is_held && self.settings.autoplay {
            run.for_each(|player| if wait > 0.0 { player.play_after(wait * player.time_scale) } else { player.play() });
        }
        self.until_replay = self.settings.replay_period().map(|period| f64::from(wait) + period);
        self.add_run(run, MAX_RUNS);
        self.count(memory);
    }

    fn add_run(&mut self, run: Run, max_runs: usize) {
        // Most effects only ever have one run.
        self.runs.reserve_exact(usize::from(self.runs.is_empty()));
        self.runs.push(run);
        self.runs.drain(..self.runs.len().saturating_sub(max_runs));
        self.needs_update = true;
    }

    /// Stops the effect for want of memory, which frees what it held.
    pub fn stop_for_memory(&mut self) {
        let stopped = SharedEffect::of_one(self.new_player().stopped());
        self.runs = vec![Run::new(stopped, self.settings.clone())];
        self.until_replay = None;
    }
}
