//! One described effect's players, with the schedule on which they start.

use std::collections::BTreeSet;

use emberlay::{
    Painter, Rect,
    effect::{EffectAsset, EffectPlayer, EffectStyle, Event, FrameTime, Placement, SharedEffect},
    line::Line,
    particles::ShapeKind,
};
use glam::{FloatExt, Vec2};

use crate::{
    NodeId,
    budget::{Budget, EMITTER, PARTICLE, PLAYER},
    desc::{EffectDesc, NodeSize},
};

/// How many earlier plays of a `replay` may still have particles alive.
const MAX_OVERLAP: usize = 16;
/// A replay that is due this near the end of a frame starts there, so that rounding never changes the steps.
const SLACK_SECONDS: f64 = 1e-4;

/// The seconds that a scene has played.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    pub scaled: f64,
    pub real: f64,
}

impl Clock {
    fn toward(self, later: Self, share: f64) -> Self {
        Self { scaled: self.scaled.lerp(later.scaled, share), real: self.real.lerp(later.real, share) }
    }

    /// A share of the time since then.
    fn since(self, earlier: Self, share: f64) -> FrameTime {
        FrameTime::new(((self.scaled - earlier.scaled) * share) as f32, ((self.real - earlier.real) * share) as f32)
    }
}

/// A jump of the node within the coming frame.
pub(super) struct Leap {
    /// How much of the frame passes before it.
    pub share: f64,
    pub from: Placement,
    pub to: Placement,
}

pub(super) struct Run {
    /// Without its looks, which are each node's own.
    pub desc: EffectDesc,
    pub asset: EffectAsset,
    pub on_model: bool,
    pub emits_from_line: bool,
    /// If it is shared, the size and the corners of the nodes that may show it.
    pub shared_by: Option<(NodeSize, [f32; 4])>,
    /// Those that show it. It is placed by the first that is not hidden.
    pub nodes: BTreeSet<NodeId>,
    pub painted_in: u64,
    pub radius: f32,
    pub leap: Option<Box<Leap>>,
    /// Where the node is at the end of a frame with a leap.
    after_leap: Option<Box<Placement>>,
    /// What the budget counts for it.
    bytes: usize,
    /// What its players have told of, until it is passed on.
    pub events: Vec<Event>,
    serial: u64,
    /// The present play comes last. There is none until it is placed.
    plays: Vec<SharedEffect>,
    seed: u64,
    until_replay: Option<f64>,
    parked_at: Option<Clock>,
}

impl Run {
    pub fn new(desc: EffectDesc, asset: EffectAsset, serial: u64, on_model: bool) -> Self {
        let (shared_by, nodes, painted_in, plays, seed, until_replay, parked_at) = Default::default();
        let radius = f32::INFINITY;
        let emits_from_line = asset.effect().emitters.iter().any(|emitter| emitter.shape.kind == ShapeKind::NodeLine);
        Self {
            desc,
            asset,
            on_model,
            emits_from_line,
            shared_by,
            nodes,
            painted_in,
            radius,
            leap: None,
            after_leap: None,
            bytes: 0,
            events: Vec::new(),
            serial,
            plays,
            seed,
            until_replay,
            parked_at,
        }
    }

    pub fn reset(&mut self, budget: &mut Budget) {
        self.plays = Vec::new();
        self.parked_at = None;
        self.events.clear();
        budget.hold(&mut self.bytes, 0);
    }

    pub fn play_count(&self) -> usize {
        self.plays.len()
    }

    /// What a player takes with no particle.
    fn player_bytes(&self) -> usize {
        PLAYER + EMITTER * self.asset.effect().emitters.len()
    }

    /// Tells the budget what its players hold. If that does not fit they are stopped, which frees it.
    fn count(&mut self, budget: &mut Budget) {
        let bytes = |run: &Self| {
            let all = run.players().map(|player| run.player_bytes() + player.simulation().bytes()).sum::<usize>();
            // The first player of an effect that is not shared counts with its node.
            all.saturating_sub(if run.desc.share == 0 { run.player_bytes() } else { 0 })
        };
        let now = bytes(self);
        if !budget.hold(&mut self.bytes, now) {
            self.give_up();
            let now = bytes(self);
            budget.hold(&mut self.bytes, now);
        }
    }

    fn give_up(&mut self) {
        self.plays = vec![SharedEffect::new(EffectPlayer::new(&self.asset).stopped(), 1, self.seed)];
        self.until_replay = None;
    }

