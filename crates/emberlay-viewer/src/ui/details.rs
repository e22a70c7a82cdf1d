//! The facts on a node, why it may not show, and what did not load as it was written.

use egui::{Button, CollapsingHeader, Color32, Frame, Grid, RichText, Ui, vec2};
use emberlay_assets::{Level, Note};
use emberlay_scene::{NodeId, NodeRef};

use super::{controls, theme};
use crate::state::{
    diagnosis,
    nodes::{contents, label, look_facts},
    session::Session,
};

/// The most notes of one level that are listed.
const MAX_NOTES: usize = 200;
/// A level with at most this many notes starts unfolded.
const FEW_NOTES: usize = 8;

/// Returns the node of a clip or mask that was clicked.
pub fn node(ui: &mut Ui, session: &mut Session, id: NodeId) -> Option<NodeId> {
    let reasons = diagnosis::reasons(session, id);
    let node = session.scene.node(id)?;
    controls::section(ui, "Selection");
    controls::one_line(ui, RichText::new(label(node)).heading().color(theme::BRIGHT));
    let (color, verdict) = match &reasons[..] {
        [] if node.clip_chain().any(|cover| cover.desc().mask.is_some()) => {
            (theme::GOOD, "In view, as far as its masks allow.".into())
        }
        [] => (theme::GOOD, "In view.".into()),
        reasons => (theme::WARNING, reasons.join(" ")),
    };
    Frame::new().fill(color.gamma_multiply(0.12)).corner_radius(6).inner_margin(8).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(RichText::new(verdict).color(color));
    });

    let bounds =
        node.bounds().transform(glam::Affine2::from_scale(glam::Vec2::splat(session.scene.viewport().scale.recip())));
    let draws = Some(contents(node).collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty());
    let scroll = node.scroll();
    let range = node.scroll_range();
    let facts = [
        ("Draws", draws),
        ("At", Some(format!("{:.0}, {:.0}", bounds.min.x, bounds.min.y))),
        ("Size", Some(format!("{:.0} × {:.0}", bounds.size().x, bounds.size().y))),
        ("Opacity", Some(format!("{:.0}%", 100.0 * node.opacity()))),
        (
            "Scroll",
            node.desc().scroll.map(|_| format!("{:.0}, {:.0} of {:.0}, {:.0}", scroll.x, scroll.y, range.x, range.y)),
        ),
    ];
    Grid::new("facts").num_columns(2).min_col_width(56.0).min_row_height(16.0).show(ui, |ui| {
        for (name, value) in facts.into_iter().chain(look_facts(node)).filter_map(|(name, value)| Some((name, value?)))
        {
            ui.weak(name);
            controls::one_line(ui, value.into());
            ui.end_row();
        }
    });

    controls::section(ui, "Clip chain");
    let mut clicked = None;
    for cover in node.clip_chain() {
        if let Some(clip) = &cover.desc().clip {
            let is_soft = clip.softness != emberlay::Sides::ZERO;
            let kind = match (is_soft, clip.radius != emberlay::Corners::ZERO) {
                (true, true) => "soft, rounded clip",
                (true, false) => "soft clip",
                (false, true) => "rounded clip",
                (false, false) => "clip",
            };
            clicked = clicked.or(link(ui, theme::CLIP, cover, kind));
        }
        if let Some(mask) = &cover.desc().mask {
            clicked = clicked.or(link(ui, theme::MASK, cover, if mask.invert { "inverted mask" } else { "mask" }));
        }
    }
    if node.clip_chain().next().is_none() {
        ui.weak("Nothing clips or masks it.");
    }
    clicked
}

/// A row that selects a node.
pub fn link(ui: &mut Ui, color: Color32, node: NodeRef, remark: &str) -> Option<NodeId> {
    let text = (RichText::new("⏺").size(7.0).color(color), label(node));
    let button = Button::new(text).right_text(RichText::new(remark).small().weak()).truncate();
    ui.add(button.min_size(vec2(ui.available_width(), 0.0))).clicked().then(|| node.id())
}

pub fn report(ui: &mut Ui, title: &str, notes: &[&Note]) {
    if !notes.is_empty() {
        controls::section(ui, title);
    }
    for (level, color) in
        [(Level::Missing, theme::ERROR), (Level::Dropped, theme::WARNING), (Level::Approximated, theme::CLIP)]
    {
        let notes: Vec<_> = notes.iter().filter(|note| note.level == level).collect();
        if notes.is_empty() {
            continue;
        }
        let title = RichText::new(format!("{} {level}", notes.len())).color(color);
        CollapsingHeader::new(title).id_salt(level).default_open(notes.len() <= FEW_NOTES).show_unindented(ui, |ui| {
            for note in notes.iter().take(MAX_NOTES) {
                ui.label(note.group_what());
                ui.add_space(-4.0);
                ui.label(RichText::new(note.group_place()).small().weak());
                ui.add_space(2.0);
            }
            if notes.len() > MAX_NOTES {
                ui.weak("`emberlay check` lists the rest.");
            }
        });
    }
}
