use glam::{UVec2, Vec3};

use crate::{Color, ColorSpace};

/// A rendered picture, as an 8-bit render target holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pixmap {
    size: UVec2,
    space: ColorSpace,
    pixels: Vec<[u8; 4]>,
}

impl Pixmap {
    /// For renderers: makes room for a picture, and returns the pixels, all of which must then be written.
    pub fn reset(&mut self, size: UVec2, space: ColorSpace) -> &mut [[u8; 4]] {
        self.size = size;
        self.space = space;
        self.pixels.resize(size.x as usize * size.y as usize, [0; 4]);
        &mut self.pixels
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Rows from the top. Colour was multiplied by alpha in the blending space, and then encoded as sRGB.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// sRGB bytes with straight alpha, as image files hold them.
    ///
    /// Alpha is raised to the brightest channel, so that added light survives on a transparent background.
    pub fn to_rgba8(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|&pixel| self.straighten(pixel)).collect()
    }

    fn straighten(&self, pixel: [u8; 4]) -> [u8; 4] {
        if pixel[3] == 255 || pixel == [0; 4] {
            return pixel;
        }
        // The browser's CPU renderer comes this way in each frame.
        if self.space == ColorSpace::Gamma {
            let alpha = u16::from(pixel.into_iter().fold(0, u8::max));
            let straight = |channel: u8| ((u16::from(channel) * 255 + alpha / 2) / alpha) as u8;
            return [straight(pixel[0]), straight(pixel[1]), straight(pixel[2]), alpha as u8];
        }
        let stored = Color::from_rgba8(pixel);
        let light = Vec3::new(stored.r, stored.g, stored.b).map(|channel| self.space.decode(channel));
        // Alpha is rounded up to a whole level, but not for a mere rounding error.
        const ROUNDING: f32 = 1e-3;
        let alpha = (stored.a.max(light.max_element()) * 255.0 - ROUNDING).ceil() / 255.0;
        let straight = (light / alpha).map(|channel| self.space.encode(channel));
        Color::new(straight.x, straight.y, straight.z, alpha).to_rgba8()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn straightened(pixel: [u8; 4], space: ColorSpace) -> Vec<u8> {
        let mut pixmap = Pixmap::default();
        pixmap.reset(UVec2::ONE, space)[0] = pixel;
        pixmap.to_rgba8()
    }

    #[test]
    fn added_light_survives_a_transparent_background() {
        assert_eq!(straightened([100, 50, 0, 0], ColorSpace::Gamma), [255, 128, 0, 100]);
    }

    #[test]
    fn alpha_is_divided_out_in_the_blending_space() {
        assert_eq!(straightened([64, 32, 0, 128], ColorSpace::Gamma), [128, 64, 0, 128]);
        assert_eq!(straightened([187, 0, 0, 128], ColorSpace::Linear), [254, 0, 0, 128]);
    }
}
