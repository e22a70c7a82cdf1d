//! From steps to the order of Bevy's items and our commands, the layers, and the draws that show the layers.

use std::ops::{Range, RangeInclusive};

use bevy::{
    ecs::entity::{Entity, EntityHashMap},
    math::{URect, UVec2, Vec2},
};
use emberlay::{DrawList, Filter, Painter, Rect, Segment, Viewport, list::HostTexture};

use super::{
    layer_image, layer_size,
    pieces::Source,
    steps::{Content, Member, Route, Step},
};
use crate::tree::Tree;

/// What one of our items in Bevy's list does.
#[derive(Clone, Debug)]
pub(super) enum Command {
    Content(RangeInclusive<Segment>),
    Composite(Segment),
    /// By its index in [`Plan::late_composites`].
    LateComposite(usize, Segment),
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
    /// The late composite that shows the layer, if any.
    pub late_composite: Option<usize>,
}

#[derive(Default)]
pub(super) struct Plan {
    /// What the phase holds, but for the hidden items at its end.
    pub entries: Vec<Entry>,
    /// Each after those that it shows.
    pub layers: Vec<Layer>,
    /// One segment for each layer.
    pub composites: DrawList,
    /// The same for the layers under drawn masks. The renderer reads a mask when it prepares a list, so each of these
    /// is prepared only after the layers before its own, and among them its sources, have been drawn.
    pub late_composites: Vec<DrawList>,
}

/// What steps are drawn to.
#[derive(Clone, Copy)]
pub(super) struct Attachment {
    pub size: UVec2,
    /// Where the viewport's top left lies in it.
    pub offset: Vec2,
}

/// Gives a texture of the size that the name has, and lets draw lists read it by that name.
pub(super) type NewLayer<'a> = &'a mut dyn FnMut(HostTexture) -> wgpu::TextureView;

/// What a camera has to draw.
pub(super) struct Work<'a> {
    pub steps: &'a [Step],
    /// The steps of each node that drawn masks read.
    pub source_steps: &'a EntityHashMap<Vec<Step>>,
    pub viewport: UVec2,
    pub attachment: Attachment,
    /// The number of items that the phase had.
    pub bevy_items: usize,
}

impl Plan {
    pub fn build(&mut self, work: Work, tree: &Tree, new_layer: NewLayer) {
        let Work { steps, source_steps, viewport, attachment, bevy_items } = work;
        self.layers.clear();
        self.late_composites.clear();
        self.entries.clear();
        let mut builder = Builder {
            painter: Painter::new(&mut self.composites, Viewport::new(viewport.x, viewport.y)),
            tree,
            source_steps,
            drawn_sources: EntityHashMap::default(),
            new_layer,
            layers: &mut self.layers,
            late_composites: &mut self.late_composites,
            in_layers: Vec::new(),
        };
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
    tree: &'a Tree,
    source_steps: &'a EntityHashMap<Vec<Step>>,
    /// The sources whose layer has been begun, and whether that layer is complete.
    drawn_sources: EntityHashMap<bool>,
    new_layer: NewLayer<'a>,
    layers: &'a mut Vec<Layer>,
    late_composites: &'a mut Vec<DrawList>,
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
                Route::Direct => self.members(members.iter(), attachment, entries),
                Route::Scissored(rect) => {
                    entries.push(scissor(rect));
                    self.members(members.iter(), attachment, entries);
                    entries.push(scissor(Rect::EVERYTHING));
                }
                Route::Layered => entries.extend(self.layer(members).map(Entry::Command)),
                Route::Ours => entries.extend(content_runs(members).map(Command::Content).map(Entry::Command)),
            }
        }
    }

    fn members<'m>(
        &mut self,
        members: impl Iterator<Item = &'m Member>,
        attachment: Attachment,
        entries: &mut Vec<Entry>,
    ) {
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

    /// Adds a layer, and returns the command that shows it.
    fn layer(&mut self, members: &[Member]) -> Option<Command> {
        let covers = &self.tree.covers;
        // A member inside the source that it is masked by has nothing to read yet, and is left out.
        let can_be_masked = |member: &&Member| covers.sources_of(member.cover).all(|source| self.draw_source(source));
        let members: Vec<_> = members.iter().filter(can_be_masked).collect();
        let bounds = members.iter().map(|member| member.shown).reduce(Rect::union)?;
        let name = HostTexture::new(layer_size(bounds.size().as_uvec2()), 1);
        let mut own = Vec::new();
        self.members(members.iter().copied(), Attachment { size: name.size, offset: -bounds.min }, &mut own);

        let image = layer_image(name).with_filter(Filter::Nearest);
        let show = |painter: &mut Painter| {
            for member in &members {
                painter.scoped(|painter| {
                    covers.apply(member.cover, member.cover_part(), painter);
                    let texels = Rect::new(member.shown.min - bounds.min, member.shown.max - bounds.min);
                    painter.fill(member.shown, &image.region(texels));
                });
            }
        };
        let is_late = members.iter().any(|member| covers.sources_of(member.cover).next().is_some());
        let late_composite = is_late.then_some(self.late_composites.len());
        self.add_layer(name, bounds.min, own, late_composite);
        if let Some(index) = late_composite {
            let mut list = DrawList::default();
            let mut painter = Painter::new(&mut list, self.painter.viewport());
            let segment = painter.split();
            show(&mut painter);
            painter.finish();
            self.late_composites.push(list);
            return Some(Command::LateComposite(index, segment));
        }
        let segment = self.painter.split();
        show(&mut self.painter);
        Some(Command::Composite(segment))
    }

    /// Adds the layer of a drawn mask's source, unless that has been done. Returns whether masks can read it now.
    fn draw_source(&mut self, node: Entity) -> bool {
        // A shape whose source is gone or out of view is empty, and reads nothing.
        let Some(source) = self.tree.sources.get(node).filter(|source| !source.bounds.is_empty()) else { return true };
        if let Some(&is_complete) = self.drawn_sources.get(&node) {
            return is_complete;
        }
        self.drawn_sources.insert(node, false);
        let (mut own, steps) = (Vec::new(), self.source_steps.get(&node).map_or(&[][..], Vec::as_slice));
        self.steps(steps, Attachment { size: source.texture.size, offset: -source.bounds.min }, &mut own);
        self.add_layer(source.texture, source.bounds.min, own, None);
        self.drawn_sources.insert(node, true);
        true
    }

    fn add_layer(&mut self, name: HostTexture, origin: Vec2, entries: Vec<Entry>, late_composite: Option<usize>) {
        let first = self.in_layers.len();
        self.in_layers.extend(entries);
        let (texture, entries) = ((self.new_layer)(name), first..self.in_layers.len());
        self.layers.push(Layer { texture, origin, entries, late_composite });
        self.in_layers.push(Entry::Command(Command::Skip(0)));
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
