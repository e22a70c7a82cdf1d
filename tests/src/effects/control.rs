//! Time, and what a game tells a player.

use std::thread;

use emberlay::{
    Resources,
    effect::{EffectAsset, EffectPlayer, Event, FrameTime},
    particles::{Effect, Emitter},
};

use super::{FRAME, around, drawn, fountain, player, run, sprites, square};
use crate::harness::paint;

fn state(player: &EffectPlayer) -> Vec<emberlay::particles::Particle> {
    let particles = player.simulation().particles(0);
    assert!(!particles.is_empty());
    particles
}

fn finishes(player: &mut EffectPlayer, frames: u32) -> usize {
    let finished = |_: &u32| {
        player.update(FRAME);
        player.events().contains(&Event::Finished)
    };
    (0..frames).filter(finished).count()
}

#[test]
fn at_time_scale_zero_nothing_creeps_and_unscaled_time_runs_on() {
    let mut game = player(fountain());
    run(&mut game, 30);
    let (before, mut frozen, mut menu) = (state(&game), game.clone(), game.clone());
    frozen.set_time_scale(0.0);
    menu.set_unscaled_time(true);
    for _ in 0..1000 {
        frozen.update(FRAME);
        game.update(FrameTime::new(0.0, FRAME));
        menu.update(FrameTime::new(0.0, FRAME));
    }
    assert!(state(&frozen) == before && state(&game) == before);
    assert!((menu.time() - 1030.0 / 60.0).abs() < 1e-3);
}

#[test]
fn a_suspended_app_moves_on_by_a_third_of_a_second() {
    let mut player = player(fountain());
    player.set_unscaled_time(true);
    for seconds in [30.0, f32::NAN, -5.0, f32::INFINITY] {
        player.update(seconds);
    }
    assert!((player.time() - 2.0 / 3.0).abs() < 1e-5);
}

#[test]
fn pause_holds_restart_repeats_and_seek_equals_playing() {
    let mut player = player(fountain());
    run(&mut player, 30);
    let at_half_a_second = state(&player);
    player.pause();
    run(&mut player, 10);
    assert_eq!(state(&player), at_half_a_second);
    player.play();
    run(&mut player, 10);
    assert_ne!(state(&player), at_half_a_second);
    player.restart();
    run(&mut player, 30);
    assert_eq!(state(&player), at_half_a_second);
    player.seek(0.5);
    assert_eq!(state(&player).len(), at_half_a_second.len());
    assert!(state(&player).iter().zip(at_half_a_second).all(|(a, b)| a.position.abs_diff_eq(b.position, 1e-3)));
}

#[test]
fn a_stopped_effect_runs_out_finishes_once_and_then_draws_nothing() {
    let mut player = player(fountain());
    player.place(around(100.0, 100.0));
    run(&mut player, 30);
    player.stop();
    assert_eq!(finishes(&mut player, 10), 0);
    assert!(!sprites(&drawn(&mut player)).is_empty());
    assert_eq!(finishes(&mut player, 100), 1);
    let (time, list) = (player.time(), drawn(&mut player));
    run(&mut player, 10);
    assert!(
        player.is_finished() && player.time() == time && list.draws().is_empty() && list.shared_geometry().is_empty()
    );
}

#[test]
fn one_that_starts_stopped_is_silent_until_it_emits() {
    let mut player = player(Effect::new([fountain().prewarm(true), fountain().name("second")])).stopped();
    player.place(around(100.0, 100.0));
    assert_eq!(finishes(&mut player, 10), 0);
    assert!(player.is_finished() && drawn(&mut player).draws().is_empty());
    player.emit(3);
    assert!(player.emit_named("second", 2) && !player.emit_named("third", 2));
    run(&mut player, 5);
    assert_eq!(sprites(&drawn(&mut player)).len(), 8);
    assert_eq!(finishes(&mut player, 100), 1);
}

#[test]
fn a_delay_ends_within_a_frame_and_waits_out_a_pause() {
    let mut player = player(fountain()).stopped();
    player.play_after(0.25);
    player.update(0.2);
    player.pause();
    player.update(0.2);
    player.play();
    player.update(0.04);
    assert!(player.particle_count() == 0 && !player.is_finished());
    player.update(0.11);
    assert!((player.time() - 0.1).abs() < 1e-5 && player.particle_count() > 0);
}

#[test]
fn rate_and_seed_belong_to_the_copy() {
    let asset = super::asset(fountain().lifetime(10));
    let [mut first, mut second] = [0; 2].map(|_| EffectPlayer::new(&asset));
    second.set_rate(2.0);
    run(&mut first, 60);
    run(&mut second, 60);
    assert!(first.particle_count().abs_diff(60) <= 1 && second.particle_count().abs_diff(120) <= 1);
    assert_ne!(state(&first)[0].velocity, state(&second)[0].velocity);
}

#[test]
fn an_effect_under_opacity_zero_plays_on() {
    let [mut hidden, mut shown] = [0; 2].map(|_| player(fountain()));
    for _ in 0..40 {
        paint(200, 200, |painter| {
            shown.show(painter, around(100.0, 100.0), FRAME);
            painter.opacity(0.0);
            hidden.show(painter, around(100.0, 100.0), FRAME);
        });
    }
    assert_eq!(state(&hidden), state(&shown));
}

#[test]
fn players_updated_on_other_threads_draw_the_same() {
    let mut alone = player(fountain());
    alone.place(around(100.0, 100.0));
    let mut players = vec![alone.clone(); 3];
    thread::scope(|scope| {
        for player in &mut players {
            scope.spawn(|| {
                run(player, 30);
                player.prepare();
            });
        }
    });
    run(&mut alone, 30);
    players
        .iter_mut()
        .for_each(|player| super::assert_same_boxes(&sprites(&drawn(player)), &sprites(&drawn(&mut alone))));
}

#[test]
fn a_bad_effect_is_an_error_that_names_the_cause() {
    let error = |emitter: Emitter| EffectAsset::new(emitter, &Resources::default()).unwrap_err().to_string();
    assert_eq!(error(square(1.0).lifetime(-1)), "emitters[0].lifetime is -1, but must be above 0 seconds");
    assert_eq!(error(square(1.0).material(super::white().texture("gone.png"))), "there is no image named \"gone.png\"");
}
