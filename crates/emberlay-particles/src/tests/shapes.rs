use std::f32::consts::PI;

use super::*;

fn born(shape: &str) -> Vec<Particle> {
    born_on(shape, |_| ())
}

fn born_on(shape: &str, describe_node: impl Fn(&mut Simulation)) -> Vec<Particle> {
    let mut simulation = emitted(0, &format!("speed: 1, shape: ({shape})"), 0.0);
    describe_node(&mut simulation);
    simulation.emit(20_000);
    simulation.particles(0)
}

#[track_caller]
fn all(particles: &[Particle], test: impl Fn(&Particle) -> bool) {
    assert!(!particles.is_empty());
    assert_eq!(particles.iter().find(|particle| !test(particle)), None);
}

#[test]
fn round_shapes_are_filled_evenly_and_fire_outward() {
    for (kind, dimensions) in [("Circle", 2), ("Sphere", 3), ("Hemisphere", 3)] {
        let particles = born(&format!("kind: {kind}, radius: 10"));
        near(share(&particles, |it| it.position.length() < 7.0), 0.7_f32.powi(dimensions), 0.012);
        all(&particles, |it| it.position.normalize().distance(it.velocity) < 1e-3);
        all(&born(&format!("kind: {kind}, thickness: 0.2")), |it| (7.99..10.01).contains(&it.position.length()));
    }
    near(share(&born("kind: Sphere"), |it| it.velocity.y > 0.5), 0.25, 0.012);
    all(&born("kind: Hemisphere"), |it| it.position.y >= 0.0);
    all(&born("kind: Hemisphere, axis: Z"), |it| it.position.z >= 0.0);
}

#[test]
fn a_cones_rim_fires_at_its_angle() {
    all(&born("kind: Cone, angle: 30, thickness: 0"), |it| {
        (it.velocity.angle_between(Vec3::Y) - PI / 6.0).abs() < 1e-3
    });
    let volume = born("kind: ConeVolume, angle: 0, length: 50");
    near(mean(volume.iter().map(|it| it.position.y)), 25.0, 0.4);
}

#[test]
fn boxes_are_covered_evenly() {
    let on_faces = |it: &Particle| (it.position / vec3(4.0, 2.0, 1.0)).abs().cmpge(Vec3::splat(0.5)).bitmask();
    let [inside, shell, edges] =
        ["Box", "BoxShell", "BoxEdge"].map(|kind| born(&format!("kind: {kind}, scale: (4, 2, 1)")));
    near(share(&inside, |it| it.position.x > 1.0), 0.25, 0.012);
    all(&shell, |it| on_faces(it).count_ones() >= 1);
    near(share(&shell, |it| on_faces(it) == 0b100), 8.0 / 14.0, 0.012);
    all(&edges, |it| on_faces(it).count_ones() >= 2);
    near(share(&edges, |it| on_faces(it) == 0b110), 4.0 / 7.0, 0.012);
}

#[test]
fn donuts_edges_and_rectangles_keep_to_their_outlines() {
    all(&born("kind: Donut, tube_radius: 2, thickness: 0"), |it| {
        (vec2(it.position.truncate().length() - 10.0, it.position.z).length() - 2.0).abs() < 1e-3
    });
    all(&born("kind: Edge"), |it| it.position.x.abs() <= 10.0 && it.position.y == 0.0 && it.velocity == Vec3::Y);
    all(&born("kind: Rectangle, scale: (6, 2, 9)"), |it| it.position.abs().cmple(vec3(3.0, 1.0, 0.0)).all());
}

#[test]
fn the_shape_is_scaled_then_turned_then_moved() {
    let particles = born("kind: Edge, radius: 1, scale: (5, 1, 1), rotation: (0, 0, 90), position: (7, 0, 0)");
    all(&particles, |it| (it.position.x - 7.0).abs() < 1e-4 && it.velocity.distance(Vec3::NEG_X) < 1e-4);
    near(share(&particles, |it| it.position.y > 2.5), 0.25, 0.012);
}

