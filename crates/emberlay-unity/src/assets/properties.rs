//! A material keeps the properties of every shader that it has had, so its shader says which of them count.

use emberlay::particles::{Blend, Color, Cull};

use super::{
    blend::{BlendFactors, Blending, REVERSE_SUBTRACT},
    queue,
    shader::{ANIM_ALPHA_BLENDED, Formula, Shader, TINT, UNLIT_COLOR, UNLIT_CUTOUT},
    shader_source::{ShaderSource, cull},
};
use crate::source::{Field, Value};

/// The saved properties of a material and of those that it is a variant of, nearest first.
pub(super) struct Properties<'a> {
    pub layers: Vec<Field<'a>>,
    pub shader: Shader,
}

impl<'a> Properties<'a> {
    fn all(&self, group: &str) -> impl Iterator<Item = (&'a str, Field<'a>)> {
        self.layers.iter().flat_map(move |layer| {
            let saved = layer.value.get("m_SavedProperties").get(group);
            // A list, or in the oldest files a map whose keys are all `data`.
            let entries = saved.items().iter().chain(saved.entries().iter().map(|entry| &entry.1));
            let named = entries.filter_map(|entry| match entry.entries() {
                [(name, value)] => Some((&**name, value)),
                _ => Some((entry.get("first").get("name").text(), entry.get("second"))).filter(|pair| pair.1.exists()),
            });
            let is_used = |name: &str| {
                self.shader.source.as_ref().is_none_or(|source| {
                    source.mentions(name)
                        || ((name.ends_with("Blend") || name == "_Cull") && source.lets_materials_blend())
                })
            };
            named.filter(move |(name, _)| is_used(name)).map(|(name, value)| (name, layer.get(name).with_value(value)))
        })
    }

