//! The outline of an emitter's shape, and the handles that place, aim and size it.

use std::f32::consts::TAU;

use emberlay::particles::{Axis, Effect, Emitter, Shape, ShapeKind};
use emberlay_edit::Place;
use emberlay_scene::NodeRef;
use glam::{Affine2, Affine3A, Mat2, Vec2, Vec3, vec2};

use super::{Handles, Look, precision, round_to, set};

const CIRCLE_SEGMENTS: usize = 48;
/// How long the sides of a cone are drawn, and how far out the handle that aims lies, in arms.
const CONE_ARMS: f32 = 2.5;
const AIM_ARMS: f32 = 3.2;

/// Some axes in an effect, as they are seen.
#[derive(Clone, Copy)]
struct Seen {
    output_from_node: Affine2,
    node_from_own: Affine3A,
}

impl Seen {
    fn point(self, point: Vec3) -> Vec2 {
        self.output_from_node.transform_point2(self.node_from_own.transform_point3(point).truncate())
    }

    fn vector(self, vector: Vec3) -> Vec2 {
        self.point(vector) - self.point(Vec3::ZERO)
    }
}

/// `scale` is the node's pixels for each unit of the effect.
pub(super) fn add(
    handles: &mut Handles,
    place: &Place,
    effect: &Effect,
    emitter: &Emitter,
    live: NodeRef,
    scale: f32,
    reach: f32,
) {
    let output_from_node =
        live.target_from_local() * Affine2::from_scale_angle_translation(vec2(scale, -scale), 0.0, live.size() / 2.0);
    let axes_of = |emitter: &Emitter| Seen { output_from_node, node_from_own: effect.node_from_emitter(emitter) };
    let own = axes_of(emitter);
    let center = own.point(Vec3::ZERO);
    add_shape(
        handles,
        place,
        &emitter.shape,
        Seen { output_from_node, node_from_own: effect.node_from_shape(emitter) },
        reach,
    );

    let knob = center + own.vector(Vec3::Y).normalize_or(Vec2::NEG_Y) * AIM_ARMS * reach;
    handles.outlines.push(vec![center, knob]);
    let (aimed, start, sign) = (place.clone(), emitter.orientation.z, output_from_node.matrix2.determinant().signum());
    handles.push(Look::Turn, "Orientation (Shift keeps to 15°)", knob, move |gesture| {
        vec![set(&aimed, "orientation.z", gesture.turned(center, start, sign))]
    });

    let moved_by = |axis: Vec3| axes_of(&emitter.clone().position(emitter.position + axis)).point(Vec3::ZERO) - center;
    let output_from_position = Mat2::from_cols(moved_by(Vec3::X), moved_by(Vec3::Y));
    let (moved, start, step) = (place.clone(), emitter.position, precision(output_from_position.x_axis.length()));
    handles.push(Look::Move, "Position", center, move |gesture| {
        let position = start.truncate() + output_from_position.inverse() * gesture.step();
        vec![set(&moved, "position", position.map(|number| round_to(number, step)).extend(start.z))]
    });
}

fn add_shape(handles: &mut Handles, place: &Place, shape: &Shape, seen: Seen, reach: f32) {
    use ShapeKind::*;
    let circle = |radius: f32, degrees: f32| {
        let point = |index| Vec2::from_angle(degrees / 360.0 * TAU * index as f32 / CIRCLE_SEGMENTS as f32) * radius;
        (0..=CIRCLE_SEGMENTS).map(|index| seen.point(point(index).extend(0.0))).collect()
    };
    let mut length = |name, field, value: f32, origin: Vec3, axis: Vec3| {
        add_length(
            handles,
            place,
            Length { name, field, value, origin: seen.point(origin), axis: seen.vector(axis), reach },
        );
    };
    let Shape { radius, .. } = *shape;
    let rim = [-Vec3::X, Vec3::X].map(|side| side * radius);
    match shape.kind {
        Sphere | Hemisphere | Circle | Donut => {
            length("Radius", "shape.radius", radius, Vec3::ZERO, Vec3::X);
            let degrees = if shape.kind == Hemisphere && shape.axis == Axis::Y { 180.0 } else { shape.arc };
            let radii = match shape.kind {
                Donut => [radius + shape.tube_radius, radius - shape.tube_radius],
                _ => [radius, radius * (1.0 - shape.thickness)],
            };
            handles.outlines.extend(radii.map(|radius| circle(radius, degrees)));
        }
        Edge => {
            length("Radius", "shape.radius", radius, Vec3::ZERO, Vec3::X);
            handles.outlines.push(rim.map(|end| seen.point(end)).into());
        }
        Cone | ConeVolume => {
            length("Radius", "shape.radius", radius, Vec3::ZERO, Vec3::X);
            let axis = if shape.axis == Axis::Y { Vec3::Y } else { Vec3::Z };
            if shape.kind == ConeVolume {
                length("Length", "shape.length", shape.length, Vec3::ZERO, axis);
            }
            if shape.axis == Axis::Z {
                handles.outlines.push(circle(radius, shape.arc));
            }
            add_cone(handles, place, shape, seen, axis, reach);
        }
        Box | BoxShell | BoxEdge | Rectangle | Image => {
            // The box is 1 wide along the shape's own axes, which its scale has stretched.
            length("Width", "shape.scale.x", shape.scale.x, Vec3::ZERO, Vec3::X / (2.0 * shape.scale.x));
            length("Height", "shape.scale.y", shape.scale.y, Vec3::ZERO, Vec3::NEG_Y / (2.0 * shape.scale.y));
            let corners = [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5), vec2(-0.5, -0.5)];
            handles.outlines.push(corners.map(|corner| seen.point(corner.extend(0.0))).into());
        }
        _ => {}
    }
}

fn add_cone(handles: &mut Handles, place: &Place, shape: &Shape, seen: Seen, axis: Vec3, reach: f32) {
    let (sin, cos) = shape.angle.to_radians().sin_cos();
    let rim = |side: f32| seen.point(Vec3::X * side * shape.radius);
    let tip =
        |side: f32| rim(side) + seen.vector(Vec3::X * side * sin + axis * cos).normalize_or_zero() * CONE_ARMS * reach;
    handles.outlines.push(vec![tip(-1.0), rim(-1.0), rim(1.0), tip(1.0)]);
    let own_from_output = Mat2::from_cols(seen.vector(Vec3::X), seen.vector(axis)).inverse();
    let (place, base) = (place.clone(), rim(1.0));
    // Seen along its axis, a cone has no side to take hold of.
    if own_from_output.is_finite() {
        handles.push(Look::Size, "Angle", tip(1.0), move |gesture| {
            let side = own_from_output * (gesture.to - base);
            vec![set(&place, "shape.angle", round_to(side.x.max(0.0).atan2(side.y).to_degrees(), 1.0))]
        });
    }
}

/// A number whose handle lies at `origin + value * axis`.
struct Length {
    name: &'static str,
    field: &'static str,
    value: f32,
    origin: Vec2,
    axis: Vec2,
    reach: f32,
}

fn add_length(handles: &mut Handles, place: &Place, Length { name, field, value, origin, axis, reach }: Length) {
    let place = place.clone();
    // The handle of a small shape keeps clear of the one that moves the emitter.
    let at = origin + axis.normalize() * (value * axis.length()).max(reach / 1.5);
    handles.push(Look::Size, name, at, move |gesture| {
        let grown = value + (gesture.to - gesture.from).dot(axis) / axis.length_squared();
        vec![set(&place, field, round_to(grown.max(0.0), precision(axis.length())))]
    });
}
