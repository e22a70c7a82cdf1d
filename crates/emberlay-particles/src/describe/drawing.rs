//! How particles are drawn.

use emberlay_base::{
    AssetPath, Curve, MaterialDesc, Rect,
    describe::{Allowed, Describe, InvalidValue, Schema, forms::Position},
};
use glam::{UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{ColorValue, Space, Value};
use crate::Sprite;

/// What a particle is drawn as.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_meshes)]
#[non_exhaustive]
pub struct Draw {
    /// The kind of thing.
    pub mode: DrawMode,
    /// What a billboard or mesh faces before its own rotation.
    pub alignment: Alignment,
    /// Moves the drawing off the point that it turns about, in particle sizes.
    pub pivot: Vec3,
    /// The share of particles that are mirrored along each axis.
    #[describe(range = 0..=1)]
    pub flip: Vec3,
    /// A billboard is at least this share of the viewport's width.
    #[describe(range = 0..)]
    pub min_size: f32,
    /// A billboard is at most this share of the viewport's width.
    #[describe(range = 0..)]
    pub max_size: Option<f32>,
    /// Which particles are in front.
    pub sort: SortMode,
    /// A stretched particle's length, in its heights. A negative length points ahead.
    #[describe(default = 2.0)]
    pub length_scale: f32,
    /// Adds the way that a stretched particle goes in this many seconds to its length.
    #[describe(unit = Seconds)]
    pub speed_scale: f32,
    /// What [`DrawMode::Mesh`] draws. Each particle picks one.
    #[describe(asset = Mesh)]
    pub meshes: Vec<AssetPath>,
    /// The faces of those meshes that are left out.
    pub cull: Cull,
}

impl Draw {
    /// Streaks that are `length_scale` heights long, plus the way gone in `speed_scale` seconds.
    pub fn stretched(length_scale: f32, speed_scale: f32) -> Self {
        Self::from(DrawMode::Stretched).length_scale(length_scale).speed_scale(speed_scale)
    }

    /// A mesh, such as `"builtin:cube"`.
    pub fn mesh(mesh: impl Into<AssetPath>) -> Self {
        Self::from(DrawMode::Mesh).meshes([mesh])
    }

    fn check_meshes(&self) -> Result<(), InvalidValue> {
        if self.mode == DrawMode::Mesh && self.meshes.is_empty() {
            return Err(InvalidValue::new("left out", "a list of meshes when the mode is Mesh").within("meshes"));
        }
        Ok(())
    }
}

impl From<DrawMode> for Draw {
    fn from(mode: DrawMode) -> Self {
        Self::new().mode(mode)
    }
}

/// The kinds of thing that a particle can be drawn as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum DrawMode {
    /// A flat square.
    #[default]
    Billboard,
    /// A streak that starts at the particle and trails behind it. The texture's left edge leads.
    Stretched,
    /// A square that lies flat on the ground, at 0.707 of the size as in Unity.
    Horizontal,
    /// A square that stands upright, at 0.707 of the size as in Unity.
    Vertical,
    /// A mesh.
    Mesh,
    /// Nothing. Trails are still drawn.
    Hidden,
}

/// What a billboard or mesh faces before its own rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Alignment {
    /// The screen.
    #[default]
    View,
    /// Along the effect's axes.
    World,
    /// Along the emitter's axes.
    Local,
    /// The eye, which differs from `View` only in perspective.
    Facing,
    /// Its z axis points where it is going.
    Velocity,
    /// The screen, with its top pointing where it is going.
    Heading,
}

/// Which of an emitter's particles are drawn in front.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum SortMode {
    /// The order of birth, which costs nothing.
    #[default]
    YoungestInFront,
    /// The reverse.
    OldestInFront,
    /// The nearest to the eye.
    Distance,
    /// The nearest to the screen.
    Depth,
    /// The farthest from the eye.
    DistanceReverse,
    /// The farthest from the screen.
    DepthReverse,
}

