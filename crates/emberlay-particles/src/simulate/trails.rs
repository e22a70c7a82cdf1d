//! The trails of an emitter's particles: which particle has which, and when they gain points.
//!
//! Points are in the space that the trail is drawn in.

use std::cell::RefCell;

use bytemuck::{Pod, Zeroable};
use glam::Vec3A;

use super::{
    appearance::AppearanceCache,
    trail_heads::{Head, Moment, TrailRows, TrailSpace, age_by, find_heads, move_heads},
    trail_points::{GROUP, PointRow, PointStore, TrailGroup},
};
use crate::{
    compile::CompiledEmitter,
    lanes::{F, Simd, dispatch, set_bits},
    lookahead::{Lookahead, Memory, Stream},
    modules::{CompiledTrail, Purpose},
    numeric::floor,
    pool::{Block, Pool, blocks, row},
    space::{Pose, Space},
    step::{Budget, Step, StepParabola},
};

/// How often in a second a trail may gain a point. Those moments do not depend on the steps.
const TICKS_PER_SECOND: f64 = 60.0;
/// Only a replay takes steps that have more.
const MAX_TICKS: usize = 8;
/// A point this few seconds behind the head is put on it, since the segment between them would have no clear direction.
const JUST_NOW: f32 = 2e-4;
/// The most places for points in all the trails of an effect.
const MAX_POINTS: usize = 1 << 22;

/// How many groups ahead a pass asks for their rows.
const GROUPS_AHEAD: usize = 2;
/// A small emitter has no more groups than this, and they were fetched while the emitter before it was drawn.
pub const GROUPS_FETCHED: usize = 64;

/// What the `trail` row holds for a particle with no trail. Otherwise it is one more than the trail's index.
const UNDECIDED: u32 = 0;
const WITHOUT: u32 = u32::MAX;

/// What a trail takes from its particle.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Appearance {
    id: u32,
    size: f32,
    color: [u8; 4],
    life: f32,
}

impl Appearance {
    /// The fields, in order, for a block of particles.
    #[inline(always)]
    pub fn fields_of<S: Simd>(emitter: &CompiledEmitter, block: &Block<S, &[f32]>) -> [F<S>; 4] {
        let life = block.progress().saturate();
        let mut size = block.get(row::SIZE);
        let mut color = block.bits(row::COLOR);
        if emitter.needs.full_draw || emitter.rows.size_factor.is_some() {
            let (sizes, colors) = AppearanceCache::of_block(emitter, block);
            size = sizes.x;
            color = colors;
        } else {
            if let Some(curve) = emitter.modules.size_over_life.as_ref().and_then(|size| size.fast_curve()) {
                size = size * curve.value::<S, false>(life);
            }
            if let Some(gradient) = emitter.modules.color_over_life.as_ref().and_then(|color| color.fast_gradient()) {
                color = gradient.tint(color, life);
            }
        }
        [block.get(row::ID), size.abs(), color.reinterpret(), life]
    }

    fn of(pool: &Pool, appearance: &AppearanceCache, slot: usize) -> Self {
        let life = pool.progress(slot).clamp(0.0, 1.0);
        Self { id: pool.bits(slot, row::ID), size: appearance.size(slot).x.abs(), color: appearance.color(slot), life }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Trails {
    points: PointStore,
    /// For each trail, as of the last drawing or of its particle's death. The last entry is for particles with none.
    appearances: Vec<Appearance>,
    /// How many indices have been given out, and which of them are free again.
    opened: usize,
    free: Vec<u32>,
    /// Whether a group may run out of rows in the next moment.
    is_crowded: bool,
    next_groups: Lookahead,
    next_points: Lookahead,
}

/// What one step of an emitter's trails works with.
struct TrailStep<'a> {
    emitter: &'a CompiledEmitter,
    module: &'a CompiledTrail,
    rows: TrailRows,
    space: TrailSpace,
    node: &'a Pose,
}

impl Trails {
    /// How many more points the trails of an effect may make room for.
    pub fn room<'a>(all: impl Iterator<Item = &'a Self>) -> usize {
        MAX_POINTS.saturating_sub(all.map(|trails| trails.points.places()).sum())
    }

