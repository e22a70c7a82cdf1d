//! Lines that sort, clip and mask like anything else: links, charts and cables.
//!
//! A [`LineDesc`] says where a line runs and how it looks. A [`Line`] keeps its triangles between frames, and makes
//! them again only when its shape or its scale on screen changes.
//!
//! ```
//! use emberlay::line::{Cap, Line, LineDesc};
//! use emberlay::{DrawList, Painter, Resources, Viewport, glam::vec2};
//!
//! let desc = LineDesc::new([(10.0, 10.0), (90.0, 10.0), (90.0, 70.0)]).with_width(8.0).with_cap(Cap::Round);
//! let mut line = Line::new(desc, &Resources::default())?;
//! line.set_visible(0.0, 0.5);
//!
//! let mut list = DrawList::default();
//! line.paint(&mut Painter::new(&mut list, Viewport::new(100, 100)));
//! assert_eq!(line.length(), 140.0);
//! assert_eq!((list.alpha_at(vec2(50.5, 10.5)), list.alpha_at(vec2(90.5, 50.5))), (1.0, 0.0));
//! # Ok::<(), emberlay::line::LineError>(())
//! ```

mod curves;
mod dashes;
mod desc;
mod error;
mod joints;
mod overlap;
mod path;
mod slot;
mod stroke;
mod style;
mod tessellate;
#[cfg(test)]
mod tests;
mod validate;

use std::f32::consts::SQRT_2;

use emberlay_particles::stroke::Metric;
pub use emberlay_particles::{Curve, Gradient};
use glam::{Affine2, Vec2};

pub use self::{
    curves::{Subdivision, flatten_cubic},
    desc::{Cap, Detail, Join, LineDesc, Overlap, PathKind, Resample, TextureMode, Topology, Units},
    error::LineError,
    slot::LineSlot,
};
use self::{
    path::{Knot, Layout, Path},
    tessellate::{StrokeInput, Tessellation},
    validate::{MAX_PIXELS, is_usable},
};
use crate::{Color, Material, Overrides, Paint, Painter, Rect, Resources, scale_steps::step_up};

/// The longest miter, in half widths. The stroker bevels the corners that would have a longer one.
const MAX_MITER: f32 = 150.0;

/// A line, ready to be painted in its node's coordinates.
///
/// A setter that changes nothing costs nothing, so a host may call them all in every frame. One that is given a number
/// that is not finite leaves the line as it is.
#[derive(Clone, Debug)]
pub struct Line {
    desc: LineDesc,
    material: Material,
    overrides: Overrides,
    layout: Layout,
    path: Path,
    /// The device pixels per unit that the path's curves are fine enough for.
    path_scale: f32,
    tessellation: Tessellation,
    /// What the tessellation was made for, unless it is out of date.
    metric: Option<Metric>,
    revision: u64,
}

/// A place on a [`Line`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinePoint {
    /// Where the point is.
    pub position: Vec2,
    /// The unit direction in which the line goes on.
    pub tangent: Vec2,
    /// How far along the line the point is.
    pub distance: f32,
}

impl Line {
    /// Checks the description, and takes its material's images from `resources`.
    pub fn new(desc: LineDesc, resources: &Resources) -> Result<Self, LineError> {
        let material = Material::from_desc(&desc.material_with_wraps(), resources)?;
        Self::with_material(desc, material)
    }

    /// Like [`Line::new`], with a material in place of the description's.
    ///
    /// To tile, the material needs the wraps that [`LineDesc::material_with_wraps`] gives.
    pub fn with_material(desc: LineDesc, material: Material) -> Result<Self, LineError> {
        desc.validate()?;
        let mut line = Self {
            desc,
            material,
            overrides: Overrides::default(),
            layout: Layout::default(),
            path: Path::default(),
            path_scale: 1.0,
            tessellation: Tessellation::default(),
            metric: None,
            revision: 0,
        };
        line.rebuild_path();
        Ok(line)
    }

    /// The description, with what the setters have changed.
    pub fn desc(&self) -> &LineDesc {
        &self.desc
    }

