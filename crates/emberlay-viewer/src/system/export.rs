//! Saving the view. The window plays the frames, and an encoder renders them and makes the file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use egui::Context;
use emberlay::{Color, ColorSpace, DrawList, Painter, Shader, Viewport};
use emberlay_headless::output::{DEFAULT_GIF_FPS, FrameSequence};
use emberlay_scene::Scene;
use glam::UVec2;

use super::encoder::Encoder;
use crate::state::{appearance::Appearance, playback::Playback};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Png,
    Gif,
}

/// What to save.
pub struct ExportRequest {
    pub path: PathBuf,
    /// The length of a GIF from the present moment on, or `None` for a PNG.
    pub seconds: Option<f32>,
    /// In pixels.
    pub size: UVec2,
    pub appearance: Appearance,
}

/// What an encoder is to make.
pub struct Plan {
    pub path: PathBuf,
    pub format: Format,
    pub sequence: FrameSequence,
    pub background: Color,
    pub space: ColorSpace,
    pub shaders: Vec<Shader>,
}

/// A save that is under way. Dropping it before the last frame is painted cancels it.
pub struct Export {
    recording: Option<Recording>,
    encoder: Encoder,
}

struct Recording {
    /// A frame that the encoder had no room for.
    waiting: Option<DrawList>,
    size: UVec2,
    painted: u32,
    total: u32,
}

impl Export {
    pub fn start(ctx: &Context, scene: &Scene, request: ExportRequest) -> Self {
        let ExportRequest { path, seconds, size, appearance } = request;
        let total = seconds.map_or(1, |seconds| (f64::from(seconds) * DEFAULT_GIF_FPS).round().max(1.0) as u32);
        let background = appearance.background_color(scene);
        let plan = Plan {
            path,
            format: if seconds.is_some() { Format::Gif } else { Format::Png },
            sequence: FrameSequence { size, frames: total, fps: DEFAULT_GIF_FPS, opaque: background.a >= 1.0 },
            background,
            space: appearance.color_space(scene),
            shaders: scene.loader().shaders(),
        };
        Self {
            recording: Some(Recording { waiting: None, size, painted: 0, total }),
            encoder: Encoder::start(ctx, plan),
        }
    }

    /// Whether the export is moving the scene on by itself.
    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    /// The share of the frames that are painted, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.recording.as_ref().map_or(1.0, |recording| recording.painted as f32 / recording.total as f32)
    }

    /// Hands on as many frames as there is room for. At the end it returns the file's full path, or why there is none.
    pub fn advance(&mut self, playback: &mut Playback, scene: &mut Scene) -> Option<Result<PathBuf>> {
        loop {
            if let Some(outcome) = self.encoder.finish() {
                return Some(outcome);
            }
            let recording = self.recording.as_mut()?;
            let list = recording.waiting.take().unwrap_or_else(|| recording.next_frame(playback, scene));
            if let Err(error) = scene.check_budget() {
                return Some(Err(error.into()));
            }
            recording.waiting = self.encoder.offer(list);
            if recording.waiting.is_some() {
                return None;
            }
            self.recording.take_if(|recording| recording.painted == recording.total);
        }
    }
}

impl Recording {
    fn next_frame(&mut self, playback: &mut Playback, scene: &mut Scene) -> DrawList {
        if self.painted > 0 {
            playback.play(scene, DEFAULT_GIF_FPS.recip());
        }
        self.painted += 1;
        let shown = scene.viewport();
        let scale = (self.size.as_vec2() / shown.logical_size()).max_element();
        let viewport = Viewport::new(self.size.x, self.size.y).with_scale(scale).with_time(shown.time);
        let mut list = DrawList::default();
        scene.paint_with(&mut Painter::new(&mut list, viewport));
        list
    }
}

/// Where a file of this name would be written.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

/// Whether saving under this name would replace a file.
pub fn would_replace(path: &Path) -> bool {
    path.exists()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{state::tests::open, system::clock};

    #[test]
    fn the_view_is_saved_at_any_size_as_a_picture_or_an_animation() {
        let (ctx, folder) = (Context::default(), tempfile::tempdir().unwrap());
        let scene =
            &mut open(r##"Node(size: (100, 200), fill: "#f00"), Node(anchor: Right, effect: (preset: "fire"))"##).scene;
        let mut save = |name: &str, seconds| {
            let path = folder.path().join(name);
            let request = ExportRequest { path, seconds, size: UVec2::splat(100), appearance: Appearance::default() };
            let mut export = Export::start(&ctx, scene, request);
            let has_time = clock::within(Duration::from_secs(120));
            while export.advance(&mut Playback::default(), scene).is_none() && has_time() {
                std::thread::sleep(Duration::from_millis(2));
            }
            std::fs::File::open(folder.path().join(name)).map(std::io::BufReader::new)
        };
        let mut picture = png::Decoder::new(save("a.png", None).unwrap()).read_info().unwrap();
        let row = picture.next_row().unwrap().unwrap().data().as_chunks::<4>().0.to_vec();
        assert_eq!((row.len(), row[49], row[50]), (100, [255, 0, 0, 255], [0, 0, 0, 255]));
        assert_eq!(gif::Decoder::new(save("a.gif", Some(0.4)).unwrap()).unwrap().into_iter().count(), 10);
        assert!(save("a.png/b.png", None).is_err());
    }
}
