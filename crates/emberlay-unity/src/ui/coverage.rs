//! `Mask`, `RectMask2D` and `SoftMask`. In Unity they act on the children, and not on the graphic beside them.

use emberlay::particles::{Color, MaterialDesc};
use emberlay_scene::desc::{ClipDesc, ImageDesc, MaskDesc, NodeDesc, Sides};
use glam::{Vec2, Vec3, Vec4};

use super::{Screen, default_with, effects::can_merge, graphic, node::filling};
use crate::source::{Field, GameObject};

/// A stencil mask lets through whatever has any alpha at all.
const STENCIL_CUTOFF: f32 = 0.002;
/// A turn of less than about 0.8 degrees counts as none.
const UPRIGHT_COSINE: f32 = 0.9999;

impl Screen<'_> {
    pub(super) fn add_graphic_and_coverage(&self, object: &GameObject, node: &mut NodeDesc) {
        let soft = object.enabled("SoftMask");
        let mask = soft.or(object.enabled("Mask"));
        let drawing = self.drawing(object).map(|drawing| self.with_effects(object, drawing));
        let own_opacity =
            if self.above_own_fade.contains(&object.id) { std::mem::replace(&mut node.opacity, 1.0) } else { 1.0 };
        let mut covered = filling();
        covered.clip = object.enabled("RectMask2D").map(|clip| rect_clip(clip).into());
        if let Some(clip) = object.enabled("RectMask2D")
            && self.is_turned(object)
        {
            clip.approximated("it turns with its rectangle, and in Unity stays upright");
        }
        // A mask without a graphic masks nothing.
        match drawing.clone().filter(|_| mask.is_some()) {
            Some(drawing)
                if drawing.fill.as_ref().is_some_and(|fill| fill.color.a > 0.0 || soft.is_some())
                    && drawing.mask.is_none()
                    && drawing.filters.is_empty() =>
            {
                _ = covered.clip.get_or_insert_default()
            }
            Some(drawing) => covered.mask = Some(graphic_mask(drawing, soft).into()),
            None => {}
        }
        let is_shown = mask.is_none_or(|mask| mask.flag("m_ShowMaskGraphic", true));
        let is_covering = covered.clip.is_some() || covered.mask.is_some();
        let Some(mut drawing) = drawing.filter(|_| is_shown && self.driven[object.id].tint != Some(Color::TRANSPARENT))
        else {
            node.clip = covered.clip;
            node.mask = covered.mask;
            return;
        };
        if is_covering {
            covered.children = std::mem::take(&mut node.children);
            covered.scroll = node.scroll.take();
            node.children = vec![covered];
        }
        drawing.unmasked = graphic(object).is_some_and(|(_, fields)| !fields.flag("m_Maskable", true));
        drawing.opacity = own_opacity;
        let is_switched = graphic(object).is_some_and(|(_, fields)| fields.value.get("m_Enabled").is_animated());
        drawing.hidden = graphic(object).is_some_and(|(_, fields)| !fields.flag("m_Enabled", true));
        // What would also act on the children needs a node of its own.
        let is_plain = drawing.mask.is_none() && drawing.children.is_empty() && drawing.size == Default::default();
        if drawing.unmasked || own_opacity < 1.0 || is_switched || !is_plain || !can_merge(&drawing, node) {
            node.children.insert(0, drawing);
        } else {
            node.fill = drawing.fill;
            node.image = drawing.image;
            node.text = drawing.text;
            node.line = drawing.line;
            node.filters = drawing.filters;
            node.blend = drawing.blend;
        }
    }

    /// Whether a widget is turned against its canvas.
    fn is_turned(&self, object: &GameObject) -> bool {
        let nested =
            self.hierarchy.ancestry(object.id).filter(|it| it.parent.is_some_and(|up| self.object(up).is_rect()));
        nested.fold(Vec3::X, |right, above| above.rotation() * right).x < UPRIGHT_COSINE
    }
}

fn rect_clip(mask: &Field) -> ClipDesc {
    let [left, bottom, right, top] = mask.vec4("m_Padding", Vec4::ZERO).into();
    // Unity's edge fades over half of its softness.
    let softness = mask.vec2("m_Softness", Vec2::ZERO).max(Vec2::ZERO) / 2.0;
    default_with(|clip: &mut ClipDesc| {
        clip.padding = Sides::new(left, top, right, bottom);
        clip.softness = Sides::axes(softness.x, softness.y);
    })
}

fn graphic_mask(mut drawing: NodeDesc, soft: Option<&Field>) -> MaskDesc {
    let mut mask = MaskDesc::default();
    // A stencil gets nothing from a graphic whose colour is wholly clear.
    let is_whole = |desc: &MaterialDesc| desc.tiling == Vec2::ONE && desc.offset == Vec2::ZERO;
    let is_plain = |image: &ImageDesc| drawing.mask.is_none() && image.material.as_ref().is_none_or(is_whole);
    let is_unchanged = drawing.filters.is_empty() && drawing.scale == Vec2::ONE;
    match drawing.image.take_if(|image| is_unchanged && is_plain(image) && (image.tint.a > 0.0 || soft.is_some())) {
        Some(mut image) => {
            image.tint = Color::WHITE;
            image.material = None;
            mask.image = Some(*image);
        }
        None => mask.drawn = vec![drawing],
    }
    let Some(soft) = soft else {
        mask.cutoff = Some(STENCIL_CUTOFF);
        return mask;
    };
    // Older versions have one number: the alpha at which everything shows.
    let range = soft.get("m_SoftnessRange");
    let high = range.fraction("m_Max", soft.fraction("m_Softness", 1.0));
    mask.threshold = Vec2::new(range.fraction("m_Min", 0.0).min(high), high);
    if soft.integer("m_MaskingMode", 0) != 0 {
        mask.cutoff = Some(STENCIL_CUTOFF);
    }
    mask
}
