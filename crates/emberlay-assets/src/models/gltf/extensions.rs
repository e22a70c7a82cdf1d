//! What the extensions that a file lists mean for its picture.

use super::{super::Reader, json::Root};
use crate::{Error, Level};

pub(super) fn check(reader: &mut Reader, root: &Root) -> Result<(), Error> {
    if let Some(name) = root.extensions_required.iter().find(|name| matches!(support(name), Support::Unknown)) {
        return Err(reader.unsupported(format_args!("the model needs {name}: export it again without that")));
    }
    // A file lists a handful. The bound keeps a list of millions from becoming as many notes.
    const MAX_EXTENSIONS: usize = 256;
    for name in root.extensions_required.iter().chain(&root.extensions_used).take(MAX_EXTENSIONS) {
        if let (Support::Partly(level, what), true) = (support(name), reader.wants_materials) {
            reader.note(level, format_args!("{name}: {what}"));
        }
    }
    Ok(())
}

enum Support {
    /// It is read, with a note where a use of it differs; or it has no part in the picture.
    Full,
    Partly(Level, &'static str),
    /// It may change the shape, so it can be left out only if the file says that it can.
    Unknown,
}

/// Names start with a vendor's prefix, and then by convention with what they extend.
fn support(name: &str) -> Support {
    let name = name.split_once('_').map_or(name, |(_vendor, rest)| rest);
    match (name, name.split('_').next().unwrap_or_default()) {
        (
            "mesh_quantization"
            | "mesh_gpu_instancing"
            | "node_visibility"
            | "node_hoverability"
            | "node_selectability"
            | "mesh_features"
            | "instance_features"
            | "structural_metadata",
            _,
        )
        | ("materials_unlit" | "materials_emissive_strength" | "materials_transmission", _)
        | (_, "texture" | "xmp" | "audio" | "physics" | "collider" | "implicit" | "packing" | "lod") => Support::Full,
        ("materials_pbrSpecularGlossiness", _) => Support::Partly(Level::Approximated, "there are no reflections"),
        ("materials_variants", _) => Support::Partly(Level::Dropped, "only the default materials are shown"),
        (_, "materials" | "techniques") => {
            Support::Partly(Level::Approximated, "materials show their base colour without this")
        }
        (_, "lights" | "light" | "environment") => Support::Partly(Level::Dropped, "the file's lights are not used"),
        (_, "animation" | "interactivity") => Support::Partly(Level::Dropped, "what this animates stays still"),
        _ => Support::Unknown,
    }
}
