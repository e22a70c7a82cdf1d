//! Where a look's layer lies, and how much of it is painted.

use glam::{Affine2, Mat2, Mat3, Vec2};
use rustc_hash::FxHashMap;

use crate::{
    Rect,
    look::{LookBox, Tilt, projected},
    painter::{Painter, snapping::axis_aligned},
};

/// Content that is farther than this many pixels from what is visible is not filtered into it.
const MAX_MARGIN: f32 = 1024.0;
/// A node is painted with this many pixels around it even where they are out of view, so that its picture stays the
/// same while it scrolls.
const KEPT_MARGIN: f32 = 96.0;
/// A tilted picture has this many texels along each pixel, so that text stays sharp where it is enlarged.
const TILT_DENSITY: f32 = 2.0;
/// A node that would be longer than this many texels takes a lower density.
const MAX_DENSE_SIDE: f32 = 2560.0;
/// The most of a tilted plane that is painted, since all of it up to the horizon may be in view.
const MAX_TILTED_SIDE: f32 = 6144.0;
/// A move of less than this many pixels is a rounding error.
const STILL: f32 = 1e-3;

/// What a look needs of its layer's axes.
#[derive(Clone, Copy)]
pub(super) enum SpaceKind {
    /// Any, so the layer has the target's pixels.
    Any,
    /// The node's own, which blurs and outlines follow.
    Upright,
    Tilted(Tilt),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LookSpace {
    pub inner_from_node: Affine2,
    /// As if there were no tilt.
    pub inner_from_outer: Affine2,
    /// The way from the layer to the outer pixels and the drift, unless the layer has those pixels.
    pub projection: Option<Mat3>,
    /// The fraction of a pixel by which the content is moved while it is painted, and its picture is moved back.
    pub drift: Vec2,
    /// The layer's pixels that are worth painting.
    pub room: Rect,
    /// How far the filters read, in the layer's pixels.
    pub reach: Vec2,
}

impl LookSpace {
    /// Where a part of the layer is seen.
    pub fn to_outer(self, part: Rect) -> Rect {
        let seen = self.projection.map_or(part, |projection| projected(part, projection));
        Rect::new(seen.min - self.drift, seen.max - self.drift)
    }

    /// From the outer pixels to the layer's, unless they are the same.
    pub fn projected_from_outer(self) -> Option<Mat3> {
        let back = self.projection.map_or(Mat3::IDENTITY, |projection| projection.inverse());
        Some(back * Mat3::from_translation(self.drift)).filter(|matrix| *matrix != Mat3::IDENTITY)
    }

    pub fn back_mirror(self, node: Rect, tilt: Tilt) -> Affine2 {
        tilt.back_mirror(self.inner_from_node.transform_point2(node.center()))
    }
}

impl Painter<'_> {
    /// The space for a node whose filters read this far in its own units, if anything of it can show.
    pub(super) fn look_space(&mut self, node: LookBox, reach: Vec2, kind: SpaceKind) -> Option<LookSpace> {
        let rect = node.shape.rect;
        let given = self.state.transform;
        if self.visible_rect().is_empty() || !given.inverse().is_finite() {
            return None;
        }
        let phases = &mut self.list.scratch.looks.phases;
        let drift = node.id.map_or(Vec2::ZERO, |id| phases.drift(id, given.matrix2, given.transform_point2(rect.min)));
        let outer_from_node = Affine2::from_translation(drift) * given;
        let is_upright = axis_aligned(given).is_some_and(|transform| transform.matrix2.x_axis.y == 0.0);
        let scale = Vec2::new(given.matrix2.x_axis.length(), given.matrix2.y_axis.length());
        let own_axes = match kind {
            SpaceKind::Any => None,
            SpaceKind::Upright => (!is_upright).then_some((1.0, Tilt::default())),
            SpaceKind::Tilted(tilt) => {
                Some(((MAX_DENSE_SIDE / (rect.size() * scale).max_element()).clamp(1.0, TILT_DENSITY), tilt))
            }
        };
        let mut space = LookSpace {
            inner_from_node: outer_from_node,
            inner_from_outer: Affine2::from_translation(drift),
            projection: None,
            drift,
            room: Rect::NOTHING,
            reach: Vec2::ZERO,
        };
        if let Some((density, tilt)) = own_axes {
            space.inner_from_node = Affine2::from_scale(scale * density) * Affine2::from_translation(-rect.min);
            space.inner_from_outer = space.inner_from_node * given.inverse();
            let seen_from_inner = tilt.seen_from_node(tilt.pivot(rect)) * Mat3::from(space.inner_from_node.inverse());
            space.projection = Some(Mat3::from(outer_from_node) * seen_from_inner);
        }
        space.reach = (space.inner_from_node.matrix2.abs() * reach).min(Vec2::splat(MAX_MARGIN));
        space.room = self.room_in(space, rect, kind)?;
        Some(space)
    }

