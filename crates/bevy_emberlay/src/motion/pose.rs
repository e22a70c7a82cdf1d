//! An entity as a description that tracks can reach, with the names that a scene's node has for the same things.

use std::collections::BTreeMap;

use bevy::{ecs::query::QueryData, prelude::*};
use emberlay::{
    Color,
    describe::Describe,
    effect::{ParameterValue, ParameterValues},
    look::{Filter, MAX_FILTERS, Tilt},
    motion::Change,
    particles::Simulation,
};

use crate::{UiEffect, UiLook, color::to_emberlay};

/// What timelines make of an entity.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(name = "Node")]
pub(super) struct NodePose {
    /// Added to the `UiTransform`'s translation.
    #[describe(unit = Pixels)]
    pub pos: Vec2,
    /// Added to its rotation.
    #[describe(unit = Degrees)]
    pub rotation: f32,
    /// Multiplies its scale.
    #[describe(default = Vec2::ONE)]
    pub scale: Vec2,
    /// Multiplies the opacity of the `UiMask`, or 1.
    #[describe(default = 1.0, range = 0..=1)]
    pub opacity: f32,
    /// Added to the `UiLook`'s tilt.
    #[describe(unit = Degrees)]
    pub tilt: Vec2,
    /// Whether the `Visibility` is `Hidden`.
    pub hidden: bool,
    /// The `Node`'s width and height.
    #[describe(range = 0.., unit = Pixels)]
    pub size: Vec2,
    /// The `UiLook`'s.
    #[describe(default = Tilt::DEFAULT_PERSPECTIVE, range = Tilt::MIN_PERSPECTIVE..=Tilt::MAX_PERSPECTIVE, unit = Pixels)]
    pub perspective: f32,
    /// The `UiLook`'s.
    #[describe(max_length = MAX_FILTERS)]
    pub filters: Vec<Filter>,
    /// The `UiLook`'s.
    #[describe(max_length = MAX_FILTERS)]
    pub backdrop: Vec<Filter>,
    /// The `BackgroundColor` and the `BorderColor`.
    pub fill: FillPose,
    /// The `ImageNode`.
    pub image: Option<ImagePose>,
    /// The `TextColor`.
    pub text: Option<ColorPose>,
    /// The `UiEffect`.
    pub effect: Option<EffectPose>,
}

/// A node's background and border.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(name = "Fill")]
pub(super) struct FillPose {
    /// The background's.
    pub color: Color,
    /// All four sides, which rest at the colour of the top.
    pub border: ColorPose,
}

/// Something that has only a colour to change.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(name = "Paint")]
pub(super) struct ColorPose {
    /// The colour.
    pub color: Color,
}

/// An `ImageNode`.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(name = "Image")]
pub(super) struct ImagePose {
    /// Its `color`.
    pub tint: Color,
    /// The index in its texture atlas.
    pub frame: u32,
}

/// A `UiEffect`.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(name = "Effect")]
pub(super) struct EffectPose {
    /// Its `scale`.
    #[describe(positive, unit = Pixels)]
    pub scale: Option<f32>,
    /// Its `color`.
    pub color: Option<Color>,
    /// Its `tint`.
    pub tint: Color,
    /// Its `rate`.
    #[describe(range = 0..=1000)]
    pub rate: f32,
    /// Its `speed`.
    #[describe(range = 0..=Simulation::MAX_TIME_SCALE)]
    pub time_scale: f32,
    /// The `parameters` that tracks name.
    pub parameters: BTreeMap<String, ParameterValue>,
    /// Its `overrides`.
    pub material: MaterialPose,
}

/// The values of an effect's materials that one node replaces.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(name = "Material")]
pub(super) struct MaterialPose {
    /// Multiplies the light.
    #[describe(range = 0..)]
    pub intensity: Option<f32>,
    /// How much of the surface the dissolve map has eaten.
    #[describe(range = 0..=1)]
    pub dissolve: Option<f32>,
}

