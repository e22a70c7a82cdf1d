//! Turns and moves in depth, as a canvas's camera shows them.
//!
//! A node is flat in its parent, so each rectangle is projected onto its parent's plane, from where the eye is for that
//! parent. A tilt has its vanishing point at the node's own pivot, and the camera's is in the middle of the screen. The
//! difference between the two is affine, and goes into the node's rotation, scale and skew.

use std::f32::consts::{PI, TAU};

use emberlay::look::Tilt;
use emberlay_scene::desc::NodeDesc;
use glam::{Affine3A, Mat2, Mat3, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::{Screen, camera::Camera};
use crate::{
    effect::tidy,
    source::{GameObject, NodeId},
};

const FLIP_Y: Vec2 = Vec2::new(1.0, -1.0);
// A canvas's `m_RenderMode`.
const SCREEN_CAMERA: i64 = 1;
const WORLD_SPACE: i64 = 2;
/// A normal that leans by less than this, about 0.06 degrees, faces the eye or faces away.
const MIN_LEAN: f32 = 1e-3;
/// A rectangle that is nearer to the eye than this share of its parent's distance is not projected.
const NEAREST: f32 = 0.02;
/// Within this cosine of edge on, a tilted picture is too thin to be stretched into the camera's view of it.
const THINNEST: f32 = 0.3;
/// A picture that is off by less than this share of its size needs no note.
const UNNOTICED: f32 = 0.05;

/// How a rectangle looks in its parent. All of it has y down.
pub(super) struct Seen {
    /// From where the layout puts the pivot.
    pub shift: Vec2,
    /// Acts after the tilt.
    pub matrix: Mat2,
    /// In degrees, with the distance of the eye.
    pub tilt: Option<(Vec2, f32)>,
}

impl Seen {
    /// Gives a node all but the matrix.
    pub fn shift_and_tilt(&self, node: &mut NodeDesc) {
        let round = |number: f32| tidy((number * 1e3).round() / 1e3);
        node.pos = (node.pos + self.shift).map(round);
        if let Some((angles, distance)) = self.tilt {
            node.tilt = angles.map(round);
            node.perspective = round(distance);
        }
    }
}

impl Screen<'_> {
    /// From a rectangle's pivot to that of its outermost rectangle.
    pub(super) fn canvas_from_pivot(&self, id: NodeId) -> Affine3A {
        let top = self.top_of(id).id;
        let nested = self.hierarchy.ancestry(id).take_while(|above| above.id != top);
        nested.fold(Affine3A::IDENTITY, |below, above| {
            Affine3A::from_scale_rotation_translation(above.scale(), above.rotation(), self.pivot_in_parent(above))
                * below
        })
    }

    fn top_of(&self, id: NodeId) -> &GameObject<'_> {
        self.hierarchy.ancestry(id).filter(|above| above.is_rect()).last().unwrap_or(self.object(id))
    }

    /// From the parent's pivot.
    fn pivot_in_parent(&self, object: &GameObject) -> Vec3 {
        let rect = self.rect_now(object);
        (self.anchor_offset(object, rect) + rect.position).extend(object.position().z)
    }

    /// Where a canvas is seen from, in its own homogeneous coordinates. Without perspective that is infinitely far.
    fn eye(&self, top: &GameObject) -> Vec4 {
        let has_perspective = |camera: &Camera| !camera.is_orthographic();
        let in_front = || {
            let canvas = top.component("Canvas")?;
            match canvas.integer("m_RenderMode", 0) {
                SCREEN_CAMERA => {
                    let camera = Camera::of(self.hierarchy, self.object(self.target(canvas, "m_Camera")?));
                    Some(Vec3::NEG_Z * self.size(top.id).y / camera.filter(has_perspective)?.height_at(1.0))
                }
                WORLD_SPACE => {
                    let camera = Camera::on_screen(self.hierarchy).into_iter().find(|camera| camera.sees(top));
                    let position = camera.filter(has_perspective)?.point_at(0.0);
                    let from_saved_pivot = self.hierarchy.world_from_local(top.id).inverse().transform_point3(position);
                    let pivots = top.transform.vec2("m_Pivot", Vec2::splat(0.5)) - self.rects[top.id].pivot;
                    Some(from_saved_pivot + (pivots * self.size(top.id)).extend(0.0))
                }
                _ => None,
            }
        };
        in_front().map_or(Vec4::NEG_Z, |eye| eye.extend(1.0))
    }

    /// A game object's rotation, scale and depth as its canvas's camera sees them.
    pub(super) fn seen(&self, object: &GameObject) -> Seen {
        let local = Mat3::from_quat(object.rotation()) * Mat3::from_diagonal(object.scale());
        let flip = Mat2::from_diagonal(FLIP_Y);
        let from_front = Seen { shift: Vec2::ZERO, matrix: flip * Mat2::from_mat3(local) * flip, tilt: None };
        let top = self.top_of(object.id);
        let normal = object.rotation() * Vec3::Z;
        let is_in_plane = normal.xy().length() < MIN_LEAN && object.position().z == 0.0;
        // An effect holds its own turns in depth.
        let parent = object.parent.filter(|_| top.id != object.id && !self.is_in_effect(object));
        let Some(parent) = parent.filter(|_| !is_in_plane || self.is_turning(object)) else { return from_front };

        let eye = Mat4::from(self.canvas_from_pivot(parent).inverse()) * self.eye(top);
        let pivot = self.pivot_in_parent(object);
        // A point lands on the parent's plane at `(xy - toward * z) / (1 + nearness * z)`.
        let toward = eye.xy() / eye.z;
        let nearness = -eye.w / eye.z;
        let depth = 1.0 + nearness * pivot.z;
        if !(toward.is_finite() && depth.is_finite() && depth > NEAREST) {
            if depth <= NEAREST {
                object
                    .transform
                    .get("m_LocalPosition")
                    .approximated("it lies behind the camera, and is shown on its canvas");
            }
            return from_front;
        }
        let seen_pivot = (pivot.xy() - toward * pivot.z) / depth;
        let project = |axis: Vec3| (axis.xy() - (toward + seen_pivot * nearness) * axis.z) / depth;
        let matrix = flip * Mat2::from_cols(project(local.x_axis), project(local.y_axis)) * flip;
        let flat = Seen { shift: (seen_pivot - pivot.xy()) * FLIP_Y, matrix, tilt: None };
        if nearness == 0.0 || (normal.xy().length() < MIN_LEAN && !self.is_turning(object)) {
            return flat;
        }
        tilted(object, local / depth, flat, nearness)
    }

    /// Whether a clip turns it in depth. Its tilt then follows its angles at every one of them.
    fn is_turning(&self, object: &GameObject) -> bool {
        self.animations.turned_axes(object.id).any(|axis| axis < 2)
    }
}

