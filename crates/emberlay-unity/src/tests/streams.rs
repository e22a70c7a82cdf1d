//! Custom vertex streams, and frames that blend.

use emberlay::particles::{Curve, CustomData, Value};

use super::*;

const TWO_SETS: &str = "CustomDataModule: {enabled: 1, mode0: 1, vectorComponentCount0: 3, vector0_0: {scalar: 1}, \
    vector0_1: {scalar: 2}, vector0_2: {scalar: 3}, vector0_3: {scalar: 4}, mode1: 2, \
    color1: {maxColor: {r: 5, g: 6, b: 7, a: 1}}}";

fn streamed(streams: &str) -> String {
    format!("m_UseCustomVertexStreams: 1, m_VertexStreams: {streams}")
}

fn numbers([x, y, z, w]: [f32; 4]) -> Option<CustomData> {
    Some(CustomData::new().x(x).y(y).z(z).w(w))
}

/// A system with a material of this shader and these floats. The material has a texture, and one to dissolve by.
fn with_material(shader: &str, floats: &str, system: &str, renderer: &str) -> (Emitter, Conversion) {
    let project = TestProject::new();
    project.add("sheet.png", png(2, &[[255; 4]; 4]));
    let slots = ["_MainTex", "_BaseMap", "_AlphaTransitionMap"]
        .map(|name| format!("{{{name}: {{m_Texture: {}}}}}", link("sheet.png", 2_800_000)));
    let fields =
        format!("m_Shader: {shader}, m_SavedProperties: {{m_TexEnvs: [{}], m_Floats: [{floats}]}}", slots.join(", "));
    project.add("a.mat", HEADER.to_owned() + &document("Material", 2_100_000, &fields));
    let renderer = format!("m_Materials: [{}], {renderer}", link("a.mat", 2_100_000));
    let conversion = project.convert(file_of([Thing::new(10, "A", 0, "").emitting(system, &renderer)]));
    (effect_of(&conversion).emitters.remove(0), conversion)
}

#[test]
fn custom_data_is_the_first_four_numbers_that_are_streamed() {
    let data = |streams| emitter_with(TWO_SETS, &streamed(streams)).custom_data;
    assert_eq!(data("000103040522"), numbers([1.0, 2.0, 3.0, 0.0]));
    assert_eq!(data("000304241f"), numbers([5.0, 6.0, 1.0, 0.0]));
    assert_eq!(data("00030426").unwrap().color.unwrap().at(0.0, 0.0).to_array(), [5.0, 6.0, 7.0, 1.0]);
    assert_eq!(data("00010304"), None);
    let own = emitter_with("", &streamed("0003041517")).custom_data;
    assert_eq!(own, Some(CustomData::new().x(Value::Curve(Curve::line(0.0, 1.0))).y(Value::Range(0.0, 1.0))));
    for damaged in ["ff0", "zz", "é1"] {
        assert_eq!(data(damaged), None);
    }
}

#[test]
fn a_dissolve_reads_the_number_that_lands_in_its_texcoord() {
    // The shader reads the second number of TEXCOORD1.
    let floats = "{_TintAreaMode: 0}, {_BlendSrc: 5}, {_AlphaTransitionMode: 2}, {_AlphaTransitionProgressCoord: 11}";
    let convert = |streams| with_material(&link("nova.shader", 1), floats, TWO_SETS, &streamed(streams));
    let (usual, conversion) = convert("00010304052226");
    assert_eq!(usual.custom_data, numbers([2.0, 1.0, 3.0, 0.0]));
    assert_noted(&conversion, Level::Dropped, "m_VertexStreams", "only the first four");
    assert_eq!(convert("00010304052622").0.custom_data, numbers([6.0, 5.0, 7.0, 1.0]));
    assert_eq!(convert("0001030421").0.custom_data, numbers([0.0, 1.0, 2.0, 3.0]));
    assert_noted(&convert("000103040513").1, Level::Dropped, "m_VertexStreams", "only custom data, age");
}

#[test]
fn frames_blend_if_the_material_asks_or_an_unknown_shader_is_handed_the_blend() {
    let built_in = |id: i64| format!("{{fileID: {id}, guid: {BUILT_IN}}}");
    let universal = "{fileID: 1, guid: 0406db5a14f94604a8c57ccfbc9f3b46}".to_owned();
    for (shader, floats, streams, blends) in [
        (built_in(211), "{_FlipbookMode: 1}", "0003040508", true),
        (built_in(211), "{_FlipbookBlending: 1}", "000304", false),
        (universal, "{_FlipbookBlending: 1}", "0003040508", true),
        (built_in(209), "", "0003040508", true),
        (built_in(203), "", "0003040508", false),
        (link("own.shader", 1), "", "0003040508", true),
        (link("own.shader", 1), "", "000304", false),
    ] {
        let (emitter, _) = with_material(&shader, floats, "UVModule: {enabled: 1, tilesX: 2}", &streamed(streams));
        assert_eq!(emitter.sheet.unwrap().blend_frames, blends, "{shader} {floats} {streams}");
    }
}
