//! Colours, fonts and spacing. The greys are neutral enough not to tint an artist's judgement.

use eframe::egui::{
    self, Color32, Context, FontData, FontFamily, FontId, Frame, IconData, Margin, Shadow, Stroke, TextStyle, Theme,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
    vec2,
};
use emberlay::{Color, ColorSpace, DrawList, Painter, Pixmap, Rect, RoundedRect, Viewport};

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

pub fn apply(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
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
        (spacing.item_spacing, spacing.button_padding) = (vec2(8.0, 6.0), vec2(10.0, 4.0));
        (spacing.interact_size.y, spacing.slider_rail_height) = (24.0, 4.0);

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, STAGE);
        (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, RAISED), Some(MUTED));
        (visuals.selection.bg_fill, visuals.selection.stroke) = (EMBER.gamma_multiply(0.25), Stroke::new(1.0, EMBER));
        let widgets = &mut visuals.widgets;
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, CONTROL, TEXT),
            (&mut widgets.hovered, RAISED, BRIGHT),
            (&mut widgets.active, RAISED, BRIGHT),
            (&mut widgets.open, RAISED, BRIGHT),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, text);
            (widget.bg_stroke, widget.corner_radius, widget.expansion) = (Stroke::NONE, 6.into(), 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, CONTROL);
    });
    // egui's own fonts have no Chinese, and finding the system's takes a moment.
    let ctx = ctx.clone();
    std::thread::spawn(move || {
        han_font().into_iter().for_each(|font| ctx.add_font(font));
        ctx.request_repaint();
    });
}

fn han_font() -> Option<FontInsert> {
    let mut fonts = fontique::Collection::new(Default::default());
    let family = fonts.fallback_families((fontique::Script::from_bytes(*b"Hani"), "zh-CN")).next()?;
    let family = fonts.family(family)?;
    let font = family.default_font()?;
    let data = FontData { index: font.index(), ..FontData::from_owned(font.load(None)?.data().into()) };
    let last = |family| InsertFontFamily { family, priority: FontPriority::Lowest };
    Some(FontInsert::new("han", data, [FontFamily::Proportional, FontFamily::Monospace].map(last).into()))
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

/// A spark on a dark tile.
pub fn icon() -> egui::IconData {
    const SIDE: u32 = 64;
    let (mut list, mut pixmap, tile) = (DrawList::default(), Pixmap::default(), Rect::xywh(2.0, 2.0, 60.0, 60.0));
    let mut painter = Painter::new(&mut list, Viewport::new(SIDE, SIDE));
    painter.fill(RoundedRect::new(tile, 14.0), Color::hex(0x18181d));
    for (name, tint) in [("builtin:glow", 0xff6a1c), ("builtin:sparkle", 0xffe0a0)] {
        if let Some(image) = emberlay::builtin::image(name) {
            painter.fill(tile, emberlay::Paint::from(&image).tinted(Color::hex(tint)));
        }
    }
    painter.finish();
    emberlay_cpu::Renderer::new()
        .render(&list, Color::TRANSPARENT, ColorSpace::Gamma, &mut pixmap)
        .expect("the icon is small");
    IconData { rgba: pixmap.to_rgba8(), width: SIDE, height: SIDE }
}
