//! The card that shows an error.

use egui::{Align2, Area, Color32, FontId, Frame, Id, Label, Rect, RichText, Stroke, TextFormat, Ui, text::LayoutJob};
use emberlay_assets::Location;

use super::theme;
use crate::state::problem::Problem;

/// Shows a problem at the top of an area.
pub fn show(ui: &Ui, area: Rect, problem: &Problem, advice: &str) {
    let card = Area::new(Id::new("problem")).pivot(Align2::CENTER_TOP).constrain_to(area);
    card.fixed_pos(area.center_top() + [0.0, 56.0].into()).show(ui.ctx(), |ui| {
        theme::card().fill(theme::ERROR_FILL).stroke(Stroke::new(1.0, theme::ERROR)).show(ui, |ui| {
            ui.set_width((area.width() - 80.0).clamp(160.0, 680.0));
            if let Some(place) = &problem.place {
                ui.label(RichText::new(place).monospace().color(theme::ERROR));
            }
            ui.add(Label::new(RichText::new(&problem.message).size(15.0).color(theme::BRIGHT)).selectable(true));
            if let Some(location) = &problem.location {
                Frame::new().fill(Color32::from_black_alpha(110)).corner_radius(6).inner_margin(8).show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    ui.label(excerpt(location));
                });
            }
            ui.label(RichText::new(advice).color(theme::MUTED));
        });
    });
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
