//! Moves the heads of trails along their particles' paths, and lets their tails run out.
//!
//! A particle changes its slot and may die before its trail, so the two are in different lanes. For each moment of a
//! step, one pass over the particles leaves their positions in a list, and one over the trails picks them up.

use glam::{Affine3A, Vec3A};

use super::trail_points::{GROUP, PointRow, TrailGroup, TrailPoint};
use crate::{
    lanes::{F, Mask, Simd, V3, WIDEST, set_bits},
    numeric::MIN_DIVISOR,
    pool::{Block, Pool, blocks, row},
    step::{BOUNCED, Path, Rows, StepParabola},
};

/// The most points in one trail.
const MAX_TRAIL_POINTS: f32 = 1024.0;
/// The time of a [`Head`] whose particle did not live at that moment.
const ABSENT: f32 = -1.0;

/// Where a trail's particle is, and how many seconds into the step.
pub type Head = [f32; 4];

/// The rows of the pool that trails read.
#[derive(Clone, Copy)]
pub struct TrailRows {
    pub trail: usize,
    pub events: usize,
    pub parabola: usize,
    pub after_death: usize,
}

impl TrailRows {
    pub fn of(rows: &Rows) -> Option<Self> {
        Some(Self {
            trail: rows.trail?,
            events: rows.events?,
            parabola: rows.parabola?,
            after_death: rows.after_death?,
        })
    }

    /// The particles that are alive, or have died in the last step.
    #[inline(always)]
    pub fn have_moved<S: Simd>(self, block: &Block<S, &[f32]>) -> Mask<S> {
        block.alive() | block.get(self.events).gt(0.0)
    }
}

/// From where particles are simulated to where their trails are drawn, over one step.
#[derive(Clone, Copy)]
pub struct TrailSpace {
    pub before: Affine3A,
    pub after: Affine3A,
    /// The length of the step.
    pub seconds: f32,
}

impl TrailSpace {
    /// A position of this many seconds before the end of the step.
    pub fn place(&self, position: Vec3A, since: f32) -> Vec3A {
        let after = self.after.transform_point3a(position);
        after + (self.before.transform_point3a(position) - after) * (since * (1.0 / self.seconds.max(MIN_DIVISOR)))
    }
}

/// One moment of a step.
#[derive(Clone, Copy)]
pub struct Moment {
    /// Seconds before the end of the step. `None` for the end of each particle's path.
    pub since: Option<f32>,
    /// A head that is at least this many seconds into the step may stay as a point.
    pub stays_from: f32,
    /// How far it must then be from the last one.
    pub min_distance: f32,
}

/// Leaves each particle's position at this moment in `heads`, at its trail's index. The last entry is for all that have none.
#[inline(always)]
pub fn find_heads<S: Simd>(
    simd: S,
    pool: &Pool,
    (all_rows, rows): (&Rows, TrailRows),
    space: &TrailSpace,
    moment: Moment,
    heads: &mut [Head],
) {
    let stands_still = space.before == space.after;
    for (number, block) in blocks(simd, pool.data(), pool.rows()).enumerate() {
        let mut position = block.vector(row::POSITION);
        let mut since = block.get(rows.after_death);
        let mut seconds = space.seconds - since;
        if let Some(tick) = moment.since {
            let lives = since.le(tick) & StepParabola::start_of(&block, rows.parabola).ge(tick);
            position = StepParabola::positions(&block, rows.parabola, rows.after_death, tick);
            let bounced = lives & block.get(rows.events).ge(BOUNCED as f32);
            if bounced.any() {
                let [x, y, z] = bounced_at(pool, all_rows, rows, number * F::<S>::WIDTH, bounced.bits(), tick);
                position = V3::new(F::load(simd, &x), F::load(simd, &y), F::load(simd, &z)).or(bounced, position);
            }
            since = F::splat(simd, tick);
            seconds = lives.select(space.seconds - tick, ABSENT);
        }
        let mut placed = position.transform_point(&space.after);
        if !stands_still {
            placed =
                placed.lerp(position.transform_point(&space.before), since * (1.0 / space.seconds.max(MIN_DIVISOR)));
        }
        let trails = rows.have_moved(&block).select(block.get(rows.trail), 0.0).to_bits() + u32::MAX;
        F::scatter_records([placed.x, placed.y, placed.z, seconds], trails, heads);
    }
}

/// The positions, axis by axis, of the chosen particles of the block at `first_slot`, between their bounces.
#[cold]
fn bounced_at(
    pool: &Pool,
    all_rows: &Rows,
    rows: TrailRows,
    first_slot: usize,
    chosen: u32,
    since: f32,
) -> [[f32; WIDEST]; 3] {
    let mut axes = [[0.0; WIDEST]; 3];
    for lane in set_bits(chosen) {
        let slot = first_slot + lane;
        let parabola = StepParabola::of(pool.slot(slot), rows.parabola, rows.after_death);
        let position = Path::of(all_rows, pool, slot, parabola).at(since).position;
        (0..3).for_each(|axis| axes[axis][lane] = position[axis]);
    }
    axes
}

