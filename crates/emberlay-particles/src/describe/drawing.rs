//! How particles are drawn.

use glam::{UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{AssetPath, Check, ColorValue, Curve, InvalidEffect, MaterialDesc, Rule, Space, Value};
use crate::Rect;

description! {
    /// What a particle is drawn as.
    pub struct Draw {
        /// The kind of thing.
        mode: DrawMode = DrawMode::Billboard,
        /// What a billboard or mesh faces before its own rotation.
        alignment: Alignment = Alignment::View,
        /// Moves the drawing off the point that it turns about, in particle sizes.
        pivot: Vec3 = Vec3::ZERO,
        /// The share of particles that are mirrored along each axis.
        flip: Vec3 = Vec3::ZERO => Rule::SHARE,
        /// A billboard is at least this share of the viewport's width.
        min_size: f32 = 0.0 => Rule::AT_LEAST_0,
        /// A billboard is at most this share of the viewport's width.
        max_size: Option<f32> = None => Rule::AT_LEAST_0,
        /// Which particles are in front.
        sort: SortMode = SortMode::YoungestInFront,
        /// A stretched particle's length, in its heights. A negative length points ahead.
        length_scale: f32 = 2.0,
        /// Adds the way that a stretched particle goes in this many seconds to its length.
        speed_scale: f32 = 0.0,
        /// What [`DrawMode::Mesh`] draws. Each particle picks one.
        meshes: Vec<AssetPath> = Vec::new(),
        /// The faces of those meshes that are left out.
        cull: Cull = Cull::Nothing,
    }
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
}

impl From<DrawMode> for Draw {
    fn from(mode: DrawMode) -> Self {
        Self::new().mode(mode)
    }
}

choice! {
    /// The kinds of thing that a particle can be drawn as.
    pub enum DrawMode {
        /// A flat square.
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
}

choice! {
    /// What a billboard or mesh faces before its own rotation.
    pub enum Alignment {
        /// The screen.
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
}

choice! {
    /// Which of an emitter's particles are drawn in front.
    pub enum SortMode {
        /// The order of birth, which costs nothing.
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
}

choice! {
    /// Which faces of a mesh are left out.
    pub enum Cull {
        /// Both sides are drawn.
        Nothing,
        /// Those that face away.
        Back,
        /// Those that face the eye, so that the inside shows.
        Front,
    }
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

impl Check for Region {
    fn check(&self, rule: Rule) -> Result<(), InvalidEffect> {
        [self.0, self.1, self.2, self.3].check(rule)
    }
}

description! {
    /// Cuts the texture into frames, and shows one at a time.
    pub struct Sheet {
        /// Columns and rows. Frame 0 is at the top left. There may be 4096 frames at most.
        grid: UVec2 = UVec2::ONE => Rule::new(1.0, 4096.0, "from 1 to 4096"),
        /// A list of frames, instead of the grid.
        sprites: Vec<Region> = Vec::new(),
        /// Which of the grid's frames a particle uses.
        row: SheetRow = SheetRow::All,
        /// What moves it through them.
        timing: SheetTiming = SheetTiming::Life,
        /// With `Life` timing: how far through its frames it is, from 0 to 1. `(0, 1)` holds a random frame.
        progress: Value = Value::Curve(Curve::line(0.0, 1.0)),
        /// How many frames in it starts.
        start_frame: Value = Value::ZERO,
        /// How often `Life` or `Speed` timing runs through.
        cycles: f32 = 1.0 => Rule::AT_LEAST_0,
    }
}

impl Sheet {
    /// How many frames the texture is cut into.
    pub fn frame_count(&self) -> usize {
        if self.sprites.is_empty() { self.grid.x as usize * self.grid.y as usize } else { self.sprites.len() }
    }
}

/// Which of a grid's frames a particle uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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

impl Check for SheetRow {}

/// What moves a particle through a sheet's frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SheetTiming {
    /// Its life, by the sheet's `progress`.
    #[default]
    Life,
    /// Its speed: the first frame at the first speed, and the last at the second.
    Speed(f32, f32),
    /// Its age, at this many frames a second.
    Fps(f32),
}

impl Check for SheetTiming {
    fn check(&self, rule: Rule) -> Result<(), InvalidEffect> {
        match *self {
            Self::Life => Ok(()),
            Self::Speed(slow, fast) => [slow, fast].check(rule),
            Self::Fps(rate) => rate.check(rule),
        }
    }
}

description! {
    /// Strips behind particles, or through them.
    pub struct Trail {
        /// Behind each particle, or through them all.
        mode: TrailMode = TrailMode::Particle,
        /// The share of particles that have one.
        ratio: f32 = 1.0 => Rule::SHARE,
        /// How long a point of the trail lasts, as a share of its particle's lifetime.
        lifetime: Value = Value::Constant(0.3) => Rule::AT_LEAST_0,
        /// How far a particle goes before its trail gets a new point.
        min_distance: f32 = 4.0 => Rule::AT_LEAST_0,
        /// With `World`, the trails of particles in local space stay behind when the node moves.
        space: Space = Space::Local,
        /// Whether a trail vanishes with its particle, instead of running out.
        die_with_particle: bool = true,
        /// The width, from the head at 0 to the tail at 1.
        width: Value = Value::ONE,
        /// Whether the width is multiplied by the particle's size.
        size_affects_width: bool = true,
        /// Whether the lifetime is multiplied by the particle's size.
        size_affects_lifetime: bool = false,
        /// The colour, from the head at 0 to the tail at 1.
        color: ColorValue = ColorValue::WHITE,
        /// Multiplies the colour over the particle's life.
        color_over_life: ColorValue = ColorValue::WHITE,
        /// Whether the colour is multiplied by the particle's.
        inherit_color: bool = true,
        /// How the texture lies along it. Its left edge is at the head.
        texture_mode: TextureMode = TextureMode::Stretch,
        /// How many ribbons the particles are dealt out to.
        ribbons: u32 = 1 => Rule::new(1.0, 1024.0, "from 1 to 1024"),
        /// Whether a sub-emitter has separate ribbons for each parent particle.
        split_by_parent: bool = false,
        /// Whether each ribbon starts at the emitter.
        attach_to_emitter: bool = false,
        /// How it looks. Left out: plain, and blended as the particles are.
        material: Option<MaterialDesc> = None,
    }
}

choice! {
    /// What a trail follows.
    pub enum TrailMode {
        /// The way that one particle has come.
        Particle,
        /// The live particles, from the youngest to the oldest.
        Ribbon,
    }
}

choice! {
    /// How a texture lies along a strip.
    pub enum TextureMode {
        /// Once over its length.
        Stretch,
        /// Once for each unit of length. The material's tiling changes that.
        Tile,
        /// Once in all, with an equal share on each segment.
        Distribute,
        /// Once on each segment.
        PerSegment,
    }
}

description! {
    /// An image in the effect that shows an emitter or prop only inside it, or only outside.
    pub struct SpriteMask {
        /// Its alpha is the mask.
        image: AssetPath = AssetPath::default(),
        /// The part of the image that is used.
        region: Region = Region::WHOLE,
        /// Where its centre is in the effect.
        #[serde(deserialize_with = "super::loose::position")]
        position: Vec3 = Vec3::ZERO,
        /// Degrees about z, then x, then y.
        orientation: Vec3 = Vec3::ZERO,
        /// Its width and height.
        size: Vec2 = Vec2::splat(100.0),
        /// Alpha at or above this is inside, and the rest outside. Left out, the edge is soft.
        cutoff: Option<f32> = None => Rule::SHARE,
        /// Whether things show outside it instead.
        invert: bool = false,
    }
}
