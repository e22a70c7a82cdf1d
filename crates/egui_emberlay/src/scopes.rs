//! Looks, motions, soft edges and masks around a part of a `Ui`.

use std::ops::Range;

use egui::{InnerResponse, Pos2, ScrollArea, Ui, Vec2, scroll_area::ScrollAreaOutput};
use emberlay::{Clip, DrawnCoverage, Mask, Sides, Threshold};

use crate::{
    Attach, MotionResponse, ToEmberlay, UiLook, UiMotion,
    convert::Sealed,
    host::{Item, Mark, Scope, Slot},
    motion, pointer,
    span::Span,
    spot::Spot,
};

/// How far away a side that does not fade is put.
const FAR: f32 = 1e5;

/// Looks, motions, soft edges and masks for a part of a `Ui`. They nest, and cover egui's own shapes and text as well as
/// Emberlay's views. Other crates' paint callbacks are drawn as they are.
pub trait UiExt: Sealed {
    /// Gives the contents a [`Look`](emberlay::Look), a single filter or a [`UiLook`]. The look's box is the contents'.
    ///
    /// This `Ui`'s clip and opacity act on the result, and clips among the contents before the filters. With a neutral
    /// look this is `Ui::scope`.
    ///
    /// ```
    /// use egui_emberlay::{emberlay::look::Filter, prelude::*};
    ///
    /// # egui::__run_test_ui(|ui| {
    /// ui.with_look(Filter::Grayscale(1.0), |ui| ui.button("Locked"));
    /// # });
    /// ```
    fn with_look<R>(&mut self, look: impl Into<UiLook>, add_contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R>;

    /// Has timelines move, turn, scale, fade, tilt and filter the contents. It takes a
    /// [`motion::Preset`](emberlay::motion::Preset), a `&MotionAsset`, a path or a [`UiMotion`].
    ///
    /// The contents keep their place in the layout, and take the pointer where they are seen. While they are as they
    /// would be without the motion, this is `Ui::scope`.
    ///
    /// ```
    /// use egui_emberlay::prelude::*;
    ///
    /// # egui::__run_test_ui(|ui| {
    /// ui.with_motion(MotionPreset::PopIn, |ui| ui.heading("New record"));
    /// # });
    /// ```
    fn with_motion<R>(
        &mut self,
        motion: impl Into<UiMotion>,
        add_contents: impl FnOnce(&mut Ui) -> R,
    ) -> MotionResponse<R>;

    /// Makes the contents a node of this name, for the tracks and cues of the nearest [motion](Self::with_motion) around
    /// this `Ui`. Parts nest, and may share a name. With no motion around it, this is `Ui::scope`.
    fn motion_part<R>(&mut self, name: &str, add_contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
        self.motion_part_with_look(name, emberlay::Look::new(), add_contents)
    }

    /// Like [`motion_part`](Self::motion_part), for a part with a look at rest that tracks can change.
    fn motion_part_with_look<R>(
        &mut self,
        name: &str,
        look: impl Into<UiLook>,
        add_contents: impl FnOnce(&mut Ui) -> R,
    ) -> InnerResponse<R>;

    /// The point of this `Ui` that is seen under the pointer, through the motions, tilts and faces around it and its layer's
    /// transform. `None` with no pointer, on a hidden side, and beyond the horizon.
    fn tilted_pointer_pos(&self) -> Option<Pos2>;

    /// Shows a scroll area whose content fades out over `softness` points, at each edge beyond which there is more.
    ///
    /// The content becomes transparent, so it suits any background.
    fn soft_scroll<R>(
        &mut self,
        area: ScrollArea,
        softness: f32,
        add_contents: impl FnOnce(&mut Ui) -> R,
    ) -> ScrollAreaOutput<R>;

    /// Like [`soft_scroll`](Self::soft_scroll), for a long list: as with `ScrollArea::show_rows`, only the rows in
    /// view are added.
    fn soft_scroll_rows<R>(
        &mut self,
        area: ScrollArea,
        softness: f32,
        row_height: f32,
        rows: usize,
        add_rows: impl FnOnce(&mut Ui, Range<usize>) -> R,
    ) -> ScrollAreaOutput<R>;

    /// Masks the contents. `mask` is given the contents' box.
    fn masked<R>(
        &mut self,
        mask: impl FnOnce(emberlay::Rect) -> Mask,
        add_contents: impl FnOnce(&mut Ui) -> R,
    ) -> InnerResponse<R>;

    /// Like [`masked`](Self::masked), by whatever a view draws in the contents' box: an effect, a line, a model or a
    /// [`Canvas`](crate::Canvas). That view costs a render pass, and is not itself drawn unless the mask says
    /// [`show`](DrawnMask::show).
    fn masked_by<R>(
        &mut self,
        mask: DrawnMask<impl Attach>,
        add_contents: impl FnOnce(&mut Ui) -> R,
    ) -> InnerResponse<R>;
}

/// A view as a mask, for [`UiExt::masked_by`]. Coverage is the view's alpha, or its brightest channel where it adds light.
#[must_use = "give it to `masked_by`"]
pub struct DrawnMask<V> {
    view: V,
    coverage: DrawnCoverage,
    show: bool,
}

impl<V: Attach> DrawnMask<V> {
    /// Shows the contents where the view draws.
    pub fn new(view: V) -> Self {
        Self { view, coverage: DrawnCoverage::default(), show: false }
    }

