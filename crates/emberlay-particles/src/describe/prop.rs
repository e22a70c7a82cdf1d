//! The parts of an effect that stand still.

use emberlay_base::{
    AssetPath, Color, MaterialDesc,
    describe::{
        Describe,
        forms::{Factors, Position},
    },
};
use glam::Vec3;

use crate::{
    modules::{Cull, SpriteMask, TextureMode},
    values::{ColorValue, Region, Value},
};

/// A part of an effect that stands still: a card, a mesh or a line. It shows for as long as the effect plays.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Prop {
    /// What messages call the prop.
    pub name: String,
    /// The prop's mesh, unless the prop is a line. The default is a square of side 1 that faces the screen.
    #[describe(default = AssetPath::from("builtin:quad"), asset = Mesh)]
    pub mesh: AssetPath,
    /// The faces of the mesh that are left out.
    pub cull: Cull,
    /// A strip that faces the screen, instead of the mesh.
    pub line: Option<PropLine>,
    /// The prop's position in the effect.
    #[describe(unit = Units, read_as = Position)]
    pub position: Vec3,
    /// Degrees about z, then x, then y.
    #[describe(unit = Degrees)]
    pub orientation: Vec3,
    /// Stretches the prop along its own axes. A line's width stays.
    #[describe(default = Vec3::ONE, read_as = Factors)]
    pub scale: Vec3,
    /// Multiplies the prop's colour.
    pub color: Color,
    /// The part of the texture that the prop shows.
    pub region: Region,
    /// How the prop looks.
    pub material: MaterialDesc,
    /// Shows the prop only inside, or only outside, an image.
    pub mask: Option<SpriteMask>,
    /// A greater order is drawn later, so in front.
    pub order: i32,
    /// Added to the prop's depth when the effect has `sort_by_depth`.
    #[describe(unit = Units)]
    pub depth_bias: f32,
}

/// A strip through points in an effect.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct PropLine {
    /// Relative to the prop.
    #[describe(unit = Units)]
    pub points: Vec<Vec3>,
    /// Whether the last point joins the first.
    pub closed: bool,
    /// From the first point at 0 to the last at 1.
    #[describe(default = Value::ONE, unit = Units, even_keys = Numbers)]
    pub width: Value,
    /// From the first point at 0 to the last at 1.
    #[describe(even_keys = Colors)]
    pub color: ColorValue,
    /// How the texture lies along the line.
    pub texture_mode: TextureMode,
}
