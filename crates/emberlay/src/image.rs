use std::sync::{Arc, OnceLock};

use glam::{Mat2, UVec2, Vec2};

use crate::{
    Filter, Rect, Sides, Wrap,
    list::{Encoding, HostTexture, Mips, Source, TexelAlpha, TexelRect, Texture},
    slicing::{self, Slicing},
};

/// Pixels to draw or to mask with, and how to read them.
///
/// Clones and regions share the pixels, which never change and are uploaded once. Renderers free their copy when the
/// last clone is dropped.
#[derive(Clone, Debug)]
pub struct Image {
    texture: Texture,
    original: Option<Arc<Original>>,
    border: Sides,
    border_scale: f32,
    /// Where tiles start, if the image tiles.
    tiles: Option<Vec2>,
}

/// The texels as they were given, for the few uses that must not see them multiplied by alpha.
#[derive(Debug)]
struct Original {
    texels: Vec<[u8; 4]>,
    mips: OnceLock<Arc<Mips>>,
}

/// Why an [`Image`] could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// A side is 0 or above [`Image::MAX_SIDE`].
    #[error("the image is {}x{}, but each side must be from 1 to {}", .0.x, .0.y, Image::MAX_SIDE)]
    Size(UVec2),
    /// The bytes do not match the size.
    #[error("the image has {given} bytes, but its size needs {needed}")]
    #[non_exhaustive]
    Length {
        /// How many bytes there are.
        given: usize,
        /// How many there should be.
        needed: usize,
    },
}

impl Image {
    /// The greatest width and height.
    pub const MAX_SIDE: u32 = 16_384;

    /// An image from sRGB bytes with straight alpha, in rows from the top.
    pub fn from_rgba8(width: u32, height: u32, bytes: &[u8]) -> Result<Self, ImageError> {
        let size = checked_size(width, height, bytes, 4)?;
        let (texels, _) = bytes.as_chunks::<4>();
        let premultiplied: Vec<_> = texels.iter().map(|&texel| premultiply(texel)).collect();
        let original =
            (premultiplied != texels).then(|| Arc::new(Original { texels: texels.to_vec(), mips: OnceLock::new() }));
        Ok(Self { original, ..Self::from_mips(Mips::full(size, premultiplied)) })
    }

    /// A white image from one byte of opacity for each texel, such as a glyph.
    pub fn from_alpha8(width: u32, height: u32, bytes: &[u8]) -> Result<Self, ImageError> {
        let size = checked_size(width, height, bytes, 1)?;
        Ok(Self::from_mips(Mips::full(size, bytes.iter().map(|&alpha| [alpha; 4]).collect())))
    }

    /// A texture that the host owns and has registered with its renderer, such as a render target.
    pub fn from_host(texture: HostTexture, encoding: Encoding) -> Self {
        Self::from_texture(Texture { encoding, ..Texture::whole(Source::Host(texture), texture.size.max(UVec2::ONE)) })
    }

    pub(crate) fn from_mips(mips: Mips) -> Self {
        let size = mips.levels()[0].size;
        Self::from_texture(Texture::whole(Source::Mips(Arc::new(mips)), size))
    }

    fn from_texture(texture: Texture) -> Self {
        Self { texture, original: None, border: Sides::ZERO, border_scale: 1.0, tiles: None }
    }

    /// Width and height in texels; of the region, if it is one.
    pub fn size(&self) -> UVec2 {
        self.texture.region.size
    }

    /// A part of the image, in texels from its top left. It is cut to the image, and keeps at least one texel.
    pub fn region(&self, rect: Rect) -> Self {
        let min = rect.min.round().as_uvec2().min(self.size() - 1);
        let max = rect.max.round().as_uvec2().clamp(min + 1, self.size());
        let mut part = self.clone();
        part.texture.region = TexelRect { origin: self.texture.region.origin + min, size: max - min };
        part
    }

    /// A part of the image, where (1, 1) is its bottom right.
    pub fn uv_region(&self, uv: Rect) -> Self {
        let size = self.size().as_vec2();
        self.region(Rect::new(uv.min * size, uv.max * size))
    }

