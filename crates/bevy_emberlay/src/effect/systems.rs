//! A frame in the life of an effect: find its asset, place it, move it on, and tell what happened.

use bevy::{ecs::system::SystemParam, prelude::*};
use emberlay::effect::{EffectPlayer, Event, FrameTime, NodePart, Placement};

use super::{
    Clock, EffectFinished, EmitFrom, ParticleArrived, SharedEffects, UiEffect, UiEffectPlayer, WhenFinished,
    player::{Control, Playing},
};
use crate::{
    ComputedUiLine,
    assets::{Library, Lookup, Variant},
    color::to_emberlay,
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
    mut effects: Query<(Ref<UiEffect>, &mut UiEffectPlayer, NodeBox)>,
    mut shared: ResMut<SharedEffects>,
    mut library: Library,
    tree: Res<Tree>,
) {
    // Neighbours tend to play the same effect.
    let mut last = None;
    for (effect, mut state, node) in &mut effects {
        let variant = variant_of(&effect);
        last.take_if(|(known, _)| *known != variant);
        let (_, asset) = &*last.get_or_insert_with(|| (variant, library.effect(variant)));
        let state = state.bypass_change_detection();
        match (asset, &mut state.playing) {
            (Lookup::Loading, playing) => {
                *playing = Playing::Loading;
                state.controls.drain(..state.controls.len().saturating_sub(MOST_WAITING_CONTROLS));
            }
            (Lookup::Failed, Playing::Failed { .. }) => state.controls.clear(),
            (Lookup::Failed, playing) => *playing = Playing::Failed { reported: false },
            (Lookup::Ready(asset), playing) if effect.shared.is_some() && effect.emit_from != EmitFrom::Line => {
                *playing =
                    Playing::Shared(shared.join(&effect, variant, asset, &node, tree.node(node.stack_index.0).shown));
                state.controls.clear();
            }
            // A component that is added again plays again, though its player was left on the entity.
            (Lookup::Ready(asset), Playing::Own(player)) if player.asset().is_same(asset) && !effect.is_added() => {
                if effect.is_changed() {
                    configure(player, &effect);
                }
            }
            (Lookup::Ready(asset), playing) => {
                let mut player = EffectPlayer::new(asset);
                if let Some(seed) = effect.seed {
                    player = player.with_seed(seed);
                }
                if !(effect.autoplay || matches!(playing, Playing::Own(before) if before.is_emitting())) {
                    player = player.stopped();
                }
                configure(&mut player, &effect);
                *playing = Playing::Own(Box::new(player));
            }
        }
    }
}

fn variant_of(effect: &UiEffect) -> Variant {
    let emit_from = match effect.emit_from {
        EmitFrom::OwnShapes => None,
        EmitFrom::Box => Some(NodePart::Box),
        EmitFrom::Border => Some(NodePart::Border),
        EmitFrom::Line => Some(NodePart::Line),
    };
    Variant { asset: effect.asset.id(), emit_from, has_target: effect.target.is_some() && effect.shared.is_none() }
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
    mut effects: Query<(&UiEffect, &mut UiEffectPlayer, NodeBox, Option<&ComputedUiLine>)>,
    mut shared: ResMut<SharedEffects>,
    boxes: Query<NodeBox>,
    tree: Res<Tree>,
    clocks: Clocks,
) {
    let time = clocks.frame_time();
    shared.update(time);
    effects.par_iter_mut().for_each(|(effect, mut state, node, line)| {
        let UiEffectPlayer { playing, controls, in_view } = state.bypass_change_detection();
        let in_tree = tree.node(node.stack_index.0);
        *in_view = in_tree.shown;
        let Playing::Own(player) = playing else { return };

        // A node that is not displayed has no box, and its effect stays where it was.
        if in_tree.displayed {
            let world =
                effect.world.or(in_tree.scroller).and_then(|world| Some(boxes.get(world).ok()?.as_world(world)));
            let placement = Placement::new(node.shape())
                .with_transform(node.ui_from_node())
                .in_world(world.unwrap_or_default())
                .with_target(effect.target.and_then(|target| Some(boxes.get(target).ok()?.center())))
                .with_screen(node.screen_size());
            if controls.iter().any(|control| matches!(control, Control::Teleport)) {
                player.teleport(placement);
            } else {
                player.place(placement);
            }
        }
        match line.and_then(ComputedUiLine::get) {
            Some(line) => player.set_line(line),
            None => *in_view &= effect.emit_from != EmitFrom::Line,
        }
        controls.drain(..).for_each(|control| control.apply(player));

        *in_view &= player.reach().is_none_or(|reach| reach.transform(node.target_from_node()).overlaps(in_tree.clip));
        if !*in_view {
            player.sleep();
        }
        player.update(time);
        if *in_view {
            player.prepare();
        }
    });
}

pub(crate) fn report_events(mut effects: Query<(Entity, &UiEffect, &mut UiEffectPlayer)>, mut commands: Commands) {
    for (entity, effect, mut state) in &mut effects {
        let events = match &mut state.bypass_change_detection().playing {
            Playing::Own(player) => player.events(),
            Playing::Failed { reported: reported @ false } => {
                *reported = true;
                &[Event::Finished]
            }
            _ => continue,
        };
        for event in events {
            match (event, effect.target) {
                (&Event::Arrived { emitter, .. }, Some(target)) => {
                    commands.trigger(ParticleArrived { entity, target, emitter });
                }
                (Event::Finished, _) => {
                    commands.trigger(EffectFinished { entity });
                    match effect.when_finished {
                        WhenFinished::Keep => {}
                        WhenFinished::Remove => {
                            commands.entity(entity).try_remove::<(UiEffect, UiEffectPlayer)>();
                        }
                        WhenFinished::Despawn => commands.entity(entity).try_despawn(),
                    }
                }
                _ => {}
            }
        }
    }
}
