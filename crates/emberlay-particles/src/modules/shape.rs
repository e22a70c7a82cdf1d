//! Where particles are born, and which way they start.

use std::ops::Range;

use emberlay_base::{
    AssetPath,
    describe::{
        Describe, InvalidValue,
        forms::{Factors, Position},
    },
};
use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::{Purpose, interface::Compiler, reach::HALF_SQUARE_DIAGONAL, surface::Surface};
use crate::{
    inputs::Inputs,
    lanes::{Bits, F, Simd, V3, WIDEST},
    numeric::floor,
    space::{MIN_SCALE, Outline, Spaces, affine, max_scale_of, rotation, scaling},
    step::AttributeKind,
    values::Value,
};

/// A sweep's share that stands for anywhere.
const ANYWHERE: f32 = -1.0;
/// Keeps the speed of a sweep finite on a shape with no length.
const MIN_SWEEP_LENGTH: f32 = 1e-6;
/// A birth this share of a `sweep_step` short of a multiple was meant to be on it.
const STEP_ROUNDING: f32 = 1e-3;

/// Where particles are born, and which way they start. A field that the kind has no use for is ignored.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_source)]
#[non_exhaustive]
pub struct Shape {
    /// The kind of shape.
    pub kind: ShapeKind,
    /// Which way a point, cone, hemisphere, box, rectangle, image or node's box fires.
    pub axis: Axis,
    /// Of a sphere, circle, donut or cone's base; half the length of an edge.
    #[describe(default = 10.0, range = 0.., unit = Units, used_if = Self::has_radius)]
    pub radius: f32,
    /// The share of the radius, from the outside in, where particles are born: 0 is the rim and 1 is all of it.
    #[describe(default = 1.0, range = 0..=1, used_if = Self::is_round)]
    pub thickness: f32,
    /// Degrees between a cone's axis and its side.
    #[describe(default = 25.0, range = 0..=180, unit = Degrees, used_if = Self::is_cone)]
    pub angle: f32,
    /// Of a cone's volume.
    #[describe(default = 50.0, range = 0.., unit = Units, used_if = Self::is_cone_volume)]
    pub length: f32,
    /// Of a donut's tube.
    #[describe(default = 2.0, range = 0.., unit = Units, used_if = Self::is_donut)]
    pub tube_radius: f32,
    /// Degrees of a round shape that are used, from +x toward +y.
    #[describe(default = 360.0, range = 0..=360, unit = Degrees, used_if = Self::is_round)]
    pub arc: f32,
    /// How births move along an arc, an edge, or the node's border or line.
    #[describe(used_if = Self::can_sweep)]
    pub sweep: Sweep,
    /// How fast they move: full turns a second on an arc, laps of the node, or twice this in units on an edge.
    #[describe(default = Value::ONE, used_if = Self::sweeps)]
    pub sweep_speed: Value,
    /// Births keep to whole multiples of this share of the way. 0 allows any place.
    #[describe(range = 0..=1, used_if = Self::can_sweep)]
    pub sweep_step: f32,
    /// The mesh of [`ShapeKind::Mesh`].
    #[describe(asset = Mesh, used_if = Self::is_mesh)]
    pub mesh: Option<AssetPath>,
    /// Where on the mesh.
    #[describe(used_if = Self::is_mesh)]
    pub mesh_part: MeshPart,
    /// The image of [`ShapeKind::Image`].
    #[describe(asset = ShapeImage, used_if = Self::is_image)]
    pub image: Option<AssetPath>,
    /// No particle is born where the image's alpha is below this.
    #[describe(range = 0..=1, used_if = Self::is_image)]
    pub alpha_cutoff: f32,
    /// Whether particles take on the colour of the image or mesh where they are born.
    #[describe(used_if = Self::has_colors)]
    pub take_color: bool,
    /// Moves births along a mesh's normals, or outward from the node's box, border or line.
    #[describe(unit = Units, used_if = Self::has_outside)]
    pub offset: f32,
    /// Moves the shape, after scaling and turning it.
    #[describe(unit = Units, read_as = Position)]
    pub position: Vec3,
    /// Turns the shape: degrees about z, then x, then y.
    #[describe(unit = Degrees)]
    pub rotation: Vec3,
    /// Stretches the shape. It is the size of a box, rectangle or image.
    #[describe(default = Vec3::ONE, read_as = Factors)]
    pub scale: Vec3,
    /// Mixes the direction toward a random one, from 0 to 1.
    #[describe(range = 0..=1)]
    pub random_direction: f32,
    /// Mixes the direction toward straight out from the shape's centre, from 0 to 1.
    #[describe(range = 0..=1)]
    pub radial_direction: f32,
    /// Moves each birth by up to this distance in a random direction.
    #[describe(range = 0.., unit = Units)]
    pub random_position: f32,
    /// Turns each particle to its direction: with `axis: Y` its top leads, and with `axis: Z` its face does.
    pub align_to_direction: bool,
}

