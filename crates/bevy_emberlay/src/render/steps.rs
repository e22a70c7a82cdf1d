//! Decides how each piece is drawn, and which are drawn together.
//!
//! Bevy's shaders know no masks, so an item that a mask cuts is drawn to a layer, which is then drawn through the mask.
//! Items in one layer never overlap: that keeps "each draw is covered by itself" exact, and lets items under different
//! masks share a pass. A piece joins the earliest step that it can reach without passing anything that it overlaps.

use bevy::{ecs::entity::EntityHashMap, math::UVec2};
use emberlay::{Color, DrawList, Painter, Rect, Segment, Viewport};

use super::pieces::{Piece, Source};
use crate::mask::{Cover, CoverId, CoverPart, Covers};

/// How many members a piece is compared with before it settles for a later step, which keeps planning linear.
const SEARCH_BUDGET: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Route {
    /// Bevy draws it as ever.
    Direct,
    /// The same, cut to these pixels.
    Scissored(Rect),
    Layered,
    Ours,
}

#[derive(Debug)]
pub(super) struct Step {
    pub route: Route,
    pub members: Vec<Member>,
    bounds: Rect,
}

#[derive(Debug)]
pub(super) struct Member {
    pub content: Content,
    pub cover: Cover,
    /// The pixels that it is drawn on.
    bounds: Rect,
    /// Those of them that its masks leave.
    pub shown: Rect,
}

impl Member {
    /// The part of the cover that has not been applied yet.
    pub fn cover_part(&self) -> CoverPart {
        if matches!(self.content, Content::Piece(Source::Ours(..))) { CoverPart::Drawn } else { CoverPart::All }
    }
}

#[derive(Debug)]
pub(super) enum Content {
    Piece(Source),
    /// An isolated subtree.
    Group(Vec<Step>),
}

pub(super) struct Stepper<'a> {
    pub covers: &'a Covers,
    pub size: UVec2,
    pub scratch: &'a mut DrawList,
    /// The steps of each node that drawn masks read, which are not among the others.
    pub source_steps: EntityHashMap<Vec<Step>>,
}

impl Stepper<'_> {
    /// The steps for the pieces in one group, or in none.
    pub fn steps(&mut self, pieces: &[Piece], group: Option<CoverId>) -> Vec<Step> {
        let covers = self.covers;
        let inner_group = |piece: &Piece| {
            let outward = std::iter::successors(piece.cover.group, |&inner| covers.around(inner).group);
            outward.take_while(|&inner| Some(inner) != group).last()
        };
        let runs = pieces.chunk_by(|a, b| inner_group(a).is_some_and(|inner| Some(inner) == inner_group(b)));
        let members = runs.filter_map(|run| {
            let bounds = run.iter().fold(Rect::NOTHING, |bounds, piece| bounds.union(piece.bounds));
            let (content, cover) = match inner_group(&run[0]) {
                Some(inner) => {
                    let steps = self.steps(run, Some(inner));
                    if let Some(source) = covers.source_in(inner) {
                        self.source_steps.entry(source).or_default().extend(steps);
                        return None;
                    }
                    (Content::Group(steps), covers.around(inner))
                }
                None => (Content::Piece(run[0].source), run[0].cover),
            };
            Some(Member { content, cover, bounds, shown: bounds })
        });
        let mut members: Vec<_> = members.collect();
        let routes = self.routes(&mut members);
        let mut steps = Vec::new();
        for (member, route) in members.into_iter().zip(routes) {
            if let Some(route) = route {
                join(&mut steps, member, route);
            }
        }
        steps
    }

    /// Finds what the masks do to each member by painting a box in its place. One that they hide has no route.
    fn routes(&mut self, members: &mut [Member]) -> Vec<Option<Route>> {
        let mut routes = vec![None; members.len()];
        let mut probes: Vec<(Segment, usize, Rect)> = Vec::new();
        let mut painter = Painter::new(self.scratch, Viewport::new(self.size.x, self.size.y));
        for (index, member) in members.iter().enumerate() {
            match member.content {
                Content::Piece(Source::Ours(..)) if self.covers.sources_of(member.cover).next().is_none() => {
                    routes[index] = Some(Route::Ours);
                }
                Content::Piece(_) if member.cover.is_bare() => routes[index] = Some(Route::Direct),
                _ => painter.scoped(|painter| {
                    let segment = painter.split();
                    self.covers.apply(member.cover, member.cover_part(), painter);
                    probes.push((segment, index, painter.visible_rect()));
                    painter.fill(member.bounds, Color::WHITE);
                }),
            }
        }
        painter.finish();

        let list = &*self.scratch;
        for batch in list.layers().last().map_or(&[][..], |output| list.batches_of(output)) {
            let (_, index, visible) = probes[probes.partition_point(|probe| probe.0 < batch.segment)];
            let (member, draw) = (&mut members[index], &list.draws_in(batch)[0]);
            let is_whole = list.chain(draw).is_empty() && draw.opacity >= 1.0;
            member.shown = draw.bounds;
            routes[index] = Some(if !is_whole || matches!(member.content, Content::Group(_)) {
                Route::Layered
            } else if member.shown == member.bounds {
                Route::Direct
            } else {
                member.bounds = member.shown;
                Route::Scissored(visible)
            });
        }
        routes
    }
}

fn join(steps: &mut Vec<Step>, member: Member, route: Route) {
    let (mut earliest, mut budget) = (None, SEARCH_BUDGET);
    for (index, step) in steps.iter().enumerate().rev() {
        let fits = step.route == route;
        // Within a step that is no layer, members are drawn in order and may overlap.
        if fits && route != Route::Layered {
            earliest = Some(index);
            if index == 0 {
                break;
            }
        }
        let near: &[Member] = if step.bounds.overlaps(member.bounds) { &step.members } else { &[] };
        match budget.checked_sub(1 + near.len()) {
            Some(left) if !near.iter().rev().any(|other| other.bounds.overlaps(member.bounds)) => budget = left,
            _ => break,
        }
        if fits {
            earliest = Some(index);
        }
    }
    let index = earliest.unwrap_or_else(|| {
        steps.push(Step { route, members: Vec::new(), bounds: Rect::NOTHING });
        steps.len() - 1
    });
    steps[index].bounds = steps[index].bounds.union(member.bounds);
    steps[index].members.push(member);
}
