//! The components as templates, which is what `bsn!` builds them from.
//!
//! A template has its component's fields and constructors. Where the component takes a handle the template also takes
//! an asset path, and where it takes an entity, a `#Name`. A component converts to its template, so Bevy's
//! `template_value(UiEffectTemplate::from(effect))` puts the result of any builder in a scene.

use bevy::{
    asset::HandleTemplate,
    ecs::template::{EntityTemplate, SpecializeFromTemplate, TemplateContext},
    prelude::*,
};
use emberlay::{
    Blend, Look, Overrides, Wipe,
    effect::{ParameterValues, Payload, Preset},
    look::{Face, Filter},
    model::{Bone, Light, ModelFraming},
};

use crate::{
    Clock, EmitFrom, LineStyle, MaskForm, ModelSource, UiEffect, UiEffectAsset, UiLine, UiLook, UiMask, UiMaskShape,
    UiModel, UiModelAsset, UiMotion, UiMotionAsset, UiResources, WhenFinished,
    motion::{MotionCall, preset_constructors},
};
#[cfg(feature = "scene")]
use crate::{UiScene, UiSceneAsset, scene::SceneCall};

/// A field of a template, which stands for a component's field of the type `T`.
trait Field<T> {
    fn of(value: T) -> Self;
    fn build(&self, context: &mut TemplateContext) -> Result<T>;
}

impl<T: Clone> Field<T> for T {
    fn of(value: T) -> Self {
        value
    }

    fn build(&self, _: &mut TemplateContext) -> Result<T> {
        Ok(self.clone())
    }
}

impl<A: Asset> Field<Handle<A>> for AssetTemplate<A> {
    fn of(handle: Handle<A>) -> Self {
        handle.into()
    }

    fn build(&self, context: &mut TemplateContext) -> Result<Handle<A>> {
        self.0.build_template(context)
    }
}

/// `bsn!` assigns a `#Name` with no conversion, so an optional entity has to be a plain [`EntityTemplate`].
impl Field<Option<Entity>> for EntityTemplate {
    fn of(entity: Option<Entity>) -> Self {
        entity.map_or(Self::None, Self::Entity)
    }

    fn build(&self, context: &mut TemplateContext) -> Result<Option<Entity>> {
        (!matches!(self, Self::None)).then(|| self.build_template(context)).transpose()
    }
}

/// Defines a component's template. Bevy's derive would give each field its type's default instead of the component's.
///
/// A field that is left out here fails to compile.
macro_rules! template {
    ($template:ident for $component:ident { $($visibility:vis $field:ident: $kind:ty,)+ }) => {
        #[doc = concat!("A [`", stringify!($component), "`] in `bsn!`.")]
        #[non_exhaustive]
        pub struct $template {
            $(
                #[doc = concat!("The component's `", stringify!($field), "`.")]
                $visibility $field: $kind,
            )+
        }

        impl From<$component> for $template {
            fn from($component { $($field),+ }: $component) -> Self {
                Self { $($field: Field::of($field)),+ }
            }
        }

        impl Default for $template {
            fn default() -> Self {
                $component::default().into()
            }
        }

        impl Template for $template {
            type Output = $component;

            fn build_template(&self, context: &mut TemplateContext) -> Result<$component> {
                Ok($component { $($field: Field::build(&self.$field, context)?),+ })
            }

            fn clone_template(&self) -> Self {
                Self { $($field: self.$field.clone()),+ }
            }
        }

        impl FromTemplate for $component {
            type Template = $template;
        }

        // This is how Bevy's derive keeps a type from the implementation for all that is `Clone + Default + Unpin`.
        impl Unpin for $component where for<'a> [()]: SpecializeFromTemplate {}
    };
}

/// An asset path, a handle, or Bevy's `asset_value(..)`.
pub struct AssetTemplate<A: Asset>(HandleTemplate<A>);

impl<A: Asset> Clone for AssetTemplate<A> {
    fn clone(&self) -> Self {
        Self(self.0.clone_template())
    }
}

impl<A: Asset, T: Into<HandleTemplate<A>>> From<T> for AssetTemplate<A> {
    fn from(asset: T) -> Self {
        Self(asset.into())
    }
}

