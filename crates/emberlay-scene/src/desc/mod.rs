//! Scenes as files describe them.
//!
//! Lengths are logical pixels, with the origin at the top left and y down. Angles are degrees, clockwise. A field
//! that holds a node's name means the nearest node of that name, so each copy of a repeated item finds its own.

pub(crate) mod check;
mod content;
mod coverage;
mod effect;
mod keyframes;
mod layout;
mod macros;
mod measure;
mod node;

use std::collections::BTreeMap;

use emberlay::{AssetPath, Color};
pub use emberlay::{ColorSpace, Scaling, line::LineDesc};
use glam::Vec2;

pub use self::{check::InvalidValue, content::*, coverage::*, effect::*, keyframes::*, layout::*, measure::*};
use self::{
    check::{ANY, Allowed, Check, Checked, FRACTION, NOT_NEGATIVE, POSITIVE, always_valid, require},
    macros::description,
};

/// How deep nodes may nest.
pub const MAX_DEPTH: usize = 128;
/// The bytes of memory that a scene may take for its nodes, files, particles, glyphs, triangles and draws together.
pub const MAX_BYTES: usize = 1 << 30;
/// How many copies one `repeat` may make.
pub const MAX_NODES: usize = 200_000;
/// How many letters, points, vertices, shapes and keys fit a scene, as a rule of thumb: [`MAX_BYTES`] decides.
pub const MAX_ELEMENTS: usize = 4_000_000;

description! {
    /// The contents of a `.scene.ron` file.
    pub struct SceneDesc as "Scene", requires version {
        /// The format's version: 1.
        version: u32 = 1 => Allowed(1.0, 1.0),
        /// The size that the scene was designed for.
        size: Vec2 = Vec2::new(800.0, 600.0) => Allowed(1.0, 1e6),
        /// The colour behind everything.
        background: Color = Color::hex(0x101018),
        /// How it adapts to an output of another size.
        scaling: Scaling,
        /// Where colours are blended.
        color_space: ColorSpace,
        /// The seconds that an animation of it lasts.
        duration: Option<f32> => POSITIVE,
        /// The time at which an animation of it starts, in seconds.
        start: f32 => NOT_NEGATIVE,
        /// The time that a single picture of it shows. Left out: `start`.
        still: Option<f32> => NOT_NEGATIVE,
        /// Font files. The first is the default font, and all serve for letters that another lacks.
        fonts: Vec<AssetPath>,
        /// Lays out the children.
        layout: Option<Layout>,
        /// The nodes, back to front.
        children: Vec<NodeDesc>,
    }
}

impl SceneDesc {
    /// Checks every value, as loading a file does.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        self.check(ANY)
    }
}

impl Check for Scaling {
    fn check(&self, _: Allowed) -> Checked {
        if let Self::Match(share) = self { share.check(FRACTION) } else { Ok(()) }
    }
}

always_valid!(ColorSpace);

