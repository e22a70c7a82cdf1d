use glam::Vec2;

use crate::{
    Blend, Color, CustomShading, Image, MaterialDesc, MissingResource, Resources, Wrap,
    particles::{DissolveDesc, ShaderDesc},
};

/// How a surface looks. The fields mean what those of [`MaterialDesc`] do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    /// The base texture; plain white without one. To tile or scroll, it needs [`Wrap::Repeat`].
    pub image: Option<Image>,
    /// How the surface combines with what lies beneath.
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

/// A texture that tiles, is moved or scrolls repeats, unless it says otherwise.
fn default_wrap(tiling: Vec2, offset: Vec2, scroll: Vec2) -> Wrap {
    if tiling != Vec2::ONE || offset != Vec2::ZERO || scroll != Vec2::ZERO { Wrap::Repeat } else { Wrap::Clamp }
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
        let MaterialDesc {
            ref texture,
            blend,
            tint,
            intensity,
            cutoff,
            tiling,
            offset,
            scroll,
            wrap,
            wrap_down,
            linear_texture,
            filter,
            ref dissolve,
            soft_distance,
            ref shader,
        } = *desc;
        let default_wrap = default_wrap(tiling, offset, scroll);
        let image = |path, default_wrap| {
            let across = wrap.unwrap_or(default_wrap);
            Ok(resources.image(path)?.with_wraps(across, wrap_down.unwrap_or(across)).with_filter(filter))
        };
        let base = |path| image(path, default_wrap).map(|image| if linear_texture { image.raw() } else { image });
        let dissolve = dissolve.as_ref().map(|&DissolveDesc { ref map, amount, softness, edge_color }| {
            Ok(Dissolve { map: image(map, default_wrap)?, amount, softness, edge_color })
        });
        let custom = shader.as_ref().map(|ShaderDesc { path, parameters, textures }| {
            Ok(CustomShading {
                shader: resources.shader(path)?,
                parameters: parameters.clone(),
                images: textures.iter().map(|path| image(path, Wrap::Repeat)).collect::<Result<_, _>>()?,
            })
        });
        Ok(Self {
            image: texture.as_ref().map(base).transpose()?,
            blend,
            tint,
            intensity,
            cutoff,
            tiling,
            offset,
            scroll,
            dissolve: dissolve.transpose()?,
            soft_distance,
            custom: custom.transpose()?,
        })
    }

    /// Takes the numbers of a description that differs from the material's own only in those, with no allocation.
    ///
    /// Returns whether it could: a texture that begins or ends to move wraps otherwise, and must be made again.
    pub fn take_numbers(&mut self, desc: &MaterialDesc) -> bool {
        if default_wrap(self.tiling, self.offset, self.scroll) != default_wrap(desc.tiling, desc.offset, desc.scroll) {
            return false;
        }
        let Self {
            image: _,
            blend: _,
            tint,
            intensity,
            cutoff,
            tiling,
            offset,
            scroll,
            dissolve,
            soft_distance,
            custom,
        } = self;
        *tint = desc.tint;
        *intensity = desc.intensity;
        *cutoff = desc.cutoff;
        *tiling = desc.tiling;
        *offset = desc.offset;
        *scroll = desc.scroll;
        *soft_distance = desc.soft_distance;
        if let (Some(dissolve), Some(desc)) = (dissolve, &desc.dissolve) {
            dissolve.amount = desc.amount;
            dissolve.softness = desc.softness;
            dissolve.edge_color = desc.edge_color;
        }
        if let (Some(custom), Some(desc)) = (custom, &desc.shader) {
            custom.parameters.clone_from(&desc.parameters);
        }
        true
    }

    /// Whether a map or a shader reads a primitive's own coordinates, which must then run from 0 to 1 over it.
    pub(crate) fn has_maps(&self) -> bool {
        self.dissolve.is_some() || self.custom.is_some()
    }

    /// The values that count under these overrides.
    #[inline(always)]
    pub(crate) fn resolve<'a>(&'a self, overrides: &'a Overrides) -> ResolvedMaterial<'a> {
        // A paint brings its own image.
        let Self {
            image: _,
            blend,
            tint,
            intensity,
            cutoff,
            tiling,
            offset,
            scroll,
            ref dissolve,
            soft_distance,
            ref custom,
        } = *self;
        let Overrides {
            tint: own_tint,
            intensity: own_intensity,
            cutoff: own_cutoff,
            tiling: own_tiling,
            offset: own_offset,
            scroll: own_scroll,
            dissolve: dissolve_amount,
            ref parameters,
        } = *overrides;
        ResolvedMaterial {
            blend,
            tint: own_tint.unwrap_or(tint),
            intensity: own_intensity.unwrap_or(intensity),
            cutoff: own_cutoff.unwrap_or(cutoff),
            uv: UvMotion {
                tiling: own_tiling.unwrap_or(tiling),
                offset: own_offset.unwrap_or(offset),
                scroll: own_scroll.unwrap_or(scroll),
            },
            dissolve: dissolve.as_ref(),
            dissolve_amount,
            soft_distance,
            custom: custom.as_ref(),
            parameters,
        }
    }
}

