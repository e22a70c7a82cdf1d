//! Timelines on Bevy's own nodes.
//!
//! The core's player writes to a [`NodePose`](pose::NodePose) for each entity that its tracks name. A pose never stays in
//! the entity's components: `overlay` lays it over them for layout and drawing, and then puts the program's values back.

mod cast;
mod overlay;
mod player;
mod pose;
mod systems;

use bevy::{prelude::*, ui::UiSystems};
use emberlay::motion::Preset;

pub(crate) use self::overlay::{Overlays, prepare_looks};
pub(crate) use self::player::MotionCall;
pub use self::player::UiMotionPlayer;
use crate::{Clock, EmberlaySystems, UiMotionAsset, WhenFinished, assets::named_handle};

pub(crate) fn plugin(app: &mut App) {
    let play = (
        systems::note_changed_trees,
        systems::bind_motions,
        systems::advance_motions,
        systems::give_cues,
        overlay::lay_poses,
    );
    let take_back = overlay::take_back_all_but_paint.after(EmberlaySystems::Paint).before(EmberlaySystems::Events);
    app.init_resource::<Overlays>()
        .register_type::<(UiMotion, UiMotionPlayer)>()
        .configure_sets(
            PostUpdate,
            EmberlaySystems::Motion
                .after(UiSystems::Propagate)
                .before(UiSystems::Content)
                .before(bevy::camera::visibility::VisibilitySystems::VisibilityPropagate),
        )
        .add_systems(First, overlay::take_back_paint)
        .add_systems(
            PostUpdate,
            (
                play.chain().in_set(EmberlaySystems::Motion),
                take_back,
                systems::report_events.in_set(EmberlaySystems::Events),
            ),
        );
}

/// Plays timelines on an entity, and on its descendants by their `Name`s.
///
/// The entities' own components stay as the program has set them, and are the values at rest. A timeline's `pos`,
/// `rotation`, `scale`, `opacity` and `tilt` act on top of those, and its other properties in their place.
///
/// Control it through [`UiMotionPlayer`]. Inserting the component again plays from the start, and removing it puts all
/// back at rest.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_emberlay::prelude::*;
/// fn refuse(click: On<Pointer<Click>>, mut commands: Commands) {
///     commands.entity(click.entity).insert(UiMotion::shake());
/// }
///
/// fn close(commands: &mut Commands, dialog: Entity) {
///     commands.entity(dialog).insert(UiMotion::fade_out().despawn_when_finished());
/// }
/// ```
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(UiMotionPlayer)]
#[component(on_insert = player::start_afresh, on_remove = player::let_go)]
#[non_exhaustive]
pub struct UiMotion {
    /// What to play. When it is reloaded or another handle is assigned, timelines of the same names play on.
    pub asset: Handle<UiMotionAsset>,
    /// Multiplies the time that passes.
    pub speed: f32,
    /// The time that the timelines go by.
    pub clock: Clock,
    /// What happens to the entity once a timeline has ended and no other plays, or the asset has failed to load.
    pub when_finished: WhenFinished,
    /// Made on the player whenever the component is inserted.
    #[reflect(ignore, clone)]
    pub(crate) calls: Vec<MotionCall>,
}

impl Default for UiMotion {
    fn default() -> Self {
        Self::new(Handle::default())
    }
}

/// Gives a type that has `preset` a constructor for each ready motion.
macro_rules! preset_constructors {
    () => {
        $crate::motion::preset_constructors! {
            pop_in: PopIn, pop_out: PopOut, fade_in: FadeIn, fade_out: FadeOut, shake: Shake, pulse: Pulse,
            breathe: Breathe, flip: Flip, flip_over: FlipOver, flip_back: FlipBack
        }
    };
    ($($name:ident: $preset:ident),+) => {$(
        #[doc = concat!("Plays [`Preset::", stringify!($preset), "`](emberlay::motion::Preset::", stringify!($preset), ").")]
        pub fn $name() -> Self {
            Self::preset(emberlay::motion::Preset::$preset)
        }
    )+};
}
pub(crate) use preset_constructors;

impl UiMotion {
    /// Plays an asset as soon as it has loaded.
    pub fn new(asset: Handle<UiMotionAsset>) -> Self {
        Self { asset, speed: 1.0, clock: Clock::Virtual, when_finished: WhenFinished::Keep, calls: Vec::new() }
    }

    /// Plays a ready motion, which needs no file.
    pub fn preset(preset: Preset) -> Self {
        Self::new(named_handle(preset.name()))
    }

    preset_constructors!();

    /// Sets [`speed`](Self::speed).
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`clock`](Self::clock).
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// Sets [`when_finished`](Self::when_finished) to despawn the entity.
    pub fn despawn_when_finished(self) -> Self {
        Self { when_finished: WhenFinished::Despawn, ..self }
    }

    /// Sets [`when_finished`](Self::when_finished) to remove this component.
    pub fn remove_when_finished(self) -> Self {
        Self { when_finished: WhenFinished::Remove, ..self }
    }

    /// Starts with [`UiMotionPlayer::set_flag`].
    pub fn with_flag(self, flag: impl Into<String>, on: bool) -> Self {
        self.calling(MotionCall::Flag(flag.into(), on))
    }

    /// Starts with [`UiMotionPlayer::set_value`].
    pub fn with_value(self, name: impl Into<String>, value: f32) -> Self {
        self.calling(MotionCall::Value(name.into(), value))
    }

    /// Starts with [`UiMotionPlayer::trigger`].
    pub fn with_trigger(self, trigger: impl Into<String>) -> Self {
        self.calling(MotionCall::Trigger(trigger.into()))
    }

    /// Starts with [`UiMotionPlayer::play`].
    pub fn playing(self, timeline: impl Into<String>) -> Self {
        self.calling(MotionCall::Play { timeline: timeline.into(), fade: 0.0 })
    }

    fn calling(mut self, call: MotionCall) -> Self {
        self.calls.push(call);
        self
    }
}
