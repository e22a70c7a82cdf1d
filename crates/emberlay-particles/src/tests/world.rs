//! Moving nodes, world space and targets.

use super::*;

fn at(x: f32, y: f32) -> Affine2 {
    Affine2::from_translation(vec2(x, y))
}

#[test]
fn moving_or_scaling_the_node_leaves_live_world_particles_alone() {
    let fields = "space: World, shape: (kind: Circle), gravity: 80, noise: (), force: (linear: (x: 9), space: World)";
    let [mut still, mut moved] = [(); 2].map(|()| emitted(50, fields, 0.2));
    moved.set_transform(Affine2::from_scale_angle_translation(vec2(3.0, 0.0), 1.0, vec2(70.0, 5.0)));
    run(&mut still, 0.5);
    run(&mut moved, 0.5);
    assert_eq!(geometry(&mut still).sprites, geometry(&mut moved).sprites);
}

#[test]
fn a_scaled_node_gives_the_same_picture_in_either_space() {
    let place = Affine2::from_scale_angle_translation(vec2(3.0, 0.5), 0.0, vec2(70.0, 5.0));
    for mode in ["Billboard", "Stretched"] {
        let [local, world] = ["Local", "World"].map(|space| {
            let mut simulation = start(&format!(
                "space: {space}, shape: (kind: Circle), gravity: 80, drag: 0.01, drag_law: Quadratic, rotation: (0, 90), \
                 draw: (mode: {mode}, speed_scale: 0.1)"
            ));
            simulation.set_transform(place);
            run(&mut simulation, 0.95);
            geometry(&mut simulation)
        });
        assert_eq!((local.sprites.len(), world.sprites.len()), (9, 9));
        for (local, world) in local.sprites.iter().zip(&world.sprites) {
            near(
                place.transform_point2(local.center + local.right + local.up),
                world.center + world.right + world.up,
                1e-2,
            );
        }
    }
}

#[test]
fn a_mirrored_node_gives_the_mirror_image_in_the_world() {
    let looks = [
        "rotation: (0, 90), spin: 40",
        "rotation: (x: 20, z: 30), draw: (pivot: (0.5, 0.2, 0)), noise: ()",
        "draw: (mode: Stretched, speed_scale: 0.1, pivot: (0.3, 0, 0))",
        "draw: (alignment: Heading), velocity: (orbit: (z: 90))",
        "draw: (alignment: Local), orientation: (0, 0, 25)",
    ];
    let mirrors = [(vec2(-1.0, 1.0), 0.0), (vec2(1.0, -1.0), 0.0), (Vec2::NEG_ONE, 0.0)];
    for (mirror, angle) in mirrors.into_iter().chain([(vec2(-1.0, 1.0), 2.0), (vec2(1.0, -1.0), 0.5)]) {
        for (look, aligned) in looks.into_iter().flat_map(|look| [(look, false), (look, true)]) {
            let fields = format!("space: World, shape: (kind: Cone, align_to_direction: {aligned}), {look}");
            let node = Affine2::from_scale_angle_translation(vec2(2.0, 1.5), angle, Vec2::ZERO);
            let [mut plain, mut mirrored] = [Vec2::ONE, mirror].map(|scale| {
                let mut simulation = start(&fields);
                simulation.set_transform(Affine2::from_scale(scale) * node);
                run(&mut simulation, 0.95);
                simulation
            });
            let (plain, mirrored) = (geometry(&mut plain), geometry(&mut mirrored));
            assert_eq!((plain.sprites.len(), mirrored.sprites.len()), (9, 9));
            for (plain, mirrored) in plain.sprites.iter().zip(&mirrored.sprites) {
                near(plain.center * mirror, mirrored.center, 1e-2);
                near(plain.right * mirror, mirrored.right, 1e-2);
                near(plain.up * mirror, mirrored.up, 1e-2);
            }
        }
    }
}

#[test]
fn a_mirrored_node_mirrors_meshes_trails_and_children_in_the_world() {
    let hidden = "draw: (mode: Hidden)";
    let effects = [
        r#"space: World, shape: (kind: Cone), spin: (y: 50, z: 90), draw: (mode: Mesh, meshes: ["quad"], cull: Back)"#
            .into(),
        format!("space: World, shape: (kind: Cone), gravity: 90, {hidden}, trail: ()"),
        format!("shape: (kind: Cone), {hidden}, trail: (space: World)"),
        format!("space: World, shape: (kind: Cone), {hidden}, trail: (mode: Ribbon)"),
        format!(
            r#"(space: World, lifetime: 0.3, shape: (kind: Cone), spin: 70, {hidden},
            sub_emitters: [(emitter: "child", inherit: (rotation: true, direction: true))]),
            (name: "child", space: World, bursts: [(count: 2)], shape: (kind: Cone, axis: Z), draw: (mode: Mesh, meshes: ["quad", "quad"]))"#
        ),
    ];
    for text in effects {
        let [plain, mirrored] = [1.0, -1.0].map(|x| {
            let mut simulation = start(&text);
            simulation.set_transform(Affine2::from_scale(vec2(x, 1.0)));
            run(&mut simulation, 0.95);
            let drawn = geometry(&mut simulation);
            [vertices(&drawn), mesh_faces(&drawn).into_flattened()].concat()
        });
        assert!(!plain.is_empty() && plain.len() == mirrored.len(), "{text}");
        for vertex in &plain {
            let image = vertex.position * vec3(-1.0, 1.0, 1.0);
            let is_image = |other: &Vertex| other.position.distance(image) + other.uv.distance(vertex.uv) < 1e-2;
            assert!(mirrored.iter().any(is_image), "{vertex:?} in {text}");
        }
    }
}

