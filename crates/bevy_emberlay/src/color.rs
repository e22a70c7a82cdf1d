use bevy::prelude::*;

/// Gives any of Bevy's colours to the core's descriptions, such as a filter's.
pub trait ToEmberlay {
    /// The same colour, as the core's type.
    fn to_emberlay(self) -> emberlay::Color;
}

impl<T: Into<Color>> ToEmberlay for T {
    fn to_emberlay(self) -> emberlay::Color {
        to_emberlay(self.into())
    }
}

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
