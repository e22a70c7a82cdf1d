//! Where the end of one piece of a line lies on the start of another.
//!
//! Two flat ends each cover half of the pixels between them, which leaves a seam, and at a corner they leave a notch.
//! So a short stroke is laid over both.

use emberlay_particles::stroke::Metric;
use glam::Vec2;

use super::{
    Cap, LineDesc,
    path::{self, Knot},
    stroke::Stroker,
    style::Style,
};

/// Ends that are closer than this many pixels meet.
const TOUCHING: f32 = 0.01;
/// The cosine of the greatest turn at which one piece carries on from another.
const STRAIGHT_ON: f32 = 0.995;
/// Half widths that differ by less than this many device pixels are the same.
const SAME_WIDTH: f32 = 0.02;

/// The last segment of one piece, and the first of the next.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    before: Knot,
    after: Knot,
}

impl Joint {
    /// `None` unless the two pieces have a length, and the second starts where the first ends.
    fn between(early: &[Knot], late: &[Knot]) -> Option<Self> {
        let &[.., before, end] = early else { return None };
        let &[after, _, ..] = late else { return None };
        end.position.abs_diff_eq(after.position, TOUCHING).then_some(Self { before, after })
    }

    /// From the end of a strip to its own start.
    pub fn closing(strip: &[Knot]) -> Option<Self> {
        Self::between(strip, strip)
    }

    fn is_straight(&self) -> bool {
        self.before.tangent.dot(self.after.tangent) > STRAIGHT_ON
    }
}

/// Whether a strip is wider at one end than at the other.
pub(super) fn ends_differ(strip: &[Knot], style: &Style, metric: &Metric) -> bool {
    let [start, end] = [0, strip.len() - 1].map(|end| style.sample(strip[end].distance).half_width);
    (start - end).abs() * metric.greatest_scale > SAME_WIDTH
}

/// Calls `weld` for the joints among the `pieces` that are drawn of the `whole` line.
pub(super) fn find(whole: &[Knot], pieces: &[Knot], desc: &LineDesc, mut weld: impl FnMut(Option<Joint>)) {
    let has_seam = |joint: &Joint| desc.cap == Cap::Butt && joint.is_straight();
    let is_at = |knot: &Knot, place: Vec2| knot.position.abs_diff_eq(place, TOUCHING);
    let [first, .., last] = whole else { return };
    if desc.cap != Cap::Butt && !desc.closed {
        return;
    }
    if first.strip == last.strip && desc.dashes.is_empty() && !is_at(first, last.position) {
        return;
    }
    for (early, late) in path::strips(pieces).zip(path::strips(pieces).skip(1)) {
        weld(Joint::between(early, late).filter(has_seam));
    }
    for strip in path::strips(whole).filter(|strip| strip.len() > 2) {
        let start = &strip[0];
        let end = &strip[strip.len() - 1];
        if is_at(start, end.position) {
            let own = &pieces[..pieces.partition_point(|knot| knot.distance <= end.distance)];
            let own = &own[own.partition_point(|knot| knot.distance < start.distance)..];
            // The strips beside it end and start at the same distances, and leave a single knot here.
            let mut own = path::strips(own).filter(|piece| piece.len() > 1);
            let opening = own.next().unwrap_or_default();
            let joint = Joint::between(own.last().unwrap_or(opening), opening);
            weld(joint.filter(|joint| desc.closed || has_seam(joint)));
        }
    }
}

impl Stroker<'_> {
    /// Strokes a pixel's length on each side of a joint, if there is one, with the style of its narrower side.
    pub fn weld(&mut self, joint: Option<Joint>) {
        let Some(Joint { before, after }) = joint else { return };
        let ends = [before.distance + before.length, after.distance].map(|at| (at, self.style.sample(at).half_width));
        let (distance, half_width) = if ends[0].1 < ends[1].1 { ends[0] } else { ends[1] };
        let [back, on] = [before, after].map(|knot| self.metric.pixel_across(knot.tangent.perp()).min(knot.length));
        let strip = [
            Knot { position: after.position - before.tangent * back, length: back, distance, ..before },
            Knot { length: on, distance, ..after },
            Knot { position: after.position + after.tangent * on, length: 0.0, distance, ..after },
        ];
        let style = self.style;
        let cap = self.cap;
        self.style = Style { half_width, taper: None, stops: &[], ..style };
        self.cap = Cap::Butt;
        self.stroke(&strip, false);
        self.style = style;
        self.cap = cap;
        self.folded = true;
    }
}
