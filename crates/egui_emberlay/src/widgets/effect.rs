use egui::{AsIdSalt, Color32, Context, CornerRadius, Id, Pos2, Response, Ui, Vec2, Widget};
use emberlay::{
    Color, Corners,
    effect::{EffectAsset, EffectPlayer, EffectSettings, NodeKey, ParameterValue, ParameterValues, Payload},
    model::Bone,
};

use super::{Burst, DEFAULT_SIZE, EffectState};
use crate::{
    ToEmberlay,
    entries::Drawing,
    host,
    spot::{Show, Spot, global_rect},
};

/// A particle effect: a widget, something to [`Attach`](crate::Attach) to a widget, or a [`burst`](Self::burst).
///
/// The effect plays from the first pass in which it is shown, around the centre of its box, and is not cut to that box.
#[must_use = "add it to a Ui, attach it to a widget, or let it burst"]
pub struct EffectView<'a> {
    size: Vec2,
    pub(super) request: Request,
    control: Option<Control<'a>>,
}

pub(super) type Control<'a> = Box<dyn FnMut(&mut EffectPlayer) + 'a>;

/// What a view asks for in one pass.
pub(crate) struct Request {
    pub asset: EffectAsset,
    pub id_salt: Option<Id>,
    /// Without those that follow from the fields below.
    pub settings: EffectSettings,
    pub parameters: ParameterValues,
    /// The model in whose units and depth the effect plays.
    pub model: Option<Drawing>,
    pub color: Option<Color>,
    pub tint: Color,
    pub radius: Corners,
    pub emitting: bool,
    /// Whether a run starts now, for an effect that waits to be played.
    pub trigger: Option<bool>,
    /// In the viewport's coordinates.
    pub target: Option<Pos2>,
    /// For the run that starts in this pass.
    pub payload: Option<Payload>,
}

impl Request {
    pub fn settings(&self) -> EffectSettings {
        let (own, defaults) = (&self.settings, EffectSettings::DEFAULT);
        EffectSettings {
            scale: own.scale,
            in_model_units: self.model.is_some(),
            bone: own.bone.clone(),
            time_scale: own.time_scale,
            unscaled_time: defaults.unscaled_time,
            rate: own.rate,
            seed: own.seed,
            autoplay: self.emitting && self.trigger.is_none(),
            delay: defaults.delay,
            replay: defaults.replay,
            shared: own.shared,
            shape_key: defaults.shape_key,
            emit_from: defaults.emit_from,
            world: defaults.world,
            // All of a view's runs fly to the point that it names now, so one key will do.
            target: self.target.map(|_| NodeKey::default()),
            attraction: defaults.attraction,
            may_sleep: defaults.may_sleep,
        }
    }
}

/// What an effect did in this pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectOutput {
    /// How many particles reached the target. None arrives twice, and none after its view has gone: see
    /// [`EffectView::carrying`].
    pub arrivals: u32,
    /// Whether a run came to its end.
    pub finished: bool,
    /// Whether any particle is alive or still to come.
    pub playing: bool,
}

impl<'a> EffectView<'a> {
    /// A view of an asset or a [`Preset`](emberlay::effect::Preset).
    ///
    /// Keep an asset between passes: another one starts afresh, unless the view has an [`id_salt`](Self::id_salt).
    pub fn new(effect: impl Into<EffectAsset>) -> Self {
        let request = Request {
            asset: effect.into(),
            id_salt: None,
            settings: EffectSettings::default(),
            parameters: ParameterValues::new(),
            model: None,
            color: None,
            tint: Color::WHITE,
            radius: Corners::ZERO,
            emitting: true,
            trigger: None,
            target: None,
            payload: None,
        };
        Self { size: DEFAULT_SIZE, request, control: None }
    }

    /// Tells the view from the others on its widget by this value, and no longer by its asset.
    ///
    /// The effect then plays on when it is given an edited or reloaded asset.
    pub fn id_salt(mut self, salt: impl AsIdSalt) -> Self {
        self.request.id_salt = Some(Id::new(salt));
        self
    }

    /// The space that the view takes as a widget. The default is 100 by 100 points.
    pub fn size(mut self, size: impl Into<Vec2>) -> Self {
        self.size = size.into();
        self
    }

    /// The points in one of the effect's units. The default is the effect's `pixels_per_unit`, which is 1 for a preset.
    pub fn scale(mut self, scale: f32) -> Self {
        self.request.settings.scale = Some(scale);
        self
    }

