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
    image::ImageSamplerDescriptor,
    prelude::*,
};
use emberlay::{effect::EffectAsset, list::Source};
use emberlay_assets::{ErrorKind, Files, Loader};

use super::{GpuImages, Recipe, UiEffectAsset, UiModelAsset, convert};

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
        let (own, bytes) = (context.path().clone(), read_all(reader).await?);
        let (effect, gpu_images) = load(&own, bytes, context, |loader, path| loader.effect(path)).await?;
        Ok(UiEffectAsset(Recipe::Compiled(checked(effect)?, gpu_images)))
    }

    fn extensions(&self) -> &[&str] {
        &["effect.ron"]
    }
}

pub(super) fn checked(effect: EffectAsset) -> Result<EffectAsset, LoadError> {
    effect.resources().shaders().try_for_each(emberlay_wgpu::validate)?;
    Ok(effect)
}

#[derive(TypePath)]
pub(super) struct ModelLoader {
    /// None that another loader has, so that Bevy's own glTF loader keeps its files.
    pub extensions: Vec<&'static str>,
}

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
        let own = context.path().clone();
        load_model(&own, read_all(reader).await?, context).await
    }

    fn extensions(&self) -> &[&str] {
        &self.extensions
    }
}

pub(super) async fn load_model(
    own: &AssetPath<'_>,
    bytes: Vec<u8>,
    context: &mut LoadContext<'_>,
) -> Result<UiModelAsset, LoadError> {
    let (model, gpu_images) = load(own, bytes, context, |loader, path| loader.model(path)).await?;
    Ok(UiModelAsset { model, gpu_images })
}

pub(super) async fn read_all(reader: &mut dyn Reader) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await?;
    Ok(bytes)
}

async fn load<T>(
    own: &AssetPath<'_>,
    bytes: Vec<u8>,
    context: &mut LoadContext<'_>,
    read: fn(&mut Loader, &Path) -> Result<T, emberlay_assets::Error>,
) -> Result<(T, GpuImages), LoadError> {
    let path = emberlay_assets::resolve("", &own.path().to_string_lossy());
    let fetched = Arc::new(Fetched::default());
    fetched.files().insert(path.clone(), Ok(bytes));
    let mut loader = Loader::new(fetched.clone());
    let mut bevy_images = BevyImages::default();
    loop {
        bevy_images.by_path.iter().for_each(|(path, image)| loader.insert_image(path, image.clone()));
        let result = read(&mut loader, &path);
        let mut wanted = loader.files_read();
        wanted.retain(|path| !fetched.files().contains_key(path));
        if wanted.is_empty() {
            loader.notes().iter().for_each(|note| warn!("{own}: {note}"));
            return Ok((result?, bevy_images.on_gpu));
        }
        // What was made without those files must be made again.
        if result.is_ok() || !loader.notes().is_empty() {
            loader.clear();
        }
        for path in wanted {
            let named = AssetPath::from_path_buf(path.clone()).with_source(own.source().clone_owned());
            let bytes = fetch(context, own, &named).await;
            fetched.files().insert(path.clone(), bytes);
            let is_foreign = loader.image(&path).is_err_and(|error| error.kind() == ErrorKind::Unsupported);
            if is_foreign && named.get_extension().and_then(ImageFormat::from_extension).is_some() {
                bevy_images.load(context, named).await?;
            }
        }
    }
}

/// The images in formats that only Bevy reads. Its asset processor leaves such a one under a PNG's name.
#[derive(Default)]
struct BevyImages {
    by_path: Vec<(PathBuf, emberlay::Image)>,
    on_gpu: GpuImages,
}

impl BevyImages {
    /// Our loader reports an image that Bevy cannot read either, with the line that names it.
    async fn load(&mut self, context: &mut LoadContext<'_>, named: AssetPath<'static>) -> Result<(), LoadError> {
        let Ok(loaded) = context.load_builder().load_value::<Image>(named.clone()).await else { return Ok(()) };
        let image = convert::image(loaded.get(), &ImageSamplerDescriptor::linear());
        let image = image.map_err(|error| format!("{named}: {error}"))?;
        if let Source::Host(host) = image.texture().source {
            let label = format!("Image{}", self.on_gpu.len());
            self.on_gpu.push((host, context.add_loaded_labeled_asset(label, loaded)));
        }
        self.by_path.push((named.path().to_owned(), image));
        Ok(())
    }
}

/// Reading through the context makes the file a dependency, whose changes reload the asset.
async fn fetch(context: &mut LoadContext<'_>, own: &AssetPath<'_>, named: &AssetPath<'_>) -> io::Result<Vec<u8>> {
    if named.is_unapproved() && !own.is_unapproved() {
        return Err(io::Error::other("this lies outside the assets folder"));
    }
    context.read_asset_bytes(named.clone()).await.map_err(|error| match error {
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
