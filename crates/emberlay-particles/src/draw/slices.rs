//! Cuts the quads of strips into the slices that keep a texture straight on them; see [`Slicer`].

use glam::{UVec4, Vec4};

use crate::{section::Section, stroke::Slicer};

/// Sets how many slices lead to each section, and gives their sum. The first section of a strip counts as one.
pub fn count_slices(strips: &[Section], slicer: Slicer, counts: &mut [u32]) -> usize {
    /// The flags of a section that no quad of a strip leads to: a start, or the end of a bevel's wedge.
    const UNSLICED: u32 = Section::STARTS | (Section::APEX_STEPS - 1) << Section::APEX_SHIFT;
    let Some((first, others)) = counts.split_first_mut() else { return 0 };
    *first = 1;
    let mut total = 1;
    for ([from, to], count) in strips.array_windows().zip(others) {
        let slices = slicer.slices(to.center - from.center, 2.0 * (to.up - from.up));
        *count = std::hint::select_unpredictable(to.has(UNSLICED), 1, slices);
        total += *count as usize;
    }
    total
}

/// Fills `room` with the sections and the slices between them.
pub fn write_slices(strips: &[Section], counts: &[u32], mut room: &mut [Section]) {
    for (at, (to, &count)) in strips.iter().zip(counts).enumerate() {
        let Some([between @ .., end]) = room.split_off_mut(..count as usize) else { return };
        *end = *to;
        if !between.is_empty() {
            fill_between(&strips[at - 1], to, between);
        }
    }
}

/// Fills `room` with sections at even steps between two.
#[inline(always)]
pub fn fill_between(from: &Section, to: &Section, room: &mut [Section]) {
    /// Adding it leaves a number that is near 0 in the lowest bits, rounded.
    const ROUNDER: f32 = 12_582_912.0;
    let share = 1.0 / (room.len() as i32 + 1) as f32;
    let shape = |section: &Section| Vec4::new(section.center.x, section.center.y, section.up.x, section.up.y);
    let rest = |section: &Section| Vec4::new(0.0, section.u, section.edge, section.depth());
    let color = |section: &Section| Vec4::from(section.color.map(f32::from));
    let starts = [shape(from), rest(from), color(from)];
    let changes = [shape(to) - starts[0], rest(to) - starts[1], color(to) - starts[2]];
    let flags = UVec4::W * (to.depth_and_flags & Section::FLAGS);
    let mut number = 0.0;
    for slot in room {
        number += 1.0;
        let [shape, rest, color] = [0, 1, 2].map(|part| starts[part] + changes[part] * (number * share));
        let color = u32::from_le_bytes((color + ROUNDER).to_array().map(|channel| channel.to_bits() as u8));
        let rest = bytemuck::cast::<_, UVec4>(rest) & UVec4::new(0, u32::MAX, u32::MAX, !Section::FLAGS);
        *slot = bytemuck::cast([bytemuck::cast(shape), rest | flags | (UVec4::X * color)]);
    }
}
