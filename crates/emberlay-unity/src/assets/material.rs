//! Materials. One keeps the properties of every shader that it has had, so its shader says which of them count.

use std::rc::Rc;

use emberlay::particles::{Blend, Color, DissolveDesc, MaterialDesc, Wrap};
use glam::Vec2;

use super::{
    Assets, Texture, built_in, or_missing,
    shader::{Blending, Formula, Shader, TINT, blending},
    stand_in,
};
use crate::{
    Cause,
    source::{Field, Guid, Objects, Reference, Value, parse_objects},
};

const OPAQUE_QUEUE: i32 = 2000;
const TRANSPARENT_QUEUE: i32 = 3000;
/// The most materials in a chain of variants.
const MAX_VARIANTS: usize = 16;

/// The materials that come with the Universal Render Pipeline, which lies outside most copies of a project.
const URP_PARTICLES: Guid = Guid::known("e823cd5b5d27c0f4b8256e7c12ee3e6d");
const URP_PLAIN: [Guid; 3] = [
    Guid::known("a97c105638bdf8b4a8650670310a4cd3"),
    Guid::known("9dfc825aed78fcd4ba02077103263b40"),
    Guid::known("31321ba15b8f8eb4c954353edc038b1d"),
];

/// What a material is drawn on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Surface {
    Billboard,
    /// A mesh or a strip, whose texture coordinates may leave the texture.
    Mesh,
    /// Something that brings a texture of its own.
    Sprite,
}

/// A converted material.
pub(crate) struct Material {
    pub look: MaterialDesc,
    pub queue: i32,
    /// It only bends the picture behind it, so it has nothing of its own to show.
    pub is_invisible: bool,
    /// The set of custom data, and the number in it, that moves the dissolve.
    pub dissolve_source: Option<(u32, u32)>,
}

impl Default for Material {
    fn default() -> Self {
        Self { look: MaterialDesc::new(), queue: TRANSPARENT_QUEUE, is_invisible: false, dissolve_source: None }
    }
}

