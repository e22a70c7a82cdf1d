use std::f32::consts::PI;

use super::*;

/// How far an acceleration of 1 goes in a second.
const FALL: f32 = 0.5;

#[test]
fn gravity_pulls_down_the_world_whatever_the_emitter_does() {
    for space in ["Local", "World"] {
        let fields = format!("speed: 0, gravity: 100, orientation: (20, 30, 40), scale: (2, 3, 4), space: {space}");
        near(geometry(&mut emitted(1, &fields, 1.0)).sprites[0].center, vec2(0.0, -100.0 * FALL), 1e-2);
    }
}

#[test]
fn forces_follow_their_axes_and_the_emitters_scale() {
    for space in ["Local", "World"] {
        for (axes, way) in [("Local", Vec2::Y), ("World", Vec2::X)] {
            let fields = format!("speed: 0, orientation: (0, 0, 90), scale: (2, 2, 2), space: {space}");
            let at = |module| {
                geometry(&mut emitted(1, &format!("{fields}, {module}: (linear: (x: 10), space: {axes})"), 1.0))
            };
            near(at("force").sprites[0].center, way * 20.0 * FALL, 1e-3);
            near(at("velocity").sprites[0].center, way * 20.0, 1e-3);
        }
    }
}

#[test]
fn a_force_picked_in_each_step_is_a_random_walk() {
    let particles =
        emitted(5000, "speed: 0, force: (linear: (x: (-60, 60)), random_each_step: true)", 1.0).particles(0);
    near(mean(particles.iter().map(|it| it.velocity.x.powi(2))), 20.0, 1.5);
}

#[test]
fn each_drag_law_has_its_closed_form() {
    near(one("drag: 2", 1.0).velocity.y, 100.0 * (-2.0_f32).exp(), 1e-2);
    near(one("drag: 30, drag_law: Constant", 1.0).velocity.y, 70.0, 1e-2);
    near(one("drag: 300, drag_law: Constant", 1.0).velocity.y, 0.0, 0.0);
    near(one("drag: 0.01, drag_law: Quadratic", 1.0).velocity.y, 50.0, 1e-2);
    near(
        one("drag: 1, drag_law: Constant, drag_by_size: true, size: 2, size_over_life: 2", 1.0).velocity.y,
        100.0 - 4.0 * PI,
        1e-2,
    );
}

#[test]
fn unitys_stepping_changes_the_velocity_first_and_moves_by_the_new_one() {
    let after_a_second = |fields: &str| {
        let effect = effect(&format!("looping: false, rate: 0, bursts: [(count: 1)], lifetime: 2, {fields}"));
        let mut simulation = Simulation::new(&compile(effect.stepping(Stepping::Unity)), 1);
        run(&mut simulation, 1.0);
        simulation.particles(0)[0]
    };
    // A module with a row of its own takes the long form of the step.
    for more in ["", "velocity: ()"] {
        near(after_a_second(&format!("speed: 0, gravity: -100, {more}")).position.y, 50.0 * (1.0 + FRAME), 1e-2);
        near(after_a_second(&format!("drag: 2, {more}")).velocity.y, 100.0 * (1.0 - 2.0 * FRAME).powi(60), 1e-2);
    }
    let read_before_each_step = after_a_second("speed: 0, velocity: (linear: (y: [(0, 0), (1, 200)]))");
    near(read_before_each_step.position.y, 50.0 * (1.0 - FRAME), 1e-2);
}

#[test]
fn a_limit_takes_its_share_of_the_excess() {
    near(one("speed: 6, limit: (speed: 2, dampen: 0.5)", 0.1).velocity.y, 2.5, 1e-3);
    near(
        one("speed: 0, velocity: (linear: (4, -5, 1)), limit: (axes: (1, 2, 3))", 0.1).velocity,
        vec3(1.0, -2.0, 1.0),
        1e-4,
    );
}

#[test]
fn orbits_keep_their_radius_and_radial_velocity_grows_it() {
    for space in ["Local", "World"] {
        let fields = format!("speed: 0, space: {space}, position: (100, 0, 0), shape: (position: (15, 0, 0))");
        let at =
            |velocity| geometry(&mut emitted(1, &format!("{fields}, velocity: ({velocity})"), 1.0)).sprites[0].center;
        near(at("orbit: (z: 450), center: (x: 5)"), vec2(105.0, 10.0), 1e-2);
        near(at("orbit: (z: 90), radial: 5, multiplier: 2"), vec2(75.0, 0.0), 1e-2);
    }
}

