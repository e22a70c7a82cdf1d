//! The component that holds a playing scene, and its controls.

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    math::Affine2,
    prelude::*,
    ui::ContentSize,
};
use emberlay::{Painter, effect::EffectCommand, motion::KeyValue};
use emberlay_scene::SceneWidget;

use super::{SceneCall, UiScene};
use crate::{ToEmberlay, assets::Revision};

/// The controls of a [`UiScene`].
///
/// A node is given by its name, such as `"title"`, `"card *"` or `"card 2/icon"`. Calls wait for an asset that is
/// loading, and what they set outlives a reload. Setting the same value again costs nothing. A name that the scene
/// lacks is logged once.
#[derive(Component, Default, Debug, Reflect)]
#[reflect(Component, Default)]
pub struct UiScenePlayer {
    #[reflect(ignore)]
    pub(super) widget: SceneWidget,
    #[reflect(ignore)]
    pub(super) images: Vec<NamedImage>,
    /// The size in physical pixels that Bevy's layout was last told.
    #[reflect(ignore)]
    pub(super) measured: Option<Vec2>,
    #[reflect(ignore)]
    pub(super) place: ScenePlace,
}

/// One of Bevy's images, which replaces that of a scene's node.
#[derive(Debug)]
pub(super) struct NamedImage {
    pub node: String,
    pub handle: Handle<Image>,
    /// What the widget has of it.
    pub given: Option<Revision>,
}

/// Where the scene lay in the last frame.
#[derive(Default, Debug)]
pub(super) struct ScenePlace {
    /// In logical pixels from the node's top left.
    pub origin: Vec2,
    #[cfg_attr(not(feature = "picking"), allow(dead_code, reason = "only pointer events give shares of the size"))]
    pub node_size: Vec2,
    pub scene_from_flat: Affine2,
    /// Whether pointers hit the node wherever the scene does not.
    pub is_solid: bool,
}

pub(super) fn start_afresh(mut world: DeferredWorld, context: HookContext) {
    let calls = world.get::<UiScene>(context.entity).map(|scene| scene.calls.clone()).unwrap_or_default();
    if let Some(mut player) = world.get_mut::<UiScenePlayer>(context.entity) {
        *player = UiScenePlayer { measured: player.measured, ..default() };
        calls.into_iter().for_each(|call| player.call(call));
    }
}

/// The player and the measure stay on an entity that loses its [`UiScene`].
pub(super) fn let_go(mut world: DeferredWorld, context: HookContext) {
    let player = world.get_mut::<UiScenePlayer>(context.entity).map(|mut player| std::mem::take(&mut *player));
    if player.is_some_and(|player| player.measured.is_some())
        && let Some(mut size) = world.get_mut::<ContentSize>(context.entity)
    {
        size.clear();
    }
}

impl UiScenePlayer {
    /// Replaces a node's text.
    pub fn set_text(&mut self, node: &str, text: &str) {
        self.widget.set_text(node, text);
    }

    /// Replaces the number that a node's text shows, or counts up to.
    pub fn set_number(&mut self, node: &str, number: impl Into<f64>) {
        self.widget.set_number(node, number.into());
    }

    /// Colours whatever a node draws: its text, image, line or effect, or else its fill.
    pub fn set_color(&mut self, node: &str, color: impl Into<Color>) {
        self.widget.set_color(node, color.to_emberlay());
    }

    /// Replaces a node's image once this one has loaded, and follows its changes. It may be a render target.
    pub fn set_image(&mut self, node: &str, image: Handle<Image>) {
        if !self.images.iter().any(|known| known.node == node && known.handle == image) {
            self.images.retain(|known| known.node != node);
            self.images.push(NamedImage { node: node.into(), handle: image, given: None });
        }
    }

    /// Leaves a node out of the scene's layout and picture, or brings it back.
    pub fn set_hidden(&mut self, node: &str, hidden: bool) {
        self.widget.set_hidden(node, hidden);
    }

    /// Sets any property that a track can reach, such as `"fill.color"` or `"filters[0].amount"`.
    pub fn set(&mut self, node: &str, property: &str, value: impl Into<KeyValue>) {
        self.widget.set(node, property, value);
    }

    /// Takes the transitions that wait for this trigger.
    pub fn trigger(&mut self, trigger: &str) {
        self.widget.trigger(trigger);
    }

    /// Plays a timeline from its start.
    pub fn play(&mut self, timeline: &str) {
        self.widget.play(timeline);
    }

    /// The same, where the timeline takes over in the course of some seconds.
    pub fn cross_fade(&mut self, timeline: &str, seconds: f32) {
        self.widget.cross_fade(timeline, seconds);
    }

    /// Sets a flag that transitions depend on.
    pub fn set_flag(&mut self, flag: &str, on: bool) {
        self.widget.set_flag(flag, on);
    }

    /// Sets a number that transitions depend on.
    pub fn set_value(&mut self, name: &str, value: f32) {
        self.widget.set_value(name, value);
    }

    /// Controls a node's effect.
    pub fn command(&mut self, node: &str, command: EffectCommand) {
        self.widget.command(node, command);
    }

    /// Plays the scene from its start, with all that code has set.
    pub fn restart(&mut self) {
        self.widget.restart();
    }

    /// The core's widget, for the scene's time, whether it has loaded or sleeps, and the mistakes so far.
    pub fn widget(&self) -> &SceneWidget {
        &self.widget
    }

    /// The core's widget, to find where a node is or to change the tree. The plugin sizes, updates and paints it.
    pub fn widget_mut(&mut self) -> &mut SceneWidget {
        &mut self.widget
    }

    fn call(&mut self, call: SceneCall) {
        match call {
            SceneCall::Text { node, text } => self.set_text(&node, &text),
            SceneCall::Number { node, number } => self.set_number(&node, number),
            SceneCall::Color { node, color } => self.set_color(&node, color),
            SceneCall::Image { node, image } => self.set_image(&node, image),
            SceneCall::Property { node, property, value } => self.set(&node, &property, value),
            SceneCall::Flag { flag, on } => self.set_flag(&flag, on),
            SceneCall::Value { name, value } => self.set_value(&name, value),
            SceneCall::Trigger(trigger) => self.trigger(&trigger),
            SceneCall::Play(timeline) => self.play(&timeline),
        }
    }

    /// Whether a pointer at this flat pixel of the node's box finds nothing to hit.
    pub(crate) fn lets_through(&mut self, flat: Vec2) -> bool {
        !self.place.is_solid && self.widget.hit(self.place.scene_from_flat.transform_point2(flat)).is_none()
    }

    /// The painter is in the node's coordinates.
    pub(crate) fn paint(&mut self, painter: &mut Painter) {
        painter.scoped(|painter| {
            painter.translate(self.place.origin);
            self.widget.paint(painter);
        });
    }
}
