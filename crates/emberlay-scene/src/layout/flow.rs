//! One flow: a node with a `layout`, and all that is in flow below it.
//!
//! taffy gives the members of rows and columns their sizes. It adds them up in `f32`, which is hundreds of pixels off at
//! the end of a long list, and its grids end at 10,000 tracks. So places and sums are worked out here, in `f64`.

use std::ops::Range;

use glam::{DVec2, Vec2};
use taffy::{
    AlignItems, AvailableSpace, Cache, Dimension, LayoutFlexboxContainer, LayoutInput, LayoutOutput, LayoutPartialTree,
    Line, RequestedAxis, RunMode, Size, SizingMode, Style, TraversePartialTree,
};

use super::{KnownSize, style::style};
use crate::{
    NodeId,
    decimal::decimals,
    desc::{self, Item, Layout},
    text::Typesetter,
    tree::Tree,
};

pub(super) struct FlowSolver<'a> {
    tree: &'a mut Tree,
    typesetter: &'a mut Typesetter,
    /// The root comes first, and the children of each member lie together.
    pub members: Vec<Member>,
    root_size: Size<Dimension>,
}

pub(super) struct Member {
    pub id: NodeId,
    pub children: Range<usize>,
    cache: Cache,
    /// Where taffy puts the member along its row or column, and where that line lies.
    pub rough_corner: Vec2,
    /// The member's corrected lengths, each with taffy's own.
    pub corrections: Vec<Correction>,
    pub corner: DVec2,
    pub size: DVec2,
}

pub(super) struct Correction {
    pub exact: f32,
    pub rough: f32,
}

impl<'a> FlowSolver<'a> {
    pub fn new(tree: &'a mut Tree, typesetter: &'a mut Typesetter, root: NodeId, [width, height]: KnownSize) -> Self {
        let member = |id: NodeId| Member {
            id,
            children: 0..0,
            cache: Cache::new(),
            rough_corner: Vec2::ZERO,
            corrections: Vec::new(),
            corner: DVec2::ZERO,
            size: DVec2::ZERO,
        };
        let in_flow = |id: NodeId| {
            tree[id].children.iter().copied().filter(|&child| tree.is_in_flow(child) && !tree[child].desc.hidden)
        };
        let mut ids = vec![root];
        let mut ranges = Vec::new();
        while let Some(&id) = ids.get(ranges.len()) {
            let first = ids.len();
            ids.extend(in_flow(id));
            ranges.push(first..ids.len());
        }
        let members = ids.into_iter().zip(ranges).map(|(id, children)| Member { children, ..member(id) }).collect();
        let root_size =
            Size { width, height }.map(|side| side.map_or(Dimension::auto(), |side| Dimension::length(side as f32)));
        Self { tree, typesetter, members, root_size }
    }

    /// A style is made for each use, since keeping them would double the memory of a long list's members.
    pub fn style(&self, index: usize) -> Style {
        let node = &self.tree[self.members[index].id];
        let mut style = style(&node.desc, node.desc.size);
        if index == 0 {
            style.size = self.root_size;
        }
        style
    }

    pub fn lay_out(mut self) -> Vec<Member> {
        self.compute(0, inputs(RunMode::PerformLayout, Size::NONE, Size::NONE, Size::max_content()));
        self.members
    }

    /// The member's size. With [`RunMode::PerformLayout`] it and all below it keep their boxes.
    pub fn compute(&mut self, index: usize, inputs: LayoutInput) -> Size<f32> {
        // Only measurements are kept: measuring a long list lays it out, which would outdate a kept layout.
        let measures = inputs.run_mode == RunMode::ComputeSize;
        if let Some(known) = measures.then(|| self.members[index].cache.get(&inputs)).flatten() {
            return known.size;
        }
        let size = match self.layout(index) {
            Some(layout) if layout.flow == desc::Flow::Grid => self.grid(index, &layout, inputs),
            Some(layout) => self.flex(index, &layout, inputs),
            None => self.leaf(index, inputs),
        };
        if measures {
            self.members[index].cache.store(&inputs, LayoutOutput::from_outer_size(size));
        }
        size
    }

