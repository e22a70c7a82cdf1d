//! bevy_enoki, which simulates on the CPU.

use bevy::prelude::*;
use bevy_enoki::prelude::*;

use crate::workload::{COLORS, Cameras, LIFETIME, SIZE, SPEED, Studio};

pub fn add(app: &mut App, cameras: Cameras) {
    app.add_plugins(EnokiPlugin).insert_resource(cameras).add_systems(Startup, add_emitters);
}

fn add_emitters(
    mut studio: Studio,
    mut effects: ResMut<Assets<Particle2dEffect>>,
    mut materials: ResMut<Assets<SpriteParticle2dMaterial>>,
) {
    // It spawns at most once a frame.
    let rate = studio.workload.particles() / LIFETIME;
    let spawn_amount = (rate / 60.0).ceil();
    let speed = SPEED.start.midpoint(SPEED.end);
    let colors = MultiCurve::new().with_point(COLORS[0].into(), 0.0, None).with_point(COLORS[1].into(), 1.0, None);
    let effect = effects.add(Particle2dEffect {
        spawn_rate: spawn_amount / rate * 0.999,
        spawn_amount: spawn_amount as u32,
        emission_shape: EmissionShape::Circle(studio.workload.radius()),
        lifetime: Rval(LIFETIME, 0.0),
        linear_speed: Some(Rval(speed, SPEED.end / speed - 1.0)),
        direction: Some(Rval(Vec2::Y, 1.0)),
        scale: Some(Rval(SIZE, 0.0)),
        color_curve: Some(colors),
        ..default()
    });
    let material = materials.add(SpriteParticle2dMaterial::from_texture(studio.dot.0.clone()));
    studio.film(|| (ParticleSpawner(material.clone()), ParticleEffectHandle(effect.clone())));
}
