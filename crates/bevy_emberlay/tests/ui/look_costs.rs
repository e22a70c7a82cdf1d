//! What looks cost: shared passes, kept pictures, and nothing where they change nothing.

use bevy::prelude::*;
use bevy_emberlay::prelude::{
    look::{Filter, Outline, Shadow},
    *,
};

use crate::{looks::hard_shadow, stage::*};

type Paths = EmberlayDiagnosticsPlugin;

fn card_look() -> UiLook {
    UiLook::new(Outline::new().width(2.0).color(RED.to_emberlay())).with(Shadow::new())
}

/// A soft-edged list of cards that all differ, twenty to a row, which are all in view.
fn cards(stage: &mut Stage, count: i32) -> (Entity, Vec<Entity>, Handle<Image>) {
    let (camera, target) = stage.add_large_camera(1024);
    let list = Node { overflow: Overflow::scroll_y(), ..at(0, 0, 1024, 1000) };
    let list = stage.spawn((list, UiTargetCamera(camera), UiMask::soft(vec2(0.0, 20.0))));
    let content = stage.child(list, Node { width: px(1024), height: px(3000), ..default() });
    let icon = stage.image(&[[250, 200, 60, 255], [240, 120, 40, 255]]);
    let cards = (0..count).map(|index| {
        let place =
            Node { border_radius: BorderRadius::all(px(6)), ..at(index % 20 * 50 + 12, index / 20 * 48 + 12, 38, 36) };
        let parts = children![
            (at(4, 2, 12, 12), ImageNode::new(icon.clone())),
            (at(4, 16, 34, 16), Text::new(index.to_string()), TextFont::from_font_size(14.0)),
        ];
        stage.child(content, (place, BackgroundColor(Color::hsl(index as f32 * 0.9, 0.5, 0.3)), parts))
    });
    let cards = cards.collect();
    stage.run(3);
    (list, cards, target)
}

#[test]
fn cards_share_six_passes_and_take_none_at_rest_or_while_they_scroll() {
    on_stage(|stage| {
        for count in [40, 400] {
            let (list, cards, target) = cards(stage, count);
            cards.iter().for_each(|&card| stage.insert(card, card_look()));
            let passes = stage.passes_of_next_frame();
            assert!((1.0..=6.0).contains(&passes), "{count} cards take {passes} passes");
            assert_eq!(stage.passes_of_next_frame(), 0.0);
            let at_rest = stage.read(&target);
            for scroll in [7.0, 21.4, 40.0] {
                stage.insert(list, ScrollPosition(vec2(0.0, scroll)));
                assert_eq!(stage.passes_of_next_frame(), 0.0, "{count} cards, scrolled by {scroll}");
            }
            at_rest.assert(11, 80, RED);
            stage.read(&target).assert(11, 40, RED).save("cards-with-looks");
            stage.despawn(list);
        }
    });
}

#[test]
fn a_neutral_look_leaves_its_nodes_to_bevy_and_one_out_of_view_draws_nothing() {
    on_stage(|stage| {
        let (list, cards, _) = cards(stage, 40);
        stage.world_mut().entity_mut(list).remove::<UiMask>();
        let neutral = UiLook::new(Filter::Grayscale(0.0)).with(Filter::Blur(0.0)).with_backdrop(Filter::Blur(0.0));
        cards.iter().for_each(|&card| stage.insert(card, neutral.clone()));
        assert_eq!([Paths::PASSES, Paths::DRAW_CALLS].map(|path| stage.cost(path)), [0.0; 2]);

        stage.insert(list, ScrollPosition(vec2(0.0, 600.0)));
        cards.iter().for_each(|&card| stage.insert(card, (card_look(), UiEffect::preset(Preset::Sparkle))));
        let paths = [Paths::PASSES, Paths::DRAW_CALLS, Paths::UPLOADED_BYTES];
        assert_eq!(paths.map(|path| stage.cost(path)), [0.0; 3]);
        stage.wait_until(|stage| stage.cost(Paths::EFFECTS) == 0.0);
    });
}