    pub fn find(&self, group: &str, name: &str) -> Option<Field<'a>> {
        self.all(group).find(|property| property.0 == name).map(|property| property.1)
    }

    pub fn float(&self, name: &str) -> Option<f32> {
        self.find("m_Floats", name).or_else(|| self.find("m_Ints", name)).map(|field| field.as_number(0.0))
    }

    pub fn mode(&self, name: &str) -> i64 {
        self.float(name).unwrap_or(0.0) as i64
    }

    pub fn color(&self, name: &str) -> Option<Color> {
        self.find("m_Colors", name).map(|field| field.as_color(Color::WHITE))
    }

    pub fn has_keyword(&self, keyword: &str) -> bool {
        let material = &self.layers[0];
        let listed = material.value.get("m_ValidKeywords").items().iter().map(Value::text);
        material.text("m_ShaderKeywords").split_whitespace().chain(listed).any(|word| word == keyword)
    }

    /// Whether it is made for the shaders of NOVA, which have many files but one set of properties.
    pub fn is_nova(&self) -> bool {
        self.shader.formula.is_none() && self.float("_TintAreaMode").and(self.float("_BlendSrc")).is_some()
    }

    pub fn saved_factors(&self) -> Option<BlendFactors> {
        const NAMES: [[&str; 2]; 4] = [
            ["_BlendSrc", "_BlendDst"],
            ["_SrcBlend", "_DstBlend"],
            ["_BUILTIN_SrcBlend", "_BUILTIN_DstBlend"],
            ["_Src", "_Dst"],
        ];
        let pair = |[source, destination]: [&str; 2]| {
            Some(BlendFactors { source: self.float(source)? as i64, destination: self.float(destination)? as i64 })
        };
        NAMES.into_iter().skip(self.shader.formula.is_some().into()).find_map(pair)
    }

    /// Pixels whose alpha is below this are left out.
    pub fn cutoff(&self) -> f32 {
        let has_keyword = self.has_keyword("_ALPHATEST_ON") || self.has_keyword("_ALPHATEST_ENABLED");
        let cuts = match self.shader.formula {
            Some(Formula::Fixed(..)) => self.shader.name == UNLIT_CUTOUT,
            _ => has_keyword,
        };
        if cuts { self.float("_Cutoff").unwrap_or(0.5).clamp(0.0, 1.0) } else { 0.0 }
    }

    /// With a shader of which nothing is known, a saved mode may be left over from another, so both sides show.
    pub fn cull(&self) -> Cull {
        match &self.shader {
            Shader { cull: Some(fixed), .. } => *fixed,
            Shader { formula: Some(_), .. } => self.float("_Cull").map_or(Cull::Back, cull),
            Shader { source: Some(source), .. } => source.cull(|name| self.float(name)),
            _ => self.float("_Cull").filter(|_| self.is_nova()).map(cull).unwrap_or_default(),
        }
    }

    /// The render queue, if the material or its shader's source states one.
    pub fn queue(&self) -> Option<i32> {
        let custom = self.layers[0].integer("m_CustomRenderQueue", -1).try_into().ok().filter(|&queue| queue >= 0);
        custom.or_else(|| self.shader.source.as_ref()?.queue())
    }

    /// Whether it is one of the standard or universal particle shaders, which share their options.
    fn has_particle_options(&self) -> bool {
        matches!(self.shader.formula, Some(Formula::Standard | Formula::UniversalParticles))
            && self.shader.name.contains("Particles")
    }

    /// Whether a sheet's frames fade into each other. `None` if nothing tells.
    pub fn blends_frames(&self) -> Option<bool> {
        match self.shader.formula {
            None => self.has_keyword("_FLIPBOOKBLENDING_ON").then_some(true),
            Some(Formula::Standard) if self.has_particle_options() => Some(self.mode("_FlipbookMode") != 0),
            Some(Formula::UniversalParticles) => Some(self.mode("_FlipbookBlending") != 0),
            Some(_) => Some(self.shader.name == ANIM_ALPHA_BLENDED),
        }
    }

    /// `None` if nothing tells.
    pub fn blending(&self) -> Option<Blending> {
        let subtracts = match &self.shader.source {
            Some(source) => source.subtracts(|name| self.float(name)),
            None => self.has_particle_options() && self.float("_BlendOp") == Some(REVERSE_SUBTRACT),
        };
        if subtracts {
            self.layers[0].get("_BlendOp").approximated("it darkens toward black, whatever its colour");
            return Some(Blending::Subtract);
        }
        let factors = match (self.shader.formula, &self.shader.source) {
            (Some(Formula::Fixed(blending, _)), _) => return Some(blending),
            (Some(_), _) => self.saved_factors().or(Some(BlendFactors::OPAQUE)),
            (None, Some(source)) if source.lets_materials_blend() => {
                self.saved_factors().or_else(|| source.graph_factors())
            }
            (None, Some(source)) => source.blend_factors(|name| self.float(name)).or_else(|| {
                // A surface shader asks for blending in its pragma.
                source.graph_factors().or(Some(if source.queue().is_some_and(|queue| queue > queue::LAST_OPAQUE) {
                    BlendFactors::ALPHA
                } else {
                    BlendFactors::OPAQUE
                }))
            }),
            // Every new material starts with the Standard shader's opaque factors, and keeps them.
            (None, None) => self.saved_factors().filter(|&factors| factors != BlendFactors::OPAQUE || self.is_nova()),
        };
        let Some(factors) = factors else {
            let name = self.shader.name.to_lowercase();
            let hints = [
                ("add", Blend::Additive),
                ("premul", Blend::Premultiplied),
                ("multiply", Blend::Multiply),
                ("alpha", Blend::Alpha),
            ];
            let is_file_name = name.contains('.');
            return hints
                .into_iter()
                .find(|hint| is_file_name && name.contains(hint.0))
                .map(|hint| Blending::Blend(hint.1));
        };
        let premultiplies = match (self.shader.formula, &self.shader.source) {
            // Newer versions of URP leave this keyword out, and expect a texture that is premultiplied.
            (Some(Formula::Universal | Formula::UniversalParticles), _) => self.has_keyword("_ALPHAPREMULTIPLY_ON"),
            (Some(_), _) => true,
            (None, source) => source.as_ref().is_some_and(ShaderSource::premultiplies),
        };
        Some(match factors.blending() {
            Some(Blending::Blend(Blend::Premultiplied)) if premultiplies => Blending::Blend(Blend::Alpha),
            Some(blending) => blending,
            None => {
                let BlendFactors { source, destination } = factors;
                self.layers[0]
                    .approximated(format!("blend factors {source} and {destination} are drawn as alpha blending"));
                Blending::Blend(Blend::Alpha)
            }
        })
    }

    pub fn tint_property(&self) -> Option<&'static str> {
        match self.shader.formula {
            Some(Formula::Fixed(_, name)) => name,
            Some(Formula::Standard) => Some("_Color"),
            Some(Formula::Universal | Formula::UniversalParticles) => Some("_BaseColor"),
            None if self.is_nova() => {
                (self.mode("_TintAreaMode") == 1 && self.mode("_TintColorMode") == 0).then_some(TINT)
            }
            None => {
                let names = [TINT, "_BaseColor", "_Color", "_MainColor", "_Tint"];
                let mut saved = names.into_iter().filter_map(|name| Some((name, self.color(name)?)));
                // Without the source, a colour that somebody has chosen is the one most likely to be in use.
                let is_chosen = |(name, color): &(&str, Color)| {
                    color.with_alpha(1.0) != Color::WHITE && !(*name == TINT && color.to_array() == [0.5; 4])
                };
                let chosen = saved.clone().find(is_chosen).filter(|_| self.shader.source.is_none());
                chosen.or_else(|| saved.next()).map(|property| property.0)
            }
        }
    }

    /// The property that holds the texture, with its tiling and offset.
    pub fn texture_slot(&self) -> Option<Field<'a>> {
        let slot = |name| self.find("m_TexEnvs", name);
        let is_filled = |slot: &Field| slot.reference("m_Texture").is_some();
        match self.shader.formula {
            Some(_) if self.shader.name == UNLIT_COLOR => None,
            Some(Formula::Fixed(..) | Formula::Standard) => slot("_MainTex"),
            Some(_) => slot("_BaseMap"),
            None if self.is_nova() => slot("_BaseMap"),
            None => {
                /// Words in the names of textures that hold data, not colour.
                const DATA_WORDS: [&str; 19] = [
                    "normal",
                    "bump",
                    "noise",
                    "mask",
                    "dissolve",
                    "distort",
                    "flow",
                    "dither",
                    "palette",
                    "ramp",
                    "occlusion",
                    "metal",
                    "detail",
                    "gloss",
                    "lightmap",
                    "timemap",
                    "parallax",
                    "height",
                    "vertex",
                ];
                let usual = ["_MainTex", "_BaseMap", "_BaseColorMap", "_UnlitColorMap"].into_iter().filter_map(slot);
                let is_colour = |name: &str| !DATA_WORDS.iter().any(|word| name.to_lowercase().contains(word));
                let others = self.all("m_TexEnvs").filter(|property| is_colour(property.0)).map(|property| property.1);
                usual.chain(others).find(is_filled)
            }
        }
    }

    pub fn only_distorts(&self) -> bool {
        match &self.shader.source {
            // Copies of the standard particle shaders grab too, for a distortion that is an option.
            Some(source) => source.mentions("GrabPass") && self.float("_DistortionEnabled").is_none(),
            None => self.shader.name.to_lowercase().contains("distortion"),
        }
    }

    /// Reports what the shader does and a converted material does not.
    pub fn report(&self) {
        let (Shader { name, formula, is_simplified, .. }, material) = (&self.shader, &self.layers[0]);
        let shader = material.get("m_Shader");
        match formula {
            None if self.only_distorts() => {
                shader.approximated(format!("{name} bends the picture behind it; a faint haze stands in"))
            }
            None => shader.approximated(format!("{name} is drawn by its texture, colour and blending alone")),
            Some(_) if *is_simplified => shader.approximated(format!("{name} is drawn as an unlit texture and colour")),
            Some(_) => {}
        }
        if self.has_particle_options() {
            if self.float("_BlendOp").is_some_and(|operation| ![0.0, REVERSE_SUBTRACT].contains(&operation)) {
                material.get("_BlendOp").approximated("the blend operation is addition");
            }
            for (property, what) in [
                ("_ColorMode", "the particle's colour multiplies the texture"),
                ("_SoftParticlesEnabled", "particles do not fade where they meet other things"),
                ("_CameraFadingEnabled", "particles do not fade near the camera"),
                ("_DistortionEnabled", "there is no distortion"),
            ] {
                if self.mode(property) != 0 {
                    material.get(property).approximated(what);
                }
            }
        }
    }
}
