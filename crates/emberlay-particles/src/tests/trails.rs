use super::*;

/// The middle, the width and the first vertex of each section, with each strip from its head.
fn spine(geometry: &Geometry) -> Vec<(Vec2, f32, Vertex)> {
    let sections = strips(geometry).flat_map(|strip| strip.iter().rev());
    sections.map(|section| (section.center, 2.0 * section.up.length(), section.vertices()[0])).collect()
}

#[test]
fn a_trail_runs_from_its_particle_back_over_its_lifetime() {
    let fields = r##"size: 8, color: "#ff0", trail: (lifetime: 0.05, width: [(0, 1), (1, 0)], color: [(0, "#fff"), (1, "#0ff0")])"##;
    let points = spine(&geometry(&mut emitted(1, fields, 2.0)));
    assert!(points.len() > 8);
    near(points[0].0, vec2(0.0, 200.0), 1e-2);
    near(points[points.len() - 1].0, vec2(0.0, 150.0), 1e-2);
    for (middle, width, vertex) in points {
        let along = (200.0 - middle.y) / 50.0;
        near(
            vec3(vertex.uv.x, width, f32::from(vertex.color[3])),
            vec3(along, 8.0 * (1.0 - along), 255.0 * (1.0 - along)),
            0.51,
        );
        near(vertex.uv.x, along, 1e-3);
        assert_eq!(vertex.color[1..3], [255, 0]);
    }
}

#[test]
fn texture_modes_set_u() {
    let last_u = |mode| {
        let points =
            spine(&geometry(&mut emitted(1, &format!("trail: (min_distance: 24, texture_mode: {mode})"), 0.6)));
        (points[1].2.uv.x, points[points.len() - 1].2.uv.x).into()
    };
    near(last_u("Stretch"), vec2(1.0 / 6.0, 1.0), 1e-3);
    near(last_u("Tile"), vec2(10.0, 60.0), 1e-2);
    near(last_u("Distribute"), vec2(1.0 / 3.0, 1.0), 1e-3);
    near(last_u("PerSegment"), vec2(1.0, 3.0), 1e-3);
}

#[test]
fn hidden_particles_still_have_their_trails() {
    let mut simulation = emitted(1000, "draw: (mode: Hidden), trail: (ratio: 0.3, min_distance: 999)", 0.1);
    let [part] = simulation.draw() else { panic!("one part is drawn") };
    assert_eq!((part.source, part.geometry.sprites.len()), (PartSource::Trails(0), 0));
    near(strips(&part.geometry).count() as f32, 300.0, 45.0);
}

#[test]
fn a_loose_trail_runs_out_before_the_effect_finishes() {
    let fields = "looping: false, rate: 0, bursts: [(count: 1)], trail: (lifetime: 0.5, die_with_particle: false)";
    let mut simulation = after(fields, 1.25);
    assert_eq!((simulation.particle_count(), simulation.is_finished()), (0, false));
    near(geometry(&mut simulation).bounds.min.y, 75.0, 1e-2);
    assert_eq!(run(&mut simulation, 0.3), [Event::Finished]);
    assert!(after(&fields.replace("false)", "true)"), 1.05).is_finished());
}

#[test]
fn ribbons_join_particles_from_the_youngest() {
    let ribbon = |more| geometry(&mut after(&format!("draw: (mode: Hidden), trail: (mode: Ribbon, {more})"), 0.65));
    let heights = |more| spine(&ribbon(more)).iter().map(|point| point.0.y.round() as i32).collect::<Vec<_>>();
    assert_eq!(heights(""), [5, 15, 25, 35, 45, 55]);
    assert_eq!(heights("ribbons: 2, attach_to_emitter: true"), [0, 15, 35, 55, 0, 5, 25, 45]);
    assert_eq!(strips(&ribbon("ribbons: 2")).map(<[_]>::len).collect::<Vec<_>>(), [3, 3]);
}

#[test]
fn a_world_trail_stays_behind_a_local_particle_and_keeps_its_head_on_it() {
    let mut simulation = emitted(0, "speed: 0, trail: (space: World)", 0.0);
    simulation.emit(1);
    for frame in 0..=30 {
        simulation.set_transform(Affine2::from_translation(Vec2::X * 5.0 * frame as f32));
        simulation.advance(FRAME);
    }
    let spaces: Vec<_> = simulation.draw().iter().map(|part| part.space).collect();
    assert_eq!(spaces, [Space::World, Space::Local]);
    assert_eq!(geometry(&mut simulation).bounds, Rect::xywh(0.0, -8.0, 150.0, 16.0));
}

