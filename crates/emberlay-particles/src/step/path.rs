//! The path that a particle has taken in the last step, for what happens along it: births, and a trail's points.

use glam::Vec3A;

use super::{
    moving::Moving,
    rows::{BOUNCED, ContactRows, Rows},
};
use crate::{
    lanes::{F, Mask, Simd, V3},
    numeric::MIN_SECONDS,
    pool::{Block, BlockMut, Pool, Slot, row},
};

/// A point on a path.
#[derive(Clone, Copy, Debug, Default)]
pub struct Waypoint {
    pub position: Vec3A,
    /// In the units of its position.
    pub velocity: Vec3A,
    /// Seconds before the end of the step.
    pub since: f32,
}

impl ContactRows {
    /// The most bounces of one step that are told apart: enough for the corner of a box.
    pub const MAX: usize = 3;
    /// The rows of one waypoint: position, velocity and time.
    pub const ROWS: usize = 7;

    /// Records a bounce of the particles that `hit`, which go on with this velocity.
    #[inline(always)]
    pub fn record<S: Simd>(self, block: &mut BlockMut<S>, moving: &Moving<S>, velocity: V3<S>, hit: Mask<S>) {
        for index in 0..self.capacity {
            let chosen = hit & moving.bounces.min((self.capacity - 1) as f32).le(index as f32);
            let row = self.row(index);
            block.merge_vector(chosen, row, moving.position);
            block.merge_vector(chosen, row + 3, velocity * moving.scale);
            block.merge(chosen, row + 6, moving.remaining);
        }
    }

    fn row(self, index: usize) -> usize {
        self.first + Self::ROWS * index.min(self.capacity - 1)
    }

    /// A particle's bounces in the last step, each with its number in the particle's life.
    pub fn of(rows: &Rows, pool: &Pool, slot: usize) -> impl Iterator<Item = (u32, Waypoint)> {
        let rows = rows.contacts.zip(rows.events.zip(rows.bounces));
        rows.into_iter().flat_map(move |(contacts, (events, bounces))| {
            let count = pool.get(slot, events) as u32 / BOUNCED;
            let ever = pool.get(slot, bounces) as u32;
            (0..count).map(move |index| {
                let row = contacts.row(index as usize);
                let position = pool.vector(slot, row);
                let velocity = pool.vector(slot, row + 3);
                (ever.wrapping_sub(count - index), Waypoint { position, velocity, since: pool.get(slot, row + 6) })
            })
        })
    }
}

/// The path of a step as one parabola, which is right unless the particle has bounced. Much cheaper than a [`Path`].
#[derive(Clone, Copy)]
pub struct StepParabola {
    pub start: Vec3A,
    pub end: Vec3A,
    /// How much farther the last velocity would have taken the particle in the same time.
    bend: Vec3A,
    /// The times of the start and the end, in seconds before the end of the step.
    pub from: f32,
    pub to: f32,
}

impl StepParabola {
    /// `start`, `bend` and `from`.
    pub const ROWS: usize = 7;

    #[inline(always)]
    pub fn record<S: Simd>(block: &mut BlockMut<S>, row: usize, start: V3<S>, bend: V3<S>, from: F<S>) {
        block.set_vector(row, start);
        block.set_vector(row + 3, bend);
        block.set(row + 6, from);
    }

    /// From the rows `parabola` and `after_death`.
    #[inline(always)]
    pub fn of(particle: Slot, parabola: usize, after_death: usize) -> Self {
        Self {
            start: particle.vector(parabola),
            end: particle.vector(row::POSITION),
            bend: particle.vector(parabola + 3),
            from: particle.get(parabola + 6),
            to: particle.get(after_death),
        }
    }

    #[inline(always)]
    fn seconds(&self) -> f32 {
        (self.from - self.to).max(MIN_SECONDS)
    }

    /// The share of the parabola that comes after this moment.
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

