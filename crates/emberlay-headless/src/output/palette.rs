//! Chooses a GIF frame's colours.

use glam::Vec3;

/// How much an error in each channel shows.
const VISIBILITY: Vec3 = Vec3::new(0.55, 0.77, 0.36);
/// The bits of each channel that tell the histogram's cells apart.
const CELL_BITS: usize = 6;
/// A cell's weight is its pixel count to this power: a few bright sparks matter more than their share of the pixels.
const WEIGHT_EXPONENT: f32 = 0.7;

/// How far apart two colours look, in levels of 255.
pub fn difference(a: Vec3, b: Vec3) -> f32 {
    ((a - b) * VISIBILITY).length()
}

fn cell_of(color: Vec3) -> usize {
    let level = |channel: f32| usize::from(channel as u8) >> (8 - CELL_BITS);
    level(color.x) << (2 * CELL_BITS) | level(color.y) << CELL_BITS | level(color.z)
}

/// Some colours, and a way to the nearest of them.
pub struct Palette {
    pub colors: Vec<Vec3>,
    nearest_by_cell: Vec<Option<u8>>,
}

/// The pixels in one cell of the colour cube.
#[derive(Clone, Copy)]
struct Cell {
    color: Vec3,
    weight: f32,
}

impl Palette {
    /// At most `limit` colours for these pixels: the group with the greatest error is halved until there are enough.
    pub fn fit(pixels: impl Iterator<Item = Vec3>, limit: usize) -> Self {
        let mut histogram = vec![Cell { color: Vec3::ZERO, weight: 0.0 }; 1 << (3 * CELL_BITS)];
        for color in pixels {
            let cell = &mut histogram[cell_of(color)];
            cell.weight += 1.0;
            cell.color += (color - cell.color) / cell.weight;
        }
        histogram.retain(|cell| cell.weight > 0.0);
        histogram.iter_mut().for_each(|cell| cell.weight = cell.weight.powf(WEIGHT_EXPONENT));

        let mut groups = vec![Group::new(histogram)];
        while groups.len() < limit {
            let error = |index: &usize| groups[*index].spread.element_sum();
            let divisible = (0..groups.len()).filter(|index| groups[*index].cells.len() > 1);
            let Some(worst) = divisible.max_by(|a, b| error(a).total_cmp(&error(b))) else { break };
            let halves = groups.swap_remove(worst).halve();
            groups.extend(halves);
        }
        let colors = groups.iter().map(|group| group.mean.round()).collect();
        Self { colors, nearest_by_cell: vec![None; 1 << (3 * CELL_BITS)] }
    }

    /// The index of the colour to show for `color`.
    pub fn nearest(&mut self, color: Vec3) -> u8 {
        *self.nearest_by_cell[cell_of(color)].get_or_insert_with(|| {
            let distances = self.colors.iter().map(|other| ((color - *other) * VISIBILITY).length_squared());
            distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index as u8)
        })
    }
}

struct Group {
    cells: Vec<Cell>,
    mean: Vec3,
    /// The weighted squared error along each channel.
    spread: Vec3,
}

impl Group {
    fn new(cells: Vec<Cell>) -> Self {
        let weight: f32 = cells.iter().map(|cell| cell.weight).sum();
        let mean = cells.iter().map(|cell| cell.color * (cell.weight / weight)).sum();
        let error = |cell: &Cell| (cell.color - mean) * VISIBILITY;
        let spread = cells.iter().map(|cell| error(cell) * error(cell) * cell.weight).sum();
        Self { cells, mean, spread }
    }

    fn halve(mut self) -> [Self; 2] {
        let axis = self.spread.max_position();
        self.cells.sort_unstable_by(|a, b| a.color[axis].total_cmp(&b.color[axis]));
        let below = self.cells.partition_point(|cell| cell.color[axis] < self.mean[axis]);
        let upper = self.cells.split_off(below.clamp(1, self.cells.len() - 1));
        [Self::new(self.cells), Self::new(upper)]
    }
}
