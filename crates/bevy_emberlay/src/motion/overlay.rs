//! Lays poses over entities for as long as Bevy reads them, and then puts the program's own values back.
//!
//! So the program's systems see only their own values, and can change those in any way while a timeline plays. A
//! component counts as changed only in a frame in which what is laid over it changes. Opacities and looks need no
//! component at all: the tree reads them from here.

use std::convert::identity;

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled, query::QueryData},
    prelude::*,
};
use emberlay::effect::ParameterValues;

use super::{
    UiMotionPlayer,
    pose::{EffectPose, Target, refresh},
};
use crate::{UiEffect, UiLook, assets::Library, color::from_emberlay, look::PreparedLook};

/// The entities that are not at rest, or have only just come to rest.
#[derive(Resource, Default)]
pub(crate) struct Overlays(EntityHashMap<Overlay>);

/// What all motions together do to one entity.
#[derive(Default)]
pub(crate) struct Overlay {
    is_in_use: bool,
    /// `None` at rest.
    pub opacity: Option<f32>,
    look: Option<Box<PosedLook>>,
    translation: Swap<Val2>,
    rotation: Swap<Rot2>,
    scale: Swap<Vec2>,
    visibility: Swap<Visibility>,
    width: Swap<Val>,
    height: Swap<Val>,
    effect: EffectSwaps,
    background: Swap<Color>,
    border: Swap<BorderColor>,
    tint: Swap<Color>,
    frame: Swap<usize>,
    text_color: Swap<Color>,
}

#[derive(Default)]
struct EffectSwaps {
    scale: Swap<Option<f32>>,
    color: Swap<Option<Color>>,
    tint: Swap<Color>,
    rate: Swap<f32>,
    speed: Swap<f32>,
    intensity: Swap<Option<f32>>,
    dissolve: Swap<Option<f32>>,
    parameters: Swap<ParameterValues>,
}

#[derive(Default)]
struct PosedLook {
    look: UiLook,
    is_in_use: bool,
    /// What `prepared` was made from.
    taken: Option<UiLook>,
    prepared: PreparedLook,
}

/// One field of a component.
#[derive(Default)]
struct Swap<T> {
    /// The program's value, while another stands in the field.
    own: Option<T>,
    /// What was last laid over the field.
    shown: Option<T>,
}

#[derive(Clone, Copy)]
enum Step {
    /// After all poses have been laid: marks the component if it differs from the last frame's.
    Settle,
    TakeBack,
}

impl<T: Clone + PartialEq> Swap<T> {
    fn lay(&mut self, field: &mut T, value: T) {
        let below = std::mem::replace(field, value);
        self.own.get_or_insert(below);
    }

    /// Lays a pose's value over the field, unless that is at rest.
    fn lay_unless_at_rest<P: PartialEq>(&mut self, field: &mut T, [rest, pose]: [P; 2], convert: impl FnOnce(P) -> T) {
        if pose != rest {
            self.lay(field, convert(pose));
        }
    }

