//! Bouncing off planes.

use glam::{Affine3A, Vec3, Vec3A};

use super::{Pose, motion::Moving};
use crate::{
    Collision, Effect,
    compile::{
        Plan,
        spaces::{Eye, Spaces, affine, invert, scaling},
        values::Number,
    },
    lanes::{F, Mask, Simd, V3},
    random::Purpose,
};

/// The points whose distance along `normal` is `offset`.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    normal: Vec3A,
    pub offset: f32,
}

impl Wall {
    fn placed(self, transform: Affine3A) -> Self {
        let normal = (invert(transform).matrix3.transpose() * self.normal).normalize_or_zero();
        Self { normal, offset: normal.dot(transform.transform_point3a(self.normal * self.offset)) }
    }
}

/// A [`Collision`].
#[derive(Clone, Debug)]
pub struct Bounce {
    /// In the node's space.
    walls: Vec<Wall>,
    bounce: Number,
    dampen: Number,
    lifetime_loss: Number,
    /// The speeds that a particle survives.
    safe: (f32, f32),
    radius_scale: f32,
}

impl Bounce {
    pub fn new(effect: &Effect, collision: &Collision) -> Self {
        let node_from_effect = affine(Eye::new(&effect.view).node_from_effect * scaling(effect.scale), Vec3::ZERO);
        let walls = collision.planes.iter().map(|plane| {
            let normal = plane.normal.normalize_or_zero();
            Wall { normal: normal.into(), offset: normal.dot(plane.position) }.placed(node_from_effect)
        });
        Self {
            walls: walls.collect(),
            bounce: Number::new(&collision.bounce, Purpose::Bounce.axis(0)),
            dampen: Number::new(&collision.dampen, Purpose::Bounce.axis(1)),
            lifetime_loss: Number::new(&collision.lifetime_loss, Purpose::Bounce.axis(2)),
            safe: (collision.min_kill_speed, collision.max_kill_speed.unwrap_or(f32::INFINITY)),
            radius_scale: collision.radius_scale,
        }
    }

    /// The planes, where the particles are simulated.
    pub fn walls(&self, spaces: &Spaces, pose: &Pose) -> impl Iterator<Item = Wall> {
        let simulated_from_node = spaces.simulated_from_node(pose);
        self.walls.iter().map(move |wall| wall.placed(simulated_from_node))
    }

    /// Takes particles that have moved through a wall back to the moment of contact, and on from there.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        moving: &mut Moving<S>,
        plan: &Plan,
        walls: &[Wall],
        size: F<S>,
        lethal: bool,
    ) -> Mask<S> {
        let Moving { life, id, scale, multiplier, .. } = *moving;
        let size_scale = if plan.spaces.is_world() { plan.spaces.width_scale() } else { 1.0 };
        let radius = size * scale.z * (0.5 * self.radius_scale * size_scale);
        let mut bounced = life.lt(0.0);
        for wall in walls {
            let (normal, before) = (V3::splat(life.simd(), wall.normal), moving.total());
            let (velocity, depth) = (before * scale, radius + wall.offset - moving.position.dot(normal));
            let closing = -velocity.dot(normal);
            let hit = depth.gt(0.0) & (closing * multiplier).gt(0.0);
            if !hit.any() {
                continue;
            }
            let reflected = velocity + normal.times(closing * (1.0 + self.bounce.at(life, id).max(0.0)));
            let after = reflected.times(1.0 - self.dampen.at(life, id).share());
            let since = (depth / (closing * multiplier)).min(moving.seconds) * multiplier;
            let contact = moving.position - velocity.times(since) + normal.times(depth - closing * since);
            moving.position = (contact + after.times(since)).or(hit, moving.position);
            moving.velocity = (after / scale - moving.added).or(hit, moving.velocity);
            moving.age = hit.select(moving.age + self.lifetime_loss.at(life, id).share() / moving.pace, moving.age);
            if lethal {
                moving.kill(hit & (before.length().lt(self.safe.0) | before.length().gt(self.safe.1)));
            }
            bounced = bounced | hit;
        }
        bounced
    }
}
