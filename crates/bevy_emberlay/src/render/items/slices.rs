//! Sliced and tiled images. Bevy finds each pixel's slice in its shader, and here the quad is cut along the same lines.

use bevy::{
    math::Affine2, prelude::*, sprite::SpriteImageMode, ui_render::ui_texture_slice_pipeline::ExtractedUiTextureSlice,
};
use emberlay::{Paint, Painter, Rect, Wrap};

use super::{
    ItemPainter,
    quad::{Corner, Quad, is_upright, stretch},
};
use crate::{color::to_emberlay, tree::to_rect};

/// A slice with more tiles than this is one quad of a texture that repeats. That differs only in the half texel at the
/// rim of a magnified tile, which then mixes with the next tile rather than with what lies around the slice.
const MAX_TILES: f32 = 256.0;

/// Where the middle slice lies, and how often the slices repeat across and down.
struct Slicing {
    in_box: Rect,
    in_image: Rect,
    side_repeats: Vec2,
    middle_repeats: Vec2,
}

impl Slicing {
    /// `size` is the box's, in logical pixels.
    fn new(mode: &SpriteImageMode, texels: Vec2, size: Vec2) -> Option<Self> {
        match *mode {
            SpriteImageMode::Sliced(TextureSlicer {
                border,
                center_scale_mode,
                sides_scale_mode,
                max_corner_scale,
            }) => {
                let middle = |of: Vec2| Rect::new(border.min_inset / of, 1.0 - border.max_inset / of);
                let corner_scale = (size / texels).min_element().min(max_corner_scale);
                let (in_box, in_image) = (middle(size / corner_scale), middle(texels));
                let repeats = |mode| match mode {
                    SliceScaleMode::Stretch => Vec2::ONE,
                    SliceScaleMode::Tile { stretch_value } => {
                        size * in_box.size() / (texels * in_image.size() * stretch_value)
                    }
                };
                let (side_repeats, middle_repeats) = (repeats(sides_scale_mode), repeats(center_scale_mode));
                Some(Self { in_box, in_image, side_repeats, middle_repeats })
            }
            SpriteImageMode::Tiled { tile_x, tile_y, stretch_value } => {
                let middle_repeats =
                    Vec2::select(BVec2::new(tile_x, tile_y), size / (texels * stretch_value), Vec2::ONE);
                Some(Self { in_box: Rect::UNIT, in_image: Rect::UNIT, side_repeats: Vec2::ONE, middle_repeats })
            }
            SpriteImageMode::Auto | SpriteImageMode::Scale(_) => None,
        }
    }

    /// The slices that have an area.
    fn slices(&self) -> impl Iterator<Item = Slice> {
        let band = |middle: Rect, cell: UVec2| {
            let lines = [Vec2::ZERO, middle.min, middle.max, Vec2::ONE];
            let corner = |cell: UVec2| vec2(lines[cell.x as usize].x, lines[cell.y as usize].y);
            Rect::new(corner(cell), corner(cell + 1))
        };
        let slices = (0..9).map(|index| uvec2(index % 3, index / 3)).map(move |cell| {
            let repeats = if cell == UVec2::ONE { self.middle_repeats } else { self.side_repeats };
            let repeats = Vec2::select(cell.cmpeq(UVec2::ONE), repeats, Vec2::ONE);
            Slice { in_box: band(self.in_box, cell), in_image: band(self.in_image, cell), repeats }
        });
        slices
            .filter(|slice| !slice.in_box.is_empty() && slice.repeats.is_finite() && slice.repeats.min_element() > 0.0)
    }
}

/// One of the nine, in shares of the box and of the image.
struct Slice {
    in_box: Rect,
    in_image: Rect,
    repeats: Vec2,
}

impl Slice {
    /// From shares of the box to tiles.
    fn tiles_from_share(&self) -> Affine2 {
        Affine2::from_scale(self.repeats / self.in_box.size()) * Affine2::from_translation(-self.in_box.min)
    }

    /// The share of the box that a tile takes.
    fn tile(&self, tile: Vec2) -> Rect {
        let line = |tiles: Vec2| {
            let share = self.in_box.min + self.in_box.size() * tiles / self.repeats;
            Vec2::select(tiles.cmplt(self.repeats), share, self.in_box.max)
        };
        Rect::new(line(tile), line(tile + 1.0))
    }
}

