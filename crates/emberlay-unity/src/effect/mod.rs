//! Game objects to an effect: particle systems become emitters, and other renderers props.

mod drawing;
mod emitter;
mod modules;
mod order;
mod props;
mod shape;
mod staging;
mod streams;
mod values;

use std::collections::{HashMap, HashSet};

use emberlay::particles::{Effect, Stepping, View};
use glam::{Affine3A, EulerRot, Mat3A, Quat, Vec3};

use self::order::SortKey;
#[cfg(feature = "screens")]
pub(crate) use self::{
    order::{outer_sorting_order, sorting_order},
    props::report_not_drawn,
    staging::{canvas_scale, shown_rect, staged_file},
};
pub(crate) use self::{
    staging::{Staging, whole_file},
    values::tidy,
};
use crate::{
    assets::Assets,
    source::{GameObject, Hierarchy, NodeId},
};

/// The components that an effect can show.
const PARTS: [&str; 5] = ["ParticleSystem", "MeshRenderer", "SpriteRenderer", "LineRenderer", "TrailRenderer"];
/// The components that draw them.
#[cfg(feature = "screens")]
pub(crate) const RENDERERS: [&str; 5] =
    ["ParticleSystemRenderer", "MeshRenderer", "SpriteRenderer", "LineRenderer", "TrailRenderer"];
/// A coordinate below this is what turning and moving leave of 0.
const ROUNDING_NOISE: f32 = 1e-6;
/// How near to 1 the sine of the pitch is when an object points straight up or down.
const GIMBAL_LOCK: f64 = 1e-10;

pub(crate) fn is_part(object: &GameObject) -> bool {
    PARTS.iter().any(|kind| object.enabled(kind).is_some())
}

/// Where a game object is in the effect.
#[derive(Clone, Copy)]
struct Pose {
    effect_from_local: Affine3A,
    rotation: Quat,
}

impl Pose {
    const ORIGIN: Self = Self { effect_from_local: Affine3A::IDENTITY, rotation: Quat::IDENTITY };

    fn position(&self) -> Vec3 {
        Vec3::from(self.effect_from_local.translation)
            .map(|length| tidy(if length.abs() < ROUNDING_NOISE { 0.0 } else { length }))
    }

    /// Degrees about z, then x, then y.
    fn orientation(&self) -> Vec3 {
        let (y, x, z) = self.rotation.as_dquat().normalize().to_euler(EulerRot::YXZ);
        // Pointing straight up or down, y and z turn about the same axis, and rounding splits the turn at random.
        let (y, z) = if x.sin().abs() > 1.0 - GIMBAL_LOCK { (y - z * x.signum(), 0.0) } else { (y, z) };
        [x, y, z].map(|angle| ((angle.to_degrees() * 1e3).round() / 1e3) as f32 + 0.0).into()
    }

    /// The scale along its own axes. A skew, from a turn below an uneven scale, is lost as it is in Unity.
    fn scale(&self) -> Vec3 {
        let unturned = glam::Mat3A::from_quat(self.rotation.inverse()) * self.effect_from_local.matrix3;
        Vec3::new(unturned.x_axis.x, unturned.y_axis.y, unturned.z_axis.z).map(tidy)
    }
}

/// Converts some of a file's game objects to one effect.
#[derive(Clone)]
pub(crate) struct EffectBuilder<'a> {
    pub hierarchy: &'a Hierarchy<'a>,
    pub assets: &'a Assets<'a>,
    /// The game object at the effect's origin. Its rotation and scale are kept. Without one, see `center`.
    pub origin: Option<NodeId>,
    /// The game objects that belong to the effect, in hierarchy order.
    pub members: Vec<&'a GameObject<'a>>,
    /// How long one unit of the world is in the effect, for what no parent's scale acts on.
    pub world_unit: f32,
    /// Whether emitters run even if their emission is saved as off.
    pub forces_emission: bool,
    /// Without an `origin`: the point of the world that lies at the effect's.
    pub center: Vec3,
    /// Where the effect is seen from.
    pub view: View,
}

impl<'a> EffectBuilder<'a> {
    pub fn new(
        hierarchy: &'a Hierarchy<'a>,
        assets: &'a Assets<'a>,
        origin: Option<NodeId>,
        members: Vec<&'a GameObject<'a>>,
    ) -> Self {
        Self {
            hierarchy,
            assets,
            origin,
            members,
            world_unit: 1.0,
            forces_emission: false,
            center: Vec3::ZERO,
            view: View::new(),
        }
    }

    pub fn build(&self) -> Effect {
        self.build_with_solids().0
    }

