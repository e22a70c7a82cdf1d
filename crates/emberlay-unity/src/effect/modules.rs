//! The modules that act on particles during their life.

use emberlay::particles::{
    Collision, ColorBySpeed, ColorValue, DragLaw, Emitter, Force, InheritMode, InheritVelocity, Limit, Noise, Plane,
    Size, SizeBySpeed, Space, SpinBySpeed, Value, Vector, Velocity,
};
use glam::{Vec2, Vec3};

use super::EffectBuilder;
use crate::source::Field;

const XYZ: [&str; 3] = ["x", "y", "z"];
const SIZES: [&str; 3] = ["curve", "y", "z"];
const SPINS: [&str; 3] = ["x", "y", "curve"];
/// Old files have fixed fields for this many collision planes.
const OLD_PLANE_SLOTS: u32 = 6;
/// Unity's default, which is meant as no limit.
const DEFAULT_MAX_KILL_SPEED: f32 = 1e4;
/// A plane's normal is rounded to one part in this many, so that a quarter turn is written as an exact axis.
const NORMAL_STEPS: f32 = 1e5;
/// Our noise needs a frequency above 0.
const MIN_NOISE_FREQUENCY: f32 = 1e-4;
const COLLIDE_WITH_PLANES: i64 = 0;

/// Modules that need a 3D world around them, and what is lost with each.
const WITHOUT_COUNTERPART: [(&str, &str); 4] = [
    ("LightsModule", "particles cast no light"),
    ("ExternalForcesModule", "wind zones and force fields have no effect"),
    ("TriggerModule", "there are no colliders to trigger"),
    ("LifetimeByEmitterSpeedModule", "the emitter's speed does not change lifetimes"),
];

impl EffectBuilder<'_> {
    pub(super) fn add_modules(&self, system: &Field, emitter: &mut Emitter) {
        let on = |name| system.module(name);
        let range = |module: &Field| module.vec2("range", Vec2::Y);
        emitter.color_over_life =
            on("ColorModule").map(|module| module.color_value("gradient")).filter(|color| *color != ColorValue::WHITE);
        emitter.size_over_life =
            on("SizeModule").map(|module| module.size("separateAxes", SIZES)).filter(|size| *size != Size::from(1));
        emitter.spin = on("RotationModule").map(|module| module.angles("separateAxes", SPINS)).unwrap_or_default();
        emitter.color_by_speed = on("ColorBySpeedModule")
            .map(|module| ColorBySpeed::new().range(range(&module)).color(module.color_value("gradient")));
        emitter.size_by_speed = on("SizeBySpeedModule")
            .map(|module| SizeBySpeed::new().range(range(&module)).size(module.size("separateAxes", SIZES)));
        emitter.spin_by_speed = on("RotationBySpeedModule")
            .map(|module| SpinBySpeed::new().range(range(&module)).spin(module.angles("separateAxes", SPINS)));
        emitter.velocity =
            on("VelocityModule").map(|module| velocity(&module)).filter(|velocity| *velocity != Velocity::new());
        emitter.force = on("ForceModule").map(|module| force(&module)).filter(|force| !force.linear.is_zero());
        emitter.inherit_velocity = inherited_velocity(system).filter(|inherited| !inherited.factor.is_zero());
        emitter.noise = on("NoiseModule").map(|module| noise(&module));
        emitter.collision = on("CollisionModule").and_then(|module| self.collision(&module));
        if let Some(module) = on("ClampVelocityModule") {
            add_limit_and_drag(&module, emitter);
        }
        for (name, loss) in WITHOUT_COUNTERPART {
            on(name).inspect(|module| module.dropped(loss));
        }
    }

    fn collision(&self, module: &Field) -> Option<Collision> {
        if module.integer("type", COLLIDE_WITH_PLANES) != COLLIDE_WITH_PLANES {
            module.dropped("there are no colliders, so particles pass through the world");
            return None;
        }
        let slots =
            module.get("m_Planes").items().chain((0..OLD_PLANE_SLOTS).map(|slot| module.get(&format!("plane{slot}"))));
        let plane = |slot: Field| {
            let object = self.hierarchy.owner(&slot);
            if object.is_none() && slot.value.reference().is_some() {
                slot.missing("this plane is not in the file");
            }
            let pose = self.pose(object?);
            // Adding 0 turns -0 into 0.
            let normal = (pose.rotation * Vec3::Y * NORMAL_STEPS).round() / NORMAL_STEPS + 0.0;
            Some(Plane::new().position(pose.position()).normal(normal))
        };
        // Each was a number, under another name, before it became a curve.
        let value = |new, old, default, max| {
            module.value_within(if module.get(new).exists() { new } else { old }, default, 0.0, max)
        };
        let mut collision = Collision::new()
            .planes(slots.filter_map(plane))
            .bounce(value("m_Bounce", "bounce", 1.0, f32::MAX))
            .dampen(value("m_Dampen", "dampen", 0.0, 1.0))
            .lifetime_loss(value("m_EnergyLossOnCollision", "energyLossOnCollision", 0.0, 1.0))
            .min_kill_speed(module.number("minKillSpeed", 0.0).max(0.0))
            .radius_scale(module.number("radiusScale", 1.0).max(0.0));
        collision.max_kill_speed = Some(module.number("maxKillSpeed", DEFAULT_MAX_KILL_SPEED).max(0.0))
            .filter(|&speed| speed < DEFAULT_MAX_KILL_SPEED);
        Some(collision).filter(|collision| !collision.planes.is_empty())
    }
}

