//! What a particle is drawn as, and which way it faces.

use std::{f32::consts::FRAC_1_SQRT_2, sync::Arc};

use glam::{Mat3A, Vec3, Vec3A};

use super::{
    Look, Request, Scratch, Stage,
    look::{Custom, Frames},
    meshes::Stamper,
    sprites,
};
use crate::{
    Alignment, Axis, Draw, DrawMode, Emitter, Geometry, Inputs, InvalidValue, SortMode, Sprite, Triangles,
    compile::{
        Plan, Rows,
        spaces::{Eye, Spaces},
    },
    lanes::{Axes, Bits, F, Simd, V3},
    random::Purpose,
    simulate::System,
};

/// A compiled [`Draw`].
#[derive(Clone, Debug)]
pub struct Body {
    pub desc: Draw,
    pub meshes: Vec<Arc<Triangles>>,
    pub frames: Option<Frames>,
    pub custom: Option<Custom>,
    facing: Facing,
    /// Whether any particle is ever turned about z.
    pub rolls: bool,
    pub needs_speed: bool,
    /// Whether these are square billboards that face the screen, with nothing else to work out.
    pub plain: bool,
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

/// What is the same for all of an emitter's particles in one frame.
pub struct Setting {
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

impl Body {
    pub fn new(
        emitter: &Emitter,
        spaces: &Spaces,
        rows: &Rows,
        look: &Look,
        inputs: &Inputs,
    ) -> Result<Option<Self>, InvalidValue> {
        let (draw, shape) = (&emitter.draw, &emitter.shape);
        if draw.mode == DrawMode::Hidden {
            return Ok(None);
        }
        let (view, scale) = (spaces.eye.node_from_effect, Mat3A::from_diagonal(spaces.size_scale.into()));
        let local = if spaces.is_world() { Facing::WithNode } else { Facing::Fixed }(spaces.node_from_emitter.matrix3);
        let level = |x: Vec3A, y: Vec3A| Facing::Fixed(Mat3A::from_cols(x, y, x.cross(y)) * scale * FRAC_1_SQRT_2);
        let facing = match (draw.mode, draw.alignment) {
            (DrawMode::Horizontal, _) => level(view.x_axis, view.z_axis),
            (DrawMode::Vertical, _) => level(Vec3A::X, view.y_axis),
            (_, Alignment::Local) => local,
            (_, Alignment::View) if shape.align_to_direction && shape.axis == Axis::Z => local,
            (_, Alignment::World) => Facing::Fixed(view * scale),
            (_, Alignment::Facing) if spaces.eye.distance.is_some() => Facing::Eye,
            (_, Alignment::View | Alignment::Facing) => Facing::Fixed(scale),
            (_, Alignment::Velocity) => Facing::Velocity,
            (_, Alignment::Heading) => Facing::Heading,
        };
        let named = draw.meshes.iter().enumerate().filter(|_| draw.mode == DrawMode::Mesh);
        let meshes =
            named.map(|(index, path)| inputs.mesh(path).cloned().map_err(|it| it.within(index).within("meshes")));
        let frames = emitter.sheet.as_ref().map(Frames::new);
        let needs_speed = look.needs_speed() || frames.as_ref().is_some_and(Frames::needs_speed);
        let spins =
            [&emitter.rotation, &emitter.spin].into_iter().chain(emitter.spin_by_speed.iter().map(|by| &by.spin));
        Ok(Some(Self {
            desc: draw.clone(),
            meshes: meshes.collect::<Result<_, _>>()?,
            frames,
            custom: emitter.custom_data.as_ref().map(Custom::new),
            facing,
            rolls: spins.into_iter().any(|angles| !angles.0[2].is_zero())
                || emitter.noise.as_ref().is_some_and(|noise| !noise.rotation.is_zero())
                || shape.align_to_direction
                || rows.legacy.or(rows.scale).is_some(),
            needs_speed,
            plain: !matches!(draw.mode, DrawMode::Stretched | DrawMode::Mesh)
                && facing == Facing::Fixed(scale)
                && (draw.pivot, draw.flip) == (Vec3::ZERO, Vec3::ZERO)
                && [rows.size, rows.tumble, rows.growth].iter().all(Option::is_none)
                && look.size.as_ref().is_none_or(|size| size.is_uniform() && size.x.short_curve().is_some())
                && look.color.as_ref().is_none_or(|color| color.tame_ramp().is_some())
                && emitter.sheet.is_none()
                && !(needs_speed || emitter.custom_data.is_some() || spaces.eye.distance.is_some()),
            upright: spaces.drawn_from_simulated().matrix3 == Mat3A::IDENTITY,
        }))
    }

