//! What a shader does with a material's properties: known for Unity's own, and inferred for any other.

use emberlay::particles::{Blend, Cull};

use super::Assets;
use crate::source::{Guid, Reference};

/// How a shader's output meets what lies beneath.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Blending {
    Opaque,
    Blend(Blend),
    /// It takes light away.
    Subtract,
}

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
    pub source: Option<Source>,
    /// The faces that a known shader leaves out, unless it asks the material.
    pub cull: Option<Cull>,
}

pub(super) const TINT: &str = "_TintColor";
/// The blend operation that takes a colour from what lies beneath.
pub(super) const REVERSE_SUBTRACT: f32 = 2.0;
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
            209 => ("Particles/Anim Alpha Blended", fixed(Alpha, Some(TINT)), true),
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
            let read = || Some(Source::new(&String::from_utf8_lossy(&self.project.read(asset).ok()?)));
            Shader {
                source: ["shader", "shadergraph", "cfxrshader"].contains(&&*asset.extension()).then(read).flatten(),
                ..unknown(asset.name().into())
            }
        })
    }
}

/// The blending that two of Unity's blend factors give.
pub(super) fn blending(source: i64, destination: i64) -> Option<Blending> {
    Some(Blending::Blend(match (source, destination) {
        (1, 0) => return Some(Blending::Opaque),
        (5, 10) => Blend::Alpha,
        (1, 10) => Blend::Premultiplied,
        (1 | 3 | 5, 1) => Blend::Additive,
        (1 | 5, 6) | (4, 1) => Blend::SoftAdditive,
        (2, 0 | 3 | 10) | (0, 3) => Blend::Multiply,
        _ => return None,
    }))
}

/// Unity's cull mode of this number.
pub(super) fn cull(mode: f32) -> Cull {
    [Cull::Nothing, Cull::Front, Cull::Back].get(mode as usize).copied().unwrap_or_default()
}

/// A ShaderLab or Shader Graph file as words, without its comments.
pub(super) struct Source(Vec<String>);

impl Source {
    /// Unity's blend factors, in the order of their numbers.
    const FACTORS: [&str; 11] = [
        "Zero",
        "One",
        "DstColor",
        "SrcColor",
        "OneMinusDstColor",
        "SrcAlpha",
        "OneMinusSrcColor",
        "DstAlpha",
        "OneMinusDstAlpha",
        "SrcAlphaSaturate",
        "OneMinusSrcAlpha",
    ];

    fn new(text: &str) -> Self {
        let (mut code, mut rest) = (Vec::new(), text);
        while let Some(start) = rest.as_bytes().windows(2).position(|pair| pair == b"//" || pair == b"/*") {
            let end = if rest[start..].starts_with("//") { "\n" } else { "*/" };
            code.push(&rest[..start]);
            rest = rest[start + 2..].split_once(end).map_or("", |(_, after)| after);
        }
        code.push(rest);
        let words = code
            .into_iter()
            .flat_map(|piece| piece.split(|letter: char| !letter.is_alphanumeric() && !"_+-*".contains(letter)));
        Self(words.filter(|word| !word.is_empty()).map(Into::into).collect())
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.0.iter().any(|known| known == word)
    }

    /// What follows each use of a keyword.
    fn after(&self, keyword: &str) -> impl Iterator<Item = &[String]> {
        let starts = self.0.iter().enumerate().filter(move |(_, word)| word.eq_ignore_ascii_case(keyword));
        starts.map(|(index, _)| &self.0[index + 1..])
    }

    /// The factors of its first `Blend` line. `property` gives the value of a factor in brackets.
    pub fn blend_factors(&self, property: impl Fn(&str) -> Option<f32>) -> Option<(i64, i64)> {
        let factor = |word: &String| match Self::FACTORS.iter().position(|name| name.eq_ignore_ascii_case(word)) {
            Some(number) => Some(number as i64),
            None => property(word).map(|number| number as i64),
        };
        self.after("Blend").find_map(|words| factor(words.first()?).zip(factor(words.get(1)?)))
    }

