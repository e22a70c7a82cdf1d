//! Where the points of trails are kept: in groups of trails side by side, so that a pass takes one trail in each lane.
//!
//! ```text
//!            trail 0  trail 1  trail 2  ..
//!     row 0   head     head     head
//!     row 1   newest   newest   tail
//!     row 2   older    tail
//!     row 3   tail
//! ```
//!
//! A trail that gains a point moves all its points down a row, which a vector does for the whole group at once. The
//! groups' rows lie in one list, each group with a few to spare.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Level;
use glam::Vec3;

use crate::lanes::{F, Mask, NARROW, Simd, V3, prefetch_slice};

/// Trails in a group. It is the same on every SIMD level, and so is the moment at which trails run out of room.
pub const GROUP: usize = NARROW;
/// The rows that a new group gets: few, since most trails are short.
const FIRST_ROWS: usize = 8;
/// One moment takes a group up to this many rows deeper: one for a head that leaves a point, and one that it needs in
/// order to leave the next.
const ROWS_PER_MOMENT: usize = 2;

/// One number for each trail of a group.
pub type Each = [f32; GROUP];

/// One point of each trail of a group.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct PointRow {
    position: [Each; 3],
    pub time: Each,
}

/// A point in each lane.
#[derive(Clone, Copy)]
pub struct TrailPoint<S: Simd> {
    pub position: V3<S>,
    /// The trail's age when its particle was here.
    pub time: F<S>,
}

impl<S: Simd> TrailPoint<S> {
    /// Itself where `kept`, and `other` elsewhere.
    #[inline(always)]
    pub fn or(self, kept: Mask<S>, other: Self) -> Self {
        Self { position: self.position.or(kept, other.position), time: kept.select(self.time, other.time) }
    }
}

impl PointRow {
    /// The points of the trails from `lane` on.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, lane: usize) -> TrailPoint<S> {
        let [x, y, z] = &self.position;
        TrailPoint {
            position: V3::new(F::load(simd, &x[lane..]), F::load(simd, &y[lane..]), F::load(simd, &z[lane..])),
            time: F::load(simd, &self.time[lane..]),
        }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, lane: usize, point: TrailPoint<S>) {
        point.position.x.store(&mut self.position[0][lane..]);
        point.position.y.store(&mut self.position[1][lane..]);
        point.position.z.store(&mut self.position[2][lane..]);
        point.time.store(&mut self.time[lane..]);
    }

    pub fn position(&self, lane: usize) -> Vec3 {
        Vec3::from(self.position.each_ref().map(|axis| axis[lane]))
    }

    pub fn set_position(&mut self, lane: usize, position: Vec3) {
        (0..3).for_each(|axis| self.position[axis][lane] = position[axis]);
    }

    /// Makes this the first point of a trail.
    pub fn start(&mut self, lane: usize, position: Vec3) {
        self.set_position(lane, position);
        self.time[lane] = 0.0;
    }

    pub fn copy_lane(&mut self, lane: usize, from: &Self) {
        self.set_position(lane, from.position(lane));
        self.time[lane] = from.time[lane];
    }
}

/// [`GROUP`] trails.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub struct TrailGroup {
    /// How many points each has, with its head. It is 0 for a trail that is not in use.
    pub count: Each,
    /// 1 if the head stays as a point when the particle moves on, and 0 if it moves along.
    pub head_stays: Each,
    pub age: Each,
    /// How long a point lasts.
    pub lifetime: Each,
    /// The age at which the trail has lost its particle, or infinity.
    pub detached_at: Each,
    /// The node's scale, for a trail in the world. It is negative if that node was mirrored.
    pub scale: Each,
    /// The share of the last segment that has run out.
    pub tail_gone: Each,
    /// How many rows are in use: no trail has more points.
    pub depth: usize,
    first_row: usize,
    capacity: usize,
}

