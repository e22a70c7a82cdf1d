//! What each of the costlier modules adds to W.

use anyhow::Result;
use emberlay_particles::*;
use glam::Vec3;

use super::{
    Report, Target,
    w::{Copies, emitter, on_one_thread},
};

/// The most that a module should cost, in times W.
const TARGETS: [(&str, f64); 2] = [("mesh_of_4_vertices", 2.0), ("trail", 10.0)];

pub fn run(report: &mut Report) -> Result<()> {
    const COPIES: usize = 100;
    let base = || emitter(200);
    let with_child = |trigger, child: Emitter| {
        let parent = emitter(20).sub_emitters([SubEmitter::when(trigger, "child")]);
        Effect::new([parent, child.name("child")])
    };
    let effects: [(_, Effect); 14] = [
        ("world_space", base().space(Space::World).into()),
        ("limit", base().limit(Limit::new().speed(80).dampen(0.2)).into()),
        ("orbit", base().velocity(Velocity::new().orbit((0, 90, 0))).into()),
        ("noise", base().noise(Noise::new()).into()),
        ("collision", base().collision(Collision::new().planes([Plane::new()])).into()),
        ("sheet", base().sheet(Sheet::new().grid((4, 4))).into()),
        ("stretched", base().draw(Draw::stretched(2.0, 0.1)).into()),
        ("sorted", base().draw(Draw::new().sort(SortMode::Depth)).into()),
        ("mesh_of_4_vertices", base().draw(Draw::mesh("quad")).into()),
        ("instanced_sphere", base().draw(Draw::mesh("sphere")).into()),
        ("trail", base().trail(Trail::new().lifetime(0.2).width(Curve::line(1.0, 0.0))).into()),
        ("ribbon", base().trail(Trail::new().mode(TrailMode::Ribbon)).into()),
        ("sub_emitter_on_death", with_child(Trigger::Death, base().bursts([Burst::at(0.0, 9)]))),
        ("sub_emitter_on_birth", with_child(Trigger::Birth, base().rate(7))),
    ];
    let mut inputs = Inputs::default();
    inputs.insert_mesh("quad", Triangles::new([Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::Y], [0, 1, 2, 0, 2, 3]));
    let sphere = emberlay::Resources::default().mesh(&"builtin:sphere".into())?.data().clone();
    inputs.insert_mesh("sphere", Triangles::new(sphere.positions, sphere.indices));
    let mut plain = Copies::new(base(), COPIES)?;
    for (name, effect) in effects {
        let mut copies = Copies::of(&Program::with_inputs(effect, &inputs)?, COPIES);
        copies.smooth_trails();
        let times = on_one_thread([&mut || copies.play(), &mut || plain.play()])?;
        let key = format!("module_{name}");
        let times_w = copies.nanoseconds(times[0]) / plain.nanoseconds(times[1]);
        match TARGETS.iter().find(|(module, _)| *module == name) {
            Some(&(_, most)) => report.target(key, times_w, Target::AtMost(most)),
            None => report.figure(key, times_w, "times W"),
        }
    }
    Ok(())
}
