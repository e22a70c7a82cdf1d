//! What a simulation hands to a painter: flat primitives, laid out as the GPU reads them.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2, Vec3, Vec4, Vec4Swizzles};

/// Sprites and triangles that share one material and one coordinate space.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Geometry {
    /// Drawn in order, after the triangles.
    pub sprites: Vec<Sprite>,
    /// Custom data for the material: empty, or one entry for each sprite.
    pub sprite_data: Vec<[f32; 4]>,
    /// The triangles' corners.
    pub vertices: Vec<Vertex>,
    /// Custom data for the material: empty, or one entry for each vertex.
    pub vertex_data: Vec<[f32; 4]>,
    /// Three indices into `vertices` for each triangle. Both sides of a triangle are drawn.
    pub indices: Vec<u32>,
    /// Whether triangles name a frame of the material's sheet, as sprites do: in the `z` of their corners, by
    /// [`Sprite::pack`]. Their texture coordinates then run from 0 to 1 over that frame.
    pub framed_triangles: bool,
    /// Holds every primitive. Culling trusts it.
    pub bounds: Rect,
}

impl Geometry {
    /// The bytes that its lists have allocated.
    pub fn bytes(&self) -> usize {
        self.sprites.capacity() * size_of::<Sprite>()
            + self.vertices.capacity() * size_of::<Vertex>()
            + (self.sprite_data.capacity() + self.vertex_data.capacity()) * size_of::<[f32; 4]>()
            + self.indices.capacity() * size_of::<u32>()
    }

    /// Removes every primitive and keeps the memory.
    pub fn clear(&mut self) {
        self.sprites.clear();
        self.sprite_data.clear();
        self.vertices.clear();
        self.vertex_data.clear();
        self.indices.clear();
        self.framed_triangles = false;
        self.bounds = Rect::NOTHING;
    }

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.sprites.is_empty() && self.indices.is_empty()
    }
}

/// A textured parallelogram, in 32 bytes. Any flat quad looks like one in an orthographic view.
///
/// Its corners are `center ± right ± up`; the texture's top left lies at `center - right + up`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Sprite {
    /// The middle.
    pub center: Vec2,
    /// From the middle to the middle of the texture's right edge.
    pub right: Vec2,
    /// From the middle to the middle of the texture's top edge.
    pub up: Vec2,
    /// sRGB with straight alpha.
    pub color: [u8; 4],
    /// The top 20 bits of the depth's `f32`, and the frame in the other 12. See [`Sprite::pack`].
    pub depth_and_frame: u32,
}

impl Sprite {
    /// How many frames a sprite can tell apart.
    pub const FRAMES: u32 = 1 << 12;

    /// The value of [`Sprite::depth_and_frame`]. Depth grows into the screen.
    pub const fn pack(depth: f32, frame: u32) -> u32 {
        (depth.to_bits() & !(Self::FRAMES - 1)) | (frame % Self::FRAMES)
    }

    /// The distance into the screen, which matters only beside a model.
    pub const fn depth(&self) -> f32 {
        f32::from_bits(self.depth_and_frame & !(Self::FRAMES - 1))
    }

    /// Which frame of the material's sheet it shows.
    pub const fn frame(&self) -> u32 {
        self.depth_and_frame % Self::FRAMES
    }

    /// The smallest rectangle around it.
    pub fn bounds(&self) -> Rect {
        let reach = self.right.abs() + self.up.abs();
        Rect::new(self.center - reach, self.center + reach)
    }
}

/// A triangle's corner, in 32 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Where it is. `z` grows into the screen and matters only beside a model.
    pub position: Vec3,
    /// sRGB with straight alpha.
    pub color: [u8; 4],
    /// (0, 0) is the texture's top left and (1, 1) its bottom right.
    pub uv: Vec2,
    /// Anti-aliasing: the smaller of the two interpolated values, clamped to 0..1, is the coverage.
    pub edge: Vec2,
}

impl Vertex {
    /// A corner with full coverage.
    pub const fn new(position: Vec3, uv: Vec2, color: [u8; 4]) -> Self {
        Self { position, color, uv, edge: Vec2::ONE }
    }
}

/// An axis-aligned rectangle. The default is [`Rect::NOTHING`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The corner with the smallest coordinates.
    pub min: Vec2,
    /// The corner with the greatest coordinates.
    pub max: Vec2,
}

impl Default for Rect {
    fn default() -> Self {
        Self::NOTHING
    }
}

impl Rect {
    /// Holds no point, and changes nothing in a union.
    pub const NOTHING: Self = Self::new(Vec2::INFINITY, Vec2::NEG_INFINITY);
    /// Holds every point, and changes nothing in an intersection.
    pub const EVERYTHING: Self = Self::new(Vec2::NEG_INFINITY, Vec2::INFINITY);
    /// From (0, 0) to (1, 1).
    pub const UNIT: Self = Self::new(Vec2::ZERO, Vec2::ONE);

    /// A rectangle from its two corners.
    pub const fn new(min: Vec2, max: Vec2) -> Self {
        Self { min, max }
    }

    /// A rectangle from its smallest corner and its size.
    pub const fn xywh(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self::new(Vec2::new(x, y), Vec2::new(x + width, y + height))
    }

    /// A rectangle from the origin to `size`.
    pub const fn from_size(size: Vec2) -> Self {
        Self::new(Vec2::ZERO, size)
    }

    /// A rectangle around `center`.
    pub fn from_center_size(center: Vec2, size: Vec2) -> Self {
        Self::new(center - size / 2.0, center + size / 2.0)
    }

    /// The smallest rectangle around the points.
    pub fn from_points(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::NOTHING, |rect, point| rect.union(Self::new(point, point)))
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// The corners, clockwise from the top left when y points down.
    #[inline]
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }

    /// Whether it has no area. A rectangle with a NaN in it has none.
    #[inline]
    pub fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    /// Whether no coordinate is infinite or NaN.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    /// Whether the point lies inside or on an edge.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    /// Whether all of `other` lies inside.
    #[inline]
    pub fn contains_rect(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    /// Whether the two share some area.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        !self.intersect(other).is_empty()
    }

    /// The part that lies in both.
    #[inline]
    pub fn intersect(self, other: Self) -> Self {
        Self::new(self.min.max(other.min), self.max.min(other.max))
    }

    /// The smallest rectangle around both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Moves each edge outward, or inward for a negative margin.
    #[inline]
    pub fn expand(self, margin: Vec2) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// Moves each edge outward to a whole number.
    #[inline]
    pub fn round_out(self) -> Self {
        // As one vector, since rounding single numbers is a library call on plain x86-64.
        let floor = Vec4::from((self.min, -self.max)).floor();
        Self::new(floor.xy(), 0.0 - floor.zw())
    }

    /// The smallest rectangle around the transformed corners. An infinite rectangle gives [`Rect::EVERYTHING`].
    #[inline]
    pub fn transform(self, transform: Affine2) -> Self {
        if !self.min.cmple(self.max).all() {
            Self::NOTHING
        } else if self.is_finite() {
            let edges = Vec4::from((self.min, self.max));
            let along = |axis: usize| {
                let Affine2 { matrix2, translation } = transform;
                edges.xzzx() * matrix2.x_axis[axis] + edges.yyww() * matrix2.y_axis[axis] + translation[axis]
            };
            let (x, y) = (along(0), along(1));
            Self::new(Vec2::new(x.min_element(), y.min_element()), Vec2::new(x.max_element(), y.max_element()))
        } else {
            Self::EVERYTHING
        }
    }
}
