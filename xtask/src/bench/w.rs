//! Workload W: plain billboards, simulated and made ready to upload.

use std::{cell::RefCell, hint::black_box};

use anyhow::{Result, ensure};
use emberlay_particles::{Color, Emitter, Gradient, PartSource, Program, Shape, Simulation, Sprite};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Report, Target, classic::Classic, interleaved_on_this_thread, speedup};

pub const FRAME: f32 = 1.0 / 60.0;
/// One timed call. Holes are closed every dozen frames or so, and a median of single frames would leave that out.
pub const FRAMES: usize = 12;
/// Long enough for deaths to balance births.
const WARM_UP: f32 = 3.0;

/// W's emitter, with this many particles alive on average.
pub fn emitter(particles: usize) -> Emitter {
    let colors = [(0.0, Color::WHITE), (0.4, Color::hex(0xffaa33)), (1.0, Color::hex(0xcc2200))];
    Emitter::new()
        .rate(particles as f32 / 1.5)
        .max_particles(2 * particles as u32)
        .lifetime(1..2)
        .shape(Shape::cone(25.0, 10.0))
        .speed(100..200)
        .size(8..16)
        .gravity(100)
        .drag(0.5)
        .rotation(0..360)
        .spin(-90..90)
        .size_over_life([(0.0, 0.2, 4.0), (0.3, 1.0, 0.0), (1.0, 0.0, -2.0)])
        .color_over_life(Gradient::new(colors).alphas([(0.0, 0.0), (0.1, 1.0), (1.0, 0.0)]))
}

/// Copies of one effect, in their steady state.
pub struct Copies(Vec<Simulation>);

impl Copies {
    pub fn new(emitter: Emitter, copies: usize) -> Result<Self> {
        Ok(Self::of(&Program::new(emitter)?, copies))
    }

    pub fn of(program: &Program, copies: usize) -> Self {
        let mut simulations: Vec<_> = (0..copies as u64).map(|seed| Simulation::new(program, seed)).collect();
        // Copies that started together would all close their holes in the same frame.
        simulations.iter_mut().zip(0..).for_each(|(it, index)| it.seek(WARM_UP + (index % 60) as f32 * FRAME));
        Self(simulations)
    }

    /// Anti-aliases their trails from now on, as painting them at their own size does.
    pub fn smooth_trails(&mut self) {
        for simulation in &mut self.0 {
            let trails = simulation.draw().iter().position(|part| matches!(part.source, PartSource::Trails(_)));
            trails.into_iter().for_each(|index| drop(simulation.smoothed(index, glam::Mat2::IDENTITY)));
        }
    }

    pub fn particle_count(&self) -> usize {
        self.0.iter().map(Simulation::particle_count).sum()
    }

    /// Plays [`FRAMES`] frames.
    pub fn play(&mut self) {
        for _ in 0..FRAMES {
            Simulation::advance_all(&mut self.0, FRAME);
            black_box(&self.0);
        }
    }

    /// Nanoseconds for one particle in one frame, if [`play`](Self::play) takes this many seconds.
    pub fn nanoseconds(&self, seconds: f64) -> f64 {
        seconds * 1e9 / (FRAMES * self.particle_count()) as f64
    }
}

/// Times contenders with rayon held to the one thread that runs them.
pub fn on_one_thread<const N: usize>(contenders: [&mut (dyn FnMut() + Send); N]) -> Result<[f64; N]> {
    Ok(threads(1)?.install(|| interleaved_on_this_thread(contenders.map(|it| it as &mut dyn FnMut()))))
}

fn threads(count: usize) -> Result<ThreadPool> {
    Ok(ThreadPoolBuilder::new().num_threads(count).build()?)
}

/// The floor: one pass that reads and writes as many bytes as our particles hold, and writes as many as their sprites.
struct Floor {
    blocks: Vec<[Line; 12]>,
    sprites: Vec<[Line; 8]>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([f32; 16]);

impl Floor {
    fn new(particles: usize) -> Self {
        let (blocks, line) = (particles.div_ceil(16), Line([1.0; 16]));
        Self { blocks: vec![[line; 12]; blocks], sprites: vec![[line; 8]; blocks] }
    }

    #[inline(always)]
    fn pass<S: Simd>(&mut self, simd: S) {
        for (block, sprites) in self.blocks.iter_mut().zip(&mut self.sprites) {
            for (row, line) in block.iter_mut().enumerate() {
                let numbers = f32x16::from_slice(simd, &line.0) + FRAME;
                numbers.store_slice(&mut line.0);
                if let Some(sprite) = sprites.get_mut(row) {
                    numbers.store_slice(&mut sprite.0);
                }
            }
        }
    }

    fn frame(&mut self) {
        dispatch!(Level::new(), simd => black_box(&mut *self).pass(simd));
    }

