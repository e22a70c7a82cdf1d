//! The system's fonts.

use egui::{
    Context, FontData, FontFamily,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
};

/// Adds the system's Chinese font, which egui's own fonts lack. The search takes a moment, so a thread does it.
pub fn add_chinese_fallback(ctx: &Context) {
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
