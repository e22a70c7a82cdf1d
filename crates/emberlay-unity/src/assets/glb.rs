//! Writes one mesh as a binary glTF file.

use emberlay::{ColorSpace, MeshData};
use glam::Vec3;
use serde_json::json;

// glTF's component types.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
/// The file's header of 12 bytes, and 8 for each of its two chunks.
const HEADER_BYTES: usize = 28;

/// The mesh must have a triangle, normals and texture coordinates.
pub(super) fn write(mesh: &MeshData) -> Vec<u8> {
    // glTF's z points out of the screen, and its colours are linear.
    let flipped = |points: &[Vec3]| Vec::from_iter(points.iter().map(|point| point.with_z(-point.z)));
    let positions = flipped(&mesh.positions);
    let normals = flipped(&mesh.normals);
    let linear = |srgb| ColorSpace::Linear.decode(srgb);
    let colors = Vec::from_iter(mesh.colors.iter().map(|color| {
        let [r, g, b, a] = color.map(|channel| f32::from(channel) / 255.0);
        [linear(r), linear(g), linear(b), a]
    }));

    let mut buffer = Vec::new();
    let mut views = Vec::new();
    let mut accessors = Vec::new();
    let mut add = |words: &[u32], component: u32, kind: &str, count: usize| {
        views.push(json!({"buffer": 0, "byteOffset": buffer.len(), "byteLength": words.len() * 4}));
        accessors
            .push(json!({"bufferView": views.len() - 1, "componentType": component, "type": kind, "count": count}));
        buffer.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        accessors.len() - 1
    };
    let count = positions.len();
    let mut attributes = json!({
        "POSITION": add(bytemuck::cast_slice(&positions), FLOAT, "VEC3", count),
        "NORMAL": add(bytemuck::cast_slice(&normals), FLOAT, "VEC3", count),
        "TEXCOORD_0": add(bytemuck::cast_slice(&mesh.uvs), FLOAT, "VEC2", count),
    });
    if !colors.is_empty() {
        attributes["COLOR_0"] = add(bytemuck::cast_slice(&colors), FLOAT, "VEC4", count).into();
    }
    let indices = add(&mesh.indices, UNSIGNED_INT, "SCALAR", mesh.indices.len());
    accessors[0]["min"] = json!(positions.iter().copied().reduce(Vec3::min));
    accessors[0]["max"] = json!(positions.iter().copied().reduce(Vec3::max));

    let document = json!({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": indices}]}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": buffer.len()}],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let total = length(HEADER_BYTES + text.len() + buffer.len());
    [
        b"glTF",
        &2_u32.to_le_bytes(),
        &total,
        &length(text.len()),
        b"JSON",
        &text[..],
        &length(buffer.len()),
        b"BIN\0",
        &buffer,
    ]
    .concat()
}
