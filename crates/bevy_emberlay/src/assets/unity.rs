//! Unity's prefabs and packages as effects, from any asset source that can list its folders.

use std::{
    io,
    path::Path,
    sync::{Arc, Weak},
};

use bevy::{
    asset::{
        AssetLoadError, AssetLoadFailedEvent, AssetLoader, AssetPath, LoadContext,
        io::{ErasedAssetReader, Reader},
    },
    prelude::*,
    tasks::futures_lite::StreamExt,
};
use emberlay_assets::{FetchedFiles, FolderEntry, Loader, Request};
use emberlay_unity::Importer;

use super::{
    UiEffectAsset,
    load::{LoadError, Supplier, fetch, read_all, run_to_end, to_io_error},
};

pub(super) fn plugin(app: &mut App) {
    let server = Arc::new(app.world().resource::<AssetServer>().clone());
    app.register_asset_loader(PrefabLoader { server: Arc::downgrade(&server) })
        .insert_resource(ServerForPrefabs { _server: server })
        .add_systems(Last, explain_meta_files);
}

/// Bevy fails on Unity's `.meta` file before any loader runs, with a message that does not say so.
fn explain_meta_files(mut failures: MessageReader<AssetLoadFailedEvent<UiEffectAsset>>) {
    for AssetLoadFailedEvent { path, error, .. } in failures.read() {
        if matches!(error, AssetLoadError::DeserializeMeta { .. }) && emberlay_unity::is_unity_file(path.path()) {
            warn!("Bevy took Unity's {path}.meta for its own: set AssetPlugin::meta_check to AssetMetaCheck::Never");
        }
    }
}

/// Keeps [`PrefabLoader::server`] alive as long as the app.
#[derive(Resource)]
struct ServerForPrefabs {
    _server: Arc<AssetServer>,
}

#[derive(TypePath)]
struct PrefabLoader {
    /// A load's context cannot list folders. The reference is weak because the server owns its loaders.
    server: Weak<AssetServer>,
}

impl AssetLoader for PrefabLoader {
    type Asset = UiEffectAsset;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Self::Asset, LoadError> {
        let own = context.path().clone();
        let server = self.server.upgrade().ok_or("the app has ended")?;
        let source = server.get_source(own.source())?.reader();
        let bytes = read_all(reader).await?;
        let make_loader = |files| Loader::new(files).with_converter(Importer::new());
        let mut supplier = ProjectFiles { own: &own, context, source };
        Ok(run_to_end(&own, bytes, make_loader, |loader, path| loader.effect(path), &mut supplier).await?.into())
    }

    fn extensions(&self) -> &[&str] {
        &["prefab", "unitypackage"]
    }
}

/// Supplies the folders and files of the asset source that a prefab lies in.
struct ProjectFiles<'a, 'b> {
    own: &'a AssetPath<'a>,
    context: &'a mut LoadContext<'b>,
    source: &'a dyn ErasedAssetReader,
}

impl Supplier for ProjectFiles<'_, '_> {
    async fn supply(&mut self, request: Request, files: &FetchedFiles, _: &mut Loader) -> Result<(), LoadError> {
        match request {
            Request::Folder(_) if self.own.is_unapproved() => {
                return Err("a prefab loads only from inside an asset source: run `emberlay import` on it".into());
            }
            Request::Folder(path) => files.supply_folder(&path, list(self.source, &path).await),
            // Bevy keeps a `.meta` file as a part of its asset, and reloads that asset's users when it changes.
            Request::File(path) if path.extension().is_some_and(|extension| extension == "meta") => {
                let bytes = self.source.read_meta_bytes(&path.with_extension("")).await;
                files.supply_file(&path, bytes.map_err(to_io_error));
            }
            Request::File(path) => files.supply_file(&path, fetch(self.context, self.own, &path).await),
        }
        Ok(())
    }
}

/// The folders and `.meta` files, which are all that the importer looks for. Bevy lists no `.meta` file, so each asset
/// is taken to have one until reading shows otherwise.
async fn list(source: &dyn ErasedAssetReader, folder: &Path) -> io::Result<Vec<FolderEntry>> {
    let mut paths = source.read_directory(folder).await.map_err(to_io_error)?;
    let mut entries = Vec::new();
    while let Some(path) = paths.next().await {
        let is_folder = source.is_directory(&path).await.unwrap_or(false);
        let listed = if is_folder { path } else { path.with_added_extension("meta") };
        entries.extend(listed.file_name().map(|name| FolderEntry { name: name.into(), is_folder }));
    }
    Ok(entries)
}
