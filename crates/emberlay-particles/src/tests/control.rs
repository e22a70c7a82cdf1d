use super::*;

const FOUNTAIN: &str = "rate: 47, lifetime: (0.5, 1), shape: (kind: Cone), gravity: 90";

#[test]
fn a_long_frame_advances_by_a_third_of_a_second() {
    let mut simulation = start(FOUNTAIN);
    simulation.advance(30.0);
    near(simulation.time() as f32, Simulation::MAX_FRAME, 1e-6);
}

#[test]
fn nothing_changes_while_time_stands_still() {
    let stills: [fn(&mut Simulation); 2] = [|it| it.set_time_scale(0.0), Simulation::pause];
    for still in stills {
        let mut simulation = after(&format!("{FOUNTAIN}, noise: (scroll: 1)"), 0.5);
        let before = simulation.particles(0);
        still(&mut simulation);
        (0..1000).for_each(|_| simulation.advance(FRAME));
        assert_eq!(simulation.particles(0), before);
    }
}

#[test]
fn stopping_lets_it_run_out_and_then_it_costs_nothing() {
    let mut simulation = after(FOUNTAIN, 1.0);
    simulation.stop();
    assert!(!simulation.is_emitting() && !simulation.is_finished());
    assert_eq!(run(&mut simulation, 2.0), [Event::Finished]);
    assert!(simulation.time() <= 2.02, "it takes no more steps");
    assert!(simulation.draw().is_empty());
    simulation.play();
    run(&mut simulation, 0.5);
    assert_eq!(simulation.particle_count(), 23);
}

#[test]
fn it_finishes_within_its_programs_duration() {
    let mut simulation = start("looping: false, delay: 0.5, rate: 0, bursts: [(time: 0.25)], lifetime: 0.5");
    near(simulation.program().duration().unwrap(), 1.25, 1e-3);
    assert_eq!(run(&mut simulation, 1.2), []);
    assert_eq!(run(&mut simulation, 0.1), [Event::Finished]);
    simulation.emit(3);
    assert_eq!((simulation.particle_count(), simulation.is_finished()), (3, false));
    assert_eq!(run(&mut simulation, 1.0), [Event::Finished]);
    assert_eq!(start(FOUNTAIN).program().duration(), None);
}

#[test]
fn restarting_and_seeking_repeat_the_first_run() {
    let mut simulation = after(FOUNTAIN, 1.5);
    let first = simulation.particles(0);
    simulation.restart();
    assert_eq!(simulation.particle_count(), 0);
    run(&mut simulation, 1.5);
    assert_eq!(simulation.particles(0), first);
    simulation.seek(1.5);
    assert_eq!(simulation.particles(0), first);
    simulation.seek(1e6);
    assert!((25..45).contains(&simulation.particle_count()));
}

#[test]
fn seeds_tell_copies_apart_unless_the_emitter_has_its_own() {
    for (fields, alike) in [(FOUNTAIN.to_owned(), false), (format!("{FOUNTAIN}, seed: 5"), true)] {
        let [first, second] = [1, 2].map(|seed| {
            let mut simulation = Simulation::new(&compile(effect(&fields)), seed);
            run(&mut simulation, 0.5);
            simulation.particles(0)
        });
        assert_eq!(first == second, alike);
    }
}

#[test]
fn the_rate_factor_multiplies_rates_and_bursts() {
    let mut simulation = start("rate: 10, bursts: [(count: 4)]");
    simulation.set_rate(2.5);
    run(&mut simulation, 0.5);
    assert_eq!(simulation.particle_count(), 12 + 10);
}

#[test]
fn a_sleeper_wakes_to_what_it_would_have_shown() {
    for seconds in [0.3, 50.0] {
        let fields = "rate: 0, bursts: [(time: 0.31, count: 1)], duration: 0.7, lifetime: 2";
        let (mut awake, mut sleeper) = (after(fields, 1.0), after(fields, 1.0));
        sleeper.set_asleep(true);
        let stale = sleeper.particles(0);
        run(&mut awake, seconds);
        run(&mut sleeper, seconds);
        assert_eq!(sleeper.particles(0), stale, "it takes no steps");
        let (woken, wanted) = (geometry(&mut sleeper), geometry(&mut awake));
        assert_eq!(woken.sprites.len(), wanted.sprites.len());
        woken.sprites.iter().zip(&wanted.sprites).for_each(|(woken, wanted)| near(woken.center, wanted.center, 1e-2));
    }
}

#[test]
fn a_sleeper_finishes_on_time() {
    let [awake, asleep] = [false, true].map(|asleep| {
        let mut simulation = start("looping: false, duration: 3, rate: 9.7, lifetime: 0.5");
        simulation.set_asleep(asleep);
        (0..600).find(|_| run(&mut simulation, FRAME) == [Event::Finished]).unwrap()
    });
    assert_eq!(asleep, awake);
}

#[test]
fn effects_in_the_world_or_with_a_target_never_sleep() {
    let (mut world, mut attracted) = (start("space: World"), start("attraction: ()"));
    assert!(attracted.reach().is_some());
    attracted.set_target(Some(Vec2::ONE));
    for simulation in [&mut world, &mut attracted] {
        simulation.set_asleep(true);
        assert_eq!((simulation.reach(), simulation.is_asleep()), (None, false));
    }
}

#[test]
fn geometry_that_a_host_still_holds_is_left_alone() {
    let mut simulation = after(FOUNTAIN, 0.5);
    let held = geometry(&mut simulation);
    let sprites = held.sprites.clone();
    assert!(Arc::ptr_eq(&held, &geometry(&mut simulation)));
    simulation.advance(FRAME);
    assert_ne!(geometry(&mut simulation).sprites, sprites);
    assert_eq!(held.sprites, sprites);
}