impl Shape {
    /// A cone whose side is `angle` degrees from its axis.
    pub fn cone(angle: f32, radius: f32) -> Self {
        Self::from(ShapeKind::Cone).angle(angle).radius(radius)
    }

    /// A disc that fires outward.
    pub fn circle(radius: f32) -> Self {
        Self::from(ShapeKind::Circle).radius(radius)
    }

    /// A ball that fires outward.
    pub fn sphere(radius: f32) -> Self {
        Self::from(ShapeKind::Sphere).radius(radius)
    }

    /// A level line of this length that fires up.
    pub fn edge(length: f32) -> Self {
        Self::from(ShapeKind::Edge).radius(length / 2.0)
    }

    /// A rectangle that fires up.
    pub fn rectangle(size: impl Into<Vec2>) -> Self {
        Self::from(ShapeKind::Rectangle).scale(size.into().extend(1.0))
    }

    /// From the shape's own axes to the emitter's.
    pub(crate) fn transform(&self) -> Affine3A {
        affine(rotation(self.rotation) * scaling(self.scale), self.position)
    }

    fn is_cone(&self) -> bool {
        matches!(self.kind, ShapeKind::Cone | ShapeKind::ConeVolume)
    }

    fn is_cone_volume(&self) -> bool {
        self.kind == ShapeKind::ConeVolume
    }

    fn is_donut(&self) -> bool {
        self.kind == ShapeKind::Donut
    }

    fn is_mesh(&self) -> bool {
        self.kind == ShapeKind::Mesh
    }

    fn is_image(&self) -> bool {
        self.kind == ShapeKind::Image
    }

    fn is_round(&self) -> bool {
        self.is_cone()
            || matches!(self.kind, ShapeKind::Sphere | ShapeKind::Hemisphere | ShapeKind::Circle | ShapeKind::Donut)
    }

    fn has_radius(&self) -> bool {
        self.is_round() || self.kind == ShapeKind::Edge
    }

    fn can_sweep(&self) -> bool {
        self.has_radius() || matches!(self.kind, ShapeKind::NodeBorder | ShapeKind::NodeLine)
    }

    fn sweeps(&self) -> bool {
        self.can_sweep() && self.sweep != Sweep::Random
    }

    fn has_colors(&self) -> bool {
        self.is_mesh() || self.is_image()
    }

    fn has_outside(&self) -> bool {
        matches!(self.kind, ShapeKind::Mesh | ShapeKind::NodeBox | ShapeKind::NodeBorder | ShapeKind::NodeLine)
    }

    fn check_source(&self) -> Result<(), InvalidValue> {
        let missing = |field, needed| Err(InvalidValue::new("left out", needed).within(field));
        match self.kind {
            ShapeKind::Mesh if self.mesh.is_none() => missing("mesh", "a mesh's path when the kind is Mesh"),
            ShapeKind::Image if self.image.is_none() => missing("image", "an image's path when the kind is Image"),
            _ => Ok(()),
        }
    }
}

impl From<ShapeKind> for Shape {
    fn from(kind: ShapeKind) -> Self {
        Self::new().kind(kind)
    }
}

