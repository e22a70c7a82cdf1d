//! Where a node is seen, through its own tilt and those of its ancestors. The painter does the same for pictures.

use glam::{DAffine2, DMat3, Vec2};

use super::{Node, NodeId, Tree};
use crate::desc::Face;

/// The way from a node's coordinates to the root's.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    /// The plane is that of the nearest tilted node, or else the root's.
    scene_from_plane: DMat3,
    plane_from_local: DAffine2,
    /// While the plane's back is seen: what makes a back face in it read the right way round.
    back_mirror: Option<DAffine2>,
    /// Whether the node or an ancestor is on a side that is not seen.
    pub is_turned_away: bool,
}

impl Sight {
    const ROOT: Self = Self {
        scene_from_plane: DMat3::IDENTITY,
        plane_from_local: DAffine2::IDENTITY,
        back_mirror: None,
        is_turned_away: false,
    };

    /// Where a point of the node is seen, unless it is behind the eye.
    pub fn point(&self, point: Vec2) -> Option<Vec2> {
        let seen = self.scene_from_plane * self.plane_from_local.transform_point2(point.as_dvec2()).extend(1.0);
        (seen.z > 0.0).then(|| (seen.truncate() / seen.z).as_vec2())
    }

    /// The sight of a node that is placed in these coordinates.
    fn enter(mut self, node: &Node) -> Self {
        let look = node.look();
        self.plane_from_local *= node.transform();
        self.is_turned_away |= node.is_turned_away(self.back_mirror.is_some());
        if let (Face::Back, Some(mirror)) = (look.face, &mut self.back_mirror) {
            self.plane_from_local = std::mem::take(mirror) * self.plane_from_local;
        }
        if look.tilt.is_flat() {
            return self;
        }
        let tilt = look.tilt.seen_from_node(look.tilt.pivot(node.rect())).as_dmat3();
        Self {
            scene_from_plane: self.scene_from_plane * self.plane_from_local * tilt,
            plane_from_local: DAffine2::IDENTITY,
            back_mirror: look.tilt.shows_back().then(|| look.tilt.back_mirror(node.rect().center()).as_daffine2()),
            is_turned_away: self.is_turned_away,
        }
    }
}

impl Node {
    /// Whether the node is on the other side of the nearest tilted ancestor, or hides its own back.
    pub fn is_turned_away(&self, is_back_seen: bool) -> bool {
        let other_side = if is_back_seen { Face::Front } else { Face::Back };
        self.desc.face == other_side || (self.desc.hide_back && self.look().tilt.shows_back())
    }
}

impl Tree {
    pub fn sight(&self, id: NodeId) -> Sight {
        let node = &self[id];
        let Some(parent) = node.parent else { return Sight::ROOT.enter(node) };
        let mut outer = self.sight(parent);
        if !node.in_mask {
            outer.plane_from_local *= DAffine2::from_translation(-self[parent].pose.scroll);
        }
        outer.enter(node)
    }
}