    pub fn clear(&mut self) {
        self.points.clear();
        self.appearances.clear();
        self.opened = 0;
        self.free.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.free.len() == self.opened
    }

    pub fn bytes(&self) -> usize {
        self.appearances.capacity() * size_of::<Appearance>()
            + self.free.capacity() * size_of::<u32>()
            + self.points.bytes()
    }

    /// At least as many as all trails have to draw.
    pub fn point_count(&self) -> usize {
        self.points.point_count()
    }

    /// Each group, with its rows in use and its particles' appearances.
    #[inline(always)]
    pub fn groups(&self) -> impl Iterator<Item = (&TrailGroup, &[PointRow], &[Appearance; GROUP])> {
        let groups = self.points.groups.iter().zip(self.appearances.as_chunks().0);
        groups.map(|(group, appearances)| (group, &self.points.rows[group.rows()][..group.depth], appearances))
    }

    /// The groups and the points of the trails that are likely to be stepped next.
    pub fn next_memory(&self) -> (Stream, Stream) {
        (self.next_groups.next, self.next_points.next)
    }

    /// Moves each trail's head along its particle's path in this step, and leaves points behind.
    pub fn step(
        &mut self,
        emitter: &CompiledEmitter,
        module: &CompiledTrail,
        pool: &mut Pool,
        appearance: &mut AppearanceCache,
        step: &Step,
        budget: &mut Budget,
    ) {
        let Some(rows) = TrailRows::of(&emitter.rows) else { return };
        self.next_groups.remember(Memory::TrailGroups, Stream::of(&self.points.groups));
        self.next_points.remember(Memory::TrailPoints, Stream::of(&self.points.rows));
        let seconds = step.seconds * emitter.simulation_speed;
        let [before, after] = [step.before, step.after].map(|pose| emitter.spaces.simulated_to(module.space, pose));
        let this = TrailStep { emitter, module, rows, space: TrailSpace { before, after, seconds }, node: step.after };
        dispatch!(pool.level, simd => self.follow_births_and_deaths(simd, &this, pool, appearance, budget));
        if self.is_empty() {
            return;
        }

        let min_distance =
            module.desc.min_distance * if emitter.spaces.is_world() { 1.0 } else { emitter.spaces.width_scale() };
        let mut end = Moment { since: None, stays_from: f32::INFINITY, min_distance };
        for since in ticks(emitter, step) {
            if since < JUST_NOW {
                end.stays_from = seconds;
            } else {
                self.visit(&this, pool, Moment { since: Some(since), stays_from: 0.0, min_distance }, budget);
            }
        }
        self.visit(&this, pool, end, budget);
    }

    #[inline(always)]
    fn follow_births_and_deaths<S: Simd>(
        &mut self,
        simd: S,
        step: &TrailStep,
        pool: &mut Pool,
        appearance: &mut AppearanceCache,
        budget: &mut Budget,
    ) {
        for first in (0..pool.len()).step_by(F::<S>::WIDTH) {
            let block = pool.block(simd, first);
            let is_undecided = block.bits(step.rows.trail).to_float().abs().le(UNDECIDED as f32);
            for lane in set_bits((step.rows.have_moved(&block) & (is_undecided | !block.alive())).bits()) {
                self.follow_birth_or_death(step, pool, first + lane, appearance, budget);
            }
        }
    }

