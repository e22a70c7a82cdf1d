//! Which clips a model plays, and how they fade into each other.

use super::{AnimationClip, ModelData, ModelInstance};

/// The most clips that are blended at once. When fades are interrupted more often, the oldest clip gives way.
const MAX_LAYERS: usize = 8;

/// A moment in one of a model's animations.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playback {
    /// The animation's index. One that does not exist leaves the model at rest.
    pub animation: usize,
    /// Seconds since the animation began.
    pub time: f32,
    /// Whether the animation starts again at its end, or holds its last pose.
    pub looping: bool,
}

impl Playback {
    /// A looping animation at this time.
    pub fn new(animation: usize, time: f32) -> Self {
        Self { animation, time, looping: true }
    }

    fn duration(self, model: &ModelData) -> Option<f32> {
        model.animations.get(self.animation).map(AnimationClip::duration)
    }

    /// The same moment with its time inside the clip, so that a finished clip counts as unchanged.
    fn clamped(self, model: &ModelData) -> Option<Self> {
        let duration = self.duration(model).filter(|_| self.time.is_finite())?;
        let loops = self.looping && duration > 0.0;
        Some(Self { time: if loops { self.time.rem_euclid(duration) } else { self.time.clamp(0.0, duration) }, ..self })
    }
}

/// How [`ModelInstance::play`] plays a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipOptions {
    /// Whether the clip starts again at its end, or holds its last pose and [says so](ModelInstance::ended_animation).
    pub looping: bool,
    /// The seconds over which the clip takes over from the pose before. Both clips play on meanwhile.
    pub fade: f32,
}

impl ClipOptions {
    /// In a loop, with no fade.
    pub const LOOP: Self = Self { looping: true, fade: 0.0 };
    /// Once, with no fade.
    pub const ONCE: Self = Self { looping: false, fade: 0.0 };

    /// Sets [`fade`](Self::fade).
    #[must_use]
    pub fn with_fade(self, seconds: f32) -> Self {
        Self { fade: seconds, ..self }
    }
}

/// A model has no animation of the name that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the model has no animation named {name:?}: choose from {available:?}")]
#[non_exhaustive]
pub struct UnknownAnimation {
    /// The name that was asked for.
    pub name: String,
    /// The names of the model's animations.
    pub available: Vec<String>,
}

/// What an instance keeps of its clips besides its [`playback`](ModelInstance::playback).
#[derive(Clone, Debug, Default)]
pub(super) struct ClipState {
    /// The oldest first.
    outgoing: Vec<Outgoing>,
    /// What rounding has left out of the playback's time, so that many short frames add up to one long one.
    remainder: f64,
    /// Whether a clip, or none, has been chosen before. The first has nothing to fade from.
    has_started: bool,
    restarts: bool,
    /// How often the pose has changed in no time.
    cuts: u32,
    /// Whether the clip's end has been reached and reported.
    is_over: bool,
    /// The clip that ended in the last advance.
    ended: Option<usize>,
    /// The name that was last asked for, if the model lacks it.
    unknown_name: Option<String>,
}

/// A clip, or the pose at rest, that the next one is taking over from.
#[derive(Clone, Copy, Debug)]
struct Outgoing {
    playback: Option<Playback>,
    elapsed: f32,
    fade: f32,
}

/// A pose: each layer is blended over the result of those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Blend {
    layers: [BlendLayer; MAX_LAYERS],
    count: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct BlendLayer {
    /// With its time inside a clip that exists. `None` is the pose at rest.
    pub playback: Option<Playback>,
    /// From 0 to 1. The first layer's is 1.
    pub weight: f32,
}

impl Blend {
    /// No layer at all is the pose at rest.
    pub fn layers(&self) -> &[BlendLayer] {
        &self.layers[..self.count]
    }
}

impl ModelInstance {
    /// Loops the animation of this name from its start, unless it is playing already. `None` puts the model at rest.
    ///
    /// So does an unknown name, which is an error only the first time in a row. A host may thus call this in every
    /// frame, and log each error that it gets.
    pub fn set_animation(&mut self, name: Option<&str>) -> Result<(), UnknownAnimation> {
        self.choose_animation(name, 0.0)
    }

    /// Like [`set_animation`](Self::set_animation), for a clip that fades in or plays once.
    ///
    /// A fade may be interrupted: the next clip then takes over from the blend, which goes on beneath it. An instance's
    /// first clip does not fade in. A loop that is told to play once ends with its present lap.
    pub fn play(&mut self, name: Option<&str>, options: ClipOptions) -> Result<(), UnknownAnimation> {
        let result = self.choose_animation(name, options.fade);
        if let Some(playback) = self.playback.as_mut().filter(|playback| playback.looping != options.looping) {
            *playback =
                Playback { looping: options.looping, ..playback.clamped(self.model.data()).unwrap_or(*playback) };
        }
        result
    }

