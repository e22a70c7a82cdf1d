//! The masks of one frame, as a tree of their own: each entry names the one around it.
//!
//! An isolated mask is a *group*. What is in a group is covered by the entries below it, and the group's picture by the
//! entries from there to the next group.

use bevy::prelude::*;
use emberlay::{DrawList, HitId, Mask, Painter, Viewport};

use super::UiMask;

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

    /// Whether nothing covers it within its group.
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
    /// In the viewport's physical pixels.
    mask: Option<Mask>,
    opacity: f32,
    affects_picking: bool,
    lifts_masks: bool,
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

    pub fn add(&mut self, outer: Cover, source: &UiMask, mask: Option<Mask>) -> Cover {
        let UiMask { opacity, affects_picking, isolate, .. } = *source;
        let cover = self.push(Entry { outer, mask, opacity, affects_picking, lifts_masks: false });
        if isolate { Cover { group: cover.innermost, ..cover } } else { cover }
    }

    /// What `OverrideClip` leaves.
    pub fn lift(&mut self, outer: Cover) -> Cover {
        if outer.is_bare() {
            return outer;
        }
        self.push(Entry { outer, mask: None, opacity: 1.0, affects_picking: true, lifts_masks: true })
    }

    fn push(&mut self, entry: Entry) -> Cover {
        let cover = Cover { innermost: Some(CoverId(self.0.len() as u32)), ..entry.outer };
        self.0.push(entry);
        cover
    }

    /// Replaces the shapes of a cover's innermost entry.
    pub fn set_mask(&mut self, cover: Cover, mask: Option<Mask>) {
        if let Some(CoverId(index)) = cover.innermost {
            self.0[index as usize].mask = mask;
        }
    }

    /// The masks that cut what is under `cover`, and not what is under `other`.
    pub fn masks_apart(&self, cover: Cover, other: Cover) -> impl Iterator<Item = &Mask> {
        let apart = self.in_force(cover).filter(move |&id| self.in_force(other).all(|shared| shared != id));
        apart.filter_map(|CoverId(index)| self.0[index as usize].mask.as_ref())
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

    /// Masks and fades what follows. The painter must be in physical pixels.
    pub fn apply(&self, cover: Cover, painter: &mut Painter) {
        self.apply_if(cover, painter, |_| true);
    }

    fn apply_if(&self, cover: Cover, painter: &mut Painter, counts: fn(&Entry) -> bool) {
        let Some(CoverId(index)) = cover.innermost.filter(|_| !cover.is_bare()) else { return };
        let entry = &self.0[index as usize];
        self.apply_if(Cover { innermost: entry.outer.innermost, ..cover }, painter, counts);
        if entry.lifts_masks {
            painter.unmask();
        }
        if let Some(mask) = entry.mask.as_ref().filter(|_| counts(entry)) {
            painter.mask(mask);
        }
        painter.opacity(entry.opacity);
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

    fn enter(&self, cover: Cover, painter: &mut Painter) {
        if let Some(group) = cover.group {
            self.enter(self.around(group), painter);
            painter.isolate();
        }
        self.apply_if(cover, painter, |entry| entry.affects_picking);
    }
}
