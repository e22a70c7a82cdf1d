//! Sprites: rectangles of a texture, as its import settings cut them.

use std::rc::Rc;

use emberlay::particles::Region;
use emberlay_assets::limits::IMAGE_PIXELS;
use glam::{UVec2, Vec2, Vec4, Vec4Swizzles};

use super::{Assets, Texture, built_in, or_missing, stand_in};
use crate::source::{Field, FileId, Reference, name_table};

/// The id of a texture's first sprite, before ids were hashes. Each further one adds 2.
const FIRST_SPRITE: FileId = 21_300_000;
const SPRITE_MODE_SINGLE: i64 = 1;
const SPRITE_MODE_MULTIPLE: i64 = 2;
const DEFAULT_PIXELS_PER_UNIT: f32 = 100.0;
/// Sizes are divided by the pixels per unit, so a file's 0 is raised to this.
const MIN_PIXELS_PER_UNIT: f32 = 1e-3;

/// A part of a texture. Lengths are texels, with y down.
#[derive(Clone)]
pub(crate) struct Sprite {
    pub texture: Rc<Texture>,
    pub corner: UVec2,
    pub size: UVec2,
    /// Left, top, right and bottom.
    pub border: Vec4,
    /// From (0, 0) at its bottom left to (1, 1).
    pub pivot: Vec2,
    pub pixels_per_unit: f32,
}

impl Sprite {
    pub fn whole(texture: Rc<Texture>) -> Self {
        let size = texture.size;
        let pivot = Vec2::splat(0.5);
        Self { texture, corner: UVec2::ZERO, size, border: Vec4::ZERO, pivot, pixels_per_unit: DEFAULT_PIXELS_PER_UNIT }
    }

    /// A soft dot, in place of a sprite that is not to be had.
    pub fn stand_in() -> Self {
        Self::whole(stand_in::texture(built_in::PARTICLE_TEXTURES[0]).into())
    }

    pub fn region(&self) -> Region {
        let [corner, size] = [self.corner, self.size].map(|texels| texels.as_vec2() / self.texture.size.as_vec2());
        Region(corner.x, corner.y, size.x, size.y)
    }

    fn row(&self, row: u32) -> &[u8] {
        let start = (self.corner.y + row) * self.texture.size.x + self.corner.x;
        &self.texture.rgba[start as usize * 4..][..self.size.x as usize * 4]
    }

    /// A texture of this sprite alone.
    pub fn cut_out(&self) -> Rc<Texture> {
        if self.size == self.texture.size {
            return self.texture.clone();
        }
        self.texture.derived("sprite", self.size, (0..self.size.y).flat_map(|row| self.row(row)).copied().collect())
    }

    /// Puts sprites on one texture, unless they share one already. `None` if they are too large for that.
    pub fn gather(sprites: &[Self]) -> Option<Vec<Self>> {
        if sprites.windows(2).all(|pair| Rc::ptr_eq(&pair[0].texture, &pair[1].texture)) {
            return Some(sprites.into());
        }
        let cells = Self::pack(sprites, UVec2::ONE, |_| UVec2::ZERO)?;
        Some(cells.into_iter().zip(sprites).map(|(cell, sprite)| Self { size: sprite.size, ..cell }).collect())
    }

    /// Puts sprites on one texture, each in a square of one size, with their pivots at one point of it.
    pub fn in_equal_squares(sprites: &[Self]) -> Option<Vec<Self>> {
        // From its pivot to its top left.
        let start = |sprite: &Self| (Vec2::new(-sprite.pivot.x, sprite.pivot.y - 1.0) * sprite.size.as_vec2()).round();
        let min = sprites.iter().map(start).reduce(Vec2::min)?;
        let max = sprites.iter().map(|sprite| start(sprite) + sprite.size.as_vec2()).reduce(Vec2::max)?;
        let side = (max - min).max_element();
        let corner = min - ((side - (max - min)) / 2.0).floor();
        let cell = UVec2::splat(side as u32);
        let cells = Self::pack(sprites, cell, |sprite| (start(sprite) - corner).as_uvec2())?;
        let pivot = Vec2::new(-corner.x / side, 1.0 + corner.y / side);
        Some(cells.into_iter().map(|cell| Self { pivot, ..cell }).collect())
    }

