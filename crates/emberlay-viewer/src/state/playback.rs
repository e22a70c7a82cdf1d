//! Time: playing, stepping and scrubbing, with what the artist has pressed on the way.

use std::{collections::VecDeque, ops::Range};

use emberlay::{motion::MotionEvent, particles::Simulation};
use emberlay_headless::motion::{Order, Script};
use emberlay_scene::Scene;

use super::orders;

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
/// How many of the latest markers are remembered.
const MAX_MARKERS: usize = 256;

pub struct Playback {
    pub playing: bool,
    pub speed: f32,
    /// Whether the pointer holds the playhead.
    pub is_scrubbing: bool,
    /// The seconds that play again and again, each time from a scene that starts anew.
    pub loop_range: Option<Range<f64>>,
    seed: u32,
    /// The moment that the scene has yet to reach.
    goal: Option<f64>,
    /// What the artist has pressed. Every way to a moment replays it.
    script: Script,
    /// Those that the scene has passed since time 0, from the earliest.
    markers: VecDeque<PassedMarker>,
    /// Whether the scene has timelines to tell apart. It does not repeat itself, so its playhead does not go round.
    has_states: bool,
}

pub struct PassedMarker {
    /// The end of the frame that reported it.
    pub time: f64,
    pub name: String,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            playing: true,
            speed: 1.0,
            is_scrubbing: false,
            loop_range: None,
            seed: 0,
            goal: None,
            script: Script::default(),
            markers: VecDeque::new(),
            has_states: false,
        }
    }
}

impl Playback {
    /// Starts a scene where the version before it was, or else at its own start.
    pub fn begin(&mut self, scene: &mut Scene, before: Option<&Scene>) {
        self.goal = Some(before.map_or(start_of(scene), |before| self.playhead(before)));
        self.has_states = has_states(scene);
        scene.set_seed(self.seed.into());
        self.rewind(scene);
    }

    /// Has a scene that was saved while it played go on with the particles of the version before, where that can be done.
    ///
    /// Otherwise the scene is played up to the same moment.
    pub fn play_on(&mut self, scene: &mut Scene, before: &mut Scene) {
        let is_running = self.playing && !self.is_scrubbing && self.goal.is_none();
        if is_running && renews_particles_soon(before) && scene.play_on_from(before) {
            self.has_states = has_states(scene);
        } else {
            self.begin(scene, Some(before));
        }
    }

    /// Goes on with a scene that has taken over from an earlier version.
    pub fn follow_edit(&mut self, scene: &Scene) {
        self.has_states = has_states(scene);
    }

    /// Plays the same moment anew where an edit of an effect would not show soon by itself.
    pub fn show_edit(&mut self, scene: &mut Scene, has_no_later_births: bool) {
        if !self.playing || has_no_later_births || !renews_particles_soon(scene) {
            self.goal = Some(self.playhead(scene));
            self.rewind(scene);
        }
    }

    /// The end of the ruler, which leaves as much time after the last press as the scene has after its start.
    pub fn end(&self, scene: &Scene) -> f64 {
        let seconds = scene.duration().unwrap_or(DEFAULT_LOOP_SECONDS).clamp(MIN_LOOP_SECONDS, MAX_LOOP_SECONDS);
        start_of(scene).max(self.script.last_time().unwrap_or(0.0)) + f64::from(seconds)
    }

    /// A scene runs on for ever. At the end, the playhead waits, or goes back to the scene's start again and again.
    pub fn playhead(&self, scene: &Scene) -> f64 {
        let (time, start, end) = (scene.time(), start_of(scene), self.end(scene));
        match self.goal {
            Some(goal) => goal,
            None if time <= end + FRAME / 2.0 => time,
            None if self.loop_range.as_ref().is_some_and(|range| time <= range.end) => time,
            None if self.has_states => end,
            None => start + (time - start) % (end - start),
        }
    }

    pub fn script(&self) -> &Script {
        &self.script
    }

    pub fn markers(&self) -> &VecDeque<PassedMarker> {
        &self.markers
    }

