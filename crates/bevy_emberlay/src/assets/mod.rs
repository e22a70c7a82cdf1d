//! Effects, models, motions and scenes as Bevy assets, and Bevy's images and meshes as ours.

mod convert;
mod library;
mod load;
mod motion;
mod named;
mod processed;
#[cfg(feature = "scene")]
mod scene;
#[cfg(feature = "unity")]
mod unity;

use bevy::{asset::uuid::Uuid, prelude::*};
use emberlay::{
    Model,
    effect::{EffectAsset, Preset},
    list::HostTexture,
    particles::Effect,
};

pub(crate) use self::convert::{DefaultSampler, Sampling, host_image, host_name};
pub(crate) use self::library::{Library, Lookup, Revision};
pub use self::motion::UiMotionAsset;
pub(crate) use self::named::NamedFiles;
#[cfg(feature = "scene")]
pub use self::scene::UiSceneAsset;

pub(crate) fn plugin(app: &mut App) {
    let extensions = processed::extensions_to_claim(app.world().resource());
    app.init_asset::<UiEffectAsset>()
        .init_asset::<UiModelAsset>()
        .register_asset_loader(load::EffectLoader)
        .register_asset_loader(load::ModelLoader { extensions });
    processed::plugin(app);
    motion::plugin(app);
    #[cfg(feature = "scene")]
    scene::plugin(app);
    #[cfg(feature = "unity")]
    unity::plugin(app);
    let mut effects = app.world_mut().resource_mut::<Assets<UiEffectAsset>>();
    for &preset in Preset::ALL {
        let inserted = effects.insert(&named_handle(preset.name()), UiEffectAsset(EffectOrigin::Preset(preset)));
        inserted.expect("a UUID has no generation that could be stale");
    }
    library::plugin(app);
}

/// A particle effect that a [`UiEffect`](crate::UiEffect) can play.
///
/// Load one from an `.effect.ron` file, or build it in code:
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_emberlay::prelude::*;
/// use bevy_emberlay::emberlay::{MaterialDesc, particles::Emitter};
///
/// fn setup(mut commands: Commands, server: Res<AssetServer>, mut effects: ResMut<Assets<UiEffectAsset>>) {
///     let leaves = Emitter::new().rate(20.0).material(MaterialDesc::new().texture("leaf"));
///     let resources = UiResources::default().with_image("leaf", server.load("leaf.png"));
///     commands.spawn(UiEffect::new(effects.add(UiEffectAsset::with_resources(leaves, resources))));
/// }
/// ```
#[derive(Asset, TypePath, Clone, Debug)]
pub struct UiEffectAsset(EffectOrigin);

#[derive(Clone, Debug)]
enum EffectOrigin {
    Preset(Preset),
    Compiled(EffectAsset, GpuImages),
    Described(Effect, UiResources),
}

/// The images of a file that only the GPU can read, such as compressed ones, with the names that its draws use.
type GpuImages = Vec<(HostTexture, Handle<Image>)>;

impl UiEffectAsset {
    /// An effect, or a single emitter, that names only built-in images and meshes.
    pub fn new(effect: impl Into<Effect>) -> Self {
        Self::with_resources(effect, UiResources::default())
    }

    /// An effect with the images, meshes and shaders that it names. It plays once they have loaded.
    pub fn with_resources(effect: impl Into<Effect>, resources: UiResources) -> Self {
        Self(EffectOrigin::Described(effect.into(), resources))
    }
}

impl From<EffectAsset> for UiEffectAsset {
    fn from(effect: EffectAsset) -> Self {
        Self(EffectOrigin::Compiled(effect, GpuImages::new()))
    }
}

/// A preset's handle, which is the same in every run, so that a saved entity finds its preset again.
pub(crate) fn named_handle<A: Asset>(preset: &str) -> Handle<A> {
    const NAMESPACE: u128 = 0x6b1f_42c7_9d3e_4a58_b0e4_71c2_5f8a_d963;
    let id = preset.bytes().fold(NAMESPACE, |id, byte| id.rotate_left(8) ^ u128::from(byte));
    Uuid::from_u128(id).into()
}

/// A model that a [`UiModel`](crate::UiModel) can show: a glTF, GLB or OBJ file, or with the `fbx` feature an FBX file.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct UiModelAsset {
    #[deref]
    model: Model,
    gpu_images: GpuImages,
}

impl From<Model> for UiModelAsset {
    fn from(model: Model) -> Self {
        Self { model, gpu_images: GpuImages::new() }
    }
}

/// Bevy's images and meshes, and WGSL shaders, by the names that an effect, a line or a look gives them.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default, PartialEq)]
pub struct UiResources {
    images: Vec<(String, Handle<Image>)>,
    meshes: Vec<(String, Handle<Mesh>)>,
    shaders: Vec<(String, String)>,
}

impl UiResources {
    /// Adds or replaces an image. It may be a render target or compressed.
    pub fn with_image(mut self, name: impl Into<String>, image: Handle<Image>) -> Self {
        replace(&mut self.images, name.into(), image);
        self
    }

    /// Adds or replaces a mesh, which must be a triangle list or strip that is kept in the main world.
    pub fn with_mesh(mut self, name: impl Into<String>, mesh: Handle<Mesh>) -> Self {
        replace(&mut self.meshes, name.into(), mesh);
        self
    }

    /// Adds or replaces WGSL source that defines `fn material(surface: Surface) -> vec4f`, or for a filter
    /// `fn filtered(pixel: Pixel) -> vec4f`.
    pub fn with_shader(mut self, name: impl Into<String>, wgsl: impl Into<String>) -> Self {
        replace(&mut self.shaders, name.into(), wgsl.into());
        self
    }
}

fn replace<T>(entries: &mut Vec<(String, T)>, name: String, value: T) {
    entries.retain(|(known, _)| *known != name);
    entries.push((name, value));
}
