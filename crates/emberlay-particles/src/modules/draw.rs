//! What a particle is drawn as, and which way it faces. The pass that writes the geometry is in `draw/sprites.rs`.

use std::{f32::consts::FRAC_1_SQRT_2, sync::Arc};

use emberlay_base::{
    AssetPath,
    describe::{Describe, InvalidValue},
};
use glam::{Mat3A, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::{Purpose, emitter::Emitter, interface::Compiler, quad::QuadMesh, reach::HALF_SQUARE_DIAGONAL, shape::Axis};
use crate::{
    copies::{MeshSet, MeshSides},
    inputs::{Inputs, Triangles},
    lanes::{Axes, Bits, F, Simd, V3},
    space::{CompiledView, Pose, Spaces},
};

/// What a particle is drawn as.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_meshes)]
#[non_exhaustive]
pub struct Draw {
    /// The kind of thing.
    pub mode: DrawMode,
    /// What a billboard or mesh faces before its own rotation.
    pub alignment: Alignment,
    /// Moves the drawing off the point that it turns about, in particle sizes.
    pub pivot: Vec3,
    /// The share of particles that are mirrored along each axis.
    #[describe(range = 0..=1)]
    pub flip: Vec3,
    /// A billboard is at least this share of the viewport's width.
    #[describe(range = 0..)]
    pub min_size: f32,
    /// A billboard is at most this share of the viewport's width.
    #[describe(range = 0..)]
    pub max_size: Option<f32>,
    /// Which particles are in front.
    pub sort: SortMode,
    /// A stretched particle's length, in its heights. A negative length points ahead.
    #[describe(default = 2.0, used_if = Self::is_stretched)]
    pub length_scale: f32,
    /// Adds the distance that a stretched particle goes in this many seconds to its length.
    #[describe(unit = Seconds, used_if = Self::is_stretched)]
    pub speed_scale: f32,
    /// What [`DrawMode::Mesh`] draws. Each particle picks one.
    #[describe(asset = Mesh, used_if = Self::draws_meshes)]
    pub meshes: Vec<AssetPath>,
    /// The faces of those meshes that are left out.
    #[describe(used_if = Self::draws_meshes)]
    pub cull: Cull,
}

impl Draw {
    /// Streaks that are `length_scale` heights long, plus the distance gone in `speed_scale` seconds.
    pub fn stretched(length_scale: f32, speed_scale: f32) -> Self {
        Self::from(DrawMode::Stretched).length_scale(length_scale).speed_scale(speed_scale)
    }

    /// A mesh, such as `"builtin:cube"`.
    pub fn mesh(mesh: impl Into<AssetPath>) -> Self {
        Self::from(DrawMode::Mesh).meshes([mesh])
    }

    /// 1 if a positive roll is clockwise, as a billboard's is, and otherwise -1.
    #[inline]
    pub(crate) fn clockwise(&self) -> f32 {
        if self.mode == DrawMode::Mesh { -1.0 } else { 1.0 }
    }

    /// How far from its centre a particle of this size and speed can be drawn, by an emitter of this scale.
    pub(crate) fn reach(&self, meshes: &[Arc<Triangles>], size: f32, speed: f32, scale: f32) -> f32 {
        /// √2, rounded up: a stretched particle's pivot moves it along two axes, which may look parallel.
        const PIVOT_REACH: f32 = 1.42;
        let in_sizes = match self.mode {
            DrawMode::Hidden => 0.0,
            DrawMode::Stretched => 0.5 + self.length_scale.abs(),
            DrawMode::Mesh => meshes.iter().map(|mesh| mesh.radius()).fold(0.0, f32::max),
            DrawMode::Billboard | DrawMode::Horizontal | DrawMode::Vertical => HALF_SQUARE_DIAGONAL,
        };
        let by_speed = if self.mode == DrawMode::Stretched { speed * self.speed_scale.abs() } else { 0.0 };
        (in_sizes + PIVOT_REACH * self.pivot.length()) * size * scale + by_speed
    }

    fn is_stretched(&self) -> bool {
        self.mode == DrawMode::Stretched
    }

    fn draws_meshes(&self) -> bool {
        self.mode == DrawMode::Mesh
    }

    fn check_meshes(&self) -> Result<(), InvalidValue> {
        if self.mode == DrawMode::Mesh && self.meshes.is_empty() {
            return Err(InvalidValue::new("left out", "a list of meshes when the mode is Mesh").within("meshes"));
        }
        Ok(())
    }
}

impl From<DrawMode> for Draw {
    fn from(mode: DrawMode) -> Self {
        Self::new().mode(mode)
    }
}

/// The kinds of thing that a particle can be drawn as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum DrawMode {
    /// A flat square.
    #[default]
    Billboard,
    /// A streak that starts at the particle and trails behind it. The texture's left edge leads.
    Stretched,
    /// A square that lies flat on the ground, at 0.707 of the size as in Unity.
    Horizontal,
    /// A square that stands upright, at 0.707 of the size as in Unity.
    Vertical,
    /// A mesh.
    Mesh,
    /// Nothing. Trails are still drawn.
    Hidden,
}

