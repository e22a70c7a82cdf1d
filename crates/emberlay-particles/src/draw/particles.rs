//! An emitter's particles, as sprites or as copies of meshes.

use std::sync::Arc;

use glam::Vec3;

use super::{
    context::{DrawContext, Request},
    scratch::Scratch,
    sprites::write_records,
};
use crate::{
    compile::CompiledEmitter,
    copies::{MeshCopy, MeshSet},
    geometry::{Geometry, Sprite},
    modules::{CompiledDraw, DrawUniforms, SortMode},
    simulate::EmitterState,
};

/// Overwrites the geometry, and says whether every particle is in it.
#[inline]
pub fn draw_particles(
    draw: &CompiledDraw,
    emitter: &CompiledEmitter,
    state: &EmitterState,
    context: &DrawContext,
    request: Request,
    geometry: &mut Geometry,
) -> bool {
    let uniforms = draw.uniforms(&emitter.spaces, context.pose, context.viewport_width);
    let sort = draw.desc.sort;
    if let Some(set) = &draw.instanced {
        return draw_copies(set, draw, emitter, state, &uniforms, request, geometry);
    }
    geometry.bounds = write_records(emitter, draw, state, &uniforms, &mut geometry.sprites, &mut geometry.sprite_data);
    if sort != SortMode::YoungestInFront {
        let position = |sprite: &Sprite| {
            let Some(eye) = uniforms.eye else { return sprite.center.extend(sprite.depth()).into() };
            let unzoomed = eye.truncate() + (sprite.center - eye.truncate()) * (1.0 - sprite.depth() / eye.z);
            unzoomed.extend(sprite.depth()).into()
        };
        let Geometry { sprites, sprite_data, .. } = geometry;
        Scratch::with(|scratch| scratch.sorter.sort(sort, uniforms.eye, sprites, sprite_data, position));
    }
    true
}

#[inline(never)]
fn draw_copies(
    set: &Arc<MeshSet>,
    draw: &CompiledDraw,
    emitter: &CompiledEmitter,
    state: &EmitterState,
    uniforms: &DrawUniforms,
    request: Request,
    geometry: &mut Geometry,
) -> bool {
    let sort = draw.desc.sort;
    let Geometry { copies, copy_data, meshes, eye, bounds, .. } = geometry;
    *bounds = write_records(emitter, draw, state, uniforms, copies, copy_data);
    *eye = uniforms.eye.map(Vec3::from);
    if !meshes.as_ref().is_some_and(|known| Arc::ptr_eq(known, set)) {
        *meshes = Some(set.clone());
    }
    if sort != SortMode::YoungestInFront {
        let position = |copy: &MeshCopy| copy.origin.into();
        Scratch::with(|scratch| scratch.sorter.sort(sort, uniforms.eye, copies, copy_data, position));
    }
    let most = request.room / set.weight;
    copies.truncate(most);
    copy_data.truncate(most);
    state.pool.live <= most
}