/// The shapes that particles can be born in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum ShapeKind {
    /// The origin, firing along the axis.
    #[default]
    Point,
    /// A ball, firing outward.
    Sphere,
    /// The half of a ball that the axis points to.
    Hemisphere,
    /// A cone's base. Its centre fires along the axis, and its rim at `angle` to it.
    Cone,
    /// Anywhere in a cone, up to its `length`.
    ConeVolume,
    /// Anywhere in a cube of side 1, firing along the axis.
    Box,
    /// The cube's faces.
    BoxShell,
    /// The cube's edges.
    BoxEdge,
    /// A disc in x and y, firing outward.
    Circle,
    /// A ring in x and y with a round tube, firing out of the tube.
    Donut,
    /// A line along x, firing along y.
    Edge,
    /// A square of side 1 in x and y, firing along the axis.
    Rectangle,
    /// A mesh, firing along its normals.
    Mesh,
    /// That square, filled with an image. The more opaque a place, the more births it has.
    Image,
    /// Anywhere in the box of the node that plays the effect, within its rounded corners.
    NodeBox,
    /// The node's rounded border, firing outward. A sweep runs clockwise from the top left.
    NodeBorder,
    /// The line that the node draws, firing to either side.
    NodeLine,
}

/// Which way a shape fires.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Axis {
    /// Up the screen.
    #[default]
    Y,
    /// Into the screen, as in Unity.
    Z,
}

/// How births move along a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Sweep {
    /// Each is anywhere.
    #[default]
    Random,
    /// From the start to the end, again and again.
    Loop,
    /// To the end and back.
    PingPong,
    /// The particles of a burst are spaced evenly.
    Even,
}

/// Where on a mesh particles are born.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum MeshPart {
    /// Evenly over its triangles.
    #[default]
    Surface,
    /// Evenly along their edges.
    Edges,
    /// At their corners.
    Vertices,
}

/// The compiled form of [`Shape`].
#[derive(Clone, Debug)]
pub struct CompiledShape {
    pub desc: Shape,
    pub surface: Option<Surface>,
    axis: Vec3A,
    /// The sine and cosine of a cone's angle.
    cone_sin_cos: (f32, f32),
    /// Leads to the emitter's space.
    pub transform: Affine3A,
    /// The same for directions.
    direction_transform: Mat3A,
    /// Whether both of those change nothing.
    is_identity: bool,
}

/// Births in the emitter's space.
pub struct ShapeSamples<S: Simd> {
    pub position: V3<S>,
    pub direction: V3<S>,
    pub color: Option<Bits<S>>,
    /// The share of the way along the shape.
    pub along: F<S>,
}

impl CompiledShape {
    pub fn new(shape: &Shape, spaces: &Spaces, inputs: &Inputs) -> Result<Self, InvalidValue> {
        Ok(Self::with_surface(shape, spaces, Surface::new(shape, inputs)?))
    }

    /// Takes a shape that differs only in numbers which its surface does not depend on.
    pub fn set_numbers(&mut self, shape: &Shape, spaces: &Spaces) {
        *self = Self::with_surface(shape, spaces, self.surface.take());
    }

    fn with_surface(shape: &Shape, spaces: &Spaces, surface: Option<Surface>) -> Self {
        let own = shape.transform();
        let (transform, direction_transform) = match &surface {
            // The node's outline is where it is, wherever the emitter may be.
            Some(Surface::NodeBox) => (spaces.emitter_from_node * own, own.matrix3),
            Some(surface) if surface.is_node() => {
                (spaces.emitter_from_node * own, spaces.emitter_from_node.matrix3 * own.matrix3)
            }
            _ => (affine(spaces.shape_scale, Vec3::ZERO) * own, own.matrix3),
        };
        Self {
            desc: shape.clone(),
            surface,
            axis: if shape.axis == Axis::Y { Vec3A::Y } else { Vec3A::Z },
            cone_sin_cos: shape.angle.to_radians().sin_cos(),
            transform,
            direction_transform,
            is_identity: transform == Affine3A::IDENTITY && direction_transform == Mat3A::IDENTITY,
        }
    }

    /// Whether there is nowhere to be born.
    pub fn is_empty(&self) -> bool {
        self.surface.as_ref().is_some_and(Surface::is_empty)
    }

    /// Whether particles are born on the node's box, border or line.
    pub fn is_on_node(&self) -> bool {
        self.surface.as_ref().is_some_and(Surface::is_node)
    }

