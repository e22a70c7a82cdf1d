//! A running simulation takes an edited description.

use super::{
    frame_rates::cases::{Case, Dice},
    guarantees::{bytes, levels, sway},
    *,
};

fn edit(simulation: &mut Simulation, text: &str) {
    simulation.set_program(&compile(effect(text)));
}

fn all_particles(simulation: &Simulation) -> Vec<Vec<Particle>> {
    (0..simulation.program().effect().emitters.len()).map(|index| simulation.particles(index)).collect()
}

fn counts(simulation: &Simulation) -> Vec<usize> {
    all_particles(simulation).iter().map(Vec::len).collect()
}

#[test]
fn the_same_description_changes_nothing() {
    let timed = ["prewarm: true, lifetime: 2", "delay: (0.1, 0.5), simulation_speed: 1.7, looping: false"];
    for text in EVERY_MODULE.iter().chain(&timed) {
        let mut pair = [start(text), start(text)];
        for frame in 0..150 {
            edit(&mut pair[1], text);
            let [plain, edited] = pair.each_mut().map(|simulation| {
                simulation.set_target(Some(vec2(99.0, 9.0)).filter(|_| frame > 90));
                simulation.set_asleep((60..70).contains(&frame));
                sway(simulation, frame);
                let drawn = (!simulation.is_asleep()).then(|| bytes(simulation));
                (drawn, all_particles(simulation), simulation.events().to_vec(), simulation.time())
            });
            assert!(plain == edited, "frame {frame} of {text}");
        }
    }
}

#[test]
fn modules_act_at_once_and_start_values_on_later_births() {
    let mut simulation = emitted(1, "speed: 100, size: 10", 1.0);
    edit(&mut simulation, "rate: 0, speed: 0, size: (x: 3, y: 4), size_over_life: 2, velocity: (linear: (x: 50))");
    near(geometry(&mut simulation).sprites[0].up, vec2(0.0, 10.0), 1e-4);
    run(&mut simulation, 1.0);
    simulation.emit(1);
    let particles = simulation.particles(0);
    near(particles[0].position, vec3(50.0, 200.0, 0.0), 1e-2);
    assert_eq!(particles[0].size, Vec3::splat(20.0));
    assert_eq!(particles[1].size, vec3(6.0, 8.0, 2.0));
    near(simulation.time() as f32, 2.0, 1e-5);
}

