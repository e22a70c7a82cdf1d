//! The transforms between one emitter's spaces.

use emberlay_base::describe::Describe;
use glam::{Affine3A, Mat3A, Vec3A};
use serde::{Deserialize, Serialize};

use super::{pose::Pose, transforms::invert, view::CompiledView};

/// What positions or directions are relative to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Space {
    /// The emitter, which moves with its node.
    #[default]
    Local,
    /// The world: an ancestor of the node, by default the nearest scrolled content.
    World,
}

/// What an emitter's scale acts on. The node's scale and the UI's always act on everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Scaling {
    /// The emitter's scale and the effect's act on shape, motion and size.
    #[default]
    Hierarchy,
    /// The emitter's scale does, and the effect's is ignored.
    Local,
    /// Both act only on where particles are born.
    Shape,
}

/// Where an emitter is.
#[derive(Clone, Debug)]
pub struct Spaces {
    pub space: Space,
    pub node_from_emitter: Affine3A,
    pub emitter_from_node: Affine3A,
    pub view: CompiledView,
    /// The emitter's rotation in the effect.
    pub orientation: Mat3A,
    /// The scale that acts only on where particles are born.
    pub shape_scale: Mat3A,
    /// The scale that acts on their size.
    pub size_scale: Vec3A,
}

impl Spaces {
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
        let view = self.view.node_from_effect;
        let linear = self.node_from_emitter.matrix3;
        match (self.space, axes) {
            (Space::Local, Space::Local) => Mat3A::IDENTITY,
            (Space::Local, Space::World) => (view * self.orientation).transpose() * pose.inverse_rotation * view,
            (Space::World, Space::Local) => pose.rotation * linear,
            (Space::World, Space::World) => linear * self.orientation.transpose(),
        }
    }

    /// The eye's place in the space that is drawn in, if there is perspective.
    pub fn eye_position(&self, space: Space, pose: &Pose) -> Option<Vec3A> {
        let view = Vec3A::NEG_Z * self.view.distance?;
        Some(if space == Space::World { pose.world_from_node().transform_point3a(view) } else { view })
    }

    /// Down the world, in the node's space, with length 1.
    #[inline(always)]
    pub fn down_in_node(view: &CompiledView, pose: &Pose) -> Vec3A {
        (pose.inverse_rotation * -view.node_from_effect.y_axis).normalize_or_zero()
    }

    /// What a gravity of 1 adds to a stored velocity in a second.
    #[inline(always)]
    pub fn down(&self, pose: &Pose) -> Vec3A {
        match self.space {
            Space::Local => self.emitter_from_node.matrix3 * Self::down_in_node(&self.view, pose),
            Space::World => -self.view.node_from_effect.y_axis,
        }
    }
}
