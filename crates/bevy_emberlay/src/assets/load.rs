//! Our loader reads files at once, and Bevy's sources are asynchronous. So it runs until it has asked for nothing new.

use std::{
    borrow::Cow,
    collections::HashMap,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use bevy::{
    asset::{
        AssetLoader, AssetPath, LoadContext, ReadAssetBytesError,
        io::{AssetReaderError, Reader},
    },
    prelude::*,
};
use emberlay::effect::EffectAsset;
use emberlay_assets::{Files, Loader};

use super::{UiEffectAsset, UiModelAsset};

pub(super) type LoadError = Box<dyn std::error::Error + Send + Sync>;

#[derive(TypePath)]
pub(super) struct EffectLoader;

impl AssetLoader for EffectLoader {
    type Asset = UiEffectAsset;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Self::Asset, LoadError> {
        checked(load(reader, context, |loader, path| loader.effect(path)).await?)
    }

    fn extensions(&self) -> &[&str] {
        &["effect.ron"]
    }
}

pub(super) fn checked(effect: EffectAsset) -> Result<UiEffectAsset, LoadError> {
    effect.resources().shaders().try_for_each(emberlay_wgpu::validate)?;
    Ok(effect.into())
}

/// It claims no extension, so that Bevy's own glTF loader keeps them. The handle's type chooses it.
#[derive(TypePath)]
pub(super) struct ModelLoader;

impl AssetLoader for ModelLoader {
    type Asset = UiModelAsset;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Self::Asset, LoadError> {
        Ok(load(reader, context, |loader, path| loader.model(path)).await?.into())
    }
}

async fn load<T>(
    reader: &mut dyn Reader,
    context: &mut LoadContext<'_>,
    read: fn(&mut Loader, &Path) -> Result<T, emberlay_assets::Error>,
) -> Result<T, LoadError> {
    let (own, fetched, mut bytes) = (context.path().clone(), Arc::new(Fetched::default()), Vec::new());
    reader.read_to_end(&mut bytes).await?;
    let path = emberlay_assets::resolve("", &own.path().to_string_lossy());
    fetched.files().insert(path.clone(), Ok(bytes));
    let mut loader = Loader::new(fetched.clone());
    loop {
        let result = read(&mut loader, &path);
        let mut wanted = loader.files_read();
        wanted.retain(|path| !fetched.files().contains_key(path));
        if wanted.is_empty() {
            loader.notes().iter().for_each(|note| warn!("{own}: {note}"));
            return Ok(result?);
        }
        // What was made without those files must be made again.
        if result.is_ok() || !loader.notes().is_empty() {
            loader.clear();
        }
        for path in wanted {
            let bytes = fetch(context, &own, &path).await;
            fetched.files().insert(path, bytes);
        }
    }
}

/// Reading through the context makes the file a dependency, whose changes reload the asset.
async fn fetch(context: &mut LoadContext<'_>, own: &AssetPath<'_>, path: &Path) -> io::Result<Vec<u8>> {
    let named = AssetPath::from_path_buf(path.to_owned()).with_source(own.source().clone_owned());
    if named.is_unapproved() && !own.is_unapproved() {
        return Err(io::Error::other("this lies outside the assets folder"));
    }
    context.read_asset_bytes(named).await.map_err(|error| match error {
        ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_)) => io::ErrorKind::NotFound.into(),
        error => io::Error::other(error.to_string()),
    })
}

#[derive(Default)]
struct Fetched(Mutex<HashMap<PathBuf, io::Result<Vec<u8>>>>);

impl Fetched {
    fn files(&self) -> MutexGuard<'_, HashMap<PathBuf, io::Result<Vec<u8>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Fetched {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        match self.files().get(path) {
            Some(Ok(bytes)) => Ok(bytes.clone().into()),
            Some(Err(error)) if error.kind() != io::ErrorKind::NotFound => Err(io::Error::other(error.to_string())),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
