//! Where nodes go: anchors, rows, columns and grids.

use emberlay_base::describe::{Describe, forms::Pair};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{NodeSize, Sides};

/// The part of the parent's box that a node holds on to. `pos` is the offset from there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Describe)]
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
    /// Any span, like Unity's `RectTransform` with y down: `pos` is the anchored position and `size` the size delta.
    Span {
        /// Where the span starts, from (0, 0) at the parent's top left to (1, 1) at the bottom right.
        min: Vec2,
        /// Where the span ends.
        max: Vec2,
        /// The point of the node's box that lies on the same point of the span.
        pivot: Vec2,
    },
}

impl Anchor {
    /// The start and the end of the span, and the pivot.
    pub fn span(self) -> [Vec2; 3] {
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

/// Lays out the children that have no `anchor`.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Layout {
    /// A row, a column or a grid.
    pub flow: Flow,
    /// The space between children, across and down. In files one number will do.
    #[describe(unit = Pixels, read_as = Pair)]
    pub gap: Vec2,
    /// The space between the box and the children.
    #[describe(unit = Pixels)]
    pub padding: Sides,
    /// Where children lie across the flow; in a grid, where the rows lie.
    #[describe(default = Align::Stretch)]
    pub align: Align,
    /// Where children lie along the flow; in a grid, where the columns lie.
    pub justify: Align,
    /// Whether a full row or column continues in another.
    pub wrap: bool,
    /// Whether a row starts at the right, and a column at the bottom.
    pub reverse: bool,
    /// A grid's number of columns. Left out: as many cells as fit.
    #[describe(range = 1..=1000)]
    pub columns: Option<u32>,
    /// A grid's number of rows. Without `columns`, the grid fills column by column.
    #[describe(range = 1..=1000)]
    pub rows: Option<u32>,
    /// The size of a grid's cells. Left out: they share the width, and are as high as their content.
    #[describe(range = 1..=1e6, unit = Pixels)]
    pub cell: Option<Vec2>,
}

/// The direction in which children follow each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Describe)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Describe)]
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

impl Align {
    /// The share of the free space that lies before a single thing.
    pub(crate) fn share_before(self) -> f32 {
        match self {
            Self::Start | Self::Stretch | Self::SpaceBetween => 0.0,
            Self::Center | Self::SpaceAround => 0.5,
            Self::End => 1.0,
        }
    }
}

/// How a node behaves in its parent's [`Layout`].
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Item {
    /// The node's share of the space that is left along the flow.
    #[describe(range = 0..)]
    pub grow: f32,
    /// The node's share of the space that is missing. At 0 the node keeps its size and overflows, as a list's items do.
    #[describe(range = 0..)]
    pub shrink: f32,
    /// The space around the node.
    #[describe(unit = Pixels)]
    pub margin: Sides,
    /// Replaces the layout's `align`.
    pub align: Option<Align>,
    /// The node gets no smaller than this.
    #[describe(range = 0.., unit = Pixels)]
    pub min_size: NodeSize,
    /// The node gets no larger than this.
    #[describe(range = 0.., unit = Pixels)]
    pub max_size: NodeSize,
    /// How many columns and rows of a grid the node covers.
    #[describe(default = [1, 1], range = 1..=1000)]
    pub span: [u32; 2],
}
