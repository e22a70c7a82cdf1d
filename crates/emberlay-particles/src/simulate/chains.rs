//! Where the points of trails are kept: in short blocks that each trail links up, so that it takes what it is long.

use glam::Vec3;

const BLOCK: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub position: Vec3,
    /// The trail's age when its particle was here.
    pub time: f32,
    /// The length of the way up to here.
    pub distance: f32,
}

#[derive(Clone, Debug, Default)]
struct Block {
    points: [Point; BLOCK],
    /// The blocks beside it in its chain.
    older: u32,
    newer: u32,
}

/// One trail's points. A place counts through all the blocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Chain {
    oldest: u32,
    newest: u32,
    len: u32,
}

impl Chain {
    pub fn len(&self) -> usize {
        self.len as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct Chains {
    blocks: Vec<Block>,
    free: Vec<u32>,
}

impl Chains {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.free.clear();
    }

    /// How many points its blocks can hold.
    pub fn places(&self) -> usize {
        self.blocks.len() * BLOCK
    }

    pub fn bytes(&self) -> usize {
        self.blocks.capacity() * size_of::<Block>() + self.free.capacity() * size_of::<u32>()
    }

    #[inline]
    fn at(&self, place: u32) -> &Point {
        &self.blocks[place as usize / BLOCK].points[place as usize % BLOCK]
    }

    #[inline]
    fn after(&self, place: u32) -> u32 {
        if ends_block(place) { self.blocks[place as usize / BLOCK].newer * BLOCK as u32 } else { place + 1 }
    }

    /// The chain must have a point.
    #[inline]
    pub fn newest(&self, chain: &Chain) -> &Point {
        self.at(chain.newest)
    }

    #[inline]
    pub fn second_oldest(&self, chain: &Chain) -> Option<&Point> {
        (chain.len > 1).then(|| self.at(self.after(chain.oldest)))
    }

    #[inline]
    pub fn newest_first(&self, chain: &Chain) -> impl Iterator<Item = &Point> {
        let mut place = chain.newest as usize;
        (0..chain.len).map(move |_| {
            let (block, offset) = (&self.blocks[place / BLOCK], place % BLOCK);
            place = if offset == 0 { block.older as usize * BLOCK + BLOCK - 1 } else { place - 1 };
            &block.points[offset]
        })
    }

    pub fn edit(&mut self, chain: &Chain, mut edit: impl FnMut(&mut Point)) {
        let mut place = chain.oldest;
        for _ in 0..chain.len {
            edit(&mut self.blocks[place as usize / BLOCK].points[place as usize % BLOCK]);
            place = self.after(place);
        }
    }

    /// Every place, whether it is in use or not.
    pub fn points_mut(&mut self) -> impl Iterator<Item = &mut Point> {
        self.blocks.iter_mut().flat_map(|block| &mut block.points)
    }

    /// Adds a point, and says whether it could. A new block takes its places from `room`.
    #[inline]
    pub fn push(&mut self, chain: &mut Chain, point: Point, room: &mut usize) -> bool {
        if chain.len == 0 || ends_block(chain.newest) {
            let Some(block) = self.free.pop().or_else(|| self.grow(room)) else { return false };
            let older = chain.newest / BLOCK as u32;
            (self.blocks[block as usize].older, chain.newest) = (older, block * BLOCK as u32);
            if chain.len == 0 {
                chain.oldest = chain.newest;
            } else {
                self.blocks[older as usize].newer = block;
            }
        } else {
            chain.newest += 1;
        }
        self.blocks[chain.newest as usize / BLOCK].points[chain.newest as usize % BLOCK] = point;
        chain.len += 1;
        true
    }

    #[cold]
    fn grow(&mut self, room: &mut usize) -> Option<u32> {
        *room = room.checked_sub(BLOCK)?;
        if self.blocks.len() == self.blocks.capacity() {
            self.blocks.reserve_exact(self.blocks.len() / 2 + 8);
            self.free.reserve_exact(self.blocks.capacity());
        }
        self.blocks.push(Block::default());
        Some(self.blocks.len() as u32 - 1)
    }

    /// The chain must have a point.
    #[inline]
    pub fn drop_oldest(&mut self, chain: &mut Chain) {
        if chain.len == 1 || ends_block(chain.oldest) {
            self.free.push(chain.oldest / BLOCK as u32);
        }
        (chain.oldest, chain.len) = (self.after(chain.oldest), chain.len - 1);
    }

    pub fn release(&mut self, mut chain: Chain) {
        while chain.len > 0 {
            self.drop_oldest(&mut chain);
        }
    }
}

#[inline]
fn ends_block(place: u32) -> bool {
    place as usize % BLOCK == BLOCK - 1
}