impl EffectPose {
    fn of(effect: &UiEffect, defaults: &ParameterValues) -> Self {
        let at_rest = |(key, default): (&String, _)| (key.clone(), *effect.parameters.get(key).unwrap_or(default));
        Self {
            parameters: defaults.iter().map(at_rest).collect(),
            scale: effect.scale,
            color: effect.color.map(to_emberlay),
            tint: to_emberlay(effect.tint),
            rate: effect.rate,
            time_scale: effect.speed,
            material: MaterialPose { intensity: effect.overrides.intensity, dissolve: effect.overrides.dissolve },
        }
    }
}

/// The components that give an entity's values at rest.
#[derive(QueryData)]
pub(super) struct Own {
    visibility: Option<&'static Visibility>,
    node: Option<(&'static Node, &'static ComputedNode)>,
    look: Option<&'static UiLook>,
    fill: Option<(&'static BackgroundColor, &'static BorderColor)>,
    image: Option<&'static ImageNode>,
    text: Option<&'static TextColor>,
    pub effect: Option<&'static UiEffect>,
}

/// An entity that a motion's tracks reach.
#[derive(Debug, Default)]
pub(super) struct Target {
    pub rest: NodePose,
    pub pose: NodePose,
    /// A length that the layout finds has no value to compare with, so this tells which lengths tracks have set.
    pub drives_size: BVec2,
    /// What the effect's asset gives the parameters that tracks name.
    pub parameter_defaults: ParameterValues,
}

impl Target {
    pub fn is_posed(&self) -> bool {
        self.drives_size.any() || self.pose != self.rest
    }

    pub fn write(&mut self, change: Change) {
        change.write(&mut self.pose);
        if change.property().field(0) == "size" {
            self.drives_size = !change.numbers().truncate().truncate().is_nan_mask();
        }
    }

    /// Takes the entity's values as those at rest. If any has changed, the pose is at rest too, and this gives `true`.
    pub fn take_rest(&mut self, own: &OwnItem) -> bool {
        let size = own.node.map_or(Vec2::ZERO, |(node, computed)| {
            let laid_out = computed.size * computed.inverse_scale_factor;
            let found = Vec2::select(self.drives_size, self.rest.size, laid_out);
            let stated = |length, found| if let Val::Px(pixels) = length { pixels } else { found };
            vec2(stated(node.width, found.x), stated(node.height, found.y))
        });
        let fill = own.fill.map_or_else(FillPose::default, |(background, border)| FillPose {
            color: to_emberlay(background.0),
            border: ColorPose { color: to_emberlay(border.top) },
        });
        let image = own.image.map(|image| ImagePose {
            tint: to_emberlay(image.color),
            frame: image.texture_atlas.as_ref().map_or(0, |atlas| atlas.index as u32),
        });
        let no_look = emberlay::Look::default();
        let look = own.look.map_or(&no_look, |look| look);

        let rest = &mut self.rest;
        let changes = [
            refresh(&mut rest.hidden, &(own.visibility == Some(&Visibility::Hidden))),
            refresh(&mut rest.size, &size),
            refresh(&mut rest.perspective, &look.perspective),
            refresh(&mut rest.filters, &look.filters),
            refresh(&mut rest.backdrop, &look.backdrop),
            refresh(&mut rest.fill, &fill),
            refresh(&mut rest.image, &image),
            refresh(&mut rest.text, &own.text.map(|color| ColorPose { color: to_emberlay(color.0) })),
            refresh(&mut rest.effect, &own.effect.map(|effect| EffectPose::of(effect, &self.parameter_defaults))),
        ];
        let has_changed = changes.contains(&true);
        if has_changed {
            self.pose.clone_from(rest);
        }
        has_changed
    }
}

/// Gives whether the value had to change.
pub(super) fn refresh<T: Clone + PartialEq>(value: &mut T, new: &T) -> bool {
    let differs = value != new;
    if differs {
        value.clone_from(new);
    }
    differs
}
