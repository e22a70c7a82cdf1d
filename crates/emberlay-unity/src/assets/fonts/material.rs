//! TextMesh Pro's materials, which draw outlines and shadows from a letter's distance field.

use std::rc::Rc;

use emberlay::particles::Color;
use glam::Vec2;

use super::{Assets, Font, at};
use crate::{
    assets::{properties::Properties, shader::Shader, variants::SavedMaterial},
    source::{Field, Guid, Objects, Reference},
};

/// TextMeshPro/Mobile/Distance Field.
const MOBILE_SHADER: Guid = Guid::known("fe393ace9b354375a9cb14cdbbc28be4");
/// The reach of a distance field, in font sizes, in a font asset that was made with the default settings.
const USUAL_REACH: f32 = 10.0 / 90.0;
/// The deviation of the blur that is most like a straight ramp, as a share of the ramp's width: 1 / √12.
const RAMP_DEVIATION: f32 = 0.289;

/// A material and those that it is a variant of.
pub(super) type Saved = Vec<SavedMaterial>;

/// What a material does to letters. Lengths are font sizes, from the edge that the font gives a letter.
pub(crate) struct TextMaterial {
    /// Multiplies the text's colour.
    pub face: Color,
    pub dilate: f32,
    /// How far the outline reaches to each side of the dilated edge.
    pub outline_width: f32,
    pub outline_color: Color,
    pub underlay: Option<Underlay>,
}

/// A copy behind the letters.
pub(crate) struct Underlay {
    /// With y down.
    pub offset: Vec2,
    pub color: Color,
    /// Beyond the material's own.
    pub dilate: f32,
    pub blur: f32,
}

impl Default for TextMaterial {
    fn default() -> Self {
        Self { face: Color::WHITE, dilate: 0.0, outline_width: 0.0, outline_color: Color::BLACK, underlay: None }
    }
}

impl Assets<'_> {
    /// The material of a TextMesh Pro text: in a file of its own, in the font asset, or among `objects`.
    pub fn text_material(&self, text: &Field, font: Option<&Font>, objects: &Objects) -> TextMaterial {
        let Some(reference) = text.reference("m_sharedMaterial") else { return TextMaterial::default() };
        let saved = match self.saved_text_material(reference, text, objects) {
            Ok(saved) => saved,
            Err(why) => {
                // A font asset that cannot be had has a note already.
                if reference.guid != text.reference("m_fontAsset").and_then(|font| font.guid) {
                    at(text, "Text material").missing(format!("{why}; its texts have no outline or underlay"));
                }
                return TextMaterial::default();
            }
        };
        let layers: Vec<_> = saved.iter().map(|layer| layer.fields(text)).collect();
        let shader = layers.iter().find_map(|layer| layer.reference("m_Shader")?.guid);
        let is_named_mobile = |guid| self.project.find(guid).is_some_and(|asset| asset.name().contains("Mobile"));
        let is_mobile = shader.is_some_and(|guid| guid == MOBILE_SHADER || is_named_mobile(guid));
        let point_size = font.and_then(|font| font.settings.as_ref()).map(|settings| settings.point_size);
        convert(&Properties { layers, shader: Shader::default() }, point_size.filter(|&size| size > 0.0), is_mobile)
    }

    fn saved_text_material(&self, reference: Reference, text: &Field, objects: &Objects) -> Result<Rc<Saved>, String> {
        let Some(guid) = reference.guid else { return self.variants(reference, text, objects).map(Rc::new) };
        self.fonts.materials.get((guid, reference.id), || {
            let Some(font_asset) = self.project.find(guid).filter(|asset| asset.extension() == "asset") else {
                return self.variants(reference, text, objects).map(Rc::new);
            };
            let name = font_asset.name().into_owned();
            let objects = self.document(guid).map_err(|why| format!("{name}: {why}"))?;
            let found = objects.iter().filter(|object| &*object.class == "Material");
            let found = found.min_by_key(|object| object.id != reference.id);
            let body = found.ok_or_else(|| format!("{name}: it holds no material"))?.body.clone();
            Ok(Rc::new(vec![SavedMaterial { name, body }]))
        })
    }
}

fn convert(properties: &Properties, point_size: Option<f32>, is_mobile: bool) -> TextMaterial {
    let number = |name| properties.float(name).unwrap_or(0.0);
    let color = |name, default| properties.color(name).unwrap_or(default);
    // A distance of 1 is as far as the field reaches, less what a ratio keeps back so that all effects fit in it.
    let reach = properties.float("_GradientScale").zip(point_size).map_or(USUAL_REACH, |(texels, size)| texels / size);
    let unit = |ratio| reach * properties.float(ratio).unwrap_or(1.0);
    let has_outline = !is_mobile || properties.has_keyword("OUTLINE_ON");
    let underlay = properties.has_keyword("UNDERLAY_ON").then(|| Underlay {
        offset: Vec2::new(number("_UnderlayOffsetX"), -number("_UnderlayOffsetY")) * unit("_ScaleRatioC"),
        color: color("_UnderlayColor", Color::BLACK.with_alpha(0.5)),
        dilate: number("_UnderlayDilate") * unit("_ScaleRatioC"),
        // The ramp runs to both sides of the edge.
        blur: 2.0 * number("_UnderlaySoftness") * unit("_ScaleRatioC") * RAMP_DEVIATION,
    });
    let glow = (!is_mobile && properties.has_keyword("GLOW_ON")).then(|| {
        let width = number("_GlowOuter") * unit("_ScaleRatioB");
        Underlay {
            offset: Vec2::ZERO,
            color: color("_GlowColor", Color::WHITE),
            dilate: number("_GlowOffset") * unit("_ScaleRatioB") + width / 2.0,
            blur: width * RAMP_DEVIATION,
        }
    });
    let material = &properties.layers[0];
    match (&glow, &underlay) {
        (Some(_), Some(_)) => material.get("_GlowColor").dropped("text has an underlay or a glow, not both"),
        (Some(_), None) => material.get("_GlowColor").approximated("the glow is a soft copy behind the letters"),
        (None, _) => {}
    }
    report(properties, is_mobile);
    TextMaterial {
        face: color("_FaceColor", Color::WHITE),
        dilate: (number("_FaceDilate") + number("_WeightNormal") / 4.0) * unit("_ScaleRatioA"),
        outline_width: if has_outline { number("_OutlineWidth").max(0.0) * unit("_ScaleRatioA") } else { 0.0 },
        outline_color: color("_OutlineColor", Color::BLACK),
        underlay: underlay.or(glow),
    }
}

fn report(properties: &Properties, is_mobile: bool) {
    let material = &properties.layers[0];
    if properties.float("_OutlineSoftness").is_some_and(|softness| softness > 0.0) {
        material.get("_OutlineSoftness").approximated("letters and their outlines have sharp edges");
    }
    if properties.has_keyword("UNDERLAY_INNER") {
        material.get("_UnderlayColor").dropped("text has no inner underlay");
    }
    if is_mobile {
        return;
    }
    if properties.has_keyword("BEVEL_ON") {
        material.get("_Bevel").dropped("text has no bevel or lighting");
    }
    for name in ["_FaceTex", "_OutlineTex"] {
        if let Some(slot) = properties.find("m_TexEnvs", name).filter(|slot| slot.reference("m_Texture").is_some()) {
            slot.dropped("letters and their outlines have no texture");
        }
    }
}
