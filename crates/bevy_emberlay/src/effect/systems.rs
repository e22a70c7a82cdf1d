//! A frame in the life of an effect: hand the pool the component and the layout, update it, and pass on its events.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
    tasks::ComputeTaskPool,
};
use emberlay::effect::{
    EffectEventKind, EffectPlayer, EffectSource, Event, FrameTime, LineSource, NodeKey, Placement, TargetPlace,
};

use super::{
    Clock, EffectFinished, ParticleArrived, UiEffect, UiEffectPlayer, UiEffectPool, WhenFinished, player::Binding,
};
use crate::{
    ComputedUiLine, UiLine,
    assets::{Library, Lookup},
    color::to_emberlay,
    look::LookTimes,
    model::ModelState,
    room::EffectBoxes,
    tree::{NodeBox, Tree},
};

/// Effects differ in cost, so each thread gets several tasks to even that out.
const TASKS_PER_THREAD: usize = 4;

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

    pub fn elapsed(&self) -> LookTimes {
        LookTimes { game: self.game.elapsed_secs_wrapped(), real: self.real.elapsed_secs_wrapped() }
    }
}

pub(crate) fn key_of(node: Entity) -> NodeKey {
    NodeKey(node.to_bits())
}

pub(crate) fn entity_of(key: NodeKey) -> Entity {
    Entity::from_bits(key.0)
}

pub(crate) fn bind_effects(
    mut effects: Query<(Entity, Ref<UiEffect>, &mut UiEffectPlayer), Without<Disabled>>,
    disabled: Query<&UiEffectPlayer, With<Disabled>>,
    pool: ResMut<UiEffectPool>,
    mut library: Library,
) {
    let UiEffectPool(pool) = pool.into_inner();
    disabled.iter().filter_map(UiEffectPlayer::effect).for_each(|effect| pool.set_frozen(effect, true));
    // Neighbours tend to play the same asset.
    let mut last = None;
    for (entity, component, mut player) in &mut effects {
        let (asset, player) = (component.asset.id(), player.bypass_change_detection());
        last.take_if(|(known, _)| *known != asset);
        let (_, source) = last.get_or_insert_with(|| match library.effect(asset) {
            Lookup::Ready(effect) => (asset, EffectSource::Ready(effect)),
            Lookup::Loading => (asset, EffectSource::Loading),
            Lookup::Failed => (asset, EffectSource::Failed),
        });
        if let Some(replaced) = player.binding.take_if(|binding| binding.asset != asset) {
            pool.remove(replaced.effect);
        }
        let is_new = player.binding.is_none();
        let insert = || Binding { effect: pool.insert(key_of(entity), source.clone(), &component.settings()), asset };
        let effect = player.binding.get_or_insert_with(insert).effect;

        pool.set_source(effect, source.clone());
        // An edit that was made while the entity was disabled no longer counts as a change.
        let was_frozen = pool.is_frozen(effect);
        pool.set_frozen(effect, false);
        if is_new || was_frozen || component.is_changed() {
            pool.set_settings(effect, &component.settings());
            pool.set_parameters(effect, &component.parameters);
            if let Some(style) = pool.style_mut(effect) {
                style.color = component.color.map(to_emberlay);
                style.tint = to_emberlay(component.tint);
                style.overrides.clone_from(&component.overrides);
            }
        }
        if let Some(insertion) = player.insertion.take() {
            pool.start(effect, insertion.payload);
        }
        player.commands.drain(..).for_each(|command| pool.command(effect, command));
        player.cues.drain(..).for_each(|(seconds, command)| pool.command_after(effect, seconds, command));
    }
}

