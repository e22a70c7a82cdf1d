//! Sorts pieces into the isolated groups, looks and sources of drawn masks that they belong to.

use bevy::{ecs::entity::EntityHashMap, math::Vec2};
use emberlay::{Painter, Rect};

use super::pieces::{Content, Piece};
use crate::mask::{Cover, CoverId, CoverStack, Covers, Purpose};

pub(super) struct Member<'a> {
    pub kind: MemberKind<'a>,
    /// Whole flat pixels: those that the member draws on, or that a backdrop reads.
    pub bounds: Rect,
    /// What covers the member within its group.
    pub cover: Cover,
}

pub(super) enum MemberKind<'a> {
    /// Bevy draws this entry of its phase as ever.
    Direct(usize),
    Painted(Content<'a>),
    /// A foreign entry, which Bevy draws to this one of [`Groups::foreign_layers`].
    Layered(usize),
    /// A subtree that is isolated or has a look.
    Group(CoverId, Vec<Member<'a>>),
}

/// The layers that Bevy draws foreign entries to. Those of one layer do not overlap, so that each can be cut out again
/// and covered by itself.
#[derive(Default)]
pub(super) struct ForeignLayers(pub Vec<ForeignEntries>);

pub(super) struct ForeignEntries {
    /// By their indices in Bevy's phase.
    pub members: Vec<(usize, Rect)>,
    pub bounds: Rect,
}

impl ForeignLayers {
    /// Gives the index of the entry's layer.
    fn add(&mut self, entry: usize, bounds: Rect) -> usize {
        let has_room = |layer: &ForeignEntries| {
            !layer.bounds.overlaps(bounds) || !layer.members.iter().any(|(_, other)| other.overlaps(bounds))
        };
        let index = self.0.iter().position(has_room).unwrap_or_else(|| {
            self.0.push(ForeignEntries { members: Vec::new(), bounds });
            self.0.len() - 1
        });
        let layer = &mut self.0[index];
        layer.members.push((entry, bounds));
        layer.bounds = layer.bounds.union(bounds);
        index
    }
}

#[derive(Default)]
pub(super) struct Groups<'a> {
    /// What is in no group.
    pub top: Vec<Member<'a>>,
    /// The members of each node that drawn masks read.
    pub sources: EntityHashMap<Vec<Member<'a>>>,
    pub foreign_layers: ForeignLayers,
}

impl<'a> Groups<'a> {
    /// `probe` is a painter of the viewport's size, which is asked what the masks leave.
    pub fn new(pieces: &[Piece<'a>], covers: &Covers, probe: Painter) -> Self {
        let mut sorter = Sorter { groups: Self::default(), covers, probe, probed: CoverStack::default() };
        let top = sorter.members(pieces, None);
        Self { top, ..sorter.groups }
    }
}

struct Sorter<'a, 'c, 'p> {
    groups: Groups<'a>,
    covers: &'c Covers,
    probe: Painter<'p>,
    probed: CoverStack,
}

impl<'a> Sorter<'a, '_, '_> {
    /// The members of one group, or of none.
    fn members(&mut self, pieces: &[Piece<'a>], group: Option<CoverId>) -> Vec<Member<'a>> {
        let covers = self.covers;
        let inner_group = |piece: &Piece| {
            let outward = std::iter::successors(piece.cover.group, |&inner| covers.around(inner).group);
            outward.take_while(|&inner| Some(inner) != group).last()
        };
        let runs = pieces.chunk_by(|a, b| inner_group(a).is_some_and(|inner| Some(inner) == inner_group(b)));
        let members = runs.filter_map(|run| match inner_group(&run[0]) {
            Some(inner) => self.group(run, inner),
            None => self.piece(run[0]),
        });
        members.collect()
    }

    fn group(&mut self, pieces: &[Piece<'a>], group: CoverId) -> Option<Member<'a>> {
        let members = self.members(pieces, Some(group));
        if let Some(source) = self.covers.source_in(group) {
            self.groups.sources.entry(source).or_default().extend(members);
            return None;
        }
        let cover = self.covers.around(group);
        let bounds = members.iter().map(|member| member.bounds).reduce(Rect::union)?;
        let bounds =
            self.covers.own_look(cover).map_or(bounds, |look| look.bounds(bounds).expand(Vec2::ONE).round_out());
        Some(Member { kind: MemberKind::Group(group, members), bounds: self.left_of(bounds, cover)?, cover })
    }

    fn piece(&mut self, Piece { content, bounds, cover, is_behind_backdrop, .. }: Piece<'a>) -> Option<Member<'a>> {
        let left = self.left_of(bounds, cover)?;
        // The probe has recorded no sources, and takes each for a whole box.
        let is_whole = || cover.group.is_none() && !self.covers.reads_sources(cover) && self.probe.leaves_whole(bounds);
        let kind = match content {
            Content::Item(entry, _) if cover == Cover::NONE && !is_behind_backdrop => MemberKind::Direct(entry),
            Content::Foreign(entry) if !is_behind_backdrop && is_whole() => MemberKind::Direct(entry),
            Content::Foreign(entry) => MemberKind::Layered(self.groups.foreign_layers.add(entry, bounds)),
            Content::Item(..) | Content::Segment(..) | Content::Shown(_) | Content::Backdrop(_) => {
                MemberKind::Painted(content)
            }
        };
        let bounds = content.backdrop_source().map_or(left, |source| left.union(source));
        Some(Member { kind, bounds, cover })
    }

    /// The pixels that a cover may leave of these, if any. The probe stays under the cover.
    fn left_of(&mut self, bounds: Rect, cover: Cover) -> Option<Rect> {
        // The probe knows only the viewport, and what lies beyond it can count in a look.
        if self.covers.is_group_in_look(cover) {
            return Some(bounds);
        }
        self.probed.switch(self.covers, cover, &mut Purpose::Bounds, &mut self.probe);
        Some(bounds.intersect(self.probe.visible_rect()))
            .filter(|left| !left.is_empty() && self.probe.current_opacity() > 0.0)
    }
}
