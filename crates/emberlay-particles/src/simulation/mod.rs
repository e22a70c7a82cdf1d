//! One playing copy of an effect: its controls, and what it knows of its node.

mod clock;
mod edit;
mod memory;
mod smoothing;

use fearless_simd::Level;
use glam::{Affine2, Vec2};

use crate::{
    Event, Part, PartSource, Particle, Program, Rect, ShapeKind, Space,
    draw::{Canvas, MOST_VERTICES, Stage},
    simulate::{Outline, Pose, System},
};

/// One playing copy of a [`Program`].
///
/// Each frame, say where its node is with the `set_` methods, [`advance`](Self::advance) it, read its
/// [`events`](Self::events) and [`draw`](Self::draw) it. A setter ignores a number that is not finite.
#[derive(Clone, Debug)]
pub struct Simulation {
    program: Program,
    seed: u64,
    level: Level,
    systems: Vec<System>,
    /// One for each of the program's sources.
    canvases: Vec<Canvas>,
    parts: Vec<Part>,
    /// Whether `parts` are up to date.
    drawn: bool,
    events: Vec<Event>,

    /// How far the particles have been stepped. It is negative until prewarming is done.
    time: f64,
    /// How far the clock is ahead of them.
    owed: f64,
    /// When the last emitter has played its part.
    emission_end: f64,
    time_scale: f32,
    rate: f32,
    stopped: bool,
    paused: bool,
    asleep: bool,
    /// Whether [`Event::Finished`] has been given.
    announced: bool,
    over_budget: bool,
    most_particles: usize,

    /// The point of the world that `pose` and all that lies in the world count from.
    origin: Vec2,
    pose: Pose,
    /// Where the node was in the last frame, if it has moved since.
    moved_from: Option<Pose>,
    /// Whether a frame has passed since the node's place was given.
    settled: Option<bool>,
    outline: Outline,
    /// Memory for the next line, since the last is needed while it changes.
    spare_line: Vec<(Vec2, f32)>,
    target: Option<Vec2>,
    /// The one of the last frame.
    last_target: Option<Vec2>,
    viewport_width: f32,
}

impl Simulation {
    /// The longest step, in seconds. A frame is cut into equal steps no longer than this.
    pub const MAX_STEP: f32 = 0.03;
    /// The most seconds that one frame advances by.
    pub const MAX_FRAME: f32 = 1.0 / 3.0;
    /// The most particles that are alive at once, in all of its emitters. Births beyond it are lost.
    pub const MAX_PARTICLES: usize = 1 << 22;
    /// The most births in one step. Those beyond it are lost.
    pub const MAX_BIRTHS: usize = 1 << 21;

    /// Starts to play. The same seed and the same steps give the same particles, on every SIMD level.
    pub fn new(program: &Program, seed: u64) -> Self {
        Self::on_level(program, seed, Level::new())
    }

    pub(crate) fn on_level(program: &Program, seed: u64, level: Level) -> Self {
        let mut simulation = Self {
            program: program.clone(),
            seed,
            level,
            systems: program.0.plans.iter().map(|plan| System::new(plan, level)).collect(),
            canvases: vec![Canvas::default(); program.0.sources.len()],
            parts: Vec::with_capacity(program.0.sources.len()),
            drawn: false,
            events: Vec::new(),
            time: 0.0,
            owed: 0.0,
            emission_end: 0.0,
            time_scale: 1.0,
            rate: 1.0,
            stopped: false,
            paused: false,
            asleep: false,
            announced: false,
            over_budget: false,
            most_particles: Self::MAX_PARTICLES,
            origin: Vec2::ZERO,
            pose: Pose::HOME,
            moved_from: None,
            settled: None,
            outline: Outline::default(),
            spare_line: Vec::new(),
            target: None,
            last_target: None,
            viewport_width: 0.0,
        };
        simulation.set_seed(seed);
        simulation.rewind();
        simulation
    }

