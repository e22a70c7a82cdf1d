use bevy::prelude::*;

pub(crate) fn to_emberlay(color: Color) -> emberlay::Color {
    let Srgba { red, green, blue, alpha } = color.to_srgba();
    emberlay::Color::new(red, green, blue, alpha)
}

pub(crate) fn to_bytes(color: Color) -> [u8; 4] {
    color.to_srgba().to_u8_array()
}

pub(crate) fn from_emberlay(color: emberlay::Color) -> Color {
    Color::srgba(color.r, color.g, color.b, color.a)
}
