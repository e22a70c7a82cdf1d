use super::*;

fn ages(simulation: &Simulation) -> Vec<f32> {
    simulation.particles(0).iter().map(|particle| particle.age).collect()
}

#[test]
fn a_fast_emitter_leaves_no_clumps() {
    let mut simulation = start("rate: 1000, speed: 1000");
    simulation.advance(0.1005);
    let particles = simulation.particles(0);
    assert_eq!(particles.len(), 100);
    for (particle, number) in particles.iter().zip(1..) {
        near(particle.position.y, 100.5 - number as f32, 1e-3);
    }
}

#[test]
fn fractions_carry_over_loops_and_the_delay_applies_once() {
    let simulation = after("rate: 0.8, delay: 0.5, lifetime: 10", 5.0);
    assert_eq!(ages(&simulation).len(), 3);
    ages(&simulation).iter().zip([3.25, 2.0, 0.75]).for_each(|(&age, wanted)| near(age, wanted, 1e-4));
}

#[test]
fn a_rate_curve_emits_its_integral() {
    assert!((99..=100).contains(&after("rate: [(0, 0), (1, 200)], looping: false, lifetime: 5", 2.0).particle_count()));
}

#[test]
fn bursts_cycle_and_restart_with_each_loop() {
    let count =
        |bursts: &str, seconds| after(&format!("rate: 0, lifetime: 99, bursts: [{bursts}]"), seconds).particle_count();
    assert_eq!(count("(time: 0.25, count: 3, cycles: 3)", 0.9), 9);
    assert_eq!(count("(time: 0.25, count: 3, cycles: 3)", 1.3), 12);
    assert_eq!(count("(count: 1, cycles: 0, interval: 0.25)", 2.0), 8);
    assert_eq!(count("(count: 1, cycles: 0, interval: 0.001)", 0.5), 500);
    assert!((200..300).contains(&count("(count: 1, cycles: 0, interval: 0.001, probability: 0.25)", 1.0)));
    assert!((560..640).contains(&count("(count: (2, 4), cycles: 0, interval: 0.01)", 2.0)));
}

#[test]
fn a_particle_that_lasts_one_loop_is_replaced_without_a_gap() {
    let mut simulation = start("rate: 0, max_particles: 1, lifetime: 1, bursts: [(count: 1)]");
    for frame in 0..600 {
        simulation.advance(FRAME);
        assert_eq!(simulation.particle_count(), 1, "frame {frame}");
    }
}

#[test]
fn a_birth_that_the_cap_blocks_is_lost() {
    let simulation = after("rate: 50, max_particles: 5", 0.5);
    assert_eq!(simulation.particle_count(), 5);
    near(ages(&simulation)[4], 0.4, 1e-4);
    assert!(!simulation.is_over_budget());
}

#[test]
fn start_values_are_spread_evenly_and_independently() {
    let particles =
        emitted(20_000, " lifetime: (1, 3), size: (10, 20), speed: (0, 100), reverse_spin: 0.25, rotation: 5", 0.0)
            .particles(0);
    near(mean(particles.iter().map(|it| it.lifetime)), 2.0, 0.02);
    near(share(&particles, |it| it.size.x < 12.0), 0.2, 0.01);
    near(share(&particles, |it| it.size.x < 15.0 && it.lifetime < 2.0 && it.velocity.y < 50.0), 0.125, 0.01);
    near(share(&particles, |it| it.rotation.z == -5.0), 0.25, 0.01);
}

#[test]
fn start_curves_run_over_the_loop() {
    let oldest = after("rate: 2, speed: [(0, 0), (1, 100)], size: [(0, 0), (1, 10)]", 0.75).particles(0)[0];
    near(oldest.velocity.y, 50.0, 1e-3);
    near(oldest.size.x, 5.0, 0.2);
}

#[test]
fn simulation_speed_stretches_time() {
    near(one("simulation_speed: 2", 1.0).position.y, 200.0, 1e-2);
    assert_eq!(after("rate: 10.1, simulation_speed: 0.5", 1.0).particle_count(), 5);
}

#[test]
fn a_prewarmed_effect_equals_one_that_was_stepped_at_any_place_and_scale() {
    let fields = "rate: 33.3, lifetime: (1, 2), gravity: 100, shape: (kind: Cone), space: World";
    let place = Affine2::from_scale_angle_translation(Vec2::splat(3.0), 0.0, vec2(500.0, -20.0));
    let [mut warm, mut stepped] = [format!("prewarm: true, {fields}"), fields.into()].map(|text| start(&text));
    warm.set_transform(place);
    stepped.set_transform(place);
    run(&mut stepped, 2.0);
    let (warm_sprites, stepped_sprites) = (&geometry(&mut warm).sprites, &geometry(&mut stepped).sprites);
    assert_eq!((warm.time(), warm_sprites.len()), (0.0, stepped_sprites.len()));
    warm_sprites.iter().zip(stepped_sprites).for_each(|(warm, stepped)| near(warm.center, stepped.center, 1e-2));
}

#[test]
fn prewarming_leaves_the_other_emitters_alone() {
    let mut simulation = start("(prewarm: true, rate: 10.5), (rate: 10.5, bursts: [(count: 4)])");
    simulation.advance(FRAME);
    assert_eq!([0, 1].map(|emitter| simulation.particles(emitter).len()), [10, 4]);
}

#[test]
fn a_million_particles_fit_in_one_emitter() {
    let mut simulation = emitted(1_000_000, "shape: (kind: Circle)", FRAME);
    assert_eq!(geometry(&mut simulation).sprites.len(), 1_000_000);
    assert!(!simulation.is_over_budget());
}

#[test]
fn births_beyond_the_budget_are_lost() {
    let mut simulation = start("rate: 1e9, max_particles: 4000000000, lifetime: 5");
    simulation.advance(FRAME);
    assert_eq!(simulation.particle_count(), Simulation::MAX_BIRTHS);
    run(&mut simulation, 2.0 * FRAME);
    assert_eq!(simulation.particle_count(), Simulation::MAX_PARTICLES);
    assert!(simulation.is_over_budget());
}