#[test]
fn after_a_change_of_world_every_trail_head_lies_on_its_particle() {
    let mut simulation = emitted(20, "space: World, shape: (kind: Circle), trail: ()", 0.5);
    simulation.rebase(Affine2::from_scale_angle_translation(Vec2::splat(0.4), 1.0, vec2(300.0, 9.0)));
    for _ in 0..2 {
        let [trails, particles] = simulation.draw() else { panic!("two parts are drawn") };
        let heads: Vec<_> = spine(&trails.geometry).into_iter().filter(|point| point.2.uv.x == 0.0).collect();
        assert_eq!(heads.len(), 20);
        for (head, sprite) in heads.iter().zip(&particles.geometry.sprites) {
            near(head.0.extend(head.1), sprite.center.extend(2.0 * sprite.right.length()), 1e-2);
        }
        simulation.advance(FRAME);
    }
}

#[test]
fn a_hairpin_has_no_spike() {
    let line = PropLine::new().points([Vec3::ZERO, vec3(100.0, 1.0, 0.0), vec3(0.0, 2.0, 0.0)]).width(10);
    let mut simulation = Simulation::new(&compile(Effect::default().props([Prop::new().line(line)])), 1);
    near(geometry(&mut simulation).bounds.max.x, 100.0, 0.1);
}

#[test]
fn one_long_trail_takes_no_room_for_the_short_ones() {
    // One particle in two thousand is fast enough to leave points.
    let fields = "rate: 0, max_particles: 9999, lifetime: 99, speed: [(0, 600), (0.001, 0)], bursts: [(count: 1), (time: 0.5, count: 2000)], \
        looping: false, trail: (lifetime: 1)";
    let mut simulation = after(fields, 10.0);
    assert_eq!(simulation.particle_count(), 2001);
    assert!(geometry(&mut simulation).sections.len() > 500);
    assert!(simulation.state_bytes() < 500 * 2001, "{} bytes", simulation.state_bytes());
}

#[test]
fn the_limit_on_points_holds_for_all_emitters_together() {
    let emitter = "(rate: 0, max_particles: 150000, bursts: [(count: 150000)], trail: ()),";
    let simulation = after(&emitter.repeat(8), FRAME);
    assert!(simulation.is_over_budget());
    assert!(simulation.state_bytes() < 300 << 20, "{} bytes", simulation.state_bytes());
}

#[test]
fn a_trail_past_its_limit_loses_its_oldest_points() {
    let points =
        spine(&geometry(&mut emitted(1, "speed: 60, lifetime: 99, trail: (lifetime: 1, min_distance: 0)", 20.0)));
    assert_eq!(points.len(), 1024);
    (0..).zip(points).for_each(|(back, point)| near(point.0.y, 1200.0 - back as f32, 0.1));
}

#[test]
fn a_large_effect_frees_its_geometry_in_sleep_and_all_when_it_has_finished() {
    let mut simulation = after("looping: false, rate: 0, bursts: [(count: 900)], trail: ()", 0.5);
    let drawn = geometry(&mut simulation).sections.clone();
    assert!(simulation.geometry_bytes() > size_of_val(&drawn[..]));
    simulation.set_asleep(true);
    assert_eq!(simulation.geometry_bytes(), 0);
    assert_eq!(geometry(&mut simulation).sections, drawn);
    run(&mut simulation, 0.6);
    assert_eq!((simulation.is_finished(), simulation.state_bytes(), simulation.geometry_bytes()), (true, 0, 0));
    simulation.restart();
    run(&mut simulation, 0.5);
    assert_eq!(geometry(&mut simulation).sections, drawn);
}

#[test]
fn emitters_that_peak_in_turn_do_not_each_keep_their_memory() {
    let emitter = |turn: u32| {
        let burst = format!("(time: {}, count: 100000)", 0.1 * turn as f32);
        format!("(rate: 0, looping: false, duration: 9, lifetime: 0.08, max_particles: 100000, bursts: [{burst}]),")
    };
    let mut simulation = after(&(0..30).map(emitter).collect::<String>(), FRAME);
    let mut most = 0;
    for _ in 0..60 {
        simulation.advance(0.05);
        simulation.draw();
        most = most.max(simulation.bytes());
    }
    assert!((64 << 20..150 << 20).contains(&most), "{most} bytes");
}

#[test]
fn copies_at_many_scales_share_a_few_versions_and_free_them() {
    let mut simulation = after("rate: 50, trail: ()", 1.0);
    let scaled = |copy: u32| glam::Mat2::from_diagonal(Vec2::splat(0.05 + copy as f32 / 100.0));
    let mut held: Vec<_> = (0..1000).map(|copy| simulation.smoothed(0, scaled(copy))).collect();
    held.dedup_by(|a, b| Arc::ptr_eq(a, b));
    // From 0.05 to 10, in steps of 4% or more.
    assert!((90..135).contains(&held.len()), "{} versions", held.len());
    let crowded = simulation.geometry_bytes();
    drop(held);
    for _ in 0..2 {
        simulation.advance(FRAME);
        simulation.smoothed(0, scaled(95));
    }
    assert!(simulation.geometry_bytes() < crowded / 10);
}

