//! Animated GIFs.
//!
//! A frame holds only the pixels that a viewer would see change, with a palette of its own for just those. So files
//! are small, and the picture as a whole has far more than 256 colours. A pixel that moves may be a little off, and is
//! put right once it comes to rest.

use std::io::Write;

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use glam::{U16Vec2, USizeVec2, UVec2, Vec3};

use super::{
    error::WriteError,
    palette::{Palette, difference},
};

/// The index that leaves a pixel as it was.
const KEEP: u8 = 255;
/// A pixel this close to the right colour needs no change, in levels of 255.
const TOLERANCE: f32 = 1.2;
/// The same for a pixel that has just changed, where motion hides more.
const TOLERANCE_IN_MOTION: f32 = 3.5;
/// A whole frame has too few colours for smooth gradients. A fixed pattern hides the bands, and does not crawl.
const DITHER: [[f32; 4]; 4] = [[0., 8., 2., 10.], [12., 4., 14., 6.], [3., 11., 1., 9.], [15., 7., 13., 5.]];
/// How far the pattern's extremes lie apart, in levels of 255.
const DITHER_LEVELS: f32 = 7.0;
/// A GIF's pixel is either opaque or absent. It is opaque from this alpha on.
const OPAQUE_FROM: u8 = 128;
/// A pixel is written only if that cuts its error by this factor, since it breaks a run of those that are kept.
const MIN_GAIN: f32 = 1.5;

/// Encodes a looping GIF, frame by frame.
pub struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    width: usize,
    fps: f64,
    opaque: bool,
    frames: u32,
    /// What a viewer shows at each pixel.
    shown: Vec<Vec3>,
    previous: Vec<[u8; 4]>,
}

