//! From a host's layout to a simulation's spaces.
//!
//! A host speaks of three spaces in logical pixels with y down: the node's, the world's and the UI's. A simulation has
//! two in effect units with y up: the effect's, around the centre of the node's box, and the world's.
//!
//! The simulation's world counts from a point near the node, since far down a list an `f32` has no digits left for a
//! particle's step.

use emberlay_particles::Simulation;
use glam::{Affine2, DAffine2, DVec2, Vec2};

use crate::{Rect, RoundedRect, model::BonePlace};

/// How many of the world's pixels the node may go from the simulation's origin before the origin follows.
const MAX_ORIGIN_DISTANCE_PX: f64 = 1024.0;
/// Stands for the box of whichever node shows a shared effect.
const SHARED_WORLD: u64 = u64::MAX;

/// Where an effect's node is in this frame. A box converts to a placement, for a node that is not transformed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub(super) shape: RoundedRect,
    ui_from_node: DAffine2,
    world: World,
    pub(super) target: Option<Vec2>,
    pub(super) screen: Option<Vec2>,
}

/// The node that world-space particles stay in: as a rule the nearest scrolled content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct World {
    id: Option<u64>,
    ui_from_world: DAffine2,
}

impl World {
    /// The UI itself.
    pub const ROOT: Self = Self { id: None, ui_from_world: DAffine2::IDENTITY };

    /// A node's coordinates, scrolling included, and any number that tells this node from others.
    ///
    /// While the number stays, particles move with the node. When it changes, they stay where they are on screen.
    pub fn new(id: u64, ui_from_world: Affine2) -> Self {
        Self::precise(id, ui_from_world.as_daffine2())
    }

    /// The same, for content so long that an `f32` would round how far it is scrolled.
    pub fn precise(id: u64, ui_from_world: DAffine2) -> Self {
        Self { id: Some(id), ui_from_world }
    }
}

impl Default for World {
    fn default() -> Self {
        Self::ROOT
    }
}

impl Placement {
    /// The node's box, in the coordinates that the effect is painted in. The box's centre is the origin.
    pub fn new(shape: impl Into<RoundedRect>) -> Self {
        Self { shape: shape.into(), ui_from_node: DAffine2::IDENTITY, world: World::ROOT, target: None, screen: None }
    }

    /// From the node's coordinates to UI space. World-space particles, gravity and targets depend on this.
    pub fn with_transform(self, ui_from_node: Affine2) -> Self {
        self.with_precise_transform(ui_from_node.as_daffine2())
    }

    /// The same, for a node that is scrolled so far out of view that an `f32` would round where it is.
    pub fn with_precise_transform(self, ui_from_node: DAffine2) -> Self {
        Self { ui_from_node, ..self }
    }

    /// What world-space particles stay in. The default is [`World::ROOT`].
    pub fn in_world(self, world: World) -> Self {
        Self { world, ..self }
    }

    /// Where attracted particles fly, in UI space.
    pub fn with_target(self, target: impl Into<Option<Vec2>>) -> Self {
        Self { target: target.into(), ..self }
    }

    /// The logical size of the window. In a frame in which the size changes, the particles left behind move with the node.
    pub fn with_screen(self, size: Vec2) -> Self {
        Self { screen: Some(size), ..self }
    }

    /// The same node, with the effect at a place on its model.
    pub(super) fn on_model(self, place: BonePlace) -> Self {
        Self { shape: RoundedRect { rect: place.center_box(self.shape.rect), ..self.shape }, ..self }
    }

    /// This share of the way to `end`. A change of world or of screen is no movement, and so gives `end`.
    pub(super) fn lerp(self, end: Self, share: f64) -> Self {
        if (self.world.id, self.screen) != (end.world.id, end.screen) {
            return end;
        }
        let point = |from: Vec2, to: Vec2| from.lerp(to, share as f32);
        let transform = |from: DAffine2, to: DAffine2| DAffine2 {
            matrix2: from.matrix2 + (to.matrix2 - from.matrix2) * share,
            translation: from.translation.lerp(to.translation, share),
        };
        // Only the centre moves: another size would move the particles that lie on the border.
        let center = end.shape.rect.center();
        let shift = point(self.shape.rect.center(), center) - center;
        Self {
            ui_from_node: transform(self.ui_from_node, end.ui_from_node) * DAffine2::from_translation(shift.as_dvec2()),
            world: World { ui_from_world: transform(self.world.ui_from_world, end.world.ui_from_world), ..end.world },
            target: self.target.zip(end.target).map(|(from, to)| point(from, to)).or(end.target),
            ..end
        }
    }

    /// The place of a simulation that many nodes show. Its world is each node's own box.
    pub(super) fn shared(shape: RoundedRect) -> Self {
        Self::new(shape).in_world(World::precise(SHARED_WORLD, DAffine2::IDENTITY))
    }

    /// Whether this is the place of a [shared](Self::shared) simulation.
    pub(super) fn is_shared(&self) -> bool {
        self.world.id == Some(SHARED_WORLD)
    }

