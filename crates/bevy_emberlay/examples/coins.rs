//! A reward is credited at once, and coins carry the shown number from a button to a purse. Click the button for more.

mod common;

use bevy::prelude::*;
use bevy_emberlay::prelude::*;
use common::{GOLD, PANEL, icon, label, placed};

const REWARD: u64 = 120;

/// The icon that coins fly to.
#[derive(Component)]
struct Purse;

#[derive(Component)]
struct Counter;

#[derive(Resource, Default)]
struct Gold {
    balance: u64,
    /// The part of the balance that coins are still carrying.
    tally: Tally,
}

#[derive(EntityEvent)]
struct Collect(Entity);

fn main() -> AppExit {
    App::new()
        .add_plugins((common::default_plugins(), EmberlayPlugin))
        .init_resource::<Gold>()
        .add_systems(Startup, setup)
        .add_systems(Update, (show_gold, settle))
        .run()
}

fn setup(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    commands.spawn(Camera2d);
    let coin = (Node { width: px(40), height: px(40), ..default() }, ImageNode::new(images.add(icon("coin"))));
    commands.spawn((
        Node { flex_direction: FlexDirection::Row, column_gap: px(14), ..placed(820, 70, 180, 64, 32) },
        BackgroundColor(PANEL),
        children![(Purse, coin, UiEffect::preset(Preset::Tap).with_color(GOLD).stopped()), (Counter, label("0", 28.0)),],
    ));
    commands
        .spawn((
            placed(380, 420, 220, 72, 20),
            BackgroundColor(Color::srgb(0.2, 0.5, 0.3)),
            children![label("Collect", 26.0)],
        ))
        .observe(|click: On<Pointer<Click>>, mut commands: Commands| commands.trigger(Collect(click.entity)))
        .observe(collect)
        .trigger(Collect);
}

fn collect(button: On<Collect>, purse: Single<Entity, With<Purse>>, mut gold: ResMut<Gold>, mut commands: Commands) {
    gold.balance += REWARD;
    let coins = UiEffect::preset(Preset::Coins).flying_to(*purse).carrying(gold.tally.send(REWARD));
    commands.spawn((ChildOf(button.0), GlobalZIndex(1), coins.despawn_when_finished())).observe(bounce);
}

fn show_gold(gold: Res<Gold>, mut counter: Single<&mut Text, With<Counter>>) {
    counter.set_if_neq(Text((gold.balance - gold.tally.in_flight()).to_string()));
}

fn bounce(_: On<ParticleArrived>, mut purse: Single<(&mut UiEffectPlayer, &mut UiTransform), With<Purse>>) {
    purse.0.restart();
    purse.1.scale = Vec2::splat(1.3);
}

fn settle(mut purse: Single<&mut UiTransform, With<Purse>>, time: Res<Time>) {
    purse.scale.smooth_nudge(&Vec2::ONE, 12.0, time.delta_secs());
}
