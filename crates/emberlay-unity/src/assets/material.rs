//! Materials: found by reference, and converted.

use std::rc::Rc;

use emberlay::particles::{Blend, Color, Cull, MaterialDesc, Wrap};
use glam::Vec2;

use super::{
    Assets, Texture,
    blend::Blending,
    built_in, nova, or_missing,
    properties::Properties,
    queue,
    shader::{Formula, TINT},
    shader_source::ShaderSource,
    stand_in,
};
use crate::source::{Field, Guid, Objects, Value};

/// Stands in for a shader that only bends the picture behind it.
const HAZE: Color = Color::new(1.0, 1.0, 1.0, 0.1);
/// The opacity of a mesh or strip whose picture is not known. A solid one would hide the rest of the effect.
const FAINT_OPACITY: f32 = 0.25;
/// Channels below this count as black, since compression leaves noise there.
const NEAR_BLACK: u8 = 8;

/// The materials that come with the Universal Render Pipeline, which lies outside most copies of a project.
const URP_PARTICLES: Guid = Guid::known("e823cd5b5d27c0f4b8256e7c12ee3e6d");
const URP_LIT: Guid = Guid::known("31321ba15b8f8eb4c954353edc038b1d");
const URP_PLAIN: [Guid; 3] =
    [Guid::known("a97c105638bdf8b4a8650670310a4cd3"), Guid::known("9dfc825aed78fcd4ba02077103263b40"), URP_LIT];

/// What a material is drawn on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Surface {
    Billboard,
    /// A mesh particle or a strip, whose texture coordinates may leave the texture.
    Mesh,
    /// The same for the mesh of a `MeshRenderer`, which is more often solid.
    Model,
    /// Something that brings a texture of its own.
    Sprite,
}

impl Surface {
    fn is_mesh(self) -> bool {
        matches!(self, Self::Mesh | Self::Model)
    }
}

/// A converted material.
pub(crate) struct Material {
    pub desc: MaterialDesc,
    pub queue: i32,
    pub cull: Cull,
    /// How it shows a mesh, if it hides what lies behind.
    pub solid: Option<SolidShading>,
    /// Whether a particle's own colour shows. Shaders that are made for models ignore it.
    pub takes_vertex_colors: bool,
    /// Whether a sheet's frames fade into each other. `None` if the shader is not known.
    pub blends_frames: Option<bool>,
    /// The number that moves the dissolve.
    pub dissolve_source: Option<CustomDataSlot>,
}

/// One number of a particle system's Custom Data module, which a shader looks for in the `TEXCOORD` after its set's number.
#[derive(Clone, Copy)]
pub(crate) struct CustomDataSlot {
    pub set: u32,
    pub index: u32,
}

/// A material that hides what lies behind it.
#[derive(Clone, Copy)]
pub(crate) struct SolidShading {
    pub is_lit: bool,
    pub takes_vertex_colors: bool,
    /// Whether the shader is known, so that its being opaque is no guess.
    pub is_certain: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            desc: MaterialDesc::new(),
            queue: queue::TRANSPARENT,
            cull: Cull::Nothing,
            solid: None,
            takes_vertex_colors: true,
            blends_frames: Some(false),
            dissolve_source: None,
        }
    }
}

impl Material {
    /// Stands in on a mesh or strip for a material that is not to be had.
    pub fn faint() -> Self {
        Self { desc: MaterialDesc::new().tint(Color::WHITE.with_alpha(FAINT_OPACITY)), ..Self::default() }
    }
}