    /// Sets what the image shows beyond its edges.
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        self.with_wraps(wrap, wrap)
    }

    /// Sets what the image shows beyond its left and right edges, and beyond its top and bottom.
    pub fn with_wraps(mut self, across: Wrap, down: Wrap) -> Self {
        self.texture.wrap = [across, down];
        self
    }

    /// Takes the image's numbers as they are, also where blending is in linear light and they would be decoded from
    /// sRGB.
    pub fn raw(mut self) -> Self {
        self.texture.encoding.raw = true;
        self
    }

    /// Sets what the image shows between its texels.
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.texture.filter = filter;
        self
    }

    /// Makes the image a nine-slice: over a box, borders this many texels wide keep their size and the middle
    /// stretches.
    pub fn with_border(self, border: impl Into<Sides>) -> Self {
        Self { border: border.into().map(crate::clip::finite_length), ..self }
    }

    /// Sets how many logical pixels wide a texel of the border is drawn; 1 by default.
    pub fn with_border_scale(self, border_scale: f32) -> Self {
        Self { border_scale: border_scale.max(0.0), ..self }
    }

    /// Makes the image repeat over a box at the size of its border's texels, where it would stretch.
    ///
    /// A whole tile lies at `align`: (0, 0) is the top left of what the borders leave, and (1, 1) its bottom right.
    pub fn with_tiles(self, align: Vec2) -> Self {
        Self { tiles: Some(align), ..self }
    }

    /// The nine-slice border, in texels.
    pub fn border(&self) -> Sides {
        self.border
    }

    /// Where the middle of the nine-slice lies when the image fills a box. Borders that do not fit shrink together.
    pub fn middle_in(&self, rect: Rect) -> Rect {
        let middle = slicing::middle(self.border, self.border_scale, rect.size());
        Rect::new(rect.min + middle.min, rect.min + middle.max)
    }

    /// The texels, with colour multiplied by alpha, and how they are read.
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    /// Whether both images show the same part of the same pixels, read in the same way.
    pub fn is_same(&self, other: &Self) -> bool {
        let facts = |image: &Self| {
            let Texture { ref source, size, region, wrap, max_detail, filter, encoding } = image.texture;
            let version = if let Source::Host(host) = source { host.version } else { None };
            let slicing = (image.border, image.border_scale, image.tiles);
            (source.id(), version, size, region, wrap, max_detail, filter, encoding, slicing)
        };
        facts(self) == facts(other)
    }

    /// About how many bytes the image's texels take in memory, which its clones and regions share.
    pub fn bytes(&self) -> usize {
        let Source::Mips(mips) = &self.texture.source else { return 0 };
        let levels = mips.levels().iter().map(|level| size_of_val(&*level.texels));
        levels.chain(self.original.iter().map(|original| size_of_val(&*original.texels))).sum()
    }

    /// The texels with colour and alpha as they were given.
    pub(crate) fn texture_as_given(&self) -> Texture {
        let mut texture = self.texture.clone();
        texture.encoding.alpha = TexelAlpha::Independent;
        if let Some(original) = &self.original {
            let mips = original.mips.get_or_init(|| Arc::new(Mips::full(texture.size, original.texels.clone())));
            texture.source = Source::Mips(mips.clone());
        }
        texture
    }

    /// How the image lies over a box that is drawn with this matrix, if it has a border or tiles.
    pub(crate) fn slicing(&self, rect: Rect, target_from_local: Mat2) -> Option<Slicing> {
        let pixel = Vec2::new(target_from_local.x_axis.length(), target_from_local.y_axis.length()).recip();
        let border = self.border;
        let scale = self.border_scale;
        let tiles = self.tiles;
        (border != Sides::ZERO || tiles.is_some()).then(|| Slicing {
            rect,
            texels: self.size(),
            border,
            scale,
            pixel,
            tiles,
        })
    }

    /// Whether one link can make a mask of the image.
    pub(crate) fn fits_a_link(&self) -> bool {
        self.texture.is_shared() && self.tiles.is_none()
    }
}

fn checked_size(width: u32, height: u32, bytes: &[u8], per_texel: usize) -> Result<UVec2, ImageError> {
    let size = UVec2::new(width, height);
    if size.min_element() == 0 || size.max_element() > Image::MAX_SIDE {
        return Err(ImageError::Size(size));
    }
    let needed = size.element_product() as usize * per_texel;
    if bytes.len() == needed { Ok(size) } else { Err(ImageError::Length { given: bytes.len(), needed }) }
}

#[inline]
fn premultiply([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let scale = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
    [scale(r), scale(g), scale(b), a]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_sizes_are_errors() {
        assert_eq!(Image::from_rgba8(0, 4, &[]).unwrap_err(), ImageError::Size(UVec2::new(0, 4)));
        assert_eq!(Image::from_rgba8(2, 2, &[0; 15]).unwrap_err(), ImageError::Length { given: 15, needed: 16 });
    }

    #[test]
    fn borders_that_do_not_fit_leave_no_middle_along_that_axis() {
        let image = Image::from_alpha8(8, 8, &[0; 64]).unwrap().with_border(Sides::new(1.0, 1.0, 3.0, 3.0));
        let middle = image.with_border_scale(2.0).middle_in(Rect::xywh(10.0, 20.0, 30.0, 4.0));
        assert_eq!(middle, Rect::xywh(12.0, 21.0, 22.0, 0.0));
    }

    #[test]
    fn a_region_stays_inside_its_image() {
        let part = Image::from_alpha8(8, 8, &[0; 64]).unwrap().region(Rect::xywh(2.0, 2.0, 4.0, 4.0));
        let inner = part.region(Rect::xywh(3.0, -5.0, 9.0, 7.0)).texture().region;
        assert_eq!((inner.origin, inner.size), (UVec2::new(5, 2), UVec2::new(1, 2)));
        assert_eq!(part.region(Rect::xywh(f32::NAN, 99.0, 0.0, 0.0)).size(), UVec2::ONE);
    }
}
