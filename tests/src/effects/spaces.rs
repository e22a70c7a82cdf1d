//! Where particles are, while layouts change.

use emberlay::{
    DrawList, Rect, Resources, RoundedRect, Viewport,
    effect::{EffectPlayer, Event, NodePart, Placement, World},
    line::{Line, LineDesc, Topology},
    list::Primitives,
    particles::{Attraction, Emitter, Noise, Shape, Space, Trail},
};
use glam::{Affine2, Vec2, vec2};

use super::{FRAME, around, assert_same_boxes, asset, drawn, fountain, player, run, sprites, square};
use crate::harness::{paint, paint_in};

/// One frame of a node with this transform, whose box lies around its origin.
fn frame(player: &mut EffectPlayer, ui_from_node: Affine2, world: World) -> DrawList {
    paint(400, 400, |painter| {
        painter.transform(ui_from_node);
        player.show(painter, Placement::new(around(0.0, 0.0)).in_world(world), FRAME);
    })
}

fn at(x: f32, y: f32, scale: Vec2) -> Affine2 {
    Affine2::from_scale_angle_translation(scale, 0.0, vec2(x, y))
}

fn left_behind() -> Emitter {
    square(20.0).space(Space::World)
}

#[test]
fn an_effect_has_y_up_and_its_origin_at_the_centre_of_the_box() {
    let mut player = player(square(2.0).position((3.0, 2.0, 0.0))).with_scale(10.0);
    player.place(Rect::xywh(40.0, 80.0, 60.0, 40.0));
    run(&mut player, 1);
    assert_same_boxes(&sprites(&drawn(&mut player)), &[around(100.0, 80.0)]);
    assert_same_boxes(&[player.bounds()], &[around(100.0, 80.0)]);
}

#[test]
fn world_particles_ignore_what_their_node_does_later() {
    let mut player = player(left_behind());
    frame(&mut player, at(100.0, 100.0, Vec2::ONE), World::ROOT);
    let turned = Affine2::from_angle_translation(1.0, vec2(-500.0, 30.0));
    for node in [at(200.0, 150.0, vec2(3.0, 0.2)), turned, at(9.0, 9.0, Vec2::ZERO), at(9.0, 9.0, vec2(-1.0, 1.0))] {
        assert_same_boxes(&sprites(&frame(&mut player, node, World::ROOT)), &[around(100.0, 100.0)]);
    }
}

#[test]
fn world_particles_scroll_with_their_world_and_scrolling_emits_none() {
    let mut player = player(left_behind().looping(true).duration(100.0).rate_over_distance(1));
    for scroll in [0.0, 30.0, 75.5] {
        let content = at(0.0, -scroll, Vec2::ONE);
        let list = frame(&mut player, content * at(100.0, 200.0, Vec2::ONE), World::new(1, content));
        assert_same_boxes(&sprites(&list), &[around(100.0, 200.0 - scroll)]);
    }
}

#[test]
fn world_particles_far_down_a_list_are_as_at_its_top() {
    let slow_cloud =
        || fountain().space(Space::World).speed(2).shape(Shape::circle(1.0)).noise(Noise::new().strength(3));
    let after_a_while = |scroll: f32| {
        let (mut player, world) = (player(slow_cloud()), World::new(1, at(0.0, -scroll, Vec2::ONE)));
        (0..90).map(|_| sprites(&frame(&mut player, at(100.0, 200.0, Vec2::ONE), world))).last().unwrap()
    };
    assert!(after_a_while(0.0).len() > 5);
    assert_same_boxes(&after_a_while(4e6), &after_a_while(0.0));
}

#[test]
fn a_node_that_goes_far_through_its_world_leaves_an_even_track() {
    // The view follows the node, which goes a million pixels.
    let track = left_behind().once(0).looping(true).lifetime(0.05).rate_over_distance(0.02);
    let mut player = player(track);
    for step in 0..2000 {
        let world = World::new(1, at(0.0, -500.0 * step as f32, Vec2::ONE));
        player.place(Placement::new(around(100.0, 100.0)).in_world(world));
        player.update(FRAME);
        let behind = player.simulation().particles(0).into_iter().rev().take(20);
        for (particle, number) in behind.zip(0..) {
            let wanted = 100.0 + 500.0 * step as f32 - 50.0 * number as f32;
            assert!((particle.position.y + wanted).abs() < 0.2, "{particle:?} in step {step}");
        }
    }
    assert!(player.particle_count() >= 20);
}

#[test]
fn noise_goes_on_as_it_was_when_the_node_goes_far() {
    let [stayed, left] = [0.0, 3000.0].map(|way| {
        let mut player = player(left_behind().noise(Noise::new()));
        frame(&mut player, at(100.0, 100.0, Vec2::ONE), World::ROOT);
        (0..30).for_each(|_| drop(frame(&mut player, at(100.0 + way, 100.0, Vec2::ONE), World::ROOT)));
        player.simulation().particles(0)[0].position
    });
    assert!(stayed.distance(left) < 0.05, "{stayed} and {left}");
}

