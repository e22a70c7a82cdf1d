//! The runtime, tested through its public API against closed forms and distributions.

mod control;
mod drawing;
mod edits;
mod emission;
mod frame_rates;
mod guarantees;
mod manual;
mod motion;
mod parameters;
mod shapes;
mod structure;
mod sub_emitters;
mod trails;
mod world;

use std::sync::Arc;

use glam::{Affine2, UVec2, Vec2, Vec3, vec2, vec3};

use crate::*;

const FRAME: f32 = 1.0 / 60.0;

/// The fields of one emitter, or whole emitters if it starts with a bracket.
fn effect(text: &str) -> Effect {
    let emitters = if text.starts_with('(') { text.to_owned() } else { format!("({text})") };
    read(&format!("Effect(version: 1, emitters: [{emitters}])"))
}

fn read(text: &str) -> Effect {
    let options = ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    options.from_str(text).unwrap_or_else(|error| panic!("{error} in {text}"))
}

fn quad() -> Triangles {
    let corners = [vec3(-0.5, -0.5, 0.0), vec3(0.5, -0.5, 0.0), vec3(0.5, 0.5, 0.0), vec3(-0.5, 0.5, 0.0)];
    Triangles::new(corners, [0, 1, 2, 0, 2, 3]).uvs([Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO])
}

/// Every mesh is a square of side 1. Every image is clear on its left, and red on its right: faintly at the bottom.
fn compile(effect: Effect) -> Program {
    let mut inputs = Inputs::default();
    for (_, name) in effect.assets() {
        inputs.insert_mesh(name.clone(), quad());
        inputs.insert_image(name.clone(), UVec2::splat(2), [[0; 4], [255, 0, 0, 255], [0; 4], [255, 0, 0, 85]]);
    }
    Program::with_inputs(effect, &inputs).unwrap()
}

fn start(text: &str) -> Simulation {
    Simulation::new(&compile(effect(text)), 1)
}

/// Advances in frames of a sixtieth, and gives the events.
fn run(simulation: &mut Simulation, seconds: f32) -> Vec<Event> {
    let frame = |_| {
        simulation.advance(FRAME);
        simulation.events().to_vec()
    };
    (0..(seconds / FRAME).round() as u32).flat_map(frame).collect()
}

fn after(text: &str, seconds: f32) -> Simulation {
    let mut simulation = start(text);
    run(&mut simulation, seconds);
    simulation
}

/// A simulation of particles that are emitted at time 0 and outlive the test.
fn emitted(count: u32, fields: &str, seconds: f32) -> Simulation {
    let lifetime = if fields.contains(" lifetime:") { "" } else { "lifetime: 10," };
    let mut simulation = start(&format!("rate: 0, max_particles: 1000000, {lifetime} {fields}"));
    simulation.emit(count);
    run(&mut simulation, seconds);
    simulation
}

fn one(fields: &str, seconds: f32) -> Particle {
    emitted(1, fields, seconds).particles(0)[0]
}

fn geometry(simulation: &mut Simulation) -> Arc<Geometry> {
    simulation.draw()[0].geometry.clone()
}

/// Those of its triangles and of its strips.
fn vertices(geometry: &Geometry) -> Vec<Vertex> {
    geometry.vertices.iter().copied().chain(geometry.sections.iter().flat_map(Section::vertices)).collect()
}

/// Each strip's sections, from its tail.
fn strips(geometry: &Geometry) -> impl Iterator<Item = &[Section]> {
    geometry.sections.chunk_by(|_, next| !next.has(Section::STARTS))
}

/// The faces of all the copies of meshes, for pixels so small that the outline hardly moves.
fn mesh_faces(geometry: &Geometry) -> Vec<[Vertex; 3]> {
    let Some(set) = &geometry.meshes else { return Vec::new() };
    let pixels = glam::Mat2::IDENTITY * 2000.0;
    let passes = (0..geometry.copies.len()).flat_map(|copy| set.sides.passes().iter().map(move |&sides| (copy, sides)));
    let faces = passes.flat_map(|(copy, sides)| (0..set.most_faces as usize).map(move |face| (copy, face, sides)));
    faces.filter_map(|(copy, face, sides)| geometry.copy_face(copy, face, sides, pixels)?.vertices()).collect()
}

