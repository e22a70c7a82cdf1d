//! Where nodes go: anchors, rows, columns and grids.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    Sides, Size,
    check::{ANY, Allowed, Check, Checked, NOT_NEGATIVE, always_valid},
    macros::description,
};

/// The part of its parent's box that a node holds on to. `pos` is the offset from there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Anchor {
    /// The top left corners meet.
    #[default]
    TopLeft,
    /// The middles of the top edges meet.
    Top,
    /// The top right corners meet.
    TopRight,
    /// The middles of the left edges meet.
    Left,
    /// The centres meet.
    Center,
    /// The middles of the right edges meet.
    Right,
    /// The bottom left corners meet.
    BottomLeft,
    /// The middles of the bottom edges meet.
    Bottom,
    /// The bottom right corners meet.
    BottomRight,
    /// Stretches over the whole parent. `size: (-20, -20)` leaves 10 pixels on every side.
    Fill,
    /// Any span, like Unity's `RectTransform` with y down: `pos` is its anchored position and `size` its size delta.
    Span {
        /// Where the span starts, from (0, 0) at the parent's top left to (1, 1) at its bottom right.
        min: Vec2,
        /// Where the span ends.
        max: Vec2,
        /// The point of the node's box that lies on the same point of the span.
        pivot: Vec2,
    },
}

impl Anchor {
    /// The start and the end of the span, and the pivot.
    pub(crate) fn span(self) -> [Vec2; 3] {
        let point = |x, y| [Vec2::new(x, y); 3];
        match self {
            Self::TopLeft => point(0.0, 0.0),
            Self::Top => point(0.5, 0.0),
            Self::TopRight => point(1.0, 0.0),
            Self::Left => point(0.0, 0.5),
            Self::Center => point(0.5, 0.5),
            Self::Right => point(1.0, 0.5),
            Self::BottomLeft => point(0.0, 1.0),
            Self::Bottom => point(0.5, 1.0),
            Self::BottomRight => point(1.0, 1.0),
            Self::Fill => [Vec2::ZERO, Vec2::ONE, Vec2::splat(0.5)],
            Self::Span { min, max, pivot } => [min, max, pivot],
        }
    }
}

impl Check for Anchor {
    fn check(&self, _: Allowed) -> Checked {
        self.span().check(ANY)
    }
}

const TRACKS: Allowed = Allowed(1.0, 1000.0);

description! {
    /// Lays out the children that have no `anchor`.
    pub struct Layout as "Layout" {
        /// A row, a column or a grid.
        flow: Flow,
        /// The space between children, across and down. In files one number will do.
        gap: Vec2 as super::measure::Pair,
        /// The space between the box and the children.
        padding: Sides,
        /// Where children lie across the flow; in a grid, where the rows lie.
        align: Align = Align::Stretch,
        /// Where children lie along the flow; in a grid, where the columns lie.
        justify: Align,
        /// Whether a full row or column continues in another.
        wrap: bool,
        /// Whether a row starts at the right, and a column at the bottom.
        reverse: bool,
        /// A grid's number of columns. Left out: as many cells as fit.
        columns: Option<u32> => TRACKS,
        /// A grid's number of rows. Without `columns`, the grid fills column by column.
        rows: Option<u32> => TRACKS,
        /// The size of a grid's cells. Left out: they share the width, and are as high as their content.
        cell: Option<Vec2> => Allowed(1.0, 1e6),
    }
}

/// The direction in which children follow each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Flow {
    /// Left to right.
    #[default]
    Row,
    /// Top to bottom.
    Column,
    /// In cells, row by row.
    Grid,
}

/// Where things lie in a space that is larger than they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Align {
    /// At the left or the top.
    #[default]
    Start,
    /// In the middle.
    Center,
    /// At the right or the bottom.
    End,
    /// Over the whole space. Text is justified.
    Stretch,
    /// Spread out from edge to edge.
    SpaceBetween,
    /// Spread out, each in the middle of an equal share of the space that is left.
    SpaceAround,
}

always_valid!(Flow, Align);

description! {
    /// How a node behaves in its parent's [`Layout`].
    pub struct Item as "Item" {
        /// Its share of the space that is left along the flow.
        grow: f32 => NOT_NEGATIVE,
        /// Its share of the space that is missing. At 0 it keeps its size and overflows, as a list's items do.
        shrink: f32 => NOT_NEGATIVE,
        /// The space around it.
        margin: Sides,
        /// Replaces the layout's `align`.
        align: Option<Align>,
        /// It gets no smaller than this.
        min_size: Size => NOT_NEGATIVE,
        /// It gets no larger than this.
        max_size: Size => NOT_NEGATIVE,
        /// How many columns and rows of a grid it covers.
        span: [u32; 2] = [1, 1] => TRACKS,
    }
}
