//! A particle system's main settings, emission and sub-emitters.

use std::collections::HashMap;

use emberlay::particles::{Burst, Emitter, Inherit, Scaling, ShapeKind, Space, SubEmitter, Trigger, Value};
use glam::Vec3;

use super::{EffectBuilder, SortKey, tidy, unique_names};
use crate::source::{Field, GameObject, NodeId};

/// The longest chain of sub-emitters.
const MAX_CHAIN: usize = 8;
/// Effects allow no lifetime, duration or interval of 0. These stand in, and are shorter than any step.
const MIN_LIFETIME: f32 = 1e-4;
const MIN_DURATION: f32 = 1e-3;
const MIN_BURST_INTERVAL: f32 = 1e-4;
/// The limit of Unity's inspector.
const MAX_SIMULATION_SPEED: f32 = 100.0;
/// Counts become floats, which hold every whole number up to this.
const MAX_BURST_COUNT: u32 = 1 << f32::MANTISSA_DIGITS;
/// Old files have fixed fields for this many bursts.
const OLD_BURST_SLOTS: u32 = 4;

// Choices of a particle system, by Unity's numbers.
const SCALING_HIERARCHY: i64 = 0;
const SCALING_LOCAL: i64 = 1;
const SCALING_SHAPE: i64 = 2;
const STOP_DISABLE: i64 = 1;
const STOP_DESTROY: i64 = 2;
const VELOCITY_CUSTOM: i64 = 2;
const SPACE_CUSTOM: i64 = 2;
/// The `serializedVersion` from which `moveWithTransform` is a choice of space, and no longer a flag.
const SPACE_CHOICE_VERSION: i64 = 5;

/// One entry of a Sub Emitters module.
struct SubEmitterLink {
    parent: NodeId,
    child: NodeId,
    /// `None` if only a script or a collider sets it off.
    entry: Option<SubEmitter>,
}

impl<'a> EffectBuilder<'a> {
    pub(super) fn emitters(&self, objects: &[&'a GameObject<'a>]) -> Vec<(Emitter, SortKey)> {
        let names = unique_names(objects.iter().copied());
        let systems = || objects.iter().filter_map(|object| Some((*object, object.component("ParticleSystem")?)));
        let mut links = Vec::new();
        systems().for_each(|(object, system)| self.add_links(object, system, &names, &mut links));
        let convert = |(object, system): (&GameObject, &Field)| {
            let mut emitter = self.main_settings(object, system).name(&names[&object.id]);
            let triggers: Vec<_> = links
                .iter()
                .filter(|link| link.child == object.id)
                .map(|link| link.entry.as_ref().map(|entry| entry.on))
                .collect();
            let emission = system.get("EmissionModule");
            let is_on =
                emission.flag("enabled", false) || self.forces_emission || triggers.contains(&Some(Trigger::Birth));
            if is_on && (triggers.is_empty() || triggers.iter().any(Option::is_some)) {
                add_emission(&emission, &mut emitter);
            }
            emitter.sub_emitters =
                links.iter().filter(|link| link.parent == object.id).filter_map(|link| link.entry.clone()).collect();
            emitter.shape = self.shape(system);
            let is_ball = emitter.shape.kind == ShapeKind::Sphere && emitter.shape.arc == 360.0;
            if triggers.iter().any(Option::is_some) && !is_ball {
                let what =
                    "a sub-emitter's shape turns with its parent particle's direction, and may roll otherwise in Unity";
                system.module("ShapeModule").inspect(|module| module.approximated(what));
            }
            if system.integer("scalingMode", SCALING_SHAPE) == SCALING_SHAPE && self.world_unit != 1.0 {
                // The emitter's scale is taken up by the world's unit, so the shape gets the rest.
                let rest = self.pose(object).scale() / self.world_unit;
                emitter.shape.scale *= rest;
                emitter.shape.position *= rest;
            }
            self.add_modules(system, &mut emitter);
            let sort_key = self.add_drawing(object, system, &mut emitter);
            (emitter, sort_key)
        };
        let trails = objects.iter().filter_map(|object| {
            let suffix = if object.component("ParticleSystem").is_some() { " (trail)" } else { "" };
            self.trail_renderer(object)
                .map(|(emitter, sort_key)| (emitter.name(format!("{}{suffix}", names[&object.id])), sort_key))
        });
        systems().map(convert).chain(trails).collect()
    }