/// What an effect can emit from, and where to look for its model.
type Companions = (Option<(&'static UiLine, &'static ComputedUiLine)>, Option<&'static ChildOf>);

pub(crate) fn place_effects(
    mut effects: Query<(Entity, &UiEffect, &mut UiEffectPlayer, NodeBox, Companions)>,
    pool: ResMut<UiEffectPool>,
    models: Query<(&ModelState, NodeBox)>,
    boxes: EffectBoxes,
    tree: Res<Tree>,
) {
    let UiEffectPool(pool) = pool.into_inner();
    let find_target = |key: NodeKey| {
        let target = boxes.nodes.get(entity_of(key)).ok()?;
        Some(TargetPlace { center: target.center(), is_hidden: !tree.node(target.stack_index.0).displayed })
    };
    pool.begin_view();
    for (entity, component, mut player, node, (line, child_of)) in &mut effects {
        let Some(effect) = player.effect() else { continue };
        let in_tree = tree.node(node.stack_index.0);
        let player = player.bypass_change_detection();
        let shape = boxes.of(entity, &node);
        let is_visible = |reach: emberlay::Rect| reach.transform(node.target_from_node()).overlaps(in_tree.clip);
        pool.set_hidden(effect, !in_tree.displayed);
        if pool.parked_reach(effect, shape).is_some_and(|reach| !(in_tree.shown && is_visible(reach))) {
            player.in_view = false;
            continue;
        }

        let of_parent = || models.get(child_of.filter(|_| component.bone.is_some())?.parent()).ok();
        if let Some((ModelState { instance: Some(model), .. }, model_box)) = models.get(entity).ok().or_else(of_parent)
        {
            pool.set_model(effect, model, model_box.rect().size());
        }
        let world = component.world.or(in_tree.scroller);
        let world = world.and_then(|world| Some(boxes.nodes.get(world).ok()?.as_world(world)));
        let placement = Placement::new(shape)
            .with_transform(node.ui_from_node())
            .in_world(world.unwrap_or_default())
            .with_screen(node.screen_size());
        pool.place_with_targets(effect, placement, find_target);
        let line = line.map(|(_, line)| line.get().map_or(LineSource::Unavailable, LineSource::Ready));
        pool.set_line(effect, line.unwrap_or(LineSource::None));
        player.in_view = in_tree.shown && pool.look_for(effect, is_visible);
    }
}

pub(crate) fn update_effects(mut pool: ResMut<UiEffectPool>, clocks: Clocks) {
    let (time, threads) =
        (FrameTime::new(clocks.delta(Clock::Virtual), clocks.delta(Clock::Real)), ComputeTaskPool::get());
    pool.0.update_in_tasks(time, TASKS_PER_THREAD * threads.thread_num(), |tasks| {
        threads.scope(|scope| tasks.for_each(|task| scope.spawn(async move { task.run() })));
    });
}

pub(crate) fn report_events(mut players: Query<&mut UiEffectPlayer>, pool: Res<UiEffectPool>, mut commands: Commands) {
    for mut player in &mut players {
        let player = player.bypass_change_detection();
        player.particle_count = pool.players(player).map(EffectPlayer::particle_count).sum();
        player.is_finished = player.insertion.is_none() && player.effect().is_some_and(|id| pool.0.is_finished(id));
    }
    for event in pool.0.events() {
        let entity = entity_of(event.node);
        match event.kind {
            EffectEventKind::Run { event: Event::Arrived { emitter, .. }, target: Some(target), .. } => {
                commands.trigger(ParticleArrived { entity, target: entity_of(target), emitter });
            }
            EffectEventKind::Finished if players.contains(entity) => {
                commands.trigger(EffectFinished { entity });
                commands.entity(entity).queue_silenced(finish);
            }
            _ => {}
        }
    }
}

fn finish(mut node: EntityWorldMut) {
    // An observer of `EffectFinished` may have inserted the next effect.
    if node.get::<UiEffectPlayer>().is_some_and(|player| player.insertion.is_some()) {
        return;
    }
    match node.get::<UiEffect>().map(|effect| effect.when_finished) {
        None | Some(WhenFinished::Keep) => {}
        Some(WhenFinished::Remove) => {
            node.remove::<(UiEffect, UiEffectPlayer)>();
        }
        Some(WhenFinished::Despawn) => node.despawn(),
    }
}
