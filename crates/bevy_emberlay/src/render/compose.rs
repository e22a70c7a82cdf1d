//! Paints members under their masks: Bevy's items, our segments, groups and the sources of drawn masks.

use bevy::{
    ecs::entity::{Entity, EntityHashSet},
    math::Vec2,
};
use emberlay::{Image, Painter, RecordingId, Rect};

use super::{
    groups::{Groups, Member, MemberKind, SharedLayers},
    items::ItemPainter,
    pieces::Content,
};
use crate::{
    mask::{CoverStack, Shown, ShownPicture, recording_of},
    tree::Tree,
};

/// A texture that Bevy draws foreign entries to.
pub(super) struct ForeignLayer {
    pub image: Image,
    /// Where its top left lies in the viewport.
    pub origin: Vec2,
}

pub(super) struct Composer<'a, 'i> {
    tree: &'a Tree,
    groups: &'a Groups<'a>,
    foreign_layers: &'a [ForeignLayer],
    items: ItemPainter<'i>,
    recorded_sources: EntityHashSet,
    /// The sources that are being shown, one of which may show itself.
    showing: Vec<Entity>,
    group_layers: u64,
}

/// For each of a run of members, the recording that holds it if it is a group.
pub(super) struct GroupPictures(Vec<Option<RecordingId>>);

impl<'a, 'i> Composer<'a, 'i> {
    pub fn new(tree: &'a Tree, groups: &'a Groups, foreign_layers: &'a [ForeignLayer], items: ItemPainter<'i>) -> Self {
        let recorded_sources = EntityHashSet::default();
        Self { tree, groups, foreign_layers, items, recorded_sources, showing: Vec::new(), group_layers: 0 }
    }

    /// Records each source that the members need, once. The painter must be under no clip.
    pub fn record_sources(&mut self, members: &[Member], painter: &mut Painter) {
        let tree = self.tree;
        if tree.sources.is_empty() {
            return;
        }
        for member in members {
            tree.covers.sources_of(member.cover).for_each(|source| self.record_source(source, painter));
            match &member.kind {
                MemberKind::Group(inner) => self.record_sources(inner, painter),
                MemberKind::Painted(Content::Shown(Shown { picture: ShownPicture::Source(source), .. })) => {
                    self.record_source(*source, painter);
                }
                MemberKind::Direct(_) | MemberKind::Painted(_) | MemberKind::Layered(_) => {}
            }
        }
    }

    fn record_source(&mut self, source: Entity, painter: &mut Painter) {
        if let Some(bounds) = self.tree.sources.bounds(source).filter(|_| self.recorded_sources.insert(source)) {
            painter.record_mask(recording_of(source), |painter| {
                self.record_sources(self.members_of(source), painter);
                painter.clip(bounds);
                self.paint_all(self.members_of(source), painter);
            });
        }
    }

    fn members_of(&self, source: Entity) -> &'a [Member<'a>] {
        self.groups.sources.get(&source).map_or(&[], Vec::as_slice)
    }

    /// Flattens the groups among the members. Those that do not overlap share a pass.
    pub fn record_groups(&mut self, members: &[Member], painter: &mut Painter) -> GroupPictures {
        let mut layers = SharedLayers(Vec::new());
        let first = self.group_layers;
        // No entity's bits are this low, since they hold its index inverted.
        let recording = |layer: usize| RecordingId(first + layer as u64);
        let pictures = members.iter().map(|member| match &member.kind {
            MemberKind::Group(inner) => Some(recording(layers.add(inner, member.bounds))),
            MemberKind::Direct(_) | MemberKind::Painted(_) | MemberKind::Layered(_) => None,
        });
        let pictures = GroupPictures(pictures.collect());
        self.group_layers += layers.0.len() as u64;
        for (index, layer) in layers.0.iter().enumerate() {
            painter.record_picture(recording(index), |painter| {
                for &(inner, bounds) in &layer.members {
                    painter.scoped(|painter| {
                        painter.clip(bounds);
                        self.paint_all(inner, painter);
                    });
                }
            });
        }
        pictures
    }

    fn paint_all(&mut self, members: &[Member], painter: &mut Painter) {
        let pictures = self.record_groups(members, painter);
        self.paint(members, 0..members.len(), &pictures, painter);
    }

    /// Paints the members at these indices.
    pub fn paint(
        &mut self,
        members: &[Member],
        indices: impl Iterator<Item = usize>,
        pictures: &GroupPictures,
        painter: &mut Painter,
    ) {
        painter.scoped(|painter| {
            let mut covers = CoverStack::default();
            for index in indices {
                let Member { ref kind, bounds, cover } = members[index];
                covers.switch(&self.tree.covers, cover, painter);
                match *kind {
                    MemberKind::Painted(Content::Item(_, item)) => self.items.paint(item, painter),
                    MemberKind::Painted(Content::Segment(segment)) => painter.replay(segment),
                    MemberKind::Painted(Content::Shown(shown)) => self.show(shown, painter),
                    MemberKind::Layered(layer) => {
                        let ForeignLayer { image, origin } = &self.foreign_layers[layer];
                        painter.fill(bounds, &image.region(Rect::new(bounds.min - origin, bounds.max - origin)));
                    }
                    MemberKind::Group(_) => {
                        pictures.0[index].into_iter().for_each(|id| painter.draw_recorded(id, bounds))
                    }
                    MemberKind::Direct(_) | MemberKind::Painted(Content::Foreign(_)) => {}
                }
            }
        });
    }

    fn show(&mut self, shown: &Shown, painter: &mut Painter) {
        painter.scoped(|painter| {
            painter.clip(shown.bounds);
            match shown.picture {
                ShownPicture::Image { ref image, rect, target_from_node } => {
                    painter.transform(target_from_node);
                    painter.fill(rect, image);
                }
                ShownPicture::Source(source) if self.showing.contains(&source) => {}
                ShownPicture::Source(source) => {
                    self.showing.push(source);
                    self.paint_all(self.members_of(source), painter);
                    self.showing.pop();
                }
            }
        });
    }
}
