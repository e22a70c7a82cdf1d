//! The renderers in an effect that are not particle systems, and sprite masks.

use emberlay::particles::{Color, ColorValue, DrawMode, Emitter, Prop, PropLine, Space, SpriteMask, Trail, Value};
use glam::{Vec2, Vec3};

use super::{
    EffectBuilder, Pose, SortKey,
    drawing::{scale_texture, texture_mode},
    order::named_sorting_order,
    tidy,
    values::{simplest_color, simplest_value},
};
use crate::{
    assets::{Material, Slicing, Sprite, Surface},
    source::{Field, GameObject},
};

/// Components that draw something in Unity and nothing here.
const NOT_DRAWN: [(&str, &str); 12] = [
    ("SkinnedMeshRenderer", "skinned meshes are not drawn"),
    ("Light", "lights have no effect"),
    ("Projector", "projectors have no effect"),
    ("VisualEffect", "VFX Graph effects are not read"),
    ("ParticleRenderer", "the particles of Unity 3 are not read"),
    ("TextMesh", "text in the world is not drawn"),
    ("TilemapRenderer", "tilemaps are not drawn"),
    ("SpriteShapeRenderer", "sprite shapes are not drawn"),
    ("BillboardRenderer", "billboard assets are not drawn"),
    ("Terrain", "terrain is not drawn"),
    ("Halo", "halos are not drawn"),
    ("LensFlare", "lens flares are not drawn"),
];

/// Reports what a game object draws that neither an effect nor a scene can show.
pub(crate) fn report_not_drawn(object: &GameObject) {
    for (kind, loss) in NOT_DRAWN {
        object.enabled(kind).inspect(|component| component.dropped(loss));
    }
}

