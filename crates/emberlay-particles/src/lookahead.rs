//! Fetches the next emitter's particles and trails while this one's are drawn.
//!
//! A small emitter is over before the CPU notices its stream, and many of them do not fit in its cache. Hosts play
//! their effects in the same order in every frame, so each thread remembers which followed which. A wrong guess costs
//! only time. What an emitter's own drawing will touch first is fetched while it steps.

use std::cell::RefCell;

use fearless_simd::Level;

use crate::{
    geometry::{Geometry, Sprite},
    lanes::{F, Simd, WIDEST, prefetch, prefetch_line},
    pool::{AHEAD, Pool},
};

/// How many sprites ahead of its writing drawing fetches them.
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

    /// Asks for this many bytes from its start, wherever it ends. A constant number needs no loop.
    #[inline(always)]
    pub fn fetch_bytes(self, level: Level, bytes: usize) {
        const LINE_BYTES: usize = size_of::<[f32; WIDEST]>();
        for line in 0..=bytes / LINE_BYTES {
            prefetch_line(level, std::ptr::without_provenance(self.start.wrapping_add(line * LINE_BYTES)));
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
    States,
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
}

impl Lookahead {
    #[inline]
    pub fn remember(&mut self, kind: Memory, memory: Stream) {
        struct History {
            steps: [Stream; REMEMBERED],
            latest: usize,
        }
        const EMPTY: History = History { steps: [Stream { start: 0, end: 0 }; REMEMBERED], latest: 0 };
        thread_local!(static HISTORIES: RefCell<[History; 4]> = const { RefCell::new([EMPTY; 4]) });
        HISTORIES.with_borrow_mut(|histories| {
            let history = &mut histories[kind as usize];
            self.next = history.steps[(self.place + 1) % REMEMBERED];
            self.place = (history.latest + 1) % REMEMBERED;
            history.steps[self.place] = memory;
            history.latest = self.place;
        });
    }
}

/// What is fetched ahead for an emitter's particles.
#[derive(Clone, Debug, Default)]
pub struct ParticleLookahead {
    state: Lookahead,
    pub particles: Lookahead,
    /// Its own geometry and sprites, when they were last drawn.
    geometry: Stream,
    sprites: Stream,
}

impl ParticleLookahead {
    /// `state` is the emitter's, which holds the pool. A pool of a few blocks is left out, as the note would cost more
    /// than it saves.
    #[inline(always)]
    pub fn note_step(&mut self, state: Stream, pool: &Pool) {
        if pool.len() <= AHEAD {
            self.particles.next = Stream::default();
            return;
        }
        self.particles.remember(Memory::Particles, Stream::of(pool.data()));
        self.state.remember(Memory::States, state);
        self.state.next.fetch_bytes(pool.level, state.end - state.start);
        self.geometry.fetch_bytes(pool.level, size_of::<Geometry>());
        // Drawing fetches the sprites between these ends by itself.
        for start in [self.sprites.start, self.sprites.end] {
            Stream { start, ..self.sprites }.fetch_bytes(pool.level, SPRITE_LEAD * size_of::<Sprite>());
        }
    }

    #[inline(always)]
    pub fn note_draw(&mut self, geometry: &Geometry) {
        if !geometry.sprites.is_empty() {
            self.geometry = Stream::of(std::slice::from_ref(geometry));
            self.sprites = Stream::of(&geometry.sprites);
        }
    }
}
