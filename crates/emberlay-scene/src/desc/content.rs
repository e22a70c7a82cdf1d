//! What a node draws: fills, images, text, meshes and models.

use emberlay::{AssetPath, Color, MaterialDesc};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    Align, Corners, EffectDesc, Sides,
    check::{ANY, Allowed, Check, Checked, FRACTION, NOT_NEGATIVE, POSITIVE, always_valid, require},
    macros::description,
};

description! {
    /// Paints the node's box. In files a colour alone will do.
    pub struct FillDesc as "Fill", short color {
        /// The colour. It multiplies the gradient.
        color: Color,
        /// Colours that change over the box.
        gradient: Option<GradientDesc>,
        /// Rounds the corners.
        radius: Corners => NOT_NEGATIVE,
        /// Fades the edges over this distance inside the box, for shadows and glows.
        softness: f32 => NOT_NEGATIVE,
        /// A line along the inside of the edge.
        border: Option<Stroke>,
    }
}

description! {
    /// A line around something.
    pub struct Stroke as "Stroke" {
        /// In logical pixels.
        width: f32 = 1.0 => NOT_NEGATIVE,
        /// Its colour.
        color: Color,
    }
}

description! {
    /// Colours that change over a box. Points run from (0, 0) at its top left to (1, 1) at its bottom right.
    pub struct GradientDesc as "Gradient", requires stops, checks check_stops {
        /// Whether it runs along a line or outward from a point.
        shape: GradientShape,
        /// Positions from 0 to 1, in rising order, with their colours.
        stops: Vec<(f32, Color)>,
    }
}

impl GradientDesc {
    fn check_stops(&self) -> Checked {
        let rising = self.stops.is_sorted_by_key(|stop| stop.0) && self.stops.last().is_some_and(|stop| stop.0 <= 1.0);
        require(rising, "stops", "must hold at least one (position, colour), with positions rising from 0 to 1")
    }
}

/// The way that a gradient runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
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
        to: Vec2,
    },
    /// From any point to an ellipse around it.
    Radial {
        /// Where position 0 lies.
        center: Vec2,
        /// How far away position 1 lies, across and down.
        radius: Vec2,
    },
}

impl Check for GradientShape {
    fn check(&self, _: Allowed) -> Checked {
        match *self {
            Self::Linear { from, to } => {
                [from, to].check(ANY).and(require(from != to, "to", "must differ from `from`"))
            }
            Self::Radial { center, radius } => center.check(ANY).and(radius.check(POSITIVE)),
            _ => Ok(()),
        }
    }
}

description! {
    /// An image over the node's box. In files its path alone will do.
    pub struct ImageDesc as "Image", requires path, short path {
        /// The image file.
        path: AssetPath,
        /// The part to show, in texels from the top left: x, y, width and height.
        region: Option<[u32; 4]>,
        /// Nine-slice borders, in texels. They keep their size while the rest stretches or tiles.
        border: Sides => NOT_NEGATIVE,
        /// Whether the middle of a nine-slice is left out.
        hollow: bool,
        /// The logical pixels that one texel covers in borders, in tiles and in a node of automatic size.
        texel_size: f32 = 1.0 => POSITIVE,
        /// How it fills a box of another size.
        fit: Fit,
        /// Where a contained image lies in its box, or where tiles start: (0, 0) is the top left and (1, 1) the bottom
        /// right. Left out, a contained image is in the middle and tiles start at the top left.
        align: Option<Vec2> => FRACTION,
        /// Multiplies its colour.
        tint: Color,
        /// Blending, filtering, scrolling, dissolving or a shader. The image takes the place of its texture.
        material: Option<MaterialDesc>,
    }
}

/// How an image fills a box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Fit {
    /// It takes the box's shape.
    #[default]
    Stretch,
    /// It keeps its shape, as large as fits, in the middle.
    Contain,
    /// It repeats.
    Tile,
}

always_valid!(Fit);

description! {
    /// Text in the node's box. In files a string alone will do.
    pub struct TextDesc as "Text", short content {
        /// What it says.
        content: String,
        /// The font's size, in logical pixels.
        size: f32 = 16.0 => Allowed(0.01, 2000.0),
        /// Its colour.
        color: Color,
        /// The name of a font family: of the scene's `fonts`, or of the system. Left out: the scene's first font.
        font: Option<String>,
        /// Uses the family's bold face, or thickens the one that there is.
        bold: bool,
        /// Uses the family's italic face, or slants the one that there is.
        italic: bool,
        /// Where each line lies across the box.
        align: Align,
        /// Where the text lies between the top and the bottom of the box.
        vertical_align: Align,
        /// Whether lines break at the box's width.
        wrap: bool = true,
        /// Multiplies the font's own distance between lines.
        line_height: f32 = 1.0 => Allowed(0.0, 100.0),
        /// Added between letters, in logical pixels.
        letter_spacing: f32 => Allowed(-2000.0, 2000.0),
        /// A line around the letters.
        outline: Option<Stroke>,
        /// A copy behind the letters.
        shadow: Option<Shadow>,
    }
}

description! {
    /// A copy of a text, drawn behind it.
    pub struct Shadow as "Shadow" {
        /// In logical pixels.
        offset: Vec2 = Vec2::Y,
        /// Its colour.
        color: Color = Color::BLACK.with_alpha(0.5),
    }
}

description! {
    /// A flat mesh, drawn in line with the UI and without a depth buffer. In files its path alone will do.
    ///
    /// It comes from a file, or is a `ring`, or is written out as `vertices` and `triangles`.
    pub struct MeshDesc as "Mesh", short path, checks check_source {
        /// A glTF, OBJ or FBX file.
        path: Option<AssetPath>,
        /// A ring of radius 1 with a hole of this radius. A texture runs around it, with its top on the outside.
        ring: Option<f32> => FRACTION,
        /// The corners of `triangles`.
        vertices: Vec<MeshVertex>,
        /// Three indices into `vertices` for each triangle.
        triangles: Vec<[u32; 3]>,
        /// Logical pixels for each unit. Left out: it fits the node's box.
        scale: Option<f32> => POSITIVE,
        /// Multiplies its colour.
        color: Color,
        /// How it looks.
        material: MaterialDesc,
    }
}

impl MeshDesc {
    fn check_source(&self) -> Checked {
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

description! {
    /// A corner of a [`MeshDesc`].
    pub struct MeshVertex as "Vertex" {
        /// From the node's centre, with y up.
        pos: Vec2,
        /// (0, 0) is the texture's top left.
        uv: Vec2,
        /// Multiplies the texture.
        color: Color,
    }
}

description! {
    /// A 3D model at the node's centre, seen from its front. In files its path alone will do.
    pub struct ModelDesc as "Model", requires path, short path {
        /// A glTF, OBJ or FBX file.
        path: AssetPath,
        /// Logical pixels for each unit. Left out: it fits the node's box.
        scale: Option<f32> => POSITIVE,
        /// Multiplies its colour.
        color: Color,
        /// Whether it is shaded by a light.
        lit: bool = true,
        /// Its pose: degrees about x, y and z.
        rotation: Vec3,
        /// The vertical field of view, in degrees. Left out: the view is orthographic.
        field_of_view: Option<f32> => Allowed(1.0, 170.0),
        /// The name of an animation clip in the file, which plays in a loop.
        animation: Option<String>,
        /// Multiplies the clip's speed.
        speed: f32 = 1.0,
        /// Effects at the model's origin and in its units, which share its depth: particles pass behind it.
        /// Their `scale` is in the model's units, and is 1 if left out.
        effects: Vec<EffectDesc>,
    }
}
