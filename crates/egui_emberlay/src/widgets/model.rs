use egui::{Color32, Response, Ui, Vec2, Widget};
use emberlay::{
    Color, Model, ModelInstance, Painter, Rect,
    effect::{EffectId, EffectPool},
    model::{ClipOptions, Light, ModelFraming},
};
use glam::Quat;

use super::{DEFAULT_SIZE, EffectView};
use crate::{
    ToEmberlay,
    clock::Clock,
    host,
    spot::{Show, Spot},
    state::{Draw, State},
};

/// A 3D model that fits its box: a widget, or something to [`Attach`](crate::Attach) to a widget.
///
/// The picture is drawn again only when it changes.
#[must_use = "add it to a Ui, or attach it to a widget"]
pub struct ModelView<'a> {
    model: &'a Model,
    size: Vec2,
    tint: Color,
    lit: bool,
    light: Light,
    framing: Option<ModelFraming>,
    rotation: Quat,
    spin: f32,
    field_of_view: Option<f32>,
    animation: Option<String>,
    clip: ClipOptions,
    restarts: bool,
    speed: f32,
    effects: Vec<EffectView<'a>>,
}

/// What a model did in this pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModelOutput {
    /// Whether a clip that plays [once](ModelView::once) came to its end. That holds in one pass for each playing.
    pub animation_ended: bool,
}

impl<'a> ModelView<'a> {
    /// A view of this model: lit, at rest and from its front.
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            size: DEFAULT_SIZE,
            tint: Color::WHITE,
            lit: true,
            light: Light::default(),
            framing: None,
            rotation: Quat::IDENTITY,
            spin: 0.0,
            field_of_view: None,
            animation: None,
            clip: ClipOptions::LOOP,
            restarts: false,
            speed: 1.0,
            effects: Vec::new(),
        }
    }

    /// The space that the view takes as a widget. The default is 100 by 100 points.
    pub fn size(self, size: impl Into<Vec2>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// Multiplies the model's colours.
    pub fn tint(self, tint: Color32) -> Self {
        Self { tint: tint.to_emberlay(), ..self }
    }

    /// Shows the model's colours as they are, with no light.
    pub fn unlit(self) -> Self {
        Self { lit: false, ..self }
    }

    /// Shades the model with this light, in place of a white one from the upper left.
    pub fn light(self, light: Light) -> Self {
        Self { light, ..self }
    }

    /// Has a part of the model fill the box's height, as for a bust. The rest is still drawn, so clip the view.
    pub fn framing(self, framing: ModelFraming) -> Self {
        Self { framing: Some(framing), ..self }
    }

    /// Turns the model, in effect space.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Keeps the model turning about its own upright axis, by this many degrees a second.
    pub fn spin(self, degrees: f32) -> Self {
        Self { spin: if degrees.is_finite() { degrees } else { 0.0 }, ..self }
    }

    /// Shows the model in perspective: the height of the box takes up this many degrees.
    pub fn field_of_view(self, degrees: f32) -> Self {
        Self { field_of_view: Some(degrees), ..self }
    }

    /// Loops the animation of this name, from the pass that first names it.
    ///
    /// An unknown name leaves the model at rest, and is logged once.
    pub fn animation(self, name: &str) -> Self {
        Self { animation: Some(name.into()), ..self }
    }

    /// Plays the animation once, and holds its last pose. [`Attach`](crate::Attach) the view to learn when it ends.
    pub fn once(self) -> Self {
        Self { clip: ClipOptions { looping: false, ..self.clip }, ..self }
    }

    /// Has another animation take over from the pose before in the course of this many seconds.
    pub fn fade(self, seconds: f32) -> Self {
        Self { clip: self.clip.with_fade(seconds), ..self }
    }

    /// Starts the animation again in each frame in which this holds, as for a click.
    pub fn restart_if(self, now: bool) -> Self {
        Self { restarts: now, ..self }
    }

    /// Multiplies the time that passes for animations and their fades.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed: if speed.is_finite() { speed } else { 0.0 }, ..self }
    }

    /// Adds an effect in the model's depth, so that particles pass behind it. It may be [on a bone](EffectView::bone).
    ///
    /// The effect's `scale` is then the model's units in one of its own, and 1 by default.
    pub fn effect(mut self, effect: EffectView<'a>) -> Self {
        self.effects.push(effect);
        self
    }
}

