//! The parts of an effect that stand still.

use std::sync::{Arc, Mutex, PoisonError};

use emberlay_base::describe::InvalidValue;
use glam::{Affine3A, Vec3, Vec3A};

use super::{context::DrawContext, line::CompiledPropLine, rescaled::Rescaled};
use crate::{
    copies::{MeshCopy, MeshSet},
    describe::{Effect, Prop},
    geometry::Geometry,
    inputs::{Inputs, InstancedVertex, Triangles},
    space::{CompiledView, affine, rotation, scaling},
    stroke::Metric,
    values::Region,
};

/// The compiled form of [`Prop`]. All simulations share it.
#[derive(Debug)]
pub struct CompiledProp {
    /// One copy of a mesh, or a line with its true outline.
    pub geometry: Arc<Geometry>,
    line: Option<Box<SmoothedLine>>,
}

/// A line, and its triangles for each size of pixel.
#[derive(Debug)]
struct SmoothedLine {
    line: CompiledPropLine,
    color: [u8; 4],
    region: Region,
    eye: Option<Vec3A>,
    versions: Mutex<Rescaled>,
}

impl CompiledProp {
    #[inline(never)]
    pub fn new(effect: &Effect, prop: &Prop, inputs: &Inputs) -> Result<Self, InvalidValue> {
        let view = CompiledView::new(&effect.view);
        let transform = affine(view.node_from_effect * scaling(effect.scale), Vec3::ZERO)
            * affine(rotation(prop.orientation) * scaling(prop.scale), prop.position);
        let eye = view.distance.map(|distance| Vec3A::NEG_Z * distance);
        let color = prop.color.to_rgba8();
        let mut geometry = Geometry::default();
        if let Some(line) = &prop.line {
            let line = CompiledPropLine::new(effect, prop, line, transform);
            line.draw(color, prop.region.to_rect(), eye, None, &mut geometry);
            let line = SmoothedLine { line, color, region: prop.region, eye, versions: Mutex::default() };
            return Ok(Self { geometry: geometry.into(), line: Some(line.into()) });
        }
        let mesh = inputs.mesh(&prop.mesh).map_err(|error| error.within("mesh"))?;
        let cuts = cuts_for_perspective(mesh, transform, &view);
        let mesh = if cuts > 1 { subdivided(mesh, cuts).into() } else { mesh.clone() };
        if !mesh.indices.is_empty() {
            let [x, y, z, origin] = transform.to_cols_array_2d().map(Vec3::from);
            geometry.copies.push(MeshCopy { x, y, z, origin, color, ..MeshCopy::default() });
            geometry.meshes = Some(MeshSet::new(&[mesh], prop.cull.sides(), vec![prop.region.within_cell()]).into());
            geometry.eye = eye.map(Vec3::from);
            geometry.bounds = geometry.tight_bounds();
        }
        Ok(Self { geometry: geometry.into(), line: None })
    }

    /// The prop for these pixels, with the cell of its region as its frame.
    #[inline(never)]
    pub fn smoothed(&self, metric: &Metric, context: &DrawContext) -> Arc<Geometry> {
        let Some(SmoothedLine { line, color, region, eye, versions }) = self.line.as_deref() else {
            return self.geometry.clone();
        };
        let draw = |geometry: &mut Geometry| {
            line.draw(*color, region.within_cell(), *eye, Some(metric), geometry);
            geometry.framed_triangles = true;
        };
        let mut versions = versions.lock().unwrap_or_else(PoisonError::into_inner);
        versions.get(metric, context, draw).map_or(&self.geometry, |(geometry, _)| geometry).clone()
    }
}

/// Into how many parts to cut each edge. A renderer lays a texture evenly over a triangle, which bends the picture on
/// one whose corners differ much in depth.
fn cuts_for_perspective(mesh: &Triangles, transform: Affine3A, eye: &CompiledView) -> u32 {
    /// A mesh that has this many is fine enough as it is.
    const MAX_TRIANGLES: usize = 2048;
    /// Leaves the corners of each part a zoom within a sixteenth of each other.
    const CUTS_PER_UNEVENNESS: f32 = 16.0;
    let faces = mesh.indices.as_chunks::<3>().0;
    let zooms = faces.iter().map(|face| {
        Vec3::from(face.map(|corner| eye.zoom(transform.transform_point3(mesh.positions[corner as usize]).z)))
    });
    let unevenness = zooms.map(|zooms| zooms.max_element() / zooms.min_element() - 1.0).fold(0.0, f32::max);
    ((unevenness * CUTS_PER_UNEVENNESS).ceil() as u32).min((MAX_TRIANGLES / faces.len().max(1)).isqrt() as u32)
}

fn subdivided(mesh: &Triangles, cuts: u32) -> Triangles {
    let mut finer = Triangles::default();
    for face in mesh.indices.as_chunks::<3>().0 {
        let corners = face.map(|corner| InstancedVertex::of(mesh, corner as usize));
        // Row 0 is the first corner, and each row toward the far edge has one point more.
        for (row, column) in (0..=cuts).flat_map(|row| (0..=row).map(move |column| (row, column))) {
            let weights = [cuts - row, row - column, column].map(|parts| parts as f32 / cuts as f32);
            let InstancedVertex { position, uv, color, .. } = InstancedVertex::mix(corners, weights);
            let here = finer.positions.len() as u32;
            finer.positions.push(position);
            finer.uvs.push(uv);
            finer.colors.push(color);
            if row < cuts {
                let below = here + row + 1;
                finer.indices.extend([here, below, below + 1]);
                finer.indices.extend([here, below + 1, here + 1].into_iter().filter(|_| column < row));
            }
        }
    }
    finer
}
