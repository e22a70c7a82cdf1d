//! A particle system's renderer, and the modules that only change what is drawn.

use emberlay::{
    ColorSpace,
    particles::{
        Alignment, Angles, Color, ColorValue, Cull, Draw, DrawMode, Emitter, Gradient, MaterialDesc, Sheet, SheetRow,
        SheetTiming, SortMode, Space, TextureMode, Trail, TrailMode,
    },
};
use glam::{UVec2, Vec2, Vec3};

use super::{
    EffectBuilder, SortKey,
    streams::{custom_data, streams_frame_blend},
    tidy,
};
use crate::{
    assets::{Material, Sprite, Surface},
    source::{Field, GameObject},
};

const MAX_FRAMES: u32 = emberlay::particles::Sprite::FRAMES;
/// The most that an effect allows.
const MAX_RIBBONS: u32 = 1024;
/// Unity's default, as a share of the screen.
const DEFAULT_MAX_PARTICLE_SIZE: f32 = 0.5;
/// The `serializedVersion` of a renderer in Unity 2017.1.
const MESH_ALIGNMENT_VERSION: i64 = 4;

// Choices of the modules, by Unity's numbers.
const SHEET_OF_SPRITES: i64 = 1;
const WHOLE_SHEET: i64 = 0;
const ROW_CUSTOM: i64 = 0;
const ROW_RANDOM: i64 = 1;
const TEXTURE_STATIC: i64 = 4;

