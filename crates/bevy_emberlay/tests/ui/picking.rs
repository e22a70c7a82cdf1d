//! Pointers pass through what masks hide, and follow tilts.

use bevy::{
    camera::RenderTarget,
    picking::{
        hover::HoverMap,
        pointer::{Location, PointerId, PointerLocation},
    },
    prelude::*,
    ui::{FocusPolicy, RelativeCursorPosition},
    window::WindowRef,
};
use bevy_emberlay::prelude::*;

use crate::{
    stage::*,
    tilts::{seen, turned, two_sided_card},
};

/// A button under a dimmer with a hole around the button's left half.
fn tutorial(stage: &mut Stage) -> [Entity; 3] {
    let root = stage.spawn(full());
    let button = stage.child(root, (at(10, 10, 40, 20), Button));
    let hole = UiMaskShape::rounded().in_rect(Rect::new(0.0, 0.0, 30.0, 40.0));
    [root, button, stage.child(root, (full(), Button, FocusPolicy::Block, UiMask::default().without(hole)))]
}

/// What each of several fingers, all down at once, is over.
pub fn touch<const N: usize>(stage: &mut Stage, places: [Vec2; N]) -> [Vec<Entity>; N] {
    let target = stage.get::<RenderTarget>(stage.camera).normalize(None).unwrap();
    let ids: [_; N] = std::array::from_fn(|index| PointerId::Touch(index as u64));
    let location = |position| PointerLocation::new(Location { target: target.clone(), position });
    let fingers: Vec<_> = ids.iter().zip(places).map(|(&id, place)| stage.spawn((id, location(place)))).collect();
    stage.run(2);
    let hovered = ids.map(|id| stage.world().resource::<HoverMap>()[&id].keys().copied().collect());
    fingers.into_iter().for_each(|finger| stage.despawn(finger));
    hovered
}

#[test]
fn a_hole_lets_one_finger_through_while_another_is_on_the_dimmer() {
    on_stage(|stage| {
        let [root, button, dimmer] = tutorial(stage);
        let places = [vec2(20.0, 20.0), vec2(40.0, 20.0), vec2(5.0, 5.0)];
        assert_eq!(touch(stage, places), [[button], [dimmer], [root]]);
        stage.insert_resource(UiScale(2.0));
        assert_eq!(touch(stage, places.map(|place| place * 2.0)), [[button], [dimmer], [root]]);
        stage.edit::<UiMask>(dimmer).affects_picking = false;
        assert_eq!(touch(stage, places), [[dimmer]; 3]);
    });
}

#[test]
fn an_ancestors_shapes_count_and_its_opacity_does_not() {
    on_stage(|stage| {
        let root = stage.spawn(full());
        let list = stage.child(root, (full(), UiMask::soft(vec2(0.0, 40.0)).with_opacity(0.0).isolated()));
        let item = stage.child(list, (full(), UiMask::new(UiMaskShape::ellipse(0.0))));
        let places = [vec2(64.0, 15.0), vec2(64.0, 25.0), vec2(2.0, 30.0)];
        assert_eq!(touch(stage, places), [[root], [item], [list]]);
    });
}

#[test]
fn a_drawn_mask_counts_as_its_sources_box_and_the_source_takes_no_pointer() {
    on_stage(|stage| {
        let root = stage.spawn(full());
        let [masked, source] = [full(), at(10, 10, 40, 20)].map(|node| stage.child(root, node));
        stage.insert(masked, UiMask::drawn(source));
        assert_eq!(touch(stage, [vec2(20.0, 20.0), vec2(80.0, 20.0)]), [[masked], [root]]);
    });
}

#[test]
fn a_span_of_text_is_picked_through_a_hole() {
    on_stage(|stage| {
        let [_, button, _] = tutorial(stage);
        let text = stage.child(button, Text::default());
        let span = stage.child(text, TextSpan::new("MMM"));
        assert_eq!(touch(stage, [vec2(20.0, 20.0)]), [[span]]);
    });
}

#[test]
fn interaction_follows_masks_in_each_window() {
    on_stage(|stage| {
        let mut in_window = |cursor: Vec2| {
            let mut window = Window::default();
            window.set_cursor_position(Some(cursor));
            let window = stage.spawn(window);
            let camera = stage.spawn((Camera2d, RenderTarget::Window(WindowRef::Entity(window))));
            let [root, button, dimmer] = tutorial(stage);
            stage.insert(root, UiTargetCamera(camera));
            stage.run(2);
            assert!(stage.get::<ComputedNode>(dimmer).border_radius.top_left == 0.0);
            let states = [button, dimmer].map(|node| *stage.get::<Interaction>(node));
            stage.despawn(root);
            states
        };
        assert_eq!(in_window(vec2(20.0, 20.0)), [Interaction::Hovered, Interaction::None]);
        assert_eq!(in_window(vec2(40.0, 20.0)), [Interaction::None, Interaction::Hovered]);
    });
}

