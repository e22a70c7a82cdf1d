//! Scenes as files describe them.
//!
//! Lengths are logical pixels, with the origin at the top left and y down. Angles are degrees, clockwise. A field
//! that holds a node's name means the nearest node of that name, so each copy of a repeated item finds its own.

mod content;
mod count;
mod coverage;
mod effect;
mod keyframes;
mod layout;
mod measure;
mod migration;
mod nested;
mod node;
mod text;

use std::collections::BTreeMap;

use emberlay::{
    AssetPath, Color,
    look::{MAX_FILTERS, Tilt},
};
pub use emberlay::{
    Blend, ColorSpace, Corners, Ease, Look, Play, Scaling, Sides, Track, Wipe,
    describe::InvalidValue,
    line::LineDesc,
    look::{Face, Filter},
    motion::Motion,
};
use emberlay_base::describe::{Describe, forms::Pair, require};
use glam::Vec2;

pub use self::{content::*, count::*, coverage::*, effect::*, keyframes::*, layout::*, measure::*, nested::*, text::*};

/// How deep nodes may nest.
pub const MAX_DEPTH: usize = 128;
/// The bytes of memory that a scene may take for its nodes, files, particles, glyphs, triangles and draws together.
pub const MAX_BYTES: usize = 1 << 30;
/// How many copies one `repeat` may make.
pub const MAX_NODES: usize = 200_000;

/// The contents of a `.scene.ron` file.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct SceneDesc {
    /// The format's version: 1.
    #[describe(required, default = 1, range = 1..=1)]
    pub version: u32,
    /// The size that the scene was designed for.
    #[describe(default = Vec2::new(800.0, 600.0), range = 1..=1e6, unit = Pixels)]
    pub size: Vec2,
    /// The colour behind everything.
    #[describe(default = Color::hex(0x101018))]
    pub background: Color,
    /// How the scene adapts to an output of another size.
    pub scaling: Scaling,
    /// Where colours are blended.
    pub color_space: ColorSpace,
    /// The seconds that an animation of the scene lasts.
    #[describe(positive, unit = Seconds)]
    pub duration: Option<f32>,
    /// The time at which an animation of the scene starts, in seconds.
    #[describe(range = 0.., unit = Seconds)]
    pub start: f32,
    /// The time that a single picture of the scene shows. Left out: `start`.
    #[describe(range = 0.., unit = Seconds)]
    pub still: Option<f32>,
    /// Font files. The first is the default font, and all serve for letters that another lacks.
    #[describe(asset = Font)]
    pub fonts: Vec<AssetPath>,
    /// Lays out the children.
    pub layout: Option<Layout>,
    /// Timelines and states on the scene's nodes.
    pub motion: Option<Motion>,
    /// The nodes, back to front.
    #[describe(read_as = migration::WrittenNodes)]
    pub children: Vec<NodeDesc>,
}

impl SceneDesc {
    /// Checks every value, as loading a file does.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        Describe::validate(self)
    }
}

