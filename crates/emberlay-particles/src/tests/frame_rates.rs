//! What is the same at any frame rate.

use super::*;
use crate::random::{Purpose, combine};

/// Each has whole frames in a half second. 34 takes the longest steps, and 30 takes two in a frame.
const RATES: [u32; 6] = [30, 34, 50, 60, 144, 240];

/// Plays an effect on a node whose pose follows from the time.
fn played(program: &Program, fps: u32, seconds: f32, node: impl Fn(f32) -> Affine2) -> Simulation {
    let mut simulation = Simulation::new(program, 7);
    simulation.set_transform(node(0.0));
    simulation.advance(0.0);
    for frame in 1..=(seconds * fps as f32).round() as u32 {
        let pose = node(frame as f32 / fps as f32);
        simulation.set_transform(pose);
        simulation.set_target(Some(pose.inverse().transform_point2(vec2(-60.0, 160.0))));
        simulation.advance(1.0 / fps as f32);
    }
    simulation
}

fn at_each_rate(text: &str, seconds: f32) -> [Simulation; RATES.len()] {
    let program = compile(effect(text));
    RATES.map(|fps| played(&program, fps, seconds, |_| Affine2::IDENTITY))
}

const ONE: &str = "looping: false, rate: 0, bursts: [(count: 1)], lifetime: 9, size: 2";

/// The fields of an emitter, of which a case takes at most one from each group. `<a b>` is a number between the two.
const MODULES: &[&[&str]] = &[
    &["gravity: <100 900>", "gravity: (<-200 0>, <0 400>)", "gravity: [(0, <0 100>), (1, <300 600>)]"],
    &[
        "drag: <0.2 4>",
        "drag: (<4 10>, <10 80>)",
        "drag: [(0, 0), (1, <2 9>)]",
        "drag: <30 400>, drag_law: Constant",
        "drag: <0.002 0.1>, drag_law: Quadratic",
        "drag: <0.01 0.1>, drag_by_size: true",
    ],
    &[
        "force: (linear: (x: <-300 300>, y: (-99, 99)))",
        "force: (linear: (x: [(0, 0), (0.3, 0), (0.3, <200 900>), (1, 0)]), space: World)",
        "force: (linear: (x: (-900, 900), y: (-900, 900)), random_each_step: true)",
    ],
    &[
        "limit: (speed: <40 150>)",
        "limit: (speed: [(0, 200), (1, 20)], dampen: <0.05 0.9>)",
        "limit: (axes: (<20 90>, <20 90>, 50), dampen: <0.1 1>)",
    ],
    &[
        "velocity: (linear: (x: [(0, <-200 200>), (0.5, 0), (0.5, 150), (1, 0)]), multiplier: [(0, 1.5), (1, 0.3)])",
        "velocity: (orbit: (x: <-60 60>, z: <-300 300>), center: (x: <-20 20>))",
        "velocity: (orbit: (z: <90 300>), radial: <10 90>)",
        "velocity: (radial: <-500 -350>)",
    ],
    &["noise: (strength: <10 40>, frequency: 0.01, scroll: <0 1>, rotation: 1)"],
    &[
        "collision: (planes: [(position: (0, <-70 -40>, 0))], bounce: <0 0.8>, dampen: <0 0.2>)",
        "collision: (planes: [(position: (0, -50, 0), normal: (<-0.4 0.4>, 1, 0))], lifetime_loss: <0.1 1>)",
        "collision: (planes: [(position: (0, -50, 0)), (position: (60, 0, 0), normal: (-1, 0, 0))], min_kill_speed: 40)",
    ],
    &["inherit_velocity: (factor: <0.2 1>)", "inherit_velocity: (factor: [(0, 1), (1, 0)], mode: Current)"],
    &["attraction: (arc: <-90 90>)", "attraction: (delay: <0 0.4>, easing: Out, radius: <5 30>)"],
    &["spin: (-300, 300)", "spin: (x: 90, z: [(0, <300 900>), (1, 0)])"],
    &["spin_by_speed: (range: (0, 300), spin: [(0, 0), (1, <100 700>)])"],
    &["size_over_life: [(0, 1), (1, <0 0.5>)]"],
    &["simulation_speed: <0.5 2>"],
    &["delay: <0 0.3>", "prewarm: true"],
    &["trail: (min_distance: <0 9>)", "trail: (space: World, die_with_particle: false)"],
    &[
        r#"sub_emitters: [(emitter: "child", probability: 0.7)]"#,
        r#"sub_emitters: [(emitter: "child", on: Birth)]"#,
        r#"sub_emitters: [(emitter: "child", on: Collision)]"#,
    ],
];

