//! What is read from shaders that are not Unity's own, and which faces each shader draws.

use emberlay::particles::{Blend, Color, Cull, MaterialDesc, Prop};

use super::{
    materials::{RED, built_in, look_of, slot},
    *,
};

/// The id of the material inside every Shader Graph.
const IN_GRAPH: i64 = -876_546_973_899_608_171;

impl TestProject {
    /// A mesh particle and a prop, both with a material of these fields.
    fn on_meshes(&self, material: &str) -> (Emitter, Prop, Conversion) {
        self.add_material("m.mat", material);
        let (mesh, materials) = (built_in(10210), link("m.mat", 2_100_000));
        let conversion = self.convert(file_of([Thing::new(10, "A", 0, "")
            .emitting("", &format!("m_RenderMode: 4, m_Mesh: {mesh}, m_Materials: [{materials}]"))
            .with("MeshFilter", &format!("m_Mesh: {mesh}"))
            .with("MeshRenderer", &format!("m_Materials: [{materials}]"))]));
        let mut effect = effect_of(&conversion);
        (effect.emitters.remove(0), effect.props.remove(0), conversion)
    }
}

#[test]
fn a_variant_of_a_graph_has_its_own_values_and_the_graphs_defaults() {
    let project = TestProject::new();
    project.add("soft.png", png(1, &[[9; 4]]));
    let texture = format!(r#"{{\"texture\":{{\"fileID\":2800000,\"guid\":\"{}\",\"type\":3}}}}"#, guid("soft.png"));
    let graph = format!(
        r#"{{"m_SGVersion": 3, "m_SurfaceType": 1, "m_AlphaMode": 2}}
        {{"m_Type": "Internal.ColorShaderProperty", "m_DefaultReferenceName": "_Color", "m_OverrideReferenceName": "",
            "m_Value": {{"r": 0.0, "g": 1.0, "b": 0.0, "a": 1.0}}}}
        {{"m_Type": "Internal.Texture2DShaderProperty", "m_DefaultReferenceName": "_Tex",
            "m_OverrideReferenceName": "_MainTex", "m_Value": {{"m_SerializedTexture": "{texture}"}}}}"#
    );
    let path = project.add("A.shadergraph", graph);
    let variant = |saved: &str| {
        let (shader, parent) = (link("A.shadergraph", 1), link("A.shadergraph", IN_GRAPH));
        project.on_meshes(&format!("m_Shader: {shader}, m_Parent: {parent}, m_SavedProperties: {{{saved}}}"))
    };
    let soft = MaterialDesc::from(Blend::Additive).texture("textures/soft.png").wrap(emberlay::Wrap::Repeat);
    let red = "m_Colors: [{_Color: {r: 1, g: 0, b: 0, a: 1}}]";
    assert_eq!(variant("").0.material, soft.clone().tint(Color::hex(0x00ff00)));
    assert_eq!(variant(red).0.material, soft.clone().tint(RED));

    fs::remove_file(path).unwrap();
    let (emitter, _, conversion) = variant(&format!(
        "{red}, m_TexEnvs: [{}], m_Floats: [{{_SrcBlend: 5}}, {{_DstBlend: 1}}]",
        slot("_MainTex", "soft.png")
    ));
    assert_eq!(emitter.material, soft.tint(RED));
    assert_noted(&conversion, Level::Missing, "m.mat: Material.m_Parent", "A.shadergraph");
}

#[test]
fn a_mesh_whose_picture_is_not_known_is_faint() {
    let project = TestProject::new();
    project.add("Ring.shader", "SubShader { Blend SrcAlpha OneMinusSrcAlpha }");
    let stale = "m_Floats: [{_SrcBlend: 1}, {_DstBlend: 0}]";
    for (shader, saved) in [
        (link("Ring.shader", 1), String::new()),
        (link("Gone.shader", 1), stale.into()),
        (link("Gone.shader", 1), format!("{stale}, m_Colors: [{{_Color: {{r: 8, g: 8, b: 8, a: 1}}}}]")),
        (built_in(203), format!("m_TexEnvs: [{}]", slot("_MainTex", "gone.png"))),
    ] {
        let (emitter, prop, conversion) =
            project.on_meshes(&format!("m_Shader: {shader}, m_SavedProperties: {{{saved}}}"));
        assert_eq!([emitter.material.tint, prop.material.tint], [Color::WHITE.with_alpha(0.25); 2], "{shader} {saved}");
        assert_noted(&conversion, Level::Approximated, "m.mat", "faint");
    }
    let painted = format!("{stale}, m_Colors: [{{_Color: {{r: 1, g: 0, b: 0, a: 1}}}}]");
    let (_, prop, _) =
        project.on_meshes(&format!("m_Shader: {}, m_SavedProperties: {{{painted}}}", link("Gone.shader", 1)));
    assert_eq!(prop.material.tint, RED);
}

#[test]
fn a_shader_culls_as_its_source_or_its_material_says() {
    use Cull::*;
    let project = TestProject::new();
    let cull_of = |shader: &str| {
        let (emitter, prop, _) =
            project.on_meshes(&format!("m_Shader: {shader}, m_SavedProperties: {{m_Floats: [{{_Cull: 1}}]}}"));
        assert_eq!(emitter.draw.cull, prop.cull);
        prop.cull
    };
    for (shader, cull) in [(200, Nothing), (10753, Nothing), (46, Back), (10750, Back), (211, Front)] {
        assert_eq!(cull_of(&built_in(shader)), cull, "{shader}");
    }
    assert_eq!(cull_of(&link("Gone.shader", 1)), Nothing);
    for (source, cull) in [
        ("SubShader { Pass {} }", Back),
        ("SubShader { Cull Off }", Nothing),
        ("Properties { _Cull (\"Cull\", Float) = 2 } SubShader { Cull [_Cull] }", Front),
        ("SubShader { Pass { Cull Front } Pass { Cull Back } }", Nothing),
        (r#"{"m_SGVersion": 3, "m_RenderFace": 2}"#, Back),
        (r#"{"m_SGVersion": 3, "m_RenderFace": 2, "m_AllowMaterialOverride": true}"#, Front),
        (r#"{"m_SGVersion": 3, "m_RenderFace": 2, "m_Type": "UniversalSpriteUnlitSubTarget"}"#, Nothing),
        (r#"{"m_SerializableNodes": [], "m_TwoSided": false}"#, Back),
    ] {
        project.add("A.shader", source);
        assert_eq!(cull_of(&link("A.shader", 1)), cull, "{source}");
    }
}

#[test]
fn a_subtracting_material_darkens() {
    let project = TestProject::new();
    project.add("glow.png", png(1, &[[0, 100, 0, 255]]));
    let saved = format!(
        "m_TexEnvs: [{}], m_Floats: [{{_BlendOp: 2}}, {{_SrcBlend: 5}}, {{_DstBlend: 1}}]",
        slot("_MainTex", "glow.png")
    );
    let conversion = project.with_material(&built_in(211), &saved);
    let look = look_of(&conversion);
    assert_eq!(
        (look.blend, pixels_of(&conversion, look.texture.unwrap().as_str())),
        (Blend::Alpha, vec![0, 0, 0, 100])
    );
}
