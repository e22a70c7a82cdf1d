use super::*;

fn sprite(fields: &str) -> Sprite {
    geometry(&mut emitted(1, fields, 0.0)).sprites[0]
}

fn seen(view: View, fields: &str) -> Sprite {
    let mut simulation = Simulation::new(&compile(effect(fields).view(view)), 1);
    simulation.emit(1);
    geometry(&mut simulation).sprites[0]
}

#[track_caller]
fn has_axes(sprite: Sprite, right: Vec2, up: Vec2) {
    near(sprite.right, right, 1e-3);
    near(sprite.up, up, 1e-3);
}

#[test]
fn a_positive_roll_turns_a_billboard_clockwise() {
    has_axes(sprite("size: 10, rotation: 90"), vec2(0.0, -5.0), vec2(5.0, 0.0));
    has_axes(sprite("size: (x: 10, y: 4), rotation: 90"), vec2(0.0, -5.0), vec2(2.0, 0.0));
    has_axes(sprite("size: 10, rotation: (y: 60)"), vec2(2.5, 0.0), vec2(0.0, 5.0));
}

#[test]
fn the_short_pass_and_the_full_one_agree() {
    let fields = r##"rate: 99, shape: (kind: Sphere), rotation: (0, 360), scale: (2, 3, 1), orientation: (9, 8, 7),
        size_over_life: [(0, 1), (1, 0)], color_over_life: [(0, "#f00"), (1, "#00f0")], sheet: (grid: (3, 2)), gravity: 50, drag: 1"##;
    let [short, full] =
        ["", ", custom_data: (), force: ()"].map(|more| geometry(&mut after(&format!("{fields}{more}"), 1.5)));
    assert_eq!(short.sprites.len(), full.sprites.len());
    for (short, full) in short.sprites.iter().zip(&full.sprites) {
        has_axes(*short, full.right, full.up);
        assert_eq!((short.center, short.color, short.depth_and_frame), (full.center, full.color, full.depth_and_frame));
    }
}

#[test]
fn each_scaling_acts_on_what_it_says() {
    for (scaling, way, size) in [("Hierarchy", 66.0, 6.0), ("Local", 22.0, 2.0), ("Shape", 16.0, 1.0)] {
        let fields =
            format!("rate: 0, scale: (2, 2, 2), scaling: {scaling}, size: 2, speed: 20, shape: (position: (0, 1, 0))");
        let mut simulation = Simulation::new(&compile(effect(&fields).scale(Vec3::splat(3.0))), 1);
        simulation.emit(1);
        run(&mut simulation, 0.5);
        let sprite = geometry(&mut simulation).sprites[0];
        near(vec2(sprite.center.y, sprite.right.x), vec2(way, size), 1e-3);
    }
}

#[test]
fn a_stretched_particle_starts_at_its_place_and_trails_behind() {
    let streak = sprite("size: (x: 4, y: 10), draw: (mode: Stretched, length_scale: 2, speed_scale: 0.1)");
    has_axes(streak, vec2(0.0, -15.0), vec2(2.0, 0.0));
    near(streak.center - streak.right, Vec2::ZERO, 1e-4);
    has_axes(sprite("speed: 0, draw: (mode: Stretched)"), Vec2::ZERO, Vec2::ZERO);
}

#[test]
fn alignments_pivots_and_flips_place_the_quad() {
    has_axes(sprite("size: 2, orientation: (0, 0, 90), draw: (alignment: Local)"), Vec2::Y, Vec2::NEG_X);
    has_axes(sprite("size: 2, orientation: (0, 0, 90), draw: (alignment: Heading)"), Vec2::Y, Vec2::NEG_X);
    has_axes(
        sprite("size: 2, shape: (axis: Z, rotation: (0, 60, 0)), draw: (alignment: Velocity)"),
        Vec2::X * 0.5,
        Vec2::Y,
    );
    has_axes(sprite("size: 2, draw: (flip: (1, 0, 0))"), Vec2::NEG_X, Vec2::Y);
    near(sprite("size: 10, rotation: 90, draw: (pivot: (0, 0.5, 0))").center, vec2(5.0, 0.0), 1e-3);
}

#[test]
fn a_tilted_view_shows_the_ground() {
    let (tilted, half) = (View::new().tilt(30.0), 0.5_f32.sqrt());
    near(seen(tilted.clone(), "position: (0, 0, 10)").center, vec2(0.0, 5.0), 1e-3);
    has_axes(seen(tilted.clone(), "size: 2, draw: (mode: Horizontal)"), Vec2::X * half, Vec2::Y * half * 0.5);
    has_axes(seen(tilted.clone(), "size: 2, draw: (mode: Vertical)"), Vec2::X * half, Vec2::Y * half * 0.75_f32.sqrt());
    has_axes(seen(tilted, "size: 2, draw: (alignment: World)"), Vec2::X, Vec2::Y * 0.75_f32.sqrt());
    near(seen(View::new().turn(90.0), "position: (0, 0, 10)").center, vec2(-10.0, 0.0), 1e-3);
}

