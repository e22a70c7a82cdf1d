//! Image files with their import settings.

use std::rc::Rc;

use emberlay::particles::{AssetPath, Filter, Wrap};
use emberlay_assets::Pixels;
use glam::UVec2;

use super::{Assets, built_in, or_missing, stand_in};
use crate::{
    Cause,
    source::{Asset, Field, Guid, Reference, Value},
};

/// An image as Unity imports it.
pub(crate) struct Texture {
    /// Tells it from every other texture.
    key: String,
    name: String,
    pub size: UVec2,
    /// Four bytes a pixel, in rows from the top.
    pub rgba: Vec<u8>,
    /// The file and its extension, if it holds just these pixels in a form that every host reads.
    original: Option<(Vec<u8>, String)>,
    pub wrap: Wrap,
    pub filter: Filter,
    /// Its `TextureImporter`.
    pub settings: Value,
}

impl Texture {
    /// A texture that no file holds.
    pub fn made(name: &str, size: UVec2, rgba: Vec<u8>) -> Self {
        let key = format!("{name} {}", xxhash_rust::xxh64::xxh64(&rgba, size.x.into()));
        let (wrap, filter, settings) = Default::default();
        Self { key, name: name.into(), size, rgba, original: None, wrap, filter, settings }
    }

    fn read(asset: &Asset, guid: Guid) -> Result<Self, Cause> {
        let bytes = asset.read()?;
        let Pixels { width, height, mut rgba, .. } =
            Pixels::decode(&asset.path, &bytes).map_err(|error| Cause::invalid(error.message()))?;
        let settings = asset.settings("TextureImporter")?;
        let is = |key, number| settings.get(key).integer() == Some(number);
        let alpha: Option<fn(&[u8]) -> u8> = if is("alphaUsage", 2) || is("grayScaleToAlpha", 1) {
            Some(|pixel| ((u16::from(pixel[0]) + u16::from(pixel[1]) + u16::from(pixel[2])) / 3) as u8)
        } else if is("alphaUsage", 0) {
            Some(|_| 255)
        } else {
            None
        };
        if let Some(alpha) = alpha {
            rgba.chunks_exact_mut(4).for_each(|pixel| pixel[3] = alpha(pixel));
        }
        let extension = asset.extension();
        let is_kept = alpha.is_none() && ["png", "jpg", "jpeg"].contains(&&*extension);
        let sampling = settings.get("textureSettings");
        // -1 stands for the default.
        let wrap = match sampling.any(&["wrapU", "wrapMode"]).integer() {
            Some(1) => Wrap::Clamp,
            Some(2 | 3) => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        Ok(Self {
            key: guid.to_string(),
            name: asset.stem().into(),
            size: UVec2::new(width, height),
            rgba,
            original: is_kept.then(|| (bytes.into_owned(), extension)),
            wrap,
            filter: if sampling.get("filterMode").integer() == Some(0) { Filter::Nearest } else { Filter::Smooth },
            settings,
        })
    }

    pub fn is_opaque(&self) -> bool {
        self.rgba.chunks_exact(4).all(|pixel| pixel[3] == 255)
    }

    /// The same texture with each pixel changed. `change` names the difference.
    pub fn changed(&self, change: &str, pixel: impl Fn([u8; 4]) -> [u8; 4]) -> Rc<Self> {
        let rgba = self.rgba.as_chunks().0.iter().flat_map(|&old| pixel(old)).collect();
        Rc::new(Self {
            wrap: self.wrap,
            filter: self.filter,
            ..Self::made(&format!("{}-{change}", self.name), self.size, rgba)
        })
    }
}

impl Assets<'_> {
    pub(super) fn find_texture(&self, reference: Reference) -> Result<Rc<Texture>, String> {
        if let Some(id) = built_in(reference) {
            return Ok(stand_in::texture(id).into());
        }
        let guid = reference.guid.ok_or("the texture is made while the game runs")?;
        self.textures.get(guid, || self.load(guid, "texture", |asset| Texture::read(asset, guid).map(Rc::new)))
    }

    /// The texture that a field points at. If it is not to be had, the note says what is shown `instead`.
    pub fn texture(&self, field: &Field, instead: &str) -> Option<Rc<Texture>> {
        or_missing(self.find_texture(field.value.reference()?), field, instead)
    }

    /// The texture's file in the output.
    pub fn texture_path(&self, texture: &Texture) -> AssetPath {
        self.add_once(texture.key.clone(), || {
            let encode = || (encode(texture).expect("a texture has as many pixels as its size says"), "png".into());
            let (bytes, extension) = texture.original.clone().unwrap_or_else(encode);
            self.add_file("textures/", &texture.name, &extension, bytes)
        })
    }
}

fn encode(texture: &Texture) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, texture.size.x, texture.size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(&texture.rgba)?;
    Ok(bytes)
}