    /// Replaces the first strip. After an error the line is as it was.
    pub fn set_points(&mut self, points: &[Vec2]) -> Result<(), LineError> {
        if points != self.desc.points {
            self.desc.validate_points(points)?;
            points.clone_into(&mut self.desc.points);
            self.rebuild_path();
        }
        Ok(())
    }

    /// Sets the size of the node's box, which [`Units::Relative`] points are shares of.
    pub fn set_size(&mut self, size: Vec2) {
        if self.desc.units == Units::Relative && is_usable(size) {
            self.set_layout(Layout { size, ..self.layout });
        }
    }

    /// Moves the two ends of the first strip to other nodes, in this node's pixels. `None` leaves an end as described.
    ///
    /// With fewer than two points of its own, the line gains these as points.
    pub fn set_ends(&mut self, from: Option<Vec2>, to: Option<Vec2>) {
        if from.into_iter().chain(to).all(is_usable) {
            self.set_layout(Layout { from, to, ..self.layout });
        }
    }

    /// Sets [`LineDesc::visible`], clamped to 0..1.
    pub fn set_visible(&mut self, from: f32, to: f32) {
        self.set_number(from, 0.0, 1.0, |desc| &mut desc.visible.0);
        self.set_number(to, 0.0, 1.0, |desc| &mut desc.visible.1);
    }

    /// Sets [`LineDesc::width`].
    pub fn set_width(&mut self, width: f32) {
        self.set_number(width, 0.0, MAX_PIXELS, |desc| &mut desc.width);
    }

    /// Sets [`LineDesc::dash_offset`].
    pub fn set_dash_offset(&mut self, offset: f32) {
        self.set_number(offset, f32::MIN, f32::MAX, |desc| &mut desc.dash_offset);
    }

    /// Sets [`LineDesc::color`]. The triangles stay.
    pub fn set_color(&mut self, color: Color) {
        if color.is_finite() {
            self.desc.color = color;
        }
    }

    /// This line's own values for its material. The triangles stay.
    pub fn overrides_mut(&mut self) -> &mut Overrides {
        &mut self.overrides
    }

    /// Whether the line's look may change with time alone: its texture scrolls, or it has a shader.
    pub fn is_animated(&self) -> bool {
        let material = self.material.resolve(&self.overrides);
        material.uv.scroll != Vec2::ZERO || material.custom.is_some()
    }

    /// The length of all the line's strips together, whatever is visible.
    pub fn length(&self) -> f32 {
        self.path.length()
    }

    /// The place at a distance from the start, clamped to the line. `None` if it has no points.
    pub fn point_at(&self, distance: f32) -> Option<LinePoint> {
        self.path.at(distance)
    }

