//! Looks for a part of a `Ui`, or for a whole window.

use std::sync::Arc;

use egui::{CornerRadius, InnerResponse, Rect, Response, Ui, UiBuilder, UiStackInfo, pos2};
use emberlay::{Look, Resources, motion::WidgetPose};

use crate::{
    ToEmberlay,
    convert::to_egui,
    host::{LookScope, Scope, Slot},
    pointer::{self, Turn},
    pose::Pose,
    span::Span,
};

/// A clip that holds no point. Unlike `Rect::NOTHING` it is finite, since scroll bars are placed by their clip.
const NOWHERE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(-1.0, -1.0));

/// A [`Look`] with what it may need beside: rounded corners, images and shaders.
///
/// [`UiExt::with_look`](crate::UiExt::with_look) takes a plain look or a single filter too.
#[derive(Clone, Debug)]
#[must_use = "give it to `with_look`, or call `on_window`"]
pub struct UiLook {
    look: Look,
    pose: Pose,
    radius: CornerRadius,
    resources: Option<Arc<Resources>>,
}

impl<T: Into<Look>> From<T> for UiLook {
    fn from(look: T) -> Self {
        Self::new(look)
    }
}

impl UiLook {
    /// A look with square corners, whose filters name only built-in images.
    pub fn new(look: impl Into<Look>) -> Self {
        Self { look: look.into(), pose: Pose::NEUTRAL, radius: CornerRadius::ZERO, resources: None }
    }

    /// Rounds the backdrop's corners. The contents are not cut.
    pub fn corner_radius(self, radius: impl Into<CornerRadius>) -> Self {
        Self { radius: radius.into(), ..self }
    }

    /// The images and shaders that the filters name. A filter whose image or shader is missing is left out.
    pub fn resources(self, resources: &Arc<Resources>) -> Self {
        Self { resources: Some(resources.clone()), ..self }
    }

    /// Gives the look to a `Window`, `Modal`, `Popup` or `Area` that has been shown, with its frame and title bar.
    ///
    /// The contents have been added by then, so [`Look::face`] among them and
    /// [`tilted_pointer_pos`](crate::UiExt::tilted_pointer_pos) do not know of this look's tilt.
    pub fn on_window(self, window: &Response) {
        let Response { ref ctx, layer_id: layer, rect, .. } = *window;
        let view = self.look.view();
        // egui shows nothing of a new window in the pass that measures it.
        if self.is_neutral() || !Slot::has_shapes(ctx, layer) {
            return;
        }
        if !view.tilt.is_flat() || self.pose != Pose::NEUTRAL {
            pointer::move_widgets(ctx, layer, 0, |part| {
                self.pose.seen_at(rect, pointer::seen_at(view.tilt, rect, part))
            });
        }
        Span::of_layer(ctx, layer).cover(ctx, Rect::EVERYTHING, rect, self.into_scope(window, 1.0));
    }

    pub(crate) fn show<R>(self, ui: &mut Ui, add_contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
        self.show_in(ui, UiStackInfo::default(), add_contents)
    }

    /// Adds the contents in a child `Ui` with these tags.
    pub(crate) fn show_in<R>(
        self,
        ui: &mut Ui,
        tags: UiStackInfo,
        add_contents: impl FnOnce(&mut Ui) -> R,
    ) -> InnerResponse<R> {
        if self.is_neutral() || !ui.is_visible() {
            return ui.scope_builder(UiBuilder::new().ui_stack_info(tags), add_contents);
        }
        let (view, pose) = (self.look.view(), self.pose);
        let turn = Turn { pose, tilt: view.tilt, face: view.face };
        let builder = UiBuilder::new().ui_stack_info(turn.tag(tags));
        let Some(mirror) = turn.mirror_within(ui) else {
            return ui.scope_builder(builder.invisible(), |ui| {
                ui.set_clip_rect(NOWHERE);
                add_contents(ui)
            });
        };
        let clip = ui.clip_rect();
        let InnerResponse { inner: (span, inner), response } = ui.scope_builder(builder, |ui| {
            let first_widget = pointer::widget_count(ui.ctx(), ui.layer_id());
            if view.flattens() || pose != Pose::NEUTRAL {
                lift_clip_and_opacity(ui);
            }
            let spanned = Span::around(ui, add_contents);
            ui.set_clip_rect(clip);
            pointer::move_widgets(ui.ctx(), ui.layer_id(), first_widget, |part| {
                let tilted = pointer::mirrored(mirror, pointer::seen_at(view.tilt, ui.min_rect(), part));
                pose.seen_at(ui.min_rect(), tilted).intersect(clip)
            });
            spanned
        });
        span.cover(ui.ctx(), clip, response.rect, self.into_scope(&response, ui.opacity()));
        InnerResponse { inner, response }
    }

    pub(crate) fn look(&self) -> &Look {
        &self.look
    }

    /// Takes what a timeline has made of the look. With `None`, that is not known yet, and nothing shows.
    pub(crate) fn set_pose(&mut self, pose: Option<&WidgetPose>) {
        self.pose = pose.map_or(Pose::CLEAR, Pose::of);
        if let Some(pose) = pose {
            self.look.filters.clone_from(&pose.filters);
            self.look.backdrop.clone_from(&pose.backdrop);
            self.look.tilt = pose.tilt;
            self.look.perspective = pose.perspective;
        }
    }

    /// Whether contents with this box meet the clip, at rest or as they are seen now.
    pub(crate) fn may_show(&self, rect: Rect, clip: Rect) -> bool {
        let filtered = to_egui(self.look.view().bounds(rect.to_emberlay(), rect.to_emberlay()));
        !filtered.is_finite() || rect.union(self.pose.seen_at(rect, filtered)).intersects(clip)
    }

    fn is_neutral(&self) -> bool {
        self.look.view().is_neutral() && self.pose == Pose::NEUTRAL
    }

    fn into_scope(self, contents: &Response, opacity: f32) -> Scope {
        let Self { look, pose, radius, resources } = self;
        Scope::Look(LookScope { look, pose, id: contents.id, rect: contents.rect, radius, resources, opacity })
    }
}

/// The enclosing clip and opacity act on the filtered picture, so the contents are painted without them.
fn lift_clip_and_opacity(ui: &mut Ui) {
    // egui leaves out what is beyond the clip. A screen's worth more holds any picture that is kept while it scrolls,
    // and still spares most of a long list.
    let to_layer = ui.ctx().layer_transform_from_global(ui.layer_id()).unwrap_or_default();
    let screen = (to_layer * ui.ctx().viewport_rect()).size();
    if ui.clip_rect().is_positive() {
        ui.set_clip_rect(ui.clip_rect().expand2(screen));
    }
    if ui.opacity() > 0.0 {
        ui.set_opacity(1.0);
    }
}