/// Moves the heads of a group's trails, and leaves points behind. Says whether there was room for them all.
#[inline(always)]
pub fn move_heads<S: Simd>(
    simd: S,
    group: &mut TrailGroup,
    rows: &mut [PointRow],
    heads: &[Head; GROUP],
    moment: Moment,
) -> bool {
    let capacity = rows.len();
    let rows = &mut rows[..capacity.min(group.depth + 1)];
    let mut had_room = true;
    let mut depth = 0;
    for lane in (0..GROUP).step_by(F::<S>::WIDTH) {
        let [x, y, z, seconds] = F::load_records(simd, heads[lane..].as_flattened());
        let mut count = F::load(simd, &group.count[lane..]);
        let age = F::load(simd, &group.age[lane..]);
        let stayed = F::load(simd, &group.head_stays[lane..]).gt(0.0);
        let has_head = count.gt(0.0) & seconds.ge(0.0) & F::load(simd, &group.detached_at[lane..]).gt(age);

        let old_head = rows[0].load(simd, lane);
        let newest = old_head.or(stayed, rows[1].load(simd, lane));
        let position = V3::new(x, y, z);
        let gap = (position - newest.position).length();
        let head = TrailPoint { position, time: age + seconds };
        // A head on top of the newest point would leave a segment with no direction, so there the two are one.
        let is_apart = gap.gt(0.0);
        let moves = has_head & is_apart;
        let leaves_point = moves & stayed;
        // From the last row, so that no row is stored over what was just loaded from it. The compiler would make that a
        // masked store, which takes several times as long on AMD's processors.
        let shifted = if leaves_point.any() { rows.len() } else { 1 };
        let mut own = rows[shifted - 1].load(simd, lane);
        for at in (1..shifted).rev() {
            let newer = rows[at - 1].load(simd, lane);
            rows[at].store(lane, newer.or(leaves_point, own));
            own = newer;
        }
        rows[0].store(lane, head.or(moves, own));
        let returns = has_head & !(is_apart | stayed);
        if returns.any() {
            remove_heads(rows, returns.bits() << lane);
        }
        count = count + leaves_point.select(1.0, returns.select(-1.0, 0.0));

        let min_distance = F::load(simd, &group.scale[lane..]).abs() * moment.min_distance;
        let is_due = moves & seconds.ge(moment.stays_from) & gap.gt(min_distance);
        let stays = is_due & count.lt(capacity as f32);
        had_room &= !(is_due & !stays).any();
        count = stays.select(count.min(MAX_TRAIL_POINTS), count);
        count.store(&mut group.count[lane..]);
        (stays | returns | (stayed & !moves)).select(1.0, 0.0).store(&mut group.head_stays[lane..]);
        depth = depth.max(count.greatest() as usize);
    }
    group.depth = depth;
    had_room
}

/// Moves the points of the chosen trails up a row.
#[cold]
fn remove_heads(rows: &mut [PointRow], chosen: u32) {
    for lane in set_bits(chosen) {
        for at in 1..rows.len() {
            let (newer, older) = rows.split_at_mut(at);
            newer[at - 1].copy_lane(lane, &older[0]);
        }
    }
}

/// Drops the points that have run out, but for the last of them, which the tail is on its way from. Gives a bit for each
/// trail that has run out altogether.
#[inline(always)]
pub fn age_by<S: Simd>(simd: S, group: &mut TrailGroup, rows: &[PointRow], seconds: f32) -> u32 {
    let mut ended = 0;
    for lane in (0..GROUP).step_by(F::<S>::WIDTH) {
        let count = F::load(simd, &group.count[lane..]);
        let age = F::load(simd, &group.age[lane..]) + seconds;
        let expired = age - F::load(simd, &group.lifetime[lane..]);
        // Times fall from row to row, so the tail lies between the least that lasts and the greatest that does not.
        let mut lasting = F::splat(simd, 0.0);
        let mut newer = F::splat(simd, f32::MAX);
        let mut older = F::splat(simd, f32::MIN);
        let mut left = count;
        for row in &rows[..group.depth] {
            let time = left.gt(0.0).select(F::load(simd, &row.time[lane..]), f32::MIN);
            let lasts = time.gt(expired);
            lasting = lasting + lasts.select(1.0, 0.0);
            newer = newer.min(lasts.select(time, f32::MAX));
            older = older.max(lasts.select(f32::MIN, time));
            left = left - 1.0;
        }
        let gone = ((expired - older) / (newer - older).max(MIN_DIVISOR)).saturate();
        lasting.gt(0.0).select(lasting.lt(count).select(gone, 0.0), 1.0).store(&mut group.tail_gone[lane..]);
        let needed = lasting + 1.0;
        // A head that moves along is measured from the newest point, however old that is.
        let least = 2.0 - F::load(simd, &group.head_stays[lane..]);
        needed.max(least).min(count).store(&mut group.count[lane..]);
        age.store(&mut group.age[lane..]);
        ended |= (count.gt(0.0) & F::load(simd, &group.detached_at[lane..]).le(expired)).bits() << lane;
    }
    // The counts are whole numbers that are not negative, so their bits are in the same order.
    group.depth = f32::from_bits(group.count.iter().fold(0, |most, count| count.to_bits().max(most))) as usize;
    ended
}
