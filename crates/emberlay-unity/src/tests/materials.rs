use emberlay::particles::{Blend, Color, Cull, Filter, MaterialDesc, Region, Wrap};
use glam::{Vec2, Vec3};

use super::*;

const COLORS: &str = "m_Colors: [{_TintColor: {r: 0.2, g: 0.4, b: 0.6, a: 0.5}}, {_Color: {r: 1, g: 0, b: 0, a: 1}}, {_BaseColor: {r: 0, g: 1, b: 0, a: 1}}]";
/// That `_TintColor`, doubled.
const TINT: Color = Color::new(0.4, 0.8, 1.2, 1.0);
pub(super) const RED: Color = Color::hex(0xff0000);

pub(super) fn built_in(id: i64) -> String {
    format!("{{fileID: {id}, guid: {BUILT_IN}}}")
}

pub(super) fn slot(name: &str, file: &str) -> String {
    format!("{{{name}: {{m_Texture: {}}}}}", link(file, 2_800_000))
}

impl TestProject {
    pub(super) fn add_material(&self, name: &str, fields: &str) {
        self.add(name, HEADER.to_owned() + &document("Material", 2_100_000, fields));
    }

    pub(super) fn with_material(&self, shader: &str, properties: &str) -> Conversion {
        self.add_material("m.mat", &format!("m_Shader: {shader}, m_SavedProperties: {{{properties}}}"));
        self.convert(file_of([
            Thing::new(10, "A", 0, "").emitting("", &format!("m_Materials: [{}]", link("m.mat", 2_100_000)))
        ]))
    }
}

pub(super) fn look_of(conversion: &Conversion) -> MaterialDesc {
    effect_of(conversion).emitters.remove(0).material
}

#[test]
fn each_known_shader_reads_its_own_properties() {
    let project = TestProject::new();
    for name in ["main.png", "base.png"] {
        project.add(name, png(1, &[[9; 4]]));
    }
    let textures = format!("m_TexEnvs: [{}, {}]", slot("_MainTex", "main.png"), slot("_BaseMap", "base.png"));
    let urp = "{fileID: 4800000, guid: 0406db5a14f94604a8c57ccfbc9f3b46}".to_owned();
    for (shader, texture, blend, tint, intensity) in [
        (built_in(200), "main", Blend::Additive, TINT, 1.0),
        (built_in(203), "main", Blend::Alpha, TINT, 1.0),
        (built_in(207), "main", Blend::Premultiplied, Color::WHITE, 1.0),
        (built_in(10720), "main", Blend::Additive, Color::WHITE, 1.0),
        (built_in(10723), "main", Blend::Multiply, Color::WHITE, 1.0),
        (built_in(211), "main", Blend::Additive, RED, 1.0),
        (urp, "base", Blend::Additive, Color::hex(0x00ff00), 1.0),
    ] {
        let conversion = project
            .with_material(&shader, &format!("{textures}, {COLORS}, m_Floats: [{{_SrcBlend: 5}}, {{_DstBlend: 1}}]"));
        let expected =
            MaterialDesc::from(blend).texture(format!("textures/{texture}.png")).tint(tint).intensity(intensity);
        assert_eq!((look_of(&conversion), conversion.notes), (expected, vec![]), "{shader}");
    }
}

#[test]
fn the_three_layouts_of_properties_agree() {
    let pair = "{first: {name: _Color}, second: {r: 1, g: 0, b: 0, a: 1}}";
    for colors in [
        COLORS.into(),
        format!("m_Colors: [{pair}]"),
        format!("m_Colors: {{data: {{first: {{name: _X}}, second: 1}}, data: {pair}}}"),
    ] {
        assert_eq!(look_of(&TestProject::new().with_material(&built_in(211), &colors)).tint, RED, "{colors}");
    }
}