const EMISSIONS: &[&str] = &[
    "rate: <15 40>",
    "rate: (5, <30 60>)",
    "rate: [(0, <40 80>), (1, 0)]",
    "rate: <5 20>, bursts: [(time: <0.1 0.2>, count: (2, 5), cycles: 3, interval: <0.01 0.1>), (time: 0.1, count: 3)]",
    "rate: 10, rate_over_distance: <0.1 0.4>",
];

const STARTS: &[&str] = &[
    "lifetime: (0.4, 1.2), speed: (60, <100 300>), size: (4, 9)",
    "lifetime: [(0, 0.4), (1, 1.2)], speed: [(0, 250), (1, 50)], size: [(0, 3), (1, 12)], rotation: [(0, 0), (1, 360)]",
];

const CHILDREN: &[&str] = &[
    "rate: <5 15>, bursts: [(count: (1, 3))], speed: (0, 60), shape: (kind: Circle, radius: 2), lifetime: (0.3, 0.6)",
    "rate: 0, rate_over_distance: 0.05, bursts: [(count: 1)], speed: 0, lifetime: 0.5, space: World",
    "rate: 8, bursts: [(count: 1)], speed: 0, lifetime: 0.3, drag: 3, inherit_velocity: (factor: 0.3)",
];

fn tune(name: &str, usual: f32) -> f32 {
    std::env::var(name).map_or(usual, |it| it.parse().unwrap())
}

struct Dice(u32);

impl Dice {
    fn share(&mut self) -> f32 {
        self.0 = combine(self.0, 1);
        Purpose::Size.channel().of(self.0)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.share() * choices.len() as f32) as usize]
    }

    fn fill_in(&mut self, template: &str) -> String {
        let mut parts = template.split(['<', '>']);
        let mut text = parts.next().unwrap().to_owned();
        while let Some((range, rest)) = parts.next().zip(parts.next()) {
            let (least, most) = range.split_once(' ').unwrap();
            let [least, most] = [least, most].map(|number| number.parse::<f32>().unwrap());
            text += &format!("{:.4}{rest}", least + (most - least) * self.share());
        }
        text
    }
}

/// An effect with this module, and with others by chance.
fn case(dice: &mut Dice, module: &'static str) -> String {
    let mut fields =
        vec![dice.pick(EMISSIONS), dice.pick(STARTS), dice.pick(&["space: Local", "space: World"]), module];
    for group in MODULES.iter().filter(|group| !group.contains(&module)) {
        if dice.share() < 0.25 {
            fields.push(dice.pick(group));
        }
    }
    let child = if fields.iter().any(|field| field.starts_with("sub_")) { dice.pick(CHILDREN) } else { "rate: 0" };
    let fields = fields.join(", ");
    dice.fill_in(&format!(
        r#"(duration: <0.4 0.9>, shape: (kind: Circle, radius: 25), {fields}), (name: "child", max_particles: 9999, {child})"#
    ))
}

/// The particles of `wanted` that have no twin in `found`.
fn strays<'a>(wanted: &'a [Particle], found: &'a [Particle]) -> impl Iterator<Item = &'a Particle> {
    let are_twins = |first: &Particle, second: &Particle| {
        (first.age - second.age).abs() < 0.02
            && (first.lifetime - second.lifetime).abs() < 0.002
            && first.position.distance(second.position) < tune("POS", 1.0)
            && first.rotation.distance(second.rotation) < tune("ROT", 2.0)
            && first.size.distance(second.size) < 0.2
    };
    wanted.iter().filter(move |particle| !found.iter().any(|other| are_twins(particle, other)))
}

fn trail_length(simulation: &mut Simulation) -> f32 {
    let trails = simulation.draw().iter().filter(|part| part.source == PartSource::Trails(0));
    let lengths = trails.flat_map(|part| {
        let pairs = part.geometry.vertices.as_chunks::<2>().0;
        let legs = pairs.array_windows().filter(|[from, to]| to[0].uv.x > from[0].uv.x);
        legs.map(|leg| leg.map(|[a, b]| a.position.midpoint(b.position))).map(|[from, to]| from.distance(to))
    });
    lengths.sum()
}

