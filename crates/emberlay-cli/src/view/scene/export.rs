//! Saving the view. The window plays the frames, and another thread renders and encodes them.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, SyncSender, TrySendError},
    time::Duration,
};

use anyhow::{Result, ensure};
use eframe::egui::{
    Align, Align2, Area, Context, DragValue, Id, Key, Label, Layout, Modal, ProgressBar, Rect, RichText, TextEdit, Ui,
    vec2,
};
use emberlay::{DrawList, Painter, Pixmap, Viewport};
use emberlay_scene::Scene;
use glam::UVec2;

use super::screen::Screen;
use crate::{
    backend::{Backend, Choice},
    output::{Film, Output, Staged, check_writable},
    view::{controls, job::Job, look::Look, source::name_of, theme},
};

const FPS: f64 = 25.0;
const LONGEST_SIDE: f32 = 8192.0;
/// How long the outcome stays in view, in seconds.
const NOTICE_SECONDS: f64 = 6.0;

pub struct Export {
    /// The file's path without its extension, as it is typed.
    name: String,
    format: Format,
    seconds: Option<f32>,
    is_asking: bool,
    recording: Option<Recording>,
    writing: Option<Job<PathBuf>>,
    /// The outcome, and when it came.
    notice: Option<(Result<PathBuf>, f64)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Png,
    Gif,
}

struct Recording {
    frames: SyncSender<DrawList>,
    /// A frame that the other thread had no room for.
    waiting: Option<DrawList>,
    size: UVec2,
    painted: u32,
    total: u32,
}

impl Export {
    pub fn new(name: String) -> Self {
        Self {
            name,
            format: Format::Png,
            seconds: None,
            is_asking: false,
            recording: None,
            writing: None,
            notice: None,
        }
    }

    pub fn ask(&mut self) {
        self.is_asking = true;
    }