    /// Recolours the effect, live particles too: its hues become shades of this, while white cores and grey smoke stay.
    pub fn color(mut self, color: Color32) -> Self {
        self.request.color = Some(color.to_emberlay());
        self
    }

    /// Multiplies the effect's colour, that of live particles too.
    pub fn tint(mut self, tint: Color32) -> Self {
        self.request.tint = tint.to_emberlay();
        self
    }

    /// Makes each run the same. Without a seed, no two runs or widgets are alike.
    pub fn seed(mut self, seed: u64) -> Self {
        self.request.settings.seed = Some(seed);
        self
    }

    /// Multiplies the time that passes, by 0 to 100. At 0 the effect holds still, and requests no repaint.
    pub fn speed(mut self, speed: f32) -> Self {
        self.request.settings.time_scale = speed;
        self
    }

    /// Multiplies how many particles are emitted.
    pub fn rate(mut self, rate: f32) -> Self {
        self.request.settings.rate = rate;
        self
    }

    /// Sets one of the effect's parameters by name, or an emitter's value by its path, such as `emitters[0].rate`.
    ///
    /// The value may change in each pass, and live particles play on. A wrong key or type is logged once.
    pub fn parameter(mut self, key: &str, value: impl Into<ParameterValue>) -> Self {
        self.request.parameters.insert(key.into(), value.into());
        self
    }

    /// Has the effect follow a bone, on screen and in depth, when it is [given to a model](crate::ModelView::effect).
    pub fn bone(mut self, bone: impl Into<Bone>) -> Self {
        self.request.settings.bone = Some(bone.into());
        self
    }

    /// Shows one of this many simulations that all like views share, instead of one of its own.
    ///
    /// Views are alike when only colour and tint differ, and their box too unless particles are born on it. A view that
    /// flies to a target has its own simulation, and so has one from the moment that it is stopped, triggered,
    /// given a [`control`](Self::control) or other [parameters](Self::parameter).
    pub fn shared(mut self, variants: u16) -> Self {
        self.request.settings.shared = variants.max(1).into();
        self
    }

    /// Rounds the view's box, for an effect that emits from the border.
    pub fn corner_radius(mut self, radius: impl Into<CornerRadius>) -> Self {
        self.request.radius = radius.into().to_emberlay();
        self
    }

    /// Emits only while this holds, as while a widget is hovered. What is alive runs out.
    pub fn emitting(mut self, emitting: bool) -> Self {
        self.request.emitting = emitting;
        self
    }

    /// Waits, and plays one run for each frame in which this holds, as for a click. Earlier runs play on.
    ///
    /// An effect that loops emits for one second.
    pub fn play_if(mut self, now: bool) -> Self {
        self.request.trigger = Some(now);
        self
    }

    /// Makes the particles fly to a widget's centre, in whichever window that is.
    pub fn fly_to(self, widget: &Response) -> Self {
        self.fly_to_point(global_rect(widget).center())
    }

    /// Makes the particles fly to a point of the viewport.
    pub fn fly_to_point(mut self, point: Pos2) -> Self {
        self.request.target = Some(point);
        self
    }

    /// Makes the run that starts in this pass carry an amount to its target, a share with each particle.
    ///
    /// What has not arrived when the view goes is [lost](emberlay::effect::Tally::lost), as is all if no run starts.
    pub fn carrying(mut self, payload: impl Into<Option<Payload>>) -> Self {
        self.request.payload = payload.into();
        self
    }

    /// Hands over each run's player before it is updated, for all that has no method here. A burst does not call it.
    ///
    /// The view sets its scale, colour, tint, rate and speed before each call, and all else lasts. The closure must
    /// not call into this crate.
    pub fn control(mut self, control: impl FnMut(&mut EffectPlayer) + 'a) -> Self {
        self.control = Some(Box::new(control));
        self
    }

    /// Plays the effect once at a point of the viewport, in front of all windows. One call is enough.
    ///
    /// An effect that loops emits for one second.
    pub fn burst(self, ctx: &Context, center: Pos2) {
        let rect = egui::Rect::from_center_size(center, self.size);
        host::with_states(ctx, |states, _| Burst::start(states, self.request, rect));
        ctx.request_repaint();
    }
}

impl Show for EffectView<'_> {
    type Output = EffectOutput;

    fn show(self, spot: &Spot) -> EffectOutput {
        host::with_states(spot.ctx, |states, _| EffectState::show(states, spot, &self.request, self.control))
    }
}

impl Widget for EffectView<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        Spot::add(ui, self.size, self)
    }
}
