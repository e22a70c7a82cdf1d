use emberlay::{Filter, model::AlphaMode};
use glam::{Vec2, vec3};
use serde_json::{Value, json};

use super::*;
use crate::MemoryFiles;

fn png() -> Vec<u8> {
    Pixels { width: 2, height: 1, rgba: vec![255; 8], has_alpha: true }.to_png().unwrap()
}

fn load(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Model, Error> {
    Loader::new(MemoryFiles::new().with(name, bytes.into())).model(name)
}

fn assert_near(found: &[Vec3], wanted: &[Vec3]) {
    let is_near = found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| a.abs_diff_eq(*b, 1e-5));
    assert!(is_near, "{found:?} is not {wanted:?}");
}

const SQUARE: &str = "v 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\nvt 0 0\nvt 1 1\nusemtl wood\nf 1/1 2/1 3/2 4/2\n";

#[test]
fn obj_is_mirrored_into_effect_space_however_it_is_saved() {
    let clean = load("a.obj", SQUARE).unwrap().to_mesh().unwrap();
    assert_eq!(clean.data().positions[2], vec3(1.0, 1.0, -1.0));
    assert_eq!((clean.data().uvs[0], &clean.data().indices[..]), (Vec2::Y, &[0, 1, 2, 0, 2, 3][..]));
    for line_end in [" \r\n", "\r", " # a note\n", " \\\n\n"] {
        let saved = format!("\u{feff}{}", SQUARE.replace('\n', line_end));
        assert_eq!(load("宝 石.OBJ", saved).unwrap().to_mesh().unwrap().data(), clean.data());
    }
}

#[test]
fn obj_takes_colours_and_textures_from_its_library_and_does_without() {
    let obj = format!("mtllib mats\\my lib.mtl\n{SQUARE}usemtl glass\nf 1 2 3\n");
    let mtl = "newmtl wood\nKd 0 0 0\nmap_Kd -s 1 1 1 -clamp off ../2 planks.png\nnewmtl glass\nKd 0 0.5 1\nd 0.25";
    let files = MemoryFiles::new().with("a.obj", obj.into_bytes());
    let mut loader = Loader::new(files.clone().with("mats/my lib.mtl", mtl.as_bytes()).with("2 planks.png", png()));
    let model = loader.model("a.obj").unwrap();
    let [wood, glass] = &model.data().parts[..] else { panic!("{model:?}") };
    assert_eq!((wood.color, wood.image.as_ref().unwrap().size().x), (Color::WHITE, 2));
    assert_eq!((glass.color, glass.alpha), (Color::new(0.0, 0.5, 1.0, 0.25), AlphaMode::Blend));

    assert!(loader.notes().is_empty());

    let mut loader = Loader::new(files.clone().with("mats/my lib.mtl", b""));
    assert!(loader.model("a.obj").is_ok());
    assert_eq!(loader.notes()[0].what, "no MTL file has the material \"wood\"");

    let mut loader = Loader::new(files);
    assert!(loader.mesh("a.obj").is_ok() && loader.notes().is_empty());
    assert!(loader.model("a.obj").is_ok());
    assert_eq!(loader.notes()[0].to_string(), "missing: a.obj: mats/my lib.mtl: there is no such file");
}

