//! The players behind an [`EffectView`](super::EffectView).

use std::sync::atomic::{AtomicU64, Ordering};

use egui::{Context, Id};
use emberlay::{
    Painter, Rect, RoundedRect,
    effect::{EffectAsset, EffectPlayer, Event, Payload, Placement},
    particles::{Attraction, Simulation},
};

use super::{EffectOutput, effect::Settings};
use crate::{
    ToEmberlay,
    spot::Spot,
    state::{Clock, Draw, State, States, solid},
};

/// The most runs of one view, and the most bursts, that play at once. The oldest gives way.
const MAX_RUNS: usize = 256;
/// How long an effect that loops emits when it is played once, in seconds.
const LOOP_ONCE: f64 = 1.0;

pub(crate) struct EffectState {
    /// What the view names. `played` is the same, unless it had to be taught to fly.
    asset: EffectAsset,
    played: EffectAsset,
    flies: bool,
    waits: bool,
    runs: Vec<Run>,
    rect: Rect,
    clock: Clock,
    is_moving: bool,
    was_emitting: bool,
    /// Whether a trigger has started a run in this frame, which egui may run in several passes.
    was_triggered: bool,
    was_in_sight: bool,
}

struct Run {
    player: EffectPlayer,
    payload: Option<Payload>,
}

impl EffectState {
    pub fn show(
        states: &mut States,
        spot: &Spot,
        settings: &Settings,
        control: impl FnMut(&mut EffectPlayer),
    ) -> EffectOutput {
        let fits = |state: &State| matches!(state, State::Effect(state) if state.fits(settings));
        let (drawing, State::Effect(state)) = states.claim(spot.id, fits, || State::Effect(Self::new(settings))) else {
            return EffectOutput::default();
        };
        let output = state.update(spot, settings, control);
        if output.playing {
            spot.mark(drawing);
        }
        // The app has yet to show what it makes of these.
        if output.arrivals > 0 || output.finished {
            spot.ctx.request_repaint();
        }
        output
    }

    fn new(settings: &Settings) -> Self {
        let (asset, flies) = (&settings.asset, settings.target.is_some());
        let must_learn = flies && asset.effect().emitters.iter().all(|emitter| emitter.attraction.is_none());
        let taught = must_learn.then(|| asset.attracted(Attraction::default()).ok()).flatten();
        Self {
            asset: asset.clone(),
            played: taught.unwrap_or_else(|| asset.clone()),
            flies,
            waits: settings.trigger.is_some(),
            runs: Vec::new(),
            rect: Rect::NOTHING,
            clock: Clock::default(),
            is_moving: false,
            was_emitting: false,
            was_triggered: false,
            was_in_sight: false,
        }
    }

    fn fits(&self, settings: &Settings) -> bool {
        self.asset.is_same(&settings.asset)
            && (self.flies, self.waits) == (settings.target.is_some(), settings.trigger.is_some())
    }

    fn update(&mut self, spot: &Spot, settings: &Settings, mut control: impl FnMut(&mut EffectPlayer)) -> EffectOutput {
        let (seconds, old_runs) = (self.clock.tick(spot.ctx), self.runs.len());
        self.was_triggered &= spot.ctx.current_pass_index() > 0;
        let old_runs = old_runs - self.start_and_stop(settings);
        self.rect = spot.rect.to_emberlay();
        let placement = Placement::new(RoundedRect::new(self.rect, settings.radius))
            .with_transform(spot.to_global.to_emberlay())
            .in_world(spot.world())
            .with_target(settings.target.map(ToEmberlay::to_emberlay))
            .with_screen(spot.ctx.viewport_rect().size().to_emberlay());

        let mut output = EffectOutput::default();
        for (index, Run { player: run, payload }) in self.runs.iter_mut().enumerate() {
            run.set_scale(settings.scale);
            run.set_tint(settings.tint);
            run.set_rate(settings.rate);
            run.set_time_scale(settings.speed);
            run.place(placement);
            control(run);
            match self.played.duration() {
                _ if index >= old_runs => run.update(0.0),
                // No pass is asked for while it is out of sight, so it has to catch up.
                Some(duration) if !self.was_in_sight && seconds > Simulation::MAX_FRAME && self.is_moving => {
                    run.skip(seconds.min(duration / settings.speed));
                }
                // The time for which it stood still is not its own.
                _ => run.update(if self.is_moving { seconds } else { 0.0 }),
            }
            if self.waits && self.played.duration().is_none() && run.time() >= LOOP_ONCE {
                run.stop();
            }
            payload.iter().for_each(|payload| payload.deliver(run));
            output.arrivals +=
                run.events().iter().filter(|event| matches!(event, Event::Arrived { .. })).count() as u32;
            output.finished |= run.events().contains(&Event::Finished);
        }
        // A view that does not wait keeps its player, which `control` may start again.
        self.runs.retain(|run| !(self.waits && run.player.is_finished()));
        output.playing = self.players().any(|run| !run.is_finished());
        self.is_moving = settings.speed > 0.0 && self.players().any(|run| !(run.is_finished() || run.is_paused()));
        self.was_in_sight = false;
        output
    }

