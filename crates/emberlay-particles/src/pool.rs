//! Where particles are kept.
//!
//! One allocation holds blocks of as many particles as a vector has lanes, and a block has a row for each attribute:
//!
//! ```text
//! | x x x x | y y y y | z z z z | .. | age age age age | .. || x x x x | y y y y | ..
//! ```
//!
//! So a pass reads one stream of aligned vectors. Slots are in order of birth. A dead particle keeps its slot, as a
//! hole that passes mask out, until there are enough holes to pay for closing them.

use std::{
    ops::{Deref, DerefMut},
    sync::atomic::{Ordering, compiler_fence},
};

use bytemuck::{Pod, Zeroable};
use fearless_simd::Level;
use glam::Vec3A;

use crate::lanes::{self, Bits, F, Mask, Shuffle, Simd, V3, WIDEST, dispatch};

/// The rows that every emitter has. Those of its modules follow.
pub mod row {
    pub const POSITION: usize = 0;
    pub const VELOCITY: usize = 3;
    /// Seconds. It is negative for a particle that is born later in the coming step.
    pub const AGE: usize = 6;
    /// One over the lifetime.
    pub const INVERSE_LIFETIME: usize = 7;
    pub const SIZE: usize = 8;
    /// Degrees about z.
    pub const ROLL: usize = 9;
    pub const COLOR: usize = 10;
    pub const ID: usize = 11;
    pub const FIXED: usize = 12;
}

/// The share of its lifetime at which a particle is dead. The margin lets one that lasts exactly one loop be seen
/// until the next is born, whichever way its age was rounded.
pub const END: f32 = 1.000_01;

/// How many particles ahead a pass asks for memory. An emitter of a few hundred is over before the CPU would notice
/// the stream by itself.
pub const AHEAD: usize = 64;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f32; WIDEST]);

#[derive(Clone, Debug)]
pub struct Pool {
    lines: Vec<CacheLine>,
    pub level: Level,
    width: usize,
    rows: usize,
    capacity: usize,
    /// Slots in use, holes included. The rest of the last block is dead.
    len: usize,
    pub live: usize,
}

impl Pool {
    pub fn new(level: Level, rows: usize) -> Self {
        Self { lines: Vec::new(), level, width: lanes::width_of(level), rows, capacity: 0, len: 0, live: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        self.lines.capacity() * size_of::<CacheLine>()
    }

    /// How many slots a block has.
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.live = 0;
    }

    /// The start of the block that holds this slot.
    #[inline]
    pub fn block_start(&self, slot: usize) -> usize {
        slot & !(self.width - 1)
    }

    #[inline]
    fn used(&self) -> usize {
        self.block_start(self.len + self.width - 1) * self.rows
    }

