//! Masks give the same coverage to Bevy's nodes and to ours.

use bevy::prelude::*;
use bevy_emberlay::{emberlay::Blend, prelude::*};

use crate::stage::*;

const PASSES: bevy::diagnostic::DiagnosticPath = EmberlayDiagnosticsPlugin::PASSES;

fn rounded(node: Node, radius: i32) -> Node {
    Node { border_radius: BorderRadius::all(px(radius)), ..node }
}

#[test]
fn a_soft_mask_scales_each_kind_of_bevy_draw_by_its_coverage() {
    on_stage(|stage| {
        let (white, material) = (stage.image(&[[255; 4]; 3]), stage.add(WhiteMaterial {}));
        let sliced = ImageNode::new(white.clone()).with_mode(NodeImageMode::Sliced(default()));
        let root = stage.spawn(full());
        let text = stage.child(root, (at(0, 0, 128, 30), Text::new("MMMMMMMMMM")));
        stage.child(root, (at(0, 32, 128, 8), BackgroundColor(Color::WHITE)));
        stage.child(root, (at(0, 42, 128, 8), ImageNode::new(white).with_mode(NodeImageMode::Stretch)));
        stage.child(root, (at(0, 52, 128, 8), sliced));
        stage.child(root, (Node { border: px(2).all(), ..at(0, 62, 128, 8) }, BorderColor::all(Color::WHITE)));
        let gradient = LinearGradient::to_right(vec![RED.into(), GREEN.into()]);
        stage.child(root, (at(0, 72, 128, 8), BackgroundGradient::from(gradient)));
        stage.child(root, (at(0, 82, 128, 8), MaterialNode(material)));
        stage.child(root, (at(0, 92, 100, 4), BoxShadow::new(Color::WHITE, px(10), px(12), px(0), px(1))));
        stage.child(root, (at(4, 118, 120, 4), Outline::new(px(2), px(1), Color::WHITE)));
        stage.insert(text, TextFont::from_font_size(20.0));
        let rows = [0..30, 32..40, 42..50, 52..60, 62..70, 72..80, 82..90, 100..112, 114..128];
        stage.wait_until(|stage| {
            let picture = stage.picture();
            let is_lit =
                |rows: &std::ops::Range<u32>| places().any(|(x, y)| rows.contains(&y) && picture.light(x, y).x > 0.5);
            rows.iter().all(is_lit)
        });
        let plain = stage.picture();

        stage.insert(root, UiMask::soft(vec2(64.0, 0.0)));
        let masked = stage.picture();
        for (x, y) in places() {
            let coverage = 1.0 - (x as f32 + 0.5 - 64.0).abs() / 64.0;
            masked.assert(x, y, LinearRgba::from_vec3(plain.light(x, y) * coverage).into());
        }
        assert_eq!(stage.cost(PASSES), 1.0, "for the material");
    });
}

