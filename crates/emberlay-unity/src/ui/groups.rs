//! Horizontal, vertical and grid layout groups. Offsets run right and down from the group's top left.

use glam::Vec2;

use super::{
    Screen,
    layout::{LayoutCache, LayoutLengths},
};
use crate::source::{Field, GameObject, NodeId};

const DIMENSIONS: [&str; 2] = ["Width", "Height"];
// A grid's `m_Constraint`.
const FLEXIBLE: i64 = 0;
const FIXED_COLUMNS: i64 = 1;
const FIXED_ROWS: i64 = 2;

pub(super) struct LayoutGroup<'a> {
    id: NodeId,
    fields: &'a Field<'a>,
    /// The axis along which children follow each other, or `None` for a grid.
    flow: Option<usize>,
    children: Vec<NodeId>,
    /// At the left and the top.
    inset: Vec2,
    /// Of both sides together.
    padding: Vec2,
    /// The share of unused space that comes before the children.
    alignment: Vec2,
}

impl<'a> LayoutGroup<'a> {
    pub fn of(screen: &Screen<'a>, object: &GameObject) -> Option<Self> {
        let object = screen.object(object.id);
        let kinds = [("HorizontalLayoutGroup", Some(0)), ("VerticalLayoutGroup", Some(1)), ("GridLayoutGroup", None)];
        let (fields, flow) = kinds.into_iter().find_map(|(kind, flow)| Some((object.enabled(kind)?, flow)))?;
        let takes_part = |child: &&GameObject| {
            child.active
                && child.is_rect()
                && child.component("LayoutElement").is_none_or(|element| !element.flag("m_IgnoreLayout", false))
        };
        let mut children: Vec<_> =
            object.children.iter().map(|&id| screen.object(id)).filter(takes_part).map(|child| child.id).collect();
        if fields.flag("m_ReverseArrangement", false) {
            children.reverse();
        }
        let sides = |keys: [&str; 2]| Vec2::from(keys.map(|key| fields.get("m_Padding").number(key, 0.0)));
        let inset = sides(["m_Left", "m_Top"]);
        let place = fields.count("m_ChildAlignment", 0).min(8);
        let alignment = Vec2::new((place % 3) as f32, (place / 3) as f32) / 2.0;
        Some(Self {
            id: object.id,
            fields,
            flow,
            children,
            inset,
            padding: inset + sides(["m_Right", "m_Bottom"]),
            alignment,
        })
    }

    /// One of the settings that a row or column has for each axis.
    fn is_set(&self, setting: &str, axis: usize, default: bool) -> bool {
        self.fields.flag(&format!("m_Child{setting}{}", DIMENSIONS[axis]), default)
    }

    fn cell_and_gap(&self) -> (Vec2, Vec2) {
        (self.fields.vec2("m_CellSize", Vec2::splat(100.0)), self.fields.vec2("m_Spacing", Vec2::ZERO))
    }

    /// A grid's columns and rows, when it has this size.
    fn tracks(&self, size: Vec2) -> Vec2 {
        let ((cell, gap), count) = (self.cell_and_gap(), self.children.len() as f32);
        let fixed = self.fields.count("m_ConstraintCount", 2).max(1) as f32;
        match self.fields.integer("m_Constraint", FLEXIBLE) {
            FIXED_COLUMNS => Vec2::new(fixed, (count / fixed).ceil()),
            FIXED_ROWS => Vec2::new((count / fixed).ceil(), fixed),
            _ => ((size - self.padding + gap + 1e-3) / (cell + gap).max(Vec2::splat(1e-3))).floor(),
        }
        .max(Vec2::ONE)
    }
}

