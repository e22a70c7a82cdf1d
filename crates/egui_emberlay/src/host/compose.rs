//! From a finished pass's shapes to one draw list, and the callbacks that draw its segments.
//!
//! One of egui's own shapes goes one of three ways:
//!
//! - A look or a mask changes the shape. It is painted into the list, and egui does not get it.
//! - The shape lies behind a backdrop. egui draws it, and a copy goes into a segment that only backdrops see.
//! - Otherwise egui draws it, and the list knows nothing of it.

use std::sync::Arc;

use egui::{Context, Rect, Shape, Vec2, epaint::ClippedShape, mutex::Mutex};
use emberlay::{Painter, Segment, Viewport};
use glam::Affine2;

use super::{
    Gpu, Item, Mark, Scope, Window,
    gpu::Output,
    looks::Backdrops,
    marks::{self, Marked},
    meshes::MeshPainter,
    phases::{self, Phases},
    place::Place,
};
use crate::{ToEmberlay, state::States};

/// How many pixels anti-aliasing may reach beyond a shape's bounds.
const FEATHERING: f32 = 2.0;

/// What composing a pass has found out.
#[derive(Default)]
pub(super) struct Composed {
    /// Whether anything in sight moves.
    pub moves: bool,
    pub draw_calls: u32,
}

/// Paints the marks and what they cover, and takes those out of the shapes.
pub(super) fn compose(
    ctx: &Context,
    shapes: &mut Vec<ClippedShape>,
    viewport: Viewport,
    window: &mut Window,
    gpu: Option<&Gpu>,
) -> Composed {
    let Output { list, textures, passes, .. } = &mut *window.output.lock();
    let painter = Painter::new(list, viewport);
    textures.begin_pass();
    if !shapes.iter().any(|shape| Marked::of(&shape.shape).is_some()) {
        *passes = 0;
        return Composed::default();
    }
    marks::move_back(shapes);

    let given = std::mem::replace(shapes, Vec::with_capacity(shapes.len()));
    let backdrops = Backdrops::among(&given, &window.states.entries);
    let composer = Composer {
        painter,
        states: &mut window.states,
        phases: &mut window.phases,
        meshes: gpu.map(|gpu| MeshPainter::new(ctx, gpu, textures)),
        outlet: Outlet {
            shapes,
            gpu,
            output: &window.output,
            after_callback: None,
            unseen: Vec::new(),
            is_unseen: false,
        },
        backdrops,
        scopes: Vec::new(),
        level: Level { inner_from_target: Affine2::IDENTITY, is_flattened: false, clip: Rect::EVERYTHING },
        nudge: Vec2::ZERO,
        moves: false,
    };
    let (moves, outlet) = composer.run(given);
    if outlet.after_callback.is_none() {
        *passes = 0;
    }
    let seen = list.batches().iter().filter(|batch| outlet.unseen.binary_search(&batch.segment).is_err());
    Composed { moves, draw_calls: seen.count() as u32 }
}

struct Composer<'a, 'out> {
    painter: Painter<'a>,
    states: &'a mut States,
    phases: &'a mut Phases,
    /// `None` until a GPU is installed. egui then draws all of its shapes.
    meshes: Option<MeshPainter<'a>>,
    outlet: Outlet<'out>,
    backdrops: Backdrops,
    scopes: Vec<OpenScope>,
    level: Level,
    /// How far the shapes of the outermost flattened look are moved; see [`Phases`].
    nudge: Vec2,
    moves: bool,
}

struct OpenScope {
    scope: Arc<Scope>,
    place: Place,
    outer: Level,
}

/// What the open looks come to.
#[derive(Clone, Copy)]
struct Level {
    /// From the target's pixels to those of the picture that is being painted.
    inner_from_target: Affine2,
    /// Whether a look has taken the shapes over: that picture is the look's, or the look has a pose.
    is_flattened: bool,
    /// The clips that looks have lifted from their contents, in the viewport's coordinates.
    clip: Rect,
}

