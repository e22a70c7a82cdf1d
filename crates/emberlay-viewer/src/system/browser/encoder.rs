//! Renders and encodes an export's frames between those of the page, and has the file downloaded.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use egui::Context;
use emberlay::{DrawList, Pixmap};
use emberlay_headless::output::{GifWriter, encode_png};
use web_time::{Duration, Instant};

use super::page;
use crate::system::{
    export::{Format, Plan},
    source::name_of,
};

/// How long the encoder works before the page gets a frame.
const TURN: Duration = Duration::from_millis(100);

pub struct Encoder {
    ctx: Context,
    plan: Plan,
    renderer: emberlay_cpu::Renderer,
    pixmap: Pixmap,
    gif: Option<GifWriter<Vec<u8>>>,
    encoded: u32,
    turn_start: Option<Instant>,
    outcome: Option<Result<PathBuf>>,
}

impl Encoder {
    pub fn start(ctx: &Context, plan: Plan) -> Self {
        ctx.request_repaint();
        let (renderer, pixmap) = Default::default();
        Self { ctx: ctx.clone(), plan, renderer, pixmap, gif: None, encoded: 0, turn_start: None, outcome: None }
    }

    /// Gives the frame back if the page is due one of its own.
    pub fn offer(&mut self, frame: DrawList) -> Option<DrawList> {
        self.ctx.request_repaint();
        if self.turn_start.take_if(|start| start.elapsed() > TURN).is_some() || self.outcome.is_some() {
            return Some(frame);
        }
        self.turn_start.get_or_insert_with(Instant::now);
        self.outcome = self.encode(&frame).transpose().map(|file| {
            let name = name_of(&self.plan.path);
            page::download(&name, file?);
            Ok(name.into())
        });
        None
    }

    /// The file's name once it is downloaded, or why it will not be.
    pub fn finish(&mut self) -> Option<Result<PathBuf>> {
        self.outcome.take()
    }

    /// Returns the file after the last frame.
    fn encode(&mut self, frame: &DrawList) -> Result<Option<Vec<u8>>> {
        let Plan { format, sequence, background, space, ref shaders, .. } = self.plan;
        ensure!(
            shaders.is_empty(),
            "a page cannot export custom shaders: download the files, and use `emberlay render`"
        );
        self.renderer.render(frame, background, space, &mut self.pixmap)?;
        let rgba = self.pixmap.to_rgba8();
        if format == Format::Png {
            return Ok(Some(encode_png(sequence.size, &rgba)?));
        }
        let new = || GifWriter::new(Vec::new(), sequence.size, sequence.fps, sequence.opaque);
        let gif = match &mut self.gif {
            Some(gif) => gif,
            None => self.gif.insert(new()?),
        };
        gif.push(rgba.as_chunks().0)?;
        self.encoded += 1;
        Ok(self.gif.take_if(|_| self.encoded == sequence.frames).map(GifWriter::finish).transpose()?)
    }
}
