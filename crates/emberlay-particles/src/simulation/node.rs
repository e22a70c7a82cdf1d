//! What a host tells a simulation of its node and its world.

use glam::{Affine2, Vec2};

use super::Simulation;
use crate::{
    modules::ShapeKind,
    space::{Outline, Pose, Space},
};

impl Simulation {
    /// Says where the node is in its world. Both spaces are in effect units, with y up.
    ///
    /// The next advance spreads its births along the way from the last place. The first place is no movement, and nor
    /// is the first after a restart.
    pub fn set_transform(&mut self, world_from_effect: Affine2) {
        if !world_from_effect.is_finite() {
            return;
        }
        if world_from_effect != self.pose.transform {
            if self.settled == Some(true) {
                self.moved_from.get_or_insert(self.pose);
            }
            self.pose = self.pose.with_transform(world_from_effect);
            // Only what lies in the world is drawn differently for it.
            self.drawn &= self.parts.iter().all(|part| part.space == Space::Local);
        }
        self.settled.get_or_insert(false);
    }

    /// Like [`set_transform`](Self::set_transform), but a jump: nothing is emitted or inherited along the way.
    pub fn teleport(&mut self, world_from_effect: Affine2) {
        self.set_transform(world_from_effect);
        self.moved_from = None;
        self.last_target = None;
    }

    /// Ends the trails and ribbons that lead from the world to the node, so that they do not stretch across a jump.
    pub fn cut_strips(&mut self) {
        for (state, emitter) in self.states.iter_mut().zip(&self.program.0.emitters) {
            state.cut_strips(emitter);
        }
        self.drawn = false;
    }

    /// Changes to another world, so that what was left behind in the old one stays where it shows.
    pub fn rebase(&mut self, new_from_old: Affine2) {
        if new_from_old.is_finite() && new_from_old != Affine2::IDENTITY {
            let change = Pose::new(new_from_old);
            for pose in self.moved_from.iter_mut().chain([&mut self.pose]) {
                *pose = Pose::new(new_from_old * pose.transform);
            }
            for (state, emitter) in self.states.iter_mut().zip(&self.program.0.emitters) {
                state.rebase(emitter, &change, &self.pose);
            }
            self.drawn = false;
        }
    }

    /// Says which point of a larger world its own world counts from. Only [`particles`](Self::particles) adds it.
    #[doc(hidden)]
    pub fn set_origin(&mut self, origin: Vec2) {
        self.origin = origin;
    }

    /// The node's box, around the origin, and its corner radii clockwise from the top left, in effect units.
    ///
    /// Local particles that were born on its border move with their place on it.
    pub fn set_box(&mut self, size: Vec2, radii: [f32; 4]) {
        let before = Outline { size: self.outline.size, radii: self.outline.radii, ..Outline::default() };
        self.outline.set_box(size, radii);
        if (before.size, before.radii) != (self.outline.size, self.outline.radii) {
            self.follow_outline(ShapeKind::NodeBorder, &before);
        }
    }

    /// The line that the node draws, in effect units from its centre with y up. A point that is not finite is a gap.
    ///
    /// Local ribbons that were born on it move with their places on it.
    pub fn set_line(&mut self, points: impl IntoIterator<Item = Vec2>, closed: bool) {
        let before = Outline { line: std::mem::take(&mut self.outline.line), ..Outline::default() };
        self.outline.line = std::mem::take(&mut self.spare_line);
        self.outline.set_line(points.into_iter(), closed);
        if before.line != self.outline.line {
            self.follow_outline(ShapeKind::NodeLine, &before);
        }
        self.spare_line = before.line;
    }

    fn follow_outline(&mut self, changed: ShapeKind, before: &Outline) {
        for (state, emitter) in self.states.iter_mut().zip(&self.program.0.emitters) {
            if emitter.shape.desc.kind == changed && emitter.rows.anchor.is_some() {
                state.follow_outline(emitter, before, &self.outline);
                self.drawn = false;
            }
        }
    }

    /// Where attracted particles fly, in effect units from the node's centre with y up.
    pub fn set_target(&mut self, target: Option<Vec2>) {
        if self.program.0.attracts && target.is_none_or(Vec2::is_finite) {
            if target.is_some() && self.asleep {
                self.set_asleep(false);
            }
            self.target = target;
        }
    }

    /// The viewport's width in effect units, which a particle's size limits are shares of. Until set, there are none.
    pub fn set_viewport_width(&mut self, width: f32) {
        if width.is_finite() && width.max(0.0) != self.viewport_width {
            self.viewport_width = width.max(0.0);
            self.drawn = false;
        }
    }
}
