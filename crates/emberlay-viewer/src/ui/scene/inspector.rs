//! The panel on the selected node, its emitters, and what did not load as it was written.

use egui::{Align, Button, Layout, RichText, Sense, Ui, vec2};
use emberlay_scene::NodeId;

use crate::{
    state::session::Session,
    ui::{controls, details, theme},
};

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
            details::node(ui, session, id).into_iter().for_each(|clicked| session.select(Some(clicked)));
            emitters(ui, session, id);
        }
        None => effects(ui, session),
    }
    details::report(ui, "Import report", &session.scene.loader().notes().iter().collect::<Vec<_>>());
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
        clicked = clicked.or(details::link(ui, theme::EMBER, node, &name.unwrap_or_default()));
    }
    if with_effects.len() > MAX_EFFECTS {
        ui.label(RichText::new(format!("and {} more", with_effects.len() - MAX_EFFECTS)).small().weak());
    }
    if clicked.is_some() {
        session.select(clicked);
    }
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
