//! Images over a box: stretched, contained, tiled or sliced.

use emberlay::{Clip, Color, Image, Mask, Material, Overrides, Paint, Painter, Rect, Wrap};
use glam::Vec2;

use super::{Assets, Fault};
use crate::desc::{Fit, ImageDesc};

pub(crate) struct Picture {
    image: Image,
    material: Material,
}

impl Picture {
    pub fn load(desc: &ImageDesc, assets: &mut Assets) -> Result<Self, Fault> {
        let mut material = desc.material.clone().unwrap_or_default();
        material.texture = Some(desc.path.clone());
        let mut material = assets.material(&material)?;
        let mut image = material.image.take().ok_or_else(|| Fault::value("path", "names no image"))?;
        if let Some([x, y, width, height]) = desc.region {
            let size = image.size();
            if width.min(height) == 0 || x.saturating_add(width) > size.x || y.saturating_add(height) > size.y {
                let problem = format!("must be (x, y, width, height) within the image's {}x{} texels", size.x, size.y);
                return Err(Fault::value("region", problem));
            }
            image = image.region(Rect::xywh(x as f32, y as f32, width as f32, height as f32));
        }
        Ok(Self { image: image.with_border(desc.border).with_border_scale(desc.texel_size), material })
    }

    pub fn texels(&self) -> Vec2 {
        self.image.size().as_vec2()
    }

    /// The image and the box that it is stretched over, if it is drawn in one piece.
    pub fn stretched(&self, desc: &ImageDesc, rect: Rect) -> Option<(&Image, Rect)> {
        (desc.fit != Fit::Tile && !desc.hollow).then(|| (&self.image, self.fitted(desc, rect)))
    }

    fn fitted(&self, desc: &ImageDesc, rect: Rect) -> Rect {
        match desc.fit {
            Fit::Contain => {
                let size = self.texels() * (rect.size() / self.texels()).min_element();
                let min = rect.min + (rect.size() - size) * desc.align.unwrap_or(Vec2::splat(0.5));
                Rect::new(min, min + size)
            }
            _ => rect,
        }
    }

    pub fn paint(&self, painter: &mut Painter, desc: &ImageDesc, rect: Rect, tint: Color, overrides: &Overrides) {
        let paint = Paint::new(&self.material).with_overrides(overrides).tinted(desc.tint * tint);
        let rect = self.fitted(desc, rect);
        if desc.fit == Fit::Tile {
            self.paint_tiles(painter, desc, rect, paint);
        } else if desc.hollow {
            painter.scoped(|painter| {
                painter.mask(&Mask::new(Clip::new(self.middle(rect, desc.texel_size))).inverted());
                painter.fill(rect, paint.with_image(&self.image));
            });
        } else {
            painter.fill(rect, paint.with_image(&self.image));
        }
    }

    /// What the borders leave of a box. Borders that do not fit shrink together.
    fn middle(&self, rect: Rect, texel_size: f32) -> Rect {
        let border = self.image.border();
        let (before, after) = (border.top_left() * texel_size, border.bottom_right() * texel_size);
        let shrink = (rect.size() / (before + after).max(Vec2::splat(1e-6))).min(Vec2::ONE);
        Rect::new(rect.min + before * shrink, rect.max - after * shrink)
    }

    fn paint_tiles(&self, painter: &mut Painter, desc: &ImageDesc, rect: Rect, paint: Paint) {
        let cuts = |whole: Rect, texel_size| {
            let middle = self.middle(whole, texel_size);
            [whole.min, middle.min, middle.max, whole.max]
        };
        let (in_box, in_image) = (cuts(rect, desc.texel_size), cuts(Rect::from_size(self.texels()), 1.0));
        for (column, row) in (0..9).map(|index| (index % 3, index / 3)).filter(|&cell| cell != (1, 1) || !desc.hollow) {
            let cell = |cuts: [Vec2; 4]| {
                Rect::new(Vec2::new(cuts[column].x, cuts[row].y), Vec2::new(cuts[column + 1].x, cuts[row + 1].y))
            };
            let (place, texels) = (cell(in_box), cell(in_image));
            if !place.is_empty() && !texels.is_empty() {
                let repeats = place.size() / (texels.size() * desc.texel_size);
                let tiles = Vec2::select([column == 1, row == 1].into(), repeats, Vec2::ONE);
                let part = self.image.region(texels).with_border(0.0).with_wrap(Wrap::Repeat);
                painter.fill(place, paint.with_image(&part).tiled(tiles));
            }
        }
    }
}
