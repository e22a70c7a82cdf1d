//! The list of nodes.

use egui::{
    Align2, FontId, Rect, ScrollArea, Sense, Ui,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use egui_emberlay::UiExt;
use emberlay_scene::{NodeId, NodeRef};

use crate::{
    state::{
        nodes::{ancestry, label},
        session::Session,
    },
    ui::{controls, theme},
};

/// The height of a row, and the indent of a level, in points.
const ROW: f32 = 24.0;
const INDENT: f32 = 12.0;

#[derive(Default)]
pub struct TreeView {
    rows: Vec<Row>,
    in_view: std::ops::Range<usize>,
}

#[derive(Clone, Copy)]
struct Row {
    id: NodeId,
    depth: usize,
    /// `None` for a node with no children.
    is_open: Option<bool>,
}

impl TreeView {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        controls::section(ui, "Nodes");
        let revealed = session.selected.filter(|_| std::mem::take(&mut session.must_reveal));
        let around = revealed.and_then(|id| session.scene.node(id)?.parent()).into_iter().flat_map(ancestry);
        for id in around.map(NodeRef::id).collect::<Vec<_>>() {
            session.set_open(id, true);
        }
        self.rows.clear();
        if let Some(root) = session.scene.node(session.scene.root()) {
            root.children().for_each(|node| self.list(session, node, 0));
        }

        let mut area = ScrollArea::vertical().auto_shrink(false);
        if let Some(index) = self.rows.iter().position(|row| Some(row.id) == revealed)
            && !(self.in_view.start + 1..self.in_view.end.saturating_sub(2)).contains(&index)
        {
            area = area.vertical_scroll_offset((index as f32 * ROW - ui.available_height() / 2.0).max(0.0));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.soft_scroll_rows(area, ROW, ROW, self.rows.len(), |ui, rows| {
            self.rows.iter().skip(rows.start).take(rows.len()).for_each(|&row| show_row(ui, session, row));
            self.in_view = rows;
        });
    }

    fn list(&mut self, session: &Session, node: NodeRef, depth: usize) {
        let is_open = node.children().next().map(|_| session.is_open(node, depth));
        self.rows.push(Row { id: node.id(), depth, is_open });
        if is_open == Some(true) {
            node.children().for_each(|child| self.list(session, child, depth + 1));
        }
    }
}

fn show_row(ui: &mut Ui, session: &mut Session, Row { id, depth, is_open }: Row) {
    let Some(node) = session.scene.node(id) else { return };
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let square = |left| Rect::from_min_size([left, rect.top()].into(), vec2(18.0, ROW));
    let arrow = square(rect.left() + (depth as f32 * INDENT).min(rect.width() / 2.0));
    let eye = square(rect.right() - 30.0);
    let [whole, on_arrow, on_eye] = [(rect, "row"), (arrow, "arrow"), (eye, "eye")]
        .map(|(rect, part)| ui.interact(rect, ui.id().with((id, part)), Sense::click()));

    let painter = ui.painter();
    let is_selected = session.selected == Some(id);
    let is_hidden = node.desc().hidden;
    if is_selected || whole.contains_pointer() {
        painter.rect_filled(rect, 6, if is_selected { theme::EMBER.gamma_multiply(0.22) } else { theme::CONTROL });
    }
    if let Some(is_open) = is_open {
        controls::paint_arrow(painter, arrow.center(), is_open);
    }
    let color = match node.desc().name.is_empty() {
        _ if !node.is_shown() => theme::MUTED.gamma_multiply(0.6),
        _ if is_selected => theme::BRIGHT,
        true => theme::MUTED,
        false => theme::TEXT,
    };
    let mut name = LayoutJob::simple_singleline(label(node), FontId::proportional(13.0), color);
    name.wrap = TextWrapping::truncate_at_width(eye.left() - arrow.right() - 24.0);
    let name = painter.layout_job(name);
    let name_rect = Align2::LEFT_CENTER.anchor_size(arrow.right_center(), name.size());
    painter.galley(name_rect.min, name, color);
    for (place, color) in controls::marks(node.desc()).enumerate() {
        painter.circle_filled(name_rect.right_center() + vec2(9.0 + 8.0 * place as f32, 1.0), 2.5, color);
    }
    if is_hidden || whole.contains_pointer() {
        controls::paint_eye(painter, eye.center(), !is_hidden, on_eye.hovered());
    }

    if let Some(is_open) = is_open.filter(|_| on_arrow.clicked() || whole.double_clicked()) {
        session.set_open(id, !is_open);
    } else if on_eye.clicked() {
        session.set_hidden(id, !is_hidden);
    } else if whole.clicked() || on_arrow.clicked() {
        session.selected = (!is_selected).then_some(id);
    }
}
