//! The primitive of trails and ribbons: a row of cross-sections, with a quad between neighbours and no indices.

use bytemuck::{Pod, Zeroable};
use emberlay_base::Rect;
use glam::Vec2;

use crate::geometry::{Sprite, Vertex};

/// One cross-section of a strip, in 32 bytes. [`Section::vertices`] says what a renderer makes of it.
///
/// ```text
///     1 ------- 3 ------- 5    center + up
///     | `-.     | `-.     |
///     |     `-. |     `-. |
///     0 ------- 2 ------- 4    center - up
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Section {
    /// Half way between the two vertices.
    pub center: Vec2,
    /// From the middle to the side that has the texture's top edge.
    pub up: Vec2,
    /// sRGB with straight alpha.
    pub color: [u8; 4],
    /// The texture coordinate along the strip.
    pub u: f32,
    /// Anti-aliasing: each vertex's [edge distance](Vertex::edge) to the other side. That is the strip's true width in
    /// device pixels plus 1, or twice that width if it is below 1.
    pub edge: f32,
    /// The top 20 bits of the depth's `f32`, and flags in the other 12. See [`Section::pack`].
    pub depth_and_flags: u32,
}

impl Section {
    /// The flag of a section that is not joined to the one before it.
    pub const STARTS: u32 = 1 << 0;
    /// The flag for a texture whose top edge lies at `center - up`.
    pub const MIRRORED: u32 = 1 << 1;
    /// The flag for no anti-aliasing. [`Section::edge`] is then ignored.
    pub const HARD: u32 = 1 << 2;
    /// The flag of a section that spans only half the strip: the first vertex lies on the strip's middle line.
    pub const FROM_MIDDLE: u32 = 1 << 3;
    /// Marks a sharp corner that is still to be bevelled. Renderers ignore it.
    pub(crate) const CORNER: u32 = 1 << 4;
    /// The flags from this bit up hold a number `n`. Unless it is 0, the first vertex is the apex of a bevel, and its
    /// edge distance to the other side is multiplied by `n / (APEX_STEPS - n)`.
    pub const APEX_SHIFT: u32 = 5;
    /// See [`Section::APEX_SHIFT`].
    pub const APEX_STEPS: u32 = Sprite::FRAMES >> Self::APEX_SHIFT;
    /// The bits of [`Section::depth_and_flags`] that hold flags.
    pub const FLAGS: u32 = Sprite::FRAMES - 1;

    /// The two triangles from a section to the next. Vertices 0 and 1 are the section's own, and 2 and 3 the next one's.
    pub const TRIANGLES: [[u32; 3]; 2] = [[0, 1, 2], [2, 1, 3]];

    /// The value of [`Section::depth_and_flags`]. Depth grows into the screen.
    pub const fn pack(depth: f32, flags: u32) -> u32 {
        Sprite::pack(depth, flags)
    }

    /// The distance into the screen, which matters only beside a model.
    pub const fn depth(&self) -> f32 {
        f32::from_bits(self.depth_and_flags & !Self::FLAGS)
    }

    /// Whether the section has any of these flags.
    pub const fn has(&self, flags: u32) -> bool {
        self.depth_and_flags & flags != 0
    }

    /// The positions of the two vertices.
    #[inline]
    pub fn sides(&self) -> [Vec2; 2] {
        [self.center - self.up, self.center + self.up]
    }

    /// The smallest rectangle around the section.
    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::new(self.center - self.up.abs(), self.center + self.up.abs())
    }

    /// The vertices at `center - up` and `center + up`. This is the definition that renderers follow.
    #[inline]
    pub fn vertices(&self) -> [Vertex; 2] {
        let from_middle = self.has(Self::FROM_MIDDLE);
        // A smooth outline lies half a pixel beyond the texture, which is drawn at least one pixel wide.
        let (beyond, edges) = if self.has(Self::HARD) {
            (0.0, [Vec2::ONE; 2])
        } else {
            let apex = (self.depth_and_flags & Self::FLAGS) >> Self::APEX_SHIFT;
            let to_other_side = if apex == 0 { 1.0 } else { apex as f32 / (Self::APEX_STEPS - apex) as f32 };
            let first = Vec2::new(if from_middle { 0.5 } else { 0.0 }, to_other_side);
            (0.5 / (self.edge - 1.0).max(1.0), [first * self.edge, Vec2::new(self.edge, 0.0)])
        };
        let v_reach = if self.has(Self::MIRRORED) { -0.5 - beyond } else { 0.5 + beyond };
        let v = [if from_middle { 0.5 } else { 0.5 + v_reach }, 0.5 - v_reach];
        let sides = self.sides();
        [0, 1].map(|side| Vertex {
            position: sides[side].extend(self.depth()),
            color: self.color,
            uv: Vec2::new(self.u, v[side]),
            edge: edges[side],
        })
    }
}
