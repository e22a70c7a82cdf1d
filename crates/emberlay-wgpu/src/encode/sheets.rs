//! Layers that do not read each other lie side by side on a sheet, and are drawn in one pass.

use emberlay::list::TexelRect;
use glam::{UVec2, Vec2};

/// Where a layer's pixels are.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub texture: wgpu::TextureView,
    pub region: TexelRect,
    /// Texels for each of the layer's pixels: 1, unless the layer is larger than the device's largest texture.
    pub density: Vec2,
}

impl Placed {
    /// The texels of a part of the layer, and at least one.
    pub fn part(&self, part: TexelRect) -> TexelRect {
        let scaled = |corner: UVec2| (corner.as_vec2() * self.density).round().as_uvec2();
        let origin = scaled(part.origin).min(self.region.size - 1);
        let end = scaled(part.origin + part.size).clamp(origin + 1, self.region.size);
        TexelRect { origin: self.region.origin + origin, size: end - origin }
    }
}

#[derive(Debug, Default)]
pub(super) struct Sheet {
    pub size: UVec2,
    /// Each with its layer's index.
    pub regions: Vec<(usize, TexelRect)>,
}

/// Lays out layers, given by their indices and sizes, in rows on as few sheets as hold them. One that is too large for a
/// sheet is squeezed.
pub(super) fn pack(layers: impl Iterator<Item = (usize, UVec2)>, max_side: u32) -> Vec<Sheet> {
    let mut layers: Vec<_> = layers.map(|(index, size)| (index, size.min(UVec2::splat(max_side)))).collect();
    layers.sort_by_key(|&(_, size)| std::cmp::Reverse(size.y));
    let area: u64 = layers.iter().map(|(_, size)| size.as_u64vec2().element_product()).sum();
    let widest = layers.iter().map(|(_, size)| size.x).max().unwrap_or(0);
    // Wider than a square, since rows leave gaps and must not run out of height first.
    let width = ((area.isqrt() * 5 / 4).min(max_side.into()) as u32).max(widest);
    let mut sheets = Vec::<Sheet>::new();
    let mut origin = UVec2::ZERO;
    for (index, size) in layers {
        if let Some(sheet) = sheets.last().filter(|_| origin.x + size.x > width) {
            origin = UVec2::new(0, sheet.size.y);
        }
        if sheets.is_empty() || origin.y + size.y > max_side {
            sheets.push(Sheet::default());
            origin = UVec2::ZERO;
        }
        let last = sheets.len() - 1;
        sheets[last].regions.push((index, TexelRect { origin, size }));
        sheets[last].size = sheets[last].size.max(origin + size);
        origin.x += size.x;
    }
    sheets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layers_lie_apart_and_within_their_sheets() {
        let sizes: Vec<_> = (0..300).map(|index| UVec2::new(1 + index * 37 % 290, 1 + index * 53 % 170)).collect();
        let sheets = pack(sizes.iter().copied().enumerate(), 1024);
        assert_eq!(sheets.iter().map(|sheet| sheet.regions.len()).sum::<usize>(), sizes.len());
        assert!((4..=6).contains(&sheets.len()), "{}", sheets.len());
        for sheet in &sheets {
            assert!(sheet.size.max_element() <= 1024);
            for (place, &(index, own)) in sheet.regions.iter().enumerate() {
                let end = own.origin + own.size;
                let overlaps = |(_, other): &(usize, TexelRect)| {
                    (other.origin.cmplt(end) & own.origin.cmplt(other.origin + other.size)).all()
                };
                assert!(own.size == sizes[index] && end.cmple(sheet.size).all());
                assert!(!sheet.regions[..place].iter().any(overlaps));
            }
        }
    }
}
