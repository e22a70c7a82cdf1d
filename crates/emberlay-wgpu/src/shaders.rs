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
        include_str!("wgsl/fragment.wgsl"),
    ]
    .concat()
}

/// The module for models, and for draws with no custom material.
pub(crate) fn plain() -> String {
    common() + include_str!("wgsl/plain.wgsl") + include_str!("wgsl/model.wgsl")
}

/// What comes before a custom material's own source.
pub(crate) fn custom_prelude() -> String {
    common() + include_str!("wgsl/custom.wgsl")
}