impl EffectBuilder<'_> {
    pub(super) fn add_drawing(&self, object: &GameObject, system: &Field, emitter: &mut Emitter) -> SortKey {
        // The scripts that draw particles in a canvas switch the renderer off, and still use its settings.
        let is_in_canvas = object.component("UIParticleSystem").is_some()
            || self.hierarchy.ancestry(object.id).any(|above| above.component("UIParticle").is_some());
        let renderer = object.component("ParticleSystemRenderer");
        let Some(renderer) = renderer.filter(|renderer| is_in_canvas || renderer.flag("m_Enabled", true)) else {
            emitter.draw.mode = DrawMode::Hidden;
            return SortKey::default();
        };
        emitter.draw = self.draw(renderer);
        emitter.depth_bias = renderer.number("m_SortingFudge", 0.0);
        emitter.mask = self.sprite_mask(object, renderer);
        let mut slots = renderer.get("m_Materials").items();
        let own = object.component("UIParticleSystem").map(|graphic| graphic.get("m_Material"));
        let first = slots.next();
        let second = slots.next();
        let slot =
            own.filter(|own| own.value.reference().is_some()).or(first).unwrap_or_else(|| renderer.get("m_Materials"));

        let emits = !(emitter.rate.is_zero() && emitter.rate_over_distance.is_zero() && emitter.bursts.is_empty());
        let mut queue = Material::default().queue;
        if emitter.draw.mode != DrawMode::Hidden {
            if emits && slot.value.reference().is_none() {
                slot.missing("no material is set; a soft dot stands in");
            }
            let surface = if emitter.draw.mode == DrawMode::Mesh { Surface::Mesh } else { Surface::Billboard };
            let material =
                self.assets.material_with(&slot, self.hierarchy.objects, surface, renderer.value.get("material"));
            self.adapt_colors(renderer, &material, is_in_canvas, emitter);
            if material.solid.is_some() {
                slot.approximated("opaque particles have no depth buffer, and cover each other in the order drawn");
            }
            if emitter.draw.mode == DrawMode::Mesh {
                emitter.draw.cull = material.cull;
            } else if material.cull != Cull::Nothing && can_turn_its_back(emitter) {
                slot.approximated("both sides of a billboard are drawn");
            }
            emitter.custom_data = custom_data(system, renderer, &material);
            emitter.material = material.desc;
            queue = material.queue;
            let blends_frames = material.blends_frames.unwrap_or_else(|| streams_frame_blend(renderer));
            let sheet = system.module("UVModule").and_then(|module| self.sheet(&module, emitter));
            emitter.sheet = sheet.map(|sheet| sheet.blend_frames(blends_frames));
        }
        emitter.trail = system.module("TrailModule").map(|module| {
            let slot = second.filter(|slot| slot.value.reference().is_some());
            if slot.is_none() {
                module.missing("no trail material is set; a plain one stands in");
            }
            let material = slot.map(|slot| self.assets.material(&slot, self.hierarchy.objects, Surface::Mesh));
            trail(&module, material.unwrap_or_default())
        });
        self.sort_key(object, renderer, queue)
    }

    /// Changes the particles' colours to what the renderer and the shader make of them.
    fn adapt_colors(&self, renderer: &Field, material: &Material, is_in_canvas: bool, emitter: &mut Emitter) {
        if !material.takes_vertex_colors {
            emitter.color = ColorValue::WHITE;
            emitter.color_over_life = None;
            emitter.color_by_speed = None;
        }
        let is_light =
            self.assets.settings.is_linear && !is_in_canvas && !renderer.flag("m_ApplyActiveColorSpace", true);
        if is_light {
            let field = renderer.get("m_ApplyActiveColorSpace");
            field.approximated("colours are taken as light at their keys, and mix as sRGB between them");
        }
        let is_opaque = material.solid.is_some_and(|solid| solid.is_certain) && material.desc.cutoff == 0.0;
        let by_speed = emitter.color_by_speed.as_mut().map(|module| &mut module.color);
        for value in [Some(&mut emitter.color), emitter.color_over_life.as_mut(), by_speed].into_iter().flatten() {
            let (mut colors, gradients) = parts_of(value);
            for gradient in gradients {
                if is_opaque {
                    gradient.alphas.clear();
                }
                colors.extend(gradient.colors.iter_mut().map(|key| &mut key.1));
            }
            for color in colors {
                if is_light {
                    let [r, g, b] = [color.r, color.g, color.b].map(|light| tidy(ColorSpace::Linear.encode(light)));
                    *color = Color::new(r, g, b, color.a);
                }
                if is_opaque {
                    color.a = 1.0;
                }
            }
        }
    }

    fn draw(&self, renderer: &Field) -> Draw {
        use {Alignment::*, DrawMode::*, SortMode::*};
        let mode = renderer.choice("m_RenderMode", &[Billboard, Stretched, Horizontal, Vertical, Mesh, Hidden]);
        let mut draw = Draw::from(mode);
        match mode {
            Hidden => return draw,
            Stretched => {
                draw = Draw::stretched(renderer.number("m_LengthScale", 2.0), renderer.number("m_VelocityScale", 0.0));
                renderer.dropped_if_set("m_CameraVelocityScale", "there is no camera to move");
                if renderer.flag("m_FreeformStretching", false) {
                    renderer.get("m_FreeformStretching").approximated("particles stretch in the ordinary way");
                }
            }
            Mesh => {
                let slots = ["m_Mesh", "m_Mesh1", "m_Mesh2", "m_Mesh3"].map(|key| renderer.get(key));
                draw.meshes = slots
                    .iter()
                    .filter_map(|slot| self.assets.mesh(slot, "a square stands in"))
                    .map(|mesh| self.assets.mesh_path(&mesh))
                    .collect();
                if slots.iter().all(|slot| slot.value.reference().is_none()) {
                    slots[0].missing("no mesh is set; a square stands in");
                }
                if draw.meshes.is_empty() {
                    draw.mode = Billboard;
                }
                renderer.dropped_if_set("m_MeshDistribution", "every mesh is as likely as the others");
            }
            _ => {}
        }
        if matches!(mode, Billboard | Mesh) {
            draw.alignment = renderer.choice("m_RenderAlignment", &[View, World, Local, Facing, Velocity]);
        }
        // Before Unity 2017.1 a mesh turned with its emitter, whatever alignment was saved.
        if mode == Mesh && renderer.integer("serializedVersion", 1) < MESH_ALIGNMENT_VERSION {
            draw.alignment = Local;
        }
        draw.sort = renderer.choice(
            "m_SortMode",
            &[YoungestInFront, Distance, OldestInFront, YoungestInFront, Depth, DistanceReverse, DepthReverse],
        );
        draw.pivot = renderer.vec3("m_Pivot", Vec3::ZERO);
        draw.flip = renderer.vec3("m_Flip", Vec3::ZERO).clamp(Vec3::ZERO, Vec3::ONE);
        if mode != Mesh {
            draw.min_size = renderer.number("m_MinParticleSize", 0.0).max(0.0);
            // The default guards against a camera that comes too near, and would only shrink an effect that fills its frame.
            draw.max_size = Some(renderer.number("m_MaxParticleSize", DEFAULT_MAX_PARTICLE_SIZE).max(0.0))
                .filter(|&share| share < DEFAULT_MAX_PARTICLE_SIZE);
        }
        draw
    }

    fn sheet(&self, module: &Field, emitter: &mut Emitter) -> Option<Sheet> {
        if module.integer("uvChannelMask", -1) & 1 == 0 {
            module.get("uvChannelMask").dropped("the sheet does not act on the coordinates that the texture uses");
            return None;
        }
        let flip = Vec3::new(module.fraction("flipU", 0.0), module.fraction("flipV", 0.0), 0.0);
        emitter.draw.flip = emitter.draw.flip.max(flip);
        // A stand-in has no frames to cut.
        let has_frames = emitter.material.texture.as_ref().is_some_and(|texture| !texture.is_builtin());
        let mut sheet = match module.integer("mode", 0) {
            SHEET_OF_SPRITES => self.sprite_sheet(module, emitter)?,
            _ => grid_sheet(module).filter(|_| has_frames)?,
        };
        let frames = if sheet.row == SheetRow::All { sheet.frame_count() as f32 } else { sheet.grid.x as f32 };
        sheet.start_frame = module.scaled_value("startFrame", 0.0, frames);
        let speeds = module.vec2("speedRange", Vec2::Y);
        let timings =
            [SheetTiming::Life, SheetTiming::Speed(speeds.x, speeds.y), SheetTiming::Fps(module.number("fps", 30.0))];
        sheet.timing = module.choice("timeMode", &timings);
        if sheet.timing == SheetTiming::Life {
            sheet.progress = module.value("frameOverTime", 0.0);
        }
        Some(sheet.cycles(module.number("cycles", 1.0).max(0.0)))
    }

    /// The sprites' texture takes the place of the material's.
    fn sprite_sheet(&self, module: &Field, emitter: &mut Emitter) -> Option<Sheet> {
        let slots = module.get("sprites").items().take(MAX_FRAMES as usize).map(|entry| entry.get("sprite"));
        let filled = slots.filter(|slot| slot.value.reference().is_some());
        let dot = Sprite::stand_in();
        let sprites: Vec<_> = filled
            .map(|slot| self.assets.sprite(&slot, "a soft dot stands in").unwrap_or_else(|| dot.clone()))
            .collect();
        let first = sprites.first()?;
        let is_even =
            sprites.iter().all(|sprite| sprite.size == UVec2::splat(first.size.x) && sprite.pivot == Vec2::splat(0.5));
        let field = module.get("sprites");
        let gathered = match emitter.draw.mode {
            _ if is_even => Sprite::gather(&sprites),
            DrawMode::Mesh | DrawMode::Stretched => {
                field.approximated("each sprite covers the whole particle, whatever its size and pivot");
                Sprite::gather(&sprites)
            }
            _ => {
                field.approximated(
                    "the sprites keep their proportions and pivots, and together fit the particle's square",
                );
                Sprite::in_equal_squares(&sprites)
            }
        };
        let Some(sprites) = gathered else {
            field.dropped("the sprites do not fit on one texture");
            return None;
        };
        let first = &sprites[0];
        if !matches!(emitter.draw.mode, DrawMode::Mesh | DrawMode::Stretched) {
            emitter.draw.pivot += (0.5 - first.pivot).map(tidy).extend(0.0);
        }
        self.assets.apply_texture(&mut emitter.material, &first.texture, Surface::Sprite);
        Some(Sheet::new().sprites(sprites.iter().map(Sprite::region)))
    }
}