    /// Returns how many old runs gave way.
    fn start_and_stop(&mut self, settings: &Settings) -> usize {
        let new = || {
            let player = EffectPlayer::new(&self.played);
            let player = if let Some(seed) = settings.seed { player.with_seed(seed) } else { player };
            let payload = settings.payload.clone().filter(|_| settings.emitting);
            Run { player: if settings.emitting { player } else { player.stopped() }, payload }
        };
        let was_emitting = std::mem::replace(&mut self.was_emitting, settings.emitting);
        match settings.trigger {
            Some(true) if settings.emitting && !self.was_triggered => {
                self.runs.push(new());
                self.was_triggered = true;
            }
            None if self.runs.is_empty() => self.runs.push(new()),
            None if settings.emitting && !was_emitting => {
                self.runs[0].player.play();
                self.runs[0].payload.clone_from(&settings.payload);
            }
            _ => {}
        }
        if was_emitting && !settings.emitting {
            self.players_mut().for_each(EffectPlayer::stop);
        }
        self.runs.drain(..self.runs.len().saturating_sub(MAX_RUNS)).count()
    }

    pub fn particles(&self) -> usize {
        self.players().map(EffectPlayer::particle_count).sum()
    }

    pub fn payloads(&self) -> usize {
        self.runs.iter().filter(|run| run.payload.is_some()).count()
    }

    fn players(&self) -> impl Iterator<Item = &EffectPlayer> {
        self.runs.iter().map(|run| &run.player)
    }

    fn players_mut(&mut self) -> impl Iterator<Item = &mut EffectPlayer> {
        self.runs.iter_mut().map(|run| &mut run.player)
    }
}

impl Draw for EffectState {
    fn is_in_sight(&mut self, painter: &Painter) -> bool {
        let rect = self.rect;
        let is_in_sight = self.players_mut().any(|run| match run.reach() {
            _ if run.style().unmasked => true,
            Some(reach) => painter.is_visible(reach),
            None => painter.is_visible(solid(rect)) || painter.is_visible(run.bounds()),
        });
        self.was_in_sight = is_in_sight;
        is_in_sight
    }

    fn paint(&mut self, painter: &mut Painter) -> bool {
        self.players_mut().for_each(|run| run.paint(painter));
        self.is_moving
    }

    fn miss(&mut self) -> bool {
        self.players_mut().for_each(EffectPlayer::sleep);
        // A flight may come into sight, and its arrivals must be on time.
        self.is_moving && self.flies && (self.waits || self.played.duration().is_some())
    }
}

/// An effect that plays once with no widget.
pub(crate) struct Burst {
    id: Id,
    rect: egui::Rect,
    settings: Settings,
}

impl Burst {
    pub(super) fn start(states: &mut States, settings: Settings, rect: egui::Rect) {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let id = Id::new(("emberlay burst", COUNT.fetch_add(1, Ordering::Relaxed)));
        states.bursts.push(Self { id, rect, settings: Settings { trigger: Some(true), ..settings } });
        states.bursts.drain(..states.bursts.len().saturating_sub(MAX_RUNS));
    }
}

pub(crate) fn show_bursts(ctx: &Context, states: &mut States) {
    let mut bursts = std::mem::take(&mut states.bursts);
    bursts.retain_mut(|burst| {
        let output = EffectState::show(states, &Spot::floating(ctx, burst.id, burst.rect), &burst.settings, |_| {});
        (burst.settings.trigger, burst.settings.payload) = (Some(false), None);
        output.playing
    });
    states.bursts = bursts;
}
