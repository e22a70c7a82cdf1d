//! The components of the UIEffect package, versions 5 and 4, as filters and timelines.
//!
//! A graphic's components are first read into one [`Settings`], in the terms of version 5. Its nodes are a plain function
//! of those and of the [`Area`], and which nodes and filters there are depends on modes, not on amounts. So a tween or a
//! clip finds its tracks by converting again with another amount.

mod area;
mod colors;
mod components;
mod filters;
mod gradation;
mod layers;
mod settings;
mod target;
mod textures;
mod transition;
mod tween;
mod version4;

use emberlay::{Blend, Color};
use emberlay_scene::desc::NodeDesc;
use glam::Vec2;

pub(super) use self::tween::restarts_tween;
use self::{components::Found, layers::Layers};
use super::{Screen, animated::name_parts};
use crate::source::GameObject;

impl Screen<'_> {
    /// A graphic's drawing, as the UIEffect components beside it change it.
    pub(super) fn with_effects(&self, object: &GameObject, drawing: NodeDesc) -> NodeDesc {
        let Some(Found { settings, root, sampling_scale, tween, component }) = self.find_effects(object) else {
            return drawing;
        };
        let area = self.area(object, root, sampling_scale, component);
        let split = settings.target.map(|target| self.split_by_target(object, &drawing, &target, &settings));
        let layers = Layers { name: &self.names[&object.id], area: &area, drawing, split };
        let mut node = layers.node(&settings);
        if let Some(tween) = tween {
            let at_rate = |rate| layers.node(&settings.at_rate(rate, tween.driven));
            node.motion = tween.motion(at_rate).map(Box::new);
        }
        if object.is_animated() {
            node.children.iter_mut().filter(|layer| !layer.name.is_empty()).for_each(name_parts);
        }
        node
    }
}

/// Whether a game object's own node can show a drawing, whose effects must not reach the children.
pub(super) fn can_merge(drawing: &NodeDesc, node: &NodeDesc) -> bool {
    let has_look = !drawing.filters.is_empty() || drawing.blend != Blend::Alpha;
    drawing.motion.is_none() && drawing.scale == Vec2::ONE && (!has_look || node.children.is_empty())
}

/// To four decimals, which also takes the noise off a number that should be 0.
fn rounded(number: f32) -> f32 {
    (number * 1e4).round() / 1e4 + 0.0
}

fn rounded_pair(pair: Vec2) -> Vec2 {
    pair.map(rounded)
}

fn opaque(color: Color) -> Color {
    color.with_alpha(1.0)
}