/// The single colours and the gradients that a value is made of.
fn parts_of(value: &mut ColorValue) -> (Vec<&mut Color>, Vec<&mut Gradient>) {
    match value {
        ColorValue::Constant(color) => (vec![color], vec![]),
        ColorValue::Range(first, second) => (vec![first, second], vec![]),
        ColorValue::Gradient(gradient) | ColorValue::Random { random: gradient } => (vec![], vec![gradient]),
        ColorValue::Gradients(first, second) => (vec![], vec![first, second]),
        _ => (vec![], vec![]),
    }
}

fn can_turn_its_back(emitter: &Emitter) -> bool {
    let tumbles = |Angles([x, y, _]): &Angles| !x.is_zero() || !y.is_zero();
    let faces_eye = matches!(emitter.draw.alignment, Alignment::View | Alignment::Facing);
    emitter.draw.mode == DrawMode::Billboard
        && (!faces_eye || emitter.shape.align_to_direction || tumbles(&emitter.rotation) || tumbles(&emitter.spin))
}

fn grid_sheet(module: &Field) -> Option<Sheet> {
    let grid = UVec2::new(module.count("tilesX", 1), module.count("tilesY", 1)).max(UVec2::ONE);
    if grid.x.saturating_mul(grid.y) > MAX_FRAMES {
        module.dropped(format!("a sheet has at most {MAX_FRAMES} frames"));
        return None;
    }
    let row = match module.integer("rowMode", module.integer("randomRow", 1)) {
        _ if module.integer("animationType", 0) == WHOLE_SHEET => SheetRow::All,
        ROW_CUSTOM => SheetRow::Only(module.count("rowIndex", 0).min(grid.y - 1)),
        ROW_RANDOM => SheetRow::Random,
        _ => {
            module.get("rowMode").approximated("the row is random, not that of the particle's mesh");
            SheetRow::Random
        }
    };
    (grid != UVec2::ONE).then(|| Sheet::new().grid(grid).row(row))
}

