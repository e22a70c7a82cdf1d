//! Image files with their import settings.

use std::rc::Rc;

use emberlay::particles::{AssetPath, Filter, Wrap};
use emberlay_assets::{Pixels, StoredPixels};
use glam::UVec2;

use super::{Assets, built_in, or_missing, stand_in};
use crate::{
    Cause,
    source::{Asset, Field, Guid, Project, Reference, Settings, Value},
};

// Choices of the texture importer, by Unity's numbers.
const WRAP_CLAMP: i64 = 1;
const WRAP_MIRROR: i64 = 2;
const WRAP_MIRROR_ONCE: i64 = 3;
const FILTER_POINT: i64 = 0;
const ALPHA_NONE: i64 = 0;
const ALPHA_FROM_GREY: i64 = 2;
const TYPE_NORMAL_MAP: i64 = 1;
const TYPE_SINGLE_CHANNEL: i64 = 10;
const SHAPE_2D: i64 = 1;

/// The swizzle that leaves each channel where it is.
const UNSWIZZLED: [u8; 4] = [0, 1, 2, 3];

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
    pub sampling: Sampling,
    /// Its `TextureImporter`.
    pub settings: Value,
}

/// How a texture is read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sampling {
    pub wrap_across: Wrap,
    pub wrap_down: Wrap,
    pub filter: Filter,
    /// Whether its sRGB flag is off.
    pub is_linear: bool,
}

impl Sampling {
    fn read(settings: &Value) -> Self {
        let sampler = settings.get("textureSettings");
        let flags = settings.get("mipmaps");
        // -1 stands for the default.
        let wrap = |keys: &[&str]| match sampler.any(keys).integer() {
            Some(WRAP_CLAMP) => Wrap::Clamp,
            Some(WRAP_MIRROR | WRAP_MIRROR_ONCE) => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        Self {
            wrap_across: wrap(&["wrapU", "wrapMode"]),
            wrap_down: wrap(&["wrapV", "wrapU", "wrapMode"]),
            filter: if sampler.get("filterMode").integer() == Some(FILTER_POINT) {
                Filter::Nearest
            } else {
                Filter::Smooth
            },
            // The flag was the other way round before Unity 5.5.
            is_linear: flags
                .get("sRGBTexture")
                .integer()
                .map_or(flags.get("linearTexture").text() == "1", |on| on == 0),
        }
    }
}

impl Texture {
    /// A texture that no file holds.
    pub fn generated(name: &str, size: UVec2, rgba: Vec<u8>) -> Self {
        let key = format!("{name} {}", xxhash_rust::xxh64::xxh64(&rgba, size.x.into()));
        let (sampling, settings) = Default::default();
        Self { key, name: name.into(), size, rgba, original: None, sampling, settings }
    }

    fn read(project: &Project, asset: &Asset, guid: Guid) -> Result<Self, Cause> {
        let bytes = project.read(asset)?;
        // Sprite rectangles and meshes refer to the pixels as they are stored, whatever their EXIF orientation.
        let stored = StoredPixels::decode(&asset.path, &bytes)?;
        let is_upright = stored.is_upright();
        let Pixels { width, height, mut rgba, .. } = stored.pixels;
        let settings = project.import_settings(asset, "TextureImporter")?;
        let is = |key, number| settings.get(key).integer() == Some(number);
        let alpha: Option<fn(&[u8]) -> u8> = if is("alphaUsage", ALPHA_FROM_GREY) || is("grayScaleToAlpha", 1) {
            Some(|pixel| ((u16::from(pixel[0]) + u16::from(pixel[1]) + u16::from(pixel[2])) / 3) as u8)
        } else if is("alphaUsage", ALPHA_NONE) {
            Some(|_| 255)
        } else {
            None
        };
        if let Some(alpha) = alpha {
            rgba.chunks_exact_mut(4).for_each(|pixel| pixel[3] = alpha(pixel));
        }
        let swizzle = settings.get("swizzle").integer().map_or(UNSWIZZLED, |packed| (packed as u32).to_le_bytes());
        if swizzle != UNSWIZZLED {
            rgba.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = swizzled(*pixel, swizzle));
        }
        let extension = asset.extension();
        let is_kept =
            is_upright && alpha.is_none() && swizzle == UNSWIZZLED && ["png", "jpg", "jpeg"].contains(&&*extension);
        Ok(Self {
            key: guid.to_string(),
            name: asset.stem().into(),
            size: UVec2::new(width, height),
            rgba,
            original: is_kept.then(|| (bytes.into_owned(), extension)),
            sampling: Sampling::read(&settings),
            settings,
        })
    }