    /// Has the next [`play`](Self::play) start its clip afresh, even if that is the one that is playing.
    pub fn restart_animation(&mut self) {
        self.clips.restarts = true;
    }

    /// Forgets every clip and fade, as if the instance were new.
    pub fn reset_animation(&mut self) {
        self.playback = None;
        self.clips = ClipState::default();
    }

    fn choose_animation(&mut self, name: Option<&str>, fade: f32) -> Result<(), UnknownAnimation> {
        let animation = name.and_then(|name| self.model.find_animation(name));
        let clips = &mut self.clips;
        let had_started = std::mem::replace(&mut clips.has_started, true) || self.playback.is_some();
        let is_under_way = clips.is_over || self.playback.is_some_and(|playback| playback.time != 0.0);
        let restarts = std::mem::take(&mut clips.restarts) && is_under_way;
        if restarts || self.playback.map(|playback| playback.animation) != animation {
            if had_started && fade > 0.0 && fade.is_finite() {
                clips.outgoing.drain(..clips.outgoing.len().saturating_sub(MAX_LAYERS - 2));
                clips.outgoing.push(Outgoing { playback: self.playback, elapsed: 0.0, fade });
            } else {
                clips.outgoing.clear();
                clips.cuts = clips.cuts.wrapping_add(1);
            }
            self.playback = animation.map(|animation| Playback::new(animation, 0.0));
            clips.remainder = 0.0;
            clips.is_over = false;
        }
        let unknown = name.filter(|_| animation.is_none());
        if unknown == clips.unknown_name.as_deref() {
            return Ok(());
        }
        clips.unknown_name = unknown.map(str::to_owned);
        unknown.map_or(Ok(()), |name| self.model.check_animation(name))
    }

    /// Moves the clips and their fades on. Negative seconds take the clips back, and a time that is not finite is 0.
    pub fn advance(&mut self, seconds: f32) {
        let clips = &mut self.clips;
        clips.ended = None;
        if !seconds.is_finite() || seconds == 0.0 {
            return;
        }
        for outgoing in &mut clips.outgoing {
            outgoing.elapsed += seconds.abs();
            outgoing.playback.iter_mut().for_each(|playback| playback.time += seconds);
        }
        // A clip that has faded in hides all before it.
        let hidden = clips.outgoing.iter().rposition(|outgoing| outgoing.elapsed >= outgoing.fade);
        clips.outgoing.drain(..hidden.map_or(0, |last| last + 1));

        let Some(playback) = &mut self.playback else { return };
        let time = f64::from(playback.time) + clips.remainder + f64::from(seconds);
        playback.time = time as f32;
        clips.remainder = if playback.time.is_finite() { time - f64::from(playback.time) } else { 0.0 };
        let duration = if playback.looping { None } else { playback.duration(self.model.data()) };
        let end = duration.map(|duration| if seconds > 0.0 { duration } else { 0.0 });
        let reached = end.filter(|end| (playback.time - end) * seconds >= 0.0);
        let was_over = std::mem::replace(&mut clips.is_over, reached.is_some());
        if let Some(end) = reached {
            playback.time = end;
            clips.remainder = 0.0;
            clips.ended = (!was_over).then_some(playback.animation);
        }
    }

    /// The name of the clip that played once, and came to its end in the last [`advance`](Self::advance).
    ///
    /// Each playing ends once, at any frame rate. A clip that another has taken over from does not end.
    pub fn ended_animation(&self) -> Option<&str> {
        Some(&self.model.data().animations.get(self.clips.ended?)?.name)
    }

    /// Whether advancing may change the pose or end a clip. A host that draws on demand then asks for another frame.
    pub fn is_moving(&self) -> bool {
        !self.clips.outgoing.is_empty() || self.playback.is_some_and(|playback| playback.looping || !self.clips.is_over)
    }

    /// A number that changes whenever a clip takes over with no fade, so that bones jump.
    pub(crate) fn cuts(&self) -> u32 {
        self.clips.cuts
    }

    /// Whether the pose may be other than that at rest.
    pub(super) fn is_posed(&self) -> bool {
        self.playback.is_some() || !self.clips.outgoing.is_empty()
    }

    pub(super) fn blend(&self) -> Blend {
        let outgoing = &self.clips.outgoing;
        let playbacks = outgoing.iter().map(|outgoing| outgoing.playback).chain([self.playback]);
        let weights = [1.0].into_iter().chain(outgoing.iter().map(|outgoing| outgoing.elapsed / outgoing.fade));
        let mut blend = Blend { count: outgoing.len() + 1, ..Blend::default() };
        for (layer, (playback, weight)) in blend.layers.iter_mut().zip(playbacks.zip(weights)) {
            *layer = BlendLayer { playback: playback.and_then(|playback| playback.clamped(self.model.data())), weight };
        }
        blend
    }
}