    /// The corners of each strip, with curves cut into segments. A closed strip ends with its first corner again.
    pub fn strips(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = Vec2>> {
        path::strips(&self.path.knots).map(|strip| strip.iter().map(|knot| knot.position))
    }

    /// The place in the visible range that is nearest to a point.
    pub fn nearest(&self, point: Vec2) -> Option<LinePoint> {
        let gap = |place: &LinePoint| place.position.distance_squared(point);
        self.candidates(point).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// Whether a point is within half the width, and `margin` more, of the visible range. Gaps between dashes count.
    pub fn hit(&self, point: Vec2, margin: f32) -> bool {
        let style = self.input().style();
        self.candidates(point)
            .any(|place| place.position.distance(point) <= style.sample(place.distance).half_width + margin)
    }

    /// A box around all that the line can draw, less the half pixel that smooths its edges.
    pub fn bounds(&self) -> Rect {
        let spike = if self.desc.join == Join::Miter { self.desc.miter_limit.clamp(SQRT_2, MAX_MITER) } else { SQRT_2 };
        self.path.bounds.expand(Vec2::splat(self.input().radius * spike))
    }

    /// About how many bytes the line's path and its triangles take.
    pub fn bytes(&self) -> usize {
        self.path.knots.capacity() * 2 * size_of::<Knot>() + self.tessellation.geometry.bytes()
    }

    /// Frees the line's triangles, which the next painting makes again.
    pub fn shrink(&mut self) {
        self.tessellation = Tessellation::default();
        self.metric = None;
    }

    /// Draws the line. Inside [`Painter::drawn_mask`] it is a mask.
    pub fn paint(&mut self, painter: &mut Painter) {
        let Some(metric) = Metric::new(painter.target_from_local().matrix2) else { return };
        if self.input().radius == 0.0
            || !painter.is_visible(self.bounds().expand(Vec2::splat(2.0 * metric.greatest_pixel)))
        {
            return;
        }
        if self.metric.is_some_and(|made_for| made_for.is_like(&metric)) {
            self.tessellation.finish_overlap_search(&self.path);
        } else {
            self.tessellate(metric);
        }
        let Tessellation { geometry, id, needs_layer, opacity, .. } = &self.tessellation;
        let tint = self.desc.color.with_alpha(self.desc.color.a * opacity);
        let paint = Paint::new(&self.material).with_overrides(&self.overrides).tinted(tint);
        if *needs_layer {
            painter.geometry_once(geometry, Affine2::IDENTITY, paint);
        } else {
            painter.geometry(geometry, Affine2::IDENTITY, paint);
        }
        painter.identify(geometry, *id);
    }

    fn tessellate(&mut self, metric: Metric) {
        // Scales come in doublings, so that the length of a line that grows does not waver in every frame.
        let path_scale = step_up(metric.greatest_scale, 1.0).max(1.0);
        let is_adaptive = self.desc.path != PathKind::Straight && matches!(self.desc.detail, Detail::Tolerance(_));
        if is_adaptive && path_scale != self.path_scale {
            self.path_scale = path_scale;
            self.rebuild_path();
        }
        self.tessellation.rebuild(&StrokeInput::new(&self.desc, &self.material, &self.path, &metric));
        self.metric = Some(metric);
    }

    fn input(&self) -> StrokeInput<'_> {
        StrokeInput::new(&self.desc, &self.material, &self.path, &Metric::IDENTITY)
    }

    /// The nearest place to `point` on each visible segment.
    fn candidates(&self, point: Vec2) -> impl Iterator<Item = LinePoint> {
        let (start, end) = self.visible_distances();
        let nearest = move |knot: &Knot| knot.advanced_to((knot.distance + knot.nearest(point).0).clamp(start, end));
        self.visible_knots().map(move |knot| nearest(knot).place())
    }

    fn visible_distances(&self) -> (f32, f32) {
        (self.desc.visible.0 * self.length(), self.desc.visible.1 * self.length())
    }

    /// The knots whose segments are visible, at least in part.
    fn visible_knots(&self) -> impl Iterator<Item = &Knot> {
        let (from, to) = self.desc.visible;
        let (start, end) = self.visible_distances();
        self.path
            .knots
            .iter()
            .filter(move |knot| from < to && knot.distance <= end && knot.distance + knot.length >= start)
    }

    /// A number that changes whenever [`Line::visible_points`] may have.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Replaces `points` by the corners of the visible range, with a NaN between strips.
    pub(crate) fn visible_points(&self, points: &mut Vec<Vec2>) {
        points.clear();
        let (start, end) = self.visible_distances();
        let mut strip = None;
        for knot in self.visible_knots().filter(|knot| knot.length > 0.0) {
            if strip != Some(knot.strip) {
                points.extend(strip.replace(knot.strip).map(|_| Vec2::NAN));
                points.push(knot.advanced_to(start).position);
            }
            points.push(knot.advanced_to(end).position);
        }
    }

    fn set_number(&mut self, value: f32, min: f32, max: f32, field: impl FnOnce(&mut LineDesc) -> &mut f32) {
        let field = field(&mut self.desc);
        if value.is_finite() && *field != value.clamp(min, max) {
            *field = value.clamp(min, max);
            self.changed();
        }
    }

    fn changed(&mut self) {
        self.metric = None;
        self.revision = crate::unique_id();
    }

    fn set_layout(&mut self, layout: Layout) {
        if layout != self.layout {
            self.layout = layout;
            self.rebuild_path();
        }
    }

    fn rebuild_path(&mut self) {
        self.path.rebuild(&self.desc, self.layout, self.path_scale);
        self.changed();
    }
}