template!(UiEffectTemplate for UiEffect {
    pub asset: AssetTemplate<UiEffectAsset>,
    pub color: Option<Color>,
    pub tint: Color,
    pub scale: Option<f32>,
    pub in_model_units: bool,
    pub bone: Option<Bone>,
    pub parameters: ParameterValues,
    pub speed: f32,
    pub rate: f32,
    pub clock: Clock,
    pub seed: Option<u64>,
    pub autoplay: bool,
    pub emit_from: EmitFrom,
    pub target: EntityTemplate,
    pub world: EntityTemplate,
    pub when_finished: WhenFinished,
    pub may_sleep: bool,
    pub shared: Option<u16>,
    pub overrides: Overrides,
    payload: Option<Payload>,
});

impl UiEffectTemplate {
    /// See [`UiEffect::new`].
    pub fn new(asset: impl Into<AssetTemplate<UiEffectAsset>>) -> Self {
        Self { asset: asset.into(), ..default() }
    }

    /// See [`UiEffect::preset`].
    pub fn preset(preset: Preset) -> Self {
        UiEffect::preset(preset).into()
    }
}

#[cfg(feature = "scene")]
template!(UiSceneTemplate for UiScene {
    pub asset: AssetTemplate<UiSceneAsset>,
    pub speed: f32,
    pub clock: Clock,
    pub affects_picking: bool,
    calls: Vec<SceneCall>,
});

#[cfg(feature = "scene")]
impl UiSceneTemplate {
    /// See [`UiScene::new`].
    pub fn new(asset: impl Into<AssetTemplate<UiSceneAsset>>) -> Self {
        Self { asset: asset.into(), ..default() }
    }

    /// See [`UiScene::preset`].
    pub fn preset(preset: emberlay_scene::ScenePreset) -> Self {
        UiScene::preset(preset).into()
    }
}

template!(UiMotionTemplate for UiMotion {
    pub asset: AssetTemplate<UiMotionAsset>,
    pub speed: f32,
    pub clock: Clock,
    pub when_finished: WhenFinished,
    calls: Vec<MotionCall>,
});

impl UiMotionTemplate {
    /// See [`UiMotion::new`].
    pub fn new(asset: impl Into<AssetTemplate<UiMotionAsset>>) -> Self {
        Self { asset: asset.into(), ..default() }
    }

    /// See [`UiMotion::preset`].
    pub fn preset(preset: emberlay::motion::Preset) -> Self {
        UiMotion::preset(preset).into()
    }

    preset_constructors!();
}

template!(UiLineTemplate for UiLine {
    pub points: Vec<Vec2>,
    pub from: EntityTemplate,
    pub to: EntityTemplate,
    pub width: f32,
    pub color: Color,
    pub visible: (f32, f32),
    pub dash_offset: f32,
    pub style: LineStyle,
    pub image: OptionalImageTemplate,
    pub resources: UiResources,
});

impl UiLineTemplate {
    /// See [`UiLine::new`].
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        UiLine::new(points).into()
    }

    /// See [`UiLine::between`].
    pub fn between(from: impl Into<EntityTemplate>, to: impl Into<EntityTemplate>) -> Self {
        Self { from: from.into(), to: to.into(), ..default() }
    }
}

/// An image's path or handle, or by default no image.
#[derive(Clone, Default)]
pub struct OptionalImageTemplate(Option<AssetTemplate<Image>>);

impl<T: Into<HandleTemplate<Image>>> From<T> for OptionalImageTemplate {
    fn from(image: T) -> Self {
        Self(Some(image.into().into()))
    }
}

impl Field<Option<Handle<Image>>> for OptionalImageTemplate {
    fn of(image: Option<Handle<Image>>) -> Self {
        Self(image.map(Into::into))
    }

    fn build(&self, context: &mut TemplateContext) -> Result<Option<Handle<Image>>> {
        self.0.as_ref().map(|image| image.build(context)).transpose()
    }
}

template!(UiModelTemplate for UiModel {
    pub source: ModelSourceTemplate,
    pub color: Color,
    pub scale: Option<f32>,
    pub lit: bool,
    pub light: Light,
    pub framing: Option<ModelFraming>,
    pub rotation: Quat,
    pub spin: Vec3,
    pub field_of_view: Option<f32>,
    pub animation: ClipNameTemplate,
    pub looping: bool,
    pub fade: f32,
    pub speed: f32,
    pub clock: Clock,
});