    #[inline(never)]
    fn follow_birth_or_death(
        &mut self,
        step: &TrailStep,
        pool: &mut Pool,
        slot: usize,
        appearance: &mut AppearanceCache,
        budget: &mut Budget,
    ) {
        let mut handle = pool.bits(slot, step.rows.trail);
        if handle == UNDECIDED {
            handle = WITHOUT;
            if step.module.is_chosen(pool.bits(slot, row::ID)) {
                match self.take_index(&mut budget.trail_points) {
                    Some(index) => handle = self.open(index, step, pool, slot),
                    None => budget.exceeded = true,
                }
            }
        }
        if let Some(index) = self.index_of(handle).filter(|_| !pool.is_alive(slot)) {
            if step.module.desc.die_with_particle {
                self.close(index);
                handle = WITHOUT;
            } else {
                appearance.refresh(step.emitter, pool);
                let seconds_left = step.space.seconds - pool.get(slot, step.rows.after_death);
                self.detach(index, Appearance::of(pool, appearance, slot), seconds_left);
            }
        }
        pool.set_bits(slot, step.rows.trail, handle);
    }

    fn index_of(&self, handle: u32) -> Option<usize> {
        Some((handle as usize).wrapping_sub(1)).filter(|&index| index < self.opened)
    }

    fn take_index(&mut self, room: &mut usize) -> Option<usize> {
        if let Some(index) = self.free.pop() {
            return Some(index as usize);
        }
        if self.opened.is_multiple_of(GROUP) {
            self.points.add_group(room)?;
            self.appearances.resize(self.opened + GROUP + 1, Appearance::default());
            self.free.reserve(self.appearances.capacity());
        }
        self.opened += 1;
        Some(self.opened - 1)
    }

    /// Starts a trail where the particle in `slot` was at the start of its path, and gives the handle.
    fn open(&mut self, index: usize, step: &TrailStep, pool: &Pool, slot: usize) -> u32 {
        let TrailStep { module, rows, space, node, .. } = step;
        let path = StepParabola::of(pool.slot(slot), rows.parabola, rows.after_death);
        let random = Purpose::Trail.axis(1).of(pool.bits(slot, row::ID));
        let size = if module.desc.size_affects_lifetime { pool.get(slot, row::SIZE).abs() } else { 1.0 };
        let (group, points) = self.points.of_trail(index);
        let lane = index % GROUP;
        points[0].start(lane, space.place(path.start, path.from).into());
        group.count[lane] = 1.0;
        group.depth = group.depth.max(1);
        group.head_stays[lane] = 1.0;
        group.age[lane] = path.from - space.seconds;
        group.lifetime[lane] = module.desc.lifetime.at(0.0, random) * size / pool.get(slot, row::INVERSE_LIFETIME);
        group.detached_at[lane] = f32::INFINITY;
        group.scale[lane] = if module.space == Space::World { node.scale.z * node.handedness() } else { 1.0 };
        self.is_crowded |= group.is_crowded();
        index as u32 + 1
    }

    /// Lets a trail run out, after it has followed its particle for this many more seconds.
    fn detach(&mut self, index: usize, appearance: Appearance, seconds_left: f32) {
        let group = &mut self.points.groups[index / GROUP];
        group.detached_at[index % GROUP] = group.age[index % GROUP] + seconds_left;
        self.appearances[index] = appearance;
    }

    fn close(&mut self, index: usize) {
        self.points.groups[index / GROUP].count[index % GROUP] = 0.0;
        self.free.push(index as u32);
    }

    /// Takes every head to one moment of the step. The last one also ages the trails.
    fn visit(&mut self, step: &TrailStep, pool: &Pool, moment: Moment, budget: &mut Budget) {
        // All emitters on a thread share the list, so it stays in the cache.
        thread_local!(static HEADS: RefCell<Vec<Head>> = const { RefCell::new(Vec::new()) });
        if std::mem::take(&mut self.is_crowded) {
            self.points.spread(&mut budget.trail_points);
        }
        HEADS.with_borrow_mut(|heads| {
            let count = self.appearances.len();
            heads.resize(count.max(heads.len()), Head::default());
            let heads = &mut heads[..count];
            let rows = (&step.emitter.rows, step.rows);
            dispatch!(pool.level, simd => find_heads(simd, pool, rows, &step.space, moment, heads));
            budget.exceeded |=
                !dispatch!(@narrow pool.level, simd => self.move_all(simd, heads, moment, step.space.seconds));
        });
    }

