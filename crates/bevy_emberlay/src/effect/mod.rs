//! Particle effects on nodes.

mod player;
mod systems;

use bevy::prelude::*;
use emberlay::{
    Overrides,
    effect::{EffectSettings, NodePart, ParameterValue, ParameterValues, Payload, Preset},
    model::Bone,
};

pub use self::player::{UiEffectPlayer, UiEffectPool};
pub(crate) use self::systems::{Clocks, bind_effects, entity_of, key_of, place_effects, report_events, update_effects};
use crate::{UiEffectAsset, assets::named_handle, room::out_of_flow_node};

/// Plays a particle effect around the centre of a node, in the node's place in the stack, and not cut to the node.
///
/// The effect draws over the node's background, image and material, and under its text and children. Control it
/// through [`UiEffectPlayer`]. Inserting the component again plays the effect again, while earlier runs play on and a
/// loop just goes on. Editing the component starts nothing.
///
/// A child that is given no `Node`, and is nothing but an effect, takes no room and plays in its parent's box.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_emberlay::prelude::*;
/// fn celebrate(click: On<Pointer<Click>>, mut commands: Commands) {
///     commands.spawn((ChildOf(click.entity), UiEffect::preset(Preset::Confetti).despawn_when_finished()));
/// }
/// ```
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Node = out_of_flow_node(), UiEffectPlayer)]
#[component(on_insert = player::note_insertion, on_remove = player::remove_from_pool)]
#[non_exhaustive]
pub struct UiEffect {
    /// What to play. Another handle starts afresh, while an asset that is reloaded or changed plays on.
    ///
    /// An effect that started by itself and has played to its end then plays again.
    pub asset: Handle<UiEffectAsset>,
    /// Recolours the effect, live particles too: its hues become shades of this, while white cores and grey smoke stay.
    pub color: Option<Color>,
    /// Multiplies the effect's colour, that of live particles too.
    pub tint: Color,
    /// Logical pixels in one of the effect's units; or else its own `pixels_per_unit`.
    pub scale: Option<f32>,
    /// Whether the effect measures in the units of the node's [`UiModel`](crate::UiModel), and so grows with the model.
    ///
    /// `scale` is then the model's units in one of the effect's, and 1 by default.
    pub in_model_units: bool,
    /// The bone that the effect follows, on screen and in depth: one of the node's [`UiModel`](crate::UiModel), or else
    /// of its parent's. So a model can have any number of effects as its children.
    #[reflect(ignore, clone)]
    pub bone: Option<Bone>,
    /// Values for the effect's parameters by name, and for its emitters by path, such as `emitters[0].rate`.
    ///
    /// They may change in each frame, and live particles play on. A wrong key or type is logged once.
    #[reflect(ignore, clone)]
    pub parameters: ParameterValues,
    /// Multiplies the time that passes, by 0 to 100.
    pub speed: f32,
    /// Multiplies every rate and burst.
    pub rate: f32,
    /// The time that the effect goes by.
    pub clock: Clock,
    /// Makes the run repeatable. Without one, no two nodes play alike.
    pub seed: Option<u64>,
    /// Whether the effect plays as soon as it has loaded, or waits for [`UiEffectPlayer::play`].
    pub autoplay: bool,
    /// Where particles are born.
    pub emit_from: EmitFrom,
    /// A node under the same camera, to whose centre particles fly.
    ///
    /// An effect that describes no attraction gets the default one.
    #[entities]
    pub target: Option<Entity>,
    /// The node that world-space particles stay in; or else the nearest ancestor that scrolls, or the viewport.
    #[entities]
    pub world: Option<Entity>,
    /// What happens to the entity once nothing is alive and nothing more will be emitted.
    pub when_finished: WhenFinished,
    /// Whether the effect sleeps while out of view, as by default.
    pub may_sleep: bool,
    /// Shows one of this many simulations that all like nodes share, instead of one of its own.
    ///
    /// Tint and overrides are still the node's own. An effect that ends is shared among the nodes that start it in one
    /// frame. [`EffectSettings::shared`] says which effects cannot be shared. Controls other than `teleport`, `play`
    /// and `restart`, and a change of `parameters`, take a node out of sharing, until it is restarted.
    pub shared: Option<u16>,
    /// Replaces values of the effect's materials, such as a shader's parameters, for this node alone.
    #[reflect(ignore, clone)]
    pub overrides: Overrides,
    /// The player takes the payload when the component is inserted.
    #[reflect(ignore, clone)]
    pub(crate) payload: Option<Payload>,
}

