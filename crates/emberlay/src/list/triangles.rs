//! The triangles of every kind of primitive but sprites, for a renderer that takes them one by one.

use std::ops::Range;

use super::Primitives;
use crate::{Geometry, Section, Vertex};

/// One triangle of a draw, in its geometry's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// The corners. The first one's depth holds the frame.
    pub vertices: [Vertex; 3],
    /// Each corner's custom data, or zeros.
    pub data: [[f32; 4]; 3],
}

impl Primitives {
    /// The numbers to give to [`Primitives::triangle`], in drawing order. Sprites have none.
    pub fn triangle_numbers(&self) -> Range<u32> {
        match self {
            Self::Sprites(_) => 0..0,
            Self::Triangles(indices) => 0..indices.len() as u32 / 3,
            Self::Strips(sections) => 0..(sections.len() as u32).saturating_sub(1).saturating_mul(2),
        }
    }

    /// The triangle with this number, or `None` if it is skipped: between two strips, or for an index out of range.
    #[inline]
    pub fn triangle(&self, geometry: &Geometry, number: u32) -> Option<Triangle> {
        let number = number as usize;
        match self {
            Self::Sprites(_) => None,
            Self::Triangles(indices) => {
                let corners = geometry.indices.get(indices.start as usize + 3 * number..)?.first_chunk::<3>()?;
                let [a, b, c] = corners.map(|index| geometry.vertices.get(index as usize));
                let data = corners.map(|index| geometry.vertex_data.get(index as usize).copied().unwrap_or_default());
                Some(Triangle { vertices: [*a?, *b?, *c?], data })
            }
            Self::Strips(sections) => {
                let [from, to] = geometry.sections.get(sections.start as usize + number / 2..)?.first_chunk()?;
                if to.has(Section::STARTS) {
                    return None;
                }
                let quad = [from.vertices(), to.vertices()];
                let vertices = Section::TRIANGLES[number % 2].map(|corner| quad.as_flattened()[corner as usize]);
                Some(Triangle { vertices, data: Default::default() })
            }
        }
    }

    /// All the triangles that are drawn, in order.
    pub fn triangles(&self, geometry: &Geometry) -> impl Iterator<Item = Triangle> {
        self.triangle_numbers().filter_map(move |number| self.triangle(geometry, number))
    }
}
