//! bevy_hanabi, which simulates on the GPU.

use bevy::prelude::*;
use bevy_hanabi::{Gradient, prelude::*};

use crate::workload::{COLORS, Cameras, LIFETIME, SIZE, SPEED, Studio};

pub fn add(app: &mut App, cameras: Cameras) {
    app.add_plugins(HanabiPlugin).insert_resource(cameras).add_systems(Startup, add_emitters);
}

fn add_emitters(mut studio: Studio, mut effects: ResMut<Assets<EffectAsset>>) {
    let writer = ExprWriter::new();
    let (center, axis) = (writer.lit(Vec3::ZERO).expr(), writer.lit(Vec3::Z).expr());
    let radius = writer.lit(studio.workload.radius()).expr();
    let speed = writer.lit(SPEED.start).uniform(writer.lit(SPEED.end)).expr();
    let (age, lifetime) = (writer.lit(0.0).expr(), writer.lit(LIFETIME).expr());
    let texture = ParticleTextureModifier::new(writer.lit(0_u32).expr());
    let mut module = writer.finish();
    module.add_texture_slot("dot");

    let [first, last] = COLORS.map(|color| LinearRgba::from(color).to_vec4());
    let particles = studio.workload.particles();
    let effect =
        EffectAsset::new((1.1 * particles) as u32, SpawnerSettings::rate((particles / LIFETIME).into()), module)
            .init(SetPositionCircleModifier { center, axis, radius, dimension: ShapeDimension::Volume })
            .init(SetVelocityCircleModifier { center, axis, speed })
            .init(SetAttributeModifier::new(Attribute::AGE, age))
            .init(SetAttributeModifier::new(Attribute::LIFETIME, lifetime))
            .render(SetSizeModifier { size: Vec3::splat(SIZE).into() })
            .render(ColorOverLifetimeModifier::new(Gradient::linear(first, last)))
            .render(texture);
    let (effect, dot) = (effects.add(effect), studio.dot.0.clone());
    studio.film(|| (ParticleEffect::new(effect.clone()), EffectMaterial { images: vec![dot.clone()] }));
}