    pub fn is_opaque(&self) -> bool {
        self.rgba.chunks_exact(4).all(|pixel| pixel[3] == 255)
    }

    /// The same texture with each pixel changed. `change` names the difference.
    pub fn map_pixels(&self, change: &str, pixel: impl Fn([u8; 4]) -> [u8; 4]) -> Rc<Self> {
        let rgba = self.rgba.as_chunks().0.iter().flat_map(|&old| pixel(old)).collect();
        self.derived(&format!("{}-{change}", self.name), self.size, rgba)
    }

    /// Other pixels that are read in the same way.
    pub fn derived(&self, name: &str, size: UVec2, rgba: Vec<u8>) -> Rc<Self> {
        Rc::new(Self { sampling: self.sampling, ..Self::generated(name, size, rgba) })
    }

    /// Reports the import settings that would change its look, and are not applied.
    fn report(&self, user: &Field, project: &Settings) {
        let settings = user.in_other_file(&self.settings, format!("{}: TextureImporter", self.name));
        let mut platforms = settings.get("platformSettings").items();
        let default = platforms.find(|platform| platform.text("buildTarget") == "DefaultTexturePlatform");
        let default = default.as_ref().unwrap_or(&settings);
        if (1..self.size.max_element()).contains(&default.count("maxTextureSize", 0)) {
            default.get("maxTextureSize").approximated("the texture keeps its full size, and is sharper than in Unity");
        }
        if self.sampling.is_linear && !project.states_color_space {
            let what = "without ProjectSettings the project counts as gamma, where this flag has no effect";
            settings.get("mipmaps").get("sRGBTexture").approximated(what);
        }
        let sampler = settings.get("textureSettings");
        for key in ["wrapU", "wrapV"].into_iter().filter(|key| sampler.integer(key, 0) == WRAP_MIRROR_ONCE) {
            sampler.get(key).approximated("the texture is mirrored again and again, not once");
        }
        if [TYPE_NORMAL_MAP, TYPE_SINGLE_CHANNEL].contains(&settings.integer("textureType", 0))
            || settings.integer("textureShape", SHAPE_2D) != SHAPE_2D
        {
            settings.get("textureType").approximated("it is read as an ordinary flat image");
        }
    }
}

impl Assets<'_> {
    pub(super) fn find_texture(&self, reference: Reference, user: &Field) -> Result<Rc<Texture>, String> {
        if let Some(id) = built_in::id(reference) {
            return Ok(stand_in::texture(id).into());
        }
        let guid = reference.guid.ok_or("the texture is made while the game runs")?;
        let load = || self.load(guid, "texture", |asset| Texture::read(self.project, asset, guid).map(Rc::new));
        self.textures.get(guid, || load().inspect(|texture| texture.report(user, &self.settings)))
    }

    /// The texture that a field points at. If it is not to be had, the note says what is shown `instead`.
    pub fn texture(&self, field: &Field, instead: &str) -> Option<Rc<Texture>> {
        or_missing(self.find_texture(field.value.reference()?, field), field, instead)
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

/// Each choice is one of the four channels, one minus one of them, zero or one.
fn swizzled(pixel: [u8; 4], choices: [u8; 4]) -> [u8; 4] {
    choices.map(|choice| match usize::from(choice) {
        channel @ 0..4 => pixel[channel],
        channel @ 4..8 => 255 - pixel[channel - 4],
        8 => 0,
        _ => 255,
    })
}

fn encode(texture: &Texture) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, texture.size.x, texture.size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(&texture.rgba)?;
    Ok(bytes)
}