    /// Whether its first `BlendOp` line takes its colour from what lies beneath.
    pub fn subtracts(&self, property: impl Fn(&str) -> Option<f32>) -> bool {
        let operation = self.after("BlendOp").find_map(<[_]>::first);
        operation.is_some_and(|word| word.eq_ignore_ascii_case("RevSub") || property(word) == Some(REVERSE_SUBTRACT))
    }

    /// The faces that it leaves out. `property` gives the value of a mode in brackets.
    pub fn cull(&self, property: impl Fn(&str) -> Option<f32>) -> Cull {
        if self.is_graph() {
            let is_one_sided =
                ["m_TwoSided", "m_DoubleSidedMode"].map(|name| matches!(self.setting(name), Some("false" | "0")));
            let own = self.setting("m_RenderFace").and_then(|face| face.parse().ok());
            return match property("_Cull").filter(|_| self.lets_materials_blend()).or(own) {
                _ if self.is_for_sprites() => Cull::Nothing,
                Some(mode) => cull(mode),
                None if is_one_sided.contains(&true) => Cull::Back,
                None => Cull::Nothing,
            };
        }
        let mode =
            |word: &String| match ["off", "front", "back"].iter().position(|name| word.eq_ignore_ascii_case(name)) {
                Some(number) => Some(cull(number as f32)),
                None => word.starts_with('_').then(|| property(word).map(cull).unwrap_or_default()),
            };
        let mut modes = self.after("Cull").filter_map(|words| mode(words.first()?));
        match modes.next() {
            // Passes that differ draw both sides between them.
            Some(first) if modes.all(|other| other == first) => first,
            None if self.mentions("SubShader") && !self.mentions("UsePass") => Cull::Back,
            _ => Cull::Nothing,
        }
    }

    /// A graph's first setting of this name.
    fn setting(&self, name: &str) -> Option<&str> {
        self.0.windows(2).find(|pair| pair[0] == name).map(|pair| &*pair[1])
    }

    /// A graph for sprites or a canvas always blends and draws both sides, whatever settings it saves.
    fn is_for_sprites(&self) -> bool {
        self.0.iter().any(|word| {
            word.contains("Sprite") && (word.ends_with("SubTarget") || word.ends_with("MasterNode"))
                || word.ends_with("CanvasSubTarget")
        })
    }

    /// The blend factors of a Shader Graph.
    pub fn graph_factors(&self) -> Option<(i64, i64)> {
        let setting = |name| self.setting(name)?.parse::<usize>().ok();
        match setting("m_SurfaceType").filter(|_| !self.is_for_sprites()) {
            Some(0) => Some((1, 0)),
            _ if self.is_graph() => {
                [(5, 10), (1, 10), (5, 1), (2, 0)].get(setting("m_AlphaMode").unwrap_or(0)).copied()
            }
            _ => None,
        }
    }

    /// Graphs from before Unity 2020.2 have no version.
    pub fn is_graph(&self) -> bool {
        self.mentions("m_SGVersion") || self.mentions("m_SerializableNodes")
    }

    /// Whether it is a graph that leaves its blending to each material.
    pub fn lets_materials_blend(&self) -> bool {
        self.after("m_AllowMaterialOverride").any(|words| words.first().is_some_and(|word| word == "true"))
    }

    /// Whether it multiplies its colour by its alpha itself, as in `color.rgb *= color.a`.
    pub fn premultiplies(&self) -> bool {
        self.after("rgb").any(|words| matches!(words, [times, _, alpha, ..] if times == "*" && alpha == "a"))
    }

    /// Its `Queue` tag, such as `Transparent+1`.
    pub fn queue(&self) -> Option<i32> {
        const QUEUES: [(&str, i32); 5] =
            [("background", 1000), ("geometry", 2000), ("alphatest", 2450), ("transparent", 3000), ("overlay", 4000)];
        self.after("Queue").find_map(|words| {
            let tag = words.first()?.to_lowercase();
            let (offset, base) = QUEUES.iter().find_map(|(name, base)| Some((tag.strip_prefix(name)?, base)))?;
            Some(base.saturating_add(offset.parse().unwrap_or(0)))
        })
    }
}
