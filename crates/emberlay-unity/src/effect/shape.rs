//! The Shape module.

use emberlay::particles::{Axis, MeshPart, Shape, ShapeKind, Sweep};
use glam::Vec3;

use super::EffectBuilder;
use crate::source::Field;

/// Unity's shapes in the order of their numbers, and whether each is one of the old ones that emit from the rim alone.
const KINDS: [(ShapeKind, bool); 21] = {
    use ShapeKind::*;
    [
        (Sphere, false),
        (Sphere, true),
        (Hemisphere, false),
        (Hemisphere, true),
        (Cone, false),
        (Box, false),
        (Mesh, false),
        (Cone, true),
        (ConeVolume, false),
        (ConeVolume, true),
        (Circle, false),
        (Circle, true),
        (Edge, false),
        (Mesh, false),
        (Mesh, false),
        (BoxShell, false),
        (BoxEdge, false),
        (Donut, false),
        (Rectangle, false),
        (Image, false),
        (Image, false),
    ]
};
// The shapes that take their mesh or sprite from another game object.
const MESH_RENDERER: i64 = 13;
const SKINNED_MESH_RENDERER: i64 = 14;
const SPRITE_RENDERER: i64 = 20;

impl EffectBuilder<'_> {
    /// Only the fields that the kind has a use for are set.
    pub(super) fn shape(&self, system: &Field) -> Shape {
        use ShapeKind::*;
        let Some(module) = system.module("ShapeModule") else { return Shape::new().axis(Axis::Z) };
        let (kind, is_rim) = module.choice("type", &KINDS);
        // Before a shape had a transform, only these had a scale.
        let old_scale = match kind {
            Box | BoxShell | BoxEdge => ["boxX", "boxY", "boxZ"].map(|key| module.number(key, 1.0)).into(),
            Mesh => Vec3::splat(module.number("m_MeshScale", 1.0)),
            _ => Vec3::ONE,
        };
        let mut shape = Shape::from(kind)
            .axis(Axis::Z)
            .position(module.vec3("m_Position", Vec3::ZERO))
            .rotation(module.vec3("m_Rotation", Vec3::ZERO))
            .scale(module.vec3("m_Scale", old_scale))
            .random_direction(module.fraction("randomDirectionAmount", module.fraction("randomDirection", 0.0)))
            .radial_direction(module.fraction("sphericalDirectionAmount", 0.0))
            .random_position(module.number("randomPositionAmount", 0.0).abs())
            .align_to_direction(module.flag("alignToDirection", false));
        // Each was a number before it got its modes.
        let number = |key, default| module.get(key).get("value").or(module.get(key)).as_number(default);
        let is_round = matches!(kind, Sphere | Hemisphere | Cone | ConeVolume | Circle | Donut);
        if is_round || kind == Edge {
            shape.radius = number("radius", 1.0).max(0.0);
        }
        // Spheres got their arc with the shape's texture, and ignored the saved one before.
        let has_arc = is_round && (!matches!(kind, Sphere | Hemisphere) || module.get("m_MeshSpawn").exists());
        if has_arc {
            shape.arc = number("arc", 360.0).clamp(0.0, 360.0);
        }
        if has_arc || kind == Edge {
            add_sweep(&module.get(if has_arc { "arc" } else { "radius" }), &mut shape);
        }
        if is_round {
            shape.thickness = if is_rim { 0.0 } else { module.fraction("radiusThickness", 1.0) };
        }
        if matches!(kind, Cone | ConeVolume) {
            shape.angle = module.number("angle", 25.0).clamp(0.0, 90.0);
        }
        match kind {
            ConeVolume => shape.length = module.number("length", 5.0).max(0.0),
            Donut => shape.tube_radius = module.number("donutRadius", 0.2).max(0.0),
            BoxShell | BoxEdge if module.vec3("boxThickness", Vec3::ZERO) != Vec3::ZERO => {
                module.get("boxThickness").approximated("the shell has no thickness");
            }
            Mesh => self.add_mesh(&module, &mut shape),
            Image => self.add_sprite(&module, &mut shape),
            _ => {}
        }
        self.add_texture(&module, &mut shape);
        shape
    }

    fn add_mesh(&self, module: &Field, shape: &mut Shape) {
        let of_renderer = |key, component| {
            let object = self.hierarchy.owner(&module.get(key))?;
            module.get(key).approximated("its mesh lies at the emitter, in its rest pose");
            Some(object.component(component)?.get("m_Mesh"))
        };
        let field = match module.integer("type", 0) {
            MESH_RENDERER => of_renderer("m_MeshRenderer", "MeshFilter"),
            SKINNED_MESH_RENDERER => of_renderer("m_SkinnedMeshRenderer", "SkinnedMeshRenderer"),
            _ => Some(module.get("m_Mesh")),
        };
        shape.mesh = field
            .and_then(|field| self.assets.mesh(&field, "particles start from a point"))
            .map(|mesh| self.assets.mesh_path(&mesh));
        if shape.mesh.is_none() {
            shape.kind = ShapeKind::Point;
            return;
        }
        shape.mesh_part = module.choice("placementMode", &[MeshPart::Vertices, MeshPart::Edges, MeshPart::Surface]);
        shape.offset = module.number("m_MeshNormalOffset", 0.0);
        shape.take_color = module.flag("m_UseMeshColors", true);
        module.get("m_MeshSpawn").dropped_if_set("mode", "particles start anywhere on the mesh");
        module.dropped_if_set("m_UseMeshMaterialIndex", "particles start anywhere on the mesh");
    }

    fn add_sprite(&self, module: &Field, shape: &mut Shape) {
        let renderer = || self.hierarchy.owner(&module.get("m_SpriteRenderer"))?.component("SpriteRenderer");
        let owner = if module.integer("type", 0) == SPRITE_RENDERER { renderer() } else { Some(module) };
        let Some(sprite) =
            owner.and_then(|owner| self.assets.sprite(&owner.get("m_Sprite"), "particles start from a point"))
        else {
            shape.kind = ShapeKind::Point;
            return;
        };
        module.get("m_Sprite").approximated("particles start where the sprite is opaque, not on its mesh");
        shape.scale *= (sprite.size.as_vec2() / sprite.pixels_per_unit).extend(1.0);
        shape.image = Some(self.assets.texture_path(&sprite.cut_out()));
    }

    fn add_texture(&self, module: &Field, shape: &mut Shape) {
        let field = module.get("m_Texture");
        if field.value.reference().is_some() && !matches!(shape.kind, ShapeKind::Rectangle | ShapeKind::Image) {
            return field.dropped("only a rectangle or a sprite takes a texture");
        }
        if let Some(texture) = self.assets.texture(&field, "particles start anywhere in the shape") {
            shape.image = shape.image.take().or_else(|| Some(self.assets.texture_path(&texture)));
            shape.kind = ShapeKind::Image;
            shape.alpha_cutoff = module.fraction("m_TextureClipThreshold", 0.0);
            shape.take_color = module.flag("m_TextureColorAffectsParticles", true);
            field.approximated("births follow the texture's alpha, and none is discarded");
        }
    }
}

fn add_sweep(field: &Field, shape: &mut Shape) {
    shape.sweep = field.choice("mode", &[Sweep::Random, Sweep::Loop, Sweep::PingPong, Sweep::Even]);
    shape.sweep_step = field.fraction("spread", 0.0);
    if matches!(shape.sweep, Sweep::Loop | Sweep::PingPong) {
        shape.sweep_speed = field.value("speed", 1.0);
    }
}