impl ItemPainter<'_> {
    pub(super) fn sliced(&mut self, sliced: &ExtractedUiTextureSlice, quad: Quad, painter: &mut Painter) {
        let Some(found) = self.images.get(sliced.image) else { return };
        let texels = sliced.atlas_rect.map_or(Rect::from_size(found.size()), to_rect);
        let size = sliced.rect.size();
        let Some(slicing) = Slicing::new(&sliced.image_scale_mode, texels.size(), size * sliced.inverse_scale_factor)
        else {
            return;
        };
        let flips = Vec2::select(BVec2::new(sliced.flip_x, sliced.flip_y), Vec2::ONE, Vec2::ZERO);
        let flip = stretch(flips, 1.0 - flips);
        let texel_from_image = stretch(texels.min, texels.max) * flip;
        let tint = to_emberlay(sliced.color.into());
        let texel = size * slicing.in_box.size() / (texels.size() * slicing.in_image.size() * slicing.middle_repeats);
        let image = found.drawn_at(sliced.transform, texel);

        // Where Bevy's clip has distorted the quad, its two triangles each have a map of their own.
        let [a, b, c, d] = quad.0;
        let is_flat = is_upright(sliced.transform) || quad.0.map(|corner| corner.share) == Rect::UNIT.corners();
        let faces: &[&[Corner]] = if is_flat { &[&[a, b, c, d]] } else { &[&[a, b, c], &[a, c, d]] };
        let mut cutter = Cutter::default();
        let is_crowded = |slice: &Slice| slice.repeats.ceil().element_product() > MAX_TILES;
        for slice in slicing.slices().filter(|slice| !is_crowded(slice)) {
            let uv_from_tile = Affine2::from_scale(found.size().recip())
                * texel_from_image
                * stretch(slice.in_image.min, slice.in_image.max);
            let count = slice.repeats.ceil().as_uvec2();
            for tile in (0..count.element_product()).map(|index| uvec2(index % count.x, index / count.x).as_vec2()) {
                let uv_from_share = uv_from_tile * Affine2::from_translation(-tile) * slice.tiles_from_share();
                faces
                    .iter()
                    .for_each(|face| self.triangles.push_fan(cutter.cut(face, slice.tile(tile)), uv_from_share));
            }
        }
        self.triangles.draw(painter, Paint::from(&image).tinted(tint));

        for slice in slicing.slices().filter(is_crowded) {
            let [across, down] =
                slice.repeats.to_array().map(|count| if count > 1.0 { Wrap::Repeat } else { Wrap::Clamp });
            let tile = image.region(slice.in_image.transform(texel_from_image)).with_wraps(across, down);
            let uv_from_share = flip * slice.tiles_from_share();
            faces.iter().for_each(|face| self.triangles.push_fan(cutter.cut(face, slice.in_box), uv_from_share));
            self.triangles.draw(painter, Paint::from(&tile).tinted(tint));
        }
    }
}

/// Sutherland and Hodgman's polygon clipping.
#[derive(Default)]
struct Cutter {
    polygon: Vec<Corner>,
    uncut: Vec<Corner>,
}

impl Cutter {
    /// The part of a convex face whose shares lie in a cell. Cells at the rim also take what lies beyond the box.
    fn cut(&mut self, face: &[Corner], cell: Rect) -> &[Corner] {
        self.polygon.clear();
        self.polygon.extend(face);
        for axis in 0..2 {
            if cell.min[axis] > 0.0 {
                self.keep(axis, cell.min[axis], 1.0);
            }
            if cell.max[axis] < 1.0 {
                self.keep(axis, cell.max[axis], -1.0);
            }
        }
        &self.polygon
    }

    fn keep(&mut self, axis: usize, line: f32, inward: f32) {
        std::mem::swap(&mut self.polygon, &mut self.uncut);
        self.polygon.clear();
        let is_inside = |corner: Corner| (corner.share[axis] - line) * inward >= 0.0;
        for (&from, &to) in self.uncut.iter().zip(self.uncut.iter().cycle().skip(1)) {
            self.polygon.extend(is_inside(from).then_some(from));
            if is_inside(from) != is_inside(to) {
                // Always from the lower end, so that the cells on both sides of an edge round alike and leave no crack.
                let (low, high) = if from.share[axis] < to.share[axis] { (from, to) } else { (to, from) };
                let along = (line - low.share[axis]) / (high.share[axis] - low.share[axis]);
                let position = low.position + (high.position - low.position) * along;
                self.polygon.push(Corner { position, share: low.share + (high.share - low.share) * along });
            }
        }
    }
}
