//! What a frame costs.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    prelude::*,
};
use emberlay::effect::EffectPlayer;

use crate::{EmberlaySystems, UiEffectPool};

/// Adds what effects, masks and looks cost to Bevy's diagnostics. The renderer's figures are those of its last frame.
#[derive(Debug, Default)]
pub struct EmberlayDiagnosticsPlugin;

impl EmberlayDiagnosticsPlugin {
    /// Simulations that are neither asleep nor finished.
    pub const EFFECTS: DiagnosticPath = DiagnosticPath::const_new("emberlay/effects");
    /// Their live particles.
    pub const PARTICLES: DiagnosticPath = DiagnosticPath::const_new("emberlay/particles");
    /// Draw calls for effects, lines, models, and Bevy's nodes under masks or looks.
    pub const DRAW_CALLS: DiagnosticPath = DiagnosticPath::const_new("emberlay/draw_calls");
    /// Draw calls for the nodes that Bevy draws itself.
    pub const BEVY_DRAW_CALLS: DiagnosticPath = DiagnosticPath::const_new("emberlay/bevy_ui_draw_calls");
    /// Render passes beyond Bevy's own.
    pub const PASSES: DiagnosticPath = DiagnosticPath::const_new("emberlay/passes");
    /// Geometry, clips and new images sent to the GPU.
    pub const UPLOADED_BYTES: DiagnosticPath = DiagnosticPath::const_new("emberlay/uploaded_bytes");
}

impl Plugin for EmberlayDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        let paths = [Self::EFFECTS, Self::PARTICLES, Self::DRAW_CALLS, Self::BEVY_DRAW_CALLS, Self::PASSES];
        for path in paths.into_iter().chain([Self::UPLOADED_BYTES]) {
            app.register_diagnostic(Diagnostic::new(path));
        }
        app.init_resource::<UiEffectPool>().init_resource::<CostCounter>();
        app.add_systems(PostUpdate, measure.after(EmberlaySystems::Paint));
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub draw_calls: u32,
    pub bevy_draw_calls: u32,
    pub passes: u32,
    pub uploaded_bytes: u64,
}

#[derive(Default)]
pub(crate) struct Costs {
    /// Of the frame that is being rendered.
    pub so_far: Cost,
    pub last_frame: Cost,
}

/// Both worlds hold it.
#[derive(Resource, Clone, Default)]
pub(crate) struct CostCounter(Arc<Mutex<Costs>>);

impl CostCounter {
    pub fn costs(&self) -> MutexGuard<'_, Costs> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn measure(mut diagnostics: Diagnostics, pool: Res<UiEffectPool>, counter: Res<CostCounter>) {
    type Paths = EmberlayDiagnosticsPlugin;
    let running = || pool.0.all_players().filter(|player| !player.is_asleep() && !player.is_finished());
    diagnostics.add_measurement(&Paths::EFFECTS, || running().count() as f64);
    diagnostics
        .add_measurement(&Paths::PARTICLES, || running().map(EffectPlayer::particle_count).sum::<usize>() as f64);
    let cost = counter.costs().last_frame;
    diagnostics.add_measurement(&Paths::DRAW_CALLS, || cost.draw_calls.into());
    diagnostics.add_measurement(&Paths::BEVY_DRAW_CALLS, || cost.bevy_draw_calls.into());
    diagnostics.add_measurement(&Paths::PASSES, || cost.passes.into());
    diagnostics.add_measurement(&Paths::UPLOADED_BYTES, || cost.uploaded_bytes as f64);
}