    /// Adds what the shape asks of the passes, and the row that lets particles follow the node's outline.
    pub fn prepare(&self, compiler: &mut Compiler) {
        let shape = &self.desc;
        compiler.needs.rolls |= shape.align_to_direction;
        compiler.needs.tumbles |= shape.align_to_direction && shape.axis == Axis::Z;
        // A line's visible range may grow, as a fuse's does, and sparks must not slide along it then.
        let follows_node = match shape.kind {
            ShapeKind::NodeBorder => true,
            ShapeKind::NodeLine => compiler.needs.has_ribbons,
            _ => false,
        };
        let is_anchored = follows_node && !compiler.spaces.is_world();
        compiler.rows.anchor = compiler.rows.add_if(is_anchored, "anchor", 1, AttributeKind::Written);
    }

    /// How far from the emitter a particle can be born, in the emitter's units, apart from the node's outline.
    pub fn reach(&self) -> f32 {
        /// √3 / 2, rounded up so that the bound holds.
        const HALF_CUBE_DIAGONAL: f32 = 0.87;
        let shape = &self.desc;
        let radius = match shape.kind {
            ShapeKind::Point => 0.0,
            ShapeKind::Sphere | ShapeKind::Hemisphere | ShapeKind::Cone | ShapeKind::Circle | ShapeKind::Edge => {
                shape.radius
            }
            ShapeKind::ConeVolume => shape.radius + shape.length,
            ShapeKind::Donut => shape.radius + shape.tube_radius,
            ShapeKind::Box | ShapeKind::BoxShell | ShapeKind::BoxEdge => HALF_CUBE_DIAGONAL,
            ShapeKind::Rectangle | ShapeKind::Image => HALF_SQUARE_DIAGONAL,
            ShapeKind::Mesh | ShapeKind::NodeBox | ShapeKind::NodeBorder | ShapeKind::NodeLine => match &self.surface {
                Some(Surface::Mesh(mesh, ..)) => mesh.radius() + shape.offset.abs(),
                _ => shape.offset.abs(),
            },
        };
        radius * max_scale_of(self.transform.matrix3) + self.transform.translation.length() + shape.random_position
    }

    /// The share of the way along the shape for a birth at `time`, or for number `index` of a burst of `burst`.
    pub fn sweep(&self, time: f64, phase: f32, index: u32, burst: Option<u32>) -> f32 {
        let shape = &self.desc;
        let (length, closed) = match shape.kind {
            ShapeKind::Edge => (shape.radius, false),
            ShapeKind::NodeLine => (1.0, false),
            ShapeKind::NodeBorder => (1.0, true),
            _ => (shape.arc / 360.0, shape.arc >= 360.0),
        };
        let laps = || time * f64::from(shape.sweep_speed.at(phase, 0.5) / length.max(MIN_SWEEP_LENGTH));
        let wrap = |laps: f64| (laps - floor(laps)) as f32;
        match (shape.sweep, burst) {
            (Sweep::Loop, _) => wrap(laps()),
            (Sweep::PingPong, _) => 1.0 - (2.0 * wrap(laps() / 2.0) - 1.0).abs(),
            (Sweep::Even, Some(count)) => index as f32 / (count - u32::from(!closed)).max(1) as f32,
            _ => ANYWHERE,
        }
    }

