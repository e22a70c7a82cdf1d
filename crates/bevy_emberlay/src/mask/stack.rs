//! Puts a painter under covers: to draw, to find bounds, or to follow a pointer.

use bevy::{math::Affine2, prelude::*};
use emberlay::{DrawList, HitId, Painter, Viewport};

use super::{Cover, CoverId, Covers, PlacedMask};
use crate::look::LookTimes;

/// How much the shapes must leave for a pointer to hit.
const HIT_COVERAGE: f32 = 0.5;

/// Why a painter is put under a cover.
pub(crate) enum Purpose<'a> {
    /// `record` is called for each source of a drawn shape, in the pixels in which the shape is about to read it.
    Drawing {
        times: LookTimes,
        record: &'a mut dyn FnMut(Entity, &mut Painter),
    },
    /// To ask what is left. A look is not entered, and a drawn shape counts as its box.
    Bounds,
    Picking,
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
    pub fn switch(&mut self, covers: &Covers, cover: Cover, purpose: &mut Purpose, painter: &mut Painter) {
        if std::mem::replace(&mut self.group, cover.group) != cover.group {
            self.keep(0, painter);
        }
        let Some(id) = cover.innermost.filter(|_| !cover.is_bare()) else { return self.keep(0, painter) };
        if let Some(depth) = self.entered.iter().rposition(|&entered| entered == id) {
            return self.keep(depth + 1, painter);
        }
        self.switch(covers, Cover { innermost: covers.entry(id).outer.innermost, ..cover }, purpose, painter);
        painter.save();
        covers.apply(id, purpose, painter);
        self.entered.push(id);
    }

    fn keep(&mut self, count: usize, painter: &mut Painter) {
        self.entered.drain(count..).for_each(|_| painter.restore());
    }
}

impl Covers {
    /// Applies one entry to what follows. The painter is in flat pixels, before and after.
    fn apply(&self, id: CoverId, purpose: &mut Purpose, painter: &mut Painter) {
        let entry = self.entry(id);
        if entry.lifts_masks {
            painter.unmask();
        }
        painter.opacity(entry.opacity);
        let Some(look) = entry.look.map(|look| &self.looks[look]) else {
            return self.apply_shapes(id, purpose, painter);
        };
        look.apply_clip(painter);
        match *purpose {
            Purpose::Drawing { times, .. } => {
                look.apply(times, painter, |painter| self.apply_shapes(id, purpose, painter));
            }
            Purpose::Bounds => {}
            Purpose::Picking => look.apply_tilt(painter, |painter| self.apply_shapes(id, purpose, painter)),
        }
    }

    fn apply_shapes(&self, id: CoverId, purpose: &mut Purpose, painter: &mut Painter) {
        let Some(shapes) = self.entry(id).shapes.map(|shapes| self.shapes(shapes)) else { return };
        match purpose {
            Purpose::Drawing { record, .. } => shapes.sources.iter().for_each(|&source| record(source, painter)),
            Purpose::Picking if !shapes.affects_picking => return,
            Purpose::Bounds | Purpose::Picking => {}
        }
        if let Some(PlacedMask { mask, transform }) = &shapes.mask {
            let from_flat = painter.target_from_local();
            painter.transform(*transform);
            painter.mask(mask);
            painter.set_target_from_local(from_flat);
        }
    }

    /// The flat pixel that a pointer at this physical position meets under a cover and its groups, unless they hide it.
    pub fn point_under(&self, cover: Cover, pointer: Vec2, scratch: &mut DrawList) -> Option<Vec2> {
        if cover == Cover::NONE {
            return Some(pointer);
        }
        let size = pointer.max(Vec2::ZERO).as_uvec2().saturating_add(UVec2::splat(2));
        let mut painter = Painter::new(scratch, Viewport::new(size.x, size.y));
        self.enter(cover, &mut painter);
        let flat_from_own = painter.target_from_local().inverse();
        painter.set_target_from_local(Affine2::IDENTITY);
        painter.hit_region(HitId(0), emberlay::Rect::EVERYTHING);
        painter.finish();
        if self.is_tilted(cover) {
            scratch.hit_points_at(pointer, HIT_COVERAGE).next().map(|(_, own)| flat_from_own.transform_point2(own))
        } else {
            scratch.hits_at(pointer.floor() + 0.5, HIT_COVERAGE).next().map(|_| pointer)
        }
    }

    /// Whether what is under a cover is seen elsewhere than Bevy has laid it out.
    pub fn is_tilted(&self, cover: Cover) -> bool {
        self.look_of(cover).is_some_and(|look| self.looks[look].is_tilted)
    }

    /// Puts a painter under what pointers meet of a cover and its groups.
    fn enter(&self, cover: Cover, painter: &mut Painter) {
        let Some(id) = cover.innermost else { return };
        if cover.is_bare() {
            self.enter(self.around(id), painter);
            return painter.isolate();
        }
        self.enter(Cover { innermost: self.entry(id).outer.innermost, ..cover }, painter);
        self.apply(id, &mut Purpose::Picking, painter);
    }
}
