//! Soft edges and masks around a part of a `Ui`.

use std::ops::Range;

use egui::{InnerResponse, Rect, ScrollArea, Ui, Vec2, scroll_area::ScrollAreaOutput};
use emberlay::{DrawnCoverage, Mask, Threshold};

use crate::{
    Attach, ToEmberlay,
    convert::Sealed,
    fade::Fade,
    host::{self, Item, Mark, Scope, Slot},
    spot::Spot,
};

/// Soft edges and masks for a part of a `Ui`. They nest, and their coverages multiply.
pub trait UiExt: Sealed {
    /// Shows a scroll area whose content fades out over `softness` points, at each edge beyond which there is more.
    ///
    /// egui's own shapes and Emberlay's views both become transparent, so it suits any background.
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

    /// Masks Emberlay's views among the contents, but not egui's own shapes. `mask` is given the contents' box.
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
        span.cover(self, response.rect, Scope::Mask(mask(response.rect.to_emberlay()).into()));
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
            let item = Item { drawing, opacity: self.opacity(), back: 0 };
            slot.set(self.ctx(), self.clip_rect(), response.rect, Mark::Item(item));
        }
        span.cover(self, response.rect, Scope::Drawn { drawing, coverage });
        InnerResponse { inner, response }
    }
}

/// A run of shapes, whose cover is known only once they are laid out.
struct Span {
    open: Slot,
    close: Slot,
}

impl Span {
    fn around<R>(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui) -> R) -> (Self, R) {
        let layer = ui.layer_id();
        let open = Slot::reserve(ui.ctx(), layer);
        let inner = add_contents(ui);
        (Self { open, close: Slot::reserve(ui.ctx(), layer) }, inner)
    }

    fn cover(self, ui: &Ui, rect: Rect, scope: Scope) {
        // It is the plugin that reads marks, and there may have been no view to add it.
        host::with_states(ui.ctx(), |_, _| ());
        self.open.set(ui.ctx(), ui.clip_rect(), rect, Mark::Open(scope));
        self.close.set(ui.ctx(), ui.clip_rect(), rect, Mark::Close);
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
    span.cover(ui, inner_rect, Scope::Fade(Fade { rect, before, after }));
    ScrollAreaOutput { inner, id, state, content_size, inner_rect }
}
