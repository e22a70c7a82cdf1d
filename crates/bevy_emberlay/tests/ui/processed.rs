//! Files that have been through Bevy's asset processor.

use std::fs;

use bevy::{
    asset::{
        AssetLoader, AsyncWriteExt, LoadContext, RenderAssetUsages,
        io::{Reader, Writer},
        processor::{Process, ProcessContext, ProcessError},
    },
    image::{CompressedImageFormats, ImageSampler, ImageType},
    prelude::*,
};
use bevy_emberlay::prelude::*;

use crate::{
    assets::{effect_file, load, png},
    stage::*,
};

/// Stands for a texture compressor: under the PNG's name it leaves one texel, which only its own loader reads.
#[derive(TypePath)]
struct Packer;

impl Process for Packer {
    type Settings = ();
    type OutputLoader = Self;

    async fn process(&self, context: &mut ProcessContext<'_>, _: &(), writer: &mut Writer) -> Result<(), ProcessError> {
        let mut bytes = Vec::new();
        context.asset_reader().read_to_end(&mut bytes).await.unwrap();
        let (kind, formats) = (ImageType::Extension("png"), CompressedImageFormats::NONE);
        let image = Image::from_buffer(&bytes, kind, formats, true, ImageSampler::Default, default()).unwrap();
        writer.write_all(&image.data.unwrap()).await.unwrap();
        Ok(())
    }
}

impl AssetLoader for Packer {
    type Asset = Image;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> std::io::Result<Image> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut image = image(bytes.as_chunks().0);
        // Like a compressed image, this one can be read only on the GPU.
        if context.path().path().ends_with("gpu.png") {
            image.texture_descriptor.usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
            image.asset_usage = RenderAssetUsages::RENDER_WORLD;
        }
        Ok(image)
    }
}

/// Stands for Bevy's glTF loader, which a model's meta file names in place of ours.
#[derive(Asset, TypePath)]
struct Rival;

impl AssetLoader for Rival {
    type Asset = Self;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(&self, _: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> std::io::Result<Self> {
        Ok(Self)
    }

    fn extensions(&self) -> &[&str] {
        &["obj"]
    }
}

fn processed(prepare: fn(&mut App)) -> Stage {
    let (assets, tile) =
        (tempfile::tempdir().unwrap(), "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1");
    for (name, bytes) in [
        ("cpu.png", png([255, 0, 0, 255])),
        ("gpu.png", png([0, 255, 0, 255])),
        ("cpu.effect.ron", effect_file(r#"texture: "cpu.png""#).into()),
        ("gpu.effect.ron", effect_file(r#"texture: "gpu.png""#).into()),
        ("tile.obj", format!("mtllib tile.mtl\nusemtl a\n{tile}").into()),
        ("tile.mtl", "newmtl a\nKd 1 1 1\nmap_Kd gpu.png".into()),
    ] {
        fs::write(assets.path().join(name), bytes).unwrap();
    }
    Stage::new(assets, AssetMode::Processed, prepare)
}

fn pack_images(app: &mut App) {
    app.register_asset_loader(Packer).register_asset_processor(Packer).set_default_asset_processor::<Packer>("png");
}

fn show_tile(stage: &mut Stage) -> Entity {
    let model = UiModel::new(load(stage, "tile.obj")).unlit().with_scale(10.0);
    let node = stage.spawn((full(), model));
    stage.wait_until(|stage| stage.picture().extent(GREEN) == Some([54, 54, 20, 20]));
    node
}

#[test]
fn effects_and_models_show_the_images_that_the_processor_has_packed() {
    on_stage(|_| {
        let stage = &mut processed(pack_images);
        for (path, color) in [("cpu.effect.ron", RED), ("gpu.effect.ron", GREEN)] {
            let effect = UiEffect::new(load(stage, path));
            let node = stage.spawn((full(), effect));
            stage.wait_until(|stage| stage.picture().extent(color) == Some([44, 44, 40, 40]));
            stage.despawn(node);
        }
        show_tile(stage);
    });
}

#[test]
fn a_model_loads_reloads_and_is_freed_though_its_meta_file_names_another_loader() {
    on_stage(|_| {
        let stage = &mut processed(|app| {
            app.init_asset::<Rival>().register_asset_loader(Rival);
        });
        let node = show_tile(stage);
        fs::write(stage.assets.path().join("tile.mtl"), "newmtl a\nKd 0 0 1").unwrap();
        stage.wait_until(|stage| stage.picture().is(64, 64, BLUE));
        stage.despawn(node);
        stage.wait_until(|stage| stage.world().resource::<Assets<UiModelAsset>>().is_empty());
        // Bevy logs the mismatch before any plugin can know of it.
        let errors = take_errors();
        assert!(errors.iter().all(|error| error.starts_with("Expected") || error.contains("Rival")), "{errors:?}");
    });
}
