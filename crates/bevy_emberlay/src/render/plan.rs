//! From steps to the order of Bevy's items and our commands, the layers, and the draws that show the layers.

use std::ops::{Range, RangeInclusive};

use bevy::math::{URect, UVec2, Vec2};
use emberlay::{DrawList, Filter, Image, Painter, Rect, Segment};

use super::{
    pieces::Source,
    steps::{Content, Member, Route, Step},
};
use crate::mask::Covers;

/// What one of our items in Bevy's list does.
#[derive(Clone, Debug)]
pub(super) enum Command {
    Content(RangeInclusive<Segment>),
    Composite(Segment),
    /// In the attachment's pixels.
    Scissor(URect),
    /// Draws nothing, and makes Bevy pass over this many further items. It also ends Bevy's batch.
    Skip(usize),
}

#[derive(Clone, Debug)]
pub(super) enum Entry {
    /// By its index in the phase as Bevy sorted it.
    Bevy(usize),
    Command(Command),
}

pub(super) struct Layer {
    pub texture: wgpu::TextureView,
    /// Where its top left lies in the viewport.
    pub origin: Vec2,
    /// Its part of [`Plan::entries`].
    pub entries: Range<usize>,
}

#[derive(Default)]
pub(super) struct Plan {
    /// What the phase holds, but for the hidden items at its end.
    pub entries: Vec<Entry>,
    /// Each after those that it shows.
    pub layers: Vec<Layer>,
    /// One segment for each layer.
    pub composites: DrawList,
}

/// What steps are drawn to.
#[derive(Clone, Copy)]
pub(super) struct Attachment {
    pub size: UVec2,
    /// Where the viewport's top left lies in it.
    pub offset: Vec2,
}

/// Gives a texture of at least this size, and the image by which a draw list reads it.
pub(super) type NewLayer<'a> = &'a mut dyn FnMut(UVec2) -> (wgpu::TextureView, Image);

impl Plan {
    /// `bevy_items` is the number of items that the phase had.
    pub fn build(
        &mut self,
        steps: &[Step],
        (viewport, attachment): (UVec2, Attachment),
        bevy_items: usize,
        covers: &Covers,
        new_layer: NewLayer,
    ) {
        self.layers.clear();
        let painter = Painter::new(&mut self.composites, emberlay::Viewport::new(viewport.x, viewport.y));
        let mut builder = Builder { painter, covers, new_layer, layers: &mut self.layers, in_layers: Vec::new() };
        self.entries.clear();
        builder.steps(steps, attachment, &mut self.entries);
        let in_layers = builder.in_layers;

        let drawn = self.entries.iter().chain(&in_layers).filter(|entry| matches!(entry, Entry::Bevy(_))).count();
        self.entries.push(Entry::Command(Command::Skip(in_layers.len() + bevy_items - drawn)));
        let first = self.entries.len();
        self.entries.extend(in_layers);
        for Layer { entries, .. } in &mut self.layers {
            *entries = first + entries.start..first + entries.end;
        }
    }
}

struct Builder<'a, 'p> {
    painter: Painter<'p>,
    covers: &'a Covers,
    new_layer: NewLayer<'a>,
    layers: &'a mut Vec<Layer>,
    in_layers: Vec<Entry>,
}

impl Builder<'_, '_> {
    fn steps(&mut self, steps: &[Step], attachment: Attachment, entries: &mut Vec<Entry>) {
        let scissor = |rect: Rect| {
            let corner = |point: Vec2| (point + attachment.offset).as_uvec2().min(attachment.size);
            Entry::Command(Command::Scissor(URect { min: corner(rect.min), max: corner(rect.max) }))
        };
        for Step { route, members, .. } in steps {
            match *route {
                Route::Direct => self.members(members, attachment, entries),
                Route::Scissored(rect) => {
                    entries.push(scissor(rect));
                    self.members(members, attachment, entries);
                    entries.push(scissor(Rect::EVERYTHING));
                }
                Route::Layered => entries.push(Entry::Command(Command::Composite(self.layer(members)))),
                Route::Ours => entries.extend(content_runs(members).map(Command::Content).map(Entry::Command)),
            }
        }
    }

    fn members(&mut self, members: &[Member], attachment: Attachment, entries: &mut Vec<Entry>) {
        for member in members {
            match &member.content {
                Content::Piece(Source::Bevy(index)) => entries.push(Entry::Bevy(*index)),
                Content::Piece(Source::Ours(segment, _)) => {
                    entries.push(Entry::Command(Command::Content(*segment..=*segment)));
                }
                Content::Group(steps) => self.steps(steps, attachment, entries),
            }
        }
    }

    /// Adds a layer, and returns the segment that shows it.
    fn layer(&mut self, members: &[Member]) -> Segment {
        let bounds = members.iter().fold(Rect::NOTHING, |bounds, member| bounds.union(member.shown));
        let (texture, image) = (self.new_layer)(bounds.size().as_uvec2());
        let mut own = Vec::new();
        self.members(members, Attachment { size: image.size(), offset: -bounds.min }, &mut own);

        let first = self.in_layers.len();
        self.in_layers.append(&mut own);
        self.layers.push(Layer { texture, origin: bounds.min, entries: first..self.in_layers.len() });
        self.in_layers.push(Entry::Command(Command::Skip(0)));

        let (segment, image) = (self.painter.split(), image.with_filter(Filter::Nearest));
        for &Member { cover, shown, .. } in members {
            self.painter.scoped(|painter| {
                self.covers.apply(cover, painter);
                painter.fill(shown, &image.region(Rect::new(shown.min - bounds.min, shown.max - bounds.min)));
            });
        }
        segment
    }
}

/// Joins segments that have no other between them, which the renderer can then draw as one.
fn content_runs(members: &[Member]) -> impl Iterator<Item = RangeInclusive<Segment>> {
    let ours = |member: &Member| match member.content {
        Content::Piece(Source::Ours(segment, rank)) => Some((segment, rank)),
        _ => None,
    };
    let runs = members.chunk_by(move |a, b| ours(a).zip(ours(b)).is_some_and(|(a, b)| a.1 + 1 == b.1));
    runs.filter_map(move |run| Some(ours(run.first()?)?.0..=ours(run.last()?)?.0))
}
