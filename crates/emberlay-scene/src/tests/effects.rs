use emberlay::effect::{EffectCommand, EffectPlayer, Event};
use glam::uvec2;

use super::*;

const MIDDLE: Option<[u32; 4]> = Some([90, 40, 20, 20]);

fn player<'a>(scene: &'a Scene, name: &str) -> &'a EffectPlayer {
    scene.players(scene.id(name)).next().unwrap()
}

#[test]
fn particles_keep_their_proportion_through_a_resize() {
    let mut scene = scene(r#"(anchor: Center, effect: "square.effect.ron")"#);
    for (size, expected) in
        [((200, 100), [90, 40, 20, 20]), ((100, 50), [45, 20, 10, 10]), ((600, 300), [270, 120, 60, 60])]
    {
        scene.resize(size.into(), 1.0);
        assert_eq!(ink(&scene.play_frames(1)), Some(expected));
    }
}

#[test]
fn a_variation_replaces_an_effects_color_if_it_has_one_and_else_its_tint() {
    let shown = |effect: &str, each: &str| {
        let effect = format!(r##"(path: "square.effect.ron", material: (tint: "#ff0"), {effect})"##);
        let mut scene = scene(&format!(r#"(name: "it", anchor: Center, effect: {effect}, repeat: (each: [{each}]))"#));
        scene.play_frames(1).color_at(vec2(100.5, 50.5), Color::BLACK, ColorSpace::Gamma).truncate().round().to_array()
    };
    let cyan = r##"{"it": (color: "#0ff")}"##;
    assert_eq!(shown(r##"color: "#00f""##, "{}"), [0.0, 0.0, 1.0]);
    assert_eq!(shown(r##"color: "#00f""##, cyan), [0.0, 1.0, 1.0]);
    assert_eq!(shown("", cyan), [0.0, 1.0, 0.0]);
}

#[test]
fn world_particles_stay_behind_their_node_and_scroll_with_the_list() {
    let mut scene = scene(
        r#"(name: "list", anchor: Fill, scroll: (0, 0), children: [
            (name: "icon", children: [(pos: (100, 50), effect: "world.effect.ron")]),
        ])"#,
    );
    assert_eq!(ink(&scene.play_frames(1)), MIDDLE);
    scene.edit(scene.id("icon"), |icon| (icon.pos, icon.scale) = (vec2(-900.0, 0.0), vec2(3.0, 0.5))).unwrap();
    assert_eq!(ink(&scene.play_frames(1)), MIDDLE);
    scene.set_scroll(scene.id("list"), vec2(0.0, 30.0));
    assert_eq!(ink(&scene.play_frames(1)), Some([90, 10, 20, 20]));
}

#[test]
fn world_particles_do_not_jump_when_their_node_moves_to_another_world() {
    let mut scene = scene(
        r#"(name: "spark", pos: (100, 50), effect: "world.effect.ron"),
           (name: "other", pos: (33, 7), scale: (2, 2), scroll: (5, 5))"#,
    );
    scene.play_frames(2);
    scene.reparent(scene.id("spark"), scene.id("other"), 0).unwrap();
    assert_eq!(ink(&scene.painted()), MIDDLE);
}

#[test]
fn an_effect_under_opacity_0_plays_as_a_visible_one_does() {
    let [mut faded, mut shown] = [0, 1].map(|opacity| {
        scene(&format!(r#"(name: "group", anchor: Center, opacity: {opacity}, effect: "steady.effect.ron")"#))
    });
    assert_eq!(ink(&faded.play_frames(100)), None);
    faded.edit(faded.id("group"), |group| group.opacity = 1.0).unwrap();
    assert!(alphas(&faded.painted()) == alphas(&shown.play_frames(100)));
    assert!(ink(&faded.painted()).is_some());
}

#[test]
fn a_scrolled_out_effect_sleeps_and_is_right_in_the_frame_of_its_return() {
    let mut scene = scene(
        r#"(name: "list", anchor: Fill, clip: (), scroll: (0, 0), children: [
            (name: "far", pos: (100, 1050), effect: "steady.effect.ron"),
        ])"#,
    );
    scene.play_frames(300);
    assert!(player(&scene, "far").is_asleep());
    assert!(player(&scene, "far").time() < 0.1, "it got updates");
    scene.set_scroll(scene.id("list"), vec2(0.0, 1000.0));
    assert!(ink(&scene.painted()).is_some());
    assert!((player(&scene, "far").time() - 5.0).abs() < 1e-3);
    assert!(scene.particle_count().abs_diff(30) <= 1);
}

#[test]
fn effects_out_of_view_sleep_though_no_frame_is_painted() {
    let mut scene = scene(
        r#"(anchor: Fill, clip: (), layout: (flow: Column), animate: (scroll: (keys: [(0, (0, 0)), (5, (0, 5000))], play: Once)),
            children: [(repeat: 100, size: (200, 100), effect: "steady.effect.ron")]),
           (hidden: true, effect: "steady.effect.ron")"#,
    );
    for frame in 0..400 {
        scene.update(FRAME);
        assert!(scene.particle_count() <= 4 * 31, "{} in frame {frame}", scene.particle_count());
    }
    assert!(ink(&scene.painted()).is_some() && scene.particle_count().abs_diff(30) <= 1);
}

#[test]
fn an_effect_finishes_on_time_in_view_and_out_of_it() {
    let mut scene = scene(r#"(effect: "blink.effect.ron"), (pos: (0, 900), effect: "blink.effect.ron")"#);
    let mut finished = Vec::new();
    for frame in 0..60_u32 {
        scene.play_frames(1);
        finished.extend(scene.events().iter().filter(|event| event.event == Event::Finished).map(|_| frame));
    }
    assert!(finished.len() == 2 && finished.iter().all(|frame| frame.abs_diff(30) <= 1), "{finished:?}");
}

#[test]
fn every_coin_arrives_at_its_target_at_any_ui_scale() {
    for scale in [1, 3] {
        let mut scene = scene(
            r#"(pos: (20, 80), effect: (path: "coins.effect.ron", attractor: (target: "purse", flight: (delay: 0, duration: 1, easing: Out)))),
               (name: "purse", anchor: TopRight, size: (40, 40))"#,
        );
        scene.resize(uvec2(200, 100) * scale, 1.0);
        let coins = ink(&scene.play_frames(59)).unwrap();
        assert!(coins.iter().zip([170, 10, 20, 20]).all(|(got, purse)| got.abs_diff(purse * scale) <= 1), "{coins:?}");
        let mut arrivals = 0;
        for _ in 0..10 {
            scene.update(FRAME);
            arrivals += scene.events().iter().filter(|event| matches!(event.event, Event::Arrived { .. })).count();
        }
        assert_eq!(arrivals, 7);
    }
}

#[test]
fn copies_share_their_variants_and_keep_their_own_tint() {
    let mut scene = scene(
        r##"(name: "copy", pos: (10, 50), effect: (path: "square.effect.ron", share: 3),
             repeat: (count: 10, step: (20, 0), each: [{"copy": (color: "#f00")}, {}]))"##,
    );
    let list = scene.play_frames(1);
    assert_eq!((scene.emitter_count(), list.shared_geometry().len(), list.draws().len()), (3, 3, 10));
    assert_eq!([rgb(&list, 10, 50), rgb(&list, 30, 50)], [[255, 0, 0], [255; 3]]);
    while let Some(copy) = scene.find("copy") {
        assert!(ink(&scene.play_frames(1)).is_some());
        scene.remove(copy);
    }
    assert_eq!(scene.emitter_count(), 0);
}

#[test]
fn particles_start_on_the_nodes_border_as_it_is_laid_out() {
    let mut scene =
        scene(r#"(anchor: Fill, size: (-40, -40), effect: (path: "steady.effect.ron", emit_from: Border, rate: 20))"#);
    let list = scene.play_frames(60);
    assert_eq!((ink(&list), alpha(&list, 100, 50)), (Some([10, 10, 180, 80]), 0.0));
}

#[test]
fn a_shared_effect_takes_its_shape_from_a_node_that_shows_and_splits_off_when_resized() {
    let mut scene = scene(
        r#"(anchor: Center, layout: (), children: [(
            name: "item {n}", repeat: (each: [{"item {n}": (hidden: true)}, {}]), size: (100, 40),
            effect: (path: "steady.effect.ron", emit_from: Border, rate: 20, share: 1),
        )])"#,
    );
    assert_eq!((ink(&scene.play_frames(60)), scene.emitter_count()), (Some([40, 20, 120, 60]), 1));
    scene.edit(scene.id("item 2"), |item| item.size = vec2(40.0, 40.0).into()).unwrap();
    assert_eq!((ink(&scene.play_frames(60)), scene.emitter_count()), (Some([70, 20, 60, 60]), 2));
}

#[test]
fn a_replayed_effect_repeats_exactly() {
    let mut scene = scene(r#"(anchor: Center, effect: (path: "steady.effect.ron", replay: 2))"#);
    let [first, half_way, second] = [132, 60, 60].map(|frames| alphas(&scene.play_frames(frames)));
    assert!(first == second && first != half_way);
    assert!(scene.particle_count().abs_diff(30) <= 1);
}

#[test]
fn a_delay_a_stagger_and_autoplay_decide_when_it_starts() {
    let mut scene = scene(
        r#"(name: "late {n}", repeat: (count: 2, stagger: 1), effect: (path: "square.effect.ron", delay: 0.5)),
           (name: "waiting", effect: (path: "square.effect.ron", autoplay: false))"#,
    );
    let counts = [29, 2, 58, 2, 60].map(|frames| (scene.play_frames(frames), scene.particle_count()).1);
    assert_eq!(counts, [0, 1, 1, 2, 2]);
    scene.player_mut(scene.id("waiting")).unwrap().play();
    scene.play_frames(1);
    assert_eq!(scene.particle_count(), 3);
}

#[test]
fn at_time_scale_0_only_unscaled_effects_run_and_a_long_frame_counts_a_third() {
    let mut scene = scene(
        r#"(name: "a", effect: "steady.effect.ron"), (name: "b", effect: (path: "steady.effect.ron", unscaled_time: true))"#,
    );
    scene.set_time_scale(0.0);
    [30.0, f32::NAN, -1.0].into_iter().for_each(|seconds| scene.update(seconds));
    assert_eq!((scene.time(), player(&scene, "a").time()), (0.0, 0.0));
    assert!((player(&scene, "b").time() - 1.0 / 3.0).abs() < 1e-5);
}

#[test]
fn a_seed_gives_the_same_picture_again_and_another_seed_does_not() {
    let mut scene = scene(r#"(anchor: Center, effect: "steady.effect.ron")"#);
    let [first, other, again] = [0, 1, 0].map(|seed| {
        scene.set_seed(seed);
        alphas(&scene.play_frames(20))
    });
    assert!(first == again && first != other);
}

#[test]
fn an_edit_of_its_tint_lets_an_effect_play_on() {
    let mut scene = scene(r#"(name: "a", anchor: Center, effect: "square.effect.ron")"#);
    scene.play_frames(60);
    scene.edit(scene.id("a"), |node| node.effect.as_mut().unwrap().tint = Color::hex(0x00ff00)).unwrap();
    assert_eq!(rgb(&scene.painted(), 100, 50), [0, 255, 0]);
    assert!(player(&scene, "a").time() > 0.99);
}

#[test]
fn an_effect_on_a_model_is_in_its_units_and_hidden_inside_it() {
    let draw = |scale: f32| {
        let effects = format!(r#"effects: [(path: "square.effect.ron", scale: {scale})]"#);
        scene(&format!(
            r##"(anchor: Center, model: (path: "builtin:cube", scale: 40, lit: false, color: "#f00", {effects}))"##
        ))
        .play_frames(1)
    };
    let list = draw(0.1);
    assert_eq!((ink(&list), rgb(&list, 100, 50), rgb(&list, 65, 50)), (Some([60, 10, 80, 80]), [255, 0, 0], [255; 3]));
}

#[test]
fn a_bare_effect_is_framed_and_shows_in_its_still() {
    let mut scene = Scene::load(Loader::new(files()), "blink.effect.ron").unwrap();
    scene.resize(uvec2(120, 60), 1.0);
    scene.fast_forward(scene.still_time().into());
    assert_eq!(ink(&scene.painted()), Some([33, 3, 54, 54]));
    scene.fast_forward(scene.duration().unwrap().into());
    assert!(ink(&scene.painted()).is_some(), "it was not played again");
}

#[test]
fn an_effect_that_shows_only_in_motion_is_carried_about_within_the_frame() {
    let comet = br#"Effect(version: 1, emitters: [
        (position: (0, 300, 0), rate: 0, bursts: [(count: 1)], speed: 0, size: 200, material: (texture: "builtin:white")),
        (rate: 0, bursts: [(count: 1)], speed: 0, draw: (mode: Hidden), trail: (space: World)),
    ])"#;
    let mut scene = Scene::load(Loader::new(MemoryFiles::new().with("a.effect.ron", comet)), "a.effect.ron").unwrap();
    let lefts = [0; 9].map(|_| {
        let list = scene.play_frames(20);
        let drawn = list.draws().iter().fold(Rect::NOTHING, |drawn, draw| drawn.union(draw.bounds));
        assert!(Rect::xywh(1.0, 1.0, 478.0, 478.0).contains_rect(drawn), "{drawn:?}");
        drawn.min.x
    });
    assert!(lefts[1] - lefts[6] > 200.0, "{lefts:?}");
}

#[test]
fn nodes_with_other_corners_do_not_share_a_border() {
    let item =
        |radius| format!(r#"(size: (80, 80), clip: (radius: {radius}), effect: (preset: "border-glow", share: 1)),"#);
    let [alike, unlike] = [0, 40].map(|radius| scene(&(item(0) + &item(radius))).emitter_count());
    assert_eq!(unlike, 2 * alike);
}

#[test]
fn an_effect_plays_on_through_an_edit_of_its_settings_or_its_file() {
    let mut scene = scene(r#"(name: "a", anchor: Center, effect: "square.effect.ron")"#);
    scene.play_frames(60);
    scene.edit(scene.id("a"), |node| node.effect.as_mut().unwrap().scale = Some(2.0)).unwrap();
    assert_eq!(ink(&scene.play_frames(1)), Some([80, 30, 40, 40]));

    let mut effect = player(&scene, "a").asset().description().clone();
    effect.emitters[0].material.tint = Color::hex(0x00ff00);
    scene.loader_mut().insert_effect("square.effect.ron", effect, Default::default()).unwrap();
    scene.reload_effects().unwrap();
    assert_eq!(rgb(&scene.play_frames(1), 100, 50), [0, 255, 0]);
    assert!(player(&scene, "a").time() > 1.0 && scene.particle_count() == 1);
}

#[test]
fn a_scene_plays_on_from_an_earlier_load_only_with_the_same_nodes() {
    let copies =
        |rest: &str| scene(&format!(r#"(name: "a", anchor: Center, effect: (path: "square.effect.ron", {rest}"#));
    let mut earlier = copies("share: 1), repeat: 2)");
    earlier.play_frames(60);
    for mut other in [copies("share: 1), repeat: 3)"), copies("share: 1, delay: 1), repeat: 2)")] {
        assert!(!other.play_on_from(&mut earlier) && other.time() == 0.0);
    }
    let mut later = copies("share: 1, scale: 2), repeat: 2)");
    assert!(later.play_on_from(&mut earlier));
    assert_eq!((ink(&later.play_frames(1)), later.emitter_count()), (Some([80, 30, 40, 40]), 1));
    assert!(later.time() > 1.0 && player(&later, "a").time() > 1.0);
}

#[test]
fn a_command_acts_on_one_of_the_nodes_that_share() {
    let mut scene = scene(
        r#"(name: "copy {n}", pos: (50, 50), effect: (path: "square.effect.ron", share: 1), repeat: (count: 2, step: (100, 0)))"#,
    );
    scene.play_frames(2);
    scene.command(scene.id("copy 1"), EffectCommand::StopAndClear);
    assert_eq!(ink(&scene.play_frames(1)), Some([140, 40, 20, 20]));
}

#[test]
fn a_player_is_changed_for_one_of_the_nodes_that_share() {
    let mut scene = scene(
        r#"(name: "copy {n}", pos: (50, 50), effect: (path: "square.effect.ron", share: 1), repeat: (count: 2, step: (100, 0)))"#,
    );
    scene.play_frames(2);
    scene.player_mut(scene.id("copy 1")).unwrap().stop_and_clear();
    assert_eq!(ink(&scene.play_frames(1)), Some([140, 40, 20, 20]));
}

#[test]
fn particles_stay_in_a_named_space_though_the_effect_asks_to_be_shared() {
    let mut scene = scene(
        r#"(name: "room", children: [
            (name: "a", pos: (100, 50), effect: (path: "world.effect.ron", share: 1, space: "room")),
        ])"#,
    );
    scene.play_frames(1);
    scene.set_pos(scene.id("a"), Vec2::ZERO);
    assert_eq!(ink(&scene.play_frames(1)), MIDDLE);
}

#[test]
fn coins_fly_on_to_where_their_target_last_showed() {
    let mut scene = scene(
        r#"(effect: (path: "coins.effect.ron", attractor: (target: "purse", flight: (delay: 0, duration: 1, easing: Out)))),
           (name: "purse", pos: (100, 50))"#,
    );
    scene.play_frames(1);
    scene.set_hidden(scene.id("purse"), true);
    scene.set_pos(scene.id("purse"), Vec2::ZERO);
    assert_eq!(ink(&scene.play_frames(58)), MIDDLE);
}

#[test]
fn nodes_share_by_the_size_that_they_describe_and_the_first_gives_the_shape() {
    let effect = r#"effect: (path: "steady.effect.ron", emit_from: Border, rate: 20, share: 2)"#;
    let row = |x, width| format!(r#"(pos: ({x}, 20), size: ({width}, 20), children: [(anchor: Fill, {effect})]),"#);
    let mut fitted = scene(&(row(0, 100) + &row(0, 20) + &row(0, 30) + &row(160, 10)));
    assert_eq!(
        (ink(&fitted.play_frames(60)).map(|[x, _, width, _]| x + width), fitted.emitter_count()),
        (Some(200), 2)
    );

    let sized = |width| format!(r#"(size: ({width}, 20), effect: (path: "steady.effect.ron", share: 1)),"#);
    assert_eq!(scene(&(sized(10) + &sized(20) + &sized(10))).emitter_count(), 2);
}

#[test]
fn a_command_finds_an_effect_that_was_moved_while_it_got_no_updates() {
    let mut scene = scene(
        r#"(name: "holder", hidden: true, children: [
            (name: "a", pos: (20, 20), effect: (path: "world.effect.ron", autoplay: false)),
        ], animate: (pos: (keys: [(0.5, (0, 0)), (0.6, (80, 30))], play: Once)))"#,
    );
    scene.play_frames(60);
    scene.command(scene.id("a"), EffectCommand::Emit(1));
    scene.play_frames(1);
    scene.set_hidden(scene.id("holder"), false);
    assert_eq!(ink(&scene.play_frames(1)), MIDDLE);
}

#[test]
fn a_node_replaces_the_tint_of_its_effects_materials() {
    let mut scene = scene(r##"(anchor: Center, effect: (path: "square.effect.ron", material: (tint: "#0f0")))"##);
    assert_eq!(rgb(&scene.play_frames(1), 100, 50), [0, 255, 0]);
}