    /// The effect, and for each prop that is opaque its game object.
    fn build_with_solids(&self) -> (Effect, Vec<Option<NodeId>>) {
        let mut systems = self.systems();
        systems.extend(self.members.iter().filter(|object| {
            object.component("ParticleSystem").is_none() && object.enabled("TrailRenderer").is_some()
        }));
        if let Some(first_lost) = systems.get(Effect::MAX_EMITTERS) {
            first_lost.transform.dropped(format!(
                "an effect has at most {} emitters; this and later ones are left out",
                Effect::MAX_EMITTERS
            ));
            systems.truncate(Effect::MAX_EMITTERS);
        }
        let (emitters, emitter_keys): (Vec<_>, Vec<_>) = self.emitters(&systems).into_iter().unzip();
        let mut props = Vec::new();
        let mut prop_keys = Vec::new();
        let mut solids = Vec::new();
        for object in &self.members {
            for (prop, sort_key) in self.props(object) {
                if props.len() == Effect::MAX_EMITTERS {
                    object
                        .transform
                        .dropped(format!("an effect has at most {} sprites, meshes and lines", Effect::MAX_EMITTERS));
                    break;
                }
                solids.push((!sort_key.is_transparent).then_some(object.id));
                props.push(prop);
                prop_keys.push(sort_key);
            }
        }
        let mut effect = Effect::new(emitters).props(props).view(self.view.clone()).stepping(Stepping::Unity);
        let orders = effect
            .emitters
            .iter_mut()
            .map(|emitter| &mut emitter.order)
            .chain(effect.props.iter_mut().map(|prop| &mut prop.order));
        let sort_keys = [emitter_keys, prop_keys].concat();
        orders.zip(SortKey::orders(&sort_keys)).for_each(|(order, number)| *order = number);
        // A canvas draws the systems of a `UIParticle` by their order alone.
        let in_canvas =
            self.origin.is_some_and(|origin| self.hierarchy.nodes[origin].component("UIParticle").is_some());
        (effect.sort_by_depth(sort_keys.len() > 1 && !in_canvas), solids)
    }

    fn systems(&self) -> Vec<&'a GameObject<'a>> {
        self.members.iter().copied().filter(|object| object.component("ParticleSystem").is_some()).collect()
    }

    #[cfg(feature = "screens")]
    pub fn effect_from_local(&self, object: &GameObject) -> Affine3A {
        self.pose(object).effect_from_local
    }

    fn pose(&self, object: &GameObject) -> Pose {
        let pose = self.pose_from_origin(object);
        Pose { effect_from_local: Affine3A::from_translation(-self.center) * pose.effect_from_local, ..pose }
    }

    /// From the effect's axes to those of its view.
    fn view_from_effect(&self) -> Mat3A {
        Mat3A::from_euler(EulerRot::YXZ, self.view.turn.to_radians(), self.view.tilt.to_radians(), 0.0).transpose()
    }

    fn pose_from_origin(&self, object: &GameObject) -> Pose {
        let in_world = |id: NodeId| {
            self.hierarchy.ancestry(id).take_while(|above| Some(above.id) != self.origin).fold(
                Pose::ORIGIN,
                |pose, above| Pose {
                    effect_from_local: above.parent_from_local() * pose.effect_from_local,
                    rotation: above.rotation() * pose.rotation,
                },
            )
        };
        let Some(origin) = self.origin.map(|id| &self.hierarchy.nodes[id]) else { return in_world(object.id) };
        let mut pose = in_world(object.id);
        let root = Affine3A::from_scale_rotation_translation(origin.scale(), origin.rotation(), Vec3::ZERO);
        if self.hierarchy.ancestry(object.id).all(|above| above.id != origin.id) {
            // A collision plane, say, may lie anywhere in the scene.
            let above = origin.parent.map_or(Pose::ORIGIN, in_world);
            let effect_from_world = (above.effect_from_local * Affine3A::from_translation(origin.position())).inverse();
            pose.effect_from_local = effect_from_world * pose.effect_from_local;
            return if effect_from_world.is_finite() {
                Pose { rotation: above.rotation.inverse() * pose.rotation, ..pose }
            } else {
                Pose::ORIGIN
            };
        }
        Pose { effect_from_local: root * pose.effect_from_local, rotation: origin.rotation() * pose.rotation }
    }
}

/// A name for each of these game objects that no other has.
pub(crate) fn unique_names<'a>(objects: impl IntoIterator<Item = &'a GameObject<'a>>) -> HashMap<NodeId, String> {
    let mut taken = HashSet::new();
    let mut repeats = HashMap::new();
    let name = |object: &'a GameObject| {
        let mut name = object.name.to_owned();
        while name.is_empty() || !taken.insert(name.clone()) {
            let number = repeats.entry(object.name).or_insert(1);
            *number += 1;
            name = format!("{} {number}", object.name);
        }
        (object.id, name)
    };
    objects.into_iter().map(name).collect()
}