/// The saved properties of a material and of those that it is a variant of, nearest first.
struct Properties<'a> {
    layers: Vec<Field<'a>>,
    shader: Shader,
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
            let is_used = |name| self.shader.source.as_ref().is_none_or(|source| source.mentions(name));
            named.filter(move |(name, _)| is_used(name)).map(|(name, value)| (name, layer.get(name).holding(value)))
        })
    }

    fn find(&self, group: &str, name: &str) -> Option<Field<'a>> {
        self.all(group).find(|property| property.0 == name).map(|property| property.1)
    }

    fn float(&self, name: &str) -> Option<f32> {
        self.find("m_Floats", name).or_else(|| self.find("m_Ints", name)).map(|field| field.as_number(0.0))
    }

    fn mode(&self, name: &str) -> i64 {
        self.float(name).unwrap_or(0.0) as i64
    }

    fn color(&self, name: &str) -> Option<Color> {
        self.find("m_Colors", name).map(|field| field.as_color(Color::WHITE))
    }

    fn has_keyword(&self, keyword: &str) -> bool {
        let material = &self.layers[0];
        let listed = material.value.get("m_ValidKeywords").items().iter().map(Value::text);
        material.text("m_ShaderKeywords").split_whitespace().chain(listed).any(|word| word == keyword)
    }

    /// Whether it is made for the shaders of NOVA, which have many files but one set of properties.
    fn is_nova(&self) -> bool {
        self.shader.formula.is_none() && self.float("_TintAreaMode").and(self.float("_BlendSrc")).is_some()
    }

    fn saved_factors(&self) -> Option<(i64, i64)> {
        const NAMES: [[&str; 2]; 4] = [
            ["_BlendSrc", "_BlendDst"],
            ["_SrcBlend", "_DstBlend"],
            ["_BUILTIN_SrcBlend", "_BUILTIN_DstBlend"],
            ["_Src", "_Dst"],
        ];
        let pair =
            |[source, destination]: [&str; 2]| Some((self.float(source)? as i64, self.float(destination)? as i64));
        NAMES.into_iter().skip(self.shader.formula.is_some().into()).find_map(pair)
    }

    /// `None` if nothing tells.
    fn blending(&self) -> Option<Blending> {
        let factors = match (self.shader.formula, &self.shader.source) {
            (Some(Formula::Fixed(blending, _)), _) => return Some(blending),
            (Some(_), _) => self.saved_factors().or(Some((1, 0))),
            (None, Some(source)) => source.blend_factors(|name| self.float(name)).or_else(|| {
                // A surface shader asks for blending in its pragma.
                Some(if source.queue().is_some_and(|queue| queue > 2500) { (5, 10) } else { (1, 0) })
            }),
            // Every new material starts with the Standard shader's opaque factors, and keeps them.
            (None, None) => self.saved_factors().filter(|&factors| factors != (1, 0) || self.is_nova()),
        };
        let Some((source, destination)) = factors else {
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
        let premultiplies =
            self.shader.source.as_ref().map_or(self.shader.formula.is_some(), |source| source.premultiplies());
        Some(match blending(source, destination) {
            Some(Blending::Blend(Blend::Premultiplied)) if premultiplies => Blending::Blend(Blend::Alpha),
            Some(blending) => blending,
            None => {
                self.layers[0]
                    .approximated(format!("blend factors {source} and {destination} are drawn as alpha blending"));
                Blending::Blend(Blend::Alpha)
            }
        })
    }

    fn tint_property(&self) -> Option<&'static str> {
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
    fn texture_slot(&self) -> Option<Field<'a>> {
        let slot = |name| self.find("m_TexEnvs", name);
        let is_filled = |slot: &Field| slot.reference("m_Texture").is_some();
        match self.shader.formula {
            Some(Formula::Fixed(..) | Formula::Standard) => slot("_MainTex"),
            Some(_) => slot("_BaseMap"),
            None if self.is_nova() => slot("_BaseMap"),
            None => {
                const DATA: [&str; 14] = [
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
                ];
                let usual = ["_MainTex", "_BaseMap", "_BaseColorMap", "_UnlitColorMap"].into_iter().filter_map(slot);
                let is_colour = |name: &str| !DATA.iter().any(|word| name.to_lowercase().contains(word));
                let others = self.all("m_TexEnvs").filter(|property| is_colour(property.0)).map(|property| property.1);
                usual.chain(others).find(is_filled)
            }
        }
    }

    fn only_distorts(&self) -> bool {
        match &self.shader.source {
            Some(source) => source.mentions("GrabPass"),
            None => self.shader.name.to_lowercase().contains("distortion"),
        }
    }

    /// Reports what the shader does and a converted material does not.
    fn report(&self) {
        let (Shader { name, formula, is_simplified, .. }, material) = (&self.shader, &self.layers[0]);
        let shader = material.get("m_Shader");
        match formula {
            None if self.only_distorts() => {
                shader.dropped(format!("{name} bends the picture behind it, and is not drawn"))
            }
            None => shader.approximated(format!("{name} is drawn by its texture, colour and blending alone")),
            Some(_) if *is_simplified => shader.approximated(format!("{name} is drawn as an unlit texture and colour")),
            Some(_) => {}
        }
        if matches!(formula, Some(Formula::Standard | Formula::UniversalParticles)) {
            for (property, what) in [
                ("_ColorMode", "the particle's colour multiplies the texture"),
                ("_BlendOp", "the blend operation is addition"),
                ("_DistortionEnabled", "there is no distortion"),
                ("_FlipbookBlending", "frames do not blend"),
                ("_FlipbookMode", "frames do not blend"),
            ] {
                if self.mode(property) != 0 {
                    material.get(property).approximated(what);
                }
            }
        }
    }
}

