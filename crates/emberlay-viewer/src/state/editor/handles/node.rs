//! The handles that move, size and turn a node, and those on its line's points.

use emberlay::{Rect, line::Units};
use emberlay_edit::{DocumentId, Edit, Place};
use emberlay_scene::{
    NodeRef,
    desc::{Length, NodeDesc, NodeSize},
};
use glam::{Affine2, BVec2, Mat2, Vec2, vec2};

use super::{Change, Drag, Gesture, Handles, Look, precision, round_to, set};
use crate::state::{
    editor::{Editor, preview::posed_node},
    session::Session,
};

/// The handles of the sides are left out on a node that is less than so many arms wide, where they would be in the way.
const MIN_ARMS_FOR_SIDES: f32 = 1.5;
const SCALE_STEP: f32 = 0.01;

pub(super) fn add(handles: &mut Handles, place: &Place, desc: &NodeDesc, live: NodeRef, reach: f32) {
    let size = live.size();
    let seen = |share: Vec2| seen_at(live, share * size);
    let extent = vec2(seen(Vec2::X).distance(seen(Vec2::ZERO)), seen(Vec2::Y).distance(seen(Vec2::ZERO)));
    let frame = Frame::of(desc, live);
    for side in [-1.0, 0.0, 1.0].into_iter().flat_map(|x| [-1.0, 0.0, 1.0].map(|y| vec2(x, y))) {
        let is_in_the_way = (side.cmpeq(Vec2::ZERO) & extent.cmplt(Vec2::splat(MIN_ARMS_FOR_SIDES * reach))).any();
        if side != Vec2::ZERO && !is_in_the_way {
            let (frame, place) = (frame.clone(), place.clone());
            handles.push(
                Look::Size,
                "Size (Shift keeps the aspect, Ctrl scales)",
                seen((side + 1.0) / 2.0),
                move |gesture| {
                    if gesture.scales { frame.scaled(&place, gesture) } else { frame.sized(&place, side, gesture) }
                },
            );
        }
    }

    let top = seen(vec2(0.5, 0.0));
    let knob = top + (top - seen_at(live, vec2(size.x / 2.0, 1.0))).normalize_or(Vec2::NEG_Y) * reach;
    handles.outlines.push(vec![top, knob]);
    let (turned, rotation, sign) = (place.clone(), desc.rotation, frame.parent_from_output.determinant().signum());
    handles.push(Look::Turn, "Rotation (Shift keeps to 15°)", knob, move |gesture| {
        vec![set(&turned, "rotation", gesture.turned(frame.origin_in_output, rotation, sign))]
    });
    add_points(handles, place, desc, live);
    if desc.effect.is_some() || size.min_element() <= 0.0 {
        handles.push(Look::Move, "Position", seen(Vec2::splat(0.5)), move_from(place.clone(), desc.pos, live));
    }
}

fn add_points(handles: &mut Handles, place: &Place, desc: &NodeDesc, live: NodeRef) {
    let Some(line) = &desc.line else { return };
    let output_from_line = line_transform(desc, live);
    let step = precision(output_from_line.matrix2.x_axis.length());
    for (index, &point) in line.points.iter().enumerate() {
        let place = place.clone();
        let name = "Point (double-click the line to add one, right-click to delete)";
        handles.push(Look::Point(index), name, output_from_line.transform_point2(point), move |gesture| {
            let moved = point + output_from_line.inverse().transform_vector2(gesture.step());
            vec![set(&place, &format!("line.points[{index}]"), moved.map(|number| round_to(number, step)))]
        });
    }
}

fn line_transform(desc: &NodeDesc, live: NodeRef) -> Affine2 {
    let is_relative = desc.line.as_ref().is_some_and(|line| line.units == Units::Relative);
    live.target_from_local() * Affine2::from_scale(if is_relative { live.size() } else { Vec2::ONE })
}