#[test]
fn a_concave_face_keeps_its_shape_and_winding() {
    for (face, area) in [("1 2 3 4", 4.0), ("1 4 3 2", -4.0)] {
        let mesh = load("a.obj", format!("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf {face}")).unwrap().to_mesh().unwrap();
        let corners =
            mesh.data().indices.as_chunks().0.iter().map(|part| part.map(|at| mesh.data().positions[at as usize]));
        assert_eq!(corners.map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect::<Vec<_>>(), [area / 2.0; 2]);
    }
    let huge = format!("v 0 0 0\nf{}", " 1".repeat(limits::FACE_CORNERS + 1));
    assert_eq!(load("a.obj", huge).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn obj_in_a_code_page_loads_with_a_note() {
    let mut loader = Loader::new(MemoryFiles::new().with("a.obj", [b"# W\xfcrfel\n", SQUARE.as_bytes()].concat()));
    assert_eq!(loader.mesh("a.obj").unwrap().data().indices.len(), 6);
    assert_eq!(loader.notes()[0].what, "a.obj is not UTF-8, so names in it may be misread");
}

#[test]
fn faults_in_a_model_are_named() {
    let cases: [(&str, &[u8], &str); 9] = [
        ("a.obj", b"v 0 0 0\nv 1,5 0 0\nv 0 0 0", "a.obj:2:1: expected three numbers"),
        ("a.obj", b"v 0 0 0\nf 1 2 3", "a.obj: a face names a vertex that does not exist"),
        ("a.obj", b"v 0 0 nan\nf 1 1 1", "a.obj: the mesh has a coordinate that is not finite"),
        ("a.obj", b"# nothing", "a.obj: the model has no triangles"),
        ("a.obj", b"\xff\xfev\0", "a.obj: line 1 is not UTF-8 text"),
        ("a.glb", b"version https://git-lfs.github.com/spec/v1", "a.glb: this is a Git LFS pointer"),
        ("a.glb", b"glTF\x02\0\0\0\0\0\0\0", "a.glb: the GLB file is damaged"),
        ("a.gltf", b"{\n  \"nodes\": 3\n}", "a.gltf:2:12: this is not glTF 2.0: invalid type: integer `3`"),
        ("a.blend", b"BLENDER", "a.blend: a model must be a .gltf, .glb, .obj or .fbx file"),
    ];
    for (name, bytes, start) in cases {
        let message = load(name, bytes).unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}

/// A skinned, animated, textured triangle, and its buffer.
fn gltf() -> (Value, Vec<u8>) {
    let floats = |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>();
    let views = [
        floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]),
        vec![0, 0, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0],
        vec![0; 12],
        [255, 0, 0, 0].repeat(3),
        floats(&[0.0, 2.0]),
        floats(&[0.0, 0.0, 0.0, 0.0, 0.0, 4.0]),
        png(),
    ];
    let mut buffer = Vec::new();
    let mut views = views.map(|view| {
        buffer.extend(&view);
        json!({"buffer": 0, "byteOffset": buffer.len() - view.len(), "byteLength": view.len()})
    });
    views[1]["byteStride"] = json!(4);
    let accessor = |view: u32, component: u32, shape: &str, count: u32, normalized: bool| json!({"bufferView": view, "componentType": component, "type": shape, "count": count, "normalized": normalized});
    let half = 0.5_f32.sqrt();
    let root = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [2, 0]}],
        "nodes": [{"mesh": 0, "skin": 0}, {"translation": [0, 0, 3]}, {"children": [1], "rotation": [0, half, 0, half]}],
        "skins": [{"joints": [1]}],
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}, "material": 0},
        ]}],
        "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {
            "baseColorFactor": [1, 0.2158605, 0, 1],
            "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 3]}}},
        }}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"magFilter": 9728}],
        "images": [{"bufferView": 6}],
        "animations": [{
            "name": "Walk",
            "samplers": [{"input": 4, "output": 5}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
        }],
        "accessors": [
            accessor(0, 5126, "VEC3", 3, false),
            accessor(1, 5121, "VEC2", 3, true),
            accessor(2, 5121, "VEC4", 3, false),
            accessor(3, 5121, "VEC4", 3, true),
            accessor(4, 5126, "SCALAR", 2, false),
            accessor(5, 5126, "VEC3", 2, false),
        ],
        "bufferViews": views,
        "buffers": [{"byteLength": buffer.len()}],
    });
    (root, buffer)
}

fn glb(root: &Value, buffer: &[u8]) -> Vec<u8> {
    let header = ::gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    ::gltf::Glb { header, json: root.to_string().into_bytes().into(), bin: Some(buffer.into()) }.to_vec().unwrap()
}

#[test]
fn gltf_gives_nodes_skins_materials_and_clips_wherever_its_buffer_is() {
    let (root, buffer) = gltf();
    let with_uri = |uri: String| {
        let mut root = root.clone();
        root["scenes"].as_array_mut().unwrap().push(json!({"name": "Empty"}));
        root["animations"][0]["channels"]
            .as_array_mut()
            .unwrap()
            .push(json!({"sampler": 0, "target": {"path": "pointer"}}));
        root["buffers"][0]["uri"] = json!(uri);
        format!("\u{feff}{root:#}").into_bytes()
    };
    let inline: String = buffer.iter().map(|byte| format!("%{byte:02x}")).collect();
    let files = MemoryFiles::new()
        .with("a.glb", glb(&root, &buffer))
        .with("art/b.gltf", with_uri("my%20data.bin".into()))
        .with("c.gltf", with_uri(format!("data:,{inline}")))
        .with("art/my data.bin", buffer);
    for name in ["a.glb", "art/b.gltf", "c.gltf"] {
        let model = Loader::new(files.clone()).model(name).unwrap();
        let (mesh, part) = (model.to_mesh().unwrap(), &model.data().parts[0]);
        // A quarter turn about y takes the file's z to x, and its x away from the viewer.
        assert_near(&mesh.data().positions, &[vec3(3.0, 0.0, 0.0), vec3(3.0, 0.0, 1.0), vec3(3.0, 1.0, 0.0)]);
        assert_eq!(mesh.data().uvs, [Vec2::ZERO, Vec2::X * 2.0, Vec2::Y * 3.0]);
        assert_eq!((part.color.to_rgba8(), part.alpha), ([255, 128, 0, 255], AlphaMode::Cutoff(0.5)));
        let texture = part.image.as_ref().unwrap().texture();
        assert_eq!((texture.wrap, texture.filter), (Wrap::Repeat, Filter::Nearest));
        let walk = &model.data().animations[model.find_animation("Walk").unwrap()];
        assert_eq!((walk.duration(), walk.channels[0].node, walk.channels[0].values[1].z), (2.0, 1, -4.0));
    }
}