#[test]
fn each_shape_covers_bevys_nodes_and_effects_alike() {
    on_stage(|stage| {
        let alphas = stage.image(&[[0, 0, 0, 64], [0, 0, 0, 255]]);
        let other = stage.spawn((at(44, 54, 40, 20), UiTransform::from_rotation(Rot2::degrees(90.0))));
        let hole = || UiMaskShape::rounded().in_rect(Rect::new(10.0, 10.0, 30.0, 30.0));
        let ramp = [(0.0, 0.0), (1.0, 1.0)];
        let sliced = UiMaskShape::sliced_image(alphas.clone(), BorderRect { min_inset: Vec2::X, ..default() });
        let sheet = stage.image(&[255, 64, 255, 0].map(|alpha| [0, 0, 0, alpha]));
        let layout = stage.add(TextureAtlasLayout::from_grid(uvec2(2, 1), 2, 1, None, None));
        let section = |index| UiMaskShape::atlas_image(sheet.clone(), TextureAtlas { layout: layout.clone(), index });
        let texel = |x: f32| Rect::new(x, 0.0, x + 1.0, 1.0);
        // Each with a pixel and its coverage, twice. The node is 100 pixels wide, at (14, 14).
        let cases = [
            (UiMask::rounded(), [(16, 16, 0.0), (64, 14, 1.0)]),
            (UiMask::rounded().inverted(), [(16, 16, 1.0), (64, 14, 0.0)]),
            (UiMask::soft(vec2(0.0, 20.0)), [(64, 23, 0.475), (64, 64, 1.0)]),
            (UiMask::opacity(0.25), [(2, 2, 0.25), (64, 64, 0.25)]),
            (UiMask::image(alphas.clone()), [(20, 64, 0.25), (100, 64, 1.0)]),
            (UiMask::new(UiMaskShape::image(sheet.clone()).with_region(texel(1.0))), [(14, 64, 0.25), (113, 64, 0.25)]),
            (UiMask::new(section(0)), [(20, 64, 1.0), (100, 64, 0.25)]),
            (UiMask::new(section(1)), [(20, 64, 1.0), (100, 64, 0.0)]),
            (UiMask::new(section(1).with_region(texel(0.0))), [(20, 64, 1.0), (100, 64, 1.0)]),
            (UiMask::new(section(9)), [(20, 64, 0.0), (100, 64, 0.0)]),
            (UiMask::new(sliced), [(14, 64, 0.25), (20, 64, 1.0)]),
            (UiMask::new(UiMaskShape::image(alphas).with_cutoff(0.5)), [(20, 64, 0.0), (100, 64, 1.0)]),
            (UiMask::new(UiMaskShape::ellipse(0.0)), [(25, 25, 0.0), (32, 32, 1.0)]),
            (UiMask::new(UiMaskShape::linear_gradient(Vec2::ZERO, Vec2::X, ramp)), [(39, 64, 0.255), (120, 64, 0.0)]),
            (UiMask::new(UiMaskShape::radial_gradient(ramp)), [(88, 64, 0.49), (15, 15, 1.0)]),
            (
                UiMask::new(UiMaskShape::polygon([Vec2::ZERO, Vec2::X * 100.0, Vec2::Y * 100.0])),
                [(30, 30, 1.0), (90, 90, 0.0)],
            ),
            (UiMask::new(UiMaskShape::path("M 50 0 H 100 V 100 H 50 Z")), [(60, 64, 0.0), (70, 64, 1.0)]),
            (UiMask::default().without(hole()), [(34, 34, 0.0), (2, 2, 1.0)]),
            (UiMask::new(hole()).with(UiMaskShape::rounded().of(other)), [(34, 34, 1.0), (64, 80, 1.0)]),
            (UiMask::new(UiMaskShape::rounded().of(other).with_padding(-4.0)), [(77, 64, 1.0), (79, 64, 0.0)]),
        ];
        let (root, white) = (stage.spawn(rounded(at(14, 14, 100, 100), 20)), stage.square(128.0, Color::WHITE));
        let node = stage.child(root, (at(-14, -14, 128, 128), BackgroundColor(Color::WHITE)));
        let effect = stage.child(root, (at(-14, -14, 128, 128), white));
        for (mask, probes) in cases {
            stage.insert(root, mask.clone());
            let [of_node, of_effect] = [(node, effect), (effect, node)].map(|(shown, hidden)| {
                stage.insert(shown, Visibility::Inherited);
                stage.insert(hidden, Visibility::Hidden);
                stage.picture()
            });
            for (x, y, coverage) in probes {
                assert!(of_node.is(x, y, grey(coverage)), "({x}, {y}) is {} under {mask:?}", of_node.light(x, y));
            }
            assert!(of_node.difference(&of_effect) < 0.012, "{mask:?}");
        }
    });
}

#[test]
fn nested_masks_multiply_and_last_under_global_z_index() {
    on_stage(|stage| {
        let white = stage.square(20.0, Color::WHITE);
        let outer = stage.spawn((full(), UiMask::soft(vec2(0.0, 64.0)).with_opacity(0.8)));
        let inner = stage.child(outer, (full(), UiMask::opacity(0.5)));
        let node = stage.child(inner, (at(0, 20, 20, 20), BackgroundColor(Color::WHITE)));
        let effect = stage.child(inner, (at(40, 20, 20, 20), white));
        let both = |stage: &mut Stage, light: f32| {
            stage.picture().assert(10, 31, grey(light)).assert(50, 31, grey(light));
        };
        both(stage, 0.4 * 31.5 / 64.0);
        [node, effect].iter().for_each(|&entity| stage.insert(entity, GlobalZIndex(-1)));
        both(stage, 0.4 * 31.5 / 64.0);
        stage.edit::<UiMask>(outer).isolate = true;
        both(stage, 0.4 * 31.5 / 64.0);
        [node, effect].iter().for_each(|&entity| stage.insert(entity, OverrideClip));
        both(stage, 0.4);
    });
}

#[test]
fn each_draw_is_covered_by_itself_unless_the_mask_isolates() {
    on_stage(|stage| {
        let green = stage.square(20.0, GREEN);
        let root = stage.spawn((full(), BackgroundColor(RED), UiMask::opacity(0.5)));
        stage.child(root, (at(0, 0, 20, 20), BackgroundColor(GREEN)));
        stage.child(root, (at(40, 0, 20, 20), green));
        let inner = stage.child(root, (at(80, 0, 20, 20), BackgroundColor(BLUE), UiMask::opacity(0.5).isolated()));
        stage.child(inner, (at(0, 0, 20, 20), BackgroundColor(GREEN)));
        let through = Color::linear_rgb(0.25, 0.5, 0.0);
        stage.picture().assert(10, 10, through).assert(50, 10, through).assert(
            90,
            10,
            Color::linear_rgb(0.375, 0.25, 0.0),
        );

        stage.edit::<UiMask>(root).isolate = true;
        let flat = Color::linear_rgb(0.0, 0.5, 0.0);
        stage.picture().assert(10, 10, flat).assert(50, 10, flat).assert(90, 10, Color::linear_rgb(0.25, 0.25, 0.0));
        assert_eq!(stage.cost(PASSES), 2.0);
    });
}

