//! What holds for every module.

use fearless_simd::{Level, Simd};

use super::*;

/// One frame of a node that sways.
pub(super) fn sway(simulation: &mut Simulation, frame: u32) {
    let angle = frame as f32 / 20.0;
    simulation.set_box(vec2(90.0, 50.0), [8.0; 4]);
    simulation.set_transform(Affine2::from_angle_translation(0.3, Vec2::from_angle(angle) * 40.0));
    simulation.advance(FRAME);
}

pub(super) fn bytes(simulation: &mut Simulation) -> Vec<u8> {
    let mut bytes = Vec::new();
    for GeometryPart { geometry, .. } in simulation.draw() {
        bytes.extend(bytemuck::cast_slice(&geometry.sprites));
        bytes.extend(bytemuck::cast_slice(&geometry.sprite_data));
        bytes.extend(bytemuck::cast_slice(&geometry.sections));
        bytes.extend(bytemuck::cast_slice(&geometry.vertices));
        bytes.extend(bytemuck::cast_slice(&geometry.indices));
        bytes.extend(bytemuck::cast_slice(&geometry.copies));
    }
    bytes
}

pub(super) fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lower = [best.as_avx2().map(Simd::level), best.as_sse2().map(Simd::level)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lower = [Some(fearless_simd::dispatch!(best, simd => simd.level()))];
    lower.into_iter().flatten().chain([best]).collect()
}

#[test]
fn every_simd_level_gives_the_same_particles_and_geometry() {
    for text in EVERY_MODULE {
        let runs: Vec<_> = (levels().into_iter())
            .map(|level| {
                let mut simulation = Simulation::on_level(&compile(effect(text)), 3, level);
                simulation.set_target(Some(vec2(99.0, 9.0)));
                (0..100).for_each(|frame| sway(&mut simulation, frame));
                (simulation.particles(0), bytes(&mut simulation))
            })
            .collect();
        assert!(!runs[0].0.is_empty() && runs.iter().all(|run| *run == runs[0]), "{text}");
    }
}

#[test]
fn a_large_emitter_is_drawn_whole_and_in_order() {
    let mut simulation = after("rate: 60000, max_particles: 99999, lifetime: (0.1, 1), custom_data: (x: 1)", 1.2);
    let (drawn, particles) = (geometry(&mut simulation), simulation.particles(0));
    assert!(particles.len() > 3 * parallel::RUN);
    assert!(drawn.sprites.iter().map(|sprite| sprite.center).eq(particles.iter().map(|it| it.position.truncate())));
    assert_eq!(drawn.sprite_data, vec![[1.0, 0.0, 0.0, 0.0]; particles.len()]);
}

#[test]
fn a_large_emitter_with_few_survivors_is_drawn_whole() {
    // From none in a run of slots to more than its last blocks hold.
    for (level, longest) in levels().into_iter().flat_map(|level| [0.016_67, 0.016_68, 0.016_8].map(|it| (level, it))) {
        let text = format!(
            "rate: 0, bursts: [(count: 30000)], max_particles: 30000, speed: (1, 99), lifetime: (0.001, {longest})"
        );
        let mut simulation = Simulation::on_level(&compile(effect(&text)), 1, level);
        simulation.advance(FRAME);
        let (drawn, particles) = (geometry(&mut simulation), simulation.particles(0));
        assert!((1..400).contains(&particles.len()), "{} survive", particles.len());
        assert!(drawn.sprites.iter().map(|sprite| sprite.center).eq(particles.iter().map(|it| it.position.truncate())));
    }
}

#[test]
fn advancing_together_equals_advancing_alone() {
    let program = compile(effect(EVERY_MODULE[0]));
    let mut together: Vec<_> = (0..40).map(|seed| Simulation::new(&program, seed)).collect();
    let mut alone = together.clone();
    (0..30).for_each(|_| Simulation::advance_all(&mut together, FRAME));
    alone.iter_mut().for_each(|simulation| drop(run(simulation, 0.5)));
    assert!(together.iter_mut().map(bytes).eq(alone.iter_mut().map(bytes)));
}

