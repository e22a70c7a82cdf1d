//! Seeded effects that between them combine every module.

use super::*;
use crate::modules::Purpose;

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
    &[
        "noise: (strength: <10 40>, frequency: 0.01, scroll: <0 1>, rotation: 1)",
        "noise: (octaves: 2, scroll: [(0, 0), (1, <0 2>)], size: 0.002)",
    ],
    &[
        "collision: (planes: [(position: (0, <-70 -40>, 0))], bounce: <0 0.8>, dampen: <0 0.2>)",
        "collision: (planes: [(position: (0, -50, 0), normal: (<-0.4 0.4>, 1, 0))], lifetime_loss: <0.1 1>)",
        "collision: (planes: [(position: (0, -50, 0)), (position: (60, 0, 0), normal: (-1, 0, 0))], min_kill_speed: 40)",
    ],
    &["inherit_velocity: (factor: <0.2 1>)", "inherit_velocity: (factor: [(0, 1), (1, 0)], mode: Current)"],
    &["attraction: (arc: <-90 90>)", "attraction: (delay: <0 0.4>, easing: Out, radius: <5 30>)"],
    &["spin: (-300, 300), reverse_spin: 0.3", "spin: (x: 90, z: [(0, <300 900>), (1, 0)])"],
    &["spin_by_speed: (range: (0, 300), spin: [(0, 0), (1, <100 700>)])"],
    &["size_over_life: [(0, 1), (1, <0 0.5>)]"],
    &["size_by_speed: (range: (0, 400), size: [(0, 0.5), (1, 1)])"],
    &[
        r##"color: ("#f80", "#fff"), color_over_life: [(0, "#fff"), (1, "#08f0")]"##,
        r##"color_by_speed: (range: (0, 400), color: [(0, "#888"), (1, "#fff")])"##,
    ],
    &["position: (<-9 9>, 5), orientation: (10, 0, <-40 40>), scale: (<0.7 1.3>, 1)", "scale: 1.5, scaling: Shape"],
    &["max_particles: 5", "max_particles: 14"],
    &["simulation_speed: <0.5 2>"],
    &["delay: <0 0.3>", "prewarm: true", "looping: false, delay: 0.7"],
    &[
        "trail: (width: 0.001, min_distance: <0 9>)",
        "trail: (width: 0.001, space: World, die_with_particle: false)",
        "trail: (width: 0.001, mode: Ribbon, ribbons: 2)",
    ],
    &[
        r#"sub_emitters: [(emitter: "child", probability: 0.7)]"#,
        r#"sub_emitters: [(emitter: "child", on: Birth)]"#,
        r#"sub_emitters: [(emitter: "child", on: Collision)]"#,
        r#"sub_emitters: [(emitter: "child", inherit: (size: true, color: true, rotation: true, lifetime: true))]"#,
        r#"sub_emitters: [(emitter: "child", on: Birth, inherit: (size: true, rotation: true, duration: true))]"#,
        r#"sub_emitters: [(emitter: "child", on: Collision, inherit: (color: true, direction: true, lifetime: true))]"#,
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
    "size: 1, rate: <5 15>, bursts: [(count: (1, 3))], speed: (0, 60), shape: (kind: Circle, radius: 2), lifetime: (0.3, 0.6)",
    "size: 1, rate: 0, rate_over_distance: 0.05, bursts: [(count: 1)], speed: 0, lifetime: 0.5, space: World",
    "size: 1, rate: 8, bursts: [(count: 1)], speed: 0, lifetime: 0.3, drag: 3, inherit_velocity: (factor: 0.3)",
];

const SHAPES: &[&str] = &[
    "shape: (kind: Circle, radius: 25)",
    "shape: (kind: Cone, angle: <10 70>, random_position: 3, align_to_direction: true)",
    "shape: (kind: Sphere, radius: 20, random_direction: 0.3)",
    "shape: (kind: Circle, radius: 25, thickness: 0, sweep: PingPong, sweep_speed: <0.5 3>)",
    "shape: (kind: NodeBorder, sweep: Loop, sweep_speed: <0.3 1>)",
];

