//! From a finished pass's shapes to one draw list, and the callbacks that draw its segments.

use egui::{
    Context, Rect, Shape,
    emath::GuiRounding,
    epaint::{ClippedShape, Primitive},
};
use emberlay::{Painter, Viewport};
use glam::{Affine2, Vec2};

use super::{
    Gpu, Mark, Scope, Window,
    marks::{self, Marked},
};
use crate::{ToEmberlay, fade::Fade};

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

    let target_from_points = Affine2::from_scale(Vec2::splat(viewport.scale));
    // One entry for each open scope, in the viewport's coordinates.
    let mut fades: Vec<Option<Fade>> = Vec::new();
    let (mut moves, mut callbacks, mut after_callback) = (false, 0, usize::MAX);
    for clipped in std::mem::replace(shapes, Vec::with_capacity(shapes.len())) {
        let Some((marked, transform)) = Marked::of(&clipped.shape) else {
            push_faded(ctx, clipped, fades.iter().flatten(), viewport.scale, shapes);
            continue;
        };
        let target_from_ui = target_from_points * transform.to_emberlay();
        let enter = |painter: &mut Painter| {
            painter.set_target_from_local(target_from_points);
            // egui's own shapes are cut by a scissor, at whole pixels.
            painter.clip(clipped.clip_rect.round_to_pixels(viewport.scale).to_emberlay());
            painter.set_target_from_local(target_from_ui);
        };
        match &marked.mark {
            Mark::Open(scope) => {
                painter.save();
                painter.set_target_from_local(target_from_ui);
                fades.push(match scope {
                    Scope::Mask(mask) => {
                        painter.mask(mask);
                        None
                    }
                    &Scope::Drawn { drawing, threshold, inverted } => {
                        let draw = |painter: &mut Painter| {
                            enter(painter);
                            moves |= drawing.is_some_and(|drawing| window.states.paint(drawing, painter, |_| {}));
                        };
                        let mask = if inverted { Painter::drawn_mask_inverted } else { Painter::drawn_mask };
                        mask(&mut painter, threshold, draw);
                        None
                    }
                    Scope::Fade(fade) => {
                        painter.clip(fade.clip());
                        Some(fade.transformed(transform))
                    }
                });
            }
            Mark::Close => {
                painter.restore();
                fades.pop();
            }
            Mark::Item(item) => painter.scoped(|painter| {
                enter(painter);
                painter.opacity(item.opacity);
                moves |= window.states.paint(item.drawing, painter, |painter| {
                    if let Some(gpu) = gpu.filter(|_| shapes.len() != after_callback) {
                        let callback = gpu.callback(&window.output, painter.split(), callbacks == 0, viewport);
                        shapes.push(ClippedShape { clip_rect: callback.rect, shape: callback.into() });
                        callbacks += 1;
                        after_callback = shapes.len();
                    }
                });
            }),
        }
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
