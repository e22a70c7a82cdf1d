//! The order of layers, which of them share a pass, and how long each is needed.
//!
//! Layers that do not depend on each other share a pass, unless that would hold too many of them at once. Then they go
//! in the order that holds the fewest.

use glam::UVec2;
use rustc_hash::FxHashMap;

use super::{DrawCommand, DrawList, Layer, LayerContent, LinkShape, ModelPicture, Source};

/// The texels that a frame's layers and models may hold at once: 512 MiB, or four times the output if that is more.
const MAX_TEXELS: u64 = 128 << 20;
const OUTPUT_MULTIPLE: u64 = 4;
/// Layers with no more texels than this in all (64 MiB), or than four outputs, need no planning.
const UNPLANNED_TEXELS: u64 = 16 << 20;
/// A layer may be a render pass, so this bounds the time that a frame can take.
const MAX_LAYERS: usize = 20_000;
/// What lies behind a backdrop is drawn again for it, so a stack of them takes the square of its height.
pub(crate) const MAX_REPEATED_DRAWS: usize = 250_000;
/// The pixels that filters may work out in a frame, which a CPU does in seconds; or this many outputs if that is more.
const MAX_FILTER_WORK: u64 = 256 << 20;
const WORK_OUTPUT_MULTIPLE: u64 = 128;
/// No renderer takes a side this long, and sums of such areas cannot overflow.
const MAX_COUNTED_SIDE: u32 = 1 << 17;
const TEXELS_PER_MIB: u64 = (1 << 20) / 4;

/// Why a renderer refuses a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OverBudget {
    /// The list's layers and the pictures of its models need too much memory at one time.
    #[error(
        "the frame's groups, filters, drawn masks and models need {needed_mib} MiB at once, but the most is {most_mib} MiB"
    )]
    #[non_exhaustive]
    Memory {
        /// What they need.
        needed_mib: u64,
        /// What they may have.
        most_mib: u64,
    },
    /// The list has this many layers.
    #[error(
        "the frame has {0} isolated groups, steps of filters, drawn masks and self-crossing lines, but the most is {MAX_LAYERS}"
    )]
    Layers(usize),
    /// Too much lies behind the list's backdrops.
    #[error("the frame's backdrops have more than {MAX_REPEATED_DRAWS} draws behind them in all")]
    Backdrops,
    /// The list's filters, tilts and backdrops would take too long.
    #[error(
        "the frame's filters, tilts and backdrops take the work of {needed_millions} million pixels, but the most is {most_millions} million"
    )]
    #[non_exhaustive]
    Work {
        /// What they take. A pixel that reads many others counts as several.
        needed_millions: u64,
        /// What they may take.
        most_millions: u64,
    },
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
        let most_work = MAX_FILTER_WORK.max(WORK_OUTPUT_MULTIPLE * texels_in(self.size));
        if self.layers.len() > MAX_LAYERS {
            Err(OverBudget::Layers(self.layers.len()))
        } else if self.repeats_too_much {
            Err(OverBudget::Backdrops)
        } else if self.peak_texels > most {
            let [needed_mib, most_mib] = [self.peak_texels, most].map(|texels| texels.div_ceil(TEXELS_PER_MIB));
            Err(OverBudget::Memory { needed_mib, most_mib })
        } else if self.filter_work > most_work {
            let [needed_millions, most_millions] = [self.filter_work, most_work].map(|work| work.div_ceil(1_000_000));
            Err(OverBudget::Work { needed_millions, most_millions })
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

    /// The indices of the layers that one reads. One may occur many times.
    pub fn reads_of(&self, layer: usize) -> impl Iterator<Item = usize> {
        let layer = &self.layers[layer];
        let step = match layer.content {
            LayerContent::Step(index) => Some(&self.steps[index as usize]),
            LayerContent::Draws | LayerContent::DrawsOverBackground => None,
        };
        let inputs = step.into_iter().flat_map(|step| [Some(step.input), step.base.map(|(base, _)| base)]).flatten();
        inputs
            .map(|input| input.layer as usize)
            .chain(self.draws_of(layer).iter().flat_map(|draw| self.layers_read_by(draw)))
    }
}

