//! Scene files in nodes' boxes.

mod measure;
mod player;
#[cfg(feature = "picking")]
mod pointer;
mod systems;

use bevy::{prelude::*, ui::UiSystems};
use emberlay::{effect::Event, motion::KeyValue};
use emberlay_scene::ScenePreset;

pub use self::player::UiScenePlayer;
#[cfg(feature = "picking")]
pub use self::pointer::{SceneClicked, SceneHovered};
use crate::{Clock, EmberlaySystems, UiSceneAsset, assets::named_handle};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<(UiScene, UiScenePlayer)>().add_systems(
        PostUpdate,
        (
            (systems::bind_scenes, measure::measure_scenes).chain().in_set(UiSystems::Content),
            (systems::place_scenes, systems::update_scenes).chain().in_set(EmberlaySystems::Simulate),
            systems::report_events.in_set(EmberlaySystems::Events),
        ),
    );
    #[cfg(feature = "picking")]
    pointer::plugin(app);
}

/// Plays a scene in a node's content box, in the node's place in the stack, and not cut to the node.
///
/// The scene draws over the node's background, image and material, and under all else of the node. A node
/// with no size and no children takes the scene's design size. Control the scene through [`UiScenePlayer`].
///
/// Inserting the component again starts afresh. Editing it starts nothing.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_emberlay::prelude::*;
/// fn reward(mut commands: Commands, server: Res<AssetServer>) {
///     commands.spawn(UiScene::new(server.load("reward.scene.ron")).with_text("title", "Victory!"));
/// }
/// ```
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Node, UiScenePlayer)]
#[component(on_insert = player::start_afresh, on_remove = player::let_go)]
#[non_exhaustive]
pub struct UiScene {
    /// What to show. When it is reloaded or another handle is assigned, the scene plays on with all that code has set.
    pub asset: Handle<UiSceneAsset>,
    /// Multiplies the time that passes.
    pub speed: f32,
    /// The time that the scene goes by.
    pub clock: Clock,
    /// Whether pointers pass through the box where the scene draws nothing, as they do by default.
    ///
    /// A node with a `BackgroundColor` or an `ImageNode` that shows is hit everywhere.
    pub affects_picking: bool,
    /// Made on the player whenever the component is inserted.
    #[reflect(ignore, clone)]
    pub(crate) calls: Vec<SceneCall>,
}

/// A call of [`UiScenePlayer`]'s method of the like name.
#[derive(Clone, Debug)]
pub(crate) enum SceneCall {
    Text { node: String, text: String },
    Number { node: String, number: f64 },
    Color { node: String, color: Color },
    Image { node: String, image: Handle<Image> },
    Property { node: String, property: String, value: KeyValue },
    Flag { flag: String, on: bool },
    Value { name: String, value: f32 },
    Trigger(String),
    Play(String),
}

/// Something has happened to an effect in a scene: it has finished, or a particle has reached its target.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct SceneEffectEvent {
    /// The entity with the [`UiScene`].
    pub entity: Entity,
    /// The name of the scene's node that has the effect.
    pub node: String,
    /// What has happened.
    pub kind: Event,
}

impl Default for UiScene {
    fn default() -> Self {
        Self::new(Handle::default())
    }
}

impl UiScene {
    /// Plays an asset as soon as it has loaded.
    pub fn new(asset: Handle<UiSceneAsset>) -> Self {
        Self { asset, speed: 1.0, clock: Clock::Virtual, affects_picking: true, calls: Vec::new() }
    }

    /// Plays a ready scene, which needs no file.
    pub fn preset(preset: ScenePreset) -> Self {
        Self::new(named_handle(preset.name()))
    }

    /// Sets [`speed`](Self::speed).
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`clock`](Self::clock).
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// Clears [`affects_picking`](Self::affects_picking), so that the whole box is hit.
    pub fn ignored_by_picking(self) -> Self {
        Self { affects_picking: false, ..self }
    }

    /// Starts with [`UiScenePlayer::set_text`].
    pub fn with_text(self, node: impl Into<String>, text: impl Into<String>) -> Self {
        self.calling(SceneCall::Text { node: node.into(), text: text.into() })
    }

    /// Starts with [`UiScenePlayer::set_number`].
    pub fn with_number(self, node: impl Into<String>, number: impl Into<f64>) -> Self {
        self.calling(SceneCall::Number { node: node.into(), number: number.into() })
    }

    /// Starts with [`UiScenePlayer::set_color`].
    pub fn with_color(self, node: impl Into<String>, color: impl Into<Color>) -> Self {
        self.calling(SceneCall::Color { node: node.into(), color: color.into() })
    }

    /// Starts with [`UiScenePlayer::set_image`].
    pub fn with_image(self, node: impl Into<String>, image: Handle<Image>) -> Self {
        self.calling(SceneCall::Image { node: node.into(), image })
    }

    /// Starts with [`UiScenePlayer::set`].
    pub fn with(self, node: impl Into<String>, property: impl Into<String>, value: impl Into<KeyValue>) -> Self {
        self.calling(SceneCall::Property { node: node.into(), property: property.into(), value: value.into() })
    }

    /// Starts with [`UiScenePlayer::set_flag`].
    pub fn with_flag(self, flag: impl Into<String>, on: bool) -> Self {
        self.calling(SceneCall::Flag { flag: flag.into(), on })
    }

    /// Starts with [`UiScenePlayer::set_value`].
    pub fn with_value(self, name: impl Into<String>, value: f32) -> Self {
        self.calling(SceneCall::Value { name: name.into(), value })
    }

    /// Starts with [`UiScenePlayer::trigger`].
    pub fn with_trigger(self, trigger: impl Into<String>) -> Self {
        self.calling(SceneCall::Trigger(trigger.into()))
    }

    /// Starts with [`UiScenePlayer::play`].
    pub fn playing(self, timeline: impl Into<String>) -> Self {
        self.calling(SceneCall::Play(timeline.into()))
    }

    fn calling(mut self, call: SceneCall) -> Self {
        self.calls.push(call);
        self
    }
}
