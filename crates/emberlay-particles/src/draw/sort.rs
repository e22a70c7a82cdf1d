//! Puts an emitter's records in the order of drawing.

use bytemuck::Pod;
use glam::Vec3A;

use super::scratch::{at_least, fit};
use crate::modules::SortMode;

/// The memory for sorting.
#[derive(Clone, Debug, Default)]
pub struct Sorter {
    distances: Vec<f32>,
    /// A rank of 16 bits above each record's index.
    order: Vec<u64>,
    halfway: Vec<u64>,
    copy: Vec<f32>,
}

impl Sorter {
    /// The records come in order of birth, which those at one distance keep. `custom` is empty, or as long.
    pub fn sort<T: Pod>(
        &mut self,
        mode: SortMode,
        eye: Option<Vec3A>,
        records: &mut [T],
        custom: &mut [[f32; 4]],
        position: impl Fn(&T) -> Vec3A,
    ) {
        match mode {
            SortMode::YoungestInFront => {}
            SortMode::OldestInFront => {
                records.reverse();
                custom.reverse();
            }
            SortMode::Distance | SortMode::Depth | SortMode::DistanceReverse | SortMode::DepthReverse => {
                let eye = eye.filter(|_| matches!(mode, SortMode::Distance | SortMode::DistanceReverse));
                let sign = if matches!(mode, SortMode::Distance | SortMode::Depth) { 1.0 } else { -1.0 };
                fit(&mut self.distances, records.len());
                for (distance, record) in self.distances.iter_mut().zip(&*records) {
                    *distance = sign * eye.map_or(position(record).z, |eye| eye.distance(position(record)));
                }
                if self.rank_far_first() {
                    self.rearrange(records);
                    self.rearrange(custom);
                }
            }
        }
    }

    /// Fills `order`, unless all are equally far.
    fn rank_far_first(&mut self) -> bool {
        /// So few records are sorted sooner by comparing than by two passes over 256 buckets.
        const MAX_COMPARED: usize = 48;
        let mut near = f32::INFINITY;
        let mut far = f32::NEG_INFINITY;
        for &distance in &self.distances {
            near = if distance < near { distance } else { near };
            far = if distance > far { distance } else { far };
        }
        if near >= far {
            return false;
        }
        let ranks_per_unit = f32::from(u16::MAX) / (far - near);
        fit(&mut self.order, self.distances.len());
        for ((entry, distance), index) in self.order.iter_mut().zip(&self.distances).zip(0..) {
            *entry = u64::from(((far - distance) * ranks_per_unit) as u16) << 32 | index;
        }
        if self.order.len() <= MAX_COMPARED {
            self.order.sort_unstable();
        } else {
            fit(&mut self.halfway, self.order.len());
            radix_pass(&self.order, &mut self.halfway, 32);
            radix_pass(&self.halfway, &mut self.order, 40);
        }
        true
    }

    fn rearrange<T: Pod>(&mut self, records: &mut [T]) {
        let copy: &mut [T] = bytemuck::cast_slice_mut(at_least(&mut self.copy, size_of_val(records) / 4));
        copy.copy_from_slice(records);
        records.iter_mut().zip(&self.order).for_each(|(record, &entry)| *record = copy[entry as u32 as usize]);
    }
}

/// One pass of a radix sort.
fn radix_pass(from: &[u64], to: &mut [u64], shift: u32) {
    let (mut starts, mut total) = ([0_u32; 256], 0);
    from.iter().for_each(|entry| starts[usize::from((entry >> shift) as u8)] += 1);
    starts.iter_mut().for_each(|count| (*count, total) = (total, total + *count));
    for &entry in from {
        let start = &mut starts[usize::from((entry >> shift) as u8)];
        to[*start as usize] = entry;
        *start += 1;
    }
}
