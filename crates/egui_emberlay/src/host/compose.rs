//! From a finished pass's shapes to one draw list, and the callbacks that draw its segments.

use egui::{
    Context, Rect, Shape,
    emath::{GuiRounding, TSTransform},
    epaint::{ClippedShape, Primitive},
};
use emberlay::{Painter, Viewport};
use glam::{Affine2, Vec2};

use super::{
    Gpu, Mark, Scope, Window,
    marks::{self, Marked},
};
use crate::{ToEmberlay, fade::Fade, state::States};

/// Paints the marks, takes them out of the shapes, and returns whether anything in sight moves.
pub(super) fn compose(
    ctx: &Context,
    shapes: &mut Vec<ClippedShape>,
    viewport: Viewport,
    window: &mut Window,
    gpu: Option<&Gpu>,
) -> bool {
    let mut output = window.output.lock();
    let mut painter = Painter::new(&mut output.list, viewport);
    if !shapes.iter().any(|shape| Marked::of(&shape.shape).is_some()) {
        return false;
    }
    marks::move_back(shapes);

    // One entry for each open scope, in the viewport's coordinates.
    let mut fades: Vec<Option<Fade>> = Vec::new();
    let mut moves = false;
    // Where the last callback ends among the shapes. An item that directly follows is drawn by that callback too.
    let mut after_callback = None;
    for clipped in std::mem::replace(shapes, Vec::with_capacity(shapes.len())) {
        let Some((marked, transform)) = Marked::of(&clipped.shape) else {
            push_faded(ctx, clipped, fades.iter().flatten(), viewport.scale, shapes);
            continue;
        };
        let place = Place { clip_rect: clipped.clip_rect, transform };
        match &marked.mark {
            Mark::Open(scope) => {
                painter.save();
                moves |= cover(&mut painter, scope, place, viewport.scale, &mut window.states);
                fades.push(if let Scope::Fade(fade) = scope { Some(fade.transformed(transform)) } else { None });
            }
            Mark::Close => {
                painter.restore();
                fades.pop();
            }
            Mark::Item(item) => painter.scoped(|painter| {
                place.enter(painter, viewport.scale);
                painter.opacity(item.opacity);
                moves |= window.states.paint(item.drawing, painter, |painter| {
                    if let Some(gpu) = gpu.filter(|_| after_callback != Some(shapes.len())) {
                        let callback =
                            gpu.callback(&window.output, painter.split(), after_callback.is_none(), viewport);
                        shapes.push(ClippedShape { clip_rect: callback.rect, shape: callback.into() });
                        after_callback = Some(shapes.len());
                    }
                });
            }),
        }
    }
    moves
}

/// Where egui has put a mark.
#[derive(Clone, Copy)]
struct Place {
    /// In the viewport's coordinates.
    clip_rect: Rect,
    /// From the coordinates of the mark's `Ui` to the viewport's.
    transform: TSTransform,
}

impl Place {
    fn target_from_ui(self, pixels_per_point: f32) -> Affine2 {
        Affine2::from_scale(Vec2::splat(pixels_per_point)) * self.transform.to_emberlay()
    }

    /// Clips as egui does, and goes into the coordinates of the mark's `Ui`.
    fn enter(self, painter: &mut Painter, pixels_per_point: f32) {
        painter.set_target_from_local(Affine2::from_scale(Vec2::splat(pixels_per_point)));
        // egui's own shapes are cut by a scissor, at whole pixels.
        painter.clip(self.clip_rect.round_to_pixels(pixels_per_point).to_emberlay());
        painter.set_target_from_local(self.target_from_ui(pixels_per_point));
    }
}

/// Clips or masks what follows by a scope, and returns whether the mask moves.
fn cover(painter: &mut Painter, scope: &Scope, place: Place, pixels_per_point: f32, states: &mut States) -> bool {
    let mut moves = false;
    painter.set_target_from_local(place.target_from_ui(pixels_per_point));
    match scope {
        Scope::Mask(mask) => painter.mask(mask),
        &Scope::Drawn { drawing, coverage } => painter.mask_by_drawing(coverage, |painter| {
            place.enter(painter, pixels_per_point);
            moves = drawing.is_some_and(|drawing| states.paint(drawing, painter, |_| {}));
        }),
        Scope::Fade(fade) => painter.clip(fade.clip()),
    }
    moves
}

/// Passes on one of egui's shapes, as faded triangles if it reaches into a soft edge.
fn push_faded<'a>(
    ctx: &Context,
    clipped: ClippedShape,
    fades: impl Iterator<Item = &'a Fade> + Clone,
    pixels_per_point: f32,
    shapes: &mut Vec<ClippedShape>,
) {
    if matches!(clipped.shape, Shape::Noop) {
        return;
    }
    // Anti-aliasing reaches a little beyond a shape's bounds.
    let seen = || clipped.shape.visual_bounding_rect().expand(2.0 / pixels_per_point).intersect(clipped.clip_rect);
    if fades.clone().all(|fade| Some(seen()).filter(Rect::is_positive).is_none_or(|seen| fade.leaves_whole(seen))) {
        return shapes.push(clipped);
    }
    // This waits for the end of the pass because the font atlas may grow until then, which moves every glyph's UVs.
    for part in ctx.tessellate(vec![clipped], pixels_per_point) {
        let shape = match part.primitive {
            Primitive::Mesh(mesh) => Shape::mesh(fades.clone().fold(mesh, |mesh, fade| fade.apply(&mesh))),
            Primitive::Callback(callback) => callback.into(),
        };
        shapes.push(ClippedShape { clip_rect: part.clip_rect, shape });
    }
}
