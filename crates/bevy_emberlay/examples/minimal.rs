//! One plugin, and one component on a node.

mod common;

use bevy::prelude::*;
use bevy_emberlay::prelude::*;

fn main() -> AppExit {
    // In your own game, the first of these is `DefaultPlugins`.
    App::new().add_plugins((common::default_plugins(), EmberlayPlugin)).add_systems(Startup, setup).run()
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((
        Node { margin: auto().all(), padding: px(32).all(), border_radius: BorderRadius::all(px(20)), ..default() },
        BackgroundColor(Color::srgb(0.25, 0.2, 0.5)),
        UiEffect::preset(Preset::BorderGlow),
        children![Text::new("Claim your reward")],
    ));
}
