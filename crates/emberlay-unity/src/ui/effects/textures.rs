//! The textures of transitions and details, and our own drawings of those that come with the package.
//!
//! A project that installs the package by its URL refers to these and does not hold them.

use std::{
    f32::consts::{SQRT_2, TAU},
    rc::Rc,
};

use emberlay::particles::{AssetPath, Wrap};
use glam::{UVec2, Vec2};

use crate::{
    assets::{Assets, Texture},
    source::{Field, Guid},
};

/// The side of a stand-in, in texels.
const SIDE: u32 = 128;

/// A texture with its placement. All of it has y down.
#[derive(Clone)]
pub(super) struct TextureLayer {
    pub path: AssetPath,
    pub wrap: Wrap,
    pub tiling: Vec2,
    pub offset: Vec2,
    /// Added to `offset` each second.
    pub scroll: Vec2,
}

/// One of the package's textures.
pub(super) struct StandIn {
    guids: &'static [Guid],
    name: &'static str,
    wrap: Wrap,
    /// Its alpha at a point, from (0, 0) at the top left to (1, 1).
    level: fn(Vec2) -> f32,
}

/// Rises from the bottom to the top.
pub(super) const RAMP: StandIn = StandIn {
    guids: &[Guid::known("944c3fa29663042a1bdc35546c2eda58"), Guid::known("297e4244884ca46788412fdf92bbdb8b")],
    name: "ramp",
    wrap: Wrap::Clamp,
    level: |at| 1.0 - at.y,
};

pub(super) const NOISE: StandIn = StandIn {
    guids: &[Guid::known("b438fd66429e341d690c1ad9fba13fae"), Guid::known("3e04c247fb2604af186173fce0bc62de")],
    name: "noise",
    wrap: Wrap::Repeat,
    level: |at| 0.65 + 2.0 * clouds(at, UVec2::splat(6)),
};

const HOLOGRAM: &str = "hologram";

macro_rules! stand_in {
    ($guid:literal, $name:expr, $wrap:ident, $level:expr) => {
        StandIn { guids: &[Guid::known($guid)], name: $name, wrap: Wrap::$wrap, level: $level }
    };
}

const STAND_INS: [StandIn; 14] = [
    RAMP,
    NOISE,
    stand_in!("5a9e7b253d8344331a9ef15185eaa629", "mist", Repeat, |at| 0.47 + 0.8 * clouds(at, UVec2::splat(4))),
    stand_in!("242ced0b0a24b475d9571071bb8e6b6a", "diagonal", Clamp, |at| 1.0 - at.element_sum() / 2.0),
    stand_in!("54e40a17ecd6a4b5a8a73a28042cdaa0", "drips", Clamp, |at| {
        0.08 + 0.8 * at.y * at.y + 0.25 * clouds(at, UVec2::splat(10))
    }),
    stand_in!("3a87e98e830a24617ab95c19122cb1e0", "streaks", Repeat, |at| 0.5 + 0.7 * clouds(at, UVec2::new(14, 4))),
    stand_in!("56c31f5a9f5f64800b09793a34d8f0d9", "scratches", Clamp, scratches),
    stand_in!("375e90bb4498e43f9a11b81a2ee2d9fe", "diamonds", Repeat, |at| {
        let peak = 1.0 - ((2.0 * at).fract() * 2.0 - 1.0).abs().max_element();
        if (at.x < 0.5) == (at.y < 0.5) { 0.5 - peak / 2.0 } else { 0.5 + peak / 2.0 }
    }),
    stand_in!("51cf4ae69d327428fbac4ee73e8587fe", "dots", Repeat, |at| 1.0 - 2.0 * (at - 0.5).length_squared()),
    stand_in!("cc44bd7903939479d884303309530771", "squares", Repeat, |at| {
        1.0 - (2.0 * at - 1.0).abs().max_element().powi(2)
    }),
    stand_in!("0ab909246f72242358deb093241bb627", "stars", Repeat, star),
    stand_in!("40d1a96251dfd4353a7d28680e56c2e7", "stripes", Repeat, |at| f32::from(at.x < 0.5)),
    stand_in!("2e96fa4dde48f4747bdc38947c7aba92", HOLOGRAM, Repeat, |at| {
        0.66 + 0.33 * (2.0 * (at - 0.5).to_angle()).sin()
    }),
    StandIn {
        guids: &[Guid::known("6922a56ed35584f44af8d86438117f6b"), Guid::known("dee1cb6c2ee294c6087ea9d89d368417")],
        name: "spot",
        wrap: Wrap::Repeat,
        level: |at| (-20.0 * (at - 0.5).length_squared()).exp(),
    },
];

