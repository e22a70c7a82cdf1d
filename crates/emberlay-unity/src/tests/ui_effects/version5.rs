use emberlay::{
    Blend, Wrap,
    look::{Edges, Map, Reflection},
};
use glam::Vec2;

use super::*;

/// Its luminance is 0.456.
const BROWN: &str = "m_Color: {r: 0.8, g: 0.4, b: 0, a: 1}";
const GREY: &str = "m_Color: {r: 0.4, g: 0.4, b: 0.4, a: 1}";
const ON_RAMP: &str = "m_TransitionTex: RAMP, m_TransitionKeepAspectRatio: 0";

fn effect(image: &str, fields: &str) -> Picture {
    picture(image, "UIEffect", fields)
}

fn filters(image: &str, fields: &str) -> Vec<Filter> {
    converted(image, "UIEffect", fields).0.filters
}

#[test]
fn tones_follow_their_formulas() {
    let tone =
        |filter, intensity| effect(BROWN, &format!("m_ToneFilter: {filter}, m_ToneIntensity: {intensity}")).at([0, 0]);
    let full = [[116; 3], [124, 86, 50], [51, 153, 255], [48, 98, 48], [170, 85, 0]];
    assert_near([1, 2, 3, 4, 5].map(|filter| tone(filter, 1.0)), full);
    assert_near(
        [1, 2, 3, 4].map(|filter| tone(filter, 0.5)),
        [[160, 109, 58], [164, 94, 25], [128; 3], [126, 100, 24]],
    );
}

#[test]
fn color_filters_follow_their_formulas() {
    let colored = |filter, color: &str, more: &str| {
        effect(BROWN, &format!("m_ColorFilter: {filter}, m_Color: {{{color}}}, {more}")).at([0, 0])
    };
    let half = [1, 2, 3, 4, 5, 6].map(|filter| colored(filter, "r: 0.2, g: 0.4, b: 1, a: 0.5", ""));
    assert_near(half, [[20, 20, 0], [230, 153, 128], [178, 51, 0], [26, 51, 128], [19, 37, 93], [224, 122, 0]]);
    assert_near([colored(4, "r: 0, g: 0, b: 1, a: 1", "m_ColorIntensity: 0.25")], [[153, 77, 64]]);
    let contrasts = ["r: 1, g: 0", "r: 0, g: 0.1", "r: -0.5, g: -0.1"].map(|numbers| colored(8, numbers, ""));
    assert_near(contrasts, [[255, 77, 0], [242, 140, 38], [128, 77, 26]]);
    let [red, green, blue] = colored(7, "r: 0.333, g: 0, b: 0", "");
    assert!(green > red && green > blue);
    assert_near([colored(7, "r: 0, g: 0, b: -1", "")], [BLACK]);
}

#[test]
fn glows_and_blend_types_meet_what_lies_behind() {
    let over_grey = |fields: &str| {
        let back = widget(15, "Back", CANVAS, [400, 400]).with("Image", GREY);
        Picture::of_screen(&project(), [back, card(BROWN).with("UIEffect", fields)]).at([0, 0])
    };
    let sum = [255, 204, 102];
    let types = [2, 3, 4, 5].map(|number| over_grey(&format!("m_BlendType: {number}")));
    assert_near(types, [[82, 41, 0], sum, [224, 163, 102], [184, 143, 102]]);
    let custom = over_grey("m_BlendType: 0, m_SrcBlendMode: 1, m_DstBlendMode: 1");
    assert_near([custom, over_grey("m_ColorFilter: 1, m_ColorGlow: 1")], [sum; 2]);
    let (node, conversion) = converted("", "UIEffect", "m_BlendType: 0, m_SrcBlendMode: 7");
    assert_eq!(node.blend, Blend::Alpha);
    assert_noted(&conversion, Level::Approximated, "m_BlendType", "unknown");
}