/// Which faces of a mesh are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum Cull {
    /// Both sides are drawn.
    #[default]
    Nothing,
    /// Those that face away.
    Back,
    /// Those that face the eye, so that the inside shows.
    Front,
}

/// A part of a texture: left, top, width and height, as shares of the whole.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region(pub f32, pub f32, pub f32, pub f32);

impl Region {
    /// The whole texture.
    pub const WHOLE: Self = Self(0.0, 0.0, 1.0, 1.0);

    /// Its texture coordinates.
    pub const fn to_rect(self) -> Rect {
        Rect::xywh(self.0, self.1, self.2, self.3)
    }

    /// The part of the texture that it reads, the right way round. Along an axis on which it leaves the texture, or has
    /// no length, that is all of it.
    pub fn cell(self) -> Rect {
        /// Shares that are meant to add up to 1 may be over by this much.
        const ROUNDING: f32 = 1e-4;
        let Rect { min, max } = Rect::from_points(self.to_rect().corners());
        let inside = min.cmpge(Vec2::splat(-ROUNDING)) & max.cmple(Vec2::splat(1.0 + ROUNDING)) & min.cmplt(max);
        Rect::new(Vec2::select(inside, min, Vec2::ZERO), Vec2::select(inside, max, Vec2::ONE))
    }

    /// Its texture coordinates, as shares of its [`cell`](Self::cell).
    pub(crate) fn within_cell(self) -> Rect {
        let (rect, cell) = (self.to_rect(), self.cell());
        Rect::new((rect.min - cell.min) / cell.size(), (rect.max - cell.min) / cell.size())
    }
}

impl Default for Region {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl Describe for Region {
    fn schema() -> Schema {
        Schema::Whole("Region")
    }

    fn check(&self, allowed: Allowed) -> Result<(), InvalidValue> {
        [self.0, self.1, self.2, self.3].check(allowed)
    }
}

/// Cuts the texture into frames, and shows one at a time.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_frames)]
#[non_exhaustive]
pub struct Sheet {
    /// Columns and rows. Frame 0 is at the top left. There may be 4096 frames at most.
    #[describe(default = UVec2::ONE, range = 1..=4096)]
    pub grid: UVec2,
    /// A list of frames, instead of the grid.
    pub sprites: Vec<Region>,
    /// Which of the grid's frames a particle uses.
    pub row: SheetRow,
    /// What moves it through them.
    pub timing: SheetTiming,
    /// With `Life` timing: how far through its frames it is, from 0 to 1. `(0, 1)` holds a random frame.
    #[describe(default = Value::Curve(Curve::line(0.0, 1.0)), even_keys = Numbers)]
    pub progress: Value,
    /// How many frames in it starts.
    pub start_frame: Value,
    /// How often `Life` or `Speed` timing runs through.
    #[describe(default = 1.0, range = 0..)]
    pub cycles: f32,
}

impl Sheet {
    /// How many frames the texture is cut into.
    pub fn frame_count(&self) -> usize {
        if self.sprites.is_empty() { self.grid.x as usize * self.grid.y as usize } else { self.sprites.len() }
    }

    fn check_frames(&self) -> Result<(), InvalidValue> {
        if self.frame_count() > Sprite::FRAMES as usize {
            let found = format_args!("{} frames", self.frame_count());
            return Err(InvalidValue::new(found, format_args!("at most {}", Sprite::FRAMES)));
        }
        match self.row {
            SheetRow::Only(row) if row >= self.grid.y => {
                Err(InvalidValue::new(row, format_args!("below {}, the number of rows", self.grid.y)).within("row"))
            }
            _ => Ok(()),
        }
    }
}

/// Which of a grid's frames a particle uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum SheetRow {
    /// All of them, row by row.
    #[default]
    All,
    /// This row, from 0 at the top.
    Only(u32),
    /// A row of its own.
    Random,
}

