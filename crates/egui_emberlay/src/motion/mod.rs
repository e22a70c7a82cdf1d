//! Timelines that drive egui's own widgets.

mod parts;
mod playing;

use egui::{AsIdSalt, Context, Id, InnerResponse, Response, Ui};
use emberlay::motion::{MotionAsset, MotionEvent};

pub(crate) use self::playing::MotionState;
use self::{
    parts::{PartId, WHOLE},
    playing::Request,
};
use crate::{
    Source, UiLook,
    commands::{Command, Remote},
    entries::Drawing,
    host,
    source::Loaded,
    state::State,
};

/// A motion with what code tells it in this pass: for [`UiExt::with_motion`](crate::UiExt::with_motion), or for a window.
///
/// The motion plays from the first pass in which it is shown, unless it is [`waiting`](Self::waiting).
#[derive(Clone, Debug)]
#[must_use = "give it to `with_motion`, or call `on_window`"]
pub struct UiMotion {
    source: Source<MotionAsset>,
    id_salt: Option<Id>,
    look: UiLook,
    request: Request,
}

impl<T: Into<Source<MotionAsset>>> From<T> for UiMotion {
    fn from(motion: T) -> Self {
        Self::new(motion)
    }
}

impl UiMotion {
    /// A [`Preset`](emberlay::motion::Preset), a [`MotionAsset`] or the path of a `.motion.ron` file.
    ///
    /// Keep an asset between passes: another one starts afresh, unless the motion has an [`id_salt`](Self::id_salt).
    pub fn new(motion: impl Into<Source<MotionAsset>>) -> Self {
        let look = UiLook::new(emberlay::Look::new());
        Self { source: motion.into(), id_salt: None, look, request: Request::default() }
    }

    /// Knows the motion by this value, and no longer by its asset or by its place among the `Ui`'s widgets.
    ///
    /// It then plays on when widgets before it come and go, and when it is given an edited asset.
    pub fn id_salt(self, salt: impl AsIdSalt) -> Self {
        Self { id_salt: Some(Id::new(salt)), ..self }
    }

    /// The look that the contents have at rest. Tracks can change its filters, backdrop, tilt and perspective.
    pub fn look(self, look: impl Into<UiLook>) -> Self {
        Self { look: look.into(), ..self }
    }

    /// Leaves the contents at rest until the motion is started, triggered or told to play a timeline.
    pub fn waiting(mut self) -> Self {
        self.request.waits = true;
        self
    }

    /// [Waits](Self::waiting), and plays from the start in each frame in which this holds, as for a click.
    pub fn start_if(self, now: bool) -> Self {
        self.waiting().command(now.then_some(Command::Restart))
    }

    /// Takes the transitions that wait for this trigger, in each frame in which `now` holds.
    pub fn trigger_if(self, trigger: &str, now: bool) -> Self {
        self.command(now.then(|| Command::Trigger(trigger.into())))
    }

    /// Plays a timeline from its start, in each frame in which `now` holds.
    pub fn play_if(self, timeline: &str, now: bool) -> Self {
        self.command(now.then(|| Command::Play(timeline.into())))
    }

    /// Sets one of the motion's `flags`.
    pub fn flag(mut self, flag: &str, on: bool) -> Self {
        self.request.orders.flags.push((flag.into(), on));
        self
    }

    /// Sets one of the motion's `values`.
    pub fn value(mut self, name: &str, value: f32) -> Self {
        self.request.orders.values.push((name.into(), value));
        self
    }

    fn command(mut self, command: Option<Command>) -> Self {
        self.request.orders.commands.extend(command);
        self
    }

    /// Moves a `Window`, `Modal`, `Popup` or `Area` that has been shown, with its frame and title bar.
    ///
    /// The contents have been added by then, so they have no parts, and as under [`UiLook::on_window`] know of no tilt.
    pub fn on_window(self, window: &Response) -> MotionResponse<()> {
        let pass = self.begin_pass(&window.ctx, window.layer_id.id.with("motion"), None);
        let look = pass.look.clone();
        let is_seen = look.may_show(window.rect, window.ctx.viewport_rect());
        look.on_window(window);
        pass.end(InnerResponse::new((), window.clone()), is_seen)
    }

    pub(crate) fn show<R>(self, ui: &mut Ui, add_contents: impl FnOnce(&mut Ui) -> R) -> MotionResponse<R> {
        let id = if self.id_salt.is_some() { ui.id() } else { ui.next_auto_id() };
        let pass = self.begin_pass(ui.ctx(), id, Some(ui));
        let shown = match pass.drawing {
            Some(motion) => show_part(ui, PartId { motion, key: WHOLE }, pass.look.clone(), add_contents),
            None => pass.look.clone().show(ui, add_contents),
        };
        let is_seen = ui.is_visible() && ui.opacity() > 0.0 && pass.look.may_show(shown.response.rect, ui.clip_rect());
        pass.end(shown, is_seen)
    }

