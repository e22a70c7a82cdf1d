//! Rows and columns: taffy's sizes, put one after the other.

use std::ops::Range;

use glam::DVec2;
use taffy::{LayoutInput, RunMode, Size};

use super::{
    flow::{Correction, FlowSolver, from_size},
    spacing::{Insets, Spacing, total},
};
use crate::{
    decimal::{SUM_ERROR, decimals},
    desc::{self, Layout},
};

/// The error, in logical pixels, from which a sum is worth correcting.
const VISIBLE_ERROR: f64 = 0.01;

/// The children in one row or column of those that wrap.
struct Line {
    members: Range<usize>,
    size: DVec2,
}

impl FlowSolver<'_> {
    pub fn flex(&mut self, index: usize, layout: &Layout, mut inputs: LayoutInput) -> Size<f32> {
        let member = &self.members[index];
        let own = self.style(index).size;
        // Given a corrected length, taffy would find space missing or left over, and shrink or grow the children.
        let rough = |known: f32| Some(member.corrections.iter().find(|length| length.exact == known)?.rough);
        let is_free = inputs.known_dimensions.map(|known| known.is_none_or(|known| rough(known).is_some()));
        let is_free = [is_free.width && own.width.is_auto(), is_free.height && own.height.is_auto()];
        inputs.known_dimensions = inputs.known_dimensions.map(|known| known.and_then(rough).or(known));
        let drift = (member.children.len() + 2) as f64 * f64::from(f32::EPSILON);

        let mut rough = taffy::compute_flexbox_layout(self, index.into(), inputs).size;
        let drifts = |size: DVec2| [0, 1].map(|axis| is_free[axis] && size[axis] * drift > VISIBLE_ERROR);
        if inputs.run_mode == RunMode::ComputeSize {
            if drifts(from_size(rough)) == [false; 2] {
                return rough;
            }
            let whole = LayoutInput { run_mode: RunMode::PerformLayout, axis: taffy::RequestedAxis::Both, ..inputs };
            rough = taffy::compute_flexbox_layout(self, index.into(), whole).size;
        }

        let lines = self.lines(index, layout, from_size(rough));
        let mut size = from_size(rough);
        let needed = needed(&lines, layout);
        let mut reported = [rough.width, rough.height];
        let drifts = drifts(size);
        // A length that is the sum of the children's but for rounding is that sum.
        for axis in 0..2 {
            let slack = size[axis] * if is_free[axis] { drift } else { f64::from(f32::EPSILON) };
            if (size[axis] - needed[axis]).abs() <= slack {
                size[axis] = needed[axis];
                let exact = needed[axis] as f32;
                let corrections = &mut self.members[index].corrections;
                if drifts[axis] && corrections.iter().all(|known| known.exact != exact) {
                    corrections.push(Correction { exact, rough: reported[axis] });
                }
                reported[axis] = if drifts[axis] { exact } else { reported[axis] };
            }
        }
        self.members[index].size = size;
        self.place_lines(&lines, layout, size);
        Size { width: reported[0], height: reported[1] }
    }

    fn outer_size(&self, index: usize) -> DVec2 {
        self.members[index].size + Insets::from(self.item(index).margin).total
    }

    /// A line ends where taffy has put the next child further across, or not after the one before.
    fn lines(&self, index: usize, layout: &Layout, outer: DVec2) -> Vec<Line> {
        let [along, across] = axes(layout);
        let gap = decimals(layout.gap);
        let start =
            |child: usize| self.members[child].rough_corner.as_dvec2() - Insets::from(self.item(child).margin).before;
        let follows = |child: usize| {
            let (near, far) = if layout.reverse { (child, child - 1) } else { (child - 1, child) };
            let mut expected = start(near);
            expected[along] += self.outer_size(near)[along] + gap[along];
            let off = start(far) - expected;
            let slack = VISIBLE_ERROR + expected.abs() * SUM_ERROR;
            off[along] >= -slack[along] && off[across].abs() <= slack[across]
        };
        let room = (outer - Insets::from(layout.padding).total)[along].max(0.0);
        let mut lines: Vec<Line> = Vec::new();
        for child in self.members[index].children.clone() {
            let size = self.outer_size(child);
            // After a line of no size the next starts in the same place, so only a child's length tells.
            let is_too_long = size[along] > room + VISIBLE_ERROR;
            match lines.last_mut().filter(|_| !layout.wrap || (follows(child) && !is_too_long)) {
                Some(line) => {
                    line.members.end += 1;
                    line.size[along] += gap[along] + size[along];
                    line.size[across] = line.size[across].max(size[across]);
                }
                None => lines.push(Line { members: child..child + 1, size }),
            }
        }
        lines.iter_mut().for_each(|line| line.size[across] = line.size[across].max(0.0));
        lines
    }

    fn place_lines(&mut self, lines: &[Line], layout: &Layout, size: DVec2) {
        let [along, across] = axes(layout);
        let gap = decimals(layout.gap);
        let padding = Insets::from(layout.padding);
        let inner = (size - padding.total).max(DVec2::ZERO);
        let depths = || lines.iter().map(|line| if layout.wrap { line.size[across] } else { inner[across] });
        let free = inner[across] - total(depths(), gap[across]);
        let line_starts = Spacing::new(layout.align, free, lines.len(), gap[across], false).starts(depths());
        for ((line, depth), line_start) in lines.iter().zip(depths()).zip(line_starts) {
            let members = &line.members;
            let free = inner[along] - line.size[along];
            let spacing = Spacing::new(layout.justify, free, members.len(), gap[along], layout.reverse);
            let mut corner = DVec2::splat(spacing.lead);
            for step in 0..members.len() {
                let child = if layout.reverse { members.end - 1 - step } else { members.start + step };
                let item = self.item(child);
                let outer = self.outer_size(child);
                corner[across] =
                    line_start + (depth - outer[across]) * f64::from(item.align.unwrap_or(layout.align).share_before());
                self.members[child].corner = padding.before + corner + Insets::from(item.margin).before;
                corner[along] += outer[along] + spacing.gap;
            }
        }
    }
}

/// The axis along the flow, and the one across it.
fn axes(layout: &Layout) -> [usize; 2] {
    if layout.flow == desc::Flow::Column { [1, 0] } else { [0, 1] }
}

fn needed(lines: &[Line], layout: &Layout) -> DVec2 {
    let [along, across] = axes(layout);
    let mut size = DVec2::ZERO;
    size[along] = lines.iter().map(|line| line.size[along]).fold(0.0, f64::max);
    size[across] = total(lines.iter().map(|line| line.size[across]), decimals(layout.gap)[across]);
    size + Insets::from(layout.padding).total
}