impl Assets<'_> {
    /// The material that a field points at: in a file of its own, or among `objects`.
    pub fn material(&self, field: &Field, objects: &Objects, surface: Surface) -> Material {
        let stand_in = Material::default();
        let Some(reference) = field.value.reference() else { return stand_in };
        if built_in(reference).is_some_and(|id| [10301, 10308].contains(&id)) || reference.guid == Some(URP_PARTICLES) {
            return Material { look: MaterialDesc::new().texture(stand_in::DOT), ..stand_in };
        }
        if reference.guid.is_some_and(|guid| guid.is_built_in() || URP_PLAIN.contains(&guid)) {
            let is_lit = [10302, 10303].contains(&reference.id) || reference.guid == Some(URP_PLAIN[2]);
            let queue = if is_lit { OPAQUE_QUEUE } else { TRANSPARENT_QUEUE };
            return Material { look: MaterialDesc::new().texture(stand_in::WHITE), queue, ..stand_in };
        }
        let Some(saved) = or_missing(self.variants(reference, objects), field, "a plain material stands in") else {
            return stand_in;
        };
        let layers: Vec<_> =
            saved.iter().map(|(name, body)| field.elsewhere(body, format!("{name}: Material"))).collect();
        let shader = self.shader(layers.iter().find_map(|layer| layer.reference("m_Shader")));
        self.convert(&Properties { layers, shader }, surface)
    }

    /// A material and its parents, each with the name of its file.
    fn variants(&self, first: Reference, objects: &Objects) -> Result<Vec<(String, Value)>, String> {
        let (mut chain, mut next) = (Vec::new(), Some(first));
        while let Some(reference) = next.filter(|_| chain.len() < MAX_VARIANTS) {
            let (name, body) = match reference.guid {
                None => objects
                    .get(&reference.id)
                    .map(|object| (object.body.get("m_Name").text().into(), object.body.clone()))
                    .ok_or("the file does not hold this material")?,
                Some(guid) => self.load(guid, "material", |asset| {
                    if ["fbx", "obj"].contains(&&*asset.extension()) {
                        return Err(Cause::invalid("materials inside a model are not read"));
                    }
                    let mut all = parse_objects(&asset.read()?)?;
                    all.retain(|object| &*object.class == "Material");
                    let found = all.iter().find(|object| object.id == reference.id).or(all.first());
                    Ok((
                        asset.name().into_owned(),
                        found.ok_or_else(|| Cause::invalid("it holds no material"))?.body.clone(),
                    ))
                })?,
            };
            next = body.get("m_Parent").reference();
            chain.push((name, body));
        }
        Ok(chain)
    }

    fn convert(&self, properties: &Properties, surface: Surface) -> Material {
        properties.report();
        let (shader, mut look) = (&properties.shader, MaterialDesc::new());
        let slot = properties.texture_slot().filter(|_| surface != Surface::Sprite && !properties.only_distorts());
        let field = slot.as_ref().map(|slot| slot.get("m_Texture"));
        let reference = field.as_ref().and_then(|field| field.value.reference());
        let is_dot = reference.and_then(built_in).is_some_and(|id| stand_in::PARTICLE_TEXTURES.contains(&id));
        let texture = field.filter(|_| !is_dot).and_then(|field| self.texture(&field, "a plain texture stands in"));
        // A billboard whose texture has no alpha is made to be added: any other blending would show its square.
        let is_glow = surface == Surface::Billboard && texture.as_ref().is_some_and(|texture| texture.is_opaque());
        let blending =
            properties.blending().unwrap_or(Blending::Blend(if is_glow { Blend::Additive } else { Blend::Alpha }));

        if let Some(name) = properties.tint_property() {
            let doubles = name == TINT && !properties.is_nova();
            look.tint =
                properties.color(name).unwrap_or(if doubles { Color::new(0.5, 0.5, 0.5, 0.5) } else { Color::WHITE });
            if doubles {
                (look.intensity, look.tint.a) = (2.0, look.tint.a * 2.0);
            }
        }
        if properties.has_keyword("_ALPHATEST_ON") || properties.has_keyword("_ALPHATEST_ENABLED") {
            look.cutoff = properties.float("_Cutoff").unwrap_or(0.5).clamp(0.0, 1.0);
        }
        let mut texture = texture;
        match blending {
            // The soft dot is not premultiplied, as the editor's own is.
            Blending::Blend(Blend::Premultiplied) if texture.is_none() => {}
            Blending::Blend(blend) => look.blend = blend,
            Blending::Opaque if look.cutoff > 0.0 => {}
            Blending::Opaque => {
                look.tint.a = 1.0;
                texture = texture.map(|own| {
                    if own.is_opaque() { own } else { own.changed("opaque", |[r, g, b, _]| [r, g, b, 255]) }
                });
            }
        }
        match (texture, slot) {
            (Some(texture), Some(slot)) => {
                if shader.formula != Some(Formula::UniversalParticles) {
                    let (tiling, offset) = (slot.vec2("m_Scale", Vec2::ONE), slot.vec2("m_Offset", Vec2::ZERO));
                    // Unity's v runs up.
                    (look.tiling, look.offset) = (tiling, Vec2::new(offset.x, 1.0 - tiling.y - offset.y));
                }
                self.apply_texture(&mut look, &texture, surface);
            }
            _ if is_dot => look.texture = Some(stand_in::DOT.into()),
            // An unknown shader without a texture most likely computes a soft shape.
            _ if reference.is_none() && (shader.formula.is_some() || properties.is_nova()) => {
                look.texture = Some(stand_in::WHITE.into())
            }
            _ => {}
        }
        if shader.formula.is_some() && properties.has_keyword("_EMISSION") {
            add_emission(&mut look, properties.color("_EmissionColor").unwrap_or(Color::BLACK), &properties.layers[0]);
        }

        let usual = if blending == Blending::Opaque { OPAQUE_QUEUE } else { TRANSPARENT_QUEUE };
        let custom =
            properties.layers[0].integer("m_CustomRenderQueue", -1).try_into().ok().filter(|&queue| queue >= 0);
        let queue = custom.or_else(|| shader.source.as_ref()?.queue()).unwrap_or(usual);
        let mut material = Material { look, queue, is_invisible: properties.only_distorts(), dissolve_source: None };
        if properties.is_nova() {
            self.add_nova_features(properties, &mut material);
        }
        material
    }

    /// Gives a material this texture, sampled as its import settings say.
    pub fn apply_texture(&self, look: &mut MaterialDesc, texture: &Rc<Texture>, surface: Surface) {
        let is_moved = (look.tiling, look.offset) != (Vec2::ONE, Vec2::ZERO);
        let assumed = if is_moved { Wrap::Repeat } else { Wrap::Clamp };
        look.wrap = Some(texture.wrap).filter(|&wrap| wrap != assumed && (is_moved || surface == Surface::Mesh));
        (look.texture, look.filter) = (Some(self.texture_path(texture)), texture.filter);
    }

    fn add_nova_features(&self, properties: &Properties, material: &mut Material) {
        let float = |name, default| properties.float(name).unwrap_or(default);
        if properties.mode("_EmissionAreaType") == 1 && properties.mode("_EmissionColorType") == 1 {
            material.look.intensity += float("_EmissionIntensity", 1.0).max(0.0);
        }
        let mode = properties.mode("_AlphaTransitionMode");
        let slot = properties.find("m_TexEnvs", "_AlphaTransitionMap").filter(|_| mode != 0);
        let Some(map) = slot.and_then(|slot| self.texture(&slot.get("m_Texture"), "nothing dissolves")) else { return };
        let channel = properties.mode("_AlphaTransitionMapChannelsX").clamp(0, 3) as usize;
        let map = if channel == 0 && map.is_opaque() {
            map
        } else {
            map.changed("dissolve", |pixel| [pixel[channel], pixel[channel], pixel[channel], 255])
        };
        // Mode 1 fades over the map's whole range.
        let softness = if mode == 1 { 1.0 } else { 1.0 - float("_DissolveSharpness", 0.5).clamp(0.0, 1.0) };
        let dissolve = DissolveDesc::new().map(self.texture_path(&map)).softness(softness);
        material.look.dissolve = Some(dissolve.amount(float("_AlphaTransitionProgress", 0.0)));
        // The units count the set from 1, and the tens are the number in it.
        let source = properties.mode("_AlphaTransitionProgressCoord").clamp(0, 99) as u32;
        material.dissolve_source = (source % 10).checked_sub(1).map(|set| (set, source / 10));
    }
}

fn add_emission(look: &mut MaterialDesc, emission: Color, material: &Field) {
    if emission.with_alpha(1.0) != Color::BLACK {
        material.get("_EmissionColor").approximated("the emission is added to the tint");
        look.tint =
            Color::new(look.tint.r + emission.r, look.tint.g + emission.g, look.tint.b + emission.b, look.tint.a);
    }
}
