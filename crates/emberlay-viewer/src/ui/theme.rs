//! Colours, fonts and spacing. The greys are neutral enough not to tint an artist's judgement.

use egui::{Color32, Context, FontId, Frame, Margin, Shadow, Stroke, TextStyle, Theme, vec2};

pub const STAGE: Color32 = Color32::from_rgb(0x0c, 0x0c, 0x0f);
pub const PANEL: Color32 = Color32::from_rgb(0x18, 0x18, 0x1d);
pub const CONTROL: Color32 = Color32::from_rgb(0x25, 0x25, 0x2c);
pub const RAISED: Color32 = Color32::from_rgb(0x3a, 0x3a, 0x45);
pub const MUTED: Color32 = Color32::from_rgb(0x92, 0x92, 0xa0);
pub const TEXT: Color32 = Color32::from_rgb(0xd2, 0xd2, 0xda);
pub const BRIGHT: Color32 = Color32::from_rgb(0xf6, 0xf6, 0xfa);
pub const EMBER: Color32 = Color32::from_rgb(0xff, 0x9a, 0x3c);
pub const GOOD: Color32 = Color32::from_rgb(0x6a, 0xd8, 0x92);
pub const WARNING: Color32 = Color32::from_rgb(0xf2, 0xc9, 0x4c);
pub const CLIP: Color32 = Color32::from_rgb(0x4c, 0xc9, 0xf0);
pub const MASK: Color32 = Color32::from_rgb(0xe8, 0x6b, 0xf0);
pub const ERROR: Color32 = Color32::from_rgb(0xff, 0x70, 0x70);
pub const ERROR_FILL: Color32 = Color32::from_rgb(0x35, 0x16, 0x1a);

/// The height of a bar's row of controls, in points.
pub const BAR_HEIGHT: f32 = 28.0;

pub fn apply(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
    // A field takes what was typed when it loses the keyboard, which must be before a click selects something else.
    ctx.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
    ctx.style_mut_of(Theme::Dark, |style| {
        // The grid's cells change places as files turn out to have no particles.
        #[cfg(debug_assertions)]
        {
            style.debug.warn_if_rect_changes_id = false;
        }
        let sizes =
            [(TextStyle::Small, 11.5), (TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Heading, 17.0)];
        style.text_styles.extend(sizes.map(|(name, size)| (name, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        spacing.item_spacing = vec2(8.0, 6.0);
        spacing.button_padding = vec2(10.0, 4.0);
        spacing.interact_size.y = 24.0;
        spacing.slider_rail_height = 4.0;

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = STAGE;
        visuals.window_stroke = Stroke::new(1.0, RAISED);
        visuals.weak_text_color = Some(MUTED);
        visuals.selection.bg_fill = EMBER.gamma_multiply(0.25);
        visuals.selection.stroke = Stroke::new(1.0, EMBER);
        let widgets = &mut visuals.widgets;
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, CONTROL, TEXT),
            (&mut widgets.hovered, RAISED, BRIGHT),
            (&mut widgets.active, RAISED, BRIGHT),
            (&mut widgets.open, RAISED, BRIGHT),
        ] {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.fg_stroke.color = text;
            widget.bg_stroke = Stroke::NONE;
            widget.corner_radius = 6.into();
            widget.expansion = 0.0;
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, CONTROL);
    });
}

/// A bar along the top or the bottom.
pub fn bar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(14, 9))
}

/// Something that floats.
pub fn card() -> Frame {
    let shadow = Shadow { offset: [0, 8], blur: 28, spread: 0, color: Color32::from_black_alpha(130) };
    Frame::new().fill(PANEL).stroke(Stroke::new(1.0, RAISED)).corner_radius(10).inner_margin(14).shadow(shadow)
}

/// Whether the window is too narrow for panels side by side, as a phone's is.
pub fn is_narrow(ctx: &Context) -> bool {
    ctx.content_rect().width() < 900.0
}

/// The width that a dialog wants, or as much of it as fits.
pub fn dialog_width(ctx: &Context, wanted: f32) -> f32 {
    wanted.min(ctx.content_rect().width() - 64.0)
}
