//! Finds the cheapest place for each of a draw's clips and masks. In order, those are:
//!
//! 1. Nowhere, for a rectangle that cuts nothing.
//! 2. The call's uniform, which has a slot for a rectangle, a few fades, a rounded box and an image.
//!    A slot serves any draw.
//! 3. The draw's own rectangle and rounded box, which its vertices hand to its pixels.
//! 4. The draw's chain, which each pixel reads from the data texture. Only it takes what is turned, inverted or
//!    combined.

use emberlay::{
    Corners, DrawList, Rect, Sides, Threshold,
    list::{Combine, DrawCommand, Finish, GeometryRef, LinkImage, LinkShape, Primitives},
};
use glam::{Vec2, Vec4Swizzles};

use super::{Encoder, links::Upright};
use crate::layout::{self, CallUniform, FADES_PER_CALL, Record, RoundedBox, edges, flag};

/// Beyond any target.
const EVERYWHERE: Rect = Rect::new(Vec2::splat(-1e6), Vec2::splat(1e6));

/// The slots of a call's uniform. The first draw that can use one fills it.
#[derive(Default)]
pub(super) struct Slots {
    pub uniform: CallUniform,
    rect: Option<Rect>,
    fades: [Slot; FADES_PER_CALL as usize],
    rounded_box: Slot,
    image: Slot,
}

/// Holds the index of one of the list's links.
#[derive(Clone, Copy, Default)]
struct Slot(Option<u32>);

impl Slot {
    fn is_open_to(self, link: u32) -> bool {
        self.0.is_none_or(|held| held == link)
    }
}

/// What covers one draw, apart from its chain.
pub(super) struct Covering {
    flags: u32,
    clip: Rect,
    own_box: Option<RoundedBox>,
}

impl Encoder<'_> {
    /// Fills in the record's clips and masks. All that is beyond `canvas` is cut anyway.
    pub(super) fn cover(&mut self, draw: &DrawCommand, canvas: Rect, slots: &mut Slots, record: &mut Record) {
        let Covering { flags, clip, own_box } = self.place_coverage(draw, canvas, slots);
        record.flags |=
            flags | flag(own_box.is_some(), layout::UNDER_OWN_BOX) | flag(!self.words.is_empty(), layout::UNDER_CHAIN);
        record.clip = edges(clip);
        if own_box.is_some() || !self.words.is_empty() {
            self.frame.data.push(own_box.as_slice());
            record.chain = self.frame.data.push(self.words);
            record.chain_length = self.words.len() as u32;
        }
    }

    /// Takes the slots that the draw can use, and leaves the entries of its chain in `words`.
    pub(super) fn place_coverage(&mut self, draw: &DrawCommand, canvas: Rect, slots: &mut Slots) -> Covering {
        let list = self.list;
        let mut covering = Covering { flags: 0, clip: draw.clip, own_box: None };
        let mut starts_mask = true;
        self.words.clear();
        for &index in list.chain(draw) {
            let link = &list.links()[index as usize];
            let is_whole_mask = starts_mask && link.combine == Combine::Add && link.finish == Finish::Keep;
            starts_mask = link.finish != Finish::Continue;
            if !(is_whole_mask && self.place_mask(index, slots, &mut covering)) {
                let entry = self.chain_entry(index);
                self.words.push(entry);
            }
        }
        covering.flags |= place_rect(covering.clip, reach(list, draw).intersect(canvas), slots);
        covering
    }

    /// Finds a mask of one link a place outside the chain, and says whether there was one.
    #[inline(never)]
    fn place_mask(&mut self, index: u32, slots: &mut Slots, covering: &mut Covering) -> bool {
        let link = &self.list.links()[index as usize];
        let Some(upright) = Upright::of(link) else { return false };
        let placed = match link.shape {
            LinkShape::Box { radius, softness } if link.threshold == Threshold::NONE => {
                covering.place_box(index, upright, radius, softness, slots)
            }
            LinkShape::Image(ref image) => self.place_image(index, upright, image, slots, covering),
            LinkShape::Box { .. } | LinkShape::Ellipse { .. } | LinkShape::Wedge(_) => None,
        };
        placed.is_some()
    }

    fn place_image(
        &mut self,
        index: u32,
        upright: Upright,
        image: &LinkImage,
        slots: &mut Slots,
        covering: &mut Covering,
    ) -> Option<()> {
        // Two edges in one pixel multiply, which one rectangle cannot do.
        let needs_box = have_an_edge_pixel_in_common(upright.rect, covering.clip);
        if !slots.image.is_open_to(index) || (needs_box && covering.own_box.is_some()) {
            return None;
        }
        if slots.image.0.is_none() {
            slots.uniform.image = self.plain_mask(&self.list.links()[index as usize], image)?;
            slots.image = Slot(Some(index));
        }
        covering.flags |= layout::UNDER_SHARED_IMAGE;
        if needs_box {
            covering.own_box = upright.rounded(Corners::ZERO);
        } else {
            covering.clip = covering.clip.intersect(upright.rect);
        }
        Some(())
    }
}

