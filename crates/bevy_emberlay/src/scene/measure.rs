//! Gives a node with no size that of its scene.

use bevy::{
    prelude::*,
    ui::{ContentSize, Measure, MeasureArgs, NodeMeasure},
};

use super::{UiScene, UiScenePlayer};

/// A scene's design size, in physical pixels.
struct DesignSize(Vec2);

impl Measure for DesignSize {
    /// A length that the node states brings the other to the design's shape. One that its parent stretches does not,
    /// or a scene in a tall row would be as much too wide.
    fn measure(&mut self, args: MeasureArgs) -> Vec2 {
        let stated = args.style.size;
        let width = args.available_width.into_option().filter(|_| !stated.width.is_auto());
        let height = args.available_height.into_option().filter(|_| !stated.height.is_auto());
        let factor = width.map(|width| width / self.0.x).or(height.map(|height| height / self.0.y));
        self.0 * factor.filter(|factor| factor.is_finite()).unwrap_or(1.0)
    }
}

/// Text and images measure their own nodes.
type Unmeasured = (With<UiScene>, Without<Text>, Without<ImageNode>);

pub(super) fn measure_scenes(
    mut scenes: Query<(&mut UiScenePlayer, &mut ContentSize, &ComputedUiRenderTargetInfo), Unmeasured>,
) {
    for (mut player, mut content_size, target) in &mut scenes {
        let player = player.bypass_change_detection();
        let size = player.widget.natural_size().map(|size| size * target.scale_factor());
        if std::mem::replace(&mut player.measured, size) != size {
            match size {
                Some(size) => content_size.set(NodeMeasure::Custom(Box::new(DesignSize(size)))),
                None => content_size.clear(),
            }
        }
    }
}
