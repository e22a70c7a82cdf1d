//! The masks of one frame, as a tree of their own: each entry names the one around it.
//!
//! An isolated mask is a *group*. What is in a group is covered by the entries below it, and the group's picture by the
//! entries from there to the next group.

use bevy::prelude::*;
use emberlay::{DrawList, HitId, Mask, Painter, Viewport};

use super::{UiMask, UiMaskShape};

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
    /// In the viewport's physical pixels.
    mask: Option<Mask>,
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
}

/// Which of a cover's masks and opacities to apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CoverPart {
    All,
    /// What can be applied while effects, lines and models are painted: all but the masks with drawn shapes.
    Painted,
    /// The rest, which has to wait until the render world has drawn the sources.
    Drawn,
    /// What pointers meet.
    Picking,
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
        let sources = source.shapes.iter().filter_map(UiMaskShape::source).collect();
        let cover = self.push(Entry { mask, opacity, affects_picking, sources, ..Entry::under(outer) });
        if isolate { Cover { group: cover.innermost, ..cover } } else { cover }
    }

    /// Starts the group of a node that drawn shapes read. The group is hidden in its own place.
    pub fn add_source(&mut self, outer: Cover, node: Entity) -> Cover {
        let mask = Some(Mask::new(emberlay::Rect::NOTHING));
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
    pub fn set_mask(&mut self, cover: Cover, mask: Option<Mask>) {
        if let Some(CoverId(index)) = cover.innermost {
            self.0[index as usize].mask = mask;
        }
    }

    /// The masks that cut what is under `cover`, and not what is under `other`. Those with drawn shapes are left out.
    pub fn masks_apart(&self, cover: Cover, other: Cover) -> impl Iterator<Item = &Mask> {
        let apart = self.in_force(cover).filter(move |&id| self.in_force(other).all(|shared| shared != id));
        let entries = apart.map(|CoverId(index)| &self.0[index as usize]);
        entries.filter(|entry| entry.sources.is_empty()).filter_map(|entry| entry.mask.as_ref())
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
    pub fn apply(&self, cover: Cover, part: CoverPart, painter: &mut Painter) {
        let Some(CoverId(index)) = cover.innermost.filter(|_| !cover.is_bare()) else { return };
        let entry = &self.0[index as usize];
        self.apply(Cover { innermost: entry.outer.innermost, ..cover }, part, painter);
        if entry.lifts_masks {
            painter.unmask();
        }
        let counts = match part {
            CoverPart::All => true,
            CoverPart::Painted => entry.sources.is_empty(),
            CoverPart::Drawn => !entry.sources.is_empty(),
            CoverPart::Picking => entry.affects_picking,
        };
        if let Some(mask) = entry.mask.as_ref().filter(|_| counts) {
            painter.mask(mask);
        }
        if part != CoverPart::Drawn {
            painter.opacity(entry.opacity);
        }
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
        self.apply(cover, CoverPart::Picking, painter);
    }
}
