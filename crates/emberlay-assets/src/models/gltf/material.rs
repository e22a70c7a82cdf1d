//! The part of a glTF material that an unlit or simply lit model shows.

use emberlay::{
    ColorSpace, Filter, Image, MeshData, Wrap,
    model::{AlphaMode, Emission, Part},
};
use glam::{Affine2, Vec2, Vec3, Vec4};

use super::{
    super::{from_linear, textures::TextureFile},
    Gltf,
    file::{Target, follow},
    json::{self, Integer, Material, Primitive, Sampler, TextureUse},
};
use crate::{Error, Level};

/// How much of what lies behind it clear glass lets through. The rest stands in for its reflections.
const GLASS_CLARITY: f32 = 0.7;
/// In the specular-glossiness model, a surface with a diffuse colour darker than this is a metal.
const DARKEST_DIFFUSE: f32 = 0.02;

impl Gltf<'_, '_> {
    /// Gives a primitive's triangles their texture coordinates and their material.
    pub(super) fn with_material(&mut self, mut data: MeshData, primitive: &Primitive) -> Result<Part, Error> {
        let default = Material::default();
        let material = primitive.material.filter(|_| self.reader.wants_materials);
        let material = material.map_or(Ok(&default), |index| self.file.get(index))?;
        let (mut color, texture) = base_color(material);
        let vertices = data.positions.len();
        data.uvs = self.uvs(primitive, texture, vertices)?;

        let mut part = Part::new(self.reader.mesh(data)?);
        part.image = self.texture(texture)?;
        part.vertex_color_space = ColorSpace::Linear;
        part.double_sided = material.double_sided;
        part.unlit = material.extensions.unlit.is_some();
        part.alpha = match &*material.alpha_mode {
            "MASK" => AlphaMode::Cutoff(material.alpha_cutoff.unwrap_or(0.5)),
            "BLEND" => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        };
        if let Some(glass) = material.extensions.transmission.as_ref().filter(|glass| glass.transmission_factor > 0.0) {
            self.reader
                .note(Level::Approximated, "KHR_materials_transmission: glass is translucent, and bends no light");
            // Metal lets nothing through. A map says where the metal is, and the glass is then elsewhere.
            let metal = &material.pbr_metallic_roughness;
            let metallic =
                if metal.metallic_roughness_texture.is_some() { 0.0 } else { metal.metallic_factor.unwrap_or(1.0) };
            let clarity = GLASS_CLARITY * (glass.transmission_factor * (1.0 - metallic)).min(1.0);
            if clarity > 0.0 && !part.unlit {
                color.w = if part.alpha == AlphaMode::Blend { color.w } else { 1.0 } * (1.0 - clarity);
                part.alpha = AlphaMode::Blend;
            }
        }
        part.color = from_linear(color.into());
        if !part.unlit {
            part.emission = self.emission(material, primitive, vertices)?;
        }
        Ok(part)
    }

    fn emission(
        &mut self,
        material: &Material,
        primitive: &Primitive,
        vertices: usize,
    ) -> Result<Option<Emission>, Error> {
        let strength = material.extensions.emissive_strength.as_ref().and_then(|own| own.emissive_strength);
        let mut emission = Emission::default();
        emission.light = Vec3::from(material.emissive_factor) * strength.unwrap_or(1.0);
        if emission.light.max_element() <= 0.0 {
            return Ok(None);
        }
        if let Some(texture) = &material.emissive_texture {
            // The factor is mostly white, with the texture black but for a few lamps. Alone it would blank the model.
            let Some(image) = self.texture(Some(texture))? else { return Ok(None) };
            emission.image = Some(image);
            emission.uvs = self.uvs(primitive, Some(texture), vertices)?;
        }
        Ok(Some(emission))
    }

    /// Where each vertex reads a texture.
    fn uvs(&self, primitive: &Primitive, texture: Option<&TextureUse>, vertices: usize) -> Result<Vec<Vec2>, Error> {
        let mut set = texture.map_or(Integer(0), |used| used.tex_coord);
        let mut transform = Affine2::IDENTITY;
        if let Some(moved) = texture.and_then(|used| used.extensions.transform.as_ref()) {
            // The angle is counter-clockwise on the image, whose y points down.
            let scale = moved.scale.map_or(Vec2::ONE, Vec2::from);
            transform = Affine2::from_scale_angle_translation(scale, -moved.rotation, moved.offset.into());
            set = moved.tex_coord.unwrap_or(set);
        }
        let accessor = primitive.attributes.get(&format!("TEXCOORD_{set}")).copied();
        self.attribute(accessor, vertices, |uv| transform.transform_point2(Vec2::from(uv)))
    }

    fn texture(&mut self, used: Option<&TextureUse>) -> Result<Option<Image>, Error> {
        const NEAREST: usize = 9728;

        let Some(used) = used else { return Ok(None) };
        let (texture, default): (&json::Texture, _) = (self.file.get(used.index)?, Sampler::default());
        let sampler = texture.sampler.map_or(Ok(&default), |sampler| self.file.get(sampler))?;
        let filter = if sampler.mag_filter.0 == NEAREST { Filter::Nearest } else { Filter::Smooth };
        let Some(source) = texture.source.or_else(|| texture.extensions.values().find_map(|other| other.source)) else {
            self.reader.note(Level::Missing, format_args!("texture {} has no image", used.index));
            return Ok(None);
        };
        let image = match self.images.get(&source) {
            Some(known) => known.clone(),
            None => self.image(source)?,
        };
        self.images.insert(source, image.clone());
        Ok(image.map(|image| image.with_wraps(wrap(sampler.wrap_s), wrap(sampler.wrap_t)).with_filter(filter)))
    }

    fn image(&mut self, index: Integer) -> Result<Option<Image>, Error> {
        let image: &json::Image = self.file.get(index)?;
        let target = match (&image.uri, image.buffer_view) {
            (_, Some(view)) => self.file.view(view).map(|bytes| Target::Data(bytes.to_vec())),
            (Some(uri), None) => follow(self.reader, uri),
            (None, None) => {
                Err(self.reader.invalid(format_args!("image {index} has neither a `uri` nor a `bufferView`")))
            }
        };
        let Some(target) = self.reader.or_note(target) else { return Ok(None) };
        let file = match &target {
            Target::File(path) => TextureFile { path: path.clone(), embedded: None },
            Target::Data(bytes) => {
                TextureFile { path: format!("embedded image {index}").into(), embedded: Some(bytes) }
            }
        };
        self.reader.texture(Some(&file), None)
    }
}

/// In linear light, with its texture.
fn base_color(material: &Material) -> (Vec4, Option<&TextureUse>) {
    let or_white = |factor: Option<[f32; 4]>| factor.map_or(Vec4::ONE, Vec4::from);
    let Some(glossy) = &material.extensions.specular_glossiness else {
        let metallic = &material.pbr_metallic_roughness;
        return (or_white(metallic.base_color_factor), metallic.base_color_texture.as_ref());
    };
    let diffuse = or_white(glossy.diffuse_factor);
    if diffuse.truncate().max_element() >= DARKEST_DIFFUSE || material.alpha_mode == "MASK" {
        return (diffuse, glossy.diffuse_texture.as_ref());
    }
    // A metal has all its colour in its reflections.
    let specular = glossy.specular_factor.map_or(Vec3::ONE, Vec3::from);
    (specular.extend(diffuse.w), glossy.specular_glossiness_texture.as_ref())
}

fn wrap(code: Integer) -> Wrap {
    match code.0 {
        33_071 => Wrap::Clamp,
        33_648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