#[test]
fn sweeps_move_along_the_arc() {
    let degrees = |fields: &str, seconds| -> Vec<_> {
        let particles = after(&format!("lifetime: 9, {fields}"), seconds).particles(0);
        particles
            .iter()
            .map(|it| (it.velocity.truncate().to_angle().to_degrees().round() as i32).rem_euclid(360))
            .collect()
    };
    assert_eq!(degrees("rate: 10, shape: (kind: Circle, arc: 120, sweep: Loop)", 0.55), [36, 72, 108, 24, 60]);
    assert_eq!(degrees("rate: 10, shape: (kind: Circle, arc: 120, sweep: PingPong)", 0.55), [36, 72, 108, 96, 60]);
    assert_eq!(degrees("rate: 0, bursts: [(count: 4)], shape: (kind: Circle, sweep: Even)", 0.1), [0, 90, 180, 270]);
    assert_eq!(degrees("rate: 0, bursts: [(count: 3)], shape: (kind: Circle, arc: 90, sweep: Even)", 0.1), [0, 45, 90]);
    assert!(degrees("rate: 90, shape: (kind: Circle, sweep_step: 0.25)", 1.0).iter().all(|angle| angle % 90 == 0));
}

#[test]
fn directions_are_randomised_and_aligned() {
    near(share(&born("random_direction: 1"), |it| it.velocity.x > 0.5), 0.25, 0.012);
    all(&born("kind: Box, radial_direction: 1"), |it| it.position.normalize().distance(it.velocity) < 1e-3);
    near(share(&born("random_position: 2"), |it| it.position.length() < 1.0), 0.125, 0.01);
    for (axis, kind) in [("Y", "Circle"), ("Z", "Sphere")] {
        let mut simulation =
            emitted(50, &format!("size: 2, shape: (kind: {kind}, axis: {axis}, align_to_direction: true)"), 0.0);
        for (sprite, particle) in geometry(&mut simulation).sprites.iter().zip(simulation.particles(0)) {
            match axis {
                "Y" => near(sprite.up, particle.velocity.truncate().normalize(), 1e-3),
                _ => near(sprite.right.perp_dot(sprite.up), particle.velocity.normalize().z, 1e-3),
            }
        }
    }
}

#[test]
fn meshes_give_births_on_faces_edges_and_corners() {
    let on = |part| born(&format!(r#"kind: Mesh, mesh: "quad", mesh_part: {part}, offset: 2"#));
    near(share(&on("Surface"), |it| it.position.x > 0.25 && it.position.y > 0.0), 0.125, 0.01);
    all(&on("Surface"), |it| it.position.z == -2.0 && it.velocity == Vec3::NEG_Z);
    all(&on("Edges"), |it| it.position.truncate().abs().max_element() == 0.5 || it.position.x == it.position.y);
    near(share(&on("Vertices"), |it| it.position.truncate() == vec2(0.5, -0.5)), 0.25, 0.012);
}

#[test]
fn an_image_gives_births_by_its_alpha() {
    let particles = born(r#"kind: Image, image: "i", take_color: true"#);
    all(&particles, |it| it.position.x >= 0.0 && it.color == [255, 0, 0, 255]);
    near(share(&particles, |it| it.position.y > 0.0), 0.75, 0.012);
    all(&born(r#"kind: Image, image: "i", alpha_cutoff: 0.5"#), |it| it.position.y >= 0.0);
}

#[test]
fn the_nodes_box_and_border_follow_its_corners() {
    let beyond = |it: &Particle| {
        let corner = it.position.truncate().abs() - vec2(40.0, 10.0);
        corner.max(Vec2::ZERO).length() + corner.max_element().min(0.0) - 10.0
    };
    let rounded = |simulation: &mut Simulation| simulation.set_box(vec2(100.0, 40.0), [10.0; 4]);
    all(&born_on("kind: NodeBox", rounded), |it| beyond(it) <= 1e-3);
    let border = born_on("kind: NodeBorder, offset: 3", rounded);
    all(&border, |it| (beyond(it) - 3.0).abs() < 1e-3 && it.velocity.dot(it.position) > 0.0);
    near(share(&border, |it| it.velocity == Vec3::Y), 80.0 / (200.0 + 20.0 * PI), 0.012);
}

#[test]
fn the_nodes_line_is_covered_by_length() {
    let particles = born_on("kind: NodeLine", |it| it.set_line([Vec2::ZERO, vec2(30.0, 0.0), vec2(30.0, 10.0)], false));
    near(share(&particles, |it| it.position.y > 0.0), 0.25, 0.012);
    near(share(&particles, |it| it.velocity == Vec3::NEG_Y), 0.375, 0.012);
    let strips = [Vec2::ZERO, Vec2::X, Vec2::NAN, Vec2::X * 5.0, Vec2::X * 6.0];
    all(&born_on("kind: NodeLine", |it| it.set_line(strips, true)), |it| (it.position.x - 3.0).abs() >= 2.0);
    all(&born("kind: NodeLine"), |it| it.position == Vec3::ZERO);
}