    fn leaf(&mut self, index: usize, inputs: LayoutInput) -> Size<f32> {
        let style = self.style(index);
        let member = &mut self.members[index];
        let measure = |known: Size<Option<f32>>, room: Size<AvailableSpace>| {
            let room = if room.width == AvailableSpace::MinContent { Some(0.0) } else { room.width.into_option() };
            let known = [known.width, known.height].map(|side| side.map(f64::from));
            to_size(self.tree[member.id].measure(known, room, self.typesetter).max(DVec2::ZERO))
        };
        let size = taffy::compute_leaf_layout(inputs, &style, |_, _| 0.0, measure).size;
        member.size = from_size(size);
        size
    }

    /// How the member lays out its children, if it has any.
    fn layout(&self, index: usize) -> Option<Layout> {
        let member = &self.members[index];
        self.tree[member.id].desc.layout.as_deref().filter(|_| !member.children.is_empty()).cloned()
    }

    pub fn item(&self, index: usize) -> Item {
        self.tree[self.members[index].id].desc.item.as_deref().cloned().unwrap_or_default()
    }
}

pub(super) fn inputs(
    run_mode: RunMode,
    known_dimensions: Size<Option<f32>>,
    parent_size: Size<Option<f32>>,
    available_space: Size<AvailableSpace>,
) -> LayoutInput {
    LayoutInput {
        run_mode,
        sizing_mode: SizingMode::InherentSize,
        axis: RequestedAxis::Both,
        known_dimensions,
        known_dimensions_are_definite: Size { width: true, height: true },
        parent_size,
        available_space,
        vertical_margins_are_collapsible: Line::FALSE,
    }
}

pub(super) fn to_size(size: DVec2) -> Size<f32> {
    Size { width: size.x as f32, height: size.y as f32 }
}

pub(super) fn from_size(size: Size<f32>) -> DVec2 {
    decimals(Vec2::new(size.width, size.height))
}

impl TraversePartialTree for FlowSolver<'_> {
    type ChildIter<'a>
        = std::iter::Map<Range<usize>, fn(usize) -> taffy::NodeId>
    where
        Self: 'a;

    fn child_ids(&self, parent: taffy::NodeId) -> Self::ChildIter<'_> {
        self.members[usize::from(parent)].children.clone().map(taffy::NodeId::from)
    }

    fn child_count(&self, parent: taffy::NodeId) -> usize {
        self.members[usize::from(parent)].children.len()
    }

    fn get_child_id(&self, parent: taffy::NodeId, index: usize) -> taffy::NodeId {
        (self.members[usize::from(parent)].children.start + index).into()
    }
}

impl LayoutPartialTree for FlowSolver<'_> {
    type CoreContainerStyle<'a>
        = Style
    where
        Self: 'a;
    type CustomIdent = <Style as taffy::CoreStyle>::CustomIdent;

    fn get_core_container_style(&self, member: taffy::NodeId) -> Style {
        self.style(member.into())
    }

    fn set_unrounded_layout(&mut self, member: taffy::NodeId, layout: &taffy::Layout) {
        self.members[usize::from(member)].rough_corner = Vec2::new(layout.location.x, layout.location.y);
    }

    fn compute_child_layout(&mut self, member: taffy::NodeId, inputs: LayoutInput) -> LayoutOutput {
        LayoutOutput::from_outer_size(self.compute(member.into(), inputs))
    }
}

impl LayoutFlexboxContainer for FlowSolver<'_> {
    type FlexboxContainerStyle<'a>
        = Style
    where
        Self: 'a;
    type FlexboxItemStyle<'a>
        = Style
    where
        Self: 'a;

    fn get_flexbox_container_style(&self, member: taffy::NodeId) -> Style {
        let style = self.style(member.into());
        Style { align_items: at_line_start(style.align_items), ..style }
    }

    fn get_flexbox_child_style(&self, member: taffy::NodeId) -> Style {
        let style = self.style(member.into());
        Style { align_self: style.align_self.map(at_line_start), ..style }
    }
}

/// Gives the same sizes, and places that tell which line a child is in.
fn at_line_start(align: AlignItems) -> AlignItems {
    if align == AlignItems::STRETCH { align } else { AlignItems::FLEX_START }
}
