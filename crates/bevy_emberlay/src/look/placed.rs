//! The looks of one frame, each with the look around it.
//!
//! Bevy lays all nodes out in *flat* pixels: those of the viewport, as if there were no looks. Inside a look, the
//! painter's transform leads from flat pixels to the look's own.

use std::sync::Arc;

use bevy::{math::Affine2, prelude::*};
use emberlay::{
    Blend, DrawList, Look, Painter, Rect, Resources, RoundedRect, Viewport,
    look::{Face, LookView},
};

use super::PreparedLook;
use crate::{Clock, tree::NodeBoxItem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LookId(u32);

/// A backdrop is drawn by itself, so that a node which has nothing more can stay Bevy's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LookPart {
    Backdrop,
    Subtree,
}

#[derive(Clone)]
pub(crate) struct PlacedLook {
    look: Arc<Look>,
    resources: Arc<Resources>,
    clock: Clock,
    pub part: LookPart,
    shape: RoundedRect,
    flat_from_node: Affine2,
    viewport: UVec2,
    pub outer: Option<LookId>,
    /// What `Overflow` leaves of the result.
    pub clip: Option<Rect>,
    /// Whether this look or one around it is tilted.
    pub is_tilted: bool,
    /// The flat pixels of the content that may count. [`Looks::find_rooms`] sets this and the next.
    pub room: Rect,
    pub flat_from_own: Affine2,
}

/// Seconds by each [`Clock`].
#[derive(Clone, Copy, Default)]
pub(crate) struct LookTimes {
    pub game: f32,
    pub real: f32,
}

impl PreparedLook {
    /// One part of the look on its node, unless that part changes nothing.
    pub fn place(
        &self,
        part: LookPart,
        node: &NodeBoxItem,
        outer: Option<LookId>,
        clip: Option<Rect>,
        looks: &Looks,
    ) -> Option<PlacedLook> {
        let view = self.look.view();
        let is_in_tilt = outer.is_some_and(|outer| looks[outer].is_tilted);
        let has_effect = match part {
            LookPart::Backdrop => view.has_backdrop(),
            LookPart::Subtree => view.flattens() || view.face == Face::Back || (view.face == Face::Front && is_in_tilt),
        };
        has_effect.then(|| PlacedLook {
            look: self.look.clone(),
            resources: self.resources.clone(),
            clock: self.clock,
            part,
            shape: node.shape(),
            flat_from_node: node.target_from_node(),
            viewport: node.viewport().size().as_uvec2(),
            outer,
            clip,
            is_tilted: is_in_tilt || !view.tilt.is_flat(),
            room: Rect::NOTHING,
            flat_from_own: Affine2::IDENTITY,
        })
    }
}

impl PlacedLook {
    fn view(&self) -> LookView<'_> {
        let whole = self.look.view();
        match self.part {
            LookPart::Backdrop => LookView { filters: &[], blend: Blend::Alpha, ..whole },
            LookPart::Subtree => LookView { backdrop: &[], ..whole },
        }
    }

    /// What the look may draw on, given the bounds of its content. Both are flat pixels.
    pub fn bounds(&self, content: Rect) -> Rect {
        let content = content.transform(self.flat_from_node.inverse());
        self.view().bounds(self.shape.rect, content).transform(self.flat_from_node)
    }

    /// The flat pixels that a backdrop reads.
    pub fn backdrop_source(&self) -> Rect {
        self.view().backdrop_source(self.shape.rect).transform(self.flat_from_node)
    }

    /// Cuts what follows as the node's ancestors do.
    pub fn apply_clip(&self, painter: &mut Painter) {
        let Some(clip) = self.clip else { return };
        // `Overflow` can leave an axis endless, which no turned clip can be.
        let in_view = painter.visible_rect().expand(Vec2::splat(2.0)).transform(painter.target_from_local().inverse());
        painter.clip(clip.intersect(in_view));
    }

    /// Gives what follows the look. The painter is in flat pixels before and after, and when `mask` is called.
    pub fn apply(&self, times: LookTimes, painter: &mut Painter, mask: impl FnMut(&mut Painter)) {
        painter.set_time(if self.clock == Clock::Real { times.real } else { times.game });
        self.apply_view(self.view(), painter, mask);
    }

    /// The same for what moves or hides the node, which is all that a pointer meets.
    pub fn apply_tilt(&self, painter: &mut Painter, mask: impl FnMut(&mut Painter)) {
        let LookView { tilt, face, .. } = self.view();
        self.apply_view(LookView { tilt, face, ..default() }, painter, mask);
    }

    fn apply_view(&self, view: LookView, painter: &mut Painter, mut mask: impl FnMut(&mut Painter)) {
        let from_flat = painter.target_from_local();
        painter.transform(self.flat_from_node);
        let moved = painter.look_with(view, self.shape, &self.resources, |painter, part, moved| {
            if part == emberlay::OwnCoverage::Mask {
                let from_node = painter.target_from_local();
                painter.set_target_from_local(moved * from_flat);
                mask(painter);
                painter.set_target_from_local(from_node);
            }
        });
        painter.set_target_from_local(moved * from_flat);
    }
}

#[derive(Clone, Default)]
pub(crate) struct Looks(Vec<PlacedLook>);

impl std::ops::Index<LookId> for Looks {
    type Output = PlacedLook;

    fn index(&self, LookId(index): LookId) -> &PlacedLook {
        &self.0[index as usize]
    }
}

impl Looks {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_tilt(&self) -> bool {
        self.0.iter().any(|look| look.is_tilted)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    pub fn add(&mut self, look: PlacedLook) -> LookId {
        self.0.push(look);
        LookId(self.0.len() as u32 - 1)
    }

    /// Takes a painter in the viewport's pixels into those of a look, for draws that are later replayed under it.
    pub fn enter_space(&self, look: Option<LookId>, painter: &mut Painter) {
        let Some(look) = look.map(|id| &self[id]) else { return };
        self.enter_space(look.outer, painter);
        look.apply_clip(painter);
        let from_flat = painter.target_from_local();
        painter.transform(look.flat_from_node);
        let moved = painter.enter_look_space(look.view(), look.shape);
        painter.set_target_from_local(moved * from_flat);
    }

    /// Asks the core which pixels each look has, and how many of them can count.
    pub fn find_rooms(&mut self, scratch: &mut DrawList) {
        let mut index = 0;
        while let Some(&PlacedLook { viewport, .. }) = self.0.get(index) {
            let mut painter = Painter::new(scratch, Viewport::new(viewport.x, viewport.y));
            while self.0.get(index).is_some_and(|look| look.viewport == viewport) {
                let (visible, flat_from_own) = painter.scoped(|painter| {
                    self.enter_space(Some(LookId(index as u32)), painter);
                    (painter.visible_rect(), painter.target_from_local().inverse())
                });
                let look = &mut self.0[index];
                look.room = if visible.is_empty() { Rect::NOTHING } else { visible.transform(flat_from_own) };
                look.flat_from_own = flat_from_own;
                index += 1;
            }
        }
    }
}
