//! Pointer input under a look.
//!
//! egui finds widgets by upright boxes, so those are moved to where the widgets are seen. Poses, tilts and faces are
//! tags on egui's stack of `Ui`s, which a window or a popup that is opened inside does not inherit.

use egui::{Context, LayerId, Pos2, Rect, Sense, Ui, UiStack, UiStackInfo, WidgetRect, WidgetRects, pos2};
use emberlay::look::{Face, Tilt};
use glam::{Affine2, Mat3};

use crate::{ToEmberlay, convert::to_egui, pose::Pose};

const TAG: &str = "emberlay turn";

/// The part of a look that moves its contents.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    pub pose: Pose,
    pub tilt: Tilt,
    pub face: Face,
}

impl Turn {
    pub fn tag(self, info: UiStackInfo) -> UiStackInfo {
        info.with_tag_value(TAG, self)
    }

    /// How the face mirrors contents that are added to this `Ui`, or `None` if they are hidden.
    pub fn mirror_within(self, ui: &Ui) -> Option<Affine2> {
        self.mirror(Plane::of(ui.ctx(), ui.stack())?)
    }

    fn mirror(self, outer: Plane) -> Option<Affine2> {
        match (self.face, outer.back_mirror) {
            _ if self.pose.hidden || (self.tilt.hide_back && self.tilt.shows_back()) => None,
            (Face::Both, _) | (Face::Front, None) => Some(Affine2::IDENTITY),
            (Face::Front, Some(_)) => None,
            (Face::Back, mirror) => mirror,
        }
    }
}

/// What all the turns around a `Ui` come to.
#[derive(Clone, Copy)]
struct Plane {
    ui_from_layer: Mat3,
    /// While the back of the nearest tilted `Ui` is seen: what makes a back face read the right way round.
    back_mirror: Option<Affine2>,
}

impl Plane {
    const FLAT: Self = Self { ui_from_layer: Mat3::IDENTITY, back_mirror: None };

    /// `None` on a hidden side.
    fn of(ctx: &Context, stack: &UiStack) -> Option<Self> {
        let mut plane = stack.parent.as_ref().map_or(Some(Self::FLAT), |parent| Self::of(ctx, parent))?;
        let Some(&turn) = stack.tags().get_downcast::<Turn>(TAG) else { return Some(plane) };
        // The contents are still being laid out, so the box is that of the last pass.
        let last = ctx.viewport(|viewport| viewport.prev_pass.widgets.get(stack.id).map(|widget| widget.rect));
        let rect = last.unwrap_or(stack.min_rect);
        let posed = turn.pose.transform(rect);
        plane.ui_from_layer = Mat3::from(posed.inverse()) * plane.ui_from_layer;
        plane.back_mirror = plane.back_mirror.map(|mirror| posed.inverse() * mirror * posed);
        // A mirroring is its own inverse.
        plane.ui_from_layer = Mat3::from(turn.mirror(plane)?) * plane.ui_from_layer;
        if turn.face == Face::Back {
            plane.back_mirror = Some(Affine2::IDENTITY);
        }
        if !turn.tilt.is_flat() {
            let rect = rect.to_emberlay();
            plane.ui_from_layer = turn.tilt.seen_from_node(turn.tilt.pivot(rect)).inverse() * plane.ui_from_layer;
            plane.back_mirror = turn.tilt.shows_back().then(|| turn.tilt.back_mirror(rect.center()));
        }
        Some(plane)
    }
}

/// The point of a `Ui` that is seen at a point of the viewport.
pub(crate) fn position_in(ui: &Ui, pointer: Pos2) -> Option<Pos2> {
    let ctx = ui.ctx();
    let in_layer = ctx.layer_transform_from_global(ui.layer_id()).unwrap_or_default() * pointer;
    let point = Plane::of(ctx, ui.stack())?.ui_from_layer * in_layer.to_emberlay().extend(1.0);
    Some(pos2(point.x / point.z, point.y / point.z)).filter(|found| point.z > 0.0 && found.is_finite())
}

/// The upright box around where a part of a tilted box is seen.
pub(crate) fn seen_at(tilt: Tilt, whole: Rect, part: Rect) -> Rect {
    let seen = to_egui(tilt.bounds(tilt.pivot(whole.to_emberlay()), part.to_emberlay()));
    // A part that reaches the eye has no bounds, and would take every click.
    let is_lost = !tilt.is_flat() && !seen.is_finite();
    if is_lost || (tilt.hide_back && tilt.shows_back()) { Rect::NOTHING } else { seen }
}

pub(crate) fn mirrored(mirror: Affine2, part: Rect) -> Rect {
    if mirror == Affine2::IDENTITY { part } else { to_egui(part.to_emberlay().transform(mirror)) }
}

fn widgets_in(all: &WidgetRects, layer: LayerId) -> &[WidgetRect] {
    all.layers().find(|(id, _)| **id == layer).map_or(&[], |(_, widgets)| widgets)
}

/// How many widgets a layer has so far in this pass.
pub(crate) fn widget_count(ctx: &Context, layer: LayerId) -> usize {
    ctx.viewport(|viewport| widgets_in(&viewport.this_pass.widgets, layer).len())
}

/// Changes where a layer's widgets take the pointer, from the one at `first` on.
pub(crate) fn move_widgets(ctx: &Context, layer: LayerId, first: usize, place: impl Fn(Rect) -> Rect) {
    let moved: Vec<WidgetRect> = ctx.viewport(|viewport| {
        let widgets = widgets_in(&viewport.this_pass.widgets, layer).iter().skip(first);
        let reachable = widgets.filter(|widget| !widget.interact_rect.is_negative());
        let placed = reachable.map(|widget| (widget, place(widget.interact_rect)));
        let changed = placed.filter(|(widget, rect)| widget.interact_rect != *rect);
        changed.map(|(widget, interact_rect)| WidgetRect { interact_rect, ..*widget }).collect()
    });
    for widget in moved {
        let Some(mut response) = ctx.read_response(widget.id) else { continue };
        response.rect = widget.rect;
        response.interact_rect = widget.interact_rect;
        // egui keeps the senses that a widget had. Naming them again would give it a second turn at the Tab key, and
        // leaving them out would take the focus from the widget that has it.
        response.sense = if ctx.memory(|memory| memory.has_focus(widget.id)) { widget.sense } else { Sense::hover() };
        _ = response.interact(Sense::hover());
    }
}
