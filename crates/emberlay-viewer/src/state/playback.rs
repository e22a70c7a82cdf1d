//! Time: playing, stepping and scrubbing.

use emberlay_scene::Scene;

/// The step in which a moment is reached, in seconds.
const FRAME: f64 = 1.0 / 60.0;
/// A time this near to a whole frame, in frames, was reached by whole frames and is off only by rounding.
const ROUNDING: f64 = 1e-3;
/// The most seconds that are played to reach a scene's start.
pub const MAX_START_SECONDS: f32 = 30.0;
/// The length of the timeline for a scene that states none, and the limits for one that does, in seconds.
const DEFAULT_LOOP_SECONDS: f32 = 5.0;
const MIN_LOOP_SECONDS: f32 = 0.1;
const MAX_LOOP_SECONDS: f32 = 120.0;
/// An edit of a start value, such as `size`, shows on new particles only. Past this lifetime, that is too late.
const MAX_EDIT_WAIT_SECONDS: f32 = 3.0;

pub struct Playback {
    pub playing: bool,
    pub speed: f32,
    /// Whether the pointer holds the playhead.
    pub is_scrubbing: bool,
    seed: u32,
    /// The moment that the scene has yet to reach.
    goal: Option<f64>,
}

impl Default for Playback {
    fn default() -> Self {
        Self { playing: true, speed: 1.0, is_scrubbing: false, seed: 0, goal: None }
    }
}

/// A scene runs on for ever. The playhead goes from 0 to `end` once, and then from `start` to `end` again and again.
pub struct Timeline {
    start: f64,
    pub end: f64,
}

impl Timeline {
    pub fn of(scene: &Scene) -> Self {
        let start = f64::from(scene.start_time().min(MAX_START_SECONDS));
        let seconds = scene.duration().unwrap_or(DEFAULT_LOOP_SECONDS).clamp(MIN_LOOP_SECONDS, MAX_LOOP_SECONDS);
        Self { start, end: start + f64::from(seconds) }
    }

    fn playhead(&self, time: f64) -> f64 {
        if time <= self.end + FRAME / 2.0 { time } else { self.start + (time - self.start) % (self.end - self.start) }
    }
}

impl Playback {
    /// Starts a scene where the version before it was, or else at its own start.
    pub fn begin(&mut self, scene: &mut Scene, before: Option<&Scene>) {
        scene.set_seed(self.seed.into());
        self.goal = Some(before.map_or(Timeline::of(scene).start, |before| self.playhead(before)));
    }

    /// Has a scene that was saved while it played go on with the particles of the version before, where that can be done.
    ///
    /// Otherwise the scene is played up to the same moment.
    pub fn play_on(&mut self, scene: &mut Scene, before: &mut Scene) {
        let is_running = self.playing && !self.is_scrubbing && self.goal.is_none();
        if !(is_running && renews_particles_soon(before) && scene.play_on_from(before)) {
            self.begin(scene, Some(before));
        }
    }

    pub fn playhead(&self, scene: &Scene) -> f64 {
        self.goal.unwrap_or_else(|| Timeline::of(scene).playhead(scene.time()))
    }

    pub fn seed(&self) -> u32 {
        self.seed
    }

    /// Shows the same moment with other random numbers.
    pub fn set_seed(&mut self, scene: &mut Scene, seed: u32) {
        self.goal = Some(self.playhead(scene));
        self.seed = seed;
        scene.set_seed(seed.into());
    }

    /// Goes to a whole frame, always by the same steps, so that a moment looks the same each time.
    pub fn seek(&mut self, scene: &mut Scene, time: f64) {
        let frames = (time / FRAME).round().max(0.0);
        let played = scene.time() / FRAME;
        if played > frames + ROUNDING || (played - played.round()).abs() > ROUNDING {
            scene.restart();
        }
        self.goal = Some(frames * FRAME);
    }

    pub fn restart(&mut self, scene: &mut Scene) {
        self.seek(scene, 0.0);
        self.playing = true;
    }

    pub fn step_back(&mut self, scene: &mut Scene) {
        self.seek(scene, self.playhead(scene) - FRAME);
        self.playing = false;
    }

    pub fn step_forward(&mut self, scene: &mut Scene) {
        scene.update(FRAME as f32);
        self.playing = false;
    }

    /// Goes on towards a moment that was sought, while `has_time`. Otherwise plays for `elapsed` seconds, if any.
    ///
    /// Returns whether the scene is on the move, so that another frame should follow.
    pub fn advance(&mut self, scene: &mut Scene, elapsed: Option<f32>, has_time: impl Fn() -> bool) -> bool {
        if let Some(goal) = self.goal {
            let has_arrived = |scene: &Scene| scene.time() > goal - FRAME / 2.0;
            while !has_arrived(scene) && has_time() {
                scene.update(FRAME as f32);
            }
            self.goal.take_if(|_| has_arrived(scene));
            return true;
        }
        let is_playing = self.playing && !self.is_scrubbing;
        if is_playing && let Some(elapsed) = elapsed {
            scene.update(elapsed * self.speed);
        }
        is_playing
    }
}

fn renews_particles_soon(scene: &Scene) -> bool {
    let mut players = scene.nodes().flat_map(|node| scene.players(node.id()));
    players.all(|player| player.asset().longest_lifetime() <= MAX_EDIT_WAIT_SECONDS)
}