/// What moves a particle through a sheet's frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum SheetTiming {
    /// Its life, by the sheet's `progress`.
    #[default]
    Life,
    /// Its speed: the first frame at the first speed, and the last at the second.
    Speed(#[describe(unit = UnitsPerSecond)] f32, #[describe(default = 100.0, unit = UnitsPerSecond)] f32),
    /// Its age, at this many frames a second.
    Fps(#[describe(default = 30.0, unit = PerSecond)] f32),
}

/// Strips behind particles, or through them.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Trail {
    /// Behind each particle, or through them all.
    pub mode: TrailMode,
    /// The share of particles that have one.
    #[describe(default = 1.0, range = 0..=1)]
    pub ratio: f32,
    /// How long a point of the trail lasts, as a share of its particle's lifetime.
    #[describe(default = Value::Constant(0.3), range = 0..)]
    pub lifetime: Value,
    /// How far a particle goes before its trail gets a new point.
    #[describe(default = 4.0, range = 0.., unit = Units)]
    pub min_distance: f32,
    /// With `World`, the trails of particles in local space stay behind when the node moves.
    pub space: Space,
    /// Whether a trail vanishes with its particle, instead of running out.
    #[describe(default = true)]
    pub die_with_particle: bool,
    /// The width, from the head at 0 to the tail at 1.
    #[describe(default = Value::ONE, even_keys = Numbers)]
    pub width: Value,
    /// Whether the width is multiplied by the particle's size.
    #[describe(default = true)]
    pub size_affects_width: bool,
    /// Whether the lifetime is multiplied by the particle's size.
    pub size_affects_lifetime: bool,
    /// The colour, from the head at 0 to the tail at 1.
    #[describe(even_keys = Colors)]
    pub color: ColorValue,
    /// Multiplies the colour over the particle's life.
    #[describe(even_keys = Colors)]
    pub color_over_life: ColorValue,
    /// Whether the colour is multiplied by the particle's.
    #[describe(default = true)]
    pub inherit_color: bool,
    /// How the texture lies along it. Its left edge is at the head.
    pub texture_mode: TextureMode,
    /// How many ribbons the particles are dealt out to.
    #[describe(default = 1, range = 1..=1024)]
    pub ribbons: u32,
    /// Whether a sub-emitter has separate ribbons for each parent particle.
    pub split_by_parent: bool,
    /// Whether each ribbon starts at the emitter.
    pub attach_to_emitter: bool,
    /// How it looks. Left out: plain, and blended as the particles are.
    pub material: Option<MaterialDesc>,
}

/// What a trail follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum TrailMode {
    /// The way that one particle has come.
    #[default]
    Particle,
    /// The live particles, from the youngest to the oldest.
    Ribbon,
}

/// How a texture lies along a strip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum TextureMode {
    /// Once over its length.
    #[default]
    Stretch,
    /// Once for each unit of length. The material's tiling changes that.
    Tile,
    /// Once in all, with an equal share on each segment.
    Distribute,
    /// Once on each segment.
    PerSegment,
}

/// An image in the effect that shows an emitter or prop only inside it, or only outside.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct SpriteMask {
    /// Its alpha is the mask.
    #[describe(asset = Image)]
    pub image: AssetPath,
    /// The part of the image that is used.
    pub region: Region,
    /// Where its centre is in the effect.
    #[describe(unit = Units, read_as = Position)]
    pub position: Vec3,
    /// Degrees about z, then x, then y.
    #[describe(unit = Degrees)]
    pub orientation: Vec3,
    /// Its width and height.
    #[describe(default = Vec2::splat(100.0), unit = Units)]
    pub size: Vec2,
    /// Alpha at or above this is inside, and the rest outside. Left out, the edge is soft.
    #[describe(range = 0..=1)]
    pub cutoff: Option<f32>,
    /// Whether things show outside it instead.
    pub invert: bool,
}