    /// The blocks in use.
    #[inline]
    pub fn data(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.lines)[..self.used()]
    }

    #[inline]
    pub fn data_mut(&mut self) -> &mut [f32] {
        let used = self.used();
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..used]
    }

    /// The block that starts at this slot.
    #[inline(always)]
    pub fn block<S: Simd>(&self, simd: S, start: usize) -> Block<S, &[f32]> {
        Block { simd, data: &self.data()[start * self.rows..] }
    }

    #[inline]
    fn index(&self, slot: usize, row: usize) -> usize {
        self.block_start(slot) * self.rows + row * self.width + (slot & (self.width - 1))
    }

    #[inline]
    pub fn get(&self, slot: usize, row: usize) -> f32 {
        bytemuck::cast_slice(&self.lines)[self.index(slot, row)]
    }

    #[inline]
    pub fn set(&mut self, slot: usize, row: usize, value: f32) {
        let index = self.index(slot, row);
        bytemuck::cast_slice_mut(&mut self.lines)[index] = value;
    }

    /// One particle's rows, to read several of them.
    #[inline(always)]
    pub fn slot(&self, slot: usize) -> Slot<'_> {
        Slot { data: &bytemuck::cast_slice(&self.lines)[self.index(slot, 0)..], width: self.width }
    }

    #[inline]
    pub fn bits(&self, slot: usize, row: usize) -> u32 {
        self.get(slot, row).to_bits()
    }

    #[inline]
    pub fn set_bits(&mut self, slot: usize, row: usize, bits: u32) {
        self.set(slot, row, f32::from_bits(bits));
    }

    #[inline]
    pub fn vector(&self, slot: usize, row: usize) -> Vec3A {
        self.slot(slot).vector(row)
    }

    #[inline]
    pub fn set_vector(&mut self, slot: usize, row: usize, vector: Vec3A) {
        (0..3).for_each(|axis| self.set(slot, row + axis, vector[axis]));
    }

    /// How far through its life the particle is.
    #[inline]
    pub fn progress(&self, slot: usize) -> f32 {
        self.get(slot, row::AGE) * self.get(slot, row::INVERSE_LIFETIME)
    }

    #[inline]
    pub fn is_alive(&self, slot: usize) -> bool {
        self.progress(slot) < END
    }

    pub fn live_slots(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.len).filter(|&slot| self.is_alive(slot))
    }

    /// Takes `count` more slots, and gives the first. The caller sets their age to at most 0, which makes them live.
    #[inline]
    pub fn append(&mut self, count: usize) -> usize {
        if self.len + count > self.capacity {
            self.make_room(count);
        }
        let first = self.len;
        let unused = self.used();
        self.len = first + count;
        self.live += count;
        let width = self.width;
        let rows = self.rows;
        let mut fresh = &mut self.data_mut()[unused..];
        while let Some(block) = fresh.split_off_mut(..width * rows) {
            block[row::AGE * width..][..2 * width].fill(END);
        }
        first
    }

    fn make_room(&mut self, count: usize) {
        /// With less than one slot in this many to spare, holes would have to be closed in every step.
        const MIN_SPARE_ONE_IN: usize = 16;
        /// Growing adds one slot in this many, and a few. More would take a plain particle beyond 64 bytes.
        const GROWTH_ONE_IN: usize = 6;
        const MIN_GROWTH: usize = 8;
        self.close_holes();
        let needed = self.len + count;
        if needed + needed / MIN_SPARE_ONE_IN > self.capacity {
            self.grow_to(needed + needed / GROWTH_ONE_IN + MIN_GROWTH);
        }
    }

    fn grow_to(&mut self, slots: usize) {
        self.capacity = slots.next_multiple_of(WIDEST);
        let lines = self.capacity / WIDEST * self.rows;
        self.lines.reserve_exact(lines - self.lines.len());
        self.lines.resize(lines, CacheLine::zeroed());
    }

    /// Frees the slots that are not needed, if they are more than half. Says whether it did.
    pub fn trim(&mut self) -> bool {
        let needed = self.live.next_multiple_of(WIDEST);
        if 2 * needed >= self.capacity {
            return false;
        }
        self.close_holes();
        self.capacity = needed;
        self.lines.truncate(needed / WIDEST * self.rows);
        self.lines.shrink_to_fit();
        true
    }

    /// The same slots with this many rows. The fixed rows are copied, and the others are zero.
    pub fn with_rows(&self, rows: usize) -> Self {
        let mut pool = Self::new(self.level, rows);
        pool.match_slots(self);
        pool.live = self.live;
        let fixed = row::FIXED * self.width;
        for (to, from) in pool.data_mut().chunks_mut(rows * self.width).zip(self.data().chunks(self.rows * self.width))
        {
            to[..fixed].copy_from_slice(&from[..fixed]);
        }
        pool
    }

    /// Turns a live particle's slot into a hole.
    pub fn remove(&mut self, slot: usize) {
        self.set(slot, row::AGE, END);
        self.set(slot, row::INVERSE_LIFETIME, END);
        self.live -= 1;
    }

    /// Gives the pool the same slots as `other`, to hold values that are worked out from them.
    pub fn match_slots(&mut self, other: &Self) {
        if self.capacity < other.capacity {
            self.grow_to(other.capacity);
        }
        self.len = other.len;
    }

    /// Closes the holes, if they cost more than that does.
    #[inline]
    pub fn tidy(&mut self) {
        /// One slot in this many may be a hole, and a few more, so that a small pool is not compacted for each death.
        const HOLES_ONE_IN: usize = 8;
        const FREE_HOLES: usize = 4;
        if self.live == 0 {
            self.clear();
        } else if self.len - self.live > self.len / HOLES_ONE_IN + FREE_HOLES {
            self.close_holes();
        }
    }

    fn close_holes(&mut self) {
        if self.live < self.len {
            let level = self.level;
            let rows = self.rows;
            self.len = dispatch!(level, simd => compact(simd, self.data_mut(), rows));
            self.live = self.len;
            for slot in self.len..self.block_start(self.len + self.width - 1) {
                self.set(slot, row::AGE, END);
                self.set(slot, row::INVERSE_LIFETIME, END);
            }
        }
    }
}

/// The rows of one particle.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    data: &'a [f32],
    width: usize,
}

impl Slot<'_> {
    #[inline(always)]
    pub fn get(self, row: usize) -> f32 {
        self.data[row * self.width]
    }

    #[inline(always)]
    pub fn vector(self, row: usize) -> Vec3A {
        let rows = &self.data[row * self.width..];
        Vec3A::new(rows[0], rows[self.width], rows[2 * self.width])
    }
}

