//! Mends the edges that fills share.
//!
//! Each fill is anti-aliased by itself, as if what lies beneath were spread evenly over the pixel. Where two edges
//! cross one pixel that is wrong: background shows between fills that touch, and a fill shows around one that lies on
//! it. Nothing is snapped, so motion stays smooth. Instead the earlier fill covers the pixel by the share of what later
//! fills let through that falls on it: wholly beside an opaque neighbour, and not at all under an opaque cover.
//!
//! ```text
//! outline: a fill's clip and hard boxes -> contacts: the later fills on its edges -> pieces -> straight, corners
//!                                                                                 -> turned
//! ```
//!
//! Only the draws change, so renderers know nothing of this.

mod contacts;
mod corners;
mod groups;
mod outline;
mod pieces;
mod straight;
mod turned;

use smallvec::SmallVec;

use self::{
    contacts::Contacts,
    outline::{Fill, HardBox},
    pieces::Piece,
};
use super::{Painter, fills::share_of, order::Queued, snapping::axis_aligned};
use crate::{
    DrawList, Rect,
    list::{Blending, DrawCommand, Link, Primitives},
};

/// Working memory that lasts from frame to frame.
#[derive(Debug, Default)]
pub(super) struct Seams {
    fills: Vec<Fill>,
    boxes: Vec<HardBox>,
    contacts: Contacts,
    /// The pieces of every fill that has a contact, as the fill was painted.
    pieces: Vec<Piece>,
    /// What one fill becomes.
    mended: Vec<Piece>,
    edge_scratch: straight::EdgeScratch,
    queue: Vec<Queued>,
}

/// A fill, with all that is known of it.
#[derive(Clone, Copy)]
struct FillShape<'a> {
    list: &'a DrawList,
    draw: &'a DrawCommand,
    boxes: &'a [HardBox],
    pieces: &'a [Piece],
}

/// The link that stands for one of a fill's boxes in a piece.
struct MovedLink {
    replaces: u32,
    link: Link,
}

impl Painter<'_> {
    /// Replaces the fills of a layer's queue whose edges are shared.
    #[inline(never)]
    pub(super) fn mend_seams(&mut self, queue: &mut Vec<Queued>) {
        let mut seams = std::mem::take(&mut self.list.scratch.seams);
        if seams.find_contacts(self.list, queue) {
            seams.queue.clear();
            let mut done = 0;
            for index in 0..seams.fills.len() {
                let place = seams.fills[index].place;
                if self.mend(&mut seams, index, &queue[done..=place]) {
                    done = place + 1;
                }
            }
            seams.queue.extend(&queue[done..]);
            queue.clone_from(&seams.queue);
        }
        self.list.scratch.seams = seams;
    }

    /// If a fill has to change, queues the draws that wait before it and then its own. It is the last of `waiting`.
    fn mend(&mut self, seams: &mut Seams, index: usize, waiting: &[Queued]) -> bool {
        let Seams { fills, boxes, contacts, pieces, mended, edge_scratch, queue } = seams;
        let fill = &fills[index];
        let list = &*self.list;
        if !fill.has_contacts && !fill.has_repeats {
            return false;
        }
        let Some((own, before)) = waiting.split_last() else { return false };
        let shape_of = |fill: &Fill| FillShape {
            list,
            draw: &list.scratch.draws[fill.draw as usize],
            boxes: &boxes[fill.boxes.clone()],
            pieces: &pieces[fill.pieces.clone()],
        };
        let shape = shape_of(fill);
        let later = contacts.later(index).map(|other| shape_of(&fills[other]));
        let turned: SmallVec<[MovedLink; 2]> = turned::mend(shape, later.clone()).collect();
        let mut is_cut = fill.is_doubled;
        mended.clear();
        for piece in shape.pieces {
            let piece = corners::mend(shape, piece, later.clone());
            is_cut |= piece.is_moved() | straight::mend(shape, &piece, later.clone(), edge_scratch, mended);
        }
        if !is_cut {
            if turned.is_empty() && !fill.has_repeats {
                return false;
            }
            mended.clear();
            mended.push(Piece::whole(shape.draw, shape.boxes));
        }
        let draw = shape.draw.clone();
        queue.extend(before);
        for piece in mended.iter() {
            let part = self.draw_of(piece, &draw, &boxes[fill.boxes.clone()], &turned);
            self.list.scratch.draws.push(part);
            queue.push(Queued { draw: self.list.scratch.draws.len() as u32 - 1, ..*own });
        }
        true
    }

    fn draw_of(&mut self, piece: &Piece, whole: &DrawCommand, boxes: &[HardBox], turned: &[MovedLink]) -> DrawCommand {
        let DrawList { chains, links, .. } = &mut *self.list;
        let start = chains.len() as u32;
        for place in whole.chain.clone() {
            let link = chains[place as usize];
            let own = boxes.iter().position(|hard| hard.link == link);
            if own.is_some_and(|own| !piece.keeps(own)) {
                continue;
            }
            let inset = own.and_then(|own| corners::inset(&links[link as usize], piece.insets[own]));
            let moved = inset.or_else(|| Some(turned.iter().find(|moved| moved.replaces == link)?.link.clone()));
            chains.push(if moved.is_some() { links.len() as u32 } else { link });
            links.extend(moved);
        }
        let chain = start..chains.len() as u32;
        let mut draw = DrawCommand { clip: piece.clip, bounds: piece.clip.round_out(), chain, ..whole.clone() };
        // A sprite is cut down to its piece, because a GPU shades all of it.
        if let Primitives::Sprites(sprites) = &whole.primitives
            && draw.bounds != whole.bounds
            && axis_aligned(whole.transform).is_some()
        {
            let sprite = &self.list.own.sprites[sprites.start as usize];
            let rect = Rect::from_center_size(sprite.center, 2.0 * (sprite.right - sprite.up));
            let part = rect.intersect(draw.bounds.transform(whole.transform.inverse()));
            draw.primitives = self.push_box_sprite(part);
            draw.uv_transform *= share_of(rect, part);
        }
        draw
    }
}

impl Seams {
    /// Finds the queue's fills and their contacts, and gives whether any may need mending.
    fn find_contacts(&mut self, list: &DrawList, queue: &[Queued]) -> bool {
        self.fills.clear();
        self.boxes.clear();
        self.pieces.clear();
        for (place, queued) in queue.iter().enumerate() {
            let draw = &list.scratch.draws[queued.draw as usize];
            if draw.is_fill && draw.blending == Blending::Over {
                self.fills.push(Fill::new(list, place, queued.draw, &mut self.boxes));
            }
        }
        self.contacts.find(list, &mut self.fills, &self.boxes);
        for fill in self.fills.iter_mut().filter(|fill| fill.has_contacts) {
            let first = self.pieces.len();
            let clip = list.scratch.draws[fill.draw as usize].clip;
            pieces::cut(clip, &self.boxes[fill.boxes.clone()], &mut self.pieces);
            fill.pieces = first..self.pieces.len();
        }
        self.fills.iter().any(|fill| fill.has_contacts || fill.has_repeats)
    }
}
