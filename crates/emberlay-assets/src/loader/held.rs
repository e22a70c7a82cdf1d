//! Counts the memory of what a loader keeps.

use std::collections::HashSet;

use emberlay::{Image, Mesh, Model, Shader, effect::EffectAsset, list::Source};

use super::EffectSource;

/// An emitter or a prop as it is described or compiled, rounded up.
const EMITTER_BYTES: usize = 8 << 10;

/// Bytes, in which texels and triangles that several things share count once.
#[derive(Clone, Default)]
pub(super) struct Held {
    pub bytes: usize,
    images: HashSet<u64>,
    meshes: HashSet<usize>,
}

pub(super) trait Weighed {
    /// The bytes that it adds to what `held` knows of.
    fn weigh(&self, held: &mut Held) -> usize;
}

impl Weighed for Image {
    fn weigh(&self, held: &mut Held) -> usize {
        let is_new = matches!(&self.texture().source, Source::Mips(mips) if held.images.insert(mips.id()));
        if is_new { self.bytes() } else { 0 }
    }
}

impl Weighed for Mesh {
    fn weigh(&self, held: &mut Held) -> usize {
        let data = self.data();
        let corners = size_of_val(&*data.positions) + size_of_val(&*data.normals) + size_of_val(&*data.uvs);
        let is_new = held.meshes.insert(std::ptr::from_ref(data).addr());
        if is_new { corners + size_of_val(&*data.colors) + size_of_val(&*data.indices) } else { 0 }
    }
}

impl Weighed for Model {
    fn weigh(&self, held: &mut Held) -> usize {
        let data = self.data();
        let parts = data.parts.iter().map(|part| {
            let skin = part.skin.as_ref().map_or(0, |skin| size_of_val(&*skin.joints) + size_of_val(&*skin.influences));
            size_of_val(part) + skin + part.mesh.weigh(held) + part.image.as_ref().map_or(0, |image| image.weigh(held))
        });
        let channels = data.animations.iter().flat_map(|animation| &animation.channels);
        let keys = channels.map(|channel| size_of_val(&*channel.times) + size_of_val(&*channel.values));
        size_of_val(&*data.nodes) + parts.chain(keys).sum::<usize>()
    }
}

impl Weighed for EffectSource {
    fn weigh(&self, held: &mut Held) -> usize {
        // A converter's images and meshes have not come through the loader.
        let named = self.effect.assets().into_iter().map(|(_, name)| {
            let image = self.resources.image(name).map_or(0, |image| image.weigh(held));
            image + self.resources.mesh(name).map_or(0, |mesh| mesh.weigh(held))
        });
        named.sum::<usize>() + EMITTER_BYTES * (self.effect.emitters.len() + self.effect.props.len())
    }
}

impl Weighed for EffectAsset {
    fn weigh(&self, _: &mut Held) -> usize {
        // Each use of a mesh is compiled by itself.
        let meshes = self.effect().assets().into_iter().filter_map(|(_, name)| self.resources().mesh(name).ok());
        let compiled = meshes.map(|mesh| 2 * mesh.weigh(&mut Held::default())).sum::<usize>();
        compiled + EMITTER_BYTES * (self.effect().emitters.len() + self.effect().props.len())
    }
}

impl Weighed for Shader {
    fn weigh(&self, _: &mut Held) -> usize {
        self.wgsl().len()
    }
}
