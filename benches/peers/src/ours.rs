//! Emberlay: an effect on every item, in view or not.

use bevy::prelude::*;
use bevy_emberlay::{
    emberlay::{
        self, MaterialDesc,
        particles::{Emitter, Gradient, Shape},
    },
    prelude::*,
};

use crate::workload::{COLORS, Card, LIFETIME, SIZE, SPEED, Slot, SoftDot, View, Workload};

pub fn add(app: &mut App) {
    app.add_plugins(EmberlayPlugin).add_systems(Startup, add_effects);
}

/// With the rounded clips and soft edges that the peers cannot have.
pub fn add_with_masks(app: &mut App) {
    add(app);
    app.add_systems(Startup, add_masks);
}

fn add_effects(
    mut commands: Commands,
    workload: Res<Workload>,
    dot: Res<SoftDot>,
    slots: Query<Entity, With<Slot>>,
    mut effects: ResMut<Assets<UiEffectAsset>>,
) {
    let [first, last] = COLORS.map(|color| emberlay::Color::new(color.red, color.green, color.blue, color.alpha));
    let emitter = Emitter::new()
        .rate(workload.particles() / LIFETIME)
        .max_particles(2 * workload.particles() as u32)
        .lifetime(LIFETIME)
        .shape(Shape::circle(workload.radius()))
        .speed(SPEED)
        .size(SIZE)
        .color_over_life(Gradient::new([(0.0, first), (1.0, last)]))
        .material(MaterialDesc::new().texture("dot"));
    let resources = UiResources::default().with_image("dot", dot.0.clone());
    let effect = effects.add(UiEffectAsset::with_resources(emitter, resources));
    for slot in &slots {
        commands.entity(slot).insert(UiEffect::new(effect.clone()));
    }
}

fn add_masks(mut commands: Commands, views: Query<Entity, With<View>>, cards: Query<Entity, With<Card>>) {
    for view in &views {
        commands.entity(view).insert(UiMask::soft(vec2(0.0, 24.0)));
    }
    for card in &cards {
        commands.entity(card).insert(UiMask::rounded());
    }
}