#[test]
fn reparenting_moves_no_world_particle_and_emits_none_on_the_way() {
    let mut player = player(left_behind().looping(true).duration(100.0).rate_over_distance(1));
    frame(&mut player, at(100.0, 100.0, Vec2::ONE), World::new(1, at(30.0, 40.0, Vec2::ONE)));
    let mut in_second = |y| {
        let canvas = at(-50.0, y, Vec2::splat(2.0));
        sprites(&frame(&mut player, canvas * at(150.0, 20.0, Vec2::ONE), World::new(2, canvas)))
    };
    assert_same_boxes(&in_second(10.0), &[around(100.0, 100.0)]);
    assert_same_boxes(&in_second(25.0), &[around(100.0, 115.0)]);
}

#[test]
fn trail_heads_stay_on_their_particles_through_reparenting() {
    for (space, trail_space) in
        [(Space::World, Space::World), (Space::Local, Space::World), (Space::Local, Space::Local)]
    {
        let trail = Trail::new().space(trail_space).width(0.01).lifetime(1);
        let mut player = player(square(4.0).once(5).speed(90).shape(Shape::circle(1.0)).space(space).trail(trail));
        (0..20).for_each(|_| drop(frame(&mut player, at(100.0, 100.0, Vec2::ONE), World::ROOT)));
        let canvas = at(20.0, 0.0, Vec2::splat(2.5));
        let list = frame(&mut player, canvas * at(60.0, 80.0, Vec2::ONE), World::new(2, canvas));
        let trails = list.draws().iter().find(|draw| matches!(draw.primitives, Primitives::Strips(_))).unwrap();
        let sections = list.geometry(trails.geometry).sections.iter();
        let middles: Vec<_> = sections.map(|section| trails.transform.transform_point2(section.center)).collect();
        assert_eq!(sprites(&list).len(), 5);
        // A smoothed end is drawn back by half a pixel.
        for head in sprites(&list) {
            assert!(middles.iter().any(|middle| middle.distance(head.center()) < 0.6), "{space:?}, {trail_space:?}");
        }
    }
}

#[test]
fn a_resize_keeps_particles_in_proportion_to_their_node() {
    for space in [Space::Local, Space::World] {
        let [mut resized, mut steady] =
            [0; 2].map(|_| player(fountain().space(space).rate_over_distance(1).gravity(50)));
        for (width, scale) in [(400, 1.0), (300, 0.5), (900, 3.0)] {
            // In node pixels from the node, which is centred.
            let offsets = |player: &mut EffectPlayer, viewport: Viewport| {
                let center = viewport.logical_size() / 2.0;
                let list = paint_in(viewport, |painter| player.show(painter, around(center.x, center.y), 0.2));
                let from_target =
                    (Affine2::from_scale(Vec2::splat(viewport.scale)) * Affine2::from_translation(center)).inverse();
                sprites(&list).iter().map(|sprite| sprite.transform(from_target)).collect::<Vec<_>>()
            };
            let found = offsets(&mut resized, Viewport::new(width, 600).with_scale(scale));
            assert_same_boxes(&found, &offsets(&mut steady, Viewport::new(400, 400)));
        }
    }
}

#[test]
fn a_prewarmed_effect_anywhere_equals_one_that_has_played() {
    let emitter = || fountain().duration(1.0).space(Space::World).gravity(40);
    let (mut warm, mut played) = (player(emitter().prewarm(true)), player(emitter()));
    let node = at(250.0, 300.0, vec2(2.0, 1.5));
    (0..60).for_each(|_| drop(frame(&mut played, node, World::ROOT)));
    let [warm, played] = [&mut warm, &mut played].map(|player| sprites(&frame(player, node, World::ROOT)));
    assert_same_boxes(&warm, &played);
}

#[test]
fn every_coin_arrives_at_the_target_at_any_scale_space_and_frame_rate() {
    let target = vec2(300.0, 40.0);
    for (space, ui_scale, fps) in [(Space::Local, 0.5, 300), (Space::World, 3.0, 300), (Space::Local, 1.0, 10)] {
        let flight = Attraction::new().delay(0.2).duration(0.5).arc(30);
        let coins = square(2.0).once(9).speed(4).shape(Shape::circle(1.0)).space(space).attraction(flight);
        let mut player = player(coins).with_scale(8.0);
        let (mut arrivals, mut last_seen) = (Vec::new(), Vec::new());
        for index in 1..=fps {
            let list = paint_in(Viewport::new(1200, 1200).with_scale(ui_scale), |painter| {
                painter.transform(Affine2::from_scale_angle_translation(vec2(1.5, 0.7), 0.4, vec2(80.0, 250.0)));
                player.show(painter, Placement::new(around(10.0, 10.0)).with_target(target), 1.0 / fps as f32);
            });
            let arrived = player.events().iter().filter(|event| matches!(event, Event::Arrived { .. }));
            arrivals.extend(arrived.map(|_| index as f32 / fps as f32));
            last_seen = Some(sprites(&list)).filter(|seen| !seen.is_empty()).unwrap_or(last_seen);
        }
        assert!(arrivals.len() == 9 && arrivals.iter().all(|time| (time - 0.7).abs() <= 0.101), "{arrivals:?}");
        // They cover 280 pixels in half a second, and arrive at about three times their mean speed.
        let last_step = 3.0 * 560.0 / fps as f32;
        assert!(last_seen.iter().all(|coin| (coin.center() / ui_scale).distance(target) < last_step), "{last_seen:?}");
    }
}