impl UiModelTemplate {
    /// See [`UiModel::new`].
    pub fn new(model: impl Into<AssetTemplate<UiModelAsset>>) -> Self {
        Self { source: ModelSourceTemplate::Model(model.into()), ..default() }
    }

    /// See [`UiModel::mesh`].
    pub fn mesh(mesh: impl Into<AssetTemplate<Mesh>>) -> Self {
        Self { source: ModelSourceTemplate::Mesh(mesh.into(), default()), ..default() }
    }

    /// See [`UiModel::textured_mesh`].
    pub fn textured_mesh(mesh: impl Into<AssetTemplate<Mesh>>, image: impl Into<OptionalImageTemplate>) -> Self {
        Self { source: ModelSourceTemplate::Mesh(mesh.into(), image.into()), ..default() }
    }
}

/// A [`ModelSource`] in `bsn!`. The path or the handle of a model file converts to one.
#[derive(Clone)]
#[non_exhaustive]
pub enum ModelSourceTemplate {
    /// A model file.
    Model(AssetTemplate<UiModelAsset>),
    /// One of Bevy's meshes, and its texture.
    Mesh(AssetTemplate<Mesh>, OptionalImageTemplate),
}

impl<T: Into<HandleTemplate<UiModelAsset>>> From<T> for ModelSourceTemplate {
    fn from(model: T) -> Self {
        Self::Model(model.into().into())
    }
}

impl Field<ModelSource> for ModelSourceTemplate {
    fn of(source: ModelSource) -> Self {
        match source {
            ModelSource::Model(model) => Self::Model(model.into()),
            ModelSource::Mesh { mesh, image } => Self::Mesh(mesh.into(), Field::of(image)),
        }
    }

    fn build(&self, context: &mut TemplateContext) -> Result<ModelSource> {
        Ok(match self {
            Self::Model(model) => ModelSource::Model(model.build(context)?),
            Self::Mesh(mesh, image) => ModelSource::Mesh { mesh: mesh.build(context)?, image: image.build(context)? },
        })
    }
}

/// The name of a model's clip, or none. Unlike an `Option<String>`, a string literal converts to this.
#[derive(Clone)]
pub struct ClipNameTemplate(Option<String>);

impl<T: Into<String>> From<T> for ClipNameTemplate {
    fn from(name: T) -> Self {
        Self(Some(name.into()))
    }
}

impl Field<Option<String>> for ClipNameTemplate {
    fn of(name: Option<String>) -> Self {
        Self(name)
    }

    fn build(&self, _: &mut TemplateContext) -> Result<Option<String>> {
        Ok(self.0.clone())
    }
}

template!(UiMaskTemplate for UiMask {
    pub shapes: MaskShapesTemplate,
    pub inverted: bool,
    pub opacity: f32,
    pub isolate: bool,
    pub show: bool,
    pub affects_picking: bool,
});

impl UiMaskTemplate {
    /// See [`UiMask::new`].
    pub fn new(shape: UiMaskShape) -> Self {
        UiMask::new(shape).into()
    }

    /// See [`UiMask::rounded`].
    pub fn rounded() -> Self {
        UiMask::rounded().into()
    }

    /// See [`UiMask::soft`].
    pub fn soft(softness: Vec2) -> Self {
        UiMask::soft(softness).into()
    }

    /// See [`UiMask::wipe`].
    pub fn wipe(wipe: Wipe) -> Self {
        UiMask::wipe(wipe).into()
    }

    /// See [`UiMask::opacity`](UiMask::opacity()).
    pub fn opacity(opacity: f32) -> Self {
        UiMask::opacity(opacity).into()
    }

    /// See [`UiMask::image`].
    pub fn image(image: impl Into<OptionalImageTemplate>) -> Self {
        Self::of_one(ShapeTemplate { image: image.into(), ..UiMaskShape::image(default()).into() })
    }

    /// See [`UiMask::drawn`].
    pub fn drawn(source: impl Into<EntityTemplate>) -> Self {
        Self::over(source, MaskForm::Drawn.into())
    }

    /// See [`UiMask::over`].
    pub fn over(node: impl Into<EntityTemplate>, shape: UiMaskShape) -> Self {
        Self::of_one(ShapeTemplate { node: node.into(), ..shape.into() })
    }

    /// See [`UiMask::hole`].
    pub fn hole(node: impl Into<EntityTemplate>, shape: UiMaskShape) -> Self {
        Self::over(node, UiMaskShape { subtract: true, ..shape })
    }

