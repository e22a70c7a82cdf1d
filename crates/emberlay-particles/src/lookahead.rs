//! Fetches the next emitter's particles and trails while this one's are drawn.
//!
//! A small emitter is over before the CPU notices its stream, and many of them do not fit in its cache. Hosts play
//! their effects in the same order in every frame, so each thread remembers which followed which. A wrong guess costs
//! only time. An emitter's own sprites are fetched while it steps, as far as drawing cannot fetch them ahead.

use std::cell::RefCell;

use fearless_simd::Level;

use crate::{
    lanes::{F, Simd, WIDEST, prefetch, prefetch_line},
    pool::{AHEAD, Pool},
};

/// How many sprites ahead of its writing drawing fetches them. Two fill a cache line.
pub const SPRITE_LEAD: usize = 24;
/// How many steps a thread remembers. With more emitters than this in a frame, the guesses are wrong.
const REMEMBERED: usize = 2048;

/// Memory that is wanted soon. It is never read through, so it may be gone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stream {
    start: usize,
    end: usize,
}

impl Stream {
    pub fn of<T>(values: &[T]) -> Self {
        let range = values.as_ptr_range();
        Self { start: range.start.addr(), end: range.end.addr() }
    }

    /// What lies beyond this many numbers.
    pub fn skip(self, numbers: usize) -> Self {
        Self { start: self.start + numbers * size_of::<f32>(), ..self }
    }

    /// Asks for its first `LINES` cache lines, and as many around its end.
    #[inline(always)]
    fn fetch_ends<const LINES: usize>(self, level: Level) {
        const LINE_BYTES: usize = size_of::<[f32; WIDEST]>();
        for start in [self.start, self.end.wrapping_sub(LINES / 4 * LINE_BYTES)] {
            for line in 0..LINES {
                prefetch_line(level, std::ptr::without_provenance(start.wrapping_add(line * LINE_BYTES)));
            }
        }
    }

    /// Asks for its next `N` vectors, if it has more.
    #[inline(always)]
    pub fn fetch<S: Simd, const N: usize>(&mut self, simd: S) {
        if self.start < self.end {
            prefetch::<S, N>(simd, std::ptr::without_provenance(self.start));
            *self = self.skip(N * F::<S>::WIDTH / WIDEST * WIDEST);
        }
    }
}

/// The kinds of memory whose orders a thread remembers, each by itself.
#[derive(Clone, Copy)]
pub enum Memory {
    Particles,
    TrailGroups,
    TrailPoints,
}

/// One emitter's place in the order of its thread's steps.
#[derive(Clone, Debug, Default)]
pub struct Lookahead {
    place: usize,
    /// The memory that was stepped after its own, the last time.
    pub next: Stream,
    /// Where its sprites were last drawn.
    pub sprites: Stream,
}

impl Lookahead {
    /// A pool of a few blocks is left out, as the note would cost more than it saves.
    #[inline]
    pub fn note_step(&mut self, pool: &Pool) {
        if pool.len() > AHEAD {
            self.sprites.fetch_ends::<{ SPRITE_LEAD / 2 }>(pool.level);
            self.remember(Memory::Particles, Stream::of(pool.data()));
        } else {
            self.next = Stream::default();
        }
    }

    pub fn remember(&mut self, kind: Memory, memory: Stream) {
        struct History {
            steps: [Stream; REMEMBERED],
            latest: usize,
        }
        const EMPTY: History = History { steps: [Stream { start: 0, end: 0 }; REMEMBERED], latest: 0 };
        thread_local!(static HISTORIES: RefCell<[History; 3]> = const { RefCell::new([EMPTY; 3]) });
        HISTORIES.with_borrow_mut(|histories| {
            let history = &mut histories[kind as usize];
            self.next = history.steps[(self.place + 1) % REMEMBERED];
            self.place = (history.latest + 1) % REMEMBERED;
            history.steps[self.place] = memory;
            history.latest = self.place;
        });
    }
}
