//! Where a view goes: its box, its layer and its place among the shapes.

use std::cell::Cell;

use egui::{Context, Id, LayerId, Order, Rect, Response, Sense, Ui, UiKind, Vec2, emath::TSTransform};
use emberlay::effect::World;

use crate::{
    ToEmberlay,
    entries::Drawing,
    host::{Item, Mark, Slot},
};

/// Puts a view on any widget. The view takes the widget's box and no space of its own, and may reach beyond that box.
///
/// `ui` is the one that the widget is in: its clip and opacity count.
pub trait Attach: Show {
    /// Draws the view in front of the widget, and behind what is added later.
    fn over(self, ui: &Ui, widget: &Response) -> Self::Output {
        self.show(&Spot::over(ui, widget))
    }

    /// Draws the view behind the widget, and in front of what was there before. Call this right after adding the widget.
    fn behind(self, ui: &Ui, widget: &Response) -> Self::Output {
        self.show(&Spot::on(ui, widget, Depth::Behind))
    }

    /// Draws the view in front of all windows, free of clips, masks and looks: for what flies across the screen.
    fn on_top(self, ui: &Ui, widget: &Response) -> Self::Output {
        self.show(&Spot::on(ui, widget, Depth::OnTop))
    }
}

impl<T: Show> Attach for T {}

/// What every view can do. The trait is not exported, so that there are no others.
pub trait Show: Sized {
    /// What the caller learns.
    type Output;

    #[doc(hidden)]
    fn show(self, spot: &Spot) -> Self::Output;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Depth {
    Behind,
    Over,
    OnTop,
    /// The view is a mask, and leaves no mark of its own.
    Mask,
}

#[doc(hidden)]
pub struct Spot<'a> {
    pub(crate) ctx: &'a Context,
    pub(crate) id: Id,
    /// In the layer's coordinates.
    pub(crate) rect: Rect,
    pub(crate) to_global: TSTransform,
    layer: LayerId,
    pub(crate) ui: Option<&'a Ui>,
    /// `None` for a burst.
    #[cfg_attr(not(feature = "scene"), expect(dead_code, reason = "only scenes take the pointer"))]
    pub(crate) widget: Option<&'a Response>,
    depth: Depth,
    /// What a view that is a mask has to draw.
    mask: Cell<Option<Drawing>>,
}

impl<'a> Spot<'a> {
    pub(crate) fn over(ui: &'a Ui, widget: &'a Response) -> Self {
        Self::on(ui, widget, Depth::Over)
    }

    fn on(ui: &'a Ui, widget: &'a Response, depth: Depth) -> Self {
        let to_global = ui.ctx().layer_transform_to_global(widget.layer_id).unwrap_or_default();
        let (id, layer) = (widget.id.with(depth), widget.layer_id);
        Self {
            ctx: ui.ctx(),
            id,
            rect: widget.rect,
            to_global,
            layer,
            ui: Some(ui),
            widget: Some(widget),
            depth,
            mask: Cell::default(),
        }
    }

    /// In front of everything, in the viewport's coordinates.
    pub(crate) fn floating(ctx: &'a Context, id: Id, rect: Rect) -> Self {
        let (to_global, layer) = (TSTransform::IDENTITY, top_layer());
        Self { ctx, id, rect, to_global, layer, ui: None, widget: None, depth: Depth::OnTop, mask: Cell::default() }
    }

    /// Shows a view in a widget's box as a mask. Returns what there is to draw.
    pub(crate) fn mask(ui: &Ui, widget: &Response, view: impl Show) -> Option<Drawing> {
        let spot = Spot::on(ui, widget, Depth::Mask);
        view.show(&spot);
        spot.mask.get()
    }

    /// Gives a view a space of its own.
    pub(crate) fn add(ui: &mut Ui, size: Vec2, view: impl Show) -> Response {
        let response = Self::allocate(ui, size, Sense::hover());
        view.over(ui, &response);
        response
    }

    pub(crate) fn allocate(ui: &mut Ui, size: Vec2, sense: Sense) -> Response {
        let size = if size.is_finite() { size.max(Vec2::ZERO) } else { Vec2::ZERO };
        ui.allocate_exact_size(size, sense).1
    }

    /// The point under the pointer, or under a finger that has just been lifted, in the layer's coordinates.
    #[cfg(feature = "scene")]
    pub(crate) fn pointer(&self) -> Option<egui::Pos2> {
        let pointer = self.ctx.pointer_interact_pos()?;
        match self.ui.filter(|ui| self.depth != Depth::OnTop && ui.layer_id() == self.layer) {
            Some(ui) => crate::pointer::position_in(ui, pointer),
            None => Some(self.to_global.inverse() * pointer),
        }
    }

    /// The nearest scroll area's content, or else the layer.
    pub(crate) fn world(&self) -> World {
        let Some(ui) = self.ui.filter(|_| self.depth != Depth::OnTop) else { return World::ROOT };
        let mut around = ui.stack().iter();
        let (id, origin) = match around.find(|outer| outer.kind() == Some(UiKind::ScrollArea) || outer.is_area_ui()) {
            Some(content) if !content.is_area_ui() => (content.id, content.max_rect.min.to_vec2()),
            _ => (self.layer.id, Vec2::ZERO),
        };
        World::new(id.value(), (self.to_global * TSTransform::from_translation(origin)).to_emberlay())
    }

    /// Leaves the mark for a drawing.
    pub(crate) fn mark(&self, drawing: Drawing) {
        if self.ui.is_some_and(|ui| !ui.is_visible() || ui.opacity() <= 0.0) {
            return;
        }
        if self.depth == Depth::Mask {
            return self.mask.set(Some(drawing));
        }
        let item = Item { drawing, opacity: self.ui.map_or(1.0, Ui::opacity) };
        if self.depth == Depth::OnTop {
            let slot = Slot::reserve(self.ctx, top_layer());
            slot.set(self.ctx, self.ctx.viewport_rect(), self.rect, Mark::Item(item));
            slot.transform(self.ctx, self.to_global);
            return;
        }
        // A window's response is in another layer than the `Ui` that showed it.
        let clip = self.ui.filter(|ui| ui.layer_id() == self.layer).map_or(Rect::EVERYTHING, Ui::clip_rect);
        let slot = Slot::reserve(self.ctx, self.layer);
        let is_seen = self.rect.intersects(clip);
        let back = if self.depth == Depth::Behind && is_seen { slot.shapes_since(self.ctx, self.rect) } else { 0 };
        slot.moved_back(back).set(self.ctx, clip, self.rect, Mark::Item(item));
    }
}

/// A widget's box in the viewport's coordinates.
pub(crate) fn global_rect(widget: &Response) -> Rect {
    widget.ctx.layer_transform_to_global(widget.layer_id).unwrap_or_default() * widget.rect
}

fn top_layer() -> LayerId {
    LayerId::new(Order::Foreground, Id::new("emberlay"))
}