#[test]
fn perspective_shrinks_what_is_far_and_hides_what_is_behind() {
    let far = seen(View::new().distance(100.0), "size: 8, position: (10, 0, 100)");
    near(far.center, vec2(5.0, 0.0), 1e-3);
    has_axes(far, Vec2::X * 2.0, Vec2::Y * 2.0);
    has_axes(seen(View::new().distance(100.0), "position: (0, 0, -150)"), Vec2::ZERO, Vec2::ZERO);
}

#[test]
fn size_limits_are_shares_of_the_viewport() {
    for (fields, half) in [("max_size: 0.1", 10.0), ("min_size: 0.5", 50.0), ("max_size: 0.1, flip: (0, 0, 1)", 10.0)] {
        let mut simulation = emitted(1, &format!("size: 60, draw: ({fields})"), 0.0);
        near(geometry(&mut simulation).sprites[0].right.x, 30.0, 1e-3);
        simulation.set_viewport_width(200.0);
        near(geometry(&mut simulation).sprites[0].right.x, half, 1e-3);
    }
}

#[test]
fn sheets_pick_their_frames() {
    let frame = |sheet: &str, seconds| {
        geometry(&mut emitted(1, &format!(" lifetime: 1, sheet: (grid: (4, 2), {sheet})"), seconds)).sprites[0].frame()
    };
    assert_eq!([0.0, 0.3, 1.0].map(|seconds| frame("", seconds)), [0, 2, 7]);
    assert_eq!(frame("cycles: 2, start_frame: 1.5", 0.6), 3);
    assert_eq!(frame("row: Only(1)", 0.3), 5);
    assert_eq!(frame("timing: Fps(20)", 0.52), 2);
    assert_eq!(frame("timing: Speed(0, 160)", 0.1), 5);
    assert_eq!(frame("sprites: [(0, 0, 1, 1), (0, 0, 1, 1), (0, 0, 1, 1)]", 0.9), 2);
    let rows = geometry(&mut emitted(2000, "sheet: (grid: (4, 2), row: Random)", 0.0));
    near(mean(rows.sprites.iter().map(|sprite| sprite.frame() as f32)), 2.0, 0.2);
}

#[test]
fn sorting_keeps_custom_data_with_its_particle() {
    for rate in [30, 900] {
        let sorted = |mode| {
            let fields = format!("rate: {rate}, shape: (kind: Sphere), size_over_life: [(0, 0), (1, 1)], size: 2");
            let drawn = geometry(&mut after(
                &format!("{fields}, custom_data: (y: [(0, 0), (1, 1)]), draw: (sort: {mode})"),
                1.5,
            ));
            assert_eq!(drawn.sprites.len(), drawn.sprite_data.len());
            drawn.sprites.iter().zip(&drawn.sprite_data).for_each(|(sprite, data)| near(sprite.right.x, data[1], 1e-5));
            drawn
        };
        assert!(sorted("YoungestInFront").sprites.is_sorted_by_key(|sprite| -sprite.right.x));
        assert!(sorted("OldestInFront").sprites.is_sorted_by_key(|sprite| sprite.right.x));
        assert!(sorted("Depth").sprites.is_sorted_by(|first, second| first.depth() + 0.01 > second.depth()));
        for mode in ["DepthReverse", "DistanceReverse"] {
            assert!(sorted(mode).sprites.is_sorted_by(|first, second| first.depth() < second.depth() + 0.01));
        }
    }
}

#[test]
fn culling_leaves_out_one_side_of_mesh_particles_and_props() {
    for (cull, from_front, from_behind) in [(Cull::Nothing, 6, 6), (Cull::Back, 6, 0), (Cull::Front, 0, 6)] {
        // Mirroring a mesh does not turn it inside out.
        for (turn, width, wanted) in [(0.0, 1.0, from_front), (0.0, -1.0, from_front), (180.0, 1.0, from_behind)] {
            let particles = effect(&format!(
                r#"rate: 0, bursts: [(count: 2)], rotation: (y: {turn}), size: (x: {width}, y: 1, z: 1),
                draw: (mode: Mesh, meshes: ["quad", "quad"], cull: {cull:?})"#
            ));
            let prop = Prop::new().orientation(Vec3::Y * turn).scale(vec3(width, 1.0, 1.0)).cull(cull);
            let mut simulation = Simulation::new(&compile(particles.props([prop])), 1);
            run(&mut simulation, 0.1);
            let indices: usize = simulation.draw().iter().map(|part| 3 * mesh_faces(&part.geometry).len()).sum();
            assert_eq!(indices, 3 * wanted, "{cull:?}, turned by {turn}, {width} wide");
        }
    }
}