    fn main_settings(&self, object: &GameObject, system: &Field) -> Emitter {
        let initial = system.get("InitialModule");
        let pose = self.pose(object);
        // Systems from before the setting existed scale only their shape.
        let (scaling, scale) = match system.integer("scalingMode", SCALING_SHAPE) {
            SCALING_HIERARCHY => (Scaling::Hierarchy, pose.scale()),
            SCALING_LOCAL => (Scaling::Hierarchy, object.scale() * self.world_unit),
            _ if self.world_unit != 1.0 => (Scaling::Hierarchy, Vec3::splat(self.world_unit)),
            _ if pose.scale() == Vec3::ONE => (Scaling::Hierarchy, Vec3::ONE),
            _ => (Scaling::Shape, pose.scale()),
        };
        let lifetime = match initial.amount("startLifetime", 5.0) {
            lifetime if lifetime.limits().1 < MIN_LIFETIME => Value::Constant(MIN_LIFETIME),
            Value::Range(first, second) => Value::Range(first.max(MIN_LIFETIME), second.max(MIN_LIFETIME)),
            lifetime => lifetime,
        };
        let settings = &self.assets.settings;
        let gravity = initial.choice("gravitySource", &[settings.gravity, settings.gravity_2d]);
        let looping = system.flag("looping", true);
        let mut emitter = Emitter::new()
            .position(pose.position())
            .orientation(pose.orientation())
            .scale(scale)
            .scaling(scaling)
            .space(space(system))
            .duration(system.number("lengthInSec", 5.0).max(MIN_DURATION))
            .looping(looping)
            .prewarm(looping && system.flag("prewarm", false))
            .delay(system.amount("startDelay", 0.0))
            .simulation_speed(
                system.get("simulationSpeed").or(system.get("speed")).as_number(1.0).clamp(0.0, MAX_SIMULATION_SPEED),
            )
            .max_particles(initial.count("maxNumParticles", 1000))
            .rate(0)
            .lifetime(lifetime)
            .speed(initial.value("startSpeed", 5.0))
            .size(initial.size("size3D", ["startSize", "startSizeY", "startSizeZ"]))
            .rotation(initial.angles("rotation3D", ["startRotationX", "startRotationY", "startRotation"]))
            .reverse_spin(initial.fraction("randomizeRotationDirection", 0.0))
            .color(initial.color_value("startColor"))
            .gravity(initial.scaled_value("gravityModifier", 0.0, gravity * self.world_unit));
        // Before the flag existed, a seed of 0 meant a random one.
        let seed = system.integer("randomSeed", 0);
        emitter.seed = (!system.flag("autoRandomSeed", seed == 0)).then_some((seed as u32).into());
        system.dropped_if_set("ringBufferMode", "particles die at the end of their lifetime");
        if [STOP_DISABLE, STOP_DESTROY].contains(&system.integer("stopAction", 0))
            && (!object.children.is_empty() || object.components.len() > 2)
        {
            system.get("stopAction").dropped("the rest of its game object stays when it stops");
        }
        if system.integer("emitterVelocityMode", 0) == VELOCITY_CUSTOM {
            system.get("emitterVelocityMode").dropped("the emitter's velocity is that of its node");
        }
        if settings.has_own_step {
            system.approximated("it takes steps of at most 0.03 s, not the project's Maximum Particle Timestep");
        }
        if settings.has_side_gravity && !emitter.gravity.is_zero() {
            initial.get("gravityModifier").approximated("the project's gravity pulls only up or down");
        }
        emitter
    }

