//! Workload W: plain billboards, simulated and made ready to upload.

use std::hint::black_box;

use anyhow::Result;
use emberlay_particles::{Emitter, Program, Simulation};

use super::{Report, Target, interleaved};

pub fn run(report: &mut Report) -> Result<()> {
    let frame = |count: u32| -> Result<_> {
        let program = Program::new(Emitter::new().rate(count as f32 / 1.5).lifetime(1..2).max_particles(2 * count))?;
        let mut simulation = Simulation::new(&program, 1);
        simulation.seek(3.0);
        Ok(move || {
            simulation.advance(1.0 / 60.0);
            black_box(simulation.draw());
        })
    };
    let [small, large] = interleaved([&mut frame(10_000)?, &mut frame(100_000)?]);
    report.figure("w_100k_ns", large * 1e4, "ns a particle");
    report.target("growth_particles", large / small, Target::AtMost(12.0));
    report.target("w_100k_frames_a_second", 1.0 / large, Target::AtLeast(60.0));
    Ok(())
}