impl Assets<'_> {
    /// The material that a field points at: in a file of its own, or among `objects`.
    pub fn material(&self, field: &Field, objects: &Objects, surface: Surface) -> Material {
        self.material_with(field, objects, surface, &Value::Absent)
    }

    /// The same under the `overrides` that clips set in a renderer's `material`.
    pub fn material_with(&self, field: &Field, objects: &Objects, surface: Surface, overrides: &Value) -> Material {
        let stand_in = Material::default();
        let Some(reference) = field.value.reference() else { return stand_in };
        if built_in::id(reference).is_some_and(|id| built_in::PARTICLE_MATERIALS.contains(&id))
            || reference.guid == Some(URP_PARTICLES)
        {
            return Material { desc: MaterialDesc::new().texture(stand_in::DOT), ..stand_in };
        }
        if reference.guid.is_some_and(|guid| guid.is_built_in() || URP_PLAIN.contains(&guid)) {
            let is_lit = built_in::LIT_MATERIALS.contains(&reference.id) || reference.guid == Some(URP_LIT);
            if is_lit {
                field.approximated("the default material is drawn as an unlit colour");
            }
            let plain = Material { desc: MaterialDesc::new().texture(stand_in::WHITE), ..stand_in };
            let solid = Some(SolidShading { is_lit, takes_vertex_colors: false, is_certain: true });
            let takes_vertex_colors = false;
            return match is_lit {
                true => Material { queue: queue::GEOMETRY, cull: Cull::Back, solid, takes_vertex_colors, ..plain },
                false => plain,
            };
        }
        let instead = if surface.is_mesh() { "a faint colour stands in" } else { "a plain material stands in" };
        let Some(saved) = or_missing(self.variants(reference, field, objects), field, instead) else {
            return if surface.is_mesh() { Material::faint() } else { stand_in };
        };
        let layers: Vec<_> = saved.iter().map(|layer| layer.fields(field)).collect();
        let shader = self.shader(layers.iter().find_map(|layer| layer.reference("m_Shader")));
        let mut properties = Properties { layers, shader };
        let overridden = properties.with_overrides(overrides);
        if let Some(overridden) = &overridden {
            properties.layers[0] = properties.layers[0].clone().with_value(overridden);
        }
        self.convert(&properties, surface)
    }

    fn convert(&self, properties: &Properties, surface: Surface) -> Material {
        properties.report();
        if properties.only_distorts() {
            return Material { desc: MaterialDesc::new().texture(stand_in::DOT).tint(HAZE), ..Material::default() };
        }
        let shader = &properties.shader;
        let mut desc = self.tinted(properties).cutoff(properties.cutoff());
        let slot = properties.texture_slot().filter(|_| surface != Surface::Sprite);
        let field = slot.as_ref().map(|slot| slot.get("m_Texture"));
        let reference = field.as_ref().and_then(|field| field.value.reference());
        let is_dot = reference.and_then(built_in::id).is_some_and(|id| built_in::PARTICLE_TEXTURES.contains(&id));
        let texture = field.filter(|_| !is_dot).and_then(|field| self.texture(&field, "a plain texture stands in"));
        let mut texture = texture.map(|texture| nova::with_luminance_transparency(properties, texture));
        if shader.formula.is_none() && properties.mode("_SingleChannel") != 0 {
            texture = texture.map(|own| own.map_pixels("alpha", |[red, ..]| [255, 255, 255, red]));
        }
        let blending =
            properties.blending().unwrap_or_else(|| guess_blending(properties, &desc, texture.as_deref(), surface));
        texture = set_blending(&mut desc, blending, texture);
        if shader.formula.is_some() && properties.has_keyword("_EMISSION") {
            add_emission(&mut desc, properties.color("_EmissionColor").unwrap_or(Color::BLACK), &properties.layers[0]);
        }

        let mut is_solid = blending == Blending::Opaque;
        // NOVA's other modes take their picture from an array or a volume.
        let is_known = shader.formula.is_some() || (properties.is_nova() && properties.mode("_BaseMapMode") == 0);
        match (texture, slot) {
            (Some(texture), Some(slot)) => {
                if shader.formula != Some(Formula::UniversalParticles) {
                    let tiling = slot.vec2("m_Scale", Vec2::ONE);
                    let offset = slot.vec2("m_Offset", Vec2::ZERO);
                    // Unity's v runs up.
                    desc.tiling = tiling;
                    desc.offset = Vec2::new(offset.x, 1.0 - tiling.y - offset.y);
                }
                self.apply_texture(&mut desc, &texture, surface);
            }
            _ if is_dot => desc.texture = Some(stand_in::DOT.into()),
            _ if reference.is_none() && is_known => desc.texture = Some(stand_in::WHITE.into()),
            // The texture is missing, or the shader computes a shape. A billboard is then a soft dot.
            _ if surface.is_mesh() && (!is_solid || desc.cutoff > 0.0) => {
                properties.layers[0].approximated("it has no texture to show; a faint colour stands in");
                make_faint(&mut desc);
                is_solid = false;
            }
            _ => {}
        }

        let queue = properties.queue().unwrap_or(if is_solid { queue::GEOMETRY } else { queue::TRANSPARENT });
        let is_lit = shader.formula.map_or(!shader.name.to_lowercase().contains("unlit"), |_| shader.is_simplified);
        let takes_vertex_colors =
            shader.formula.is_none() || shader.name.contains("Particles") || shader.name.starts_with("UI/");
        let solid =
            is_solid.then_some(SolidShading { is_lit, takes_vertex_colors, is_certain: shader.formula.is_some() });
        let cull = properties.cull();
        let blends_frames = properties.blends_frames();
        let mut material =
            Material { desc, queue, cull, solid, takes_vertex_colors, blends_frames, dissolve_source: None };
        if properties.is_nova() {
            self.add_nova_features(properties, &mut material);
        }
        material
    }

    /// A material with nothing but the colour of these properties.
    fn tinted(&self, properties: &Properties) -> MaterialDesc {
        let Some(name) = properties.tint_property() else { return MaterialDesc::new() };
        let doubles = name == TINT && !properties.is_nova();
        let mut tint =
            properties.color(name).unwrap_or(if doubles { Color::new(0.5, 0.5, 0.5, 0.5) } else { Color::WHITE });
        // A graph often wires only the colour, and its alpha is then saved as 0.
        let is_graph = properties.shader.source.as_ref().is_some_and(ShaderSource::is_graph);
        if tint.a == 0.0 && is_graph {
            tint.a = 1.0;
        }
        // A shader doubles the numbers that it is given: light in a linear project, and sRGB in any other.
        let Color { r, g, b, a } = tint;
        match doubles {
            true if self.settings.is_linear => MaterialDesc::new().tint(tint.with_alpha(a * 2.0)).intensity(2.0),
            true => MaterialDesc::new().tint(Field::snapped_to_bytes(Color::new(r * 2.0, g * 2.0, b * 2.0, a * 2.0))),
            false => MaterialDesc::new().tint(tint),
        }
    }

    /// Gives a material this texture, sampled as its import settings say.
    pub fn apply_texture(&self, desc: &mut MaterialDesc, texture: &Rc<Texture>, surface: Surface) {
        let sampling = texture.sampling;
        let is_moved = (desc.tiling, desc.offset) != (Vec2::ONE, Vec2::ZERO);
        let wraps = is_moved || surface.is_mesh();
        desc.wrap = Some(sampling.wrap_across).filter(|&wrap| wraps && (wrap != Wrap::Repeat || !is_moved));
        desc.wrap_down = Some(sampling.wrap_down).filter(|&wrap| wraps && wrap != sampling.wrap_across);
        // A gamma project converts no texture, so the flag means nothing there.
        desc.linear_texture = sampling.is_linear && self.settings.is_linear;
        desc.texture = Some(self.texture_path(texture));
        desc.filter = sampling.filter;
    }
}

