//! Bevy's loaders of effects and models. Each runs our own loader, which pauses while Bevy fetches files.

use std::{ffi::OsStr, io, path::Path};

use bevy::{
    asset::{
        AssetLoader, AssetPath, LoadContext, ReadAssetBytesError,
        io::{AssetReaderError, Reader},
    },
    image::ImageSamplerDescriptor,
    prelude::*,
};
use emberlay::{effect::EffectAsset, list::Source};
use emberlay_assets::{Attempt, ErrorKind, FetchedFiles, Loader, Request};

use super::{EffectOrigin, GpuImages, UiEffectAsset, UiModelAsset, convert};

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
        let (effect, gpu_images) = load_own(reader, context, |loader, path| loader.effect(path)).await?;
        Ok(UiEffectAsset(EffectOrigin::Compiled(with_valid_shaders(effect)?, gpu_images)))
    }

    fn extensions(&self) -> &[&str] {
        &["effect.ron"]
    }
}

fn with_valid_shaders(effect: EffectAsset) -> Result<EffectAsset, LoadError> {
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

/// Loads the asset that `context` is for from `reader`, with all that it names.
pub(super) async fn load_own<T>(
    reader: &mut dyn Reader,
    context: &mut LoadContext<'_>,
    read: fn(&mut Loader, &Path) -> Result<T, emberlay_assets::Error>,
) -> Result<(T, GpuImages), LoadError> {
    let own = context.path().clone();
    load(&own, read_all(reader).await?, context, read).await
}

pub(super) async fn read_all(reader: &mut dyn Reader) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await?;
    Ok(bytes)
}

/// Answers the requests of a paused load from one of Bevy's asset sources.
pub(super) trait Supplier {
    async fn supply(&mut self, request: Request, files: &FetchedFiles, loader: &mut Loader) -> Result<(), LoadError>;
}

/// Loads the asset at `own`, whose content is `bytes`, with all that it names.
pub(super) async fn run_to_end<T>(
    own: &AssetPath<'_>,
    bytes: Vec<u8>,
    make_loader: fn(FetchedFiles) -> Loader,
    read: fn(&mut Loader, &Path) -> Result<T, emberlay_assets::Error>,
    supplier: &mut impl Supplier,
) -> Result<T, LoadError> {
    let files = FetchedFiles::new();
    files.supply_file(own.path(), Ok(bytes));
    let mut loader = make_loader(files.clone());
    loop {
        let requests = match files.attempt(|| read(&mut loader, own.path())) {
            Attempt::Done(result) => {
                loader.notes().iter().for_each(|note| warn!("{own}: {note}"));
                return Ok(result?);
            }
            Attempt::Paused(requests) => requests,
        };
        for request in requests {
            supplier.supply(request, &files, &mut loader).await?;
        }
    }
}

/// Supplies the files that an effect, a model or a scene names, and has Bevy decode the images that only Bevy can.
struct NamedFiles<'a, 'b> {
    own: &'a AssetPath<'a>,
    context: &'a mut LoadContext<'b>,
    gpu_images: GpuImages,
}

impl Supplier for NamedFiles<'_, '_> {
    async fn supply(&mut self, request: Request, files: &FetchedFiles, loader: &mut Loader) -> Result<(), LoadError> {
        let Request::File(path) = request else { return Err("only Unity's importer lists folders".into()) };
        files.supply_file(&path, fetch(self.context, self.own, &path).await);
        if only_bevy_decodes(loader, &path)
            && let Some(image) =
                load_bevy_image(self.context, in_source_of(self.own, &path), &mut self.gpu_images).await?
        {
            loader.insert_image(path, image);
        }
        Ok(())
    }
}

async fn load<T>(
    own: &AssetPath<'_>,
    bytes: Vec<u8>,
    context: &mut LoadContext<'_>,
    read: fn(&mut Loader, &Path) -> Result<T, emberlay_assets::Error>,
) -> Result<(T, GpuImages), LoadError> {
    let mut supplier = NamedFiles { own, context, gpu_images: GpuImages::new() };
    let loaded = run_to_end(own, bytes, Loader::new, read, &mut supplier).await?;
    Ok((loaded, supplier.gpu_images))
}

/// The content decides, since Bevy's asset processor leaves a compressed image under a PNG's name.
fn only_bevy_decodes(loader: &mut Loader, path: &Path) -> bool {
    path.extension().and_then(OsStr::to_str).and_then(ImageFormat::from_extension).is_some()
        && loader.image(path).is_err_and(|error| error.kind() == ErrorKind::Unsupported)
}

/// `None` if Bevy cannot read the image either. Our loader then reports that, with the line that names the file.
async fn load_bevy_image(
    context: &mut LoadContext<'_>,
    path: AssetPath<'static>,
    gpu_images: &mut GpuImages,
) -> Result<Option<emberlay::Image>, LoadError> {
    let Ok(loaded) = context.load_builder().load_value::<Image>(path.clone()).await else { return Ok(None) };
    let image = convert::image(loaded.get(), &ImageSamplerDescriptor::linear());
    let image = image.map_err(|error| format!("{path}: {error}"))?;
    if let Source::Host(host) = image.texture().source {
        let label = format!("Image{}", gpu_images.len());
        gpu_images.push((host, context.add_loaded_labeled_asset(label, loaded)));
    }
    Ok(Some(image))
}

fn in_source_of(own: &AssetPath<'_>, path: &Path) -> AssetPath<'static> {
    AssetPath::from_path_buf(path.into()).with_source(own.source().clone_owned())
}

/// Reading through the context makes the file a dependency, whose changes reload the asset.
pub(super) async fn fetch(context: &mut LoadContext<'_>, own: &AssetPath<'_>, path: &Path) -> io::Result<Vec<u8>> {
    let named = in_source_of(own, path);
    if named.is_unapproved() && !own.is_unapproved() {
        return Err(io::Error::other("this lies outside the assets folder"));
    }
    context.read_asset_bytes(named).await.map_err(|error| match error {
        ReadAssetBytesError::AssetReaderError(error) => to_io_error(error),
        error => io::Error::other(error),
    })
}

pub(super) fn to_io_error(error: AssetReaderError) -> io::Error {
    match error {
        AssetReaderError::NotFound(_) => io::ErrorKind::NotFound.into(),
        error => io::Error::other(error),
    }
}