/// A box in the tree. A node draws its fill, image, mesh, line, model, text and effect, and then its children.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct NodeDesc {
    /// The name by which other nodes and code find the node.
    pub name: String,
    /// Whether the node and its subtree are left out of the layout and the picture.
    pub hidden: bool,
    /// Whether the motions and effects of the node and its subtree start again each time that it stops being hidden.
    pub restart_on_show: bool,
    /// The offset from the anchor, or from the place that the parent's layout gives.
    #[describe(unit = Pixels, section = "Layout")]
    pub pos: Vec2,
    /// The size of the node's box.
    #[describe(unit = Pixels)]
    pub size: NodeSize,
    /// The part of the parent that the node holds on to. An anchor takes the node out of the parent's layout.
    pub anchor: Option<Anchor>,
    /// Width over height, for a node with one automatic length.
    #[describe(positive)]
    pub aspect: Option<f32>,
    /// How the node behaves in its parent's layout.
    pub item: Option<Box<Item>>,
    /// Lays out the children.
    pub layout: Option<Box<Layout>>,
    /// Puts the node's centre on a line.
    pub ride: Option<Box<Ride>>,
    /// Degrees clockwise, about `origin`.
    #[describe(unit = Degrees, section = "Transform")]
    pub rotation: f32,
    /// About `origin`. A negative scale mirrors. In files one number will do.
    #[describe(default = Vec2::ONE, read_as = Pair)]
    pub scale: Vec2,
    /// Degrees by which the node leans: x moves its bottom to the right, and y moves its right side down.
    #[describe(range = -89..=89, unit = Degrees)]
    pub skew: Vec2,
    /// The point that the node turns, tilts and scales about, from (0, 0) at the node's top left to (1, 1).
    #[describe(default = Vec2::splat(0.5))]
    pub origin: Vec2,
    /// Moves the children up and left, and makes the node a scroll view. Add a `clip` to cut them off.
    #[describe(unit = Pixels)]
    pub scroll: Option<Vec2>,
    /// Paints the node's box.
    #[describe(section = "Content")]
    pub fill: Option<Box<FillDesc>>,
    /// An image.
    pub image: Option<Box<ImageDesc>>,
    /// A flat mesh.
    pub mesh: Option<Box<MeshDesc>>,
    /// A line.
    pub line: Option<Box<LineDesc>>,
    /// A 3D model.
    pub model: Option<Box<ModelDesc>>,
    /// Text.
    pub text: Option<Box<TextDesc>>,
    /// A particle effect.
    pub effect: Option<Box<EffectDesc>>,
    /// Another scene, over the node's other content and beneath its children.
    pub scene: Option<Box<NestedDesc>>,
    /// Multiplies the colour of all that the node itself draws.
    pub tint: Color,
    /// Replaces the dissolve amount of the node's image, mesh, line and effect.
    #[describe(range = 0..=1)]
    pub dissolve: Option<f32>,
    /// Cuts the node and its subtree to a box.
    #[describe(section = "Clip and mask")]
    pub clip: Option<Box<ClipDesc>>,
    /// Masks the node and its subtree.
    pub mask: Option<Box<MaskDesc>>,
    /// Whether the node escapes its ancestors' clips and masks.
    pub unmasked: bool,
    /// Multiplies the alpha of the node and its subtree.
    #[describe(default = 1.0, range = 0..=1)]
    pub opacity: f32,
    /// Whether the node and its subtree are flattened first, and then clipped, masked and faded as one picture.
    pub isolate: bool,
    /// Act on the node and its subtree as one picture, in order: after its clip, and before its mask.
    #[describe(max_length = MAX_FILTERS, section = "Look")]
    pub filters: Vec<Filter>,
    /// Act on what has been drawn behind the node, which is then shown in the node's box.
    #[describe(max_length = MAX_FILTERS)]
    pub backdrop: Vec<Filter>,
    /// Turns the node in depth about `origin`, as CSS's `rotateX(x) rotateY(y)` does.
    #[describe(unit = Degrees)]
    pub tilt: Vec2,
    /// The distance of the eye from a tilted node. Nearer is more dramatic.
    #[describe(default = Tilt::DEFAULT_PERSPECTIVE, range = Tilt::MIN_PERSPECTIVE..=Tilt::MAX_PERSPECTIVE, unit = Pixels)]
    pub perspective: f32,
    /// Whether a tilted node is hidden while its back is seen.
    pub hide_back: bool,
    /// Which side of the nearest tilted ancestor the node is on.
    pub face: Face,
    /// How the node and its subtree, as one picture, combine with what lies beneath.
    pub blend: Blend,
    /// Takes the node out of tree order.
    #[describe(section = "Behaviour")]
    pub sort: Option<SortDesc>,
    /// Whether hit tests find the node. Left out: they find a fill, image, text and line, and a scroll view.
    pub hit: Option<bool>,
    /// Timelines and states on the node and its subtree.
    pub motion: Option<Box<Motion>>,
    /// Keyframes: a short way to write one timeline on the node itself, beneath those of `motion`.
    pub animate: Option<Box<Animation>>,
    /// Makes copies of the node.
    pub repeat: Option<Box<Repeat>>,
    /// The child nodes, back to front.
    pub children: Vec<NodeDesc>,
}