#[test]
fn a_ribbon_on_a_line_moves_with_it_and_sparks_stay() {
    let heights = |trail: &str| {
        let mut simulation = start(&format!("speed: 0, shape: (kind: NodeLine, sweep: Loop), {trail}"));
        simulation.set_line([Vec2::ZERO, vec2(100.0, 0.0)], false);
        run(&mut simulation, 0.55);
        simulation.set_line([vec2(0.0, 30.0), vec2(50.0, 30.0)], false);
        simulation.particles(0).iter().map(|particle| particle.position.y).collect::<Vec<_>>()
    };
    assert_eq!((heights("trail: (mode: Ribbon)"), heights("")), (vec![30.0; 5], vec![0.0; 5]));
}

#[test]
fn a_trail_from_the_border_moves_with_its_particle_when_the_box_changes() {
    let bounds = |first_height: f32| {
        let mut simulation = start("rate: 0, lifetime: 9, shape: (kind: NodeBorder, sweep: Even), trail: ()");
        simulation.set_box(vec2(100.0, first_height), [0.0; 4]);
        simulation.emit(1);
        run(&mut simulation, 0.5);
        simulation.set_box(vec2(100.0, 80.0), [0.0; 4]);
        run(&mut simulation, 0.1);
        geometry(&mut simulation).bounds
    };
    near(bounds(20.0).min, bounds(80.0).min, 1e-3);
    near(bounds(20.0).max, bounds(80.0).max, 1e-3);
}

#[test]
fn a_head_that_comes_back_to_its_last_point_leaves_no_empty_segment() {
    let mut simulation = emitted(1, "speed: 0, size: 8, trail: (space: World, min_distance: 15)", 0.0);
    for (x, wanted) in
        [(20.0, &[20.0, 0.0][..]), (23.0, &[23.0, 20.0, 0.0]), (20.0, &[20.0, 0.0]), (25.0, &[25.0, 20.0, 0.0])]
    {
        simulation.advance(FRAME);
        simulation.set_transform(Affine2::from_translation(Vec2::X * x));
        simulation.advance(FRAME);
        let points: Vec<_> =
            spine(&geometry(&mut simulation)).iter().map(|point| (point.0.x, point.1.round())).collect();
        assert_eq!(points, wanted.iter().map(|&x| (x, 8.0)).collect::<Vec<_>>());
    }
}

/// Trails of all lengths, with bounces and tight bends, whose ends are blunt.
const TANGLED: &str = r#"rate: 90, lifetime: (0.5, 2), speed: (5, 300), size: (0.3, 20), shape: (kind: Cone), gravity: 400,
    collision: (planes: [(position: (0, -20, 0))]), draw: (mode: Hidden),
    trail: (lifetime: (0.05, 0.6), min_distance: 1, width: [(0, 1), (1, 0.3)], die_with_particle: false, MORE)"#;

#[test]
fn smoothed_trails_are_the_same_on_every_simd_level_and_within_their_bounds() {
    for more in ["", r#"material: (texture: "t")"#, "mode: Ribbon"] {
        let drawn = guarantees::levels().into_iter().map(|level| {
            let mut simulation = Simulation::on_level(&compile(effect(&TANGLED.replace("MORE", more))), 3, level);
            (0..150).for_each(|_| simulation.advance(0.013));
            simulation.smoothed(0, glam::Mat2::from_diagonal(vec2(0.8, 1.3)))
        });
        let drawn: Vec<_> = drawn.collect();
        let Geometry { sections, bounds, .. } = &*drawn[0];
        assert!(sections.iter().any(|section| section.has(Section::FROM_MIDDLE)), "no corner is bevelled with {more}");
        assert!(
            sections.iter().all(|section| bounds.expand(Vec2::splat(0.5)).contains_rect(section.bounds())),
            "{more}"
        );
        assert!(drawn.iter().all(|other| other.sections == *sections), "{more}");
    }
}

#[test]
fn a_trail_keeps_its_points_while_its_neighbours_grow_and_end() {
    let mut simulation = start(
        "rate: 70, lifetime: (0.2, 3), speed: (10, 400), shape: (kind: Circle, radius: 0), trail: (lifetime: (0.1, 1))",
    );
    for _ in 0..40 {
        run(&mut simulation, 0.1);
        let drawn = geometry(&mut simulation);
        let particles = simulation.particles(0);
        for strip in strips(&drawn) {
            let head = strip[strip.len() - 1].center;
            assert!(particles.iter().any(|particle| particle.position.truncate() == head), "no particle is at {head}");
            for [older, newer] in strip.array_windows() {
                let way = newer.center - older.center;
                assert!(way.length() < 11.0 && way.distance(head.normalize() * way.length()) < 1e-2, "{strip:?}");
            }
        }
    }
}