#[test]
fn a_hole_goes_no_further_than_the_clips_and_masks_of_the_node_that_it_follows() {
    on_stage(|stage| {
        let root = stage.spawn((full(), BackgroundColor(Color::WHITE)));
        let header = stage.child(root, at(0, 0, 128, 40));
        let list = stage.child(root, Node { overflow: Overflow::scroll_y(), ..at(0, 40, 128, 80) });
        let content = stage.child(list, Node { width: px(128), height: px(400), ..default() });
        let row = stage.child(content, at(20, 10, 60, 20));
        let hole = UiMask::default().without(UiMaskShape::rounded().of(row).with_padding(-4.0));
        let dimmer = stage.child(root, (full(), BackgroundColor(Color::BLACK), hole));
        let lit = |stage: &mut Stage, scroll: f32| {
            stage.insert(list, ScrollPosition(vec2(0.0, scroll)));
            stage.picture().extent(Color::WHITE)
        };
        assert_eq!(lit(stage, 0.0), Some([16, 46, 68, 28]));
        assert_eq!(lit(stage, 20.0), Some([16, 40, 68, 14]));
        assert_eq!(touch(stage, [vec2(50.0, 35.0), vec2(50.0, 45.0)]), [[dimmer], [row]]);
        assert_eq!(lit(stage, 32.0), None, "its padding goes with it");
        assert_eq!(lit(stage, 40.0), None);
        assert_eq!(touch(stage, [vec2(50.0, 20.0)]), [[dimmer]]);

        stage.insert(row, OverrideClip);
        assert_eq!(lit(stage, 40.0), Some([16, 6, 68, 28]));
        stage.insert(row, Pickable::IGNORE);
        assert_eq!(touch(stage, [vec2(50.0, 20.0)]), [[header]]);
        stage.world_mut().entity_mut(row).remove::<OverrideClip>();
        stage.insert(list, Visibility::Hidden);
        assert_eq!(lit(stage, 0.0), None);

        // The same list, cut by a soft mask alone, under an effect for a dimmer.
        stage.insert(list, (at(0, 40, 128, 80), Visibility::Inherited, UiMask::soft(vec2(0.0, 20.0))));
        stage.insert(row, at(20, -10, 60, 40));
        let black = stage.square(128.0, Color::BLACK);
        stage.insert(dimmer, (BackgroundColor(Color::NONE), black));
        stage.picture().assert(50, 35, Color::BLACK).assert(50, 50, grey(0.525)).assert(50, 65, Color::WHITE);
        assert_eq!(touch(stage, [vec2(50.0, 35.0), vec2(50.0, 65.0)]), [[dimmer], [content]]);
    });
}

#[test]
fn fingers_meet_a_tilted_node_where_it_is_seen() {
    on_stage(|stage| {
        let root = stage.spawn(full());
        let list = stage.child(root, Node { overflow: Overflow::clip(), ..at(0, 0, 128, 90) });
        let card = stage.child(list, (at(24, 24, 80, 80), turned(50.0)));
        let button = stage.child(card, at(0, 0, 20, 20));
        let on_card = [
            vec2(26.0, 26.0),
            vec2(42.0, 42.0),
            vec2(46.0, 42.0),
            vec2(102.0, 64.0),
            vec2(107.0, 64.0),
            vec2(64.0, 95.0),
        ];
        let places = on_card.map(|point| seen(point, 50.0));
        assert!(places[0].y < 24.0, "the near corner is seen above the card's box");
        assert_eq!(touch(stage, places), [[button], [button], [card], [card], [list], [root]]);

        // Bevy itself finds nothing there.
        stage.insert(root, at(0, 0, 0, 0));
        stage.insert(list, at(0, 0, 0, 0));
        assert_eq!(touch(stage, [places[0]]), [[button]]);
        stage.insert(card, UiMask::wipe(Wipe::linear(0.1)));
        assert_eq!(touch(stage, [places[0], places[1]]), [vec![button], vec![]]);
    });
}

#[test]
fn only_the_face_that_is_seen_is_picked() {
    on_stage(|stage| {
        let root = stage.spawn(full());
        let [card, front, back] = two_sided_card(stage, root);
        let badge = stage.get::<Children>(back)[0];
        let places = [vec2(34.0, 64.0), vec2(94.0, 64.0)];
        assert_eq!(touch(stage, places), [[front], [front]]);
        stage.edit::<UiLook>(card).tilt.y = 180.0;
        assert_eq!(touch(stage, places), [[badge], [back]]);
        stage.edit::<UiLook>(card).hide_back = true;
        assert_eq!(touch(stage, places), [[root], [root]]);
    });
}

#[test]
fn interaction_and_the_relative_cursor_follow_a_tilt() {
    on_stage(|stage| {
        let window = stage.spawn(Window::default());
        let camera = stage.spawn((Camera2d, RenderTarget::Window(WindowRef::Entity(window))));
        let card = Node { overflow: Overflow::clip(), ..at(24, 24, 80, 80) };
        let card = stage.spawn((card, turned(50.0), UiTargetCamera(camera)));
        let button = stage.child(card, (at(0, 0, 20, 20), Button, RelativeCursorPosition::default()));
        for (point, state) in [(vec2(26.0, 28.0), Interaction::Hovered), (vec2(21.0, 40.0), Interaction::None)] {
            stage.edit::<Window>(window).set_cursor_position(Some(seen(point, 50.0)));
            stage.run(2);
            assert_eq!(*stage.get::<Interaction>(button), state);
            let relative = stage.get::<RelativeCursorPosition>(button).normalized.unwrap();
            assert!(relative.abs_diff_eq((point - 34.0) / 20.0, 0.01), "{relative}");
        }
    });
}
