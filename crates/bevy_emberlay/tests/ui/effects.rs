//! Playing: controls, clocks, events, sleep, sharing and memory.

use std::sync::{Arc, Mutex};

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_emberlay::{
    emberlay::{
        Blend,
        particles::{Burst, Space},
    },
    prelude::*,
};

use crate::stage::*;

fn count(stage: &Stage, effect: Entity) -> usize {
    stage.get::<UiEffectPlayer>(effect).particle_count()
}

/// The seconds that the latest run has played.
pub fn time(stage: &Stage, effect: Entity) -> f64 {
    stage.world().resource::<UiEffectPool>().players(stage.get(effect)).last().unwrap().time()
}

#[test]
fn a_particle_and_a_node_of_one_colour_match() {
    on_stage(|stage| {
        let color = Color::srgb_u8(200, 110, 30);
        let effect = stage.square(20.0, color);
        stage.spawn((at(0, 0, 20, 20), BackgroundColor(color), children![(at(40, 0, 20, 20), effect)]));
        let picture = stage.picture();
        assert_eq!(picture.assert(10, 10, color).light(10, 10), picture.light(50, 10));
    });
}

#[test]
fn a_parameter_can_change_while_the_effect_plays() {
    on_stage(|stage| {
        const SIZE: &str = "emitters[0].size_over_life";
        let asset = stage.add(UiEffectAsset::new(square(10.0, Blend::Alpha).size_over_life(1)));
        let effect = stage.spawn((full(), UiEffect::new(asset).with_parameter(SIZE, 2.0)));
        assert_eq!(stage.picture().extent(Color::WHITE), Some([54, 54, 20, 20]));
        stage.edit::<UiEffect>(effect).set_parameter(SIZE, 4.0);
        assert_eq!(stage.picture().extent(Color::WHITE), Some([44, 44, 40, 40]));
    });
}

#[test]
fn a_color_replaces_the_hue_and_can_change_while_the_effect_plays() {
    on_stage(|stage| {
        let red = square(20.0, Blend::Alpha).color(emberlay::Color::hex(0xff0000));
        let effect = UiEffect::new(stage.add(UiEffectAsset::new(red))).with_color(BLUE);
        let effect = stage.spawn((full(), effect));
        stage.picture().assert(64, 64, BLUE);
        stage.edit::<UiEffect>(effect).color = Some(GREEN);
        stage.picture().assert(64, 64, GREEN);
        stage.edit::<UiEffect>(effect).color = None;
        stage.picture().assert(64, 64, RED);
    });
}

#[test]
fn controls_act_on_a_stopped_effect() {
    on_stage(|stage| {
        let effect = stage.square(20.0, GREEN).stopped();
        let effect = stage.spawn((full(), effect));
        assert!(stage.picture().is_black());
        assert_eq!(stage.cost(EmberlayDiagnosticsPlugin::DRAW_CALLS), 0.0);
        stage.edit::<UiEffectPlayer>(effect).emit(3);
        stage.picture().assert(64, 64, GREEN);
        assert_eq!(count(stage, effect), 3);
        stage.edit::<UiEffect>(effect).tint = BLUE;
        stage.picture().assert(64, 64, BLUE);
        stage.edit::<UiEffectPlayer>(effect).restart();
        stage.update();
        assert_eq!(count(stage, effect), 1);
        stage.edit::<UiEffectPlayer>(effect).stop_and_clear();
        assert!(stage.picture().is_black());
    });
}

#[test]
fn only_real_time_runs_on_in_a_pause() {
    on_stage(|stage| {
        let [game, real] = [Clock::Virtual, Clock::Real]
            .map(|clock| stage.spawn((full(), UiEffect::preset(Preset::Fire).with_clock(clock).with_speed(2.0))));
        stage.world_mut().resource_mut::<Time<Virtual>>().pause();
        stage.run(5);
        let time = |effect| time(stage, effect);
        assert!(time(game) == 0.0 && (time(real) - 0.2).abs() < 1e-4, "{} and {}", time(game), time(real));
    });
}

