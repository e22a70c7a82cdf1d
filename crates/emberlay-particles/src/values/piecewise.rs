//! Functions of time that are made of pieces, such as the segments of a curve.

use crate::lanes::{F, Simd, WIDEST};

/// A function of time from 0 to 1, as `N` coefficients for each piece.
#[derive(Clone, Debug)]
pub struct Piecewise<const N: usize> {
    pub(super) first: [f32; N],
    /// Each with the time at which it takes over.
    pub(super) later: Box<[(f32, [f32; N])]>,
}

impl<const N: usize> Piecewise<N> {
    /// Beyond this many, a search for each lane is quicker than a blend for each piece.
    const MAX_BLENDED: usize = 24;
    /// How many of the later pieces are blended with no loop.
    const UNROLLED: usize = 3;

    /// The first piece holds from before time 0, whatever its own time.
    ///
    /// A function that has one piece from 0 to 1 allocates nothing.
    pub(super) fn new(pieces: impl IntoIterator<Item = (f32, [f32; N])>) -> Self {
        let mut first = [0.0; N];
        let mut later = Vec::new();
        for (index, piece) in pieces.into_iter().enumerate() {
            if index == 0 || piece.0 <= 0.0 {
                first = piece.1;
                later.clear();
            } else if piece.0 <= 1.0 {
                later.push(piece);
            }
        }
        Self { first, later: later.into() }
    }

    /// Whether there are few enough pieces to need no search.
    pub(super) fn is_short(&self) -> bool {
        self.later.len() <= Self::MAX_BLENDED
    }

    /// Whether the pieces are few, and none is so steep that rounding could take a value far out of its range.
    pub(super) fn is_gentle(&self) -> bool {
        /// An `f32` of this size is still exact to a small part of one colour level.
        const MAX_COEFFICIENT: f32 = 1000.0;
        let pieces = self.later.iter().map(|piece| &piece.1).chain([&self.first]);
        self.is_short() && pieces.flatten().all(|coefficient| coefficient.abs() < MAX_COEFFICIENT)
    }

    /// The coefficients at a time. Without `SEARCH` this makes no call, for which a kernel would have to save its registers.
    #[inline(always)]
    pub(super) fn at<S: Simd, const SEARCH: bool>(&self, time: F<S>) -> [F<S>; N] {
        let mut chosen = [time; N];
        if SEARCH && !self.is_short() {
            let found = self.search(time.to_array());
            for (chosen, found) in chosen.iter_mut().zip(&found) {
                *chosen = F::load(time.simd(), found);
            }
            return chosen;
        }
        for (chosen, &first) in chosen.iter_mut().zip(&self.first) {
            *chosen = F::splat(time.simd(), first);
        }
        // Most functions have very few pieces, for which setting up a loop costs as much as they do.
        for index in 0..Self::UNROLLED {
            let Some(piece) = self.later.get(index) else { return chosen };
            Self::take_over(&mut chosen, piece, time);
        }
        for piece in &self.later[Self::UNROLLED..] {
            Self::take_over(&mut chosen, piece, time);
        }
        chosen
    }

    /// Chooses a piece in the lanes in which it has begun.
    #[inline(always)]
    fn take_over<S: Simd>(chosen: &mut [F<S>; N], (start, piece): &(f32, [f32; N]), time: F<S>) {
        let begun = time.ge(*start);
        for (chosen, &coefficient) in chosen.iter_mut().zip(piece) {
            *chosen = begun.select(coefficient, *chosen);
        }
    }

    #[cold]
    #[inline(never)]
    fn search(&self, times: [f32; WIDEST]) -> [[f32; WIDEST]; N] {
        let pieces = times.map(|time| {
            let begun = self.later.partition_point(|piece| piece.0 <= time);
            begun.checked_sub(1).map_or(&self.first, |last| &self.later[last].1)
        });
        std::array::from_fn(|coefficient| pieces.map(|piece| piece[coefficient]))
    }
}
