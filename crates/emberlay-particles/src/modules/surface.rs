//! Shapes that are looked up, one particle at a time: meshes, images and the node's outline.

use std::sync::Arc;

use emberlay_base::describe::InvalidValue;
use glam::{Vec2, Vec3A, Vec4};

use super::{
    Purpose,
    shape::{MeshPart, Shape, ShapeKind},
};
use crate::{
    inputs::{Inputs, Texels, Triangles},
    random::combine,
    space::Outline,
};

/// Picks among things in proportion to their weights.
#[derive(Clone, Debug)]
pub struct WeightedChoice {
    /// The running total of the weights, and what each stands for.
    totals: Vec<(f32, u32)>,
}

impl WeightedChoice {
    fn new(weights: impl Iterator<Item = f32>) -> Self {
        let mut total = 0.0;
        let totals = weights.zip(0..).filter(|&(weight, _)| weight > 0.0).map(|(weight, index)| {
            total += f64::from(weight);
            (total as f32, index)
        });
        Self { totals: totals.collect() }
    }

    fn pick(&self, share: f32) -> Option<usize> {
        let last = self.totals.last()?;
        let index = self.totals.partition_point(|choice| choice.0 <= share * last.0);
        Some(self.totals.get(index).unwrap_or(last).1 as usize)
    }
}

#[derive(Clone, Debug)]
pub enum Surface {
    Mesh(Arc<Triangles>, MeshPart, WeightedChoice),
    Image(Arc<Texels>, WeightedChoice),
    NodeBox,
    NodeBorder,
    NodeLine,
}

/// Where one particle is born.
#[derive(Clone, Copy)]
pub struct SurfacePoint {
    pub position: Vec3A,
    pub direction: Vec3A,
    pub color: [u8; 4],
}

impl Surface {
    pub fn new(shape: &Shape, inputs: &Inputs) -> Result<Option<Self>, InvalidValue> {
        Ok(Some(match (shape.kind, &shape.mesh, &shape.image) {
            (ShapeKind::Mesh, Some(path), _) => {
                Self::of_mesh(inputs.mesh(path).map_err(|error| error.within("mesh"))?, shape.mesh_part)
            }
            (ShapeKind::Image, _, Some(path)) => {
                let image = inputs.image(path).map_err(|error| error.within("image"))?;
                let alphas = image.colors.iter().map(|color| f32::from(color[3]) / 255.0);
                let weights = alphas.map(|alpha| if alpha >= shape.alpha_cutoff { alpha } else { 0.0 });
                Self::Image(image.clone(), WeightedChoice::new(weights))
            }
            (ShapeKind::NodeBox, ..) => Self::NodeBox,
            (ShapeKind::NodeBorder, ..) => Self::NodeBorder,
            (ShapeKind::NodeLine, ..) => Self::NodeLine,
            _ => return Ok(None),
        }))
    }

    #[inline(never)]
    fn of_mesh(mesh: &Arc<Triangles>, part: MeshPart) -> Self {
        let corners = mesh.indices.as_chunks::<3>().0.iter().map(|face| face.map(|i| mesh.positions[i as usize]));
        let weighted = match part {
            MeshPart::Surface => WeightedChoice::new(corners.map(|[a, b, c]| (b - a).cross(c - a).length())),
            MeshPart::Edges => {
                WeightedChoice::new(corners.flat_map(|[a, b, c]| [a.distance(b), b.distance(c), c.distance(a)]))
            }
            MeshPart::Vertices => {
                let mut unseen = vec![1.0; mesh.positions.len()];
                WeightedChoice::new(mesh.indices.iter().map(|&index| std::mem::take(&mut unseen[index as usize])))
            }
        };
        Self::Mesh(mesh.clone(), part, weighted)
    }

    /// Whether there is nowhere to be born.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Mesh(.., weighted) | Self::Image(_, weighted) if weighted.totals.is_empty())
    }

    pub fn is_node(&self) -> bool {
        matches!(self, Self::NodeBox | Self::NodeBorder | Self::NodeLine)
    }

    /// `sweep` is the share of the way along a border or line. Flat shapes fire along `axis`.
    pub fn spot(&self, id: u32, sweep: f32, axis: Vec3A, offset: f32, outline: &Outline) -> SurfacePoint {
        let place = |id| Vec2::from([0, 1].map(|axis| Purpose::Place.axis(axis).of(id)));
        let (choice, plain) =
            (Purpose::Place.axis(2).of(id), SurfacePoint { position: Vec3A::ZERO, direction: axis, color: [255; 4] });
        let (point, side) = match self {
            Self::Mesh(mesh, part, weighted) => {
                return weighted.pick(choice).map_or(plain, |pick| on_mesh(mesh, *part, pick, place(id), offset));
            }
            Self::Image(image, weighted) => {
                let Some(texel) = weighted.pick(choice) else { return plain };
                let corner = Vec2::new((texel % image.size.x as usize) as f32, (texel / image.size.x as usize) as f32);
                let uv = (corner + place(id)) / image.size.as_vec2();
                let [r, g, b, _] = image.colors[texel];
                return SurfacePoint {
                    position: Vec3A::new(uv.x - 0.5, 0.5 - uv.y, 0.0),
                    color: [r, g, b, 255],
                    ..plain
                };
            }
            Self::NodeBox => {
                /// Even a circle takes three tries in four, so this many all but never fail.
                const ATTEMPTS: u32 = 16;
                let point = outline.inside((0..ATTEMPTS).map(|attempt| place(combine(id, attempt))));
                return SurfacePoint {
                    position: (point.position + point.outward * offset).extend(0.0).into(),
                    ..plain
                };
            }
            Self::NodeBorder => (outline.on_border(sweep), 1.0),
            Self::NodeLine => (outline.on_line(sweep), if choice < 0.5 { 1.0 } else { -1.0 }),
        };
        let direction = Vec3A::from(point.outward.extend(0.0)) * side;
        SurfacePoint { position: Vec3A::from(point.position.extend(0.0)) + direction * offset, direction, ..plain }
    }
}

/// `pick` is a triangle, or a place in the indices where an edge starts or a corner is named.
#[inline(never)]
fn on_mesh(mesh: &Triangles, part: MeshPart, pick: usize, place: Vec2, offset: f32) -> SurfacePoint {
    let (face, first, weights) = match part {
        MeshPart::Surface => (pick, 0, if place.element_sum() > 1.0 { 1.0 - place } else { place }),
        MeshPart::Edges => (pick / 3, pick % 3, place.with_y(0.0)),
        MeshPart::Vertices => (pick / 3, pick % 3, Vec2::ZERO),
    };
    let corners = [0, 1, 2].map(|corner| mesh.indices[3 * face + (first + corner) % 3] as usize);
    let mix = |[a, b, c]: [Vec4; 3]| a + (b - a) * weights.x + (c - a) * weights.y;
    let [a, b, c] = corners.map(|corner| mesh.positions[corner].extend(0.0));
    // A front runs counter-clockwise on screen, where it faces -z.
    let flat = (c - a).truncate().cross((b - a).truncate());
    let normal = mix(corners.map(|corner| mesh.normals.get(corner).unwrap_or(&flat).extend(0.0)));
    let direction = Vec3A::from_vec4(normal).normalize_or(Vec3A::Y);
    let color = mix(corners.map(|corner| Vec4::from(mesh.colors[corner].map(f32::from)))) + 0.5;
    let position = Vec3A::from_vec4(mix([a, b, c])) + direction * offset;
    SurfacePoint { position, direction, color: color.to_array().map(|channel| channel as u8) }
}
