//! What an [`EffectView`](super::EffectView) keeps between passes, and how its flags become the pool's commands.

use std::sync::atomic::{AtomicU64, Ordering};

use egui::{Context, Id};
use emberlay::{
    RoundedRect,
    effect::{EffectAsset, EffectCommand, EffectEventKind, EffectId, EffectPool, Event, NodeKey, Placement},
};

use super::{
    EffectOutput,
    effect::{Control, Request},
};
use crate::{
    ToEmberlay,
    entries::Drawing,
    spot::Spot,
    state::{State, States},
};

/// The most bursts that play at once. The oldest gives way.
const MAX_BURSTS: usize = 256;

pub(crate) struct EffectState {
    pub effect: EffectId,
    /// The model that the effect is on in this pass.
    pub model: Option<Drawing>,
    asset: EffectAsset,
    id_salt: Option<Id>,
    waits: bool,
    flies: bool,
    was_emitting: bool,
    /// Whether a trigger has started a run in this frame, which egui may run in several passes.
    was_triggered: bool,
}

impl EffectState {
    pub fn show(states: &mut States, spot: &Spot, request: &Request, control: Option<Control>) -> EffectOutput {
        states.pool.set_time(spot.ctx.input(|input| input.time));
        let cues = states.cues_for(spot.ui);
        let States { entries, pool, .. } = states;
        let fits = |state: &State| matches!(state, State::Effect(state) if state.fits(request));
        let (drawing, State::Effect(state)) = entries.claim(spot.id, fits, || State::Effect(Self::new(pool, request)))
        else {
            return EffectOutput::default();
        };
        state.command(pool, spot.ctx, request);
        for cue in cues {
            if let Some(command) = cue.action.effect_command() {
                pool.command_after(state.effect, cue.after, command);
            }
        }
        let effect = state.take_request(pool, request);
        if let Some(State::Model(model)) = request.model.and_then(|model| entries.get_mut(model)) {
            model.carry(pool, effect);
        }
        let output = Self::update(effect, pool, spot, request, control);
        if output.playing {
            spot.mark(drawing);
        }
        // The app has yet to show what it makes of these.
        if output.arrivals > 0 || output.finished {
            spot.ctx.request_repaint();
        }
        output
    }

    fn new(pool: &mut EffectPool, request: &Request) -> Self {
        let effect = pool.insert(NodeKey::default(), request.asset.clone(), &request.settings());
        let waits = request.trigger.is_some();
        pool.start(effect, request.payload.clone().filter(|_| request.emitting && !waits));
        Self {
            effect,
            model: None,
            asset: request.asset.clone(),
            id_salt: request.id_salt,
            waits,
            flies: request.target.is_some(),
            was_emitting: request.emitting,
            was_triggered: false,
        }
    }

    fn fits(&self, request: &Request) -> bool {
        let is_same_effect =
            self.id_salt.is_some() || (self.asset.is_same(&request.asset) && self.flies == request.target.is_some());
        is_same_effect && self.id_salt == request.id_salt && self.waits == request.trigger.is_some()
    }

    /// Turns what has changed since the last pass into commands.
    fn command(&mut self, pool: &mut EffectPool, ctx: &Context, request: &Request) {
        let was_emitting = std::mem::replace(&mut self.was_emitting, request.emitting);
        self.was_triggered &= ctx.current_pass_index() > 0;
        let start = match request.trigger {
            _ if !request.emitting => None,
            Some(true) if !std::mem::replace(&mut self.was_triggered, true) => Some(EffectCommand::Burst),
            None if !was_emitting => Some(EffectCommand::Play),
            _ => None,
        };
        let carry = start.as_ref().and(request.payload.clone()).map(EffectCommand::Carry);
        let stop = (was_emitting && !request.emitting).then_some(EffectCommand::Stop);
        [start, carry, stop].into_iter().flatten().for_each(|command| pool.command(self.effect, command));
    }

    fn take_request(&mut self, pool: &mut EffectPool, request: &Request) -> EffectId {
        self.model = request.model;
        pool.set_source(self.effect, request.asset.clone());
        pool.set_settings(self.effect, &request.settings());
        pool.set_parameters(self.effect, &request.parameters);
        if pool.style(self.effect).is_some_and(|style| style.color != request.color || style.tint != request.tint)
            && let Some(style) = pool.style_mut(self.effect)
        {
            style.color = request.color;
            style.tint = request.tint;
        }
        self.effect
    }

    fn update(
        effect: EffectId,
        pool: &mut EffectPool,
        spot: &Spot,
        request: &Request,
        control: Option<Control>,
    ) -> EffectOutput {
        let placement = Placement::new(RoundedRect::new(spot.rect.to_emberlay(), request.radius))
            .with_transform(spot.to_global.to_emberlay())
            .in_world(spot.world())
            .with_target(request.target.map(ToEmberlay::to_emberlay))
            .with_screen(spot.ctx.viewport_rect().size().to_emberlay());
        pool.place(effect, placement);
        match control {
            Some(control) if request.trigger.is_some() => pool.control_bursts(effect, control),
            Some(control) => pool.control(effect, control),
            None => {}
        }
        pool.update_one(effect);

        let mut output = EffectOutput { playing: !pool.is_finished(effect), ..EffectOutput::default() };
        for event in pool.events() {
            match event.kind {
                EffectEventKind::Run { event: Event::Arrived { .. }, .. } => output.arrivals += 1,
                EffectEventKind::Run { event: Event::Finished, .. } | EffectEventKind::Finished => {
                    output.finished = true
                }
                _ => {}
            }
        }
        output
    }
}

/// An effect that plays once with no widget.
pub(crate) struct Burst {
    id: Id,
    rect: egui::Rect,
    request: Request,
}

impl Burst {
    pub(super) fn start(states: &mut States, request: Request, rect: egui::Rect) {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let id = Id::new(("emberlay burst", COUNT.fetch_add(1, Ordering::Relaxed)));
        states.bursts.push(Self { id, rect, request: Request { trigger: Some(true), ..request } });
        states.bursts.drain(..states.bursts.len().saturating_sub(MAX_BURSTS));
    }
}

pub(crate) fn show_bursts(ctx: &Context, states: &mut States) {
    let mut bursts = std::mem::take(&mut states.bursts);
    bursts.retain_mut(|burst| {
        let output = EffectState::show(states, &Spot::floating(ctx, burst.id, burst.rect), &burst.request, None);
        burst.request.trigger = Some(false);
        burst.request.payload = None;
        output.playing
    });
    states.bursts = bursts;
}