    /// Where a [shared](Self::shared) simulation shows on one node. `None` if this placement is not shared.
    pub(super) fn shown_on(self, node: Self) -> Option<Self> {
        self.is_shared().then(|| {
            let offset = node.shape.rect.center() - self.shape.rect.center();
            let ui_from_box = node.ui_from_node * DAffine2::from_translation(offset.as_dvec2());
            self.with_precise_transform(ui_from_box).in_world(World::precise(SHARED_WORLD, ui_from_box))
        })
    }
}

impl Default for Placement {
    fn default() -> Self {
        Self::new(Rect::from_size(Vec2::ZERO))
    }
}

impl From<Rect> for Placement {
    fn from(rect: Rect) -> Self {
        Self::new(rect)
    }
}

impl From<RoundedRect> for Placement {
    fn from(shape: RoundedRect) -> Self {
        Self::new(shape)
    }
}

/// A placement at a scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spaces {
    pub placement: Placement,
    /// Logical pixels in one effect unit.
    pub scale: f32,
    /// The point of the world, in its pixels, that the simulation counts from.
    origin: DVec2,
}

impl Spaces {
    pub fn new(scale: f32) -> Self {
        Self { placement: Placement::default(), scale, origin: DVec2::ZERO }
    }

    /// From effect units with y up to pixels with y down.
    fn pixels_from_units(&self) -> Affine2 {
        Affine2::from_scale(Vec2::new(self.scale, -self.scale))
    }

    #[inline]
    pub fn node_from_effect(&self, rect: Rect) -> Affine2 {
        Affine2 { translation: rect.center(), ..self.pixels_from_units() }
    }

    fn ui_from_effect(&self) -> DAffine2 {
        self.placement.ui_from_node * self.node_from_effect(self.placement.shape.rect).as_daffine2()
    }

    pub fn ui_from_world(&self) -> DAffine2 {
        let ui_from_origin = self.placement.world.ui_from_world * DAffine2::from_translation(self.origin);
        ui_from_origin * self.pixels_from_units().as_daffine2()
    }

    /// A way through the world, from its pixels to effect units.
    fn in_units(&self, way: DVec2) -> Vec2 {
        way.as_vec2() / Vec2::new(self.scale, -self.scale)
    }

    /// Puts the origin on the node, if that is new to its world or has gone far from it.
    pub fn follow_node(&mut self, before: Option<&Self>) {
        let world = self.placement.world;
        let node = world.ui_from_world.inverse().transform_point2(self.ui_from_effect().translation);
        let is_new = before.is_none_or(|before| before.placement.world.id != world.id);
        if node.is_finite()
            && (is_new || node.distance_squared(self.origin) > MAX_ORIGIN_DISTANCE_PX * MAX_ORIGIN_DISTANCE_PX)
        {
            self.origin = node;
        }
    }

    /// In the simulation's units. `None` while the world is scaled to nothing, or a number is not finite.
    pub fn world_from_effect(&self) -> Option<Affine2> {
        Some((self.ui_from_world().inverse() * self.ui_from_effect()).as_affine2()).filter(Affine2::is_finite)
    }

    /// Moves the simulation here from `before`. Returns the new `world_from_effect`, if there is one.
    pub fn apply(&self, before: Option<&Self>, simulation: &mut Simulation) -> Option<Affine2> {
        let Placement { shape, target, .. } = self.placement;
        if before.is_none_or(|before| (before.placement.shape, before.scale) != (shape, self.scale))
            && shape.rect.is_finite()
        {
            let radii = crate::Clip::new(shape).radius().to_array().map(|radius| radius / self.scale);
            simulation.set_box(shape.rect.size().max(Vec2::ZERO) / self.scale, radii);
        }
        match target.map(|target| self.ui_from_effect().inverse().transform_point2(target.as_dvec2()).as_vec2()) {
            // A node that is scaled to nothing keeps the target that it had.
            Some(target) if !target.is_finite() => {}
            target => simulation.set_target(target),
        }
        let world_from_effect = self.world_from_effect()?;
        simulation.set_origin(self.in_units(self.origin));
        match before.and_then(|before| self.carry_over(before)).filter(Affine2::is_finite) {
            Some(new_from_old) => {
                simulation.rebase(new_from_old);
                simulation.teleport(world_from_effect);
            }
            None => {
                simulation.rebase(before.map_or(Affine2::IDENTITY, |before| self.origin_shift(before)));
                simulation.set_transform(world_from_effect);
            }
        }
        Some(world_from_effect)
    }

    /// What becomes of the particles left behind, if the world is no longer the one that they were left in.
    fn carry_over(&self, before: &Self) -> Option<Affine2> {
        let (now, then) = (&self.placement, &before.placement);
        if now.world.id != then.world.id {
            return Some((self.ui_from_world().inverse() * before.ui_from_world()).as_affine2());
        }
        let rescale = Affine2::from_scale(Vec2::splat(before.scale / self.scale));
        if now.screen.zip(then.screen).is_some_and(|(now, then)| now != then) {
            let moved = self.world_from_effect()?.translation - (rescale * before.world_from_effect()?).translation;
            return Some(Affine2::from_translation(moved) * rescale);
        }
        (before.scale != self.scale).then(|| self.origin_shift(before) * rescale)
    }

    /// Keeps particles where they are in the world while the origin moves.
    fn origin_shift(&self, before: &Self) -> Affine2 {
        Affine2::from_translation(self.in_units(before.origin - self.origin))
    }
}
