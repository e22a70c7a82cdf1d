//! Particles, lines, models and animated scenes as egui widgets: clipped, masked, ordered, faded and scaled with the rest.
//!
//! Call [`install`] once. Then add a view to a `Ui`, or [`Attach`] it to any widget:
//!
//! ```
//! use egui_emberlay::prelude::*;
//!
//! # let (mut gold, tally) = (0, Tally::default());
//! # egui::__run_test_ui(|ui| {
//! ui.add(EffectView::new(Preset::Fire).size([64.0, 96.0]));
//!
//! let wallet = ui.label(format!("{} gold", gold - tally.in_flight()));
//! let claim = ui.button("Claim");
//! EffectView::new(Preset::Sparkle).over(ui, &claim);
//! let reward = claim.clicked().then(|| {
//!     gold += 250;
//!     tally.send(250)
//! });
//! EffectView::new(Preset::Coins).play_if(claim.clicked()).carrying(reward).fly_to(&wallet).on_top(ui, &claim);
//! # });
//! ```
//!
//! A `SceneView` shows a whole scene file. [`UiExt`] puts timelines, filters, frosted glass, tilts, masks and soft edges on
//! any part of a `Ui`.
//!
//! A view's state is kept by its widget's `Id`, and freed after the first frame that is shown without it. A repaint is
//! requested only while something that moves is in sight.

mod clock;
mod commands;
mod convert;
mod entries;
#[cfg(feature = "fs")]
mod files;
mod host;
mod look;
mod motion;
mod pointer;
mod pose;
mod scopes;
mod source;
mod span;
mod spot;
mod state;
#[cfg(test)]
mod tests;
#[cfg(feature = "fs")]
#[doc(hidden)]
pub mod watch;
mod widgets;

pub use egui;
pub use egui_wgpu;
pub use emberlay;
#[cfg(any(feature = "fs", feature = "scene"))]
pub use emberlay_assets;
#[cfg(feature = "scene")]
pub use emberlay_scene;
pub use emberlay_wgpu;

#[cfg(feature = "fs")]
pub use crate::files::forget_files;
#[cfg(feature = "scene")]
pub use crate::widgets::{SceneResponse, SceneView};
pub use crate::{
    convert::ToEmberlay,
    host::{Stats, install, install_for, stats},
    look::UiLook,
    motion::{MotionResponse, UiMotion},
    scopes::{DrawnMask, UiExt},
    source::Source,
    spot::Attach,
    widgets::{Canvas, EffectOutput, EffectView, LineView, ModelOutput, ModelView, Preview},
};

/// The views, the presets, looks and the traits that bring methods.
pub mod prelude {
    pub use emberlay::{
        Look,
        effect::{Preset, Tally},
        motion::Preset as MotionPreset,
    };
    #[cfg(feature = "scene")]
    pub use emberlay_scene::ScenePreset;

    #[cfg(feature = "scene")]
    pub use crate::SceneView;
    pub use crate::{Attach, DrawnMask, EffectView, LineView, ModelView, ToEmberlay, UiExt, UiLook, UiMotion};
}

#[cfg(all(doctest, feature = "fs", feature = "scene"))]
#[doc = include_str!("../../../docs/egui.md")]
struct Manual;
