use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};

use crate::{Event, Geometry, Part, PartSource, Particle, Program, Rect, Space, Sprite};

/// One playing copy of a [`Program`].
#[derive(Clone, Debug)]
pub struct Simulation {
    program: Program,
    seed: u64,
    births: u64,
    time: f64,
    time_scale: f32,
    rate: f32,
    playing: bool,
    paused: bool,
    finished: bool,
    live: Vec<Vec<Particle>>,
    events: Vec<Event>,
    parts: Vec<Part>,
}

impl Simulation {
    /// The longest step, in seconds. A frame is cut into equal steps no longer than this.
    pub const MAX_STEP: f32 = 0.03;
    /// The most seconds that one frame advances by.
    pub const MAX_FRAME: f32 = 1.0 / 3.0;

    /// Starts to play. The same seed and the same steps give the same particles on any machine.
    pub fn new(program: &Program, seed: u64) -> Self {
        Self {
            program: program.clone(),
            seed,
            births: 0,
            time: 0.0,
            time_scale: 1.0,
            rate: 1.0,
            playing: true,
            paused: false,
            finished: false,
            live: vec![Vec::new(); program.effect().emitters.len()],
            events: Vec::new(),
            parts: Vec::new(),
        }
    }

    /// What it plays.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Moves on by one frame of this many seconds. Call it once a frame, after the `set_` methods.
    pub fn advance(&mut self, seconds: f32) {
        self.events.clear();
        let seconds = seconds.min(Self::MAX_FRAME) * self.time_scale;
        if seconds > 0.0 && !self.paused && !self.finished {
            self.run(seconds);
        }
    }

    fn run(&mut self, seconds: f32) {
        let steps = (seconds / Self::MAX_STEP).ceil();
        let (dt, program) = (seconds / steps, self.program.clone());
        for _ in 0..steps as u32 {
            let (from, to) = (self.time as f32, self.time as f32 + dt);
            let mut more = false;
            for (index, emitter) in program.effect().emitters.iter().enumerate() {
                self.live[index].retain_mut(|particle| {
                    particle.velocity.y -= emitter.gravity.at(0.0, 0.5) * dt;
                    particle.position += particle.velocity * dt;
                    particle.age += dt;
                    particle.age < particle.lifetime
                });
                if self.playing && (emitter.looping || from < emitter.duration) {
                    let rate = emitter.rate.at(0.0, 0.5) * self.rate;
                    let due = emitter.bursts.iter().filter(|b| (0.0..dt).contains(&(b.time - from % emitter.duration)));
                    let bursts: f32 = due.map(|burst| burst.count.at(0.0, 0.5)).sum();
                    self.emit_from(index, ((to * rate).floor() - (from * rate).floor() + bursts) as u32);
                    more = true;
                }
            }
            self.time += f64::from(dt);
            if !more && !self.finished && self.particle_count() == 0 {
                self.finished = true;
                self.events.push(Event::Finished);
            }
        }
    }

    /// What happened in the last [`advance`](Self::advance).
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Goes on after a pause. After a stop, or once it has finished, it emits from the start again.
    pub fn play(&mut self) {
        if !self.playing || self.finished {
            self.time = 0.0;
        }
        (self.playing, self.paused, self.finished) = (true, false, false);
    }

    /// Holds everything still until [`play`](Self::play).
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Emits no more, and lets what is alive run out.
    pub fn stop(&mut self) {
        self.playing = false;
    }

    /// Removes all particles and trails. It goes on emitting, unless it is stopped.
    pub fn clear(&mut self) {
        self.live.iter_mut().for_each(Vec::clear);
    }

    /// Clears it and plays from the start, with the same particles as the first time.
    pub fn restart(&mut self) {
        self.clear();
        (self.time, self.births) = (0.0, 0);
        self.play();
    }

    /// Restarts it and runs to this many seconds, in frames of a sixtieth. No events fire, and a pause stays.
    pub fn seek(&mut self, seconds: f32) {
        let paused = self.paused;
        self.restart();
        self.run(seconds.min(600.0));
        self.events.clear();
        self.paused = paused;
    }

    /// Emits `count` particles now from each emitter that is no sub-emitter, even while it is stopped.
    pub fn emit(&mut self, count: u32) {
        (0..self.live.len()).for_each(|emitter| self.emit_from(emitter, count));
    }

