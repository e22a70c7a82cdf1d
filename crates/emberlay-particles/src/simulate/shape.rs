//! Where particles are born, and which way they start.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use super::{Outline, schedule::floor, surface::Surface};
use crate::{
    Axis, Inputs, InvalidValue, Shape, ShapeKind, Sweep,
    compile::spaces::{Spaces, affine, rotation, scaling},
    lanes::{Bits, F, Simd, V3, WIDEST},
    random::Purpose,
};

/// A sweep's share that stands for anywhere.
const ANYWHERE: f32 = -1.0;

/// A compiled [`Shape`].
#[derive(Clone, Debug)]
pub struct Source {
    pub shape: Shape,
    pub surface: Option<Surface>,
    axis: Vec3A,
    /// The sine and cosine of a cone's angle.
    flare: (f32, f32),
    /// Leads to the emitter's space.
    pub place: Affine3A,
    aim: Mat3A,
    /// Whether both of those change nothing.
    plain: bool,
}

/// Births in the emitter's space.
pub struct Starts<S: Simd> {
    pub position: V3<S>,
    pub direction: V3<S>,
    pub color: Option<Bits<S>>,
    /// The share of the way along the shape.
    pub along: F<S>,
}

impl Source {
    pub fn new(shape: &Shape, spaces: &Spaces, inputs: &Inputs) -> Result<Self, InvalidValue> {
        let surface = Surface::new(shape, inputs)?;
        let own = affine(rotation(shape.rotation) * scaling(shape.scale), shape.position);
        let (place, aim) = match &surface {
            // The node's outline is where it is, wherever the emitter may be.
            Some(Surface::NodeBox) => (spaces.emitter_from_node * own, own.matrix3),
            Some(surface) if surface.is_node() => {
                (spaces.emitter_from_node * own, spaces.emitter_from_node.matrix3 * own.matrix3)
            }
            _ => (affine(spaces.shape_scale, Vec3::ZERO) * own, own.matrix3),
        };
        Ok(Self {
            shape: shape.clone(),
            surface,
            axis: if shape.axis == Axis::Y { Vec3A::Y } else { Vec3A::Z },
            flare: shape.angle.to_radians().sin_cos(),
            place,
            aim,
            plain: place == Affine3A::IDENTITY && aim == Mat3A::IDENTITY,
        })
    }

    pub fn is_barren(&self) -> bool {
        self.surface.as_ref().is_some_and(Surface::is_empty)
    }

    /// The share of the way along the shape for a birth at `time`, or for number `index` of a burst of `burst`.
    pub fn sweep(&self, time: f64, phase: f32, index: u32, burst: Option<u32>) -> f32 {
        let shape = &self.shape;
        let (length, closed) = match shape.kind {
            ShapeKind::Edge => (shape.radius, false),
            ShapeKind::NodeLine => (1.0, false),
            ShapeKind::NodeBorder => (1.0, true),
            _ => (shape.arc / 360.0, shape.arc >= 360.0),
        };
        let laps = || time * f64::from(shape.sweep_speed.at(phase, 0.5) / length.max(1e-6));
        let wrap = |laps: f64| (laps - floor(laps)) as f32;
        match (shape.sweep, burst) {
            (Sweep::Loop, _) => wrap(laps()),
            (Sweep::PingPong, _) => 1.0 - (2.0 * wrap(laps() / 2.0) - 1.0).abs(),
            (Sweep::Even, Some(count)) => index as f32 / (count - u32::from(!closed)).max(1) as f32,
            _ => ANYWHERE,
        }
    }

    /// `sweep` is read only if the shape has one.
    #[inline(always)]
    pub fn starts<S: Simd>(&self, id: Bits<S>, sweep: F<S>, fresh: Range, outline: &Outline) -> Starts<S> {
        let (simd, shape) = (sweep.simd(), &self.shape);
        let mut along = const { Purpose::Sweep.channel() }.lanes(id);
        if shape.sweep != Sweep::Random {
            along = sweep.lt(0.0).select(along, sweep);
        }
        if shape.sweep_step > 0.0 {
            along = (along / shape.sweep_step + 1e-3).floor() * shape.sweep_step;
        }
        let mut starts = match &self.surface {
            Some(surface) => {
                let rows = self.spots(surface, id.reinterpret().to_array(), along.to_array(), fresh, outline);
                let [x, y, z, across, up, into, color] = &rows;
                Starts {
                    position: V3::new(F::load(simd, x), F::load(simd, y), F::load(simd, z)),
                    direction: V3::new(F::load(simd, across), F::load(simd, up), F::load(simd, into)),
                    color: if shape.take_color { Some(F::load(simd, color).to_bits()) } else { None },
                    along,
                }
            }
            None => {
                let (position, direction) = self.solid(id, along);
                Starts { position, direction, color: None, along }
            }
        };
        if shape.radial_direction > 0.0 {
            let outward = starts.position.normalized_or(self.axis);
            starts.direction = starts.direction.lerp(outward, shape.radial_direction).normalized_or(self.axis);
        }
        if !self.plain {
            starts.position = starts.position.placed(&self.place);
            starts.direction = starts.direction.turned(&self.aim).normalized();
        }
        if shape.random_direction > 0.0 {
            let random = on_sphere(random_vector(Purpose::Direction, id));
            starts.direction = starts.direction.lerp(random, shape.random_direction).normalized_or(self.axis);
        }
        if shape.random_position > 0.0 {
            let random = random_vector(Purpose::Scatter, id);
            starts.position = starts.position + on_sphere(random).times(random.z.cbrt() * shape.random_position);
        }
        starts
    }