#[test]
fn each_particle_arrives_at_an_entity_and_then_the_effect_is_despawned() {
    on_stage(|stage| {
        stage.insert_resource(UiScale(2.0));
        let asset = stage.add(UiEffectAsset::new(square(4.0, Blend::Alpha).bursts([Burst::new().count(7)])));
        let target = stage.spawn(at(50, 40, 10, 10));
        let effect = UiEffect::new(asset).with_speed(2.0).flying_to(target).despawn_when_finished();
        let (effect, heard) = (stage.spawn((at(0, 0, 10, 10), effect)), Arc::new(Mutex::new(Vec::new())));
        let (arrivals, endings) = (heard.clone(), heard.clone());
        stage
            .world_mut()
            .entity_mut(effect)
            .observe(move |event: On<ParticleArrived>| arrivals.lock().unwrap().push(Some(event.target)))
            .observe(move |_: On<EffectFinished>| endings.lock().unwrap().push(None));
        let mut nearest = f32::MAX;
        for _ in 0..40 {
            if let Some([x, y, width, height]) = stage.picture().extent(Color::WHITE) {
                nearest = nearest.min(uvec2(x + width - 4, y + height - 4).as_vec2().distance(vec2(110.0, 90.0)));
            }
        }
        assert!(stage.world().get_entity(effect).is_err());
        assert_eq!(*heard.lock().unwrap(), [[Some(target); 7].as_slice(), &[None]].concat());
        assert!(nearest < 25.0, "they came no nearer than {nearest}");
    });
}

#[test]
fn an_effect_that_removed_itself_can_be_added_again() {
    on_stage(|stage| {
        let brief = stage.add(UiEffectAsset::new(square(20.0, Blend::Alpha).duration(0.02).lifetime(0.05)));
        let node = stage.spawn(full());
        for _ in 0..2 {
            stage.insert(node, UiEffect::new(brief.clone()).remove_when_finished());
            stage.picture().assert(64, 64, Color::WHITE);
            stage.run(5);
            assert!(stage.world().get::<UiEffect>(node).is_none());
        }
    });
}

#[test]
fn world_space_particles_stay_behind_but_scroll_with_their_list() {
    on_stage(|stage| {
        let asset = stage.add(UiEffectAsset::new(square(10.0, Blend::Alpha).space(Space::World)));
        let view = stage.spawn(Node { overflow: Overflow::scroll_y(), ..full() });
        let content = stage.child(view, Node { width: px(100), height: px(400), ..default() });
        let effect = stage.child(content, (at(20, 60, 10, 10), UiEffect::new(asset)));
        stage.update();
        stage.edit::<Node>(effect).left = px(90);
        assert_eq!(stage.picture().extent(Color::WHITE), Some([20, 60, 10, 10]));
        stage.insert(view, ScrollPosition(vec2(0.0, 25.0)));
        assert_eq!(stage.picture().extent(Color::WHITE), Some([20, 35, 10, 10]));
    });
}

#[test]
fn particles_are_born_on_the_border() {
    on_stage(|stage| {
        let asset = stage.add(UiEffectAsset::new(square(4.0, Blend::Alpha).bursts([Burst::new().count(900)])));
        stage.spawn((at(20, 30, 80, 40), UiEffect::new(asset).emitting_from(EmitFrom::Border).with_seed(1)));
        assert_eq!(stage.picture().assert(60, 50, Color::BLACK).extent(Color::WHITE), Some([18, 28, 84, 44]));
    });
}