fn space(module: &Field) -> Space {
    if module.flag("inWorldSpace", false) { Space::World } else { Space::Local }
}

fn modes(module: &Field) -> [i64; 3] {
    XYZ.map(|axis| module.get(axis).integer("minMaxState", 0))
}

fn velocity(module: &Field) -> Velocity {
    let velocity = Velocity::new()
        .orbit(module.degrees(["orbitalX", "orbitalY", "orbitalZ"]))
        .center(module.vector(["orbitalOffsetX", "orbitalOffsetY", "orbitalOffsetZ"], 1.0))
        .radial(module.value("radial", 0.0))
        .multiplier(module.value("speedModifier", 1.0));
    let [x, y, z] = modes(module);
    if x != y || x != z {
        module.get("x").dropped("x, y and z are in different modes, so there is no linear velocity, as in Unity");
        return velocity;
    }
    velocity.linear(module.vector(XYZ, 1.0)).space(space(module))
}

/// Unity reads all three axes in the mode of the first.
fn force(module: &Field) -> Force {
    let linear = Vector(XYZ.map(|axis| module.get(axis).as_value(modes(module)[0], 0.0, 1.0)));
    Force::new().linear(linear).space(space(module)).random_each_step(module.flag("randomizePerFrame", false))
}

fn inherited_velocity(system: &Field) -> Option<InheritVelocity> {
    let old = system.get("InitialModule").get("inheritVelocity");
    if old.exists() {
        return Some(InheritVelocity::new().factor(old.as_number(0.0)));
    }
    let module = system.module("InheritVelocityModule")?;
    let mode = module.choice("m_Mode", &[InheritMode::Initial, InheritMode::Current]);
    Some(InheritVelocity::new().factor(module.value("m_Curve", 0.0)).mode(mode))
}

fn add_limit_and_drag(module: &Field, emitter: &mut Emitter) {
    let limit = Limit::new().dampen(module.fraction("dampen", 1.0));
    let limit = match module.flag("separateAxis", false) {
        true => limit.axes(Vector(XYZ.map(|axis| module.amount(axis, 1.0)))).space(space(module)),
        false => limit.speed(module.amount("magnitude", 1.0)),
    };
    emitter.limit = Some(limit).filter(|limit| limit.dampen > 0.0);
    emitter.drag = module.amount("drag", 0.0);
    if emitter.drag != Value::ZERO {
        emitter.drag_law =
            if module.flag("multiplyDragByParticleVelocity", true) { DragLaw::Quadratic } else { DragLaw::Constant };
        emitter.drag_by_size = module.flag("multiplyDragByParticleSize", true);
    }
}

fn noise(module: &Field) -> Noise {
    module.approximated("the swirls have Unity's size and strength, but not its pattern");
    let mut noise = Noise::new()
        .strength(module.size("separateAxes", ["strength", "strengthY", "strengthZ"]))
        .frequency(module.number("frequency", 0.5).max(MIN_NOISE_FREQUENCY))
        .damping(module.flag("damping", true))
        .scroll(module.value("scrollSpeed", 0.0))
        .octaves(module.count("octaves", 1).clamp(1, 4))
        .octave_strength(module.fraction("octaveMultiplier", 0.5))
        .octave_frequency(module.number("octaveScale", 2.0).clamp(1.0, 4.0))
        .position(module.value("positionAmount", 1.0))
        .rotation(module.value("rotationAmount", 0.0))
        .size(module.value("sizeAmount", 0.0));
    noise.remap =
        module.flag("remapEnabled", false).then(|| module.size("separateAxes", ["remap", "remapY", "remapZ"]));
    noise
}
