//! A text's colours, outline and shadow.

use emberlay::particles::Color;
use emberlay_scene::desc::{GradientBox, GradientDesc, GradientShape, Shadow, Stroke, TextDesc};
use glam::{Vec2, Vec4};

use super::{rounded, setting::Setting};
use crate::{
    assets::TextMaterial,
    source::{Field, GameObject},
    ui::{Screen, shadows::GraphicCopy},
};

/// The most that letters are thinned, in font sizes. Beyond that the strokes of a regular face turn inside out.
const MAX_THINNING: f32 = 0.035;
/// The widest dilation, spread and blur that a scene allows, in pixels.
const MAX_WIDTH: f32 = 200.0;

impl Screen<'_> {
    /// Gives a `Text` its colour, and the `Outline` and `Shadow` beside it.
    pub(super) fn color_text(&self, object: &GameObject, color: Color, text: &mut TextDesc) {
        let cast = |kind| {
            let mut effects =
                object.components.iter().filter(|it| it.kind == kind && it.fields.flag("m_Enabled", true));
            let copy = GraphicCopy { offset: Vec2::ZERO, color }.cast(&effects.next()?.fields);
            effects.for_each(|further| further.fields.dropped("text has one outline and one shadow"));
            Some((copy.offset, self.tinted(object, copy.color)))
        };
        text.outline =
            cast("Outline").map(|(offset, color)| Stroke::default().width(offset.abs().max_element()).color(color));
        text.shadow = cast("Shadow").map(|(offset, color)| Shadow::default().offset(offset).color(color));
        self.tint_letters(object, color, Color::WHITE, text);
    }

    /// Gives a TextMesh Pro text its colour, gradient and material. `Outline` and `Shadow` do nothing to it in Unity.
    pub(super) fn color_text_mesh_pro(
        &self,
        object: &GameObject,
        fields: &Field,
        setting: &Setting,
        mut color: Color,
        text: &mut TextDesc,
    ) {
        if fields.flag("m_overrideHtmlColors", false) {
            text.spans.iter_mut().for_each(|span| span.color = None);
        }
        if fields.flag("m_enableVertexGradient", false) {
            // Tracks need the gradient to be there at all times.
            let is_animated = fields.value.get("m_fontColorGradient").is_animated();
            match self.assets.corner_colors(fields) {
                [first, others @ ..] if others == [first; 3] && !is_animated => color = color * first,
                corners => {
                    text.gradient = Some(gradient(corners, fields));
                    text.gradient_box = GradientBox::Letter;
                }
            }
        }
        let material = self.assets.text_material(fields, setting.label.font.as_deref(), self.hierarchy.objects);
        // The font that stands in is too light to be thinned.
        let thinnest = if setting.has_own_font { -MAX_THINNING } else { 0.0 };
        add_material(&material, thinnest, self.tinted(object, color).a, text);
        self.tint_letters(object, color, material.face, text);
    }

    /// `face` multiplies the text's colour and those of its tags.
    fn tint_letters(&self, object: &GameObject, color: Color, face: Color, text: &mut TextDesc) {
        text.color = self.tinted(object, color * face);
        for own in text.spans.iter_mut().flat_map(|span| &mut span.color) {
            *own = self.tinted(object, *own * face).with_alpha(1.0);
        }
    }
}

/// Unity's outline lies across the edge of a letter, and a scene's outside it, so the letters are thinned by half of it.
fn add_material(material: &TextMaterial, thinnest: f32, alpha: f32, text: &mut TextDesc) {
    let size = text.size;
    let pixels = |ems: f32| rounded(ems * size).clamp(-MAX_WIDTH, MAX_WIDTH);
    let faded = |color: Color| Field::snapped_to_bytes(color.with_alpha(color.a * alpha));
    let inner = (material.dilate - material.outline_width).max(thinnest);
    let outer = (material.dilate + material.outline_width).max(inner);
    text.dilate = pixels(inner);
    text.outline =
        (outer > inner).then(|| Stroke::default().width(pixels(outer - inner)).color(faded(material.outline_color)));
    text.shadow = material.underlay.as_ref().map(|underlay| {
        Shadow::default()
            .offset(underlay.offset.map(pixels))
            .color(faded(underlay.color))
            .spread(pixels((material.dilate + underlay.dilate).max(thinnest) - outer))
            .blur(pixels(underlay.blur.max(0.0)))
    });
}

/// The gradient along a side or a diagonal that comes nearest to four corners.
fn gradient(corners: [Color; 4], text: &Field) -> GradientDesc {
    let [top_left, top_right, bottom_left, bottom_right] = corners;
    let diagonal = |from, to| GradientShape::Linear { from, to };
    // Each stop is the mean of the two corners that lie at it.
    let candidates: [(_, &[[Color; 2]]); 4] = [
        (GradientShape::Down, &[[top_left, top_right], [bottom_left, bottom_right]]),
        (GradientShape::Across, &[[top_left, bottom_left], [top_right, bottom_right]]),
        (diagonal(Vec2::ZERO, Vec2::ONE), &[[top_left; 2], [top_right, bottom_left], [bottom_right; 2]]),
        (diagonal(Vec2::X, Vec2::Y), &[[top_right; 2], [top_left, bottom_right], [bottom_left; 2]]),
    ];
    let error = |pairs: &[[Color; 2]]| -> f32 {
        pairs.iter().map(|[first, second]| Vec4::from(first.to_array()).distance(second.to_array().into())).sum()
    };
    let (shape, pairs) = candidates
        .into_iter()
        .fold(candidates[0], |best, next| if error(next.1) < error(best.1) { next } else { best });
    if error(pairs) > 0.0 {
        text.get("m_fontColorGradient").approximated("its four corners become a gradient in one direction");
    }
    let stop = |(index, [first, second]): (usize, &[Color; 2])| {
        (index as f32 / (pairs.len() - 1) as f32, Field::snapped_to_bytes(first.lerp(*second, 0.5)))
    };
    GradientDesc::default().shape(shape).stops(pairs.iter().enumerate().map(stop).collect::<Vec<_>>())
}