#[test]
fn effects_out_of_view_sleep_and_shared_ones_are_simulated_once() {
    on_stage(|stage| {
        let (root, effect) = (stage.spawn(full()), stage.square(10.0, GREEN));
        let nodes = [0, 20, 40, 500, 600].map(|y| stage.child(root, (at(0, y, 10, 10), effect.clone())));
        assert_eq!(stage.cost(EmberlayDiagnosticsPlugin::EFFECTS), 3.0);
        nodes.iter().for_each(|&node| stage.insert(node, effect.clone().shared(1)));
        stage.edit::<UiEffect>(nodes[1]).tint = BLUE;
        stage.picture().assert(5, 5, GREEN).assert(5, 25, BLUE).assert(5, 45, GREEN);
        assert_eq!(stage.cost(EmberlayDiagnosticsPlugin::PARTICLES), 1.0);
        stage.insert(root, Visibility::Hidden);
        assert_eq!(stage.cost(EmberlayDiagnosticsPlugin::EFFECTS), 0.0);
        stage.insert(root, Visibility::Inherited);
        stage.picture().assert(5, 25, BLUE);
        stage.despawn(root);
        assert_eq!(stage.cost(EmberlayDiagnosticsPlugin::EFFECTS), 0.0);
    });
}

#[test]
fn nodes_with_other_corners_do_not_share_a_border() {
    on_stage(|stage| {
        let asset = stage.add(UiEffectAsset::new(square(4.0, Blend::Alpha).bursts([Burst::new().count(900)])));
        for (x, radius) in [(4, 0), (46, 16), (88, 0)] {
            let node = Node { border_radius: BorderRadius::all(px(radius)), ..at(x, 10, 32, 32) };
            stage.spawn((node, UiEffect::new(asset.clone()).emitting_from(EmitFrom::Border).shared(1)));
        }
        let picture = stage.picture();
        assert_eq!([4, 46, 62, 88].map(|x| picture.is(x, 10, Color::WHITE)), [true, false, true, true]);
        assert_eq!(stage.cost(EmberlayDiagnosticsPlugin::EFFECTS), 2.0);
    });
}

#[test]
fn memory_is_level_after_a_thousand_effects_come_and_go() {
    on_stage(|stage| {
        let thousand = |stage: &mut Stage| {
            for _ in 0..10 {
                let root = stage.spawn((full(), UiMask::soft(Vec2::splat(20.0))));
                for index in 0..100 {
                    let (image, named) = (stage.image(&[[255; 4]; 64]), UiResources::default());
                    let mut emitter = square(4.0, Blend::Alpha).bursts([Burst::new().count(50)]);
                    emitter.material.texture = Some("own".into());
                    let asset = stage.add(UiEffectAsset::with_resources(emitter, named.with_image("own", image)));
                    stage.child(root, (at(index, 50, 4, 4), BackgroundColor(RED), UiEffect::new(asset)));
                }
                stage.picture().assert(50, 52, Color::WHITE);
                stage.despawn(root);
            }
            (0..6).for_each(|_| drop(stage.picture()));
            ALLOCATOR.allocated()
        };
        stage.grow_buffer_table();
        let (before, after) = (thousand(stage), thousand(stage));
        assert!(after < before + 100_000, "it grew by {} bytes", after - before);
    });
}

#[test]
fn components_can_be_edited_by_reflection() {
    on_stage(|stage| {
        let effect = stage.square(20.0, RED);
        let node = stage.spawn((full(), effect, UiMask::rounded()));
        *stage.edit::<UiEffect>(node).path_mut("tint").unwrap() = Color::WHITE;
        *stage.edit::<UiMask>(node).path_mut("opacity").unwrap() = 0.5_f32;
        stage.picture().assert(64, 64, grey(0.5));
        let registry = stage.world().resource::<AppTypeRegistry>().read();
        for name in ["UiEffect", "UiEffectPlayer", "UiLine", "UiModel", "UiMask"] {
            assert!(registry.get_with_short_type_path(name).unwrap().data::<ReflectComponent>().is_some());
        }
    });
}