    /// The cells of a new texture, which are at least as large as `cell`. Each holds a sprite, at the offset that `inset` gives.
    fn pack(sprites: &[Self], cell: UVec2, inset: impl Fn(&Self) -> UVec2) -> Option<Vec<Self>> {
        /// Clear texels between cells, so that filtering does not mix neighbours.
        const GUTTER: u32 = 4;
        let cell = sprites.iter().fold(cell, |cell, sprite| cell.max(sprite.size));
        let pitch = cell.saturating_add(UVec2::splat(GUTTER));
        let columns = (sprites.len() as f32).sqrt().ceil() as u32;
        let size = pitch.saturating_mul(UVec2::new(columns, (sprites.len() as u32).div_ceil(columns)));
        if u64::from(size.max_element()).pow(2) > IMAGE_PIXELS {
            return None;
        }
        let corner = |index: u32| UVec2::new(index % columns, index / columns) * pitch + GUTTER / 2;
        let mut rgba = vec![0; size.element_product() as usize * 4];
        for (sprite, corner) in sprites.iter().zip((0..).map(corner)) {
            let to = corner + inset(sprite).min(cell - sprite.size);
            for row in 0..sprite.size.y {
                let start = ((to.y + row) * size.x + to.x) as usize * 4;
                rgba[start..][..sprite.size.x as usize * 4].copy_from_slice(sprite.row(row));
            }
        }
        let texture = sprites[0].texture.derived("sprites", size, rgba);
        let moved = |(sprite, index): (&Self, u32)| Self {
            texture: texture.clone(),
            corner: corner(index),
            size: cell,
            ..*sprite
        };
        Some(sprites.iter().zip(0..).map(moved).collect())
    }
}

impl Assets<'_> {
    /// The sprite that a field points at. If it is not to be had, the note says what is shown `instead`.
    pub fn sprite(&self, field: &Field, instead: &str) -> Option<Sprite> {
        or_missing(self.find_sprite(field.value.reference()?, field), field, instead)
    }

    fn find_sprite(&self, reference: Reference, field: &Field) -> Result<Sprite, String> {
        let texture = self.find_texture(reference, field)?;
        let whole = Sprite::whole(texture.clone());
        if let Some(id) = built_in::id(reference) {
            return Ok(Sprite {
                border: Vec4::splat(stand_in::border(id)),
                pixels_per_unit: stand_in::PIXELS_PER_UNIT,
                ..whole
            });
        }
        let settings = field.in_other_file(&texture.settings, "TextureImporter");
        let pixels_per_unit = settings.number("spritePixelsToUnits", DEFAULT_PIXELS_PER_UNIT).max(MIN_PIXELS_PER_UNIT);
        let border = |of: &Field, key| of.vec4(key, Vec4::ZERO).xwzy().max(Vec4::ZERO);
        if settings.integer("spriteMode", SPRITE_MODE_SINGLE) != SPRITE_MODE_MULTIPLE {
            let border = border(&settings, "spriteBorder");
            let pivot = pivot(&settings, "spritePivot");
            return Ok(Sprite { border, pivot, pixels_per_unit, ..whole });
        }
        let names = name_table(settings.value);
        let name = names.iter().find(|entry| entry.0 == reference.id).map(|entry| entry.1);
        let sprites = || settings.get("spriteSheet").get("sprites").items();
        let entry = (sprites().find(|sprite| sprite.value.get("internalID").integer() == Some(reference.id)))
            .or_else(|| sprites().find(|sprite| Some(sprite.text("name")) == name))
            .or_else(|| sprites().nth(usize::try_from(reference.id.checked_sub(FIRST_SPRITE)? / 2).ok()?))
            .ok_or_else(|| format!("its texture has no sprite with the id {}", reference.id))?;
        let (from, size) = entry.rect("rect", Vec2::ONE);
        let corner =
            Vec2::new(from.x, texture.size.y as f32 - from.y - size.y).round().as_uvec2().min(texture.size - 1);
        let size = size.round().as_uvec2().clamp(UVec2::ONE, texture.size - corner);
        Ok(Sprite {
            corner,
            size,
            border: border(&entry, "border"),
            pivot: pivot(&entry, "pivot"),
            pixels_per_unit,
            ..whole
        })
    }
}

fn pivot(sprite: &Field, custom: &str) -> Vec2 {
    const PRESETS: [[f32; 2]; 9] =
        [[0.5, 0.5], [0.0, 1.0], [0.5, 1.0], [1.0, 1.0], [0.0, 0.5], [1.0, 0.5], [0.0, 0.0], [0.5, 0.0], [1.0, 0.0]];
    PRESETS
        .get(sprite.count("alignment", 0) as usize)
        .map_or_else(|| sprite.vec2(custom, Vec2::splat(0.5)), |&preset| preset.into())
}