    /// [`from`](Self::from), for a block of particles.
    #[inline(always)]
    pub fn start_of<S: Simd>(block: &Block<S, &[f32]>, parabola: usize) -> F<S> {
        block.get(parabola + 6)
    }

    /// [`position`](Self::position), for a block of particles.
    #[inline(always)]
    pub fn positions<S: Simd>(block: &Block<S, &[f32]>, parabola: usize, after_death: usize, since: f32) -> V3<S> {
        let to = block.get(after_death);
        let back = ((since - to) / (Self::start_of(block, parabola) - to).max(MIN_SECONDS)).saturate();
        let end = block.vector(row::POSITION);
        end - (end - block.vector(parabola) + block.vector(parabola + 3).times(1.0 - back)).times(back)
    }
}

/// A [`StepParabola`], or straight lines between bounces.
#[derive(Clone, Copy)]
pub struct Path {
    parabola: StepParabola,
    pub end: Waypoint,
    corners: [Waypoint; ContactRows::MAX],
    corner_count: usize,
}

impl Path {
    /// Where a particle is, or where it ended.
    #[inline]
    pub fn end(rows: &Rows, pool: &Pool, slot: usize) -> Waypoint {
        let since = rows.after_death.map_or(0.0, |row| pool.get(slot, row));
        Waypoint { position: pool.vector(slot, row::POSITION), velocity: rows.scaled_velocity(pool, slot), since }
    }

    /// `parabola` must be that of this particle.
    #[inline]
    pub fn of(rows: &Rows, pool: &Pool, slot: usize, parabola: StepParabola) -> Self {
        let mut path =
            Self { parabola, end: Self::end(rows, pool, slot), corners: Default::default(), corner_count: 0 };
        if rows.contacts.is_some() {
            for (corner, (_, contact)) in path.corners.iter_mut().zip(ContactRows::of(rows, pool, slot)) {
                *corner = contact;
                path.corner_count += 1;
            }
        }
        path
    }

    /// How long a particle has moved in the last step. It is 0 for one that was dead already.
    #[inline]
    pub fn seconds_of(rows: &Rows, pool: &Pool, slot: usize) -> f32 {
        let rows = rows.parabola.zip(rows.after_death);
        rows.map_or(0.0, |(parabola, after_death)| pool.get(slot, parabola + 6) - pool.get(slot, after_death))
    }

    fn segments(&self) -> impl Iterator<Item = (Waypoint, Waypoint)> {
        let start = Waypoint { position: self.parabola.start, since: self.parabola.from, ..Waypoint::default() };
        let corners = self.corners[..self.corner_count].iter().copied();
        [start].into_iter().chain(corners.clone()).zip(corners.chain([self.end]))
    }

    pub fn length(&self) -> f32 {
        if self.corner_count > 0 {
            return self.segments().map(|(from, to)| from.position.distance(to.position)).sum();
        }
        // Simpson's rule on the speed.
        let chord = self.parabola.end - self.parabola.start;
        let bend = self.parabola.bend;
        ((chord - bend).length() + 4.0 * chord.length() + (chord + bend).length()) / 6.0
    }

    /// This many seconds before the end of the step.
    #[inline]
    pub fn at(&self, since: f32) -> Waypoint {
        if self.corner_count == 0 {
            let parabola = &self.parabola;
            let velocity = self.end.velocity - parabola.bend * (2.0 * parabola.back(since) / parabola.seconds());
            return Waypoint { position: parabola.position(since), velocity, since };
        }
        let (from, to) = self.segments().find(|(_, to)| to.since <= since).unwrap_or((self.end, self.end));
        let seconds = (from.since - to.since).max(MIN_SECONDS);
        let chord = to.position - from.position;
        let back = ((since - to.since) / seconds).clamp(0.0, 1.0);
        let velocity = if back > 0.0 { chord / seconds } else { to.velocity };
        Waypoint { position: to.position - chord * back, velocity, since }
    }
}