impl EffectBuilder<'_> {
    pub(super) fn props(&self, object: &GameObject) -> Vec<(Prop, SortKey)> {
        report_not_drawn(object);
        object.enabled("Canvas").inspect(|canvas| canvas.dropped("an effect holds no widgets"));
        let pose = self.pose(object);
        let placed =
            Prop::new().name(object.name).position(pose.position()).orientation(pose.orientation()).scale(pose.scale());
        let mut props = Vec::new();
        let mut add = |renderer: &Field, prop: Prop, material: Material| {
            let mut prop = prop.material(material.desc);
            prop.mask = self.sprite_mask(object, renderer);
            props.push((prop, self.sort_key(object, renderer, material.queue)));
        };
        if let Some((renderer, filter)) = object.enabled("MeshRenderer").zip(object.component("MeshFilter"))
            && let Some(mesh) = self.assets.mesh(&filter.get("m_Mesh"), "it is not drawn")
        {
            for (index, slot) in renderer.get("m_Materials").items().enumerate() {
                let material = self.material_in(renderer, &slot, Surface::Model);
                if material.solid.is_some() {
                    renderer
                        .approximated("there is no depth buffer, so it is drawn whole, behind all that is transparent");
                }
                let view_from_mesh = self.view_from_effect() * pose.effect_from_local.matrix3;
                let path = self.assets.part_path(&mesh, index, material.solid, view_from_mesh);
                add(renderer, placed.clone().mesh(path).cull(material.cull), material);
            }
        }
        if let Some(renderer) = object.enabled("SpriteRenderer")
            && let Some(sprite) = self.sprite_of(renderer)
        {
            let mut material = self.first_material(renderer, Surface::Sprite);
            self.assets.apply_texture(&mut material.desc, &sprite.texture, Surface::Sprite);
            let (position, size) = sprite_quad(renderer, &sprite, pose);
            let mut prop = placed.clone().position(position).scale(size.extend(1.0)).region(sprite.region());
            if let Some(slicing) = slicing(renderer) {
                prop.mesh = self.assets.sliced_mesh(&sprite, sprite_size(renderer, &sprite), slicing);
            }
            add(renderer, prop.color(renderer.color("m_Color", Color::WHITE)), material);
        }
        if let Some(renderer) = object.enabled("LineRenderer") {
            let (line, material) = self.strip(renderer);
            let prop = if renderer.flag("m_UseWorldSpace", true) {
                let origin =
                    self.origin.map_or(self.center, |id| self.hierarchy.world_from_local(id).translation.into());
                Prop::new().name(object.name).position((-origin).map(tidy))
            } else {
                placed
            };
            if line.points.len() > 1 {
                add(renderer, prop.line(line), material);
            }
        }
        props
    }

    /// How far a game object's sprite or mesh reaches from its origin at most. `None` if it draws anything else.
    #[cfg(feature = "screens")]
    pub fn radius(&self, object: &GameObject) -> Option<f32> {
        if ["ParticleSystem", "LineRenderer", "TrailRenderer"].iter().any(|kind| object.component(kind).is_some()) {
            return None;
        }
        let own = match object.component("SpriteRenderer") {
            Some(renderer) => {
                let sprite = self.sprite_of(renderer)?;
                (sprite_size(renderer, &sprite) * sprite.pivot.abs().max((1.0 - sprite.pivot).abs())).length()
            }
            None => self.assets.mesh(&object.component("MeshFilter")?.get("m_Mesh"), "it is not drawn")?.radius(),
        };
        let axes = self.pose(object).effect_from_local.matrix3;
        Some(own * axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length()))
    }

    /// A `TrailRenderer` is the trail of one unseen particle that stays where it is.
    pub(super) fn trail_renderer(&self, object: &GameObject) -> Option<(Emitter, SortKey)> {
        /// Seconds: longer than any effect is shown. A trail's own lifetime is a share of this.
        const LIFETIME: f32 = 1e4;
        let renderer = object.enabled("TrailRenderer").filter(|renderer| renderer.flag("m_Emitting", true))?;
        let (PropLine { width, color, texture_mode, .. }, material) = self.strip(renderer);
        let trail = Trail::new()
            .lifetime(tidy(renderer.number("m_Time", 5.0).max(0.0) / LIFETIME))
            .min_distance(renderer.number("m_MinVertexDistance", 0.1).max(0.0))
            .space(Space::World)
            .width(width)
            .color(color)
            .texture_mode(texture_mode)
            .material(material.desc);
        let emitter = Emitter::new().position(self.pose(object).position()).once(1).lifetime(LIFETIME).speed(0).size(1);
        Some((emitter.draw(DrawMode::Hidden).trail(trail), self.sort_key(object, renderer, material.queue)))
    }

    /// A line or trail renderer, and its material.
    fn strip(&self, renderer: &Field) -> (PropLine, Material) {
        let mut line = line(renderer);
        let mut material = self.first_material(renderer, Surface::Mesh);
        let parameters = renderer.get("m_Parameters");
        scale_texture(&mut material.desc, &parameters);
        if !material.takes_vertex_colors {
            line.color = ColorValue::WHITE;
        }
        parameters.dropped_if_set("alignment", "the strip faces the screen");
        parameters.dropped_if_set("numCapVertices", "its ends are square");
        parameters.dropped_if_set("numCornerVertices", "its corners are not rounded");
        (line, material)
    }

    fn first_material(&self, renderer: &Field, surface: Surface) -> Material {
        let slot = renderer.get("m_Materials").items().next();
        slot.map(|slot| self.material_in(renderer, &slot, surface)).unwrap_or_default()
    }

    fn material_in(&self, renderer: &Field, slot: &Field, surface: Surface) -> Material {
        if surface != Surface::Sprite && slot.value.reference().is_none() {
            slot.missing("no material is set; a faint colour stands in");
            return Material::faint();
        }
        self.assets.material_with(slot, self.hierarchy.objects, surface, renderer.value.get("material"))
    }

    fn sprite_of(&self, renderer: &Field) -> Option<Sprite> {
        let sprite =
            || self.assets.sprite(&renderer.get("m_Sprite"), "a soft dot stands in").unwrap_or_else(Sprite::stand_in);
        renderer.reference("m_Sprite").map(|_| sprite())
    }

    /// The sprite mask that a renderer asks to be shown inside or outside of.
    pub(super) fn sprite_mask(&self, object: &GameObject, renderer: &Field) -> Option<SpriteMask> {
        let invert = renderer.choice("m_MaskInteraction", &[None, Some(false), Some(true)])?;
        let order = |of: &Field, end| named_sorting_order(of, end, &self.assets.settings);
        let reaches = |mask: &Field| {
            let range = order(mask, "Back") + 1..=order(mask, "Front");
            !mask.flag("m_IsCustomRangeActive", false) || range.contains(&order(renderer, ""))
        };
        // A mask in a sorting group acts within that group alone.
        let group = |of: &GameObject| {
            self.hierarchy.ancestry(of.id).find(|above| above.enabled("SortingGroup").is_some()).map(|above| above.id)
        };
        let in_scope = |mask: &GameObject| {
            group(mask).is_none_or(|group| self.hierarchy.ancestry(object.id).any(|above| above.id == group))
        };
        let mut masks = self.hierarchy.sprite_masks().filter(|(owner, mask)| reaches(mask) && in_scope(owner));
        let field = renderer.get("m_MaskInteraction");
        let Some((owner, mask, sprite)) = masks.find_map(|(owner, mask)| Some((owner, mask, self.sprite_of(mask)?)))
        else {
            field.missing("the file has no sprite mask for it; it is drawn unmasked");
            return None;
        };
        if masks.next().is_some() {
            field.approximated("only the first of its sprite masks acts");
        }
        let pose = self.pose(owner);
        let (position, size) = sprite_quad(mask, &sprite, pose);
        let image = SpriteMask::new().image(self.assets.texture_path(&sprite.texture)).region(sprite.region());
        Some(
            image
                .position(position)
                .orientation(pose.orientation())
                .size(size)
                .cutoff(mask.fraction("m_MaskAlphaCutoff", 0.2))
                .invert(invert),
        )
    }
}

