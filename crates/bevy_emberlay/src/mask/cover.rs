//! The masks and looks of one frame, as a tree of their own: each entry names the one around it.
//!
//! An isolated mask or a look is a *group*. What is in a group is covered by the entries below it, and the group's
//! picture by the entries from there to the next group. [`CoverStack`](super::CoverStack) puts a painter under them.

use bevy::prelude::*;
use emberlay::Mask;

use super::{PlacedMask, UiMask, UiMaskShape};
use crate::look::{LookId, LookPart, Looks, PlacedLook};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CoverId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ShapesId(u32);

/// The entries from `innermost` up to, but not including, `group`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cover {
    pub(super) innermost: Option<CoverId>,
    pub group: Option<CoverId>,
}

impl Cover {
    pub const NONE: Self = Self { innermost: None, group: None };

    /// Whether no entry lies within the group.
    pub fn is_bare(self) -> bool {
        self.innermost == self.group
    }

    /// The same entries, the innermost of which starts a group.
    fn into_group(self) -> Self {
        Self { group: self.innermost, ..self }
    }
}

/// The shapes of one node's mask, which several entries can apply.
#[derive(Clone)]
pub(super) struct Shapes {
    pub mask: Option<PlacedMask>,
    pub affects_picking: bool,
    /// The nodes that the drawn shapes read.
    pub sources: Vec<Entity>,
}

/// What one node does to all below it.
#[derive(Clone, Default)]
pub(crate) struct NodeCover {
    pub shapes: Option<ShapesId>,
    pub opacity: Option<f32>,
    pub isolates: bool,
    pub look: Option<PlacedLook>,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub outer: Cover,
    pub shapes: Option<ShapesId>,
    pub opacity: f32,
    pub look: Option<LookId>,
    pub lifts_masks: bool,
    pub isolates: bool,
    /// The node, if this is the group that a source is drawn in.
    hides: Option<Entity>,
    /// The innermost look that what is under the entry lies in.
    in_look: Option<LookId>,
}

#[derive(Default)]
pub(crate) struct Covers {
    entries: Vec<Entry>,
    shapes: Vec<Shapes>,
    pub looks: Looks,
}