/// What a billboard or mesh faces before its own rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Alignment {
    /// The screen.
    #[default]
    View,
    /// Along the effect's axes.
    World,
    /// Along the emitter's axes.
    Local,
    /// The eye, which differs from `View` only in perspective.
    Facing,
    /// The particle's z axis points along its velocity.
    Velocity,
    /// The screen, with the particle's top pointing along its velocity.
    Heading,
}

/// Which of an emitter's particles are drawn in front.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum SortMode {
    /// The order of birth, which costs nothing.
    #[default]
    YoungestInFront,
    /// The reverse.
    OldestInFront,
    /// The nearest to the eye.
    Distance,
    /// The nearest to the screen.
    Depth,
    /// The farthest from the eye.
    DistanceReverse,
    /// The farthest from the screen.
    DepthReverse,
}

/// Which faces of a mesh are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Cull {
    /// Both sides are drawn.
    #[default]
    Nothing,
    /// Those that face away.
    Back,
    /// Those that face the eye, so that the inside shows.
    Front,
}

impl Cull {
    /// What is left to draw.
    pub(crate) fn sides(self) -> MeshSides {
        match self {
            Self::Nothing => MeshSides::BackThenFront,
            Self::Back => MeshSides::Front,
            Self::Front => MeshSides::Back,
        }
    }
}