    fn add_links(
        &self,
        parent: &GameObject,
        system: &Field,
        names: &HashMap<NodeId, String>,
        links: &mut Vec<SubEmitterLink>,
    ) {
        let Some(module) = system.module("SubModule") else { return };
        let listed =
            module.get("subEmitters").items().map(|entry| (entry.get("emitter"), entry.integer("type", 0), entry));
        let slots = ["Birth", "Collision", "Death"].into_iter().zip(0..).flat_map(|(name, kind)| {
            ["", "1"].map(|suffix| (module.get(&format!("subEmitter{name}{suffix}")), kind, module.clone()))
        });
        for (target, kind, settings) in listed.chain(slots).filter(|entry| entry.0.value.reference().is_some()) {
            let Some((child, name)) = self.hierarchy.owner(&target).and_then(|child| names.get_key_value(&child.id))
            else {
                target.dropped("this sub-emitter is switched off, or is not part of the effect");
                continue;
            };
            if leads_to(links, *child, parent.id, MAX_CHAIN) {
                target.dropped("this sub-emitter leads back to its parent, or its chain is too long");
                continue;
            }
            let trigger = [Trigger::Birth, Trigger::Collision, Trigger::Death].get(kind as usize);
            if trigger.is_none() {
                target.dropped("only a script or a trigger collider sets off this sub-emitter");
            }
            let inherits = |bit: u32| settings.integer("properties", 0) >> bit & 1 == 1;
            let inherit = Inherit::new()
                .color(inherits(0))
                .size(inherits(1))
                .rotation(inherits(2))
                .lifetime(inherits(3))
                .duration(inherits(4))
                .direction(true);
            let entry = trigger.map(|&on| {
                SubEmitter::when(on, name).probability(settings.fraction("emitProbability", 1.0)).inherit(inherit)
            });
            links.push(SubEmitterLink { parent: parent.id, child: *child, entry });
        }
    }
}

/// Whether links lead from one system to another, or go on for more than `steps`.
fn leads_to(links: &[SubEmitterLink], from: NodeId, to: NodeId, steps: usize) -> bool {
    let mut reached = vec![from];
    for _ in 0..steps {
        if reached.contains(&to) {
            return true;
        }
        reached = links.iter().filter(|link| reached.contains(&link.parent)).map(|link| link.child).collect();
        reached.sort_unstable();
        reached.dedup();
    }
    !reached.is_empty()
}

fn space(system: &Field) -> Space {
    let is_flag = system.integer("serializedVersion", 1) < SPACE_CHOICE_VERSION;
    match system.integer("moveWithTransform", is_flag.into()) {
        1 if is_flag => Space::Local,
        0 if !is_flag => Space::Local,
        SPACE_CUSTOM => {
            system.get("moveWithCustomTransform").approximated("a custom simulation space becomes world space");
            Space::World
        }
        _ => Space::World,
    }
}

fn add_emission(module: &Field, emitter: &mut Emitter) {
    // Old files have one rate and its kind, which an override from a newer editor replaces by the new name.
    let rate = |key, kind| {
        let is_old = !module.get(key).exists() && module.integer("m_Type", 0) == kind;
        module.amount(if is_old { "rate" } else { key }, 0.0)
    };
    emitter.rate = rate("rateOverTime", 0);
    emitter.rate_over_distance = rate("rateOverDistance", 1);
    let between = |of: &Field, min: &str, max: &str| match of.count(min, 0).min(MAX_BURST_COUNT) as f32 {
        min if of.get(max).exists() && of.count(max, 0) as f32 != min => {
            Value::Range(min, of.count(max, 0).min(MAX_BURST_COUNT) as f32)
        }
        min => Value::Constant(min),
    };
    let listed = module.get("m_Bursts").items().map(|saved| {
        let count = if saved.get("countCurve").exists() {
            saved.amount("countCurve", 0.0)
        } else {
            between(&saved, "minCount", "maxCount")
        };
        let burst =
            Burst::at(saved.number("time", 0.0).max(0.0), count).probability(saved.fraction("probability", 1.0));
        match saved.count("cycleCount", 1) {
            1 => burst,
            cycles => burst.cycles(cycles).interval(tidy(saved.number("repeatInterval", 0.01).max(MIN_BURST_INTERVAL))),
        }
    });
    let slots = (0..OLD_BURST_SLOTS).filter(|slot| module.get(&format!("cnt{slot}")).exists()).map(|slot| {
        Burst::at(
            module.number(&format!("time{slot}"), 0.0).max(0.0),
            between(module, &format!("cnt{slot}"), &format!("cntmax{slot}")),
        )
    });
    emitter.bursts = listed.chain(slots).take(module.count("m_BurstCount", u32::MAX) as usize).collect();
}