impl<'out> Composer<'_, 'out> {
    /// Completes the list. Returns whether anything in sight moves, and what egui gets.
    fn run(mut self, shapes: Vec<ClippedShape>) -> (bool, Outlet<'out>) {
        for (index, clipped) in shapes.into_iter().enumerate() {
            self.backdrops.advance_to(index);
            self.add(clipped);
        }
        (self.moves, self.outlet)
    }

    fn add(&mut self, clipped: ClippedShape) {
        let Some((marked, transform)) = Marked::of(&clipped.shape) else { return self.add_shape(clipped) };
        let place = Place { clip_rect: clipped.clip_rect, transform, inner_from_target: self.level.inner_from_target };
        let place = if self.level.is_flattened { place.moved(self.nudge) } else { place };
        match &marked.mark {
            Mark::Open(scope) => {
                if let Scope::Look(look) = &**scope
                    && look.paint_backdrop(&mut self.painter, place, |painter| self.outlet.show(painter))
                {
                    self.moves |= look.look.view().is_animated();
                }
                let place = self.steadied(scope, place);
                self.open(scope.clone(), place);
            }
            Mark::Close => _ = self.close(),
            Mark::Item(item) => self.add_item(item, place),
        }
    }

    /// Decides the nudge if this scope is the outermost flattened look, and gives the place of its box.
    fn steadied(&mut self, scope: &Scope, place: Place) -> Place {
        let Scope::Look(look) = scope else { return place };
        if self.level.is_flattened || !look.takes_over() {
            return place;
        }
        let rect = place.transform * look.rect;
        self.nudge = self.phases.nudge(look.id, rect.min, self.painter.viewport().scale);
        // The pass after the last move draws the look at rest.
        self.moves |= self.nudge != Vec2::ZERO && rect.intersects(place.clip_rect);
        Place { clip_rect: place.clip_rect, ..place.moved(self.nudge) }
    }

    fn add_item(&mut self, item: &Item, place: Place) {
        self.painter.scoped(|painter| {
            place.enter(painter);
            painter.opacity(item.opacity);
            let find = &mut |texture| self.meshes.as_mut()?.image(texture);
            self.moves |= self.states.paint(item.drawing, painter, find, |painter| self.outlet.show(painter));
        });
    }

    fn open(&mut self, scope: Arc<Scope>, place: Place) {
        let outer = self.level;
        let painter = &mut self.painter;
        painter.save();
        place.enter_unclipped(painter);
        match &*scope {
            Scope::Mask(mask) => painter.mask(mask),
            Scope::Clip(clip) => painter.clip(*clip),
            &Scope::Drawn { drawing, coverage } => painter.mask_by_drawing(coverage, |painter| {
                place.enter(painter);
                let find = &mut |texture| self.meshes.as_mut()?.image(texture);
                self.moves |= drawing.is_some_and(|drawing| self.states.paint(drawing, painter, find, |_| {}));
            }),
            Scope::Look(look) => {
                let entered = look.enter(painter, place);
                self.moves |= entered.moves;
                self.level = Level {
                    inner_from_target: entered.inner_from_outer * outer.inner_from_target,
                    is_flattened: outer.is_flattened || look.takes_over(),
                    clip: if look.takes_over() { outer.clip.intersect(place.clip_rect) } else { outer.clip },
                };
            }
        }
        self.scopes.push(OpenScope { scope, place, outer });
    }

    fn close(&mut self) -> Option<OpenScope> {
        let scope = self.scopes.pop()?;
        self.painter.restore();
        self.level = scope.outer;
        Some(scope)
    }

    fn add_shape(&mut self, clipped: ClippedShape) {
        let ClippedShape { clip_rect, shape } = clipped;
        match shape {
            Shape::Noop => {}
            shape if self.scopes.is_empty() && self.backdrops.is_empty() => self.pass_on(clip_rect, shape),
            Shape::Callback(_) => self.add_callback(clip_rect, shape),
            Shape::Vec(parts) if parts.iter().any(has_callback) => {
                parts.into_iter().for_each(|shape| self.add_shape(ClippedShape { clip_rect, shape }));
            }
            shape => self.add_drawn_shape(clip_rect, shape),
        }
    }

    fn add_drawn_shape(&mut self, mut clip_rect: Rect, mut shape: Shape) {
        let Some(meshes) = &mut self.meshes else { return self.pass_on(clip_rect, shape) };
        let Level { inner_from_target, is_flattened, .. } = self.level;
        if is_flattened && self.nudge != Vec2::ZERO {
            clip_rect = clip_rect.translate(self.nudge);
            phases::translate(&mut shape, self.nudge);
        }
        let viewport = self.painter.viewport();
        let bounds = shape.visual_bounding_rect().expand(FEATHERING / viewport.scale).intersect(clip_rect);
        let pixels = (bounds * viewport.scale).to_emberlay().transform(inner_from_target).round_out();
        if !pixels.overlaps(self.painter.visible_rect()) {
            return;
        }
        let on_screen = pixels.intersect(emberlay::Rect::from_size(viewport.size.as_vec2()));
        if is_flattened || !self.painter.leaves_whole(on_screen) {
            self.outlet.show(&mut self.painter);
            return meshes.paint(&mut self.painter, ClippedShape { clip_rect, shape }, inner_from_target);
        }
        if let Some(read) = self.backdrops.reading(bounds) {
            self.outlet.hide(&mut self.painter);
            let copy = ClippedShape { clip_rect: clip_rect.intersect(read), shape: shape.clone() };
            meshes.paint(&mut self.painter, copy, inner_from_target);
        }
        self.pass_on(clip_rect, shape);
    }

    /// Another crate's callback draws straight to the target. So that it keeps its place in the order, the pictures of
    /// the open looks end before it, and new ones begin after it.
    fn add_callback(&mut self, clip_rect: Rect, callback: Shape) {
        self.pass_on(clip_rect, callback);
        let mut interrupted = Vec::new();
        while self.level.is_flattened {
            interrupted.extend(self.close());
        }
        for OpenScope { scope, place, .. } in interrupted.into_iter().rev() {
            self.open(scope, place);
        }
    }

    fn pass_on(&mut self, clip_rect: Rect, shape: Shape) {
        self.outlet.shapes.push(ClippedShape { clip_rect: clip_rect.intersect(self.level.clip), shape });
    }
}