/// The fields of an emitter that no step reads.
const TIMELESS: &[&str] = &["seed", "custom_data", "sheet", "draw", "material", "mask", "order", "depth_bias", "off"];

/// Seeded random numbers.
pub struct Dice(pub u32);

impl Dice {
    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        self.0 = combine(self.0, 1);
        least + (most - least) * Purpose::Size.channel().of(self.0)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0.0, count as f32) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn fill_in(&mut self, template: &str) -> String {
        let mut parts = template.split(['<', '>']);
        let mut text = parts.next().unwrap().to_owned();
        while let Some((range, rest)) = parts.next().zip(parts.next()) {
            let (least, most) = range.split_once(' ').unwrap();
            text += &format!("{:.4}{rest}", self.between(least.parse().unwrap(), most.parse().unwrap()));
        }
        text
    }
}

/// An emitter and its child, on a node that moves steadily.
#[derive(Debug)]
pub struct Case {
    pub text: String,
    /// Units a second.
    pub drift: Vec2,
    /// Radians a second.
    pub turn: f32,
    /// What the node's scale gains in a second.
    pub growth: f32,
}

impl Case {
    /// Each module comes alone once, and then with others by chance, in this many cases in all.
    pub fn all(each: u32) -> impl Iterator<Item = Self> {
        (0..).zip(MODULES.iter().copied().flatten()).flat_map(move |(number, module)| {
            (0..each).map(move |round| Self::new(Dice(combine(number, round)), module, round.min(1) as f32 * 0.25))
        })
    }

    /// Each other group of modules has this `chance` to take part.
    fn new(mut dice: Dice, module: &'static str, chance: f32) -> Self {
        let spaces = ["space: Local", "space: World"];
        let mut fields = vec![dice.pick(EMISSIONS), dice.pick(STARTS), dice.pick(SHAPES), dice.pick(&spaces), module];
        for group in MODULES.iter().filter(|group| !group.contains(&module)) {
            if dice.between(0.0, 1.0) < chance {
                fields.push(dice.pick(group));
            }
        }
        let child = if fields.iter().any(|field| field.starts_with("sub_")) { dice.pick(CHILDREN) } else { "rate: 0" };
        let fields = fields.join(", ");
        let text = format!(r#"(duration: <0.4 0.9>, {fields}), (name: "child", max_particles: 9999, {child})"#);
        let (drift, turn, growth) =
            dice.pick(&[(0.0, 0.0, 0.0), (80.0, 0.0, 0.0), (-50.0, 0.6, 0.0), (30.0, 0.0, 0.3)]);
        Self { text: dice.fill_in(&text), drift: vec2(drift, drift / 2.0), turn, growth }
    }

    /// Whether a small difference can decide a large one: a touch, a stop at the centre, an arrival.
    pub fn has_thresholds(&self) -> bool {
        ["collision", "radial: -", "attraction"].iter().any(|module| self.text.contains(module))
    }

    pub fn node(&self, time: f32) -> Affine2 {
        let scale = Vec2::splat(1.0 + self.growth * time);
        Affine2::from_scale_angle_translation(scale, self.turn * time, self.drift * time)
    }
}

#[test]
fn the_cases_have_every_field_of_an_emitter() {
    let texts: String = Case::all(2).map(|case| case.text).collect();
    let listing = format!("{:#?}", Emitter::new());
    let fields = listing.lines().filter_map(|line| line.strip_prefix("    ")?.split_once(':')).map(|field| field.0);
    let fields = Vec::from_iter(fields.filter(|field| !field.starts_with(' ') && !TIMELESS.contains(field)));
    assert!(fields.contains(&"gravity"));
    for field in fields {
        assert!(texts.contains(&format!("{field}: ")), "no case has {field}");
    }
}
