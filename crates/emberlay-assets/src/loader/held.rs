//! Counts the memory of what a loader keeps.

use std::collections::HashSet;

use emberlay::{Image, Mesh, Model, Shader, effect::EffectAsset, list::Source};

use super::EffectSource;

/// An emitter or a prop as it is described or compiled, rounded up.
const EMITTER_BYTES: usize = 8 << 10;

/// Bytes, in which texels and triangles that several things share count once.
#[derive(Default)]
pub(super) struct Held {
    pub bytes: usize,
    counted: HashSet<Shared>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shared {
    Texels(u64),
    /// The address of a mesh's data.
    Triangles(usize),
}

impl Held {
    /// Counts a new thing, unless the sum would then pass `budget`. The error is the bytes that it needs.
    pub fn add(&mut self, thing: &impl Weighed, budget: usize) -> Result<(), usize> {
        let mut scale = Scale { before: self, added: HashSet::new() };
        let (bytes, added) = (thing.weigh(&mut scale), scale.added);
        if self.bytes + bytes > budget {
            return Err(bytes);
        }
        self.bytes += bytes;
        self.counted.extend(added);
        Ok(())
    }
}

/// What has been counted before a thing, and while it is weighed.
pub(super) struct Scale<'a> {
    before: &'a Held,
    added: HashSet<Shared>,
}

impl Scale<'_> {
    fn once(&mut self, shared: Shared, bytes: usize) -> usize {
        if !self.before.counted.contains(&shared) && self.added.insert(shared) { bytes } else { 0 }
    }
}

pub(super) trait Weighed {
    /// The bytes that it adds to what has been counted.
    fn weigh(&self, scale: &mut Scale) -> usize;
}

impl Weighed for Image {
    fn weigh(&self, scale: &mut Scale) -> usize {
        let Source::Mips(mips) = &self.texture().source else { return 0 };
        scale.once(Shared::Texels(mips.id()), self.bytes())
    }
}

impl Weighed for Mesh {
    fn weigh(&self, scale: &mut Scale) -> usize {
        // It keeps its triangles for drawing beside its data.
        scale.once(Shared::Triangles(std::ptr::from_ref(self.data()).addr()), 2 * data_bytes(self))
    }
}

fn data_bytes(mesh: &Mesh) -> usize {
    let data = mesh.data();
    let corners = size_of_val(&*data.positions) + size_of_val(&*data.normals) + size_of_val(&*data.uvs);
    corners + size_of_val(&*data.colors) + size_of_val(&*data.indices)
}

impl Weighed for Model {
    fn weigh(&self, scale: &mut Scale) -> usize {
        let data = self.data();
        let parts = data.parts.iter().map(|part| {
            let skin = part.skin.as_ref().map_or(0, |skin| size_of_val(&*skin.joints) + size_of_val(&*skin.influences));
            size_of_val(part)
                + skin
                + part.mesh.weigh(scale)
                + part.image.as_ref().map_or(0, |image| image.weigh(scale))
        });
        let channels = data.animations.iter().flat_map(|animation| &animation.channels);
        let keys = channels.map(|channel| size_of_val(&*channel.times) + size_of_val(&*channel.values));
        size_of_val(&*data.nodes) + parts.chain(keys).sum::<usize>()
    }
}

impl Weighed for EffectSource {
    fn weigh(&self, scale: &mut Scale) -> usize {
        // A converter's images and meshes have not come through the loader.
        let named = self.effect.assets().map(|(_, name)| {
            let image = self.resources.image(name).map_or(0, |image| image.weigh(scale));
            image + self.resources.mesh(name).map_or(0, |mesh| mesh.weigh(scale))
        });
        named.sum::<usize>() + EMITTER_BYTES * (self.effect.emitters.len() + self.effect.props.len())
    }
}

impl Weighed for EffectAsset {
    fn weigh(&self, _: &mut Scale) -> usize {
        // Each use of a mesh is compiled by itself.
        let meshes = self.effect().assets().filter_map(|(_, name)| self.resources().mesh(name).ok());
        let compiled = meshes.map(|mesh| 2 * data_bytes(&mesh)).sum::<usize>();
        compiled + EMITTER_BYTES * (self.effect().emitters.len() + self.effect().props.len())
    }
}

impl Weighed for Shader {
    fn weigh(&self, _: &mut Scale) -> usize {
        self.wgsl().len()
    }
}