/// The compiled form of [`Draw`].
#[derive(Clone, Debug)]
pub struct CompiledDraw {
    pub desc: Draw,
    pub meshes: Vec<Arc<Triangles>>,
    /// The one mesh, if sprites stand in for it.
    pub quad: Option<QuadMesh>,
    /// The meshes, if particles are copies of them.
    pub instanced: Option<Arc<MeshSet>>,
    facing: Facing,
    /// Whether any particle is ever turned about z.
    pub rolls: bool,
    /// The same about x or y.
    tumbles: bool,
    /// Whether these are square billboards or quads that face the screen, with nothing else to work out.
    pub fits_fast_draw: bool,
    /// Whether drawing a position only moves it.
    pub upright: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Facing {
    /// These axes, with the emitter's scale.
    Fixed(Mat3A),
    /// The same, turning with the node.
    WithNode(Mat3A),
    Eye,
    Velocity,
    Heading,
}

impl Facing {
    fn is_parallel_to_screen(self) -> bool {
        /// A quarter turn leaves about this share of an axis where it was.
        const ROUNDING: f32 = 1e-6;
        match self {
            Self::Fixed(axes) | Self::WithNode(axes) => {
                [axes.x_axis, axes.y_axis].iter().all(|axis| axis.z.abs() <= ROUNDING * axis.length())
            }
            Self::Heading => true,
            Self::Eye | Self::Velocity => false,
        }
    }
}

/// What is the same for all of an emitter's particles in one frame.
pub struct DrawUniforms {
    axes: Mat3A,
    pub eye: Option<Vec3A>,
    /// The least and the greatest width on screen.
    pub limits: Option<(f32, f32)>,
}

/// Particles where they are drawn, before perspective.
#[derive(Clone, Copy)]
pub struct Placed<S: Simd> {
    pub center: V3<S>,
    pub velocity: V3<S>,
    pub rotation: V3<S>,
    pub size: V3<S>,
    /// The node's scale at their birth. It mirrors what is drawn, so `velocity` is without that.
    pub scale: V3<S>,
    pub id: Bits<S>,
}

impl CompiledDraw {
    /// `None` for particles that are hidden. `compiler` must have all the emitter's modules and rows.
    pub fn new(emitter: &Emitter, compiler: &Compiler, inputs: &Inputs) -> Result<Option<Self>, InvalidValue> {
        let Emitter { draw, shape, .. } = emitter;
        let Compiler { spaces, rows, needs, .. } = compiler;
        if draw.mode == DrawMode::Hidden {
            return Ok(None);
        }
        let view = spaces.view.node_from_effect;
        let scale = Mat3A::from_diagonal(spaces.size_scale.into());
        let local = if spaces.is_world() { Facing::WithNode } else { Facing::Fixed }(spaces.node_from_emitter.matrix3);
        let level = |x: Vec3A, y: Vec3A| Facing::Fixed(Mat3A::from_cols(x, y, x.cross(y)) * scale * FRAC_1_SQRT_2);
        let facing = match (draw.mode, draw.alignment) {
            (DrawMode::Horizontal, _) => level(view.x_axis, view.z_axis),
            (DrawMode::Vertical, _) => level(Vec3A::X, view.y_axis),
            (_, Alignment::Local) => local,
            (_, Alignment::View) if shape.align_to_direction && shape.axis == Axis::Z => local,
            (_, Alignment::World) => Facing::Fixed(view * scale),
            (_, Alignment::Facing) if spaces.view.distance.is_some() => Facing::Eye,
            (_, Alignment::View | Alignment::Facing) => Facing::Fixed(scale),
            (_, Alignment::Velocity) => Facing::Velocity,
            (_, Alignment::Heading) => Facing::Heading,
        };
        let named = draw.meshes.iter().enumerate().filter(|_| draw.mode == DrawMode::Mesh);
        let meshes =
            named.map(|(index, path)| inputs.mesh(path).cloned().map_err(|it| it.within(index).within("meshes")));
        let meshes: Vec<_> = meshes.collect::<Result<_, _>>()?;
        // A sprite has one depth, so a quad that leans would not meet a model where it should.
        let is_level = facing.is_parallel_to_screen() && rows.tumble.is_none() && spaces.view.distance.is_none();
        let quad = match &meshes[..] {
            [mesh] if is_level => QuadMesh::new(mesh, emitter),
            _ => None,
        };
        let instanced = (quad.is_none() && !meshes.is_empty()).then(|| {
            // A frame has a number for each step of its blend.
            let regions = emitter.sheet.iter().flat_map(|sheet| {
                (0..sheet.frame_blend().map_or(1, |blend| blend.steps())).flat_map(|_| &sheet.sprites)
            });
            let regions = regions.map(|region| region.within_cell());
            MeshSet::new(&meshes, draw.cull.sides(), regions.collect()).into()
        });
        Ok(Some(Self {
            desc: draw.clone(),
            meshes,
            quad,
            instanced,
            facing,
            rolls: needs.rolls || rows.inherited.or(rows.scale).is_some(),
            tumbles: rows.tumble.is_some(),
            fits_fast_draw: quad.map_or(!matches!(draw.mode, DrawMode::Stretched | DrawMode::Mesh), |it| it.is_plain())
                && facing == Facing::Fixed(scale)
                && (draw.pivot, draw.flip) == (Vec3::ZERO, Vec3::ZERO)
                && [rows.size, rows.tumble, rows.size_factor].iter().all(Option::is_none)
                && !needs.full_draw
                && spaces.view.distance.is_none(),
            upright: spaces.drawn_from_simulated().matrix3 == Mat3A::IDENTITY,
        }))
    }

    /// `viewport_width` is in the node's units, and 0 if it is not known.
    #[inline]
    pub fn uniforms(&self, spaces: &Spaces, pose: &Pose, viewport_width: f32) -> DrawUniforms {
        let Draw { min_size, max_size, .. } = self.desc;
        let width = viewport_width * if spaces.is_world() { pose.scale.z } else { 1.0 };
        let limited = width > 0.0 && (min_size > 0.0 || max_size.is_some()) && self.meshes.is_empty();
        DrawUniforms {
            axes: match self.facing {
                Facing::Fixed(axes) => axes,
                Facing::WithNode(axes) => pose.unmirrored_rotation() * axes,
                _ => Mat3A::IDENTITY,
            },
            eye: spaces.eye_position(spaces.space, pose),
            limits: limited.then(|| (min_size * width, max_size.map_or(f32::MAX, |max| max * width))),
        }
    }

