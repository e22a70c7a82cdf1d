//! The masks of one frame, as a tree of their own: each entry names the one around it.
//!
//! An isolated mask is a *group*. What is in a group is covered by the entries below it, and the group's picture by the
//! entries from there to the next group.

use bevy::{math::Affine2, prelude::*};
use emberlay::{DrawList, HitId, Mask, Painter, Viewport};

use super::{PlacedMask, UiMask, UiMaskShape};

/// How much the shapes must leave for a pointer to hit.
const HIT_COVERAGE: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CoverId(u32);

/// The entries from `innermost` up to, but not including, `group`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cover {
    innermost: Option<CoverId>,
    pub group: Option<CoverId>,
}

impl Cover {
    pub const NONE: Self = Self { innermost: None, group: None };

    /// Whether no entry lies within the group.
    pub fn is_bare(self) -> bool {
        self.innermost == self.group
    }

    pub fn outside_groups(self) -> Self {
        Self { group: None, ..self }
    }
}

#[derive(Clone)]
struct Entry {
    outer: Cover,
    mask: Option<PlacedMask>,
    opacity: f32,
    affects_picking: bool,
    lifts_masks: bool,
    /// The nodes that the mask's drawn shapes read.
    sources: Vec<Entity>,
    /// The node, if this is the group that a source is drawn in.
    hides: Option<Entity>,
}

impl Entry {
    /// Changes nothing.
    fn under(outer: Cover) -> Self {
        let sources = Vec::new();
        Self { outer, mask: None, opacity: 1.0, affects_picking: true, lifts_masks: false, sources, hides: None }
    }

    /// Masks and fades what follows. The painter is in the viewport's physical pixels, before and after.
    fn apply(&self, with_shapes: bool, painter: &mut Painter) {
        if self.lifts_masks {
            painter.unmask();
        }
        if let Some(PlacedMask { mask, transform }) = self.mask.as_ref().filter(|_| with_shapes) {
            painter.set_target_from_local(*transform);
            painter.mask(mask);
            painter.set_target_from_local(Affine2::IDENTITY);
        }
        painter.opacity(self.opacity);
    }
}

/// The entries that a painter is under. Neighbours share theirs, so a list's mask is applied once for all its rows.
#[derive(Default)]
pub(crate) struct CoverStack {
    group: Option<CoverId>,
    /// Outermost first, each with a saved state of the painter's.
    entered: Vec<CoverId>,
}

impl CoverStack {
    /// Puts the painter under this cover, and no other.
    pub fn switch(&mut self, covers: &Covers, cover: Cover, painter: &mut Painter) {
        if std::mem::replace(&mut self.group, cover.group) != cover.group {
            self.keep(0, painter);
        }
        let Some(id) = cover.innermost.filter(|_| !cover.is_bare()) else { return self.keep(0, painter) };
        if let Some(depth) = self.entered.iter().rposition(|&entered| entered == id) {
            return self.keep(depth + 1, painter);
        }
        let entry = &covers.0[id.0 as usize];
        self.switch(covers, Cover { innermost: entry.outer.innermost, ..cover }, painter);
        painter.save();
        entry.apply(true, painter);
        self.entered.push(id);
    }

    fn keep(&mut self, count: usize, painter: &mut Painter) {
        self.entered.drain(count..).for_each(|_| painter.restore());
    }
}

#[derive(Default)]
pub(crate) struct Covers(Vec<Entry>);

impl Covers {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    pub fn add(&mut self, outer: Cover, source: &UiMask, mask: Option<PlacedMask>) -> Cover {
        let UiMask { opacity, affects_picking, isolate, .. } = *source;
        let sources = source.shapes.iter().filter_map(UiMaskShape::source).collect();
        let cover = self.push(Entry { mask, opacity, affects_picking, sources, ..Entry::under(outer) });
        if isolate { Cover { group: cover.innermost, ..cover } } else { cover }
    }

    /// Starts the group of a node that drawn shapes read. The group is hidden in its own place.
    pub fn add_source(&mut self, outer: Cover, node: Entity) -> Cover {
        let mask = Some(PlacedMask::in_viewport(Mask::new(emberlay::Rect::NOTHING)));
        let cover = self.push(Entry { mask, hides: Some(node), ..Entry::under(outer) });
        Cover { group: cover.innermost, ..cover }
    }

