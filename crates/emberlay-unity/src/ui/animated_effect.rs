//! An effect that clips animate, as a scene of its own.

use emberlay::{Rect, motion::KeyValue};
use emberlay_scene::desc::{Anchor, ColorSpace, EffectDesc, NodeDesc, NodeSize, SceneDesc};
use glam::Vec2;

use super::{Screen, rig::Rig};
use crate::{
    Cause,
    effect::{self, Staging, tidy},
    report::Report,
};

/// The share of its size that is left on each side of what shows.
const MARGIN: f32 = 0.15;
/// For what has no size, and at most.
const SIDES: [f32; 2] = [64.0, 4096.0];

impl Screen<'_> {
    pub(super) fn animated_effect(&self, report: &Report) -> Result<SceneDesc, Cause> {
        let staged = || effect::staged_file(self.hierarchy, self.assets, report, Staging::Preview);
        let (builder, whole) = self.animations.with_neutral_poses(|_, _| true, staged);
        let nodes = self.rig_nodes(Rig::new(&builder, &whole, EffectDesc::new()))?;
        let shown = effect::shown_rect(&whole, self.assets).unwrap_or(Rect::from_size(Vec2::ZERO));
        let ways = ways(&nodes);
        let shown = Rect::new(shown.min + ways.min, shown.max + ways.max);
        let origin = NodeDesc::new()
            .anchor(Anchor::Center)
            .size(NodeSize::px(0.0, 0.0))
            .pos((-shown.center()).round().map(tidy));
        let size = (shown.size() * (1.0 + 2.0 * MARGIN)).ceil().clamp(Vec2::splat(SIDES[0]), Vec2::splat(SIDES[1]));
        let color_space = if self.assets.settings.is_linear { ColorSpace::Linear } else { ColorSpace::Gamma };
        Ok(SceneDesc::new().size(size).color_space(color_space).children([origin.children(nodes)]))
    }
}

/// A box around the origin that holds each move of each node by a key.
fn ways(nodes: &[NodeDesc]) -> Rect {
    let mut all = Vec::from_iter(nodes);
    for index in 0.. {
        let Some(&node) = all.get(index) else { break };
        all.extend(&node.children);
    }
    let mut moves = vec![Vec2::ZERO];
    for owner in &all {
        for track in owner.motion.iter().flat_map(|motion| &motion.timelines).flat_map(|timeline| &timeline.tracks) {
            let moved =
                all.iter().find(|node| node.name == track.node).filter(|_| !track.node.is_empty()).unwrap_or(owner);
            let axes = match &*track.property.to_string() {
                "pos" => Vec2::ONE,
                "pos.x" => Vec2::X,
                "pos.y" => Vec2::Y,
                _ => continue,
            };
            moves.extend(track.keys.iter().map(|key| match &key.value {
                KeyValue::Number(number) => (*number as f32 - moved.pos) * axes,
                KeyValue::Numbers(numbers) => Vec2::from_slice(numbers) - moved.pos,
                KeyValue::Flag(_) | KeyValue::Text(_) => Vec2::ZERO,
            }));
        }
    }
    Rect::from_points(moves)
}
