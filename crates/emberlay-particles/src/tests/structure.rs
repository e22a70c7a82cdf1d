//! Promises about the crate's own structure.

use std::path::{Path, PathBuf};

use crate::modules::Purpose::*;

#[test]
fn purposes_keep_their_numbers() {
    #[rustfmt::skip]
    let in_order = [
        Lifetime, Speed, Size, Rotation, Reverse, Color, Sweep, Place, Direction, Scatter,
        Gravity, Drag, Linear, Orbit, Center, Radial, Multiplier, Force, Limit, Inherit,
        Noise, NoiseAmount, Collision, Attraction, ColorOverLife, SizeOverLife, Spin, BySpeed, Custom, Sheet,
        Flip, Mesh, Trail, Strip, Emission,
    ];
    for (number, purpose) in in_order.into_iter().enumerate() {
        assert_eq!(purpose as usize, number, "{purpose:?}");
    }
    assert_eq!(Force.axis(1).of(12_345) * (1 << 24) as f32, 10_238_760.0, "the hash has changed");
}

/// Each may use those before it.
const LAYERS: [&str; 10] =
    ["values", "space", "step", "modules", "describe", "compile", "simulate", "draw", "program", "simulation"];

fn source_files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| entry.unwrap().path()).filter(|file| !file.ends_with("tests.rs")).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn no_layer_imports_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (index, layer) in LAYERS.iter().enumerate() {
        for file in source_files(&root.join(layer)) {
            let source = std::fs::read_to_string(&file).unwrap();
            let imports = source.split("\nuse crate::").skip(1).filter_map(|rest| Some(rest.split_once(';')?.0));
            for word in imports.flat_map(|import| import.split(|letter: char| !letter.is_alphanumeric())) {
                assert!(!LAYERS[index + 1..].contains(&word), "{} imports {word}", file.display());
            }
        }
    }
}