/// A [`Material`] under its [`Overrides`], as the painter puts it into a draw.
///
/// Each step from the description to the renderers names every field, so a new one that a step leaves out fails to
/// compile.
#[derive(Clone, Copy)]
pub(crate) struct ResolvedMaterial<'a> {
    pub blend: Blend,
    pub tint: Color,
    pub intensity: f32,
    pub cutoff: f32,
    pub uv: UvMotion,
    pub dissolve: Option<&'a Dissolve>,
    /// Replaces the amount in `dissolve`.
    pub dissolve_amount: Option<f32>,
    pub soft_distance: f32,
    pub custom: Option<&'a CustomShading>,
    /// Each replaces the parameter of `custom` in its place.
    pub parameters: &'a [Option<[f32; 4]>],
}

/// How a material's texture lies over a primitive.
#[derive(Clone, Copy)]
pub(crate) struct UvMotion {
    pub tiling: Vec2,
    pub offset: Vec2,
    pub scroll: Vec2,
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
        Self { map, amount, softness: DissolveDesc::default().softness, edge_color: Color::TRANSPARENT }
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

impl Overrides {
    /// Sets [`tint`](Self::tint).
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint: Some(tint), ..self }
    }

    /// Sets [`intensity`](Self::intensity).
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity: Some(intensity), ..self }
    }

    /// Sets [`cutoff`](Self::cutoff).
    pub fn with_cutoff(self, cutoff: f32) -> Self {
        Self { cutoff: Some(cutoff), ..self }
    }

    /// Sets [`tiling`](Self::tiling).
    pub fn with_tiling(self, tiling: Vec2) -> Self {
        Self { tiling: Some(tiling), ..self }
    }

    /// Sets [`offset`](Self::offset).
    pub fn with_offset(self, offset: Vec2) -> Self {
        Self { offset: Some(offset), ..self }
    }

    /// Sets [`scroll`](Self::scroll).
    pub fn with_scroll(self, scroll: Vec2) -> Self {
        Self { scroll: Some(scroll), ..self }
    }

    /// Sets [`dissolve`](Self::dissolve).
    pub fn with_dissolve(self, dissolve: f32) -> Self {
        Self { dissolve: Some(dissolve), ..self }
    }

    /// Sets [`parameters`](Self::parameters), from the first on. A `None` keeps the material's own.
    pub fn with_parameters(self, parameters: impl IntoIterator<Item = impl Into<Option<[f32; 4]>>>) -> Self {
        Self { parameters: parameters.into_iter().map(Into::into).collect(), ..self }
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    /// [`Material::new`] must be `const`, so it cannot ask the description.
    #[test]
    fn a_new_material_has_the_defaults_of_its_description() {
        let described = Material::from_desc(&MaterialDesc::default(), &Resources::default()).unwrap();
        assert_eq!(format!("{:?}", Material::new()), format!("{described:?}"));
    }
}
