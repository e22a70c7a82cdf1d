//! What a shader does with a material's properties: known for Unity's own, and inferred for any other.

use emberlay::particles::{Blend, Cull};

use super::{Assets, blend::Blending, shader_source::ShaderSource};
use crate::source::{Guid, Reference};

/// The formulas that are known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Formula {
    /// `_MainTex` times the vertex colour, and times this colour property. `_TintColor` is doubled.
    Fixed(Blending, Option<&'static str>),
    /// `_MainTex` and `_Color`, blended as the material says: the Standard shaders.
    Standard,
    /// `_BaseMap` and `_BaseColor`, blended as the material says.
    Universal,
    /// The same, for particles, which ignores tiling.
    UniversalParticles,
}

/// A material's shader.
#[derive(Default)]
pub(super) struct Shader {
    pub name: String,
    pub formula: Option<Formula>,
    /// Whether the formula leaves something out, such as lighting.
    pub is_simplified: bool,
    pub source: Option<ShaderSource>,
    /// The faces that a known shader leaves out, unless it asks the material.
    pub cull: Option<Cull>,
}

pub(super) const TINT: &str = "_TintColor";
pub(super) const ANIM_ALPHA_BLENDED: &str = "Particles/Anim Alpha Blended";
pub(super) const UNLIT_COLOR: &str = "Unlit/Color";
pub(super) const UNLIT_CUTOUT: &str = "Unlit/Transparent Cutout";

impl Shader {
    fn built_in(id: i64) -> Option<Self> {
        use Blend::*;
        let fixed = |blend, color| Formula::Fixed(Blending::Blend(blend), color);
        let (name, formula, is_simplified) = match id {
            7 => ("Diffuse", Formula::Fixed(Blending::Opaque, Some("_Color")), true),
            30 => ("Transparent/Diffuse", fixed(Alpha, Some("_Color")), true),
            45 | 46 => ("Standard", Formula::Standard, true),
            200 => ("Particles/Additive", fixed(Additive, Some(TINT)), false),
            201 => ("Particles/~Additive-Multiply", fixed(Additive, Some(TINT)), true),
            202 => ("Particles/Additive (Soft)", fixed(SoftAdditive, None), false),
            203 => ("Particles/Alpha Blended", fixed(Alpha, Some(TINT)), false),
            205 | 10723 => ("Particles/Multiply", fixed(Multiply, None), false),
            206 => ("Particles/Multiply (Double)", fixed(Multiply, None), true),
            207 => ("Particles/Alpha Blended Premultiply", fixed(Premultiplied, None), false),
            208 | 10722 => ("Particles/VertexLit Blended", fixed(Alpha, None), true),
            209 => (ANIM_ALPHA_BLENDED, fixed(Alpha, Some(TINT)), false),
            210 => ("Particles/Standard Surface", Formula::Standard, true),
            211 => ("Particles/Standard Unlit", Formula::Standard, false),
            10720 => ("Mobile/Particles/Additive", fixed(Additive, None), false),
            10721 => ("Mobile/Particles/Alpha Blended", fixed(Alpha, None), false),
            10750 => ("Unlit/Transparent", fixed(Alpha, None), false),
            10751 => (UNLIT_CUTOUT, Formula::Fixed(Blending::Opaque, None), false),
            10752 => ("Unlit/Texture", Formula::Fixed(Blending::Opaque, None), false),
            10755 => (UNLIT_COLOR, Formula::Fixed(Blending::Opaque, Some("_Color")), false),
            10753 | 10770 => ("UI/Default", fixed(Alpha, Some("_Color")), false),
            _ => return None,
        };
        let cull = match id {
            210 | 211 => None,
            200..=209 | 10720..=10723 | 10753 | 10770 => Some(Cull::Nothing),
            _ => Some(Cull::Back),
        };
        Some(Self { name: name.into(), formula: Some(formula), is_simplified, source: None, cull })
    }

    fn in_package(guid: Guid) -> Option<Self> {
        let (name, formula, is_simplified) = match &*guid.to_string() {
            "0406db5a14f94604a8c57ccfbc9f3b46" => ("URP Particles/Unlit", Formula::UniversalParticles, false),
            "b7839dad95683814aa64166edc107ae2" => ("URP Particles/Lit", Formula::UniversalParticles, true),
            "8516d7a69675844a7a0b7095af7c46af" => ("URP Particles/Simple Lit", Formula::UniversalParticles, true),
            "650dd9526735d5b46b79224bc6e94025" => ("URP Unlit", Formula::Universal, false),
            "933532a4fcc9baf4fa0491de14d08ed7" => ("URP Lit", Formula::Universal, true),
            "8d2bb70cbf9db8d4da26e15b26e74248" => ("URP Simple Lit", Formula::Universal, true),
            "ecfa8f5732b504ef98fba10aa18d0326" => {
                ("UI/Additive", Formula::Fixed(Blending::Blend(Blend::Additive), Some("_Color")), false)
            }
            _ => return None,
        };
        let cull = matches!(formula, Formula::Fixed(..)).then_some(Cull::Nothing);
        Some(Self { name: name.into(), formula: Some(formula), is_simplified, source: None, cull })
    }
}

impl Assets<'_> {
    pub(super) fn shader(&self, reference: Option<Reference>) -> Shader {
        let unknown = |name| Shader { name, ..Shader::default() };
        let Some(Reference { id, guid: Some(guid) }) = reference else { return unknown("no shader".into()) };
        if guid.is_built_in() {
            return Shader::built_in(id).unwrap_or_else(|| unknown(format!("built-in shader {id}")));
        }
        Shader::in_package(guid).unwrap_or_else(|| {
            let Some(asset) = self.project.find(guid) else { return unknown(format!("shader {guid}")) };
            let read = || Some(ShaderSource::new(&String::from_utf8_lossy(&self.project.read(asset).ok()?)));
            Shader {
                source: ["shader", "shadergraph", "cfxrshader"].contains(&&*asset.extension()).then(read).flatten(),
                ..unknown(asset.name().into())
            }
        })
    }
}
