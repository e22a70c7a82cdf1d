//! How far and how long an effect can go, bounded from its description alone.

use glam::{Mat2, Vec2, Vec3A};

use super::{
    Plan, inherited_factors,
    spaces::{Eye, Spaces, stretch_of},
};
use crate::{
    DragLaw, DrawMode, Effect, Emitter, Rect, ShapeKind, Simulation, Size, Space, TrailMode, Value, Vector,
    simulate::{Outline, Pose, Surface},
};

fn most(value: &Value) -> f32 {
    let (least, most) = value.limits();
    most.max(-least)
}

fn most_size(size: &Size) -> f32 {
    size.values().iter().map(most).fold(0.0, f32::max)
}

fn most_length(vector: &Vector) -> f32 {
    Vec3A::from(vector.0.each_ref().map(most)).length()
}

/// The longest life of each emitter's particles, by its own clock.
fn lifetimes(effect: &Effect, order: &[usize]) -> Vec<f32> {
    let own = |emitter: &Emitter| {
        let flight = emitter.attraction.as_ref().map_or(0.0, |flight| most(&flight.delay) + most(&flight.duration));
        emitter.lifetime.limits().1.max(flight)
    };
    let factors = inherited_factors(effect, order, |inherit| inherit.lifetime, own);
    effect.emitters.iter().zip(factors).map(|(emitter, factor)| own(emitter) * factor).collect()
}

/// For each emitter, the most seconds from a birth until nothing is left of it, its trail or its descendants.
pub fn afterlives(effect: &Effect, plans: &[Plan], order: &[usize]) -> Vec<f32> {
    let mut lasts = lifetimes(effect, order);
    for &index in order.iter().rev() {
        let emitter = &effect.emitters[index];
        let life = if emitter.simulation_speed > 0.0 { lasts[index] / emitter.simulation_speed } else { 0.0 };
        let trail =
            emitter.trail.as_ref().filter(|trail| trail.mode == TrailMode::Particle && !trail.die_with_particle);
        let trail = trail.map_or(0.0, |trail| {
            life * most(&trail.lifetime) * if trail.size_affects_lifetime { most_size(&emitter.size) } else { 1.0 }
        });
        lasts[index] = life + plans[index].links.iter().map(|link| lasts[link.child]).fold(trail, f32::max);
    }
    lasts
}

/// A bound on a set of points in the node's space.
#[derive(Clone, Copy, Debug)]
struct Spread {
    /// A box around them, were there no gravity and the node a point.
    min: Vec3A,
    max: Vec3A,
    /// The most that gravity lifts them, and the most that it lowers them.
    rise_and_fall: Vec2,
    /// Takes the extent of the node's outline to how much farther they may be for it.
    outline: Mat2,
    /// Their greatest speed.
    speed: f32,
}

impl Spread {
    const NOTHING: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY, ..Self::at(Vec3A::ZERO) };

    const fn at(point: Vec3A) -> Self {
        Self { min: point, max: point, rise_and_fall: Vec2::ZERO, outline: Mat2::ZERO, speed: 0.0 }
    }

    fn expand(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin, ..self }
    }

    fn union(self, other: Self) -> Self {
        let (ours, theirs) = (self.outline, other.outline);
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            rise_and_fall: self.rise_and_fall.max(other.rise_and_fall),
            outline: Mat2::from_cols(ours.x_axis.max(theirs.x_axis), ours.y_axis.max(theirs.y_axis)),
            speed: self.speed.max(other.speed),
        }
    }
}

/// A bound on all that an effect draws.
#[derive(Clone, Debug)]
pub struct Reach {
    particles: Spread,
    props: Rect,
    eye: Eye,
    /// The greatest of the least sizes, as a share of the viewport's width.
    least_size: f32,
}