/// Working memory that lasts from frame to frame.
#[derive(Debug, Default)]
pub(crate) struct LayerPlanner {
    order: Vec<usize>,
    new_indices: Vec<u32>,
    reordered: Vec<Layer>,
    last_readers: Vec<u32>,
    /// The texels that are freed after each pass.
    freed: Vec<u64>,
    models: FxHashMap<u64, u64>,
}

impl LayerPlanner {
    /// Orders the layers of a list that is complete, and finds their passes, their last readers and its peak.
    pub fn plan(&mut self, list: &mut DrawList) {
        let allowance = list.unplanned_texels();
        let kept = limit_keeping(list, allowance);
        self.share_passes(list);
        let mut peak = self.find_lifetimes(list);
        if peak > allowance {
            self.order = least_memory_order(list);
            self.reorder(list);
            list.layers.iter_mut().zip(0..).for_each(|(layer, pass)| layer.pass = pass);
            peak = self.find_lifetimes(list);
        }
        list.peak_texels = peak + kept + self.model_texels(list);
    }

    /// Puts each layer in the first pass of its kind after all that it reads.
    fn share_passes(&mut self, list: &mut DrawList) {
        let output = list.layers.len() - 1;
        // Until the layers are in order, a pass is the length of the longest way to it.
        for index in 0..output {
            list.layers[index].pass = list.reads_of(index).map(|read| list.layers[read].pass + 1).max().unwrap_or(0);
        }
        list.layers[output].pass = u32::MAX;
        self.order.clear();
        self.order.extend(0..=output);
        self.order.sort_unstable_by_key(|&index| (list.layers[index].pass, list.layers[index].kind, index));
        if !self.order.is_sorted() {
            self.reorder(list);
        }
        for (layers, pass) in list.layers.chunk_by_mut(|a, b| (a.pass, a.kind) == (b.pass, b.kind)).zip(0..) {
            layers.iter_mut().for_each(|layer| layer.pass = pass);
        }
    }

    /// Sets the last readers, and gives the most texels that are held at once.
    fn find_lifetimes(&mut self, list: &mut DrawList) -> u64 {
        let output = list.layers.len() - 1;
        self.last_readers.clear();
        self.last_readers.extend(0..=output as u32);
        for reader in 1..=output {
            list.reads_of(reader).for_each(|read| self.last_readers[read] = reader as u32);
        }
        list.layers.iter_mut().zip(&self.last_readers).for_each(|(layer, &last)| layer.last_reader = last);
        self.freed.clear();
        self.freed.resize(output + 1, 0);
        let mut held = 0;
        let mut peak = 0;
        for layers in list.layers[..output].chunk_by(|a, b| a.pass == b.pass) {
            for layer in layers {
                self.freed[list.layers[layer.last_reader as usize].pass as usize] += layer.texels();
                held += layer.texels();
            }
            peak = peak.max(held);
            held -= self.freed[layers[0].pass as usize];
        }
        peak
    }

    fn reorder(&mut self, list: &mut DrawList) {
        self.new_indices.resize(self.order.len(), 0);
        self.order.iter().zip(0..).for_each(|(&old, new)| self.new_indices[old] = new);
        self.reordered.clear();
        self.reordered.extend(self.order.iter().map(|&old| list.layers[old].clone()));
        std::mem::swap(&mut list.layers, &mut self.reordered);
        for texture in &mut list.textures {
            if let Source::Layer(index) = &mut texture.source {
                *index = self.new_indices[*index as usize];
            }
        }
        for step in &mut list.steps {
            for input in std::iter::once(&mut step.input).chain(step.base.as_mut().map(|(base, _)| base)) {
                input.layer = self.new_indices[input.layer as usize];
            }
        }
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
#[inline(never)]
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

/// Keeps no more layers than the allowance holds, and gives their texels.
fn limit_keeping(list: &mut DrawList, allowance: u64) -> u64 {
    if list.layers.iter().filter(|layer| layer.is_kept).map(Layer::texels).sum::<u64>() > allowance {
        // A finished picture saves more work than one that a further step reads.
        list.steps.iter().for_each(|step| list.layers[step.input.layer as usize].is_kept = false);
    }
    let mut kept = 0;
    for layer in list.layers.iter_mut().filter(|layer| layer.is_kept) {
        layer.is_kept = kept + layer.texels() <= allowance;
        kept += if layer.is_kept { layer.texels() } else { 0 };
    }
    kept
}