#[test]
fn another_shader_is_read_from_its_source() {
    let project = TestProject::new();
    let with_source = |source: &str| {
        project.add("Clipped.shader", source);
        let conversion = project.with_material(
            &link("Clipped.shader", 4_800_000),
            &format!("{COLORS}, m_Floats: [{{_From: 2}}, {{_To: 0}}]"),
        );
        assert_noted(&conversion, Level::Approximated, "m.mat: Material.m_Shader", "Clipped.shader");
        let look = look_of(&conversion);
        (look.blend, look.tint, look.intensity)
    };
    let patched =
        "Properties { _TintColor (\"Tint\", Color) }\n// Blend One One\n/* Blend Zero SrcColor */ Blend SrcAlpha One\n";
    assert_eq!(with_source(patched), (Blend::Additive, TINT, 1.0));
    assert_eq!(with_source("Properties { _Color }\nBlend [_From] [_To]"), (Blend::Multiply, RED, 1.0));
    let graph = r#"{"m_SGVersion": 3, "m_OverrideReferenceName": "_Color", "m_SurfaceType": 1, "m_AlphaMode": 2}"#;
    assert_eq!(with_source(graph), (Blend::Additive, RED, 1.0));
    let old_graph =
        r#"{"m_SerializableNodes": [], "m_DefaultReferenceName": "_Color", "m_SurfaceType": 1, "m_AlphaMode": 2}"#;
    assert_eq!(with_source(old_graph), (Blend::Additive, RED, 1.0));
    assert_eq!(with_source(&format!("//*********\n{patched}")), (Blend::Additive, TINT, 1.0));
}