#[test]
fn births_are_spread_along_the_nodes_way_but_not_along_a_jump() {
    let mut simulation =
        start("space: World, speed: 0, rate: 0, rate_over_distance: 0.1, inherit_velocity: (factor: 0)");
    simulation.set_transform(at(1000.0, 0.0));
    simulation.advance(0.1);
    simulation.set_transform(at(1095.0, 0.0));
    simulation.advance(0.1);
    simulation.teleport(at(0.0, 0.0));
    simulation.advance(0.1);
    assert_eq!(simulation.particle_count(), 9);
    simulation.particles(0).iter().zip(101..).for_each(|(it, tens)| near(it.position.x, 10.0 * tens as f32, 1e-2));
}

#[test]
fn the_emitters_velocity_is_inherited() {
    for (inherit, later) in [
        ("factor: 0.5", 60.0),
        ("factor: [(0, 0.5), (0.2, 0.5), (0.3, 1)]", 120.0),
        ("factor: 0.5, mode: Current", 0.0),
    ] {
        let mut simulation = start(&format!("space: World, speed: 0, inherit_velocity: ({inherit})"));
        for frame in 0..10 {
            simulation.set_transform(at(2.0 * frame as f32, 0.0));
            simulation.advance(FRAME);
        }
        near(simulation.particles(0)[0].velocity.x, 60.0, 1e-2);
        run(&mut simulation, 0.5);
        near(simulation.particles(0)[0].velocity.x, later, 1e-2);
    }
}

#[test]
fn a_change_of_world_makes_no_jump_then_or_later() {
    for (scale, node) in [(vec2(2.5, 2.5), Vec2::ONE), (vec2(-2.5, 2.5), Vec2::ONE), (vec2(-2.5, 2.5), vec2(-1.0, 1.0))]
    {
        let change = Affine2::from_scale_angle_translation(scale, 0.7, vec2(-30.0, 400.0));
        let [mut old, mut new] = [(); 2].map(|()| {
            let mut simulation = emitted(0, "space: World, shape: (kind: Circle), drag: 1, spin: 50", 0.0);
            simulation.set_transform(Affine2::from_scale(node));
            simulation.emit(30);
            run(&mut simulation, 0.3);
            simulation
        });
        new.rebase(change);
        for _ in 0..2 {
            for (old, new) in geometry(&mut old).sprites.iter().zip(&geometry(&mut new).sprites) {
                near(change.transform_point2(old.center + old.right), new.center + new.right, 1e-2);
                near(change.transform_point2(old.center + old.up), new.center + new.up, 1e-2);
            }
            run(&mut old, 0.5);
            run(&mut new, 0.5);
        }
    }
}

const COINS: &str =
    "looping: false, rate: 0, bursts: [(count: 40)], lifetime: 0.1, shape: (kind: Sphere), gravity: 300";

/// The time of each arrival.
fn arrivals(fields: &str, fps: f32) -> Vec<f32> {
    let (mut simulation, mut times) = (start(&format!("{COINS}, {fields}")), Vec::new());
    simulation.set_target(Some(vec2(300.0, 200.0)));
    while !simulation.is_finished() {
        simulation.advance(1.0 / fps);
        let arrived = simulation.events().iter().filter(|&&event| event == Event::Arrived { emitter: 0 });
        times.extend(arrived.map(|_| simulation.time() as f32));
    }
    times
}

#[test]
fn every_particle_arrives_once_and_at_the_same_time_at_any_frame_rate() {
    for flight in ["attraction: ()", "attraction: (delay: 0.2, easing: Out, arc: 90, radius: 20)"] {
        let [slow, usual, fast] = [10.0, 60.0, 300.0].map(|fps| arrivals(flight, fps));
        assert_eq!([slow.len(), usual.len(), fast.len()], [40; 3]);
        (0..40).for_each(|index| near(vec2(slow[index], usual[index]), Vec2::splat(fast[index]), 0.105));
    }
    assert_eq!(arrivals("attraction: (delay: 0.25, duration: 0.5)", 10.0), [0.8; 40].map(|time: f32| time + 1e-8));
}

#[test]
fn particles_arrive_at_the_target_in_either_space_at_any_scale() {
    let place = Affine2::from_scale_angle_translation(Vec2::splat(3.0), 0.4, vec2(50.0, 50.0));
    for space in ["Local", "World"] {
        let mut simulation = start(&format!(
            r#"({COINS}, space: {space}, scale: (2, 1, 1), attraction: (arc: 60), sub_emitters: [(emitter: "mark")]),
            (name: "mark", speed: 0, lifetime: 9, bursts: [(count: 1)])"#
        ));
        simulation.set_transform(place);
        simulation.set_target(Some(vec2(-80.0, 10.0)));
        run(&mut simulation, 0.6);
        simulation.set_target(Some(vec2(300.0, 200.0)));
        run(&mut simulation, 1.0);
        assert_eq!(simulation.particles(1).len(), 40);
        simulation.particles(1).iter().for_each(|mark| near(mark.position, vec3(300.0, 200.0, 0.0), 1e-2));
    }
}

#[test]
fn a_flight_follows_its_easing_and_starts_over_for_a_late_target() {
    for (easing, gone) in [("In", 0.0625), ("Linear", 0.25), ("Out", 0.4375), ("InOut", 0.15625)] {
        let mut simulation =
            emitted(1, &format!("speed: 0, attraction: (delay: 0.5, duration: 1, easing: {easing})"), 3.0);
        simulation.set_target(Some(vec2(100.0, 0.0)));
        run(&mut simulation, 0.25);
        near(simulation.particles(0)[0].position.x, 100.0 * gone, 1e-2);
    }
}