/// Splits a view into a tilt and what is left. `nearness` is one over the distance of the eye, and negative from behind.
/// `local` is the game object's rotation and scale, as large as they look at its depth.
fn tilted(object: &GameObject, local: Mat3, flat: Seen, nearness: f32) -> Seen {
    let normal = object.rotation() * Vec3::Z;
    let sine = normal.xy().length();
    // How fast the rectangle recedes along its own two axes.
    let receding = Vec2::new(local.x_axis.z, -local.y_axis.z) * nearness.signum();
    let scale = if sine < MIN_LEAN { local.x_axis.length() } else { receding.length() / sine };
    let lean = receding.normalize_or_zero() * sine;
    let angles = nearest_angles(Vec2::new(-lean.y.clamp(-1.0, 1.0).asin(), lean.x.atan2(normal.z)), object);
    let distance = (scale * nearness.abs()).recip().clamp(Tilt::MIN_PERSPECTIVE, Tilt::MAX_PERSPECTIVE);

    let turn = Mat3::from_rotation_x(-angles.x) * Mat3::from_rotation_y(-angles.y);
    let flip = Mat3::from_diagonal(FLIP_Y.extend(1.0));
    let solid = Mat3::from_cols(local.x_axis, local.y_axis, normal * scale * nearness.signum());
    // What is left in the middle of the screen. Edge on, a tilt has no inverse, so near there the rest eases into this.
    let in_middle = Mat2::from_mat3(flip * solid * flip * turn.transpose());
    let squeeze = Mat2::from_mat3(turn);
    let adjugate = Mat2::from_cols_array(&[squeeze.y_axis.y, -squeeze.x_axis.y, 0.0, squeeze.x_axis.x]);
    let inverse = adjugate * (normal.z / (normal.z * normal.z).max(THINNEST * THINNEST));
    let matrix = in_middle + (flat.matrix - in_middle * squeeze) * inverse;
    if !(matrix * squeeze).abs_diff_eq(flat.matrix, UNNOTICED * scale) && normal.z.abs() < THINNEST {
        object
            .transform
            .get("m_LocalRotation")
            .approximated("nearly edge on, it looks as it would in the middle of the screen");
    }
    Seen { matrix, tilt: Some((angles.map(f32::to_degrees), distance)), ..flat }
}

/// Of all the tilts that look like this one, that which is nearest to the angles in Unity's inspector. In radians.
fn nearest_angles(angles: Vec2, object: &GameObject) -> Vec2 {
    let wanted = object.euler_angles().xy().map(f32::to_radians) * FLIP_Y;
    let [first, second] = [angles, Vec2::new(PI - angles.x, PI + angles.y)]
        .map(|angles| angles + ((wanted - angles) / TAU).round() * TAU);
    if second.distance(wanted) < first.distance(wanted) - MIN_LEAN { second } else { first }
}
