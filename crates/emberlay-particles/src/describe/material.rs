//! Materials as files describe them: with names where a painter needs pixels.

use std::{fmt, sync::Arc};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Check, Rule};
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

    /// Whether it starts with `builtin:`, and so names something that the library makes and no file.
    pub fn is_builtin(&self) -> bool {
        self.0.starts_with("builtin:")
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

description! {
    /// How a surface looks.
    #[serde(rename = "Material")]
    pub struct MaterialDesc {
        /// The base texture. Without one a particle is a soft dot, and anything else is plain.
        texture: Option<AssetPath> = None,
        /// How it combines with what lies beneath.
        blend: Blend = Blend::Alpha,
        /// Multiplies the colour. Any channel may be above 1.
        tint: Color = Color::WHITE,
        /// Multiplies the light after conversion to the blending space, and leaves alpha alone.
        intensity: f32 = 1.0 => Rule::AT_LEAST_0,
        /// Pixels whose alpha is below this are not drawn.
        cutoff: f32 = 0.0 => Rule::SHARE,
        /// How often the texture fits across and down.
        tiling: Vec2 = Vec2::ONE,
        /// Added to texture coordinates after tiling: right and down, in textures.
        offset: Vec2 = Vec2::ZERO,
        /// Added to `offset` each second.
        scroll: Vec2 = Vec2::ZERO,
        /// Left out: `Repeat` if the texture tiles, is offset or scrolls, otherwise `Clamp`.
        wrap: Option<Wrap> = None,
        /// What lies above and below the texture, where that differs from `wrap`.
        wrap_down: Option<Wrap> = None,
        /// Whether the base texture's numbers are linear light and not sRGB. Blending in linear light shows it brighter.
        linear_texture: bool = false,
        /// Smooth, or sharp for pixel art.
        filter: Filter = Filter::Smooth,
        /// Eats the surface away by a map.
        dissolve: Option<DissolveDesc> = None,
        /// Beside a model: the distance in front of it, in effect units, over which the surface fades in. 0 is a hard cut.
        soft_distance: f32 = 0.0 => Rule::AT_LEAST_0,
        /// A WGSL function that gives the colour.
        shader: Option<ShaderDesc> = None,
    }
}

impl Check for Blend {}
impl Check for Wrap {}
impl Check for Filter {}

impl From<Blend> for MaterialDesc {
    fn from(blend: Blend) -> Self {
        Self::new().blend(blend)
    }
}

impl MaterialDesc {
    /// Every image that the material names.
    pub fn images(&self) -> impl Iterator<Item = &AssetPath> {
        let map = self.dissolve.as_ref().map(|dissolve| &dissolve.map);
        self.texture.iter().chain(map).chain(self.shader.iter().flat_map(|shader| &shader.textures))
    }
}

description! {
    /// Eats a surface away, first where the red channel of a map is darkest.
    #[serde(rename = "Dissolve")]
    pub struct DissolveDesc {
        /// The map, stretched over the surface.
        map: AssetPath = AssetPath::default(),
        /// 0 leaves the surface whole and 1 leaves nothing. The first number of a particle's custom data is added.
        amount: f32 = 0.0,
        /// The width of the fading edge, as a share of the map's range.
        softness: f32 = 0.1 => Rule::AT_LEAST_0,
        /// The colour that the fading edge takes on, as far as this is opaque.
        edge_color: Color = Color::TRANSPARENT,
    }
}

description! {
    /// A custom material: one WGSL function with its inputs.
    #[serde(rename = "Shader")]
    pub struct ShaderDesc {
        /// The `.wgsl` file.
        path: AssetPath = AssetPath::default(),
        /// What `parameter(0)`, `parameter(1)` and so on return.
        parameters: Vec<[f32; 4]> = Vec::new(),
        /// What `sample_texture(0, uv)`, `sample_texture(1, uv)` and so on read.
        textures: Vec<AssetPath> = Vec::new(),
    }
}
