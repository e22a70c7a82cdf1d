//! What a shader does with a material's properties: known for Unity's own, and inferred for any other.

use emberlay::particles::Blend;

use super::Assets;
use crate::source::{Guid, Reference};

/// How a shader's output meets what lies beneath.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Blending {
    Opaque,
    Blend(Blend),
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
}

pub(super) const TINT: &str = "_TintColor";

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
            10752 => ("Unlit/Texture", Formula::Fixed(Blending::Opaque, None), false),
            10755 => ("Unlit/Color", Formula::Fixed(Blending::Opaque, Some("_Color")), false),
            10753 | 10770 => ("UI/Default", fixed(Alpha, Some("_Color")), false),
            _ => return None,
        };
        Some(Self { name: name.into(), formula: Some(formula), is_simplified, source: None })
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
        Some(Self { name: name.into(), formula: Some(formula), is_simplified, source: None })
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
            let read =
                || self.load(guid, "shader", |asset| Ok(Source::new(&String::from_utf8_lossy(&asset.read()?)))).ok();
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

    /// The blend factors of a Shader Graph.
    pub fn graph_factors(&self) -> Option<(i64, i64)> {
        let setting = |name| self.after(name).next()?.first()?.parse::<usize>().ok();
        // A graph for sprites or a canvas always blends, whatever surface type it saves.
        let is_for_sprites = |word: &String| {
            word.contains("Sprite") && (word.ends_with("SubTarget") || word.ends_with("MasterNode"))
                || word.ends_with("CanvasSubTarget")
        };
        match setting("m_SurfaceType").filter(|_| !self.0.iter().any(is_for_sprites)) {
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
