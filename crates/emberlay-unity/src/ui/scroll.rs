//! What a `ScrollRect` does to its viewport, content and scrollbars before anybody touches it.

use glam::Vec2;

use super::Screen;
use crate::source::{Field, NodeId};

const BARS: [&str; 2] = ["m_HorizontalScrollbar", "m_VerticalScrollbar"];
// A scrollbar's visibility, and a scroll view's `m_MovementType`.
const PERMANENT: i64 = 0;
const AUTO_HIDE_AND_EXPAND: i64 = 2;
const UNRESTRICTED: i64 = 0;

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
        let rect = self.rects[content];
        let room = self.size(viewport)[axis];
        // Content that is too short counts as padded around its pivot.
        let length = (self.size(content)[axis] * self.object(content).scale()[axis].abs()).max(room);
        let anchor = rect.anchor_min + (rect.anchor_max - rect.anchor_min) * rect.pivot;
        let scrolled = rect.pivot[axis] * length - anchor[axis] * room - rect.position[axis];
        let settled = scrolled.clamp(0.0, (length - room).max(0.0));
        if view.flag(["m_Horizontal", "m_Vertical"][axis], true) && view.integer("m_MovementType", 1) != UNRESTRICTED {
            self.rects[content].position[axis] += scrolled - settled;
        }
        if let Some(bar) = self.target(view, BARS[axis]).filter(|_| length > 0.0) {
            self.driven[bar].handle = Some([settled / length, (settled + room) / length]);
        }
    }

    fn make_room_for_scrollbars(&mut self, id: NodeId, view: &Field, viewport: NodeId, content: NodeId) {
        let visibility = BARS.map(|name| view.integer(&format!("{name}Visibility"), 0));
        let bars = BARS.map(|name| self.target(view, name));
        let is_child = |part: NodeId| self.object(part).parent == Some(id);
        let expands = [0, 1].map(|axis| {
            visibility[axis] == AUTO_HIDE_AND_EXPAND && bars[axis].is_some_and(is_child) && is_child(viewport)
        });
        if expands.contains(&true) {
            self.rects[viewport] = self.rects[viewport].filling();
        }
        let mut taken = Vec2::ZERO;
        for axis in [1, 0] {
            let (Some(bar), across) = (bars[axis], 1 - axis) else { continue };
            let is_needed = self.size(content)[axis] > self.size(viewport)[axis] + 0.01;
            self.is_hidden[bar] = !self.object(bar).active || (!is_needed && visibility[axis] != PERMANENT);
            if is_needed && expands[axis] {
                taken[across] = self.size(bar)[across] + view.number(&format!("{}Spacing", BARS[axis]), 0.0);
                self.rects[viewport].size_delta[across] = -taken[across];
            }
        }
        for (axis, bar) in [0, 1].into_iter().filter(|&axis| expands[axis]).filter_map(|axis| Some((axis, bars[axis]?)))
        {
            let rect = &mut self.rects[bar];
            rect.anchor_min[axis] = 0.0;
            rect.anchor_max[axis] = 1.0;
            rect.position[axis] = 0.0;
            rect.size_delta[axis] = -taken[axis];
        }
    }
}