    fn room_in(&self, space: LookSpace, rect: Rect, kind: SpaceKind) -> Option<Rect> {
        let node = rect.transform(space.inner_from_node);
        let mut needed = self.visible_rect();
        if let Some(inner_from_outer) = space.projected_from_outer() {
            // A plane that is seen from its edge has no way back.
            inner_from_outer.is_finite().then_some(())?;
            needed = projected(needed.expand(Vec2::ONE), inner_from_outer);
            if let SpaceKind::Tilted(tilt) = kind {
                if tilt.shows_back() {
                    needed = needed.union(needed.transform(space.back_mirror(rect, tilt)));
                }
                let middle = if needed.is_finite() { needed.center() } else { node.center() };
                let limit = Rect::from_center_size(middle.max(node.min).min(node.max), Vec2::splat(MAX_TILTED_SIDE));
                needed = needed.intersect(limit);
            }
        }
        needed = needed.expand(space.reach);
        let on_screen = space.to_outer(node).size();
        let is_small = on_screen.element_product() <= self.viewport.size.as_vec2().element_product()
            && node.size().max_element() <= MAX_DENSE_SIDE;
        if is_small && needed.overlaps(node) {
            needed = needed.union(node.expand(space.reach + KEPT_MARGIN));
        }
        Some(needed.round_out()).filter(|room| !room.is_empty() && room.is_finite())
    }
}

/// Where within a pixel each named node was painted.
///
/// A node that moves is painted at the same place within a pixel again, so that its picture can be kept, and that
/// picture is drawn between pixels. Once the node rests it is painted exactly, and is sharp again.
#[derive(Debug, Default)]
pub(super) struct Phases {
    nodes: FxHashMap<u64, Phase>,
}

#[derive(Clone, Copy, Debug)]
struct Phase {
    matrix: Mat2,
    origin: Vec2,
    drift: Vec2,
    /// Then there is no picture to keep.
    is_inlined: bool,
    is_of_this_frame: bool,
}

impl Phases {
    fn drift(&mut self, id: u64, matrix: Mat2, origin: Vec2) -> Vec2 {
        let last = self.nodes.get(&id).filter(|last| last.matrix == matrix && !last.is_inlined);
        let drift = match last {
            Some(last) if !last.origin.abs_diff_eq(origin, STILL) => {
                let way = last.origin + last.drift - origin;
                Some(way - way.round()).filter(|drift| drift.abs().max_element() >= STILL)
            }
            Some(last) => last.is_of_this_frame.then_some(last.drift),
            None => None,
        };
        let drift = drift.unwrap_or_default();
        self.nodes.insert(id, Phase { matrix, origin, drift, is_inlined: false, is_of_this_frame: true });
        drift
    }

    pub fn note_inlining(&mut self, id: Option<u64>, is_inlined: bool) {
        id.and_then(|id| self.nodes.get_mut(&id)).into_iter().for_each(|phase| phase.is_inlined = is_inlined);
    }

    pub fn begin_frame(&mut self) {
        self.nodes.retain(|_, phase| std::mem::take(&mut phase.is_of_this_frame));
    }
}
