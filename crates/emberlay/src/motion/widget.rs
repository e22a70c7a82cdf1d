//! What a timeline can change about any widget of a host.

use glam::Vec2;

use super::{Cast, NodeTree};
use crate::{
    describe::{Describe, FieldPath, InvalidValue},
    effect::NodeKey,
    look::{Filter, MAX_FILTERS, Tilt},
};

/// How a host's own widget is shown. The fields have the names and meanings of a scene's node, so one motion fits both.
///
/// By itself it is a [`Cast`] of one node.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct WidgetPose {
    /// The offset from where the layout puts the widget.
    #[describe(unit = Pixels)]
    pub pos: Vec2,
    /// Degrees clockwise, about the widget's centre.
    #[describe(unit = Degrees)]
    pub rotation: f32,
    /// About the widget's centre.
    #[describe(default = Vec2::ONE)]
    pub scale: Vec2,
    /// Multiplies the alpha of the widget and all in it.
    #[describe(default = 1.0, range = 0..=1)]
    pub opacity: f32,
    /// Whether the widget is not shown.
    pub hidden: bool,
    /// Turns the widget in depth, as CSS's `rotateX(x) rotateY(y)` does.
    #[describe(unit = Degrees)]
    pub tilt: Vec2,
    /// The distance of the eye from a tilted widget.
    #[describe(default = Tilt::DEFAULT_PERSPECTIVE, range = Tilt::MIN_PERSPECTIVE..=Tilt::MAX_PERSPECTIVE, unit = Pixels)]
    pub perspective: f32,
    /// Act on the widget as one picture, in order.
    #[describe(max_length = MAX_FILTERS)]
    pub filters: Vec<Filter>,
    /// Act on what has been drawn behind the widget.
    #[describe(max_length = MAX_FILTERS)]
    pub backdrop: Vec<Filter>,
}

impl NodeTree for WidgetPose {
    fn children(&self, _: NodeKey) -> Vec<NodeKey> {
        Vec::new()
    }

    fn name(&self, _: NodeKey) -> &str {
        ""
    }
}

impl Cast for WidgetPose {
    fn description(&mut self, _: NodeKey, _: &mut FieldPath) -> Result<&dyn Describe, InvalidValue> {
        Ok(self)
    }
}
