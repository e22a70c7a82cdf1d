//! An effect that clips animate, as a scene of its own.

use emberlay::Rect;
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
        let mut shown = effect::shown_rect(&whole, self.assets);
        self.animations.for_each_pose(|| {
            let posed = builder.build().view(whole.view.clone()).pixels_per_unit(whole.pixels_per_unit);
            shown = shown.into_iter().chain(effect::shown_rect(&posed, self.assets)).reduce(Rect::union);
        });
        let shown = shown.unwrap_or(Rect::from_size(Vec2::ZERO));
        let origin = NodeDesc::new()
            .anchor(Anchor::Center)
            .size(NodeSize::px(0.0, 0.0))
            .pos((-shown.center()).round().map(tidy));
        let size = (shown.size() * (1.0 + 2.0 * MARGIN)).ceil().clamp(Vec2::splat(SIDES[0]), Vec2::splat(SIDES[1]));
        let color_space = if self.assets.settings.is_linear { ColorSpace::Linear } else { ColorSpace::Gamma };
        Ok(SceneDesc::new().size(size).color_space(color_space).children([origin.children(nodes)]))
    }
}
