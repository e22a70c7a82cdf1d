//! Materials: found by reference, and converted.

use std::rc::Rc;

use emberlay::particles::{Blend, Color, MaterialDesc, Wrap};
use glam::Vec2;

use super::{
    Assets, Texture, built_in, nova, or_missing,
    properties::Properties,
    shader::{Blending, Formula, Source, TINT},
    stand_in,
};
use crate::{
    Cause,
    source::{Field, Guid, Objects, Reference, Value, parse_objects},
};

const OPAQUE_QUEUE: i32 = 2000;
const TRANSPARENT_QUEUE: i32 = 3000;
/// Stands in for a shader that only bends the picture behind it.
const HAZE: Color = Color::new(1.0, 1.0, 1.0, 0.1);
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
    /// How it shows a mesh, if it hides what lies behind.
    pub solid: Option<Solid>,
    /// Whether a particle's own colour shows. Shaders that are made for models ignore it.
    pub takes_vertex_colors: bool,
    /// The set of custom data, and the number in it, that moves the dissolve.
    pub dissolve_source: Option<(u32, u32)>,
}

/// A material that hides what lies behind it.
#[derive(Clone, Copy)]
pub(crate) struct Solid {
    pub is_lit: bool,
    pub takes_vertex_colors: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            look: MaterialDesc::new(),
            queue: TRANSPARENT_QUEUE,
            solid: None,
            takes_vertex_colors: true,
            dissolve_source: None,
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
            let solid = is_lit.then_some(Solid { is_lit, takes_vertex_colors: false });
            let queue = if is_lit { OPAQUE_QUEUE } else { TRANSPARENT_QUEUE };
            return Material { look: MaterialDesc::new().texture(stand_in::WHITE), queue, solid, ..stand_in };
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
        if properties.only_distorts() {
            return Material { look: MaterialDesc::new().texture(stand_in::DOT).tint(HAZE), ..Material::default() };
        }
        let (shader, mut look) = (&properties.shader, MaterialDesc::new());
        let slot = properties.texture_slot().filter(|_| surface != Surface::Sprite);
        let field = slot.as_ref().map(|slot| slot.get("m_Texture"));
        let reference = field.as_ref().and_then(|field| field.value.reference());
        let is_dot = reference.and_then(built_in).is_some_and(|id| stand_in::PARTICLE_TEXTURES.contains(&id));
        let texture = field.filter(|_| !is_dot).and_then(|field| self.texture(&field, "a plain texture stands in"));
        let mut texture = texture.map(|texture| nova::with_luminance_transparency(properties, texture));
        if shader.formula.is_none() && properties.mode("_SingleChannel") != 0 {
            texture = texture.map(|own| own.changed("alpha", |[red, ..]| [255, 255, 255, red]));
        }
        let blending = properties.blending().unwrap_or_else(|| guess_blending(properties, texture.as_deref(), surface));

        if let Some(name) = properties.tint_property() {
            let doubles = name == TINT && !properties.is_nova();
            look.tint =
                properties.color(name).unwrap_or(if doubles { Color::new(0.5, 0.5, 0.5, 0.5) } else { Color::WHITE });
            // A graph often wires only the colour, and its alpha is then saved as 0.
            if look.tint.a == 0.0 && shader.source.as_ref().is_some_and(Source::is_graph) {
                look.tint.a = 1.0;
            }
            if doubles {
                (look.intensity, look.tint.a) = (2.0, look.tint.a * 2.0);
            }
        }
        if properties.has_keyword("_ALPHATEST_ON") || properties.has_keyword("_ALPHATEST_ENABLED") {
            look.cutoff = properties.float("_Cutoff").unwrap_or(0.5).clamp(0.0, 1.0);
        }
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
        let is_lit = shader.formula.map_or(!shader.name.to_lowercase().contains("unlit"), |_| shader.is_simplified);
        let takes_vertex_colors =
            shader.formula.is_none() || shader.name.contains("Particles") || shader.name.starts_with("UI/");
        if surface == Surface::Mesh && blending != Blending::Opaque && properties.mode("_Cull") != 0 {
            properties.layers[0].get("_Cull").approximated("both sides of a mesh are drawn");
        }
        let solid = (blending == Blending::Opaque).then_some(Solid { is_lit, takes_vertex_colors });
        let mut material = Material { look, queue, solid, takes_vertex_colors, dissolve_source: None };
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
}

/// For a shader of which nothing is known.
fn guess_blending(properties: &Properties, texture: Option<&Texture>, surface: Surface) -> Blending {
    let is_opaque = texture.map(Texture::is_opaque);
    let on_black = texture.is_some_and(|texture| texture.rgba[..3].iter().all(|&channel| channel < 8));
    let tint = properties.tint_property().and_then(|name| properties.color(name)).unwrap_or(Color::WHITE);
    match surface {
        // A glow without alpha is made to be added: any other blending would show its square.
        _ if is_opaque == Some(true) && (on_black || surface == Surface::Billboard) => Blending::Blend(Blend::Additive),
        Surface::Mesh if is_opaque != Some(false) && tint.a >= 1.0 && properties.saved_factors().is_some() => {
            Blending::Opaque
        }
        _ => Blending::Blend(Blend::Alpha),
    }
}

fn add_emission(look: &mut MaterialDesc, emission: Color, material: &Field) {
    if emission.with_alpha(1.0) != Color::BLACK {
        material.get("_EmissionColor").approximated("the emission is added to the tint");
        look.tint =
            Color::new(look.tint.r + emission.r, look.tint.g + emission.g, look.tint.b + emission.b, look.tint.a);
    }
}
