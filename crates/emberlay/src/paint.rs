use glam::Vec2;

use crate::{
    Color, Gradient, Image, Material, Overrides, Rect,
    list::Recolor,
    material::{NO_OVERRIDES, PLAIN},
    particles::FrameBlend,
};

/// What one draw is painted with. A [`Color`], an [`Image`], a [`Gradient`] and a [`Material`] each convert to it.
#[derive(Clone, Copy, Debug)]
pub struct Paint<'a> {
    pub(crate) material: &'a Material,
    pub(crate) image: Option<&'a Image>,
    pub(crate) gradient: Option<&'a Gradient>,
    pub(crate) overrides: &'a Overrides,
    pub(crate) tint: Color,
    /// Acts after the material's tint, and before the paint's.
    pub(crate) recolor: Option<&'a Recolor>,
    pub(crate) tiles: Option<Vec2>,
    pub(crate) sheet: SheetLayout<'a>,
    pub(crate) frame_blend: Option<FrameBlend>,
    pub(crate) time: Option<f32>,
}

/// How a texture is cut into the frames that sprites and mesh particles choose from. Triangles see all of it, unless
/// they are [framed](crate::Geometry::framed_triangles).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum SheetLayout<'a> {
    /// Every sprite shows the whole texture.
    #[default]
    Whole,
    /// Equal cells, counted along the rows from the top left.
    Grid {
        /// Cells across.
        columns: u32,
        /// Cells down.
        rows: u32,
    },
    /// Any parts of the texture, where (0, 0) is its top left and (1, 1) its bottom right.
    Regions(&'a [Rect]),
}

impl<'a> Paint<'a> {
    /// Paints with a material.
    pub fn new(material: &'a Material) -> Self {
        Self {
            material,
            image: material.image.as_ref(),
            gradient: None,
            overrides: &NO_OVERRIDES,
            tint: Color::WHITE,
            recolor: None,
            tiles: None,
            sheet: SheetLayout::Whole,
            frame_blend: None,
            time: None,
        }
    }

    /// Shows this image instead of the material's own.
    pub fn with_image(self, image: &'a Image) -> Self {
        Self { image: Some(image), gradient: None, ..self }
    }

    /// Shows this gradient instead of the material's image.
    pub fn with_gradient(self, gradient: &'a Gradient) -> Self {
        Self { image: Some(&gradient.ramp), gradient: Some(gradient), ..self }
    }

    /// Replaces some of the material's values.
    pub fn with_overrides(self, overrides: &'a Overrides) -> Self {
        Self { overrides, ..self }
    }

    /// Multiplies the colour.
    pub fn tinted(self, tint: Color) -> Self {
        Self { tint: self.tint * tint, ..self }
    }

    pub(crate) fn recolored(self, recolor: Option<&'a Recolor>) -> Self {
        Self { recolor, ..self }
    }

    /// Repeats the image this many times across and down.
    pub fn tiled(self, tiles: Vec2) -> Self {
        Self { tiles: Some(tiles), ..self }
    }

    /// Cuts the image into frames.
    pub fn with_sheet(self, sheet: SheetLayout<'a>) -> Self {
        Self { sheet, ..self }
    }

    /// Mixes each frame of the sheet with the next, as far as a primitive's frame says.
    pub fn with_frame_blend(self, frame_blend: Option<FrameBlend>) -> Self {
        Self { frame_blend, ..self }
    }

    /// Scrolls and shades by this clock, in seconds, instead of the viewport's.
    pub fn at_time(self, time: f32) -> Self {
        Self { time: Some(time), ..self }
    }
}

impl<'a> From<&'a Material> for Paint<'a> {
    fn from(material: &'a Material) -> Self {
        Self::new(material)
    }
}

impl From<Color> for Paint<'_> {
    fn from(color: Color) -> Self {
        Self::new(&PLAIN).tinted(color)
    }
}

impl<'a> From<&'a Image> for Paint<'a> {
    fn from(image: &'a Image) -> Self {
        Self::new(&PLAIN).with_image(image)
    }
}

impl<'a> From<&'a Gradient> for Paint<'a> {
    fn from(gradient: &'a Gradient) -> Self {
        Self::new(&PLAIN).with_gradient(gradient)
    }
}
