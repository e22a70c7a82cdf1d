//! Filters that read a picture elsewhere than at the pixel that they draw.

use glam::{Affine2, Vec2};

use super::{MAX_LENGTH, MAX_WIDTH, limited, signed};
use crate::{AssetPath, Rect, describe::Describe};

/// Keeps a picture only where it changes quickly, as a Sobel filter finds.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct Edges {
    /// How far to each side the filter looks.
    #[describe(default = 1.0, range = 0..=MAX_WIDTH, unit = Pixels)]
    pub width: f32,
    /// Whether only changes of alpha count, and not those of luminance.
    pub by_alpha: bool,
}

/// A mirror image below the node's box, as on a polished floor.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct Reflection {
    /// The distance from the box to the mirror image.
    #[describe(default = 2.0, range = -MAX_LENGTH..=MAX_LENGTH, unit = Pixels)]
    pub gap: f32,
    /// The share of the box's height that is mirrored, over which the image fades.
    #[describe(default = 0.5, range = 0..=1)]
    pub length: f32,
    /// The image's opacity where it begins.
    #[describe(default = 0.45, range = 0..=1)]
    pub opacity: f32,
    /// Multiplies the image's height.
    #[describe(default = 1.0, range = Reflection::MIN_SCALE..=Reflection::MAX_SCALE)]
    pub scale: f32,
}

impl Reflection {
    const MIN_SCALE: f32 = 0.1;
    const MAX_SCALE: f32 = 2.0;

    /// From the picture to its mirror image.
    pub(crate) fn mirror(&self, node: Rect) -> Affine2 {
        let scale = limited(self.scale, Self::MIN_SCALE, Self::MAX_SCALE);
        let top = node.max.y + signed(self.gap, MAX_LENGTH);
        Affine2::from_cols(Vec2::X, Vec2::NEG_Y * scale, Vec2::Y * (top + node.max.y * scale))
    }

    /// The part of a picture that is mirrored.
    pub(crate) fn source(&self, node: Rect, picture: Rect) -> Rect {
        let top = node.max.y - node.size().y * limited(self.length, 0.0, 1.0);
        picture.intersect(Rect::new(Vec2::new(picture.min.x, top), Vec2::new(picture.max.x, node.max.y)))
    }

    /// Where the mirror image of a picture lies.
    pub(crate) fn area(&self, node: Rect, picture: Rect) -> Rect {
        match self.source(node, picture) {
            none if none.is_empty() => Rect::NOTHING,
            endless if !endless.is_finite() => Rect::EVERYTHING,
            source => source.transform(self.mirror(node)),
        }
    }

    pub(super) fn reach(&self, node: Rect) -> f32 {
        let area = self.area(node, node);
        if area.is_empty() { 0.0 } else { (area.max.y - self.source(node, node).min.y).abs() }
    }
}

/// Bends a picture by rising clouds of noise. As a backdrop, it is hot air.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct Haze {
    /// The farthest that any part moves.
    #[describe(default = 4.0, range = 0..=MAX_LENGTH, unit = Pixels)]
    pub amount: f32,
    /// The size of the ripples.
    #[describe(default = 40.0, range = 1..=MAX_LENGTH, unit = Pixels)]
    pub size: f32,
    /// How fast the ripples rise, in pixels.
    #[describe(default = 40.0, unit = PerSecond)]
    pub speed: f32,
}

/// A filter of your own: WGSL that defines `fn filtered(pixel: Pixel) -> vec4f`. It needs a GPU.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct Custom {
    /// The `.wgsl` file.
    #[describe(asset = Shader, required)]
    pub path: AssetPath,
    /// How far from a pixel the function reads the picture, and so how far the result may grow.
    #[describe(range = 0..=MAX_LENGTH, unit = Pixels)]
    pub reach: f32,
    /// What `parameter(0)`, `parameter(1)` and so on return.
    pub parameters: Vec<[f32; 4]>,
    /// What `sample_texture(0, uv)`, `sample_texture(1, uv)` and so on read.
    #[describe(asset = Image)]
    pub textures: Vec<AssetPath>,
    /// Whether `pixel.time` runs. Without this it is 0, and the result is kept from frame to frame.
    #[describe(default = true)]
    pub animated: bool,
}
