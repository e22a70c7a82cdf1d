//! Effects and models on the cards of a soft-edged list, under a dialog. Scroll it, and click a card.

mod common;

use bevy::prelude::*;
use bevy_emberlay::prelude::*;
use common::{CARD, GOLD, PANEL, Scrolled, centered, icon, label, placed};

fn main() -> AppExit {
    App::new()
        .add_plugins((common::default_plugins(), EmberlayPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, common::scroll)
        .run()
}

fn setup(
    mut commands: Commands,
    server: Res<AssetServer>,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    commands.spawn(Camera2d);
    let [coin, heart, star] = ["coin", "heart", "star"].map(|name| images.add(icon(name)));
    let gem = Sphere::new(1.0).mesh().uv(6, 3).with_duplicated_vertices().with_computed_flat_normals();
    let (gem, ring) = (meshes.add(gem), meshes.add(Torus::new(0.65, 1.0)));
    let kinds = [
        ("Gold", &coin, Color::WHITE, Some(UiEffect::preset(Preset::Sparkle))),
        ("Heart", &heart, Color::srgb(1.0, 0.35, 0.45), None),
        ("Relic", &star, GOLD, Some(UiEffect::preset(Preset::Shine))),
        ("Spirit", &star, Color::srgb(0.5, 0.8, 1.0), Some(UiEffect::new(server.load("wisps.effect.ron")))),
        ("Ember", &heart, Color::srgb(0.35, 0.12, 0.1), Some(UiEffect::preset(Preset::Fire).with_scale(0.7))),
    ];

    let panel = commands.spawn((placed(330, 300, 580, 540, 24), BackgroundColor(PANEL))).id();
    commands.spawn((ChildOf(panel), Node { margin: px(14).vertical(), ..default() }, label("Inventory", 26.0)));
    let list = Node { flex_wrap: FlexWrap::Wrap, overflow: Overflow::scroll_y(), ..default() };
    let list = Node { width: px(544), height: px(460), padding: px(24).vertical(), ..list };
    let list = (list, Scrolled, ScrollPosition(vec2(0.0, 70.0)), UiMask::soft(vec2(0.0, 40.0)));
    let list = commands.spawn((ChildOf(panel), list)).id();

    for index in 0..42 {
        let node = Node { margin: px(6).all(), row_gap: px(6), ..centered(px(124), px(124), 18) };
        let mut card = commands.spawn((ChildOf(list), node, BackgroundColor(CARD), UiMask::rounded()));
        let slot = (Node { width: px(56), height: px(56), ..default() }, Pickable::IGNORE);
        if let Some((name, image, color, effect)) = kinds.get(index % 7) {
            card.insert(children![(slot, ImageNode::new((*image).clone()).with_color(*color)), label(*name, 15.0)]);
            if let Some(effect) = effect {
                card.insert(effect.clone());
            }
        } else {
            let (name, mesh, color) = [("Gem", &gem, Color::srgb(0.4, 1.0, 0.6)), ("Ring", &ring, GOLD)][index % 7 - 5];
            let model = UiModel::mesh(mesh.clone()).with_color(color).with_rotation(Quat::from_rotation_x(0.7));
            card.insert(children![(slot, model.with_spin(Vec3::Y)), label(name, 15.0)]);
        }
        card.observe(|click: On<Pointer<Click>>, mut commands: Commands| {
            // The card would cut this one, as it does the others.
            let burst = UiEffect::preset(Preset::LevelUp).despawn_when_finished();
            commands.spawn((ChildOf(click.entity), burst, OverrideClip, GlobalZIndex(1)));
        });
    }

    let model = UiModel::mesh(gem).with_color(Color::srgb(0.75, 0.5, 1.0)).with_spin(vec3(0.2, 0.8, 0.0));
    commands.spawn((
        Node { row_gap: px(30), ..placed(720, 330, 340, 280, 24) },
        BackgroundColor(Color::srgb_u8(0x34, 0x2a, 0x58)),
        BoxShadow::new(Color::BLACK.with_alpha(0.7), px(0), px(8), px(0), px(18)),
        UiEffect::preset(Preset::BorderGlow),
        GlobalZIndex(2),
        children![
            (Node { width: px(120), height: px(120), ..default() }, model, UiEffect::preset(Preset::Shine)),
            label("You found a void gem", 20.0),
        ],
    ));
}
