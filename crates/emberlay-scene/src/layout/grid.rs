//! Grids of any length. They follow CSS, with tracks of the `cell`'s size, or else columns of `1fr` and rows of `auto`.

use std::ops::Range;

use glam::DVec2;
use taffy::{AvailableSpace, LayoutInput, MaybeMath, MaybeResolve, RequestedAxis, RunMode, Size, SizingMode, Style};

use super::{
    flow::{FlowSolver, from_size, inputs, to_size},
    spacing::{Insets, Spacing, total},
    tracks::{Area, TrackNeed, auto_tracks, place},
};
use crate::{
    decimal::{decimal, decimals},
    desc::{Align, Layout},
};

/// The most columns that are kept for a grid with fewer cells, however many would fit.
const SPARE_COLUMNS: usize = 10_000;

/// Keeps a row that gets the width that it has asked for from wrapping by a rounding error. In logical pixels.
const SLACK: f64 = 1e-4;

/// The lengths that a style gives in a box, where it gives any.
struct SizeLimits {
    size: Size<Option<f32>>,
    min: Size<Option<f32>>,
    max: Size<Option<f32>>,
    padding: Size<f32>,
}

impl SizeLimits {
    fn new(style: &Style, around: Size<Option<f32>>) -> Self {
        let no_calc = |_, _| 0.0;
        Self {
            size: style.size.maybe_resolve(around, no_calc).maybe_apply_aspect_ratio(style.aspect_ratio),
            min: style.min_size.maybe_resolve(around, no_calc).maybe_apply_aspect_ratio(style.aspect_ratio),
            max: style.max_size.maybe_resolve(around, no_calc).maybe_apply_aspect_ratio(style.aspect_ratio),
            padding: taffy::ResolveOrZero::resolve_or_zero(style.padding, around.width, no_calc).sum_axes(),
        }
    }

    fn clamp(&self, size: Size<Option<f32>>) -> Size<Option<f32>> {
        size.maybe_clamp(self.min, self.max).maybe_max(self.padding)
    }

    fn clamp_exact(&self, size: DVec2) -> DVec2 {
        let min = from_size(self.min.unwrap_or(Size::ZERO)).max(from_size(self.padding));
        size.min(from_size(self.max.unwrap_or(to_size(DVec2::MAX)))).max(min)
    }
}

