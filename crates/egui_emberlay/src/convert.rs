use egui::emath::TSTransform;
use emberlay::{Color, Corners, Rect};
use glam::{Affine2, Vec2};

/// Keeps other crates from implementing a trait, so that it can gain methods.
pub trait Sealed {}

/// Turns egui's geometry and colours into Emberlay's. Both count in points from the top left.
pub trait ToEmberlay: Sealed {
    /// Emberlay's type.
    type Output;

    /// The same value as Emberlay's type.
    fn to_emberlay(self) -> Self::Output;
}

pub(crate) fn to_egui(rect: Rect) -> egui::Rect {
    egui::Rect::from_min_max(rect.min.to_array().into(), rect.max.to_array().into())
}

macro_rules! convert {
    ($($from:ty => $to:ty: |$value:ident| $body:expr;)+) => {$(
        impl Sealed for $from {}

        impl ToEmberlay for $from {
            type Output = $to;

            fn to_emberlay(self) -> $to {
                let $value = self;
                $body
            }
        }
    )+};
}

convert! {
    egui::Pos2 => Vec2: |point| Vec2::new(point.x, point.y);
    egui::Vec2 => Vec2: |vector| Vec2::new(vector.x, vector.y);
    egui::Rect => Rect: |rect| Rect::new(rect.min.to_emberlay(), rect.max.to_emberlay());
    egui::Color32 => Color: |color| Color::from_rgba8(color.to_srgba_unmultiplied());
    egui::CornerRadius => Corners: |radius| [radius.nw, radius.ne, radius.se, radius.sw].map(f32::from).into();
    TSTransform => Affine2: |transform| {
        Affine2::from_scale_angle_translation(Vec2::splat(transform.scaling), 0.0, transform.translation.to_emberlay())
    };
}