#[test]
fn sampling_counts_in_texels_of_the_sprite() {
    // A texel is 50 units, and the scale makes it 5.
    let sampled = |filter, more: &str| {
        filters("m_Sprite: HALVES", &format!("m_SamplingFilter: {filter}, m_SamplingScale: 0.1, {more}")).remove(0)
    };
    assert_eq!([1, 2, 3].map(|blur| sampled(blur, "")), [5.405, 7.835, 11.67].map(Filter::Blur));
    assert_eq!([0, 1].map(|it| sampled(4, &format!("m_SamplingIntensity: {it}"))), [10.0, 100.0].map(Filter::Pixelate));
    assert_eq!(sampled(5, ""), Filter::RgbShift(-50.0));
    assert_eq!(sampled(6, "m_SamplingWidth: 2"), Edges::new().width(10.0).into());
    assert_eq!(sampled(7, ""), Edges::new().width(5.0).by_alpha(true).into());
}

#[test]
fn transitions_move_their_band_through_the_maps_alpha() {
    // The band lies from 0.4 to 0.6.
    let band = |filter, more: &str| {
        let colors = format!("m_TransitionColorFilter: 4, m_TransitionColor: {PURE_RED}");
        across(
            &effect("", &format!("{more} m_TransitionFilter: {filter}, {ON_RAMP}, {colors}")),
            [0.2, 0.45, 0.55, 0.8],
        )
    };
    assert_near(band(1, ""), [[51; 3], [115; 3], [140; 3], [204; 3]]);
    assert_near(band(2, ""), [BLACK, BLACK, WHITE, WHITE]);
    assert_near(band(3, ""), [BLACK, RED, RED, WHITE]);
    assert_near(band(4, ""), [WHITE, RED, RED, WHITE]);
    assert_near(band(5, ""), [BLACK, RED, RED, BLACK]);
    for sliding in [6, 7] {
        let [gone, .., whole] = band(sliding, "");
        assert_near([gone, whole], [BLACK, WHITE]);
    }
    assert_near(band(3, "m_TransitionReverse: 1,"), [WHITE, RED, RED, BLACK]);
    assert_near(band(3, "m_TransitionRate: 0.25,"), [RED, WHITE, WHITE, WHITE]);
    assert_near(band(3, "m_TransitionWidth: 0.8,"), [RED; 4]);
    assert_near(band(3, "m_TransitionAutoPlaySpeed: 2.5,"), [BLACK, BLACK, BLACK, RED]);
    assert!(band(3, "m_TransitionSoftness: 1,")[2][1] > 100);
}

#[test]
fn a_map_is_scaled_moved_turned_and_clamped_as_in_unity() {
    let fade = |more: &str| effect("", &format!("{more}, m_TransitionFilter: 1, {ON_RAMP}"));
    let moved = fade("m_TransitionTexScale: {x: 2, y: 1}, m_TransitionTexOffset: {x: -0.5}");
    assert_near(across(&moved, [0.1, 0.4, 0.9]), [BLACK, [77; 3], WHITE]);
    assert_near(across(&fade("m_TransitionTexSpeed: {x: 2}"), [0.2]), [[102; 3]]);
    let down = |picture: Picture| [25, -25].map(|y| picture.at([0, y]));
    assert_near(down(fade("m_TransitionRotation: 90")), [[64; 3], [191; 3]]);
    assert_near(down(fade("m_TransitionRotation: 90, m_TransitionKeepAspectRatio: 1")), [[96; 3], [159; 3]]);

    let project = project();
    project.add("up.png", png(1, &[[255; 4], [255; 4], [255, 255, 255, 0], [255, 255, 255, 0]]));
    let lower_half = format!("m_TransitionTex: {}, m_TransitionTexScale: {{x: 1, y: 0.25}}", link("up.png", 1));
    let shown = |offset: f32| {
        let fields = format!("m_TransitionFilter: 2, {lower_half}, m_TransitionTexOffset: {{y: {offset}}}");
        Picture::of_screen(&project, [card("").with("UIEffect", &fields)]).at([0, 0])
    };
    assert_eq!([0.125, 0.625].map(shown), [BLACK, WHITE]);
}