impl Screen<'_> {
    /// A child's lengths as its row or column sees them, and the scale at which the child takes up room.
    fn child_lengths(
        &self,
        group: &LayoutGroup,
        child: NodeId,
        axis: usize,
        cache: &mut LayoutCache,
    ) -> (LayoutLengths, f32) {
        let own = self.rects[child].size_delta[axis];
        let mut lengths = match group.is_set("Control", axis, true) {
            true => self.lengths(child, axis, cache),
            false => LayoutLengths { min: own, preferred: own, flexible: 0.0 },
        };
        if group.is_set("ForceExpand", axis, true) {
            lengths.flexible = lengths.flexible.max(1.0);
        }
        (lengths, if group.is_set("Scale", axis, false) { self.object(child).scale()[axis] } else { 1.0 })
    }

    pub(super) fn group_lengths(&self, group: &LayoutGroup, axis: usize, cache: &mut LayoutCache) -> LayoutLengths {
        let padding = group.padding[axis];
        let count = group.children.len() as f32;
        let Some(flow) = group.flow else {
            let ((cell, gap), tracks) = (group.cell_and_gap(), group.tracks(self.size(group.id)));
            let length = |cells: f32| padding + (cell[axis] + gap[axis]) * cells - gap[axis];
            let (fewest, preferred) = match (group.fields.integer("m_Constraint", FLEXIBLE), axis) {
                (FLEXIBLE, 0) => (1.0, count.sqrt().ceil()),
                (FLEXIBLE, _) => ((count / tracks.x).ceil(), (count / tracks.x).ceil()),
                // An empty grid has only its fixed lines.
                (constraint, _) if count == 0.0 && constraint != [FIXED_COLUMNS, FIXED_ROWS][axis] => (0.0, 0.0),
                _ => (tracks[axis], tracks[axis]),
            };
            return LayoutLengths { min: length(fewest), preferred: length(preferred), flexible: 0.0 };
        };
        let join = |all: f32, one: f32| if flow == axis { all + one } else { all.max(one) };
        let children = group.children.iter().map(|&child| self.child_lengths(group, child, axis, cache));
        let all = children.fold(LayoutLengths::default(), |all, (one, scale)| LayoutLengths {
            min: join(all.min, one.min * scale),
            preferred: join(all.preferred, one.preferred * scale),
            flexible: join(all.flexible, one.flexible * scale),
        });
        let gaps = if flow == axis { group.fields.number("m_Spacing", 0.0) * (count - 1.0).max(0.0) } else { 0.0 };
        LayoutLengths { min: all.min + padding + gaps, preferred: all.preferred + padding + gaps, ..all }
    }

    pub(super) fn arrange(&mut self, group: &LayoutGroup, axis: usize, cache: &mut LayoutCache) {
        let Some(flow) = group.flow else { return self.arrange_grid(group, axis) };
        let length = self.size(group.id)[axis];
        let alignment = group.alignment[axis];
        let all = self.group_lengths(group, axis, cache);
        let inner = length - group.padding[axis];
        let spare = (length - all.preferred).max(0.0);
        // Children grow from their least to their preferred lengths, and only then share what is left.
        let growth = if all.preferred > all.min {
            ((length - all.min) / (all.preferred - all.min)).clamp(0.0, 1.0)
        } else {
            0.0
        };
        let (mut offset, for_each_share) =
            if all.flexible > 0.0 { (0.0, spare / all.flexible) } else { (spare * alignment, 0.0) };
        for &child in &group.children {
            let (lengths, scale) = self.child_lengths(group, child, axis, cache);
            let room = match flow == axis {
                true => lengths.min + (lengths.preferred - lengths.min) * growth + lengths.flexible * for_each_share,
                false => inner.min(if lengths.flexible > 0.0 { length } else { lengths.preferred }).max(lengths.min),
            };
            let start = if flow == axis { offset } else { (inner - room * scale) * alignment };
            let own = if group.is_set("Control", axis, true) { room } else { self.rects[child].size_delta[axis] };
            self.put(child, axis, group.inset[axis] + start + (room - own) * alignment, own, scale);
            offset += room * scale + group.fields.number("m_Spacing", 0.0);
        }
    }

    fn arrange_grid(&mut self, group: &LayoutGroup, axis: usize) {
        let ((cell, gap), size, count) = (group.cell_and_gap(), self.size(group.id), group.children.len() as f32);
        let mut tracks = group.tracks(size);
        let flow = group.fields.count("m_StartAxis", 0).min(1) as usize;
        let in_a_line = tracks[flow];
        let has_fixed_lines = group.fields.integer("m_Constraint", FLEXIBLE) == [FIXED_ROWS, FIXED_COLUMNS][flow];
        tracks[flow] = in_a_line.min(count);
        tracks[1 - flow] = tracks[1 - flow].min(if has_fixed_lines { count } else { (count / in_a_line).ceil() });
        let start = group.inset + (size - group.padding - (tracks * (cell + gap) - gap)) * group.alignment;
        let is_reversed = group.fields.count("m_StartCorner", 0) >> axis & 1 == 1;
        for (index, &child) in group.children.iter().enumerate() {
            let mut along = index as f32 % in_a_line;
            let mut line = (index as f32 / in_a_line).floor();
            // No fixed line stays empty: the last children get one each.
            let own_line = tracks[1 - flow] - (count - index as f32);
            if has_fixed_lines && own_line > line {
                along = 0.0;
                line = own_line;
            }
            let place = if axis == flow { along } else { line };
            let place = if is_reversed { tracks[axis] - 1.0 - place } else { place };
            self.put(child, axis, start[axis] + (cell[axis] + gap[axis]) * place, cell[axis], 1.0);
        }
    }

    fn put(&mut self, child: NodeId, axis: usize, offset: f32, length: f32, scale: f32) {
        let rect = &mut self.rects[child];
        rect.anchor_min = Vec2::Y;
        rect.anchor_max = Vec2::Y;
        rect.size_delta[axis] = length;
        let before_pivot = length * scale * [rect.pivot.x, 1.0 - rect.pivot.y][axis];
        rect.position[axis] = (offset + before_pivot) * [1.0, -1.0][axis];
    }
}
