use serde_json::{Value, json};

use super::*;

/// A skinned, animated, textured triangle, and its buffer.
pub(super) fn sample() -> (Value, Vec<u8>) {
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
    let chunk = |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let chunks = [chunk(b"JSON", root.to_string().as_bytes()), chunk(b"BIN\0", buffer)].concat();
    [&b"glTF\x02\0\0\0"[..], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat()
}

#[test]
fn gltf_gives_nodes_skins_materials_and_clips_wherever_its_buffer_is() {
    let (root, buffer) = sample();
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
        assert_eq!((texture.wrap, texture.filter), ([Wrap::Repeat; 2], Filter::Nearest));
        let walk = &model.data().animations[model.find_animation("Walk").unwrap()];
        assert_eq!((walk.duration(), walk.channels[0].node, walk.channels[0].values[1].z), (2.0, 1, -4.0));
    }
}

#[test]
fn gltf_reads_sparse_accessors_and_strips() {
    let (mut root, buffer) = sample();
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
        let (mut root, buffer) = sample();
        *root.pointer_mut(pointer).unwrap() = value;
        assert_eq!(load("a.glb", glb(&root, &buffer)).unwrap_err().message(), message);
    }
    let (mut root, buffer) = sample();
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
    let (root, buffer) = sample();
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

/// The sample, with these fields set.
fn changed(changes: &[(&str, Value)]) -> MemoryFiles {
    let (mut root, buffer) = sample();
    for (pointer, value) in changes {
        let (parent, field) = pointer.rsplit_once('/').unwrap();
        root.pointer_mut(parent).unwrap()[field] = value.clone();
    }
    MemoryFiles::new().with("a.glb", glb(&root, &buffer))
}

fn material(fields: Value) -> (Part, Vec<String>) {
    let (mut parts, notes) = parts_and_notes(changed(&[("/materials", json!([fields]))]), "a.glb");
    (parts.remove(0), notes)
}

fn positions(changes: &[(&str, Value)]) -> Vec<Vec3> {
    Loader::new(changed(changes)).mesh("a.glb").unwrap().data().positions.clone()
}

#[test]
fn only_an_extension_that_may_change_the_shape_is_refused() {
    let cases = [
        ("KHR_lights_punctual", 1),
        ("EXT_lights_image_based", 1),
        ("KHR_materials_clearcoat", 1),
        ("KHR_materials_pbrSpecularGlossiness", 1),
        ("KHR_materials_variants", 1),
        ("KHR_animation_pointer", 1),
        ("KHR_materials_emissive_strength", 0),
        ("KHR_texture_basisu", 0),
        ("KHR_xmp_json_ld", 0),
        ("MSFT_lod", 0),
    ];
    for (name, count) in cases {
        let files = changed(&[("/extensionsRequired", json!([name])), ("/extensionsUsed", json!([name]))]);
        assert_eq!(parts_and_notes(files, "a.glb").1.len(), count, "{name}");
    }
    for name in ["EXT_meshopt_compression", "ACME_voxels", ""] {
        let error = Loader::new(changed(&[("/extensionsRequired", json!([name]))])).model("a.glb").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
    }
}

#[test]
fn a_texture_that_cannot_be_read_leaves_a_note() {
    for change in
        [("/textures", json!([{}])), ("/images", json!([{}])), ("/images", json!([{"uri": "data:;base64,@"}]))]
    {
        let (parts, notes) = parts_and_notes(changed(&[change]), "a.glb");
        assert!(parts[0].image.is_none() && notes.len() == 1, "{notes:?}");
    }
    let other_format = json!([{"extensions": {"EXT_texture_webp": {"source": 0.0}}}]);
    assert!(parts_and_notes(changed(&[("/textures", other_format)]), "a.glb").0[0].image.is_some());
}

