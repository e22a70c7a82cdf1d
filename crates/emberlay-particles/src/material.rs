//! Materials as files describe them: with names where a painter needs pixels.

use std::{fmt, sync::Arc};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Color;

/// The name of a texture, mesh or shader. In a file it is a path, relative to that file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AssetPath(Arc<str>);

impl AssetPath {
    /// The name as it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for AssetPath {
    fn from(path: &str) -> Self {
        Self(path.into())
    }
}

impl From<String> for AssetPath {
    fn from(path: String) -> Self {
        Self(path.into())
    }
}

impl fmt::Display for AssetPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// How a draw combines with what lies beneath it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it, as far as the draw is opaque.
    #[default]
    Alpha,
    /// Adds light.
    Additive,
    /// Like `Alpha`, for a texture whose colour is already multiplied by its alpha. It can add light and cover.
    Premultiplied,
    /// Adds less light where it is already bright, so it never burns out. Also known as screen.
    SoftAdditive,
    /// Darkens it.
    Multiply,
}

/// What a texture shows beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Wrap {
    /// The edge, drawn out.
    #[default]
    Clamp,
    /// The texture again.
    Repeat,
    /// The texture again, mirrored each time.
    Mirror,
}

/// What a texture shows between its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Filter {
    /// A bilinear mix.
    #[default]
    Smooth,
    /// The nearest texel, for pixel art.
    Nearest,
}

/// How a surface looks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Material", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MaterialDesc {
    /// The base texture. Without one a particle is a soft dot, and anything else is plain.
    pub texture: Option<AssetPath>,
    /// How it combines with what lies beneath.
    pub blend: Blend,
    /// Multiplies the colour. Any channel may be above 1.
    pub tint: Color,
    /// Multiplies the light after conversion to the blending space, and leaves alpha alone.
    pub intensity: f32,
    /// Pixels whose alpha is below this are not drawn.
    pub cutoff: f32,
    /// How often the texture fits across and down.
    pub tiling: Vec2,
    /// Added to texture coordinates after tiling: right and down, in textures.
    pub offset: Vec2,
    /// Added to `offset` each second.
    pub scroll: Vec2,
    /// Left out: `Repeat` if the texture tiles, is offset or scrolls, otherwise `Clamp`.
    pub wrap: Option<Wrap>,
    /// Smooth, or sharp for pixel art.
    pub filter: Filter,
    /// Eats the surface away by a map.
    pub dissolve: Option<DissolveDesc>,
    /// Beside a model: the distance in front of it, in effect units, over which the surface fades in. 0 is a hard cut.
    pub soft_distance: f32,
    /// A WGSL function that gives the colour.
    pub shader: Option<ShaderDesc>,
}

impl Default for MaterialDesc {
    fn default() -> Self {
        Self {
            texture: None,
            blend: Blend::Alpha,
            tint: Color::WHITE,
            intensity: 1.0,
            cutoff: 0.0,
            tiling: Vec2::ONE,
            offset: Vec2::ZERO,
            scroll: Vec2::ZERO,
            wrap: None,
            filter: Filter::Smooth,
            dissolve: None,
            soft_distance: 0.0,
            shader: None,
        }
    }
}

impl MaterialDesc {
    /// Every image that the material names.
    pub fn images(&self) -> impl Iterator<Item = &AssetPath> {
        let map = self.dissolve.as_ref().map(|dissolve| &dissolve.map);
        self.texture.iter().chain(map).chain(self.shader.iter().flat_map(|shader| &shader.textures))
    }
}

/// Eats a surface away, first where the red channel of a map is darkest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Dissolve", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DissolveDesc {
    /// The map, stretched over the surface.
    pub map: AssetPath,
    /// 0 leaves the surface whole and 1 leaves nothing. The first number of a particle's custom data is added.
    pub amount: f32,
    /// The width of the fading edge, as a share of the map's range.
    pub softness: f32,
    /// The colour that the fading edge takes on, as far as this is opaque.
    pub edge_color: Color,
}

impl Default for DissolveDesc {
    fn default() -> Self {
        Self { map: AssetPath::default(), amount: 0.0, softness: 0.1, edge_color: Color::TRANSPARENT }
    }
}

/// A custom material: one WGSL function with its inputs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Shader", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ShaderDesc {
    /// The `.wgsl` file.
    pub path: AssetPath,
    /// What `parameter(0)`, `parameter(1)` and so on return.
    pub parameters: Vec<[f32; 4]>,
    /// What `sample_texture(0, uv)`, `sample_texture(1, uv)` and so on read.
    pub textures: Vec<AssetPath>,
}