    /// The source that a group belongs to, if any.
    pub fn source_in(&self, group: CoverId) -> Option<Entity> {
        self.0[group.0 as usize].hides
    }

    /// The sources that have to be drawn before a cover can be applied.
    pub fn sources_of(&self, cover: Cover) -> impl Iterator<Item = Entity> {
        let within_group = self.in_force(cover).take_while(move |&id| Some(id) != cover.group);
        within_group.flat_map(|CoverId(index)| self.0[index as usize].sources.iter().copied())
    }

    /// An opacity with no shapes.
    pub fn fade(&mut self, outer: Cover, opacity: f32) -> Cover {
        self.push(Entry { opacity, ..Entry::under(outer) })
    }

    /// Whether an opacity of 0 lies between a cover and the screen, or the source that it is in.
    pub fn is_faded_out(&self, cover: Cover) -> bool {
        let entry = |id: Option<CoverId>| id.map(|CoverId(index)| &self.0[index as usize]);
        let outward = std::iter::successors(entry(cover.innermost), |inner| entry(inner.outer.innermost));
        outward.take_while(|entry| entry.hides.is_none()).any(|entry| entry.opacity <= 0.0)
    }

    /// What `OverrideClip` leaves.
    pub fn lift(&mut self, outer: Cover) -> Cover {
        if outer.is_bare() {
            return outer;
        }
        self.push(Entry { lifts_masks: true, ..Entry::under(outer) })
    }

    fn push(&mut self, entry: Entry) -> Cover {
        let cover = Cover { innermost: Some(CoverId(self.0.len() as u32)), ..entry.outer };
        self.0.push(entry);
        cover
    }

    /// Replaces the shapes of a cover's innermost entry.
    pub fn set_mask(&mut self, cover: Cover, mask: Option<PlacedMask>) {
        if let Some(CoverId(index)) = cover.innermost {
            self.0[index as usize].mask = mask;
        }
    }

    /// The masks that cut what is under `cover`, and not what is under `other`. Those with drawn shapes are left out.
    pub fn masks_apart(&self, cover: Cover, other: Cover) -> impl Iterator<Item = Mask> {
        let apart = self.in_force(cover).filter(move |&id| self.in_force(other).all(|shared| shared != id));
        let entries = apart.map(|CoverId(index)| &self.0[index as usize]);
        let placed = entries.filter(|entry| entry.sources.is_empty()).filter_map(|entry| entry.mask.as_ref());
        placed.map(|placed| Mask::clone(&placed.mask).transformed(placed.transform))
    }

    /// From the innermost entry outward through all groups, without those that are lifted.
    fn in_force(&self, cover: Cover) -> impl Iterator<Item = CoverId> {
        std::iter::successors(cover.innermost, |&CoverId(index)| {
            let Entry { outer, lifts_masks, .. } = self.0[index as usize];
            if lifts_masks { outer.group } else { outer.innermost }
        })
    }

    /// What covers a group's picture.
    pub fn around(&self, group: CoverId) -> Cover {
        Cover { innermost: Some(group), group: self.0[group.0 as usize].outer.group }
    }

    /// Whether a pointer at this physical position can reach what lies under the cover and its groups.
    pub fn lets_pointer_in(&self, cover: Cover, point: Vec2, scratch: &mut DrawList) -> bool {
        if cover == Cover::NONE {
            return true;
        }
        let size = point.max(Vec2::ZERO).as_uvec2().saturating_add(UVec2::splat(2));
        let mut painter = Painter::new(scratch, Viewport::new(size.x, size.y));
        self.enter(cover, &mut painter);
        painter.hit_region(HitId(0), emberlay::Rect::EVERYTHING);
        painter.finish();
        scratch.hits_at(point.floor() + 0.5, HIT_COVERAGE).next().is_some()
    }

    /// Puts a painter under what pointers meet of a cover and its groups.
    fn enter(&self, cover: Cover, painter: &mut Painter) {
        let Some(id) = cover.innermost else { return };
        if cover.is_bare() {
            self.enter(self.around(id), painter);
            return painter.isolate();
        }
        let entry = &self.0[id.0 as usize];
        self.enter(Cover { innermost: entry.outer.innermost, ..cover }, painter);
        entry.apply(entry.affects_picking, painter);
    }
}
