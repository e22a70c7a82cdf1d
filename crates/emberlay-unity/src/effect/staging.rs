//! A whole file as one effect, at a useful size, and if it is shown alone, at its best.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use emberlay::effect::Footprint;
use emberlay::particles::{
    AssetKind, Burst, DrawMode, Effect, Emitter, GeometryPart, Inputs, PartSource, Program, Prop, Rect, ShapeKind,
    Simulation, Triangles, View,
};
use glam::{Affine2, Vec2};

use super::{EffectBuilder, is_part};
use crate::{
    Level,
    assets::Assets,
    report::Report,
    source::{Field, GameObject, Hierarchy},
};

/// The logical pixels that an effect's longer side gets.
const SHOWN_SIZE: f32 = 256.0;
/// Degrees to look down on an effect that lies flat as a whole.
const FLAT_TILT: f32 = 50.0;
/// The same for an effect of which only a part lies flat.
const PARTLY_FLAT_TILT: f32 = 20.0;
/// Something lies flat if its height is less than this share of its depth.
const FLAT_RATIO: f32 = 0.25;
/// An opaque mesh is scenery if it is this many times as large as all that is transparent.
const SCENERY_RATIO: f32 = 8.0;
/// How many particles of each emitter, and how many moments, tell an effect's size.
const PROBE_PARTICLES: u32 = 500;
const PROBE_SAMPLES: u32 = 40;
/// The seconds for which a probe plays: enough to see something, and few enough to keep a conversion quick.
const MIN_PROBE_SECONDS: f32 = 0.1;
const MAX_PROBE_SECONDS: f32 = 6.0;
/// Pixels a unit. A scale outside this comes from an effect of no size, or from a damaged file.
const USABLE_SCALES: Range<f32> = 1e-6..1e6;
/// Enough particles to show what an emitter looks like, when only a script would make it emit.
const STAND_IN_BURST: i32 = 20;

/// How much a conversion may change to show an effect.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Staging {
    /// Nothing.
    AsSaved,
    /// Starts what a script would, tilts what lies flat, and leaves out scenery.
    Preview,
}

pub(crate) fn whole_file(hierarchy: &Hierarchy, assets: &Assets, report: &Report, staging: Staging) -> Effect {
    staged_file(hierarchy, assets, report, staging).1
}

/// The box that an effect is framed by, in logical pixels from its origin.
#[cfg(feature = "screens")]
pub(crate) fn shown_rect(effect: &Effect, assets: &Assets) -> Option<Rect> {
    let to_pixels = Affine2::from_scale(Vec2::new(1.0, -1.0) * effect.pixels_per_unit);
    Some(framed_rect(effect, assets)?.transform(to_pixels))
}

/// The whole file's effect, after the builder that made it.
pub(crate) fn staged_file<'a>(
    hierarchy: &'a Hierarchy,
    assets: &'a Assets,
    report: &Report,
    staging: Staging,
) -> (EffectBuilder<'a>, Effect) {
    let origin = hierarchy.roots.first().copied().filter(|_| hierarchy.roots.len() == 1);
    let name = origin.map_or("the scene", |origin| hierarchy.nodes[origin].name);
    let is_on = |object: &&GameObject| {
        hierarchy.ancestry(object.id).all(|above| above.may_be_active() || Some(above.id) == origin)
    };
    let mut builder = EffectBuilder::new(hierarchy, assets, origin, hierarchy.nodes.iter().filter(is_on).collect());
    let has_systems = hierarchy.nodes.iter().any(|object| object.component("ParticleSystem").is_some());
    if staging == Staging::Preview && has_systems && builder.systems().is_empty() {
        report.add(
            Level::Approximated,
            format!("{name}: m_IsActive"),
            "every particle system is saved as inactive; all are played",
        );
        let leads_to_system = |object: &GameObject| {
            hierarchy.subtree(object.id).iter().any(|below| below.component("ParticleSystem").is_some())
        };
        let is_activated =
            |object: &&GameObject| hierarchy.ancestry(object.id).all(|above| above.active || leads_to_system(above));
        builder.members = hierarchy.nodes.iter().filter(is_activated).collect();
    }
    for object in hierarchy.nodes.iter().filter(|object| is_part(object)) {
        if builder.members.binary_search_by_key(&object.id, |member| member.id).is_err() {
            report.add(Level::Dropped, format!("{}: m_IsActive", object.path), "it is saved as inactive");
        }
    }
    hierarchy.report_behaviours();
    if staging == Staging::Preview && origin.is_none() {
        leave_out_scenery(&mut builder);
    }

    let mut effect = if staging == Staging::Preview { builder.build_started() } else { builder.build() };
    if let Some(emission) = builder.idle_emission(&effect).filter(|_| staging == Staging::AsSaved) {
        emission.dropped("only a script would make it emit; nothing shows until the program does");
    }
    if assets.settings.is_linear {
        report.add(
            Level::Approximated,
            "ProjectSettings: m_ActiveColorSpace",
            "the project blends in linear space, and an effect in that of its host",
        );
    }

    // Framing plays the effect, which is wasted on a conversion that will be run again.
    if assets.project.check_complete().is_err() {
        return (builder, effect);
    }
    let in_canvas = origin.and_then(|origin| canvas_scale(&hierarchy.nodes[origin]));
    if staging == Staging::Preview && in_canvas.is_none() {
        effect.view.tilt = best_tilt(&effect, assets);
    }
    let fitted = || Some(to_two_digits(SHOWN_SIZE / framed_rect(&effect, assets)?.size().max_element()));
    effect.pixels_per_unit = in_canvas.or_else(fitted).filter(|scale| USABLE_SCALES.contains(scale)).unwrap_or(1.0);
    (builder, effect)
}