impl<W: Write> GifWriter<W> {
    /// `opaque` says that no pixel of any frame is transparent.
    pub fn new(writer: W, size: UVec2, fps: f64, opaque: bool) -> Result<Self, WriteError> {
        let size = U16Vec2::try_from(size).map_err(|_| WriteError::TooLargeForGif)?;
        let mut encoder = Encoder::new(writer, size.x, size.y, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        let shown = vec![Vec3::INFINITY; size.as_usizevec2().element_product()];
        Ok(Self { encoder, width: size.x.into(), fps, opaque, frames: 0, shown, previous: Vec::new() })
    }

    /// Adds a frame of sRGB pixels with straight alpha.
    pub fn push(&mut self, pixels: &[[u8; 4]]) -> Result<(), WriteError> {
        if !self.opaque {
            self.shown.fill(Vec3::INFINITY);
        }
        let color = |at: usize| Vec3::new(pixels[at][0].into(), pixels[at][1].into(), pixels[at][2].into());
        let is_stale = |at: &usize| {
            let tolerance = if self.previous.get(*at) == Some(&pixels[*at]) { TOLERANCE } else { TOLERANCE_IN_MOTION };
            pixels[*at][3] >= OPAQUE_FROM && difference(color(*at), self.shown[*at]) > tolerance
        };
        let stale: Vec<usize> = (0..pixels.len()).filter(is_stale).collect();
        let mut palette = Palette::fit(stale.iter().map(|at| color(*at)), KEEP.into());

        let place = |at: usize| USizeVec2::new(at % self.width, at / self.width);
        let corners = [stale.first().map_or(USizeVec2::ZERO, |at| place(*at)); 2];
        let [min, max] = stale.iter().fold(corners, |[min, max], at| [min.min(place(*at)), max.max(place(*at))]);
        let size = max - min + 1;
        let mut indices = vec![KEEP; size.element_product()];
        for &at in &stale {
            let USizeVec2 { x, y } = place(at);
            let wanted = color(at);
            let mut index = palette.nearest(wanted);
            if !self.shown[at].is_finite() && difference(palette.colors[usize::from(index)], wanted) > TOLERANCE {
                index = palette.nearest(wanted + (DITHER[y % 4][x % 4] / 15.0 - 0.5) * DITHER_LEVELS);
            }
            let new = palette.colors[usize::from(index)];
            if MIN_GAIN * difference(new, wanted) + TOLERANCE < difference(self.shown[at], wanted) {
                self.shown[at] = new;
                indices[(y - min.y) * size.x + x - min.x] = index;
            }
        }
        pixels.clone_into(&mut self.previous);

        let mut table: Vec<u8> = palette.colors.iter().flat_map(|color| color.as_u8vec3().to_array()).collect();
        table.resize(3 * 256, 0);
        // Delays are whole hundredths of a second. Rounding the running total keeps the animation's length.
        let hundredths = |frames: u32| (f64::from(frames) * 100.0 / self.fps).round();
        self.frames += 1;
        Ok(self.encoder.write_frame(&Frame {
            delay: (hundredths(self.frames) - hundredths(self.frames - 1)) as u16,
            dispose: if self.opaque { DisposalMethod::Keep } else { DisposalMethod::Background },
            transparent: Some(KEEP),
            left: min.x as u16,
            top: min.y as u16,
            width: size.x as u16,
            height: size.y as u16,
            palette: Some(table),
            buffer: indices.into(),
            ..Frame::default()
        })?)
    }

    /// Ends the file.
    pub fn finish(self) -> Result<W, WriteError> {
        Ok(self.encoder.into_inner()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIDE: usize = 64;

    fn encode(frames: &[Vec<[u8; 4]>], fps: f64, opaque: bool) -> Vec<Frame<'static>> {
        let mut writer = GifWriter::new(Vec::new(), UVec2::splat(SIDE as u32), fps, opaque).unwrap();
        frames.iter().for_each(|frame| writer.push(frame).unwrap());
        let bytes = writer.finish().unwrap();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap).collect()
    }

    #[test]
    fn thousands_of_colours_come_out_close() {
        let ramp: Vec<_> = (0..SIDE * SIDE).map(|at| [(at % SIDE * 4) as u8, (at / SIDE * 2) as u8, 90, 255]).collect();
        let frame = &encode(std::slice::from_ref(&ramp), 25.0, true)[0];
        let errors = frame.buffer.iter().zip(ramp.as_flattened()).map(|(a, b)| a.abs_diff(*b));
        assert!(errors.clone().max().unwrap() <= 16);
        // 255 equal cells over this ramp would be 2 levels off on average.
        assert!(errors.map(f32::from).sum::<f32>() < 2.5 * 3.0 * ramp.len() as f32);
    }

    #[test]
    fn a_frame_holds_only_what_changed() {
        let plain = vec![[16, 16, 24, 255]; SIDE * SIDE];
        let mut spark = plain.clone();
        spark[5 * SIDE + 9] = [255, 200, 0, 255];
        let frames = encode(&[plain, spark], 25.0, true);
        assert_eq!(frames[0].buffer[..4], [16, 16, 24, 255]);
        assert_eq!((frames[1].left, frames[1].top, &frames[1].buffer[..]), (9, 5, &[255, 200, 0, 255][..]));
    }

    #[test]
    fn what_has_moved_is_put_right_once_it_rests() {
        let noise = |at: usize| [(at * 7 % 9 + 100) as u8, (at * 5 % 7 + 60) as u8, 90, 255];
        let flat = vec![[104, 63, 90, 255]; SIDE * SIDE];
        let mut shown = vec![[0; 4]; SIDE * SIDE];
        for frame in encode(&[(0..SIDE * SIDE).map(noise).collect(), flat.clone(), flat.clone()], 25.0, true) {
            for (at, pixel) in frame.buffer.as_chunks::<4>().0.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
                let (width, left, top) = (usize::from(frame.width), usize::from(frame.left), usize::from(frame.top));
                shown[(top + at / width) * SIDE + left + at % width] = *pixel;
            }
        }
        assert!(shown.as_flattened().iter().zip(flat.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 2));
    }

    #[test]
    fn delays_add_up_to_the_duration() {
        let frames = encode(&vec![vec![[0, 0, 0, 255]; SIDE * SIDE]; 30], 30.0, true);
        assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 100);
    }

    #[test]
    fn on_a_transparent_background_each_frame_is_whole() {
        let mut dot = vec![[0; 4]; SIDE * SIDE];
        dot[3] = [9, 9, 200, 255];
        let last = encode(&vec![dot; 6], 25.0, false).pop().unwrap();
        assert_eq!((last.dispose, &last.buffer[..]), (DisposalMethod::Background, &[9, 9, 200, 255][..]));
    }
}
