//! The models.

use std::{f32::consts::TAU, fmt::Write};

use anyhow::Result;
use emberlay::glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

/// A cut stone, as OBJ with a colour at each corner.
pub fn crystal() -> Result<String> {
    const SIDES: usize = 6;
    // The height, radius and turn of each ring of corners, from the top.
    let rings = [(1.0, 0.0, 0.0), (0.52, 0.43, 0.5), (0.08, 0.58, 0.0), (-0.42, 0.4, 0.5), (-1.0, 0.0, 0.0)];
    let corner = |ring: usize, side: usize| {
        let (y, radius, turn): (f32, f32, f32) = rings[ring];
        let (sin, cos) = ((side as f32 + turn) * TAU / SIDES as f32).sin_cos();
        Vec3::new(radius * sin, y, radius * cos)
    };
    let mut obj = String::new();
    let mut facets = 0;
    for side in 0..SIDES {
        let next = side + 1;
        for (index, facet) in [
            [(0, 0), (1, side), (1, next)],
            [(1, side), (2, side), (2, next)],
            [(1, side), (2, next), (1, next)],
            [(2, side), (3, side), (2, next)],
            [(2, next), (3, side), (3, next)],
            [(3, side), (4, 0), (3, next)],
        ]
        .into_iter()
        .enumerate()
        {
            for (place, (ring, around)) in facet.into_iter().enumerate() {
                // Corners that differ within a facet look like light caught inside the stone.
                let fire = ((index + place + side % 2) % 3) as f32 / 2.0;
                let (at, color) =
                    (corner(ring, around), Vec3::new(0.8, 0.08, 0.2).lerp(Vec3::new(1.0, 0.6, 0.24), fire));
                writeln!(obj, "v {:.4} {:.4} {:.4} {:.2} {:.2} {:.2}", at.x, at.y, at.z, color.x, color.y, color.z)?;
            }
            writeln!(obj, "f {} {} {}", 3 * facets + 1, 3 * facets + 2, 3 * facets + 3)?;
            facets += 1;
        }
    }
    Ok(obj)
}

/// A textured, skinned tail with the clip "sway", as GLB.
pub fn tail() -> Result<Vec<u8>> {
    const RINGS: u16 = 24;
    const SIDES: u16 = 16;
    const JOINTS: usize = 5;
    const BONE: f32 = 0.45;
    const KEYS: u8 = 24;

    let (mut positions, mut normals, mut uvs, mut joints, mut weights) = (vec![], vec![], vec![], vec![], vec![]);
    for (ring, side) in (0..=RINGS).flat_map(|ring| (0..=SIDES).map(move |side| (ring, side))) {
        let (up, around) = (f32::from(ring) / f32::from(RINGS), f32::from(side) / f32::from(SIDES));
        let outward = Quat::from_rotation_y(around * TAU) * Vec3::Z;
        positions.extend((outward * 0.36 * (1.0 - up).powf(0.7) + Vec3::Y * up * BONE * JOINTS as f32).to_array());
        normals.extend(outward.to_array());
        uvs.extend([6.0 * around, 7.0 * up]);
        let along = (up * JOINTS as f32 - 0.5).clamp(0.0, JOINTS as f32 - 1.001);
        joints.extend([along as u8, along as u8 + 1, 0, 0]);
        weights.extend([1.0 - along.fract(), along.fract(), 0.0, 0.0]);
    }
    let quads = (0..RINGS).flat_map(|ring| (0..SIDES).map(move |side| ring * (SIDES + 1) + side));
    let indices = quads.flat_map(|first| [0, 1, SIDES + 2, 0, SIDES + 2, SIDES + 1].map(|step| first + step));

    let mut data = Accessors::default();
    let position = data.floats("VEC3", 3, positions);
    let attributes = json!({
        "POSITION": position,
        "NORMAL": data.floats("VEC3", 3, normals),
        "TEXCOORD_0": data.floats("VEC2", 2, uvs),
        "WEIGHTS_0": data.floats("VEC4", 4, weights),
        "JOINTS_0": data.add("VEC4", UNSIGNED_BYTE, 4, joints),
    });
    let indices = data.add("SCALAR", UNSIGNED_SHORT, 2, indices.flat_map(u16::to_le_bytes).collect());
    let unbind = |joint| Mat4::from_translation(Vec3::NEG_Y * BONE * joint as f32).to_cols_array();
    let binds = data.floats("MAT4", 16, (0..JOINTS).flat_map(unbind).collect());
    let shares = || (0..=KEYS).map(|key| f32::from(key) / f32::from(KEYS));
    let times = data.floats("SCALAR", 1, shares().map(|share| 2.0 * share).collect());
    let (mut nodes, mut samplers, mut channels) = (vec![], vec![], vec![]);
    for joint in 0..JOINTS {
        let bend = |share: f32| Quat::from_rotation_z(0.14 * joint as f32 * (share * TAU - joint as f32).sin());
        let turns = data.floats("VEC4", 4, shares().flat_map(|share| bend(share).to_array()).collect());
        samplers.push(json!({ "input": times, "output": turns }));
        channels.push(json!({ "sampler": joint, "target": { "node": joint, "path": "rotation" } }));
        nodes.push(json!({ "translation": [0.0, BONE * joint.min(1) as f32, 0.0] }));
        if joint > 0 {
            nodes[joint - 1]["children"] = json!([joint]);
        }
    }
    nodes.push(json!({ "mesh": 0, "skin": 0 }));
    let gltf = json!({
        "asset": { "version": "2.0" },
        "scene": 0,
        "scenes": [{ "nodes": [0, JOINTS] }],
        "nodes": nodes,
        "meshes": [{ "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "scales.png" }],
        "skins": [{ "joints": Vec::from_iter(0..JOINTS), "inverseBindMatrices": binds }],
        "animations": [{ "name": "sway", "samplers": samplers, "channels": channels }],
        "accessors": data.accessors,
        "bufferViews": data.views,
        "buffers": [{ "byteLength": data.bytes.len() }],
    });
    let mut text = serde_json::to_vec(&gltf)?;
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + data.bytes.len()), word(text.len()), *b"JSON"];
    Ok([header.as_flattened(), &text, &word(data.bytes.len()), b"BIN\0", &data.bytes].concat())
}

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

#[derive(Default)]
struct Accessors {
    accessors: Vec<Value>,
    views: Vec<Value>,
    bytes: Vec<u8>,
}

impl Accessors {
    fn add(&mut self, kind: &str, component: u32, stride: usize, bytes: Vec<u8>) -> usize {
        let index = self.views.len();
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }));
        let count = bytes.len() / stride;
        self.accessors.push(json!({ "bufferView": index, "type": kind, "componentType": component, "count": count }));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        index
    }

    fn floats(&mut self, kind: &str, width: usize, numbers: Vec<f32>) -> usize {
        let index = self.add(kind, FLOAT, 4 * width, numbers.iter().flat_map(|number| number.to_le_bytes()).collect());
        let limits = |pick: fn(f32, f32) -> f32| {
            Vec::from_iter((0..width).map(|column| numbers[column..].iter().step_by(width).copied().reduce(pick)))
        };
        self.accessors[index]["min"] = json!(limits(f32::min));
        self.accessors[index]["max"] = json!(limits(f32::max));
        index
    }
}
