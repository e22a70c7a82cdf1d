//! Files through the asset server, and effects built from handles.

use std::fs;

use bevy::prelude::*;
use bevy_emberlay::{
    emberlay::{Blend, Filter, MaterialDesc, particles::ShaderDesc},
    prelude::*,
};

use crate::stage::*;

/// An effect file of one square, with these fields in its material.
pub fn effect_file(material: &str) -> String {
    let emitter = "looping: false, rate: 0, bursts: [(count: 1)], lifetime: 1000, speed: 0, size: 40";
    format!("Effect(version: 1, emitters: [(\n{emitter},\nmaterial: ({material}))])")
}

pub fn write(stage: &Stage, path: &str, bytes: impl AsRef<[u8]>) {
    let path = stage.assets.path().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

pub fn png(texel: [u8; 4]) -> Vec<u8> {
    let file = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
    image(&[texel]).try_into_dynamic().unwrap().save(file.path()).unwrap();
    fs::read(file).unwrap()
}

pub fn load<A: Asset>(stage: &Stage, path: &'static str) -> Handle<A> {
    stage.world().resource::<AssetServer>().load(path)
}

#[test]
fn a_file_loads_with_its_texture_and_reloads_when_either_changes() {
    on_stage(|stage| {
        write(stage, "art/火 花.png", png([255, 0, 0, 255]));
        write(stage, "fx/a.effect.ron", format!("\u{feff}{}", effect_file(r#"texture: "..\\art\\火 花.png""#)));
        let effect = UiEffect::new(load(stage, "fx/a.effect.ron"));
        let node = stage.spawn((full(), effect));
        stage.wait_until(|stage| stage.picture().is(64, 64, RED));
        // Only an effect that plays on has this particle afterwards.
        stage.edit::<UiEffectPlayer>(node).emit(1);
        write(stage, "art/火 花.png", png([0, 255, 0, 255]));
        stage.wait_until(|stage| stage.picture().is(64, 64, GREEN));
        write(stage, "fx/a.effect.ron", effect_file(r#"texture: "builtin:white""#));
        stage.wait_until(|stage| stage.picture().is(64, 64, Color::WHITE));
        assert_eq!(stage.get::<UiEffectPlayer>(node).particle_count(), 2);
    });
}

#[test]
fn a_missing_or_broken_file_logs_one_error_and_draws_nothing() {
    on_stage(|stage| {
        write(stage, "bad/typo.effect.ron", effect_file("blend: Aditive"));
        write(stage, "bad/no-texture.effect.ron", effect_file(r#"texture: "gone.png""#));
        write(stage, "bad/outside.effect.ron", effect_file(r#"texture: "../../a.png""#));
        write(stage, "bad/short.effect.ron", effect_file(r#"texture: "short.png""#));
        write(stage, "bad/short.png", &png([255; 4])[..30]);
        write(stage, "bad/text.effect.ron", effect_file(r#"texture: "text.png""#));
        write(stage, "bad/text.png", "no picture");
        write(stage, "bad/shader.effect.ron", effect_file(r#"shader: (path: "a.wgsl")"#));
        write(stage, "bad/a.wgsl", "fn material(surface: Surface) -> vec4f {\n  return oops;\n}");
        // The watcher must have seen these, or it would load each again.
        write(stage, "bad/last.effect.ron", effect_file(r#"texture: "builtin:white""#));
        let last = UiEffect::new(load(stage, "bad/last.effect.ron"));
        let last = stage.spawn((full(), last));
        stage.wait_until(|stage| stage.picture().is(64, 64, Color::WHITE));
        write(stage, "bad/last.effect.ron", effect_file(r##"texture: "builtin:white", tint: "#f00""##));
        stage.wait_until(|stage| stage.picture().is(64, 64, RED));
        stage.despawn(last);

        for (path, cause) in [
            ("bad/gone.effect.ron", "gone.effect.ron"),
            ("bad/typo.effect.ron", "bad/typo.effect.ron:3:"),
            ("bad/no-texture.effect.ron", "gone.png"),
            ("bad/outside.effect.ron", "outside the assets folder"),
            ("bad/short.effect.ron", "the image is damaged"),
            ("bad/text.effect.ron", "this is not a PNG"),
            ("bad/shader.effect.ron", "bad/a.wgsl:2:"),
        ] {
            let effect = UiEffect::new(load(stage, path));
            let nodes = [effect.clone(), effect.despawn_when_finished()].map(|effect| stage.spawn((full(), effect)));
            stage.wait_until(|stage| stage.get::<UiEffectPlayer>(nodes[0]).is_finished());
            let mut errors = Vec::new();
            stage.wait_until(|_| {
                errors.extend(take_errors());
                !errors.is_empty()
            });
            stage.run(3);
            errors.extend(take_errors());
            assert!(matches!(&errors[..], [error] if error.contains(cause)), "{errors:?}");
            assert!(stage.picture().is_black() && stage.world().get_entity(nodes[1]).is_err());
        }
    });
}

#[test]
fn an_image_loads_in_a_format_that_bevy_was_built_without() {
    on_stage(|stage| {
        // The two headers, and one green pixel of 24 bits in a row of four bytes.
        let words: [u32; 14] = [58, 0, 54, 40, 1, 1, 24 << 16 | 1, 0, 4, 0, 0, 0, 0, 0x00ff00];
        write(stage, "bmp/a.bmp", [b"BM", words.map(u32::to_le_bytes).as_flattened()].concat());
        write(stage, "bmp/a.effect.ron", effect_file(r#"texture: "a.bmp""#));
        let effect = UiEffect::new(load(stage, "bmp/a.effect.ron"));
        stage.spawn((full(), effect));
        stage.wait_until(|stage| stage.picture().is(64, 64, GREEN));
    });
}

#[test]
fn an_effect_made_in_code_waits_for_its_image_and_follows_it() {
    on_stage(|stage| {
        let handle = stage.world().resource::<Assets<Image>>().reserve_handle();
        let emitter = square(40.0, Blend::Alpha).material(MaterialDesc::new().texture("spark").filter(Filter::Nearest));
        let resources = UiResources::default().with_image("spark", handle.clone());
        let effect = UiEffect::new(stage.add(UiEffectAsset::with_resources(emitter, resources)));
        stage.spawn((full(), effect));
        assert!(stage.picture().is_black());
        for (texel, color) in [([255, 0, 0, 255], RED), ([0, 0, 255, 255], BLUE)] {
            stage.world_mut().resource_mut::<Assets<Image>>().insert(&handle, image(&[texel, [0; 4]])).unwrap();
            assert_eq!(stage.picture().extent(color), Some([44, 44, 20, 40]));
        }
    });
}

#[test]
fn a_broken_effect_made_in_code_logs_one_error() {
    on_stage(|stage| {
        let asset = stage.add(UiEffectAsset::new(square(40.0, Blend::Alpha).lifetime(-1)));
        stage.spawn((
            full(),
            UiEffect::new(asset.clone()),
            children![UiEffect::new(asset).emitting_from(EmitFrom::Box)],
        ));
        stage.run(3);
        let errors = take_errors();
        assert!(matches!(&errors[..], [error] if error.contains("lifetime")), "{errors:?}");
        assert!(stage.picture().is_black());
    });
}

#[test]
fn a_custom_material_takes_each_nodes_parameters_and_is_masked() {
    on_stage(|stage| {
        let shader = ShaderDesc::new().path("flat").parameters([[0.0, 1.0, 0.0, 1.0]]);
        let emitter = square(40.0, Blend::Alpha).material(MaterialDesc::new().shader(shader));
        let wgsl = "fn material(surface: Surface) -> vec4f { return parameter(0u); }";
        let asset = UiEffectAsset::with_resources(emitter, UiResources::default().with_shader("flat", wgsl));
        let mut effect = UiEffect::new(stage.add(asset));
        let root = stage.spawn((at(0, 0, 20, 20), effect.clone()));
        effect.overrides.parameters = vec![Some([1.0; 4])];
        stage.child(root, (at(60, 60, 10, 10), effect, UiMask::rounded()));
        assert_eq!(stage.picture().assert(10, 10, GREEN).extent(Color::WHITE), Some([60, 60, 10, 10]));
    });
}

#[test]
fn a_model_file_loads_with_its_material() {
    on_stage(|stage| {
        write(stage, "models/tile.obj", "mtllib tile.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4");
        write(stage, "models/tile.mtl", "newmtl a\nKd 0 1 0");
        let model = UiModel::new(load(stage, "models/tile.obj")).unlit().with_scale(10.0);
        stage.spawn((full(), model));
        stage.wait_until(|stage| stage.picture().extent(GREEN) == Some([54, 54, 20, 20]));
        write(stage, "models/tile.mtl", "newmtl a\nKd 0 0 1");
        stage.wait_until(|stage| stage.picture().is(64, 64, BLUE));
    });
}

#[cfg(feature = "unity")]
#[test]
fn a_unity_prefab_finds_its_material_and_texture_and_reloads_with_them() {
    on_stage(|stage| {
        let write_asset = |path: &str, guid: u32, bytes: &[u8]| {
            write(stage, path, bytes);
            write(stage, &format!("{path}.meta"), format!("fileFormatVersion: 2\nguid: {guid:032x}\n"));
        };
        let link = |guid: u32| format!("{{fileID: 1, guid: {guid:032x}}}");
        let sprites_default = "{fileID: 10753, guid: 0000000000000000f000000000000000}";
        let textures = format!("{{m_TexEnvs: [_MainTex: {{m_Texture: {}}}]}}", link(3));
        let material = format!(
            "%YAML 1.1\n--- !u!21 &1\nMaterial: {{m_Shader: {sprites_default}, m_SavedProperties: {textures}}}"
        );
        let prefab = format!(
            "%YAML 1.1\n--- !u!1 &1\nGameObject: {{m_Name: Quad}}\n\
             --- !u!4 &2\nTransform: {{m_GameObject: {{fileID: 1}}}}\n\
             --- !u!33 &3\nMeshFilter: {{m_GameObject: {{fileID: 1}}, m_Mesh: {}}}\n\
             --- !u!23 &4\nMeshRenderer: {{m_GameObject: {{fileID: 1}}, m_Materials: [{}]}}\n",
            "{fileID: 10210, guid: 0000000000000000e000000000000000}",
            link(2)
        );
        write_asset("pack/prefabs/Quad.prefab", 1, prefab.as_bytes());
        write_asset("pack/looks/Quad.mat", 2, material.as_bytes());
        write_asset("pack/art/quad.png", 3, &png([255, 0, 0, 255]));
        let effect = UiEffect::new(load(stage, "pack/prefabs/Quad.prefab"));
        stage.spawn((full(), effect));
        stage.wait_until(|stage| stage.picture().is(64, 64, RED));
        write(stage, "pack/art/quad.png", png([0, 255, 0, 255]));
        stage.wait_until(|stage| stage.picture().is(64, 64, GREEN));
    });
}

#[cfg(feature = "unity")]
#[test]
fn a_unity_prefab_plays() {
    on_stage(|stage| {
        let prefab = concat!(env!("CARGO_MANIFEST_DIR"), "/../emberlay-unity/fixtures/Assets/Torch.prefab");
        write(stage, "Assets/Torch.prefab", fs::read(prefab).unwrap());
        write(stage, "Assets/Torch.prefab.meta", "fileFormatVersion: 2\nguid: 0123456789abcdef0123456789abcdef\n");
        let effect = UiEffect::new(load(stage, "Assets/Torch.prefab"));
        let effect = stage.spawn((full(), effect));
        stage.wait_until(|stage| {
            stage.get::<UiEffectPlayer>(effect).particle_count() > 0 && !stage.picture().is_black()
        });
    });
}
