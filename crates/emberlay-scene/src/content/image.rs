//! Images over a box: stretched, contained, tiled or sliced.

use emberlay::{Color, Image, Mask, Material, Overrides, Paint, Painter, Rect};
use glam::{UVec2, Vec2};

use super::{Assets, BuildError};
use crate::desc::{Fit, ImageDesc};

pub(crate) struct NodeImage {
    /// The image or its region, with all of its frames.
    sheet: Image,
    image: Image,
    material: Material,
}

impl NodeImage {
    pub fn load(desc: &ImageDesc, assets: &mut Assets) -> Result<Self, BuildError> {
        let mut material = desc.material.clone().unwrap_or_default();
        material.texture = Some(desc.path.clone());
        let mut material = assets.material(&material)?;
        let mut image = material.image.take().ok_or_else(|| BuildError::value("path", "names no image"))?;
        if let Some([x, y, width, height]) = desc.region {
            let size = image.size();
            if width.min(height) == 0 || x.saturating_add(width) > size.x || y.saturating_add(height) > size.y {
                let problem = format!("must be (x, y, width, height) within the image's {}x{} texels", size.x, size.y);
                return Err(BuildError::value("region", problem));
            }
            image = image.region(Rect::xywh(x as f32, y as f32, width as f32, height as f32));
        }
        if desc.sheet.cmpgt(image.size()).any() {
            return Err(BuildError::value("sheet", "has more columns or rows than the image has texels"));
        }
        Ok(Self { image: frame(&image, desc), sheet: image, material })
    }

    /// Follows a description in which only the frame and the material's numbers have changed. Returns whether it could.
    pub fn take_numbers(&mut self, desc: &ImageDesc) -> bool {
        self.image = frame(&self.sheet, desc);
        desc.material.as_ref().is_none_or(|material| self.material.take_numbers(material))
    }

    pub fn texels(&self) -> Vec2 {
        self.image.size().as_vec2()
    }

    /// The image and the box that it lies over, unless a part is left out.
    pub fn stretched(&self, desc: &ImageDesc, rect: Rect) -> Option<(&Image, Rect)> {
        (!desc.hollow).then(|| (&self.image, self.fitted(desc, rect)))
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
        if desc.hollow {
            painter.scoped(|painter| {
                painter.mask(&Mask::new(self.image.middle_in(rect)).inverted());
                painter.fill(rect, paint.with_image(&self.image));
            });
        } else {
            painter.fill(rect, paint.with_image(&self.image));
        }
    }
}

/// The frame that shows, with its tiles and borders.
fn frame(sheet: &Image, desc: &ImageDesc) -> Image {
    let mut image = sheet.clone();
    if desc.sheet != UVec2::ONE {
        let index = desc.frame.min(desc.sheet.element_product() - 1);
        let cell = UVec2::new(index % desc.sheet.x, index / desc.sheet.x);
        let corner = cell * sheet.size() / desc.sheet;
        image = image.region(Rect::new(corner.as_vec2(), (corner + sheet.size() / desc.sheet).as_vec2()));
    }
    if desc.fit == Fit::Tile {
        image = image.with_tiles(desc.align.unwrap_or(Vec2::ZERO));
    }
    image.with_border(desc.border).with_border_scale(desc.texel_size)
}
