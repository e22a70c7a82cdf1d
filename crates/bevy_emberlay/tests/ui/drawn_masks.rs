//! Masks that take their coverage from what other nodes draw.

use bevy::prelude::*;
use bevy_emberlay::{emberlay::Blend, prelude::*};

use crate::stage::*;

/// A green node in the upper half and a blue effect in the lower one, under one parent.
fn halves(stage: &mut Stage) -> Entity {
    let (root, blue) = (stage.spawn(full()), stage.square(128.0, BLUE));
    stage.child(root, (at(0, 0, 128, 64), BackgroundColor(GREEN)));
    stage.child(root, (at(0, 64, 128, 128), blue));
    root
}

#[test]
fn a_source_covers_nodes_and_effects_in_the_frame_in_which_it_moves_and_is_not_shown() {
    on_stage(|stage| {
        let root = halves(stage);
        let source = stage.spawn((at(20, 44, 30, 40), GlobalZIndex(1), BackgroundColor(RED)));
        stage.insert(root, UiMask::drawn(source));
        for x in [20, 70, -10] {
            stage.edit::<Node>(source).left = px(x);
            let (picture, left, width) = (stage.picture(), x.max(0) as u32, (30 + x.min(0)) as u32);
            let expected = [Some([left, 44, width, 20]), Some([left, 64, width, 20]), None];
            assert_eq!([GREEN, BLUE, RED].map(|color| picture.extent(color)), expected);
        }
        stage.edit::<UiMask>(root).inverted = true;
        stage.picture().assert(10, 50, Color::BLACK).assert(10, 70, Color::BLACK).assert(60, 70, BLUE);
        stage.world_mut().entity_mut(root).remove::<UiMask>();
        stage.picture().assert(10, 50, RED);
    });
}

#[test]
fn text_as_a_mask_leaves_what_the_text_would_have_drawn() {
    on_stage(|stage| {
        let root = stage.spawn(full());
        let text = stage.child(root, (at(4, 30, 120, 60), Text::new("WIN"), TextFont::from_font_size(50.0)));
        stage.wait_until(|stage| stage.picture().extent(Color::WHITE).is_some());
        let letters = stage.picture();
        stage.insert(root, (BackgroundColor(Color::WHITE), UiMask::drawn(text)));
        assert!(stage.picture().difference(&letters) < 0.012);
    });
}

#[test]
fn an_effect_is_a_mask_by_its_alpha_or_its_light_and_a_threshold_sharpens_it() {
    on_stage(|stage| {
        let root = stage.spawn((full(), BackgroundColor(Color::WHITE)));
        for (blend, tint) in
            [(Blend::Alpha, Color::BLACK.with_alpha(0.5)), (Blend::Additive, Color::srgb(0.5, 0.5, 0.5))]
        {
            let asset = stage.add(UiEffectAsset::new(square(40.0, blend)));
            let source = stage.child(root, (full(), UiEffect::new(asset).with_tint(tint)));
            stage.insert(root, UiMask::drawn(source));
            assert_eq!(stage.picture().extent(grey(0.5)), Some([44, 44, 40, 40]), "{blend:?}");
            stage.insert(root, UiMask::new(UiMaskShape::drawn(source).with_cutoff(0.4)));
            assert_eq!(stage.picture().extent(Color::WHITE), Some([44, 44, 40, 40]), "{blend:?}");
            stage.despawn(source);
            assert!(stage.picture().is_black());
        }
    });
}

#[test]
fn drawn_masks_nest_and_multiply_with_others_at_any_ui_scale() {
    on_stage(|stage| {
        stage.insert_resource(UiScale(2.0));
        let bar = |stage: &mut Stage, node| stage.spawn((node, BackgroundColor(RED)));
        let (across, down) = (bar(stage, at(0, 10, 64, 20)), bar(stage, at(20, 0, 10, 64)));
        let left = bar(stage, at(0, 0, 25, 64));
        stage.insert(down, UiMask::drawn(left));
        let outer = stage.spawn((full(), UiMask::drawn(across).with_opacity(0.5)));
        let white = stage.square(200.0, Color::WHITE);
        stage.child(outer, (at(0, 0, 64, 64), white, UiMask::drawn(down)));
        for isolate in [false, true] {
            stage.edit::<UiMask>(outer).isolate = isolate;
            assert_eq!(stage.picture().extent(grey(0.5)), Some([40, 20, 10, 40]), "{isolate}");
        }
    });
}

#[test]
fn sources_that_mask_themselves_or_each_other_draw_nothing() {
    on_stage(|stage| {
        let [a, b, own] = [(); 3].map(|()| stage.spawn((full(), BackgroundColor(RED))));
        for (node, source) in [(a, b), (b, a), (own, own)] {
            stage.insert(node, UiMask::drawn(source).shown());
            stage.spawn((full(), BackgroundColor(GREEN), UiMask::drawn(source)));
        }
        assert!(stage.picture().is_black());
    });
}

#[test]
fn a_shown_source_or_image_is_drawn_beneath_the_node_and_fades_with_it() {
    on_stage(|stage| {
        let root = stage.spawn(full());
        stage.child(root, (at(0, 0, 128, 64), BackgroundColor(GREEN)));
        let source = stage.child(root, (at(20, 44, 30, 40), BackgroundColor(RED)));
        let red = stage.image(&[[255, 0, 0, 255]]);
        for mask in [UiMask::drawn(source), UiMask::over(source, UiMaskShape::image(red))] {
            stage.insert(root, mask.shown());
            let picture = stage.picture();
            assert_eq!([GREEN, RED].map(|color| picture.extent(color)), [44, 64].map(|y| Some([20, y, 30, 20])));
            stage.edit::<UiMask>(root).opacity = 0.5;
            stage.picture().assert(30, 70, Color::linear_rgb(0.5, 0.0, 0.0));
            stage.insert(source, BackgroundColor(Color::NONE));
        }
    });
}
