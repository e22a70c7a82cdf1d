//! The views. Each is a builder that is made anew in every pass, and a state that lasts.

mod canvas;
mod effect;
mod line;
mod model;
mod playing;
mod preview;
#[cfg(feature = "scene")]
mod scene;
#[cfg(feature = "scene")]
mod scene_state;

#[cfg(feature = "scene")]
pub use self::scene::{SceneResponse, SceneView};
#[cfg(feature = "scene")]
pub(crate) use self::scene_state::SceneState;
pub use self::{
    canvas::Canvas,
    effect::{EffectOutput, EffectView},
    line::LineView,
    model::{ModelOutput, ModelView},
    preview::Preview,
};
pub(crate) use self::{
    canvas::CanvasState,
    line::LineState,
    model::ModelState,
    playing::{Burst, EffectState, show_bursts},
};

/// The space that a view takes in a `Ui` unless it is given another.
const DEFAULT_SIZE: egui::Vec2 = egui::Vec2::splat(100.0);

/// A box that covers at least a little, so that it can overlap another.
fn with_area(rect: emberlay::Rect) -> emberlay::Rect {
    rect.expand(glam::Vec2::splat(0.5))
}
