//! Copies of Bevy's images, meshes and shaders.

use bevy::{
    image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    mesh::{Indices, MeshAccessError, PrimitiveTopology, VertexAttributeValues},
    prelude::*,
    render::render_resource::{TextureDimension, TextureFormat, TextureUsages},
};
use emberlay::{
    ColorSpace, Filter, MeshData, Wrap,
    list::{Encoding, HostTexture, TexelAlpha},
};

use crate::color::to_bytes;

const WRITTEN_BY_GPU: TextureUsages = TextureUsages::RENDER_ATTACHMENT.union(TextureUsages::STORAGE_BINDING);

#[derive(Debug, thiserror::Error)]
pub(super) enum ConvertError {
    #[error("only a 2D image with one layer and one sample, in a format that can be filtered, can be drawn")]
    Texture,
    #[error(transparent)]
    Image(#[from] emberlay::ImageError),
    #[error("the mesh is a {0:?}, but must be a TriangleList or a TriangleStrip")]
    Topology(PrimitiveTopology),
    #[error("the mesh has no positions")]
    NoPositions,
    #[error("the mesh has left the main world: add RenderAssetUsages::MAIN_WORLD to its asset_usage")]
    Extracted(#[from] MeshAccessError),
    #[error(transparent)]
    Mesh(#[from] emberlay::MeshError),
    #[error("the shader is not WGSL")]
    Language,
    #[error(transparent)]
    Shader(#[from] emberlay_wgpu::ShaderError),
}

/// A copy of the pixels, which batches with any other; or else a name for Bevy's own texture.
pub(super) fn image(image: &Image, default_sampler: &ImageSamplerDescriptor) -> Result<emberlay::Image, ConvertError> {
    let texture = &image.texture_descriptor;
    if (texture.dimension, texture.size.depth_or_array_layers, texture.sample_count) != (TextureDimension::D2, 1, 1) {
        return Err(ConvertError::Texture);
    }
    let converted = match pixels(image) {
        Some(pixels) => emberlay::Image::from_rgba8(image.width(), image.height(), &pixels)?,
        None if texture.format.sample_type(None, None) == Some(wgpu::TextureSampleType::Float { filterable: true }) => {
            host_image(host_name(texture, image.data.is_some()))
        }
        None => return Err(ConvertError::Texture),
    };
    Ok(Sampling::of(image, default_sampler).apply(converted))
}

/// A new name for one state of an image asset. What is filtered from it can be kept, unless the GPU writes to it.
pub(crate) fn host_name<L, V>(texture: &wgpu::wgt::TextureDescriptor<L, V>, has_data: bool) -> HostTexture {
    let name = HostTexture::new(uvec2(texture.size.width, texture.size.height), texture.mip_level_count);
    if has_data && !texture.usage.intersects(WRITTEN_BY_GPU) { name.with_version(0) } else { name }
}

/// One of Bevy's textures. Bevy takes whatever a texture returns as linear.
pub(crate) fn host_image(name: HostTexture) -> emberlay::Image {
    emberlay::Image::from_host(name, Encoding::new(ColorSpace::Linear, TexelAlpha::Straight))
}

/// That of Bevy's `ImagePlugin`.
#[derive(Resource, Default)]
pub(crate) struct DefaultSampler(pub ImageSamplerDescriptor);

/// What the painter has of a sampler.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sampling {
    pub min_filter: Filter,
    mag_filter: Filter,
    wraps: [Wrap; 2],
}

impl Sampling {
    pub fn of(image: &Image, default: &ImageSamplerDescriptor) -> Self {
        let sampler = match &image.sampler {
            ImageSampler::Default => default,
            ImageSampler::Descriptor(sampler) => sampler,
        };
        let filter = |mode| if mode == ImageFilterMode::Nearest { Filter::Nearest } else { Filter::Smooth };
        let wraps = [sampler.address_mode_u, sampler.address_mode_v].map(|mode| match mode {
            ImageAddressMode::Repeat => Wrap::Repeat,
            ImageAddressMode::MirrorRepeat => Wrap::Mirror,
            _ => Wrap::Clamp,
        });
        Self { min_filter: filter(sampler.min_filter), mag_filter: filter(sampler.mag_filter), wraps }
    }

    /// An image has one filter, which is the one that magnifies.
    pub fn apply(self, image: emberlay::Image) -> emberlay::Image {
        image.with_filter(self.mag_filter).with_wraps(self.wraps[0], self.wraps[1])
    }
}

/// The image in sRGB bytes, unless the GPU writes to it or it cannot be read here.
fn pixels(image: &Image) -> Option<Vec<u8>> {
    let texture = &image.texture_descriptor;
    let data = image.data.as_ref().filter(|_| !texture.usage.intersects(WRITTEN_BY_GPU))?;
    let (width, height) = (image.width(), image.height());
    match texture.format {
        TextureFormat::Rgba8UnormSrgb => data.get(..width as usize * height as usize * 4).map(<[u8]>::to_vec),
        // Its light above 1 would be lost.
        TextureFormat::Rgba16Float => None,
        _ => {
            let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
            let texels = places.map(|(x, y)| image.get_color_at(x, y).ok().map(to_bytes));
            Some(texels.collect::<Option<Vec<_>>>()?.into_flattened())
        }
    }
}

pub(super) fn shader(file: &Shader) -> Result<emberlay::Shader, ConvertError> {
    let bevy::shader::Source::Wgsl(wgsl) = &file.source else { return Err(ConvertError::Language) };
    let shader = emberlay::Shader::new(&file.path, wgsl.as_ref());
    emberlay_wgpu::validate(&shader)?;
    Ok(shader)
}

pub(super) fn mesh(mesh: &Mesh) -> Result<emberlay::Mesh, ConvertError> {
    use VertexAttributeValues::{Float32x2, Float32x3, Float32x4};

    // Bevy's z points at the viewer, and ours into the screen.
    let mirrored = |vectors: &[[f32; 3]]| vectors.iter().map(|&[x, y, z]| Vec3::new(x, y, -z)).collect();
    let mut data = MeshData::default();
    let Some(Float32x3(positions)) = mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION)? else {
        return Err(ConvertError::NoPositions);
    };
    data.positions = mirrored(positions);
    if let Some(Float32x3(normals)) = mesh.try_attribute_option(Mesh::ATTRIBUTE_NORMAL)? {
        data.normals = mirrored(normals);
    }
    if let Some(Float32x2(uvs)) = mesh.try_attribute_option(Mesh::ATTRIBUTE_UV_0)? {
        data.uvs = uvs.iter().copied().map(Vec2::from).collect();
    }
    if let Some(Float32x4(colors)) = mesh.try_attribute_option(Mesh::ATTRIBUTE_COLOR)? {
        data.colors = colors.iter().map(|&color| to_bytes(LinearRgba::from_f32_array(color).into())).collect();
    }
    let indices: Vec<_> = match mesh.try_indices_option()? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    data.indices = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices,
        PrimitiveTopology::TriangleStrip => {
            // The greatest index that the format holds starts another strip.
            let restart =
                if let Some(Indices::U16(_)) = mesh.try_indices_option()? { u16::MAX.into() } else { u32::MAX };
            indices.split(|&index| index == restart).flat_map(strip_triangles).flatten().collect()
        }
        other => return Err(ConvertError::Topology(other)),
    };
    Ok(emberlay::Mesh::new(data)?)
}

/// Every second triangle of a strip is turned round, so that all face one way.
fn strip_triangles(strip: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    strip.array_windows().enumerate().map(|(index, &[a, b, c])| if index % 2 == 0 { [a, b, c] } else { [b, a, c] })
}