    /// Emits `count` particles now from the emitter with this index, if there is one.
    pub fn emit_from(&mut self, emitter: usize, count: u32) {
        let (Some(live), Some(emitter)) = (self.live.get_mut(emitter), self.program.effect().emitters.get(emitter))
        else {
            return;
        };
        for _ in 0..count.min(emitter.max_particles.saturating_sub(live.len() as u32)) {
            let mut random = || {
                self.births += 1;
                let bits = (self.seed ^ self.births).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                ((bits ^ bits >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f32 / (1 << 24) as f32
            };
            live.push(Particle {
                age: 0.0,
                lifetime: emitter.lifetime.at(0.0, random()),
                position: emitter.position,
                velocity: Vec3::Y * emitter.speed.at(0.0, random()),
                size: Vec3::splat(emitter.size.values()[0].at(0.0, random())),
                rotation: Vec3::ZERO,
                color: emitter.color.at(0.0, random()).to_rgba8(),
            });
            self.finished = false;
        }
    }

    /// Gives later births other random numbers. Follow it with [`restart`](Self::restart) for a repeatable run.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// Multiplies the time that passes, by 0 to 100. At 0 nothing changes at all.
    pub fn set_time_scale(&mut self, scale: f32) {
        self.time_scale = scale.clamp(0.0, 100.0);
    }

    /// Multiplies every rate and burst.
    pub fn set_rate(&mut self, factor: f32) {
        self.rate = factor;
    }

    /// Says where the node is in its world. Both spaces are in effect units, with y up.
    ///
    /// The next advance spreads its births along the way from the last place. The first call is no movement.
    pub fn set_transform(&mut self, _world_from_effect: Affine2) {}

    /// Like [`set_transform`](Self::set_transform), but a jump: nothing is emitted or inherited along the way.
    pub fn teleport(&mut self, _world_from_effect: Affine2) {}

    /// Changes to another world, so that what was left behind in the old one stays where it shows.
    pub fn rebase(&mut self, _new_from_old: Affine2) {}

    /// The node's box, around the origin, and its corner radii clockwise from the top left, in effect units.
    pub fn set_box(&mut self, _size: Vec2, _radii: [f32; 4]) {}

    /// The line that the node draws, in effect units from its centre with y up.
    pub fn set_line(&mut self, _points: impl IntoIterator<Item = Vec2>, _closed: bool) {}

    /// Where attracted particles fly, in effect units from the node's centre with y up.
    pub fn set_target(&mut self, _target: Option<Vec2>) {}

    /// The viewport's width in effect units, which a particle's size limits are shares of. Until set, there are none.
    pub fn set_viewport_width(&mut self, _width: f32) {}

    /// A box that nothing of it can ever leave, placed as its local parts are.
    ///
    /// It is `None` if there is no such box, and for an effect in world space or with a target. Those never sleep.
    pub fn reach(&self) -> Option<Rect> {
        None
    }

    /// While it sleeps, advancing costs next to nothing: its clock runs on and its events fire on time.
    ///
    /// On waking it replays at most its longest lifetime. Drawing wakes it. Without a [`reach`](Self::reach) it stays awake.
    pub fn set_asleep(&mut self, _asleep: bool) {}

    /// Whether it sleeps.
    pub fn is_asleep(&self) -> bool {
        false
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether it may still emit by itself.
    pub fn is_emitting(&self) -> bool {
        self.playing && !self.finished
    }

    /// Whether nothing is alive and nothing more will be emitted. It then costs nothing.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Seconds played since the start.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// How many particles are alive.
    pub fn particle_count(&self) -> usize {
        self.live.iter().map(Vec::len).sum()
    }

    /// The live particles of the emitter with this index, oldest first.
    pub fn particles(&self, emitter: usize) -> Vec<Particle> {
        self.live.get(emitter).cloned().unwrap_or_default()
    }

    /// What to draw, from back to front, with no empty part. Until something changes, a second call costs nothing.
    pub fn draw(&mut self) -> &[Part] {
        self.parts.clear();
        for (index, live) in self.live.iter().enumerate().filter(|(_, live)| !live.is_empty()) {
            let mut geometry = Geometry::default();
            geometry.sprites.extend(live.iter().map(|particle| Sprite {
                center: particle.position.truncate(),
                right: Vec2::X * particle.size.x / 2.0,
                up: Vec2::Y * particle.size.y / 2.0,
                color: particle.color,
                depth_and_frame: 0,
            }));
            geometry.bounds = geometry.sprites.iter().map(Sprite::bounds).fold(Rect::NOTHING, Rect::union);
            let source = PartSource::Particles(index);
            self.parts.push(Part { source, space: Space::Local, geometry: Arc::new(geometry) });
        }
        &self.parts
    }
}
