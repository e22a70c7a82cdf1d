//! Lines whose ends follow nodes, and nodes that ride lines.

use glam::Vec2;

use super::{NodeId, Tree};

impl Tree {
    pub fn follow(&mut self) {
        // A rider may be the end of a line that comes before it, and the other way round.
        for _ in 0..2 {
            let mut moved = false;
            for index in 0..self.followers.len() {
                let id = self.followers[index];
                if self.ride(id) | self.move_line_ends(id) {
                    self.invalidate_reach(id);
                    moved = true;
                }
            }
            if !moved {
                break;
            }
        }
    }

    fn move_line_ends(&mut self, id: NodeId) -> bool {
        let node = &self[id];
        let Some(desc) = &node.desc.line else { return false };
        let [from, to] = [&desc.from, &desc.to].map(|name| Some(self.center_in(node.link(name.as_deref())?, id)));
        let node = &mut self.nodes[id];
        let Some(line) = node.content.line.as_mut().filter(|_| self.budget.allows(0)) else { return false };
        let before = (line.bounds(), line.length());
        line.set_ends(from.map(quantize), to.map(quantize));
        let moved = before != (line.bounds(), line.length());
        node.count_made(&mut self.budget);
        moved
    }

    fn ride(&mut self, id: NodeId) -> bool {
        let node = &self[id];
        let Some(ride) = &node.desc.ride else { return false };
        let place = node.link(Some(&ride.line)).and_then(|carrier| {
            let line = self[carrier].content.line.as_ref()?;
            let point = line.point_at(ride.along * line.length())?;
            let from_line = self.scene_from_surroundings(id).inverse() * self.scene_from(carrier);
            let turn = if ride.turn { from_line.transform_vector2(point.tangent.as_dvec2()).to_angle() } else { 0.0 };
            Some((from_line.transform_point2(point.position.as_dvec2()), turn)).filter(|_| from_line.is_finite())
        });
        std::mem::replace(&mut self[id].pose.ride, place) != place
    }
}

/// Drops the rounding errors of the way through the root, so that a line is not tessellated again while it scrolls.
fn quantize(point: Vec2) -> Vec2 {
    // Far coarser than those errors, and too fine to see.
    const STEPS_PER_PIXEL: f32 = 16.0;
    (point * STEPS_PER_PIXEL).round() / STEPS_PER_PIXEL
}
