//! Errors, as the window shows them.

use std::path::PathBuf;

use eframe::egui::{
    Align2, Area, Color32, FontId, Frame, Id, Label, Rect, RichText, Stroke, TextFormat, Ui, text::LayoutJob,
};
use emberlay_assets::Location;

use super::theme;

/// The most characters of a message that are shown.
const LONGEST: usize = 600;

pub struct Problem {
    pub message: String,
    /// The file, line and column.
    place: Option<String>,
    location: Option<Location>,
    /// The files whose saving may mend it.
    pub files: Vec<PathBuf>,
}

impl From<anyhow::Error> for Problem {
    fn from(error: anyhow::Error) -> Self {
        let mut problem = Self { message: format!("{error:#}"), place: None, location: None, files: Vec::new() };
        if let Some(error) = error.downcast_ref::<emberlay_assets::Error>() {
            let cause = error.root_cause();
            problem.files.extend([error.path(), cause.path()].into_iter().chain(error.missing_file()).map(Into::into));
            let placed = if cause.location().is_some() { cause } else { error };
            if let Some(at) = placed.location() {
                let field = placed.field().map(|field| format!("{field}: ")).unwrap_or_default();
                problem.message = format!("{field}{}", placed.message());
                problem.place = Some(format!("{}:{}:{}", super::source::name_of(placed.path()), at.line, at.column));
                problem.location = Some(at.clone()).filter(|at| !at.excerpt.is_empty());
            }
        } else if let Some(error) = error.downcast_ref::<emberlay_unity::Error>() {
            problem.files.push(error.path.clone());
        } else if let Some(error) = error.downcast_ref::<emberlay_wgpu::ShaderError>() {
            problem.files.push(error.name.clone().into());
        }
        if let Some((end, _)) = problem.message.char_indices().nth(LONGEST) {
            problem.message.replace_range(end.., "…");
        }
        problem
    }
}

impl Problem {
    /// Shows it as a card at the top of an area.
    pub fn show_over(&self, ui: &Ui, area: Rect, advice: &str) {
        let card = Area::new(Id::new("problem")).pivot(Align2::CENTER_TOP).constrain_to(area);
        card.fixed_pos(area.center_top() + [0.0, 56.0].into()).show(ui.ctx(), |ui| {
            theme::card().fill(theme::ERROR_FILL).stroke(Stroke::new(1.0, theme::ERROR)).show(ui, |ui| {
                ui.set_width((area.width() - 80.0).clamp(160.0, 680.0));
                if let Some(place) = &self.place {
                    ui.label(RichText::new(place).monospace().color(theme::ERROR));
                }
                ui.add(Label::new(RichText::new(&self.message).size(15.0).color(theme::BRIGHT)).selectable(true));
                if let Some(location) = &self.location {
                    Frame::new().fill(Color32::from_black_alpha(110)).corner_radius(6).inner_margin(8).show(ui, |ui| {
                        ui.set_width(ui.available_width());
                        ui.label(excerpt(location));
                    });
                }
                ui.label(RichText::new(advice).color(theme::MUTED));
            });
        });
    }
}

fn excerpt(location: &Location) -> LayoutJob {
    let Location { excerpt, highlight, line, .. } = location;
    let (before, rest) = excerpt.split_at_checked(highlight.start).unwrap_or((excerpt, ""));
    let (fault, after) = rest.split_at_checked(highlight.len()).unwrap_or((rest, ""));
    let plain = |color| TextFormat::simple(FontId::monospace(13.0), color);
    let mut job = LayoutJob::default();
    job.append(&format!("{line}  "), 0.0, plain(theme::MUTED));
    job.append(before.trim_start(), 0.0, plain(theme::TEXT));
    let marked = TextFormat { background: theme::ERROR, ..plain(Color32::BLACK) };
    job.append(if fault.is_empty() { " " } else { fault }, 0.0, marked);
    job.append(after, 0.0, plain(theme::TEXT));
    job
}