impl Reach {
    /// `None` if something stays behind in the world, or can be thrown any distance.
    pub fn new(effect: &Effect, plans: &[Plan], order: &[usize], props: Rect) -> Option<Self> {
        let lifetimes = lifetimes(effect, order);
        let sizes = inherited_factors(effect, order, |inherit| inherit.size, greatest_size);
        let (mut parents, mut particles) = (vec![Spread::NOTHING; plans.len()], Spread::NOTHING);
        for &index in order {
            let (emitter, plan) = (&effect.emitters[index], &plans[index]);
            let leaves_trails = emitter.trail.as_ref().is_some_and(|trail| trail.space == Space::World);
            if plan.spaces.is_world() || leaves_trails || emitter.collision.is_some() {
                return None;
            }
            let centers = travel(emitter, plan, parents[index], lifetimes[index])?;
            plan.links.iter().for_each(|link| parents[link.child] = parents[link.child].union(centers));
            let size = greatest_size(emitter) * sizes[index];
            particles = particles.union(centers.expand(drawn_radius(emitter, plan, size, centers.speed)));
        }
        let least = |emitter: &Emitter| emitter.draw.min_size * (1.0 + emitter.draw.pivot.length());
        let least_size = effect.emitters.iter().map(least).fold(0.0, f32::max);
        Some(Self { particles, props, eye: Eye::new(&effect.view), least_size })
    }

    pub fn rect(&self, pose: &Pose, outline: &Outline, viewport_width: f32) -> Rect {
        let Spread { min, max, rise_and_fall, outline: by_outline, .. } = self.particles;
        if min.x > max.x {
            return self.props;
        }
        let down = Spaces::down_in_node(&self.eye, pose);
        let (risen, fallen) = (down * -rise_and_fall.x, down * rise_and_fall.y);
        let margin = by_outline * outline.extent();
        let margin = Vec3A::from(margin.extend(margin.max_element()));
        let (min, max) = (min + risen.min(fallen) - margin, max + risen.max(fallen) + margin);
        let at = |depth| Rect::new(min.truncate() * self.eye.zoom(depth), max.truncate() * self.eye.zoom(depth));
        at(min.z).union(at(max.z)).expand(Vec2::splat(self.least_size * viewport_width)).union(self.props)
    }
}

fn noise_peak(emitter: &Emitter, field: f32) -> f32 {
    emitter.noise.as_ref().map_or(0.0, |noise| {
        let gain = if noise.damping { 1.0 } else { noise.frequency };
        noise.remap.as_ref().map_or(field, most_size) * most_size(&noise.strength) * gain
    })
}

fn greatest_size(emitter: &Emitter) -> f32 {
    let growth = emitter
        .noise
        .as_ref()
        .map_or(0.0, |noise| noise_peak(emitter, crate::simulate::Turbulence::new(noise).peak()) * most(&noise.size));
    most_size(&emitter.size)
        * emitter.size_over_life.as_ref().map_or(1.0, most_size)
        * emitter.size_by_speed.as_ref().map_or(1.0, |by| most_size(&by.size))
        * (1.0 + growth)
}

/// How far from the emitter a particle is born, in the emitter's units, apart from the node's outline.
fn shape_radius(emitter: &Emitter, plan: &Plan) -> f32 {
    let (shape, source) = (&emitter.shape, &plan.start.source);
    let radius = match (&source.surface, shape.kind) {
        (Some(Surface::Mesh(mesh, ..)), _) => mesh.radius() + shape.offset.abs(),
        (Some(surface), _) if surface.is_node() => shape.offset.abs(),
        (_, ShapeKind::Point) => 0.0,
        (_, ShapeKind::ConeVolume) => shape.radius + shape.length,
        (_, ShapeKind::Donut) => shape.radius + shape.tube_radius,
        (_, ShapeKind::Box | ShapeKind::BoxShell | ShapeKind::BoxEdge) => 0.87,
        (_, ShapeKind::Rectangle | ShapeKind::Image) => 0.71,
        _ => shape.radius,
    };
    radius * stretch_of(source.place.matrix3) + source.place.translation.length() + shape.random_position
}

