//! What a `ScrollRect` does to its viewport, content and scrollbars before anybody touches it.

use glam::Vec2;

use super::Screen;
use crate::source::{Field, NodeId};

const BARS: [&str; 2] = ["m_HorizontalScrollbar", "m_VerticalScrollbar"];

impl Screen<'_> {
    pub(super) fn apply_scroll_view(&mut self, id: NodeId, view: &Field) {
        let Some(content) = self.target(view, "m_Content") else { return };
        let viewport = self.target(view, "m_Viewport").unwrap_or(id);
        self.make_room_for_scrollbars(id, view, viewport, content);
        if self.object(content).parent == Some(viewport) {
            (0..2).for_each(|axis| self.settle(view, viewport, content, axis));
        }
    }

    /// Lets the content spring back into the viewport, and sets the scrollbar to where it then is.
    fn settle(&mut self, view: &Field, viewport: NodeId, content: NodeId, axis: usize) {
        let (frame, room) = (self.frames[content], self.size(viewport)[axis]);
        // Content that is too short counts as padded around its pivot.
        let length = (self.size(content)[axis] * self.object(content).scale()[axis].abs()).max(room);
        let anchor = frame.anchor_min + (frame.anchor_max - frame.anchor_min) * frame.pivot;
        let scrolled = frame.pivot[axis] * length - anchor[axis] * room - frame.position[axis];
        let settled = scrolled.clamp(0.0, (length - room).max(0.0));
        if view.flag(["m_Horizontal", "m_Vertical"][axis], true) && view.integer("m_MovementType", 1) != 0 {
            self.frames[content].position[axis] += scrolled - settled;
        }
        if let Some(bar) = self.target(view, BARS[axis]).filter(|_| length > 0.0) {
            self.driven[bar].handle = Some([settled / length, (settled + room) / length]);
        }
    }

    fn make_room_for_scrollbars(&mut self, id: NodeId, view: &Field, viewport: NodeId, content: NodeId) {
        let visibility = BARS.map(|name| view.integer(&format!("{name}Visibility"), 0));
        let bars = BARS.map(|name| self.target(view, name));
        let is_child = |part: NodeId| self.object(part).parent == Some(id);
        let expands =
            [0, 1].map(|axis| visibility[axis] == 2 && bars[axis].is_some_and(is_child) && is_child(viewport));
        if expands.contains(&true) {
            self.frames[viewport] = self.frames[viewport].filling();
        }
        let mut taken = Vec2::ZERO;
        for axis in [1, 0] {
            let (Some(bar), across) = (bars[axis], 1 - axis) else { continue };
            let is_needed = self.size(content)[axis] > self.size(viewport)[axis] + 0.01;
            self.is_hidden[bar] = !self.object(bar).active || (!is_needed && visibility[axis] != 0);
            if is_needed && expands[axis] {
                taken[across] = self.size(bar)[across] + view.number(&format!("{}Spacing", BARS[axis]), 0.0);
                self.frames[viewport].size_delta[across] = -taken[across];
            }
        }
        for (axis, bar) in [0, 1].into_iter().filter(|&axis| expands[axis]).filter_map(|axis| Some((axis, bars[axis]?)))
        {
            let frame = &mut self.frames[bar];
            (frame.anchor_min[axis], frame.anchor_max[axis]) = (0.0, 1.0);
            (frame.position[axis], frame.size_delta[axis]) = (0.0, -taken[axis]);
        }
    }
}
