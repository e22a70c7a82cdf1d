//! Where the points of trails are kept: in short chunks that each trail links up, so that a trail takes memory in proportion to its length.

use glam::Vec3;

/// Points in a chunk: few, since most trails are short.
const CHUNK: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct TrailPoint {
    pub position: Vec3,
    /// The trail's age when its particle was here.
    pub time: f32,
    /// The length of the trail up to here.
    pub distance: f32,
}

#[derive(Clone, Debug, Default)]
struct Chunk {
    points: [TrailPoint; CHUNK],
    /// The chunks beside it in its chain.
    older: u32,
    newer: u32,
}

/// One trail's points. A place counts through all the chunks.
#[derive(Clone, Copy, Debug, Default)]
pub struct PointList {
    oldest: u32,
    newest: u32,
    len: u32,
}

impl PointList {
    pub fn len(&self) -> usize {
        self.len as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct PointStore {
    chunks: Vec<Chunk>,
    free: Vec<u32>,
}

impl PointStore {
    pub fn clear(&mut self) {
        self.chunks.clear();
        self.free.clear();
    }

    /// How many points its chunks can hold.
    pub fn places(&self) -> usize {
        self.chunks.len() * CHUNK
    }

    pub fn bytes(&self) -> usize {
        self.chunks.capacity() * size_of::<Chunk>() + self.free.capacity() * size_of::<u32>()
    }

    #[inline]
    fn at(&self, place: u32) -> &TrailPoint {
        &self.chunks[place as usize / CHUNK].points[place as usize % CHUNK]
    }

    #[inline]
    fn after(&self, place: u32) -> u32 {
        if ends_chunk(place) { self.chunks[place as usize / CHUNK].newer * CHUNK as u32 } else { place + 1 }
    }

    /// The chain must have a point.
    #[inline]
    pub fn newest(&self, chain: &PointList) -> &TrailPoint {
        self.at(chain.newest)
    }

    #[inline]
    pub fn second_oldest(&self, chain: &PointList) -> Option<&TrailPoint> {
        (chain.len > 1).then(|| self.at(self.after(chain.oldest)))
    }

    #[inline]
    pub fn newest_first(&self, chain: &PointList) -> impl Iterator<Item = &TrailPoint> {
        let mut place = chain.newest as usize;
        (0..chain.len).map(move |_| {
            let chunk = &self.chunks[place / CHUNK];
            let offset = place % CHUNK;
            place = if offset == 0 { chunk.older as usize * CHUNK + CHUNK - 1 } else { place - 1 };
            &chunk.points[offset]
        })
    }

    pub fn edit(&mut self, chain: &PointList, mut edit: impl FnMut(&mut TrailPoint)) {
        let mut place = chain.oldest;
        for _ in 0..chain.len {
            edit(&mut self.chunks[place as usize / CHUNK].points[place as usize % CHUNK]);
            place = self.after(place);
        }
    }

    /// Every place, whether it is in use or not.
    pub fn points_mut(&mut self) -> impl Iterator<Item = &mut TrailPoint> {
        self.chunks.iter_mut().flat_map(|chunk| &mut chunk.points)
    }

    /// Adds a point, and says whether it could. A new chunk takes its places from `room`.
    #[inline]
    pub fn push(&mut self, chain: &mut PointList, point: TrailPoint, room: &mut usize) -> bool {
        if chain.len == 0 || ends_chunk(chain.newest) {
            let Some(chunk) = self.free.pop().or_else(|| self.grow(room)) else { return false };
            let older = chain.newest / CHUNK as u32;
            self.chunks[chunk as usize].older = older;
            chain.newest = chunk * CHUNK as u32;
            if chain.len == 0 {
                chain.oldest = chain.newest;
            } else {
                self.chunks[older as usize].newer = chunk;
            }
        } else {
            chain.newest += 1;
        }
        self.chunks[chain.newest as usize / CHUNK].points[chain.newest as usize % CHUNK] = point;
        chain.len += 1;
        true
    }

    #[cold]
    fn grow(&mut self, room: &mut usize) -> Option<u32> {
        /// Spares the first few trails an allocation each.
        const MIN_GROWTH: usize = 8;
        *room = room.checked_sub(CHUNK)?;
        if self.chunks.len() == self.chunks.capacity() {
            self.chunks.reserve_exact(self.chunks.len() / 2 + MIN_GROWTH);
            self.free.reserve_exact(self.chunks.capacity());
        }
        self.chunks.push(Chunk::default());
        Some(self.chunks.len() as u32 - 1)
    }

    /// The chain must have a point.
    #[inline]
    pub fn drop_oldest(&mut self, chain: &mut PointList) {
        if chain.len == 1 || ends_chunk(chain.oldest) {
            self.free.push(chain.oldest / CHUNK as u32);
        }
        chain.oldest = self.after(chain.oldest);
        chain.len -= 1;
    }

    pub fn release(&mut self, mut chain: PointList) {
        while chain.len > 0 {
            self.drop_oldest(&mut chain);
        }
    }
}

#[inline]
fn ends_chunk(place: u32) -> bool {
    place as usize % CHUNK == CHUNK - 1
}
