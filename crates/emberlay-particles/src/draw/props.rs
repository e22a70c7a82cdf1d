//! The parts of an effect that stand still.

use fearless_simd::Level;
use glam::{Vec3, Vec3A};

use super::{
    meshes::Stamper,
    strips::{Knot, Profile, Strips},
};
use crate::{
    Effect, Geometry, Inputs, InvalidEffect, Prop,
    compile::spaces::{Eye, affine, rotation, scaling},
};

pub fn build_prop(effect: &Effect, prop: &Prop, inputs: &Inputs) -> Result<Geometry, InvalidEffect> {
    let (view, mut geometry) = (Eye::new(&effect.view), Geometry::default());
    let transform = affine(view.node_from_effect * scaling(effect.scale), Vec3::ZERO)
        * affine(rotation(prop.orientation) * scaling(prop.scale), prop.position);
    let (eye, color) = (view.distance.map(|distance| Vec3A::NEG_Z * distance), prop.color.to_rgba8());
    let region = prop.region.to_rect();
    if let Some(line) = &prop.line {
        let (profile, mut strips) = (Profile::new(&line.width, &line.color, line.texture_mode), Strips::default());
        strips.begin(line.points.len() + 1, &mut geometry);
        for &point in line.points.iter().chain(line.points.first().filter(|_| line.closed)) {
            let position = transform.transform_point3(point);
            strips.push_measured(Knot { position, width: 1.0, color, ..Knot::default() });
        }
        strips.end(&profile, 1.0, &mut geometry);
        strips.finish(Level::new(), &profile, eye, &mut geometry);
        geometry.vertices.iter_mut().for_each(|vertex| vertex.uv = region.min + vertex.uv * region.size());
    } else {
        let mesh = inputs.mesh(&prop.mesh).map_err(|error| error.within("mesh"))?;
        Stamper::new(&mut geometry, mesh.positions.len(), mesh.indices.len(), eye)
            .stamp(mesh, transform, region, color);
    }
    Ok(geometry)
}
