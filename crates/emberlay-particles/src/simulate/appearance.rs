//! Particles' present sizes and colours, for the passes that go one particle at a time.

use fearless_simd::Level;
use glam::Vec3A;

use crate::{
    compile::CompiledEmitter,
    lanes::{Bits, F, Simd, V3, dispatch},
    modules::Sample,
    pool::{Block, Pool, blocks, row},
};

/// Every slot's size and colour, computed at most once a step.
#[derive(Clone, Debug)]
pub struct AppearanceCache {
    values: Pool,
    fresh: bool,
}

impl AppearanceCache {
    const SIZE: usize = 0;
    const COLOR: usize = 3;
    const ROWS: usize = 4;

    pub fn new(level: Level) -> Self {
        Self { values: Pool::new(level, Self::ROWS), fresh: false }
    }

    pub fn expire(&mut self) {
        self.fresh = false;
    }

    pub fn bytes(&self) -> usize {
        self.values.bytes()
    }

    #[inline]
    pub fn refresh(&mut self, emitter: &CompiledEmitter, pool: &Pool) {
        if !std::mem::replace(&mut self.fresh, true) {
            self.compute(emitter, pool);
        }
    }

    fn compute(&mut self, emitter: &CompiledEmitter, pool: &Pool) {
        #[inline(always)]
        fn fill<S: Simd>(simd: S, emitter: &CompiledEmitter, pool: &Pool, values: &mut Pool) {
            let rows = values.rows();
            for (block, mut out) in blocks(simd, pool.data(), pool.rows()).zip(blocks(simd, values.data_mut(), rows)) {
                let (size, color) = AppearanceCache::of_block(emitter, &block);
                out.set_vector(AppearanceCache::SIZE, size);
                out.set(AppearanceCache::COLOR, color.reinterpret());
            }
        }
        self.values.match_slots(pool);
        dispatch!(pool.level, simd => fill(simd, emitter, pool, &mut self.values));
    }

    /// The present sizes and colours of a block of particles, with no cache.
    #[inline(always)]
    pub fn of_block<S: Simd>(emitter: &CompiledEmitter, block: &Block<S, &[f32]>) -> (V3<S>, Bits<S>) {
        let life = block.progress().saturate();
        let speed = if emitter.needs.reads_speed { emitter.rows.velocity_of(block).length() } else { life };
        let sample = Sample { id: block.bits(row::ID), life, speed };
        (emitter.size(block, sample), emitter.modules.color(block.bits(row::COLOR), sample))
    }

    /// One particle's width and colour at another moment, when it had this share of its life and this speed.
    #[inline(never)]
    pub fn of_one(emitter: &CompiledEmitter, pool: &Pool, slot: usize, life: f32, speed: f32) -> (f32, [u8; 4]) {
        let first = pool.block_start(slot);
        let [sizes, colors] = dispatch!(pool.level, simd => {
            let block = pool.block(simd, first);
            let life = F::splat(simd, life);
            let speed = F::splat(simd, speed);
            let sample = Sample { id: block.bits(row::ID), life, speed };
            let color = emitter.modules.color(block.bits(row::COLOR), sample);
            [emitter.size(&block, sample).x.to_array(), color.reinterpret().to_array()]
        });
        (sizes[slot - first], colors[slot - first].to_le_bytes())
    }

    #[inline]
    pub fn size(&self, slot: usize) -> Vec3A {
        self.values.vector(slot, Self::SIZE)
    }

    #[inline]
    pub fn color(&self, slot: usize) -> [u8; 4] {
        self.values.bits(slot, Self::COLOR).to_le_bytes()
    }
}
