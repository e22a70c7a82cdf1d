use egui::{CornerRadius, Rect, Response, Ui, epaint::RectShape, pos2};
use emberlay::{Color, ColorSpace, DrawList};
use emberlay_wgpu::Error;

use crate::{host, state::State};

/// A whole draw list as a picture, for editors that show what another host will draw.
///
/// Unlike the other views it has a texture of its own, so it can have any resolution and blend in linear space.
#[must_use = "call `over`"]
pub struct Preview<'a> {
    list: &'a DrawList,
    background: Color,
    space: ColorSpace,
    radius: CornerRadius,
}

impl<'a> Preview<'a> {
    /// A picture of this list, which blends in gamma space over nothing.
    pub fn new(list: &'a DrawList) -> Self {
        Self { list, background: Color::TRANSPARENT, space: ColorSpace::Gamma, radius: CornerRadius::ZERO }
    }

    /// What the list is drawn over.
    pub fn background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Where the list blends. Linear blending is exact only over an opaque background.
    pub fn color_space(self, space: ColorSpace) -> Self {
        Self { space, ..self }
    }

    /// Rounds the picture's corners.
    pub fn corner_radius(self, radius: impl Into<CornerRadius>) -> Self {
        Self { radius: radius.into(), ..self }
    }

    /// Draws the list now, and shows it stretched over a widget's box.
    pub fn over(self, ui: &Ui, widget: &Response) -> Result<emberlay::RenderStats, Error> {
        let (texture, stats) = host::with_states(ui.ctx(), |states, gpu| {
            let claimed =
                states.entries.claim(widget.id, |state| matches!(state, State::Preview(_)), || State::Preview(None));
            match (claimed.1, gpu) {
                (State::Preview(picture), Some(gpu)) => gpu.draw(picture, self.list, self.background, self.space),
                _ => Err(Error::NoAdapter("egui_emberlay::install has not been called".into())),
            }
        })?;
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter()
            .add(RectShape::filled(widget.rect, self.radius, egui::Color32::WHITE).with_texture(texture, whole));
        Ok(stats)
    }
}
