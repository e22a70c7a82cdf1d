//! Paints looks.
//!
//! A look's content goes into a layer. When it begins, its filters become [`Action`]s, in that layer's pixels. When it
//! ends, each action that reads its neighbours adds layers of [`Step`](crate::list::Step)s, and the last picture is
//! drawn with the operations that are left.
//!
//! ```text
//! space: where the layer lies -> actions, inks: from filters -> steps, blur, spread: layers -> the picture's draw
//! ```

mod actions;
mod backdrop;
mod blur;
mod inks;
mod inline;
mod space;
mod spread;
mod steps;

use std::ops::Range;

use glam::{Affine2, Vec2};

use self::{
    actions::{Action, FilterFrame},
    backdrop::{DeferredBackdrop, PendingBackdrop},
    space::{LookSpace, Phases, SpaceKind},
    steps::{Chain, Picture},
};
use super::{Painter, layers::LayerRole, order::Queued};
use crate::{
    Blend, Rect, Resources, Sides,
    list::{Beyond, Blending, LayerKind, LinkShape},
    look::{Face, Filter, LookBox, LookView, Tilt, effective, has_effect, reach_of},
};

/// The part of a node's own coverage that [`Painter::look_with`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OwnCoverage {
    /// The node's mask, which acts on the filtered picture and tilts with it.
    Mask,
    /// The node's clip, which acts before the filters.
    Clip,
}

/// The side of the nearest tilted node that is seen.
#[derive(Clone, Copy, Debug)]
pub(super) enum Side {
    Front,
    /// With the transform, in target space, that makes what is on the back read the right way round.
    Back(Affine2),
}

/// Working memory for looks.
#[derive(Debug, Default)]
pub(super) struct Looks {
    open: Vec<OpenLook>,
    actions: Vec<Action>,
    backdrops: Vec<PendingBackdrop>,
    /// Whether the output's backdrops wait for a second step.
    pub defers_backdrops: bool,
    /// The backdrops that wait, in the order of the output.
    pub deferred: Vec<DeferredBackdrop>,
    /// How many draws have been repeated for backdrops.
    repeated_draws: usize,
    /// Those for one backdrop.
    behind: Vec<Queued>,
    phases: Phases,
}

impl Looks {
    pub fn end_frame(&mut self) {
        if !std::mem::take(&mut self.defers_backdrops) {
            self.forget_actions();
        }
        self.backdrops.clear();
        self.repeated_draws = 0;
    }

    /// Both steps of a frame that is painted in two must find a node at the same place.
    pub fn begin_frame(&mut self) {
        self.phases.begin_frame();
        self.forget_actions();
    }

    fn forget_actions(&mut self) {
        self.actions.clear();
        self.deferred.clear();
    }
}

/// A look whose layer is being painted.
#[derive(Debug)]
struct OpenLook {
    space: LookSpace,
    actions: Range<usize>,
    share_from_pixel: Affine2,
    blend: Blend,
    id: Option<u64>,
}

/// One of the two layers that a look may need.
#[derive(Clone, Copy)]
struct Flattening<'a> {
    node: LookBox,
    filters: &'a [Filter],
    tilt: Tilt,
    blend: Blend,
    /// `None` if only the space is entered.
    resources: Option<&'a Resources>,
}