    /// What it plays.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// What happened in the last [`advance`](Self::advance).
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Goes on after a pause. After a stop, or once it has finished, it emits from the start again.
    pub fn play(&mut self) {
        if self.stopped || self.is_finished() {
            self.rewind();
        }
        self.paused = false;
    }

    /// Holds everything still until [`play`](Self::play).
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Emits no more, and lets what is alive run out, even if it was paused.
    pub fn stop(&mut self) {
        if self.time() > 0.0 {
            self.catch_up();
        }
        (self.time, self.owed) = (self.time(), 0.0);
        (self.stopped, self.paused, self.drawn) = (true, false, false);
    }

    /// Removes all particles and trails. It goes on emitting, unless it is stopped.
    pub fn clear(&mut self) {
        self.systems.iter_mut().for_each(System::clear);
        (self.time, self.owed, self.drawn) = (self.time(), 0.0, false);
    }

    /// Clears it and plays from the start, with the same particles as the first time.
    pub fn restart(&mut self) {
        self.clear();
        self.systems.iter_mut().for_each(System::forget);
        // Emitters that an edit has moved take the keys of their new places.
        self.set_seed(self.seed);
        self.rewind();
        (self.paused, self.moved_from) = (false, None);
        self.settled = self.settled.map(|_| false);
    }

    /// Emits `count` particles now from each emitter that is no sub-emitter, even while it is stopped.
    pub fn emit(&mut self, count: u32) {
        self.emit_now(None, count);
    }

    /// Emits `count` particles now from the emitter with this index, if there is one.
    pub fn emit_from(&mut self, emitter: usize, count: u32) {
        self.emit_now(Some(emitter), count);
    }