    /// Sharpens the coverage.
    pub fn with_threshold(mut self, threshold: Threshold) -> Self {
        self.coverage.threshold = threshold;
        self
    }

    /// Hides the contents where the view draws, and shows them elsewhere.
    pub fn inverted(mut self) -> Self {
        self.coverage.inverted = !self.coverage.inverted;
        self
    }

    /// Whether the view is drawn too, beneath the contents.
    pub fn show(mut self, show: bool) -> Self {
        self.show = show;
        self
    }
}

impl Sealed for Ui {}

impl UiExt for Ui {
    fn with_look<R>(&mut self, look: impl Into<UiLook>, add_contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
        look.into().show(self, add_contents)
    }

    fn with_motion<R>(
        &mut self,
        motion: impl Into<UiMotion>,
        add_contents: impl FnOnce(&mut Ui) -> R,
    ) -> MotionResponse<R> {
        motion.into().show(self, add_contents)
    }

    fn motion_part_with_look<R>(
        &mut self,
        name: &str,
        look: impl Into<UiLook>,
        add_contents: impl FnOnce(&mut Ui) -> R,
    ) -> InnerResponse<R> {
        motion::add_part(self, name, look.into(), add_contents)
    }

    fn tilted_pointer_pos(&self) -> Option<Pos2> {
        pointer::position_in(self, self.ctx().pointer_latest_pos()?)
    }

    fn soft_scroll<R>(
        &mut self,
        area: ScrollArea,
        softness: f32,
        add_contents: impl FnOnce(&mut Ui) -> R,
    ) -> ScrollAreaOutput<R> {
        soften(self, softness, |ui| area.show(ui, |ui| Span::around(ui, add_contents)))
    }

    fn soft_scroll_rows<R>(
        &mut self,
        area: ScrollArea,
        softness: f32,
        row_height: f32,
        rows: usize,
        add_rows: impl FnOnce(&mut Ui, Range<usize>) -> R,
    ) -> ScrollAreaOutput<R> {
        let spanned = |ui: &mut Ui, range| Span::around(ui, |ui| add_rows(ui, range));
        soften(self, softness, |ui| area.show_rows(ui, row_height, rows, spanned))
    }

    fn masked<R>(
        &mut self,
        mask: impl FnOnce(emberlay::Rect) -> Mask,
        add_contents: impl FnOnce(&mut Ui) -> R,
    ) -> InnerResponse<R> {
        let InnerResponse { inner: (span, inner), response } = self.scope(|ui| Span::around(ui, add_contents));
        span.cover(self.ctx(), self.clip_rect(), response.rect, Scope::Mask(mask(response.rect.to_emberlay())));
        InnerResponse { inner, response }
    }

    fn masked_by<R>(
        &mut self,
        DrawnMask { view, coverage, show }: DrawnMask<impl Attach>,
        add_contents: impl FnOnce(&mut Ui) -> R,
    ) -> InnerResponse<R> {
        let beneath = show.then(|| Slot::reserve(self.ctx(), self.layer_id()));
        let InnerResponse { inner: (span, inner), response } = self.scope(|ui| Span::around(ui, add_contents));
        let drawing = Spot::mask(self, &response, view);
        if let Some((slot, drawing)) = beneath.zip(drawing) {
            let item = Item { drawing, opacity: self.opacity() };
            slot.set(self.ctx(), self.clip_rect(), response.rect, Mark::Item(item));
        }
        span.cover(self.ctx(), self.clip_rect(), response.rect, Scope::Drawn { drawing, coverage });
        InnerResponse { inner, response }
    }
}

fn soften<R>(
    ui: &mut Ui,
    softness: f32,
    show: impl FnOnce(&mut Ui) -> ScrollAreaOutput<(Span, R)>,
) -> ScrollAreaOutput<R> {
    // egui's own fade paints the background's colour over the edges.
    let strength = std::mem::take(&mut ui.spacing_mut().scroll.fade.strength);
    let ScrollAreaOutput { inner: (span, inner), id, state, content_size, inner_rect } = show(ui);
    ui.spacing_mut().scroll.fade.strength = strength;

    let most = Vec2::splat(if softness > 0.0 { softness } else { 0.0 });
    let beyond = content_size - inner_rect.size() - state.offset;
    let [before, after] = [state.offset, beyond].map(|hidden| hidden.max(Vec2::ZERO).min(most));
    let rect = inner_rect.expand(ui.visuals().clip_rect_margin);
    let softness = Sides { left: before.x, top: before.y, right: after.x, bottom: after.y };
    let padding = softness.map(|width| if width > 0.0 { 0.0 } else { -FAR });
    let clip = Clip::new(rect.to_emberlay()).with_padding(padding).with_softness(softness);
    span.cover(ui.ctx(), ui.clip_rect(), inner_rect, Scope::Clip(clip));
    ScrollAreaOutput { inner, id, state, content_size, inner_rect }
}