    /// Overwrites the geometry, and says whether every particle is in it.
    pub(super) fn draw(
        &self,
        plan: &Plan,
        system: &System,
        stage: &Stage,
        request: Request,
        geometry: &mut Geometry,
    ) -> bool {
        let (Draw { min_size, max_size, sort, .. }, spaces) = (&self.desc, &plan.spaces);
        let width = stage.viewport_width * if spaces.is_world() { stage.pose.scale.z } else { 1.0 };
        let limited = width > 0.0 && (*min_size > 0.0 || max_size.is_some()) && self.meshes.is_empty();
        let setting = Setting {
            axes: match self.facing {
                Facing::Fixed(axes) => axes,
                Facing::WithNode(axes) => stage.pose.unmirrored_turn() * axes,
                _ => Mat3A::IDENTITY,
            },
            eye: spaces.eye.position(spaces.space, stage.pose),
            limits: limited.then(|| (min_size * width, max_size.map_or(f32::MAX, |most| most * width))),
        };
        if !self.meshes.is_empty() {
            return Scratch::with(|Scratch { meshes, sorter, feather, .. }| {
                meshes.list(plan, self, system, &setting, sorter);
                let stamper = Stamper::new(geometry, feather, setting.eye, self.desc.cull);
                meshes.stamp(self, stage, request, stamper)
            });
        }
        geometry.bounds =
            sprites::write(plan, self, system, &setting, &mut geometry.sprites, &mut geometry.sprite_data);
        if *sort != SortMode::YoungestInFront {
            let position = |sprite: &Sprite| {
                let Some(eye) = setting.eye else { return sprite.center.extend(sprite.depth()).into() };
                let unzoomed = eye.truncate() + (sprite.center - eye.truncate()) * (1.0 - sprite.depth() / eye.z);
                unzoomed.extend(sprite.depth()).into()
            };
            let Geometry { sprites, sprite_data, .. } = geometry;
            Scratch::with(|scratch| scratch.sorter.sort(*sort, setting.eye, sprites, sprite_data, position));
        }
        true
    }

    /// The middle of each particle's drawing, and its axes, each as long as the drawing is along it.
    #[inline(always)]
    pub fn shape<S: Simd>(&self, plan: &Plan, setting: &Setting, mut placed: Placed<S>) -> (V3<S>, Axes<S>) {
        let (simd, draw) = (placed.center.x.simd(), &self.desc);
        let is_stretched = draw.mode == DrawMode::Stretched;
        if let Some(limits) = setting.limits {
            let Placed { size, center, scale, .. } = placed;
            let mut width = if is_stretched { size.x.abs() } else { size.x.abs().max(size.y.abs()) };
            width = width * scale.z * plan.spaces.width_scale();
            if let Some(eye) = setting.eye {
                width = width * Eye::zoom_lanes(eye, center.z);
            }
            let factor = limiting(width, limits);
            placed.size = if is_stretched { V3 { x: size.x * factor, ..size } } else { size.times(factor) };
        }
        let (mut center, mut axes) = match is_stretched {
            true => self.stretched(plan, setting, &placed),
            false => (placed.center, self.turned(plan, setting, &placed)),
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
    fn turned<S: Simd>(&self, plan: &Plan, setting: &Setting, placed: &Placed<S>) -> Axes<S> {
        let (simd, Placed { center, velocity, rotation, scale, .. }) = (placed.center.x.simd(), *placed);
        let mut size = placed.size * V3::splat(simd, plan.spaces.size_scale);
        let mut axes = Axes::splat(simd, &setting.axes);
        match (self.facing, setting.eye) {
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
        if plan.rows.tumble.is_some() {
            axes = axes.tumbled(rotation.x, rotation.y);
        }
        if self.rolls {
            axes = axes.rolled(rotation.z * -plan.start.clockwise);
        }
        Axes { x: axes.x.times(size.x), y: axes.y.times(size.y), z: axes.z.times(size.z) }.stretched(scale)
    }

    /// x runs from the head to the tail.
    #[inline(always)]
    fn stretched<S: Simd>(&self, plan: &Plan, setting: &Setting, placed: &Placed<S>) -> (V3<S>, Axes<S>) {
        let (draw, Placed { center, velocity, scale, .. }) = (&self.desc, *placed);
        let (size, ahead) = (placed.size.times(plan.spaces.width_scale()), velocity.normalized());
        let mut seen = ahead;
        if let Some(eye) = setting.eye {
            let sight = (center - V3::splat(size.x.simd(), eye)) * scale.signs();
            seen = ahead - sight.times(ahead.z / sight.z.max(1e-6));
        }
        let side = V3::new(seen.y, -seen.x, seen.z).flat().normalized().times(size.x);
        let length = ahead.times(size.y * draw.length_scale) + velocity.times(draw.speed_scale);
        let shift = side.times(draw.pivot.x) + ahead.times(size.y * draw.pivot.y) - length.times(0.5);
        (center + shift * scale, Axes { x: length.times(-1.0), y: side, z: side }.stretched(scale))
    }
}

/// The factor that brings a width within its limits.
#[inline(always)]
pub fn limiting<S: Simd>(width: F<S>, (least, most): (f32, f32)) -> F<S> {
    let width = width.max(1e-12);
    width.clamp(least, most) / width
}
