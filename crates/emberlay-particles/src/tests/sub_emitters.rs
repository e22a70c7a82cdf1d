use super::*;

fn family(parent: &str, link: &str, child: &str) -> Simulation {
    start(&format!(
        r#"(looping: false, rate: 0, bursts: [(count: 1)], sub_emitters: [(emitter: "child", {link})], {parent}),
        (name: "child", {child})"#
    ))
}

#[test]
fn a_child_starts_at_its_parent_with_the_inherited_velocity_in_every_pairing_of_spaces() {
    let place = Affine2::from_scale_angle_translation(Vec2::splat(2.0), 0.5, vec2(40.0, -7.0));
    for (parent, child) in [("Local", "Local"), ("Local", "World"), ("World", "Local"), ("World", "World")] {
        let mut simulation = family(
            &format!("lifetime: 0.51, position: (5, 0, 0), space: {parent}"),
            "",
            &format!(
                "speed: 0, bursts: [(count: 1)], inherit_velocity: (factor: 0.5), space: {child}, position: (9, 9, 9), orientation: (0, 0, 70)"
            ),
        );
        simulation.set_transform(place);
        for (seconds, height) in [(0.6, 51.0 + 50.0 * 0.09), (0.4, 51.0 + 50.0 * 0.49)] {
            run(&mut simulation, seconds);
            let center = geometry(&mut simulation).sprites[0].center;
            let shown = if child == "World" { center } else { place.transform_point2(center) };
            near(shown, place.transform_point2(vec2(5.0, height)), 1e-2);
        }
    }
}

#[test]
fn a_birth_child_plays_on_its_parents_clock_until_that_dies() {
    let mut simulation = family("lifetime: 0.55", "on: Birth", "speed: 0, lifetime: 5, size: [(0, 0), (1, 11)]");
    run(&mut simulation, 2.0);
    let children = simulation.particles(1);
    assert_eq!(children.len(), 5);
    for (child, number) in children.iter().zip([1.0, 2.0, 3.0, 4.0, 5.0]) {
        near(vec2(child.position.y, child.age), vec2(10.0 * number, 2.0 - number / 10.0), 1e-3);
        near(child.size.x, 2.0 * number, 0.4);
    }
    assert_eq!(run(&mut simulation, 4.0), [Event::Finished]);
}

#[test]
fn a_birth_child_emits_over_the_distance_that_its_parent_goes() {
    let mut simulation = family("lifetime: 0.55", "on: Birth", "rate: 0, rate_over_distance: 0.5, lifetime: 5");
    run(&mut simulation, 1.0);
    assert_eq!(simulation.particles(1).len(), 27);
}

#[test]
fn a_collision_child_fires_at_each_bounce() {
    let walls =
        "planes: [(position: (0, 20, 0), normal: (0, -1, 0)), (position: (0, -20, 0))], bounce: 1, radius_scale: 0";
    let mut simulation = family(&format!("collision: ({walls})"), "on: Collision", "bursts: [(count: 3)], lifetime: 5");
    run(&mut simulation, 0.9);
    assert_eq!(simulation.particles(1).len(), 6);
}

#[test]
fn children_inherit_what_they_are_told_to() {
    let mut simulation = family(
        r##"lifetime: 0.5, size: 4, size_over_life: 0.5, color: "#ff8000", rotation: 30"##,
        "inherit: (color: true, size: true, rotation: true, lifetime: true)",
        r##"bursts: [(count: 1)], lifetime: 3, size: 5, color: "#80ffff", rotation: 4"##,
    );
    run(&mut simulation, 0.6);
    let child = simulation.particles(1)[0];
    near(vec3(child.size.x, child.rotation.z, child.lifetime), vec3(10.0, 34.0, 1.5), 1e-4);
    assert_eq!(child.color, [128, 128, 0, 255]);
}

#[test]
fn probability_picks_among_parents() {
    let mut simulation = family("lifetime: 0.1", "probability: 0.25", "bursts: [(count: 1)]");
    simulation.emit(999);
    run(&mut simulation, 0.2);
    near(simulation.particle_count() as f32, 250.0, 45.0);
}

#[test]
fn a_child_that_inherits_the_direction_turns_with_its_parents_way_and_keeps_its_own_turn() {
    let shown = |parent: &str, child: &str| {
        let mut simulation = family(
            &format!("lifetime: 0.1, {parent}"),
            "inherit: (direction: true)",
            &format!("lifetime: 9, speed: 100, bursts: [(count: 20)], {child}"),
        );
        run(&mut simulation, 1.1);
        let drawn = geometry(&mut simulation);
        Vec::from_iter(drawn.sprites.iter().map(|sprite| sprite.center.extend(sprite.depth())))
    };
    for (parent, child) in [("Local", "Local"), ("Local", "World"), ("World", "Local"), ("World", "World")] {
        // The parent flies to the right, along its emitter's y axis.
        let rocket = format!("speed: 100, orientation: (0, 0, -90), space: {parent}");
        for place in shown(&rocket, &format!("shape: (axis: Z), orientation: (0, 0, -90), space: {child}")) {
            near(place, Vec3::X * 110.0, 1.0);
        }
        // Its flight would show a circle edge on, and so would the circle's own turn.
        let rocket = format!("speed: 100, shape: (rotation: (0, 0, -90)), space: {parent}");
        let ring =
            shown(&rocket, &format!("shape: (kind: Circle, radius: 0), orientation: (0, -90, 0), space: {child}"));
        assert_eq!(ring.len(), 20);
        ring.iter()
            .for_each(|place| near(vec2(place.truncate().distance(Vec2::X * 10.0), place.z), Vec2::X * 100.0, 1.0));
    }
    near(shown("speed: 0", "shape: (axis: Z), orientation: (-90, 0, 0)")[0], Vec3::Y * 100.0, 1.0);
}
