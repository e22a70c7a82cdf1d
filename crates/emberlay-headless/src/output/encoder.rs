//! The timing of frames, and frames as PNGs.

use std::io::Write;

use glam::UVec2;

use super::error::WriteError;

/// The keyword of the PNG text that holds a numbered frame's number.
pub(super) const FRAME_KEYWORD: &str = "Emberlay frame";
/// The frame rate of a GIF unless another is asked for: each frame lasts a whole number of hundredths of a second.
pub const DEFAULT_GIF_FPS: f64 = 25.0;
/// The length of an animation whose scene states none.
pub const DEFAULT_SECONDS: f32 = 3.0;

/// The size and timing of the frames to write. A still picture has one frame.
#[derive(Clone, Copy, Debug)]
pub struct FrameSequence {
    /// In pixels.
    pub size: UVec2,
    /// How many frames there are.
    pub frames: u32,
    /// Frames a second.
    pub fps: f64,
    /// Whether every pixel is opaque, which lets a GIF keep what has not changed.
    pub opaque: bool,
}

/// One picture of sRGB bytes with straight alpha as a PNG.
pub fn encode_png(size: UVec2, rgba: &[u8]) -> Result<Vec<u8>, WriteError> {
    let mut file = Vec::new();
    let mut writer = start_png(&FrameSequence { size, frames: 1, fps: 0.0, opaque: false }, None, &mut file)?;
    writer.write_image_data(rgba)?;
    writer.finish()?;
    Ok(file)
}

/// `number` is that of a numbered frame.
pub(super) fn start_png<W: Write>(
    animation: &FrameSequence,
    number: Option<u32>,
    file: W,
) -> Result<png::Writer<W>, WriteError> {
    let mut encoder = png::Encoder::new(file, animation.size.x, animation.size.y);
    encoder.set_color(png::ColorType::Rgba);
    if let Some(number) = number {
        encoder.add_text_chunk(FRAME_KEYWORD.into(), number.to_string())?;
    }
    if animation.frames > 1 {
        encoder.set_animated(animation.frames, 0)?;
        // The delay is a fraction of whole numbers, so this keeps the rate to a hundredth.
        encoder.set_frame_delay(100, (animation.fps * 100.0).round() as u16)?;
    }
    Ok(encoder.write_header()?)
}