    fn step<C>(&mut self, step: Step, component: &mut Mut<C>, field: impl FnOnce(&mut C) -> &mut T) {
        let field = field(component.bypass_change_detection());
        match step {
            Step::Settle => {
                if refresh(&mut self.shown, &self.own.as_ref().map(|_| field.clone())) {
                    component.set_changed();
                }
            }
            // A system that runs late in the frame may have set a value of its own.
            Step::TakeBack => {
                if let Some(own) = self.own.take().filter(|_| self.shown.as_ref() == Some(field)) {
                    *field = own;
                }
            }
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Posed {
    transform: Option<(&'static mut UiTransform, &'static ComputedNode, &'static ComputedUiRenderTargetInfo)>,
    visibility: Option<&'static mut Visibility>,
    node: Option<&'static mut Node>,
    effect: Option<&'static mut UiEffect>,
    look: Option<&'static UiLook>,
    fill: Option<(&'static mut BackgroundColor, &'static mut BorderColor)>,
    image: Option<&'static mut ImageNode>,
    text: Option<&'static mut TextColor>,
}

/// An entity may be disabled while a pose lies over it.
type AllPosed<'w, 's> = Query<'w, 's, Posed, Allow<Disabled>>;

pub(super) fn lay_poses(players: Query<&UiMotionPlayer>, mut nodes: AllPosed, overlays: ResMut<Overlays>) {
    let Overlays(overlays) = overlays.into_inner();
    overlays.values_mut().for_each(|overlay| overlay.opacity = None);
    let targets = players.iter().filter(|player| player.is_posed).flat_map(|player| player.targets.iter());
    for (&entity, target) in targets.filter(|(_, target)| target.is_posed()) {
        if let Ok(mut node) = nodes.get_mut(entity) {
            overlays.entry(entity).or_default().lay(target, &mut node);
        }
    }
    overlays.retain(|&entity, overlay| {
        if let Ok(mut node) = nodes.get_mut(entity) {
            overlay.step_all_but_paint(Step::Settle, &mut node);
            overlay.step_paint(Step::Settle, &mut node);
        }
        overlay.look.take_if(|look| !std::mem::take(&mut look.is_in_use));
        std::mem::take(&mut overlay.is_in_use)
    });
}

/// Runs before the plugin's events, so that their observers find the program's own transforms.
pub(super) fn take_back_all_but_paint(mut nodes: AllPosed, mut overlays: ResMut<Overlays>) {
    for (&entity, overlay) in overlays.0.iter_mut() {
        nodes.get_mut(entity).into_iter().for_each(|mut node| overlay.step_all_but_paint(Step::TakeBack, &mut node));
    }
}

/// Runs at the start of the next frame, since Bevy extracts colours after all of this one's systems.
pub(super) fn take_back_paint(mut nodes: AllPosed, mut overlays: ResMut<Overlays>) {
    for (&entity, overlay) in overlays.0.iter_mut() {
        nodes.get_mut(entity).into_iter().for_each(|mut node| overlay.step_paint(Step::TakeBack, &mut node));
    }
}

pub(crate) fn prepare_looks(mut overlays: ResMut<Overlays>, names: Query<NameOrEntity>, mut library: Library) {
    for (&entity, overlay) in overlays.0.iter_mut() {
        let (Some(posed), Ok(name)) = (&mut overlay.look, names.get(entity)) else { continue };
        let has_changed = posed.taken.as_ref() != Some(&posed.look);
        if has_changed {
            posed.taken = Some(posed.look.clone());
        }
        posed.prepared.update(has_changed.then_some(&posed.look), &name, &mut library);
    }
}

impl Overlays {
    /// The entity's overlay, if that has an opacity or a look.
    pub fn cover(&self, entity: Entity) -> Option<&Overlay> {
        self.0.get(&entity).filter(|overlay| overlay.opacity.is_some() || overlay.look.is_some())
    }

    pub fn has_covers(&self) -> bool {
        self.0.keys().any(|&entity| self.cover(entity).is_some())
    }
}

impl Overlay {
    /// The look that stands in for the entity's own.
    pub fn look(&self) -> Option<&PreparedLook> {
        self.look.as_ref().map(|posed| &posed.prepared)
    }

    fn lay(&mut self, target: &Target, node: &mut PosedItem) {
        let Target { rest, pose, drives_size, .. } = target;
        self.is_in_use = true;
        if pose.opacity != rest.opacity {
            self.opacity = Some(self.opacity.unwrap_or(1.0) * pose.opacity);
        }
        if let Some(visibility) = &mut node.visibility {
            let of = |hidden| if hidden { Visibility::Hidden } else { Visibility::Inherited };
            self.visibility.lay_unless_at_rest(visibility.bypass_change_detection(), [rest.hidden, pose.hidden], of);
        }
        if let Some(node) = node.node.as_mut().map(Mut::bypass_change_detection) {
            if drives_size.x {
                self.width.lay(&mut node.width, px(pose.size.x));
            }
            if drives_size.y {
                self.height.lay(&mut node.height, px(pose.size.y));
            }
        }
        if let (Some(effect), Some(rest), Some(pose)) = (&mut node.effect, &rest.effect, &pose.effect) {
            self.effect.lay(effect.bypass_change_detection(), [rest, pose]);
        }
        self.lay_transform(target, node);
        self.lay_look(target, node.look);
        self.lay_paint(target, node);
    }

    fn lay_transform(&mut self, Target { rest, pose, .. }: &Target, node: &mut PosedItem) {
        let Some((transform, computed, screen)) = &mut node.transform else { return };
        let UiTransform { translation, rotation, scale } = transform.bypass_change_detection();
        let factor = screen.scale_factor();
        let own_pos = translation.resolve(factor, computed.size, screen.physical_size().as_vec2()) / factor;
        let (own_rotation, own_scale) = (*rotation, *scale);
        self.translation.lay_unless_at_rest(translation, [rest.pos, pose.pos], |pos| {
            Val2::px(own_pos.x + pos.x, own_pos.y + pos.y)
        });
        self.rotation.lay_unless_at_rest(rotation, [rest.rotation, pose.rotation], |degrees| {
            own_rotation * Rot2::degrees(degrees)
        });
        self.scale.lay_unless_at_rest(scale, [rest.scale, pose.scale], |scale| own_scale * scale);
    }

    fn lay_look(&mut self, Target { rest, pose, .. }: &Target, own: Option<&UiLook>) {
        let differs =
            [pose.perspective != rest.perspective, pose.filters != rest.filters, pose.backdrop != rest.backdrop];
        if pose.tilt == rest.tilt && !differs.contains(&true) {
            return;
        }
        let PosedLook { look, is_in_use, .. } = &mut **self.look.get_or_insert_default();
        if !std::mem::replace(is_in_use, true) {
            *look = own.cloned().unwrap_or_default();
        }
        let [has_perspective, has_filters, has_backdrop] = differs;
        look.tilt += pose.tilt;
        if has_perspective {
            look.perspective = pose.perspective;
        }
        if has_filters {
            look.filters.clone_from(&pose.filters);
        }
        if has_backdrop {
            look.backdrop.clone_from(&pose.backdrop);
        }
    }

    fn lay_paint(&mut self, Target { rest, pose, .. }: &Target, node: &mut PosedItem) {
        if let Some((background, border)) = &mut node.fill {
            let colors = [rest, pose].map(|values| values.fill.color);
            self.background.lay_unless_at_rest(&mut background.bypass_change_detection().0, colors, from_emberlay);
            let colors = [rest, pose].map(|values| values.fill.border.color);
            let all_sides = |color| BorderColor::all(from_emberlay(color));
            self.border.lay_unless_at_rest(border.bypass_change_detection(), colors, all_sides);
        }
        if let (Some(image), Some(rest), Some(pose)) = (&mut node.image, &rest.image, &pose.image) {
            let image = image.bypass_change_detection();
            self.tint.lay_unless_at_rest(&mut image.color, [rest.tint, pose.tint], from_emberlay);
            if let Some(atlas) = &mut image.texture_atlas {
                self.frame.lay_unless_at_rest(&mut atlas.index, [rest.frame, pose.frame], |frame| frame as usize);
            }
        }
        if let (Some(text), Some(rest), Some(pose)) = (&mut node.text, &rest.text, &pose.text) {
            let color = &mut text.bypass_change_detection().0;
            self.text_color.lay_unless_at_rest(color, [rest.color, pose.color], from_emberlay);
        }
    }

    fn step_all_but_paint(&mut self, step: Step, node: &mut PosedItem) {
        if let Some((transform, ..)) = &mut node.transform {
            self.translation.step(step, transform, |transform| &mut transform.translation);
            self.rotation.step(step, transform, |transform| &mut transform.rotation);
            self.scale.step(step, transform, |transform| &mut transform.scale);
        }
        if let Some(visibility) = &mut node.visibility {
            self.visibility.step(step, visibility, |visibility| visibility);
        }
        if let Some(node) = &mut node.node {
            self.width.step(step, node, |node| &mut node.width);
            self.height.step(step, node, |node| &mut node.height);
        }
        if let Some(effect) = &mut node.effect {
            self.effect.step(step, effect);
        }
    }

    fn step_paint(&mut self, step: Step, node: &mut PosedItem) {
        if let Some((background, border)) = &mut node.fill {
            self.background.step(step, background, |background| &mut background.0);
            self.border.step(step, border, |border| border);
        }
        if let Some(image) = &mut node.image {
            self.tint.step(step, image, |image| &mut image.color);
            match image.texture_atlas {
                Some(_) => self.frame.step(step, image, |image| &mut image.texture_atlas.get_or_insert_default().index),
                None => self.frame = default(),
            }
        }
        if let Some(text) = &mut node.text {
            self.text_color.step(step, text, |text| &mut text.0);
        }
    }
}

impl EffectSwaps {
    fn lay(&mut self, effect: &mut UiEffect, both: [&EffectPose; 2]) {
        let UiEffect { scale, color, tint, rate, speed, overrides, parameters, .. } = effect;
        let [rest, pose] = both.map(|values| &values.parameters);
        if pose != rest {
            let driven = pose.iter().filter(|&(key, value)| rest.get(key) != Some(value));
            let mut all = parameters.clone();
            all.extend(driven.map(|(key, value)| (key.clone(), *value)));
            self.parameters.lay(parameters, all);
        }
        self.scale.lay_unless_at_rest(scale, both.map(|values| values.scale), identity);
        self.color.lay_unless_at_rest(color, both.map(|values| values.color), |color| color.map(from_emberlay));
        self.tint.lay_unless_at_rest(tint, both.map(|values| values.tint), from_emberlay);
        self.rate.lay_unless_at_rest(rate, both.map(|values| values.rate), identity);
        self.speed.lay_unless_at_rest(speed, both.map(|values| values.time_scale), identity);
        let materials = both.map(|values| &values.material);
        self.intensity.lay_unless_at_rest(&mut overrides.intensity, materials.map(|values| values.intensity), identity);
        self.dissolve.lay_unless_at_rest(&mut overrides.dissolve, materials.map(|values| values.dissolve), identity);
    }

    fn step(&mut self, step: Step, effect: &mut Mut<UiEffect>) {
        self.scale.step(step, effect, |effect| &mut effect.scale);
        self.color.step(step, effect, |effect| &mut effect.color);
        self.tint.step(step, effect, |effect| &mut effect.tint);
        self.parameters.step(step, effect, |effect| &mut effect.parameters);
        self.rate.step(step, effect, |effect| &mut effect.rate);
        self.speed.step(step, effect, |effect| &mut effect.speed);
        self.intensity.step(step, effect, |effect| &mut effect.overrides.intensity);
        self.dissolve.step(step, effect, |effect| &mut effect.overrides.dissolve);
    }
}