#[test]
fn emitters_are_recognised_when_added_removed_renamed_or_reordered() {
    let counts_after = |before: &str, edited: &str| {
        let mut simulation = after(before, 0.55);
        edit(&mut simulation, edited);
        counts(&simulation)
    };
    let named = r#"(name: "a", rate: 10), (name: "b", rate: 20), (name: "c", rate: 40)"#;
    assert_eq!(counts_after(named, r#"(name: "c", rate: 1), (name: "new"), (name: "a"), (name: "b")"#), [22, 0, 5, 11]);
    assert_eq!(counts_after(named, r#"(name: "renamed", rate: 40), (name: "b", size: 1)"#), [22, 11]);
    assert_eq!(counts_after(named, r#"(name: "a"), (name: "renamed and edited"), (name: "c")"#), [5, 11, 22]);
    assert_eq!(counts_after(named, r#"(name: "other", rate: 3)"#), [0]);
    let nameless = "(rate: 10), (rate: 20)";
    assert_eq!(counts_after(nameless, "(rate: 20)"), [11]);
    assert_eq!(counts_after(nameless, "(rate: 20), (rate: 11), (rate: 20)"), [11, 5, 0]);
}

#[test]
fn a_moved_emitter_keeps_its_random_numbers_until_a_restart() {
    let sparks = r#"(name: "sparks", rate: 50, shape: (kind: Circle), noise: ())"#;
    let both = format!("{}, {sparks}", sparks.replace("sparks", "copy"));
    let (mut alone, mut moved) = (start(sparks), start(sparks));
    edit(&mut moved, &both);
    run(&mut alone, 1.0);
    run(&mut moved, 1.0);
    assert_eq!(moved.particles(1), alone.particles(0));
    assert_ne!(moved.particles(0), alone.particles(0));

    moved.restart();
    run(&mut moved, 1.0);
    assert_eq!(all_particles(&moved), all_particles(&after(&both, 1.0)));
}

#[test]
fn a_lower_cap_removes_the_youngest_with_their_trails() {
    for (rate, cap) in [(100, 10), (30_000, 9000)] {
        let text = |cap| format!("rate: {rate}, lifetime: 5, max_particles: {cap}, trail: (lifetime: 0.02)");
        let mut simulation = after(&text(99_999), 0.7);
        let before = simulation.particles(0);
        edit(&mut simulation, &text(cap));
        assert_eq!(simulation.particles(0), before[..cap]);
        let [trails, particles] = simulation.draw() else { panic!("there are two parts") };
        assert!(
            particles.geometry.sprites.iter().map(|it| it.center.y).eq(before[..cap].iter().map(|it| it.position.y))
        );
        assert!(trails.geometry.bounds.min.y > 20.0, "the trails of the youngest are gone");
        run(&mut simulation, 0.1);
        assert_eq!(simulation.particle_count(), cap);
    }
}

#[test]
fn particles_stay_where_they_show_when_their_space_changes() {
    let text = |space| format!("rate: 0, lifetime: 9, position: (5, 0), orientation: (0, 0, 90), space: {space}");
    let node = Affine2::from_scale_angle_translation(Vec2::splat(2.0), 1.0, vec2(30.0, 40.0));
    let mut simulation = start(&text("Local"));
    simulation.set_transform(node);
    simulation.emit(1);
    run(&mut simulation, 1.0);
    edit(&mut simulation, &text("World"));
    run(&mut simulation, 1.0);
    near(geometry(&mut simulation).sprites[0].center, node.transform_point2(vec2(-195.0, 0.0)), 0.05);
    edit(&mut simulation, &text("Local"));
    run(&mut simulation, 1.0);
    near(geometry(&mut simulation).sprites[0].center, vec2(-295.0, 0.0), 0.05);
}

#[test]
fn dragging_the_timing_neither_repeats_nor_skips_a_burst() {
    for field in ["simulation_speed", "duration", "delay"] {
        let text = |value: f32| format!("rate: 0, lifetime: 999, bursts: [(count: 1)], {field}: {value:?}");
        let mut simulation = after(&text(1.0), 50.5);
        let before = simulation.particle_count();
        // Each round of frames ends halfway through a loop.
        for loops in 1..=3 {
            for frame in 0..60 {
                edit(&mut simulation, &text(1.0 + 0.03 * (frame as f32).sin()));
                simulation.advance(FRAME);
            }
            assert_eq!(simulation.particle_count(), before + loops, "{field}");
        }
    }
}

#[test]
fn a_burst_that_is_added_ahead_fires_in_this_loop() {
    let mut simulation = after("rate: 0, duration: 5, lifetime: 9, bursts: [(count: 1)]", 1.0);
    edit(&mut simulation, "rate: 0, duration: 5, lifetime: 9, bursts: [(count: 1), (time: 1.5, count: 7)]");
    run(&mut simulation, 1.0);
    assert_eq!(simulation.particle_count(), 8);
}

#[test]
fn an_edit_can_end_an_effect_or_play_it_on() {
    let mut simulation = after("lifetime: 0.5", 10.25);
    edit(&mut simulation, "lifetime: 0.5, looping: false");
    assert_eq!(run(&mut simulation, 1.1), []);
    assert_eq!(run(&mut simulation, 0.3), [Event::Finished]);
    edit(&mut simulation, "lifetime: 0.5, looping: false, size: 3");
    assert_eq!(run(&mut simulation, 0.3), []);
    edit(&mut simulation, "lifetime: 0.5");
    run(&mut simulation, 1.05);
    assert_eq!(simulation.particle_count(), 5);
}

#[test]
fn an_edit_before_the_first_frame_is_prewarmed() {
    let mut simulation = start("rate: 20");
    edit(&mut simulation, "rate: 20, prewarm: true");
    simulation.advance(FRAME);
    assert_eq!(simulation.particles(0), after("rate: 20, prewarm: true", FRAME).particles(0));
}

#[test]
fn live_particles_make_a_whole_flight_when_attraction_is_added() {
    let mut simulation = emitted(3, "", 5.0);
    edit(&mut simulation, "rate: 0, attraction: (delay: 0, duration: 0.5)");
    simulation.set_target(Some(vec2(99.0, 9.0)));
    assert_eq!(run(&mut simulation, 0.45), []);
    assert_eq!(run(&mut simulation, 0.1), [Event::Arrived { emitter: 0 }; 3]);
}

#[test]
fn a_part_keeps_nothing_of_how_it_was_drawn() {
    let mut simulation = emitted(2, r#"draw: (mode: Mesh, meshes: ["quad", "quad"]), custom_data: (x: 1)"#, 0.1);
    assert_eq!(geometry(&mut simulation).copies.len(), 2);
    edit(&mut simulation, "rate: 0");
    let drawn = geometry(&mut simulation);
    assert_eq!([drawn.sprites.len(), drawn.copies.len(), drawn.copy_data.len()], [2, 0, 0]);
    assert!(drawn.meshes.is_none());
}

#[test]
fn an_effect_that_loses_its_reach_wakes() {
    let mut simulation = start("rate: 10");
    simulation.set_asleep(true);
    run(&mut simulation, 0.55);
    edit(&mut simulation, "rate: 10, space: World");
    assert!(!simulation.is_asleep());
    assert_eq!(simulation.particle_count(), 5);
}

/// Takes one field or module from `donor`, or changes the list of emitters.
fn edit_at_random(effect: &mut Effect, donor: &Emitter, dice: &mut Dice) {
    let count = effect.emitters.len();
    let (index, other) = (dice.below(count), dice.below(count));
    let other_name = effect.emitters[other].name.clone();
    let emitter = &mut effect.emitters[index];
    macro_rules! take_one_of {
        ($($field:ident),+) => {{
            let takers: &[fn(&mut Emitter, &Emitter)] = &[$(|to, from| to.$field.clone_from(&from.$field)),+];
            takers[dice.below(takers.len())](emitter, donor);
        }};
    }
    match dice.below(20) {
        0 if count < 5 => {
            effect.emitters.insert(index, donor.clone().name(dice.0.to_string()).sub_emitters(None::<SubEmitter>))
        }
        1 if count > 1 => drop(effect.emitters.remove(index)),
        2 => effect.emitters.swap(index, other),
        3 => emitter.name = dice.0.to_string(),
        4 => emitter.max_particles = dice.pick(&[0, 3, 40, 1000]),
        5 => emitter.space = dice.pick(&[Space::Local, Space::World]),
        6 => {
            let trigger = dice.pick(&[Trigger::Birth, Trigger::Death, Trigger::Collision]);
            let inherit = Inherit::new().rotation(dice.below(2) == 0).direction(dice.below(2) == 0);
            emitter.sub_emitters.push(SubEmitter::when(trigger, other_name).inherit(inherit));
        }
        7 => emitter.sub_emitters.clear(),
        8 => effect.stepping = dice.pick(&[Stepping::Exact, Stepping::Unity]),
        9 => emitter.simulation_speed = dice.pick(&[0.0, 0.5, 1.0, 3.0]),
        10 => {
            let mode = dice.pick(&[TrailMode::Particle, TrailMode::Ribbon]);
            let space = dice.pick(&[Space::Local, Space::World]);
            emitter.trail = Some(Trail::new().mode(mode).space(space).ribbons(2).die_with_particle(dice.below(2) == 0));
        }
        _ => take_one_of!(
            shape,
            size,
            rotation,
            gravity,
            drag,
            velocity,
            force,
            limit,
            inherit_velocity,
            noise,
            collision,
            attraction,
            color_over_life,
            size_over_life,
            spin,
            size_by_speed,
            spin_by_speed,
            custom_data,
            trail,
            sheet,
            draw
        ),
    }
}

#[test]
fn any_run_of_edits_plays_soundly_and_restarts_as_new() {
    let texts = EVERY_MODULE.iter().map(|text| text.to_string()).chain(Case::all(2).map(|case| case.text));
    let donors: Vec<Emitter> = texts.map(|text| effect(&text).emitters.swap_remove(0)).collect();
    let (mut edits, mut drawn) = (0, 0);
    for seed in 0..36 {
        let mut dice = Dice(seed);
        let mut current = effect(EVERY_MODULE[seed as usize % EVERY_MODULE.len()]);
        let on_level = |level| Simulation::on_level(&compile(current.clone()), 1, level);
        let mut simulations: Vec<_> = levels().into_iter().map(on_level).collect();
        for frame in 0..150 {
            let mut edited = current.clone();
            edit_at_random(&mut edited, &donors[dice.below(donors.len())], &mut dice);
            if edited.validate().is_ok() {
                current = edited;
                edits += 1;
            }
            let program = compile(current.clone());
            let play = |simulation: &mut Simulation| {
                simulation.set_program(&program);
                let after_edit = bytes(simulation);
                assert_eq!(counts(simulation).iter().sum::<usize>(), simulation.particle_count(), "seed {seed}");
                simulation.set_target(Some(vec2(99.0, 9.0)));
                sway(simulation, frame);
                (after_edit, all_particles(simulation))
            };
            let results: Vec<_> = simulations.iter_mut().map(play).collect();
            let (geometry, particles) = &results[0];
            for (emitter, particles) in current.emitters.iter().zip(particles) {
                assert!(particles.len() <= emitter.max_particles as usize, "seed {seed}, frame {frame}");
                let is_finite = |it: &Particle| (it.position + it.velocity + it.size + it.rotation).is_finite();
                assert!(particles.iter().all(is_finite), "seed {seed}, frame {frame}");
            }
            assert!(results.iter().all(|result| *result == results[0]), "seed {seed}, frame {frame}");
            drawn += usize::from(!geometry.is_empty());
        }
        let mut pair = [simulations.swap_remove(0), Simulation::new(&compile(current), 1)];
        let [restarted, fresh] = pair.each_mut().map(|simulation| {
            simulation.set_target(None);
            simulation.restart();
            (0..30).for_each(|frame| sway(simulation, frame));
            all_particles(simulation)
        });
        assert!(restarted == fresh, "seed {seed}");
    }
    assert!(edits > 4000 && drawn > 3000, "{edits} edits, {drawn} frames drawn");
}
