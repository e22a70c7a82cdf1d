//! Paints members under their masks and looks: Bevy's items, our segments, groups and the sources of drawn masks.

use bevy::{
    ecs::entity::{Entity, EntityHashMap},
    math::{Affine2, Vec2},
};
use emberlay::{Filter, Image, Painter, Rect};

use super::{
    groups::{Groups, Member, MemberKind},
    items::ItemPainter,
    pieces::Content,
};
use crate::{
    look::LookTimes,
    mask::{CoverStack, Purpose, Shown, ShownPicture, recording_of},
    tree::Tree,
};

/// A texture that Bevy draws foreign entries to.
pub(super) struct ForeignLayer {
    pub image: Image,
    /// Where its top left lies in the viewport.
    pub origin: Vec2,
}

impl ForeignLayer {
    fn paint(&self, bounds: Rect, painter: &mut Painter) {
        let is_on_grid = painter.target_from_local() == Affine2::IDENTITY;
        let part = self.image.region(Rect::new(bounds.min - self.origin, bounds.max - self.origin));
        painter.fill(bounds, &part.with_filter(if is_on_grid { Filter::Nearest } else { Filter::Smooth }));
    }
}

/// The pixels in which a source was last recorded.
#[derive(Clone, Copy)]
struct Recorded {
    own_from_flat: Affine2,
    part: Rect,
}

pub(super) struct Composer<'a, 'i> {
    tree: &'a Tree,
    groups: &'a Groups<'a>,
    foreign_layers: &'a [ForeignLayer],
    items: ItemPainter<'i>,
    times: LookTimes,
    recorded: EntityHashMap<Recorded>,
    /// The sources that are being recorded, one of which may be masked by itself.
    recording: Vec<Entity>,
    /// The sources that are being shown, one of which may show itself.
    showing: Vec<Entity>,
}

impl<'a, 'i> Composer<'a, 'i> {
    pub fn new(
        tree: &'a Tree,
        groups: &'a Groups,
        foreign_layers: &'a [ForeignLayer],
        items: ItemPainter<'i>,
        times: LookTimes,
    ) -> Self {
        let recorded = EntityHashMap::default();
        Self { tree, groups, foreign_layers, items, times, recorded, recording: Vec::new(), showing: Vec::new() }
    }

    /// Records a source in the painter's present pixels, unless the last recording serves.
    fn record_source(&mut self, source: Entity, painter: &mut Painter) {
        let Some(bounds) = self.tree.sources.bounds(source).filter(|_| !self.recording.contains(&source)) else {
            return;
        };
        painter.scoped(|painter| {
            painter.unmask();
            let own_from_flat = painter.target_from_local();
            let part = bounds.transform(own_from_flat).intersect(painter.visible_rect());
            let serves = |last: &Recorded| last.own_from_flat == own_from_flat && last.part.contains_rect(part);
            if self.recorded.get(&source).is_some_and(serves) {
                return;
            }
            self.recording.push(source);
            painter.record_mask(recording_of(source), |painter| {
                painter.clip(bounds);
                self.paint(self.members_of(source), painter);
            });
            self.recording.pop();
            self.recorded.insert(source, Recorded { own_from_flat, part });
        });
    }

    fn members_of(&self, source: Entity) -> &'a [Member<'a>] {
        self.groups.sources.get(&source).map_or(&[], Vec::as_slice)
    }

    /// The painter must be in flat pixels.
    pub fn paint(&mut self, members: impl IntoIterator<Item = &'a Member<'a>>, painter: &mut Painter) {
        let covers = &self.tree.covers;
        let times = self.times;
        painter.scoped(|painter| {
            let mut stack = CoverStack::default();
            for &Member { ref kind, bounds, cover } in members {
                let record = &mut |source, painter: &mut Painter| self.record_source(source, painter);
                stack.switch(covers, cover, &mut Purpose::Drawing { times, record }, painter);
                match *kind {
                    MemberKind::Painted(Content::Item(_, item)) => self.items.paint(item, painter),
                    MemberKind::Painted(Content::Segment(segment, _)) => painter.replay(segment),
                    MemberKind::Painted(Content::Shown(shown)) => self.show(shown, painter),
                    MemberKind::Layered(layer) => self.foreign_layers[layer].paint(bounds, painter),
                    MemberKind::Group(group, ref inner) => painter.scoped(|painter| {
                        if covers.isolates(group) {
                            painter.isolate();
                        }
                        self.paint(inner, painter);
                    }),
                    // Entering a backdrop's cover has drawn it.
                    MemberKind::Direct(_) | MemberKind::Painted(Content::Foreign(_) | Content::Backdrop(_)) => {}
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
                    self.paint(self.members_of(source), painter);
                    self.showing.pop();
                }
            }
        });
    }
}
