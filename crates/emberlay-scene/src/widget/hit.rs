//! Which node is at a point, and where a node is.

use emberlay::Rect;
use glam::Vec2;

use super::{SceneWidget, mistakes::mistake};

/// The node at a point of a [widget](SceneWidget), by the names of it and of the nodes above it.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneHit {
    /// From the innermost.
    names: Vec<String>,
}

impl SceneHit {
    /// The name of the node, or else of the nearest one above it that has a name. Empty if none has.
    pub fn node(&self) -> &str {
        self.names().next().unwrap_or_default()
    }

    /// Whether the node or one above it has this name.
    pub fn is_in(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    /// The names of the node and of those above it, from the innermost.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }
}

impl SceneWidget {
    /// The topmost node at a point, by the scene's own clips, masks and tilts. Opacity does not count.
    pub fn hit(&mut self, point: Vec2) -> Option<SceneHit> {
        let scene = self.scene.as_mut().filter(|_| point.is_finite())?;
        let node = scene.node_at(point, self.playing.pixel_ratio, self.hit_list.get_or_insert_default())?;
        let tree = scene.tree();
        let named = tree.ancestry(node).filter(|&id| !tree[id].desc.name.is_empty());
        Some(SceneHit { names: named.map(|id| tree.full_name(id).into_owned()).collect() })
    }

    /// The upright rectangle around where the first node of this name is seen.
    pub fn node_rect(&mut self, node: &str) -> Option<Rect> {
        let scene = self.scene.as_mut()?;
        let found = scene.find_all(node).map_err(|unknown| self.mistakes.report(mistake(scene, unknown))).ok()?;
        scene.lay_out();
        Some(scene.node(*found.first()?)?.bounds())
    }
}
