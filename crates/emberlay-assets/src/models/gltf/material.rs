//! The part of a glTF material that an unlit or simply lit model shows.

use emberlay::{
    Color, Filter, Image, Wrap,
    model::{AlphaMode, Part},
};
use glam::{Affine2, Vec2};
use gltf::json::{
    self, Index, Material,
    material::AlphaMode as Mode,
    texture::{MagFilter, WrappingMode},
    validation::Checked::{self, Valid},
};

use super::{
    super::from_linear,
    Gltf,
    file::{fetch, file_name},
};
use crate::{Error, Level};

#[derive(Default)]
pub(super) struct Look {
    /// Which of the mesh's sets of texture coordinates the image uses.
    pub uv_set: u32,
    pub uv_transform: Affine2,
    color: Color,
    image: Option<Image>,
    alpha: AlphaMode,
    double_sided: bool,
    unlit: bool,
}

impl Look {
    pub fn apply(self, part: &mut Part) {
        (part.color, part.image, part.alpha) = (self.color, self.image, self.alpha);
        (part.double_sided, part.unlit) = (self.double_sided, self.unlit);
    }
}

impl Gltf<'_, '_> {
    pub(super) fn look(&mut self, material: Option<Index<Material>>) -> Result<Look, Error> {
        let Some(material) = material.filter(|_| self.reader.wants_materials) else { return Ok(Look::default()) };
        let material = self.file.get(material)?;
        let (extensions, metallic) = (material.extensions.as_ref(), &material.pbr_metallic_roughness);
        let (color, texture) = match extensions.and_then(|all| all.pbr_specular_glossiness.as_ref()) {
            Some(glossy) => (glossy.diffuse_factor.0, &glossy.diffuse_texture),
            None => (metallic.base_color_factor.0, &metallic.base_color_texture),
        };
        let mut look = Look {
            color: from_linear(color),
            alpha: match material.alpha_mode {
                Valid(Mode::Mask) => AlphaMode::Cutoff(material.alpha_cutoff.unwrap_or_default().0),
                Valid(Mode::Blend) => AlphaMode::Blend,
                _ => AlphaMode::Opaque,
            },
            double_sided: material.double_sided,
            unlit: extensions.is_some_and(|all| all.unlit.is_some()),
            ..Look::default()
        };
        let Some(used) = texture else { return Ok(look) };
        look.image = self.texture(self.file.get(used.index)?)?;
        look.uv_set = used.tex_coord;
        if let Some(moved) = used.extensions.as_ref().and_then(|all| all.texture_transform.as_ref()) {
            let (scale, offset) = (Vec2::from(moved.scale.0), Vec2::from(moved.offset.0));
            // The angle is counter-clockwise on the image, whose y points down.
            look.uv_transform = Affine2::from_scale_angle_translation(scale, -moved.rotation.0, offset);
            look.uv_set = moved.tex_coord.unwrap_or(used.tex_coord);
        }
        Ok(look)
    }

    fn texture(&mut self, texture: &json::Texture) -> Result<Option<Image>, Error> {
        let default = json::texture::Sampler::default();
        let sampler = texture.sampler.map_or(Ok(&default), |sampler| self.file.get(sampler))?;
        let wrap = match (wrap(sampler.wrap_s), wrap(sampler.wrap_t)) {
            (across, down) if across == down => across,
            (across, down) => {
                self.reader.note(Level::Approximated, "a texture wraps in the same way across and down");
                if across == Wrap::Clamp { down } else { across }
            }
        };
        let filter =
            if sampler.mag_filter == Some(Valid(MagFilter::Nearest)) { Filter::Nearest } else { Filter::Smooth };
        let image = match self.images.get(&texture.source.value()) {
            Some(known) => known.clone(),
            None => self.image(self.file.get(texture.source)?)?,
        };
        self.images.insert(texture.source.value(), image.clone());
        Ok(image.map(|image| image.with_wrap(wrap).with_filter(filter)))
    }

    fn image(&mut self, image: &json::Image) -> Result<Option<Image>, Error> {
        match (&image.uri, image.buffer_view) {
            (Some(uri), _) => match file_name(uri) {
                Some(name) => Ok(self.reader.texture(self.reader.path, &name)),
                None => self.reader.embedded_texture("an embedded image", &fetch(self.reader, uri)?),
            },
            (None, Some(view)) => self.reader.embedded_texture("an embedded image", self.file.view(view)?),
            (None, None) => Err(self.reader.invalid("an image has neither a `uri` nor a `bufferView`")),
        }
    }
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