    fn of_one(shape: ShapeTemplate) -> Self {
        Self { shapes: MaskShapesTemplate(vec![shape]), ..default() }
    }
}

/// A mask's shapes in `bsn!`. An array or a vector of [`UiMaskShape`]s converts to this.
#[derive(Clone)]
pub struct MaskShapesTemplate(Vec<ShapeTemplate>);

#[derive(Clone)]
struct ShapeTemplate {
    shape: UiMaskShape,
    /// Replaces the shape's node.
    node: EntityTemplate,
    /// Replaces the image of a shape that has one.
    image: OptionalImageTemplate,
}

impl From<UiMaskShape> for ShapeTemplate {
    fn from(shape: UiMaskShape) -> Self {
        Self { node: Field::of(shape.node), image: default(), shape }
    }
}

impl<T: IntoIterator<Item = UiMaskShape>> From<T> for MaskShapesTemplate {
    fn from(shapes: T) -> Self {
        Self(shapes.into_iter().map(Into::into).collect())
    }
}

impl Field<Vec<UiMaskShape>> for MaskShapesTemplate {
    fn of(shapes: Vec<UiMaskShape>) -> Self {
        shapes.into()
    }

    fn build(&self, context: &mut TemplateContext) -> Result<Vec<UiMaskShape>> {
        let build = |template: &ShapeTemplate| {
            let mut shape = UiMaskShape { node: template.node.build(context)?, ..template.shape.clone() };
            if let (MaskForm::Image { image, .. }, Some(loaded)) = (&mut shape.form, template.image.build(context)?) {
                *image = loaded;
            }
            Ok(shape)
        };
        self.0.iter().map(build).collect()
    }
}

/// A [`UiLook`] in `bsn!`, with the fields of its [`Look`] as its own. Filters name their files by asset paths.
#[non_exhaustive]
pub struct UiLookTemplate {
    /// The look's `filters`.
    pub filters: Vec<Filter>,
    /// The look's `backdrop`.
    pub backdrop: Vec<Filter>,
    /// The look's `tilt`.
    pub tilt: Vec2,
    /// The look's `perspective`.
    pub perspective: f32,
    /// The look's `hide_back`.
    pub hide_back: bool,
    /// The look's `face`.
    pub face: Face,
    /// The look's `blend`.
    pub blend: Blend,
    /// The component's `resources`.
    pub resources: UiResources,
    /// The component's `clock`.
    pub clock: Clock,
}

impl UiLookTemplate {
    /// See [`UiLook::new`].
    pub fn new(filter: impl Into<Filter>) -> Self {
        UiLook::new(filter).into()
    }

    /// See [`UiLook::backdrop`].
    pub fn backdrop(filter: impl Into<Filter>) -> Self {
        UiLook::backdrop(filter).into()
    }

    /// See [`UiLook::tilted`].
    pub fn tilted(degrees: Vec2) -> Self {
        UiLook::tilted(degrees).into()
    }

    /// See [`UiLook::face`].
    pub fn face(face: Face) -> Self {
        UiLook::face(face).into()
    }

    fn component(&self) -> UiLook {
        let Self { ref filters, ref backdrop, tilt, perspective, hide_back, face, blend, ref resources, clock } = *self;
        let look =
            Look { filters: filters.clone(), backdrop: backdrop.clone(), tilt, perspective, hide_back, face, blend };
        UiLook::from(look).with_resources(resources.clone()).with_clock(clock)
    }
}

impl From<UiLook> for UiLookTemplate {
    fn from(UiLook { style, resources, clock }: UiLook) -> Self {
        let Look { filters, backdrop, tilt, perspective, hide_back, face, blend } = style.0;
        Self { filters, backdrop, tilt, perspective, hide_back, face, blend, resources, clock }
    }
}

impl Default for UiLookTemplate {
    fn default() -> Self {
        UiLook::default().into()
    }
}

impl Template for UiLookTemplate {
    type Output = UiLook;

    fn build_template(&self, _: &mut TemplateContext) -> Result<UiLook> {
        Ok(self.component())
    }

    fn clone_template(&self) -> Self {
        self.component().into()
    }
}

impl FromTemplate for UiLook {
    type Template = UiLookTemplate;
}

impl Unpin for UiLook where for<'a> [()]: SpecializeFromTemplate {}
