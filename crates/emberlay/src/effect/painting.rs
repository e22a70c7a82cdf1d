//! From a simulation's parts to draws.

use emberlay_particles::{GeometryPart, PartSource, Simulation, Space};
use glam::{Affine2, Vec2};

use super::{EffectPlayer, FrameTime, Placement};
use crate::{Blend, Color, Geometry, ModelInstance, Overrides, Paint, Painter, Rect};

/// How far beyond a triangle its smoothed edge can draw.
const SMOOTHING_PX: f32 = 2.0;

/// How one copy of an effect differs in looks from the others. A style costs no material, texture or draw call.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EffectStyle {
    /// Recolours the effect; see [`EffectPlayer::set_color`].
    pub color: Option<Color>,
    /// Multiplies the effect's colour, after `color`.
    pub tint: Color,
    /// Replaces the blending of all the effect's materials.
    pub blend: Option<Blend>,
    /// Replaces values of all the effect's materials.
    pub overrides: Overrides,
    /// Whether the effect ignores the clips and masks above its node, as after [`Painter::unmask`].
    pub unmasked: bool,
    /// The indices of emitters whose particles and trails are not drawn. They are still simulated.
    pub hidden_emitters: Vec<usize>,
}

impl EffectStyle {
    /// Differs only in its [`color`](Self::color).
    pub fn colored(color: Color) -> Self {
        Self { color: Some(color), ..Self::default() }
    }

    /// Differs only in its [`tint`](Self::tint).
    pub fn tinted(tint: Color) -> Self {
        Self { tint, ..Self::default() }
    }

    fn shows(&self, source: PartSource) -> bool {
        !matches!(source, PartSource::Particles(index) | PartSource::Trails(index) if self.hidden_emitters.contains(&index))
    }
}

impl EffectPlayer {
    /// Places, updates and paints the effect: all that an immediate-mode host does in a frame.
    ///
    /// The placement's transform and screen are the painter's.
    pub fn show(&mut self, painter: &mut Painter, placement: impl Into<Placement>, time: impl Into<FrameTime>) {
        let ui_from_node = painter.target_from_ui().inverse() * painter.target_from_local();
        self.place(placement.into().with_transform(ui_from_node).with_screen(painter.viewport().logical_size()));
        self.update(time);
        self.paint(painter);
    }

    /// Builds the geometry now, so that [`paint`](Self::paint) has little left to do. The call is never required.
    ///
    /// Call this after [`update`](Self::update), on the same thread. A sleeping player builds nothing.
    pub fn prepare(&mut self) {
        if !(self.unplayed || self.is_asleep()) {
            if let Some(screen) = self.spaces.placement.screen {
                self.simulation.set_viewport_width(screen.x / self.spaces.scale);
            }
            self.simulation.draw();
        }
    }

    /// Wakes and prewarms the effect if painting around `rect` would, but makes no geometry. This is never required.
    ///
    /// [`Simulation::bytes`] then says what painting will take, for a host that has a budget.
    pub fn wake_for(&mut self, painter: &Painter, rect: Rect) {
        if !self.unplayed && self.look_for(painter, self.spaces.node_from_effect(rect)) {
            self.simulation.wake();
        }
    }

    /// Draws the effect in its box. The painter must be in the node's coordinates.
    pub fn paint(&mut self, painter: &mut Painter) {
        self.paint_as(painter, self.spaces.placement.shape.rect, None);
    }

    /// Draws the effect once more, around the centre of another box and in another style, with no further upload.
    #[inline]
    pub fn paint_copy(&mut self, painter: &mut Painter, rect: Rect, style: &EffectStyle) {
        self.paint_as(painter, rect, Some(style));
    }

    /// Draws a model in the effect's box, and the effect in its depth: particles pass behind it and in front of it.
    ///
    /// To measure both in one unit, give [`set_scale`](Self::set_scale) the model's [`ModelInstance::pixels_per_unit`].
    pub fn paint_with_model(&mut self, painter: &mut Painter, model: &mut ModelInstance) {
        let rect = self.spaces.placement.shape.rect;
        painter.model(model, rect);
        painter.scoped(|painter| {
            painter.share_depth(model, rect);
            self.paint(painter);
        });
    }

    /// A box in the node's coordinates that nothing of the effect can ever leave, to cull by.
    ///
    /// `None` if there is no such box, as for an effect in world space or with a target. Those never sleep.
    pub fn reach(&self) -> Option<Rect> {
        self.reach_around(self.spaces.placement.shape.rect)
    }

    /// The reach of a copy that is painted around the centre of `rect`.
    pub(super) fn reach_around(&self, rect: Rect) -> Option<Rect> {
        Some(self.simulation.reach()?.transform(self.spaces.node_from_effect(rect)))
    }

    /// The box around what the effect shows now, in the node's coordinates. Asking wakes the player.
    pub fn bounds(&mut self) -> Rect {
        self.bounds_by(Geometry::tight_bounds)
    }

