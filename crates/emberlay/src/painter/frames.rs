//! Gives a draw its textures, so that no frame or region shows its neighbours.

use glam::{Affine2, UVec2};

use super::Painter;
use crate::{
    Blend, Image, Paint, Rect, SheetLayout, Sprite, Wrap,
    list::{DrawCommand, Frames, GeometryRef, Texture, slice_of},
};

/// Below this width, in pixels, even a picture that fades out needs anti-aliased edges: its mip level no longer does.
const SMALL_SPRITE: f32 = 4.0;
/// How many of the latest textures and sheets are searched for an equal one, which keeps painting linear.
const RECENT_TEXTURES: usize = 4;
const RECENT_SHEETS: usize = 16;

/// A sheet whose cells are among the list's textures.
#[derive(Debug)]
pub(super) struct CutSheet {
    whole: Texture,
    grid: UVec2,
    first: u32,
}

impl Painter<'_> {
    #[inline(always)]
    pub(super) fn assign_frames(&mut self, draw: &mut DrawCommand, paint: &Paint, image: &Image, sheet: SheetLayout) {
        let cells = |count: u32| count.clamp(1, Sprite::FRAMES);
        let (first, frames) = match sheet {
            SheetLayout::Regions(regions @ [_, ..]) => {
                let regions = &regions[..regions.len().min(Sprite::FRAMES as usize)];
                let textures = regions.iter().map(|&region| paint.texture_of(&image.uv_region(region)));
                (self.push_regions(textures), Frames::Textures(regions.len() as u16))
            }
            SheetLayout::Grid { columns, rows } if cells(columns) * cells(rows) > 1 => {
                self.push_grid(paint, image, UVec2::new(cells(columns), cells(rows)))
            }
            // The size of a fill is known, so its region is cut out only if it is drawn small.
            _ => (self.push_whole(paint, image, draw.geometry != GeometryRef::Own), Frames::WHOLE),
        };
        draw.texture = Some(first);
        draw.frames = frames;
    }

    #[inline(always)]
    fn push_whole(&mut self, paint: &Paint, image: &Image, cuts_out: bool) -> u32 {
        if cuts_out && image.texture().has_neighbours() {
            return self.push_texture(paint.texture_of(image).cut_out());
        }
        let is_as_it_is = paint.material.blend != Blend::Premultiplied && paint.tiles.is_none();
        let known = is_as_it_is.then(|| self.recent_texture(image.texture())).flatten();
        known.unwrap_or_else(|| self.push_texture(paint.texture_of(image)))
    }

    /// Copies of an effect take turns with a few textures, which then stand in the list once.
    fn recent_texture(&self, wanted: &Texture) -> Option<u32> {
        let mut recent = self.list.textures.iter().enumerate().rev().take(RECENT_TEXTURES);
        recent.find(|(_, known)| known.is_same(wanted)).map(|(index, _)| index as u32)
    }

    fn push_grid(&mut self, paint: &Paint, image: &Image, grid: UVec2) -> (u32, Frames) {
        // Tiling and scrolling lead from cell to cell on purpose, and a shader is given the place in the whole sheet.
        if paint.moves_texture() || paint.material.custom.is_some() {
            return (self.push_whole(paint, image, true), Frames::Grid { columns: grid.x as u16, rows: grid.y as u16 });
        }
        let whole = paint.texture_of(image);
        let count = grid.element_product().min(Sprite::FRAMES);
        let mut recent = self.list.scratch.sheets.iter().rev().take(RECENT_SHEETS);
        let known = recent.find(|sheet| sheet.grid == grid && sheet.whole.is_same(&whole)).map(|sheet| sheet.first);
        let first = known.unwrap_or_else(|| {
            let first = self.push_regions((0..count).map(|index| {
                let corner = UVec2::new(index % grid.x, index / grid.x).as_vec2();
                let cell = image.uv_region(Rect::new(corner / grid.as_vec2(), (corner + 1.0) / grid.as_vec2()));
                paint.texture_of(&cell.with_wrap(Wrap::Clamp))
            }));
            self.list.scratch.sheets.push(CutSheet { whole, grid, first });
            first
        });
        (first, Frames::Textures(count as u16))
    }

    /// Adds regions of one image as the frames of one draw, and gives the first one's index.
    pub(super) fn push_regions(&mut self, regions: impl Iterator<Item = Texture> + Clone) -> u32 {
        let textures = &mut self.list.textures;
        let first = textures.len();
        textures.extend(regions.clone().map(Texture::cut_out));
        // A draw binds at most one texture that is not shared.
        if !textures[first..].iter().all(Texture::is_shared) {
            textures.truncate(first);
            textures.extend(regions.map(Texture::kept_inside));
        }
        first as u32
    }

    /// Chooses which of the draw's sprites have anti-aliased edges.
    #[inline(always)]
    pub(super) fn smooth_sprites(&self, draw: &mut DrawCommand, paint: &Paint) {
        let count = match draw.frames {
            Frames::Textures(count) => Some(u32::from(count)),
            frames => (frames == Frames::WHOLE).then_some(1),
        };
        let fades_out = draw.texture.zip(count).is_some_and(|(first, count)| {
            !slice_of(&self.list.textures, &(first..first + count)).iter().any(Texture::has_hard_edges)
        });
        let is_soft = fades_out && draw.uv_transform == Affine2::IDENTITY && paint.material.custom.is_none();
        draw.smooth_below = if is_soft { SMALL_SPRITE } else { f32::MAX };
    }
}
