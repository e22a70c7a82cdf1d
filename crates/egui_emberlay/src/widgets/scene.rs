use std::borrow::Cow;

use egui::{AsIdSalt, Color32, Id, PointerButton, Response, Sense, Ui, Vec2, Widget, load::SizedTexture};
use emberlay::{Color, Image, motion::KeyValue};
use emberlay_scene::{SceneAsset, SceneEvent, SceneEventKind, SceneHit, SceneWidget};

use super::{DEFAULT_SIZE, SceneState};
use crate::{
    Source, ToEmberlay,
    commands::{Command, Orders, Remote},
    host,
    source::Loaded,
    spot::{Show, Spot},
};

/// A whole animated scene: a widget, or something to [`Attach`](crate::Attach) to a widget. Needs the feature `scene`.
///
/// The scene plays from the first pass in which it is shown. It fills its box by its own `scaling`, and is not cut to it.
///
/// Setters name nodes as tracks do (`"title"`, `"card *"`, `"card 2/title"`), and cost little while their values stay the
/// same. A value lasts until another is set, also through a reload. An unknown name is logged once.
#[must_use = "add it to a Ui, or attach it to a widget"]
pub struct SceneView<'a> {
    source: Source<SceneAsset>,
    id_salt: Option<Id>,
    size: Option<Vec2>,
    request: Request<'a>,
}

/// What a view asks for in one pass.
#[derive(Default)]
pub(super) struct Request<'a> {
    pub settings: Vec<(&'a str, Setting<'a>)>,
    pub orders: Orders,
    pub control: Option<Control<'a>>,
}

type Control<'a> = Box<dyn FnOnce(&mut SceneWidget) + 'a>;

/// A value for a node.
pub(super) enum Setting<'a> {
    Text(Cow<'a, str>),
    Number(f64),
    Color(Color),
    Image(&'a Image),
    Texture(SizedTexture),
    Hidden(bool),
    Property(&'a str, KeyValue),
}

impl<'a> SceneView<'a> {
    /// A view of a [`ScenePreset`](emberlay_scene::ScenePreset), a [`SceneAsset`] or the path of a `.scene.ron` file.
    ///
    /// Keep an asset between passes: another one starts afresh, unless the view has an [`id_salt`](Self::id_salt).
    pub fn new(scene: impl Into<Source<SceneAsset>>) -> Self {
        Self { source: scene.into(), id_salt: None, size: None, request: Request::default() }
    }

    /// Tells the view from the others on its widget by this value, and no longer by its asset.
    ///
    /// The scene then plays on when it is given an edited asset, and starts afresh with another value.
    pub fn id_salt(self, salt: impl AsIdSalt) -> Self {
        Self { id_salt: Some(Id::new(salt)), ..self }
    }

    /// The space that the view takes as a widget. The default is the scene's own `size`.
    pub fn size(self, size: impl Into<Vec2>) -> Self {
        Self { size: Some(size.into()), ..self }
    }

    /// Sets a node's text.
    pub fn text(self, node: &'a str, text: impl Into<Cow<'a, str>>) -> Self {
        self.with(node, Setting::Text(text.into()))
    }

    /// Sets the number that a node's text shows, or counts up to.
    pub fn number(self, node: &'a str, number: f64) -> Self {
        self.with(node, Setting::Number(number))
    }

    /// Sets the colour of what a node draws, or else of its fill.
    pub fn color(self, node: &'a str, color: Color32) -> Self {
        self.with(node, Setting::Color(color.to_emberlay()))
    }

    /// Sets a node's image.
    pub fn image(self, node: &'a str, image: &'a Image) -> Self {
        self.with(node, Setting::Image(image))
    }

    /// Sets a node's image to one of egui's textures, such as a `&TextureHandle`, which the app must keep.
    ///
    /// A native texture is copied in each frame, at the size that is given with it.
    pub fn texture(self, node: &'a str, texture: impl Into<SizedTexture>) -> Self {
        self.with(node, Setting::Texture(texture.into()))
    }

    /// Hides a node with all that is in it, or shows it again.
    pub fn hidden(self, node: &'a str, hidden: bool) -> Self {
        self.with(node, Setting::Hidden(hidden))
    }

    /// Sets any property of a node, by the path that a track would give.
    pub fn set(self, node: &'a str, property: &'a str, value: impl Into<KeyValue>) -> Self {
        self.with(node, Setting::Property(property, value.into()))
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

    /// Takes the transitions that wait for this trigger, in each frame in which `now` holds.
    pub fn trigger_if(self, trigger: &str, now: bool) -> Self {
        self.command(now.then(|| Command::Trigger(trigger.into())))
    }

    /// Plays a timeline from its start, in each frame in which `now` holds.
    pub fn play_if(self, timeline: &str, now: bool) -> Self {
        self.command(now.then(|| Command::Play(timeline.into())))
    }

    /// Plays the whole scene from the start, in each frame in which this holds.
    pub fn restart_if(self, now: bool) -> Self {
        self.command(now.then_some(Command::Restart))
    }

    /// Hands over the playing copy in each pass, after the setters, for all that has no method here.
    ///
    /// The closure must not call into this crate.
    pub fn control(mut self, control: impl FnOnce(&mut SceneWidget) + 'a) -> Self {
        self.request.control = Some(Box::new(control));
        self
    }

    /// Adds the view as a widget that senses clicks, and tells what the scene did.
    pub fn show(self, ui: &mut Ui) -> SceneResponse {
        self.add(ui, Sense::click())
    }

    fn add(self, ui: &mut Ui, sense: Sense) -> SceneResponse {
        let loaded = Loaded::new(ui.ctx(), self.source, self.id_salt);
        let own_size = loaded.asset.as_ref().map(|asset| asset.design_size().to_array().into());
        let response = Spot::allocate(ui, self.size.or(own_size).unwrap_or(DEFAULT_SIZE), sense);
        show_at(&Spot::over(ui, &response), loaded, self.request)
    }

    fn with(mut self, node: &'a str, setting: Setting<'a>) -> Self {
        self.request.settings.push((node, setting));
        self
    }

    fn command(mut self, command: Option<Command>) -> Self {
        self.request.orders.commands.extend(command);
        self
    }
}

impl Show for SceneView<'_> {
    type Output = SceneResponse;

    fn show(self, spot: &Spot) -> SceneResponse {
        show_at(spot, Loaded::new(spot.ctx, self.source, self.id_salt), self.request)
    }
}

impl Widget for SceneView<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        self.add(ui, Sense::hover()).response
    }
}