/// Moves the live particles to the front, in order, and counts them.
#[inline(always)]
fn compact<S: Simd>(simd: S, data: &mut [f32], rows: usize) -> usize {
    let width = F::<S>::WIDTH;
    let mut kept = 0;
    let stride = width * rows;
    for from in (0..data.len()).step_by(stride) {
        let alive = Block { simd, data: &data[from..] }.alive();
        let to = kept / width * stride;
        let taken = kept % width;
        let count = alive.count();
        kept += count;
        if count == 0 || (count == width && to == from) {
            continue;
        }
        // The survivors fill up one block, and what is left of them starts the next.
        let order = Shuffle::packing(alive, taken);
        let (before, rest) = data.split_at_mut(from);
        let source = rest[..stride].chunks_exact_mut(width);
        if to == from {
            for row in source {
                order.apply(F::load(simd, row)).store(row);
            }
            continue;
        }
        let free = F::counting(simd).ge(taken as f32);
        for (row, target) in source.zip(before[to..to + stride].chunks_exact_mut(width)) {
            let packed = order.apply(F::load(simd, row));
            let merged = free.select(packed, F::load(simd, target));
            packed.store(row);
            merged.store(target);
        }
        if taken + count > width && to + stride < from {
            data.copy_within(from..from + stride, to + stride);
        }
    }
    kept
}

/// One vector's worth of particles.
pub struct Block<S: Simd, D> {
    pub simd: S,
    data: D,
}

/// A block that a kernel writes to.
pub type BlockMut<'a, S> = Block<S, &'a mut [f32]>;

pub struct Blocks<S: Simd, D> {
    simd: S,
    rest: D,
    stride: usize,
}

/// The blocks of a pool's data, which has this many rows.
#[inline(always)]
pub fn blocks<S: Simd, D>(simd: S, data: D, rows: usize) -> Blocks<S, D> {
    Blocks { simd, rest: data, stride: rows * F::<S>::WIDTH }
}

impl<'a, S: Simd> Iterator for Blocks<S, &'a [f32]> {
    type Item = Block<S, &'a [f32]>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        Some(Block { simd: self.simd, data: self.rest.split_off(..self.stride)? })
    }
}

impl<'a, S: Simd> Iterator for Blocks<S, &'a mut [f32]> {
    type Item = Block<S, &'a mut [f32]>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        Some(Block { simd: self.simd, data: self.rest.split_off_mut(..self.stride)? })
    }
}

impl<S: Simd, D: Deref<Target = [f32]>> Block<S, D> {
    #[inline(always)]
    pub fn get(&self, row: usize) -> F<S> {
        F::load(self.simd, &self.data[row * F::<S>::WIDTH..])
    }

    #[inline(always)]
    pub fn bits(&self, row: usize) -> Bits<S> {
        self.get(row).to_bits()
    }

    #[inline(always)]
    pub fn vector(&self, row: usize) -> V3<S> {
        V3::new(self.get(row), self.get(row + 1), self.get(row + 2))
    }

    #[inline(always)]
    pub fn progress(&self) -> F<S> {
        self.get(row::AGE) * self.get(row::INVERSE_LIFETIME)
    }

    #[inline(always)]
    pub fn alive(&self) -> Mask<S> {
        self.progress().lt(END)
    }
}

impl<S: Simd, D: DerefMut<Target = [f32]>> Block<S, D> {
    #[inline(always)]
    pub fn set(&mut self, row: usize, value: F<S>) {
        value.store(&mut self.data[row * F::<S>::WIDTH..]);
    }

    #[inline(always)]
    pub fn set_vector(&mut self, row: usize, vector: V3<S>) {
        self.set(row, vector.x);
        self.set(row + 1, vector.y);
        self.set(row + 2, vector.z);
    }

    /// Sets only the chosen lanes.
    #[inline(always)]
    pub fn merge(&mut self, chosen: Mask<S>, row: usize, value: F<S>) {
        let merged = chosen.select(value, self.get(row));
        // The fence is no instruction. Without it the compiler makes a masked store, which is slow on AMD's CPUs.
        compiler_fence(Ordering::SeqCst);
        self.set(row, merged);
    }

    #[inline(always)]
    pub fn merge_vector(&mut self, chosen: Mask<S>, row: usize, vector: V3<S>) {
        self.merge(chosen, row, vector.x);
        self.merge(chosen, row + 1, vector.y);
        self.merge(chosen, row + 2, vector.z);
    }
}