#[test]
fn gltf_reads_sparse_accessors_and_strips() {
    let (mut root, buffer) = gltf();
    root["nodes"][0] = json!({"mesh": 0});
    root["meshes"][0]["primitives"][0] = json!({"attributes": {"POSITION": 0}, "mode": 5});
    let sparse = json!({"count": 1, "indices": {"bufferView": 2, "componentType": 5121}, "values": {"bufferView": 5, "byteOffset": 12}});
    root["accessors"][0] = json!({"componentType": 5126, "type": "VEC3", "count": 4, "sparse": sparse});
    let mesh = load("a.glb", glb(&root, &buffer)).unwrap().to_mesh().unwrap();
    assert_near(&mesh.data().positions, &[vec3(0.0, 0.0, -4.0), Vec3::ZERO, Vec3::ZERO, Vec3::ZERO]);
    assert_eq!(mesh.data().indices, [0, 1, 2, 1, 3, 2]);
}

#[test]
fn faults_in_gltf_are_named() {
    let cases = [
        ("/accessors/0/count", json!(1_u64 << 40), "the model has more than 4194304 vertices"),
        ("/accessors/5/count", json!(1_u64 << 40), "the model has more than 4194304 animation keys"),
        ("/accessors/0/bufferView", json!(4), "accessor 0 lies outside its buffer view"),
        ("/nodes/0/mesh", json!(7), "there is no mesh 7"),
        ("/nodes/2/children/0", json!(2), "node 2 has two parents, or is its own ancestor"),
        ("/buffers/0", json!({"byteLength": 1, "uri": "gone.bin"}), "gone.bin: there is no such file"),
    ];
    for (pointer, value, message) in cases {
        let (mut root, buffer) = gltf();
        *root.pointer_mut(pointer).unwrap() = value;
        assert_eq!(load("a.glb", glb(&root, &buffer)).unwrap_err().message(), message);
    }
    let (mut root, buffer) = gltf();
    root["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert_eq!(load("a.glb", glb(&root, &buffer)).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn no_number_in_gltf_causes_a_panic() {
    fn numbers(value: &Value, pointer: String) -> Vec<String> {
        match value {
            Value::Number(_) => vec![pointer],
            Value::Array(all) => (0..all.len()).flat_map(|n| numbers(&all[n], format!("{pointer}/{n}"))).collect(),
            Value::Object(all) => all.iter().flat_map(|(key, one)| numbers(one, format!("{pointer}/{key}"))).collect(),
            _ => Vec::new(),
        }
    }
    let (root, buffer) = gltf();
    let mut refused = 0;
    for pointer in numbers(&root, String::new()) {
        for number in [0, 1, 2, 5, 5123, u64::from(u32::MAX), u64::MAX] {
            let mut root = root.clone();
            *root.pointer_mut(&pointer).unwrap() = json!(number);
            refused += usize::from(load("a.glb", glb(&root, &buffer)).is_err());
        }
    }
    assert!(refused > 200, "{refused}");
}

#[cfg(feature = "fbx")]
#[test]
fn fbx_is_read_in_metres_with_y_up_and_with_its_skin_and_take() {
    let bytes = include_bytes!("../../fixtures/flag.fbx");
    let files = MemoryFiles::new().with("art/flag.FBX", bytes);
    let mut loader = Loader::new(files.clone());
    let model = loader.model("art/flag.FBX").unwrap();
    let (mesh, part) = (model.to_mesh().unwrap(), &model.data().parts[0]);
    let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
    assert_near(&mesh.data().positions, &corners.map(|(x, y)| vec3(x, y, -0.25)));
    assert_eq!((mesh.data().uvs[0], part.color), (Vec2::Y, Color::hex(0xff0000)));
    assert_eq!(part.skin.as_ref().unwrap().influences[2].joints[0], 1);
    assert_eq!(model.data().animations[model.find_animation("Wave").unwrap()].duration(), 1.0);
    assert_eq!(loader.notes()[0].what, "art/cloth.png: there is no such file");

    let textured = Loader::new(files.with("art/cloth.png", png())).model("art/flag.FBX").unwrap();
    assert!(textured.data().parts[0].image.is_some());
    assert_eq!(load("a.fbx", &bytes[..900]).unwrap_err().kind(), ErrorKind::Invalid);
}
