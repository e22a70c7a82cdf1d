use egui::{
    Rect,
    emath::{GuiRounding, TSTransform},
};
use emberlay::Painter;
use glam::{Affine2, Vec2};

use crate::ToEmberlay;

/// Where egui has put a mark or a shape.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// In the viewport's coordinates.
    pub clip_rect: Rect,
    /// From the coordinates of the mark's `Ui` to the viewport's.
    pub transform: TSTransform,
    /// From the target's pixels to those of the picture that is being painted, which differ under a tilt.
    pub inner_from_target: Affine2,
}

impl Place {
    /// Moved in the viewport's coordinates, with its clip.
    pub fn moved(self, offset: egui::Vec2) -> Self {
        let transform = TSTransform::from_translation(offset) * self.transform;
        Self { clip_rect: self.clip_rect.translate(offset), transform, ..self }
    }

    /// Clips as egui does, and goes into the coordinates of the mark's `Ui`.
    pub fn enter(self, painter: &mut Painter) {
        // egui's own shapes are cut by a scissor, at whole pixels.
        let scissor = (self.clip_rect * painter.viewport().scale).round_to_pixels(1.0);
        painter.set_target_from_local(self.inner_from_target);
        painter.clip(scissor.to_emberlay());
        self.enter_unclipped(painter);
    }

    pub fn enter_unclipped(self, painter: &mut Painter) {
        let target_from_viewport = Affine2::from_scale(Vec2::splat(painter.viewport().scale));
        painter.set_target_from_local(self.inner_from_target * target_from_viewport * self.transform.to_emberlay());
    }
}
