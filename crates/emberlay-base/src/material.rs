//! Materials as files describe them: with names where a painter needs pixels.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{AssetPath, Color, describe::Describe};

/// How a draw combines with what lies beneath it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
pub enum Filter {
    /// A bilinear mix.
    #[default]
    Smooth,
    /// The nearest texel, for pixel art.
    Nearest,
}

/// How a surface looks.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct MaterialDesc {
    /// The base texture. Without one a particle is a soft dot, and anything else is plain.
    #[describe(asset = Image)]
    pub texture: Option<AssetPath>,
    /// How it combines with what lies beneath.
    pub blend: Blend,
    /// Multiplies the colour. Any channel may be above 1.
    pub tint: Color,
    /// Multiplies the light after conversion to the blending space, and leaves alpha alone.
    #[describe(default = 1.0, range = 0..)]
    pub intensity: f32,
    /// Pixels whose alpha is below this are not drawn.
    #[describe(range = 0..=1)]
    pub cutoff: f32,
    /// How often the texture fits across and down.
    #[describe(default = Vec2::ONE)]
    pub tiling: Vec2,
    /// Added to texture coordinates after tiling: right and down, in textures.
    pub offset: Vec2,
    /// Added to `offset` each second.
    #[describe(unit = PerSecond)]
    pub scroll: Vec2,
    /// Left out: `Repeat` if the texture tiles, is offset or scrolls, otherwise `Clamp`.
    pub wrap: Option<Wrap>,
    /// What lies above and below the texture, where that differs from `wrap`.
    pub wrap_down: Option<Wrap>,
    /// Whether the base texture's numbers are linear light and not sRGB. Blending in linear light shows it brighter.
    pub linear_texture: bool,
    /// Smooth, or sharp for pixel art.
    pub filter: Filter,
    /// Eats the surface away by a map.
    pub dissolve: Option<DissolveDesc>,
    /// Beside a model: the distance in front of it, in effect units, over which the surface fades in. 0 is a hard cut.
    #[describe(range = 0.., unit = Units)]
    pub soft_distance: f32,
    /// A WGSL function that gives the colour.
    pub shader: Option<ShaderDesc>,
}

impl From<Blend> for MaterialDesc {
    fn from(blend: Blend) -> Self {
        Self::new().blend(blend)
    }
}

/// Eats a surface away, first where the red channel of a map is darkest.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct DissolveDesc {
    /// The map, stretched over the surface.
    #[describe(asset = Image)]
    pub map: AssetPath,
    /// 0 leaves the surface whole and 1 leaves nothing. The first number of a particle's custom data is added.
    pub amount: f32,
    /// The width of the fading edge, as a share of the map's range.
    #[describe(default = 0.1, range = 0..)]
    pub softness: f32,
    /// The colour that the fading edge takes on, as far as this is opaque.
    #[describe(default = Color::TRANSPARENT)]
    pub edge_color: Color,
}

/// A custom material: one WGSL function with its inputs.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct ShaderDesc {
    /// The `.wgsl` file.
    #[describe(asset = Shader)]
    pub path: AssetPath,
    /// What `parameter(0)`, `parameter(1)` and so on return.
    pub parameters: Vec<[f32; 4]>,
    /// What `sample_texture(0, uv)`, `sample_texture(1, uv)` and so on read.
    #[describe(asset = Image)]
    pub textures: Vec<AssetPath>,
}