#[test]
fn the_faces_of_one_side_keep_their_order() {
    let mut simulation = Simulation::new(&compile(effect("rate: 0").props([Prop::new()])), 1);
    run(&mut simulation, 0.1);
    let corners = mesh_faces(&geometry(&mut simulation)).into_flattened();
    assert_eq!(corners.len(), 6);
    for (corner, index) in corners.iter().zip(quad().indices) {
        near(corner.position, quad().positions[index as usize], 1e-3);
    }
}

#[test]
fn mesh_particles_are_placed_and_name_their_frame() {
    let fields = r##"size: 10, rotation: 90, color: "#f00", position: (1, 2, 3), draw: (mode: Mesh, meshes: ["quad", "quad"]),
        sheet: (grid: (2, 2), start_frame: 3), custom_data: (w: 7)"##;
    let drawn = geometry(&mut emitted(2, fields, 0.0));
    let faces = mesh_faces(&drawn);
    let Vertex { position, uv, color, .. } = faces[0][0];
    assert_eq!((faces.len(), color, position.z.to_bits() % Sprite::FRAMES), (4, [255, 0, 0, 255], 3));
    near(position, vec3(6.0, -3.0, 3.0), 1e-2);
    near(uv, Vec2::Y, 1e-3);
    assert_eq!(drawn.copy_data, [[0.0, 0.0, 0.0, 7.0]; 2]);
}

/// Nine particles of a mesh. A mesh that is listed twice is never drawn as sprites.
fn drawn_as(mesh: &Triangles, times_listed: usize, fields: &str, draw: &str) -> Vec<Arc<Geometry>> {
    let meshes = vec!["mesh"; times_listed];
    let fields = format!("rate: 0, shape: (kind: Sphere), {fields} draw: (mode: Mesh, meshes: {meshes:?}, {draw})");
    let mut inputs = Inputs::default();
    inputs.insert_mesh("mesh", mesh.clone());
    let mut simulation = Simulation::new(&Program::with_inputs(effect(&fields), &inputs).unwrap(), 1);
    simulation.emit(9);
    run(&mut simulation, 0.1);
    simulation.draw().iter().map(|part| part.geometry.clone()).collect()
}