fn has_callback(shape: &Shape) -> bool {
    match shape {
        Shape::Vec(parts) => parts.iter().any(has_callback),
        shape => matches!(shape, Shape::Callback(_)),
    }
}

/// The shapes that egui gets, and the segments of the list between them.
struct Outlet<'a> {
    shapes: &'a mut Vec<ClippedShape>,
    gpu: Option<&'a Gpu>,
    output: &'a Arc<Mutex<Output>>,
    /// Where the last callback ends among the shapes. What directly follows is drawn by that callback too.
    after_callback: Option<usize>,
    /// The segments that no callback draws, in order.
    unseen: Vec<Segment>,
    /// Whether the present segment is one of those.
    is_unseen: bool,
}

impl Outlet<'_> {
    /// What is painted next is drawn after the shapes so far.
    fn show(&mut self, painter: &mut Painter) {
        if let Some(gpu) = self.gpu.filter(|_| self.after_callback != Some(self.shapes.len())) {
            let is_first = self.after_callback.is_none();
            let callback = gpu.callback(self.output, painter.split(), is_first, painter.viewport());
            self.shapes.push(ClippedShape { clip_rect: callback.rect, shape: callback.into() });
            self.after_callback = Some(self.shapes.len());
            self.is_unseen = false;
        }
    }

    /// What is painted next is seen only by backdrops. One of egui's shapes must follow.
    fn hide(&mut self, painter: &mut Painter) {
        if !std::mem::replace(&mut self.is_unseen, true) {
            self.unseen.push(painter.split());
        }
    }
}
