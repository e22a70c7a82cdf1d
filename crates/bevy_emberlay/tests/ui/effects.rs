//! Playing: controls, clocks, events, sleep, sharing and memory.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;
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
        let time = |effect| stage.get::<UiEffectPlayer>(effect).get().unwrap().time();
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
