//! What masks cost on the screens that games have.

use bevy::prelude::*;
use bevy_emberlay::prelude::*;

use crate::stage::*;

type Paths = EmberlayDiagnosticsPlugin;

const SCREEN: i32 = 448;

struct Shop {
    screen: Entity,
    list: Entity,
    cards: Vec<Entity>,
    target: Handle<Image>,
}

fn label(text: impl Into<String>, node: Node) -> impl Bundle {
    (node, Text::new(text), TextFont::from_font_size(14.0))
}

fn rounded(node: Node) -> Node {
    Node { border_radius: BorderRadius::all(px(10)), ..node }
}

/// A panel with a title, a list of twelve cards and a button.
fn shop(stage: &mut Stage) -> Shop {
    let (camera, target) = stage.add_large_camera(SCREEN as u32);
    let icon =
        ImageNode::new(stage.image(&[[250, 200, 60, 255], [240, 120, 40, 255]])).with_mode(NodeImageMode::Stretch);
    let sky = LinearGradient::to_bottom(vec![Color::srgb(0.2, 0.15, 0.4).into(), Color::srgb(0.05, 0.05, 0.15).into()]);
    let screen = stage.spawn((at(0, 0, SCREEN, SCREEN), BackgroundGradient::from(sky), UiTargetCamera(camera)));
    let frame = Node { border: px(2).all(), ..rounded(at(16, 16, 416, 416)) };
    let shadow = BoxShadow::new(Color::BLACK, px(0), px(4), px(0), px(4));
    let panel = stage.child(screen, (frame, BackgroundColor(grey(0.02)), BorderColor::all(grey(0.4)), shadow));
    stage.child(panel, (label("Shop", at(14, 8, 100, 20)), TextShadow::default()));
    let list = stage.child(panel, Node { overflow: Overflow::scroll_y(), ..at(8, 36, 396, 330) });
    let cards = (0..12).map(|index| {
        let place = rounded(at(index % 4 * 99 + 3, index / 4 * 116, 93, 110));
        let parts = children![
            (at(22, 12, 48, 48), icon.clone(), UiEffect::preset(Preset::Fire)),
            label(format!("Item {index}"), at(8, 66, 80, 18)),
            label("250", at(8, 86, 80, 18)),
            (rounded(at(60, 4, 28, 20)), BackgroundColor(RED), children![label("x2", at(5, 2, 20, 16))]),
        ];
        stage.child(list, (place, BackgroundColor(Color::srgb(0.2, 0.25, 0.4)), parts))
    });
    let cards = cards.collect();
    stage.child(
        panel,
        (rounded(at(150, 374, 110, 30)), BackgroundColor(BLUE), children![label("Buy", at(40, 7, 40, 18))]),
    );
    stage.run(10);
    Shop { screen, list, cards, target }
}

fn draw_calls(stage: &mut Stage) -> f64 {
    stage.cost(Paths::DRAW_CALLS) + stage.cost(Paths::BEVY_DRAW_CALLS)
}

#[test]
fn a_soft_list_and_a_fading_shop_take_no_pass_and_no_more_draw_calls() {
    on_stage(|stage| {
        let shop = shop(stage);
        let unmasked = draw_calls(stage);
        for (name, node, mask) in [
            ("soft-list", shop.list, UiMask::soft(vec2(0.0, 40.0))),
            ("fading-shop", shop.screen, UiMask::opacity(0.4)),
        ] {
            stage.insert(node, mask);
            assert_eq!(stage.cost(Paths::PASSES), 0.0, "{name}");
            let masked = draw_calls(stage);
            stage.read(&shop.target).save(name);
            assert!(masked <= 12.0 && masked <= unmasked, "{name}: {masked} draw calls, and {unmasked} with no mask");
        }
    });
}

#[test]
fn isolated_cards_that_do_not_overlap_share_a_pass_and_hidden_ones_take_none() {
    on_stage(|stage| {
        let shop = shop(stage);
        stage.insert(shop.list, UiMask::soft(vec2(0.0, 40.0)));
        for (opacity, passes) in [(0.5, 1.0), (0.0, 0.0)] {
            shop.cards
                .iter()
                .take(4)
                .step_by(2)
                .for_each(|&card| stage.insert(card, UiMask::opacity(opacity).isolated()));
            assert_eq!(stage.cost(Paths::PASSES), passes);
        }
    });
}

#[test]
fn groups_that_share_a_pass_do_not_spill_into_each_other() {
    on_stage(|stage| {
        for (x, color) in [(0, RED), (64, GREEN)] {
            stage.spawn((
                at(x, 0, 64, 64),
                UiMask::rounded().isolated(),
                children![(at(-x, 0, 128, 64), BackgroundColor(color))],
            ));
        }
        stage.picture().assert(63, 30, RED).assert(64, 30, GREEN);
        assert_eq!(stage.cost(Paths::PASSES), 1.0);
    });
}

#[test]
fn a_source_takes_one_pass_however_much_it_masks() {
    on_stage(|stage| {
        let shop = shop(stage);
        let source =
            stage.child(shop.screen, (at(20, 60, 420, 300), Text::new("SALE"), TextFont::from_font_size(170.0)));
        shop.cards.iter().for_each(|&card| stage.insert(card, UiMask::drawn(source)));
        assert_eq!(stage.cost(Paths::PASSES), 1.0);
        stage.read(&shop.target).save("cards-in-letters");
    });
}

#[test]
fn materials_take_a_pass_for_each_overlap_and_none_where_they_are_whole() {
    on_stage(|stage| {
        let (root, material) = (stage.spawn((full(), UiMask::soft(vec2(0.0, 20.0)))), stage.add(WhiteMaterial {}));
        let [low, high, _] =
            [10, 20, 90].map(|x| stage.child(root, (at(x, 40, 20, 20), MaterialNode(material.clone()))));
        stage.child(low, (at(0, 0, 20, 5), BackgroundColor(RED)));
        stage.wait_until(|stage| stage.picture().is(95, 50, Color::WHITE));
        stage.picture().assert(15, 42, RED).assert(25, 42, Color::WHITE);
        assert_eq!(stage.cost(Paths::PASSES), 0.0);

        stage.edit::<UiMask>(root).opacity = 0.5;
        stage.picture().assert(15, 50, grey(0.5)).assert(25, 50, grey(0.75)).assert(95, 50, grey(0.5));
        assert_eq!(stage.cost(Paths::PASSES), 2.0);
        stage.edit::<UiMask>(root).isolate = true;
        stage.despawn(high);
        stage.picture().assert(15, 42, Color::linear_rgb(0.5, 0.0, 0.0)).assert(25, 50, grey(0.5));
        assert_eq!(stage.cost(Paths::PASSES), 2.0, "one for the materials, and one for the group");
    });
}