#[test]
fn a_pattern_tints_where_its_map_and_its_range_add_up_to_one() {
    let pattern = |more: &str| {
        let fields = format!("{more} m_TransitionFilter: 8, m_TransitionRate: 0, m_TransitionWidth: 1, {ON_RAMP}");
        let fields = format!("{fields}, m_TransitionColorFilter: 4, m_TransitionColor: {PURE_RED}");
        across(&effect("", &format!("{fields}, m_TransitionRange: {{m_Min: 0.5, m_Max: 0.8}}")), [0.55, 0.68, 0.77])
    };
    // x + (x - 0.5) / 0.3 is 1 at 0.615, and (x - 0.5) / 0.3 is x at 0.714.
    assert_eq!(pattern(""), [WHITE, RED, RED]);
    assert_eq!(pattern("m_TransitionReverse: 1,"), [WHITE, WHITE, RED]);
    assert_eq!(pattern("m_TransitionPatternReverse: 1,"), [RED, RED, WHITE]);
    assert_eq!(pattern("m_TransitionReverse: 1, m_TransitionPatternReverse: 1,"), [RED, WHITE, WHITE]);
    // The rate moves the map by 0.4, and the border to 0.708.
    assert_eq!(pattern("m_TransitionRate: 0.2,"), [WHITE, WHITE, RED]);

    let area = |area| {
        let edge = format!("m_EdgeMode: 1, m_EdgeColorFilter: 0, m_PatternArea: {area}");
        let fields =
            format!("m_TransitionFilter: 8, m_TransitionColorFilter: 4, m_TransitionColor: {PURE_RED}, {edge}");
        across(&effect("", &fields), [0.5, 0.98])
    };
    assert_eq!([0, 1, 2].map(area), [[RED, RED], [RED, WHITE], [WHITE, RED]]);
}

#[test]
fn a_blaze_multiplies_by_the_first_half_of_its_gradient_and_then_shows_the_second() {
    let colors = "key0: {r: 1, g: 1, b: 1, a: 1}, key1: {r: 0.5, g: 0, b: 0, a: 1}, key2: {r: 0, g: 0, b: 1, a: 0}";
    let times = "ctime0: 3000, ctime1: 32768, ctime2: 65535, atime0: 0, atime1: 62000, atime2: 65535";
    let gradient = format!("{{{colors}, {times}, m_NumColorKeys: 3, m_NumAlphaKeys: 3, m_Mode: 1}}");
    // The band lies from 1/3 to 2/3.
    let fields = format!("m_TransitionFilter: 9, m_TransitionWidth: 0.5, m_TransitionGradient: {gradient}, {ON_RAMP}");
    assert_near(across(&effect(GREY, &fields), [0.3, 0.42, 0.58, 0.8]), [BLACK, BLUE, [51, 0, 0], [102; 3]]);
}