#[test]
fn adding_a_label_changes_nothing_else() {
    on_stage(|stage| {
        stage.spawn((full(), BackgroundColor(Color::WHITE), GlobalZIndex(-1)));
        let root = stage.spawn((full(), UiMask::soft(Vec2::splat(60.0))));
        for (x, blend, tint) in [(30, Blend::Alpha, BLUE), (50, Blend::Multiply, RED), (70, Blend::Additive, GREEN)] {
            let effect = UiEffect::new(stage.add(UiEffectAsset::new(square(60.0, blend)))).with_tint(tint);
            stage.child(root, (at(x, 80, 0, 0), effect));
        }
        let before = stage.picture();
        assert_eq!(stage.cost(PASSES), 0.0);
        stage.child(root, (at(0, 0, 128, 30), Text::new("Label"), TextColor(Color::BLACK), ZIndex(-1)));
        let after = stage.picture();
        assert!(before != after && places().all(|(x, y)| y < 30 || before.light(x, y) == after.light(x, y)));
    });
}

#[test]
fn a_rounded_mask_cuts_bevys_nodes_with_no_pass() {
    on_stage(|stage| {
        let root = stage.spawn(full());
        let cards = [0, 64]
            .map(|x| stage.child(root, (rounded(at(x, 20, 60, 80), 16), BackgroundColor(RED), UiMask::rounded())));
        let bands = cards.map(|card| stage.child(card, (at(-20, 30, 100, 20), BackgroundColor(GREEN))));
        stage.picture().assert(59, 60, GREEN).assert(61, 60, Color::BLACK).assert(126, 60, Color::BLACK);
        assert_eq!(stage.cost(PASSES), 0.0);
        let after = stage.child(root, (at(0, 110, 128, 10), BackgroundColor(BLUE)));
        assert_eq!(stage.picture().extent(BLUE), Some([0, 110, 128, 10]));
        stage.despawn(after);

        bands.iter().for_each(|&band| stage.insert(band, at(0, 0, 60, 20)));
        stage.picture().assert(1, 21, Color::BLACK).assert(65, 21, Color::BLACK).assert(94, 21, GREEN);
        assert_eq!(stage.cost(PASSES), 0.0);
    });
}

#[test]
fn a_mask_turns_and_scales_with_its_node() {
    on_stage(|stage| {
        let turned = UiTransform { rotation: Rot2::degrees(30.0), scale: Vec2::splat(2.0), ..default() };
        let root = stage.spawn((at(22, 27, 20, 10), turned, UiMask::rounded()));
        stage.child(root, (at(-50, -50, 120, 110), BackgroundColor(GREEN)));
        stage.insert_resource(UiScale(2.0));
        let picture = stage.picture();
        for (x, y) in places() {
            let local = Rot2::degrees(-30.0) * (uvec2(x, y).as_vec2() + 0.5 - 64.0);
            let outside = (local.abs() - vec2(40.0, 20.0)).max_element();
            if outside.abs() > 1.0 {
                picture.assert(x, y, if outside < 0.0 { GREEN } else { Color::BLACK });
            }
        }
    });
}

#[test]
fn numbers_that_make_no_sense_spoil_no_other_node() {
    on_stage(|stage| {
        let (root, red) = (stage.spawn(full()), stage.square(20.0, RED));
        for bad in [f32::NAN, f32::INFINITY, -1e30] {
            let shape = UiMaskShape::soft(Vec2::splat(bad)).with_padding(bad).with_cutoff(bad);
            for mask in [UiMask::opacity(bad), UiMask::new(shape), UiMask::new(UiMaskShape::ellipse(bad)).isolated()] {
                let effect = red.clone().with_scale(bad).with_speed(bad).with_rate(bad);
                stage.child(root, (at(0, 0, 20, 20), BackgroundColor(RED), mask, effect));
            }
            let flat = UiTransform::from_scale(Vec2::splat(bad.min(0.0) * 0.0));
            stage.child(root, (at(0, 0, 20, 20), BackgroundColor(RED), UiMask::soft(Vec2::ONE), flat, red.clone()));
        }
        stage.child(root, (at(60, 60, 20, 20), BackgroundColor(GREEN), UiMask::new(UiMaskShape::ellipse(0.0))));
        stage.child(root, (at(90, 90, 20, 20), BackgroundColor(BLUE), UiMask::new(UiMaskShape::path("M 0 nonsense"))));
        stage.run(3);
        assert_eq!(stage.picture().assert(70, 70, GREEN).extent(BLUE), None);
        assert!(matches!(&take_errors()[..], [error] if error.contains("a shape in the mask of")));
    });
}

#[test]
fn a_mask_around_both_nodes_covers_a_shape_that_follows_one_of_them_once() {
    on_stage(|stage| {
        let root = stage.spawn((full(), UiMask::soft(vec2(64.0, 0.0))));
        let other = stage.child(root, at(0, 0, 128, 40));
        stage.child(root, (full(), BackgroundColor(Color::WHITE), UiMask::new(UiMaskShape::rounded().of(other))));
        stage.picture().assert(31, 20, grey(31.5 / 64.0)).assert(31, 50, Color::BLACK);
    });
}