/// Where the centres of an emitter's particles can be.
fn travel(emitter: &Emitter, plan: &Plan, parents: Spread, life: f32) -> Option<Spread> {
    let (spaces, source) = (&plan.spaces, &plan.start.source);
    let (stretch, shrink) =
        (stretch_of(spaces.node_from_emitter.matrix3), stretch_of(spaces.emitter_from_node.matrix3));
    let mut spread = parents.union(Spread::at(spaces.node_from_emitter.translation));
    let on_node = source.surface.as_ref().is_some_and(Surface::is_node);
    if on_node {
        spread.outline += Mat2::from_mat3a(spaces.node_from_emitter.matrix3 * source.place.matrix3).abs();
    }

    let velocity = emitter.velocity.clone().unwrap_or_default();
    let slows = emitter.limit.is_some() || !emitter.drag.is_zero();
    let steady_drag = emitter.drag_law == DragLaw::Linear && !emitter.drag_by_size;
    let coast = if steady_drag { life.min(1.0 / emitter.drag.limits().0.max(1e-9)) } else { life };
    // How far an acceleration of 1 takes a particle, with a step to spare.
    let sped = life * coast.min((life + Simulation::MAX_STEP * plan.speed + life / 1000.0) / 2.0);
    let noise = (emitter.noise.as_ref().zip(plan.motion.noise.as_ref()))
        .map_or(0.0, |(noise, field)| 1.74 * noise_peak(emitter, field.peak()) * most(&noise.position));
    let inherited = emitter.inherit_velocity.as_ref().map_or(0.0, |it| most(&it.factor) * parents.speed * shrink);
    // Slowing down stores the opposite of an added velocity, which may then turn about.
    let added =
        (most_length(&velocity.linear) + most(&velocity.radial) + noise + inherited) * if slows { 2.0 } else { 1.0 };
    let mut push = emitter.force.as_ref().map_or(0.0, |force| most_length(&force.linear));

    let orbits = !velocity.orbit.is_zero();
    let gravity = Vec2::from(emitter.gravity.limits()) * Vec2::new(-1.0, 1.0);
    let speed = most(&emitter.speed) + added + (push + gravity.max_element() * shrink) * life;
    if orbits
        || emitter.limit.as_ref().is_some_and(|limit| limit.axes.is_some())
        || velocity.multiplier.limits().0 < 0.0
    {
        push += gravity.max_element() * shrink;
    } else {
        spread.rise_and_fall += gravity.max(Vec2::ZERO) * sped * most(&velocity.multiplier);
    }
    let way = (most(&emitter.speed) * coast + added * life + push * sped) * most(&velocity.multiplier);
    let mut radius = shape_radius(emitter, plan) + way;
    spread.speed = speed * stretch;
    if orbits {
        let moving_center = velocity.center.0.iter().any(|axis| matches!(axis, Value::Curve(_) | Value::Curves(..)));
        if on_node || plan.is_sub || slows || moving_center {
            return None;
        }
        radius += 2.0 * most_length(&velocity.center);
        spread.speed += (radius + most_length(&velocity.center)) * most_length(&velocity.orbit).to_radians() * stretch;
    }
    (radius + spread.speed + spread.rise_and_fall.element_sum()).is_finite().then(|| spread.expand(radius * stretch))
}

/// How far from its centre a particle of this size and speed is drawn.
fn drawn_radius(emitter: &Emitter, plan: &Plan, size: f32, speed: f32) -> f32 {
    let (draw, scale) = (&emitter.draw, stretch_of(plan.spaces.node_from_emitter.matrix3));
    let body = match draw.mode {
        DrawMode::Hidden => 0.0,
        DrawMode::Stretched => 0.5 + draw.length_scale.abs(),
        DrawMode::Mesh => plan.body.iter().flat_map(|body| &body.meshes).map(|mesh| mesh.radius()).fold(0.0, f32::max),
        _ => 0.71,
    };
    let streak = if draw.mode == DrawMode::Stretched { speed * draw.speed_scale.abs() } else { 0.0 };
    let trail =
        emitter.trail.as_ref().map_or(0.0, |it| most(&it.width) * if it.size_affects_width { size } else { 1.0 });
    ((body + 1.42 * draw.pivot.length()) * size * scale + streak).max(trail * scale)
}
