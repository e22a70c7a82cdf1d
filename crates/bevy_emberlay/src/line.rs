//! Lines on nodes.

use std::error::Error;

use bevy::prelude::*;
use emberlay::line::{Cap, Join, Line, LineDesc, PathKind};
use serde::{Deserialize, Serialize};

use crate::{
    UiResources,
    assets::{Library, Lookup, Revision},
    color::{from_emberlay, to_emberlay},
    room::roomless,
    tree::{NodeBox, Tree},
};

/// Draws an anti-aliased line in a node's place in the stack. It is not cut to the node.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_emberlay::prelude::*;
/// # let (skill, next_skill) = (Entity::PLACEHOLDER, Entity::PLACEHOLDER);
/// let chart = UiLine::new([vec2(0.0, 80.0), vec2(60.0, 20.0), vec2(120.0, 50.0)]).with_path(PathKind::Smooth);
/// let link = UiLine::between(skill, next_skill).with_width(6.0).with_dashes([12.0, 8.0]);
/// ```
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Node = roomless(), ComputedUiLine)]
#[non_exhaustive]
pub struct UiLine {
    /// Logical pixels from the node's top left, unless the style says that they are shares of its box.
    pub points: Vec<Vec2>,
    /// A node whose centre the first point follows. While that is gone or not displayed, the line is not drawn.
    #[entities]
    pub from: Option<Entity>,
    /// The same for the last point.
    #[entities]
    pub to: Option<Entity>,
    /// The full width, in logical pixels.
    pub width: f32,
    /// The colour.
    pub color: Color,
    /// The part that is drawn, as shares of the length.
    pub visible: (f32, f32),
    /// How far the dashes are moved towards the end.
    pub dash_offset: f32,
    /// Everything else: curves, joins, caps, dashes, taper, gradient and material.
    pub style: LineStyle,
    /// The images and shader that the style's material names.
    pub resources: UiResources,
}

/// The core's description of a line. The fields that [`UiLine`] has itself are not read from here.
#[derive(Clone, Debug, Default, PartialEq, Deref, DerefMut, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LineStyle(pub LineDesc);

impl Default for UiLine {
    fn default() -> Self {
        LineDesc::default().into()
    }
}

impl From<LineDesc> for UiLine {
    fn from(mut desc: LineDesc) -> Self {
        Self {
            points: std::mem::take(&mut desc.points),
            from: None,
            to: None,
            width: desc.width,
            color: from_emberlay(desc.color),
            visible: desc.visible,
            dash_offset: desc.dash_offset,
            style: LineStyle(desc),
            resources: UiResources::default(),
        }
    }
}

impl UiLine {
    /// A white line, 2 pixels wide, through the points.
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        LineDesc::new(points).into()
    }

    /// A line between the centres of two nodes, which it follows.
    pub fn between(from: Entity, to: Entity) -> Self {
        Self { from: Some(from), to: Some(to), ..default() }
    }

    /// Sets [`width`](Self::width).
    pub fn with_width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Sets [`color`](Self::color).
    pub fn with_color(self, color: impl Into<Color>) -> Self {
        Self { color: color.into(), ..self }
    }

    /// Sets how it gets from point to point.
    pub fn with_path(mut self, path: PathKind) -> Self {
        self.style.path = path;
        self
    }

    /// Sets the shape of corners.
    pub fn with_join(mut self, join: Join) -> Self {
        self.style.join = join;
        self
    }

    /// Sets the shape of ends.
    pub fn with_cap(mut self, cap: Cap) -> Self {
        self.style.cap = cap;
        self
    }

    /// Sets lengths that are drawn and left out in turn.
    pub fn with_dashes(mut self, dashes: impl Into<Vec<f32>>) -> Self {
        self.style.dashes = dashes.into();
        self
    }

    /// Lays an image along it.
    pub fn with_image(mut self, image: Handle<Image>) -> Self {
        self.style.material.texture = Some("image".into());
        Self { resources: self.resources.with_image("image", image), ..self }
    }

    fn desc(&self) -> LineDesc {
        let mut desc = self.style.0.clone().with_width(self.width).with_color(to_emberlay(self.color));
        (desc.points, desc.dash_offset) = (self.points.clone(), self.dash_offset);
        desc
    }
}

/// A [`UiLine`] as it was last laid out.
#[derive(Component, Default, Debug)]
pub struct ComputedUiLine {
    line: Option<Line>,
    /// What the line, or the logged failure to make it, came from.
    source: Option<(LineStyle, UiResources, Revision)>,
    has_failed: bool,
    has_lost_an_end: bool,
}

impl ComputedUiLine {
    /// The core's line, for its length, places along it and hit tests, in logical pixels from the node's top left.
    ///
    /// There is none while it is not drawn for want of an image, an end or valid settings.
    pub fn get(&self) -> Option<&Line> {
        self.line.as_ref().filter(|_| !self.has_lost_an_end)
    }

    pub(crate) fn get_mut(&mut self) -> Option<&mut Line> {
        self.line.as_mut().filter(|_| !self.has_lost_an_end)
    }

    fn update(&mut self, source: &UiLine, revision: Revision, library: &mut Library) -> Result<(), Box<dyn Error>> {
        let known = self.source.as_ref().map(|(style, resources, revision)| (style, resources, *revision));
        if known != Some((&source.style, &source.resources, revision)) {
            self.source = Some((source.style.clone(), source.resources.clone(), revision));
            self.line = None;
        }
        // It is put back only if all is well.
        let mut line = match self.line.take() {
            Some(line) => line,
            None => Line::new(source.desc(), &library.resources(&source.resources)?)?,
        };
        line.set_points(&source.points)?;
        line.set_width(source.width);
        line.set_color(to_emberlay(source.color));
        line.set_visible(source.visible.0, source.visible.1);
        line.set_dash_offset(source.dash_offset);
        self.line = Some(line);
        Ok(())
    }
}

pub(crate) fn update_lines(
    mut lines: Query<(NameOrEntity, Ref<UiLine>, &mut ComputedUiLine, NodeBox)>,
    boxes: Query<NodeBox>,
    tree: Res<Tree>,
    mut library: Library,
) {
    for (name, source, mut computed, node) in &mut lines {
        let Lookup::Ready(revision) = library.revision(&source.resources) else {
            *computed = default();
            continue;
        };
        if source.is_changed() || computed.source.as_ref().is_none_or(|(.., known)| *known != revision) {
            let result = computed.update(&source, revision, &mut library);
            if let (Err(error), false) = (&result, computed.has_failed) {
                error!("the line of {name} cannot be drawn: {error}");
            }
            computed.has_failed = result.is_err();
        }
        let center = |end: Entity| {
            let other = boxes.get(end).ok().filter(|other| tree.node(other.stack_index.0).displayed)?;
            Some(node.ui_from_node().inverse().transform_point2(other.center()))
        };
        let ends = [source.from, source.to].map(|end| end.map(center));
        computed.has_lost_an_end = ends.contains(&Some(None));
        if let Some(line) = computed.get_mut() {
            line.set_size(node.rect().size());
            line.set_ends(ends[0].flatten(), ends[1].flatten());
        }
    }
}
