//! An emitter's particles, as sprites or as meshes.

use super::{
    context::{DrawContext, Request},
    meshes::MeshWriter,
    scratch::Scratch,
    sprites::write_records,
};
use crate::{
    compile::CompiledEmitter,
    geometry::{Geometry, Sprite},
    modules::{CompiledDraw, SortMode},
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
    if !draw.makes_sprites() {
        return Scratch::with(|Scratch { meshes, sorter, feather, .. }| {
            meshes.list(emitter, draw, state, &uniforms, sorter);
            let writer = MeshWriter::new(geometry, feather, uniforms.eye, draw.desc.cull);
            meshes.write(emitter, draw, context, request, writer)
        });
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
