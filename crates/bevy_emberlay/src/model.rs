//! 3D models on nodes.

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use emberlay::{
    ColorSpace, Model, ModelInstance,
    model::{ClipOptions, Light, ModelData, ModelFraming, Part},
};

use crate::{
    Clock, UiModelAsset,
    assets::{Library, Revision},
    color::to_emberlay,
    effect::Clocks,
};

/// Draws a 3D model at the centre of a node, in the node's place in the stack, with no camera or render target.
///
/// A [`UiEffect`](crate::UiEffect) on the same node shares its depth: particles pass behind it and in front of it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_emberlay::prelude::*;
/// fn setup(mut commands: Commands, server: Res<AssetServer>, mut meshes: ResMut<Assets<Mesh>>) {
///     let slot = Node { width: px(96), height: px(96), ..default() };
///     commands.spawn((slot.clone(), UiModel::new(server.load("fox.glb")).with_animation("Run")));
///     commands.spawn((slot, UiModel::mesh(meshes.add(Torus::default())).with_spin(vec3(0.0, 1.0, 0.0))));
/// }
/// ```
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Node, ModelState)]
#[component(on_insert = start_afresh)]
#[non_exhaustive]
pub struct UiModel {
    /// What to show.
    pub source: ModelSource,
    /// Multiplies the model's colours.
    pub color: Color,
    /// Logical pixels in one of the model's units; or else the model fits the node's box.
    pub scale: Option<f32>,
    /// Whether the `light` shades the model.
    pub lit: bool,
    /// White and from the viewer's upper left by default. Its direction is in effect space, with z into the screen.
    #[reflect(ignore, clone)]
    pub light: Light,
    /// The part of the model that fills the node's height, as for a bust. The rest is still drawn, so clip the node.
    #[reflect(ignore, clone)]
    pub framing: Option<ModelFraming>,
    /// Turns the model, in Bevy's 3D axes: x right, y up and z towards the viewer.
    pub rotation: Quat,
    /// Turns the model further about this axis, by the axis's length in radians each second.
    pub spin: Vec3,
    /// The angle that the node's height takes up, in degrees up to 170; or else the view is orthographic.
    pub field_of_view: Option<f32>,
    /// The name of the clip to play, from the start whenever this changes.
    ///
    /// A clip that does not loop also starts again when the component is inserted again.
    pub animation: Option<String>,
    /// Whether the clip starts again at its end, or holds its last pose and triggers [`AnimationEnded`].
    pub looping: bool,
    /// The seconds over which the next clip takes over from the pose before.
    pub fade: f32,
    /// Multiplies the time that passes for clips and their fades.
    pub speed: f32,
    /// The time that the model spins and plays by.
    pub clock: Clock,
}

/// A clip of a [`UiModel`] that does not loop has come to its end. The event is triggered once for each playing.
#[derive(EntityEvent, Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct AnimationEnded {
    /// The model's node.
    pub entity: Entity,
    /// The clip's name.
    pub animation: String,
    /// For a model in a `UiScene`, which is then the entity: the name of the scene's node. Otherwise it is empty.
    pub node: String,
}

/// What a [`UiModel`] shows.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, PartialEq)]
#[non_exhaustive]
pub enum ModelSource {
    /// A model file, with its materials, skins and clips.
    Model(Handle<UiModelAsset>),
    /// One of Bevy's meshes: a triangle list or strip that is kept in the main world.
    #[non_exhaustive]
    Mesh {
        /// The triangles.
        mesh: Handle<Mesh>,
        /// The base-colour texture.
        image: Option<Handle<Image>>,
    },
}

impl Default for UiModel {
    fn default() -> Self {
        Self::new(Handle::default())
    }
}

impl From<ModelSource> for UiModel {
    fn from(source: ModelSource) -> Self {
        Self {
            source,
            color: Color::WHITE,
            scale: None,
            lit: true,
            light: Light::default(),
            framing: None,
            rotation: Quat::IDENTITY,
            spin: Vec3::ZERO,
            field_of_view: None,
            animation: None,
            looping: true,
            fade: 0.0,
            speed: 1.0,
            clock: Clock::Virtual,
        }
    }
}

impl UiModel {
    /// A model file: lit, at rest, seen from its front, and fitted to the node.
    pub fn new(model: Handle<UiModelAsset>) -> Self {
        ModelSource::Model(model).into()
    }

    /// The same for one of Bevy's meshes.
    pub fn mesh(mesh: Handle<Mesh>) -> Self {
        ModelSource::Mesh { mesh, image: None }.into()
    }

    /// The same with a texture.
    pub fn textured_mesh(mesh: Handle<Mesh>, image: Handle<Image>) -> Self {
        ModelSource::Mesh { mesh, image: Some(image) }.into()
    }

    /// Sets [`color`](Self::color).
    pub fn with_color(self, color: impl Into<Color>) -> Self {
        Self { color: color.into(), ..self }
    }

    /// Sets [`scale`](Self::scale).
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// Clears [`lit`](Self::lit).
    pub fn unlit(self) -> Self {
        Self { lit: false, ..self }
    }

    /// Sets [`light`](Self::light).
    pub fn with_light(self, light: Light) -> Self {
        Self { light, ..self }
    }

