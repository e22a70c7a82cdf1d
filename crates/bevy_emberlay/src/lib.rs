//! Particles, lines, 3D models, masks, looks, timelines and whole scenes that behave like widgets in `bevy_ui`.
//!
//! Add [`EmberlayPlugin`], and then one component to any UI node: [`UiEffect`], [`UiLine`], [`UiModel`], [`UiMask`],
//! [`UiLook`], [`UiMotion`] or `UiScene`. They are stacked, scrolled, clipped, transformed, scaled and hidden as the node is.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_emberlay::prelude::*;
//!
//! App::new().add_plugins((DefaultPlugins, EmberlayPlugin)).add_systems(Startup, setup).run();
//!
//! fn setup(mut commands: Commands) {
//!     commands.spawn(Camera2d);
//!     commands.spawn((
//!         Node { width: px(200), height: px(80), margin: auto().all(), ..default() },
//!         BackgroundColor(Color::srgb(0.2, 0.2, 0.5)),
//!         UiEffect::preset(Preset::Sparkle),
//!     ));
//! }
//! ```
//!
//! # Cargo features
//!
//! - `picking`, on by default: Bevy's picking events follow masks, tilts and scenes.
//! - `scene`, on by default: `UiScene`, which shows a `.scene.ron` file.
//! - `text`, on by default: text in scenes.
//! - `unity`: `.prefab` and `.unitypackage` files load as effects.
//! - `fbx`, `psd`: those formats load as models and textures.

#![allow(unexpected_cfgs, reason = "`derive(Reflect)` names targets that Rust 1.95 does not know")]

mod assets;
mod color;
mod diagnostics;
mod effect;
mod hits;
mod interaction;
mod line;
mod look;
mod mask;
mod model;
mod motion;
mod paint;
#[cfg(feature = "picking")]
mod picking;
mod render;
mod room;
#[cfg(feature = "scene")]
mod scene;
pub mod templates;
mod timeline_events;
mod tree;

use bevy::{asset::AssetEventSystems, camera::visibility::VisibilitySystems, prelude::*, ui::UiSystems};
pub use emberlay;
#[cfg(feature = "scene")]
pub use emberlay_scene;

#[cfg(all(feature = "scene", feature = "picking"))]
pub use crate::scene::{SceneClicked, SceneHovered};
#[cfg(feature = "scene")]
pub use crate::{
    assets::UiSceneAsset,
    scene::{SceneEffectEvent, UiScene, UiScenePlayer},
};
pub use crate::{
    assets::{UiEffectAsset, UiModelAsset, UiMotionAsset, UiResources},
    color::ToEmberlay,
    diagnostics::EmberlayDiagnosticsPlugin,
    effect::{Clock, EffectFinished, EmitFrom, ParticleArrived, UiEffect, UiEffectPlayer, UiEffectPool, WhenFinished},
    line::{ComputedUiLine, LineStyle, UiLine},
    look::{LookStyle, UiLook},
    mask::{MaskForm, UiMask, UiMaskShape, WipeStyle},
    model::{AnimationEnded, ModelSource, UiModel},
    motion::{UiMotion, UiMotionPlayer},
    timeline_events::{MarkerReached, TimelineEnded, TimelineStarted},
};

/// What most programs need.
pub mod prelude {
    pub use emberlay::{
        Overrides, Wipe,
        effect::{Preset, Tally},
        line::{Cap, Join, PathKind},
        look,
        model::{Bone, ModelFraming},
        motion,
    };
    #[cfg(feature = "scene")]
    pub use emberlay_scene::ScenePreset;

    pub use crate::{
        AnimationEnded, Clock, EffectFinished, EmberlayDiagnosticsPlugin, EmberlayPlugin, EmberlaySystems, EmitFrom,
        MarkerReached, ParticleArrived, TimelineEnded, TimelineStarted, ToEmberlay, UiEffect, UiEffectAsset,
        UiEffectPlayer, UiEffectPool, UiLine, UiLook, UiMask, UiMaskShape, UiModel, UiModelAsset, UiMotion,
        UiMotionAsset, UiMotionPlayer, UiResources, WhenFinished,
    };
    #[cfg(all(feature = "scene", feature = "picking"))]
    pub use crate::{SceneClicked, SceneHovered};
    #[cfg(feature = "scene")]
    pub use crate::{SceneEffectEvent, UiScene, UiSceneAsset, UiScenePlayer};
}

/// Draws [`UiEffect`]s, [`UiLine`]s, [`UiModel`]s and scenes, and applies [`UiMask`]s, [`UiLook`]s and [`UiMotion`]s.
///
/// Add it after `DefaultPlugins`.
#[derive(Debug, Default)]
pub struct EmberlayPlugin;

/// The plugin's systems. From [`Assets`](Self::Assets) to [`Events`](Self::Events) they run in `PostUpdate` after Bevy's
/// layout, in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EmberlaySystems {
    /// In `PostUpdate` before Bevy's layout: moves [`UiMotion`]s on, and lays their poses over their entities.
    Motion,
    /// Takes up assets that have loaded or changed. A change to a component before this shows in the same frame.
    Assets,
    /// Places masks, looks, lines and models.
    Layout,
    /// Moves effects and scenes on, on the compute task pool.
    Simulate,
    /// Records what the renderer draws.
    Paint,
    /// Triggers the events of effects, models, timelines and scenes, and despawns what has finished.
    Events,
    /// In `PreUpdate`: makes `Interaction` and picking follow masks, tilts and scenes.
    Picking,
}

impl Plugin for EmberlayPlugin {
    fn build(&self, app: &mut App) {
        use EmberlaySystems::{Assets, Events, Layout, Paint, Simulate};

        assert!(app.is_plugin_added::<bevy::ui::UiPlugin>(), "add EmberlayPlugin after DefaultPlugins or UiPlugin");
        app.init_resource::<tree::Tree>()
            .init_resource::<paint::Pictures>()
            .init_resource::<UiEffectPool>()
            .init_resource::<diagnostics::CostCounter>()
            .register_type::<(UiEffect, UiEffectPlayer, UiLine, UiModel, UiMask, UiLook)>()
            .configure_sets(
                PostUpdate,
                (Assets, Layout, Simulate, Paint, Events)
                    .chain()
                    .after(UiSystems::PostLayout)
                    .after(UiSystems::Stack)
                    .after(VisibilitySystems::VisibilityPropagate)
                    .after(AssetEventSystems),
            )
            .add_systems(
                PostUpdate,
                (
                    (
                        mask::prepare_masks,
                        look::prepare_looks,
                        motion::prepare_looks,
                        tree::update_tree,
                        tree::lift_clips,
                        line::update_lines,
                        model::update_models,
                    )
                        .chain()
                        .in_set(Layout),
                    (effect::bind_effects, effect::place_effects, effect::update_effects).chain().in_set(Simulate),
                    paint::paint.in_set(Paint),
                    effect::report_events.in_set(Events),
                    model::report_model_events.in_set(Events),
                ),
            )
            .add_systems(PostUpdate, room::give_widgets_room.in_set(UiSystems::Prepare))
            .add_plugins((assets::plugin, interaction::plugin, motion::plugin, render::plugin));
        #[cfg(feature = "scene")]
        app.add_plugins(scene::plugin);
        #[cfg(feature = "picking")]
        app.add_plugins(picking::plugin);
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
