//! The way that a particle has gone in the last step, for what happens along it: births, and a trail's points.

use glam::Vec3A;

use super::{
    motion::{BOUNCED, Moving},
    system::velocity,
};
use crate::{
    compile::Plan,
    lanes::{F, Mask, Simd, V3},
    pool::{Block, Pool, row},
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

/// The rows that keep a particle's bounces: how many it has ever had, and then a waypoint for each in the last step.
#[derive(Clone, Copy, Debug)]
pub struct Contacts {
    pub first: usize,
    /// How many waypoints there is room for. Later bounces share the last.
    pub room: usize,
}

impl Contacts {
    pub const MOST: usize = 3;

    pub const fn rows(room: usize) -> usize {
        1 + 7 * room
    }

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
        block.merge(hit, self.first, block.get(self.first) + 1.0);
        for index in 0..self.room {
            let (chosen, row) = (hit & earlier.min((self.room - 1) as f32).le(index as f32), self.row(index));
            block.merge_vector(chosen, row, moving.position);
            block.merge_vector(chosen, row + 3, velocity * moving.scale);
            block.merge(chosen, row + 6, moving.remaining);
        }
    }

    fn row(self, index: usize) -> usize {
        self.first + Self::rows(index.min(self.room - 1))
    }

    /// A particle's bounces in the last step, each with its number in the particle's life.
    pub fn of(plan: &Plan, pool: &Pool, slot: usize) -> impl Iterator<Item = (u32, Waypoint)> {
        plan.rows.contacts.zip(plan.rows.happened).into_iter().flat_map(move |(contacts, happened)| {
            let (count, ever) = (pool.get(slot, happened) as u32 / BOUNCED, pool.get(slot, contacts.first) as u32);
            (0..count).map(move |index| {
                let row = contacts.row(index as usize);
                let (position, velocity) = (pool.vector(slot, row), pool.vector(slot, row + 3));
                (ever.wrapping_sub(count - index), Waypoint { position, velocity, since: pool.get(slot, row + 6) })
            })
        })
    }
}

/// A parabola, or straight lines between bounces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Path {
    pub start: Waypoint,
    pub end: Waypoint,
    /// How much farther its last velocity would have taken it in the same time.
    bend: Vec3A,
    corners: [Waypoint; Contacts::MOST],
    corner_count: usize,
}

impl Path {
    /// The rows of a stride: where it starts, its bend, and the seconds from its start to the end of the step.
    pub const ROWS: usize = 7;

    #[inline(always)]
    pub fn note<S: Simd>(block: &mut Block<S, &mut [f32]>, row: usize, start: V3<S>, bend: V3<S>, since: F<S>) {
        block.set_vector(row, start);
        block.set_vector(row + 3, bend);
        block.set(row + 6, since);
    }

    /// One that is only a moment long.
    pub fn point(point: Waypoint) -> Self {
        Self { start: point, end: point, ..Self::default() }
    }

    /// Where a particle is, or where it ended.
    #[inline]
    pub fn end(plan: &Plan, pool: &Pool, slot: usize) -> Waypoint {
        let since = plan.rows.overtime.map_or(0.0, |row| pool.get(slot, row));
        Waypoint { position: pool.vector(slot, row::POSITION), velocity: velocity(plan, pool, slot), since }
    }

    #[inline]
    pub fn of(plan: &Plan, pool: &Pool, slot: usize) -> Self {
        let mut path = Self::point(Self::end(plan, pool, slot));
        if let Some(row) = plan.rows.stride {
            (path.start.position, path.start.since) = (pool.vector(slot, row), pool.get(slot, row + 6));
            path.bend = pool.vector(slot, row + 3);
        }
        for (corner, (_, contact)) in path.corners.iter_mut().zip(Contacts::of(plan, pool, slot)) {
            (*corner, path.corner_count) = (contact, path.corner_count + 1);
        }
        path
    }

    /// How long a particle has moved in the last step. It is 0 for one that was dead already.
    #[inline]
    pub fn seconds_of(plan: &Plan, pool: &Pool, slot: usize) -> f32 {
        let rows = plan.rows.stride.zip(plan.rows.overtime);
        rows.map_or(0.0, |(stride, overtime)| pool.get(slot, stride + 6) - pool.get(slot, overtime))
    }

    fn legs(&self) -> impl Iterator<Item = (&Waypoint, &Waypoint)> {
        let corners = &self.corners[..self.corner_count];
        [&self.start].into_iter().chain(corners).zip(corners.iter().chain([&self.end]))
    }

    pub fn length(&self) -> f32 {
        let way = self.end.position - self.start.position;
        if self.corner_count > 0 {
            return self.legs().map(|(from, to)| from.position.distance(to.position)).sum();
        }
        // Simpson's rule on the speed.
        ((way - self.bend).length() + 4.0 * way.length() + (way + self.bend).length()) / 6.0
    }

    /// This many seconds before the end of the step.
    #[inline]
    pub fn at(&self, since: f32) -> Waypoint {
        let (from, to) = match self.corner_count {
            0 => (&self.start, &self.end),
            _ => self.legs().find(|(_, to)| to.since <= since).unwrap_or((&self.end, &self.end)),
        };
        let (seconds, way) = ((from.since - to.since).max(1e-6), to.position - from.position);
        let back = ((since - to.since) / seconds).clamp(0.0, 1.0);
        let (bend, velocity) = match self.corner_count {
            0 => (self.bend, to.velocity - self.bend * (2.0 * back / seconds)),
            _ => (Vec3A::ZERO, if back > 0.0 { way / seconds } else { to.velocity }),
        };
        Waypoint { position: to.position - way * back - bend * (back * (1.0 - back)), velocity, since }
    }
}
