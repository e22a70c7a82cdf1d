//! Gives the painter the looks that marks hold.

use std::sync::{Arc, LazyLock};

use egui::{CornerRadius, Id, Rect, emath::GuiRounding, epaint::ClippedShape};
use emberlay::{Look, Painter, Resources, RoundedRect, look::LookView};
use glam::Affine2;

use super::{Mark, Scope, marks::Marked, place::Place};
use crate::{ToEmberlay, convert::to_egui};

/// In points: more than the rounding of a backdrop's box and of what it reads.
const SOURCE_MARGIN: f32 = 4.0;

pub(crate) struct LookScope {
    pub look: Look,
    /// The same from pass to pass.
    pub id: Id,
    /// The contents' box, in their `Ui`'s coordinates.
    pub rect: Rect,
    pub radius: CornerRadius,
    pub resources: Option<Arc<Resources>>,
    /// That of the enclosing `Ui`.
    pub opacity: f32,
}

/// What a look has done to the painter.
pub(super) struct Entered {
    /// From the pixels before the look to those of its contents.
    pub inner_from_outer: Affine2,
    /// Whether the look is in sight and changes with the time.
    pub moves: bool,
}

impl LookScope {
    /// Paints the backdrop if there is one in sight, after calling `begin`. Returns whether it did.
    pub(super) fn paint_backdrop(&self, painter: &mut Painter, place: Place, begin: impl FnOnce(&mut Painter)) -> bool {
        let view = LookView { filters: &[], blend: Default::default(), ..self.look.view() };
        view.has_backdrop()
            && painter.scoped(|painter| {
                place.enter(painter);
                painter.opacity(self.opacity);
                let node = self.node(painter, place);
                let is_seen = is_in_sight(painter, view, node);
                if is_seen {
                    begin(painter);
                    painter.look(view, node, self.resources());
                }
                is_seen
            })
    }

    /// Applies all but the backdrop to what follows.
    pub(super) fn enter(&self, painter: &mut Painter, place: Place) -> Entered {
        let view = LookView { backdrop: &[], ..self.look.view() };
        // Contents that are not flattened have the clip and the opacity already.
        if view.flattens() {
            place.enter(painter);
            painter.opacity(self.opacity);
        }
        let node = self.node(painter, place);
        let moves = view.is_animated() && is_in_sight(painter, view, node);
        Entered { inner_from_outer: painter.look(view, node, self.resources()), moves }
    }

    /// The box lies on whole pixels, as egui's frames do. So it also stays the same while it scrolls.
    fn node(&self, painter: &Painter, place: Place) -> RoundedRect {
        let snapped = (place.transform * self.rect).round_to_pixels(painter.viewport().scale);
        RoundedRect::new((place.transform.inverse() * snapped).to_emberlay(), self.radius.to_emberlay())
    }

    fn resources(&self) -> &Resources {
        static BUILT_IN: LazyLock<Resources> = LazyLock::new(Resources::default);
        self.resources.as_deref().unwrap_or(&BUILT_IN)
    }
}

fn is_in_sight(painter: &Painter, view: LookView, node: RoundedRect) -> bool {
    painter.current_opacity() > 0.0 && painter.is_visible(view.bounds(node.rect, node.rect))
}

/// The backdrops that are still to come among a pass's shapes. The next is last.
pub(super) struct Backdrops(Vec<Backdrop>);

struct Backdrop {
    /// Its mark's place among the shapes.
    index: usize,
    /// What it reads, in the viewport's coordinates.
    source: Rect,
}

impl Backdrops {
    pub fn among(shapes: &[ClippedShape]) -> Self {
        let backdrops = shapes.iter().enumerate().rev().filter_map(|(index, clipped)| {
            let (Marked { mark: Mark::Open(scope), .. }, transform) = Marked::of(&clipped.shape)? else { return None };
            let Scope::Look(LookScope { look, rect, .. }) = &**scope else { return None };
            let source = Some(look.view().backdrop_source(rect.to_emberlay())).filter(|source| !source.is_empty())?;
            let source = to_egui(source.transform(transform.to_emberlay())).expand(SOURCE_MARGIN);
            source.intersects(clipped.clip_rect).then_some(Backdrop { index, source })
        });
        Self(backdrops.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Forgets the backdrops that lie behind the shape at this place.
    pub fn advance_to(&mut self, index: usize) {
        while self.0.pop_if(|next| next.index <= index).is_some() {}
    }

    /// A box around the sources that meet these bounds, if any does.
    pub fn reading(&self, bounds: Rect) -> Option<Rect> {
        self.0.iter().map(|backdrop| backdrop.source).filter(|source| source.intersects(bounds)).reduce(Rect::union)
    }
}
