//! A node's clip and mask, in the painter's terms.

use emberlay::{
    Clip, Color, DrawnCoverage, Mask, MaskShape, Outline, Overrides, Painter, Rect, Threshold, list::Combine,
};
use glam::{Affine2, DAffine2, DVec2, Vec2};
use slotmap::Key;

use super::{PaintWalk, WalkPurpose};
use crate::{
    NodeId,
    desc::{self, MaskDesc, ShapeDesc},
};

/// A box of this length, in logical pixels, still has its far edge to a thousandth of one in single precision.
pub(super) const MAX_EXACT_LENGTH: f64 = 8192.0;

/// The box that a fill, a clip or a shape lies in.
#[derive(Clone, Copy)]
pub(super) struct PlacedBox {
    pub rect: Rect,
    pub target_from_local: Affine2,
}

/// Whether a node's clip is in force when its mask is applied. Under a look it follows the mask.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OwnClip {
    Applied,
    Pending,
}

impl PlacedBox {
    /// A long box has its origin at the end that is nearer to the target's, where it has to be exact.
    pub fn new(size: DVec2, target_from_local: DAffine2) -> Self {
        let is_far_end_nearer = |axis: usize| {
            let start = target_from_local.translation;
            let across = target_from_local.matrix2.col(axis) * size[axis];
            size[axis] > MAX_EXACT_LENGTH && (start + across).length_squared() < start.length_squared()
        };
        let origin = DVec2::select([0, 1].map(is_far_end_nearer).into(), size, DVec2::ZERO);
        Self {
            rect: Rect::new((DVec2::ZERO - origin).as_vec2(), (size - origin).as_vec2()),
            target_from_local: (target_from_local * DAffine2::from_translation(origin)).as_affine2(),
        }
    }

    /// Runs `cover` in the frame's coordinates. What it clips and masks stays so.
    pub fn within(self, painter: &mut Painter, cover: impl FnOnce(&mut Painter)) {
        let own = painter.target_from_local();
        painter.set_target_from_local(self.target_from_local);
        cover(painter);
        painter.set_target_from_local(own);
    }
}

impl PaintWalk<'_> {
    /// The box of the node that `name` means. If there is no name, or no such node any more, it is `otherwise`.
    fn frame(&self, id: NodeId, name: &Option<String>, otherwise: PlacedBox) -> PlacedBox {
        let other = self.tree[id].link(name.as_deref());
        other.map_or(otherwise, |other| {
            PlacedBox::new(self.tree[other].size, self.target_from_scene * self.tree.scene_from(other))
        })
    }

    pub(super) fn clip(&self, painter: &mut Painter, id: NodeId, target_from_local: DAffine2) {
        let Some(desc) = &self.tree[id].desc.clip else { return };
        let frame = self.frame(id, &desc.node, PlacedBox::new(self.tree[id].size, target_from_local));
        frame.within(painter, |painter| painter.clip(desc.in_box(frame.rect)));
    }

    pub(super) fn mask(&mut self, painter: &mut Painter, id: NodeId, target_from_local: DAffine2, own_clip: OwnClip) {
        let node = &self.tree[id];
        let (Some(sources), Some(desc)) = (&node.content.mask, &node.desc.mask) else { return };
        let range = desc.threshold;
        let threshold = desc.cutoff.map_or(Threshold::range(range.x, range.y), Threshold::cutoff);
        let coverage = DrawnCoverage { threshold, inverted: desc.invert };
        let show = desc.show;
        let needs_clip = own_clip == OwnClip::Pending && node.desc.clip.is_some();
        let frame = self.frame(id, &desc.node, PlacedBox::new(self.tree[id].size, target_from_local));
        let apply =
            |painter: &mut Painter, mask: Mask| painter.mask(&if coverage.inverted { mask.inverted() } else { mask });

        if let (Some(picture), Some(image)) = (&sources.image, &desc.image) {
            let draw =
                |painter: &mut Painter| picture.paint(painter, image, frame.rect, Color::WHITE, &Overrides::default());
            frame.within(painter, |painter| {
                if show {
                    painter.scoped(|painter| {
                        if needs_clip {
                            self.clip(painter, id, target_from_local);
                        }
                        draw(painter);
                    });
                }
                match picture.stretched(image, frame.rect) {
                    Some((image, rect)) => {
                        apply(painter, Mask::new(MaskShape::image(rect, image).with_threshold(threshold)))
                    }
                    None => painter.mask_by_drawing(coverage, draw),
                }
            });
        } else if let Some(gradient) = &sources.gradient {
            let shape = MaskShape::gradient(frame.rect, gradient).with_threshold(threshold);
            frame.within(painter, |painter| apply(painter, Mask::new(shape)));
        } else if !desc.shapes.is_empty() {
            let mask = self.shapes(id, desc, &sources.outlines, frame, threshold);
            PlacedBox { target_from_local: Affine2::IDENTITY, ..frame }.within(painter, |painter| apply(painter, mask));
        } else {
            // Only drawing it tells what the mask leaves in view.
            let purpose = std::mem::replace(&mut self.purpose, WalkPurpose::Draw);
            if show && needs_clip {
                painter.scoped(|painter| {
                    self.clip(painter, id, target_from_local);
                    self.children(painter, id, target_from_local, true);
                });
            }
            let draw = |painter: &mut Painter| self.children(painter, id, target_from_local, true);
            if show && !needs_clip {
                painter.shown_mask(id.data().as_ffi(), coverage, draw);
            } else {
                painter.mask_by_drawing(coverage, draw);
            }
            self.purpose = purpose;
        }
    }

    /// The mask's shapes in target space.
    fn shapes(
        &self,
        id: NodeId,
        desc: &MaskDesc,
        outlines: &[Option<Outline>],
        frame: PlacedBox,
        threshold: Threshold,
    ) -> Mask {
        Mask::from_shapes(desc.shapes.iter().zip(outlines).map(|(desc, outline)| {
            let frame = self.frame(id, &desc.node, frame);
            let shape = shape(desc, outline.as_ref(), frame.rect).transformed(frame.target_from_local);
            (if desc.subtract { Combine::Subtract } else { Combine::Add }, shape.with_threshold(threshold))
        }))
    }
}

fn shape(desc: &ShapeDesc, outline: Option<&Outline>, frame: Rect) -> MaskShape {
    let outer =
        desc.rect.map_or(frame, |[x, y, width, height]| Rect::xywh(frame.min.x + x, frame.min.y + y, width, height));
    let rect = outer.inset(desc.padding);
    match (&desc.shape, outline) {
        (desc::ShapeOutline::Polygon(_), Some(outline)) => {
            let size = rect.size().max(Vec2::ZERO);
            MaskShape::outline(outline).transformed(Affine2::from_scale_angle_translation(size, 0.0, rect.min))
        }
        (_, Some(outline)) => MaskShape::outline(outline).transformed(Affine2::from_translation(rect.min)),
        (desc::ShapeOutline::Ellipse, _) => MaskShape::ellipse(rect, desc.softness),
        (desc::ShapeOutline::Wipe(wipe), _) => MaskShape::wipe(rect, *wipe),
        _ => Clip::new(rect).with_radius(desc.radius).with_softness(desc.softness).into(),
    }
}
