//! A frame in the life of a motion: find its entities, advance it, carry out its cues, and pass on its events.

use bevy::{ecs::system::SystemParam, prelude::*};
use emberlay::{
    motion::{Action, DueCue, MotionEvent, MotionPlayer, Property},
    particles::Simulation,
};

use super::{
    MotionCall, UiMotion, UiMotionPlayer,
    cast::{Entities, EntityCast},
    player::Progress,
    pose::{Own, Target},
};
use crate::{
    Clock, UiEffectPlayer, UiMotionAsset, WhenFinished,
    assets::Library,
    effect::{Clocks, entity_of, key_of},
    timeline_events::trigger_motion_event,
};

/// The properties that move the effects at and below their entity.
const PLACING_FIELDS: [&str; 4] = ["pos", "rotation", "scale", "size"];

type HasChangedNames = (Or<(With<Node>, With<TextSpan>)>, Or<(Changed<Children>, Changed<Name>)>);

pub(super) fn note_changed_trees(
    mut players: Query<&mut UiMotionPlayer>,
    changed: Query<Entity, HasChangedNames>,
    parents: Query<&ChildOf>,
    mut emptied: RemovedComponents<Children>,
) {
    if !players.iter().any(|player| player.names_nodes) {
        return emptied.clear();
    }
    for entity in changed.iter().chain(emptied.read()) {
        for owner in [entity].into_iter().chain(parents.iter_ancestors(entity)) {
            if let Ok(mut player) = players.get_mut(owner) {
                player.bypass_change_detection().is_stale |= player.names_nodes;
            }
        }
    }
}

pub(super) fn bind_motions(
    mut motions: Query<(NameOrEntity, &UiMotion, &mut UiMotionPlayer)>,
    assets: Res<Assets<UiMotionAsset>>,
    server: Res<AssetServer>,
    entities: Entities,
    mut library: Library,
) {
    for (name, component, mut player) in &mut motions {
        let player = player.bypass_change_detection();
        let Some(asset) = assets.get(&component.asset) else {
            if player.core.is_none() && server.load_state(&component.asset).is_failed() {
                player.calls.clear();
                player.progress = if player.progress == Progress::Playing { Progress::Ending } else { player.progress };
            }
            continue;
        };
        let earlier = player.core.take_if(|core| !core.asset().is_same(asset.motion()));
        let is_new = player.core.is_none();
        if !(std::mem::take(&mut player.is_stale) || is_new) {
            continue;
        }

        let core = player.core.get_or_insert_with(|| MotionPlayer::new(asset.motion()));
        let mut cast = EntityCast {
            entities: &entities,
            library: &mut library,
            awaits_effect: false,
            earlier: std::mem::take(&mut player.targets),
            targets: default(),
        };
        let bound = core.bind(&mut cast, key_of(name.entity));
        player.targets = cast.targets;
        // The other tracks play meanwhile.
        player.is_stale = cast.awaits_effect;
        player.owes_report |= is_new;
        // After that, a name that is missing is an entity that the program has despawned.
        if !player.is_stale && std::mem::take(&mut player.owes_report) {
            bound.unwrap_or_else(|fault| error!("the motion of {name} does not fit it: {}", asset.explain(&fault)));
        }
        if is_new {
            earlier.iter().for_each(|earlier| core.play_on_from(earlier));
            player.names_nodes = names_nodes(core);
            player.has_jumped = true;
            player.progress = Progress::Playing;
        }
    }
}

fn names_nodes(player: &MotionPlayer) -> bool {
    player.asset().description().timelines.iter().any(|timeline| {
        let tracks = timeline.tracks.iter().map(|track| &track.node);
        tracks.chain(timeline.cues.iter().map(|cue| &cue.node)).any(|node| !node.is_empty())
    })
}

pub(super) fn advance_motions(
    mut motions: Query<(NameOrEntity, &UiMotion, &mut UiMotionPlayer)>,
    own: Query<Own>,
    clocks: Clocks,
) {
    for (name, component, mut player) in &mut motions {
        let player = player.bypass_change_detection();
        player.make_calls(|mistake| error!("in the motion of {name}, {mistake}"));
        let Some(core) = &mut player.core else { continue };
        let is_idle = core.is_at_rest() && !player.is_posed && !player.has_jumped;
        player.frame_start = core.time();
        core.advance((clocks.delta(component.clock).min(Simulation::MAX_FRAME) * component.speed).into());
        if !is_idle {
            player.pose(&own);
        }
    }
}

impl UiMotionPlayer {
    fn make_calls(&mut self, report: impl Fn(&dyn std::fmt::Display)) {
        let Some(core) = &mut self.core else { return };
        for call in self.calls.drain(..) {
            self.has_jumped |= matches!(call, MotionCall::Seek(_) | MotionCall::Restart);
            if let Err(mistake) = call.make(core)
                && !self.mistakes.contains(&mistake)
            {
                report(&mistake);
                self.mistakes.push(mistake);
            }
        }
    }

