//! The classic method, our baseline: an array of structs; curve, gradient, sine and cosine for each particle; and four
//! UI vertices of 76 bytes each.

use std::f32::consts::TAU;

use emberlay_particles::{Color, ColorValue, Emitter, Value};
use glam::{Vec2, Vec3};

struct Particle {
    position: Vec3,
    velocity: Vec3,
    age: f32,
    lifetime: f32,
    size: f32,
    rotation: f32,
    spin: f32,
    color: Color,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct UiVertex {
    position: Vec3,
    normal: Vec3,
    tangent: [f32; 4],
    color: [u8; 4],
    uvs: [Vec2; 4],
}

const _: () = assert!(size_of::<UiVertex>() == 76);

/// Plays the modules of workload W.
pub struct Classic {
    emitter: Emitter,
    random: fastrand::Rng,
    owed: f32,
    particles: Vec<Particle>,
    pub vertices: Vec<UiVertex>,
}

impl Classic {
    pub fn new(emitter: &Emitter, seed: u64) -> Self {
        let random = fastrand::Rng::with_seed(seed);
        Self { emitter: emitter.clone(), random, owed: 0.0, particles: Vec::new(), vertices: Vec::new() }
    }

    pub fn particle_count(&self) -> usize {
        self.particles.len()
    }

    pub fn advance(&mut self, seconds: f32) {
        let emitter = &self.emitter;
        let (fall, kept) = (emitter.gravity.at(0.0, 0.0) * seconds, 1.0 - emitter.drag.at(0.0, 0.0) * seconds);
        self.particles.retain_mut(|particle| {
            particle.velocity = (particle.velocity - Vec3::Y * fall) * kept;
            particle.position += particle.velocity * seconds;
            particle.rotation += particle.spin * seconds;
            particle.age += seconds;
            particle.age < particle.lifetime
        });
        self.owed += emitter.rate.at(0.0, 0.0) * seconds;
        let (flare, ahead) = emitter.shape.angle.to_radians().sin_cos();
        while self.owed >= 1.0 {
            self.owed -= 1.0;
            let base = Vec2::from_angle(self.random.f32() * TAU) * self.random.f32().sqrt();
            let mut pick = |value: &Value| value.at(0.0, self.random.f32());
            self.particles.push(Particle {
                position: Vec3::new(base.x, 0.0, base.y) * emitter.shape.radius,
                velocity: Vec3::new(base.x * flare, ahead, base.y * flare).normalize() * pick(&emitter.speed),
                age: 0.0,
                lifetime: pick(&emitter.lifetime),
                size: pick(&emitter.size.values()[0]),
                rotation: pick(&emitter.rotation.0[2]),
                spin: pick(&emitter.spin.0[2]),
                color: emitter.color.at(0.0, 0.0),
            });
        }
    }

    pub fn draw(&mut self) {
        let size_over_life = self.emitter.size_over_life.as_ref().map_or(&Value::ONE, |size| &size.values()[0]);
        let color_over_life = self.emitter.color_over_life.as_ref().unwrap_or(&ColorValue::WHITE);
        self.vertices.clear();
        for particle in &self.particles {
            let life = particle.age / particle.lifetime;
            let color = (particle.color * color_over_life.at(life, 0.0)).to_rgba8();
            let turn = Vec2::from_angle(-particle.rotation.to_radians()) * particle.size * size_over_life.at(life, 0.0);
            for uv in [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y] {
                self.vertices.push(UiVertex {
                    position: particle.position + turn.rotate(uv - 0.5).extend(0.0),
                    normal: Vec3::NEG_Z,
                    tangent: [1.0, 0.0, 0.0, -1.0],
                    color,
                    uvs: [uv, Vec2::ZERO, Vec2::ZERO, Vec2::ZERO],
                });
            }
        }
    }
}