/// Starts a group that is drawn whole. Groups go by `queue`, then `order`, then `z`, then tree order.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct SortDesc {
    /// Left out: the enclosing group's, which is 3000 at the root.
    pub queue: Option<i32>,
    /// Left out: the enclosing group's, which is 0 at the root.
    pub order: Option<i32>,
    /// Added to the enclosing group's. Greater is farther, and so drawn earlier.
    pub z: f32,
}

/// Puts a node's centre on another node's line. In files that node's name alone will do.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Ride {
    /// The name of the node with the line.
    #[describe(required, short)]
    pub line: String,
    /// How far along the line, from 0 to 1.
    #[describe(range = 0..=1)]
    pub along: f32,
    /// Whether the node turns so that its x axis follows the line.
    pub turn: bool,
}

/// Copies of a node, in that node's place. In files a count alone will do.
///
/// In the copies' names and texts, `{n}` becomes the number of the copy, from 1.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_count)]
#[non_exhaustive]
pub struct Repeat {
    /// How many there are. Left out: one for each entry of `each`.
    #[describe(short, range = 0..=MAX_NODES)]
    pub count: Option<u32>,
    /// Added to `pos` from each copy to the next.
    #[describe(unit = Pixels)]
    pub step: Vec2,
    /// Added to `rotation` from each copy to the next.
    #[describe(unit = Degrees)]
    pub turn: f32,
    /// Seconds by which each copy's keyframes and effects lag behind those of the one before.
    #[describe(range = 0.., unit = Seconds)]
    pub stagger: f32,
    /// For each copy in turn, and then over again: changes to that copy's nodes, by their names.
    pub each: Vec<BTreeMap<String, Variation>>,
}

impl Repeat {
    fn check_count(&self) -> Result<(), InvalidValue> {
        require(self.count.is_some() || !self.each.is_empty(), "count", "or each must be given")
    }
}

/// What differs in one node of one copy. In files a text alone will do.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Variation {
    /// Replaces the content of the node's text.
    #[describe(short)]
    pub text: Option<String>,
    /// Replaces the value of the number in the node's text.
    #[describe(range = -1e15..=1e15)]
    pub number: Option<f64>,
    /// Replaces the image's path.
    #[describe(asset = Image)]
    pub image: Option<AssetPath>,
    /// Replaces the image's region.
    #[describe(unit = Texels)]
    pub region: Option<[u32; 4]>,
    /// Replaces the colour of the node's text, image, mesh, line and model. Of its effect, it replaces the `color` if
    /// there is one, and else the `tint`.
    pub color: Option<Color>,
    /// Replaces the fill's colour.
    pub fill: Option<Color>,
    /// Replaces the colour of the fill's border.
    pub border: Option<Color>,
    /// Replaces the node's effect.
    pub effect: Option<EffectDesc>,
    /// Replaces the node's scene.
    pub scene: Option<NestedDesc>,
    /// Replaces the node's filters.
    #[describe(max_length = MAX_FILTERS)]
    pub filters: Option<Vec<Filter>>,
    /// Replaces the node's tilt.
    #[describe(unit = Degrees)]
    pub tilt: Option<Vec2>,
    /// Replaces the amount of each wipe in the node's mask.
    #[describe(range = 0..=1)]
    pub wipe: Option<f32>,
    /// Replaces the node's `pos`.
    #[describe(unit = Pixels)]
    pub pos: Option<Vec2>,
    /// Replaces the node's size.
    #[describe(unit = Pixels)]
    pub size: Option<NodeSize>,
    /// Hides or shows the node.
    pub hidden: Option<bool>,
}
