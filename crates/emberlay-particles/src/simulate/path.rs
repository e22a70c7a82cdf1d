//! The way that a particle has gone in the last step, for what happens along it: births, and a trail's points.

use glam::Vec3A;

use super::{
    motion::{BOUNCED, Moving},
    system::velocity,
};
use crate::{
    compile::Plan,
    lanes::{F, Mask, Simd, V3},
    pool::{Block, Pool, Slot, row},
};

/// A place on the way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Waypoint {
    pub position: Vec3A,
    /// In the units of its position.
    pub velocity: Vec3A,
    /// Seconds before the end of the step.
    pub since: f32,
}

/// The rows that keep a waypoint for each of a particle's bounces in the last step.
#[derive(Clone, Copy, Debug)]
pub struct Contacts {
    pub first: usize,
    /// How many waypoints there is room for. Later bounces share the last.
    pub room: usize,
}

impl Contacts {
    pub const MOST: usize = 3;
    /// Those of one waypoint.
    pub const ROWS: usize = 7;

    /// Notes a bounce, which comes after this many `earlier` ones in the step.
    #[inline(always)]
    pub fn note<S: Simd>(
        self,
        block: &mut Block<S, &mut [f32]>,
        moving: &Moving<S>,
        velocity: V3<S>,
        hit: Mask<S>,
        earlier: F<S>,
    ) {
        for index in 0..self.room {
            let (chosen, row) = (hit & earlier.min((self.room - 1) as f32).le(index as f32), self.row(index));
            block.merge_vector(chosen, row, moving.position);
            block.merge_vector(chosen, row + 3, velocity * moving.scale);
            block.merge(chosen, row + 6, moving.remaining);
        }
    }

    fn row(self, index: usize) -> usize {
        self.first + Self::ROWS * index.min(self.room - 1)
    }

    /// A particle's bounces in the last step, each with its number in the particle's life.
    pub fn of(plan: &Plan, pool: &Pool, slot: usize) -> impl Iterator<Item = (u32, Waypoint)> {
        let rows = plan.rows.contacts.zip(plan.rows.happened.zip(plan.rows.bounces));
        rows.into_iter().flat_map(move |(contacts, (happened, bounces))| {
            let (count, ever) = (pool.get(slot, happened) as u32 / BOUNCED, pool.get(slot, bounces) as u32);
            (0..count).map(move |index| {
                let row = contacts.row(index as usize);
                let (position, velocity) = (pool.vector(slot, row), pool.vector(slot, row + 3));
                (ever.wrapping_sub(count - index), Waypoint { position, velocity, since: pool.get(slot, row + 6) })
            })
        })
    }
}

/// The way of a step as one parabola, which is right unless the particle has bounced. It is much cheaper than a [`Path`].
#[derive(Clone, Copy)]
pub struct Stride {
    pub start: Vec3A,
    pub end: Vec3A,
    /// How much farther its last velocity would have taken it in the same time.
    bend: Vec3A,
    /// When it starts and when it ends, in seconds before the end of the step.
    pub from: f32,
    pub to: f32,
}

impl Stride {
    /// Its start, its bend, and `from`.
    pub const ROWS: usize = 7;

    #[inline(always)]
    pub fn note<S: Simd>(block: &mut Block<S, &mut [f32]>, row: usize, start: V3<S>, bend: V3<S>, from: F<S>) {
        block.set_vector(row, start);
        block.set_vector(row + 3, bend);
        block.set(row + 6, from);
    }

    /// From the rows `stride` and `overtime`.
    #[inline(always)]
    pub fn of(particle: Slot, stride: usize, overtime: usize) -> Self {
        Self {
            start: particle.vector(stride),
            end: particle.vector(row::POSITION),
            bend: particle.vector(stride + 3),
            from: particle.get(stride + 6),
            to: particle.get(overtime),
        }
    }

    #[inline(always)]
    fn seconds(&self) -> f32 {
        (self.from - self.to).max(1e-6)
    }

    /// The share of it that comes after this moment.
    #[inline(always)]
    fn back(&self, since: f32) -> f32 {
        ((since - self.to) / self.seconds()).clamp(0.0, 1.0)
    }

    /// This many seconds before the end of the step.
    #[inline(always)]
    pub fn position(&self, since: f32) -> Vec3A {
        let back = self.back(since);
        self.end - (self.end - self.start + self.bend * (1.0 - back)) * back
    }
}

/// A [`Stride`], or straight lines between bounces.
#[derive(Clone, Copy)]
pub struct Path {
    stride: Stride,
    pub end: Waypoint,
    corners: [Waypoint; Contacts::MOST],
    corner_count: usize,
}

impl Path {
    /// Where a particle is, or where it ended.
    #[inline]
    pub fn end(plan: &Plan, pool: &Pool, slot: usize) -> Waypoint {
        let since = plan.rows.overtime.map_or(0.0, |row| pool.get(slot, row));
        Waypoint { position: pool.vector(slot, row::POSITION), velocity: velocity(plan, pool, slot), since }
    }

    /// `stride` must be that of this particle.
    #[inline]
    pub fn of(plan: &Plan, pool: &Pool, slot: usize, stride: Stride) -> Self {
        let mut path = Self { stride, end: Self::end(plan, pool, slot), corners: Default::default(), corner_count: 0 };
        if plan.rows.contacts.is_some() {
            for (corner, (_, contact)) in path.corners.iter_mut().zip(Contacts::of(plan, pool, slot)) {
                *corner = contact;
                path.corner_count += 1;
            }
        }
        path
    }

    /// How long a particle has moved in the last step. It is 0 for one that was dead already.
    #[inline]
    pub fn seconds_of(plan: &Plan, pool: &Pool, slot: usize) -> f32 {
        let rows = plan.rows.stride.zip(plan.rows.overtime);
        rows.map_or(0.0, |(stride, overtime)| pool.get(slot, stride + 6) - pool.get(slot, overtime))
    }

    fn legs(&self) -> impl Iterator<Item = (Waypoint, Waypoint)> {
        let start = Waypoint { position: self.stride.start, since: self.stride.from, ..Waypoint::default() };
        let corners = self.corners[..self.corner_count].iter().copied();
        [start].into_iter().chain(corners.clone()).zip(corners.chain([self.end]))
    }

    pub fn length(&self) -> f32 {
        if self.corner_count > 0 {
            return self.legs().map(|(from, to)| from.position.distance(to.position)).sum();
        }
        // Simpson's rule on the speed.
        let (way, bend) = (self.stride.end - self.stride.start, self.stride.bend);
        ((way - bend).length() + 4.0 * way.length() + (way + bend).length()) / 6.0
    }

    /// This many seconds before the end of the step.
    #[inline]
    pub fn at(&self, since: f32) -> Waypoint {
        if self.corner_count == 0 {
            let stride = &self.stride;
            let velocity = self.end.velocity - stride.bend * (2.0 * stride.back(since) / stride.seconds());
            return Waypoint { position: stride.position(since), velocity, since };
        }
        let (from, to) = self.legs().find(|(_, to)| to.since <= since).unwrap_or((self.end, self.end));
        let (seconds, way) = ((from.since - to.since).max(1e-6), to.position - from.position);
        let back = ((since - to.since) / seconds).clamp(0.0, 1.0);
        let velocity = if back > 0.0 { way / seconds } else { to.velocity };
        Waypoint { position: to.position - way * back, velocity, since }
    }
}
