use glam::{Vec2, Vec3};

use super::{AssetPath, Rule, Value};

description! {
    /// Where particles are born, and which way they start. A field that the kind has no use for is ignored.
    pub struct Shape {
        /// Which shape it is.
        kind: ShapeKind = ShapeKind::Point,
        /// Which way a point, cone, hemisphere, box, rectangle, image or node's box fires.
        axis: Axis = Axis::Y,
        /// Of a sphere, circle, donut or cone's base; half the length of an edge.
        radius: f32 = 10.0 => Rule::AT_LEAST_0,
        /// The share of the radius, from the outside in, where particles are born: 0 is the rim and 1 is all of it.
        thickness: f32 = 1.0 => Rule::SHARE,
        /// Degrees between a cone's axis and its side.
        angle: f32 = 25.0 => Rule::new(0.0, 180.0, "from 0 to 180 degrees"),
        /// Of a cone's volume.
        length: f32 = 50.0 => Rule::AT_LEAST_0,
        /// Of a donut's tube.
        tube_radius: f32 = 2.0 => Rule::AT_LEAST_0,
        /// Degrees of a round shape that are used, from +x toward +y.
        arc: f32 = 360.0 => Rule::new(0.0, 360.0, "from 0 to 360 degrees"),
        /// How births move along an arc, an edge, or the node's border or line.
        sweep: Sweep = Sweep::Random,
        /// How fast they move: full turns a second on an arc, laps of the node, or twice this in units on an edge.
        sweep_speed: Value = Value::ONE,
        /// Births keep to whole multiples of this share of the way. 0 allows any place.
        sweep_step: f32 = 0.0 => Rule::SHARE,
        /// The mesh of [`ShapeKind::Mesh`].
        mesh: Option<AssetPath> = None,
        /// Where on the mesh.
        mesh_part: MeshPart = MeshPart::Surface,
        /// The image of [`ShapeKind::Image`].
        image: Option<AssetPath> = None,
        /// No particle is born where the image's alpha is below this.
        alpha_cutoff: f32 = 0.0 => Rule::SHARE,
        /// Whether particles take on the colour of the image or mesh where they are born.
        take_color: bool = false,
        /// Moves births along a mesh's normals, or outward from the node's box, border or line.
        offset: f32 = 0.0,
        /// Moves the shape, after scaling and turning it.
        #[serde(deserialize_with = "super::loose::position")]
        position: Vec3 = Vec3::ZERO,
        /// Turns the shape: degrees about z, then x, then y.
        rotation: Vec3 = Vec3::ZERO,
        /// Stretches the shape. It is the size of a box, rectangle or image.
        #[serde(deserialize_with = "super::loose::scale")]
        scale: Vec3 = Vec3::ONE,
        /// Mixes the direction toward a random one, from 0 to 1.
        random_direction: f32 = 0.0 => Rule::SHARE,
        /// Mixes the direction toward straight out from the shape's centre, from 0 to 1.
        radial_direction: f32 = 0.0 => Rule::SHARE,
        /// Moves each birth by up to this distance in a random direction.
        random_position: f32 = 0.0 => Rule::AT_LEAST_0,
        /// Turns each particle to its direction: with `axis: Y` its top leads, and with `axis: Z` its face does.
        align_to_direction: bool = false,
    }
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
}

impl From<ShapeKind> for Shape {
    fn from(kind: ShapeKind) -> Self {
        Self::new().kind(kind)
    }
}

choice! {
    /// The shapes that particles can be born in.
    pub enum ShapeKind {
        /// The origin, firing along the axis.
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
}

choice! {
    /// Which way a shape fires.
    pub enum Axis {
        /// Up the screen.
        Y,
        /// Into the screen, as in Unity.
        Z,
    }
}

choice! {
    /// How births move along a shape.
    pub enum Sweep {
        /// Each is anywhere.
        Random,
        /// From the start to the end, again and again.
        Loop,
        /// To the end and back.
        PingPong,
        /// The particles of a burst are spaced evenly.
        Even,
    }
}

choice! {
    /// Where on a mesh particles are born.
    pub enum MeshPart {
        /// Evenly over its triangles.
        Surface,
        /// Evenly along their edges.
        Edges,
        /// At their corners.
        Vertices,
    }
}