impl StandIn {
    fn texture(&self) -> Rc<Texture> {
        let texels =
            (0..SIDE * SIDE).map(|index| (UVec2::new(index % SIDE, index / SIDE).as_vec2() + 0.5) / SIDE as f32);
        let rgba = texels.map(|at| (255.0 * (self.level)(at)).round() as u8).flat_map(|level| {
            // Only the hologram's colour is ever shown.
            let grey = if self.name == HOLOGRAM { level } else { u8::MAX };
            [grey, grey, grey, level]
        });
        let mut texture = Texture::generated(self.name, UVec2::splat(SIDE), rgba.collect());
        texture.sampling.wrap_across = self.wrap;
        texture.sampling.wrap_down = self.wrap;
        texture.into()
    }
}

impl TextureLayer {
    /// The texture `key`, with the fields that end in `Scale`, `Offset` and `Speed` beside it.
    pub fn read(fields: &Field, key: &str, assets: &Assets) -> Self {
        let field = fields.get(key);
        if field.value.reference().is_none() {
            field.approximated("no texture is set; a white one is used");
        }
        let pair = |suffix, default| fields.vec2(&format!("{key}{suffix}"), default);
        let tiling = pair("Scale", Vec2::ONE);
        let offset = pair("Offset", Vec2::ZERO);
        let speed = pair("Speed", Vec2::ZERO);
        Self {
            tiling,
            offset: Vec2::new(offset.x, 1.0 - tiling.y - offset.y),
            scroll: Vec2::new(speed.x, 0.0 - speed.y),
            ..Self::whole(find(&field, assets), assets)
        }
    }

    /// The texture that a field of version 4 points at, or else that component's own.
    pub fn read_or(field: &Field, own: &StandIn, assets: &Assets) -> Self {
        Self::whole(find(field, assets).or_else(|| Some(own.texture())), assets)
    }

    /// Stretched once over its area. With no texture it is white.
    pub fn whole(texture: Option<Rc<Texture>>, assets: &Assets) -> Self {
        Self {
            path: texture.as_ref().map_or("builtin:white".into(), |texture| assets.texture_path(texture)),
            wrap: texture.map_or(Wrap::Clamp, |texture| texture.sampling.wrap_across),
            tiling: Vec2::ONE,
            offset: Vec2::ZERO,
            scroll: Vec2::ZERO,
        }
    }
}

/// `None` only if the field is empty.
fn find(field: &Field, assets: &Assets) -> Option<Rc<Texture>> {
    let guid = field.value.reference()?.guid;
    let known = STAND_INS.iter().find(|known| guid.is_some_and(|guid| known.guids.contains(&guid)));
    let stand_in = known.unwrap_or(&NOISE);
    let instead = format!("our own texture \"{}\" stands in", stand_in.name);
    if known.is_some() && guid.and_then(|guid| assets.project.find(guid)).is_none() {
        field.missing(format!("the texture comes with UIEffect, which is not in the project; {instead}"));
        return Some(stand_in.texture());
    }
    let texture = assets.texture(field, &instead).unwrap_or_else(|| stand_in.texture());
    if texture.sampling.wrap_across != texture.sampling.wrap_down {
        field.approximated("the texture wraps upward as it does across");
    }
    Some(texture)
}

/// Value noise about 0 that tiles, with this many of its largest clouds across and down.
fn clouds(at: Vec2, count: UVec2) -> f32 {
    let octave = |number: u32| {
        let cells = count << number;
        let point = at * cells.as_vec2();
        let corner = |x, y| {
            let cell = (point.as_uvec2() + UVec2::new(x, y)) % cells;
            xxhash_rust::xxh64::xxh64(&[cell.x as u8, cell.y as u8], number.into()) as u8 as f32 / 255.0 - 0.5
        };
        let share = point.fract() * point.fract() * (3.0 - 2.0 * point.fract());
        let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * share.x;
        (row(0) + (row(1) - row(0)) * share.y) / (2 << number) as f32
    };
    (0..4).map(octave).sum()
}

/// Four slashes from the bottom left to the top right, which are lowest along their middles.
fn scratches(at: Vec2) -> f32 {
    /// For each, how far it lies from the diagonal, and half its length.
    const SLASHES: [(f32, f32); 4] = [(-0.24, 0.3), (-0.09, 0.45), (0.06, 0.52), (0.21, 0.3)];
    const HALF_WIDTH: f32 = 0.035;
    let turned = Vec2::ONE.rotate(at - 0.5) / SQRT_2;
    let across = turned.y + 0.04 * clouds(at, UVec2::splat(12));
    let depths = SLASHES.map(|(aside, length)| (turned.x / length).powi(2) + ((across - aside) / HALF_WIDTH).powi(2));
    depths.into_iter().fold(1.0, f32::min)
}

/// Falls from the middle to the outline of a star with five points, one of them upward.
fn star(at: Vec2) -> f32 {
    /// A regular star's side lies this share of its radius from the middle: the sine of 18 degrees.
    const SIDE_DISTANCE: f32 = 0.309;
    let point = 2.0 * at - Vec2::new(1.0, 1.08);
    let wedge = TAU / 5.0;
    let from_tip = ((point.x.atan2(-point.y) + wedge / 2.0).rem_euclid(wedge) - wedge / 2.0).abs();
    1.0 - point.length() * (wedge - from_tip).cos() / SIDE_DISTANCE
}