fn mean(numbers: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = numbers.into_iter().fold((0.0, 0.0), |(sum, count), it| (sum + f64::from(it), count + 1.0));
    (sum / count) as f32
}

fn share(particles: &[Particle], test: impl Fn(&Particle) -> bool) -> f32 {
    mean(particles.iter().map(|particle| f32::from(test(particle))))
}

trait Distance: Copy + std::fmt::Debug {
    fn to(self, other: Self) -> f32;
}

impl Distance for f32 {
    fn to(self, other: Self) -> f32 {
        (self - other).abs()
    }
}

impl Distance for Vec2 {
    fn to(self, other: Self) -> f32 {
        self.distance(other)
    }
}

impl Distance for Vec3 {
    fn to(self, other: Self) -> f32 {
        self.distance(other)
    }
}

#[track_caller]
fn near<T: Distance>(got: T, wanted: T, slack: f32) {
    assert!(got.to(wanted) <= slack, "got {got:?}, wanted {wanted:?} within {slack}");
}

/// Effects that between them use every module.
const EVERY_MODULE: &[&str] = &[
    r##"rate: 700, max_particles: 5000, lifetime: (0.5, 1), shape: (kind: Cone), gravity: 200, drag: 0.5, spin: (-90, 90),
        size_over_life: [(0, 0, 4), (0.3, 1, 0), (1, 0, -2)], color_over_life: [(0, "#fff"), (0.5, "#f80"), (1, "#f000")]"##,
    r##"rate: 300, shape: (kind: Sphere, random_direction: 0.5, random_position: 3), size: (x: (4, 9), y: 3),
        velocity: (linear: (x: (-9, 9)), orbit: (z: 90), radial: 20, multiplier: (0.5, 1)), rotation: (x: (0, 360)),
        force: (linear: (y: (-50, 50)), random_each_step: true), noise: (octaves: 2, scroll: 1, rotation: 1, size: 0.01),
        color_by_speed: (color: [(0, "#f00"), (1, "#00f")]), size_by_speed: (size: [(0, 1), (1, 2)]),
        spin_by_speed: (spin: [(0, 0), (1, 90)]), custom_data: (x: [(0, 0), (1, 1)]), sheet: (grid: (4, 4), row: Random),
        draw: (sort: Depth, flip: (0.5, 0.5, 0), pivot: (0.5, 0, 0))"##,
    r#"rate: 200, space: World, shape: (kind: NodeBorder, sweep: Loop), gravity: 400, collision: (planes: [(position: (0, -40, 0))]),
        inherit_velocity: (factor: [(0, 1), (1, 0)]), limit: (speed: 90, dampen: 0.3), draw: (mode: Stretched, speed_scale: 0.1)"#,
    r#"(rate: 40, lifetime: (0.3, 0.6), shape: (kind: Donut), trail: (die_with_particle: false, width: [(0, 1), (1, 0)]),
        sub_emitters: [(emitter: "a", inherit: (color: true, size: true)), (emitter: "b", on: Birth)]),
       (name: "a", size: 0.5, bursts: [(count: 9)], shape: (kind: BoxEdge), inherit_velocity: (factor: 0.5),
        draw: (mode: Mesh, meshes: ["quad"], sort: Distance, alignment: Velocity)),
       (name: "b", rate: 30, lifetime: 0.2, trail: (mode: Ribbon, split_by_parent: true), draw: (mode: Hidden))"#,
    r#"rate: 100, shape: (kind: Image, image: "i", scale: (50, 50, 1), take_color: true), attraction: (arc: 40),
        drag: 2, drag_law: Quadratic, draw: (alignment: Heading, sort: OldestInFront)"#,
    r#"rate: 100, shape: (kind: NodeBox, align_to_direction: true), limit: (axes: (20, 30, 40)), gravity: -500,
        scale: (2, 0.5, 1), orientation: (10, 20, 30), draw: (mode: Stretched, speed_scale: 0.2)"#,
];
