//! The runs that one or more members show: how they start, and how they take edits.

mod advancing;
mod commands;
mod timed;

use std::collections::BTreeSet;

pub(super) use self::timed::TimedCommand;
use super::{
    EffectId, binding::Request, control::LastControl, memory::Memory, parameters, placing::PlannedTeleport, run::Run,
    sharing::SetId, updating::EffectEventKind,
};
use crate::{
    Color, RoundedRect,
    effect::{
        EffectCommand, EffectPlayer, EffectStyle, ParameterValues, Placement,
        shared::{GOLDEN_STEP, spread},
        time::Clock,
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
    /// What the main run plays.
    pub request: Request,
    /// What each new run is given.
    pub parameters: ParameterValues,
    pub members: BTreeSet<EffectId>,
    /// The set of a shared group, and which of its variants the group is.
    pub set: Option<SetId>,
    pub variant: usize,
    /// The box that a shared group's players are in.
    shared_shape: Option<RoundedRect>,
    /// The member of a shared group that was last placed.
    pub placed_by: Option<EffectId>,

    /// The main run comes last, even after later bursts. There is none until the group has [begun](Self::begin).
    pub runs: Vec<Run>,
    pub commands: Vec<EffectCommand>,
    /// In order of time.
    pub timed_commands: Vec<TimedCommand>,
    pub teleport: Option<Box<PlannedTeleport>>,
    /// Where the node was at the end of the last update, unless it has jumped since.
    pub moved_from: Option<Placement>,
    /// Where the node has gone while the group was parked.
    pub moved_to: Option<Box<Placement>>,
    /// When the host last said so.
    pub moved_at: Clock,
    /// What has happened since the pool last asked.
    pub events: Vec<EffectEventKind>,

    /// Gives the group its own random numbers.
    pub number: u64,
    pool_seed: u64,
    runs_started: u64,
    /// When the group was made.
    pub started: Clock,
    /// The pool's time from which the delay counts.
    pub start_time: f64,
    /// The seconds until the next replay.
    until_replay: Option<f64>,
    pub updated_at: Clock,
    pub has_advanced: bool,
    /// The last view that the group was in.
    pub seen_in: u64,
    pub is_parked: bool,
    pub is_frozen: bool,
    pub is_moving: bool,
    /// Whether the players have been changed since the last update, and so may have an event to tell of.
    pub needs_update: bool,
    /// Whether the member's style has changed since the players took it.
    pub needs_style: bool,
    pub last_control: LastControl,
    has_warned_of_emitter: bool,
    pub has_warned_of_parameter: bool,
    /// What [`Memory`] counts for the group.
    pub bytes: usize,
}

impl Group {
    pub fn new(request: Request, number: u64, now: Clock) -> Self {
        Self {
            request,
            parameters: ParameterValues::new(),
            members: BTreeSet::new(),
            set: None,
            variant: 0,
            shared_shape: None,
            placed_by: None,
            runs: Vec::new(),
            commands: Vec::new(),
            timed_commands: Vec::new(),
            teleport: None,
            moved_from: None,
            moved_to: None,
            moved_at: now,
            events: Vec::new(),
            number,
            pool_seed: 0,
            runs_started: 0,
            started: now,
            start_time: 0.0,
            until_replay: None,
            updated_at: now,
            has_advanced: false,
            seen_in: 0,
            is_parked: false,
            is_frozen: false,
            is_moving: false,
            needs_update: true,
            needs_style: true,
            last_control: LastControl::Never,
            has_warned_of_emitter: false,
            has_warned_of_parameter: false,
            bytes: 0,
        }
    }

    /// A group with no members and no set that plays on from where this one is, if there is memory for that.
    pub fn copy(&mut self, memory: &mut Memory) -> Self {
        // The members of a long list must not be copied.
        let members = std::mem::take(&mut self.members);
        let runs = std::mem::take(&mut self.runs);
        let mut copy = Self { set: None, placed_by: None, bytes: 0, ..self.clone() };
        if memory.allows(self.bytes) {
            copy.runs.clone_from(&runs);
        }
        self.members = members;
        self.runs = runs;
        copy.count(memory);
        copy
    }

    /// Drops the runs, so that the group begins again.
    pub fn reset(&mut self, memory: &mut Memory) {
        self.runs = Vec::new();
        self.events.clear();
        self.timed_commands.clear();
        self.teleport = None;
        self.moved_from = None;
        self.moved_to = None;
        self.runs_started = 0;
        self.has_advanced = false;
        self.is_parked = false;
        self.needs_update = true;
        memory.hold(&mut self.bytes, 0);
    }

    pub fn players(&self) -> impl Iterator<Item = &EffectPlayer> {
        self.runs.iter().map(|run| &run.player)
    }

    pub fn players_mut(&mut self) -> impl Iterator<Item = &mut EffectPlayer> {
        self.runs.iter_mut().map(|run| &mut run.player)
    }

    pub fn is_shared(&self) -> bool {
        self.set.is_some()
    }

    pub fn is_finished(&self) -> bool {
        if self.runs.is_empty() {
            return !self.request.settings.autoplay;
        }
        self.until_replay.is_none() && self.runs.iter().all(Run::is_finished)
    }

    pub fn is_paused(&self) -> bool {
        self.runs.last().is_some_and(|main| main.player.is_paused())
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
        if let Some(placement) = placement.or(self.shared_shape.map(Placement::shared)) {
            player.place(placement);
        }
        let wait = ((self.start_time - now.scaled) as f32).max(0.0) + self.request.settings.delay.max(0.0);
        self.autoplay(player, wait, memory);
    }

    /// Whether [`EffectPool::start`](super::EffectPool::start) has to add a run.
    pub fn needs_new_run(&self, request: &Request, has_payload: bool) -> bool {
        let Some(main) = self.runs.last() else { return false };
        let is_unused = main.is_new && main.payload.is_none() && !main.is_finished();
        let is_looping = main.loops() && main.player.is_emitting();
        !is_unused && (has_payload || (request.settings.autoplay && !is_looping))
    }

    /// Adds a run with its own settings and style. Earlier runs keep theirs, and those that loop run out.
    pub fn start_run(&mut self, request: Request, style: &EffectStyle, memory: &mut Memory) {
        self.adopt(request);
        self.runs.iter_mut().filter(|run| run.loops()).for_each(|run| run.player.stop());
        let mut player = self.next_player();
        player.style.clone_from(style);
        self.needs_style = false;
        self.autoplay(player, self.request.settings.delay.max(0.0), memory);
    }

    /// Has all runs play on with an edited asset or other settings.
    pub fn take_request(&mut self, request: Request) {
        if self.request.is_same(&request) {
            return;
        }
        // An edit of an effect that has played to its end would otherwise show nothing.
        let plays_again = !self.request.source.is_same(&request.source)
            && self.request.plays_once()
            && request.settings.autoplay
            && self.is_finished();
        let before = self.request.settings.clone();
        self.adopt(request);
        let (settings, seed) = (self.request.settings.clone(), self.seed());
        self.players_mut().for_each(|player| player.take_settings(&settings));
        if settings.replay != before.replay {
            self.until_replay = settings.replay_period();
        }
        let Some(main) = self.runs.last_mut() else { return };
        main.player.set_asset(&self.request.asset);
        main.player.take_settings(&settings);
        if settings.seed != before.seed {
            main.player.set_seed(seed);
        }
        main.settings = settings;
        if plays_again {
            main.player.restart();
        }
    }

    /// Takes the request for runs to come. An edited asset also reaches the runs so far, each under its own settings.
    fn adopt(&mut self, request: Request) {
        if !self.request.source.is_same(&request.source) {
            for run in &mut self.runs {
                if let Ok(adapted) = request.source.adapted_to(&run.settings) {
                    run.player.set_asset(&adapted);
                }
            }
        }
        self.request = request;
        self.needs_update = true;
    }

    /// Puts a shared group's players in the box of its set.
    pub fn take_shared_shape(&mut self, shape: RoundedRect) {
        if self.shared_shape.replace(shape) != Some(shape) {
            self.players_mut().for_each(|player| player.place(Placement::shared(shape)));
        }
    }

    /// Gives a group that has left its set the random numbers and, from the next painting on, the style of its own.
    pub fn stop_sharing(&mut self, number: u64) {
        self.number = number;
        self.variant = 0;
        self.shared_shape = None;
        self.needs_style = true;
        let seed = self.seed();
        self.players_mut().for_each(|player| player.set_seed(seed));
    }

    /// Gives the players of a group that is not shared their member's style.
    pub fn take_style(&mut self, style: &EffectStyle) {
        if self.is_shared() || !std::mem::take(&mut self.needs_style) {
            return;
        }
        if self.last_control == LastControl::Never {
            self.players_mut().filter(|player| player.style != *style).for_each(|player| player.style = style.clone());
        } else {
            self.set_colors(style.color, style.tint);
        }
    }

    pub fn set_colors(&mut self, color: Option<Color>, tint: Color) {
        for player in self.players_mut() {
            player.set_color(color);
            player.set_tint(tint);
        }
    }

    /// The seed of the latest run.
    fn seed(&self) -> u64 {
        let by_number = (self.number << VARIANT_SEED_BITS) ^ self.runs_started.rotate_left(RUN_SEED_SHIFT);
        let first_variant = self.request.settings.seed.unwrap_or(by_number);
        first_variant.wrapping_add(self.variant as u64).wrapping_add(self.pool_seed.wrapping_mul(GOLDEN_STEP))
    }

    fn new_player(&mut self) -> EffectPlayer {
        let mut player = EffectPlayer::new(&self.request.asset);
        player.take_settings(&self.request.settings);
        if !self.parameters.is_empty() {
            parameters::apply(&self.parameters, &mut player, &mut self.has_warned_of_parameter);
        }
        player
    }

    /// A player for one more run, in the place and the style of the main one.
    fn next_player(&mut self) -> EffectPlayer {
        self.runs_started += 1;
        let mut player = self.new_player();
        if let Some(main) = self.runs.last() {
            player.follow(&main.player);
        }
        player
    }

    /// Adds a run that starts as the settings say, after `wait` seconds.
    fn autoplay(&mut self, player: EffectPlayer, wait: f32, memory: &mut Memory) {
        let settings = self.request.settings.clone();
        // Only variants that start at once and for good are spread over their loop.
        let is_held = !settings.autoplay || wait > 0.0 || settings.replay.is_some();
        let mut player = if is_held { player.stopped() } else { player }.with_seed(self.seed());
        if !is_held {
            spread(&mut player, self.variant, settings.variant_count());
        } else if settings.autoplay && wait > 0.0 {
            player.play_after(wait * player.time_scale);
        } else if settings.autoplay {
            player.play();
        }
        self.until_replay = settings.replay_period().map(|period| f64::from(wait) + period);
        self.add_run(Run::new(player, settings), MAX_RUNS);
        self.count(memory);
    }

    fn add_run(&mut self, mut run: Run, max_runs: usize) {
        run.shown_target = self.runs.last().and_then(|main| main.shown_target);
        // Most effects only ever have one run.
        self.runs.reserve_exact(usize::from(self.runs.is_empty()));
        self.runs.insert(self.runs.len().saturating_sub(usize::from(run.is_burst)), run);
        let idle_runs = usize::from(self.runs.last().is_some_and(Run::is_finished));
        self.runs.drain(..self.runs.len().saturating_sub(max_runs + idle_runs));
        self.needs_update = true;
    }

    /// Stops the effect for want of memory, which frees what it held.
    pub fn stop_for_memory(&mut self) {
        self.runs = vec![Run::new(self.new_player().stopped(), self.request.settings.clone())];
        self.until_replay = None;
    }
}
