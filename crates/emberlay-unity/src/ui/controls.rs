//! What buttons, toggles, sliders, scrollbars and scroll views do to their parts before anybody touches them.

use emberlay::particles::Color;
use glam::{Vec2, Vec4};

use super::Screen;
use crate::source::{Field, GameObject, NodeId};

impl Screen<'_> {
    pub(super) fn apply_controls(&mut self, object: &GameObject) {
        for control in ["Button", "Toggle", "Slider", "Scrollbar"].into_iter().filter_map(|kind| object.enabled(kind)) {
            if let Some(graphic) =
                self.target(control, "m_TargetGraphic").filter(|_| control.integer("m_Transition", 1) == 1)
            {
                let colors = control.get("m_Colors");
                let color = colors.color(
                    if control.flag("m_Interactable", true) { "m_NormalColor" } else { "m_DisabledColor" },
                    Color::WHITE,
                );
                let [r, g, b, a] = (Vec4::from(color.to_array()) * colors.number("m_ColorMultiplier", 1.0))
                    .clamp(Vec4::ZERO, Vec4::ONE)
                    .into();
                self.tints.insert(graphic, Color::new(r, g, b, a));
            }
        }
        let toggle = object.enabled("Toggle").filter(|toggle| !toggle.flag("m_IsOn", true));
        if let Some(tick) = toggle.and_then(|toggle| self.target(toggle, "graphic")) {
            self.tints.insert(tick, Color::TRANSPARENT);
        }
        if let Some(slider) = object.enabled("Slider") {
            let (min, max) = (slider.number("m_MinValue", 0.0), slider.number("m_MaxValue", 1.0));
            let value =
                if min == max { 0.0 } else { ((slider.number("m_Value", 0.0) - min) / (max - min)).clamp(0.0, 1.0) };
            // An image of the Filled type shows the value by itself.
            let fill = self.target(slider, "m_FillRect").and_then(|fill| self.object(fill).component("Image"));
            self.span(
                slider,
                "m_FillRect",
                0.0,
                if fill.is_some_and(|image| image.integer("m_Type", 0) == 3) { 1.0 } else { value },
            );
            self.span(slider, "m_HandleRect", value, value);
        }
        if let Some(scrollbar) = object.enabled("Scrollbar") {
            let size = scrollbar.share("m_Size", 0.2);
            let start = scrollbar.share("m_Value", 0.0) * (1.0 - size);
            self.span(scrollbar, "m_HandleRect", start, start + size);
        }
        if let Some(view) = object.enabled("ScrollRect") {
            self.make_room_for_scrollbars(object.id, view);
        }
    }

    /// Stretches a control's part between two shares of its way.
    fn span(&mut self, control: &Field, part: &str, from: f32, to: f32) {
        let Some(part) = self.target(control, part) else { return };
        let (axis, is_reversed) = control.choice("m_Direction", &[(0, false), (0, true), (1, false), (1, true)]);
        let frame = &mut self.frames[part];
        (frame.anchor_min, frame.anchor_max) = (Vec2::ZERO, Vec2::ONE);
        (frame.anchor_min[axis], frame.anchor_max[axis]) =
            if is_reversed { (1.0 - to, 1.0 - from) } else { (from, to) };
    }

    fn make_room_for_scrollbars(&mut self, id: NodeId, view: &Field) {
        const NAMES: [&str; 2] = ["m_HorizontalScrollbar", "m_VerticalScrollbar"];
        let Some(content) = self.target(view, "m_Content") else { return };
        let viewport = self.target(view, "m_Viewport").unwrap_or(id);
        let visibility = NAMES.map(|name| view.integer(&format!("{name}Visibility"), 0));
        let bars = NAMES.map(|name| self.target(view, name));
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
                taken[across] = self.size(bar)[across] + view.number(&format!("{}Spacing", NAMES[axis]), 0.0);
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
