use super::*;

#[test]
fn the_graphics_own_colour_is_that_of_the_colour_mode() {
    let image = "m_Sprite: HALVES, m_Color: {r: 0.4, g: 0.4, b: 0}";
    let left = |fields: &str| across(&picture(image, "UIEffect", fields), [0.25])[0];
    let modes = [0, 1, 2, 3].map(|mode| left(&format!("m_EffectMode: 0, m_ColorMode: {mode}")));
    assert_near(modes, [[102, 0, 0], [102, 102, 0], [255, 102, 0], [153, 0, 0]]);
    // The tone comes first, so a grey picture is still tinted.
    let tones = ["m_EffectMode: 1", "m_ToneMode: 3", "m_EffectMode: 3, m_EffectFactor: 0.5, m_ColorFactor: 0"];
    assert_near(tones.map(left), [[22, 22, 0], [0, 102, 0], [128; 3]]);
    let first = |fields| converted("", "UIEffect", fields).0.filters.remove(0);
    assert_eq!(first("m_EffectMode: 4, m_EffectFactor: 1"), Filter::Pixelate(20.0));
    assert_eq!(first("m_EffectMode: 0, m_BlurMode: 2, m_BlurFactor: 0.5"), Filter::Blur(1.081));
    assert_eq!(first("m_EffectMode: 0, m_BlurMode: 2, m_BlurFactor: 0.5, m_AdvancedBlur: 1"), Filter::Blur(1.567));
}

#[test]
fn a_shine_crosses_at_its_rotation() {
    let grey = "m_Color: {r: 0.2, g: 0.2, b: 0.2}";
    let shine = |fields: &str| {
        across(&picture(grey, "UIShiny", &format!("{fields}, m_Width: 0.1, m_Rotation: 0")), [0.2, 0.4, 0.8])
    };
    assert_near(shine("m_EffectFactor: 0.25"), [[230; 3], [51; 3], [51; 3]]);
    assert_near(
        shine("m_Location: 0.25, m_Rotation: 180, m_Gloss: 0, m_Brightness: 0.4"),
        [[51; 3], [51; 3], [102; 3]],
    );
}

#[test]
fn a_dissolve_ends_at_one_and_a_transition_is_shown_there() {
    let band = |component, fields: &str| across(&picture("", component, fields), [0.2, 0.5, 0.8]);
    let dissolve = format!("m_EffectFactor: 0.5, m_NoiseTexture: RAMP, m_ColorMode: 1, m_Color: {PURE_RED}");
    assert_near(band("UIDissolve", &dissolve), [BLACK, RED, WHITE]);
    let transition = |mode| {
        band("UITransitionEffect", &format!("m_EffectMode: {mode}, m_EffectFactor: 0.7, m_TransitionTexture: RAMP"))
    };
    assert_near(transition(1), [[153; 3], [230; 3], WHITE]);
    assert_near(transition(2), [BLACK, WHITE, WHITE]);
    assert_near(transition(3), [BLACK, WHITE, WHITE]);
    let (_, conversion) = converted("", "UIDissolve", "m_EffectFactor: 0.5, m_EffectArea: 2");
    assert_noted(&conversion, Level::Approximated, "m_EffectArea", "whole rectangle");

    let project = project();
    let script = format!("guid: {}", "922b805bc01c243e5853d9cbb544118c");
    fs::write(project.add("v4 Compatible Components/UITransitionEffect.cs", "").with_added_extension("meta"), script)
        .unwrap();
    let port = card("").with("UITransitionEffect", &with_textures("m_EffectFactor: 0.7, m_TransitionTexture: RAMP"));
    assert_near(across(&Picture::of_screen(&project, [port]), [0.5, 0.8]), [BLACK, WHITE]);
}

#[test]
fn an_hsv_modifier_changes_only_its_hue() {
    let darkened = picture("m_Sprite: HALVES", "UIHsvModifier", "m_Hue: 0, m_Value: -0.375");
    assert_near(across(&darkened, [0.25, 0.75]), [[128, 0, 0], BLUE]);
}

#[test]
fn a_gradient_starts_at_the_top_or_the_left() {
    let level =
        |fields: &str| picture("", "UIGradient", &format!("{fields}, m_Color1: {{r: 0, g: 0, b: 0}}")).at([50, 40]);
    let ways =
        ["m_Direction: 0", "m_Direction: 1", "m_Direction: 2, m_Rotation: 45", "m_Direction: 3", "m_Offset1: 0.25"];
    assert_near(ways.map(level), [191, 26, 10, 249, 128].map(|grey| [grey; 3]));
}

#[test]
fn shadow_styles_have_their_own_numbers_and_flips_either_spelling() {
    let points = [[210, -110], [210, 0], [-210, 110], [0, 110]];
    let found = [1, 2, 3, 4].map(|style| {
        let fields = format!("m_Style: {style}, m_EffectColor: {PURE_BLUE}, m_EffectDistance: {{x: 210, y: -110}}");
        let picture = picture(&format!("m_Color: {PURE_RED}"), "UIShadow", &fields);
        assert_eq!(picture.at([0, 0]), RED);
        points.map(|point| u8::from(picture.at(point) == BLUE))
    });
    assert_eq!(found, [[1, 0, 0, 0], [1, 0, 1, 0], [1, 1, 1, 1], [1, 1, 0, 0]]);
    assert_near(across(&picture("m_Sprite: HALVES", "UIFlip", "m_Horizontal: 1"), [0.25]), [BLUE]);
    for key in ["m_Veritical", "m_Vertical"] {
        let (node, _) = converted("", "UIFlip", &format!("m_Horizontal: 0, {key}: 1"));
        assert_eq!(node.children[0].children[0].scale.y, -1.0);
    }
}

#[test]
fn a_sync_effect_copies_its_target_and_a_namesake_has_a_note() {
    let target = card("").with("UITransitionEffect", &with_textures("m_EffectFactor: 0.5, m_TransitionTexture: RAMP"));
    let copy =
        widget(40, "Copy", CANVAS, [300, 20]).with("Image", "").with("UISyncEffect", "m_TargetEffect: {fileID: 23}");
    assert_eq!(across(&Picture::of_screen(&project(), [target, copy]), [-0.1, 1.1]), [BLACK, WHITE]);
    assert_noted(&converted("", "UIGradient", "m_angle: 3").1, Level::Dropped, "UIGradient", "not run");
}
