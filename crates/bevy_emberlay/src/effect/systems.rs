//! A frame in the life of an effect: find its asset, place it, move it on, and tell what happened.

use bevy::{ecs::system::SystemParam, prelude::*};
use emberlay::effect::{EffectAsset, EffectPlayer, Event, FrameTime, NodePart, Placement};

use super::{
    Clock, EffectFinished, EmitFrom, ParticleArrived, SharedEffects, UiEffect, UiEffectPlayer, WhenFinished,
    player::{Control, Insertion, Playing},
    runs::{Run, Runs},
    shared::Member,
};
use crate::{
    ComputedUiLine,
    assets::{Library, Lookup, Variant},
    color::to_emberlay,
    room::EffectBoxes,
    tree::{NodeBox, Tree},
};

/// An asset may never come, and only the latest controls are kept for it.
const MOST_WAITING_CONTROLS: usize = 1024;

/// This frame's time by both clocks.
#[derive(SystemParam)]
pub(crate) struct Clocks<'w> {
    game: Res<'w, Time<Virtual>>,
    real: Res<'w, Time<Real>>,
}

impl Clocks<'_> {
    pub fn delta(&self, clock: Clock) -> f32 {
        match clock {
            Clock::Virtual => self.game.delta_secs(),
            Clock::Real => self.real.delta_secs(),
        }
    }

    fn frame_time(&self) -> FrameTime {
        FrameTime::new(self.delta(Clock::Virtual), self.delta(Clock::Real))
    }
}

pub(crate) fn bind_effects(
    mut effects: Query<(Entity, Ref<UiEffect>, &mut UiEffectPlayer, NodeBox)>,
    mut shared: ResMut<SharedEffects>,
    mut library: Library,
    boxes: EffectBoxes,
    tree: Res<Tree>,
) {
    // Neighbours tend to play the same effect.
    let mut last = None;
    for (entity, effect, mut state, node) in &mut effects {
        let variant = variant_of(&effect);
        last.take_if(|(known, _)| *known != variant);
        let (_, asset) = &*last.get_or_insert_with(|| (variant, library.effect(variant)));
        let UiEffectPlayer { playing, controls, insertion, .. } = state.bypass_change_detection();
        match asset {
            Lookup::Loading => {
                *playing = Playing::Loading;
                controls.drain(..controls.len().saturating_sub(MOST_WAITING_CONTROLS));
            }
            Lookup::Failed => {
                if insertion.take().is_some() || !matches!(playing, Playing::Failed { .. }) {
                    *playing = Playing::Failed { reported: false };
                }
                controls.clear();
            }
            Lookup::Ready(asset) if effect.can_share() => {
                let (before, finished) = match (insertion.take(), &*playing) {
                    (None, &Playing::Shared { key, finished }) => (Some(key), finished),
                    _ => (None, false),
                };
                let shape = boxes.of(entity, &node);
                let member = Member { shape, is_shown: tree.node(node.stack_index.0).shown, before };
                *playing = Playing::Shared { key: shared.join(&effect, variant, asset, member), finished };
                controls.clear();
            }
            Lookup::Ready(asset) => bind_own(&effect, asset, insertion.take(), playing),
        }
    }
}

fn bind_own(effect: &Ref<UiEffect>, asset: &EffectAsset, insertion: Option<Insertion>, playing: &mut Playing) {
    let is_inserted = insertion.is_some();
    let payload = insertion.and_then(|insertion| insertion.payload);
    let has_payload = payload.is_some();
    let was_emitting = matches!(playing, Playing::Own(runs) if runs.latest.player.is_emitting());
    let new_run = || {
        let mut player = EffectPlayer::new(asset);
        if let Some(seed) = effect.seed {
            player = player.with_seed(seed);
        }
        // An effect that was started by hand goes on when its asset is reloaded.
        if !(effect.autoplay || (was_emitting && !is_inserted)) {
            player = player.stopped();
        }
        configure(&mut player, effect);
        Run::new(player, payload, effect.target)
    };
    match playing {
        Playing::Own(runs) if runs.latest.player.asset().is_same(asset) => {
            let is_looping = was_emitting && asset.duration().is_none();
            if has_payload || (is_inserted && effect.autoplay && !is_looping) {
                runs.start(new_run());
            } else if effect.is_changed() {
                runs.latest.target = effect.target;
                runs.players_mut().for_each(|player| configure(player, effect));
            }
        }
        _ => *playing = Playing::Own(Box::new(Runs::new(new_run()))),
    }
}

fn variant_of(effect: &UiEffect) -> Variant {
    let emit_from = match effect.emit_from {
        EmitFrom::OwnShapes => None,
        EmitFrom::Box => Some(NodePart::Box),
        EmitFrom::Border => Some(NodePart::Border),
        EmitFrom::Line => Some(NodePart::Line),
    };
    Variant { asset: effect.asset.id(), emit_from, has_target: effect.target.is_some() }
}