#[test]
fn sprites_lie_where_the_triangles_of_a_level_quad_would() {
    let corners = [vec3(1.0, 0.0, 0.0), vec3(3.0, 1.0, 0.0), vec3(4.0, 5.0, 0.0), vec3(2.0, 4.0, 0.0)];
    let skewed = Triangles::new(corners, [1, 0, 3, 2, 1, 3]).uvs([Vec2::X, Vec2::ZERO, Vec2::Y, Vec2::ONE]);
    let cases = [
        ("rotation: (0, 360), scale: (2, 3, 1),", ""),
        (r##"size: (x: 3, y: -5, z: 1), rotation: 20, color: "#84c8","##, "pivot: (0.5, 1, 0), cull: Back"),
        ("space: World, orientation: (0, 0, 30),", "alignment: Local, flip: (0.5, 0.5, 0.5), cull: Front"),
        ("", "alignment: Heading, sort: Depth"),
    ];
    for mesh in [quad(), skewed.clone(), skewed.colors([[200, 100, 50, 250]; 4])] {
        for (fields, draw) in cases {
            let fields = format!(r#"material: (texture: "a"), {fields}"#);
            let [sprites, triangles] = [1, 2].map(|listed| drawn_as(&mesh, listed, &fields, draw));
            assert_eq!(sprites[0].sprites.len(), 9);
            let shown: Vec<_> = sprites[0].sprites.iter().filter(|sprite| sprite.right != Vec2::ZERO).collect();
            let corners = mesh_faces(&triangles[0]).into_flattened();
            assert_eq!(corners.len(), 6 * shown.len(), "{fields} {draw}");
            for (sprite, corners) in shown.iter().zip(corners.chunks(6)) {
                for corner in corners {
                    let along = corner.uv * 2.0 - 1.0;
                    near(
                        sprite.center + sprite.right * along.x - sprite.up * along.y,
                        corner.position.truncate(),
                        1e-2,
                    );
                    near(sprite.depth(), corner.position.z, 0.05);
                    assert_eq!(sprite.color, corner.color);
                }
            }
        }
    }
}

#[test]
fn a_quad_is_no_sprite_where_that_would_change_the_picture() {
    let is_sprite = |mesh: &Triangles, fields, draw| !drawn_as(mesh, 1, fields, draw)[0].sprites.is_empty();
    let textured = r#"material: (texture: "a"),"#;
    let tiled = quad().uvs([Vec2::Y, vec2(2.0, 1.0), vec2(2.0, 0.0), Vec2::ZERO]);
    assert!(is_sprite(&tiled, "", "") && !is_sprite(&tiled, textured, ""));
    assert!(!is_sprite(&quad(), r#"material: (texture: "a"), sheet: (sprites: [(1, 0, -1, 1)]),"#, ""));
    assert!(!is_sprite(&quad().colors([[0, 0, 0, 255]]), "", ""));
    assert!(!is_sprite(&quad(), "spin: (x: 9),", ""));
    assert!(!is_sprite(&quad(), "orientation: (9, 0, 0),", "alignment: Local"));
    for last in [vec3(0.0, 2.0, 0.0), vec3(0.0, 1.0, 0.1)] {
        let uneven = Triangles::new([Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, last], [0, 1, 2, 0, 2, 3]);
        assert!(!is_sprite(&uneven, "", ""));
    }
}

#[test]
fn each_mesh_is_picked_as_often_and_is_held_once() {
    let drawn = geometry(&mut emitted(3000, r#"draw: (mode: Mesh, meshes: ["a", "b", "a"])"#, 0.0));
    for mesh in 0..3 {
        near(mean(drawn.copies.iter().map(|copy| f32::from(copy.mesh == mesh))), 1.0 / 3.0, 0.03);
    }
    let meshes = &drawn.meshes.as_ref().unwrap().meshes;
    assert!(Arc::ptr_eq(&meshes[0], &meshes[2]) && drawn.bytes() < 3000 * 2 * size_of::<MeshCopy>());
}

#[test]
fn copies_beyond_the_limit_on_vertices_are_left_out() {
    let mut inputs = Inputs::default();
    inputs
        .insert_mesh("large", Triangles::new([quad().positions, vec![Vec3::ZERO; (1 << 20) - 4]].concat(), [0, 1, 2]));
    let emitter = r#"(rate: 0, bursts: [(count: 5)], draw: (mode: Mesh, meshes: ["large"]))"#;
    let mut simulation = Simulation::new(&Program::with_inputs(effect(&[emitter; 3].join(",")), &inputs).unwrap(), 1);
    run(&mut simulation, 0.1);
    assert_eq!(Vec::from_iter(simulation.draw().iter().map(|part| part.geometry.copies.len())), [5, 3]);
}

#[test]
fn parts_go_by_order_then_depth_and_props_show_while_it_plays() {
    let emitters = "(order: 1), (position: (0, 0, -5), trail: ()), (position: (0, 0, 5))";
    let line = PropLine::new().points([Vec3::ZERO, Vec3::X * 10.0]).width(4);
    let props = [Prop::new().scale(Vec3::splat(6.0)), Prop::new().line(line).order(2)];
    let mut simulation = Simulation::new(&compile(effect(emitters).props(props).sort_by_depth(true)), 1);
    run(&mut simulation, 0.5);
    let (sources, bounds): (Vec<_>, Vec<_>) =
        simulation.draw().iter().map(|part| (part.source, part.geometry.bounds)).unzip();
    use PartSource::{Particles, Trails};
    assert_eq!(
        sources,
        [Particles(2), PartSource::Prop(0), Trails(1), Particles(1), Particles(0), PartSource::Prop(1)]
    );
    assert_eq!([bounds[1], bounds[5]], [Rect::xywh(-3.0, -3.0, 6.0, 6.0), Rect::xywh(0.0, -2.0, 10.0, 4.0)]);
    simulation.stop();
    run(&mut simulation, 1.1);
    assert!(simulation.draw().is_empty());
}

#[test]
fn a_props_texture_keeps_its_middle_in_perspective() {
    let floor = Prop::new().orientation(Vec3::X * 90.0).scale(Vec3::splat(500.0));
    let effect = Effect::default().props([floor]).view(View::new().tilt(30.0).distance(600.0));
    let drawn = geometry(&mut Simulation::new(&compile(effect), 1));
    let faces = mesh_faces(&drawn).into_iter();
    let areas = faces.clone().map(|[a, b, c]| (b.uv - a.uv).perp_dot(c.uv - a.uv) / -2.0);
    near(areas.sum::<f32>(), 1.0, 1e-4);
    let mut edges = faces.flat_map(|[a, b, c]| [(a, a), (a, b), (b, c), (c, a)]);
    let middle = edges.find(|(a, b)| a.uv.midpoint(b.uv).abs_diff_eq(Vec2::splat(0.5), 1e-4)).unwrap();
    near(middle.0.position.midpoint(middle.1.position), Vec3::ZERO, 1.0);
}
