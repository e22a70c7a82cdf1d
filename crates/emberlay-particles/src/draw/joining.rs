//! Puts strips into a geometry, with the sections that bevels and slices add.
//!
//! Sections run from a strip's tail to its head, so that where it crosses itself its newer part is in front.

use std::ops::Range;

use super::{
    bevel::bevel_corners,
    mending::Mender,
    pen::Pen,
    scratch::{at_least, reserve},
    slices::{count_slices, write_slices},
};
use crate::{geometry::Geometry, section::Section, stroke::Slicer};

/// Working memory.
#[derive(Clone, Debug, Default)]
pub struct JoiningLists {
    /// A strip with its bevels, on its way to being sliced.
    bevelled: Vec<Section>,
    /// How many slices lead to each of a strip's sections.
    slices: Vec<u32>,
}

/// The sections of a geometry while they are overwritten.
pub struct Output<'a> {
    /// Its list keeps the length that it had, or more, until the end: growing it again would mean clearing it.
    geometry: &'a mut Geometry,
    /// How many sections are written.
    pub len: usize,
}

impl Output<'_> {
    /// The next `count` sections, which count as written once [`len`](Self::len) says so.
    #[inline(always)]
    pub fn room(&mut self, count: usize) -> &mut [Section] {
        &mut at_least(&mut self.geometry.sections, self.len + count)[self.len..]
    }

    #[inline]
    pub fn extend(&mut self, sections: &[Section]) {
        self.room(sections.len()).copy_from_slice(sections);
        self.len += sections.len();
    }
}

/// Overwrites a geometry's sections, strip by strip.
pub struct Joiner<'a> {
    pub output: Output<'a>,
    pub mender: Mender<'a>,
    pub slicer: Slicer,
    /// How many more sharp corners may be bevelled. After the others the strip is twisted.
    spare_bevels: usize,
    lists: &'a mut JoiningLists,
}

impl<'a> Joiner<'a> {
    /// For this many points in about this many strips.
    pub fn new(
        geometry: &'a mut Geometry,
        lists: &'a mut JoiningLists,
        pen: Pen<'a>,
        points: usize,
        strips: usize,
    ) -> Self {
        /// Bevels come and go, and a few trails waver by more than a share of their sections.
        const SPARE_SECTIONS: usize = 64;
        let Pen { profile, metric, .. } = pen;
        let expected = points + metric.map_or(0, |_| strips);
        if expected > geometry.sections.capacity() {
            reserve(&mut geometry.sections, expected + SPARE_SECTIONS);
        }
        Self {
            output: Output { geometry, len: 0 },
            mender: Mender::new(metric, points),
            slicer: metric.map_or(Slicer::NONE, |metric| Slicer::new(metric, points, profile.spare_slices)),
            spare_bevels: profile.spare_bevels,
            lists,
        }
    }

    pub fn finish(self) {
        let Output { geometry, len } = self.output;
        geometry.sections.truncate(len);
        geometry.bounds = self.mender.bounds;
    }

    /// Adds whole strips that have no sharp corner, with their slices.
    pub fn add(&mut self, strips: &[Section]) {
        add_sliced(strips, self.slicer, &mut self.lists.slices, &mut self.output);
    }

    /// Adds the `drawn` sections of a strip with their bevels and slices, between its tail's cap and its head's.
    pub fn add_with_corners(&mut self, strip: &[Section], drawn: Range<usize>, caps: [Option<Section>; 2]) {
        let corners = strip[drawn.clone()].iter().filter(|section| section.has(Section::CORNER)).count();
        let bevels = corners.min(self.spare_bevels);
        self.spare_bevels -= bevels;
        let most = drawn.len() + 3 * bevels + caps.len();
        let is_sliced = self.slicer.whole_below().is_some();
        let room = if is_sliced { at_least(&mut self.lists.bevelled, most) } else { self.output.room(most) };

        let [tail_cap, head_cap] = caps;
        let mut len = usize::from(tail_cap.is_some());
        room[..len].copy_from_slice(tail_cap.as_slice());
        len += bevel_corners(strip, drawn, bevels, &mut room[len..], &mut self.mender.bounds);
        if let Some(cap) = head_cap {
            room[len] = cap;
            len += 1;
        }
        room[0].depth_and_flags |= Section::STARTS;
        if is_sliced {
            add_sliced(&self.lists.bevelled[..len], self.slicer, &mut self.lists.slices, &mut self.output);
        } else {
            self.output.len += len;
        }
    }
}

fn add_sliced(strips: &[Section], slicer: Slicer, counts: &mut Vec<u32>, output: &mut Output) {
    if slicer.whole_below().is_none() {
        return output.extend(strips);
    }
    let counts = at_least(counts, strips.len());
    let total = count_slices(strips, slicer, counts);
    write_slices(strips, counts, output.room(total));
    output.len += total;
}