    /// Gives an order at the playhead, in place of those that were given later on.
    pub fn give(&mut self, scene: &mut Scene, order: Order) {
        // A scene that has run on past the ruler goes back to its end, so that seeking can reach what follows.
        if self.goal.is_none() && self.playhead(scene) < scene.time() {
            self.seek(scene, self.playhead(scene));
        }
        self.script.record(self.playhead(scene), order);
        self.play(scene, 0.0);
    }

    pub fn forget_orders(&mut self, scene: &mut Scene) {
        self.script = Script::default();
        self.rewind(scene);
        self.restart(scene);
    }

    /// Moves the scene on by one frame, and gives it the orders on the way.
    pub fn play(&mut self, scene: &mut Scene, seconds: f64) {
        self.script.play(scene, seconds, |scene, seconds| {
            scene.update(seconds as f32);
            for reported in scene.motion_events() {
                let MotionEvent::Marker(name) = &reported.event else { continue };
                let prefix = scene.node(reported.node).and_then(orders::prefix).unwrap_or_default();
                self.markers.push_back(PassedMarker { time: scene.time(), name: prefix + name });
            }
        });
        self.markers.drain(..self.markers.len().saturating_sub(MAX_MARKERS));
    }

    fn rewind(&mut self, scene: &mut Scene) {
        self.script.rewind(scene);
        self.markers.clear();
        self.play(scene, 0.0);
    }

    pub fn seed(&self) -> u32 {
        self.seed
    }

    /// Shows the same moment with other random numbers.
    pub fn set_seed(&mut self, scene: &mut Scene, seed: u32) {
        self.goal = Some(self.playhead(scene));
        self.seed = seed;
        scene.set_seed(seed.into());
        self.rewind(scene);
    }

    /// Goes to a whole frame, always by the same steps, so that a moment looks the same each time.
    pub fn seek(&mut self, scene: &mut Scene, time: f64) {
        let frames = (time / FRAME).round().max(0.0);
        let played = scene.time() / FRAME;
        if played > frames + ROUNDING || (played - played.round()).abs() > ROUNDING {
            self.rewind(scene);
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
        self.play(scene, FRAME);
        self.playing = false;
    }

    /// Goes on towards a moment that was sought, while `has_time`. Otherwise plays for `elapsed` seconds, if any.
    ///
    /// Returns whether the scene is on the move, so that another frame should follow.
    pub fn advance(&mut self, scene: &mut Scene, elapsed: Option<f32>, has_time: impl Fn() -> bool) -> bool {
        let was_seeking = self.goal.is_some();
        self.approach_goal(scene, &has_time);
        // A drag that has each frame's moment played anew must not stop the clock.
        let is_playing = self.playing && !self.is_scrubbing && self.goal.is_none();
        if is_playing && let Some(elapsed) = elapsed {
            self.play(scene, (elapsed * self.speed).min(Simulation::MAX_FRAME).into());
            if let Some(range) = self.loop_range.clone().filter(|range| scene.time() >= range.end) {
                self.rewind(scene);
                self.seek(scene, range.start);
                self.approach_goal(scene, &has_time);
            }
        }
        was_seeking || is_playing
    }

    fn approach_goal(&mut self, scene: &mut Scene, has_time: &impl Fn() -> bool) {
        let Some(goal) = self.goal else { return };
        let has_arrived = |scene: &Scene| scene.time() > goal - FRAME / 2.0;
        while !has_arrived(scene) && has_time() {
            self.play(scene, FRAME);
        }
        self.goal.take_if(|_| has_arrived(scene));
    }
}

fn start_of(scene: &Scene) -> f64 {
    scene.start_time().min(MAX_START_SECONDS).into()
}

fn has_states(scene: &Scene) -> bool {
    !orders::offers(scene, &Script::default()).is_empty()
}

fn renews_particles_soon(scene: &Scene) -> bool {
    let mut players = scene.nodes().flat_map(|node| scene.players(node.id()));
    players.all(|player| player.asset().longest_lifetime() <= MAX_EDIT_WAIT_SECONDS)
}