#[test]
fn an_image_that_changes_in_its_asset_is_filtered_again() {
    on_stage(|stage| {
        let handle = stage.image(&[[255, 0, 0, 255]]);
        stage.spawn((at(0, 0, 20, 20), ImageNode::new(handle.clone()), hard_shadow(30.0, 0.0)));
        stage.run(2);
        assert_eq!(stage.passes_of_next_frame(), 0.0);
        stage.picture().assert(10, 10, RED).assert(40, 10, GREEN);
        stage.world_mut().resource_mut::<Assets<Image>>().insert(&handle, image(&[[0, 0, 255, 255]])).unwrap();
        stage.picture().assert(10, 10, BLUE);
        assert_eq!(stage.passes_of_next_frame(), 0.0);
    });
}

#[test]
fn changed_text_and_a_render_target_are_filtered_again() {
    on_stage(|stage| {
        let (camera, target) = stage.add_camera(1.0);
        stage.insert(camera, Camera { order: -1, clear_color: RED.into(), ..default() });
        stage.spawn((at(0, 100, 20, 20), ImageNode::new(target), hard_shadow(30.0, 0.0)));
        let text =
            stage.spawn((at(0, 0, 60, 80), Text::new("."), TextFont::from_font_size(61.0), hard_shadow(60.0, 0.0)));
        stage.run(3);
        stage.picture().assert(10, 110, RED);
        stage.edit::<Camera>(camera).clear_color = BLUE.into();
        stage.picture().assert(10, 110, BLUE);

        stage.edit::<Text>(text).0 = "H".into();
        stage.run(2);
        let picture = stage.picture();
        assert!(picture.extent(Color::WHITE).is_some_and(|[.., height]| height > 30));
        for (x, y) in places().filter(|&(x, y)| picture.is(x, y, Color::WHITE)) {
            picture.assert(x + 60, y, GREEN);
        }
    });
}

#[test]
fn tilted_and_turned_cards_with_lines_and_models_are_kept_while_they_scroll_at_any_scale() {
    on_stage(|stage| {
        let (camera, _) = stage.add_large_camera(256);
        let list = stage.spawn((Node { overflow: Overflow::scroll_y(), ..at(0, 10, 84, 70) }, UiTargetCamera(camera)));
        let content = stage.child(list, Node { width: px(84), height: px(400), ..default() });
        let mesh = stage.add(Mesh::from(Rectangle::new(2.0, 2.0)));
        let tilted = card_look().with_tilt(vec2(10.0, 30.0));
        for (x, look, degrees) in [(5, card_look(), 0.0), (25, card_look(), 7.0), (45, tilted, 0.0)] {
            let turn = UiTransform::from_rotation(Rot2::degrees(degrees));
            let card = stage.child(content, (at(x, 9, 31, 45), BackgroundColor(BLUE), look, turn));
            stage.child(card, (at(3, 3, 25, 15), Text::new("x2"), TextFont::from_font_size(13.0)));
            stage.child(card, (at(3, 20, 11, 11), UiModel::mesh(mesh.clone())));
            stage.child(card, (at(3, 35, 25, 5), UiLine::new([(0.0, 0.0), (25.0, 5.0)])));
        }
        for scale in [1.0, 1.25, 1.5] {
            stage.insert_resource(UiScale(scale));
            stage.insert(list, ScrollPosition::default());
            assert!(stage.passes_of_next_frame() > 0.0);
            for scroll in [1.0, 2.3] {
                stage.insert(list, ScrollPosition(vec2(0.0, scroll)));
                assert_eq!(stage.passes_of_next_frame(), 0.0, "at scale {scale}, scrolled by {scroll}");
            }
            stage.insert(list, ScrollPosition(vec2(0.0, 25.0)));
            assert_eq!(stage.passes_of_next_frame(), 0.0, "at scale {scale}, over the edge");
        }
    });
}