/// For a shader of which nothing is known.
fn guess_blending(
    properties: &Properties,
    desc: &MaterialDesc,
    texture: Option<&Texture>,
    surface: Surface,
) -> Blending {
    let is_opaque = texture.map(Texture::is_opaque);
    let on_black = texture.is_some_and(|texture| texture.rgba[..3].iter().all(|&channel| channel < NEAR_BLACK));
    // Saved opaque factors prove little. Without a texture, a model also needs a colour that paint could have.
    let is_painted =
        desc.tint != Color::WHITE && brightest(desc.tint) <= 1.0 && properties.tint_property() != Some(TINT);
    let may_be_solid =
        is_opaque.map_or(surface == Surface::Model && is_painted, |is_opaque| is_opaque && surface.is_mesh());
    let is_late = properties.queue().is_some_and(|queue| queue >= queue::TRANSPARENT);
    // A glow without alpha is made to be added: any other blending would show its square.
    if is_opaque == Some(true) && (on_black || surface == Surface::Billboard) {
        Blending::Blend(Blend::Additive)
    } else if may_be_solid && !is_late && desc.tint.a >= 1.0 && properties.saved_factors().is_some() {
        Blending::Opaque
    } else {
        Blending::Blend(Blend::Alpha)
    }
}

/// Makes a material blend in this way, and gives the texture that it then needs.
fn set_blending(desc: &mut MaterialDesc, blending: Blending, texture: Option<Rc<Texture>>) -> Option<Rc<Texture>> {
    match blending {
        // The soft dot is not premultiplied, as the editor's own is.
        Blending::Blend(Blend::Premultiplied) if texture.is_none() => {}
        Blending::Blend(blend) => desc.blend = blend,
        Blending::Opaque if desc.cutoff > 0.0 => {}
        Blending::Opaque => {
            desc.tint.a = 1.0;
            let opaque = |[r, g, b, _]: [u8; 4]| [r, g, b, 255];
            return texture.map(|own| if own.is_opaque() { own } else { own.map_pixels("opaque", opaque) });
        }
        Blending::Subtract => {
            desc.tint = Color::BLACK.with_alpha(desc.tint.a * brightest(desc.tint).min(1.0));
            let shade = |[r, g, b, a]: [u8; 4]| [0, 0, 0, (u16::from(r.max(g).max(b)) * u16::from(a) / 255) as u8];
            return texture.map(|own| own.map_pixels("shade", shade));
        }
    }
    texture
}

fn brightest(color: Color) -> f32 {
    color.r.max(color.g).max(color.b)
}

fn make_faint(desc: &mut MaterialDesc) {
    let (Color { r, g, b, a }, excess) = (desc.tint, brightest(desc.tint).max(1.0));
    desc.tint = Color::new(r / excess, g / excess, b / excess, a.min(1.0) * FAINT_OPACITY);
    desc.cutoff = 0.0;
}

fn add_emission(desc: &mut MaterialDesc, emission: Color, material: &Field) {
    if emission.with_alpha(1.0) != Color::BLACK {
        material.get("_EmissionColor").approximated("the emission is added to the tint");
        desc.tint =
            Color::new(desc.tint.r + emission.r, desc.tint.g + emission.g, desc.tint.b + emission.b, desc.tint.a);
    }
}
