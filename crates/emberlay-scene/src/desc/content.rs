//! What a node draws: fills, images, meshes and models.

pub use emberlay::model::{Light, ModelFraming};
use emberlay::{AssetPath, Color, MaterialDesc, ModelInstance};
use emberlay_base::describe::{Describe, InvalidValue, require};
use glam::{UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Corners, EffectDesc, Sides};

/// Paints the node's box. In files a colour alone will do.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct FillDesc {
    /// The fill's colour, which multiplies the gradient.
    #[describe(short)]
    pub color: Color,
    /// Colours that change over the box.
    pub gradient: Option<GradientDesc>,
    /// Rounds the corners.
    #[describe(range = 0.., unit = Pixels)]
    pub radius: Corners,
    /// Fades the edges over this distance inside the box, for shadows and glows.
    #[describe(range = 0.., unit = Pixels)]
    pub softness: f32,
    /// A line along the inside of the edge.
    pub border: Option<Stroke>,
}

/// A line around something.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Stroke {
    /// In logical pixels.
    #[describe(default = 1.0, range = 0.., unit = Pixels)]
    pub width: f32,
    /// The colour of the line.
    pub color: Color,
}

/// Colours that change over a box. Points run from (0, 0) at the top left to (1, 1) at the bottom right.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_stops)]
#[non_exhaustive]
pub struct GradientDesc {
    /// Whether the gradient runs along a line or outward from a point.
    pub shape: GradientShape,
    /// Positions from 0 to 1, in rising order, with their colours.
    #[describe(required, range = 0.., even_keys = Colors)]
    pub stops: Vec<(f32, Color)>,
}

impl GradientDesc {
    fn check_stops(&self) -> Result<(), InvalidValue> {
        let rising = self.stops.is_sorted_by_key(|stop| stop.0) && self.stops.last().is_some_and(|stop| stop.0 <= 1.0);
        require(rising, "stops", "must hold at least one (position, colour), with positions rising from 0 to 1")
    }
}

/// The way that a gradient runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Describe)]
#[serde(deny_unknown_fields)]
#[describe(check = Self::check_length)]
#[non_exhaustive]
pub enum GradientShape {
    /// From the top edge to the bottom edge.
    #[default]
    Down,
    /// From the left edge to the right edge.
    Across,
    /// From the centre to the ellipse that touches the edges.
    Outward,
    /// Between any two points.
    Linear {
        /// Where position 0 lies.
        from: Vec2,
        /// Where position 1 lies.
        #[describe(default = Vec2::ONE)]
        to: Vec2,
    },
    /// From any centre to an ellipse around that centre.
    Radial {
        /// Where position 0 lies.
        #[describe(default = Vec2::splat(0.5))]
        center: Vec2,
        /// How far away position 1 lies, across and down.
        #[describe(default = Vec2::splat(0.5), positive)]
        radius: Vec2,
    },
}

impl GradientShape {
    fn check_length(&self) -> Result<(), InvalidValue> {
        require(!matches!(self, Self::Linear { from, to } if from == to), "to", "must differ from `from`")
    }
}

/// An image over the node's box. In files the image's path alone will do.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct ImageDesc {
    /// The image file.
    #[describe(required, short, asset = Image)]
    pub path: AssetPath,
    /// The part to show, in texels from the top left: x, y, width and height.
    #[describe(unit = Texels)]
    pub region: Option<[u32; 4]>,
    /// The columns and rows of equal frames that the image, or its region, is cut into.
    #[describe(default = UVec2::ONE, range = 1..=4096)]
    pub sheet: UVec2,
    /// The frame that shows, from 0 and row by row. Beyond the last it is the last.
    pub frame: u32,
    /// Nine-slice borders, in texels. They keep their size while the rest stretches or tiles.
    #[describe(range = 0.., unit = Texels)]
    pub border: Sides,
    /// Whether the middle of a nine-slice is left out.
    pub hollow: bool,
    /// The logical pixels that one texel covers in borders, in tiles and in a node of automatic size.
    #[describe(default = 1.0, positive, unit = Pixels)]
    pub texel_size: f32,
    /// How the image fills a box of another size.
    pub fit: Fit,
    /// Where a contained image lies in the box, or where tiles start: (0, 0) is the top left and (1, 1) the bottom
    /// right. Left out, a contained image is in the middle and tiles start at the top left.
    #[describe(range = 0..=1)]
    pub align: Option<Vec2>,
    /// Multiplies the image's colour.
    pub tint: Color,
    /// Blending, filtering, scrolling, dissolving or a shader. The image takes the place of the material's texture.
    pub material: Option<MaterialDesc>,
}

