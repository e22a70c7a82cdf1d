//! Puts the WGSL modules together.

use crate::layout;

/// A file's code, line for line. Its comments and indentation go while compiling, so that no page downloads them.
macro_rules! wgsl {
    ($path:literal) => {
        const {
            let (bytes, length) = &const { stripped(*include_bytes!($path)) };
            match str::from_utf8(bytes.split_at(*length).0) {
                Ok(code) => code,
                Err(_) => panic!("WGSL is UTF-8"),
            }
        }
    };
}

/// The code, followed by zeros, and its length.
const fn stripped<const N: usize>(source: [u8; N]) -> ([u8; N], usize) {
    let (mut code, mut length) = ([0; N], 0);
    let (mut rest, mut is_comment) = (source.as_slice(), false);
    while let [byte, after @ ..] = rest {
        is_comment = *byte != b'\n' && (is_comment || matches!(rest, [b'/', b'/', ..]));
        let is_indentation = *byte == b' ' && (length == 0 || code[length - 1] == b'\n');
        if !(is_comment || is_indentation) {
            code[length] = *byte;
            length += 1;
        }
        rest = after;
    }
    (code, length)
}

/// What every module has.
fn common() -> String {
    // A custom material may sample in a branch; the level that it gets at the branch's edge is then approximate.
    const DIRECTIVES: &str = "diagnostic(off, derivative_uniformity);\n";
    [
        DIRECTIVES,
        &layout::declarations(),
        wgsl!("wgsl/data.wgsl"),
        wgsl!("wgsl/texture.wgsl"),
        wgsl!("wgsl/coverage.wgsl"),
        wgsl!("wgsl/slots.wgsl"),
        wgsl!("wgsl/strips.wgsl"),
        wgsl!("wgsl/copies.wgsl"),
        wgsl!("wgsl/vertex.wgsl"),
        wgsl!("wgsl/ops.wgsl"),
    ]
    .concat()
}

const DRAWS: &str = wgsl!("wgsl/fragment.wgsl");
const STEPS: &str = wgsl!("wgsl/step.wgsl");

/// The module for models, and for draws and filters with no shader of the user's.
pub(crate) fn plain() -> String {
    let own = [wgsl!("wgsl/plain.wgsl"), wgsl!("wgsl/plain_step.wgsl"), wgsl!("wgsl/model.wgsl")];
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
        CustomKind::Material => [DRAWS, wgsl!("wgsl/custom.wgsl")],
        CustomKind::Filter => [STEPS, wgsl!("wgsl/custom_filter.wgsl")],
    };
    common() + wgsl!("wgsl/custom_inputs.wgsl") + &own.concat()
}