fn show_at(spot: &Spot, loaded: Loaded<SceneAsset>, request: Request) -> SceneResponse {
    let response = spot.widget.expect("only a burst has no widget").clone();
    let is_clicked = response.clicked_by(PointerButton::Primary);
    let pointer = spot.pointer().filter(|_| is_clicked || response.hovered());
    let shown = host::with_states(spot.ctx, |states, _| SceneState::show(states, spot, &loaded, request, pointer));
    // The app has yet to show what it makes of these.
    if !shown.events.is_empty() {
        spot.ctx.request_repaint();
    }
    SceneResponse {
        events: shown.events,
        clicked_node: shown.hit.clone().filter(|_| is_clicked),
        hovered_node: shown.hit.filter(|_| response.hovered()),
        #[cfg(feature = "fs")]
        error: loaded.error,
        remote: Remote::new(spot.ctx, shown.drawing),
        response,
    }
}

/// What a scene did in this pass, and what the pointer did to its nodes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneResponse {
    /// The response of the view's widget, or of the one that it is attached to.
    pub response: Response,
    /// Markers, timelines that started or ended, and the events of effects and models. Each comes in one pass only.
    pub events: Vec<SceneEvent>,
    /// The topmost node under the pointer, while the widget is hovered.
    pub hovered_node: Option<SceneHit>,
    /// The topmost node under the pointer, if the primary button has clicked the widget.
    pub clicked_node: Option<SceneHit>,
    /// Why the file did not load, for as long as that is so.
    #[cfg(feature = "fs")]
    pub error: Option<emberlay_assets::Error>,
    remote: Remote,
}

impl SceneResponse {
    /// Whether the pointer is on the node of this name, or on one in it.
    pub fn hovered(&self, node: &str) -> bool {
        self.hovered_node.as_ref().is_some_and(|hit| hit.is_in(node))
    }

    /// Whether the node of this name, or one in it, was clicked.
    pub fn clicked(&self, node: &str) -> bool {
        self.clicked_node.as_ref().is_some_and(|hit| hit.is_in(node))
    }

    /// Whether a timeline passed the marker of this name in this pass.
    pub fn has_marker(&self, marker: &str) -> bool {
        self.events.iter().any(|event| event.marker() == Some(marker))
    }

    /// Whether a timeline of this name reached its end in this pass.
    pub fn has_ended(&self, timeline: &str) -> bool {
        self.events
            .iter()
            .any(|event| matches!(&event.kind, SceneEventKind::Motion(event) if event.is_end_of(timeline)))
    }

    /// Takes the transitions that wait for this trigger, in the next pass.
    pub fn trigger(&self, trigger: &str) {
        self.remote.send(Command::Trigger(trigger.into()));
    }

    /// Plays a timeline from its start, from the next pass on.
    pub fn play(&self, timeline: &str) {
        self.remote.send(Command::Play(timeline.into()));
    }

    /// Plays the whole scene from the start, from the next pass on.
    pub fn restart(&self) {
        self.remote.send(Command::Restart);
    }
}
