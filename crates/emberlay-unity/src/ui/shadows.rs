//! `Shadow` and `Outline` on images and lines: copies of the graphic beneath it, moved and recoloured.

use emberlay::particles::Color;
use glam::Vec2;

use crate::source::{Field, GameObject};

/// Three outlines. Each one multiplies the copies by five.
pub(super) const MAX_COPIES: usize = 125;

/// One drawing of a graphic.
#[derive(Clone, Copy)]
pub(super) struct GraphicCopy {
    /// In canvas units, with y down.
    pub offset: Vec2,
    pub color: Color,
}

impl GraphicCopy {
    /// The copy that a `Shadow` or `Outline` component puts at its distance.
    pub fn cast(self, effect: &Field) -> Self {
        let color = effect.color("m_EffectColor", Color::BLACK.with_alpha(0.5));
        let alpha = if effect.flag("m_UseGraphicAlpha", true) { color.a * self.color.a } else { color.a };
        let distance = effect.vec2("m_EffectDistance", Vec2::new(1.0, -1.0));
        Self { offset: self.offset + Vec2::new(distance.x, -distance.y), color: color.with_alpha(alpha) }
    }
}

/// The drawings of a graphic of this colour, from back to front. Each component copies all that came before it.
pub(super) fn graphic_copies(object: &GameObject, color: Color) -> Vec<GraphicCopy> {
    let mut graphic_copies = vec![GraphicCopy { offset: Vec2::ZERO, color }];
    for component in object.components.iter().filter(|component| component.fields.flag("m_Enabled", true)) {
        let mirrors: &[[f32; 2]] = match component.kind {
            "Shadow" => &[[1.0, 1.0]],
            "Outline" => &[[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]],
            _ => continue,
        };
        if graphic_copies.len() * (mirrors.len() + 1) > MAX_COPIES {
            component.fields.dropped(format!("a graphic is drawn at most {MAX_COPIES} times"));
            continue;
        }
        let copies = mirrors.iter().flat_map(|&mirror| graphic_copies.iter().map(move |source| (source, mirror)));
        let copies = Vec::from_iter(copies.map(|(source, mirror)| {
            let copy = source.cast(&component.fields);
            GraphicCopy { offset: source.offset + (copy.offset - source.offset) * Vec2::from(mirror), ..copy }
        }));
        graphic_copies.splice(..0, copies);
    }
    graphic_copies
}
