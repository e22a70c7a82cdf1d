//! Counts the memory of what a loader keeps.

use std::collections::HashSet;

use emberlay::{Image, Mesh, Model, Shader, effect::EffectAsset, list::Source};

use super::LoadedEffect;

/// Bytes, in which texels and triangles that several things share count once.
#[derive(Clone, Default)]
pub(super) struct MemoryCount {
    pub bytes: usize,
    counted: HashSet<Shared>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shared {
    Texels(u64),
    /// The address of a mesh's data.
    Triangles(usize),
}

impl MemoryCount {
    /// Counts a new thing, unless the sum would then pass `budget`. The error is the bytes that the thing needs.
    pub fn add(&mut self, thing: &impl MemoryUse, budget: usize) -> Result<(), usize> {
        let mut tally = Tally { before: self, added: HashSet::new() };
        let bytes = thing.added_bytes(&mut tally);
        let added = tally.added;
        if self.bytes + bytes > budget {
            return Err(bytes);
        }
        self.bytes += bytes;
        self.counted.extend(added);
        Ok(())
    }

    /// Counts a thing no more. What it shares with others stays counted.
    pub fn remove(&mut self, thing: &impl MemoryUse) {
        self.bytes -= thing.added_bytes(&mut Tally { before: self, added: HashSet::new() }).min(self.bytes);
    }
}

/// The shared data that was counted before a thing, and that the thing adds.
pub(super) struct Tally<'a> {
    before: &'a MemoryCount,
    added: HashSet<Shared>,
}

impl Tally<'_> {
    fn once(&mut self, shared: Shared, bytes: usize) -> usize {
        if !self.before.counted.contains(&shared) && self.added.insert(shared) { bytes } else { 0 }
    }
}

pub(super) trait MemoryUse {
    /// The bytes that this adds to what has been counted.
    fn added_bytes(&self, tally: &mut Tally) -> usize;
}

impl MemoryUse for Image {
    fn added_bytes(&self, tally: &mut Tally) -> usize {
        let Source::Mips(mips) = &self.texture().source else { return 0 };
        tally.once(Shared::Texels(mips.id()), self.bytes())
    }
}

impl MemoryUse for Mesh {
    fn added_bytes(&self, tally: &mut Tally) -> usize {
        // A mesh keeps a second copy of its data, as triangles to draw.
        tally.once(Shared::Triangles(std::ptr::from_ref(self.data()).addr()), 2 * data_bytes(self))
    }
}

fn data_bytes(mesh: &Mesh) -> usize {
    let data = mesh.data();
    let corners = size_of_val(&*data.positions) + size_of_val(&*data.normals) + size_of_val(&*data.uvs);
    corners + size_of_val(&*data.colors) + size_of_val(&*data.indices)
}

impl MemoryUse for Model {
    fn added_bytes(&self, tally: &mut Tally) -> usize {
        let data = self.data();
        let parts = data.parts.iter().map(|part| {
            let skin = part.skin.as_ref().map_or(0, |skin| size_of_val(&*skin.joints) + size_of_val(&*skin.influences));
            size_of_val(part)
                + skin
                + part.mesh.added_bytes(tally)
                + part.image.as_ref().map_or(0, |image| image.added_bytes(tally))
        });
        let channels = data.animations.iter().flat_map(|animation| &animation.channels);
        let keys = channels.map(|channel| size_of_val(&*channel.times) + size_of_val(&*channel.values));
        size_of_val(&*data.nodes) + parts.chain(keys).sum::<usize>()
    }
}

impl MemoryUse for LoadedEffect {
    fn added_bytes(&self, tally: &mut Tally) -> usize {
        // A converter's images and meshes have not come through the loader.
        let named = self.effect.assets().map(|(_, name)| {
            let image = self.resources.image(name).map_or(0, |image| image.added_bytes(tally));
            image + self.resources.mesh(name).map_or(0, |mesh| mesh.added_bytes(tally))
        });
        named.sum::<usize>() + EffectAsset::EMITTER_BYTES * (self.effect.emitters.len() + self.effect.props.len())
    }
}

impl MemoryUse for EffectAsset {
    fn added_bytes(&self, _: &mut Tally) -> usize {
        // Each use of a mesh is compiled by itself.
        let meshes = self.effect().assets().filter_map(|(_, name)| self.resources().mesh(name).ok());
        let compiled = meshes.map(|mesh| 2 * data_bytes(&mesh)).sum::<usize>();
        compiled + EffectAsset::EMITTER_BYTES * (self.effect().emitters.len() + self.effect().props.len())
    }
}

impl MemoryUse for Shader {
    fn added_bytes(&self, _: &mut Tally) -> usize {
        self.wgsl().len()
    }
}
