//! The spaces that a particle passes through.
//!
//! - The **emitter's** has its own axes and none of its scale.
//! - The **node's** is the effect's, turned so that the view looks along +z.
//! - The **world** is the node's, moved by the host's transform. Its z also points into the screen.
//!
//! A particle is **simulated** in its emitter's space or in the world, and **drawn** in the node's or in the world.
//! In the world it keeps the scale that its node had at its birth, and its velocity is stored without that scale.

use glam::{Affine3A, EulerRot, Mat3A, Vec3, Vec3A};

use crate::{
    Effect, Emitter, Scaling, Space, View,
    lanes::{F, Simd},
    simulate::Pose,
};

/// Degrees about z, then x, then y.
pub fn rotation(degrees: Vec3) -> Mat3A {
    Mat3A::from_euler(EulerRot::YXZ, degrees.y.to_radians(), degrees.x.to_radians(), degrees.z.to_radians())
}

/// A scale that can be undone: an axis that is flattened keeps a trace of its length.
pub fn scaling(scale: Vec3) -> Mat3A {
    Mat3A::from_diagonal(scale.abs().max(Vec3::splat(1e-5)).copysign(scale))
}

/// The inverse, or zero if there is none.
pub fn invert(transform: Affine3A) -> Affine3A {
    Some(transform.inverse()).filter(Affine3A::is_finite).unwrap_or(Affine3A::ZERO)
}

pub fn affine(matrix3: Mat3A, translation: impl Into<Vec3A>) -> Affine3A {
    Affine3A { matrix3, translation: translation.into() }
}

/// At least the most that the matrix lengthens any vector by.
pub fn stretch_of(matrix: Mat3A) -> f32 {
    let squared = (matrix.transpose() * matrix).abs();
    (squared.x_axis + squared.y_axis + squared.z_axis).max_element().sqrt()
}

/// A [`View`].
#[derive(Clone, Copy, Debug)]
pub struct Eye {
    pub node_from_effect: Mat3A,
    pub distance: Option<f32>,
}

impl Eye {
    /// The most that perspective enlarges anything.
    pub const MOST_ZOOM: f32 = 20.0;

    pub fn new(view: &View) -> Self {
        Self { node_from_effect: rotation(Vec3::new(view.tilt, view.turn, 0.0)).transpose(), distance: view.distance }
    }

    /// How much larger things look at this depth.
    #[inline]
    pub fn zoom(&self, depth: f32) -> f32 {
        self.distance.map_or(1.0, |distance| distance / (distance + depth).max(distance / Self::MOST_ZOOM))
    }

    /// The eye's place in the space that is drawn in, if there is perspective.
    pub fn position(&self, space: Space, pose: &Pose) -> Option<Vec3A> {
        let eye = Vec3A::NEG_Z * self.distance?;
        Some(if space == Space::World { pose.world_from_node().transform_point3a(eye) } else { eye })
    }

    /// [`zoom`](Self::zoom) for an eye at this position.
    #[inline(always)]
    pub fn zoom_lanes<S: Simd>(eye: Vec3A, depth: F<S>) -> F<S> {
        -eye.z / (depth - eye.z).max(-eye.z / Self::MOST_ZOOM)
    }
}

/// Where an emitter is.
#[derive(Clone, Debug)]
pub struct Spaces {
    pub space: Space,
    pub node_from_emitter: Affine3A,
    pub emitter_from_node: Affine3A,
    pub eye: Eye,
    /// The emitter's turn in the effect.
    pub orientation: Mat3A,
    /// The scale that acts only on where particles are born.
    pub shape_scale: Mat3A,
    /// The scale that acts on their size.
    pub size_scale: Vec3A,
}

impl Spaces {
    pub fn new(effect: &Effect, emitter: &Emitter) -> Self {
        let (eye, orientation) = (Eye::new(&effect.view), rotation(emitter.orientation));
        let own = orientation * scaling(emitter.scale);
        let whole = scaling(effect.scale) * own;
        let (linear, shape_scale) = match emitter.scaling {
            Scaling::Hierarchy => (whole, Mat3A::IDENTITY),
            Scaling::Local => (own, Mat3A::IDENTITY),
            Scaling::Shape => (orientation, orientation.transpose() * whole),
        };
        let node_from_emitter =
            affine(eye.node_from_effect, Vec3::ZERO) * affine(linear, effect.scale * emitter.position);
        Self {
            space: emitter.space,
            node_from_emitter,
            emitter_from_node: invert(node_from_emitter),
            eye,
            orientation,
            shape_scale,
            size_scale: Vec3A::new(linear.x_axis.length(), linear.y_axis.length(), linear.z_axis.length()),
        }
    }

    pub fn is_world(&self) -> bool {
        self.space == Space::World
    }

    /// One scale for what has no axes of its own, such as a trail's width.
    pub fn width_scale(&self) -> f32 {
        (self.size_scale.x + self.size_scale.y) / 2.0
    }

    pub fn simulated_from_node(&self, pose: &Pose) -> Affine3A {
        if self.is_world() { pose.world_from_node() } else { self.emitter_from_node }
    }

    pub fn simulated_from_emitter(&self, pose: &Pose) -> Affine3A {
        if self.is_world() { pose.world_from_node() * self.node_from_emitter } else { Affine3A::IDENTITY }
    }

    /// From where particles are simulated to the node's space, or to the world.
    pub fn simulated_to(&self, space: Space, pose: &Pose) -> Affine3A {
        match (self.space, space) {
            (Space::Local, Space::Local) => self.node_from_emitter,
            (Space::Local, Space::World) => pose.world_from_node() * self.node_from_emitter,
            (Space::World, Space::Local) => invert(pose.world_from_node()),
            (Space::World, Space::World) => Affine3A::IDENTITY,
        }
    }

    /// From where particles are simulated to where they are drawn.
    pub fn drawn_from_simulated(&self) -> &Affine3A {
        if self.is_world() { &Affine3A::IDENTITY } else { &self.node_from_emitter }
    }

    pub fn simulated_from_drawn(&self) -> &Affine3A {
        if self.is_world() { &Affine3A::IDENTITY } else { &self.emitter_from_node }
    }

    /// Turns a module's vector, given along the emitter's axes or the world's, into a stored velocity.
    pub fn velocity_from(&self, axes: Space, pose: &Pose) -> Mat3A {
        let (view, linear) = (self.eye.node_from_effect, self.node_from_emitter.matrix3);
        match (self.space, axes) {
            (Space::Local, Space::Local) => Mat3A::IDENTITY,
            (Space::Local, Space::World) => (view * self.orientation).transpose() * pose.unturn * view,
            (Space::World, Space::Local) => pose.turn * linear,
            (Space::World, Space::World) => linear * self.orientation.transpose(),
        }
    }

    /// Down the world, in the node's space, with length 1.
    pub fn down_in_node(eye: &Eye, pose: &Pose) -> Vec3A {
        (pose.unturn * -eye.node_from_effect.y_axis).normalize_or_zero()
    }

    /// What a gravity of 1 adds to a stored velocity in a second.
    pub fn down(&self, pose: &Pose) -> Vec3A {
        match self.space {
            Space::Local => self.emitter_from_node.matrix3 * Self::down_in_node(&self.eye, pose),
            Space::World => -self.eye.node_from_effect.y_axis,
        }
    }
}