    /// The middle of each particle's drawing, and its axes, each as long as the drawing is along it.
    #[inline(always)]
    pub fn place<S: Simd>(&self, spaces: &Spaces, uniforms: &DrawUniforms, mut placed: Placed<S>) -> (V3<S>, Axes<S>) {
        let simd = placed.center.x.simd();
        let draw = &self.desc;
        let is_stretched = draw.mode == DrawMode::Stretched;
        if let Some(limits) = uniforms.limits {
            let Placed { size, center, scale, .. } = placed;
            let mut width = if is_stretched { size.x.abs() } else { size.x.abs().max(size.y.abs()) };
            width = width * scale.z * spaces.width_scale();
            if let Some(eye) = uniforms.eye {
                width = width * CompiledView::zoom_lanes(eye, center.z);
            }
            let factor = size_limit_factor(width, limits);
            placed.size = if is_stretched { V3 { x: size.x * factor, ..size } } else { size.times(factor) };
        }
        let (mut center, mut axes) = match is_stretched {
            true => self.stretched(spaces, uniforms, &placed),
            false => (placed.center, self.oriented(spaces, uniforms, &placed)),
        };
        if draw.pivot != Vec3::ZERO && !is_stretched {
            center = center + axes.apply(V3::splat(simd, draw.pivot.into()));
        }
        if draw.flip != Vec3::ZERO {
            axes.x = axes.x.times(const { Purpose::Flip.axis(0) }.lanes(placed.id).lt(draw.flip.x).select(-1.0, 1.0));
            axes.y = axes.y.times(const { Purpose::Flip.axis(1) }.lanes(placed.id).lt(draw.flip.y).select(-1.0, 1.0));
            axes.z = axes.z.times(const { Purpose::Flip.axis(2) }.lanes(placed.id).lt(draw.flip.z).select(-1.0, 1.0));
        }
        (center, axes)
    }

    #[inline(always)]
    fn oriented<S: Simd>(&self, spaces: &Spaces, uniforms: &DrawUniforms, placed: &Placed<S>) -> Axes<S> {
        let simd = placed.center.x.simd();
        let Placed { center, velocity, rotation, scale, .. } = *placed;
        let mut size = placed.size * V3::splat(simd, spaces.size_scale);
        let mut axes = Axes::splat(simd, &uniforms.axes);
        match (self.facing, uniforms.eye) {
            (Facing::Eye, Some(eye)) => {
                axes = Axes::looking(((center - V3::splat(simd, eye)) * scale.signs()).normalized_or(Vec3A::Z))
            }
            (Facing::Velocity, _) => axes = Axes::looking(velocity.normalized_or(Vec3A::Z)),
            (Facing::Heading, _) => {
                axes.y = velocity.flat().normalized_or(Vec3A::Y);
                axes.x = V3::new(axes.y.y, -axes.y.x, axes.y.z);
            }
            _ => size = placed.size,
        }
        if self.tumbles {
            axes = axes.tumbled(rotation.x, rotation.y);
        }
        if self.rolls {
            axes = axes.rolled(rotation.z * -self.desc.clockwise());
        }
        Axes { x: axes.x.times(size.x), y: axes.y.times(size.y), z: axes.z.times(size.z) }.stretched(scale)
    }

    /// x runs from the head to the tail.
    #[inline(always)]
    fn stretched<S: Simd>(&self, spaces: &Spaces, uniforms: &DrawUniforms, placed: &Placed<S>) -> (V3<S>, Axes<S>) {
        let draw = &self.desc;
        let Placed { center, velocity, scale, .. } = *placed;
        let size = placed.size.times(spaces.width_scale());
        let ahead = velocity.normalized();
        /// Keeps a particle that is level with the eye from dividing by zero.
        const MIN_SIGHT_DEPTH: f32 = 1e-6;
        let mut seen = ahead;
        if let Some(eye) = uniforms.eye {
            let sight = (center - V3::splat(size.x.simd(), eye)) * scale.signs();
            seen = ahead - sight.times(ahead.z / sight.z.max(MIN_SIGHT_DEPTH));
        }
        let side = V3::new(seen.y, -seen.x, seen.z).flat().normalized().times(size.x);
        let length = ahead.times(size.y * draw.length_scale) + velocity.times(draw.speed_scale);
        let shift = side.times(draw.pivot.x) + ahead.times(size.y * draw.pivot.y) - length.times(0.5);
        (center + shift * scale, Axes { x: length.times(-1.0), y: side, z: side }.stretched(scale))
    }
}

/// The factor that brings a width within its limits.
#[inline(always)]
pub fn size_limit_factor<S: Simd>(width: F<S>, (min, max): (f32, f32)) -> F<S> {
    /// Keeps the factor finite for a particle with no width.
    const MIN_WIDTH: f32 = 1e-12;
    let width = width.max(MIN_WIDTH);
    width.clamp(min, max) / width
}