    /// Brings the targets' poses up to date with the timelines, and with what the program has set.
    fn pose(&mut self, own: &Query<Own>) {
        let Self { core: Some(core), targets, .. } = self else { return };
        for (&entity, target) in targets.iter_mut() {
            if own.get(entity).is_ok_and(|own| target.take_rest(&own)) {
                for index in 0..core.properties().count() {
                    if core.properties().nth(index).is_some_and(|(node, _)| node == key_of(entity)) {
                        core.set_rest(index, &target.rest);
                    }
                }
            }
        }
        core.apply(|change| targets.get_mut(&entity_of(change.node())).into_iter().for_each(|to| to.write(change)));
        self.is_posed = targets.values().any(Target::is_posed);
    }
}

/// What cues and jumps act on.
#[derive(SystemParam)]
pub(super) struct Followers<'w, 's> {
    motions: Query<'w, 's, &'static mut UiMotionPlayer, With<UiMotion>>,
    effects: Query<'w, 's, &'static mut UiEffectPlayer, With<crate::UiEffect>>,
    #[cfg(feature = "scene")]
    scenes: Query<'w, 's, &'static mut crate::UiScenePlayer, With<crate::UiScene>>,
}

impl Followers<'_, '_> {
    /// An entity's scene comes before its motion, so that a motion can cue the scene on its own entity.
    fn follow(&mut self, entity: Entity, action: &Action, seconds_into_frame: f32) {
        #[cfg(feature = "scene")]
        match (action, self.scenes.get_mut(entity)) {
            (Action::Trigger(trigger), Ok(mut scene)) => return scene.trigger(trigger),
            (Action::Timeline(timeline), Ok(mut scene)) => return scene.play(timeline),
            _ => {}
        }
        match (action, self.motions.get_mut(entity)) {
            (Action::Trigger(trigger), Ok(mut motion)) => return motion.trigger(trigger),
            (Action::Timeline(timeline), Ok(mut motion)) => return motion.play(timeline),
            _ => {}
        }
        if let Some((command, mut effect)) = action.effect_command().zip(self.effects.get_mut(entity).ok()) {
            effect.cues.push((seconds_into_frame, command));
        }
    }
}

pub(super) fn give_cues(
    mut followers: Followers,
    children: Query<&Children>,
    clocks: Clocks,
    mut cues: Local<Vec<(DueCue, f32)>>,
) {
    for mut player in &mut followers.motions {
        let UiMotionPlayer { core: Some(core), has_jumped, frame_start, .. } = player.bypass_change_detection() else {
            continue;
        };
        let mut teleport = |node, property: &Property| {
            if PLACING_FIELDS.contains(&property.field(0)) {
                for entity in [entity_of(node)].into_iter().chain(children.iter_descendants(entity_of(node))) {
                    followers.effects.get_mut(entity).into_iter().for_each(|mut effect| effect.teleport());
                }
            }
        };
        if std::mem::take(has_jumped) {
            core.properties().for_each(|(node, property)| teleport(node, property));
        } else {
            core.jumps(|jump| teleport(jump.node, jump.property));
        }
        // The motion has a speed and a clock of its own, so a cue's time goes by its share of the frame.
        let share = |cue: &DueCue| (cue.time - *frame_start) / (core.time() - *frame_start).max(f64::MIN_POSITIVE);
        cues.extend(core.cues().map(|cue| (cue.clone(), share(&cue) as f32 * clocks.delta(Clock::Virtual))));
    }
    cues.drain(..).for_each(|(cue, seconds)| followers.follow(entity_of(cue.node), &cue.action, seconds));
}

pub(super) fn report_events(mut players: Query<(Entity, &mut UiMotionPlayer)>, mut commands: Commands) {
    for (entity, mut player) in &mut players {
        let UiMotionPlayer { core, progress, .. } = player.bypass_change_detection();
        for event in core.iter().flat_map(MotionPlayer::events) {
            trigger_motion_event(&mut commands, entity, "", event);
            if let MotionEvent::Ended(_) = event {
                *progress = Progress::Ending;
            }
        }
        if *progress == Progress::Ending && core.as_ref().is_none_or(MotionPlayer::is_at_rest) {
            commands.entity(entity).queue_silenced(finish);
        }
    }
}

fn finish(mut node: EntityWorldMut) {
    // An observer may have inserted the next motion, or asked for the next timeline.
    let Some(mut player) = node.get_mut::<UiMotionPlayer>() else { return };
    if player.progress != Progress::Ending || !player.calls.is_empty() {
        return;
    }
    player.bypass_change_detection().progress = Progress::Finished;
    match node.get::<UiMotion>().map(|motion| motion.when_finished) {
        None | Some(WhenFinished::Keep) => {}
        Some(WhenFinished::Remove) => {
            node.remove::<(UiMotion, UiMotionPlayer)>();
        }
        Some(WhenFinished::Despawn) => node.despawn(),
    }
}
