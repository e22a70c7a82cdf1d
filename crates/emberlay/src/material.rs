use std::sync::Arc;

use glam::Vec2;

use crate::{Blend, Color, Image, MaterialDesc, MissingResource, Resources, Wrap};

/// How a surface looks. The fields mean what those of [`MaterialDesc`] do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    /// The base texture; plain white without one. To tile or scroll, it needs [`Wrap::Repeat`].
    pub image: Option<Image>,
    /// How it combines with what lies beneath.
    pub blend: Blend,
    /// Multiplies the colour. Any channel may be above 1.
    pub tint: Color,
    /// Multiplies the light, in the blending space.
    pub intensity: f32,
    /// Pixels whose alpha is below this are not drawn.
    pub cutoff: f32,
    /// How often the texture fits across and down.
    pub tiling: Vec2,
    /// Added to texture coordinates after tiling.
    pub offset: Vec2,
    /// Added to `offset` each second.
    pub scroll: Vec2,
    /// Eats the surface away by a map.
    pub dissolve: Option<Dissolve>,
    /// Beside a model: the distance in front of it over which the surface fades in, in the geometry's units.
    pub soft_distance: f32,
    /// A WGSL function that gives the colour.
    pub custom: Option<CustomShading>,
}

pub(crate) static PLAIN: Material = Material::new();

impl Material {
    /// Plain, white and alpha-blended.
    pub const fn new() -> Self {
        Self {
            image: None,
            blend: Blend::Alpha,
            tint: Color::WHITE,
            intensity: 1.0,
            cutoff: 0.0,
            tiling: Vec2::ONE,
            offset: Vec2::ZERO,
            scroll: Vec2::ZERO,
            dissolve: None,
            soft_distance: 0.0,
            custom: None,
        }
    }

    /// Sets the base texture.
    pub fn with_image(self, image: Image) -> Self {
        Self { image: Some(image), ..self }
    }

    /// Sets the blending.
    pub fn with_blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Sets the tint.
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// The material that a file describes.
    pub fn from_desc(desc: &MaterialDesc, resources: &Resources) -> Result<Self, MissingResource> {
        let moves = desc.tiling != Vec2::ONE || desc.offset != Vec2::ZERO || desc.scroll != Vec2::ZERO;
        let wrap = if moves { Wrap::Repeat } else { Wrap::Clamp };
        let image = |path, otherwise| {
            let across = desc.wrap.unwrap_or(otherwise);
            Ok(resources.image(path)?.with_wraps(across, desc.wrap_down.unwrap_or(across)).with_filter(desc.filter))
        };
        let base = |path| image(path, wrap).map(|image| if desc.linear_texture { image.raw() } else { image });
        let dissolve = desc.dissolve.as_ref().map(|dissolve| {
            Ok(Dissolve {
                map: image(&dissolve.map, wrap)?,
                amount: dissolve.amount,
                softness: dissolve.softness,
                edge_color: dissolve.edge_color,
            })
        });
        let custom = desc.shader.as_ref().map(|custom| {
            let images = custom.textures.iter().map(|path| image(path, Wrap::Repeat));
            Ok(CustomShading {
                shader: resources.shader(&custom.path)?,
                parameters: custom.parameters.clone(),
                images: images.collect::<Result<_, _>>()?,
            })
        });
        Ok(Self {
            image: desc.texture.as_ref().map(base).transpose()?,
            blend: desc.blend,
            tint: desc.tint,
            intensity: desc.intensity,
            cutoff: desc.cutoff,
            tiling: desc.tiling,
            offset: desc.offset,
            scroll: desc.scroll,
            dissolve: dissolve.transpose()?,
            soft_distance: desc.soft_distance,
            custom: custom.transpose()?,
        })
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::new()
    }
}

/// Eats a surface away, first where the red channel of a map is darkest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dissolve {
    /// The map, stretched over the surface. It cannot be a host's texture.
    pub map: Image,
    /// 0 leaves the surface whole and 1 leaves nothing. The first number of a particle's custom data is added.
    pub amount: f32,
    /// The width of the fading edge, as a share of the map's range.
    pub softness: f32,
    /// The colour that the fading edge takes on, as far as this is opaque.
    pub edge_color: Color,
}

impl Dissolve {
    /// Dissolves this much, with a narrow uncoloured edge.
    pub fn new(map: Image, amount: f32) -> Self {
        Self { map, amount, softness: 0.1, edge_color: Color::TRANSPARENT }
    }
}

/// A [`Shader`] with its inputs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CustomShading {
    /// The function.
    pub shader: Shader,
    /// What `parameter(i)` returns; zeros beyond the last.
    pub parameters: Vec<[f32; 4]>,
    /// What `sample_texture(i, uv)` reads; white beyond the last. None can be a host's texture.
    pub images: Vec<Image>,
}

impl CustomShading {
    /// The shader with no parameters or images yet.
    pub fn new(shader: Shader) -> Self {
        Self { shader, parameters: Vec::new(), images: Vec::new() }
    }
}

/// WGSL source that defines `fn material(surface: Surface) -> vec4f`, which returns a colour with straight alpha.
///
/// Clips, masks and blending are applied to the result. Keep it between frames: each new one is compiled again.
#[derive(Clone, Debug)]
pub struct Shader(Arc<ShaderSource>);

#[derive(Debug)]
struct ShaderSource {
    id: u64,
    name: String,
    wgsl: String,
}

impl Shader {
    /// A shader, and the name by which messages call it.
    pub fn new(name: impl Into<String>, wgsl: impl Into<String>) -> Self {
        Self(Arc::new(ShaderSource { id: crate::unique_id(), name: name.into(), wgsl: wgsl.into() }))
    }

    /// The same for all clones, and never used for another shader.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// The name by which messages call it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The source.
    pub fn wgsl(&self) -> &str {
        &self.0.wgsl
    }
}

/// Values that one user of a shared [`Material`] has instead of the material's own. `None` keeps those.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overrides {
    /// Replaces [`Material::tint`].
    pub tint: Option<Color>,
    /// Replaces [`Material::intensity`].
    pub intensity: Option<f32>,
    /// Replaces [`Material::cutoff`].
    pub cutoff: Option<f32>,
    /// Replaces [`Material::tiling`].
    pub tiling: Option<Vec2>,
    /// Replaces [`Material::offset`].
    pub offset: Option<Vec2>,
    /// Replaces [`Material::scroll`].
    pub scroll: Option<Vec2>,
    /// Replaces [`Dissolve::amount`].
    pub dissolve: Option<f32>,
    /// Each replaces the entry of [`CustomShading::parameters`] in its place.
    pub parameters: Vec<Option<[f32; 4]>>,
}

pub(crate) static NO_OVERRIDES: Overrides = Overrides {
    tint: None,
    intensity: None,
    cutoff: None,
    tiling: None,
    offset: None,
    scroll: None,
    dissolve: None,
    parameters: Vec::new(),
};