pub(super) fn configure(player: &mut EffectPlayer, effect: &UiEffect) {
    player.set_scale(effect.scale.unwrap_or(player.asset().effect().pixels_per_unit));
    player.set_time_scale(effect.speed);
    player.set_rate(effect.rate);
    player.set_unscaled_time(effect.clock == Clock::Real);
    player.set_may_sleep(effect.may_sleep);
    player.set_tint(to_emberlay(effect.tint));
    player.style_mut().overrides.clone_from(&effect.overrides);
    if let Some(seed) = effect.seed {
        player.set_seed(seed);
    }
}

pub(crate) fn simulate_effects(
    mut effects: Query<(Entity, &UiEffect, &mut UiEffectPlayer, NodeBox, Option<&ComputedUiLine>)>,
    mut shared: ResMut<SharedEffects>,
    boxes: EffectBoxes,
    tree: Res<Tree>,
    clocks: Clocks,
) {
    let time = clocks.frame_time();
    shared.update(time);
    effects.par_iter_mut().for_each(|(entity, effect, mut state, node, line)| {
        let UiEffectPlayer { playing, controls, in_view, .. } = state.bypass_change_detection();
        let in_tree = tree.node(node.stack_index.0);
        *in_view = in_tree.shown;
        let Playing::Own(runs) = playing else { return };
        runs.earlier.retain(|run| !run.player.is_finished());

        // A node that is not displayed has no box, and its effect stays where it was.
        if in_tree.displayed {
            let world = effect.world.or(in_tree.scroller);
            let world = world.and_then(|world| Some(boxes.nodes.get(world).ok()?.as_world(world)));
            let placement = Placement::new(boxes.of(entity, &node))
                .with_transform(node.ui_from_node())
                .in_world(world.unwrap_or_default())
                .with_screen(node.screen_size());
            let is_jump = controls.iter().any(|control| matches!(control, Control::Teleport));
            for run in runs.iter_mut() {
                follow_target(run, &boxes.nodes, &tree);
                let placement = placement.with_target(run.target_center);
                if is_jump { run.player.teleport(placement) } else { run.player.place(placement) }
            }
        }
        match line.and_then(ComputedUiLine::get) {
            Some(line) => runs.players_mut().for_each(|player| player.set_line(line)),
            None => *in_view &= effect.emit_from != EmitFrom::Line,
        }
        controls.drain(..).for_each(|control| control.apply(runs));

        let overlaps_clip = |reach: emberlay::Rect| reach.transform(node.target_from_node()).overlaps(in_tree.clip);
        *in_view &= runs.iter().any(|run| run.player.reach().is_none_or(overlaps_clip));
        for Run { player, payload, .. } in runs.iter_mut() {
            if !*in_view {
                player.sleep();
            }
            player.update(time);
            payload.iter().for_each(|payload| payload.deliver(player));
            if *in_view {
                player.prepare();
            }
        }
    });
}

/// Bevy moves a node that is not displayed to its parent's corner, where nobody expects particles to go.
fn follow_target(run: &mut Run, nodes: &Query<NodeBox>, tree: &Tree) {
    run.target_center = run.target.and_then(|target| nodes.get(target).ok()).map(|target| {
        run.target_center.filter(|_| !tree.node(target.stack_index.0).displayed).unwrap_or(target.center())
    });
}

pub(crate) fn report_events(
    mut effects: Query<(Entity, &UiEffect, &mut UiEffectPlayer)>,
    shared: Res<SharedEffects>,
    mut commands: Commands,
) {
    for (entity, effect, mut state) in &mut effects {
        let has_just_finished = match &mut state.bypass_change_detection().playing {
            Playing::Own(runs) => {
                runs.iter().for_each(|run| report_arrivals(entity, run, &mut commands));
                runs.iter().any(|run| run.player.events().contains(&Event::Finished)) && runs.is_finished()
            }
            Playing::Shared { key, finished } => {
                let had_finished = std::mem::replace(finished, shared.is_finished(key, entity));
                *finished && !had_finished
            }
            Playing::Failed { reported } => !std::mem::replace(reported, true),
            Playing::Loading => false,
        };
        if has_just_finished {
            commands.trigger(EffectFinished { entity });
            let when_finished = effect.when_finished;
            commands.entity(entity).queue_silenced(move |node: EntityWorldMut| finish(node, when_finished));
        }
    }
}

fn report_arrivals(entity: Entity, run: &Run, commands: &mut Commands) {
    let Some(target) = run.target else { return };
    for event in run.player.events() {
        if let &Event::Arrived { emitter, .. } = event {
            commands.trigger(ParticleArrived { entity, target, emitter });
        }
    }
}

fn finish(mut node: EntityWorldMut, when_finished: WhenFinished) {
    // An observer of `EffectFinished` may have inserted the next effect.
    if node.get::<UiEffectPlayer>().is_some_and(|state| state.insertion.is_some()) {
        return;
    }
    match when_finished {
        WhenFinished::Keep => {}
        WhenFinished::Remove => {
            node.remove::<(UiEffect, UiEffectPlayer)>();
        }
        WhenFinished::Despawn => node.despawn(),
    }
}