#[test]
fn an_effect_that_is_inserted_again_plays_again() {
    on_stage(|stage| {
        let brief =
            UiEffect::new(stage.add(UiEffectAsset::new(square(20.0, Blend::Alpha).duration(0.02).lifetime(0.1))));
        let nodes = [0, 40].map(|x| stage.spawn(at(x, 0, 20, 20)));
        for effect in [brief.clone(), brief.clone().shared(1)] {
            nodes.iter().for_each(|&node| stage.insert(node, effect.clone()));
            stage.run(10);
            assert!(stage.picture().is_black());
            stage.insert(nodes[1], effect);
            assert_eq!(stage.picture().extent(Color::WHITE), Some([40, 0, 20, 20]));
        }

        // What is alive of the last run plays on, and so does a loop.
        for runs in 1..=2 {
            stage.insert(nodes[0], brief.clone());
            stage.run(2);
            assert_eq!(count(stage, nodes[0]), runs);
        }
        for _ in 0..10 {
            stage.insert(nodes[0], UiEffect::preset(Preset::Fire));
            stage.update();
        }
        assert!(time(stage, nodes[0]) > 0.19);
    });
}

#[test]
fn an_effect_that_is_inserted_as_the_last_one_finishes_is_not_removed_with_it() {
    on_stage(|stage| {
        let brief = stage.add(UiEffectAsset::new(square(20.0, Blend::Alpha).duration(0.02).lifetime(0.05)));
        let (node, next) = (stage.spawn((full(), UiEffect::new(brief).remove_when_finished())), stage.square(9.0, RED));
        stage.world_mut().entity_mut(node).observe(move |event: On<EffectFinished>, mut commands: Commands| {
            commands.entity(event.entity).insert(next.clone());
        });
        stage.run(10);
        stage.picture().assert(64, 64, RED);
    });
}

#[test]
fn a_shared_effect_is_despawned_when_finished_and_waits_when_stopped() {
    on_stage(|stage| {
        let brief = stage.add(UiEffectAsset::new(square(20.0, Blend::Alpha).duration(0.02).lifetime(0.05)));
        let brief = stage.spawn((at(0, 0, 20, 20), UiEffect::new(brief).shared(2).despawn_when_finished()));
        let waiting = stage.square(20.0, GREEN).shared(2).stopped();
        let waiting = stage.spawn((full(), waiting));
        stage.run(10);
        assert!(stage.world().get_entity(brief).is_err() && stage.picture().is_black());
        stage.edit::<UiEffectPlayer>(waiting).play();
        stage.picture().assert(64, 64, GREEN);
    });
}

#[test]
fn an_effect_by_itself_takes_no_room_and_plays_at_its_parents_centre() {
    on_stage(|stage| {
        let row = Node { column_gap: px(30), padding: px(5).all(), width: auto(), height: auto(), ..at(10, 10, 0, 0) };
        let label = || Node { width: px(40), height: px(20), ..default() };
        let (button, effect) = (stage.spawn((row, children![label()])), stage.square(10.0, GREEN));
        stage.child(button, effect.clone());
        assert_eq!(stage.picture().extent(GREEN), Some([30, 20, 10, 10]));
        assert_eq!(stage.get::<ComputedNode>(button).size, vec2(50.0, 30.0));

        // With anything else to show, it is laid out like any node, whichever component comes first.
        let image = ImageNode::new(stage.image(&[[255; 4]; 8]));
        stage.child(button, (effect.clone(), image.clone()));
        stage.child(button, (image, effect.clone()));
        stage.child(button, (effect, children![label()]));
        stage.run(2);
        let plain = stage.get::<Children>(button)[2..].iter().map(|&child| stage.get::<Node>(child));
        assert_eq!(plain.filter(|&node| *node == Node::default()).count(), 3);
    });
}

