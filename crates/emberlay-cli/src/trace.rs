//! `emberlay trace`: the state of every particle, step by step.

use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use anyhow::Result;
use emberlay::{
    effect::EffectPlayer,
    particles::{Particle, Simulation},
};
use emberlay_assets::{DiskFiles, Loader};
use emberlay_headless::input::UnityOptions;
use serde::Serialize;

use crate::messages;

const EXAMPLE: &str = "\
Each line is {\"step\", \"time\", \"emitters\": [{\"name\", \"particles\": [...]}]}. A particle has age, lifetime, position, \
velocity, size, rotation (degrees) and color (0 to 255), in its emitter's simulation space as Unity reports them.

Example:
  emberlay trace Fire.prefab --step 0.05 --steps 20 | jq '.emitters[0].particles | length'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// An effect file or a Unity prefab
    input: PathBuf,
    /// Seconds from one line to the next; as in any frame, at most 1/3 of a second passes
    #[arg(long, value_name = "S", default_value = "0.016666668", value_parser = step)]
    step: f32,
    /// How many lines
    #[arg(long, value_name = "N", default_value_t = 60)]
    steps: u32,
    /// Chooses the random numbers of emitters that have no seed of their own
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    unity: UnityOptions,
}

#[derive(Serialize)]
struct Line<'a> {
    step: u32,
    time: f32,
    emitters: Vec<EmitterState<'a>>,
}

#[derive(Serialize)]
struct EmitterState<'a> {
    name: &'a str,
    particles: Vec<ParticleState>,
}

#[derive(Serialize)]
struct ParticleState {
    age: f32,
    lifetime: f32,
    position: [f32; 3],
    velocity: [f32; 3],
    size: [f32; 3],
    rotation: [f32; 3],
    color: [u8; 4],
}

impl From<Particle> for ParticleState {
    fn from(Particle { age, lifetime, position, velocity, size, rotation, color, .. }: Particle) -> Self {
        let [position, velocity, size, rotation] = [position, velocity, size, rotation].map(Into::into);
        Self { age, lifetime, position, velocity, size, rotation, color }
    }
}

fn step(text: &str) -> Result<f32, &'static str> {
    let seconds = text.parse().ok().filter(|seconds: &f32| seconds.is_finite() && *seconds > 0.0);
    seconds.ok_or("it must be a number above 0")
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut loader = Loader::new(DiskFiles).with_converter(self.unity.importer());
        let asset = loader.effect(&self.input)?;
        loader.notes().iter().for_each(messages::warning);
        let mut simulation = Simulation::new(EffectPlayer::new(&asset).simulation().program(), self.seed);
        let mut output = BufWriter::new(io::stdout().lock());
        for step in 1..=self.steps {
            simulation.advance(self.step);
            let emitters = asset.effect().emitters.iter().enumerate().map(|(index, emitter)| EmitterState {
                name: &emitter.name,
                particles: simulation.particles(index).into_iter().map(Into::into).collect(),
            });
            let line = Line { step, time: simulation.time() as f32, emitters: emitters.collect() };
            writeln!(output, "{}", serde_json::to_string(&line)?)?;
        }
        Ok(output.flush()?)
    }
}
