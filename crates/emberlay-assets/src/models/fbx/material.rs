//! The part of an FBX material that an unlit or simply lit model shows.

use emberlay::{
    Color, Image, MeshData, Wrap,
    model::{AlphaMode, Emission, Part},
};
use glam::{Vec2, Vec3};

use super::{
    super::{
        Reader,
        textures::{TextureFile, names_a_file},
        to_linear,
    },
    color,
    corners::Corners,
};
use crate::Error;

/// Where each corner reads a texture.
fn texture_uvs(corners: &Corners, texture: Option<&ufbx::Texture>) -> Vec<Vec2> {
    let set = texture.and_then(|texture| corners.mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set));
    // Exporters write the scale as a count of repeats, which is this matrix and not its inverse.
    let transform = texture.filter(|texture| texture.has_uv_transform).map(|texture| &texture.texture_to_uv);
    corners.uvs(set.unwrap_or(0), transform)
}

/// Gives triangles their texture coordinates and their material.
pub(super) fn with_material(
    reader: &mut Reader,
    mut data: MeshData,
    corners: &Corners,
    material: Option<&ufbx::Material>,
) -> Result<Part, Error> {
    let base_map = material.and_then(|material| file_of(&material.pbr.base_color));
    let opacity_map = material.and_then(|own| {
        file_of(&own.pbr.opacity)
            .or_else(|| file_of(&own.fbx.transparency_color))
            .or_else(|| file_of(&own.fbx.transparency_factor))
    });
    data.uvs = texture_uvs(corners, base_map.or(opacity_map));
    let mut part = Part::new(reader.mesh(data)?);
    part.alpha = AlphaMode::Opaque;
    let Some(material) = material else { return Ok(part) };

    part.image = image(reader, base_map, opacity_map)?;
    // A texture takes the colour's place.
    let base = &material.pbr.base_color;
    let is_replaced = base_map.is_some() && part.image.is_some();
    let rgb = if base.has_value && !is_replaced { color(base.value_vec4) } else { Color::WHITE };
    part.color = rgb.with_alpha(if opacity_map.is_some() { 1.0 } else { opacity(material) });
    // Alpha that the material does not ask for often holds something else, such as smoothness.
    if part.color.a < 1.0 || opacity_map.is_some() {
        part.alpha = AlphaMode::Auto;
    }

    let glow = &material.pbr.emission_color;
    let mut emission = Emission::default();
    let strength = value(&material.pbr.emission_factor).unwrap_or(1.0);
    if strength > 0.0 {
        emission.image = image(reader, file_of(glow), None)?;
        emission.light =
            strength * if emission.image.is_some() { Vec3::ONE } else { to_linear(color(glow.value_vec4)) };
        if emission.image.is_some() {
            emission.uvs = texture_uvs(corners, file_of(glow));
        }
    }
    part.emission = (emission.light.max_element() > 0.0).then_some(emission);
    Ok(part)
}

/// Exporters disagree on the factor and colour of transparency, and most write the outcome as `Opacity` too.
fn opacity(material: &ufbx::Material) -> f32 {
    let stated = material.element.props.props.iter().find(|prop| *prop.name == *"Opacity");
    let tint = color(material.fbx.transparency_color.value_vec4);
    let transparency = value(&material.fbx.transparency_factor).unwrap_or(0.0) * (tint.r + tint.g + tint.b) / 3.0;
    let implied = if transparency < 1.0 { 1.0 - transparency } else { 1.0 };
    value(&material.pbr.opacity).or(stated.map(|prop| prop.value_vec4.x as f32)).unwrap_or(implied)
}

fn value(map: &ufbx::MaterialMap) -> Option<f32> {
    map.has_value.then_some(map.value_vec4.x as f32)
}

fn file_of(map: &ufbx::MaterialMap) -> Option<&ufbx::Texture> {
    let file: &ufbx::Texture = map.texture.as_ref()?.file_textures.first()?;
    (names_a_file(written_name(file)) || !file.content.is_empty()).then_some(file)
}

fn written_name(texture: &ufbx::Texture) -> &str {
    if texture.relative_filename.is_empty() { &texture.absolute_filename } else { &texture.relative_filename }
}

fn image(
    reader: &mut Reader,
    color: Option<&ufbx::Texture>,
    opacity: Option<&ufbx::Texture>,
) -> Result<Option<Image>, Error> {
    let [color_file, opacity_file] = [color, opacity].map(|texture| {
        let texture = texture?;
        let name = written_name(texture);
        let embedded = || TextureFile {
            path: format!("embedded image {}, {name}", texture.file_index).into(),
            embedded: Some(&texture.content),
        };
        Some(if texture.content.is_empty() { reader.texture_file(reader.path, name) } else { embedded() })
    });
    let image = reader.texture(color_file.as_ref(), opacity_file.as_ref())?;
    let wrap = |mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
    Ok(image
        .zip(color.or(opacity))
        .map(|(image, texture)| image.with_wraps(wrap(texture.wrap_u), wrap(texture.wrap_v))))
}
