//! Scenes as Bevy assets.

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};
use emberlay::list::HostTexture;
use emberlay_scene::{SceneAsset, ScenePreset};

use super::{
    GpuImages,
    load::{LoadError, load_own},
    named_handle,
};

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<UiSceneAsset>().register_asset_loader(SceneLoader);
    let mut scenes = app.world_mut().resource_mut::<Assets<UiSceneAsset>>();
    for &preset in ScenePreset::ALL {
        let inserted = scenes.insert(&named_handle(preset.name()), UiSceneAsset(SceneOrigin::Preset(preset)));
        inserted.expect("a UUID has no generation that could be stale");
    }
}

/// A scene that a [`UiScene`](crate::UiScene) can show, with all the files that it names. Its copies share it.
///
/// Load one from a `.scene.ron` file, or convert a [`SceneAsset`] that was built in code.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct UiSceneAsset(SceneOrigin);

#[derive(Clone, Debug)]
enum SceneOrigin {
    /// Built when it is first shown.
    Preset(ScenePreset),
    Loaded(SceneAsset, GpuImages),
}

impl From<SceneAsset> for UiSceneAsset {
    fn from(scene: SceneAsset) -> Self {
        Self(SceneOrigin::Loaded(scene, GpuImages::new()))
    }
}

impl UiSceneAsset {
    /// The core's asset.
    pub fn scene(&self) -> SceneAsset {
        match &self.0 {
            SceneOrigin::Preset(preset) => preset.asset(),
            SceneOrigin::Loaded(scene, _) => scene.clone(),
        }
    }

    pub(super) fn gpu_images(&self) -> &[(HostTexture, Handle<Image>)] {
        match &self.0 {
            SceneOrigin::Preset(_) => &[],
            SceneOrigin::Loaded(_, gpu_images) => gpu_images,
        }
    }
}

#[derive(TypePath)]
struct SceneLoader;

impl AssetLoader for SceneLoader {
    type Asset = UiSceneAsset;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Self::Asset, LoadError> {
        let (scene, gpu_images) = load_own(reader, context, |loader, path| SceneAsset::load(loader, path)).await?;
        scene.shaders().iter().try_for_each(emberlay_wgpu::validate)?;
        Ok(UiSceneAsset(SceneOrigin::Loaded(scene, gpu_images)))
    }

    fn extensions(&self) -> &[&str] {
        &["scene.ron"]
    }
}