/// Where 300 particles are born, in node pixels.
fn births(part: NodePart, prepare: impl FnOnce(&mut EffectPlayer)) -> Vec<Vec2> {
    let mut player =
        EffectPlayer::new(&asset(square(1.0).once(300)).emitting_from(part).unwrap()).with_seed(1).with_scale(4.0);
    player.place(around(0.0, 0.0));
    prepare(&mut player);
    run(&mut player, 1);
    sprites(&drawn(&mut player)).iter().map(|sprite| sprite.center()).collect()
}

#[test]
fn births_fill_the_nodes_box_or_lie_on_its_rounded_border() {
    let shape = RoundedRect::new(Rect::xywh(20.0, 50.0, 160.0, 80.0), 30.0);
    let core = shape.rect.expand(Vec2::splat(-30.0));
    let outside = |point: &Vec2| point.distance(point.clamp(core.min, core.max)) - 30.0;
    let [in_box, on_border] = [NodePart::Box, NodePart::Border].map(|part| births(part, |player| player.place(shape)));
    assert!(
        in_box.iter().all(|point| outside(point) < 0.01) && on_border.iter().all(|point| outside(point).abs() < 0.2)
    );
    for points in [in_box, on_border] {
        assert!(Rect::from_points(points).contains_rect(shape.rect.expand(Vec2::splat(-6.0))));
    }
}

#[test]
fn births_lie_on_the_visible_range_of_a_line_and_not_between_its_strips() {
    let points = [(20.0, 20.0), (120.0, 20.0), (50.0, 80.0), (50.0, 180.0)];
    let mut line = Line::new(LineDesc::new(points).with_topology(Topology::Pairs), &Resources::default()).unwrap();
    line.set_visible(0.25, 1.0);
    let points = births(NodePart::Line, |player| {
        player.set_line(&line);
        player.place(Rect::xywh(0.0, 0.0, 200.0, 100.0));
    });
    assert!(points.iter().all(|&point| line.nearest(point).unwrap().position.distance(point) < 0.01));
    assert!((75..125).contains(&points.iter().filter(|point| point.y < 50.0).count()));
}

#[test]
fn a_framed_effect_fills_its_area_and_never_leaves_it() {
    let (asset, area) = (asset(fountain().position((500.0, -80.0, 0.0))), Rect::xywh(20.0, 20.0, 160.0, 160.0));
    let framing = asset.framing(area, 3);
    let mut player = EffectPlayer::new(&asset).with_seed(3).with_scale(framing.scale);
    player.place(framing.rect);
    let seen = player.bounds_over_time();
    assert!(area.expand(Vec2::ONE).contains_rect(seen) && seen.size().max_element() > 159.0, "{seen:?}");
    assert_eq!(super::asset(fountain().rate(0)).framing(area, 3).rect.center(), area.center());
}

#[test]
fn sparks_that_fall_for_ever_leave_the_frame_of_their_flare() {
    let area = Rect::from_center_size(Vec2::ZERO, Vec2::splat(400.0));
    let flare = super::square(100.0).lifetime(0.3);
    let sparks = Emitter::new().once(50).lifetime(8).size(2).speed(100..300).gravity(900);
    let asset = asset(emberlay::particles::Effect::new([flare, sparks]));
    let framing = asset.framing(area, 0);
    assert!(100.0 * framing.scale > 40.0, "{framing:?}");
    assert!(
        area.expand(Vec2::ONE)
            .contains_rect(Rect::from_center_size(framing.rect.center(), Vec2::splat(100.0 * framing.scale)))
    );
    assert!(asset.best_moment(framing, 0, 8.0) < 1.5);
}

#[test]
fn an_even_field_of_dust_and_a_plume_that_shows_well_are_framed_whole() {
    let area = Rect::from_center_size(Vec2::ZERO, Vec2::splat(400.0));
    let dust = Emitter::new().once(500).speed(0).size(1).shape(emberlay::particles::Shape::circle(1000.0));
    assert!(asset(dust).framing(area, 0).scale < 0.22);
    let plume = super::square(40.0).lifetime(1).speed(180).size_over_life([(0.0, 1.0), (0.3, 0.2), (1.0, 0.1)]);
    assert!(asset(plume).framing(area, 0).scale < 2.2);
}