#[test]
fn an_effect_by_itself_emits_from_its_parents_border_and_a_link_takes_no_room() {
    on_stage(|stage| {
        let asset = stage.add(UiEffectAsset::new(square(4.0, Blend::Alpha).bursts([Burst::new().count(900)])));
        let row = stage.spawn(Node { column_gap: px(20), width: auto(), ..at(20, 30, 0, 40) });
        let [from, to] = [(); 2].map(|()| stage.child(row, Node { width: px(30), ..default() }));
        stage.child(row, UiLine::between(from, to).with_color(GREEN));
        stage.child(row, UiEffect::new(asset).emitting_from(EmitFrom::Border).with_seed(1));
        let picture = stage.picture();
        assert_eq!(picture.extent(Color::WHITE), Some([18, 28, 84, 44]));
        assert_eq!(picture.extent(GREEN), Some([35, 49, 50, 2]));
    });
}

#[test]
fn a_border_glow_is_on_the_new_border_in_the_frame_of_a_resize() {
    on_stage(|stage| {
        // Glints drift away from the border.
        let mut ribbons = Preset::BorderGlow.effect();
        ribbons.emitters.retain(|emitter| emitter.trail.is_some());
        let glow = UiEffect::new(stage.add(UiEffectAsset::new(ribbons))).with_scale(0.4);
        let node = stage.spawn((at(44, 44, 40, 40), glow));
        stage.run(60);
        stage.insert(node, at(14, 14, 100, 100));
        for _ in 0..35 {
            let picture = stage.picture();
            let is_lit = |&(x, y): &(u32, u32)| picture.light(x, y).max_element() > 0.02;
            let from_border = |(x, y): (u32, u32)| x.abs_diff(64).max(y.abs_diff(64)).abs_diff(50);
            let farthest = places().filter(is_lit).map(from_border).max();
            assert!(farthest.is_some_and(|pixels| pixels < 7), "{farthest:?}");
        }
    });
}

#[test]
fn particles_fly_on_to_where_their_target_was_last_displayed() {
    on_stage(|stage| {
        let asset = stage.add(UiEffectAsset::new(square(4.0, Blend::Alpha)));
        let target = stage.spawn(at(100, 100, 10, 10));
        stage.spawn((at(0, 100, 10, 10), UiEffect::new(asset).flying_to(target)));
        stage.update();
        stage.edit::<Node>(target).display = Display::None;
        let farthest = (0..90).filter_map(|_| stage.picture().extent(Color::WHITE)).map(|[x, ..]| x).max();
        assert!(farthest > Some(85), "{farthest:?}");
    });
}

#[test]
fn a_disabled_effect_freezes_and_is_despawned_once_it_has_gone_on_to_its_end() {
    on_stage(|stage| {
        let brief = stage.add(UiEffectAsset::new(square(20.0, Blend::Alpha).duration(0.02).lifetime(0.3)));
        let effect = stage.spawn((at(0, 0, 20, 20), UiEffect::new(brief).despawn_when_finished()));
        stage.run(3);
        stage.insert(effect, Disabled);
        stage.run(40);
        stage.world_mut().entity_mut(effect).remove::<Disabled>();
        stage.run(1);
        assert_eq!(count(stage, effect), 1);
        stage.run(40);
        assert!(stage.world().get_entity(effect).is_err());
    });
}

#[test]
fn an_effect_in_its_models_units_grows_with_the_model() {
    on_stage(|stage| {
        let asset = stage.add(UiEffectAsset::new(square(2.0, Blend::Alpha)));
        let model = UiModel::mesh(stage.add(Mesh::from(Rectangle::new(0.5, 0.5)))).with_scale(10.0);
        let node = stage.spawn((at(0, 0, 100, 100), model, UiEffect::new(asset).with_tint(GREEN).in_model_units()));
        assert_eq!(stage.picture().extent(GREEN), Some([40, 40, 20, 20]));
        stage.edit::<UiModel>(node).scale = Some(20.0);
        assert_eq!(stage.picture().extent(GREEN), Some([30, 30, 40, 40]));
    });
}
