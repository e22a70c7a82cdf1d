//! Gives the painter the looks that marks hold.

use std::sync::{Arc, LazyLock};

use egui::{CornerRadius, Id, Rect, emath::GuiRounding, epaint::ClippedShape};
use emberlay::{Look, Painter, Resources, RoundedRect, look::LookView};
use glam::Affine2;

use super::{Mark, Scope, marks::Marked, place::Place};
use crate::{ToEmberlay, convert::to_egui, entries::Entries, pose::Pose, state::State};

/// In points: more than the rounding of a backdrop's box and of what it reads.
const SOURCE_MARGIN: f32 = 4.0;

pub(crate) struct LookScope {
    pub look: Look,
    pub pose: Pose,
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
    /// Whether all of the contents go into the list, where the enclosing clip and opacity act on them.
    pub(super) fn takes_over(&self) -> bool {
        self.look.view().flattens() || self.pose != Pose::NEUTRAL
    }

    /// Paints the backdrop if there is one in sight, after calling `begin`. Returns whether it did.
    pub(super) fn paint_backdrop(&self, painter: &mut Painter, place: Place, begin: impl FnOnce(&mut Painter)) -> bool {
        let view = LookView { filters: &[], blend: Default::default(), ..self.look.view() };
        view.has_backdrop()
            && painter.scoped(|painter| {
                self.place(painter, place);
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
        // Contents that are not taken over have the clip and the opacity already.
        let posed = if self.takes_over() { self.place(painter, place) } else { Affine2::IDENTITY };
        let node = self.node(painter, place);
        let moves = view.is_animated() && is_in_sight(painter, view, node);
        Entered { inner_from_outer: painter.look(view, node, self.resources()) * posed, moves }
    }

    /// Applies the enclosing clip and opacity, and the pose. Returns what the pose does to the pixels.
    fn place(&self, painter: &mut Painter, place: Place) -> Affine2 {
        place.enter(painter);
        painter.opacity(self.opacity * self.pose.opacity);
        if !self.pose.is_seen() {
            // Culling goes by clips alone, and what is culled asks for no repaint.
            painter.clip(emberlay::Rect::NOTHING);
        }
        let (before, pose) = (painter.target_from_local(), self.pose.transform(self.rect));
        painter.transform(pose);
        if pose == Affine2::IDENTITY { pose } else { painter.target_from_local() * before.inverse() }
    }

    /// The box lies on whole pixels, as egui's frames do. So it also stays the same while it scrolls.
    fn node(&self, painter: &Painter, place: Place) -> RoundedRect {
        let snapped = (place.transform * self.rect).round_to_pixels(painter.viewport().scale);
        RoundedRect::new((place.transform.inverse() * snapped).to_emberlay(), self.radius.to_emberlay())
    }

    /// What the backdrop reads, if the look has one within the clip. Both are in the viewport's coordinates.
    fn backdrop_source(&self, viewport_from_contents: Affine2, clip: Rect) -> Option<Rect> {
        let source = Some(self.look.view().backdrop_source(self.rect.to_emberlay())).filter(|read| !read.is_empty())?;
        Some(to_egui(source.transform(viewport_from_contents)).expand(SOURCE_MARGIN))
            .filter(|read| read.intersects(clip))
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
    pub fn among(shapes: &[ClippedShape], entries: &Entries) -> Self {
        let mut backdrops = Vec::new();
        // For each open scope: from where its contents are laid out to where poses put them, in the viewport.
        let mut poses = Vec::new();
        for (index, clipped) in shapes.iter().enumerate() {
            let Some((Marked { mark, .. }, transform)) = Marked::of(&clipped.shape) else { continue };
            let outer = poses.last().copied().unwrap_or(Affine2::IDENTITY);
            let transform = transform.to_emberlay();
            let source = match mark {
                Mark::Open(scope) => {
                    let look = if let Scope::Look(look) = &**scope { Some(look) } else { None };
                    let pose = look.map_or(Affine2::IDENTITY, |look| look.pose.transform(look.rect));
                    poses.push(outer * transform * pose * transform.inverse());
                    look.and_then(|look| look.backdrop_source(transform * pose, clipped.clip_rect))
                }
                Mark::Close => {
                    poses.pop();
                    None
                }
                // A scene does not say how far its backdrops read.
                Mark::Item(item) => (entries.get(item.drawing).and_then(State::backdrop_reach))
                    .filter(|reach| reach.transform(transform).overlaps(clipped.clip_rect.to_emberlay()))
                    .map(|_| Rect::EVERYTHING),
            };
            let posed = |source: Rect| match source.is_finite() {
                true => to_egui(source.to_emberlay().transform(outer)),
                false => source,
            };
            backdrops.extend(source.map(|source| Backdrop { index, source: posed(source) }));
        }
        backdrops.reverse();
        Self(backdrops)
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
