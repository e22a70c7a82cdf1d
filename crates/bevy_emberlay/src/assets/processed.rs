//! Model files under Bevy's asset processor, which chooses one loader for each file, by its extension alone.
//!
//! Our loader claims the extensions that no other has. A file that goes to another, as glTF does to Bevy's, is read by
//! way of a *link*: an embedded file that holds its path. The model is then put under the handle that asked for it.

use std::path::{Path, PathBuf};

use bevy::{
    asset::{
        AssetLoader, AssetPath, AssetServerMode, LoadContext,
        io::{
            Reader,
            embedded::{EMBEDDED, EmbeddedAssetRegistry},
        },
    },
    platform::collections::HashMap,
    prelude::*,
    tasks::futures::now_or_never,
};

use super::{
    UiModelAsset,
    load::{LoadError, load_model, read_all},
};
use crate::{EmberlaySystems, ModelSource, UiModel};

const MODEL_EXTENSIONS: [&str; 4] = ["fbx", "glb", "gltf", "obj"];

pub(super) fn plugin(app: &mut App) {
    if app.world().resource::<AssetServer>().mode() == AssetServerMode::Processed {
        app.init_asset::<LinkedModel>()
            .register_asset_loader(LinkLoader)
            .init_resource::<Links>()
            .add_systems(PostUpdate, (link_models, fill_handles).chain().in_set(EmberlaySystems::Assets));
    }
}

/// Without the processor there is no need: the handle's type chooses the loader.
pub(super) fn extensions_to_claim(server: &AssetServer) -> Vec<&'static str> {
    let is_processed = server.mode() == AssetServerMode::Processed;
    // A loader that is announced but not yet registered makes the search wait.
    let is_free =
        |extension: &&str| matches!(now_or_never(server.get_asset_loader_with_extension(extension)), Some(Err(_)));
    MODEL_EXTENSIONS.into_iter().filter(|_| is_processed).filter(is_free).collect()
}

#[derive(Asset, TypePath)]
struct LinkedModel(UiModelAsset);

#[derive(TypePath)]
struct LinkLoader;

impl AssetLoader for LinkLoader {
    type Asset = LinkedModel;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Self::Asset, LoadError> {
        let link = read_all(reader).await?;
        let path = AssetPath::try_parse(str::from_utf8(&link)?)?.into_owned();
        let bytes = context.read_asset_bytes(path.clone()).await?;
        Ok(LinkedModel(load_model(&path, bytes, context).await?))
    }
}

/// By the handle that each stands in for.
#[derive(Resource, Default)]
struct Links(HashMap<AssetId<UiModelAsset>, Handle<LinkedModel>>);

fn link_models(
    nodes: Query<&UiModel, Changed<UiModel>>,
    mut links: ResMut<Links>,
    registry: Res<EmbeddedAssetRegistry>,
    server: Res<AssetServer>,
) {
    links.0.retain(|&id, _| server.is_managed(id));
    for node in &nodes {
        let ModelSource::Model(handle) = &node.source else { continue };
        let Some(path) = handle.path().filter(|_| !server.is_loaded(handle) && !links.0.contains_key(&handle.id()))
        else {
            continue;
        };
        let loader = now_or_never(server.get_path_asset_loader(path.clone())).and_then(Result::ok);
        if loader.is_none_or(|loader| loader.asset_type_id() != std::any::TypeId::of::<UiModelAsset>()) {
            let source = path.source().as_str().unwrap_or("default");
            let link = Path::new("bevy_emberlay/links").join(source).join(path.path());
            registry.insert_asset(PathBuf::new(), &link, path.to_string().into_bytes());
            links.0.insert(handle.id(), server.load(AssetPath::from_path_buf(link).with_source(EMBEDDED)));
        }
    }
}

fn fill_handles(links: Res<Links>, linked: Res<Assets<LinkedModel>>, mut models: ResMut<Assets<UiModelAsset>>) {
    for (&id, link) in &links.0 {
        if let Some(LinkedModel(model)) = linked.get(link)
            && models.get(id).is_none_or(|known| !std::ptr::eq(known.data(), model.data()))
        {
            // It fails only if the handle has just been dropped.
            models.insert(id, model.clone()).ok();
        }
    }
}
