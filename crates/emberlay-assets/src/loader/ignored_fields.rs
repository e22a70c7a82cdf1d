//! The parts of a valid effect that do nothing, because another field rules them out.

use emberlay::particles::{Draw, DrawMode, Effect, Emitter, Shape, ShapeKind, Trigger};

/// A field that does not do what it says.
pub(super) struct IgnoredField {
    pub field: String,
    pub why: String,
}

pub(super) fn ignored_fields(effect: &Effect) -> Vec<IgnoredField> {
    let mut found = Vec::new();
    for (index, emitter) in effect.emitters.iter().enumerate() {
        let mut add = |field: &str, why| found.push(IgnoredField { field: format!("emitters[{index}].{field}"), why });
        let links = effect.emitters.iter().flat_map(|parent| &parent.sub_emitters);
        let mut links = links.filter(|link| link.emitter == emitter.name);
        // An event fires all of a sub-emitter's bursts at once, and an inherited loop has no fixed length.
        if links.all(|link| link.on == Trigger::Birth && !link.inherit.duration) {
            late_bursts(emitter, &mut add);
        }
        particle_limit(emitter, &mut add);
        fields_of_other_kinds(emitter, &mut add);
    }
    found
}

fn late_bursts(emitter: &Emitter, add: &mut impl FnMut(&str, String)) {
    let cure = format!("a loop ends at {} s: give the emitter a longer `duration`", emitter.duration);
    for (index, burst) in emitter.bursts.iter().enumerate() {
        let last = burst.time + burst.interval * burst.cycles.saturating_sub(1) as f32;
        if burst.time >= emitter.duration {
            add(&format!("bursts[{index}].time"), format!("this burst never fires, as {cure}"));
        } else if last >= emitter.duration {
            add(&format!("bursts[{index}].cycles"), format!("the last of these never fire, as {cure}"));
        }
    }
}

/// A limit that was chosen is meant to be met, so this is only about the default one.
fn particle_limit(emitter: &Emitter, add: &mut impl FnMut(&str, String)) {
    let most = emitter.max_particles;
    if most != Emitter::new().max_particles {
        return;
    }
    let why = || format!("births are lost while {most} particles are alive: raise `max_particles`");
    let (shortest, longest) = emitter.lifetime.limits();
    let emitting = (shortest.midpoint(longest)).min(if emitter.looping { f32::INFINITY } else { emitter.duration });
    if emitter.rate.limits().0 * emitting > most as f32 {
        add("rate", why());
    } else if let Some(index) = emitter.bursts.iter().position(|burst| burst.count.limits().0 > most as f32) {
        add(&format!("bursts[{index}].count"), why());
    }
}

fn fields_of_other_kinds(Emitter { shape, draw, .. }: &Emitter, add: &mut impl FnMut(&str, String)) {
    let default_shape = Shape::new();
    let default_draw = Draw::new();
    let point = |kind| format!("the shape is a point, which ignores this: add `kind: {kind}`");
    match shape.kind {
        ShapeKind::Point if shape.mesh.is_some() => add("shape.mesh", point("Mesh")),
        ShapeKind::Point if shape.image.is_some() => add("shape.image", point("Image")),
        ShapeKind::Point if shape.angle != default_shape.angle => add("shape.angle", point("Cone")),
        ShapeKind::Point if shape.radius != default_shape.radius => add("shape.radius", point("Circle")),
        ShapeKind::Box | ShapeKind::Rectangle | ShapeKind::Image
            if shape.radius != default_shape.radius && shape.scale == default_shape.scale =>
        {
            add("shape.radius", "this kind of shape has no radius: its size is its `scale`".into());
        }
        _ => {}
    }
    let billboard = |mode| format!("particles are drawn as billboards, which ignore this: add `mode: {mode}`");
    match draw.mode {
        DrawMode::Billboard if !draw.meshes.is_empty() => add("draw.meshes", billboard("Mesh")),
        DrawMode::Billboard if draw.length_scale != default_draw.length_scale => {
            add("draw.length_scale", billboard("Stretched"));
        }
        DrawMode::Billboard if draw.speed_scale != default_draw.speed_scale => {
            add("draw.speed_scale", billboard("Stretched"));
        }
        _ => {}
    }
}
