use egui::{Color32, Response, Ui, Vec2, Widget};
use emberlay::{Color, Model, ModelInstance, Painter, Rect};
use glam::Quat;

use super::DEFAULT_SIZE;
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
    rotation: Quat,
    spin: f32,
    field_of_view: Option<f32>,
    animation: Option<String>,
}

impl<'a> ModelView<'a> {
    /// A view of this model: lit, at rest and from its front.
    pub fn new(model: &'a Model) -> Self {
        let (size, tint, rotation) = (DEFAULT_SIZE, Color::WHITE, Quat::IDENTITY);
        Self { model, size, tint, lit: true, rotation, spin: 0.0, field_of_view: None, animation: None }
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
}

pub(crate) struct ModelState {
    instance: ModelInstance,
    rect: Rect,
    clock: Clock,
    /// In degrees.
    turned: f32,
    spin: f32,
}

impl Show for ModelView<'_> {
    type Output = ();

    fn show(self, spot: &Spot) {
        let fits = |state: &State| match state {
            State::Model(state) => std::ptr::eq(state.instance.model().data(), self.model.data()),
            _ => false,
        };
        let new = || {
            let (instance, clock) = (ModelInstance::new(self.model.clone()), Clock::default());
            State::Model(Box::new(ModelState { instance, rect: Rect::NOTHING, clock, turned: 0.0, spin: 0.0 }))
        };
        host::with_states(spot.ctx, |states, _| {
            let (drawing, State::Model(state)) = states.entries.claim(spot.id, fits, new) else { return };
            let seconds = state.clock.tick(spot.ctx);
            state.turned = (state.turned + state.spin * seconds) % 360.0;
            state.rect = spot.rect.to_emberlay();
            state.spin = self.spin;
            let instance = &mut state.instance;
            instance.color = self.tint;
            instance.lit = self.lit;
            instance.field_of_view = self.field_of_view;
            instance.rotation = self.rotation * Quat::from_rotation_y(state.turned.to_radians());
            instance.advance(seconds);
            if let Err(error) = instance.set_animation(self.animation.as_deref()) {
                log::warn!("a model is at rest: {error}");
            }
            spot.mark(drawing);
        });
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
        self.spin != 0.0 || self.instance.playback.is_some()
    }
}
