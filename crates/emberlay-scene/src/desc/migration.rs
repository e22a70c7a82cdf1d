//! Reads what version 1 files may hold and a description may not, as the values that draw the same.
//!
//! The first release checked only some fields of an image's or a mesh's material, took a line's colour at any
//! brightness, and looked at files and flights only for the nodes that it made. What it refused is still refused.

use emberlay::{Color, MaterialDesc};
use emberlay_base::describe::{Allowed, Describe};
use serde::Deserialize;

use super::{EffectDesc, NodeDesc};

/// A scene's nodes as a file has them.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct WrittenNodes(Vec<NodeDesc>);

impl From<WrittenNodes> for Vec<NodeDesc> {
    fn from(WrittenNodes(mut nodes): WrittenNodes) -> Self {
        nodes.iter_mut().for_each(|node| migrate_node(node, true));
        nodes
    }
}

fn migrate_node(node: &mut NodeDesc, is_parent_made: bool) {
    let copies = node.repeat.as_ref().and_then(|repeat| repeat.count);
    let is_made = is_parent_made && copies != Some(0);

    let mask_image = node.mask.as_mut().and_then(|mask| mask.image.as_mut());
    for material in node.image.as_deref_mut().into_iter().chain(mask_image).flat_map(|image| &mut image.material) {
        // An image's `path` takes the place of the texture.
        material.texture.take_if(|path| path.as_str().is_empty());
        migrate_material(material, is_made);
    }
    node.mesh.iter_mut().for_each(|mesh| migrate_material(&mut mesh.material, is_made));
    node.line.iter_mut().for_each(|line| clamp_color(&mut line.color));

    if !is_made {
        let on_model = node.model.iter_mut().flat_map(|model| &mut model.effects);
        node.effect.as_deref_mut().into_iter().chain(on_model).for_each(drop_invalid_flight);
    }
    if let Some(repeat) = &mut node.repeat {
        let used = if is_made { copies.map_or(usize::MAX, |count| count as usize) } else { 0 };
        let unused = repeat.each.iter_mut().skip(used).flat_map(|changes| changes.values_mut());
        unused.flat_map(|variation| &mut variation.effect).for_each(drop_invalid_flight);
    }
    let in_mask = node.mask.iter_mut().flat_map(|mask| &mut mask.drawn);
    in_mask.chain(&mut node.children).for_each(|child| migrate_node(child, is_made));
}

fn migrate_material(material: &mut MaterialDesc, is_made: bool) {
    clamp_color(&mut material.tint);
    clamp(&mut material.soft_distance, Allowed::NOT_NEGATIVE);
    if let Some(dissolve) = &mut material.dissolve {
        clamp(&mut dissolve.amount, Allowed::ANY);
        clamp(&mut dissolve.softness, Allowed::NOT_NEGATIVE);
        clamp_color(&mut dissolve.edge_color);
    }
    let parameters = material.shader.iter_mut().flat_map(|shader| shader.parameters.as_flattened_mut());
    parameters.for_each(|number| clamp(number, Allowed::ANY));

    // Only an empty path can be at fault in these by now.
    if !is_made {
        material.texture.take_if(|texture| texture.validate().is_err());
        material.dissolve.take_if(|dissolve| dissolve.validate().is_err());
        material.shader.take_if(|shader| shader.validate().is_err());
    }
}

fn drop_invalid_flight(effect: &mut EffectDesc) {
    if let Some(attractor) = &mut effect.attractor {
        attractor.flight.take_if(|flight| flight.validate().is_err());
    }
}

fn clamp_color(Color { r, g, b, a }: &mut Color) {
    [r, g, b, a].into_iter().for_each(|channel| clamp(channel, Allowed::NOT_NEGATIVE));
}

/// The painter takes NaN for 0.
fn clamp(number: &mut f32, allowed: Allowed) {
    *number = if number.is_nan() { 0.0 } else { number.clamp(allowed.min, allowed.max) };
}