#[test]
fn gradations_run_the_ways_that_their_modes_say() {
    let black_to_white = "m_GradationColor1: {r: 0, g: 0, b: 0}, \
        m_GradationGradient: {key0: {r: 0, g: 0, b: 0}, key1: {r: 1, g: 1, b: 1}, ctime1: 65535}";
    // At three quarters of the width, and a tenth of the height from the top.
    let level = |mode, more: &str| {
        let fields = format!("{more} m_GradationMode: {mode}, {black_to_white}, m_TransitionKeepAspectRatio: 0");
        effect("", &fields).at([50, 40])
    };
    let grey = |share: f32| [(share * 255.0) as u8; 3];
    let expected = [0.75, 0.75, 0.1, 0.9, 0.943, 0.943, 0.425, 0.175, 0.25, 0.25, 0.775, 0.943].map(grey);
    assert_near([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map(|mode| level(mode, "m_GradationRotation: 180,")), expected);
    let changed = [
        (1, "m_GradationScale: 2,", 0.625),
        (1, "m_GradationOffset: -0.5,", 0.25),
        (2, "m_GradationOffset: -0.5,", 0.25),
        (2, "m_GradationOffset: -0.5, m_GradationWrapMode: 1,", 1.0),
        (2, "m_GradationOffset: -0.5, m_GradationWrapMode: 2,", 0.75),
        (2, "m_GradationReverse: 1,", 0.25),
        (3, "m_TransitionKeepAspectRatio: 1,", 0.3),
        (5, "m_TransitionKeepAspectRatio: 1,", 0.64),
        (3, "m_GradationIntensity: 0.5,", 0.55),
        (3, "m_GradationColorFilter: 3,", 0.9),
        (3, "m_GradationColor1: {r: 1, g: 1, b: 1, a: 0},", 0.1),
    ];
    assert_near(changed.map(|(mode, more, _)| level(mode, more)), changed.map(|(.., share)| grey(share)));
}

#[test]
fn edges_lie_inside_and_shine_in_two_arcs() {
    let plain = effect("", &format!("m_EdgeMode: 1, m_EdgeWidth: 1, m_EdgeColor: {PURE_RED}"));
    assert_eq!(across(&plain, [0.5, 0.88, 0.92, 1.02]), [WHITE, WHITE, RED, BLACK]);
    let added = effect(GREY, &format!("m_EdgeMode: 1, m_EdgeColorFilter: 2, m_EdgeColor: {PURE_RED}"));
    assert_near(across(&added, [0.98]), [[255, 102, 102]]);
    let lit = |rate: f32| {
        let arcs = format!("m_EdgeShinyAutoPlaySpeed: 0, m_EdgeShinyWidth: 0.2, m_EdgeShinyRate: {rate}");
        let picture = effect("", &format!("m_EdgeMode: 2, m_EdgeColor: {PURE_RED}, {arcs}"));
        [[95, 0], [-95, 0], [0, 45], [0, -45]].map(|point| picture.at(point)[1] < 100)
    };
    assert_eq!([0.1, 0.6].map(lit), [[true, true, false, false], [false, false, true, true]]);
    let running = filters("", "m_EdgeMode: 2, m_EdgeShinyAutoPlaySpeed: 4");
    assert!(matches!(&running[..], [Filter::EdgeShine(arcs)] if arcs.position.is_none() && arcs.duration == 0.5));
}

#[test]
fn details_mix_a_second_texture_in_or_mask_by_it() {
    let detail = |filter, more: &str| {
        let fields = format!("{more} m_DetailFilter: {filter}, m_DetailTex: HALVES, m_DetailColor: {{r: 0.5}}");
        across(&effect(GREY, &fields), [0.25])[0]
    };
    let mixed = [[51, 0, 0], [230, 102, 102], [128, 0, 0], [153, 102, 102], [0, 102, 102]];
    assert_near([2, 3, 4, 5, 6].map(|filter| detail(filter, "")), mixed);
    let moved = ["m_DetailTexOffset: {x: 0.5},", "m_DetailTexSpeed: {x: 5},", "m_DetailTexScale: {x: 3, y: 1},"];
    assert_near(moved.map(|more| detail(4, more)), [BLUE; 3]);
    assert_near([detail(4, "m_DetailIntensity: 0.5,")], [[115, 51, 51]]);
    let masked = effect("", "m_DetailFilter: 1, m_DetailTex: RAMP, m_DetailThreshold: {m_Min: 0.4, m_Max: 0.8}");
    assert_near(across(&masked, [0.3, 0.6, 0.9]), [BLACK, [128; 3], WHITE]);
}

#[test]
fn shadows_lie_where_their_copies_do() {
    let shadow = |mode, more: &str| {
        let placing = "m_ShadowDistance: {x: 210, y: -110}, m_ShadowFade: 1";
        effect(BROWN, &format!("{more} m_ShadowMode: {mode}, {placing}, m_ShadowColor: {PURE_BLUE}"))
    };
    let points = [[210, -110], [210, 0], [-210, 110], [0, 110]];
    let found = [1, 2, 3, 4].map(|mode| shadow(mode, "")).map(|it| points.map(|point| u8::from(it.at(point) == BLUE)));
    assert_eq!(found, [[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 1, 1]]);
    let rings = shadow(1, "m_ShadowIteration: 2, m_ShadowFade: 0.8,");
    assert_near([[150, -80], [380, -200]].map(|point| rings.at(point)), [[0, 0, 204], [0, 0, 153]]);
    assert_near([shadow(1, "m_ShadowColorFilter: 2,").at(points[0])], [[204, 102, 255]]);
    let flipped = ["m_Flip: 1,", "m_Flip: 5,", "m_Flip: 9,", "m_Flip: 13,"].map(|flip| shadow(1, flip).at(points[0]));
    assert_eq!(flipped, [BLUE, BLUE, BLACK, BLACK]);

    let blurs = "m_SamplingFilter: 1, m_SamplingIntensity: 0, m_ShadowMode: 1, m_ShadowBlurIntensity: 0.5";
    let layers = converted("", "UIEffect", blurs).0.children.remove(0).children;
    assert_eq!([0, 1].map(|index| layers[index].filters[0].clone()), [1.081, 0.0].map(Filter::Blur));
    let mirror = filters("", "m_ShadowMode: 5, m_ShadowDistance: {x: 0.3, y: -4}, m_ShadowMirrorScale: 2");
    assert_eq!(mirror, [Reflection::new().length(0.3).gap(4.0).scale(2.0).opacity(0.9).into()]);
}

#[test]
fn an_outlined_text_stays_one_node_that_code_can_set() {
    let label = widget(20, "Label", CANVAS, [99, 99]).with("Text", "m_Text: a").with("UIEffect", "m_ShadowMode: 4");
    let (scene, _) = project().screen([label]);
    let label = named(&scene, "Label");
    assert!(label.text.is_some() && matches!(label.filters[..], [Filter::Outline(_)]));
}

#[test]
fn a_flip_mirrors_the_picture_and_if_asked_its_effect() {
    let flipped = |flip| {
        let fields = format!("m_Flip: {flip}, m_TransitionFilter: 2, {ON_RAMP}");
        across(&effect("m_Sprite: HALVES", &fields), [0.25, 0.75])
    };
    assert_near(flipped(0), [BLACK, BLUE]);
    assert_near(flipped(1), [BLACK, RED]);
    assert_near(flipped(5), [BLUE, BLACK]);
    assert_eq!(converted("", "UIEffect", "m_Flip: 2").0.children[0].children[0].scale, Vec2::new(1.0, -1.0));
}

#[test]
fn a_target_confines_the_effect_to_its_colours() {
    let green = "m_ColorFilter: 4, m_Color: {r: 0, g: 1, b: 0}";
    let halves = |target: &str| across(&effect("m_Sprite: HALVES", &format!("{target}, {green}")), [0.25, 0.75]);
    assert_near(halves(&format!("m_TargetMode: 1, m_TargetColor: {PURE_RED}")), [GREEN, BLUE]);
    assert_near(halves("m_TargetMode: 2, m_TargetColor: {r: 0.05, g: 0.05, b: 0.05}"), [RED, GREEN]);
    let wide = format!("m_TargetMode: 1, m_TargetColor: {PURE_RED}, m_TargetRange: 0.4444, m_TargetSoftness: 0.5");
    assert_near(halves(&wide), [GREEN, [0, 128, 128]]);
    let cut =
        format!("m_TargetMode: 1, m_TargetColor: {PURE_RED}, m_TransitionFilter: 2, m_TransitionRate: 1, {ON_RAMP}");
    assert_near(halves(&cut), [BLACK, BLUE]);
    let flat =
        |color| effect(&format!("m_Color: {color}"), &format!("m_TargetMode: 1, m_TargetColor: {PURE_RED}, {green}"));
    assert_near([PURE_RED, PURE_BLUE].map(|color| flat(color).at([0, 0])), [GREEN, BLUE]);
}

#[test]
fn an_effect_reaches_outlines_and_masks_but_no_child() {
    let child = || widget(40, "Child", 20, [180, 20]).with("Image", &format!("m_Color: {PURE_RED}"));
    let outline = format!("m_EffectColor: {PURE_BLUE}, m_EffectDistance: {{x: 10, y: 10}}");
    let negative = card(BROWN).with("Outline", &outline).with("UIEffect", "m_ToneFilter: 3");
    let picture = Picture::of_screen(&project(), [negative, child()]);
    assert_near([0, 30, 55].map(|y| picture.at([0, y])), [RED, [51, 153, 255], [255, 255, 0]]);
    let mask = card("").with("UIEffect", &with_textures(&format!("m_TransitionFilter: 2, {ON_RAMP}"))).with("Mask", "");
    assert_near(across(&Picture::of_screen(&project(), [mask, child()]), [0.25, 0.75]), [BLACK, RED]);
}

#[test]
fn a_replica_copies_an_effect_over_either_rectangle_or_a_preset() {
    let project = project();
    let fade = with_textures(&format!("m_TransitionFilter: 1, {ON_RAMP}"));
    project.add("Fade.asset", HEADER.to_owned() + &document("MonoBehaviour", 7, &format!("m_Script: {{}}, {fade}")));
    let screen = |component, fields: &str| {
        let placing = "m_Pivot: {x: 0.5, y: 0.5}, m_SizeDelta: {x: 100, y: 20}, m_AnchoredPosition: {x: 50, y: 80}";
        let copy = Thing::new(40, "Copy", 20, placing).with("Image", "").with(component, fields);
        [card("").with("UIEffect", &fade), copy]
    };
    let middle = |component, fields: &str| Picture::of_screen(&project, screen(component, fields)).at([50, 80]);
    let preset = format!("m_Preset: {}", link("Fade.asset", 7));
    let over_card = [
        middle("UIEffectReplica", "m_Target: {fileID: 23}"),
        middle("UIEffectReplica", &format!("{preset}, m_CustomRoot: {{fileID: 21}}")),
        middle("UIEffect", &format!("{fade}, m_CustomRoot: {{fileID: 21}}")),
    ];
    assert_near(over_card, [[191; 3]; 3]);
    let own =
        ["m_Target: {fileID: 23}, m_UseTargetTransform: 0", &preset].map(|fields| middle("UIEffectReplica", fields));
    assert_near(own, [[128; 3]; 2]);
    for absent in [link("Gone.asset", 7), link("Fade.asset", 8), link("ramp.png", 7)] {
        let (_, conversion) = project.screen(screen("UIEffectReplica", &format!("m_Preset: {absent}")));
        assert_noted(&conversion, Level::Missing, "UIEffectReplica.m_Preset", "no effect");
    }
}

#[test]
fn the_packages_own_textures_have_stand_ins() {
    let texture = |guid: &str| format!("m_TransitionFilter: 1, m_TransitionTex: {{fileID: 2800000, guid: {guid}}}");
    let ramp = texture("944c3fa29663042a1bdc35546c2eda58") + ", m_TransitionKeepAspectRatio: 0";
    assert_near([25, -25].map(|y| effect("", &ramp).at([0, y])), [[191; 3], [64; 3]]);
    assert_noted(&converted("", "UIEffect", &ramp).1, Level::Missing, "m_TransitionTex", "comes with UIEffect");
    let (node, conversion) = converted("", "UIEffect", &texture(&guid("Gone.png")));
    assert_noted(&conversion, Level::Missing, "m_TransitionTex", "noise");
    let Filter::Transition(noisy) = &node.filters[0] else { panic!("{node:?}") };
    assert!(matches!(&noisy.by, Some(Map::Image(map)) if map.wrap == Some(Wrap::Repeat)));
    let flames = filters("", &texture("229852646954b4e569b280216b3d9f2e"));
    assert!(flames[0].is_animated());
}

#[test]
fn a_filter_stays_at_any_amount_and_any_number_gives_a_valid_scene() {
    let amounts = "ToneIntensity ColorIntensity SamplingIntensity SamplingWidth SamplingScale TransitionRate TransitionRotation \
        TransitionWidth TransitionSoftness TransitionAutoPlaySpeed ShadowFade ShadowMirrorScale ShadowBlurIntensity EdgeWidth \
        GradationIntensity GradationOffset GradationScale GradationRotation EdgeShinyRate EdgeShinyWidth DetailIntensity";
    for mode in 1..=13 {
        let count = |amount: &str| {
            let modes =
                "ToneFilter ColorFilter SamplingFilter TransitionFilter ShadowMode GradationMode EdgeMode DetailFilter";
            let fields =
                |keys: &str, value: &str| String::from_iter(keys.split(' ').map(|key| format!("m_{key}: {value}, ")));
            let fields = fields(modes, &mode.to_string()) + &fields(amounts, amount);
            let card = card("").with("UIEffect", &fields).with("UIEffectTweener", &format!("m_Duration: {amount}"));
            let (scene, _) = project().screen([card]);
            let mut nodes = vec![named(&scene, "Card")];
            std::iter::from_fn(|| nodes.pop().inspect(|node| nodes.extend(&node.children)))
                .map(|node| node.filters.len())
                .sum()
        };
        let counts: [usize; 4] = ["0", "0.5", "-1e30", "1e30"].map(count);
        assert_eq!(counts, [counts[0]; 4], "mode {mode}");
    }
}