#[test]
fn a_steady_frame_allocates_nothing() {
    for text in EVERY_MODULE {
        for holds_last_frame in [false, true] {
            let (mut simulation, mut held) = (start(text), Vec::with_capacity(8));
            simulation.set_target(Some(vec2(99.0, 9.0)));
            let mut frame = |frame| {
                sway(&mut simulation, frame);
                let parts = simulation.draw();
                held.clear();
                held.extend(parts.iter().filter(|_| holds_last_frame).cloned());
            };
            (0..600).for_each(&mut frame);
            assert_eq!(allocation_counter::measure(|| (600..900).for_each(frame)).count_total, 0, "{text}");
        }
    }
}

#[test]
fn plain_particles_take_at_most_64_bytes() {
    for count in [200, 10_000] {
        let simulation =
            after(&format!("rate: {}, lifetime: (1, 2), max_particles: 99999, spin: 9", count as f32 / 1.5), 6.0);
        assert!(simulation.state_bytes() <= 64 * count, "{} bytes for {count}", simulation.state_bytes());
    }
}

#[test]
fn bounds_are_true_and_within_the_reach() {
    let mut reaches = 0;
    for (text, view) in
        EVERY_MODULE.iter().flat_map(|text| [(text, View::new()), (text, View::new().tilt(40.0).distance(900.0))])
    {
        let mut simulation = Simulation::new(&compile(effect(text).view(view)), 1);
        for frame in 0..150 {
            sway(&mut simulation, frame);
            let reach = simulation.reach();
            reaches += usize::from(frame == 0 && reach.is_some());
            for GeometryPart { geometry, .. } in simulation.draw() {
                if !geometry.copies.is_empty() {
                    let tight = geometry.tight_bounds();
                    let corners = mesh_faces(geometry).into_flattened();
                    let drawn = Rect::from_points(corners.iter().map(|corner| corner.position.truncate()));
                    assert!(geometry.bounds.expand(Vec2::splat(1e-3)).contains_rect(tight), "{text}");
                    assert!(drawn.is_empty() || tight.expand(Vec2::splat(1e-2)).contains_rect(drawn), "{text}");
                    assert!(reach.is_none_or(|reach| reach.contains_rect(tight)), "{text}");
                    continue;
                }
                let corners = Rect::from_points(vertices(geometry).iter().map(|vertex| vertex.position.truncate()));
                assert_eq!(
                    geometry.bounds,
                    geometry.sprites.iter().map(Sprite::bounds).fold(corners, Rect::union),
                    "{text}"
                );
                assert!(reach.is_none_or(|reach| reach.contains_rect(geometry.bounds)), "{text}");
            }
        }
    }
    assert_eq!(reaches, 10);
}

#[test]
fn the_reach_of_a_plain_effect_is_tight() {
    let reach = start("speed: 100, lifetime: 1, size: 10, gravity: 200").reach().unwrap();
    near(reach.min, vec2(-107.1, -210.2), 0.5);
    near(reach.max, Vec2::splat(107.1), 0.5);
}

#[test]
fn no_argument_spoils_it() {
    for text in EVERY_MODULE {
        let mut simulation = after(text, 0.5);
        for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, 0.0, 1e-30, 1e30] {
            let transform = Affine2::from_scale_angle_translation(Vec2::splat(number), 1.0, Vec2::splat(number));
            simulation.set_transform(transform);
            simulation.set_box(Vec2::splat(number), [number; 4]);
            simulation.set_line([Vec2::splat(number); 3], true);
            simulation.set_target(Some(Vec2::splat(number)));
            simulation.set_viewport_width(number);
            simulation.set_rate(number);
            simulation.advance(number);
            simulation.rebase(transform);
            simulation.emit_from(99, 1);
            simulation.set_time_scale(number);
            simulation.advance(FRAME);
            assert!(simulation.draw().iter().all(|part| part.geometry.bounds.is_finite()));
            simulation.seek(number);
        }
        simulation.teleport(Affine2::IDENTITY);
        simulation.set_box(Vec2::ZERO, [0.0; 4]);
        simulation.set_target(None);
        simulation.set_rate(1.0);
        simulation.set_time_scale(1.0);
        simulation.restart();
        run(&mut simulation, 0.5);
        assert_eq!(simulation.particles(0), after(text, 0.5).particles(0), "{text}");
    }
}