impl Covering {
    /// A box is a fade, if it is soft, times its outline. Nothing changes unless both have a place.
    fn place_box(
        &mut self,
        index: u32,
        upright: Upright,
        radius: Corners,
        softness: Sides,
        slots: &mut Slots,
    ) -> Option<()> {
        let outline = upright.rounded(radius)?;
        let is_soft = softness != Sides::ZERO;
        let fade_slot = if is_soft { Some(slots.fades.iter().position(|slot| slot.is_open_to(index))?) } else { None };
        if radius == Corners::ZERO && (is_soft || !have_an_edge_pixel_in_common(upright.rect, self.clip)) {
            self.clip = self.clip.intersect(upright.rect);
        } else if slots.rounded_box.is_open_to(index) {
            slots.rounded_box = Slot(Some(index));
            slots.uniform.rounded_box = outline;
            self.flags |= layout::UNDER_SHARED_BOX;
        } else if self.own_box.is_none() {
            self.own_box = Some(outline);
        } else {
            return None;
        }
        if let Some(slot) = fade_slot {
            slots.fades[slot] = Slot(Some(index));
            slots.uniform.fades[slot] = upright.fade(softness);
            self.flags |= layout::UNDER_SHARED_FADE << slot;
        }
        Some(())
    }
}

/// Whether a side of each runs through the same row or column of pixels.
fn have_an_edge_pixel_in_common(a: Rect, b: Rect) -> bool {
    let [a, b] = [a, b].map(edges);
    [b, b.zwxy()].into_iter().any(|b| (a.floor().cmpeq(b.floor()) & a.cmpne(a.floor()) & b.cmpne(b.floor())).any())
}

/// The flag for a draw's rectangle, given the whole pixels that the draw would shade without it.
fn place_rect(clip: Rect, reach: Rect, slots: &mut Slots) -> u32 {
    if clip.contains_rect(reach) {
        return 0;
    }
    // The sides that cut nothing are left open, so that the slot suits other draws under the same clip.
    let open = Rect::new(
        Vec2::select(clip.min.cmpgt(reach.min), clip.min, EVERYWHERE.min),
        Vec2::select(clip.max.cmplt(reach.max), clip.max, EVERYWHERE.max),
    );
    let shared = *slots.rect.get_or_insert(open);
    slots.uniform.header.rect = edges(shared);
    if shared.intersect(reach) == clip.intersect(reach) { layout::UNDER_SHARED_RECT } else { layout::UNDER_OWN_RECT }
}

/// The whole pixels that a draw's primitives may touch.
fn reach(list: &DrawList, draw: &DrawCommand) -> Rect {
    let geometry = list.geometry(draw.geometry);
    let bounds = match (draw.geometry, &draw.primitives) {
        (GeometryRef::Shared(_), _) => geometry.bounds,
        (GeometryRef::Own, Primitives::Sprites(range)) => {
            let sprites = &geometry.sprites[range.start as usize..range.end as usize];
            sprites.iter().fold(Rect::NOTHING, |bounds, sprite| bounds.union(sprite.bounds()))
        }
        (GeometryRef::Own, _) => return EVERYWHERE,
    };
    // Fills, images and glyphs have no smoothed edges of their own.
    let margin = if draw.geometry == GeometryRef::Own { 0.0 } else { draw.primitives.growth() };
    bounds.transform(draw.transform).expand(Vec2::splat(margin)).round_out()
}