    /// Sets [`framing`](Self::framing).
    pub fn with_framing(self, framing: ModelFraming) -> Self {
        Self { framing: Some(framing), ..self }
    }

    /// Sets [`rotation`](Self::rotation).
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets [`spin`](Self::spin).
    pub fn with_spin(self, spin: Vec3) -> Self {
        Self { spin, ..self }
    }

    /// Sets [`animation`](Self::animation).
    pub fn with_animation(self, name: impl Into<String>) -> Self {
        Self { animation: Some(name.into()), ..self }
    }

    /// Sets [`field_of_view`](Self::field_of_view).
    pub fn with_field_of_view(self, degrees: f32) -> Self {
        Self { field_of_view: Some(degrees), ..self }
    }

    /// Clears [`looping`](Self::looping).
    pub fn once(self) -> Self {
        Self { looping: false, ..self }
    }

    /// Sets [`fade`](Self::fade).
    pub fn with_fade(self, seconds: f32) -> Self {
        Self { fade: seconds, ..self }
    }

    /// Sets [`speed`](Self::speed).
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`clock`](Self::clock).
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }
}

#[derive(Component, Default)]
pub(crate) struct ModelState {
    pub instance: Option<ModelInstance>,
    made_from: Option<Origin>,
    spun: Quat,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Model(AssetId<UiModelAsset>),
    Mesh(Revision, Option<Revision>),
}

impl ModelState {
    fn show(&mut self, origin: Origin, model: impl FnOnce() -> Option<Model>) {
        if self.made_from.replace(origin) != Some(origin) {
            self.instance = model().map(ModelInstance::new);
        }
    }

    /// Gives `None` while there is nothing to show.
    fn bind(&mut self, source: &ModelSource, library: &mut Library) -> Option<()> {
        match source {
            ModelSource::Model(handle) => {
                let model: &Model = library.models.get(handle)?;
                let is_reloaded = |instance: &ModelInstance| !std::ptr::eq(instance.model().data(), model.data());
                self.made_from.take_if(|_| self.instance.as_ref().is_some_and(is_reloaded));
                self.show(Origin::Model(handle.id()), || Some(model.clone()));
            }
            ModelSource::Mesh { mesh, image } => {
                let (image, image_revision) = match image {
                    Some(image) => {
                        library.image(image.id()).ready().map(|(image, at)| (Some(image.clone()), Some(at)))?
                    }
                    None => (None, None),
                };
                let (mesh, revision) = library.mesh(mesh.id()).ready()?;
                self.show(Origin::Mesh(revision, image_revision), || one_part(mesh.clone(), image));
            }
        }
        Some(())
    }
}

/// What loops or spins goes on, so that a program can insert the component in every frame.
fn start_afresh(mut world: DeferredWorld, context: HookContext) {
    let Some(&UiModel { looping, spin, .. }) = world.get(context.entity) else { return };
    let Some(mut state) = world.get_mut::<ModelState>(context.entity) else { return };
    if !looping && let Some(instance) = &mut state.instance {
        instance.restart_animation();
    }
    if spin == Vec3::ZERO {
        state.spun = Quat::IDENTITY;
    }
}

fn one_part(mesh: emberlay::Mesh, image: Option<emberlay::Image>) -> Option<Model> {
    let (mut data, mut part) = (ModelData::default(), Part::new(mesh));
    part.image = image;
    part.vertex_color_space = ColorSpace::Linear;
    data.parts.push(part);
    Model::new(data).inspect_err(|error| error!("a mesh cannot be drawn: {error}")).ok()
}

pub(crate) fn update_models(
    mut nodes: Query<(NameOrEntity, &UiModel, &mut ModelState)>,
    mut library: Library,
    clocks: Clocks,
) {
    for (name, model, state) in &mut nodes {
        let state = state.into_inner();
        if state.bind(&model.source, &mut library).is_none() {
            *state = default();
        }
        let Some(instance) = &mut state.instance else { continue };
        let seconds = clocks.delta(model.clock);

        instance.advance(seconds * model.speed);
        let options = ClipOptions { looping: model.looping, fade: model.fade };
        if let Err(error) = instance.play(model.animation.as_deref(), options) {
            error!("{name} is at rest: {error}");
        }
        if let Err(error) = instance.set_framing(model.framing.as_ref()) {
            error!("{name} is not framed on its bone: {error}");
        }

        if model.spin != Vec3::ZERO && model.spin.length().is_finite() {
            state.spun = (Quat::from_scaled_axis(model.spin * seconds) * state.spun).normalize();
        }
        // Bevy's z points at the viewer, and ours into the screen.
        let [x, y, z, w] = (state.spun * model.rotation).to_array();
        instance.rotation = Quat::from_xyzw(-x, -y, z, w);
        instance.color = to_emberlay(model.color);
        instance.scale = model.scale;
        instance.lit = model.lit;
        instance.light = model.light;
        instance.field_of_view = model.field_of_view;
    }
}

pub(crate) fn report_model_events(models: Query<(Entity, &ModelState), With<UiModel>>, mut commands: Commands) {
    for (entity, state) in &models {
        if let Some(animation) = state.instance.as_ref().and_then(ModelInstance::ended_animation) {
            commands.trigger(AnimationEnded { entity, animation: animation.into(), node: String::new() });
        }
    }
}
