//! What the pointer does on the editor's stage: selecting, and dragging nodes and handles.

use egui::{Color32, CursorIcon, Painter, Pos2, Shape, Stroke, StrokeKind, Ui, vec2};
use emberlay_edit::{DocumentId, Edit, Place};
use emberlay_scene::{NodeId, NodeRef};
use glam::Vec2;

use crate::{
    state::{
        editor::{
            Editor,
            handles::{self, Drag, Gesture, Handle, Handles, Look},
            stand::{Stand, Widget},
        },
        nodes::ancestry,
        session::Session,
    },
    ui::{
        controls,
        stage::{Picture, gizmos},
        theme,
    },
};

/// In points: how near the pointer must be to a handle, and how far an arm holds one from its node.
const GRAB_RADIUS: f32 = 9.0;
const ARM: f32 = 24.0;

#[derive(Default)]
pub struct StageTools {
    held: Option<Held>,
}

enum Held {
    /// With the point at which the drag began.
    Edit(Drag, Vec2),
    /// An effect on a stand, which is carried about to see what it leaves behind. From the pointer to its centre.
    Stand(NodeId, Vec2),
}

impl StageTools {
    pub fn show(&mut self, ui: &Ui, picture: &Picture, editor: &mut Editor, session: &mut Session) {
        let Picture { response, mapping, area } = picture;
        let mut handles = Handles::of(editor, session, ARM * mapping.pixels_per_point);
        let handle_at = |handles: &Handles, point: Pos2| {
            let distance = |index: &usize| mapping.to_window(handles.handles[*index].at).distance(point);
            (0..handles.handles.len())
                .rev()
                .filter(|index| distance(index) < GRAB_RADIUS)
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let hovered =
            response.hover_pos().and_then(|pointer| handle_at(&handles, pointer)).filter(|_| !response.dragged());
        let painter = ui.painter().with_clip_rect(*area);
        if editor.selected_node().is_some() {
            gizmos::outline_selection(&painter, *mapping, session);
        }
        paint(&painter, picture, &handles, hovered);
        if let Some(handle) = hovered.map(|index| &handles.handles[index]) {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
            response.clone().on_hover_text_at_pointer(handle.name);
            if let (Look::Point(index), true) = (handle.look, response.secondary_clicked()) {
                editor.apply(
                    DocumentId::MAIN,
                    Edit::Remove(editor.selected().path.clone().join("line.points").join(index)),
                );
            }
        }

        let primary = egui::PointerButton::Primary;
        if let Some(press) =
            ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started_by(primary))
        {
            let from = mapping.to_output(press);
            editor.detail = None;
            self.held = match handle_at(&handles, press) {
                Some(index) => Some(Held::Edit(handles.handles.swap_remove(index).drag, from)),
                None => take_hold(editor, session, from, ARM * mapping.pixels_per_point / 2.0),
            };
        }
        let Some(pointer) = response.interact_pointer_pos().map(|pointer| mapping.to_output(pointer)) else { return };
        match self.held.as_ref().filter(|_| response.dragged_by(primary) || response.drag_stopped_by(primary)) {
            Some(Held::Edit(drag, from)) => {
                let modifiers = ui.input(|input| input.modifiers);
                let gesture =
                    Gesture { from: *from, to: pointer, is_constrained: modifiers.shift, scales: modifiers.command };
                drag(gesture).into_iter().for_each(|change| editor.carry_out(change));
            }
            Some(Held::Stand(id, offset)) => session.move_to(*id, pointer + *offset),
            None if response.double_clicked()
                && editor.selected_node().is_some_and(|(_, node)| node.line.is_some()) =>
            {
                handles::insert_point(editor, session, pointer).and_then(|edit| editor.apply(DocumentId::MAIN, edit));
            }
            None if response.clicked() && hovered.is_none() => {
                select_at(editor, session, pointer, ARM * mapping.pixels_per_point / 2.0)
            }
            None => {}
        }
    }
}

