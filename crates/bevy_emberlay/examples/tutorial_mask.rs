//! A dimmer with a hole that follows a button. Only that button can be clicked, and then the hole moves on.

mod common;

use bevy::prelude::*;
use bevy_emberlay::prelude::*;
use common::{CARD, GOLD, icon, label, placed};

const NAMES: [&str; 4] = ["Quests", "Shop", "Guild", "Battle"];

#[derive(Component)]
struct Dimmer {
    buttons: [Entity; 4],
    step: usize,
}

#[derive(Component)]
struct Hint;

fn main() -> AppExit {
    App::new()
        .add_plugins((common::default_plugins(), EmberlayPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, point_at_button)
        .run()
}

fn setup(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    commands.spawn(Camera2d);
    let screen = Node { width: percent(100), height: percent(100), position_type: PositionType::Absolute, ..default() };
    let sky = LinearGradient::to_bottom(vec![Color::srgb(0.2, 0.35, 0.65).into(), Color::srgb(0.8, 0.5, 0.4).into()]);
    let game = commands.spawn((screen.clone(), BackgroundGradient::from(sky), UiEffect::preset(Preset::Snow))).id();
    let star = ImageNode::new(images.add(icon("star"))).with_color(GOLD);
    let avatar = commands.spawn((ChildOf(game), placed(90, 90, 72, 72, 0), star)).id();
    let buttons = std::array::from_fn(|index| {
        let node = placed(165 + 210 * index as i32, 510, 170, 72, 20);
        let button = (ChildOf(game), node, BackgroundColor(CARD), children![label(NAMES[index], 24.0)]);
        commands.spawn(button).observe(advance).id()
    });

    let hole = UiMaskShape::rounded().of(buttons[0]).with_padding(-10.0);
    let spotlight = UiMaskShape::ellipse(30.0).of(avatar).with_padding(-40.0);
    let mask = UiMask::default().without(hole).without(spotlight);
    commands.spawn((
        screen,
        GlobalZIndex(1),
        BackgroundColor(Color::BLACK.with_alpha(0.85)),
        mask,
        Dimmer { buttons, step: 0 },
    ));
    commands.spawn((placed(480, 300, 600, 40, 0), GlobalZIndex(2), children![(Hint, label("", 30.0))]));
}

fn advance(click: On<Pointer<Click>>, mut dimmer: Single<&mut Dimmer>, mut commands: Commands) {
    dimmer.step = (dimmer.step + 1) % NAMES.len();
    commands.entity(click.entity).insert(UiEffect::preset(Preset::Confetti).remove_when_finished());
}

fn point_at_button(
    dimmer: Single<(&Dimmer, &mut UiMask), Changed<Dimmer>>,
    mut hint: Single<&mut Text, With<Hint>>,
    mut commands: Commands,
) {
    let (&Dimmer { buttons, step }, mut mask) = dimmer.into_inner();
    mask.shapes[0].node = Some(buttons[step]);
    hint.0 = format!("Now click {}", NAMES[step]);
    commands.entity(buttons[step]).insert(UiEffect::preset(Preset::BorderGlow));
}