#[test]
fn the_multiplier_moves_a_particle_and_leaves_its_velocity() {
    let particle = one("velocity: (multiplier: 0.25)", 1.0);
    near(vec2(particle.position.y, particle.velocity.y), vec2(25.0, 100.0), 1e-3);
}

#[test]
fn spin_adds_up_over_life_and_by_speed() {
    near(one("rotation: 10, spin: (x: 30, z: -90)", 1.0).rotation, vec3(30.0, 0.0, -80.0), 1e-3);
    near(one("spin_by_speed: (range: (0, 400), spin: [(0, 0), (1, 80)])", 1.0).rotation.z, 20.0, 1e-3);
}

#[test]
fn size_and_colour_follow_life_and_speed() {
    let particle = one(
        r##"size: 10, color: "#ff8000", size_over_life: (x: [(0, 1), (1, 0)]), color_over_life: (alphas: [(0, 1), (1, 0)]),
        size_by_speed: (range: (50, 150), size: [(0, 1), (1, 3)]), color_by_speed: (range: (0, 200), color: [(0, "#fff"), (1, "#0ff")])"##,
        2.0,
    );
    near(particle.size, vec3(16.0, 20.0, 20.0), 1e-3);
    assert_eq!(particle.color, [128, 128, 0, 204]);
}

#[test]
fn noise_is_about_as_strong_as_asked_and_has_no_divergence() {
    for octaves in [1, 3] {
        let noise = format!("speed: 0, noise: (strength: 40, octaves: {octaves})");
        let cloud =
            emitted(20_000, &format!("{noise}, shape: (kind: Box, scale: (9000, 9000, 9000))"), 0.0).particles(0);
        near(mean(cloud.iter().map(|it| it.velocity.length_squared())).sqrt(), 40.0, 1.0);
        near(mean(cloud.iter().map(|it| it.velocity.x)), 0.0, 1.0);

        let at = |place: Vec3| {
            one(&format!("{noise}, shape: (position: {:?})", <(f32, f32, f32)>::from(place)), 0.0).velocity
        };
        let slopes = Vec3::AXES.map(|axis| (at(axis * 0.05) - at(axis * -0.05)).dot(axis));
        assert!(slopes.iter().sum::<f32>().abs() < 0.02 * Vec3::from(slopes).length(), "{slopes:?}");
    }
}

#[test]
fn noise_scrolls_remaps_turns_and_swells() {
    let still = |noise: &str, seconds| one(&format!("speed: 0, size: 1, noise: (position: 0, {noise})"), seconds);
    assert_eq!(still("size: 0.01", 0.1).size, still("size: 0.01", 1.0).size);
    assert_ne!(still("size: 0.01, scroll: 1", 0.1).size, still("size: 0.01, scroll: 1", 1.0).size);
    let constant = still("strength: 4, remap: 0.5, size: 1, rotation: 10", 1.0);
    near(vec2(constant.size.x, constant.rotation.z), vec2(3.0, 20.0), 1e-3);
}

#[test]
fn a_bounce_starts_at_the_moment_of_contact() {
    let bounced = |more: &str| {
        let collision = format!("planes: [(position: (0, 56, 0), normal: (0, -2, 0))], {more}");
        emitted(1, &format!("size: 10, collision: ({collision})"), 1.0).particles(0)
    };
    let particle = bounced("bounce: 0.5, dampen: 0.2, lifetime_loss: 0.1")[0];
    near(vec3(particle.position.y, particle.velocity.y, particle.age), vec3(51.0 - 40.0 * 0.49, -40.0, 2.0), 1e-2);
    assert_eq!(
        [bounced("min_kill_speed: 101"), bounced("max_kill_speed: 99"), bounced("min_kill_speed: 99")]
            .map(|it| it.len()),
        [0, 0, 1]
    );
}

#[test]
fn particles_come_to_rest_on_a_floor() {
    let mut simulation = emitted(
        200,
        "size: 4, gravity: 900, shape: (kind: Circle), collision: (planes: [(position: (0, -30, 0))])",
        5.0,
    );
    assert!(geometry(&mut simulation).sprites.iter().all(|sprite| (-28.01..-27.5).contains(&sprite.center.y)));
}
