//! The parts of an effect that stand still.

use glam::{Affine3A, Vec3, Vec3A, Vec4};

use super::{StillLine, meshes::Stamper};
use crate::{
    Effect, Geometry, Inputs, InvalidEffect, Prop, Triangles,
    compile::spaces::{Eye, affine, rotation, scaling},
};

pub fn build_prop(effect: &Effect, prop: &Prop, inputs: &Inputs) -> Result<Geometry, InvalidEffect> {
    let (view, mut geometry) = (Eye::new(&effect.view), Geometry::default());
    let transform = placement(effect, prop, &view);
    let (eye, color) = (view.distance.map(|distance| Vec3A::NEG_Z * distance), prop.color.to_rgba8());
    let region = prop.region.to_rect();
    if let Some(line) = StillLine::new(effect, prop) {
        line.draw(None, &mut geometry);
    } else {
        let mesh = inputs.mesh(&prop.mesh).map_err(|error| error.within("mesh"))?;
        let cuts = cuts_for_perspective(mesh, transform, &view);
        let mesh = if cuts > 1 { &subdivided(mesh, cuts) } else { &**mesh };
        let mut stamper = Stamper::new(&mut geometry, mesh.positions.len(), mesh.indices.len(), eye, prop.cull);
        stamper.stamp(mesh, transform, region, color);
        stamper.finish();
    }
    Ok(geometry)
}

/// From a prop's own space to the node's.
pub(super) fn placement(effect: &Effect, prop: &Prop, view: &Eye) -> Affine3A {
    affine(view.node_from_effect * scaling(effect.scale), Vec3::ZERO)
        * affine(rotation(prop.orientation) * scaling(prop.scale), prop.position)
}

/// Into how many parts to cut each edge. A renderer lays a texture evenly over a triangle, which bends the picture on
/// one whose corners differ much in depth.
fn cuts_for_perspective(mesh: &Triangles, transform: Affine3A, eye: &Eye) -> u32 {
    const MOST_TRIANGLES: usize = 2048;
    let faces = mesh.indices.as_chunks::<3>().0;
    let zooms = faces.iter().map(|face| {
        Vec3::from(face.map(|corner| eye.zoom(transform.transform_point3(mesh.positions[corner as usize]).z)))
    });
    let unevenness = zooms.map(|zooms| zooms.max_element() / zooms.min_element() - 1.0).fold(0.0, f32::max);
    ((unevenness * 16.0).ceil() as u32).min((MOST_TRIANGLES / faces.len().max(1)).isqrt() as u32)
}

fn subdivided(mesh: &Triangles, cuts: u32) -> Triangles {
    let mut finer = Triangles::default();
    for face in mesh.indices.as_chunks::<3>().0 {
        let corners = face.map(|corner| corner as usize);
        // Row 0 is the first corner, and each row toward the far edge has one point more.
        for (row, column) in (0..=cuts).flat_map(|row| (0..=row).map(move |column| (row, column))) {
            let weights = [cuts - row, row - column, column].map(|parts| parts as f32 / cuts as f32);
            let weighted = || corners.into_iter().zip(weights);
            let color: Vec4 = weighted().map(|(at, weight)| Vec4::from(mesh.colors[at].map(f32::from)) * weight).sum();
            let here = finer.positions.len() as u32;
            finer.positions.push(weighted().map(|(at, weight)| mesh.positions[at] * weight).sum());
            finer.uvs.push(weighted().map(|(at, weight)| mesh.uvs[at] * weight).sum());
            finer.colors.push(color.to_array().map(|channel| channel.round() as u8));
            if row < cuts {
                let below = here + row + 1;
                finer.indices.extend([here, below, below + 1]);
                finer.indices.extend([here, below + 1, here + 1].into_iter().filter(|_| column < row));
            }
        }
    }
    finer
}