    /// Births for the `fresh` lanes. `sweep` is read only if the shape has one.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, id: Bits<S>, sweep: F<S>, fresh: Range<usize>, outline: &Outline) -> ShapeSamples<S> {
        let simd = sweep.simd();
        let shape = &self.desc;
        let mut along = const { Purpose::Sweep.channel() }.lanes(id);
        if shape.sweep != Sweep::Random {
            along = sweep.lt(0.0).select(along, sweep);
        }
        if shape.sweep_step > 0.0 {
            along = (along / shape.sweep_step + STEP_ROUNDING).floor() * shape.sweep_step;
        }
        let mut samples = match &self.surface {
            Some(surface) => {
                let rows = self.sample_surface(surface, id.reinterpret().to_array(), along.to_array(), fresh, outline);
                let [x, y, z, across, up, into, color] = &rows;
                ShapeSamples {
                    position: V3::new(F::load(simd, x), F::load(simd, y), F::load(simd, z)),
                    direction: V3::new(F::load(simd, across), F::load(simd, up), F::load(simd, into)),
                    color: if shape.take_color { Some(F::load(simd, color).to_bits()) } else { None },
                    along,
                }
            }
            None => {
                let (position, direction) = self.sample_formula(id, along);
                ShapeSamples { position, direction, color: None, along }
            }
        };
        if shape.radial_direction > 0.0 {
            let outward = samples.position.normalized_or(self.axis);
            samples.direction = samples.direction.lerp(outward, shape.radial_direction).normalized_or(self.axis);
        }
        if !self.is_identity {
            samples.position = samples.position.transform_point(&self.transform);
            samples.direction = samples.direction.transform_vector(&self.direction_transform).normalized();
        }
        if shape.random_direction > 0.0 {
            let random = on_sphere(random_vector(Purpose::Direction, id));
            samples.direction = samples.direction.lerp(random, shape.random_direction).normalized_or(self.axis);
        }
        if shape.random_position > 0.0 {
            let random = random_vector(Purpose::Scatter, id);
            samples.position = samples.position + on_sphere(random).times(random.z.cbrt() * shape.random_position);
        }
        samples
    }

    /// Where this share of the way along the node's border or line is, in the emitter's space, without any scatter.
    pub fn on_outline(&self, id: u32, along: f32, outline: &Outline) -> Vec3A {
        let spot = self.surface.as_ref().map(|surface| surface.spot(id, along, self.axis, self.desc.offset, outline));
        self.transform.transform_point3a(spot.map_or(Vec3A::ZERO, |spot| spot.position))
    }

    /// A row for each coordinate of position and direction, and one of colours.
    #[inline(never)]
    fn sample_surface(
        &self,
        surface: &Surface,
        ids: LaneArray,
        along: LaneArray,
        fresh: Range<usize>,
        outline: &Outline,
    ) -> [LaneArray; 7] {
        let mut rows = [[0.0; WIDEST]; 7];
        for lane in fresh {
            let spot = surface.spot(ids[lane].to_bits(), along[lane], self.axis, self.desc.offset, outline);
            for axis in 0..3 {
                rows[axis][lane] = spot.position[axis];
                rows[3 + axis][lane] = spot.direction[axis];
            }
            rows[6][lane] = f32::from_le_bytes(spot.color);
        }
        rows
    }

    /// Positions and directions on the shapes that are formulas.
    #[inline(always)]
    fn sample_formula<S: Simd>(&self, id: Bits<S>, along: F<S>) -> (V3<S>, V3<S>) {
        let simd = along.simd();
        let shape = &self.desc;
        let zero = F::splat(simd, 0.0);
        let axis = V3::splat(simd, self.axis);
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
        let outward = V3::new(cos, sin, zero);
        let hollow = 1.0 - shape.thickness;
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
                let direction = V3 { z: zero + self.cone_sin_cos.1, ..base.times(self.cone_sin_cos.0) }.normalized();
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
        let size = self.desc.scale.abs().max(Vec3::splat(MIN_SCALE));
        let shell = self.desc.kind == ShapeKind::BoxShell;
        let weights = if shell { size.recip() } else { size };
        let pick = pick * weights.element_sum();
        let x = pick.lt(weights.x);
        let z = pick.ge(weights.x + weights.y);
        let half = F::splat(pick.simd(), 0.5);
        let corner = V3::new(half.with_sign_of(inside.x), half.with_sign_of(inside.y), half.with_sign_of(inside.z));
        let (picked, others) = if shell { (corner, inside) } else { (inside, corner) };
        V3::new(x.select(picked.x, others.x), (x | z).select(others.y, picked.y), z.select(picked.z, others.z))
    }
}

/// A number for each lane.
type LaneArray = [f32; WIDEST];

#[inline(always)]
fn random_vector<S: Simd>(purpose: Purpose, id: Bits<S>) -> V3<S> {
    V3::new(purpose.axis(0).lanes(id), purpose.axis(1).lanes(id), purpose.axis(2).lanes(id))
}

/// Spreads the first two of three random numbers evenly over all directions.
#[inline(always)]
fn on_sphere<S: Simd>(random: V3<S>) -> V3<S> {
    let (sin, cos) = random.x.sin_cos();
    let height = random.y * 2.0 - 1.0;
    let ring = (1.0 - height * height).sqrt();
    V3::new(cos * ring, sin * ring, height)
}