    /// Whether it is moving the scene on by itself.
    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.writing.is_some()
    }

    /// Starts to save this many seconds from now on, or with 0 one picture.
    pub fn start(&mut self, ctx: &Context, path: PathBuf, seconds: f32, size: UVec2, scene: &Scene, look: Look) {
        let total = (f64::from(seconds) * FPS).round().max(1.0) as u32;
        let (background, space) = (look.background(scene), look.space(scene));
        let film = Film { size: size.into(), frames: total, fps: FPS, opaque: background.a >= 1.0 };
        let (frames, lists) = mpsc::sync_channel::<DrawList>(2);
        self.recording = Some(Recording { frames, waiting: None, size, painted: 0, total });
        self.notice = None;
        let (waker, shaders) = (ctx.clone(), scene.loader().shaders());
        self.writing = Some(Job::start(ctx, move || {
            ensure!(!path.is_dir(), "{} is a folder", path.display());
            check_writable(&path)?;
            let output = if seconds > 0.0 { Output::Gif(path.clone()) } else { Output::Png(path.clone()) };
            let (mut backend, mut pixmap) = (Backend::new(Choice::Auto, size, shaders)?, Pixmap::default());
            let mut staged = Staged::new()?;
            output.write(&film, &mut staged, || {
                waker.request_repaint();
                backend.render(&lists.recv()?, background, space, &mut pixmap)?;
                Ok(pixmap.to_rgba8())
            })?;
            staged.commit()?;
            Ok(std::path::absolute(path)?)
        }));
    }

    /// Hands on as many frames as there is room for.
    pub fn record(&mut self, ctx: &Context, scene: &mut Scene) {
        while let Some(recording) = &mut self.recording {
            let list = recording.waiting.take().unwrap_or_else(|| recording.next_frame(scene));
            if let Err(error) = scene.check_budget() {
                self.notice = Some((Err(error.into()), ctx.input(|input| input.time)));
                (self.recording, self.writing) = (None, None);
                return;
            }
            match recording.frames.try_send(list) {
                Err(TrySendError::Full(list)) => return recording.waiting = Some(list),
                Ok(()) if recording.painted < recording.total => {}
                _ => self.recording = None,
            }
        }
        if let Some(outcome) = Job::finish(&mut self.writing) {
            self.notice = Some((outcome, ctx.input(|input| input.time)));
        }
    }

    /// The dialog, the progress or the outcome.
    pub fn show(&mut self, ui: &Ui, area: Rect, scene: &Scene, look: Look, screen: Screen) {
        let ctx = ui.ctx();
        if self.is_asking {
            let dialog = Modal::new(Id::new("save")).frame(theme::card().inner_margin(20));
            let dialog = dialog.show(ctx, |ui| self.dialog(ui, scene, look, screen));
            self.is_asking &= !dialog.should_close();
        }
        let left =
            |since: f64| Duration::try_from_secs_f64(since + NOTICE_SECONDS - ctx.input(|input| input.time)).ok();
        self.notice.take_if(|(outcome, since)| outcome.is_ok() && left(*since).is_none());
        self.notice.iter().filter_map(|(_, since)| left(*since)).for_each(|left| ctx.request_repaint_after(left));
        if self.is_busy() || self.notice.is_some() {
            let card = Area::new(Id::new("saving"))
                .pivot(Align2::CENTER_BOTTOM)
                .fixed_pos(area.center_bottom() - vec2(0.0, 46.0));
            card.show(ctx, |ui| theme::card().show(ui, |ui| ui.horizontal(|ui| self.progress(ui))));
        }
    }

    fn progress(&mut self, ui: &mut Ui) {
        match &self.notice {
            Some((Ok(path), _)) => {
                ui.colored_label(theme::GOOD, "Saved");
                ui.add(Label::new(path.to_string_lossy()).selectable(true));
            }
            Some((Err(error), _)) => {
                ui.colored_label(theme::ERROR, format!("Not saved: {error:#}"));
                if ui.button("OK").clicked() {
                    self.notice = None;
                }
            }
            None => {
                let share = self.recording.as_ref().map_or(1.0, |so_far| so_far.painted as f32 / so_far.total as f32);
                ui.label("Saving");
                ui.add(ProgressBar::new(share).desired_width(200.0).desired_height(6.0).fill(theme::EMBER));
                if self.is_recording() && ui.button("Cancel").clicked() {
                    (self.recording, self.writing) = (None, None);
                }
            }
        }
    }

    fn dialog(&mut self, ui: &mut Ui, scene: &Scene, look: Look, screen: Screen) {
        ui.set_width(400.0);
        ui.spacing_mut().item_spacing.y = 12.0;
        ui.label(RichText::new("Save this view").heading().color(theme::BRIGHT));
        let (size, seconds) = (self.size(scene, screen), self.seconds.get_or_insert(scene.duration().unwrap_or(3.0)));
        ui.horizontal(|ui| {
            let formats =
                [(Format::Png, "PNG", "This moment"), (Format::Gif, "GIF", "An animation from this moment on")];
            self.format = controls::segments(ui, self.format, &formats).unwrap_or(self.format);
            if self.format == Format::Gif {
                ui.add(DragValue::new(seconds).range(0.1..=60.0).speed(0.05).max_decimals(2).suffix(" s"));
            }
            ui.weak(format!("{} × {} pixels", size.x, size.y));
        });
        let seconds = if self.format == Format::Gif { *seconds } else { 0.0 };
        let field = ui.add(TextEdit::singleline(&mut self.name).margin(vec2(8.0, 6.0)).desired_width(f32::INFINITY));
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter)) && field.lost_focus();
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let path = self.path();
        ui.label(RichText::new(std::path::absolute(&path).unwrap_or_default().to_string_lossy()).small().weak());
        ui.allocate_ui_with_layout(vec2(ui.available_width(), 28.0), Layout::right_to_left(Align::Center), |ui| {
            // Enter alone never replaces a file.
            let (exists, has_name) = (path.exists(), !self.name.trim().is_empty());
            let save = ui.add_enabled(has_name, controls::primary(if exists { "Replace" } else { "Save" }));
            if save.clicked() || (is_entered && has_name && !exists) {
                self.start(ui.ctx(), path.clone(), seconds, size, scene, look);
                self.is_asking = false;
            }
            self.is_asking &= !ui.button("Cancel").clicked();
            if exists {
                controls::one_line(
                    ui,
                    RichText::new(format!("{} is there already", name_of(&path))).color(theme::WARNING),
                );
            }
        });
    }

    /// An extension that is typed chooses the format.
    fn path(&mut self) -> PathBuf {
        let name = Path::new(self.name.trim());
        match name.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => self.format = Format::Png,
            Some("gif") => self.format = Format::Gif,
            _ => return name.with_added_extension(if self.format == Format::Gif { "gif" } else { "png" }),
        }
        name.into()
    }

    /// A picture has the screen's own pixels, and an animation its device-independent ones.
    fn size(&self, scene: &Scene, screen: Screen) -> UVec2 {
        let size = match screen.measures(scene) {
            Some((size, pixel_ratio)) if self.format == Format::Png => size * pixel_ratio,
            Some((size, _)) => size,
            None => scene.viewport().size.as_vec2(),
        };
        (size * (LONGEST_SIDE / size.max_element()).min(1.0)).round().as_uvec2().max(UVec2::ONE)
    }
}

impl Recording {
    fn next_frame(&mut self, scene: &mut Scene) -> DrawList {
        if self.painted > 0 {
            scene.fast_forward(FPS.recip());
        }
        self.painted += 1;
        let (mut list, shown) = (DrawList::default(), scene.viewport());
        let scale = (self.size.as_vec2() / shown.logical_size()).max_element();
        let viewport = Viewport::new(self.size.x, self.size.y).with_scale(scale).with_time(shown.time);
        scene.paint_with(&mut Painter::new(&mut list, viewport));
        list
    }
}