    fn begin_pass(self, ctx: &Context, id: Id, ui: Option<&Ui>) -> Pass {
        let Self { source, id_salt, mut look, mut request } = self;
        let loaded = Loaded::new(ctx, source, id_salt);
        let drawing = loaded.asset.as_ref().map(|asset| {
            host::with_states(ctx, |states, _| {
                request
                    .orders
                    .commands
                    .extend(states.cues_for(ui).iter().filter_map(|cue| Command::of_cue(&cue.action)));
                let fits = |state: &State| matches!(state, State::Motion(state) if state.fits(&loaded));
                let new = || State::Motion(Box::new(MotionState::new(loaded.id, asset, &request)));
                let (drawing, state) = states.entries.claim(id, fits, new);
                if let State::Motion(state) = state {
                    #[cfg(feature = "fs")]
                    state.file.clone_from(&loaded.file);
                    state.begin_pass(ctx, asset, look.look(), &request);
                    look.set_pose(state.parts[WHOLE].pose.as_ref());
                }
                drawing
            })
        });
        Pass { drawing, look, request, loaded }
    }
}

/// A motion whose contents are being added.
struct Pass {
    /// `None` for a file that has never loaded.
    drawing: Option<Drawing>,
    /// With the pose of this pass.
    look: UiLook,
    request: Request,
    #[cfg_attr(not(feature = "fs"), expect(dead_code, reason = "only files have errors"))]
    loaded: Loaded<MotionAsset>,
}

impl Pass {
    fn end<R>(self, InnerResponse { inner, response }: InnerResponse<R>, is_seen: bool) -> MotionResponse<R> {
        let ctx = &response.ctx;
        let ended = self.drawing.and_then(|drawing| {
            with_state(ctx, drawing, |state| {
                let events = state.end_pass(ctx, &self.request);
                // The app has yet to show what it makes of the events.
                if !events.is_empty() || state.has_news_to_come() || (is_seen && state.is_playing()) {
                    ctx.request_repaint();
                }
                (events, state.is_playing())
            })
        });
        let (events, playing) = ended.unwrap_or_default();
        let has_ended = events.iter().any(|event| matches!(event, MotionEvent::Ended(_)));
        MotionResponse {
            inner,
            finished: has_ended && !playing,
            playing,
            events,
            #[cfg(feature = "fs")]
            error: self.loaded.error,
            remote: Remote::new(ctx, self.drawing),
            response,
        }
    }
}

/// Adds a named part to the motion around a `Ui`, if there is one.
pub(crate) fn add_part<R>(
    ui: &mut Ui,
    name: &str,
    mut look: UiLook,
    add_contents: impl FnOnce(&mut Ui) -> R,
) -> InnerResponse<R> {
    let part = PartId::around(ui).and_then(|PartId { motion, key: parent }| {
        let key = with_state(ui.ctx(), motion, |state| {
            let key = state.parts.add(parent, name, look.look())?;
            look.set_pose(state.parts[key].pose.as_ref());
            Some(key)
        });
        Some(PartId { motion, key: key?? })
    });
    match part {
        Some(part) => show_part(ui, part, look, add_contents),
        None => look.show(ui, add_contents),
    }
}

fn show_part<R>(ui: &mut Ui, part: PartId, look: UiLook, add_contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    look.show_in(ui, part.stack_info(), add_contents)
}

fn with_state<R>(ctx: &Context, drawing: Drawing, access: impl FnOnce(&mut MotionState) -> R) -> Option<R> {
    host::with_states(ctx, |states, _| match states.entries.get_mut(drawing)? {
        State::Motion(state) => Some(access(state)),
        _ => None,
    })
}

/// What the contents gave, and what their motion did in this pass.
#[derive(Debug)]
#[non_exhaustive]
pub struct MotionResponse<R> {
    /// What the closure returned.
    pub inner: R,
    /// The contents' response, with the box that they have at rest.
    pub response: Response,
    /// Markers, and timelines that started or ended, in order of time. Each comes in one pass only.
    pub events: Vec<MotionEvent>,
    /// Whether a timeline ended in this pass, and left the motion at rest. After a fade, the contents have gone.
    pub finished: bool,
    /// Whether anything moves, or will without a call from code.
    pub playing: bool,
    /// Why the file did not load, for as long as that is so.
    #[cfg(feature = "fs")]
    pub error: Option<emberlay_assets::Error>,
    remote: Remote,
}

impl<R> MotionResponse<R> {
    /// Whether a timeline passed the marker of this name in this pass.
    pub fn has_marker(&self, marker: &str) -> bool {
        self.events.iter().any(|event| event.is_marker(marker))
    }

    /// Whether the timeline of this name reached its end in this pass.
    pub fn has_ended(&self, timeline: &str) -> bool {
        self.events.iter().any(|event| event.is_end_of(timeline))
    }

    /// Plays the motion from the start, from the next pass on.
    pub fn start(&self) {
        self.remote.send(Command::Restart);
    }

    /// Takes the transitions that wait for this trigger, in the next pass.
    pub fn trigger(&self, trigger: &str) {
        self.remote.send(Command::Trigger(trigger.into()));
    }

    /// Plays a timeline from its start, from the next pass on.
    pub fn play(&self, timeline: &str) {
        self.remote.send(Command::Play(timeline.into()));
    }
}
