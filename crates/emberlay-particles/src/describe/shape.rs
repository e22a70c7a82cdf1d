use emberlay_base::{
    AssetPath,
    describe::{
        Describe, InvalidValue,
        forms::{Factors, Position},
    },
};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Value;

/// Where particles are born, and which way they start. A field that the kind has no use for is ignored.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_source)]
#[non_exhaustive]
pub struct Shape {
    /// Which shape it is.
    pub kind: ShapeKind,
    /// Which way a point, cone, hemisphere, box, rectangle, image or node's box fires.
    pub axis: Axis,
    /// Of a sphere, circle, donut or cone's base; half the length of an edge.
    #[describe(default = 10.0, range = 0.., unit = Units)]
    pub radius: f32,
    /// The share of the radius, from the outside in, where particles are born: 0 is the rim and 1 is all of it.
    #[describe(default = 1.0, range = 0..=1)]
    pub thickness: f32,
    /// Degrees between a cone's axis and its side.
    #[describe(default = 25.0, range = 0..=180, unit = Degrees)]
    pub angle: f32,
    /// Of a cone's volume.
    #[describe(default = 50.0, range = 0.., unit = Units)]
    pub length: f32,
    /// Of a donut's tube.
    #[describe(default = 2.0, range = 0.., unit = Units)]
    pub tube_radius: f32,
    /// Degrees of a round shape that are used, from +x toward +y.
    #[describe(default = 360.0, range = 0..=360, unit = Degrees)]
    pub arc: f32,
    /// How births move along an arc, an edge, or the node's border or line.
    pub sweep: Sweep,
    /// How fast they move: full turns a second on an arc, laps of the node, or twice this in units on an edge.
    #[describe(default = Value::ONE)]
    pub sweep_speed: Value,
    /// Births keep to whole multiples of this share of the way. 0 allows any place.
    #[describe(range = 0..=1)]
    pub sweep_step: f32,
    /// The mesh of [`ShapeKind::Mesh`].
    #[describe(asset = Mesh)]
    pub mesh: Option<AssetPath>,
    /// Where on the mesh.
    pub mesh_part: MeshPart,
    /// The image of [`ShapeKind::Image`].
    #[describe(asset = ShapeImage)]
    pub image: Option<AssetPath>,
    /// No particle is born where the image's alpha is below this.
    #[describe(range = 0..=1)]
    pub alpha_cutoff: f32,
    /// Whether particles take on the colour of the image or mesh where they are born.
    pub take_color: bool,
    /// Moves births along a mesh's normals, or outward from the node's box, border or line.
    #[describe(unit = Units)]
    pub offset: f32,
    /// Moves the shape, after scaling and turning it.
    #[describe(unit = Units, read_as = Position)]
    pub position: Vec3,
    /// Turns the shape: degrees about z, then x, then y.
    #[describe(unit = Degrees)]
    pub rotation: Vec3,
    /// Stretches the shape. It is the size of a box, rectangle or image.
    #[describe(default = Vec3::ONE, read_as = Factors)]
    pub scale: Vec3,
    /// Mixes the direction toward a random one, from 0 to 1.
    #[describe(range = 0..=1)]
    pub random_direction: f32,
    /// Mixes the direction toward straight out from the shape's centre, from 0 to 1.
    #[describe(range = 0..=1)]
    pub radial_direction: f32,
    /// Moves each birth by up to this distance in a random direction.
    #[describe(range = 0.., unit = Units)]
    pub random_position: f32,
    /// Turns each particle to its direction: with `axis: Y` its top leads, and with `axis: Z` its face does.
    pub align_to_direction: bool,
}

impl Shape {
    /// A cone whose side is `angle` degrees from its axis.
    pub fn cone(angle: f32, radius: f32) -> Self {
        Self::from(ShapeKind::Cone).angle(angle).radius(radius)
    }

    /// A disc that fires outward.
    pub fn circle(radius: f32) -> Self {
        Self::from(ShapeKind::Circle).radius(radius)
    }

    /// A ball that fires outward.
    pub fn sphere(radius: f32) -> Self {
        Self::from(ShapeKind::Sphere).radius(radius)
    }

    /// A level line of this length that fires up.
    pub fn edge(length: f32) -> Self {
        Self::from(ShapeKind::Edge).radius(length / 2.0)
    }

    /// A rectangle that fires up.
    pub fn rectangle(size: impl Into<Vec2>) -> Self {
        Self::from(ShapeKind::Rectangle).scale(size.into().extend(1.0))
    }

    fn check_source(&self) -> Result<(), InvalidValue> {
        let missing = |field, needed| Err(InvalidValue::new("left out", needed).within(field));
        match self.kind {
            ShapeKind::Mesh if self.mesh.is_none() => missing("mesh", "a mesh's path when the kind is Mesh"),
            ShapeKind::Image if self.image.is_none() => missing("image", "an image's path when the kind is Image"),
            _ => Ok(()),
        }
    }
}

impl From<ShapeKind> for Shape {
    fn from(kind: ShapeKind) -> Self {
        Self::new().kind(kind)
    }
}

/// The shapes that particles can be born in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum ShapeKind {
    /// The origin, firing along the axis.
    #[default]
    Point,
    /// A ball, firing outward.
    Sphere,
    /// The half of a ball that the axis points to.
    Hemisphere,
    /// A cone's base. Its centre fires along the axis, and its rim at `angle` to it.
    Cone,
    /// Anywhere in a cone, up to its `length`.
    ConeVolume,
    /// Anywhere in a cube of side 1, firing along the axis.
    Box,
    /// The cube's faces.
    BoxShell,
    /// The cube's edges.
    BoxEdge,
    /// A disc in x and y, firing outward.
    Circle,
    /// A ring in x and y with a round tube, firing out of the tube.
    Donut,
    /// A line along x, firing along y.
    Edge,
    /// A square of side 1 in x and y, firing along the axis.
    Rectangle,
    /// A mesh, firing along its normals.
    Mesh,
    /// That square, filled with an image. The more opaque a place, the more births it has.
    Image,
    /// Anywhere in the box of the node that plays the effect, within its rounded corners.
    NodeBox,
    /// The node's rounded border, firing outward. A sweep runs clockwise from the top left.
    NodeBorder,
    /// The line that the node draws, firing to either side.
    NodeLine,
}

/// Which way a shape fires.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Axis {
    /// Up the screen.
    #[default]
    Y,
    /// Into the screen, as in Unity.
    Z,
}

/// How births move along a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Sweep {
    /// Each is anywhere.
    #[default]
    Random,
    /// From the start to the end, again and again.
    Loop,
    /// To the end and back.
    PingPong,
    /// The particles of a burst are spaced evenly.
    Even,
}

/// Where on a mesh particles are born.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum MeshPart {
    /// Evenly over its triangles.
    #[default]
    Surface,
    /// Evenly along their edges.
    Edges,
    /// At their corners.
    Vertices,
}
