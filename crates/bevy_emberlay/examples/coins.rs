//! Coins fly from a button to a counter, which counts each arrival. Click the button for more.

mod common;

use bevy::prelude::*;
use bevy_emberlay::prelude::*;
use common::{GOLD, PANEL, icon, label, placed};

/// The icon that coins fly to.
#[derive(Component)]
struct Purse;

#[derive(Component, Default)]
struct Counter(u32);

#[derive(EntityEvent)]
struct Collect(Entity);

fn main() -> AppExit {
    App::new()
        .add_plugins((common::default_plugins(), EmberlayPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, settle)
        .run()
}

fn setup(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    commands.spawn(Camera2d);
    let coin = (Node { width: px(40), height: px(40), ..default() }, ImageNode::new(images.add(icon("coin"))));
    commands.spawn((
        Node { flex_direction: FlexDirection::Row, column_gap: px(14), ..placed(820, 70, 180, 64, 32) },
        BackgroundColor(PANEL),
        children![
            (Purse, coin, UiEffect::preset(Preset::Tap).with_tint(GOLD).stopped()),
            (Counter::default(), label("0", 28.0)),
        ],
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

fn collect(button: On<Collect>, purse: Single<Entity, With<Purse>>, mut commands: Commands) {
    let coins = UiEffect::preset(Preset::Coins).flying_to(*purse).despawn_when_finished();
    commands.spawn((ChildOf(button.0), placed(110, 36, 0, 0, 0), GlobalZIndex(1), coins)).observe(count);
}

fn count(
    _: On<ParticleArrived>,
    mut counter: Single<(&mut Counter, &mut Text)>,
    mut purse: Single<(&mut UiEffectPlayer, &mut UiTransform), With<Purse>>,
) {
    counter.0.0 += 1;
    counter.1.0 = counter.0.0.to_string();
    purse.0.restart();
    purse.1.scale = Vec2::splat(1.3);
}

fn settle(mut purse: Single<&mut UiTransform, With<Purse>>, time: Res<Time>) {
    purse.scale.smooth_nudge(&Vec2::ONE, 12.0, time.delta_secs());
}