pub(crate) struct ModelState {
    instance: ModelInstance,
    rect: Rect,
    clock: Clock,
    /// In degrees.
    turned: f32,
    spin: f32,
    speed: f32,
}

impl ModelState {
    fn new(model: &Model) -> Self {
        let instance = ModelInstance::new(model.clone());
        Self { instance, rect: Rect::NOTHING, clock: Clock::default(), turned: 0.0, spin: 0.0, speed: 0.0 }
    }

    fn update(&mut self, view: &ModelView, spot: &Spot) -> ModelOutput {
        let seconds = self.clock.tick(spot.ctx);
        self.turned = (self.turned + self.spin * seconds) % 360.0;
        self.rect = spot.rect.to_emberlay();
        self.spin = view.spin;
        let instance = &mut self.instance;
        instance.color = view.tint;
        instance.lit = view.lit;
        instance.light = view.light;
        instance.field_of_view = view.field_of_view;
        instance.rotation = view.rotation * Quat::from_rotation_y(self.turned.to_radians());
        // The time since the last pass has gone by at that pass's speed.
        instance.advance(seconds * std::mem::replace(&mut self.speed, view.speed));
        if view.restarts {
            instance.restart_animation();
        }
        if let Err(error) = instance.play(view.animation.as_deref(), view.clip) {
            log::warn!("a model is at rest: {error}");
        }
        if let Err(error) = instance.set_framing(view.framing.as_ref()) {
            log::warn!("a model is not framed on its bone: {error}");
        }
        let animation_ended = instance.ended_animation().is_some();
        // The end must come on time even out of view, and the app has yet to show what it makes of it.
        if animation_ended || (!view.clip.looping && self.is_moving()) {
            spot.ctx.request_repaint();
        }
        ModelOutput { animation_ended }
    }

    fn is_moving(&self) -> bool {
        self.speed != 0.0 && self.instance.is_moving()
    }

    /// Tells the pool that an effect is on this model.
    pub fn carry(&self, pool: &mut EffectPool, effect: EffectId) {
        pool.set_model(effect, &self.instance, self.rect.size());
    }

    pub fn share_depth(&mut self, painter: &mut Painter) {
        painter.share_depth(&mut self.instance, self.rect);
    }
}

impl Show for ModelView<'_> {
    type Output = ModelOutput;

    fn show(self, spot: &Spot) -> ModelOutput {
        let fits = |state: &State| match state {
            State::Model(state) => std::ptr::eq(state.instance.model().data(), self.model.data()),
            _ => false,
        };
        let new = || State::Model(Box::new(ModelState::new(self.model)));
        let shown = host::with_states(spot.ctx, |states, _| {
            let (drawing, State::Model(state)) = states.entries.claim(spot.id, fits, new) else { return None };
            spot.mark(drawing);
            Some((drawing, state.update(&self, spot)))
        });
        let Some((drawing, output)) = shown else { return ModelOutput::default() };
        for mut effect in self.effects {
            effect.request.model = Some(drawing);
            effect.show(spot);
        }
        output
    }
}

impl Widget for ModelView<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        Spot::add(ui, self.size, self)
    }
}

impl Draw for ModelState {
    fn is_in_view(&mut self, painter: &Painter) -> bool {
        painter.is_visible(self.instance.reach(self.rect))
    }

    fn paint(&mut self, painter: &mut Painter) -> bool {
        painter.model(&mut self.instance, self.rect);
        self.spin != 0.0 || self.is_moving()
    }
}
