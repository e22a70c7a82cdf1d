//! Lines on nodes.

use std::error::Error;

use bevy::prelude::*;
use emberlay::line::{Cap, Join, Line, LineDesc, LineSlot, PathKind};
use serde::{Deserialize, Serialize};

use crate::{
    UiResources,
    assets::{Library, Revision},
    color::{from_emberlay, to_emberlay},
    room::out_of_flow_node,
    tree::{NodeBox, Tree},
};

/// What the material of a line with an [`image`](UiLine::image) calls that image.
const IMAGE_NAME: &str = "image";

/// Draws an anti-aliased line in a node's place in the stack, and not cut to the node.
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
#[require(Node = out_of_flow_node(), ComputedUiLine)]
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
    /// An image to lay along the line, in place of the texture of the style's material.
    pub image: Option<Handle<Image>>,
    /// The images and shader that the style's material names.
    pub resources: UiResources,
}

/// The core's description of a line. The fields that [`UiLine`] has itself are not read from here.
#[derive(Clone, Debug, Default, PartialEq, Deref, DerefMut, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LineStyle(pub LineDesc);

impl From<LineDesc> for LineStyle {
    fn from(desc: LineDesc) -> Self {
        Self(desc)
    }
}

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
            image: None,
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

    /// Sets [`points`](Self::points).
    pub fn with_points(self, points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self { points: points.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets [`from`](#structfield.from).
    pub fn starting_at(self, node: Entity) -> Self {
        Self { from: Some(node), ..self }
    }

    /// Sets [`to`](Self::to).
    pub fn ending_at(self, node: Entity) -> Self {
        Self { to: Some(node), ..self }
    }

    /// Sets [`width`](Self::width).
    pub fn with_width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Sets [`color`](Self::color).
    pub fn with_color(self, color: impl Into<Color>) -> Self {
        Self { color: color.into(), ..self }
    }

    /// Sets how the line gets from point to point.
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

    /// Sets [`visible`](Self::visible).
    pub fn with_visible(self, start: f32, end: f32) -> Self {
        Self { visible: (start, end), ..self }
    }

    /// Sets [`dash_offset`](Self::dash_offset).
    pub fn with_dash_offset(self, dash_offset: f32) -> Self {
        Self { dash_offset, ..self }
    }

    /// Sets [`style`](Self::style).
    pub fn with_style(self, style: LineDesc) -> Self {
        Self { style: LineStyle(style), ..self }
    }

    /// Sets [`image`](Self::image).
    pub fn with_image(self, image: Handle<Image>) -> Self {
        Self { image: Some(image), ..self }
    }

    /// Sets [`resources`](Self::resources).
    pub fn with_resources(self, resources: UiResources) -> Self {
        Self { resources, ..self }
    }

    fn desc(&self) -> LineDesc {
        let mut desc = self.style.0.clone().with_width(self.width).with_color(to_emberlay(self.color));
        desc.points.clone_from(&self.points);
        desc.dash_offset = self.dash_offset;
        if self.image.is_some() {
            desc.material.texture = Some(IMAGE_NAME.into());
        }
        desc
    }

    fn all_resources(&self) -> UiResources {
        self.image.iter().fold(self.resources.clone(), |named, image| named.with_image(IMAGE_NAME, image.clone()))
    }

    /// The latest revision of the line's images and meshes, once they are all there.
    fn revision(&self, library: &mut Library) -> Option<Revision> {
        let named = library.revision(&self.resources).ready()?;
        self.image.iter().try_fold(named, |latest, image| Some(latest.max(library.image(image.id()).ready()?.1)))
    }
}

/// A [`UiLine`] as it was last laid out.
#[derive(Component, Default, Debug)]
pub struct ComputedUiLine {
    line: LineSlot,
    /// What the line, or the logged failure to make it, came from.
    made_from: Option<LineInputs>,
    has_lost_an_end: bool,
}

/// What a line has to be made anew for.
#[derive(Debug)]
struct LineInputs {
    style: LineStyle,
    image: Option<AssetId<Image>>,
    resources: UiResources,
    revision: Revision,
}

impl ComputedUiLine {
    /// The core's line, for its length, places along it and hit tests, in logical pixels from the node's top left.
    ///
    /// There is none while it is not drawn for want of an image, an end or valid settings.
    pub fn get(&self) -> Option<&Line> {
        self.line.get().filter(|_| !self.has_lost_an_end)
    }

    pub(crate) fn get_mut(&mut self) -> Option<&mut Line> {
        self.line.get_mut().filter(|_| !self.has_lost_an_end)
    }

    fn update(&mut self, source: &UiLine, revision: Revision, library: &mut Library) -> Result<(), Box<dyn Error>> {
        let image = source.image.as_ref().map(Handle::id);
        let is_up_to_date = |known: &LineInputs| {
            (&known.style, &known.resources) == (&source.style, &source.resources)
                && (known.image, known.revision) == (image, revision)
        };
        let can_keep = self.made_from.as_ref().is_some_and(is_up_to_date);
        if !can_keep {
            let style = source.style.clone();
            self.made_from = Some(LineInputs { style, image, resources: source.resources.clone(), revision });
        }
        self.line.update(|line| {
            let mut line = match line.filter(|_| can_keep) {
                Some(line) => line,
                None => Line::new(source.desc(), &library.resources(&source.all_resources())?)?,
            };
            line.set_points(&source.points)?;
            line.set_width(source.width);
            line.set_color(to_emberlay(source.color));
            line.set_visible(source.visible.0, source.visible.1);
            line.set_dash_offset(source.dash_offset);
            Ok(line)
        })
    }
}

pub(crate) fn update_lines(
    mut lines: Query<(NameOrEntity, Ref<UiLine>, &mut ComputedUiLine, NodeBox)>,
    boxes: Query<NodeBox>,
    tree: Res<Tree>,
    mut library: Library,
) {
    for (name, source, mut computed, node) in &mut lines {
        let Some(revision) = source.revision(&mut library) else {
            *computed = default();
            continue;
        };
        let is_stale =
            source.is_changed() || computed.made_from.as_ref().is_none_or(|known| known.revision != revision);
        if is_stale && let Err(error) = computed.update(&source, revision, &mut library) {
            error!("the line of {name} cannot be drawn: {error}");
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