#[test]
fn every_module_gives_the_same_particles_at_any_frame_rate() {
    let mut faults = Vec::new();
    for (seed, module) in (0..).zip(MODULES.iter().copied().flatten().flat_map(|module| [module; 6])) {
        let dice = &mut Dice(seed);
        let (text, (drift, turn)) = (case(dice, module), dice.pick(&[(0.0, 0.0), (80.0, 0.0), (-50.0, 0.6)]));
        let node = |time: f32| Affine2::from_angle_translation(turn * time, vec2(drift, drift / 2.0) * time);
        let program = compile(effect(&text));
        let [mut others @ .., mut finest] = RATES.map(|fps| played(&program, fps, 1.5, node));
        let wanted = [0, 1].map(|emitter| finest.particles(emitter));
        assert!(!wanted[0].is_empty(), "{text}");
        for (other, fps) in others.iter_mut().zip(RATES) {
            for (emitter, wanted) in wanted.iter().enumerate() {
                // A particle on the very edge of a bounce or of its death may go either way.
                let (found, spared) = (other.particles(emitter), 1 + wanted.len() / tune("SPARE", 20.0) as usize);
                let count = strays(wanted, &found).count().max(strays(&found, wanted).count());
                if count > spared {
                    let (stray, total) = (strays(wanted, &found).next(), wanted.len());
                    let twin = stray.and_then(|stray| {
                        found.iter().min_by(|a, b| {
                            (a.position.distance(stray.position) + 99.0 * (a.age - stray.age).abs())
                                .total_cmp(&(b.position.distance(stray.position) + 99.0 * (b.age - stray.age).abs()))
                        })
                    }); // DEBUG
                    faults.push(format!("case {seed} {drift}, {fps} fps, emitter {emitter}: {count} of {total} stray\n{text}\n{stray:?}\n{twin:?}"));
                }
            }
            let (found, wanted) = (trail_length(other), trail_length(&mut finest));
            if (found - wanted).abs() > 1.0 + tune("TRAIL", 0.01) * wanted {
                faults.push(format!("case {seed} {drift}, {fps} fps: trails are {found} long, not {wanted}\n{text}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn distances_are_those_of_the_closed_forms() {
    let cases = [
        ("speed: 900, drag: 7", 900.0 / 7.0),
        ("speed: 900, drag: 150", 6.0),
        ("speed: 300, gravity: 500", 600.0 - 1000.0),
        ("speed: 0, gravity: -800, drag: 20", 40.0 * (2.0 - 1.0 / 20.0)),
        ("speed: 600, drag: 2000, drag_law: Constant", 90.0),
        ("speed: 600, drag: 0.05, drag_law: Quadratic", 61.0_f32.ln() / 0.05),
        ("speed: 0, gravity: -1000, limit: (speed: 100)", 195.0),
        ("speed: 650, limit: (speed: 50, dampen: 0.5)", 100.0 + 600.0 / (30.0 * 2.0_f32.ln())),
        ("speed: 0, velocity: (linear: (y: [(0, 400), (0.1, 400), (0.1, 0)]))", 360.0),
    ];
    for (fields, distance) in cases {
        for simulation in at_each_rate(&format!("{ONE}, {fields}"), 2.0) {
            near(simulation.particles(0)[0].position.y, distance, 0.1);
        }
    }
}

#[test]
fn counts_are_exact() {
    let cases = [
        ("looping: false, rate: 10, lifetime: 9", 10),
        ("rate: 7, lifetime: 9", 14),
        ("duration: 0.4, rate: [(0, 500), (1, 0)], lifetime: 9", 500),
        // Births at the very moments of deaths have room, and those before them have none.
        ("rate: 20, lifetime: 0.5, max_particles: 4", 4),
        ("rate: 0, duration: 9, lifetime: 1.51, max_particles: 5, bursts: [(count: 5), (time: 1.505, count: 5)]", 0),
        ("rate: 0, duration: 9, lifetime: 1.505, max_particles: 5, bursts: [(count: 5), (time: 1.51, count: 5)]", 5),
    ];
    for (fields, count) in cases {
        assert_eq!(at_each_rate(fields, 2.0).map(|it| it.particle_count()), [count; RATES.len()], "{fields}");
    }
    for capped in at_each_rate("rate: 100, lifetime: 0.3, max_particles: 3", 2.0) {
        near(capped.particles(0)[0].age, 0.19, 1e-3);
    }
}

#[test]
fn an_inward_velocity_ends_at_the_centre() {
    for more in ["speed: 0", "speed: 40", "speed: 0, drag: 0.5", "speed: 0, space: World"] {
        let fields = format!("{ONE}, {more}, shape: (kind: Circle, radius: 70, thickness: 0)");
        for orbit in [0, 200] {
            for simulation in at_each_rate(&format!("{fields}, velocity: (radial: -350, orbit: (z: {orbit}))"), 1.0) {
                let particle = simulation.particles(0)[0];
                near(particle.position, Vec3::ZERO, 0.01);
                near(particle.velocity, Vec3::ZERO, 0.1);
            }
        }
    }
}

#[test]
fn a_resting_particle_sets_off_nothing_and_slides_as_far() {
    let floor = "(position: (0, -31, 0))";
    let played = |fields: &str, planes: &str| {
        let parent = format!(
            r#"{ONE}, gravity: 600, {fields}, collision: (planes: [{planes}], bounce: 0.5, dampen: 0.04),
            sub_emitters: [(emitter: "dust", on: Collision)]"#
        );
        at_each_rate(&format!(r#"({parent}), (name: "dust", bursts: [(count: 1)], speed: 0, lifetime: 9)"#), 4.0)
    };
    // It lands at 190, 91, 44 and 21 units a second. The next fall is shorter than a thirtieth of a second.
    assert_eq!(played("speed: 0", floor).map(|it| it.particles(1).len()), [4; RATES.len()]);
    let sideways = "speed: 150, shape: (rotation: (0, 0, -90))";
    let wedge = "(position: (0, -31, 0), normal: (-0.5, 1, 0)), (position: (-20, 0, 0), normal: (1, 0, 0))";
    for (more, planes) in [("", floor), ("size_over_life: [(0, 4), (1, 0)],", floor), ("", wedge)] {
        let [others @ .., finest] = played(&format!("{more} {sideways}"), planes);
        assert!(finest.particles(1).iter().all(|dust| dust.age > 1.0), "{planes}");
        for other in others {
            assert_eq!(other.particles(1).len(), finest.particles(1).len(), "{planes}");
            near(other.particles(0)[0].position, finest.particles(0)[0].position, 0.5);
        }
    }
}

#[test]
fn children_are_born_at_the_place_and_moment_of_contact() {
    for (trigger, ending) in
        [("Collision", "bounce: 1"), ("Collision", "lifetime_loss: 1"), ("Death", "max_kill_speed: 9")]
    {
        let text = format!(
            r#"({ONE}, speed: -1300, collision: (planes: [(position: (0, -101, 0))], {ending}),
            sub_emitters: [(emitter: "splash", on: {trigger})]), (name: "splash", bursts: [(count: 1)], speed: 0)"#
        );
        for simulation in at_each_rate(&text, 0.5) {
            let splash = simulation.particles(1)[0];
            near(vec2(splash.position.y, 1300.0 * (0.5 - splash.age)), vec2(-100.0, 100.0), 0.01);
        }
    }
}

#[test]
fn a_trail_has_the_same_points() {
    let [mut others @ .., mut finest] = at_each_rate(&format!("{ONE}, speed: 330, gravity: 200, trail: ()"), 0.5);
    let wanted = geometry(&mut finest);
    assert!(wanted.vertices.len() >= 60);
    for found in others.iter_mut().map(geometry) {
        assert_eq!(found.vertices.len(), wanted.vertices.len());
        found
            .vertices
            .iter()
            .zip(&wanted.vertices)
            .for_each(|(found, wanted)| near(found.position, wanted.position, 0.01));
    }
}

#[test]
#[ignore]
fn debug_case() {
    let var = |name| std::env::var(name).unwrap();
    let [drift, turn, seconds] = ["DRIFT", "TURN", "SECS"].map(|name| var(name).parse::<f32>().unwrap());
    let node = |time: f32| Affine2::from_angle_translation(turn * time, vec2(drift, drift / 2.0) * time);
    let program = compile(effect(&var("CASE")));
    for fps in RATES {
        let it = played(&program, fps, seconds, node);
        for emitter in 0..2 {
            for p in it.particles(emitter) {
                println!(
                    "P {fps} {emitter} {} {} {} {} {} {} {}",
                    p.age, p.lifetime, p.position.x, p.position.y, p.velocity.x, p.velocity.y, p.rotation.z
                );
            }
        }
    }
}
