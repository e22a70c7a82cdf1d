//! Effects in a canvas: those of `UIParticle` and `UIParticleSystem`, and plain systems.

use emberlay::particles::{Attraction, DrawMode, Ease, Effect};
use emberlay_scene::desc::{AttractorDesc, EffectDesc, NodeDesc, SortDesc};
use glam::{Vec2, Vec3};

use super::{Screen, default_with, graphic, layout::RectTransform, rig::Rig};
use crate::{
    Cause,
    effect::{EffectBuilder, canvas_scale, is_part, outer_sorting_order, tidy},
    source::{Field, GameObject, NodeId},
};

/// The share of a lifetime at which a burst has spread and not yet faded. A steady loop is full after a whole one.
const BURST_PEAK: f32 = 0.35;
/// The seconds between which a still is taken: after something has been born, and soon enough to render quickly.
const EARLIEST_STILL: f32 = 0.1;
const LATEST_STILL: f32 = 3.0;
/// An attractor waits for at most this share of a lifetime, so that there is time left to fly.
const MAX_ATTRACTOR_DELAY: f32 = 0.95;
/// The arc that stands in for an attractor's Sphere movement.
const SPHERE_ARC: f32 = 30.0;

impl<'a> Screen<'a> {
    /// Whether a script draws the particles from here down, on its own terms.
    fn draws_particles(&self, object: &GameObject) -> bool {
        // Early versions put a `UIParticle` on every system, and the topmost speaks for all.
        let is_under_another = |script: &Field| {
            !script.get("m_Particles").exists()
                && !script.flag("m_IgnoreParent", false)
                && self.hierarchy.ancestry(object.id).skip(1).any(|above| above.component("UIParticle").is_some())
        };
        let script = object
            .component("UIParticle")
            .filter(|script| !script.flag("m_IsTrail", false) && !is_under_another(script));
        script.is_some() || object.component("UIParticleSystem").is_some()
    }

    /// The game object at which the effect starts that this one lies in.
    pub(super) fn effect_origin(&self, object: &GameObject) -> Option<NodeId> {
        let above = || self.hierarchy.ancestry(object.id);
        let drawn = above().find(|above| self.draws_particles(above));
        // Otherwise it is the top of a branch without widgets, so that all of its turns in depth are kept.
        let branch = above().take_while(|above| {
            above.id == object.id || (graphic(above).is_none() && (is_part(above) || !above.is_rect()))
        });
        let is_in_canvas = |above: &&GameObject| self.hierarchy.ancestry(above.id).any(GameObject::is_rect);
        let plain = || branch.take_while(is_in_canvas).last().filter(|top| is_part(top) || !top.is_rect());
        drawn.or_else(plain).map(|origin| origin.id)
    }

    pub(super) fn is_in_effect(&self, object: &GameObject) -> bool {
        self.effect_origin(object).is_some()
    }

    /// The active game objects from `origin` down that `belongs` picks.
    fn members(&self, origin: NodeId, belongs: impl Fn(&GameObject) -> bool) -> Vec<&'a GameObject<'a>> {
        let is_on = |object: &GameObject| {
            self.hierarchy.ancestry(object.id).take_while(|above| above.id != origin).all(GameObject::may_be_active)
        };
        let (members, inactive): (Vec<_>, Vec<_>) =
            self.hierarchy.subtree(origin).iter().filter(|object| belongs(object)).partition(|object| is_on(object));
        inactive
            .into_iter()
            .filter(|object| is_part(object))
            .for_each(|object| object.transform.dropped("it is saved as inactive"));
        members
    }

    /// A node of no size at the game object's pivot.
    pub(super) fn effect_point(&self, object: &GameObject) -> NodeDesc {
        let rect = self.rect_now(object);
        let point = rect.anchor_min + (rect.anchor_max - rect.anchor_min) * rect.pivot;
        let mut node =
            self.placed(object, RectTransform { anchor_min: point, anchor_max: point, size_delta: Vec2::ZERO, ..rect });
        node.name += " effect";
        node
    }

