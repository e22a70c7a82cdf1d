//! What the pointer does on the viewer's picture: selecting, scrolling lists and carrying effects about.

use egui::{CursorIcon, PointerButton, Response, Ui};
use egui_emberlay::ToEmberlay;
use emberlay_scene::NodeId;
use glam::Vec2;

use crate::{
    state::session::Session,
    ui::stage::{
        Picture,
        gizmos::{self, OutputMapping},
    },
};

/// How near to a selected effect's centre a drag takes hold of it, in points.
const GRIP_RADIUS: f32 = 14.0;

#[derive(Default)]
pub struct Pointer {
    drag: Option<Drag>,
}

#[derive(Clone, Copy)]
enum Drag {
    Scroll(NodeId),
    /// From the pointer to the node's centre, in output pixels.
    Move(NodeId, Vec2),
}

impl Pointer {
    pub fn show(&mut self, ui: &Ui, picture: &Picture, session: &mut Session) {
        let Picture { response, mapping, area } = picture;
        self.interact(ui, response, *mapping, session);
        let painter = ui.painter().with_clip_rect(*area);
        if !session.is_bare_effect() {
            gizmos::outline_selection(&painter, *mapping, session);
        }
        if let Some((_, center)) = handle(session).filter(|_| response.hovered() || !session.is_bare_effect()) {
            gizmos::handle(&painter, mapping.to_window(center));
        }
    }

    fn interact(&mut self, ui: &Ui, response: &Response, mapping: OutputMapping, session: &mut Session) {
        let under = |session: &Session, point| session.nodes_at(mapping.to_output(point), Session::HIT_COVERAGE);
        let grab = |session: &Session, point| {
            let (id, center) = handle(session)?;
            let holds = session.is_bare_effect() || mapping.to_window(center).distance(point) <= GRIP_RADIUS;
            holds.then(|| Drag::Move(id, center - mapping.to_output(point)))
        };
        if let Some(start) = ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started()) {
            self.drag = grab(session, start).or_else(|| under(session, start).first().copied().map(Drag::Scroll));
        }
        let pixels = |points: egui::Vec2| points.to_emberlay() * mapping.pixels_per_point;
        match (self.drag.filter(|_| response.dragged_by(PointerButton::Primary)), response.interact_pointer_pos()) {
            (Some(Drag::Scroll(id)), _) => session.scroll_by(id, -pixels(response.drag_delta())),
            (Some(Drag::Move(id, offset)), Some(pointer)) => {
                session.move_to(id, mapping.to_output(pointer) + offset);
                ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            }
            (None, Some(pointer)) if response.clicked() && !session.is_bare_effect() => {
                // Another click goes on to the node beneath, and at last to none.
                let stack = under(session, pointer);
                let next = stack.iter().position(|&id| Some(id) == session.selected).map_or(0, |index| index + 1);
                session.select(stack.get(next).copied());
            }
            _ => {}
        }
        if response.hover_pos().is_some_and(|pointer| !response.dragged() && grab(session, pointer).is_some()) {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
    }
}

/// The selected node, if it has an effect, and its centre in the output.
fn handle(session: &Session) -> Option<(NodeId, Vec2)> {
    let node = session.scene.node(session.selected?).filter(|node| node.desc().effect.is_some() && node.is_shown())?;
    Some((node.id(), node.bounds().center()))
}
