//! Unity's prefabs as effects. The importer looks through a whole project, so it reads the assets folder on disk.

use std::path::PathBuf;

use bevy::{
    asset::{
        AssetLoadError, AssetLoadFailedEvent, AssetLoader, AssetPath, LoadContext,
        io::{AssetSourceId, Reader, file::FileAssetReader},
    },
    prelude::*,
};
use emberlay_assets::Loader;
use emberlay_unity::Importer;

use super::{
    UiEffectAsset,
    load::{LoadError, checked},
};

pub(super) fn plugin(app: &mut App) {
    let folder = app.get_added_plugins::<AssetPlugin>().first().map(|plugin| plugin.file_path.clone());
    let root = FileAssetReader::get_base_path().join(folder.unwrap_or_else(|| AssetPlugin::default().file_path));
    app.register_asset_loader(PrefabLoader { root }).add_systems(Last, explain_meta_files);
}

/// Bevy fails on Unity's `.meta` file before any loader runs, with a message that does not say so.
fn explain_meta_files(mut failures: MessageReader<AssetLoadFailedEvent<UiEffectAsset>>) {
    for AssetLoadFailedEvent { path, error, .. } in failures.read() {
        if matches!(error, AssetLoadError::DeserializeMeta { .. }) && emberlay_unity::is_unity_file(path.path()) {
            warn!("Bevy took Unity's {path}.meta for its own: set AssetPlugin::meta_check to AssetMetaCheck::Never");
        }
    }
}

#[derive(TypePath)]
struct PrefabLoader {
    root: PathBuf,
}

impl AssetLoader for PrefabLoader {
    type Asset = UiEffectAsset;
    type Settings = ();
    type Error = LoadError;

    async fn load(&self, _: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<Self::Asset, LoadError> {
        let own = context.path().clone();
        if *own.source() != AssetSourceId::Default {
            return Err("Unity's files load only from the assets folder: run `emberlay import` on this one".into());
        }
        let root = self.root.canonicalize()?;
        let conversion = Importer::new().convert_effect(root.join(own.path()))?;
        conversion.notes.iter().for_each(|note| warn!("{own}: {note}"));
        let sources = conversion.sources.iter().filter_map(|source| source.strip_prefix(&root).ok());
        for source in sources.filter(|&source| source != own.path()) {
            // Only to make it a dependency, whose changes reload the effect.
            context.read_asset_bytes(AssetPath::from_path(source)).await?;
        }
        Ok(checked(Loader::new(conversion.files).effect(conversion.main)?)?.into())
    }

    fn extensions(&self) -> &[&str] {
        &["prefab", "unitypackage"]
    }
}
