//! Horizontal, vertical and grid layout groups. Offsets run right and down from the group's top left.

use glam::Vec2;

use super::{
    Screen,
    layout::{Wish, Wishes},
};
use crate::source::{Field, GameObject, NodeId};

const DIMENSIONS: [&str; 2] = ["Width", "Height"];

pub(super) struct Group<'a> {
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

impl<'a> Group<'a> {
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
        let (inset, place) = (sides(["m_Left", "m_Top"]), fields.count("m_ChildAlignment", 0).min(8));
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
        match self.fields.integer("m_Constraint", 0) {
            1 => Vec2::new(fixed, (count / fixed).ceil()),
            2 => Vec2::new((count / fixed).ceil(), fixed),
            _ => ((size - self.padding + gap + 1e-3) / (cell + gap).max(Vec2::splat(1e-3))).floor(),
        }
        .max(Vec2::ONE)
    }
}

impl Screen<'_> {
    /// A child's wish as its row or column sees it, and the scale at which it takes up room.
    fn child_wish(&self, group: &Group, child: NodeId, axis: usize, wishes: &mut Wishes) -> (Wish, f32) {
        let own = self.frames[child].size_delta[axis];
        let mut wish = match group.is_set("Control", axis, true) {
            true => self.wish(child, axis, wishes),
            false => Wish { min: own, preferred: own, flexible: 0.0 },
        };
        if group.is_set("ForceExpand", axis, true) {
            wish.flexible = wish.flexible.max(1.0);
        }
        (wish, if group.is_set("Scale", axis, false) { self.object(child).scale()[axis] } else { 1.0 })
    }

    pub(super) fn group_wish(&self, group: &Group, axis: usize, wishes: &mut Wishes) -> Wish {
        let (padding, count) = (group.padding[axis], group.children.len() as f32);
        let Some(flow) = group.flow else {
            let ((cell, gap), tracks) = (group.cell_and_gap(), group.tracks(self.size(group.id)));
            let length = |cells: f32| padding + (cell[axis] + gap[axis]) * cells - gap[axis];
            let (fewest, preferred) = match (group.fields.integer("m_Constraint", 0), axis) {
                (0, 0) => (1.0, count.sqrt().ceil()),
                (0, _) => ((count / tracks.x).ceil(), (count / tracks.x).ceil()),
                // An empty grid has only its fixed lines.
                (constraint, _) if count == 0.0 && constraint != [1, 2][axis] => (0.0, 0.0),
                _ => (tracks[axis], tracks[axis]),
            };
            return Wish { min: length(fewest), preferred: length(preferred), flexible: 0.0 };
        };
        let join = |all: f32, one: f32| if flow == axis { all + one } else { all.max(one) };
        let children = group.children.iter().map(|&child| self.child_wish(group, child, axis, wishes));
        let all = children.fold(Wish::default(), |all, (one, scale)| Wish {
            min: join(all.min, one.min * scale),
            preferred: join(all.preferred, one.preferred * scale),
            flexible: join(all.flexible, one.flexible * scale),
        });
        let gaps = if flow == axis { group.fields.number("m_Spacing", 0.0) * (count - 1.0).max(0.0) } else { 0.0 };
        Wish { min: all.min + padding + gaps, preferred: all.preferred + padding + gaps, ..all }
    }

    pub(super) fn arrange(&mut self, group: &Group, axis: usize, wishes: &mut Wishes) {
        let Some(flow) = group.flow else { return self.arrange_grid(group, axis) };
        let (length, alignment) = (self.size(group.id)[axis], group.alignment[axis]);
        let (all, inner) = (self.group_wish(group, axis, wishes), length - group.padding[axis]);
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
            let (wish, scale) = self.child_wish(group, child, axis, wishes);
            let room = match flow == axis {
                true => wish.min + (wish.preferred - wish.min) * growth + wish.flexible * for_each_share,
                false => inner.min(if wish.flexible > 0.0 { length } else { wish.preferred }).max(wish.min),
            };
            let start = if flow == axis { offset } else { (inner - room * scale) * alignment };
            let own = if group.is_set("Control", axis, true) { room } else { self.frames[child].size_delta[axis] };
            self.put(child, axis, group.inset[axis] + start + (room - own) * alignment, own, scale);
            offset += room * scale + group.fields.number("m_Spacing", 0.0);
        }
    }

    fn arrange_grid(&mut self, group: &Group, axis: usize) {
        let ((cell, gap), size, count) = (group.cell_and_gap(), self.size(group.id), group.children.len() as f32);
        let (mut tracks, flow) = (group.tracks(size), group.fields.count("m_StartAxis", 0).min(1) as usize);
        let (in_a_line, has_fixed_lines) = (tracks[flow], group.fields.integer("m_Constraint", 0) == [2, 1][flow]);
        tracks[flow] = in_a_line.min(count);
        tracks[1 - flow] = tracks[1 - flow].min(if has_fixed_lines { count } else { (count / in_a_line).ceil() });
        let start = group.inset + (size - group.padding - (tracks * (cell + gap) - gap)) * group.alignment;
        let is_reversed = group.fields.count("m_StartCorner", 0) >> axis & 1 == 1;
        for (index, &child) in group.children.iter().enumerate() {
            let (mut along, mut line) = (index as f32 % in_a_line, (index as f32 / in_a_line).floor());
            // No fixed line stays empty: the last children get one each.
            let own_line = tracks[1 - flow] - (count - index as f32);
            if has_fixed_lines && own_line > line {
                (along, line) = (0.0, own_line);
            }
            let place = if axis == flow { along } else { line };
            let place = if is_reversed { tracks[axis] - 1.0 - place } else { place };
            self.put(child, axis, start[axis] + (cell[axis] + gap[axis]) * place, cell[axis], 1.0);
        }
    }

    fn put(&mut self, child: NodeId, axis: usize, offset: f32, length: f32, scale: f32) {
        let frame = &mut self.frames[child];
        (frame.anchor_min, frame.anchor_max, frame.size_delta[axis]) = (Vec2::Y, Vec2::Y, length);
        let before_pivot = length * scale * [frame.pivot.x, 1.0 - frame.pivot.y][axis];
        frame.position[axis] = (offset + before_pivot) * [1.0, -1.0][axis];
    }
}
