use emberlay::ColorSpace;
use wgpu::TextureFormat;

use crate::layout::{self, flag};

/// The attachments of the pass in which a [`Frame`](crate::Frame) will be painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub(crate) format: TextureFormat,
    /// Replaces the space that the format suggests.
    space: Option<ColorSpace>,
    is_mask: bool,
    pub(crate) samples: u32,
    pub(crate) depth_stencil: Option<TextureFormat>,
}

impl Target {
    /// Drawn masks, which blend in gamma space whatever the output does.
    pub(crate) const MASK: Self = Self { is_mask: true, ..Self::new(TextureFormat::Rgba8Unorm) };
    /// The flags of a record that its target decides.
    pub(crate) const FLAGS: u32 = layout::BLENDS_LINEAR | layout::CLAMPS;

    /// One colour attachment with one sample. The format decides where colours blend: see [`color_space_of`].
    pub const fn new(format: TextureFormat) -> Self {
        Self { format, space: None, is_mask: false, samples: 1, depth_stencil: None }
    }

    /// Says what the attachment's numbers mean, for a host that does not go by its format. Colours blend in that space.
    pub fn with_color_space(self, space: ColorSpace) -> Self {
        Self { space: Some(space), ..self }
    }

    /// Sets the number of samples.
    pub fn with_samples(self, samples: u32) -> Self {
        Self { samples: samples.max(1), ..self }
    }

    /// Says that the pass has a depth or stencil attachment, which is neither read nor written.
    pub fn with_depth_stencil(self, format: impl Into<Option<TextureFormat>>) -> Self {
        Self { depth_stencil: format.into(), ..self }
    }

    pub(crate) fn space(self) -> ColorSpace {
        self.space.unwrap_or(color_space_of(self.format))
    }

    pub(crate) fn is_mask(self) -> bool {
        self.is_mask
    }

    /// Those of [`Self::FLAGS`] that hold.
    pub(crate) fn flags(self) -> u32 {
        flag(self.space() == ColorSpace::Linear, layout::BLENDS_LINEAR) | flag(!is_float(self.format), layout::CLAMPS)
    }

    /// A layer that blends as this does. It has the same format if it can, and then needs no pipelines of its own.
    pub(crate) fn layer(self) -> Self {
        let format = match self.space() {
            _ if is_float(self.format) => TextureFormat::Rgba16Float,
            ColorSpace::Linear if self.format == TextureFormat::Bgra8UnormSrgb => self.format,
            ColorSpace::Gamma if self.format == TextureFormat::Bgra8Unorm => self.format,
            ColorSpace::Linear => TextureFormat::Rgba8UnormSrgb,
            ColorSpace::Gamma => TextureFormat::Rgba8Unorm,
        };
        Self { space: self.space, ..Self::new(format) }
    }
}

/// The space of the numbers that shaders read from and write to this format: linear for sRGB and float formats.
pub fn color_space_of(format: TextureFormat) -> ColorSpace {
    if format.is_srgb() || is_float(format) { ColorSpace::Linear } else { ColorSpace::Gamma }
}

fn is_float(format: TextureFormat) -> bool {
    use TextureFormat::*;
    matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat | Rgb9e5Ufloat | Bc6hRgbUfloat | Bc6hRgbFloat)
}