impl TrailGroup {
    /// The group's rows in [`PointStore::rows`], with the spare ones.
    #[inline(always)]
    pub fn rows(&self) -> std::ops::Range<usize> {
        self.first_row..self.first_row + self.capacity
    }

    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.depth + ROWS_PER_MOMENT > self.capacity
    }

    #[inline(always)]
    pub fn point_count(&self) -> usize {
        self.count.iter().sum::<f32>() as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct PointStore {
    pub groups: Vec<TrailGroup>,
    pub rows: Vec<PointRow>,
}

impl PointStore {
    pub fn clear(&mut self) {
        self.groups.clear();
        self.rows.clear();
    }

    /// How many points its rows can hold.
    pub fn places(&self) -> usize {
        self.rows.len() * GROUP
    }

    pub fn bytes(&self) -> usize {
        self.groups.capacity() * size_of::<TrailGroup>() + self.rows.capacity() * size_of::<PointRow>()
    }

    /// At least as many as all trails have to draw.
    pub fn point_count(&self) -> usize {
        // Lane by lane, which takes one addition for a group. A float counts the most points of an effect exactly.
        let add = |sums: Each, group: &TrailGroup| std::array::from_fn(|lane| sums[lane] + group.count[lane]);
        self.groups.iter().fold(Each::default(), add).iter().sum::<f32>() as usize
    }

    /// Asks for the rows that the group with this number is about to use, if there is one.
    #[inline(always)]
    pub fn prefetch(&self, level: Level, number: usize) {
        /// Beyond this many, the processor has noticed the stream by itself.
        const MOST_ROWS: usize = 32;
        if let Some(group) = self.groups.get(number) {
            let rows = group.first_row..group.first_row + (group.depth + 1).min(MOST_ROWS);
            prefetch_slice(level, self.rows.get(rows).unwrap_or_default());
        }
    }

    /// The group of the trail with this index, and that group's rows.
    pub fn of_trail(&mut self, index: usize) -> (&mut TrailGroup, &mut [PointRow]) {
        let group = &mut self.groups[index / GROUP];
        let rows = &mut self.rows[group.rows()];
        (group, rows)
    }

    /// Takes the new group's places from `room`. `None` if there are too few.
    pub fn add_group(&mut self, room: &mut usize) -> Option<()> {
        *room = room.checked_sub(FIRST_ROWS * GROUP)?;
        self.groups.push(TrailGroup { first_row: self.rows.len(), capacity: FIRST_ROWS, ..TrailGroup::default() });
        self.resize(self.rows.len() + FIRST_ROWS);
        Some(())
    }

    /// Deals the rows out anew, so that each group has some to spare, as far as the places in `room` go.
    #[cold]
    pub fn spread(&mut self, room: &mut usize) {
        let least = |group: &TrailGroup| group.capacity.min(group.depth + ROWS_PER_MOMENT);
        let mut spare = self.rows.len() + *room / GROUP - self.groups.iter().map(least).sum::<usize>();
        let mut packed = 0;
        let mut total = 0;
        for group in &mut self.groups {
            self.rows.copy_within(group.first_row..group.first_row + group.depth, packed);
            group.first_row = packed;
            packed += group.depth;
            // A group keeps up to half more than it needs, since its trails come and go.
            let enough = FIRST_ROWS.max(group.depth + group.depth / 8 + ROWS_PER_MOMENT + 1);
            let granted = (group.capacity.clamp(enough, enough + enough / 2) - least(group)).min(spare);
            spare -= granted;
            group.capacity = least(group) + granted;
            total += group.capacity;
        }
        *room = *room + self.places() - total * GROUP;
        self.resize(total);
        for group in self.groups.iter_mut().rev() {
            total -= group.capacity;
            self.rows.copy_within(group.first_row..group.first_row + group.depth, total);
            group.first_row = total;
        }
    }

    fn resize(&mut self, rows: usize) {
        if rows > self.rows.capacity() {
            self.rows.reserve_exact(rows + rows / 2 - self.rows.len());
        }
        self.rows.resize(rows, PointRow::zeroed());
    }
}