    /// Gives later births other random numbers. Follow it with [`restart`](Self::restart) for a repeatable run.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
        for (index, (system, emitter)) in self.systems.iter_mut().zip(&self.program.0.effect.emitters).enumerate() {
            system.key = System::key_of(emitter, seed, index);
        }
    }

    /// Multiplies the time that passes, by 0 to 100. At 0 nothing changes at all.
    pub fn set_time_scale(&mut self, scale: f32) {
        if scale.is_finite() {
            self.time_scale = scale.clamp(0.0, 100.0);
        }
    }

    /// Lowers [`MAX_PARTICLES`](Self::MAX_PARTICLES), for a host that is short of memory.
    pub fn set_most_particles(&mut self, count: usize) {
        self.most_particles = count.min(Self::MAX_PARTICLES);
    }

    /// Multiplies the rates and bursts of the emitters that are no sub-emitters.
    pub fn set_rate(&mut self, factor: f32) {
        if factor.is_finite() {
            self.rate = factor.max(0.0);
        }
    }

    /// Says where the node is in its world. Both spaces are in effect units, with y up.
    ///
    /// The next advance spreads its births along the way from the last place. The first place is no movement, and nor
    /// is the first after a restart.
    pub fn set_transform(&mut self, world_from_effect: Affine2) {
        if !world_from_effect.is_finite() {
            return;
        }
        if world_from_effect != self.pose.transform {
            let before = std::mem::replace(&mut self.pose, Pose::new(world_from_effect));
            if self.settled == Some(true) {
                self.moved_from.get_or_insert(before);
            }
            // Only what lies in the world is drawn differently for it.
            self.drawn &= self.parts.iter().all(|part| part.space == Space::Local);
        }
        self.settled.get_or_insert(false);
    }

    /// Like [`set_transform`](Self::set_transform), but a jump: nothing is emitted or inherited along the way.
    pub fn teleport(&mut self, world_from_effect: Affine2) {
        self.set_transform(world_from_effect);
        (self.moved_from, self.last_target) = (None, None);
    }

    /// Ends the trails and ribbons that lead from the world to the node, so that they do not stretch across a jump.
    pub fn cut_strips(&mut self) {
        for (system, plan) in self.systems.iter_mut().zip(&self.program.0.plans) {
            system.cut_strips(plan);
        }
        self.drawn = false;
    }

    /// Changes to another world, so that what was left behind in the old one stays where it shows.
    pub fn rebase(&mut self, new_from_old: Affine2) {
        if new_from_old.is_finite() && new_from_old != Affine2::IDENTITY {
            let change = Pose::new(new_from_old);
            for pose in self.moved_from.iter_mut().chain([&mut self.pose]) {
                *pose = Pose::new(new_from_old * pose.transform);
            }
            for (system, plan) in self.systems.iter_mut().zip(&self.program.0.plans) {
                system.rebase(plan, &change, &self.pose);
            }
            self.drawn = false;
        }
    }

    /// Says which point of a larger world its own world counts from. Only [`particles`](Self::particles) adds it.
    #[doc(hidden)]
    pub fn set_origin(&mut self, origin: Vec2) {
        self.origin = origin;
    }

    /// The node's box, around the origin, and its corner radii clockwise from the top left, in effect units.
    ///
    /// Local particles that were born on its border move with their place on it.
    pub fn set_box(&mut self, size: Vec2, radii: [f32; 4]) {
        let before = Outline { size: self.outline.size, radii: self.outline.radii, ..Outline::default() };
        self.outline.set_box(size, radii);
        if (before.size, before.radii) != (self.outline.size, self.outline.radii) {
            self.follow_outline(ShapeKind::NodeBorder, &before);
        }
    }

    /// The line that the node draws, in effect units from its centre with y up. A point that is not finite is a gap.
    ///
    /// Local ribbons that were born on it move with their places on it.
    pub fn set_line(&mut self, points: impl IntoIterator<Item = Vec2>, closed: bool) {
        let before = Outline { line: std::mem::take(&mut self.outline.line), ..Outline::default() };
        self.outline.line = std::mem::take(&mut self.spare_line);
        self.outline.set_line(points.into_iter(), closed);
        if before.line != self.outline.line {
            self.follow_outline(ShapeKind::NodeLine, &before);
        }
        self.spare_line = before.line;
    }

    fn follow_outline(&mut self, changed: ShapeKind, before: &Outline) {
        for (system, plan) in self.systems.iter_mut().zip(&self.program.0.plans) {
            if plan.start.source.shape.kind == changed && plan.rows.anchor.is_some() {
                system.follow_outline(plan, before, &self.outline);
                self.drawn = false;
            }
        }
    }

    /// Where attracted particles fly, in effect units from the node's centre with y up.
    pub fn set_target(&mut self, target: Option<Vec2>) {
        if self.program.0.attracts && target.is_none_or(Vec2::is_finite) {
            if target.is_some() && self.asleep {
                self.set_asleep(false);
            }
            self.target = target;
        }
    }

    /// The viewport's width in effect units, which a particle's size limits are shares of. Until set, there are none.
    pub fn set_viewport_width(&mut self, width: f32) {
        if width.is_finite() && width.max(0.0) != self.viewport_width {
            (self.viewport_width, self.drawn) = (width.max(0.0), false);
        }
    }

    /// A box that nothing of it can ever leave, placed as its local parts are.
    ///
    /// It is `None` if there is no such box, and for an effect in world space or with a target. Those never sleep.
    pub fn reach(&self) -> Option<Rect> {
        let reach = self.program.0.reach.as_ref().filter(|_| self.target.is_none())?;
        Some(reach.rect(&self.pose, &self.outline, self.viewport_width))
    }

    /// While it sleeps, advancing costs next to nothing: its clock runs on and its events fire on time.
    ///
    /// On waking it replays at most its longest lifetime. Drawing wakes it. Without a [`reach`](Self::reach) it stays awake.
    pub fn set_asleep(&mut self, asleep: bool) {
        if self.asleep && !asleep {
            self.catch_up();
        }
        self.asleep = asleep && self.program.0.reach.is_some() && self.target.is_none();
        if self.asleep {
            self.rest();
        }
    }

    /// Brings its particles up to date after sleep, or prewarms them, as drawing does first.
    #[inline]
    pub fn wake(&mut self) {
        self.asleep = false;
        self.catch_up();
    }

    /// Whether it sleeps. Its particles are then out of date.
    pub fn is_asleep(&self) -> bool {
        self.asleep
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether it may still emit by itself.
    #[inline]
    pub fn is_emitting(&self) -> bool {
        !self.stopped && self.time() < self.emission_end
    }

    /// Whether nothing is alive and nothing more will be emitted. It then costs nothing.
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.announced || (!self.is_emitting() && self.owed == 0.0 && self.systems.iter().all(System::is_empty))
    }

    /// Whether a budget has ever cost it a particle, a trail or a mesh. The first time, it also logs a warning.
    pub fn is_over_budget(&self) -> bool {
        self.over_budget
    }

    /// Seconds played since the start.
    #[inline]
    pub fn time(&self) -> f64 {
        self.time + self.owed
    }

    /// How many particles are alive.
    pub fn particle_count(&self) -> usize {
        self.systems.iter().map(|system| system.pool.live).sum()
    }

    /// The live particles of the emitter with this index, oldest first.
    pub fn particles(&self, emitter: usize) -> Vec<Particle> {
        self.systems.get(emitter).map_or_else(Vec::new, |system| {
            system.particles(&self.program.0.plans[emitter], self.origin.extend(0.0).into())
        })
    }

    /// What to draw, from back to front, with no empty part. Until something changes, a second call costs nothing.
    #[inline]
    pub fn draw(&mut self) -> &[Part] {
        self.wake();
        if !std::mem::replace(&mut self.drawn, true) {
            self.redraw();
        }
        &self.parts
    }

    /// Gives the geometry of the last frame back to the canvases.
    fn return_parts(&mut self) {
        for part in self.parts.drain(..).filter(|part| !matches!(part.source, PartSource::Prop(_))) {
            self.canvases[part.canvas].take_back(part.geometry);
        }
    }

    fn redraw(&mut self) {
        self.return_parts();
        self.trim_geometry();
        let (compiled, shows_props) = (&*self.program.0, !self.program.0.props.is_empty() && !self.is_finished());
        let stage = Stage { pose: &self.pose, viewport_width: self.viewport_width, parts: compiled.sources.len() };
        let (mut room, mut overflowed) = (MOST_VERTICES, false);
        for (number, (&source, canvas)) in compiled.sources.iter().zip(&mut self.canvases).enumerate() {
            let part = match source {
                PartSource::Particles(index) | PartSource::Trails(index) => {
                    canvas.draw(number, source, &compiled.plans[index], &mut self.systems[index], &stage, &mut room)
                }
                PartSource::Prop(index) => Some(&compiled.props[index].geometry)
                    .filter(|prop| shows_props && !prop.is_empty())
                    .map(|prop| Part { source, space: Space::Local, geometry: prop.clone(), canvas: number }),
            };
            self.parts.extend(part);
            overflowed |= canvas.overflowed;
        }
        if overflowed {
            self.warn_of_budget();
        }
    }

    #[cold]
    fn warn_of_budget(&mut self) {
        if !std::mem::replace(&mut self.over_budget, true) {
            let name = self.program.effect().emitters.first().map_or("", |emitter| &emitter.name);
            let (live, births) = (Self::MAX_PARTICLES, Self::MAX_BIRTHS);
            log::warn!(
                "the effect whose first emitter is {name:?} is over its budget, so some of it is left out: it may have \
                 {live} live particles, {births} births in a step, 4 million points in trails, and 8 million vertices in \
                 trails and meshes"
            );
        }
    }
}
