//! A draw joins an earlier batch when it jumps over nothing that it overlaps.

use crate::{
    Rect, Segment,
    list::{Blending, DrawCommand, Extras, SourceId, Texture},
};

/// How many rectangles a draw looks at before it starts a batch of its own, which keeps batching linear.
const SEARCH_BUDGET: usize = 256;

/// The state that a draw needs. A binding that it does not use agrees with any.
#[derive(Clone, Copy, Debug)]
pub(super) struct BatchKey {
    pub segment: Segment,
    blending: Blending,
    shader: Option<u64>,
    texture: Option<SourceId>,
    occluder: Option<u64>,
}

impl BatchKey {
    #[inline]
    pub fn of(draw: &DrawCommand, segment: Segment, textures: &[Texture], extras: &[Extras]) -> Self {
        let texture = draw.texture.map(|index| &textures[index as usize]).filter(|texture| !texture.is_shared());
        let texture = texture.map(|texture| texture.source.id());
        let mut key = Self { segment, blending: draw.blending, shader: None, texture, occluder: None };
        // A cutoff and a dissolve are data, and need no state.
        if let Some(Extras { cutoff: _, dissolve: _, occluder, shader }) = draw.extras.map(|at| &extras[at as usize]) {
            key.shader = shader.as_ref().map(|custom| custom.shader.id());
            key.occluder = occluder.as_ref().map(|occluder| occluder.picture.id);
        }
        key
    }

    #[inline]
    fn merged(self, other: Self) -> Option<Self> {
        fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.is_none() || b.is_none() || a == b
        }
        let fits = (self.segment, self.blending, self.shader) == (other.segment, other.blending, other.shader)
            && agree(self.texture, other.texture)
            && agree(self.occluder, other.occluder);
        fits.then(|| Self {
            texture: self.texture.or(other.texture),
            occluder: self.occluder.or(other.occluder),
            ..self
        })
    }
}

#[derive(Debug, Default)]
pub(super) struct Batcher {
    /// The batches from `open` on are spare, and kept for their memory.
    batches: Vec<OpenBatch>,
    open: usize,
}

#[derive(Debug)]
pub(super) struct OpenBatch {
    pub key: BatchKey,
    pub members: Vec<Member>,
    bounds: Rect,
}

#[derive(Debug)]
pub(super) struct Member {
    pub draw: u32,
    bounds: Rect,
}

impl Batcher {
    pub fn clear(&mut self) {
        self.open = 0;
    }

    pub fn batches(&self) -> &[OpenBatch] {
        &self.batches[..self.open]
    }

    #[inline]
    pub fn add(&mut self, draw: u32, key: BatchKey, bounds: Rect) {
        let (index, key) = self.find(key, bounds).unwrap_or_else(|| (self.start(key), key));
        let batch = &mut self.batches[index];
        batch.key = key;
        batch.bounds = batch.bounds.union(bounds);
        batch.members.push(Member { draw, bounds });
    }

    #[inline]
    fn find(&self, key: BatchKey, bounds: Rect) -> Option<(usize, BatchKey)> {
        let mut budget = SEARCH_BUDGET;
        for (index, batch) in self.batches().iter().enumerate().rev() {
            if let Some(merged) = batch.key.merged(key) {
                return Some((index, merged));
            }
            let near: &[Member] = if batch.bounds.overlaps(bounds) { &batch.members } else { &[] };
            budget = budget.checked_sub(1 + near.len())?;
            if batch.key.segment != key.segment || near.iter().rev().any(|member| member.bounds.overlaps(bounds)) {
                return None;
            }
        }
        None
    }

    fn start(&mut self, key: BatchKey) -> usize {
        if self.open == self.batches.len() {
            self.batches.push(OpenBatch { key, members: Vec::new(), bounds: Rect::NOTHING });
        }
        let batch = &mut self.batches[self.open];
        batch.members.clear();
        batch.bounds = Rect::NOTHING;
        self.open += 1;
        self.open - 1
    }
}
