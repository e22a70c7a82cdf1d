//! The panel on the selected node, its emitters, and what did not load as it was written.

use egui::{Align, Button, CollapsingHeader, Color32, Frame, Grid, Layout, RichText, Sense, Ui, vec2};
use emberlay_assets::{Level, Note};
use emberlay_scene::{NodeId, NodeRef};

use crate::{
    state::{
        diagnosis,
        nodes::{contents, label, look_facts},
        session::Session,
    },
    ui::{controls, theme},
};

/// The most notes of one level that are listed.
const MAX_NOTES: usize = 200;
/// A level with at most this many notes starts unfolded.
const FEW_NOTES: usize = 8;
/// The most effects that are listed while nothing is selected.
const MAX_EFFECTS: usize = 14;

pub fn show(ui: &mut Ui, session: &mut Session) {
    match session.selected {
        Some(id) if session.is_bare_effect() => {
            emitters(ui, session, id);
            ui.add_space(4.0);
            ui.label(RichText::new("Drag the picture to move the effect.").small().weak());
        }
        Some(id) => {
            node(ui, session, id);
            emitters(ui, session, id);
        }
        None => effects(ui, session),
    }
    report(ui, session.scene.loader().notes());
}

/// With nothing selected: the effects, which a click in the picture cannot reach.
fn effects(ui: &mut Ui, session: &mut Session) {
    controls::section(ui, "Selection");
    ui.label(
        RichText::new("Click the picture or a node to see its bounds, what clips it, and why it may not show.").weak(),
    );
    let with_effects: Vec<_> = session.scene.nodes().filter(|node| node.desc().effect.is_some()).collect();
    if !with_effects.is_empty() {
        controls::section(ui, "Effects");
    }
    let mut clicked = None;
    for &node in with_effects.iter().take(MAX_EFFECTS) {
        let effect = node.desc().effect.as_ref();
        let name = effect.and_then(|effect| effect.preset.clone().or(effect.path.as_ref().map(ToString::to_string)));
        clicked = clicked.or(link(ui, theme::EMBER, node, &name.unwrap_or_default()));
    }
    if with_effects.len() > MAX_EFFECTS {
        ui.label(RichText::new(format!("and {} more", with_effects.len() - MAX_EFFECTS)).small().weak());
    }
    if clicked.is_some() {
        session.select(clicked);
    }
}

fn node(ui: &mut Ui, session: &mut Session, id: NodeId) {
    let reasons = diagnosis::reasons(session, id);
    let Some(node) = session.scene.node(id) else { return };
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
    if clicked.is_some() {
        session.select(clicked);
    }
}

/// A row that selects a node.
fn link(ui: &mut Ui, color: Color32, node: NodeRef, remark: &str) -> Option<NodeId> {
    let text = (RichText::new("⏺").size(7.0).color(color), label(node));
    let button = Button::new(text).right_text(RichText::new(remark).small().weak()).truncate();
    ui.add(button.min_size(vec2(ui.available_width(), 0.0))).clicked().then(|| node.id())
}

fn emitters(ui: &mut Ui, session: &mut Session, id: NodeId) {
    let names = session.emitter_names(id);
    let before = session.hidden_emitters(id);
    if names.is_empty() {
        return;
    }
    controls::section(ui, "Emitters");
    let mut hidden = before.clone();
    for (index, name) in names.iter().enumerate() {
        let others = || (0..names.len()).filter(|&other| other != index).collect::<Vec<_>>();
        let is_shown = !before.contains(&index);
        let is_solo = names.len() > 1 && before == others();
        let row = |ui: &mut Ui| {
            let solo = Button::selectable(is_solo, RichText::new("Solo").small());
            if names.len() > 1 && ui.add(solo).on_hover_text("Show only this emitter").clicked() {
                hidden = if is_solo { Vec::new() } else { others() };
            }
            if ui.is_rect_visible(ui.max_rect()) {
                let alive =
                    session.scene.players(id).next().map_or(0, |player| player.simulation().particles(index).len());
                ui.label(RichText::new(alive.to_string()).monospace().weak()).on_hover_text("Live particles");
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let eye = ui.allocate_response(vec2(20.0, 22.0), Sense::click()).on_hover_text("Show or hide it");
                controls::paint_eye(ui.painter(), eye.rect.center(), is_shown, eye.hovered());
                if eye.clicked() {
                    hidden = (0..names.len()).filter(|&other| before.contains(&other) != (other == index)).collect();
                }
                let name = if name.is_empty() { format!("emitter {}", index + 1) } else { name.clone() };
                controls::one_line(ui, RichText::new(name).color(if is_shown { theme::TEXT } else { theme::MUTED }));
            });
        };
        ui.allocate_ui_with_layout(vec2(ui.available_width(), 22.0), Layout::right_to_left(Align::Center), row);
    }
    if hidden != before {
        session.hide_emitters(id, hidden);
    }
}

fn report(ui: &mut Ui, notes: &[Note]) {
    if !notes.is_empty() {
        controls::section(ui, "Import report");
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