#[test]
fn a_graph_blends_as_its_target_or_its_material_says() {
    let project = TestProject::new();
    project.add("soft.png", png(1, &[[9; 4]]));
    let look_with = |settings: &str| {
        project.add(
            "A.shadergraph",
            format!(r#"{{"m_SGVersion": 3, "_MainTex", "_Color", "m_SurfaceType": 0, {settings}}}"#),
        );
        let saved = format!(
            "m_TexEnvs: [{}], m_Colors: [{{_Color: {{r: 1, g: 0, b: 0, a: 0}}}}], m_Floats: [{{_SrcBlend: 5}}, {{_DstBlend: 1}}]",
            slot("_MainTex", "soft.png")
        );
        look_of(&project.with_material(&link("A.shadergraph", 1), &saved))
    };
    let soft = |blend: Blend| MaterialDesc::from(blend).texture("textures/soft.png").tint(RED);
    assert_eq!(look_with(r#""m_Type": "UniversalSpriteUnlitSubTarget""#), soft(Blend::Alpha));
    assert_eq!(look_with(r#""m_AllowMaterialOverride": true"#), soft(Blend::Additive));
}

#[test]
fn a_single_channel_texture_is_alpha_and_an_idle_grab_pass_is_no_haze() {
    let project = TestProject::new();
    project.add("grey.png", png(1, &[[70, 70, 70, 255]]));
    project.add("A.shader", "_MainTex _SingleChannel _DistortionEnabled GrabPass {} Blend SrcAlpha One");
    let saved = format!(
        "m_TexEnvs: [{}], m_Floats: [{{_SingleChannel: 1}}, {{_DistortionEnabled: 0}}]",
        slot("_MainTex", "grey.png")
    );
    let conversion = project.with_material(&link("A.shader", 4_800_000), &saved);
    assert_eq!(pixels_of(&conversion, look_of(&conversion).texture.unwrap().as_str()), [255, 255, 255, 70]);
}

#[test]
fn only_shaders_for_particles_and_sprites_show_a_particles_colour() {
    for (shader, color) in [(10750, Color::WHITE), (10753, RED), (10720, RED)] {
        let project = TestProject::new();
        project.add_material("m.mat", &format!("m_Shader: {}", built_in(shader)));
        let system = "InitialModule: {startColor: {maxColor: {r: 1, g: 0, b: 0, a: 1}}}";
        let thing =
            Thing::new(10, "A", 0, "").emitting(system, &format!("m_Materials: [{}]", link("m.mat", 2_100_000)));
        assert_eq!(effect_of(&project.convert(file_of([thing]))).emitters[0].color, color.into(), "{shader}");
    }
}

#[test]
fn an_unknown_shader_doubles_its_tint_and_ignores_the_blending_that_standard_left() {
    let stale = format!("{COLORS}, m_Floats: [{{_SrcBlend: 1}}, {{_DstBlend: 0}}]");
    let project = TestProject::new();
    fs::remove_file(project.add("Add Clipped.shader", "")).unwrap();
    let look = look_of(&project.with_material(&link("Add Clipped.shader", 4_800_000), &stale));
    assert_eq!((look.blend, look.tint, look.intensity), (Blend::Additive, TINT, 1.0));
}

#[test]
fn the_queue_orders_emitters_and_a_variant_takes_the_rest_from_its_parent() {
    let project = TestProject::new();
    project.add("Late.shader", "Tags { \"Queue\"=\"Transparent+5\" } _Color Blend SrcAlpha One");
    project.add_material(
        "late.mat",
        &format!("m_Shader: {}, m_SavedProperties: {{{COLORS}}}", link("Late.shader", 4_800_000)),
    );
    project.add_material("early.mat", &format!("m_Parent: {}, m_CustomRenderQueue: 3001", link("late.mat", 2_100_000)));
    let using = |id, parent, name| {
        Thing::new(id, "A", parent, "").emitting("", &format!("m_Materials: [{}]", link(name, 2_100_000)))
    };
    let effect = effect_of(&project.convert(file_of([using(10, 0, "late.mat"), using(20, 10, "early.mat")])));
    let found: Vec<_> = effect.emitters.iter().map(|emitter| (emitter.order, emitter.material.tint)).collect();
    assert_eq!(found, [(1, RED), (0, RED)]);
}

#[test]
fn import_settings_give_alpha_wrap_and_filter() {
    let project = TestProject::new();
    let tiled = format!(
        "m_TexEnvs: [{{_MainTex: {{m_Texture: {}, m_Scale: {{x: 2, y: 0.5}}, m_Offset: {{y: 0.125}}}}}}]",
        link("t.png", 1)
    );
    for (settings, alpha) in
        [("alphaUsage: 1", 10), ("alphaUsage: 2", 60), ("grayScaleToAlpha: 1", 60), ("alphaUsage: 0", 255)]
    {
        project.add_with(
            "t.png",
            png(1, &[[30, 60, 90, 10]]),
            &format!("TextureImporter: {{{settings}, textureSettings: {{wrapU: 1, filterMode: 0}}}}"),
        );
        let conversion = project.with_material(&built_in(203), &tiled);
        assert_eq!(pixels_of(&conversion, "textures/t.png"), [30, 60, 90, alpha], "{settings}");
        let look = look_of(&conversion);
        assert_eq!((look.wrap, look.filter, look.offset), (Some(Wrap::Clamp), Filter::Nearest, Vec2::new(0.0, 0.375)));
    }
}

#[test]
fn a_texture_that_is_not_to_be_had_is_a_note_with_its_cause() {
    let project = TestProject::new();
    project.add("lfs.png", "version https://git-lfs.github.com/spec/v1\n");
    project.add("cut.png", &png(1, &[[0; 4]])[..40]);
    fs::remove_file(project.add("gone.png", "")).unwrap();
    for (file, cause) in [
        ("lfs.png", "git lfs pull"),
        ("cut.png", "damaged"),
        ("gone.png", "gone.png: there is no such file"),
        ("none.png", "GUID"),
    ] {
        let conversion = project.with_material(&built_in(200), &format!("m_TexEnvs: [{}]", slot("_MainTex", file)));
        assert_noted(&conversion, Level::Missing, "m.mat: Material._MainTex", cause);
        assert_eq!(look_of(&conversion).texture, None);
    }
}

#[test]
fn sheets_take_sprites_from_one_texture_or_several() {
    let project = TestProject::new();
    let sprites = "[{name: low, rect: {x: 0, y: 0, width: 1, height: 1}}, {internalID: -77, rect: {x: 1, y: 1, width: 1, height: 1}}]";
    let settings = format!(
        "TextureImporter: {{spriteMode: 2, fileIDToRecycleName: {{21300004: low}}, spriteSheet: {{sprites: {sprites}}}}}"
    );
    project.add_with("atlas.png", png(2, &[[1; 4], [2; 4], [3; 4], [4; 4]]), &settings);
    project.add("lone.png", png(1, &[[5; 4]]));
    let sheet = |second: String| {
        let module = format!(
            "UVModule: {{enabled: 1, mode: 1, sprites: [{{sprite: {}}}, {{sprite: {second}}}]}}",
            link("atlas.png", 21_300_004)
        );
        let conversion = project.convert(file_of([Thing::new(10, "A", 0, "").emitting(&module, "")]));
        (effect_of(&conversion).emitters.remove(0).sheet.unwrap().sprites, conversion)
    };
    assert_eq!(sheet(link("atlas.png", -77)).0, [Region(0.0, 0.5, 0.5, 0.5), Region(0.5, 0.0, 0.5, 0.5)]);
    let (regions, conversion) = sheet(link("lone.png", 21_300_000));
    let first_texel = |region: &Region| {
        pixels_of(&conversion, "textures/sprites.png")
            [((region.1 * 5.0 * 10.0 + region.0 * 10.0).round() * 4.0) as usize]
    };
    assert_eq!(regions.iter().map(first_texel).collect::<Vec<_>>(), [3, 5]);
}

#[test]
fn a_mesh_is_found_by_listed_or_hashed_id_then_mirrored_and_scaled() {
    let project = TestProject::new();
    let model = "v 1 0 0\nv 0 2 0\nv 0 0 3\nv 7 7 7\nvt 0 0.25\no other\nf 1 2 4\no Cube\nf 1/1 2/1 3/1\n";
    // The second id is the one that Unity gives to every mesh named Cube.
    for (id, table) in [(4_300_002, "{4300000: other, 4300002: Cube}"), (-5_495_902_117_074_765_545, "{}")] {
        project.add_with(
            "m.obj",
            model,
            &format!("ModelImporter: {{fileIDToRecycleName: {table}, meshes: {{globalScale: 2}}}}"),
        );
        let conversion = project.convert(file_of([
            Thing::new(10, "A", 0, "").emitting("", &format!("m_RenderMode: 4, m_Mesh: {}", link("m.obj", id)))
        ]));
        let mesh = conversion.loader().mesh("meshes/Cube.glb").unwrap();
        assert_eq!(mesh.data().positions, [Vec3::X * -2.0, Vec3::Y * 4.0, Vec3::Z * 6.0]);
        assert_eq!(mesh.data().uvs[0], Vec2::new(0.0, 0.75));
    }
}

#[test]
fn a_solid_prop_is_shaded_and_drawn_from_far_to_near() {
    let thing = Thing::new(10, "A", 0, "m_LocalRotation: {y: 0.258819, w: 0.9659258}")
        .with("MeshFilter", &format!("m_Mesh: {}", built_in(10202)))
        .with("MeshRenderer", &format!("m_Materials: [{}]", built_in(10303)));
    let conversion = TestProject::new().convert(file_of([thing]));
    assert_eq!(effect_of(&conversion).props[0].cull, Cull::Back);
    let cube = conversion.loader().mesh("meshes/cube.glb").unwrap();
    let [first, last] = [0, 35].map(|corner| cube.data().indices[corner] as usize);
    assert!(cube.data().normals[first].z > 0.9 && cube.data().normals[last].z < -0.9);
    assert!(cube.data().colors[first][0] < 120 && cube.data().colors[last][0] > 200);
}

#[test]
fn an_fbx_file_is_in_its_own_units_unless_its_settings_say_otherwise() {
    let project = TestProject::new();
    for (use_file_scale, length) in [(1, 1.0), (0, 100.0)] {
        let settings = format!("ModelImporter: {{meshes: {{useFileScale: {use_file_scale}}}}}");
        project.add_with("Shard.FBX", include_bytes!("../../fixtures/Assets/Shard.fbx"), &settings);
        let renderer = format!("m_RenderMode: 4, m_Mesh: {}", link("Shard.FBX", 4_300_000));
        let conversion = project.convert(file_of([Thing::new(10, "A", 0, "").emitting("", &renderer)]));
        let mesh = conversion.loader().mesh("meshes/Shard.glb").unwrap();
        assert_eq!(mesh.data().positions, [Vec3::NEG_X, Vec3::Y, Vec3::Z].map(|axis| axis * length));
    }
}

#[test]
fn a_tint_is_doubled_as_srgb_in_a_gamma_project_and_as_light_in_a_linear_one() {
    let grey = "m_Colors: [{_TintColor: {r: 0.5, g: 0.5, b: 0.5, a: 0.25}}]";
    for (space, channel, intensity) in [(0, 1.0, 1.0), (1, 0.5, 2.0)] {
        let project = TestProject::new();
        project.set("ProjectSettings", &format!("m_ActiveColorSpace: {space}"));
        let look = look_of(&project.with_material(&built_in(200), grey));
        assert_eq!((look.tint, look.intensity), (Color::new(channel, channel, channel, 0.5), intensity));
    }
}

impl TestProject {
    /// A material that shows a texture of two by one texels twice across and down.
    fn with_texture(&self, settings: &str) -> Conversion {
        self.add_with("t.png", png(2, &[[10, 20, 30, 40]; 2]), &format!("TextureImporter: {{{settings}}}"));
        let slot = format!("{{_MainTex: {{m_Texture: {}, m_Scale: {{x: 2, y: 2}}}}}}", link("t.png", 1));
        self.with_material(&built_in(10721), &format!("m_TexEnvs: [{slot}]"))
    }
}

#[test]
fn each_axis_wraps_in_its_own_way() {
    use Wrap::*;
    for (modes, across, down) in [
        ("wrapU: 0, wrapV: 1", None, Some(Clamp)),
        ("wrapU: 1, wrapV: -1", Some(Clamp), Some(Repeat)),
        ("wrapU: 2, wrapV: 2", Some(Mirror), None),
        ("wrapMode: 1", Some(Clamp), None),
    ] {
        let look = look_of(&TestProject::new().with_texture(&format!("textureSettings: {{{modes}}}")));
        assert_eq!((look.wrap, look.wrap_down), (across, down), "{modes}");
    }
}

#[test]
fn the_srgb_flag_counts_only_in_a_linear_project() {
    for (flags, is_off) in
        [("sRGBTexture: 0, linearTexture: 0", true), ("sRGBTexture: 1", false), ("linearTexture: 1", true), ("", false)]
    {
        for space in [0, 1] {
            let project = TestProject::new();
            project.set("ProjectSettings", &format!("m_ActiveColorSpace: {space}"));
            let look = look_of(&project.with_texture(&format!("mipmaps: {{{flags}}}")));
            assert_eq!(look.linear_texture, is_off && space == 1, "{flags} in space {space}");
        }
    }
    let unsure = TestProject::new().with_texture("mipmaps: {sRGBTexture: 0}");
    assert_noted(&unsure, Level::Approximated, "sRGBTexture", "counts as gamma");
}

#[test]
fn a_swizzle_is_applied_and_other_import_settings_have_a_note() {
    let swizzle = u32::from_le_bytes([3, 4, 8, 9]);
    let conversion = TestProject::new()
        .with_texture(&format!("swizzle: {swizzle}, maxTextureSize: 1, textureSettings: {{wrapV: 3}}, textureType: 1"));
    assert_eq!(pixels_of(&conversion, "textures/t.png")[..4], [40, 245, 0, 255]);
    for field in ["maxTextureSize", "wrapV", "textureType"] {
        assert_noted(&conversion, Level::Approximated, field, "");
    }
}

#[test]
fn a_trail_scales_its_texture_from_the_bottom_and_keeps_it_clamped() {
    let project = TestProject::new();
    project.add_with("t.png", png(1, &[[9; 4]]), "TextureImporter: {textureSettings: {wrapU: 1, wrapV: 1}}");
    let saved = format!("m_TexEnvs: [{}]", slot("_MainTex", "t.png"));
    project.add_material("m.mat", &format!("m_Shader: {}, m_SavedProperties: {{{saved}}}", built_in(10720)));
    let renderer = format!("m_Materials: [{}], m_Parameters: {{textureScale: {{x: 3, y: 0.25}}}}", link("m.mat", 1));
    let conversion = project.convert(file_of([Thing::new(10, "A", 0, "").with("TrailRenderer", &renderer)]));
    let look = effect_of(&conversion).emitters.remove(0).trail.unwrap().material.unwrap();
    assert_eq!((look.tiling, look.offset, look.wrap), (Vec2::new(3.0, 0.25), Vec2::Y * 0.75, Some(Wrap::Clamp)));
}

#[test]
fn a_material_inside_a_model_gives_its_colour() {
    let project = TestProject::new();
    let material = "Material: 77, \"Material::Ruby\", \"\" {\n Properties70: {\n P: \"DiffuseColor\", \"Color\", \"\", \"A\",1,0,0\n }\n }\n";
    let model = include_str!("../../fixtures/Assets/Shard.fbx");
    let (before, objects) = model.split_once("Objects:").unwrap();
    let objects = objects.replacen('{', &format!("{{\n{material}"), 1);
    project.add("Shard.fbx", format!("{before}Objects:{objects}"));
    let thing = Thing::new(10, "A", 0, "")
        .with("MeshFilter", &format!("m_Mesh: {}", link("Shard.fbx", 4_300_000)))
        .with("MeshRenderer", &format!("m_Materials: [{}]", link("Shard.fbx", 2_100_000)));
    assert_eq!(effect_of(&project.convert(file_of([thing]))).props[0].material.tint, RED);
}
