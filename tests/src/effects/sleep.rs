//! Saving work: sleeping out of view, and sharing.

use emberlay::{
    Color, ColorSpace, DrawList, Pixmap, Rect,
    effect::{EffectPlayer, EffectStyle, Event, Placement, SharedEffect},
    particles::{Attraction, Burst, Simulation, Space, Trail},
};
use glam::{Affine2, Vec2, vec2};

use super::{FRAME, around, fountain, player, run, sprites, square};
use crate::harness::{paint, render, with_own_device};

/// One frame of a node in a list that is scrolled this far.
fn scrolled(player: &mut EffectPlayer, scroll: f32) -> DrawList {
    paint(200, 200, |painter| {
        painter.translate(vec2(0.0, -scroll));
        player.show(painter, around(100.0, 150.0), FRAME);
    })
}

#[test]
fn an_effect_sleeps_out_of_view_and_is_right_in_the_frame_of_its_return() {
    // With nothing left to chance, "as it would have" is particle for particle, to within a step.
    let mut sleeper =
        player(square(4.0).looping(true).bursts([Burst::at(0.3, 1).cycles(5).interval(0.13)]).lifetime(1.25).speed(80));
    let mut awake = sleeper.clone();
    awake.set_may_sleep(false);
    for _ in 0..200 {
        assert!([&mut sleeper, &mut awake].map(|player| scrolled(player, 1000.0).draws().len()) == [0; 2]);
    }
    assert!(sleeper.is_asleep() && !awake.is_asleep());
    let [woken, expected] = [&mut sleeper, &mut awake].map(|player| sprites(&scrolled(player, 0.0)));
    assert_eq!((woken.len(), expected.len()), (6, 6));
    let one_step = 80.0 * Simulation::MAX_STEP;
    assert!(woken.iter().zip(expected).all(|(woken, expected)| woken.center().distance(expected.center()) < one_step));
}

#[test]
fn particles_that_reach_into_view_keep_it_awake() {
    let mut player = player(fountain());
    let last = (0..60).map(|_| scrolled(&mut player, -80.0)).last().unwrap();
    assert!(!player.is_asleep() && !last.draws().is_empty());
    assert!(player.reach().unwrap().contains_rect(player.bounds_over_time()));
}

#[test]
fn a_sleeper_finishes_on_time() {
    let finishing_frame = |scroll| {
        let mut player = player(square(4.0).duration(0.5).lifetime(1.26));
        (0..200).find(|_| {
            scrolled(&mut player, scroll);
            player.events() == [Event::Finished]
        })
    };
    assert!(finishing_frame(1000.0).unwrap_or(0u32).abs_diff(finishing_frame(0.0).unwrap()) <= 1);
}

#[test]
fn effects_in_world_space_or_with_a_target_never_sleep() {
    for emitter in [fountain().space(Space::World), fountain().attraction(Attraction::new())] {
        let mut player = player(emitter);
        for _ in 0..3 {
            let placement = Placement::new(around(5000.0, 0.0)).with_target(Vec2::ZERO);
            paint(200, 200, |painter| player.show(painter, placement, FRAME));
        }
        assert!(!player.is_asleep() && !player.can_skip());
    }
}

#[test]
fn a_host_may_hand_over_the_missed_time_at_once() {
    let mut endless = player(fountain());
    assert!(endless.can_skip() && !player(square(1.0)).can_skip());
    endless.set_time_scale(4.0);
    endless.skip(900.0);
    let count = sprites(&scrolled(&mut endless, 0.0)).len();
    assert!((endless.time() - 3600.0).abs() < 0.2 && (35..55).contains(&count), "{count} at {}", endless.time());
}

fn cell(index: u64) -> Rect {
    around(20.0 + 40.0 * (index % 5) as f32, 35.0 + 40.0 * (index / 5) as f32)
}

fn grid(mut paint_cell: impl FnMut(&mut emberlay::Painter, u64)) -> DrawList {
    paint(200, 200, |painter| {
        for index in 0..25 {
            painter.scoped(|painter| {
                painter.clip(emberlay::RoundedRect::new(cell(index).expand(Vec2::splat(8.0)), 10.0));
                painter.transform(Affine2::from_angle(index as f32 * 0.001));
                paint_cell(painter, index);
            });
        }
    })
}

#[test]
fn a_shared_effect_looks_like_separate_ones_and_is_uploaded_once() {
    let mut single = player(fountain().trail(Trail::new()));
    let mut shared = SharedEffect::new(single.clone(), 1, 7);
    run(&mut single, 40);
    (0..40).for_each(|_| shared.update(FRAME));
    let tint = |index| Color::WHITE.lerp(Color::hex(0xff4000), index as f32 / 25.0);
    let together = grid(|painter, index| shared.paint(painter, index, cell(index), &EffectStyle::tinted(tint(index))));
    let separate = grid(|painter, index| {
        let mut copy = single.clone().with_tint(tint(index));
        copy.place(cell(index));
        copy.paint(painter);
    });
    render("effect-shared", &together).assert_same(&render("effect-separate", &separate));
    assert_eq!((together.shared_geometry().len(), together.draws().len(), together.batches().len()), (2, 50, 1));
    with_own_device(|mut gpu| {
        let mut uploaded =
            |list| gpu.render(list, Color::BLACK, ColorSpace::Gamma, &mut Pixmap::default()).unwrap().uploaded_bytes;
        let [_with_textures, together, separate] = [&together, &together, &separate].map(&mut uploaded);
        assert!(together * 4 < separate, "{together} against {separate} bytes");
    });
}

#[test]
fn variants_are_out_of_step_and_dealt_evenly() {
    let mut shared = SharedEffect::new(player(fountain()), 4, 1);
    shared.update(0.1);
    let times: Vec<_> = shared.players().iter().map(|player| (player.time() * 100.0).round() as u32).collect();
    assert_eq!(times, [10, 35, 60, 85]);
    for variant in 0..4 {
        assert!((0..100).filter(|&node| shared.variant_for(node) == variant).count().abs_diff(25) <= 2);
    }
}

#[test]
fn a_shared_effect_sleeps_only_when_no_copy_is_in_view() {
    let mut shared = SharedEffect::new(player(fountain()), 1, 1);
    for (places, sleeps) in [([100.0, 5000.0], false), ([5000.0, 100.0], false), ([5000.0, 6000.0], true)] {
        paint(200, 200, |painter| {
            places.into_iter().for_each(|x| shared.paint(painter, 0, around(x, 100.0), &EffectStyle::default()));
        });
        shared.update(FRAME);
        assert_eq!(shared.players()[0].is_asleep(), sleeps);
    }
}
