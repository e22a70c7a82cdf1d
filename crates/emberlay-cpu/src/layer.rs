//! Draws one layer: sorts its primitives into bands, and then draws each band from start to finish.

use emberlay::{
    ColorSpace, DrawList, Rect,
    list::{Layer, LayerContent, Primitives},
};
use fearless_simd::dispatch;
use glam::Vec4;

use crate::{band::Band, lanes::BAND, pictures::Pictures, raster::bands_between, step, workers::Workers};

/// A layer, and what it is drawn with.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub list: &'a DrawList,
    pub layer: &'a Layer,
    pub pictures: &'a Pictures,
    pub space: ColorSpace,
    /// Premultiplied, in `space`.
    pub background: Vec4,
}

/// A primitive that may touch a band.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The primitive's draw's index among the layer's.
    pub draw: u32,
    /// The index of the sprite, or the number of the triangle.
    pub primitive: u32,
}

impl Pass<'_> {
    /// Writes all of `pixels`. `bins` is scratch memory.
    pub fn draw(self, workers: Workers, bins: &mut Vec<Vec<Entry>>, pixels: &mut [[u8; 4]]) {
        let width = self.layer.bounds.size().x as usize;
        if pixels.is_empty() {
            return;
        }
        if let LayerContent::Step(index) = self.layer.content {
            return step::draw(self, &self.list.steps()[index as usize], workers, pixels);
        }
        self.fill_bins(bins);
        let bins = &*bins;
        let count = pixels.len();
        dispatch!(workers.level, simd => workers.each_band(
            count,
            pixels.chunks_mut(BAND * width),
            || Band::new(simd, self),
            |band, number, rows| band.draw(number, &bins[number], rows),
        ));
    }

    fn fill_bins(&self, bins: &mut Vec<Vec<Entry>>) {
        let bounds = self.layer.bounds;
        let count = bands_between(0.0, bounds.size().y).end;
        bins.resize_with(count.max(bins.len()), Vec::new);
        bins[..count].iter_mut().for_each(Vec::clear);
        for (draw, index) in self.list.draws_of(self.layer).iter().zip(0..) {
            let geometry = self.list.geometry(draw.geometry);
            let window = draw.bounds.intersect(bounds);
            let mut add = |primitive: u32, around: Rect| {
                let around = around.intersect(window);
                if !around.is_empty() {
                    for bin in &mut bins[bands_between(around.min.y - bounds.min.y, around.max.y - bounds.min.y)] {
                        bin.push(Entry { draw: index, primitive });
                    }
                }
            };
            match draw.primitives.clone() {
                Primitives::Sprites(sprites) => {
                    for sprite in sprites {
                        let corners = draw.quad(&geometry.sprites[sprite as usize]).corners();
                        if corners.iter().all(|corner| corner.is_finite()) {
                            add(sprite, Rect::from_points(corners));
                        }
                    }
                }
                Primitives::Triangles(_) | Primitives::Strips(_) | Primitives::Copies(..) => {
                    for number in draw.triangle_numbers(geometry) {
                        if let Some(around) = draw.triangle_bounds(geometry, number) {
                            add(number, around);
                        }
                    }
                }
            }
        }
    }
}
