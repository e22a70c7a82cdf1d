//! Opens a pack of cards. All that moves is in `assets/card_pack/pack.scene.ron`, which reloads when it is saved.

mod common;

use bevy::prelude::*;
use bevy_emberlay::{emberlay::effect::Event, prelude::*};

/// What each of the scene's cards may turn out to be: a title and an image.
const LOOT: [(&str, [(&str, &str); 2]); 5] = [
    ("card 1", [("Moss Tonic", "potion-green"), ("Cellar Key", "key")]),
    ("card 2", [("Dawnguard", "shield"), ("Raider's Helm", "helmet")]),
    ("card 3", [("Emberfang", "sword"), ("Frostspire", "staff")]),
    ("card 4", [("Seer's Tome", "book"), ("Void Signet", "ring")]),
    ("spare", [("Moss Tonic", "potion-green"), ("Cellar Key", "key")]),
];
const REFUND: u32 = 120;
/// The ready effect `coins` has twelve.
const GOLD_PER_COIN: u32 = REFUND / 12;

#[derive(Resource)]
struct Gold {
    balance: u32,
    /// Follows the balance as coins land.
    shown: u32,
}

fn main() -> AppExit {
    App::new()
        .add_plugins((common::default_plugins(), EmberlayPlugin))
        .insert_resource(Gold { balance: 2480, shown: 2480 })
        .add_systems(Startup, setup)
        .run()
}

fn setup(mut commands: Commands, server: Res<AssetServer>, gold: Res<Gold>) {
    commands.spawn(Camera2d);
    let scene = UiScene::new(server.load("card_pack/pack.scene.ron")).with_number("gold", gold.shown);
    commands
        .spawn((Node { width: percent(100), height: percent(100), ..default() }, scene))
        .observe(deal)
        .observe(refund)
        .observe(count_coin)
        .observe(|hover: On<SceneHovered>, mut scene: Single<&mut UiScenePlayer>| {
            scene.set_flag("hover", hover.is_in("pack") || hover.is_in("next"));
        })
        .observe(|click: On<SceneClicked>, mut scene: Single<&mut UiScenePlayer>| {
            scene.trigger(if click.is_in("next") { "next" } else { "open" });
        });
}

fn deal(
    marker: On<MarkerReached>,
    mut scene: Single<&mut UiScenePlayer>,
    server: Res<AssetServer>,
    mut packs: Local<usize>,
) {
    if marker.name == "new pack" {
        for (card, choices) in LOOT {
            let (title, image) = choices[*packs % choices.len()];
            scene.set_text(&format!("{card}/title"), title);
            scene.set_image(&format!("{card}/art"), server.load(format!("card_pack/{image}.png")));
        }
        *packs += 1;
    }
}

fn refund(marker: On<MarkerReached>, mut gold: ResMut<Gold>) {
    if marker.name == "refund" {
        gold.balance += REFUND;
    }
}

fn count_coin(event: On<SceneEffectEvent>, mut scene: Single<&mut UiScenePlayer>, mut gold: ResMut<Gold>) {
    if let Event::Arrived { .. } = event.kind {
        gold.shown = gold.balance.min(gold.shown + GOLD_PER_COIN);
        scene.set_number("gold", gold.shown);
        scene.play("bump");
    }
}