    /// The same to cull by: it may be larger, but visits no mesh's vertices.
    pub(super) fn loose_bounds(&mut self) -> Rect {
        self.bounds_by(|geometry| geometry.bounds)
    }

    fn bounds_by(&mut self, bounds_of: impl Fn(&Geometry) -> Rect) -> Rect {
        let parts = self.placed_parts();
        parts
            .fold(Rect::NOTHING, |bounds, (geometry, transform)| bounds.union(bounds_of(geometry).transform(transform)))
    }

    /// What the effect shows now: each geometry, and the transform from its space to the node's.
    pub(super) fn placed_parts(&mut self) -> impl Iterator<Item = (&Geometry, Affine2)> {
        let node_from_effect = self.spaces.node_from_effect(self.spaces.placement.shape.rect);
        let node_from_world = node_from_effect * self.world_from_effect.inverse();
        let parts = if self.unplayed { &[] } else { self.simulation.draw() };
        parts.iter().map(move |part| {
            (&*part.geometry, if part.space == Space::World { node_from_world } else { node_from_effect })
        })
    }

    #[inline]
    fn paint_as(&mut self, painter: &mut Painter, rect: Rect, style: Option<&EffectStyle>) {
        if self.unplayed {
            return;
        }
        if style.unwrap_or(&self.style).unmasked {
            painter.scoped(|painter| {
                painter.unmask();
                self.paint_parts(painter, rect, style);
            });
        } else {
            self.paint_parts(painter, rect, style);
        }
    }

    /// Notes whether a copy is in view. Once one is, the others need no test: the painter culls what they draw.
    fn look_for(&mut self, painter: &Painter, node_from_effect: Affine2) -> bool {
        if self.in_view != Some(true) {
            // Size limits go by the logical screen, so they scale with the node and are the same for each copy.
            let screen = self.spaces.placement.screen.unwrap_or(painter.viewport().logical_size());
            self.simulation.set_viewport_width(screen.x / self.spaces.scale);
            let reach = self.simulation.reach();
            self.in_view = Some(reach.is_none_or(|reach| painter.is_visible(reach.transform(node_from_effect))));
        }
        self.in_view == Some(true)
    }

    fn paint_parts(&mut self, painter: &mut Painter, rect: Rect, style: Option<&EffectStyle>) {
        let node_from_effect = self.spaces.node_from_effect(rect);
        if self.simulation.is_finished() || !self.look_for(painter, node_from_effect) {
            return;
        }
        let (style, time) = (style.unwrap_or(&self.style), self.simulation.time() as f32);
        if style.color.is_some_and(|color| !color.is_finite()) {
            return;
        }
        let recolor = style.color.map(|color| self.asset.palette().recolor(color));
        let tint = style.color.map_or(style.tint, |color| style.tint.with_alpha(style.tint.a * color.a));
        let surfaces = self.driven_surfaces.as_ref().map_or(self.asset.surfaces(), |driven| &driven.surfaces);
        for index in 0..self.simulation.draw().len() {
            let GeometryPart { source, space, .. } = self.simulation.draw()[index];
            let Some(surface) = surfaces.get(source).filter(|_| style.shows(source)) else { continue };
            let reblended;
            let material = match style.blend {
                Some(blend) => {
                    reblended = surface.material.clone().with_blend(blend);
                    &reblended
                }
                None => &surface.material,
            };
            let paint = Paint::new(material)
                .with_sheet(surface.sheet())
                .with_frame_blend(surface.frame_blend)
                .with_overrides(&style.overrides)
                .recolored(recolor.as_ref())
                .tinted(tint)
                .at_time(time);
            if space == Space::Local && surface.mask.is_none() {
                paint_part(painter, &mut self.simulation, index, node_from_effect, paint);
                continue;
            }
            painter.scoped(|painter| {
                painter.transform(node_from_effect);
                surface.mask.iter().for_each(|mask| painter.mask(mask));
                if space == Space::World {
                    // Going by way of the node lets a copy take its world along. A flattened node leads nowhere.
                    let by_node = painter.target_from_local() * self.world_from_effect.inverse();
                    let by_world = || painter.target_from_ui() * self.spaces.ui_from_world().as_affine2();
                    painter.set_target_from_local(if by_node.is_finite() { by_node } else { by_world() });
                }
                paint_part(painter, &mut self.simulation, index, Affine2::IDENTITY, paint);
            });
        }
    }
}

/// Triangles that may show are smoothed for the painter's pixels.
#[inline(always)]
fn paint_part(painter: &mut Painter, simulation: &mut Simulation, index: usize, transform: Affine2, paint: Paint) {
    let part = &simulation.draw()[index];
    if !part.geometry.has_outline() {
        return painter.geometry(&part.geometry, transform, paint);
    }
    let target_from_part = painter.target_from_local() * transform;
    if part
        .geometry
        .bounds
        .transform(target_from_part)
        .expand(Vec2::splat(SMOOTHING_PX))
        .overlaps(painter.visible_rect())
    {
        painter.geometry(&simulation.smoothed(index, target_from_part.matrix2), transform, paint);
    }
}
