//! Marks, which stand among egui's shapes for what Emberlay will draw there.

use std::sync::Arc;

use egui::{
    Context, LayerId, PaintCallback, Rect, Shape, Vec2, emath::TSTransform, epaint::ClippedShape, layers::ShapeIdx,
};
use emberlay::{DrawnCoverage, Mask};

use crate::{entries::Drawing, fade::Fade};

/// A mark's box is at least this large, so that egui's transform can be read back from it.
const MIN_SIZE: Vec2 = Vec2::splat(8.0);
/// How far a widget's own shapes may reach beyond its box, as strokes and hovered buttons do.
const WIDGET_MARGIN: f32 = 6.0;
/// The most shapes that are passed over in search of a widget's own.
const MAX_SEARCHED_SHAPES: usize = 256;

pub(crate) enum Mark {
    Item(Item),
    /// Covers what follows, up to the matching `Close`.
    Open(Scope),
    Close,
}

pub(crate) struct Item {
    pub drawing: Drawing,
    pub opacity: f32,
    /// How many shapes earlier it belongs.
    pub back: usize,
}

pub(crate) enum Scope {
    /// Covers Emberlay's views.
    Mask(Box<Mask>),
    /// The same, by what a view draws, if it draws anything.
    Drawn { drawing: Option<Drawing>, coverage: DrawnCoverage },
    /// Covers egui's shapes too.
    Fade(Fade),
}

/// A mark with the box that its shape had at first.
pub(super) struct Marked {
    pub mark: Mark,
    rect: Rect,
}

impl Marked {
    /// The mark that a shape is, and all that egui has done to it: from its `Ui`'s coordinates to the viewport's.
    pub fn of(shape: &Shape) -> Option<(&Self, TSTransform)> {
        let Shape::Callback(PaintCallback { rect, callback }) = shape else { return None };
        let marked = callback.downcast_ref::<Self>()?;
        let scaling = rect.size().max_elem() / marked.rect.size().max_elem();
        Some((marked, TSTransform::new(rect.center() - (marked.rect.center() * scaling), scaling)))
    }
}

/// A place among a layer's shapes, which can be given its mark later.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    layer: LayerId,
    index: ShapeIdx,
}

impl Slot {
    pub fn reserve(ctx: &Context, layer: LayerId) -> Self {
        Self { layer, index: ctx.graphics_mut(|layers| layers.entry(layer).add(Rect::NOTHING, Shape::Noop)) }
    }

    pub fn set(self, ctx: &Context, clip: Rect, rect: Rect, mark: Mark) {
        let rect = if rect.is_finite() { rect } else { Rect::ZERO };
        let rect = Rect::from_center_size(rect.center(), rect.size().max(MIN_SIZE));
        let shape = Shape::Callback(PaintCallback { rect, callback: Arc::new(Marked { mark, rect }) });
        ctx.graphics_mut(|layers| layers.entry(self.layer).set(self.index, clip, shape));
    }

    pub fn transform(self, ctx: &Context, transform: TSTransform) {
        let apply = |at: &mut ClippedShape| at.shape.transform(transform);
        ctx.graphics_mut(|layers| layers.entry(self.layer).mutate_shape(self.index, apply));
    }

    /// How many shapes before this place the widget in this box began to paint.
    ///
    /// egui does not say which shapes are a widget's, so they are taken to be the last run of those that lie in its box.
    pub fn shapes_since(self, ctx: &Context, widget: Rect) -> usize {
        let widget = widget.expand(WIDGET_MARGIN);
        ctx.graphics_mut(|layers| {
            let (list, mut back) = (layers.entry(self.layer), 0);
            for distance in 1..=self.index.0 {
                let mut is_own = None;
                // This is the only way to look at one shape without walking past all the others.
                list.mutate_shape(ShapeIdx(self.index.0 - distance), |at| is_own = lies_in(&at.shape, widget));
                match is_own {
                    Some(true) => back = distance,
                    Some(false) if back > 0 => break,
                    _ if distance - back > MAX_SEARCHED_SHAPES => break,
                    _ => {}
                }
            }
            back
        })
    }
}

/// `None` for a shape that shows nothing, such as the place that an unfinished frame keeps for its background.
fn lies_in(shape: &Shape, widget: Rect) -> Option<bool> {
    match shape {
        // A frame's shadow reaches far, so one part speaks for all.
        Shape::Vec(parts) => parts.iter().filter_map(|part| lies_in(part, widget)).max(),
        shape => Some(shape.visual_bounding_rect()).filter(Rect::is_positive).map(|rect| widget.contains_rect(rect)),
    }
}

/// Moves each mark that belongs behind a widget to its place.
pub(super) fn move_back(shapes: &mut Vec<ClippedShape>) {
    let back = |shape: &ClippedShape| match Marked::of(&shape.shape) {
        Some((Marked { mark: Mark::Item(item), .. }, _)) => item.back,
        _ => 0,
    };
    if shapes.iter().any(|shape| back(shape) > 0) {
        let mut numbered: Vec<_> = shapes.drain(..).enumerate().collect();
        numbered.sort_by_cached_key(|(index, shape)| (index.saturating_sub(back(shape)), back(shape) == 0));
        shapes.extend(numbered.into_iter().map(|(_, shape)| shape));
    }
}
