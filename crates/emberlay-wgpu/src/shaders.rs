//! Puts the WGSL modules together.

use crate::layout;

/// What every module has.
fn common() -> String {
    // A custom material may sample in a branch; the level that it gets at the branch's edge is then approximate.
    const DIRECTIVES: &str = "diagnostic(off, derivative_uniformity);\n";
    [
        DIRECTIVES,
        &layout::declarations(),
        include_str!("wgsl/data.wgsl"),
        include_str!("wgsl/texture.wgsl"),
        include_str!("wgsl/coverage.wgsl"),
        include_str!("wgsl/slots.wgsl"),
        include_str!("wgsl/strips.wgsl"),
        include_str!("wgsl/copies.wgsl"),
        include_str!("wgsl/vertex.wgsl"),
        include_str!("wgsl/ops.wgsl"),
    ]
    .concat()
}

const DRAWS: &str = include_str!("wgsl/fragment.wgsl");
const STEPS: &str = include_str!("wgsl/step.wgsl");

/// The module for models, and for draws and filters with no shader of the user's.
pub(crate) fn plain() -> String {
    let own = [include_str!("wgsl/plain.wgsl"), include_str!("wgsl/plain_step.wgsl"), include_str!("wgsl/model.wgsl")];
    common() + DRAWS + STEPS + &own.concat()
}

/// What a user's shader is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CustomKind {
    Material,
    Filter,
}

impl CustomKind {
    /// Of the vertex and the fragment stage.
    pub fn entry_points(self) -> [&'static str; 2] {
        match self {
            Self::Material => ["el_vertex", "el_fragment"],
            Self::Filter => ["el_step_vertex", "el_step_fragment"],
        }
    }
}

/// What comes before a user's own source.
pub(crate) fn custom_prelude(kind: CustomKind) -> String {
    let own = match kind {
        CustomKind::Material => [DRAWS, include_str!("wgsl/custom.wgsl")],
        CustomKind::Filter => [STEPS, include_str!("wgsl/custom_filter.wgsl")],
    };
    common() + include_str!("wgsl/custom_inputs.wgsl") + &own.concat()
}