/// How an image fills a box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Fit {
    /// The image takes the box's shape.
    #[default]
    Stretch,
    /// The image keeps its shape, as large as fits, in the middle.
    Contain,
    /// The image repeats.
    Tile,
}

/// A flat mesh, drawn in line with the UI and without a depth buffer. In files the mesh's path alone will do.
///
/// The mesh comes from a file, or is a `ring`, or is written out as `vertices` and `triangles`.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_source)]
#[non_exhaustive]
pub struct MeshDesc {
    /// A glTF, OBJ or FBX file.
    #[describe(short, asset = Mesh)]
    pub path: Option<AssetPath>,
    /// A ring of radius 1 with a hole of this radius. A texture runs around the ring, top edge outward.
    #[describe(range = 0..=1)]
    pub ring: Option<f32>,
    /// The corners of `triangles`.
    pub vertices: Vec<MeshVertex>,
    /// Three indices into `vertices` for each triangle.
    pub triangles: Vec<[u32; 3]>,
    /// Logical pixels for each unit. Left out: the mesh fits the node's box.
    #[describe(positive, unit = Pixels)]
    pub scale: Option<f32>,
    /// Multiplies the mesh's colour.
    pub color: Color,
    /// Texture, blending and the rest.
    pub material: MaterialDesc,
}

impl MeshDesc {
    fn check_source(&self) -> Result<(), InvalidValue> {
        let sources = [self.path.is_some(), self.ring.is_some(), !self.vertices.is_empty()];
        require(
            sources.iter().filter(|given| **given).count() == 1,
            "path",
            "or ring or vertices must be given: just one",
        )?;
        let in_range = self.triangles.as_flattened().iter().all(|index| (*index as usize) < self.vertices.len());
        require(in_range, "triangles", "must hold indices into vertices, from 0")
    }
}

/// A corner of a [`MeshDesc`].
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(name = "Vertex")]
#[non_exhaustive]
pub struct MeshVertex {
    /// From the node's centre, with y up.
    pub pos: Vec2,
    /// (0, 0) is the texture's top left.
    pub uv: Vec2,
    /// Multiplies the texture.
    pub color: Color,
}

/// A 3D model at the node's centre, seen from the front. In files the model's path alone will do.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct ModelDesc {
    /// A glTF, OBJ or FBX file.
    #[describe(required, short, asset = Model)]
    pub path: AssetPath,
    /// Logical pixels for each unit. Left out: the model fits the node's box.
    #[describe(positive, unit = Pixels)]
    pub scale: Option<f32>,
    /// Multiplies the model's colours.
    pub color: Color,
    /// Whether a light shades the model.
    #[describe(default = true)]
    pub lit: bool,
    /// Left out: a white light from the upper left.
    pub light: Light,
    /// The part of the model that fills the node's height, as for a bust. The rest is still drawn, so clip the node.
    pub framing: Option<ModelFraming>,
    /// The model's pose: degrees about x, y and z.
    #[describe(unit = Degrees)]
    pub rotation: Vec3,
    /// The vertical field of view, in degrees. Left out: the view is orthographic.
    #[describe(range = 1..=ModelInstance::MAX_FIELD_OF_VIEW, unit = Degrees)]
    pub field_of_view: Option<f32>,
    /// The name of an animation clip in the file. Another name starts its clip, and an empty one is the pose at rest.
    pub animation: Option<String>,
    /// Whether the clip starts again at its end, or holds its last pose and reports that it has ended.
    #[describe(default = true)]
    pub looping: bool,
    /// How long another clip takes to take over from the pose before.
    #[describe(range = 0.., unit = Seconds)]
    pub fade: f32,
    /// Multiplies the speed of clips and their fades.
    #[describe(default = 1.0)]
    pub speed: f32,
    /// Effects at the model's origin and in the model's units and depth, so that particles pass behind the model.
    /// Their `scale` is in the model's units, and is 1 if left out.
    pub effects: Vec<EffectDesc>,
}

impl ModelDesc {
    pub(crate) fn clip(&self) -> Option<&str> {
        self.animation.as_deref().filter(|name| !name.is_empty())
    }
}