    /// A point at the game object's pivot that plays its effect. The effect itself holds its rotation and scale.
    pub(super) fn effect_node(&self, object: &GameObject, world_unit: f32) -> Result<Option<NodeDesc>, Cause> {
        if self.effect_origin(object) != Some(object.id) {
            return Ok(None);
        }
        let members = self.members(object.id, |member| self.effect_origin(member) == Some(object.id));
        if !members.iter().any(|member| is_part(member)) {
            return Ok(None);
        }
        let mut builder = EffectBuilder::new(self.hierarchy, self.assets, Some(object.id), members);
        let mut node = self.effect_point(object);

        let scale = canvas_scale(object);
        if scale.is_none() {
            builder.world_unit = world_unit;
            if let Some((renderer, order)) = self.front_renderer(&builder.members) {
                renderer.approximated("it is drawn as a widget, under the masks above it");
                node.sort = Some(default_with(|sort: &mut SortDesc| sort.order = Some(order)));
            }
        }
        let mut effect = builder.build().pixels_per_unit(scale.unwrap_or(1.0).abs().max(1e-6));
        if let Some(script) = object.component("UIParticle") {
            let scale = script.vec3("m_Scale3D", Vec3::ONE);
            node.scale.y = if scale.x == 0.0 { 0.0 } else { tidy(scale.y / scale.x.abs()) };
            node.scale.x = scale.x.signum();
            node.unmasked = !script.flag("m_Maskable", true);
            if script.flag("m_PositionMode", script.flag("m_AbsoluteMode", false)) && scale.abs().min_element() > 1e-3 {
                effect.emitters.iter_mut().for_each(|emitter| emitter.position = (emitter.position / scale).map(tidy));
            }
        }
        let is_rigged = self.needs_rig(&builder);
        let mut playing = if is_rigged { EffectDesc::new() } else { self.playing(object, &effect)? };
        if let Some(script) = object.component("UIParticle") {
            playing.time_scale = script.number("m_TimeScaleMultiplier", 1.0).clamp(0.0, 100.0);
        }
        playing.attractor = self.attractor(&builder.members, &effect);
        Ok(Some(match is_rigged {
            true => node.children(self.rig_nodes(Rig::new(&builder, &effect, playing))?),
            false => node.effect(playing),
        }))
    }

    /// The particle renderer that is drawn last, and its order in the scene.
    fn front_renderer(&self, members: &[&'a GameObject<'a>]) -> Option<(&'a Field<'a>, i32)> {
        let order = |member| outer_sorting_order(self.hierarchy, member, &self.assets.settings);
        let renderers =
            members.iter().filter_map(|&member| member.component("ParticleSystemRenderer").zip(order(member)));
        renderers.max_by_key(|&(_, order)| order)
    }

    pub(super) fn playing(&self, origin: &GameObject, effect: &Effect) -> Result<EffectDesc, Cause> {
        self.playing_members(origin.name, &[origin], effect)
    }

    /// Adds an effect to the output under this name. `tops` are the game objects that stand for it.
    pub(super) fn playing_members(
        &self,
        name: &str,
        tops: &[&GameObject],
        effect: &Effect,
    ) -> Result<EffectDesc, Cause> {
        let is_shown = tops.iter().any(|top| self.is_shown(top));
        for emitter in effect.emitters.iter().filter(|emitter| emitter.draw.mode != DrawMode::Hidden && is_shown) {
            let age = emitter.lifetime.at(0.0, 0.5)
                * if emitter.looping && !emitter.rate.is_zero() { 1.0 } else { BURST_PEAK };
            let still_time = ((emitter.delay.at(0.0, 0.5) + age) / emitter.simulation_speed.max(0.1))
                .clamp(EARLIEST_STILL, LATEST_STILL);
            self.still_times.borrow_mut().push(tidy(still_time));
        }
        let systems = tops.iter().filter_map(|top| top.component("ParticleSystem"));
        for system in systems.filter(|system| !system.flag("playOnAwake", true)) {
            system.get("playOnAwake").approximated("only a script would start it; it plays at once");
        }
        let path = self.assets.add_effect("effects/", name, effect)?;
        Ok(default_with(|playing: &mut EffectDesc| playing.path = Some(path.into())))
    }

    fn attractor(&self, members: &[&GameObject], effect: &Effect) -> Option<AttractorDesc> {
        let attracts = |script: &&Field| {
            let mut systems = script.get("m_ParticleSystems").items().chain([script.get("m_ParticleSystem")]);
            systems.any(|system| {
                self.hierarchy.owner(&system).is_some_and(|owner| members.iter().any(|member| member.id == owner.id))
            })
        };
        let mut shown = self.hierarchy.nodes.iter().filter(|object| self.is_shown(object));
        let (target, script) =
            shown.find_map(|object| Some((object, object.enabled("UIParticleAttractor").filter(attracts)?)))?;
        script.approximated("particles fly for a set time, not at a set speed");
        let lifetime = effect.emitters.iter().map(|emitter| emitter.lifetime.at(0.0, 0.5)).fold(0.1, f32::max);
        let delay = lifetime * script.fraction("m_DelayRate", 0.0).min(MAX_ATTRACTOR_DELAY);
        let (easing, arc) =
            script.choice("m_Movement", &[(Ease::Linear, 0.0), (Ease::QuadOut, 0.0), (Ease::QuadOut, SPHERE_ARC)]);
        let flight =
            Attraction::new().delay(tidy(delay)).duration(tidy((lifetime - delay).min(1.0))).easing(easing).arc(arc);
        Some(default_with(|attractor: &mut AttractorDesc| {
            attractor.target = self.names[&target.id].clone();
            attractor.flight = Some(flight);
        }))
    }
}
