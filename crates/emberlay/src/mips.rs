use glam::{UVec2, Vec4};

/// An image's texels at full size and at each halved size, which both renderers sample alike.
#[derive(Debug)]
pub struct Mips {
    id: u64,
    levels: Vec<Level>,
}

/// One size of an image.
#[derive(Debug)]
#[non_exhaustive]
pub struct Level {
    /// Width and height, each at least 1.
    pub size: UVec2,
    /// Rows from the top.
    pub texels: Vec<[u8; 4]>,
}

impl Mips {
    pub(crate) fn single(size: UVec2, texels: Vec<[u8; 4]>) -> Self {
        Self { id: crate::unique_id(), levels: vec![Level { size, texels }] }
    }

    pub(crate) fn full(size: UVec2, texels: Vec<[u8; 4]>) -> Self {
        let mut mips = Self::single(size, texels);
        while let Some(last) = mips.levels.last().filter(|level| level.size != UVec2::ONE) {
            mips.levels.push(last.halved());
        }
        mips
    }

    /// The same for as long as these texels exist, and never used for others.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The largest first. There is at least one.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }
}

impl Level {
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
