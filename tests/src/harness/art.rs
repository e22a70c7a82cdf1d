//! Small images and geometry to test with.

use std::sync::Arc;

use emberlay::{Color, Geometry, Image, Rect, Sprite, Vertex};
use glam::{Vec2, vec2};

pub fn image(width: u32, height: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let bytes: Vec<_> = (0..width * height).flat_map(|index| texel(index % width, index / width)).collect();
    Image::from_rgba8(width, height, &bytes).unwrap()
}

/// Red, green, blue and yellow quarters, in reading order.
pub fn quarters(side: u32) -> Image {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 0, 255]];
    image(side, side, |x, y| colors[(2 * y / side * 2 + 2 * x / side) as usize])
}

/// Smooth colours that change on both axes, under a round falloff of alpha.
pub fn blob(side: u32) -> Image {
    image(side, side, |x, y| {
        let at = (vec2(x as f32, y as f32) + 0.5) / side as f32;
        Color::new(at.x, at.y, 1.0 - at.x, (1.2 - 2.6 * at.distance(Vec2::splat(0.5))).clamp(0.0, 1.0)).to_rgba8()
    })
}

/// An upright sprite in UI space.
pub fn sprite(rect: Rect, color: Color) -> Sprite {
    let half = rect.size() / 2.0;
    Sprite {
        center: rect.center(),
        right: Vec2::X * half,
        up: Vec2::NEG_Y * half,
        color: color.to_rgba8(),
        depth_and_frame: 0,
    }
}

/// Sprites as an effect hands them to a painter.
pub fn sprites(sprites: impl IntoIterator<Item = Sprite>) -> Arc<Geometry> {
    let mut geometry = Geometry::default();
    geometry.sprites.extend(sprites);
    let finite = geometry.sprites.iter().map(Sprite::bounds).filter(|bounds| bounds.is_finite());
    geometry.bounds = finite.fold(Rect::NOTHING, Rect::union);
    Arc::new(geometry)
}

/// Two triangles over a box, with these colours clockwise from the top left.
pub fn quad(rect: Rect, colors: [Color; 4]) -> Arc<Geometry> {
    let mut geometry = Geometry::default();
    let corners = rect.corners().into_iter().zip(Rect::UNIT.corners()).zip(colors);
    geometry.vertices.extend(corners.map(|((at, uv), color)| Vertex::new(at.extend(0.0), uv, color.to_rgba8())));
    geometry.indices.extend([0, 1, 2, 0, 2, 3]);
    geometry.bounds = rect;
    Arc::new(geometry)
}
