//! One file of the grid.

use std::path::Path;

use egui::{
    Align, Align2, Color32, Context, CursorIcon, FontId, Rect, Response, Stroke, StrokeKind, Ui,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use egui_emberlay::ToEmberlay;
use emberlay::DrawList;
use emberlay_headless::{input::Opener, wording::count};
use emberlay_scene::Scene;

use crate::{
    state::{appearance::Appearance, playback::MAX_START_SECONDS},
    system::{live_file::LiveFile, source::Source, watch::Watch},
    ui::{display, theme},
};

/// The height of the text under the picture.
pub const CAPTION: f32 = 40.0;
const RADIUS: u8 = 10;

pub struct Cell {
    pub file: LiveFile,
    /// Whether the file has turned out to be one of Unity's files with no particles.
    pub lacks_particles: bool,
    name: String,
    folder: String,
    /// The path below the grid's folder, in lower case.
    searched: String,
    scene: Option<Box<Scene>>,
    list: DrawList,
    /// Whether the scene, or the load under way, is of the files as they are now.
    is_current: bool,
}

impl Cell {
    pub fn new(source: Source, root: &Path) -> Self {
        let path = source.path();
        let below = path.strip_prefix(root).ok().filter(|rest| rest.file_name().is_some()).unwrap_or(&path);
        Self {
            name: source.stem(),
            folder: below.parent().unwrap_or(below).to_string_lossy().into(),
            searched: below.to_string_lossy().to_lowercase(),
            file: LiveFile::new(source),
            lacks_particles: false,
            scene: None,
            list: DrawList::default(),
            is_current: false,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn matches(&self, words: &str) -> bool {
        words.split_whitespace().all(|word| self.searched.contains(word))
    }

    pub fn outdate(&mut self) {
        self.is_current = false;
        self.lacks_particles = false;
    }

    pub fn unload(&mut self) {
        if self.scene.take().is_some() {
            self.is_current = false;
            self.list = DrawList::default();
        }
    }

    /// Returns whether a load was needed.
    pub fn start_loading(&mut self, ctx: &Context, watch: &mut Watch, opener: &Opener) -> bool {
        if self.is_current || self.file.is_loading() {
            return false;
        }
        self.is_current = true;
        self.file.load(ctx, watch, opener.clone(), |scene| {
            scene.fast_forward(scene.still_time().min(MAX_START_SECONDS).into())
        });
        true
    }

    pub fn finish_loading(&mut self, watch: &mut Watch) {
        if let Some(Ok(scene)) = self.file.finish(watch) {
            let is_from_unity = self.file.source().file().is_some_and(emberlay_unity::is_unity_file);
            self.lacks_particles = is_from_unity && scene.emitter_count() == 0;
            self.scene = Some(scene.into());
        }
    }

    pub fn show(&mut self, ui: &Ui, response: &Response, appearance: Appearance, seconds: f32) {
        let tile = response.rect.with_max_y(response.rect.max.y - CAPTION);
        ui.painter().rect_filled(tile, RADIUS, theme::PANEL);
        let mut failure = self.file.problem().map(|problem| problem.message.clone());
        if let Some(scene) = &mut self.scene {
            let design = scene.design_size();
            let rect = display::place(ui, scene, design, (tile.size().to_emberlay() / design).min_element(), tile);
            self.list.clear();
            scene.update(seconds);
            appearance.paint(scene, &mut self.list, None);
            let radius = if rect.size().min_elem() > tile.width() - 2.0 { RADIUS } else { 0 };
            let drawn = display::preview(appearance, scene, &self.list)
                .corner_radius(radius)
                .over(ui, &response.clone().with_new_rect(rect));
            failure = failure.or(drawn.err().map(|error| error.to_string()));
            if seconds > 0.0 {
                ui.ctx().request_repaint();
            }
            self.badge(ui, tile);
        } else if failure.is_none() {
            ui.painter().text(tile.center(), Align2::CENTER_CENTER, "…", FontId::proportional(22.0), theme::MUTED);
        }
        if let Some(message) = &failure {
            ui.painter().rect_filled(tile, RADIUS, theme::ERROR_FILL.gamma_multiply(0.9));
            let rows = ((tile.height() - 24.0) / 15.0) as usize;
            text(ui, tile.shrink(12.0), message, 12.0, theme::ERROR, rows, Align::Center);
        }
        let edge = if response.hovered() { Stroke::new(2.0, theme::EMBER) } else { Stroke::new(1.0, theme::CONTROL) };
        ui.painter().rect_stroke(tile, RADIUS, edge, StrokeKind::Inside);

        let caption = response.rect.with_min_y(tile.max.y + 6.0).shrink2(vec2(2.0, 0.0));
        text(ui, caption, &self.name, 13.5, theme::BRIGHT, 1, Align::Min);
        text(ui, caption, &self.folder, 11.5, theme::MUTED, 1, Align::Max);
        response
            .clone()
            .on_hover_cursor(CursorIcon::PointingHand)
            .on_hover_text(self.file.source().path().to_string_lossy());
    }

    /// Shows the length of the file's import report.
    fn badge(&self, ui: &Ui, tile: Rect) {
        if let Some(notes) = self.scene.as_ref().map(|scene| scene.loader().notes().len()).filter(|&notes| notes > 0) {
            let painter = ui.painter();
            let label = painter.layout_no_wrap(count(notes, "note"), FontId::proportional(11.0), theme::MUTED);
            let rect = Align2::RIGHT_TOP.anchor_size(tile.right_top() + vec2(-14.0, 10.0), label.size());
            painter.rect_filled(rect.expand2(vec2(6.0, 2.0)), 8, Color32::from_black_alpha(150));
            painter.galley(rect.min, label, theme::MUTED);
        }
    }
}

/// At most this many rows of text, at the top, the middle or the bottom of a box.
fn text(ui: &Ui, rect: Rect, text: &str, size: f32, color: Color32, max_rows: usize, align: Align) {
    let mut job = LayoutJob::simple_singleline(text.into(), FontId::proportional(size), color);
    job.wrap = TextWrapping { max_width: rect.width(), max_rows, break_anywhere: max_rows == 1, ..Default::default() };
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(Align2([Align::Min, align]).align_size_within_rect(galley.size(), rect).min, galley, color);
}
