//! Strips through an emitter's particles.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::{
    context::DrawContext,
    scratch::{at_least, fit},
    strips::{StripPoint, Strips},
    trails::style,
};
use crate::{
    compile::CompiledEmitter,
    lanes::{F, Simd, WIDEST, dispatch},
    modules::CompiledTrail,
    pool::{Pool, blocks, row},
    random::combine,
    simulate::{Appearance, EmitterState},
};

/// The numbers in a [`Member`].
const MEMBER_FIELDS: usize = size_of::<Member>() / size_of::<f32>();

/// A particle that a ribbon runs through.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Member {
    position: Vec3,
    /// The rows of those names.
    ribbon: u32,
    cut: f32,
    /// The scale of the space that the particle was born in.
    scale: f32,
    width: f32,
    color: [u8; 4],
}

/// Working memory.
#[derive(Clone, Debug, Default)]
pub struct Ribbons {
    /// From the oldest.
    members: Vec<Member>,
    /// Each member's ribbon above its index.
    order: Vec<u64>,
}

impl Ribbons {
    /// Lists the ribbons as strips, and says whether `room` vertices hold them all.
    pub fn list(
        &mut self,
        module: &CompiledTrail,
        emitter: &CompiledEmitter,
        state: &EmitterState,
        context: &DrawContext,
        room: usize,
        strips: &mut Strips,
    ) -> bool {
        let members = at_least(&mut self.members, state.pool.len() + WIDEST);
        let fields = bytemuck::cast_slice_mut(members);
        let count = dispatch!(state.pool.level, simd => find_members(simd, module, emitter, &state.pool, fields));
        let members = &members[..count];
        fit(&mut self.order, count);
        for (key, (index, member)) in self.order.iter_mut().zip(members.iter().enumerate()) {
            *key = u64::from(member.ribbon) << 32 | index as u64;
        }
        if emitter.rows.ribbon.is_some() {
            self.order.sort_unstable();
        }

        let member = |key: u64| &members[key as u32 as usize];
        let whole = strips.begin(count * if module.desc.attach_to_emitter { 2 } else { 1 }, room);
        let drawn_from_emitter =
            *emitter.spaces.drawn_from_simulated() * emitter.spaces.simulated_from_emitter(context.pose);
        for keys in self.order.chunk_by(|&a, &b| a >> 32 == b >> 32 && member(a).cut == member(b).cut) {
            let oldest = member(keys[0]);
            // One random mix for the whole ribbon, which stays while its particles come and go.
            let id = combine(0, oldest.ribbon);
            let point =
                |&Member { position, width, color, .. }| StripPoint { position, width, color, id, along: 0.0, u: 0.0 };
            let origin = (module.desc.attach_to_emitter && oldest.cut == 0.0).then(|| StripPoint {
                position: drawn_from_emitter.translation.into(),
                ..point(member(keys[keys.len() - 1]))
            });
            strips.add(origin, keys.iter().rev().map(|&key| point(member(key))), &module.profile, oldest.scale);
        }
        whole
    }
}

/// Writes a [`Member`] for each particle that takes part, and counts them.
#[inline(always)]
fn find_members<S: Simd>(
    simd: S,
    module: &CompiledTrail,
    emitter: &CompiledEmitter,
    pool: &Pool,
    members: &mut [f32],
) -> usize {
    let rows = &emitter.rows;
    let zero = F::splat(simd, 0.0);
    let mut count = 0;
    for block in blocks(simd, pool.data(), pool.rows()) {
        let takes_part = block.alive() & module.are_chosen(block.bits(row::ID));
        let position = block.vector(row::POSITION).transform_point(emitter.spaces.drawn_from_simulated());
        let scale = rows.scale_of(&block).z * emitter.spaces.width_scale();
        let mirror = rows.mirror_of(&block);
        let particle = Appearance::fields_of(emitter, &block);
        let style = style(module, particle, scale * mirror.x * mirror.y * mirror.z);
        let ribbon = if let Some(row) = rows.ribbon { block.get(row) } else { zero };
        let cut = if let Some(row) = rows.cut { block.get(row) } else { zero };
        let fields = [position.x, position.y, position.z, ribbon, cut, scale, style.width, style.color.reinterpret()];
        F::store_chosen_records(fields, takes_part, &mut members[MEMBER_FIELDS * count..]);
        count += takes_part.count();
    }
    count
}
