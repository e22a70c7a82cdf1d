//! The quad that Bevy draws for an item, and the triangles that it is painted with.

use bevy::math::{Affine2, Vec2};
use emberlay::{Paint, Painter, Rect, Vertex};

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    /// In the viewport's pixels.
    pub position: Vec2,
    /// (0, 0) at the top left of the item's box, and (1, 1) at its bottom right.
    pub share: Vec2,
}

/// Clockwise from the box's top left. The diagonal from the first corner cuts it in two triangles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quad(pub [Corner; 4]);

impl Quad {
    /// A box around the transform's origin, unless its clip hides it.
    ///
    /// Bevy clips by moving each corner, and its place in the box by as many pixels. That distorts a box that is turned or
    /// scaled. It is done here too, so that a node does not jump when a fade begins.
    pub fn new(transform: Affine2, size: Vec2, clip: Option<Rect>) -> Option<Self> {
        let clip = clip.unwrap_or(Rect::EVERYTHING);
        let shares = Rect::UNIT.corners();
        let positions = shares.map(|share| transform.transform_point2((share - 0.5) * size));
        let moves: [Vec2; 4] = std::array::from_fn(|index| {
            let (share, position) = (shares[index], positions[index]);
            Vec2::select(share.cmpeq(Vec2::ZERO), position.max(clip.min), position.min(clip.max)) - position
        });
        let cut = Vec2::new(moves[0].x - moves[1].x, moves[1].y - moves[2].y);
        let is_hidden = transform.x_axis.y == 0.0 && cut.cmpge(transform.transform_vector2(size).abs()).any();
        (!is_hidden && size.min_element() > 0.0).then(|| {
            Self(std::array::from_fn(|index| Corner {
                position: positions[index] + moves[index],
                share: shares[index] + moves[index] / size,
            }))
        })
    }

    pub fn bounds(self) -> Rect {
        Rect::from_points(self.0.map(|corner| corner.position))
    }
}

/// Whether a box is neither turned nor mirrored.
pub(super) fn is_upright(transform: Affine2) -> bool {
    let Affine2 { matrix2, .. } = transform;
    matrix2.x_axis.y == 0.0 && matrix2.y_axis.x == 0.0 && matrix2.x_axis.x > 0.0 && matrix2.y_axis.y > 0.0
}

/// From shares of a box to what lies between these values at its top left and bottom right.
pub(super) fn stretch(from: Vec2, to: Vec2) -> Affine2 {
    Affine2::from_cols(Vec2::X * (to - from), Vec2::Y * (to - from), from)
}

/// The triangles of the next draw.
#[derive(Default)]
pub(super) struct Triangles {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Triangles {
    pub fn push_quad(&mut self, quad: Quad, uv_from_share: Affine2) {
        self.push_fan(&quad.0, uv_from_share);
    }

    pub fn push_fan(&mut self, corners: &[Corner], uv_from_share: Affine2) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners.iter().map(|corner| {
            Vertex::new(corner.position.extend(0.0), uv_from_share.transform_point2(corner.share), [u8::MAX; 4])
        }));
        self.indices.extend((first + 2..self.vertices.len() as u32).flat_map(|last| [first, last - 1, last]));
    }

    /// Paints the triangles, and starts the next draw.
    pub fn draw(&mut self, painter: &mut Painter, paint: Paint) {
        painter.flat_triangles(&self.vertices, &self.indices, paint);
        self.vertices.clear();
        self.indices.clear();
    }
}