/// The time that an effect, a model, a look, a motion or a scene goes by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Default, Clone, PartialEq)]
#[non_exhaustive]
pub enum Clock {
    /// `Time<Virtual>`, which the game slows and pauses.
    #[default]
    Virtual,
    /// `Time<Real>`, which runs on in a pause menu.
    Real,
}

/// Where an effect's particles are born.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Default, Clone, PartialEq)]
#[non_exhaustive]
pub enum EmitFrom {
    /// Where the effect says.
    #[default]
    OwnShapes,
    /// Anywhere in the node's box.
    Box,
    /// On the rounded edge of the node's box.
    Border,
    /// On the visible part of the node's [`UiLine`](crate::UiLine). The effect is hidden while that cannot be drawn.
    Line,
}

/// What happens to an entity whose effect or motion has finished.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Default, Clone, PartialEq)]
#[non_exhaustive]
pub enum WhenFinished {
    /// Nothing. The component costs nothing until it plays again.
    #[default]
    Keep,
    /// The entity loses its [`UiEffect`] or its [`UiMotion`](crate::UiMotion).
    Remove,
    /// The entity is despawned, with its children.
    Despawn,
}

/// No run of an effect has anything alive or will emit more. One whose asset fails to load finishes at once.
#[derive(EntityEvent, Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct EffectFinished {
    /// The effect's node.
    pub entity: Entity,
}

/// One particle has reached the [`target`](UiEffect::target). The event is triggered on the effect's node, once for each.
///
/// None arrives once the effect or its target has gone, so do not pay a reward here: see [`UiEffect::carrying`].
#[derive(EntityEvent, Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct ParticleArrived {
    /// The effect's node.
    pub entity: Entity,
    /// The node that the particle flew to.
    pub target: Entity,
    /// The index of the particle's emitter in the effect.
    pub emitter: usize,
}

impl Default for UiEffect {
    fn default() -> Self {
        Self::new(Handle::default())
    }
}

impl UiEffect {
    /// Plays an asset as soon as it has loaded.
    pub fn new(asset: Handle<UiEffectAsset>) -> Self {
        let EffectSettings { scale, in_model_units, time_scale, rate, seed, autoplay, may_sleep, .. } =
            EffectSettings::DEFAULT;
        Self {
            asset,
            color: None,
            tint: Color::WHITE,
            scale,
            in_model_units,
            bone: None,
            parameters: ParameterValues::new(),
            speed: time_scale,
            rate,
            clock: Clock::Virtual,
            seed,
            autoplay,
            emit_from: EmitFrom::OwnShapes,
            target: None,
            world: None,
            when_finished: WhenFinished::Keep,
            may_sleep,
            shared: None,
            overrides: Overrides::default(),
            payload: None,
        }
    }

    /// Plays a ready effect, which needs no file.
    pub fn preset(preset: Preset) -> Self {
        Self::new(named_handle(preset.name()))
    }

    /// Sets [`color`](Self::color).
    pub fn with_color(self, color: impl Into<Color>) -> Self {
        Self { color: Some(color.into()), ..self }
    }

    /// Sets [`tint`](Self::tint).
    pub fn with_tint(self, tint: impl Into<Color>) -> Self {
        Self { tint: tint.into(), ..self }
    }

