//! What a simulation hands to a painter: flat primitives, laid out as the GPU reads them.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use emberlay_base::Rect;
use glam::{Vec2, Vec3};

use crate::{
    copies::{MeshCopy, MeshSet},
    section::Section,
};

/// Sprites, strips, triangles and copies of meshes that share one material and one coordinate space.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Geometry {
    /// Drawn in order, after all the rest.
    pub sprites: Vec<Sprite>,
    /// Custom data for the material: empty, or one entry for each sprite.
    pub sprite_data: Vec<[f32; 4]>,
    /// The cross-sections of strips, which are drawn in order, after the triangles.
    pub sections: Vec<Section>,
    /// The triangles' corners.
    pub vertices: Vec<Vertex>,
    /// Three indices into `vertices` for each triangle. Both sides of a triangle are drawn.
    pub indices: Vec<u32>,
    /// Whether triangles name a frame of the material's sheet, as sprites do: in the `z` of their corners, by
    /// [`Sprite::pack`]. Their texture coordinates then run from 0 to 1 over that frame.
    pub framed_triangles: bool,
    /// Copies of [`meshes`](Self::meshes), which are drawn in order, after the strips.
    pub copies: Vec<MeshCopy>,
    /// Custom data for the material: empty, or one entry for each copy.
    pub copy_data: Vec<[f32; 4]>,
    /// What the copies are copies of.
    pub meshes: Option<Arc<MeshSet>>,
    /// For copies that are seen in perspective: where from. Its `z` is negative, and what lies at depth 0 keeps its size.
    pub eye: Option<Vec3>,
    /// Holds every primitive, but for the anti-aliasing of sprites and copies. Culling and clipping trust it.
    pub bounds: Rect,
}

impl Geometry {
    /// The bytes that its lists have allocated.
    pub fn bytes(&self) -> usize {
        self.sprites.capacity() * size_of::<Sprite>()
            + self.sections.capacity() * size_of::<Section>()
            + self.vertices.capacity() * size_of::<Vertex>()
            + self.copies.capacity() * size_of::<MeshCopy>()
            + (self.sprite_data.capacity() + self.copy_data.capacity()) * size_of::<[f32; 4]>()
            + self.indices.capacity() * size_of::<u32>()
    }

    /// Removes every primitive and keeps the memory.
    pub fn clear(&mut self) {
        self.sprites.clear();
        self.sprite_data.clear();
        self.sections.clear();
        self.vertices.clear();
        self.indices.clear();
        self.framed_triangles = false;
        self.copies.clear();
        self.copy_data.clear();
        self.meshes = None;
        self.eye = None;
        self.bounds = Rect::NOTHING;
    }

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.sprites.is_empty() && self.copies.is_empty() && !self.has_outline()
    }

    /// Whether there are triangles or strips, whose anti-aliasing is made for one size of pixel.
    #[inline]
    pub fn has_outline(&self) -> bool {
        !(self.indices.is_empty() && self.sections.is_empty())
    }

    /// The vertices that a renderer makes of all but the sprites.
    pub(crate) fn vertex_count(&self) -> usize {
        let of_copies = self.meshes.as_ref().map_or(0, |set| set.weight * self.copies.len());
        self.vertices.len() + 2 * self.sections.len() + of_copies
    }
}

/// A textured parallelogram, in 32 bytes. Any flat quad looks like one in an orthographic view.
///
/// The corners are `center ± right ± up`; the texture's top left lies at `center - right + up`.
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

/// How the frame of a sprite or a copy names a mix of two frames of a sheet.
///
/// The numbers that the sheet leaves free hold the mix: `frame + step * frames` shows `step / steps` of the next frame.
/// Frames wrap around, so a renderer that knows no blending shows the first of the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameBlend {
    frames: u32,
    run: u32,
}

impl FrameBlend {
    /// For a sheet of this many frames, of which a particle plays `run`: all of them, or a row. `None` if a run has only
    /// one frame, if runs do not make up the sheet, or if it has more than half of [`Sprite::FRAMES`].
    pub fn new(frames: u32, run: u32) -> Option<Self> {
        (run > 1 && frames.is_multiple_of(run) && (1..=Sprite::FRAMES / 2).contains(&frames))
            .then_some(Self { frames, run })
    }

    /// The frames of the sheet.
    pub fn frames(self) -> u32 {
        self.frames
    }

    /// The frames in a run, whose last fades into its first.
    pub fn run(self) -> u32 {
        self.run
    }

    /// The steps from one frame to the next.
    pub fn steps(self) -> u32 {
        Sprite::FRAMES / self.frames
    }

    /// The frame that is mixed in, and its share.
    pub fn next(self, frame: u32) -> (u32, f32) {
        let own = frame % self.frames;
        (own - own % self.run + (own + 1) % self.run, (frame / self.frames) as f32 / self.steps() as f32)
    }
}

/// A triangle's corner, in 32 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// The corner's position. `z` grows into the screen and matters only beside a model.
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