#[test]
fn extreme_descriptions_end_quickly_and_draw_only_finite_bounds() {
    for text in [
        "duration: 0.001, simulation_speed: 100, bursts: [(cycles: 0, interval: 0.0001, count: 1e9)], prewarm: true, lifetime: 1e9",
        "rate: 1e9, lifetime: 0.000001, speed: 1e9, size: 1e9, scale: (1e9, 0, -1e9), gravity: 1e9, velocity: (multiplier: 1e9, orbit: (x: 1e9))",
        "simulation_speed: 0, prewarm: true, trail: (lifetime: 1e9, min_distance: 0), max_particles: 0",
        "lifetime: [(0, -1), (1, -5)], size: -3, shape: (kind: Sphere, radius: 0, arc: 0, sweep: Loop, scale: (0, 0, 0)), sheet: (cycles: 1e9)",
    ] {
        let mut simulation = after(text, 0.2);
        assert!(simulation.draw().iter().all(|part| part.geometry.bounds.is_finite()), "{text}");
    }
}

#[test]
fn a_missing_mesh_is_named() {
    let error = Program::new(Emitter::new().draw(Draw::mesh("gem.obj"))).unwrap_err().to_string();
    assert_eq!(error, r#"emitters[0].draw.meshes[0] is "gem.obj", but must be a mesh that has been loaded"#);
}

#[test]
fn an_effect_past_a_limit_is_refused() {
    let chain = |links: usize| {
        let link = |depth: usize| (depth < links).then(|| SubEmitter::when(Trigger::Death, (depth + 1).to_string()));
        Program::new(Effect::new((0..=links).map(|depth| Emitter::named(depth.to_string()).sub_emitters(link(depth)))))
    };
    assert!(chain(16).is_ok());
    assert_eq!(
        chain(17).unwrap_err().to_string(),
        "emitters[17] is a sub-emitter 17 deep, but must be at most 16 deep"
    );
    let bursts = Program::new(Emitter::new().bursts(vec![Burst::new(); 257]));
    assert_eq!(bursts.unwrap_err().to_string(), "emitters[0].bursts is 257 long, but must be at most 256 long");

    let mut inputs = Inputs::default();
    inputs.insert_image("i", UVec2::splat(512), vec![[255; 4]; 512 * 512]);
    let emitter = Emitter::new().shape(Shape::from(ShapeKind::Image).image("i"));
    let error = Program::with_inputs(Effect::new(vec![emitter; 129]), &inputs).unwrap_err();
    assert_eq!(
        error.to_string(),
        "emitters is made of 33816576 vertices, indices and shape pixels, but must be made of at most 33554432"
    );
}

/// `.ci/run` also runs this with no optimisation, as a game's plain `cargo run` builds the crate.
#[test]
fn the_full_kernels_fit_half_of_a_threads_usual_stack() {
    let fields = "rate: 200, drag: 1, noise: (), force: (), limit: (), trail: (), sheet: (), collision: (planes: [()])";
    let options = ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let emitter: Emitter = options.from_str(&format!("({fields}, size_over_life: [(0, 1), (1, 0)])")).unwrap();
    let program = Program::new(Effect::from(emitter)).unwrap();
    let play = move || {
        let mut simulation = Simulation::new(&program, 0);
        simulation.advance(0.1);
        simulation.draw().len()
    };
    assert_eq!(std::thread::Builder::new().stack_size(1 << 20).spawn(play).unwrap().join().unwrap(), 2);
}