    /// Sets [`scale`](Self::scale).
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// Sets [`in_model_units`](#structfield.in_model_units).
    pub fn in_model_units(self) -> Self {
        Self { in_model_units: true, ..self }
    }

    /// Sets [`bone`](Self::bone).
    pub fn with_bone(self, bone: impl Into<Bone>) -> Self {
        Self { bone: Some(bone.into()), ..self }
    }

    /// Sets one of the [`parameters`](Self::parameters).
    pub fn with_parameter(mut self, key: &str, value: impl Into<ParameterValue>) -> Self {
        self.set_parameter(key, value);
        self
    }

    /// The same on a component that is playing. A key that is there already allocates nothing.
    pub fn set_parameter(&mut self, key: &str, value: impl Into<ParameterValue>) {
        match self.parameters.get_mut(key) {
            Some(known) => *known = value.into(),
            None => _ = self.parameters.insert(key.into(), value.into()),
        }
    }

    /// Sets [`speed`](Self::speed).
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`rate`](Self::rate).
    pub fn with_rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// Sets [`clock`](Self::clock).
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// Sets [`seed`](Self::seed).
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Clears [`autoplay`](Self::autoplay).
    pub fn stopped(self) -> Self {
        Self { autoplay: false, ..self }
    }

    /// Sets [`emit_from`](Self::emit_from).
    pub fn emitting_from(self, emit_from: EmitFrom) -> Self {
        Self { emit_from, ..self }
    }

    /// Sets [`target`](Self::target).
    pub fn flying_to(self, target: Entity) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Makes the run that this starts carry an amount to its target, a share with each particle.
    ///
    /// What has not arrived when the effect or its target goes is [lost](emberlay::effect::Tally::lost).
    pub fn carrying(self, payload: impl Into<Option<Payload>>) -> Self {
        Self { payload: payload.into(), ..self }
    }

    /// Sets [`world`](Self::world).
    pub fn in_world_of(self, node: Entity) -> Self {
        Self { world: Some(node), ..self }
    }

    /// Sets [`when_finished`](Self::when_finished) to despawn the entity.
    pub fn despawn_when_finished(self) -> Self {
        Self { when_finished: WhenFinished::Despawn, ..self }
    }

    /// Sets [`when_finished`](Self::when_finished) to remove this component.
    pub fn remove_when_finished(self) -> Self {
        Self { when_finished: WhenFinished::Remove, ..self }
    }

    /// Sets [`shared`](#structfield.shared).
    pub fn shared(self, variants: u16) -> Self {
        Self { shared: Some(variants), ..self }
    }

    /// Clears [`may_sleep`](Self::may_sleep).
    pub fn never_sleeping(self) -> Self {
        Self { may_sleep: false, ..self }
    }

    /// Sets [`overrides`](Self::overrides).
    pub fn with_overrides(self, overrides: Overrides) -> Self {
        Self { overrides, ..self }
    }

    fn settings(&self) -> EffectSettings {
        let defaults = EffectSettings::DEFAULT;
        EffectSettings {
            scale: self.scale,
            in_model_units: self.in_model_units,
            bone: self.bone.clone(),
            time_scale: self.speed,
            unscaled_time: self.clock == Clock::Real,
            rate: self.rate,
            seed: self.seed,
            autoplay: self.autoplay,
            delay: defaults.delay,
            replay: defaults.replay,
            shared: self.shared.map_or(0, |variants| variants.max(1).into()),
            shape_key: defaults.shape_key,
            emit_from: match self.emit_from {
                EmitFrom::OwnShapes => None,
                EmitFrom::Box => Some(NodePart::Box),
                EmitFrom::Border => Some(NodePart::Border),
                EmitFrom::Line => Some(NodePart::Line),
            },
            world: self.world.map(systems::key_of),
            target: self.target.map(systems::key_of),
            attraction: defaults.attraction,
            may_sleep: self.may_sleep,
        }
    }
}
