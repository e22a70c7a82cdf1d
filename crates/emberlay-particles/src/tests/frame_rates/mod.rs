//! What is the same at any frame rate.

pub mod cases;
mod property;

use cases::Dice;

use super::*;
use crate::random::combine;

/// How long a host's frames are.
#[derive(Clone, Copy, Debug)]
enum Frames {
    /// So many in a second.
    Even(u32),
    /// Each anywhere from 1/240 to 1/30 s, by this seed.
    Uneven(u32),
}

/// 34 a second take the longest steps, and 30 take two in a frame. The last are the finest.
const RATES: [Frames; 8] = {
    use Frames::{Even, Uneven};
    [Uneven(1), Uneven(2), Even(30), Even(34), Even(50), Even(60), Even(144), Even(240)]
};

impl Frames {
    /// When each frame ends, in this many seconds.
    fn ends(self, seconds: f64) -> Vec<f64> {
        let (mut ends, mut time) = (Vec::new(), 0.0);
        while time < seconds - 1e-6 {
            time += match self {
                Self::Even(fps) => 1.0 / f64::from(fps),
                Self::Uneven(seed) => f64::from(Dice(combine(seed, ends.len() as u32)).between(1.0, 8.0)) / 240.0,
            };
            ends.push(time.min(seconds));
        }
        ends
    }

    /// Plays on a node whose pose follows from the time, toward a target in the world. Gives the number of arrivals.
    fn play(self, simulation: &mut Simulation, seconds: f64, node: impl Fn(f32) -> Affine2) -> usize {
        let (mut time, mut arrivals) = (0.0, 0);
        simulation.set_box(vec2(70.0, 40.0), [8.0; 4]);
        for end in [0.0].into_iter().chain(self.ends(seconds)) {
            let pose = node(end as f32);
            simulation.set_transform(pose);
            simulation.set_target(Some(pose.inverse().transform_point2(vec2(-60.0, 160.0))));
            simulation.advance((end - time) as f32);
            arrivals += simulation.events().iter().filter(|event| matches!(event, Event::Arrived { .. })).count();
            if end == 0.0 {
                // Drawing prewarms it, at the node's first place.
                simulation.draw();
            }
            time = end;
        }
        arrivals
    }
}

fn at_each_rate(text: &str, seconds: f64) -> [Simulation; RATES.len()] {
    let program = compile(effect(text));
    RATES.map(|frames| {
        let mut simulation = Simulation::new(&program, 7);
        frames.play(&mut simulation, seconds, |_| Affine2::IDENTITY);
        simulation
    })
}

const ONE: &str = "looping: false, rate: 0, bursts: [(count: 1)], lifetime: 9, size: 2";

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
    let wanted = vertices(&geometry(&mut finest));
    assert!(wanted.len() >= 60);
    for found in others.iter_mut().map(|other| vertices(&geometry(other))) {
        assert_eq!(found.len(), wanted.len());
        found.iter().zip(&wanted).for_each(|(found, wanted)| near(found.position, wanted.position, 0.1));
    }
}

#[test]
fn the_softest_first_touch_is_a_bounce() {
    // It lands at 11 units a second, after a fall that is too short for any later bounce.
    let floor = "planes: [(position: (0, -1.1, 0))]";
    for (ending, survivors) in [("bounce: 0.5", 1), ("lifetime_loss: 1", 0)] {
        let text = format!(
            r#"({ONE}, speed: 0, gravity: 600, collision: ({floor}, {ending}),
            sub_emitters: [(emitter: "dust", on: Collision)]), (name: "dust", bursts: [(count: 1)], speed: 0)"#
        );
        for simulation in at_each_rate(&text, 0.5) {
            assert_eq!([0, 1].map(|emitter| simulation.particles(emitter).len()), [survivors, 1]);
        }
    }
}

#[test]
fn children_take_after_their_parent_as_it_was_at_their_birth() {
    let text = format!(
        r##"({ONE}, speed: 100, shape: (rotation: (0, 0, -90)), gravity: 400, spin: 200, size_over_life: [(0, 0), (1, 90)],
        color_over_life: [(0, "#000"), (0.1, "#fff")],
        sub_emitters: [(emitter: "child", on: Birth, inherit: (size: true, color: true, rotation: true, direction: true))]),
        (name: "child", rate: 0, duration: 9, bursts: [(time: 0.253, count: 1)], size: 1, shape: (axis: Z), speed: 200)"##
    );
    for simulation in at_each_rate(&text, 0.5) {
        let child = simulation.particles(1)[0];
        near(vec2(child.size.x, child.rotation.z), vec2(20.0, 200.0) * 0.253, 0.01);
        assert_eq!(child.color, [72, 72, 72, 255]);
        near(child.velocity, vec3(100.0, -400.0 * 0.253, 0.0).normalize() * 200.0, 0.1);
    }
}

#[test]
fn sudden_deaths_make_room_under_the_cap_at_their_moments() {
    // Each ends after 0.1025 s, and the next birth is at 0.105 s. So five are born in each 0.105 s.
    for ending in [
        "speed: -1000, collision: (planes: [(position: (0, -103.5, 0))], lifetime_loss: 1)",
        "attraction: (delay: 0, duration: 0.1025)",
    ] {
        let text = format!(
            r#"(rate: 200, max_particles: 5, size: 2, {ending}, sub_emitters: [(emitter: "mark")]),
            (name: "mark", bursts: [(count: 1)], lifetime: 9)"#
        );
        assert_eq!(at_each_rate(&text, 2.0).map(|it| it.particles(1).len()), [91; RATES.len()], "{ending}");
    }
}

#[test]
fn world_particles_keep_to_their_centre_while_the_node_shrinks() {
    let start = format!("{ONE}, space: World, speed: 0, shape: (kind: Circle, radius: 70, thickness: 0)");
    for (velocity, radius) in [("radial: -350", 0.0), ("orbit: (z: 300)", 70.0)] {
        let program = compile(effect(&format!("{start}, velocity: ({velocity})")));
        for frames in RATES {
            let mut simulation = Simulation::new(&program, 7);
            frames.play(&mut simulation, 1.0, |time| Affine2::from_scale(Vec2::splat(1.0 - 0.8 * time)));
            near(simulation.particles(0)[0].position.length(), radius, 0.01);
        }
    }
}

#[test]
fn strong_noise_takes_particles_the_same_way() {
    let fields =
        "looping: false, rate: 0, bursts: [(count: 9)], lifetime: 9, speed: 0, shape: (kind: Circle, radius: 50)";
    for noise in ["strength: 100", "strength: 60, octaves: 3, scroll: 1"] {
        let [others @ .., finest] = at_each_rate(&format!("{fields}, noise: ({noise})"), 1.5).map(|it| it.particles(0));
        assert!(finest.iter().any(|particle| particle.position.length() > 80.0));
        for (found, wanted) in others.iter().flat_map(|other| other.iter().zip(&finest)) {
            near(found.position, wanted.position, 0.5);
        }
    }
}
