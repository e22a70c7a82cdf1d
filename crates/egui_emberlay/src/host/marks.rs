//! Marks, which stand among egui's shapes for what Emberlay will draw there.

use std::sync::Arc;

use egui::{
    Context, LayerId, PaintCallback, Rect, Shape, Vec2, emath::TSTransform, epaint::ClippedShape, layers::ShapeIdx,
};
use emberlay::{Clip, DrawnCoverage, Mask};

use super::LookScope;
use crate::entries::Drawing;

/// A mark's box is at least this large, so that egui's transform can be read back from it.
const MIN_SIZE: Vec2 = Vec2::splat(8.0);
/// How far a widget's own shapes may reach beyond its box, as strokes and hovered buttons do.
const WIDGET_MARGIN: f32 = 6.0;
/// The most shapes that are passed over in search of a widget's own.
const MAX_SEARCHED_SHAPES: usize = 256;

pub(crate) enum Mark {
    Item(Item),
    /// Covers what follows, up to the matching `Close`.
    Open(Arc<Scope>),
    Close,
}

pub(crate) struct Item {
    pub drawing: Drawing,
    pub opacity: f32,
}

pub(crate) enum Scope {
    Mask(Mask),
    /// A mask by what a view draws, if it draws anything.
    Drawn {
        drawing: Option<Drawing>,
        coverage: DrawnCoverage,
    },
    Clip(Clip),
    Look(LookScope),
}

/// A mark with the box that its shape had at first.
pub(super) struct Marked {
    pub mark: Mark,
    rect: Rect,
    /// How many shapes earlier it belongs.
    back: usize,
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
    back: usize,
}

impl Slot {
    pub fn reserve(ctx: &Context, layer: LayerId) -> Self {
        Self { layer, index: ctx.graphics_mut(|layers| layers.entry(layer).add(Rect::NOTHING, Shape::Noop)), back: 0 }
    }

    /// Whether anything has been painted in a layer in this pass.
    pub fn has_shapes(ctx: &Context, layer: LayerId) -> bool {
        ctx.graphics(|layers| {
            layers.get(layer).is_some_and(|list| list.all_entries().any(|at| at.shape != Shape::Noop))
        })
    }

    /// The mark will move this many shapes back.
    pub fn moved_back(self, back: usize) -> Self {
        Self { back, ..self }
    }

    /// The mark will move behind all of its layer's shapes.
    pub fn at_start(self) -> Self {
        self.moved_back(self.index.0)
    }

    pub fn set(self, ctx: &Context, clip: Rect, rect: Rect, mark: Mark) {
        let rect = if rect.is_finite() { rect } else { Rect::ZERO };
        let rect = Rect::from_center_size(rect.center(), rect.size().max(MIN_SIZE));
        let shape = Shape::Callback(PaintCallback { rect, callback: Arc::new(Marked { mark, rect, back: self.back }) });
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

/// Moves each mark that belongs behind a widget or a window to its place.
pub(super) fn move_back(shapes: &mut Vec<ClippedShape>) {
    if shapes.iter().all(|shape| Marked::of(&shape.shape).is_none_or(|(marked, _)| marked.back == 0)) {
        return;
    }
    // Of those that come to one place, the start of a scope is first, and the shape that was there last.
    let key = |index: usize| match Marked::of(&shapes[index].shape) {
        Some((marked, _)) if marked.back > 0 => {
            (place_before(&shapes[..index], marked.back), u8::from(!matches!(marked.mark, Mark::Open(_))))
        }
        _ => (index, 2),
    };
    let keys: Vec<_> = (0..shapes.len()).map(key).collect();
    let mut keyed: Vec<_> = keys.into_iter().zip(shapes.drain(..)).collect();
    keyed.sort_by_key(|&(key, _)| key);
    shapes.extend(keyed.into_iter().map(|(_, shape)| shape));
}

/// The place `back` shapes before the end of these, or the nearest one that lies in the same scope as the end.
fn place_before(shapes: &[ClippedShape], back: usize) -> usize {
    let mut depth = 0;
    for (index, shape) in shapes.iter().enumerate().rev() {
        if depth == 0 && shapes.len() - index > back {
            return index + 1;
        }
        match Marked::of(&shape.shape).map(|(marked, _)| &marked.mark) {
            Some(Mark::Close) => depth += 1,
            Some(Mark::Open(_)) if depth == 0 => return index + 1,
            Some(Mark::Open(_)) => depth -= 1,
            Some(Mark::Item(_)) | None => {}
        }
    }
    0
}