description! {
    /// A box in the tree. It draws its fill, image, mesh, line, model, text and effect, and then its children.
    pub struct NodeDesc as "Node" {
        /// What other nodes and code call it.
        name: String,
        /// Whether it and all below it are left out of the layout and the picture.
        hidden: bool,
        /// Its offset from its anchor, or from where the parent's layout puts it.
        pos: Vec2,
        /// The size of its box.
        size: Size,
        /// The part of the parent that it holds on to. It takes the node out of the parent's layout.
        anchor: Option<Anchor>,
        /// Width over height, for a node with one automatic length.
        aspect: Option<f32> => POSITIVE,
        /// How it behaves in its parent's layout.
        item: Option<Box<Item>>,
        /// Lays out its children.
        layout: Option<Box<Layout>>,
        /// Puts its centre on a line.
        ride: Option<Box<Ride>>,
        /// Degrees clockwise, about `origin`.
        rotation: f32,
        /// About `origin`. A negative scale mirrors. In files one number will do.
        scale: Vec2 as measure::Pair = Vec2::ONE,
        /// Degrees by which it leans: x moves its bottom to the right, and y moves its right side down.
        skew: Vec2 => Allowed(-89.0, 89.0),
        /// The point that it turns and scales about, from (0, 0) at its top left to (1, 1).
        origin: Vec2 = Vec2::splat(0.5),
        /// Moves the children up and left, and makes the node a scroll view. Add a `clip` to cut them off.
        scroll: Option<Vec2>,
        /// Paints its box.
        fill: Option<Box<FillDesc>>,
        /// An image.
        image: Option<Box<ImageDesc>>,
        /// A flat mesh.
        mesh: Option<Box<MeshDesc>>,
        /// A line.
        line: Option<Box<LineDesc>>,
        /// A 3D model.
        model: Option<Box<ModelDesc>>,
        /// Text.
        text: Option<Box<TextDesc>>,
        /// A particle effect.
        effect: Option<Box<EffectDesc>>,
        /// Cuts it and all below it to a box.
        clip: Option<Box<ClipDesc>>,
        /// Covers it and all below it.
        mask: Option<Box<MaskDesc>>,
        /// Whether it escapes its ancestors' clips and masks.
        unmasked: bool,
        /// Multiplies the alpha of it and all below it.
        opacity: f32 = 1.0 => FRACTION,
        /// Whether it and all below it are flattened first, and then clipped, masked and faded as one picture.
        isolate: bool,
        /// Takes it out of tree order.
        sort: Option<SortDesc>,
        /// Whether hit tests find it. Left out: they find its fill, image, text and line, and a scroll view.
        hit: Option<bool>,
        /// Keyframes.
        animate: Option<Box<Animation>>,
        /// Makes copies of it.
        repeat: Option<Box<Repeat>>,
        /// The nodes in it, back to front.
        children: Vec<NodeDesc>,
    }
}

description! {
    /// Starts a group that is drawn whole. Groups go by `queue`, then `order`, then `z`, then tree order.
    pub struct SortDesc as "Sort" {
        /// Left out: the enclosing group's, which is 3000 at the root.
        queue: Option<i32>,
        /// Left out: the enclosing group's, which is 0 at the root.
        order: Option<i32>,
        /// Added to the enclosing group's. Greater is farther, and so drawn earlier.
        z: f32,
    }
}

description! {
    /// Puts a node's centre on another node's line. In files that node's name alone will do.
    pub struct Ride as "Ride", requires line, short line {
        /// The name of the node with the line.
        line: String,
        /// How far along the line, from 0 to 1.
        along: f32 => FRACTION,
        /// Whether the node turns so that its x axis follows the line.
        turn: bool,
    }
}

description! {
    /// Copies of a node, in its place. In files a count alone will do.
    ///
    /// In the copies' names and texts, `{n}` becomes the number of the copy, from 1.
    pub struct Repeat as "Repeat", short count, checks check_count {
        /// How many there are. Left out: one for each entry of `each`.
        count: Option<u32> => Allowed(0.0, MAX_NODES as f32),
        /// Added to `pos` from each copy to the next.
        step: Vec2,
        /// Added to `rotation` from each copy to the next.
        turn: f32,
        /// Seconds by which each copy's keyframes and effects lag behind those of the one before.
        stagger: f32 => NOT_NEGATIVE,
        /// For each copy in turn, and then over again: changes to its nodes, by their names.
        each: Vec<BTreeMap<String, Variation>>,
    }
}

impl Repeat {
    fn check_count(&self) -> Checked {
        require(self.count.is_some() || !self.each.is_empty(), "count", "or each must be given")
    }
}

description! {
    /// What differs in one node of one copy. In files a text alone will do.
    pub struct Variation as "Variation", short text {
        /// Replaces what its text says.
        text: Option<String>,
        /// Replaces its image's path.
        image: Option<AssetPath>,
        /// Replaces its image's region.
        region: Option<[u32; 4]>,
        /// Replaces the colour of its text, image, mesh, line, model and effect.
        color: Option<Color>,
        /// Replaces its fill's colour.
        fill: Option<Color>,
        /// Replaces the colour of its fill's border.
        border: Option<Color>,
        /// Replaces its effect.
        effect: Option<EffectDesc>,
        /// Replaces its `pos`.
        pos: Option<Vec2>,
        /// Replaces its size.
        size: Option<Size>,
        /// Hides it or shows it.
        hidden: Option<bool>,
    }
}
