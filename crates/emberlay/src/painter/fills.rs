//! Fills and borders. Each covers its box and a little beyond, and a clip of its own shape gives it its edge.

use glam::{Affine2, Mat2, UVec2, Vec2};

use super::Painter;
use crate::{
    Clip, Filter, Image, Mask, Paint, Rect, RoundedRect, SheetLayout, Sprite, Vertex, Wrap,
    list::{DrawCommand, Frames, Primitives, Slices, TexelRect, Texture},
    slicing::{Band, Slicing},
};

impl Painter<'_> {
    /// Fills a [`Rect`] or a [`RoundedRect`] with a colour, an image, a gradient or a material, with anti-aliased
    /// edges.
    ///
    /// Fills that touch show no seam, and one that lies on another leaves no rim of it.
    pub fn fill<'p>(&mut self, shape: impl Into<RoundedRect>, paint: impl Into<Paint<'p>>) {
        let shape = shape.into();
        let paint = paint.into();
        if self.is_visible(shape.rect) {
            self.with_clip(shape.into(), |painter| painter.cover(shape.rect, &paint.with_sheet(SheetLayout::Whole)));
        }
    }

    /// Fills a band of this width inside the edge of a box.
    pub fn border<'p>(&mut self, shape: impl Into<RoundedRect>, width: f32, paint: impl Into<Paint<'p>>) {
        let shape = shape.into();
        if width > 0.0 && self.is_visible(shape.rect) {
            let radius = Clip::new(shape).radius().map(|radius| radius - width);
            let coverage = self.state.coverage;
            self.mask(&Mask::new(Clip::new(shape.rect).with_padding(width).with_radius(radius)).inverted());
            self.fill(shape, paint);
            self.state.coverage = coverage;
        }
    }

    /// The texture for a box of this size: cut out, if it is drawn small enough to show its neighbours.
    pub(super) fn texture_over(&self, texture: Texture, size: Vec2) -> Texture {
        let uv_per_pixel = || Mat2::from_diagonal(size.recip()) * self.state.transform.matrix2.inverse();
        if texture.has_neighbours() && texture.levels_for(uv_per_pixel()).last() > 0 {
            texture.cut_out()
        } else {
            texture
        }
    }

    fn cover(&mut self, rect: Rect, paint: &Paint) {
        let transform = self.state.transform;
        let per_pixel = transform.matrix2.inverse();
        let outer = rect.expand(per_pixel.x_axis.abs() + per_pixel.y_axis.abs());
        // Only what can show is covered, because a huge box loses its precision in a rasteriser.
        let shown = outer.intersect(self.visible_rect().expand(Vec2::ONE).transform(transform.inverse()));
        let Some(mut draw) = self.begin_draw(shown, transform) else { return };
        if !self.apply_paint(paint, &mut draw) {
            return;
        }
        match paint.image.and_then(|image| Some((image, image.slicing(rect, transform.matrix2)?))) {
            Some((image, slicing)) => self.cover_sliced(&mut draw, paint, image, &slicing, outer, shown),
            None => self.cover_whole(&mut draw, paint, rect, outer, shown),
        }
        draw.is_fill = true;
        draw.has_no_overlaps = true;
        self.submit(&mut draw);
    }

    fn cover_whole(&mut self, draw: &mut DrawCommand, paint: &Paint, rect: Rect, outer: Rect, shown: Rect) {
        if let Some(texture) = draw.texture.map(|index| &self.list.textures[index as usize])
            && texture.has_neighbours()
        {
            let texture = self.texture_over(texture.clone(), rect.size() / (draw.uv_transform.matrix2 * Vec2::ONE));
            draw.texture = Some(self.push_texture(texture));
        }
        if paint.material.has_maps() {
            draw.primitives = self.push_stretch(rect, outer, Slices { in_box: Rect::UNIT, in_image: Rect::UNIT });
        } else {
            draw.primitives = self.push_box_sprite(shown);
            draw.uv_transform *= share_of(rect, shown);
        }
    }

    fn cover_sliced(
        &mut self,
        draw: &mut DrawCommand,
        paint: &Paint,
        image: &Image,
        slicing: &Slicing,
        outer: Rect,
        shown: Rect,
    ) {
        let whole = paint.texture_of(image);
        // Maps and moving textures lie over the whole image, so it cannot be taken apart.
        if slicing.suits_one_picture()
            || (slicing.tiles.is_none() && (paint.material.has_maps() || paint.moves_texture()))
        {
            draw.texture = Some(self.push_texture(Texture { max_detail: slicing.detail(), ..whole }.cut_out()));
            draw.primitives = self.push_stretch(slicing.rect, outer, slicing.as_one_picture());
            return;
        }
        let [columns, rows] = [0, 1].map(|axis| slicing.bands(axis, whole.filter == Filter::Smooth));
        let cells = rows.iter().flat_map(|row| columns.iter().map(move |column| [column, row]));
        let cells = cells.filter(|&cell| !place_of(cell).intersect(shown).is_empty());
        draw.texture = Some(self.push_regions(cells.clone().map(|cell| slice_texture(&whole, slicing, cell))));
        let own = &mut self.list.own;
        let mut count = 0;
        let first_index = own.indices.len() as u32;
        for cell @ [column, row] in cells {
            let first_vertex = own.vertices.len() as u32;
            let place = place_of(cell).intersect(shown);
            own.vertices.extend(place.corners().map(|at| {
                let uv = Vec2::new(column.uv(at.x, place.min.x), row.uv(at.y, place.min.y));
                Vertex::new(at.extend(f32::from_bits(Sprite::pack(0.0, count))), uv, [255; 4])
            }));
            own.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first_vertex + corner));
            count += 1;
        }
        draw.primitives = Primitives::Triangles(first_index..own.indices.len() as u32);
        draw.texture = draw.texture.filter(|_| count > 0);
        draw.frames = Frames::Textures(count.max(1) as u16);
    }

    /// Triangles over `outer` whose coordinates run from 0 to 1 over `rect`, stretched in the middle.
    fn push_stretch(&mut self, rect: Rect, outer: Rect, middle: Slices) -> Primitives {
        let own = &mut self.list.own;
        let inner = Rect::new(rect.min + middle.in_box.min * rect.size(), rect.min + middle.in_box.max * rect.size());
        // The margin carries on at the slope of the border beside it, or of the middle if there is none.
        let margin = |width: Vec2, in_box: Vec2, in_image: Vec2| {
            let slope = Vec2::select(in_box.cmpgt(Vec2::ZERO), in_image / in_box, Vec2::ONE);
            width / rect.size() * slope
        };
        let before = margin(rect.min - outer.min, middle.in_box.min, middle.in_image.min);
        let after = margin(outer.max - rect.max, 1.0 - middle.in_box.max, 1.0 - middle.in_image.max);
        let places = [outer.min, inner.min, inner.max, outer.max];
        let uvs = [-before, middle.in_image.min, middle.in_image.max, 1.0 + after];
        let first_vertex = own.vertices.len() as u32;
        let first_index = own.indices.len() as u32;
        // Four by four vertices, and two triangles for each of the nine cells, which is named by its top left vertex.
        for (row, column) in (0..16).map(|index| (index / 4, index % 4)) {
            let position = Vec2::new(places[column].x, places[row].y).extend(0.0);
            own.vertices.push(Vertex::new(position, Vec2::new(uvs[column].x, uvs[row].y), [255; 4]));
        }
        for cell in [0, 1, 2, 4, 5, 6, 8, 9, 10] {
            own.indices.extend([0, 1, 5, 0, 5, 4].map(|corner| first_vertex + cell + corner));
        }
        Primitives::Triangles(first_index..own.indices.len() as u32)
    }
}

/// From shares of `part` to shares of `whole`.
pub(super) fn share_of(whole: Rect, part: Rect) -> Affine2 {
    let size = part.size() / whole.size();
    Affine2::from_cols(Vec2::X * size, Vec2::Y * size, (part.min - whole.min) / whole.size())
}

fn place_of([column, row]: [&Band; 2]) -> Rect {
    Rect::new(Vec2::new(column.place.start, row.place.start), Vec2::new(column.place.end, row.place.end))
}

fn slice_texture(whole: &Texture, slicing: &Slicing, cell @ [column, row]: [&Band; 2]) -> Texture {
    let origin = whole.region.origin + UVec2::new(column.texels.start, row.texels.start);
    // A slice that is squeezed one way keeps its detail the other way.
    let sharper = column.detail(slicing.pixel.x).min(row.detail(slicing.pixel.y));
    Texture {
        region: TexelRect { origin, size: cell.map(|band| band.texels.len() as u32).into() },
        wrap: cell.map(|band| if band.repeats { Wrap::Repeat } else { Wrap::Clamp }),
        max_detail: slicing.detail().max(sharper),
        ..whole.clone()
    }
}