#[test]
fn a_texture_wraps_each_way_as_its_sampler_says() {
    let (parts, notes) =
        parts_and_notes(changed(&[("/samplers", json!([{"wrapS": 33_648, "wrapT": 33_071}]))]), "a.glb");
    let texture = parts[0].image.as_ref().unwrap().texture();
    assert_eq!((texture.wrap, notes), ([Wrap::Mirror, Wrap::Clamp], vec![]));
}

#[test]
fn emission_has_its_own_strength_texture_and_coordinates() {
    let mut lamp = json!({
        "emissiveFactor": [1, 0.5, 0],
        "emissiveTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}},
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    });
    let emission = material(lamp.clone()).0.emission.unwrap();
    assert_eq!(
        (emission.light, emission.uvs[1], emission.image.is_some()),
        (vec3(4.0, 2.0, 0.0), vec2(1.5, 0.0), true)
    );
    lamp["extensions"]["KHR_materials_unlit"] = json!({});
    assert!(material(lamp).0.emission.is_none());
}

#[test]
fn glass_is_translucent_and_a_glossy_metal_has_its_colour() {
    let transmission = json!({"KHR_materials_transmission": {"transmissionFactor": 1}});
    let (glass, notes) = material(json!({"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": transmission}));
    assert!(glass.alpha == AlphaMode::Blend && (0.1..0.5).contains(&glass.color.a) && notes.len() == 1);
    let glossy = |diffuse| {
        let fields = json!({"diffuseFactor": diffuse, "specularFactor": [1, 1, 0]});
        material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": fields}})).0.color.to_rgba8()
    };
    assert_eq!([[0, 0, 1, 1], [0, 0, 0, 1]].map(glossy), [[0, 0, 255, 255], [255, 255, 0, 255]]);
}

#[test]
fn a_matrix_that_flattens_its_node_still_turns_it() {
    let quarter_turn = json!([0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
    let nodes = json!([{"mesh": 0, "matrix": quarter_turn}, {}, {}]);
    assert_near(&positions(&[("/nodes", nodes)]), &[Vec3::ZERO, 2.0 * Vec3::Y, -3.0 * Vec3::X]);
}

#[test]
fn instances_are_drawn_and_hidden_nodes_are_not() {
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 5}}});
    let hidden = json!({"children": [1], "extensions": {"KHR_node_visibility": {"visible": false}}});
    let nodes = json!([{"mesh": 0, "scale": [2, 2, 2], "extensions": instancing}, {"mesh": 0}, hidden]);
    let triangle = [Vec3::ZERO, 2.0 * Vec3::X, 2.0 * Vec3::Y];
    assert_near(&positions(&[("/nodes", nodes)]), &[triangle, triangle.map(|at| at - 8.0 * Vec3::Z)].concat());
}

#[test]
fn morph_targets_take_the_weights_of_their_mesh_node_and_clip() {
    let mut changes = vec![
        ("/nodes", json!([{"mesh": 0}, {}, {}])),
        ("/meshes/0/primitives/0/targets", json!([{}, {"POSITION": 0}])),
        ("/meshes/0/weights", json!([0, 0.5])),
    ];
    assert_eq!(positions(&changes)[1], 1.5 * Vec3::X);
    changes.push(("/nodes/0/weights", json!([0, 2])));
    assert_eq!(positions(&changes)[1], 3.0 * Vec3::X);

    changes.push(("/animations/0/channels/0/target", json!({"node": 0, "path": "weights"})));
    changes.extend([("/accessors/5/type", json!("SCALAR")), ("/accessors/5/count", json!(6))]);
    let model = Loader::new(changed(&changes)).model("a.glb").unwrap();
    let last = model.data().animations[0].channels.last().unwrap();
    assert_eq!((last.property, last.values[0].x, last.values[1].x), (Property::MorphWeight(2), 0.0, 4.0));
}

#[test]
fn a_mirrored_skin_keeps_its_front() {
    let mirrored = changed(&[("/nodes/2/scale", json!([-1, 1, 1]))]);
    assert_eq!(Loader::new(mirrored).mesh("a.glb").unwrap().data().indices, [0, 2, 1]);
}