pub(super) fn texture_mode(strip: &Field) -> TextureMode {
    use TextureMode::*;
    if strip.integer("textureMode", 0) == TEXTURE_STATIC {
        strip.get("textureMode").approximated("the texture tiles from the head, and does not stand still in the world");
    }
    strip.choice("textureMode", &[Stretch, Tile, Distribute, PerSegment, Tile])
}

/// Unity scales a strip's texture coordinates, whose v runs up, before the material tiles them.
pub(super) fn scale_texture(desc: &mut MaterialDesc, strip: &Field) {
    let scale = strip.vec2("textureScale", Vec2::ONE);
    desc.offset.y += desc.tiling.y * (1.0 - scale.y);
    desc.tiling *= scale;
}

fn trail(module: &Field, mut material: Material) -> Trail {
    scale_texture(&mut material.desc, module);
    let color = |key| if material.takes_vertex_colors { module.color_value(key) } else { ColorValue::WHITE };
    Trail::new()
        .mode(module.choice("mode", &[TrailMode::Particle, TrailMode::Ribbon]))
        .ratio(module.fraction("ratio", 1.0))
        .lifetime(module.amount("lifetime", 1.0))
        .min_distance(module.number("minVertexDistance", 0.2).max(0.0))
        .space(if module.flag("worldSpace", false) { Space::World } else { Space::Local })
        .die_with_particle(module.flag("dieWithParticles", true))
        .width(module.value("widthOverTrail", 1.0))
        .size_affects_width(module.flag("sizeAffectsWidth", true))
        .size_affects_lifetime(module.flag("sizeAffectsLifetime", false))
        .color(color("colorOverTrail"))
        .color_over_life(color("colorOverLifetime"))
        .inherit_color(material.takes_vertex_colors && module.flag("inheritParticleColor", true))
        .texture_mode(texture_mode(module))
        .ribbons(module.count("ribbonCount", 1).clamp(1, MAX_RIBBONS))
        .split_by_parent(module.flag("splitSubEmitterRibbons", false))
        .attach_to_emitter(module.flag("attachRibbonsToTransform", false))
        .material(material.desc)
}
