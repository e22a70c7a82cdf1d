//! Text, a live effect and the sections of a texture atlas as masks.

mod common;

use bevy::prelude::*;
use bevy_emberlay::{emberlay::builtin, prelude::*};
use common::{CARD, GOLD, icon, label, placed};

/// The built-in sheet of a puff of smoke has this many frames each way.
const PUFF_GRID: u32 = 4;

fn main() -> AppExit {
    App::new().add_plugins((common::default_plugins(), EmberlayPlugin)).add_systems(Startup, setup).run()
}

fn setup(mut commands: Commands, mut images: ResMut<Assets<Image>>, mut layouts: ResMut<Assets<TextureAtlasLayout>>) {
    commands.spawn(Camera2d);
    let sunset =
        || BackgroundGradient::from(LinearGradient::to_bottom(vec![GOLD.into(), Color::srgb(0.9, 0.2, 0.5).into()]));

    // A gradient and glints, which show only within the letters.
    let letters = commands.spawn((placed(300, 200, 520, 220, 0), children![label("WIN", 200.0)])).id();
    let glints = UiEffect::preset(Preset::Sparkle).with_rate(12.0).with_scale(2.0);
    commands.spawn((placed(300, 200, 520, 220, 0), sunset(), glints, UiMask::drawn(letters)));

    // Flames that burn a hole in a card and its text.
    let flames = UiEffect::preset(Preset::Fire).with_scale(2.0);
    let card =
        commands.spawn((placed(740, 200, 260, 280, 20), BackgroundColor(CARD), children![label("BURN", 80.0)])).id();
    let source = commands.spawn((ChildOf(card), placed(130, 220, 260, 440, 0), flames)).id();
    commands.entity(card).insert(UiMask::drawn(source).inverted());

    let sheet = images.add(icon("puff"));
    let frame_size = builtin::image("builtin:puff").expect("a built-in image").size() / PUFF_GRID;
    let layout = layouts.add(TextureAtlasLayout::from_grid(frame_size, PUFF_GRID, PUFF_GRID, None, None));
    for column in 0..5 {
        let section = TextureAtlas { layout: layout.clone(), index: 3 * column as usize };
        let mask = UiMask::new(UiMaskShape::atlas_image(sheet.clone(), section));
        commands.spawn((placed(120 + 180 * column, 470, 170, 170, 0), sunset(), mask));
    }
}