    pub fn players(&self) -> impl Iterator<Item = &EffectPlayer> {
        self.plays.iter().flat_map(SharedEffect::players)
    }

    fn players_mut(&mut self) -> impl Iterator<Item = &mut EffectPlayer> {
        self.plays.iter_mut().flat_map(SharedEffect::players_mut)
    }

    pub fn player(&self, copy: u64) -> Option<&EffectPlayer> {
        let play = self.plays.last()?;
        play.players().get(play.variant_for(copy))
    }

    pub fn player_mut(&mut self, copy: u64) -> Option<&mut EffectPlayer> {
        let play = self.plays.last_mut()?;
        let variant = play.variant_for(copy);
        play.players_mut().get_mut(variant)
    }

    /// `lag` is the time until its node starts.
    pub fn place(&mut self, setting: Setting, scene_seed: u64, lag: f32, budget: &mut Budget) {
        if self.plays.is_empty() && budget.allows(0) {
            // Variants take the seeds that follow, so each run's is far from the next one's.
            let own = self.desc.seed.unwrap_or(self.serial << 16);
            self.seed = own.wrapping_add(scene_seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
            self.begin(setting, lag.max(0.0) + self.desc.delay, budget);
        }
        self.after_leap = self.leap.as_ref().map(|_| setting.placement.into());
        let first = Setting { placement: self.leap.as_ref().map_or(setting.placement, |leap| leap.from), ..setting };
        self.players_mut().for_each(|player| first.apply(player));
        let reach = self.players().next().and_then(EffectPlayer::reach);
        self.radius = reach.map_or(f32::INFINITY, |reach| {
            let center = setting.rect.center();
            if reach.is_empty() { 0.0 } else { (reach.min - center).abs().max((reach.max - center).abs()).length() }
        });
    }

    fn begin(&mut self, setting: Setting, wait: f32, budget: &mut Budget) {
        let desc = &self.desc;
        let mut player = EffectPlayer::new(&self.asset);
        player.set_scale(desc.scale.unwrap_or(player.scale()));
        player.set_rate(desc.rate);
        player.set_time_scale(desc.time_scale);
        player.set_unscaled_time(desc.unscaled_time);
        player.set_may_sleep(desc.sleep);
        setting.apply(&mut player);
        // Only variants that start at once and for good are spread over their loop.
        let waits = !desc.autoplay || wait > 0.0 || desc.replay.is_some();
        if desc.share > 1 && !waits {
            // Spreading them plays them all, so one is tried first.
            let tried = SharedEffect::new(player.clone(), 2, self.seed);
            if !budget.allows(desc.share as usize * tried.players()[1].simulation().bytes()) {
                return self.give_up();
            }
        }
        let mut play = SharedEffect::new(if waits { player.stopped() } else { player }, desc.share as usize, self.seed);
        for player in play.players_mut().iter_mut().filter(|_| waits && desc.autoplay) {
            if wait > 0.0 { player.play_after(wait * desc.time_scale) } else { player.play() }
        }
        self.until_replay = desc.replay.filter(|_| desc.autoplay).map(|period| f64::from(wait) + f64::from(period));
        self.plays.push(play);
        self.count(budget);
    }

    pub fn update(&mut self, before: Clock, now: Clock, budget: &mut Budget) {
        if !self.players().all(EffectPlayer::is_finished) && !budget.allows(0) {
            self.give_up();
        }
        match self.leap.take().zip(self.after_leap.take()) {
            Some((leap, after)) => {
                let then = before.toward(now, leap.share);
                self.advance(before, then, budget);
                for player in self.players_mut() {
                    player.teleport(leap.to);
                    player.place(*after);
                }
                self.advance(then, now, budget);
            }
            None => self.advance(before, now, budget),
        }
        self.count(budget);
    }

    pub fn advance(&mut self, before: Clock, now: Clock, budget: &mut Budget) {
        if let Some((_, earlier)) = self.plays.split_last()
            && earlier.first().is_some_and(|play| play.players().iter().all(EffectPlayer::is_finished))
        {
            self.plays.remove(0);
        }
        let mut grown = 0_usize;
        for player in self.plays.iter_mut().flat_map(SharedEffect::players_mut) {
            // Each of many variants can take hundreds of megabytes in one frame.
            if self.desc.share > 1 && !budget.allows(grown) {
                return self.give_up();
            }
            // One frame can bring millions of particles, so they are stopped at the budget and not after it.
            let most = player.particle_count() + budget.room().saturating_sub(grown) / PARTICLE + 1;
            player.set_most_particles(most);
            let had = if self.desc.share > 1 { player.simulation().bytes() } else { 0 };
            player.update(now.since(before, 1.0));
            if player.particle_count() >= most {
                budget.run_out();
                return self.give_up();
            }
            self.events.extend(player.events());
            grown += if self.desc.share > 1 { player.simulation().bytes().saturating_sub(had) } else { 0 };
        }
        let (Some(left), Some(period)) = (self.until_replay, self.desc.replay) else { return };
        let seconds = if self.desc.unscaled_time { now.real - before.real } else { now.scaled - before.scaled };
        self.until_replay = Some(left - seconds);
        if left - seconds < SLACK_SECONDS {
            // The next play starts as a copy of the present one.
            if !budget.allows(self.bytes / self.plays.len().max(1)) {
                return self.give_up();
            }
            let late = Some((seconds - left) % f64::from(period)).filter(|&late| late > SLACK_SECONDS);
            self.replay(late.map(|late| now.since(before, late / seconds)));
            self.until_replay = Some(f64::from(period) - late.unwrap_or(0.0));
        }
    }

    fn replay(&mut self, late: Option<FrameTime>) {
        let Some(present) = self.plays.last_mut() else { return };
        let mut next = present.clone();
        present.players_mut().iter_mut().for_each(EffectPlayer::stop);
        for player in next.players_mut() {
            player.restart();
            // This also forgets the events that it was cloned with.
            player.update(late.unwrap_or_default());
            self.events.extend(player.events());
        }
        self.plays.push(next);
        if self.plays.len() > MAX_OVERLAP + 1 {
            self.plays.remove(0);
        }
    }

    /// Puts it to sleep, and says whether it is parked too.
    pub fn rest(&mut self, now: Clock) -> bool {
        self.players_mut().for_each(EffectPlayer::sleep);
        let parks = self.until_replay.is_none()
            && self.events.is_empty()
            && !self.plays.is_empty()
            && self.players().all(EffectPlayer::can_skip);
        self.parked_at = parks.then_some(now);
        self.leap.take_if(|_| parks);
        parks
    }

    /// Hands over the time that it has missed, and says whether it was parked.
    pub fn catch_up(&mut self, now: Clock) -> bool {
        let Some(parked_at) = self.parked_at.take() else { return false };
        self.players_mut().for_each(|player| player.skip(now.since(parked_at, 1.0)));
        true
    }

    /// Frees what a parked run will not need when it wakes.
    pub fn shrink(&mut self, now: Clock, budget: &mut Budget) {
        if self.bytes > 0 && self.catch_up(now) {
            self.players_mut().for_each(EffectPlayer::shrink);
            self.parked_at = Some(now);
            self.count(budget);
        }
    }

    /// Whether anything of it may show around the centre of `rect`.
    pub fn is_in_view(&self, painter: &Painter, rect: Rect) -> bool {
        let reach = self.players().next().and_then(EffectPlayer::reach).filter(|_| self.desc.share == 0);
        let around = || Rect::from_center_size(rect.center(), Vec2::splat(2.0 * self.radius));
        !self.radius.is_finite() || painter.is_visible(reach.unwrap_or_else(around))
    }

    pub fn paint(&mut self, painter: &mut Painter, copy: u64, rect: Rect, style: &EffectStyle, budget: &mut Budget) {
        // Waking and prewarming can bring more particles than there is room to draw.
        if let Some(player) = self.player_mut(copy).filter(|player| player.is_asleep() || player.time() == 0.0) {
            player.wake_for(painter, rect);
            self.count(budget);
        }
        // The triangles that smooth it are not known before.
        let drawn = |run: &Self| run.player(copy).map(|player| player.simulation().geometry_bytes());
        let before = drawn(self);
        self.plays.iter_mut().for_each(|play| play.paint(painter, copy, rect, style));
        if drawn(self) != before {
            self.count(budget);
        }
    }
}

/// What a player takes from its node.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub placement: Placement,
    pub rect: Rect,
    /// Logical pixels for each unit, where a model decides that.
    pub scale: Option<f32>,
    pub line: Option<&'a Line>,
}

impl Setting<'_> {
    fn apply(self, player: &mut EffectPlayer) {
        self.scale.into_iter().for_each(|scale| player.set_scale(scale));
        player.place(self.placement);
        self.line.into_iter().for_each(|line| player.set_line(line));
    }
}