/// The nodes of the main file at a point, from the top. An effect cannot be hit, so its centre stands for it.
fn nodes_at(session: &Session, point: Vec2, reach: f32) -> Vec<NodeId> {
    let is_near_effect = |node: &NodeRef| {
        node.desc().effect.is_some() && node.is_shown() && node.bounds().center().distance(point) < reach
    };
    let hits = session.nodes_at(point, Session::HIT_COVERAGE).into_iter().filter_map(|id| session.scene.node(id));
    let mut all: Vec<_> = hits.collect();
    all.splice(all.len().min(1)..all.len().min(1), session.scene.nodes().filter(is_near_effect));
    let described = all.into_iter().filter_map(|node| ancestry(node).find(|node| node.description_path().is_some()));
    let mut found = Vec::new();
    for id in described.map(NodeRef::id).filter(|&id| id != session.scene.root()) {
        found.extend((!found.contains(&id)).then_some(id));
    }
    found
}

/// Another click goes on to the node beneath, and at last to the scene.
fn select_at(editor: &mut Editor, session: &mut Session, point: Vec2, reach: f32) {
    let stack = nodes_at(session, point, reach);
    let own = stack.iter().position(|&id| Some(id) == session.selected && editor.selected_node().is_some());
    // The first click of a double click on a line must leave it selected.
    let is_on_line = own.is_some() && editor.selected_node().is_some_and(|(_, node)| node.line.is_some());
    if editor.main().as_scene().is_some() && !is_on_line {
        select(editor, session, stack.get(own.map_or(0, |index| index + 1)).copied());
    }
}

fn select(editor: &mut Editor, session: &mut Session, id: Option<NodeId>) {
    let path = id.and_then(|id| session.scene.node(id)?.description_path());
    editor.select(Place::new(DocumentId::MAIN, path.unwrap_or_default()));
    session.selected = id;
}

/// A drag in the selected node's box moves that, whatever lies over it. Elsewhere it selects a node and moves that.
fn take_hold(editor: &mut Editor, session: &mut Session, from: Vec2, reach: f32) -> Option<Held> {
    let selected = session.selected.and_then(|id| session.scene.node(id));
    if editor.main().as_effect().is_some() {
        return selected.map(|node| Held::Stand(node.id(), node.bounds().center() - from));
    }
    if !selected.is_some_and(|node| editor.selected_node().is_some() && node.bounds().contains(from)) {
        let top = nodes_at(session, from, reach).first().copied()?;
        select(editor, session, Some(top));
    }
    handles::moving(editor, session, session.scene.node(session.selected?)?).map(|drag| Held::Edit(drag, from))
}

fn paint(painter: &Painter, Picture { mapping, .. }: &Picture, handles: &Handles, hovered: Option<usize>) {
    let shade = Color32::from_black_alpha(110);
    for outline in &handles.outlines {
        let points: Vec<_> =
            outline.iter().filter(|point| point.is_finite()).map(|&point| mapping.to_window(point)).collect();
        painter.add(Shape::line(points.clone(), Stroke::new(2.5, shade)));
        painter.add(Shape::line(points, Stroke::new(1.0, theme::CLIP)));
    }
    for (index, Handle { look, at, .. }) in handles.handles.iter().enumerate() {
        let (at, edge) = (mapping.to_window(*at), Stroke::new(1.0, Color32::BLACK));
        let color = if hovered == Some(index) { theme::EMBER } else { theme::BRIGHT };
        match look {
            Look::Move | Look::Target => gizmos::handle(painter, at),
            Look::Size => {
                _ = painter.rect(egui::Rect::from_center_size(at, vec2(7.0, 7.0)), 1, color, edge, StrokeKind::Outside)
            }
            Look::Turn => _ = painter.circle(at, 4.5, color, edge),
            Look::Point(_) => {
                _ = painter.circle(at, 4.5, if hovered == Some(index) { color } else { theme::CLIP }, edge)
            }
        }
    }
}

/// The choice of what an effect by itself is shown on.
pub fn stand_controls(ui: &mut Ui, stand: &mut Stand) {
    let widgets = [
        (Widget::Nothing, "Alone", "On a node of 100 by 100 pixels"),
        (Widget::Button, "Button", "On a button"),
        (Widget::Icon, "Icon", "On an icon in its slot"),
        (Widget::Card, "Card", "On a card in a list that scrolls"),
        (Widget::Screen, "Screen", "Over a phone's whole screen"),
    ];
    stand.widget = controls::segments(ui, stand.widget, &widgets).unwrap_or(stand.widget);
    ui.toggle_value(&mut stand.is_light, "Light").on_hover_text("Show it on a light UI");
    ui.toggle_value(&mut stand.is_behind, "Behind").on_hover_text("Put it behind the widget");
}
