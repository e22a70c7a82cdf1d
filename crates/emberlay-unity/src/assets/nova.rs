//! What the shaders of NOVA, which are common in URP effects, add to a texture and a colour.

use std::rc::Rc;

use emberlay::particles::DissolveDesc;

use super::{Assets, Material, Texture, material::CustomDataSlot, properties::Properties};

/// The texture with its dark or its bright parts made transparent, if the material asks for that.
pub(super) fn with_luminance_transparency(properties: &Properties, texture: Rc<Texture>) -> Rc<Texture> {
    if properties.mode("_LuminanceTransparencyEnabled") == 0 {
        return texture;
    }
    let is_inverse = properties.mode("_InverseLuminanceTransparency") != 0;
    texture.map_pixels("luminance", |[r, g, b, a]| {
        // The luma weights of BT.601, to two digits.
        let luminance = (0.3 * f32::from(r) + 0.59 * f32::from(g) + 0.11 * f32::from(b)) / 255.0;
        [r, g, b, (f32::from(a) * if is_inverse { 1.0 - luminance } else { luminance }).round() as u8]
    })
}

impl Assets<'_> {
    pub(super) fn add_nova_features(&self, properties: &Properties, material: &mut Material) {
        let float = |name, default| properties.float(name).unwrap_or(default);
        if properties.mode("_EmissionAreaType") == 1 && properties.mode("_EmissionColorType") == 1 {
            material.desc.intensity += float("_EmissionIntensity", 1.0).max(0.0);
        }
        let mode = properties.mode("_AlphaTransitionMode");
        let slot = properties.find("m_TexEnvs", "_AlphaTransitionMap").filter(|_| mode != 0);
        let Some(map) = slot.and_then(|slot| self.texture(&slot.get("m_Texture"), "nothing dissolves")) else { return };
        let channel = properties.mode("_AlphaTransitionMapChannelsX").clamp(0, 3) as usize;
        let map = if channel == 0 && map.is_opaque() {
            map
        } else {
            map.map_pixels("dissolve", |pixel| [pixel[channel], pixel[channel], pixel[channel], 255])
        };
        // Mode 1 fades over the map's whole range.
        let softness = if mode == 1 { 1.0 } else { 1.0 - float("_DissolveSharpness", 0.5).clamp(0.0, 1.0) };
        let dissolve = DissolveDesc::new().map(self.texture_path(&map)).softness(softness);
        material.desc.dissolve = Some(dissolve.amount(float("_AlphaTransitionProgress", 0.0)));
        // The units count the set from 1, and the tens are the number in it.
        let source = properties.mode("_AlphaTransitionProgressCoord").clamp(0, 99) as u32;
        material.dissolve_source = (source % 10).checked_sub(1).map(|set| CustomDataSlot { set, index: source / 10 });
    }
}
