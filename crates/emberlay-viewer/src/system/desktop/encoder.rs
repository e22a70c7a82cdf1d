//! Renders and encodes an export's frames on another thread, and writes the file.

use std::{
    path::PathBuf,
    sync::mpsc::{self, SyncSender, TrySendError},
};

use anyhow::Result;
use egui::Context;
use emberlay::DrawList;
use emberlay_headless::{
    backend::{Backend, BackendChoice},
    output::{Output, StagedFiles, check_writable},
};

use super::job::Job;
use crate::system::export::{Format, Plan, absolute};

/// How many frames the window may paint ahead of the encoder.
const FRAMES_AHEAD: usize = 2;

pub struct Encoder {
    frames: SyncSender<DrawList>,
    writing: Option<Job<PathBuf>>,
}

impl Encoder {
    pub fn start(ctx: &Context, Plan { path, format, sequence, background, space, shaders }: Plan) -> Self {
        let (frames, lists) = mpsc::sync_channel::<DrawList>(FRAMES_AHEAD);
        let window = ctx.clone();
        let writing = Job::start(ctx, move || {
            check_writable(&path)?;
            let output = if format == Format::Gif { Output::Gif(path.clone()) } else { Output::Png(path.clone()) };
            let mut backend = Backend::new(BackendChoice::Auto, sequence.size, shaders)?;
            let mut files = StagedFiles::new()?;
            output.write(&sequence, &mut files, || {
                window.request_repaint();
                anyhow::Ok(backend.render(&lists.recv()?, background, space)?)
            })?;
            files.commit()?;
            Ok(absolute(&path))
        });
        Self { frames, writing: Some(writing) }
    }

    /// Gives the frame back if there is no room for it yet.
    pub fn offer(&mut self, frame: DrawList) -> Option<DrawList> {
        if let Err(TrySendError::Full(frame)) = self.frames.try_send(frame) { Some(frame) } else { None }
    }

    /// The file's full path once it is written, or why it will not be.
    pub fn finish(&mut self) -> Option<Result<PathBuf>> {
        Job::finish(&mut self.writing)
    }
}