impl FlowSolver<'_> {
    pub fn grid(&mut self, index: usize, layout: &Layout, inputs: LayoutInput) -> Size<f32> {
        let bounds = SizeLimits::new(&self.style(index), inputs.parent_size);
        let own = if inputs.sizing_mode == SizingMode::InherentSize { bounds.size } else { Size::NONE };
        let known = bounds.clamp(inputs.known_dimensions.or(own));
        let measures = inputs.run_mode == RunMode::ComputeSize;
        let wants_width = measures && inputs.axis == RequestedAxis::Horizontal;
        if measures && known.width.is_some() && (known.height.is_some() || wants_width) {
            return known.unwrap_or(Size::ZERO);
        }
        let gap = decimals(layout.gap);
        let padding = Insets::from(layout.padding);
        let cell = layout.cell.map(decimals);
        let children = self.members[index].children.clone();
        let (areas, counts) = self.areas(children.clone(), layout, &bounds, known);
        let cells = || children.clone().zip(&areas);
        let outer = |needed: DVec2| {
            let given = |axis: usize, known: Option<f32>| match known {
                Some(known) if known != needed[axis] as f32 => decimal(known),
                _ => needed[axis],
            };
            bounds.clamp_exact(DVec2::new(given(0, known.width), given(1, known.height)))
        };

        let gaps = gap.x * (counts[0] - 1) as f64;
        let column = match (cell, known.width, inputs.available_space.width) {
            (Some(cell), ..) => cell.x,
            (None, None, AvailableSpace::MinContent) => 0.0,
            (None, ..) => {
                let widths = cells().filter(|_| known.width.is_none()).map(|(child, area)| {
                    (self.width_needed(child) - gap.x * (area[0].len() - 1) as f64) / area[0].len() as f64
                });
                let needed = widths.fold(0.0, f64::max) * counts[0] as f64 + gaps + padding.total.x;
                ((outer(DVec2::splat(needed)).x - padding.total.x - gaps) / counts[0] as f64).max(0.0)
            }
        };
        let width = column * counts[0] as f64 + gaps;
        let free = outer(width + padding.total).x - padding.total.x - width;
        let columns = Spacing::new(layout.justify, free, counts[0], gap.x, false);
        let width_of = |area: &Area| (column + columns.gap) * area[0].len() as f64 - columns.gap;

        let heights = match cell {
            Some(cell) => vec![cell.y; counts[1]],
            None if wants_width => vec![0.0],
            None => {
                let room = known.map(|known| known.map(AvailableSpace::Definite)).unwrap_or(inputs.available_space);
                let room = room.maybe_clamp(bounds.min, bounds.max).height;
                let needs = cells().map(|(child, area)| self.height_needed(child, area, width_of(area), room));
                let room = match room {
                    AvailableSpace::Definite(height) => decimal(height) - padding.total.y,
                    AvailableSpace::MinContent => 0.0,
                    AvailableSpace::MaxContent => f64::INFINITY,
                };
                auto_tracks(needs.collect(), counts[1], gap.y, room)
            }
        };
        let height = total(heights.iter().copied(), gap.y);
        let size = outer(DVec2::new(width, height) + padding.total);
        if !measures {
            let rows = Spacing::new(layout.align, size.y - padding.total.y - height, counts[1], gap.y, false);
            let tops: Vec<_> = rows.starts(heights.iter().copied()).collect();
            for (child, area) in cells() {
                let corner =
                    DVec2::new(columns.lead + (column + columns.gap) * area[0].start as f64, tops[area[1].start]);
                let room = DVec2::new(width_of(area), total(heights[area[1].clone()].iter().copied(), rows.gap));
                self.lay_out_cell(child, padding.before + corner, room);
            }
            self.members[index].size = size;
        }
        to_size(size)
    }

    /// Each child's columns and rows, and how many the grid has.
    fn areas(
        &self,
        children: Range<usize>,
        layout: &Layout,
        bounds: &SizeLimits,
        known: Size<Option<f32>>,
    ) -> (Vec<Area>, [usize; 2]) {
        let fitting = layout.cell.zip(bounds.clamp(known.or(bounds.max).or(bounds.min)).width).map(|(cell, width)| {
            let fitting = (width - bounds.padding.width - cell.x) / (cell.x + layout.gap.x);
            let further = if known.or(bounds.max).width.is_some() { fitting.floor() } else { fitting.ceil() };
            (further as usize).min(SPARE_COLUMNS.max(children.len())) + 1
        });
        let by_column = layout.columns.is_none() && layout.rows.is_some();
        let columns = layout.columns.map(|count| count as usize).or(fitting.filter(|_| !by_column)).unwrap_or(1);
        let spans: Vec<_> = children.map(|child| self.item(child).span.map(|tracks| tracks as usize)).collect();
        place(&spans, [columns, layout.rows.unwrap_or(1) as usize], by_column)
    }

    /// The lengths of a child that do not depend on its content, in a cell of this size.
    fn fixed_size(&self, child: usize, cell: Size<Option<f32>>) -> Size<Option<f32>> {
        let style = &self.style(child);
        let item = self.item(child);
        let bounds = SizeLimits::new(style, cell);
        let inside = cell.maybe_sub(to_size(Insets::from(item.margin).total)).maybe_max(Size::ZERO);
        let size = Size { width: bounds.size.width.or(inside.width), ..bounds.size };
        let size = size.maybe_apply_aspect_ratio(style.aspect_ratio);
        let stretches = item.align.map_or(style.aspect_ratio.is_none(), |align| align == Align::Stretch);
        let size = Size { height: size.height.or(inside.height.filter(|_| stretches)), ..size };
        bounds.clamp(size.maybe_apply_aspect_ratio(style.aspect_ratio))
    }

    fn width_needed(&mut self, child: usize) -> f64 {
        let known = self.fixed_size(child, Size::NONE);
        let measuring = inputs(RunMode::ComputeSize, known, Size::NONE, Size::max_content());
        let width = known.width.unwrap_or_else(|| self.compute(child, measuring).width);
        let has_content = known.width.is_none() && !self.members[child].children.is_empty();
        decimal(width) + Insets::from(self.item(child).margin).total.x + if has_content { SLACK } else { 0.0 }
    }

    fn height_needed(&mut self, child: usize, area: &Area, width: f64, room: AvailableSpace) -> TrackNeed {
        let cell = Size { width: Some(width as f32), height: None };
        let margin = Insets::from(self.item(child).margin).total;
        let known = self.fixed_size(child, cell);
        let inside = Size { width: ((width - margin.x).max(0.0) as f32).into(), height: AvailableSpace::MaxContent };
        let measuring = inputs(RunMode::ComputeSize, known, cell, inside);
        let wanted = known.height.unwrap_or_else(|| self.compute(child, measuring).height);
        let style = &self.style(child);
        let bounds = SizeLimits::new(style, cell);
        let scrolls = style.overflow.y.is_scroll_container();
        let may_give_way = bounds.size.height.is_none() && (scrolls || room.is_definite());
        let least = bounds.min.height.map(|least| least.max(bounds.padding.height)).or(scrolls.then_some(0.0));
        let least = least.filter(|_| may_give_way).unwrap_or(wanted);
        TrackNeed { tracks: area[1].clone(), least: decimal(least) + margin.y, wanted: decimal(wanted) + margin.y }
    }

    fn lay_out_cell(&mut self, child: usize, corner: DVec2, size: DVec2) {
        let item = self.item(child);
        let cell = to_size(size).map(Some);
        let margin = Insets::from(item.margin);
        let inside = to_size((size - margin.total).max(DVec2::ZERO)).map(AvailableSpace::Definite);
        self.compute(child, inputs(RunMode::PerformLayout, self.fixed_size(child, cell), cell, inside));
        let member = &mut self.members[child];
        let free = size.y - margin.total.y - member.size.y;
        member.corner =
            corner + margin.before + DVec2::Y * free * f64::from(item.align.map_or(0.0, Align::share_before));
    }
}
