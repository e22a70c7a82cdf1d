//! Effects that act only on some colours. No filter picks colours, so the graphic's texture is split when it is imported.

use emberlay::{Color, list::LUMA};
use emberlay_scene::desc::NodeDesc;
use glam::Vec3;

use super::{layers::own_color, rounded, settings::Settings};
use crate::{
    source::{Field, GameObject},
    ui::{Screen, graphic},
};

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub by_hue: bool,
    pub color: Color,
    pub range: f32,
    pub softness: f32,
}

/// A graphic in two parts.
pub(super) struct Split {
    /// What the effects act on.
    pub affected: NodeDesc,
    /// What shows beneath that.
    pub rest: NodeDesc,
}

impl Target {
    pub fn read(fields: &Field) -> Option<Self> {
        Some(Self {
            by_hue: fields.choice("m_TargetMode", &[None, Some(true), Some(false)])?,
            color: fields.color("m_TargetColor", Color::WHITE),
            range: fields.fraction("m_TargetRange", 0.1),
            softness: fields.fraction("m_TargetSoftness", 0.5),
        })
    }

    /// How far the effects act on a colour.
    fn weight(&self, color: Color) -> f32 {
        if self.range <= 0.0 || self.range >= 1.0 {
            return self.range;
        }
        let measure = if self.by_hue { hue } else { |rgb: Vec3| rgb.dot(LUMA) };
        let [own, wanted] = [color, self.color].map(|color| measure(Vec3::new(color.r, color.g, color.b)));
        let apart = (own - wanted).abs();
        let apart = if self.by_hue { apart.min(1.0 - apart) } else { apart };
        ((self.range - apart) / (self.range * self.softness).max(1e-3)).clamp(0.0, 1.0)
    }
}

/// In turns from red. A grey has that of red.
fn hue(rgb: Vec3) -> f32 {
    let chroma = rgb.max_element() - rgb.min_element();
    let highest = rgb.max_position();
    let sixths = 2.0 * highest as f32 + (rgb[(highest + 1) % 3] - rgb[(highest + 2) % 3]) / chroma;
    if chroma > 0.0 { (sixths / 6.0).rem_euclid(1.0) } else { 0.0 }
}

impl Screen<'_> {
    pub(super) fn split_by_target(
        &self,
        object: &GameObject,
        drawing: &NodeDesc,
        target: &Target,
        settings: &Settings,
    ) -> Split {
        let sprite = graphic(object).and_then(|(_, fields)| self.sprite(object, fields));
        let part = |name, share: &dyn Fn(f32) -> f32| {
            let mut part = drawing.clone();
            let graphic = if part.children.is_empty() { std::slice::from_mut(&mut part) } else { &mut part.children };
            for copy in graphic {
                let tint = own_color(copy).map_or(Color::WHITE, |color| *color);
                match (&mut copy.image, &sprite) {
                    (Some(image), Some(sprite)) => {
                        let texture = sprite.texture.map_pixels(name, |[r, g, b, a]| {
                            let share = share(target.weight(Color::from_rgba8([r, g, b, a]) * tint));
                            [r, g, b, (f32::from(a) * share).round() as u8]
                        });
                        image.path = self.assets.texture_path(&texture);
                    }
                    _ => copy.opacity = rounded(share(target.weight(tint))),
                }
            }
            part
        };
        // Two parts that both ended at their border would show a seam there, so the rest is whole if it can be.
        let shows_through = settings.transition.as_ref().is_some_and(|transition| transition.removes());
        Split {
            affected: part("target", &|weight| weight),
            rest: if shows_through { part("rest", &|weight| f32::from(weight < 1.0)) } else { drawing.clone() },
        }
    }
}