impl<'a> EffectBuilder<'a> {
    /// The effect, which emits by itself if only a script would make it.
    pub fn build_started(&mut self) -> Effect {
        let effect = self.build();
        let Some(emission) = self.idle_emission(&effect) else { return effect };
        emission.approximated("only a script would make it emit; it emits by itself");
        self.forces_emission = true;
        let mut effect = self.build();
        if draws_nothing(&effect) {
            effect.emitters.iter_mut().for_each(give_stand_in_burst);
        }
        effect
    }

    /// The first system's Emission module, if no system ever draws a particle.
    fn idle_emission(&self, effect: &Effect) -> Option<Field<'a>> {
        let first = self.systems().first()?.component("ParticleSystem")?;
        draws_nothing(effect).then(|| first.get("EmissionModule"))
    }
}

/// Where most of an effect is to be seen: in its own units, with y up.
fn framed_rect(effect: &Effect, assets: &Assets) -> Option<Rect> {
    let mut footprint = Footprint::new();
    let mut whole = Rect::NOTHING;
    probe(effect, effect.view.tilt, assets, |part, seconds| {
        footprint.add(&part.geometry, Affine2::IDENTITY, seconds);
        whole = whole.union(part.geometry.bounds);
    });
    // The whole takes in the boxes around meshes, which leaves them some room.
    let focus = footprint.focus();
    Some(if focus == footprint.bounds() { whole } else { focus }).filter(|rect| rect.is_finite())
}

/// Leaves out a scene's ground and sky. Framed with them, its effects would be specks.
fn leave_out_scenery(builder: &mut EffectBuilder) {
    if builder.members.iter().all(|object| object.enabled("MeshRenderer").is_none()) {
        return;
    }
    // The files of this trial are thrown away, so that an import holds none of the scenery's.
    let scratch = Assets::new(builder.assets.project);
    let (effect, solids) =
        EffectBuilder::new(builder.hierarchy, &scratch, None, builder.members.clone()).build_with_solids();
    let solid = |part: &PartSource| if let PartSource::Prop(index) = part { solids[*index] } else { None };
    let parts = extents(&effect, FLAT_TILT, &scratch);
    let Some(subject) = union(parts.iter().filter(|(part, _)| solid(part).is_none()).map(|(_, rect)| rect)) else {
        return;
    };
    let large =
        parts.iter().filter(|(_, rect)| rect.size().max_element() > SCENERY_RATIO * subject.size().max_element());
    let scenery: HashSet<_> = large.filter_map(|(part, _)| solid(part)).collect();
    let is_scenery =
        |object: &mut &GameObject| scenery.contains(&object.id) && object.component("ParticleSystem").is_none();
    for object in builder.members.extract_if(.., is_scenery) {
        object.transform.dropped("it is opaque and far larger than the effects, so it counts as scenery");
    }
}

/// The canvas units in one unit of the effect, if a script draws this object's particles in a canvas.
pub(crate) fn canvas_scale(object: &GameObject) -> Option<f32> {
    let of_ui_particle = object
        .component("UIParticle")
        .map(|script| script.get("m_Scale3D").get("x").or(script.get("m_Scale")).as_number(1.0));
    of_ui_particle.or(object.component("UIParticleSystem").map(|_| 1.0))
}