impl Painter<'_> {
    /// Gives what follows a look, until the state is restored. `node` is the box of what has the look, in the present
    /// coordinates, and `resources` has the images and shaders that the filters name.
    ///
    /// Call this after the clips, masks and opacity that should act on the result. A clip that follows acts before the
    /// filters, so that a shadow falls outside it.
    ///
    /// A filtered or tilted picture may have pixels of its own. The painter's transform then leads to those, and the
    /// result is the transform from the target space before the call to the one after it. Only code that calls
    /// [`set_target_from_local`](Self::set_target_from_local) needs that.
    pub fn look<'l>(
        &mut self,
        look: impl Into<LookView<'l>>,
        node: impl Into<LookBox>,
        resources: &Resources,
    ) -> Affine2 {
        self.look_with(look, node, resources, |_, _, _| {})
    }

    /// Like [`look`](Self::look), for a node with a mask and a clip of its own, which `cover` applies when it is asked.
    ///
    /// It is asked twice if the look has a backdrop. Its last argument is the transform that `look` gives, so far.
    pub fn look_with<'l>(
        &mut self,
        look: impl Into<LookView<'l>>,
        node: impl Into<LookBox>,
        resources: &Resources,
        mut cover: impl FnMut(&mut Self, OwnCoverage, Affine2),
    ) -> Affine2 {
        self.enter_look(look.into(), node.into(), Some(resources), &mut cover)
    }

    /// Goes into the pixels that [`look`](Self::look) would, and applies nothing.
    ///
    /// This is for the first step of a frame that is painted in two: the second [replays](Self::replay) what follows
    /// under the look itself. Clips and masks so far are lifted if the look flattens.
    pub fn enter_look_space<'l>(&mut self, look: impl Into<LookView<'l>>, node: impl Into<LookBox>) -> Affine2 {
        self.enter_look(look.into(), node.into(), None, &mut |_, _, _| {})
    }

    fn enter_look(
        &mut self,
        look: LookView,
        node: LookBox,
        resources: Option<&Resources>,
        cover: &mut dyn FnMut(&mut Self, OwnCoverage, Affine2),
    ) -> Affine2 {
        let LookView { filters, backdrop, tilt, face, blend } = look;
        let mut moved = self.turn_to(face);
        let node = if node.shape.rect.is_finite() { node } else { LookBox::new(Rect::UNIT) };
        let node = LookBox { id: node.id.map(|id| self.own_id(id)), ..node };
        if tilt.hide_back && tilt.shows_back() {
            self.hide();
        }
        let tilting = Flattening { node, filters: &[], tilt, blend, resources };
        if let Some(resources) = resources.filter(|_| has_effect(backdrop)) {
            self.backdrop(backdrop, tilting, resources, &mut |painter, part, inner| {
                cover(painter, part, inner * moved)
            });
        }
        let mut filtering = Flattening { filters, tilt: Tilt::default(), ..tilting };
        if !tilt.is_flat() {
            moved = self.flatten_look(tilting) * moved;
            filtering = Flattening { node: LookBox::new(node.shape), blend: Blend::Alpha, ..filtering };
        }
        cover(self, OwnCoverage::Mask, moved);
        if has_effect(filters) || (look.blends() && tilt.is_flat()) {
            moved = self.flatten_look(filtering) * moved;
        }
        let first_link = self.list.links.len();
        cover(self, OwnCoverage::Clip, moved);
        // The clip acts on the flattened picture. Under a hard one, that is the same as on each draw.
        let is_soft = |shape: &LinkShape| matches!(shape, LinkShape::Box { softness, .. } if *softness != Sides::ZERO);
        if look.flattens() && self.list.links[first_link..].iter().any(|link| is_soft(&link.shape)) {
            self.isolate();
        }
        self.state.target_from_flat = moved * self.state.target_from_flat;
        moved
    }

    /// Hides what follows. The empty layer also holds what is [unmasked](Self::unmask), as a look's own would.
    fn hide(&mut self) {
        self.fold_clip(Rect::NOTHING);
        self.isolate();
    }

    /// Hides or mirrors what follows, and gives the mirroring.
    fn turn_to(&mut self, face: Face) -> Affine2 {
        match (face, self.state.side) {
            (Face::Both, _) | (Face::Front, Side::Front) => {}
            (Face::Front, Side::Back(_)) | (Face::Back, Side::Front) => self.hide(),
            (Face::Back, Side::Back(mirror)) => {
                self.state.transform = mirror * self.state.transform;
                self.state.side = Side::Back(Affine2::IDENTITY);
                return mirror;
            }
        }
        Affine2::IDENTITY
    }

    /// Opens a layer for filters or a tilt, and gives the transform into its pixels.
    fn flatten_look(&mut self, flattening: Flattening) -> Affine2 {
        let Flattening { node, filters, tilt, blend, resources } = flattening;
        let reach = reach_of(filters, node.shape.rect);
        let kind = if !tilt.is_flat() {
            SpaceKind::Tilted(tilt)
        } else if effective(filters).any(|filter| actions::reads_neighbours(filter, node.shape.rect)) {
            SpaceKind::Upright
        } else {
            SpaceKind::Any
        };
        let Some(space) = self.look_space(node, reach, kind) else {
            self.hide();
            return Affine2::IDENTITY;
        };
        if let Some(resources) = resources {
            let frame = FilterFrame::new(node.shape.rect, space.inner_from_node);
            let actions = self.compile_filters(filters, &frame, resources);
            let share_from_pixel = frame.share_from_pixel;
            self.list.scratch.looks.open.push(OpenLook { space, actions, share_from_pixel, blend, id: node.id });
            let hit_space = self.hit_space_into(space.projected_from_outer());
            self.open_layer_over(LayerRole::Look, space.room, hit_space);
        } else {
            self.state.coverage = super::coverage::Coverage::within(space.room);
        }
        self.state.transform = space.inner_from_node;
        self.state.side = match self.state.side {
            _ if tilt.shows_back() => Side::Back(space.back_mirror(node.shape.rect, tilt)),
            Side::Back(mirror) if tilt.is_flat() => {
                Side::Back(space.inner_from_outer * mirror * space.inner_from_outer.inverse())
            }
            Side::Front | Side::Back(_) => Side::Front,
        };
        space.inner_from_outer
    }

    /// Draws the innermost look, whose draws are in the queue.
    #[inline(never)]
    pub(super) fn close_look(&mut self, kind: LayerKind) {
        let Some(look) = self.list.scratch.looks.open.pop() else { return };
        self.state.hit = None;
        let can_inline = self.can_inline(&look);
        self.list.scratch.looks.phases.note_inlining(look.id, can_inline);
        if can_inline && look.space.drift == Vec2::ZERO {
            return self.inline(&look);
        }
        let OpenLook { space, actions, share_from_pixel, blend, id: _ } = look;
        if !space.to_outer(self.queue_bounds().expand(space.reach)).overlaps(self.visible_rect()) {
            return;
        }
        let Some(content) = self.end_layer(kind, space.room, false) else { return };
        // The margin lets the picture's edge fade when it is drawn between pixels.
        let layer = &mut self.list.layers[content.index as usize];
        layer.bounds = layer.bounds.expand(Vec2::ONE);
        layer.is_kept = true;
        self.list.filter_work += layer.texels();
        let picture = Picture::of_pixels(content.index, layer.bounds);
        let mut chain = Chain::new(picture, kind, space.room, Beyond::Nothing, share_from_pixel);
        self.run_actions(&mut chain, actions);
        if let Some(projection) = space.projection {
            let visible = self.visible_rect().expand(Vec2::ONE);
            self.project(&mut chain, projection, Rect::new(visible.min + space.drift, visible.max + space.drift));
        }
        let Some(picture) = chain.picture.map(|picture| picture.moved(-space.drift)) else { return };
        let Some(mut draw) = self.begin_draw_over(picture.bounds(), Affine2::IDENTITY) else { return };
        self.show_picture(&mut draw, picture, chain.pending_ops(Affine2::from_translation(space.drift)));
        draw.additive = matches!(blend, Blend::Additive | Blend::SoftAdditive);
        draw.blending = Blending::of(blend);
        self.submit(&mut draw);
    }

    fn queue_bounds(&self) -> Rect {
        let scratch = &self.list.scratch;
        scratch
            .queue
            .iter()
            .fold(Rect::NOTHING, |bounds, queued| bounds.union(scratch.draws[queued.draw as usize].bounds))
    }
}
