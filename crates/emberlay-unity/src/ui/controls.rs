//! What buttons, toggles, sliders and scrollbars do to their parts before anybody touches them.

use emberlay::particles::Color;
use glam::{Vec2, Vec4};

use super::{Screen, graphic::FILLED};
use crate::source::{Field, GameObject};

// A selectable's `m_Transition`.
const COLOR_TINT: i64 = 1;
const SPRITE_SWAP: i64 = 2;

/// What controls set on a game object, in place of what it saved.
#[derive(Clone, Default)]
pub(super) struct Driven<'a> {
    /// Multiplies its graphic.
    pub tint: Option<Color>,
    pub sprite: Option<Field<'a>>,
    /// How much of a filled image shows.
    pub fill: Option<f32>,
    /// The shares of a scrollbar's way at which its handle starts and ends.
    pub handle: Option<[f32; 2]>,
}

impl<'a> Screen<'a> {
    pub(super) fn apply_controls(&mut self, object: &'a GameObject<'a>) {
        // Dropdowns, input fields and a game's own controls are selectables too, and save the same fields.
        let components = object.components.iter().map(|component| &component.fields);
        for control in components.filter(|fields| fields.flag("m_Enabled", true)) {
            self.apply_transition(object, control);
        }
        let toggle = object.enabled("Toggle").filter(|toggle| !toggle.flag("m_IsOn", true));
        if let Some(tick) = toggle.and_then(|toggle| self.target(toggle, "graphic")) {
            self.driven[tick].tint = Some(Color::TRANSPARENT);
        }
        if let Some(slider) = object.enabled("Slider") {
            self.apply_slider(slider);
        }
        if let Some(scrollbar) = object.enabled("Scrollbar") {
            let size = scrollbar.fraction("m_Size", 0.2);
            let gaps = scrollbar.number("m_NumberOfSteps", 0.0) - 1.0;
            let value = scrollbar.fraction("m_Value", 0.0);
            let start = if gaps > 0.0 { (value * gaps).round_ties_even() / gaps } else { value } * (1.0 - size);
            let [from, to] = self.driven[object.id].handle.unwrap_or([start, start + size]);
            self.span(scrollbar, "m_HandleRect", from, to);
        }
        if let Some(view) = object.enabled("ScrollRect") {
            self.apply_scroll_view(object.id, view);
        }
    }

    /// Gives a selectable's graphic the tint or the sprite of its state.
    fn apply_transition(&mut self, object: &GameObject, control: &Field<'a>) {
        let Some(graphic) = self.target(control, "m_TargetGraphic") else { return };
        let is_usable = control.flag("m_Interactable", true)
            && self.canvas_groups(object).iter().all(|group| group.flag("m_Interactable", true));
        match control.integer("m_Transition", COLOR_TINT) {
            COLOR_TINT => {
                let colors = control.get("m_Colors");
                let color = colors.color(if is_usable { "m_NormalColor" } else { "m_DisabledColor" }, Color::WHITE);
                let color = Vec4::from(color.to_array()) * colors.number("m_ColorMultiplier", 1.0);
                let [r, g, b, a] = color.clamp(Vec4::ZERO, Vec4::ONE).into();
                self.driven[graphic].tint = Some(Color::new(r, g, b, a));
            }
            SPRITE_SWAP if !is_usable => {
                let sprite = control.get("m_SpriteState").get("m_DisabledSprite");
                self.driven[graphic].sprite = Some(sprite).filter(|sprite| sprite.value.reference().is_some());
            }
            _ => {}
        }
    }

    fn apply_slider(&mut self, slider: &Field) {
        let min = slider.number("m_MinValue", 0.0);
        let max = slider.number("m_MaxValue", 1.0);
        let value = slider.number("m_Value", 0.0);
        let value = if slider.flag("m_WholeNumbers", false) { value.round_ties_even() } else { value };
        let share = if min == max { 0.0 } else { ((value - min) / (max - min)).clamp(0.0, 1.0) };
        // An image of the Filled type shows the value by itself.
        let filled = self.target(slider, "m_FillRect").filter(|&fill| {
            self.object(fill).component("Image").is_some_and(|image| image.integer("m_Type", 0) == FILLED)
        });
        if let Some(fill) = filled {
            self.driven[fill].fill = Some(share);
        }
        self.span(slider, "m_FillRect", 0.0, if filled.is_some() { 1.0 } else { share });
        self.span(slider, "m_HandleRect", share, share);
    }

    /// Stretches a control's part between two shares of its way.
    fn span(&mut self, control: &Field, part: &str, from: f32, to: f32) {
        let Some(part) = self.target(control, part) else { return };
        let (axis, is_reversed) = control.choice("m_Direction", &[(0, false), (0, true), (1, false), (1, true)]);
        let rect = &mut self.rects[part];
        rect.anchor_min = Vec2::ZERO;
        rect.anchor_max = Vec2::ONE;
        (rect.anchor_min[axis], rect.anchor_max[axis]) = if is_reversed { (1.0 - to, 1.0 - from) } else { (from, to) };
    }
}
