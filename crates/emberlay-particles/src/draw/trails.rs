//! Trails and ribbons, as strips.

use super::{
    context::{DrawContext, Request},
    meshes::tinted,
    scratch::{Scratch, fit},
    strips::{StripPoint, Strips},
};
use crate::{
    compile::CompiledEmitter,
    geometry::Geometry,
    modules::{CompiledTrail, Purpose},
    pool::row,
    random::combine,
    simulate::{Appearance, EmitterState, Trails},
};

/// A point with the width, colour and id that it takes from its particle.
#[inline]
fn styled_point(module: &CompiledTrail, particle: Appearance, scale: f32) -> StripPoint {
    let mut color = if module.desc.inherit_color { particle.color } else { [255; 4] };
    if module.changes_over_life {
        color = tinted(
            color,
            module.desc.color_over_life.at(particle.life, Purpose::Trail.axis(2).of(particle.id)).to_rgba8(),
        );
    }
    let width = if module.desc.size_affects_width { particle.size * scale } else { scale };
    StripPoint { width, color, id: particle.id, ..StripPoint::default() }
}

/// Overwrites the geometry, and says whether every point is in it.
pub fn draw_trails(
    module: &CompiledTrail,
    emitter: &CompiledEmitter,
    state: &mut EmitterState,
    context: &DrawContext,
    Request { room, metric }: Request,
    geometry: &mut Geometry,
) -> bool {
    state.appearance.refresh(emitter, &state.pool);
    Scratch::with(|Scratch { strips, ribbons, .. }| {
        let whole = match &state.trails {
            Some(trails) => list_trails(module, emitter, state, trails, room, strips),
            None => list_ribbons(module, emitter, state, context, room, strips, ribbons),
        };
        let eye = emitter.spaces.eye_position(module.space, context.pose);
        strips.finish(state.pool.level, &module.profile, eye, metric.as_ref(), geometry);
        whole
    })
}

fn list_trails(
    module: &CompiledTrail,
    emitter: &CompiledEmitter,
    state: &EmitterState,
    trails: &Trails,
    room: usize,
    strips: &mut Strips,
) -> bool {
    let whole = strips.begin(trails.point_count(), room);
    let scale = emitter.spaces.width_scale();
    for (index, trail, particle) in trails.iter(&state.pool, &state.appearance) {
        let point = styled_point(module, particle, scale * trail.scale * trail.handedness);
        let mut head = None;
        trails.trace(index, |recorded| {
            let along = *head.get_or_insert(recorded.distance) - recorded.distance;
            strips.push(StripPoint { position: recorded.position, along, ..point });
        });
        strips.end(&module.profile, scale * trail.scale);
    }
    whole
}

fn list_ribbons(
    module: &CompiledTrail,
    emitter: &CompiledEmitter,
    EmitterState { pool, appearance, .. }: &EmitterState,
    context: &DrawContext,
    room: usize,
    strips: &mut Strips,
    members: &mut Vec<u64>,
) -> bool {
    fit(members, pool.live);
    members.clear();
    members.extend(
        pool.live_slots()
            .filter(|&slot| module.is_chosen(pool.bits(slot, row::ID)))
            .map(|slot| u64::from(emitter.rows.ribbon.map_or(0, |row| pool.bits(slot, row))) << 32 | slot as u64),
    );
    members.sort_unstable();
    let cut = |member: u64| emitter.rows.cut.map_or(0.0, |row| pool.get(member as u32 as usize, row));
    let ribbons = || members.chunk_by(|&first, &second| first >> 32 == second >> 32 && cut(first) == cut(second));
    let whole = strips.begin(members.len() + ribbons().count(), room);
    let drawn = emitter.spaces.drawn_from_simulated();
    let width_scale = emitter.spaces.width_scale();
    let origin = (*drawn * emitter.spaces.simulated_from_emitter(context.pose)).translation.into();
    for ribbon in ribbons() {
        // One random mix for the whole ribbon, which stays while its particles come and go.
        let id = combine(0, (ribbon[0] >> 32) as u32);
        let mut scale = width_scale;
        for (number, slot) in ribbon.iter().rev().map(|&member| member as u32 as usize).enumerate() {
            scale = width_scale * emitter.rows.scale.map_or(1.0, |row| pool.get(slot, row + 2));
            let handedness = emitter.rows.scale.map_or(1.0, |row| pool.vector(slot, row).element_product().signum());
            let point =
                StripPoint { id, ..styled_point(module, Appearance::of(pool, appearance, slot), scale * handedness) };
            if number == 0 && module.desc.attach_to_emitter && cut(ribbon[0]) == 0.0 {
                strips.push_measured(StripPoint { position: origin, ..point });
            }
            strips.push_measured(StripPoint {
                position: drawn.transform_point3a(pool.vector(slot, row::POSITION)).into(),
                ..point
            });
        }
        strips.end(&module.profile, scale);
    }
    whole
}
