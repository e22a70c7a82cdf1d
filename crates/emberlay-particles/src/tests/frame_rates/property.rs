//! The laws that hold for every combination of modules.

use super::{cases::Case, *};

const SECONDS: f64 = 1.5;

/// How far two runs may differ, on particles that go a few hundred units at up to 1,000 a second.
const UNITS: f32 = 2.0;
const DEGREES: f32 = 6.0;
const AGE: f32 = 0.01;

fn are_twins(first: &Particle, second: &Particle) -> bool {
    (first.age - second.age).abs() < AGE
        && (first.lifetime - second.lifetime).abs() < AGE
        && first.position.distance(second.position) < UNITS
        && first.rotation.distance(second.rotation) < DEGREES
        && first.size.distance(second.size) < 1.0
        && first.color.iter().zip(second.color).all(|(first, second)| first.abs_diff(second) < 20)
}

/// How many of `these` have no twin among `those`, other than by being born or dying just now.
fn strays(these: &[Particle], those: &[Particle]) -> usize {
    let settled = these.iter().filter(|particle| (AGE..particle.lifetime - AGE).contains(&particle.age));
    settled.filter(|particle| !those.iter().any(|other| are_twins(particle, other))).count()
}

fn trail_length(simulation: &mut Simulation) -> f32 {
    let trails = simulation.draw().iter().filter(|part| part.source == PartSource::Trails(0));
    let segments = trails.flat_map(|part| strips(&part.geometry)).flat_map(|strip| strip.array_windows());
    segments.map(|[from, to]| from.center.extend(from.depth()).distance(to.center.extend(to.depth()))).sum()
}

struct Outcome {
    particles: [Vec<Particle>; 2],
    arrivals: usize,
    trail_length: f32,
}

impl Outcome {
    fn of(case: &Case, mut simulation: Simulation, frames: Frames) -> Self {
        let arrivals = frames.play(&mut simulation, SECONDS, |time| case.node(time));
        let particles = [0, 1].map(|emitter| simulation.particles(emitter));
        Self { particles, arrivals, trail_length: trail_length(&mut simulation) }
    }
}

#[test]
fn every_combination_gives_the_same_particles_at_any_frame_rate() {
    let (mut compared, mut strayed, mut faults) = (0, 0, Vec::new());
    for case in Case::all(12) {
        let program = compile(effect(&case.text));
        let [others @ .., finest] = RATES.map(|frames| Outcome::of(&case, Simulation::new(&program, 7), frames));
        let count = finest.particles.iter().map(Vec::len).sum::<usize>();
        // A particle that only just bounces, stops or arrives may go either way, and take its children along.
        let spared = if case.has_thresholds() { 3 + count / 5 } else { 0 };
        for (other, frames) in others.iter().zip(RATES) {
            let pairs = other.particles.iter().zip(&finest.particles);
            let stray: usize = pairs.map(|(found, wanted)| strays(found, wanted).max(strays(wanted, found))).sum();
            let longer = (other.trail_length - finest.trail_length).abs();
            let lengths_differ = stray == 0 && longer > 5.0 * UNITS + 0.02 * finest.trail_length;
            if stray > spared || lengths_differ || other.arrivals.abs_diff(finest.arrivals) > 1 {
                faults.push(format!("{frames:?}: {stray} of {count} stray, trails differ by {longer} in {case:?}"));
            }
            compared += count;
            strayed += stray;
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(compared > 100_000 && strayed < compared / 400, "{strayed} of {compared} stray");
}

#[test]
fn every_combination_is_the_same_on_every_simd_level() {
    for case in Case::all(4) {
        for stepping in [Stepping::Exact, Stepping::Unity] {
            let program = compile(effect(&case.text).stepping(stepping));
            let on = |level| Outcome::of(&case, Simulation::on_level(&program, 7, level), Frames::Uneven(3)).particles;
            let runs = Vec::from_iter(guarantees::levels().into_iter().map(on));
            assert!(runs.iter().all(|run| *run == runs[0]), "{stepping:?} {case:?}");
        }
    }
}
