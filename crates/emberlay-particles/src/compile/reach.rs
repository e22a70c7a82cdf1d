//! How far an effect can go, bounded from its description alone.

use emberlay_base::Rect;
use glam::{Mat2, Vec2, Vec3A};

use super::{emitter::CompiledEmitter, inheritance::with_inherited};
use crate::{
    describe::Effect,
    modules::{Emitter, EmitterReach},
    numeric::MIN_DIVISOR,
    space::{CompiledView, Outline, Pose, Spaces, max_scale_of},
    step::MAX_STEP,
};

/// A bound on a set of points in the node's space.
#[derive(Clone, Copy, Debug)]
struct PointBounds {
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

impl PointBounds {
    const NOTHING: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY, ..Self::at(Vec3A::ZERO) };

    const fn at(point: Vec3A) -> Self {
        Self { min: point, max: point, rise_and_fall: Vec2::ZERO, outline: Mat2::ZERO, speed: 0.0 }
    }

    fn expand(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin, ..self }
    }

    fn union(self, other: Self) -> Self {
        let ours = self.outline;
        let theirs = other.outline;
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
    particles: PointBounds,
    props: Rect,
    view: CompiledView,
    /// The greatest of the least sizes, as a share of the viewport's width.
    min_size: f32,
}

/// Working memory for [`Reach::new`], with an entry for each emitter.
#[derive(Debug, Default)]
pub struct ReachScratch {
    sizes: Vec<f32>,
    parents: Vec<PointBounds>,
}

impl Reach {
    /// `None` if something stays behind in the world, or can be thrown any distance. `order` lists parents first.
    pub fn new(
        effect: &Effect,
        emitters: &[CompiledEmitter],
        order: &[usize],
        props: Rect,
        lifetimes: &[f32],
        ReachScratch { sizes, parents }: &mut ReachScratch,
    ) -> Option<Self> {
        with_inherited(emitters, order, |inherit| inherit.size, EmitterReach::size, sizes);
        parents.clear();
        parents.resize(emitters.len(), PointBounds::NOTHING);
        let mut particles = PointBounds::NOTHING;
        for &index in order {
            let description = &effect.emitters[index];
            let emitter = &emitters[index];
            if emitter.spaces.is_world() || emitter.reach.unbounded {
                return None;
            }
            let centers = centers(emitter, parents[index], lifetimes[index])?;
            emitter.sub_emitters().iter().for_each(|sub| parents[sub.child] = parents[sub.child].union(centers));
            let scale = max_scale_of(emitter.spaces.node_from_emitter.matrix3);
            let drawn = description.draw.reach(emitter.meshes(), sizes[index], centers.speed, scale);
            let trail = emitter.reach.trail_width.max(emitter.reach.trail_width_per_size * sizes[index]);
            particles = particles.union(centers.expand(drawn.max(trail * scale)));
        }
        let min_size = |Emitter { draw, .. }: &Emitter| draw.min_size * (1.0 + draw.pivot.length());
        let min_size = effect.emitters.iter().map(min_size).fold(0.0, f32::max);
        Some(Self { particles, props, view: CompiledView::new(&effect.view), min_size })
    }

    /// Also holds the particles that an earlier form of the effect has left.
    pub fn union(self, earlier: &Self) -> Self {
        Self { particles: self.particles.union(earlier.particles), ..self }
    }

    pub fn rect(&self, pose: &Pose, outline: &Outline, viewport_width: f32) -> Rect {
        let PointBounds { min, max, rise_and_fall, outline: by_outline, .. } = self.particles;
        if min.x > max.x {
            return self.props;
        }
        let down = Spaces::down_in_node(&self.view, pose);
        let risen = down * -rise_and_fall.x;
        let fallen = down * rise_and_fall.y;
        let margin = by_outline * outline.extent();
        let margin = Vec3A::from(margin.extend(margin.max_element()));
        let min = min + risen.min(fallen) - margin;
        let max = max + risen.max(fallen) + margin;
        let at = |depth| Rect::new(min.truncate() * self.view.zoom(depth), max.truncate() * self.view.zoom(depth));
        at(min.z).union(at(max.z)).expand(Vec2::splat(self.min_size * viewport_width)).union(self.props)
    }
}

/// Where the centres of an emitter's particles can be, if they live this long.
fn centers(emitter: &CompiledEmitter, parents: PointBounds, life: f32) -> Option<PointBounds> {
    /// A replay's steps grow with the lifetime that it covers, and are shorter than this part of it.
    const MIN_STEPS_IN_A_LIFE: f32 = 1000.0;
    let CompiledEmitter { spaces, shape, reach, .. } = emitter;
    let node_scale = max_scale_of(spaces.node_from_emitter.matrix3);
    let emitter_scale = max_scale_of(spaces.emitter_from_node.matrix3);
    let mut spread = parents.union(PointBounds::at(spaces.node_from_emitter.translation));
    if shape.is_on_node() {
        spread.outline += Mat2::from_mat3a(spaces.node_from_emitter.matrix3 * shape.transform.matrix3).abs();
    }

    // How far a speed of 1 takes a particle, and how far an acceleration of 1 does, with a step to spare.
    let per_speed = reach.min_drag.map_or(life, |drag| life.min(1.0 / drag.max(MIN_DIVISOR)));
    let per_acceleration =
        life * per_speed.min((life + MAX_STEP * emitter.simulation_speed + life / MIN_STEPS_IN_A_LIFE) / 2.0);
    let inherited = reach.inherited_share * parents.speed * emitter_scale;
    // Slowing down stores the opposite of an added velocity, which may then turn about.
    let added = (reach.added_speed + inherited) * if reach.slows { 2.0 } else { 1.0 };
    let with_gravity = reach.acceleration + reach.gravity.max_element() * emitter_scale;
    let acceleration = if reach.deflects_gravity { with_gravity } else { reach.acceleration };
    if !reach.deflects_gravity {
        spread.rise_and_fall += reach.gravity.max(Vec2::ZERO) * per_acceleration * reach.multiplier;
    }
    let distance = (reach.start_speed * per_speed + added * life + acceleration * per_acceleration) * reach.multiplier;
    let mut radius = reach.start_distance + distance;
    spread.speed = (reach.start_speed + added + with_gravity * life) * node_scale;
    if let Some(orbit) = reach.orbit {
        if shape.is_on_node() || emitter.is_sub || reach.slows || orbit.center_moves {
            return None;
        }
        radius += 2.0 * orbit.center_distance;
        spread.speed += (radius + orbit.center_distance) * orbit.degrees_per_second.to_radians() * node_scale;
    }
    (radius + spread.speed + spread.rise_and_fall.element_sum()).is_finite().then(|| spread.expand(radius * node_scale))
}