fn give_stand_in_burst(emitter: &mut Emitter) {
    emitter.bursts = vec![Burst::at(0.0, STAND_IN_BURST)];
    if emitter.looping {
        // A loop that nothing emits in may be of any length. At least a second of it keeps the bursts from flooding.
        emitter.duration = emitter.duration.max(emitter.simulation_speed);
    }
}

/// Whether no particle is ever drawn.
fn draws_nothing(effect: &Effect) -> bool {
    let is_sub_emitter =
        |name: &str| effect.emitters.iter().flat_map(|emitter| &emitter.sub_emitters).any(|sub| sub.emitter == name);
    let emits = |emitter: &Emitter| {
        !(emitter.rate.is_zero()
            && emitter.rate_over_distance.is_zero()
            && emitter.bursts.iter().all(|burst| burst.count.is_zero()))
    };
    let shows = |emitter: &Emitter| {
        emitter.draw.mode != DrawMode::Hidden
            || !emitter.sub_emitters.is_empty()
            || (emitter.trail.is_some() && !emitter.speed.is_zero())
    };
    !effect.emitters.iter().any(|emitter| emits(emitter) && shows(emitter) && !is_sub_emitter(&emitter.name))
}

fn best_tilt(effect: &Effect, assets: &Assets) -> f32 {
    let front = extents(effect, 0.0, assets);
    let top = extents(effect, 90.0, assets);
    let is_flat =
        |front: Option<Rect>, top: &Rect| front.map_or(0.0, |front| front.size().y) < FLAT_RATIO * top.size().y;
    match union(top.values()) {
        Some(whole) if is_flat(union(front.values()), &whole) => FLAT_TILT,
        _ if top.iter().any(|(part, top)| is_flat(front.get(part).copied(), top)) => PARTLY_FLAT_TILT,
        _ => 0.0,
    }
}

fn union<'a>(rects: impl Iterator<Item = &'a Rect>) -> Option<Rect> {
    rects.copied().reduce(|all, rect| all.union(rect))
}

/// Two significant digits.
fn to_two_digits(number: f32) -> f32 {
    format!("{number:.1e}").parse().unwrap_or(number)
}

/// All that each part covers while the effect plays, seen with this tilt.
fn extents(effect: &Effect, tilt: f32, assets: &Assets) -> HashMap<PartSource, Rect> {
    let mut found = HashMap::new();
    probe(effect, tilt, assets, |part, _| {
        let bounds = part.geometry.bounds;
        found.entry(part.source).and_modify(|all: &mut Rect| *all = all.union(bounds)).or_insert(bounds);
    });
    found
}

/// Plays a light copy of an effect, and visits what each part shows at some moments, with the seconds between those.
fn probe(effect: &Effect, tilt: f32, assets: &Assets, mut visit: impl FnMut(&GeometryPart, f32)) {
    let mut probe = effect.clone().view(View::new().tilt(tilt));
    for emitter in &mut probe.emitters {
        emitter.max_particles = emitter.max_particles.min(PROBE_PARTICLES);
        // The probe stands still, and has no use for the pixels of a shape.
        if emitter.rate.is_zero() {
            emitter.rate = emitter.rate_over_distance.clone();
        }
        if emitter.shape.image.take().is_some() {
            emitter.shape.kind = ShapeKind::Rectangle;
        }
    }
    let mut inputs = Inputs::default();
    inputs.insert_mesh(
        Prop::new().mesh,
        Triangles::new(
            Rect::from_center_size(Vec2::ZERO, Vec2::ONE).corners().map(|corner| corner.extend(0.0)),
            [0, 1, 2, 0, 2, 3],
        ),
    );
    for (_, path) in effect.assets().filter(|asset| asset.0 == AssetKind::Mesh) {
        if let Some(mesh) = assets.meshes.borrow().get(path).cloned() {
            inputs.insert_mesh(path.clone(), Triangles::new(mesh.positions, mesh.indices).normals(mesh.normals));
        }
    }
    // An effect that is not valid is refused when it is added to the output.
    let Ok(program) = Program::with_inputs(probe, &inputs) else { return };
    let seconds =
        program.duration().unwrap_or(program.longest_lifetime() + 1.0).clamp(MIN_PROBE_SECONDS, MAX_PROBE_SECONDS);
    let mut simulation = Simulation::new(&program, 0);
    for _ in 0..PROBE_SAMPLES {
        let gap = seconds / PROBE_SAMPLES as f32;
        simulation.advance(gap);
        simulation.draw().iter().for_each(|part| visit(part, gap));
    }
}