/// The edit that gives the selected node's line a point here, in its nearest segment.
pub fn insert_point(editor: &Editor, session: &Session, at: Vec2) -> Option<Edit> {
    let (path, desc) = editor.selected_node()?;
    let output_from_line = line_transform(desc, session.scene.node(session.selected?)?);
    let points = &desc.line.as_ref()?.points;
    let distance = |index: usize| {
        let [from, to] = [index - 1, index].map(|index| output_from_line.transform_point2(points[index]));
        let along = ((at - from).dot(to - from) / from.distance_squared(to).max(f32::EPSILON)).clamp(0.0, 1.0);
        from.lerp(to, along).distance(at)
    };
    let index = (1..points.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(points.len());
    let step = precision(output_from_line.matrix2.x_axis.length());
    let point = output_from_line.inverse().transform_point2(at).map(|number| round_to(number, step));
    point.is_finite().then(|| Edit::insert(path.clone().join("line.points").join(index), point))
}

/// The drag that moves a node, if the main file describes it.
pub fn moving(editor: &Editor, session: &Session, live: NodeRef) -> Option<Drag> {
    let path = live.description_path()?;
    let pos = posed_node(editor, Some(session), &path)?.pos;
    Some(Box::new(move_from(Place::new(DocumentId::MAIN, path), pos, live)))
}

fn move_from(place: Place, pos: Vec2, live: NodeRef) -> impl Fn(Gesture) -> Vec<Change> + use<> {
    let parent_from_output = parent_from_output(live);
    move |gesture| vec![set(&place, "pos", shifted(pos, parent_from_output * gesture.step(), parent_from_output))]
}

/// The `pos` that puts a node's centre at a point.
pub fn rebased_pos(live: NodeRef, pos: Vec2, center: Vec2) -> Option<Vec2> {
    let parent_from_output = parent_from_output(live);
    Some(shifted(pos, parent_from_output * (center - live.bounds().center()), parent_from_output))
        .filter(|pos| pos.is_finite())
}

/// Rounds the numbers that change, and leaves the others as they were written.
fn shifted(start: Vec2, shift: Vec2, local_from_output: Mat2) -> Vec2 {
    let step = precision(local_from_output.x_axis.length().recip());
    let has_moved = shift.abs().cmpge(Vec2::splat(step / 2.0)) | shift.is_nan_mask();
    Vec2::select(has_moved, (start + shift).map(|number| round_to(number, step)), start)
}

fn parent_from_output(live: NodeRef) -> Mat2 {
    live.parent().map_or(Mat2::IDENTITY, |parent| parent.target_from_local().matrix2.inverse())
}

/// Where a point of a node is seen, through any tilt.
fn seen_at(live: NodeRef, point: Vec2) -> Vec2 {
    live.corners_of(Rect::new(point, point)).map_or(Vec2::NAN, |corners| corners[0])
}

/// A node as it was when a drag began.
#[derive(Clone)]
struct Frame {
    pos: Vec2,
    scale: Vec2,
    origin: Vec2,
    written_size: NodeSize,
    size: Vec2,
    /// The point of the box that stays put when the size changes. `None` in a layout, which places the node itself.
    pivot: Option<Vec2>,
    /// Along these axes the written size is added to the anchor's span.
    stretches: BVec2,
    origin_in_output: Vec2,
    local_from_output: Mat2,
    parent_from_output: Mat2,
}

impl Frame {
    fn of(desc: &NodeDesc, live: NodeRef) -> Self {
        let is_laid_out = desc.anchor.is_none() && live.parent().is_some_and(|parent| parent.desc().layout.is_some());
        let [min, max, pivot] = desc.anchor.unwrap_or_default().span();
        Self {
            pos: desc.pos,
            scale: desc.scale,
            origin: desc.origin,
            written_size: desc.size,
            size: live.size(),
            pivot: (!is_laid_out).then_some(pivot),
            stretches: min.cmpne(max),
            origin_in_output: seen_at(live, desc.origin * live.size()),
            local_from_output: live.target_from_local().matrix2.inverse(),
            parent_from_output: parent_from_output(live),
        }
    }

    /// `side` is -1, 0 or 1 along each axis. The opposite side stays where it is.
    fn sized(&self, place: &Place, side: Vec2, gesture: Gesture) -> Vec<Change> {
        let mut size = (self.size + side * (self.local_from_output * (gesture.to - gesture.from))).max(Vec2::ZERO);
        if gesture.is_constrained && self.size.min_element() > 0.0 {
            size = self.size * (size / self.size * side.abs()).max_element();
        }
        let growth = shifted(self.size, size - self.size, self.local_from_output) - self.size;
        let step = precision(self.local_from_output.x_axis.length().recip());
        let length = |written: Length, axis: usize| match written {
            _ if growth[axis] == 0.0 => written,
            Length::Percent(share) if self.size[axis] > 0.0 => {
                Length::Percent(round_to(share * size[axis] / self.size[axis], 0.1))
            }
            Length::Px(pixels) if self.stretches.test(axis) => Length::Px(round_to(pixels + growth[axis], step)),
            _ if self.stretches.test(axis) => Length::Px(round_to(growth[axis], step)),
            _ => Length::Px(round_to(size[axis], step)),
        };
        let written =
            NodeSize { width: length(self.written_size.width, 0), height: length(self.written_size.height, 1) };
        let mut changes = vec![set(place, "size", written)];
        if let Some(pivot) = self.pivot {
            let parent_from_local = self.parent_from_output * self.local_from_output.inverse();
            let fixed = (1.0 - side) / 2.0;
            let shift = (pivot - self.origin) * growth - parent_from_local * ((fixed - self.origin) * growth);
            // Half of an odd growth must be kept, or the opposite side would tremble.
            changes.push(set(place, "pos", self.pos + shift.map(|number| round_to(number, step / 10.0))));
        }
        changes
    }

    fn scaled(&self, place: &Place, gesture: Gesture) -> Vec<Change> {
        let arm = gesture.from - self.origin_in_output;
        let factor = (gesture.to - self.origin_in_output).dot(arm) / arm.length_squared();
        vec![set(place, "scale", (self.scale * factor.max(0.0)).map(|number| round_to(number, SCALE_STEP)))]
    }
}