    /// Says whether there was room for every point.
    #[inline(always)]
    fn move_all<S: Simd>(&mut self, simd: S, heads: &[Head], moment: Moment, seconds: f32) -> bool {
        let mut had_room = true;
        for (number, heads) in heads.as_chunks().0.iter().enumerate() {
            if number >= GROUPS_FETCHED {
                self.points.prefetch(simd.level(), number + GROUPS_AHEAD);
            }
            let group = &mut self.points.groups[number];
            if group.depth == 0 {
                continue;
            }
            let rows = &mut self.points.rows[group.rows()];
            had_room &= move_heads(simd, group, rows, heads, moment);
            if moment.since.is_none() && group.depth > 0 {
                for lane in set_bits(age_by(simd, group, rows, seconds)) {
                    group.count[lane] = 0.0;
                    self.free.push((number * GROUP + lane) as u32);
                }
            }
            self.is_crowded |= group.is_crowded();
        }
        had_room
    }

    /// Gives each trail its particle's present appearance.
    pub fn update_appearances(&mut self, emitter: &CompiledEmitter, pool: &Pool) {
        #[inline(always)]
        fn scatter<S: Simd>(simd: S, emitter: &CompiledEmitter, pool: &Pool, to: &mut [[f32; 4]]) {
            let Some(trail_row) = emitter.rows.trail else { return };
            for block in blocks(simd, pool.data(), pool.rows()) {
                let trails = block.alive().select(block.get(trail_row), 0.0).to_bits() + u32::MAX;
                F::scatter_records(Appearance::fields_of(emitter, &block), trails, to);
            }
        }
        let appearances = bytemuck::cast_slice_mut(&mut self.appearances);
        dispatch!(pool.level, simd => scatter(simd, emitter, pool, appearances));
    }

    pub fn rebase(&mut self, change: &Pose) {
        let new_from_old = change.world_from_node();
        for group in &mut self.points.groups {
            group.scale.iter_mut().for_each(|scale| *scale *= change.scale.z * change.handedness());
            for row in &mut self.points.rows[group.rows()][..group.depth] {
                (0..GROUP).for_each(|lane| row.set_position(lane, new_from_old.transform_point3(row.position(lane))));
            }
        }
    }

    /// Lets each trail run out where it is. Its particle starts another in the next step.
    pub fn detach_all(&mut self, trail_row: usize, pool: &mut Pool, appearance: &AppearanceCache) {
        for slot in 0..pool.len() {
            if let Some(index) = self.index_of(pool.bits(slot, trail_row)).filter(|_| pool.is_alive(slot)) {
                self.detach(index, Appearance::of(pool, appearance, slot), 0.0);
                pool.set_bits(slot, trail_row, UNDECIDED);
            }
        }
    }

    /// Removes the trail that a particle's `trail` row refers to, if there is one.
    pub fn remove(&mut self, handle: u32) {
        if let Some(index) = self.index_of(handle) {
            self.close(index);
        }
    }

    /// Moves the trail that a particle's `trail` row refers to, if there is one.
    pub fn shift(&mut self, handle: u32, offset: Vec3A) {
        let Some(index) = self.index_of(handle) else { return };
        let (group, rows) = self.points.of_trail(index);
        let lane = index % GROUP;
        for row in &mut rows[..group.count[lane] as usize] {
            row.set_position(lane, row.position(lane) + offset.to_vec3());
        }
    }
}

/// The moments of a step at which trails may gain a point, in seconds before its end.
fn ticks(emitter: &CompiledEmitter, step: &Step) -> impl Iterator<Item = f32> {
    let [from, to] = [0.0, step.seconds]
        .map(|part| (step.from + f64::from(part)) * f64::from(emitter.simulation_speed) * TICKS_PER_SECOND);
    let passed = floor(from.max(to - MAX_TICKS as f64));
    let count = ((floor(to) - passed) as usize).min(MAX_TICKS);
    (0..count).map(move |index| ((to - (passed + 1.0 + index as f64)) / TICKS_PER_SECOND) as f32)
}
