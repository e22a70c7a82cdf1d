use std::sync::{Arc, Mutex, PoisonError};

use glam::{UVec2, Vec4};
use rustc_hash::FxHashMap;

use super::TexelRect;

/// Smaller levels of any picture reach its edges, so they do not tell whether its edges are hard.
const MIN_TESTED_SIDE: u32 = 8;
/// An edge with no channel above this, of 255, counts as faded out.
const FAINT: u8 = 24;
/// What a part costs besides its texels, counted in texels.
const PART_OVERHEAD: usize = 64;
/// An image's parts may hold this many times its texels, and so many more (2 MiB).
const PARTS_MULTIPLE: usize = 4;
const PARTS_ALLOWANCE: usize = 1 << 19;

/// An image's texels at full size and at each halved size, which both renderers sample alike.
#[derive(Debug)]
pub struct Mips {
    id: u64,
    levels: Vec<MipLevel>,
    has_hard_edges: bool,
    is_white: bool,
    parts: Mutex<Parts>,
}

/// Regions that have mips of their own, since the whole image's mix them with their neighbours.
#[derive(Debug, Default)]
struct Parts {
    by_region: FxHashMap<TexelRect, Arc<Mips>>,
    texels: usize,
}

/// One size of an image.
#[derive(Debug)]
#[non_exhaustive]
pub struct MipLevel {
    /// Width and height, each at least 1.
    pub size: UVec2,
    /// Rows from the top.
    pub texels: Vec<[u8; 4]>,
}

impl Mips {
    pub(crate) fn single(size: UVec2, texels: Vec<[u8; 4]>) -> Self {
        Self::of_levels(vec![MipLevel { size, texels }])
    }

    pub(crate) fn full(size: UVec2, texels: Vec<[u8; 4]>) -> Self {
        let halved = |level: &MipLevel| (level.size != UVec2::ONE).then(|| level.halved());
        Self::of_levels(std::iter::successors(Some(MipLevel { size, texels }), halved).collect())
    }

    fn of_levels(levels: Vec<MipLevel>) -> Self {
        let mut tested =
            levels.iter().skip(1).take_while(|level| level.size.min_element() >= MIN_TESTED_SIDE).chain(&levels[..1]);
        let has_hard_edges = tested.any(MipLevel::reaches_its_edges);
        let is_white = levels[0].texels.iter().all(|&texel| texel == [texel[3]; 4]);
        Self { id: crate::unique_id(), levels, has_hard_edges, is_white, parts: Mutex::default() }
    }

    /// Whether the picture is cut off by the image's edges, and does not fade out before them.
    pub(crate) fn has_hard_edges(&self) -> bool {
        self.has_hard_edges
    }

    /// Whether each texel is premultiplied white, as in glyphs and most particles. Such texels are the same in either
    /// colour space.
    pub fn is_white(&self) -> bool {
        self.is_white
    }

    /// A region as an image of its own; or none, if the parts in use already hold several times the whole.
    pub(crate) fn part(&self, region: TexelRect) -> Option<Arc<Self>> {
        let mut parts = self.parts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = parts.by_region.get(&region) {
            return Some(known.clone());
        }
        let cost = |size: UVec2| size.element_product() as usize + PART_OVERHEAD;
        let room = PARTS_MULTIPLE * self.levels[0].texels.len() + PARTS_ALLOWANCE - cost(region.size);
        if parts.texels > room {
            parts.by_region.retain(|_, part| Arc::strong_count(part) > 1);
            parts.texels = parts.by_region.keys().map(|kept| cost(kept.size)).sum();
        }
        (parts.texels <= room).then(|| {
            let part = Arc::new(Self::full(region.size, self.levels[0].copy(region)));
            parts.texels += cost(region.size);
            parts.by_region.insert(region, part.clone());
            part
        })
    }

    /// The same for as long as these texels exist, and never used for others.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The largest first. There is at least one.
    pub fn levels(&self) -> &[MipLevel] {
        &self.levels
    }
}

impl MipLevel {
    fn rows(&self) -> std::slice::Chunks<'_, [u8; 4]> {
        self.texels.chunks(self.size.x as usize)
    }

    fn copy(&self, TexelRect { origin, size }: TexelRect) -> Vec<[u8; 4]> {
        let rows = self.rows().skip(origin.y as usize).take(size.y as usize);
        rows.flat_map(|row| &row[origin.x as usize..][..size.x as usize]).copied().collect()
    }

    fn reaches_its_edges(&self) -> bool {
        let sides = self.rows().flat_map(|row| [&row[0], &row[row.len() - 1]]);
        let ends = self.rows().next().into_iter().chain(self.rows().next_back()).flatten();
        sides.chain(ends).flatten().any(|&channel| channel > FAINT)
    }

    fn halved(&self) -> Self {
        let size = (self.size / 2).max(UVec2::ONE);
        let columns: Vec<_> = (0..size.x).map(|x| Footprint::of(x, self.size.x)).collect();
        let mut texels = Vec::with_capacity(size.element_product() as usize);
        for y in 0..size.y {
            let rows = Footprint::of(y, self.size.y);
            texels.extend(columns.iter().map(|columns| self.average(columns, &rows)));
        }
        Self { size, texels }
    }

    #[inline]
    fn average(&self, columns: &Footprint, rows: &Footprint) -> [u8; 4] {
        let mut sum = Vec4::splat(0.5);
        for row in 0..rows.count {
            let start = (rows.first + row) * self.size.x as usize + columns.first;
            for column in 0..columns.count {
                let [r, g, b, a] = self.texels[start + column];
                let weight = rows.weights[row] * columns.weights[column];
                sum += Vec4::new(r.into(), g.into(), b.into(), a.into()) * weight;
            }
        }
        [sum.x as u8, sum.y as u8, sum.z as u8, sum.w as u8]
    }
}

/// The texels along one axis that a texel of the next level covers. An odd length needs three, or the image shifts.
struct Footprint {
    first: usize,
    count: usize,
    weights: [f32; 3],
}

impl Footprint {
    fn of(index: u32, length: u32) -> Self {
        let half = length / 2;
        let (count, weights) = match length {
            1 => (1, [1.0, 0.0, 0.0]),
            _ if length.is_multiple_of(2) => (2, [0.5, 0.5, 0.0]),
            _ => (3, [half - index, half, index + 1].map(|share| share as f32 / length as f32)),
        };
        Self { first: 2 * index as usize, count, weights }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_shared_and_those_no_longer_used_make_room() {
        let mips = Mips::single(UVec2::splat(256), vec![[9; 4]; 256 * 256]);
        let region = |index: u32| TexelRect { origin: UVec2::new(index % 16, index / 16), size: UVec2::splat(200) };
        let kept = mips.part(region(0)).unwrap();
        assert!((1..40).all(|index| mips.part(region(index)).is_some()));
        assert_eq!(mips.part(region(0)).unwrap().id(), kept.id());
        let held: Vec<_> = (0..40).map_while(|index| mips.part(region(index))).collect();
        assert_eq!(held.len(), 19);
    }

    #[test]
    fn odd_sizes_keep_their_last_texels() {
        let mut texels = vec![[0; 4]; 15];
        texels[14] = [240; 4];
        let mips = Mips::full(UVec2::new(5, 3), texels);
        let sizes: Vec<_> = mips.levels().iter().map(|level| level.size.to_array()).collect();
        assert_eq!(sizes, [[5, 3], [2, 1], [1, 1]]);
        assert_eq!(mips.levels()[1].texels, [[0; 4], [32; 4]]);
        assert_eq!(mips.levels()[2].texels, [[16; 4]]);
    }
}