fn slicing(renderer: &Field) -> Option<Slicing> {
    let adaptive = Slicing::Adaptive(renderer.fraction("m_AdaptiveModeThreshold", 0.5));
    let tiled = renderer.choice("m_SpriteTileMode", &[Slicing::Tiled, adaptive]);
    renderer.choice("m_DrawMode", &[None, Some(Slicing::Stretched), Some(tiled)])
}

/// The size of a renderer's sprite, before its transform scales it.
fn sprite_size(renderer: &Field, sprite: &Sprite) -> Vec2 {
    let own = sprite.size.as_vec2() / sprite.pixels_per_unit;
    if slicing(renderer).is_some() { renderer.vec2("m_Size", own) } else { own }
}

/// The centre and the size of a sprite in the effect. A negative size mirrors it.
fn sprite_quad(renderer: &Field, sprite: &Sprite, pose: Pose) -> (Vec3, Vec2) {
    let mut size = sprite_size(renderer, sprite);
    size *= Vec2::from(["m_FlipX", "m_FlipY"].map(|key| if renderer.flag(key, false) { -1.0 } else { 1.0 }));
    let centre = pose.effect_from_local.transform_point3(((0.5 - sprite.pivot) * size).extend(0.0));
    (centre.map(tidy), (size * pose.scale().truncate()).map(tidy))
}

/// The points and the look of a line or trail renderer.
fn line(renderer: &Field) -> PropLine {
    let points = renderer.get("m_Positions").items().map(|point| point.as_vec3(Vec3::ZERO));
    let line = PropLine::new().points(points).closed(renderer.flag("m_Loop", false));
    let parameters = renderer.get("m_Parameters");
    if parameters.get("widthCurve").exists() {
        let width = simplest_value(parameters.get("widthCurve").as_curve(parameters.number("widthMultiplier", 1.0)));
        return line
            .width(width)
            .color(simplest_color(parameters.get("colorGradient").as_gradient()))
            .texture_mode(texture_mode(&parameters));
    }
    // Before Unity 5.5 there was only a start and an end.
    let width = |new, old| parameters.get(new).or(renderer.get(old)).as_number(1.0);
    let color = |new, old| parameters.get(new).or(renderer.get("m_Colors").get(old)).as_color(Color::WHITE);
    line.width(Value::from([(0.0, width("startWidth", "m_StartWidth")), (1.0, width("endWidth", "m_EndWidth"))]))
        .color([(0.0, color("m_StartColor", "m_Color[0]")), (1.0, color("m_EndColor", "m_Color[4]"))])
}
