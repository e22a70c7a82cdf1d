//! The triangles of every kind of primitive but sprites, for a renderer that takes them one by one.

use std::ops::Range;

use super::{DrawCommand, Primitives};
use crate::{
    Geometry, Rect, Section, Vertex,
    particles::{CopyFace, MeshSides},
};

/// One triangle of a draw, in its geometry's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// The corners. The first one's depth holds the frame.
    pub vertices: [Vertex; 3],
    /// Each corner's custom data, or zeros.
    pub data: [[f32; 4]; 3],
}

impl DrawCommand {
    /// The numbers to give to [`DrawCommand::triangle`], in drawing order. Sprites have none.
    pub fn triangle_numbers(&self, geometry: &Geometry) -> Range<u32> {
        match &self.primitives {
            Primitives::Sprites(_) => 0..0,
            Primitives::Triangles(indices) => 0..indices.len() as u32 / 3,
            Primitives::Strips(sections) => 0..(sections.len() as u32).saturating_sub(1).saturating_mul(2),
            Primitives::Copies(copies, sides) => {
                let each = geometry.meshes.as_ref().map_or(0, |set| set.faces_per_copy(*sides));
                0..(copies.len() as u32).saturating_mul(each)
            }
        }
    }

    /// The triangle with this number, or `None` if it is skipped: between two strips, on the wrong side of a
    /// mesh, or for an index out of range.
    #[inline]
    pub fn triangle(&self, geometry: &Geometry, number: u32) -> Option<Triangle> {
        let number = number as usize;
        match &self.primitives {
            Primitives::Sprites(_) => None,
            Primitives::Triangles(indices) => {
                let corners = geometry.indices.get(indices.start as usize + 3 * number..)?.first_chunk::<3>()?;
                let [a, b, c] = corners.map(|index| geometry.vertices.get(index as usize));
                Some(Triangle { vertices: [*a?, *b?, *c?], data: Default::default() })
            }
            Primitives::Strips(sections) => {
                let [from, to] = geometry.sections.get(sections.start as usize + number / 2..)?.first_chunk()?;
                if to.has(Section::STARTS) {
                    return None;
                }
                let quad = [from.vertices(), to.vertices()];
                let vertices = Section::TRIANGLES[number % 2].map(|corner| quad.as_flattened()[corner as usize]);
                Some(Triangle { vertices, data: Default::default() })
            }
            Primitives::Copies(copies, sides) => {
                let (copy, face) = self.copy_face(geometry, copies, *sides, number)?;
                let vertices = face.vertices()?;
                Some(Triangle { vertices, data: [geometry.copy_data.get(copy).copied().unwrap_or_default(); 3] })
            }
        }
    }

    /// A box in target space around the triangle with this number. `None` if it is known to be skipped, or is not finite.
    ///
    /// For a mesh this costs far less than the triangle does.
    #[inline]
    pub fn triangle_bounds(&self, geometry: &Geometry, number: u32) -> Option<Rect> {
        if let Primitives::Copies(copies, sides) = &self.primitives {
            let Rect { min, max } = self.copy_face(geometry, copies, *sides, number as usize)?.1.pixel_bounds();
            let origin = self.transform.translation;
            return Some(Rect::new(origin + min, origin + max)).filter(|bounds| bounds.is_finite());
        }
        let vertices = self.triangle(geometry, number)?.vertices;
        let corners = vertices.map(|vertex| self.transform.transform_point2(vertex.position.truncate()));
        corners.iter().all(|corner| corner.is_finite()).then(|| Rect::from_points(corners))
    }

    /// The face with this number, and the index of its copy.
    #[inline]
    fn copy_face<'a>(
        &self,
        geometry: &'a Geometry,
        copies: &Range<u32>,
        sides: MeshSides,
        number: usize,
    ) -> Option<(usize, CopyFace<'a>)> {
        let faces = geometry.meshes.as_ref()?.most_faces as usize;
        let passes = sides.passes();
        let pass = number.checked_div(faces)?;
        let copy = copies.start as usize + pass / passes.len();
        Some((copy, geometry.copy_face(copy, number % faces, passes[pass % passes.len()], self.transform.matrix2)?))
    }

    /// All the triangles that are drawn, in order.
    pub fn triangles(&self, geometry: &Geometry) -> impl Iterator<Item = Triangle> {
        self.triangle_numbers(geometry).filter_map(move |number| self.triangle(geometry, number))
    }
}
