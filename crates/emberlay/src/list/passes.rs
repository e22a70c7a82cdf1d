//! How long each layer is needed, and the order in which the fewest are held at once.

use glam::UVec2;
use rustc_hash::FxHashMap;

use super::{DrawCommand, DrawList, Layer, LinkShape, ModelPicture, Source};

/// The texels that a frame's layers and models may hold at once: 512 MiB, or four times the output if that is more.
const MAX_TEXELS: u64 = 128 << 20;
const OUTPUT_MULTIPLE: u64 = 4;
/// Layers with no more texels than this in all (64 MiB), or than four outputs, need no planning.
const UNPLANNED_TEXELS: u64 = 16 << 20;
/// Each layer is a render pass, so this bounds the time that a frame can take.
const MAX_LAYERS: usize = 20_000;
/// No renderer takes a side this long, and sums of such areas cannot overflow.
const MAX_COUNTED_SIDE: u32 = 1 << 17;
const TEXELS_PER_MIB: u64 = (1 << 20) / 4;

/// Why a renderer refuses a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OverBudget {
    /// The list's layers and the pictures of its models need too much memory at one time.
    #[error("the frame's groups, drawn masks and models need {needed_mib} MiB at once, but the most is {most_mib} MiB")]
    #[non_exhaustive]
    Memory {
        /// What they need.
        needed_mib: u64,
        /// What they may have.
        most_mib: u64,
    },
    /// The list has this many layers.
    #[error("the frame has {0} isolated groups, drawn masks and self-crossing lines, but the most is {MAX_LAYERS}")]
    Layers(usize),
}

impl Layer {
    pub(crate) fn texels(&self) -> u64 {
        texels_in(self.bounds.size().as_uvec2())
    }
}

pub(crate) fn texels_in(size: UVec2) -> u64 {
    size.min(UVec2::splat(MAX_COUNTED_SIDE)).as_u64vec2().element_product()
}

impl DrawList {
    /// Whether a renderer that frees each layer after its [`Layer::last_reader`] stays within the budget.
    pub fn check_budget(&self) -> Result<(), OverBudget> {
        let most = MAX_TEXELS.max(OUTPUT_MULTIPLE * texels_in(self.size));
        if self.layers.len() > MAX_LAYERS {
            Err(OverBudget::Layers(self.layers.len()))
        } else if self.peak_texels > most {
            let [needed_mib, most_mib] = [self.peak_texels, most].map(|texels| texels.div_ceil(TEXELS_PER_MIB));
            Err(OverBudget::Memory { needed_mib, most_mib })
        } else {
            Ok(())
        }
    }

    /// Layers that have no more texels than this in all are simply held until they are read.
    pub(crate) fn unplanned_texels(&self) -> u64 {
        (OUTPUT_MULTIPLE * texels_in(self.size)).max(UNPLANNED_TEXELS)
    }

    /// The layers that a draw shows or is masked by.
    pub(crate) fn layers_read_by(&self, draw: &DrawCommand) -> impl Iterator<Item = usize> {
        let masks = self.chain(draw).iter().filter_map(|&link| self.layer_of_link(link));
        masks.chain(draw.texture.and_then(|texture| self.layer_of_texture(texture)))
    }

    pub(crate) fn layer_of_link(&self, link: u32) -> Option<usize> {
        let LinkShape::Image(image) = &self.links[link as usize].shape else { return None };
        self.layer_of_texture(image.texture)
    }

    fn layer_of_texture(&self, texture: u32) -> Option<usize> {
        let Source::Layer(index) = self.textures.get(texture as usize)?.source else { return None };
        Some(index as usize)
    }

    fn reads_of(&self, layer: usize) -> impl Iterator<Item = usize> {
        self.draws_of(&self.layers[layer]).iter().flat_map(|draw| self.layers_read_by(draw))
    }
}

/// Working memory that lasts from frame to frame.
#[derive(Debug, Default)]
pub(crate) struct LayerPlanner {
    last_readers: Vec<u32>,
    /// The texels that are freed after each layer.
    freed: Vec<u64>,
    models: FxHashMap<u64, u64>,
}

impl LayerPlanner {
    /// Orders the layers of a list that is complete, and finds their last readers and its peak.
    pub fn plan(&mut self, list: &mut DrawList) {
        let output = list.layers.len() - 1;
        if list.layers[..output].iter().map(Layer::texels).sum::<u64>() > list.unplanned_texels() {
            reorder(list, &least_memory_order(list));
        }
        self.last_readers.clear();
        self.last_readers.extend(0..=output as u32);
        for reader in 1..=output {
            list.reads_of(reader).for_each(|read| self.last_readers[read] = reader as u32);
        }
        self.freed.clear();
        self.freed.resize(output + 1, 0);
        let mut held = 0;
        let mut peak = 0;
        for (index, layer) in list.layers[..output].iter_mut().enumerate() {
            layer.last_reader = self.last_readers[index];
            self.freed[layer.last_reader as usize] += layer.texels();
            held += layer.texels();
            peak = peak.max(held);
            held -= self.freed[index];
        }
        list.layers[output].last_reader = output as u32;
        list.peak_texels = peak + self.model_texels(list);
    }

    /// A model's picture is held for the whole frame, and for the next.
    fn model_texels(&mut self, list: &DrawList) -> u64 {
        self.models.clear();
        for picture in list.shown_models() {
            let samples = picture.size.as_u64vec2() * u64::from(ModelPicture::SAMPLES);
            self.models.insert(picture.id, samples.element_product());
        }
        self.models.values().sum()
    }
}

/// The layers' indices, with each just before its first reader. Of those that a layer reads, the one that needs the
/// most memory on the way comes first, while the others hold none.
fn least_memory_order(list: &DrawList) -> Vec<usize> {
    let mut reads = Vec::<Vec<usize>>::new();
    let mut needs = Vec::<u64>::new();
    for (index, layer) in list.layers.iter().enumerate() {
        let mut own: Vec<_> = list.reads_of(index).collect();
        own.sort_unstable_by_key(|&read| (needs[read] - list.layers[read].texels(), std::cmp::Reverse(read)));
        own.dedup();
        let mut held = 0;
        let mut need = 0;
        for &read in own.iter().rev() {
            need = need.max(held + needs[read]);
            held += list.layers[read].texels();
        }
        needs.push(need.max(held + layer.texels()));
        reads.push(own);
    }
    // A mask that only hit areas read is no input of the output's, and goes before it.
    let output = list.layers.len() - 1;
    let mut order = Vec::new();
    let mut is_visited = vec![false; output + 1];
    for root in (0..=output).rev() {
        let mut path = Vec::from_iter((!std::mem::replace(&mut is_visited[root], true)).then_some(root));
        while let Some(&layer) = path.last() {
            match reads[layer].pop() {
                Some(read) => path.extend((!std::mem::replace(&mut is_visited[read], true)).then_some(read)),
                None => order.extend(path.pop().filter(|&done| done != output)),
            }
        }
    }
    order.push(output);
    order
}

fn reorder(list: &mut DrawList, order: &[usize]) {
    let mut new_index = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&old, new)| new_index[old] = new);
    list.layers = order.iter().map(|&old| list.layers[old].clone()).collect();
    for texture in &mut list.textures {
        if let Source::Layer(index) = &mut texture.source {
            *index = new_index[*index as usize];
        }
    }
}