impl Covers {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.shapes.clear();
        self.looks.clear();
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.entries.clone_from(&other.entries);
        self.shapes.clone_from(&other.shapes);
        self.looks.copy_from(&other.looks);
    }

    pub(super) fn entry(&self, CoverId(index): CoverId) -> &Entry {
        &self.entries[index as usize]
    }

    pub(super) fn shapes(&self, ShapesId(index): ShapesId) -> &Shapes {
        &self.shapes[index as usize]
    }

    pub fn add_shapes(&mut self, source: &UiMask, mask: Option<PlacedMask>) -> ShapesId {
        let sources = source.shapes.iter().filter_map(UiMaskShape::source).collect();
        self.push_shapes(Shapes { mask, affects_picking: source.affects_picking, sources })
    }

    fn push_shapes(&mut self, shapes: Shapes) -> ShapesId {
        self.shapes.push(shapes);
        ShapesId(self.shapes.len() as u32 - 1)
    }

    pub fn set_mask(&mut self, ShapesId(index): ShapesId, mask: Option<PlacedMask>) {
        self.shapes[index as usize].mask = mask;
    }

    /// Adds a node's entry, unless it would do nothing.
    pub fn add(&mut self, outer: Cover, NodeCover { shapes, opacity, isolates, look }: NodeCover) -> Cover {
        if shapes.is_none() && opacity.is_none() && !isolates && look.is_none() {
            return outer;
        }
        let holds_subtree = look.as_ref().is_some_and(|look| look.part == LookPart::Subtree);
        let look = look.map(|look| self.looks.add(look));
        let mut entry = Entry { shapes, opacity: opacity.unwrap_or(1.0), look, isolates, ..self.under(outer) };
        if holds_subtree {
            entry.in_look = look;
        }
        let cover = self.push(entry);
        if isolates || holds_subtree { cover.into_group() } else { cover }
    }

    /// Starts the group of a node that drawn shapes read. The group is hidden in its own place.
    pub fn add_source(&mut self, outer: Cover, node: Entity) -> Cover {
        let mask = Some(PlacedMask::in_viewport(Mask::new(emberlay::Rect::NOTHING)));
        let shapes = Some(self.push_shapes(Shapes { mask, affects_picking: true, sources: Vec::new() }));
        self.push(Entry { shapes, hides: Some(node), ..self.under(outer) }).into_group()
    }

    /// What `OverrideClip` leaves.
    pub fn lift(&mut self, outer: Cover) -> Cover {
        if outer.is_bare() {
            return outer;
        }
        self.push(Entry { lifts_masks: true, ..self.under(outer) })
    }

    /// What covers a node that a `GlobalZIndex` takes out of its groups. It gets each look again, by itself.
    pub fn leave_groups(&mut self, cover: Cover, overrides_clip: bool) -> Cover {
        let Some(entry) = cover.innermost.map(|id| *self.entry(id)).filter(|entry| entry.in_look.is_some()) else {
            let ungrouped = Cover { group: None, ..cover };
            return if overrides_clip { self.lift(ungrouped) } else { ungrouped };
        };
        let mut outer = self.leave_groups(entry.outer, overrides_clip);
        if entry.lifts_masks {
            outer = self.lift(outer);
        }
        let mut look = entry.look.map(|look| self.looks[look].clone());
        if let Some(look) = &mut look {
            look.outer = self.look_of(outer);
            look.clip.take_if(|_| overrides_clip);
        }
        let shapes = entry.shapes.filter(|_| !overrides_clip);
        self.add(outer, NodeCover { shapes, opacity: Some(entry.opacity), isolates: false, look })
    }

    /// An entry that changes nothing.
    fn under(&self, outer: Cover) -> Entry {
        let in_look = self.look_of(outer);
        Entry {
            outer,
            shapes: None,
            opacity: 1.0,
            look: None,
            lifts_masks: false,
            isolates: false,
            hides: None,
            in_look,
        }
    }

    fn push(&mut self, entry: Entry) -> Cover {
        let cover = Cover { innermost: Some(CoverId(self.entries.len() as u32)), ..entry.outer };
        self.entries.push(entry);
        cover
    }

    /// The innermost look that what is under a cover lies in.
    pub fn look_of(&self, cover: Cover) -> Option<LookId> {
        self.entry(cover.innermost?).in_look
    }

    /// Whether a cover's group is a look or lies in one.
    pub fn is_group_in_look(&self, cover: Cover) -> bool {
        cover.group.is_some_and(|group| self.entry(group).in_look.is_some())
    }

    /// The look of a cover's innermost entry.
    pub fn own_look(&self, cover: Cover) -> Option<&PlacedLook> {
        Some(&self.looks[self.entry(cover.innermost?).look?])
    }

    /// Whether a group is flattened by its mask, apart from any look.
    pub fn isolates(&self, group: CoverId) -> bool {
        self.entry(group).isolates
    }

    /// The source that a group belongs to, if any.
    pub fn source_in(&self, group: CoverId) -> Option<Entity> {
        self.entry(group).hides
    }

    /// Whether a drawn shape lies between a cover and its group.
    pub fn reads_sources(&self, cover: Cover) -> bool {
        let within_group = self.in_force(cover).take_while(|&id| Some(id) != cover.group);
        within_group.filter_map(|id| self.entry(id).shapes).any(|id| !self.shapes(id).sources.is_empty())
    }

    /// Whether an opacity of 0 lies between a cover and the screen, or the source that it is in.
    pub fn is_faded_out(&self, cover: Cover) -> bool {
        let entry = |id: Option<CoverId>| id.map(|id| self.entry(id));
        let outward = std::iter::successors(entry(cover.innermost), |inner| entry(inner.outer.innermost));
        outward.take_while(|entry| entry.hides.is_none()).any(|entry| entry.opacity <= 0.0)
    }

    /// The masks that cut what is under `cover`, and not what is under `other`. Those with drawn shapes are left out.
    pub fn masks_apart(&self, cover: Cover, other: Cover) -> impl Iterator<Item = Mask> {
        let shapes_of = |cover| self.in_force(cover).filter_map(|id| self.entry(id).shapes);
        let apart = shapes_of(cover).filter(move |&id| shapes_of(other).all(|shared| shared != id));
        let undrawn = apart.map(|id| self.shapes(id)).filter(|shapes| shapes.sources.is_empty());
        let placed = undrawn.filter_map(|shapes| shapes.mask.as_ref());
        placed.map(|placed| Mask::clone(&placed.mask).transformed(placed.transform))
    }

    /// From the innermost entry outward through all groups, without those that are lifted.
    fn in_force(&self, cover: Cover) -> impl Iterator<Item = CoverId> {
        std::iter::successors(cover.innermost, |&id| {
            let &Entry { outer, lifts_masks, .. } = self.entry(id);
            if lifts_masks { outer.group } else { outer.innermost }
        })
    }

    /// What covers a group's picture, down to the group's own entry.
    pub fn around(&self, group: CoverId) -> Cover {
        Cover { innermost: Some(group), group: self.entry(group).outer.group }
    }
}