    fn play(&mut self) {
        (0..FRAMES).for_each(|_| self.frame());
    }
}

pub fn run(report: &mut Report) -> Result<()> {
    let (mut vs_classic, mut vs_floor, mut state, mut uploaded) = (f64::INFINITY, f64::INFINITY, 0.0_f64, 0.0_f64);
    for (name, copies, each) in [("10k", 1, 10_000), ("100k", 1, 100_000), ("500x200", 500, 200)] {
        let mut ours = Copies::new(emitter(each), copies)?;
        let mut floor = Floor::new(ours.particle_count());
        let mut classic: Vec<_> = (0..copies as u64).map(|seed| Classic::new(&emitter(each), seed)).collect();
        classic.iter_mut().for_each(|it| (0..(WARM_UP / FRAME) as u32).for_each(|_| it.advance(FRAME)));
        let counts = [ours.particle_count(), classic.iter().map(Classic::particle_count).sum()];
        ensure!(counts.iter().all(|count| count.abs_diff(copies * each) < copies * each / 50), "{counts:?} particles");

        let times = on_one_thread([
            &mut || ours.play(),
            &mut || {
                for index in 0..FRAMES * copies {
                    let classic = &mut classic[index % copies];
                    classic.advance(FRAME);
                    classic.draw();
                    black_box(&classic.vertices);
                }
            },
            &mut || floor.play(),
        ])?;
        for (contender, seconds) in ["ns", "classic_ns", "floor_ns"].into_iter().zip(times) {
            report.figure(format!("w_{name}_{contender}"), ours.nanoseconds(seconds), "ns a particle");
        }
        (vs_classic, vs_floor) = (vs_classic.min(times[1] / times[0]), vs_floor.min(times[2] / times[0]));
        let sprites: usize = ours.0.iter_mut().map(|it| it.draw()[0].geometry.sprites.len()).sum();
        let bytes: usize = ours.0.iter().map(Simulation::state_bytes).sum();
        state = state.max(bytes as f64 / ours.particle_count() as f64);
        uploaded = uploaded.max((sprites * size_of::<Sprite>()) as f64 / ours.particle_count() as f64);
    }
    report.target("w_vs_classic", vs_classic, Target::AtLeast(15.0));
    report.target("w_vs_floor", vs_floor, Target::AtLeast(0.5));
    report.target("w_state_bytes", state, Target::AtMost(64.0));
    report.target("w_uploaded_bytes", uploaded, Target::AtMost(32.0));
    Ok(())
}

pub fn growth(report: &mut Report) -> Result<()> {
    let [small, large, huge] = [10_000, 100_000, 1_000_000].map(|particles| Copies::new(emitter(particles), 1));
    let (mut small, mut large, mut huge) = (small?, large?, huge?);
    let times = on_one_thread([&mut || small.play(), &mut || large.play(), &mut || huge.play()])?;
    report.figure("w_1m_ns", huge.nanoseconds(times[2]), "ns a particle");
    report.target("growth_10k_to_100k_particles", times[1] / times[0], Target::AtMost(12.0));
    report.target("growth_100k_to_1m_particles", times[2] / times[1], Target::AtMost(12.0));

    let [mut small, mut large, mut huge] = [10_000, 100_000, 1_000_000].map(Floor::new);
    let times = on_one_thread([&mut || small.play(), &mut || large.play(), &mut || huge.play()])?;
    report.figure("growth_10k_to_100k_floor", times[1] / times[0], "for the bare pass");
    report.figure("growth_100k_to_1m_floor", times[2] / times[1], "for the bare pass");
    Ok(())
}

pub fn two_threads(report: &mut Report) -> Result<()> {
    for (name, copies, each) in [("500_emitters", 500, 200), ("large_emitter", 1, 1_000_000)] {
        let gain = two_against_one(Copies::new(emitter(each), copies)?, Copies::play)?;
        report.target(format!("two_threads_{name}"), gain, Target::AtLeast(1.7));
    }
    let gain = two_against_one([500_000; 2].map(Floor::new), |[first, second]| {
        for _ in 0..FRAMES {
            rayon::join(|| first.frame(), || second.frame());
        }
    })?;
    report.figure("two_threads_large_floor", gain, "for the bare pass");
    Ok(())
}

/// Both play the same state: a clone would lie elsewhere in memory, and more closely packed.
fn two_against_one<T: Send>(state: T, play: fn(&mut T)) -> Result<f64> {
    let (one, two) = (threads(1)?, threads(2)?);
    let state = RefCell::new(state);
    let play_on = |threads: &ThreadPool| {
        let state = &mut *state.borrow_mut();
        threads.install(|| play(state));
    };
    Ok(speedup(&mut || play_on(&one), &mut || play_on(&two)))
}