    /// Where this share of the way along the node's border or line is, in the emitter's space, without any scatter.
    pub fn on_outline(&self, id: u32, along: f32, outline: &Outline) -> Vec3A {
        let spot = self.surface.as_ref().map(|surface| surface.spot(id, along, self.axis, self.shape.offset, outline));
        self.place.transform_point3a(spot.map_or(Vec3A::ZERO, |spot| spot.position))
    }

    /// A row for each coordinate of position and direction, and one of colours.
    #[inline(never)]
    fn spots(&self, surface: &Surface, ids: Row, along: Row, fresh: Range, outline: &Outline) -> [Row; 7] {
        let mut rows = [[0.0; WIDEST]; 7];
        for lane in fresh {
            let spot = surface.spot(ids[lane].to_bits(), along[lane], self.axis, self.shape.offset, outline);
            for axis in 0..3 {
                (rows[axis][lane], rows[3 + axis][lane]) = (spot.position[axis], spot.direction[axis]);
            }
            rows[6][lane] = f32::from_le_bytes(spot.color);
        }
        rows
    }

    /// Positions and directions on the shapes that are formulas.
    #[inline(always)]
    fn solid<S: Simd>(&self, id: Bits<S>, along: F<S>) -> (V3<S>, V3<S>) {
        let (simd, shape) = (along.simd(), &self.shape);
        let (zero, axis) = (F::splat(simd, 0.0), V3::splat(simd, self.axis));
        let random = random_vector(Purpose::Place, id);
        let in_cube = random - V3::splat(simd, Vec3A::splat(0.5));
        match shape.kind {
            ShapeKind::Point => return (V3::all(zero), axis),
            ShapeKind::Box => return (in_cube, axis),
            ShapeKind::Rectangle => return (in_cube.flat(), axis),
            ShapeKind::BoxShell | ShapeKind::BoxEdge => return (self.on_cube(in_cube, along), axis),
            ShapeKind::Edge => {
                return (V3::new((along * 2.0 - 1.0) * shape.radius, zero, zero), V3::splat(simd, Vec3A::Y));
            }
            _ => {}
        }
        let (sin, cos) = (along * (shape.arc / 360.0)).sin_cos();
        let (outward, hollow) = (V3::new(cos, sin, zero), 1.0 - shape.thickness);
        let in_disc = (random.x * (1.0 - hollow * hollow) + hollow * hollow).sqrt();
        let (position, direction) = match shape.kind {
            ShapeKind::Circle => return (outward.times(in_disc * shape.radius), outward),
            ShapeKind::Donut => {
                let (sin, cos) = random.y.sin_cos();
                let direction = V3 { z: sin, ..outward.times(cos) };
                return (outward.times(shape.radius) + direction.times(in_disc * shape.tube_radius), direction);
            }
            ShapeKind::Sphere | ShapeKind::Hemisphere => {
                let height = if shape.kind == ShapeKind::Sphere { random.y * 2.0 - 1.0 } else { random.y };
                let direction = V3 { z: height, ..outward.times((1.0 - height * height).sqrt()) };
                let in_ball = (random.x * (1.0 - hollow.powi(3)) + hollow.powi(3)).cbrt();
                (direction.times(in_ball * shape.radius), direction)
            }
            _ => {
                let base = outward.times(in_disc);
                let direction = V3 { z: zero + self.flare.1, ..base.times(self.flare.0) }.normalized();
                let length = if shape.kind == ShapeKind::ConeVolume { shape.length } else { 0.0 };
                (base.times(shape.radius) + direction.times(random.y * length), direction)
            }
        };
        if shape.axis == Axis::Z || shape.kind == ShapeKind::Sphere {
            return (position, direction);
        }
        (V3::new(position.x, position.z, position.y), V3::new(direction.x, direction.z, direction.y))
    }

    /// Moves a point to a face or an edge, so that a stretched box is still covered evenly.
    #[inline(always)]
    fn on_cube<S: Simd>(&self, inside: V3<S>, pick: F<S>) -> V3<S> {
        let (size, shell) = (self.shape.scale.abs().max(Vec3::splat(1e-5)), self.shape.kind == ShapeKind::BoxShell);
        let weights = if shell { size.recip() } else { size };
        let pick = pick * weights.element_sum();
        let (x, z) = (pick.lt(weights.x), pick.ge(weights.x + weights.y));
        let half = F::splat(pick.simd(), 0.5);
        let corner = V3::new(half.with_sign_of(inside.x), half.with_sign_of(inside.y), half.with_sign_of(inside.z));
        let (picked, others) = if shell { (corner, inside) } else { (inside, corner) };
        V3::new(x.select(picked.x, others.x), (x | z).select(others.y, picked.y), z.select(picked.z, others.z))
    }
}

type Row = [f32; WIDEST];
type Range = std::ops::Range<usize>;

#[inline(always)]
fn random_vector<S: Simd>(purpose: Purpose, id: Bits<S>) -> V3<S> {
    V3::new(purpose.axis(0).lanes(id), purpose.axis(1).lanes(id), purpose.axis(2).lanes(id))
}

/// Spreads the first two of three random numbers evenly over all directions.
#[inline(always)]
fn on_sphere<S: Simd>(random: V3<S>) -> V3<S> {
    let ((sin, cos), height) = (random.x.sin_cos(), random.y * 2.0 - 1.0);
    let ring = (1.0 - height * height).sqrt();
    V3::new(cos * ring, sin * ring, height)
}
